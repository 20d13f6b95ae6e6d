//! Works out the unit of each name from how it is used, and writes formulas out in metres.
//!
//! A script has no units, and a preset checks them. So units spread from the senses and actions to whatever is compared
//! with or given to them. Where a script uses one value in two ways, the formula multiplies by `one_metre` or the like.

use super::draft::{Deed, Draft, Role};
use super::formula::{Formula, NameId};
use crate::formats::script::roles::mentions;
use crate::rules::function::{Function, Kind};
use crate::rules::sense::Topic;
use crate::support::unit::{Dimension, Unit};

const HINTS: [(&str, Unit); 6] = [
    ("damage health", Unit::Points),
    ("mult factor chance", Unit::Scale),
    ("speed", Unit::MetresPerSecond),
    ("dist range radius reach", Unit::Metres),
    ("time delay cooldown duration interval", Unit::Seconds),
    ("angle fov", Unit::Degrees),
];
pub const ONES: [(&str, Unit); 3] =
    [("one_metre", Unit::Metres), ("one_second", Unit::Seconds), ("one_degree", Unit::Degrees)];

#[derive(Clone)]
pub struct Units {
    pub of: Vec<Option<Unit>>,
    /// Of the engine's units to a metre.
    pub scale: f32,
    /// Which of [`ONES`] a formula has needed.
    pub ones: [bool; 3],
}

/// `None` for a bare number, as the preset's own check has it.
type Size = Option<Dimension>;

fn combined(left: Dimension, sign: i32, right: Dimension) -> Dimension {
    [0, 1, 2].map(|axis| left[axis] + sign * right[axis])
}

fn is_tick(formula: &Formula) -> bool {
    matches!(formula, Formula::Sense(sense) if sense.topic() == Topic::Tick)
}

fn sign(operator: &str) -> i32 {
    if operator == "*" { 1 } else { -1 }
}

fn takes(function: Function) -> impl Iterator<Item = Kind> {
    function.declaration().takes.iter().map(|(_, kind)| *kind)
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
    pub fn infer(draft: &Draft, needed: &std::collections::BTreeSet<NameId>, scale: f32) -> Self {
        let hint = |name: NameId, count: usize| {
            HINTS[..count].iter().find(|(words, _)| mentions(&draft.names[name].wanted, words)).map(|own| own.1)
        };
        let mut units = Self { of: vec![None; draft.names.len()], scale, ones: [false; 3] };
        let is_number = |name: &NameId| matches!(draft.names[*name].role, Role::Number | Role::Parameter(_));
        for name in needed.iter().filter(|name| is_number(name)) {
            let is_clear = !mentions(
                &draft.names[*name].wanted,
                "time range dist radius delay cooldown interval rate wait length",
            );
            let given = draft.stamps.contains(name).then_some(Unit::Seconds).or(draft.names[*name].unit);
            units.of[*name] = given.or(hint(*name, 2).filter(|_| is_clear));
        }
        loop {
            let before = units.of.clone();
            draft.settings.iter().for_each(|(setting, own)| units.spread(own, Some(setting.unit().dimension())));
            for step in draft.steps() {
                match &step.deed {
                    Deed::Let(name, value) if is_number(name) => units.spread_between(&Formula::Name(*name), value),
                    Deed::Act(action, Some(amount)) => units.spread(amount, action.unit().map(Unit::dimension)),
                    _ => step.formula().into_iter().for_each(|own| units.spread(own, None)),
                }
            }
            if units.of == before {
                let open = needed.iter().filter(|name| is_number(name) && units.of[**name].is_none());
                let Some(&name) = open
                    .min_by_key(|name| (hint(**name, HINTS.len()).is_none(), draft.names[**name].role != Role::Number))
                else {
                    break;
                };
                units.of[name] = Some(hint(name, HINTS.len()).unwrap_or(Unit::Scale));
            }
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

    /// `None` while a name in it has no unit yet.
    fn size(&self, formula: &Formula) -> Option<Size> {
        let either = |parts: &[&Formula]| {
            let sizes: Vec<Option<Size>> = parts.iter().map(|own| self.size(own)).collect();
            sizes
                .iter()
                .flatten()
                .flatten()
                .next()
                .map(|own| Some(*own))
                .or(sizes.iter().all(Option::is_some).then_some(None))
        };
        match formula {
            Formula::Sense(sense) => Some(Some(sense.unit().dimension())),
            Formula::Now => Some(Some(Unit::Seconds.dimension())),
            Formula::Name(name) => self.of[*name].map(|unit| Some(unit.dimension())),
            Formula::Binary(left, "+" | "-", right) => either(&[left, right]),
            Formula::Binary(left, operator, right) => {
                let (first, second) = (self.size(left)?, self.size(right)?);
                let size = combined(first.unwrap_or_default(), sign(operator), second.unwrap_or_default());
                let is_rate = is_tick(left) && second.is_none() || is_tick(right) && first.is_none();
                Some(Some(size).filter(|_| !is_rate && (size != [0; 3] || first.is_some() && second.is_some())))
            }
            Formula::Squared(own) => self.size(&Formula::Binary(own.clone(), "*", own.clone())),
            Formula::Radians(angle) => self.size(angle),
            Formula::Call(function, _) if let Kind::Number(unit) = function.declaration().gives => {
                Some(Some(unit.dimension()).filter(|_| unit != Unit::Scale))
            }
            Formula::Call(_, arguments) => either(&arguments.iter().collect::<Vec<_>>()),
            _ => Some(None),
        }
    }

    /// The size of those of a function's arguments that may have any.
    fn alike(&self, function: Function, arguments: &[Formula], wanted: Size) -> Size {
        let known = arguments.iter().find_map(|argument| self.size(argument).flatten());
        known.or(wanted.filter(|_| function.declaration().gives == Kind::Alike))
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
                [left, right].into_iter().for_each(|own| self.spread(own, None))
            }
            Formula::Binary(left, operator @ ("*" | "/"), right) => {
                let (first, second) =
                    (self.size(left).map(Option::unwrap_or_default), self.size(right).map(Option::unwrap_or_default));
                let is_conversion =
                    matches!(**left, Formula::Number(factor) if (factor.abs() - 1_f32.to_degrees()).abs() < 0.01);
                self.spread(left, wanted.zip(second).map(|(wanted, second)| combined(wanted, -sign(operator), second)));
                self.spread(
                    right,
                    wanted
                        .zip(first)
                        .filter(|_| !is_conversion)
                        .map(|(wanted, first)| combined(wanted, -1, first).map(|power| power * sign(operator))),
                );
            }
            Formula::Binary(left, "+" | "-", right) if wanted.is_some() => {
                [left, right].into_iter().for_each(|own| self.spread(own, wanted))
            }
            Formula::Binary(left, _, right) => self.spread_between(left, right),
            Formula::Call(function, arguments) => {
                let alike = self.alike(*function, arguments, wanted);
                for (argument, kind) in arguments.iter().zip(takes(*function)) {
                    self.spread(
                        argument,
                        if let Kind::Number(unit) = kind {
                            Some(unit.dimension())
                        } else {
                            alike.filter(|_| kind == Kind::Alike)
                        },
                    );
                }
            }
            _ => {}
        }
    }

    /// In metres, from the engine's own units.
    pub fn converted(&self, value: f32, size: Size) -> f32 {
        value / self.scale.powi(size.map_or(0, |own| own[0]))
    }

    /// `name` spells a name, what a field holds, and the clock.
    pub fn spell(&mut self, formula: &Formula, wanted: Size, name: &dyn Fn(&Formula) -> String) -> String {
        let own = self.size(formula).flatten();
        let rank = |formula: &Formula| match formula {
            Formula::Binary(_, operator, _) => {
                [&["or"][..], &["and"], &["<", "<=", ">", ">=", "==", "!="], &["+", "-"]]
                    .iter()
                    .position(|own| own.contains(operator))
                    .unwrap_or(4)
            }
            Formula::Squared(_) | Formula::Radians(_) => 4,
            _ => 5,
        };
        let bracketed = |text: String, needs: bool| if needs { format!("({text})") } else { text };
        let mut text = match formula {
            Formula::Number(value) => bracketed(self.converted(*value, wanted).to_string(), *value < 0.0),
            Formula::Truth(truth) => truth.to_string(),
            Formula::Sense(sense) => sense.name().to_owned(),
            Formula::Place(target) => target.name().to_owned(),
            Formula::Zone(zone) => crate::rules::syntax::quoted(zone),
            Formula::Name(_) | Formula::Holds(..) | Formula::Now => name(formula),
            Formula::Not(inner) => format!("not {}", bracketed(self.spell(inner, None, name), rank(inner) < 5)),
            Formula::Squared(inner) => {
                return self.spell(&Formula::Binary(inner.clone(), "*", inner.clone()), wanted, name);
            }
            Formula::Cosine(angle) => {
                return self.spell(&Formula::Call(Function::Cos, vec![(**angle).clone()]), wanted, name);
            }
            Formula::Kept(_) | Formula::Noted(_) => return self.spell(&formula.opened(), wanted, name),
            Formula::RouteIndex => "0".to_owned(),
            Formula::Radians(inner) => {
                return self.spell(
                    &Formula::Binary(inner.clone(), "*", Box::new(Formula::Number(1_f32.to_radians()))),
                    wanted,
                    name,
                );
            }
            Formula::Call(function, arguments) => {
                let alike = self.alike(*function, arguments, wanted);
                let size = |kind: Kind| {
                    if let Kind::Number(unit) = kind {
                        Some(unit.dimension())
                    } else {
                        alike.filter(|_| kind == Kind::Alike)
                    }
                };
                let arguments: Vec<String> = arguments
                    .iter()
                    .zip(takes(*function))
                    .map(|(argument, kind)| self.spell(argument, size(kind), name))
                    .collect();
                function.called(&arguments)
            }
            Formula::Binary(left, operator, right) => {
                let (first, second) = (self.size(left).flatten(), self.size(right).flatten());
                // A bare factor is given whatever the other lacks, so that pixels in it become metres.
                let rest =
                    |other: Size| wanted.map(|wanted| combined(wanted, -sign(operator), other.unwrap_or_default()));
                let sizes = match (rank(formula), first, second) {
                    (0 | 1, ..) => [None; 2],
                    (2, ..) => [first.or(second); 2],
                    (3, ..) => [own.or(wanted); 2],
                    (_, None, _) => [rest(second), None],
                    (_, _, None) if *operator == "*" => [None, rest(first)],
                    _ => [None; 2],
                };
                let is_chain = rank(formula) < 2 && rank(right) == rank(formula);
                let first = bracketed(self.spell(left, sizes[0], name), rank(left) < rank(formula));
                format!(
                    "{first} {operator} {}",
                    bracketed(self.spell(right, sizes[1], name), rank(right) <= rank(formula) && !is_chain)
                )
            }
        };
        if let Some(lacking) =
            own.zip(wanted).map(|(own, wanted)| combined(wanted, -1, own)).filter(|lacking| *lacking != [0; 3])
        {
            text = bracketed(text, rank(formula) < 4);
            for (axis, power) in lacking.into_iter().enumerate() {
                self.ones[axis] |= power != 0;
                text += &format!(" {} {}", if power > 0 { "*" } else { "/" }, ONES[axis].0)
                    .repeat(power.unsigned_abs() as usize);
            }
            text = format!("({text})");
        }
        text
    }
}
