//! Works out the unit of each name from how it is used, and writes formulas out in metres.
//!
//! A script has no units, and a preset checks them. So units spread from the senses and actions to whatever is compared
//! with or given to them. Where a script uses one value in two ways, the formula multiplies by `one_metre` or the like.

use super::draft::{Draft, Name, Role, StepKind};
use super::formula::{Formula, NameId};
use crate::formats::script::roles::mentions;
use crate::rules::Target;
use crate::rules::function::{Function, Kind};
use crate::rules::sense::Topic;
use crate::support::unit::{Dimension, Unit};
use std::collections::BTreeSet;

const HINTS: [(&str, Unit); 6] = [
    ("damage health", Unit::Points),
    ("mult factor chance", Unit::Scale),
    ("speed", Unit::MetresPerSecond),
    ("dist range radius reach", Unit::Metres),
    ("time delay cooldown duration interval", Unit::Seconds),
    ("angle fov", Unit::Degrees),
];
/// The first few of [`HINTS`] are trusted before any use is looked at, unless the name has one of these words too.
const SURE_HINTS: usize = 2;
const UNCLEAR: &str = "time range dist radius delay cooldown interval rate wait length";
pub const ONES: [(&str, Unit); 3] =
    [("one_metre", Unit::Metres), ("one_second", Unit::Seconds), ("one_degree", Unit::Degrees)];

pub struct Units {
    pub of: Vec<Option<Unit>>,
    /// Of the engine's units to a metre.
    pub scale: f32,
    /// Which of [`ONES`] a formula has needed.
    pub ones: [bool; 3],
}

/// `None` for a bare number, as the preset's own check has it.
type Size = Option<Dimension>;

/// From the loosest to the tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Atom,
}

fn precedence(formula: &Formula) -> Precedence {
    match formula {
        Formula::Binary(_, "or", _) => Precedence::Or,
        Formula::Binary(_, "and", _) => Precedence::And,
        Formula::Binary(_, "<" | "<=" | ">" | ">=" | "==" | "!=", _) => Precedence::Comparison,
        Formula::Binary(_, "+" | "-", _) => Precedence::Sum,
        Formula::Binary(..) | Formula::Squared(_) | Formula::Radians(_) => Precedence::Product,
        _ => Precedence::Atom,
    }
}

fn bracketed(text: String, needs_brackets: bool) -> String {
    if needs_brackets { format!("({text})") } else { text }
}

fn combined(left: Dimension, sign: i32, right: Dimension) -> Dimension {
    [0, 1, 2].map(|axis| left[axis] + sign * right[axis])
}

fn is_tick(formula: &Formula) -> bool {
    matches!(formula, Formula::Sense(sense) if sense.topic() == Topic::Tick)
}

fn is_part_of_facing(formula: &Formula) -> bool {
    matches!(formula, Formula::Call(Function::EastTo | Function::NorthTo, point) if point == &[Formula::Place(Target::Forward)])
}

fn sign(operator: &str) -> i32 {
    if operator == "*" { 1 } else { -1 }
}

fn takes(function: Function) -> impl Iterator<Item = Kind> {
    function.declaration().takes.iter().map(|(_, kind)| *kind)
}

/// `alike` is the size of the arguments that may have any.
fn argument_size(kind: Kind, alike: Size) -> Size {
    match kind {
        Kind::Number(unit) => Some(unit.dimension()),
        Kind::Alike => alike,
        _ => None,
    }
}

fn is_number(name: &Name) -> bool {
    matches!(name.role, Role::Number | Role::Parameter(_))
}

fn hinted_unit(name: &Name, hints: &[(&str, Unit)]) -> Option<Unit> {
    hints.iter().find(|(words, _)| mentions(&name.wanted, words)).map(|(_, unit)| *unit)
}

/// The unit that a number has before any use of it is looked at.
fn given_unit(draft: &Draft, id: NameId) -> Option<Unit> {
    let name = &draft.names[id];
    if draft.stamps.contains(&id) {
        Some(Unit::Seconds)
    } else if mentions(&name.wanted, UNCLEAR) {
        name.unit
    } else {
        name.unit.or(hinted_unit(name, &HINTS[..SURE_HINTS]))
    }
}

/// A value that a field of this name could well have.
pub fn usual(name: &str, unit: Unit) -> f32 {
    match unit {
        Unit::Metres if mentions(name, "retreat flee arriv reach") => 1.0,
        Unit::Metres if mentions(name, "attack fight melee stop hit") => 2.0,
        Unit::Metres if mentions(name, "lose lost forget giveup") => 12.0,
        Unit::Metres => 8.0,
        Unit::MetresPerSecond => 3.0,
        Unit::Degrees => 60.0,
        Unit::DegreesPerSecond => 120.0,
        Unit::Points => 10.0,
        _ => 1.0,
    }
}

impl Units {
    /// Spreads units to a fixed point, guesses one that is still open, and goes on until none is.
    pub fn infer(draft: &Draft, needed: &BTreeSet<NameId>, scale: f32) -> Self {
        let mut units = Self { of: vec![None; draft.names.len()], scale, ones: [false; 3] };
        let numbers: Vec<NameId> = needed.iter().copied().filter(|id| is_number(&draft.names[*id])).collect();
        for &id in &numbers {
            units.of[id] = given_unit(draft, id);
        }
        let hint = |id: NameId| hinted_unit(&draft.names[id], &HINTS);
        loop {
            let before = units.of.clone();
            units.spread_through(draft);
            if units.of != before {
                continue;
            }
            let open = numbers.iter().copied().filter(|id| units.of[*id].is_none());
            let surest = open.min_by_key(|id| (hint(*id).is_none(), draft.names[*id].role != Role::Number));
            let Some(id) = surest else { break };
            units.of[id] = Some(hint(id).unwrap_or(Unit::Scale));
        }
        // No time or speed is below 0, so a script that has one means "not set" by it.
        for (name, unit) in draft.names.iter().zip(&mut units.of) {
            if matches!(name.role, Role::Parameter(value) if value < 0.0)
                && !matches!(unit, Some(Unit::Metres | Unit::Degrees))
            {
                *unit = Some(Unit::Scale);
            }
        }
        units
    }

    fn spread_through(&mut self, draft: &Draft) {
        for (setting, formula) in &draft.settings {
            self.spread(formula, Some(setting.unit().dimension()));
        }
        for step in draft.steps() {
            match &step.deed {
                StepKind::Let(name, value) if is_number(&draft.names[*name]) => {
                    self.spread_between(&Formula::Name(*name), value)
                }
                StepKind::Act(action, Some(amount)) => self.spread(amount, action.unit().map(Unit::dimension)),
                StepKind::If(formula, ..) | StepKind::Let(_, formula) => self.spread(formula, None),
                _ => {}
            }
        }
    }

    /// `None` while a name in it has no unit yet.
    fn size(&self, formula: &Formula) -> Option<Size> {
        match formula {
            Formula::Sense(sense) => Some(Some(sense.unit().dimension())),
            Formula::Now => Some(Some(Unit::Seconds.dimension())),
            Formula::Name(name) => self.of[*name].map(|unit| Some(unit.dimension())),
            Formula::Binary(left, "+" | "-", right) => self.common_size([&**left, &**right]),
            Formula::Binary(left, operator, right) => self.product_size(left, operator, right),
            Formula::Squared(side) => self.product_size(side, "*", side),
            Formula::Radians(angle) => self.size(angle),
            Formula::Call(function, arguments) => match function.declaration().gives {
                Kind::Number(Unit::Scale) => Some(None),
                Kind::Number(unit) => Some(Some(unit.dimension())),
                _ => self.common_size(arguments),
            },
            _ => Some(None),
        }
    }

    /// Of parts that must agree. The first that has a dimension decides.
    fn common_size<'f>(&self, parts: impl IntoIterator<Item = &'f Formula>) -> Option<Size> {
        let mut is_open = false;
        for part in parts {
            match self.size(part) {
                Some(Some(dimension)) => return Some(Some(dimension)),
                Some(None) => {}
                None => is_open = true,
            }
        }
        if is_open { None } else { Some(None) }
    }

    fn product_size(&self, left: &Formula, operator: &str, right: &Formula) -> Option<Size> {
        let (first, second) = (self.size(left)?, self.size(right)?);
        let dimension = combined(first.unwrap_or_default(), sign(operator), second.unwrap_or_default());
        let is_rate = is_tick(left) && second.is_none() || is_tick(right) && first.is_none();
        let is_bare = dimension == [0; 3] && (first.is_none() || second.is_none());
        Some(if is_rate || is_bare { None } else { Some(dimension) })
    }

    /// The size of those of a function's arguments that may have any.
    fn alike(&self, function: Function, arguments: &[Formula], wanted: Size) -> Size {
        let found = arguments.iter().find_map(|argument| self.size(argument).flatten());
        if function.declaration().gives == Kind::Alike { found.or(wanted) } else { found }
    }

    fn spread_between(&mut self, left: &Formula, right: &Formula) {
        let size = self.size(left).flatten().or(self.size(right).flatten());
        self.spread(left, size);
        self.spread(right, size);
    }

    fn spread(&mut self, formula: &Formula, wanted: Size) {
        match formula {
            Formula::Name(name) => self.of[*name] = self.of[*name].or(wanted.and_then(Unit::with_dimension)),
            Formula::Radians(angle) | Formula::Cosine(angle) => self.spread(angle, Some(Unit::Degrees.dimension())),
            Formula::Not(inner) | Formula::Squared(inner) => self.spread(inner, None),
            Formula::Binary(left, "and" | "or", right) => {
                self.spread(left, None);
                self.spread(right, None);
            }
            Formula::Binary(left, operator @ ("*" | "/"), right) => {
                self.spread_over_product(left, sign(operator), right, wanted)
            }
            Formula::Binary(left, "+" | "-", right) if wanted.is_some() => {
                self.spread(left, wanted);
                self.spread(right, wanted);
            }
            Formula::Binary(left, _, right) => self.spread_between(left, right),
            Formula::Call(function, arguments) => {
                let alike = self.alike(*function, arguments, wanted);
                for (argument, kind) in arguments.iter().zip(takes(*function)) {
                    self.spread(argument, argument_size(kind, alike));
                }
            }
            _ => {}
        }
    }

    /// Each factor is to have what the other lacks. `sign` is the power of the right one.
    fn spread_over_product(&mut self, left: &Formula, sign: i32, right: &Formula, wanted: Size) {
        let (mut for_left, mut for_right) = (None, None);
        if let Some(wanted) = wanted {
            if let Some(second) = self.size(right) {
                for_left = Some(combined(wanted, -sign, second.unwrap_or_default()));
            }
            let is_conversion =
                matches!(left, Formula::Number(factor) if (factor.abs() - 1_f32.to_degrees()).abs() < 0.01);
            if !is_conversion && let Some(first) = self.size(left) {
                for_right = Some(combined(wanted, -1, first.unwrap_or_default()).map(|power| power * sign));
            }
        }
        self.spread(left, for_left);
        self.spread(right, for_right);
    }

    /// In metres, from the engine's own units.
    pub fn converted(&self, value: f32, size: Size) -> f32 {
        value / self.scale.powi(size.map_or(0, |[length, ..]| length))
    }

    /// `name` spells a name, what a field holds, and the clock.
    pub fn spell(&mut self, formula: &Formula, wanted: Size, name: &dyn Fn(&Formula) -> String) -> String {
        let size = self.size(formula).flatten();
        let text = match formula {
            Formula::Number(value) => bracketed(self.converted(*value, wanted).to_string(), *value < 0.0),
            Formula::Truth(truth) => truth.to_string(),
            Formula::Sense(sense) => sense.name().to_owned(),
            Formula::Place(target) => target.name().to_owned(),
            Formula::Zone(zone) => crate::rules::syntax::quoted(zone),
            Formula::Name(_) | Formula::Holds(..) | Formula::Now => name(formula),
            Formula::RouteIndex => "0".to_owned(),
            Formula::Not(inner) => {
                let text = self.spell(inner, None, name);
                format!("not {}", bracketed(text, precedence(inner) < Precedence::Atom))
            }
            Formula::Squared(inner) => {
                return self.spell(&Formula::Binary(inner.clone(), "*", inner.clone()), wanted, name);
            }
            Formula::Cosine(angle) => {
                return self.spell(&Formula::Call(Function::Cos, vec![(**angle).clone()]), wanted, name);
            }
            Formula::Radians(degrees) => {
                let factor = Box::new(Formula::Number(1_f32.to_radians()));
                return self.spell(&Formula::Binary(degrees.clone(), "*", factor), wanted, name);
            }
            Formula::Kept(_) | Formula::Noted(_) => return self.spell(&formula.opened(), wanted, name),
            Formula::Call(function, arguments) => {
                let alike = self.alike(*function, arguments, wanted);
                let mut texts = Vec::new();
                for (argument, kind) in arguments.iter().zip(takes(*function)) {
                    texts.push(self.spell(argument, argument_size(kind, alike), name));
                }
                match self.converted(1.0, alike).recip() {
                    // It is a whole number of pixels that the script gets, not of metres.
                    per_unit if *function == Function::Floor && per_unit != 1.0 => {
                        format!("({} / {per_unit})", function.called(&[format!("({}) * {per_unit}", texts[0])]))
                    }
                    // The way that it faces is one of the script's own units long, and the lab's is a metre.
                    _ if is_part_of_facing(formula) && self.scale != 1.0 => {
                        format!("({} / {})", function.called(&texts), self.scale)
                    }
                    _ => function.called(&texts),
                }
            }
            Formula::Binary(left, operator, right) => {
                let outer = precedence(formula);
                let [left_size, right_size] = match outer {
                    Precedence::Or | Precedence::And => [None; 2],
                    Precedence::Comparison => [self.size(left).flatten().or(self.size(right).flatten()); 2],
                    Precedence::Sum => [size.or(wanted); 2],
                    // What a product with a size of its own lacks is made up below, and must not be made up twice.
                    _ => self.factor_sizes(left, operator, right, size.or(wanted)),
                };
                let is_chain = outer <= Precedence::And && precedence(right) == outer;
                let first = bracketed(self.spell(left, left_size, name), precedence(left) < outer);
                let second = bracketed(self.spell(right, right_size, name), precedence(right) <= outer && !is_chain);
                format!("{first} {operator} {second}")
            }
        };
        match size.zip(wanted) {
            Some((size, wanted)) if size != wanted => {
                let factor = bracketed(text, precedence(formula) < Precedence::Product);
                self.times_ones(factor, combined(wanted, -1, size))
            }
            _ => text,
        }
    }

    /// A bare factor is given whatever the other lacks, so that pixels in it become metres.
    fn factor_sizes(&self, left: &Formula, operator: &str, right: &Formula, wanted: Size) -> [Size; 2] {
        let Some(wanted) = wanted else { return [None; 2] };
        let rest = |other: Size| Some(combined(wanted, -sign(operator), other.unwrap_or_default()));
        match (self.size(left).flatten(), self.size(right).flatten()) {
            (None, second) => [rest(second), None],
            (first, None) if operator == "*" => [None, rest(first)],
            _ => [None; 2],
        }
    }

    /// Multiplies and divides by [`ONES`] to make up the dimension that is lacking.
    fn times_ones(&mut self, mut text: String, lacking: Dimension) -> String {
        for (axis, power) in lacking.into_iter().enumerate() {
            self.ones[axis] |= power != 0;
            let operator = if power > 0 { "*" } else { "/" };
            let (one, _) = ONES[axis];
            text += &format!(" {operator} {one}").repeat(power.unsigned_abs() as usize);
        }
        format!("({text})")
    }
}
