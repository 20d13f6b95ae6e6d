//! Looks up a formula's names and checks that its units agree.

use super::condition::{Comparison, Condition, Number, Operator, Relation, Slot};
use super::function::{Function, Kind};
use super::gauge::{Argument, Gauge};
use super::ids::{GaugeId, StateId};
use super::parse::parse;
use super::sense::{MOST_GAUGES, Sense, Topic};
use super::syntax::Syntax;
use super::target::Target;
use crate::support::error::{Error, Result, unknown};
use crate::support::unit::{Dimension, Unit};
use crate::support::words;
use index_vec::IndexVec;

/// Terms may use terms, so a short text can stand for a vast tree. Explanations walk that tree.
const MOST_PARTS: usize = 1000;

#[derive(Clone, Debug)]
pub enum Typed {
    Condition(Condition),
    /// A bare number has no dimension of its own, and takes on whichever it meets.
    Number(Number, Option<Dimension>),
    Point(Target),
}

impl Typed {
    pub fn read(slot: Slot, unit: Unit) -> Self {
        match unit {
            Unit::Switch => Self::Condition(Condition::Read(slot)),
            _ => Self::Number(Number::Read(slot), Some(unit.dimension())),
        }
    }
}

#[derive(Clone, Debug)]
struct Entry {
    name: String,
    meaning: Typed,
    parts: usize,
    /// Whether a preset's own name hides it.
    gives_way: bool,
}

/// The names that a formula may use, and the gauges that those read so far have called for.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    entries: Vec<Entry>,
    pub states: IndexVec<StateId, String>,
    pub gauges: IndexVec<GaugeId, Gauge>,
    /// How many random amounts have been asked for.
    rolls: u32,
    /// Whether a call that is already a gauge is taken for that one.
    pub shares_gauges: bool,
}

impl Vocabulary {
    pub fn new(states: IndexVec<StateId, String>) -> Self {
        let entry = |name: &str, meaning, gives_way| Entry { name: name.to_owned(), meaning, parts: 1, gives_way };
        let senses = Sense::ALL.map(|sense| {
            entry(sense.name(), Typed::read(Slot::Sense(sense), sense.unit()), sense.declaration().is_briefed)
        });
        let targets = Target::ALL.map(|target| entry(target.name(), Typed::Point(target), true));
        let entries = senses.into_iter().chain(targets).collect();
        Self { entries, states, gauges: IndexVec::new(), rolls: 0, shares_gauges: false }
    }

    pub fn add(&mut self, name: &str, meaning: Typed, parts: usize) -> Result<()> {
        if name.trim().is_empty() {
            return Err(Error::new("This has no name").cure("Give it one"));
        }
        self.entries.retain(|entry| entry.name != name || !entry.gives_way);
        if self.entries.iter().any(|entry| entry.name == name) {
            return Err(Error::new(format!("\"{}\" is already the name of something else", words::shorten(name)))
                .cure("Senses, parameters, terms, timers and variables each need a name of their own"));
        }
        self.entries.push(Entry { name: name.to_owned(), meaning, parts, gives_way: false });
        Ok(())
    }

    pub fn add_gauge(&mut self, gauge: Gauge) -> Result<GaugeId> {
        if self.shares_gauges {
            return Ok(self.gauges.position(|known| *known == gauge).unwrap_or_else(|| self.gauges.push(gauge)));
        }
        // Where the player is stays the same all through a tick, so one answer serves every place that asks.
        let is_steady = matches!(gauge.function, Function::EastTo | Function::NorthTo)
            && gauge.arguments == [Argument::Point(Target::Player)];
        if let Some(known) = self.gauges.position(|known| is_steady && *known == gauge) {
            return Ok(known);
        } else if self.gauges.len() == MOST_GAUGES {
            let cause = format!("The rules ask about the stage in more places than the limit of {MOST_GAUGES}");
            return Err(Error::new(cause).cure("Give a question that is asked twice a term, and use that"));
        }
        Ok(self.gauges.push(gauge))
    }

    fn checker<'a>(&'a mut self, text: &'a str) -> Checker<'a> {
        Checker { vocabulary: self, text, parts: 0 }
    }

    /// The meaning of `text`, and its size with every term spelt out.
    pub fn typed(&mut self, text: &str) -> Result<(Typed, usize)> {
        let mut checker = self.checker(text);
        Ok((checker.check(&parse(text)?)?, checker.parts))
    }

    pub fn condition(&mut self, text: &str) -> Result<Condition> {
        self.checker(text).condition(&parse(text)?)
    }

    pub fn condition_of(&mut self, syntax: &Syntax) -> Result<Condition> {
        self.checker("").condition(syntax)
    }

    pub fn point(&mut self, text: &str) -> Result<Target> {
        self.checker(text).point(&parse(text)?)
    }

    pub fn amount(&mut self, text: &str, unit: Unit) -> Result<Number> {
        self.checker(text).amount(&parse(text)?, unit)
    }

    /// A number in `unit` that parameters alone decide.
    pub fn setting(&mut self, text: &str, unit: Unit) -> Result<Number> {
        let number = self.amount(text, unit)?;
        if !number.is_fixed() {
            return Err(self.checker(text).fault("changes during play", "Only parameters and numbers may stand here"));
        }
        Ok(number)
    }
}

struct Checker<'a> {
    vocabulary: &'a mut Vocabulary,
    text: &'a str,
    parts: usize,
}

impl Checker<'_> {
    fn fault(&self, cause: &str, cure: &str) -> Error {
        Error::new(format!("\"{}\" {cause}", words::shorten(self.text))).cure(cure)
    }

    fn condition(&mut self, syntax: &Syntax) -> Result<Condition> {
        match self.check(syntax)? {
            Typed::Condition(condition) => Ok(condition),
            Typed::Point(_) => Err(self.stray_point()),
            Typed::Number(..) => {
                Err(self.fault("has a number where true or false is needed", "Compare it, as in \"distance <= 5\""))
            }
        }
    }

    fn number(&mut self, syntax: &Syntax) -> Result<(Number, Option<Dimension>)> {
        match self.check(syntax)? {
            Typed::Number(number, dimension) => Ok((number, dimension)),
            Typed::Point(_) => Err(self.stray_point()),
            Typed::Condition(_) => Err(self.fault(
                "treats something that is true or false as a number",
                "Use it alone or after \"not\", as in \"not line_of_sight\"",
            )),
        }
    }

    fn stray_point(&self) -> Error {
        self.fault("has a point where none can stand", "Measure it, as in \"distance_to(home) < 2\"")
    }

    fn point(&mut self, syntax: &Syntax) -> Result<Target> {
        match self.check(syntax)? {
            Typed::Point(target) => Ok(target),
            _ => Err(self.fault("has no point where one is needed", "Write one, such as player or around(home, 4)")),
        }
    }

    fn amount(&mut self, syntax: &Syntax, unit: Unit) -> Result<Number> {
        let (number, dimension) = self.number(syntax)?;
        self.agree("needs", Some(unit.dimension()), "but has", dimension)?;
        Ok(number)
    }

    /// The dice, and a number that sets this roll apart from the others.
    fn roll(&mut self) -> [Number; 2] {
        // Even, since a point takes two rolls. The route has 0.
        self.vocabulary.rolls += 2;
        [Number::Read(Slot::Sense(Sense::Dice)), Number::Literal(self.vocabulary.rolls as f32)]
    }

    fn call(&mut self, name: &str, given: &[Syntax]) -> Result<Typed> {
        let known = || Function::callable().map(|function| function.declaration().name);
        let function = Function::named(name).ok_or_else(|| unknown("function", name, known()))?;
        let declaration = function.declaration();
        if given.len() != declaration.takes.len() {
            let cause = format!("gives {name} {}", words::counted(given.len(), "value", "values"));
            return Err(self.fault(&cause, &format!("Write {}, and decimals with a point", function.example())));
        }
        let (mut arguments, mut alike) = (Vec::new(), None);
        for (syntax, (wanted, kind)) in given.iter().zip(declaration.takes) {
            arguments.push(match (kind, syntax) {
                (Kind::Number(unit), _) => Argument::Number(self.amount(syntax, *unit)?),
                (Kind::Alike, _) => {
                    let (number, dimension) = self.number(syntax)?;
                    alike = self.agree("mixes", alike, "with", dimension)?;
                    Argument::Number(number)
                }
                (Kind::Point, _) => Argument::Point(self.point(syntax)?),
                (Kind::Zone, Syntax::Name(zone)) => Argument::Zone(zone.clone()),
                (Kind::State, Syntax::Name(state)) => {
                    let states = &self.vocabulary.states;
                    let state =
                        states.position(|known| known == state).ok_or_else(|| unknown("state", state, states))?;
                    return Ok(Typed::read(Slot::InState(state), Unit::Switch));
                }
                _ => {
                    let cure = "Write its name, between single quotes if it has a space";
                    return Err(self.fault(&format!("needs the name of a {wanted}"), cure));
                }
            });
        }
        if function.is_random() {
            arguments.extend(self.roll().map(Argument::Number));
        }
        let gauge = Gauge { function, arguments };
        let mut numbers: Vec<Number> = gauge.numbers().cloned().collect();
        Ok(match gauge.unit() {
            unit if function.is_arithmetic() => {
                // A sine is a bare factor, as a number that is written out is.
                let dimension = unit.map_or(alike, |unit| Some(unit.dimension()).filter(|_| unit != Unit::Scale));
                Typed::Number(Number::Call(function, numbers.into()), dimension)
            }
            _ if function == Function::Chance => {
                let left =
                    Number::Call(Function::Random, [[0.0, 1.0].map(Number::Literal), self.roll()].concat().into());
                let test = Comparison { left, relation: Relation::Less, right: numbers.remove(0), unit: Unit::Count };
                Typed::Condition(Condition::Compare(test))
            }
            Some(unit) => Typed::read(Slot::Gauge(self.vocabulary.add_gauge(gauge)?), unit),
            None => Typed::Point(Target::Worked(self.vocabulary.add_gauge(gauge)?)),
        })
    }

    fn agree(
        &self,
        verb: &str,
        left: Option<Dimension>,
        link: &str,
        right: Option<Dimension>,
    ) -> Result<Option<Dimension>> {
        let name = |dimension| Unit::with_dimension(dimension).map_or("a mix of units", Unit::name);
        match (left, right) {
            (Some(left), Some(right)) if left != right => Err(self.fault(
                &format!("{verb} {} {link} {}", name(left), name(right)),
                "Use a value in the same unit, or change the parameter's unit",
            )),
            _ => Ok(left.or(right)),
        }
    }

    fn check(&mut self, syntax: &Syntax) -> Result<Typed> {
        self.parts += 1;
        if self.parts > MOST_PARTS {
            return Err(self.fault("is too large once its terms are spelt out", "Simplify it or its terms"));
        }
        let mut each = |parts: &[Syntax]| parts.iter().map(|part| self.condition(part)).collect::<Result<Vec<_>>>();
        Ok(match syntax {
            Syntax::All(parts) => Typed::Condition(Condition::All(each(parts)?)),
            Syntax::Any(parts) => Typed::Condition(Condition::Any(each(parts)?)),
            Syntax::Number(value) => Typed::Number(Number::Literal(*value), None),
            Syntax::Truth(truth) => Typed::Condition(Condition::Always(*truth)),
            Syntax::Name(name) => {
                let entries = &self.vocabulary.entries;
                let entry = (entries.iter().find(|entry| entry.name == *name)).ok_or_else(|| {
                    unknown("sense, parameter, term or timer", name, entries.iter().map(|entry| &entry.name))
                })?;
                self.parts += entry.parts;
                entry.meaning.clone()
            }
            Syntax::Call(name, arguments) => self.call(name, arguments)?,
            Syntax::Not(inner) => Typed::Condition(Condition::Not(Box::new(self.condition(inner)?))),
            Syntax::Negative(inner) => {
                let (number, dimension) = self.number(inner)?;
                Typed::Number(Number::Negative(Box::new(number)), dimension)
            }
            Syntax::Compare(left, relation, right) => {
                let (left, of_left) = self.number(left)?;
                let (right, of_right) = self.number(right)?;
                let unit = match self.agree("compares", of_left, "with", of_right)?.and_then(Unit::with_dimension) {
                    None | Some(Unit::Scale) => Unit::Count,
                    Some(unit) => unit,
                };
                Typed::Condition(Condition::Compare(Comparison { left, relation: *relation, right, unit }))
            }
            Syntax::Arithmetic(left, operator, right) => {
                let (left, of_left) = self.number(left)?;
                let (right, of_right) = self.number(right)?;
                if *operator == Operator::Divide && right == Number::Literal(0.0) {
                    return Err(self.fault("divides by zero", "Divide by another number"));
                }
                let combined = |sign: i32| {
                    let left = of_left.unwrap_or_default();
                    let right = of_right.unwrap_or_default();
                    let dimension = [0, 1, 2].map(|axis| left[axis] + sign * right[axis]);
                    // In `4 * lose_scale` the 4 may well be metres.
                    Some(dimension).filter(|_| dimension != [0; 3] || (of_left.is_some() && of_right.is_some()))
                };
                // In `70 * dt` the 70 is a rate, of whatever is wanted.
                let is_tick =
                    |number: &Number| matches!(number, Number::Read(slot) if slot.topic() == Some(Topic::Tick));
                let is_bare_rate = is_tick(&left) && of_right.is_none() || is_tick(&right) && of_left.is_none();
                let dimension = match operator {
                    Operator::Add | Operator::Subtract => self.agree("adds", of_left, "to", of_right)?,
                    _ if is_bare_rate => None,
                    Operator::Multiply => combined(1),
                    Operator::Divide => combined(-1),
                };
                Typed::Number(Number::Arithmetic(Box::new(left), *operator, Box::new(right)), dimension)
            }
        })
    }
}
