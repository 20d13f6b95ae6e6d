//! What an operator makes of two values.

use super::draft::Role;
use super::formula::{self, Formula, HERE, arithmetic};
use super::reader::Reader;
use super::syntax::Line;
use super::value::{Thing, Value, Vector, distance, mentions};
use super::{calls, fields};
use crate::rules::Target;
use crate::rules::function::Function;

/// Among a value's lines, marks one that asks whether the route is at its end.
pub const ROUTE_END: Line = (usize::MAX, 0);

impl Reader<'_> {
    pub fn combine(&mut self, left: Value, operator: &'static str, right: Value) -> Value {
        use Value::{Coordinate, Height, Number, Point, RouteIndex, RouteLength};
        let is_test = matches!(operator, "<" | "<=" | ">" | ">=" | "==" | "!=");
        let unknown = Value::Unknown(String::new());
        match (left, operator, right) {
            _ if !self.spend_work() => Value::Null,
            (left, "??", right) => {
                if left == Value::Null {
                    right
                } else {
                    left
                }
            }
            (_, "in", found @ Value::Found(..)) => found,
            (own, "==" | "!=", Value::Word(word)) | (Value::Word(word), "==" | "!=", own)
                if let Some(holds) = self.holds(&own, &word) =>
            {
                Value::Truth(if operator == "==" { holds } else { formula::not(holds) })
            }
            (Value::Either(test, sides), _, right) => {
                let [yes, no] = sides.map(|side| self.combine(side, operator, right.clone()));
                Value::either(test, yes, no)
            }
            (left, _, Value::Either(test, sides)) => {
                let [yes, no] = sides.map(|side| self.combine(left.clone(), operator, side));
                Value::either(test, yes, no)
            }
            // A test on the index is read as it stands in the middle of a long route.
            (left, _, right)
                if is_test && [&left, &right].iter().any(|own| matches!(own, RouteIndex | RouteLength)) =>
            {
                let size = |own: &Value| match own {
                    RouteIndex => Formula::Number(50.0),
                    Number(Formula::Number(number)) => Formula::Number(*number),
                    _ => Formula::Number(100.0),
                };
                self.origin.lines.extend([&left, &right].contains(&&RouteIndex).then_some(ROUTE_END));
                formula::compare(size(&left), operator, size(&right)).map_or(unknown, Value::Truth)
            }
            (RouteIndex, _, _) | (_, "%", RouteLength) => RouteIndex,
            (RouteLength, _, _) => RouteLength,
            (left, "!=", right) => match self.combine(left, "==", right) {
                Value::Truth(equal) => Value::Truth(formula::not(equal)),
                other => other,
            },
            (Value::Truth(own), "==", other) | (other, "==", Value::Truth(own))
                if matches!(own, Formula::Truth(_)) || matches!(other, Value::Truth(_)) =>
            {
                let other = self.truth_of(&other);
                Value::Truth(formula::choose(own, other.clone(), formula::not(other)))
            }
            (Value::Null | Value::Vector(Vector::Zero), "==", other)
            | (other, "==", Value::Null | Value::Vector(Vector::Zero)) => match other {
                Value::Vector(Vector::Velocity) => unknown,
                Value::Unknown(_) => {
                    self.origin.may_vary = true;
                    Value::truth(false)
                }
                other => Value::Truth(formula::not(self.truth_of(&other))),
            },
            (Value::Word(a), "==", Value::Word(b)) => {
                Value::truth(a == b || [a, b].iter().all(|own| mentions(own, calls::PLAYER)))
            }
            (Value::Thing(a), "==", Value::Thing(b)) => Value::truth(a == b),
            (Point(a), "==", Point(b)) => Value::Truth(
                formula::compare(distance(&a, &b), "<", Formula::Number(0.01 * self.inputs.scale))
                    .unwrap_or(Formula::Truth(false)),
            ),
            (Number(a), _, Number(b)) if is_test => self.compare(a, operator, b),
            // What is not known is a number, if a sense is held against it or an amount is worked out from it.
            (left, _, right)
                if [(&left, &right), (&right, &left)].into_iter().any(|pair| match pair {
                    (Value::Unknown(_) | Value::Thing(Thing::Other(_)), Number(own)) => {
                        !is_test || own.has_sense(|_| true)
                    }
                    (Value::Unknown(_) | Value::Thing(Thing::Other(_)), Value::Vector(_)) => {
                        operator == "*" && left != *pair.0
                    }
                    _ => false,
                }) =>
            {
                let [left, right] = [left, right].map(|own| match own {
                    Number(_) | Value::Vector(_) => own,
                    _ => Number(self.number_of(&own)),
                });
                self.combine(left, operator, right)
            }
            (Height, _, _) | (_, _, Height) => {
                if is_test {
                    unknown
                } else {
                    Height
                }
            }
            (Number(a), "+" | "-" | "*" | "/" | "%", Number(b)) => Number(arithmetic(a, operator, b)),
            (Value::Vector(own), "*", Number(factor)) | (Number(factor), "*", Value::Vector(own)) => {
                own.times(factor).map_or(unknown, Value::Vector)
            }
            (Value::Vector(own), "/", Number(divisor)) if own.length().as_ref() == Some(&divisor) => {
                Value::Vector(own.with_length(Formula::Number(1.0)))
            }
            (Value::Vector(own), "/", Number(divisor)) => {
                own.times(arithmetic(Formula::Number(1.0), "/", divisor)).map_or(unknown, Value::Vector)
            }
            (own @ Value::Vector(_), "+", Value::Unknown(push) | Value::Thing(Thing::Other(push)))
                if mentions(&push, "knock push separation avoid") =>
            {
                self.guess(format!("{push} could not be worked out, and is taken to be zero"));
                own
            }
            (Value::Vector(Vector::Up), "*", _) => Value::Vector(Vector::Up),
            (own @ (Value::Vector(_) | Point(_)), "+" | "-", Value::Vector(Vector::Up | Vector::Zero))
            | (Value::Vector(Vector::Zero | Vector::Up), "+", own) => own,
            (Value::Thing(Thing::Corner), "-", _) => Value::Vector(Vector::AlongPath(Formula::Number(1.0))),
            (left @ Value::Thing(Thing::Waypoint), _, right @ Point(_)) => {
                let point = self.point_of(&left);
                self.combine(Point(point), operator, right)
            }
            (left @ Point(_), _, Value::Thing(Thing::Waypoint)) => {
                self.combine(left, operator, Point(Formula::Place(Target::Waypoint)))
            }
            (Point(to), "-", Point(from)) => Value::Vector(Vector::Between(from, to, None)),
            (Point(from), "+", Value::Vector(step)) | (Value::Vector(step), "+", Point(from)) => {
                match step.length().is_some_and(|length| length.without(&Self::tick()).is_some()) && from == HERE {
                    true => Value::Stride(step),
                    false => step.from(&from).map_or(unknown, Point),
                }
            }
            (from @ Point(_), "-", step @ Value::Vector(_)) => {
                let back = self.combine(step, "*", Value::number(-1.0));
                self.combine(from, "+", back)
            }
            (Coordinate(own), "*" | "/", factor @ Number(_)) | (factor @ Number(_), "*", Coordinate(own)) => {
                Coordinate(Box::new(self.combine(*own, operator, factor)))
            }
            (Coordinate(a), "+" | "-", Coordinate(b)) => Coordinate(Box::new(self.combine(*a, operator, *b))),
            (Coordinate(own), "+", Number(offset)) if let Some(most) = self.drawn_up_to(&offset) => {
                self.guess("A random point in a square is taken for one in a circle".to_owned());
                Coordinate(Box::new(self.combine(*own, "+", Value::Vector(Vector::Random(most)))))
            }
            _ => unknown,
        }
    }

    /// The upper end of a random amount, or of the one that a local has just been given.
    pub fn drawn_up_to(&self, amount: &Formula) -> Option<Formula> {
        match amount {
            Formula::Call(Function::Random, ends) => ends.last().cloned(),
            Formula::Name(name) => {
                let drawn = self.out.iter().rfind(|step| step.changed() == Some(*name))?.formula()?;
                matches!(drawn, Formula::Call(..)).then(|| self.drawn_up_to(drawn))?
            }
            _ => None,
        }
    }

    /// Whether an enum holds a word, if `value` is all that the enum can hold.
    fn holds(&self, value: &Value, word: &str) -> Option<Formula> {
        let Value::Either(Formula::Holds(name, _), _) = value else { return None };
        let Role::Choice(options) = &self.draft.names[*name].role else { return None };
        let position = options.iter().position(|own| matches!(own, Value::Word(own) if own == word));
        (*value == fields::any_of(*name, options.clone()) && options.iter().all(|own| matches!(own, Value::Word(_))))
            .then(|| position.map_or(Formula::Truth(false), |position| Formula::Holds(*name, position)))
    }

    fn compare(&mut self, left: Formula, operator: &'static str, right: Formula) -> Value {
        if matches!(operator, "==" | "!=") && [&left, &right].iter().any(|side| self.drawn_up_to(side).is_some()) {
            self.guess(
                "The lab draws any amount, not only whole numbers, so the two sides are almost never equal".to_owned(),
            );
        }
        if let Some(test) = formula::compare(left.clone(), operator, right.clone()) {
            return Value::Truth(test);
        }
        // No rule can take the arc cosine of a slider.
        let mut fixed = |formula: Formula| match formula {
            Formula::Name(name) if let Role::Parameter(value) = self.draft.names[name].role => {
                self.guess(format!(
                    "{} is a cosine, so it is fixed at {value} and has no slider",
                    self.draft.names[name].wanted
                ));
                Formula::Number(value)
            }
            other => other,
        };
        formula::compare(fixed(left), operator, fixed(right)).map_or(Value::Unknown(String::new()), Value::Truth)
    }
}
