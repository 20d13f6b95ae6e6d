//! Looks up a formula's names and checks that its units agree.
//!
//! One walk of the tree gives each part its type from the bottom up: true or false, a number, or a point. Units are
//! checked by dimensional analysis: what is added or compared must have one dimension, and a product adds the powers.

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
    /// Each that a formula has called for, in order, whether or not an earlier one had too.
    pub asked: Vec<GaugeId>,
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
        Self { entries, states, gauges: IndexVec::new(), asked: Vec::new(), rolls: 0, shares_gauges: false }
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
        // Where the player is stays the same all through a tick, so one gauge serves every place that asks.
        let is_steady = matches!(gauge.function, Function::EastTo | Function::NorthTo)
            && gauge.arguments == [Argument::Point(Target::Player)];
        // Each call measures anew, so sharing changes no decision. Only an explanation may give a later call's answer.
        let is_crowded = self.gauges.len() >= MOST_GAUGES / 2;
        if (self.shares_gauges || is_steady || is_crowded)
            && let Some(same) = self.gauges.position(|other| *other == gauge)
        {
            self.asked.push(same);
            return Ok(same);
        }
        if !self.shares_gauges && self.gauges.len() == MOST_GAUGES {
            let cause = format!("The rules ask more questions about the stage than the limit of {MOST_GAUGES}");
            return Err(Error::new(cause).cure("Keep an answer in a number, and use that"));
        }
        let id = self.gauges.push(gauge);
        self.asked.push(id);
        Ok(id)
    }

    fn checker<'a>(&'a mut self, text: &'a str) -> Checker<'a> {
        Checker { vocabulary: self, text, parts: 0 }
    }

    /// The meaning of `text`, and its size with every term spelt out.
    pub fn typed(&mut self, text: &str) -> Result<(Typed, usize)> {
        let mut checker = self.checker(text);
        let meaning = checker.check(&parse(text)?)?;
        Ok((meaning, checker.parts))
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

    fn conditions(&mut self, parts: &[Syntax]) -> Result<Vec<Condition>> {
        parts.iter().map(|part| self.condition(part)).collect()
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
        let names = || Function::callable().map(|function| function.declaration().name);
        let function = Function::named(name).ok_or_else(|| unknown("function", name, names()))?;
        let declaration = function.declaration();
        if given.len() != declaration.takes.len() {
            let cause = format!("gives {name} {}", words::counted(given.len(), "value", "values"));
            return Err(self.fault(&cause, &format!("Write {}, and decimals with a point", function.example())));
        }
        let mut arguments = Vec::new();
        let mut shared_dimension = None;
        for (syntax, (wanted, kind)) in given.iter().zip(declaration.takes) {
            let argument = match (kind, syntax) {
                (Kind::Number(unit), _) => Argument::Number(self.amount(syntax, *unit)?),
                (Kind::Alike, _) => {
                    let (number, dimension) = self.number(syntax)?;
                    shared_dimension = self.agree("mixes", shared_dimension, "with", dimension)?;
                    Argument::Number(number)
                }
                (Kind::Point, _) => Argument::Point(self.point(syntax)?),
                (Kind::Zone, Syntax::Name(zone)) => Argument::Zone(zone.clone()),
                (Kind::State, Syntax::Name(state)) => return self.in_state(state),
                _ => {
                    let cure = "Write its name, between single quotes if it has a space";
                    return Err(self.fault(&format!("needs the name of a {wanted}"), cure));
                }
            };
            arguments.push(argument);
        }
        if function.is_random() {
            arguments.extend(self.roll().map(Argument::Number));
        }
        self.result_of(Gauge { function, arguments }, shared_dimension)
    }

    fn in_state(&self, name: &str) -> Result<Typed> {
        let states = &self.vocabulary.states;
        let state = states.position(|state| state == name).ok_or_else(|| unknown("state", name, states))?;
        Ok(Typed::read(Slot::InState(state), Unit::Switch))
    }

    /// Only a call that needs the stage is kept as a gauge. `shared_dimension` is that of its [`Kind::Alike`] values.
    fn result_of(&mut self, call: Gauge, shared_dimension: Option<Dimension>) -> Result<Typed> {
        let function = call.function;
        let mut numbers: Vec<Number> = call.numbers().cloned().collect();
        if function.is_arithmetic() {
            let dimension = match call.unit() {
                None => shared_dimension,
                // A sine is a bare factor, as a number that is written out is.
                Some(Unit::Scale) => None,
                Some(unit) => Some(unit.dimension()),
            };
            return Ok(Typed::Number(Number::Call(function, numbers.into()), dimension));
        }
        if function == Function::Chance {
            let [dice, site] = self.roll();
            let arguments = vec![Number::Literal(0.0), Number::Literal(1.0), dice, site];
            let left = Number::Call(Function::Random, arguments.into());
            let test = Comparison { left, relation: Relation::Less, right: numbers.remove(0), unit: Unit::Count };
            return Ok(Typed::Condition(Condition::Compare(test)));
        }
        let unit = call.unit();
        let gauge = self.vocabulary.add_gauge(call)?;
        Ok(match unit {
            Some(unit) => Typed::read(Slot::Gauge(gauge), unit),
            None => Typed::Point(Target::Worked(gauge)),
        })
    }

    /// The dimension that both sides have. `verb` and `link` word the error: "adds metres to seconds".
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
        Ok(match syntax {
            Syntax::All(parts) => Typed::Condition(Condition::All(self.conditions(parts)?)),
            Syntax::Any(parts) => Typed::Condition(Condition::Any(self.conditions(parts)?)),
            Syntax::Number(value) => Typed::Number(Number::Literal(*value), None),
            Syntax::Truth(truth) => Typed::Condition(Condition::Always(*truth)),
            Syntax::Name(name) => self.look_up(name)?,
            Syntax::Call(name, arguments) => self.call(name, arguments)?,
            Syntax::Not(inner) => Typed::Condition(Condition::Not(Box::new(self.condition(inner)?))),
            Syntax::Negative(inner) => {
                let (number, dimension) = self.number(inner)?;
                Typed::Number(Number::Negative(Box::new(number)), dimension)
            }
            Syntax::Compare(left, relation, right) => self.comparison(left, *relation, right)?,
            Syntax::Arithmetic(left, operator, right) => self.arithmetic(left, *operator, right)?,
        })
    }

    fn look_up(&mut self, name: &str) -> Result<Typed> {
        let entries = &self.vocabulary.entries;
        let Some(entry) = entries.iter().find(|entry| entry.name == name) else {
            return Err(unknown("sense, parameter, term or timer", name, entries.iter().map(|entry| &entry.name)));
        };
        self.parts += entry.parts;
        Ok(entry.meaning.clone())
    }

    fn comparison(&mut self, left: &Syntax, relation: Relation, right: &Syntax) -> Result<Typed> {
        let (left, left_dimension) = self.number(left)?;
        let (right, right_dimension) = self.number(right)?;
        let dimension = self.agree("compares", left_dimension, "with", right_dimension)?;
        let unit = match dimension.and_then(Unit::with_dimension) {
            None | Some(Unit::Scale) => Unit::Count,
            Some(unit) => unit,
        };
        Ok(Typed::Condition(Condition::Compare(Comparison { left, relation, right, unit })))
    }

    fn arithmetic(&mut self, left: &Syntax, operator: Operator, right: &Syntax) -> Result<Typed> {
        let (left, left_dimension) = self.number(left)?;
        let (right, right_dimension) = self.number(right)?;
        if operator == Operator::Divide && right == Number::Literal(0.0) {
            return Err(self.fault("divides by zero", "Divide by another number"));
        }
        // In `70 * dt` the 70 is a rate, of whatever is wanted.
        let is_bare_rate =
            is_tick_length(&left) && right_dimension.is_none() || is_tick_length(&right) && left_dimension.is_none();
        let dimension = match operator {
            Operator::Add | Operator::Subtract => self.agree("adds", left_dimension, "to", right_dimension)?,
            _ if is_bare_rate => None,
            Operator::Multiply => product_dimension(left_dimension, right_dimension, 1),
            Operator::Divide => product_dimension(left_dimension, right_dimension, -1),
        };
        Ok(Typed::Number(Number::Arithmetic(Box::new(left), operator, Box::new(right)), dimension))
    }
}

fn is_tick_length(number: &Number) -> bool {
    matches!(number, Number::Read(slot) if slot.topic() == Some(Topic::Tick))
}

/// That of `left` times `right` to the `power`.
fn product_dimension(left: Option<Dimension>, right: Option<Dimension>, power: i32) -> Option<Dimension> {
    let has_bare_factor = left.is_none() || right.is_none();
    let (left, right) = (left.unwrap_or_default(), right.unwrap_or_default());
    let dimension = [0, 1, 2].map(|axis| left[axis] + power * right[axis]);
    // In `4 * lose_scale` the 4 may well be metres.
    if has_bare_factor && dimension == [0; 3] { None } else { Some(dimension) }
}
