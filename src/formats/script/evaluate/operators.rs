//! Operators, and turning one kind of value into another.
//!
//! An operator is distributed over the cases of its operands, and constants are folded. Where something that is not
//! known has to be a bool or a number, it becomes a switch or a slider for the designer to set.

use super::cells::LARGEST_VECTOR;
use super::heap::{LEVEL, MAY_BE_ABSENT, Side, ThingId};
use super::members::is_on_route;
use super::reader::Reader;
use super::value::{ScriptVector, Value};
use super::vector::{Axis, Vector};
use crate::formats::script::emit::draft::{Name, Role, StepKind};
use crate::formats::script::emit::formula::{self, Formula, ONE, ZERO};
use crate::formats::script::emit::sums::{self, arithmetic, compare};
use crate::formats::script::engine::tables;
use crate::formats::script::language::syntax::{Expression, bare};
use crate::formats::script::roles;
use crate::rules::function::Function;
use smol_str::SmolStr;

/// A number that can be more things than this is put in a variable.
const MOST_CASES: usize = 6;
/// A side of a comparison that has more parts is worked out first, since a condition can only be so long.
const LONGEST_SIDE: usize = 80;
/// In the engine's units. Two vectors that are nearer than this are equal.
const SAME_PLACE: Formula = Formula::Number(0.001);

impl Reader<'_> {
    pub fn binary(&mut self, left: &Expression, operator: &'static str, right: &Expression) -> Value {
        if let "&&" | "||" = operator {
            let first = self.test(left);
            let needs_right_when = operator == "&&";
            return self.branch(first, &mut |reader, holds| {
                Value::Truth(if holds == needs_right_when { reader.test(right) } else { Formula::Truth(holds) })
            });
        }
        let first = self.evaluate(left);
        if operator == "??" {
            return self.each_case(&first, &mut |reader, case| {
                if *case == Value::Null { reader.evaluate(right) } else { case.clone() }
            });
        }
        let second = match (operator, right) {
            ("is", Expression::Name(name))
                if name.starts_with(char::is_lowercase) || self.holder_of(name).is_none() =>
            {
                self.type_named(name)
            }
            _ => self.evaluate(right),
        };
        let value = self.combine(&first, operator, &second);
        self.compact(value)
    }

    pub fn combine(&mut self, left: &Value, operator: &'static str, right: &Value) -> Value {
        if !self.spend_work() {
            return Value::Never;
        }
        let (test, sides, splits_left) = match (left, right) {
            (Value::Either(test, sides), _) => (test, sides, true),
            (_, Value::Either(test, sides)) => (test, sides, false),
            _ => return self.operate(left, operator, right),
        };
        let [yes, no] = [true, false].map(|holds| {
            let outer_facts = self.pass.path.assumed.len();
            self.assume(if holds { test.clone() } else { formula::not(test.clone()) });
            let side = &sides[usize::from(!holds)];
            let value = if splits_left {
                let right = right.clone().given(&self.pass.path.assumed);
                self.combine(side, operator, &right)
            } else {
                let left = left.clone().given(&self.pass.path.assumed);
                self.combine(&left, operator, side)
            };
            self.pass.path.assumed.truncate(outer_facts);
            value
        });
        Value::either(test.clone(), yes, no)
    }

    fn operate(&mut self, left: &Value, operator: &'static str, right: &Value) -> Value {
        use Value::{Callable, Integer, List, Never, Null, Rotation, Text, Truth};
        match (left, operator, right) {
            (Never, ..) | (.., Never) => Never,
            (_, "==", _) => self.equality(left, right),
            (_, "!=", _) => match self.equality(left, right) {
                Truth(is_equal) => Truth(formula::not(is_equal)),
                unknown => unknown,
            },
            (_, "is", _) => self.is_of_type(left, right),
            (_, "in", _) => self.is_among(left, right),
            (Text(text), "%", _) => Text(self.formatted(text, right)),
            (Text(_), "+", _) | (_, "+", Text(_)) => {
                Text(format!("{}{}", self.text_of(left), self.text_of(right)).into())
            }
            // Subscribing to one of Godot's signals, or to a delegate.
            (Value::Thing(signal), "+" | "-", Callable(_)) => {
                self.send(*signal, if operator == "+" { "connect" } else { "disconnect" }, vec![right.clone()]);
                left.clone()
            }
            (Null | Callable(_) | List(_), "+" | "-", Callable(_)) => self.on_delegates(left, operator, right),
            (Value::Route, "+", List(_) | Value::Route) | (List(_), "+", Value::Route) => Value::Route,
            (List(first), "+", List(second)) if first.len() + second.len() <= super::members::MOST_ITEMS => {
                self.list_of([&first[..], second].concat())
            }
            (Truth(first), "&", Truth(second)) => Truth(formula::and(first.clone(), second.clone())),
            (Truth(first), "|", Truth(second)) => Truth(formula::or(first.clone(), second.clone())),
            (Truth(_), "^", Truth(_)) => self.operate(left, "!=", right),
            (_, "&" | "|" | "^" | "<<" | ">>", _) => match (self.exact_integer(left), self.exact_integer(right)) {
                (Some(a), Some(b)) => Integer(bitwise(a, operator, b)),
                _ => Value::Unknown("".into()),
            },
            (Rotation(turn), "*", Rotation(other)) => {
                Rotation(if other.constant().is_some() { turn.turned_by(other) } else { other.turned_by(turn) })
            }
            (Rotation(turn), "*", Value::Vector(arrow)) => {
                Value::Vector(ScriptVector { ground: arrow.ground.turned_by(turn), ..arrow.clone() })
            }
            (Value::Vector(arrow), "*", Rotation(turn)) => {
                Value::Vector(ScriptVector { ground: arrow.ground.seen_from(turn), ..arrow.clone() })
            }
            (Value::Thing(_) | Value::Record(..), "*", _) => {
                let given = super::calls::Given::of(vec![right.clone()]);
                self.call_on(left, "lab_times", given).unwrap_or(Value::Unknown("".into()))
            }
            (Value::Vector(_), ..) | (.., Value::Vector(_)) => self.on_vectors(left, operator, right),
            (Value::Inert(_), ..) => left.clone(),
            (.., Value::Inert(_)) => right.clone(),
            (Value::Unknown(_), "<" | "<=" | ">" | ">=", _) | (_, "<" | "<=" | ">" | ">=", Value::Unknown(_))
                if left.amount().or(right.amount()).is_none_or(|amount| amount.is_fixed()) =>
            {
                Value::Unknown("".into())
            }
            (Value::Unknown(_), _, Value::Unknown(_)) => Value::Unknown("".into()),
            _ => self.on_numbers(left, operator, right),
        }
    }

    fn on_delegates(&mut self, delegate: &Value, operator: &str, handler: &Value) -> Value {
        let mut handlers =
            if matches!(delegate, Value::Callable(_)) { vec![delegate.clone()] } else { self.items_of(delegate) };
        handlers.retain(|other| other != handler);
        if operator == "+" {
            handlers.push(handler.clone());
        }
        if handlers.is_empty() { Value::Null } else { Value::list(handlers) }
    }

    fn on_numbers(&mut self, left: &Value, operator: &'static str, right: &Value) -> Value {
        let are_whole = left.is_whole() && right.is_whole();
        if are_whole
            && let (Some(a), Some(b)) = (left.integer(), right.integer())
            && let Some(exact) = checked_arithmetic(a, operator, b)
        {
            return Value::Integer(exact);
        }
        let (first, second) = (self.number_of(left), self.number_of(right));
        match operator {
            "<" | "<=" | ">" | ">=" => {
                self.look_over_comparison(&first, &second);
                let [first, second] = [first, second].map(|side| match side.parts().len() {
                    ..=LONGEST_SIDE => side,
                    _ => self.shared(side),
                });
                Value::Truth(compare(first, operator, second))
            }
            "/" if are_whole => Value::whole(sums::truncated(sums::over(first, second))),
            _ if are_whole => Value::whole(arithmetic(first, operator, second)),
            _ => Value::Number(arithmetic(first, operator, second)),
        }
    }

    fn on_vectors(&mut self, left: &Value, operator: &'static str, right: &Value) -> Value {
        match (left, operator, right) {
            (_, "-", _) if let Some(stride) = self.stride_between(left, right) => stride,
            (Value::Vector(first), "+" | "-", Value::Vector(second)) => {
                let ground = if operator == "+" {
                    first.ground.plus(&second.ground)
                } else {
                    first.ground.minus(&second.ground)
                };
                Value::Vector(ScriptVector {
                    ground,
                    up: arithmetic(first.up.clone(), operator, second.up.clone()),
                    is_flat: first.is_flat,
                })
            }
            (Value::Vector(first), "*" | "/", Value::Vector(second)) => {
                let [x, y, z] = self.coordinates(first);
                let [by_x, by_y, by_z] = self.coordinates(second);
                let pairs = [(x, by_x), (y, by_y), (z, by_z)];
                self.vector(pairs.map(|(part, factor)| arithmetic(part, operator, factor)), first.is_flat)
            }
            (Value::Vector(arrow), "*" | "/", factor) | (factor, "*", Value::Vector(arrow)) => {
                let factor = self.number_of(factor);
                let scaled = |part: Formula| arithmetic(part, operator, factor.clone());
                Value::Vector(ScriptVector {
                    ground: arrow.ground.scaled(scaled),
                    up: scaled(arrow.up.clone()),
                    is_flat: arrow.is_flat,
                })
            }
            // An offset that is not known, such as that of an eye or a muzzle.
            (Value::Vector(arrow), "+", Value::Unknown(what) | Value::Inert(what)) if arrow.ground.is_point() => {
                self.guess(format!("{what} could not be worked out, and is taken as no offset"));
                left.clone()
            }
            _ => Value::Unknown("".into()),
        }
    }

    fn equality(&mut self, left: &Value, right: &Value) -> Value {
        Value::Truth(match (left, right) {
            (Value::Null, unknown) | (unknown, Value::Null) if unknown.is_unknown() => {
                self.pass.origin.may_vary |= matches!(unknown, Value::Unknown(_));
                Formula::Truth(false)
            }
            (unknown, _) | (_, unknown) if unknown.is_unknown() => return unknown.clone(),
            _ if let Some(stride) = self.stride_between(left, right) => {
                return self.combine(&stride, "==", &Value::arrow(Vector::default(), self.inputs.is_flat));
            }
            (Value::Null, Value::Thing(thing)) | (Value::Thing(thing), Value::Null) => {
                formula::not(self.is_there(*thing))
            }
            (Value::Truth(first), Value::Truth(second)) => {
                formula::choose(first.clone(), second.clone(), formula::not(second.clone()))
            }
            (Value::Text(level), Value::Text(name)) | (Value::Text(name), Value::Text(level))
                if level == LEVEL && level != name && !roles::is_player(name) =>
            {
                self.guess(format!("The level is taken to be called {name}"));
                Formula::Truth(true)
            }
            // A level may well call its copy of the player something else than the player's own file does.
            (Value::Text(first), Value::Text(second)) => {
                Formula::Truth(first == second || roles::is_just_player(first) && roles::is_just_player(second))
            }
            _ if self.is_placed_on_player(left) && self.is_placed_on_player(right) => Formula::Truth(true),
            (Value::Vector(first), Value::Vector(second)) => vectors_are_equal(&first.ground, &second.ground),
            _ if let Some((mut first, mut second)) = left.amount().zip(right.amount()) => {
                if left.is_whole() && right.is_whole() {
                    first = self.exactly(&first).unwrap_or(first);
                    second = self.exactly(&second).unwrap_or(second);
                }
                compare(first, "==", second)
            }
            (Value::Truth(truth), number) | (number, Value::Truth(truth)) if let Some(number) = number.integer() => {
                if number == 0 {
                    formula::not(truth.clone())
                } else {
                    truth.clone()
                }
            }
            _ => Formula::Truth(left == right),
        })
    }

    /// A thing never becomes null here, though it may in the game.
    fn is_there(&mut self, thing: ThingId) -> Formula {
        if self.is_noted(self.heap.owner(thing), MAY_BE_ABSENT) || self.is_noted(thing, MAY_BE_ABSENT) {
            self.guess(format!("{} is taken always to be there", self.heap[thing].name));
        }
        Formula::Truth(true)
    }

    fn is_placed_on_player(&self, value: &Value) -> bool {
        matches!(value, Value::Thing(thing) if self.heap[*thing].side == Side::Player && self.has_place(*thing))
    }

    fn is_among(&mut self, item: &Value, all: &Value) -> Value {
        match (item, all) {
            (Value::Text(part), Value::Text(whole)) => Value::truth(whole.contains(&**part)),
            (_, Value::List(items)) => {
                let mut is_any = Formula::Truth(false);
                for other in items.iter() {
                    let is_equal = self.combine(item, "==", other);
                    is_any = formula::or(is_any, self.truth_of(&is_equal));
                }
                Value::Truth(is_any)
            }
            (_, Value::Thing(thing)) if self.is_dictionary(*thing) => {
                Value::Truth(self.element(all, item).when(|held| *held != Value::Null))
            }
            (Value::Text(name), Value::Thing(thing)) => {
                Value::truth(self.has_member(all, name) || self.stand_in_has(*thing, name))
            }
            (Value::Text(name), Value::Record(..)) => Value::truth(self.has_member(all, name)),
            (_, Value::Null | Value::Route) => Value::truth(false),
            _ => Value::Unknown("".into()),
        }
    }

    pub fn is_of_type(&mut self, value: &Value, kind: &Value) -> Value {
        let name = self.text_of(kind);
        Value::truth(match value {
            Value::Unknown(_) => return value.clone(),
            Value::Inert(what) => *what == name,
            Value::Thing(thing) => self.is_a(*thing, &name),
            // A point of the route stands for its marker too.
            point if is_on_route(point) => tables::is_place(&name) && !tables::is_physical(&name),
            Value::Number(_) => name == "float",
            Value::Integer(_) | Value::Whole(_) => name == "int",
            Value::Truth(_) => name == "bool",
            Value::Member(..) => matches!(kind, Value::Enum(_)) || name == "int",
            other => self.lineage_of(other).is_some_and(|lineage| self.program.is_a(&lineage, &name)),
        })
    }

    pub fn text_of(&self, value: &Value) -> SmolStr {
        match value {
            Value::Member(_, number) if self.inputs.is_godot => number.to_string().into(),
            Value::Text(text) | Value::Member(text, _) | Value::Unknown(text) | Value::Inert(text) => text.clone(),
            Value::Integer(number) => number.to_string().into(),
            Value::Class(class) => self.program[*class].name.as_str().into(),
            Value::Enum(enumeration) => self.program.enumeration(*enumeration).name.as_str().into(),
            Value::Thing(thing) => format!("{}:{}", self.heap[*thing].name, thing.index()).into(),
            _ => "…".into(),
        }
    }

    /// GDScript's `"walk_%s" % side`.
    fn formatted(&self, text: &str, values: &Value) -> SmolStr {
        let values = if let Value::List(items) = values { items.to_vec() } else { vec![values.clone()] };
        let mut pieces = text.split('%');
        let mut whole = pieces.next().unwrap_or_default().to_owned();
        for (piece, value) in pieces.zip(&values) {
            whole += &self.text_of(value);
            whole += piece.split_once(char::is_alphabetic).map_or("", |(_, rest)| rest);
        }
        whole.into()
    }

    pub fn truth_of(&mut self, value: &Value) -> Formula {
        match value {
            Value::Truth(truth) => truth.clone(),
            Value::Null | Value::Never => Formula::Truth(false),
            Value::Either(test, sides) => {
                formula::choose(test.clone(), self.truth_of(&sides[0]), self.truth_of(&sides[1]))
            }
            Value::Thing(thing) => self.is_there(*thing),
            Value::Text(text) => Formula::Truth(!text.is_empty()),
            Value::List(items) => Formula::Truth(!items.is_empty()),
            Value::Record(_, fields) => Formula::Truth(!fields.is_empty()),
            Value::Vector(arrow) if !arrow.ground.is_point() => compare(arrow.ground.length(), ">", SAME_PLACE),
            Value::Inert(text) if !text.contains(['.', '(']) => Formula::Truth(true),
            Value::Unknown(text) | Value::Inert(text) => {
                let text =
                    if text.is_empty() { format!("the test on line {}", self.pass.line.1) } else { text.to_string() };
                self.guess(format!("{text} could not be worked out, so it is a switch that you flip"));
                let role = Role::Switch { is_on: roles::is_usually_true(&text), is_input: true };
                Formula::Name(self.ask(&text, role, Some(format!("When is {text} true?"))))
            }
            other => other.amount().map_or(Formula::Truth(true), |amount| compare(amount, "!=", ZERO)),
        }
    }

    pub fn number_of(&mut self, value: &Value) -> Formula {
        match value {
            Value::Truth(Formula::Truth(true)) => ONE,
            Value::Truth(Formula::Truth(false)) | Value::Null | Value::Never => ZERO,
            Value::Truth(truth) => self.number_of(&Value::either(truth.clone(), Value::Integer(1), Value::Integer(0))),
            Value::Either(..) => self.number_in_variable(value),
            other => other.amount().unwrap_or_else(|| self.slider_for_unknown(other)),
        }
    }

    /// A formula cannot choose among numbers, so each case sets one variable.
    fn number_in_variable(&mut self, value: &Value) -> Formula {
        let wanted = self.pass.subject.clone();
        let key = (self.main, format!("={:?} {}", self.pass.line, self.pass.nesting).into());
        let words = format!("the number that line {} works out", self.pass.line.1);
        let name = self.name(key, |_| Name::working(&wanted, Role::Number, words));
        self.each_case(value, &mut |reader, case| {
            let number = reader.number_of(case);
            reader.emit(StepKind::Let(name, number));
            Value::Null
        });
        self.now(name)
    }

    fn slider_for_unknown(&mut self, value: &Value) -> Formula {
        let text = match value {
            Value::Unknown(text) | Value::Inert(text) if !text.is_empty() => text.to_string(),
            _ => format!("the number on line {}", self.pass.line.1),
        };
        self.guess(format!("{text} could not be worked out, so it is a slider that you set"));
        let name = self.ask(&text, Role::Parameter(1.0), Some(format!("What is {text}?")));
        self.names[name].is_unset = true;
        Formula::Name(name)
    }

    /// The same value, with nothing in it that would grow each time it is used.
    pub fn compact(&mut self, value: Value) -> Value {
        match value {
            Value::Truth(truth) => Value::Truth(self.shared(truth)),
            Value::Either(..)
                if value.cases().len() > MOST_CASES
                    && value.cases().iter().all(|case| matches!(case, Value::Number(_) | Value::Whole(_))) =>
            {
                Value::Number(self.number_of(&value))
            }
            Value::Either(..) if let Some(vector) = self.as_one_vector(&value) => vector,
            Value::Vector(arrow) => Value::Vector(ScriptVector { ground: self.shared_vector(arrow.ground), ..arrow }),
            // One that is made of a vector's coordinates has to be known for that.
            Value::Number(number)
                if !number.parts().iter().any(|part| matches!(part, Formula::Noted(_) | Formula::Cosine(_)))
                    && number.rate().is_none() =>
            {
                Value::Number(match number {
                    Formula::Radians(_) | Formula::Squared(_) => number,
                    _ => self.shared(number),
                })
            }
            other => other,
        }
    }

    /// Several large vectors are put in one pair of variables, or all that follows would be written out for each.
    fn as_one_vector(&mut self, value: &Value) -> Option<Value> {
        let arrows: Vec<&ScriptVector> = value.cases().into_iter().map(as_arrow).collect::<Option<_>>()?;
        let first = arrows[0];
        let size: usize = arrows.iter().map(|arrow| arrow.ground.size()).sum();
        let is_alike =
            |arrow: &&ScriptVector| arrow.ground.is_point() == first.ground.is_point() && arrow.up == first.up;
        if size <= LARGEST_VECTOR * 3 / 2 || !arrows.iter().all(is_alike) {
            return None;
        }
        let start = if first.ground.is_point() { Vector::of(Axis::Here) } else { Vector::default() };
        let [east, north] = [0, 1].map(|axis| {
            let coordinate = value.mapped(&mut |case| match case {
                Value::Vector(arrow) => Value::Number(arrow.ground.minus(&start).coordinates()[axis].clone()),
                _ => Value::Never,
            });
            // The nesting is part of the variable's key, so this gives each axis its own.
            self.pass.nesting += axis;
            let number = self.number_of(&coordinate);
            self.pass.nesting -= axis;
            number
        });
        Some(Value::Vector(ScriptVector { ground: start.plus(&Vector::plain(east, north)), ..first.clone() }))
    }

    /// The same vector, but worked out only once if it is large.
    pub fn shared_vector(&mut self, vector: Vector) -> Vector {
        if vector.size() <= 2 * LARGEST_VECTOR {
            return vector;
        } else if vector.is_point() {
            return Vector::at(formula::kept(self.new_moment(), vector.point()));
        }
        let [east, north] = vector.coordinates().map(|part| formula::kept(self.new_moment(), part));
        Vector::plain(east, north)
    }

    /// As it is once it is given to something of that type.
    pub fn converted(&mut self, value: Value, type_name: &str) -> Value {
        match type_name {
            "float" | "double" => value.mapped(&mut |case| case.amount().map_or(case.clone(), Value::Number)),
            "int" if self.inputs.is_godot => value.mapped(&mut |case| match case {
                Value::Number(number) => Value::whole(sums::truncated(number.clone())),
                other => other.clone(),
            }),
            _ => value,
        }
    }

    pub fn cast(&mut self, value: Value, type_name: &str) -> Value {
        let enumeration = self.program.enum_named(bare(type_name), self.scope().class);
        let members = enumeration.map(|enumeration| self.enum_members(enumeration));
        let value = self.converted(value, type_name);
        value.mapped(&mut |case| match (case, &members) {
            (Value::Integer(_) | Value::Whole(_), Some(members)) => {
                let number = self.number_of(case);
                let mut chosen = if case.integer().is_some() { case.clone() } else { Value::Never };
                for member in members.iter().rev() {
                    let is_member = compare(number.clone(), "==", member.amount().unwrap_or(ZERO));
                    chosen = Value::either(is_member, member.clone(), chosen);
                }
                chosen
            }
            (Value::Number(number), _) if type_name == "int" => Value::whole(sums::truncated(number.clone())),
            (Value::Member(_, number), _) if type_name == "int" => Value::Integer(*number),
            _ => case.clone(),
        })
    }

    /// Where a value lies on the ground, if it is a vector or has a place.
    pub fn ground_of(&mut self, value: &Value) -> Option<Vector> {
        match value {
            Value::Vector(ScriptVector { ground, .. }) | Value::Rotation(ground) => Some(ground.clone()),
            Value::Thing(thing) => Some(self.position(*thing)),
            _ => None,
        }
    }

    pub fn point_of(&mut self, value: &Value) -> Option<Formula> {
        Some(self.ground_of(value)?.point())
    }
}

fn checked_arithmetic(a: i64, operator: &str, b: i64) -> Option<i64> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "/" => a.checked_div(b),
        "%" => a.checked_rem(b),
        _ => None,
    }
}

/// A script may keep a constant in a point to say that it has none. A point that is sensed is never equal to that.
fn vectors_are_equal(first: &Vector, second: &Vector) -> Formula {
    let is_sensed =
        |vector: &Vector| vector.is_point() && !matches!(vector.anchor(), Some(Formula::Call(Function::PointAt, _)));
    if is_sensed(first) && second.constant().is_some() || is_sensed(second) && first.constant().is_some() {
        return Formula::Truth(false);
    }
    compare(first.minus(second).length(), "<", SAME_PLACE)
}

fn as_arrow(value: &Value) -> Option<&ScriptVector> {
    if let Value::Vector(arrow) = value { Some(arrow) } else { None }
}

/// Masks have 32 bits, and Unity's are signed.
fn bitwise(a: i64, operator: &str, b: i64) -> i64 {
    match operator {
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        "<<" => a << (b & 31),
        _ => a >> (b & 31),
    }
}
