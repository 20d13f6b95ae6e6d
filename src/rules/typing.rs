//! Looks up a condition's names and checks that its units agree.

use super::condition::{Comparison, Condition, Number, Operator, Slot};
use super::parse::{Syntax, parse};
use crate::support::error::{Error, Result, unknown};
use crate::support::unit::{Dimension, Unit};
use crate::support::words;

/// Terms may use terms, so a short text can stand for a vast tree. Explanations walk that tree.
const MOST_PARTS: usize = 1000;

#[derive(Clone, Debug)]
pub enum Typed {
    Condition(Condition),
    /// A bare number has no dimension of its own, and takes on whichever it meets.
    Number(Number, Option<Dimension>),
}

#[derive(Clone, Debug)]
struct Entry {
    name: String,
    meaning: Typed,
    parts: usize,
}

/// The names that a condition may use.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary(Vec<Entry>);

impl Vocabulary {
    pub fn add_slot(&mut self, name: &str, slot: Slot, unit: Unit) -> Result<()> {
        let meaning = match unit {
            Unit::Switch => Typed::Condition(Condition::Read(slot)),
            _ => Typed::Number(Number::Read(slot), Some(unit.dimension())),
        };
        self.add(name, meaning, 1)
    }

    pub fn add(&mut self, name: &str, meaning: Typed, parts: usize) -> Result<()> {
        if name.trim().is_empty() {
            return Err(Error::new("This has no name").cure("Give it one"));
        }
        if self.0.iter().any(|entry| entry.name == name) {
            return Err(Error::new(format!("\"{}\" is already the name of something else", words::shorten(name)))
                .cure("Senses, parameters, terms, timers and flags each need a name of their own"));
        }
        self.0.push(Entry { name: name.to_owned(), meaning, parts });
        Ok(())
    }

    /// The meaning of `text`, and its size with every term spelt out.
    pub fn typed(&self, text: &str) -> Result<(Typed, usize)> {
        let mut checker = Checker { vocabulary: self, text, parts: 0 };
        Ok((checker.check(&parse(text)?)?, checker.parts))
    }

    pub fn condition(&self, text: &str) -> Result<Condition> {
        Checker { vocabulary: self, text, parts: 0 }.condition(&parse(text)?)
    }

    /// A number in `unit` that parameters alone decide.
    pub fn setting(&self, text: &str, unit: Unit) -> Result<Number> {
        let mut checker = Checker { vocabulary: self, text, parts: 0 };
        let (number, dimension) = checker.number(&parse(text)?)?;
        checker.agree("needs", Some(unit.dimension()), "but has", dimension)?;
        if !number.is_fixed() {
            return Err(checker.fault("changes during play", "Only parameters and numbers may stand here"));
        }
        Ok(number)
    }
}

struct Checker<'a> {
    vocabulary: &'a Vocabulary,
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
            Typed::Number(..) => {
                Err(self.fault("has a number where true or false is needed", "Compare it, as in \"distance <= 5\""))
            }
        }
    }

    fn number(&mut self, syntax: &Syntax) -> Result<(Number, Option<Dimension>)> {
        match self.check(syntax)? {
            Typed::Number(number, dimension) => Ok((number, dimension)),
            Typed::Condition(_) => Err(self.fault(
                "treats something that is true or false as a number",
                "Use it alone or after \"not\", as in \"not line_of_sight\"",
            )),
        }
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
                let entries = &self.vocabulary.0;
                let entry = (entries.iter().find(|entry| entry.name == *name)).ok_or_else(|| {
                    unknown("sense, parameter, term or timer", name, entries.iter().map(|entry| &entry.name))
                })?;
                self.parts += entry.parts;
                entry.meaning.clone()
            }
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
                let dimension = match operator {
                    Operator::Add | Operator::Subtract => self.agree("adds", of_left, "to", of_right)?,
                    Operator::Multiply => combined(1),
                    Operator::Divide => combined(-1),
                };
                Typed::Number(Number::Arithmetic(Box::new(left), *operator, Box::new(right)), dimension)
            }
        })
    }
}
