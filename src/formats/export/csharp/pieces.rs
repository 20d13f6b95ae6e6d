//! The hand-written C# that senses and actions lean on. A class gets only the pieces that its code names.
//!
//! In `helpers.cs.txt`, a line `//# SECTION NAME…` opens a piece. It is used once any of its names is, or always if it
//! has none. A piece may name others in turn, and so may a sense, which is a piece that declares its own variable.

use crate::formats::export::names::camel;
use crate::rules::condition::Slot;
use crate::rules::{Machine, Part, Sense, Target};
use crate::support::unit::Unit;

const HELPERS: &str = include_str!("../unity/helpers.cs.txt");

#[derive(Clone)]
struct Piece {
    section: &'static str,
    names: Vec<String>,
    code: String,
}

fn all() -> Vec<Piece> {
    let mut pieces = Vec::new();
    for text in HELPERS.split("//# ").skip(1) {
        let (heading, code) = text.split_once('\n').unwrap_or_default();
        let mut words = heading.split_whitespace();
        let section = words.next().unwrap_or_default();
        pieces.push(Piece { section, names: words.map(str::to_owned).collect(), code: code.trim_end().to_owned() });
    }
    for sense in Sense::ALL {
        let (name, reading) = (member_name(sense), sense.declaration().csharp);
        let kind = if sense.unit() == Unit::Switch { "bool" } else { "float" };
        // One that is spelt as its own name is a member already.
        if name != reading {
            pieces.push(Piece { section: "member", names: vec![name.clone()], code: format!("{kind} {name};") });
            pieces.push(Piece { section: "sense", code: format!("{name} = {reading};"), names: vec![name] });
        }
    }
    pieces
}

pub fn member_name(sense: Sense) -> String {
    camel(sense.name())
}

/// Where a stun bears on another piece, it does so only if both are there.
pub(super) fn with_stun(code: &str, can_be_stunned: bool, strikes: bool) -> String {
    let code = code.replace("$CanMove", if can_be_stunned { "stunLeft <= 0f" } else { "$CanMove" });
    let spoil = if strikes { "if (lasting > 0f) windUpLeft = null;" } else { "" };
    code.replace(" && $CanMove", "").replace("if ($CanMove) ", "").replace("$SpoilStrike", spoil)
}

/// Every line that a piece can have, with each `$Setting` still in it.
pub fn helper_lines() -> Vec<String> {
    let codes =
        all().into_iter().flat_map(|piece| [true, false].map(|has_all| with_stun(&piece.code, has_all, has_all)));
    codes.flat_map(|code| code.lines().map(|line| line.trim().to_owned()).collect::<Vec<_>>()).collect()
}

/// The identifiers in some code, less its comments, strings and what follows a dot.
fn identifiers(code: &str) -> impl Iterator<Item = &str> {
    let lines = code.lines().filter_map(|line| line.split("//").next());
    let words = lines
        .flat_map(|line| line.split('"').step_by(2))
        .flat_map(|code| code.split(|letter: char| !letter.is_alphanumeric() && letter != '.' && letter != '$'));
    words.filter_map(|word| word.split('.').next())
}

/// The pieces that one machine needs, in the order in which they are written.
pub(super) struct Pieces(Vec<Piece>);

impl Pieces {
    pub fn needed_by(machine: &Machine) -> Self {
        let order = format!("{:?}", machine.route_order());
        let mut waiting: Vec<String> =
            machine.actions.iter().map(|action| action.declaration().csharp.replace("$Order", &order)).collect();
        waiting.extend(machine.slots_read().into_iter().filter_map(Slot::sense).map(|sense| camel(sense.name())));
        waiting.extend(machine.targets.iter().map(|target| target.csharp().to_owned()));
        waiting.extend(machine.gauges().iter().map(|gauge| gauge.function.declaration().csharp.to_owned()));
        waiting.extend((!machine.preset.points.is_empty()).then(|| Target::Home.csharp().to_owned()));
        waiting.extend(machine.needs(Part::Vitals).then(|| "damageTaken".to_owned()));
        let mut pieces: Vec<(Piece, bool)> =
            all().into_iter().map(|piece| (piece.clone(), piece.names.is_empty())).collect();
        while let Some(code) = waiting.pop() {
            for (piece, is_used) in pieces.iter_mut().filter(|(_, is_used)| !is_used) {
                if identifiers(&code).any(|word| piece.names.iter().any(|name| name == word)) {
                    *is_used = true;
                    waiting.push(piece.code.clone());
                }
            }
        }
        Self(
            pieces
                .into_iter()
                .filter(|(piece, is_used)| *is_used && !piece.code.is_empty())
                .map(|(piece, _)| piece)
                .collect(),
        )
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|piece| piece.names.iter().any(|own| own == name))
    }

    /// Every name that its code uses, none of which a preset may take.
    pub fn names(&self) -> Vec<&str> {
        self.0.iter().flat_map(|piece| identifiers(&piece.code)).collect()
    }

    pub fn section(&self, section: &str) -> Vec<&str> {
        self.0.iter().filter(|piece| piece.section == section).map(|piece| piece.code.as_str()).collect()
    }
}
