//! What the engines' calls on objects and amounts come to. `sensing` and `orders` take the others.

use super::calls::{self, Meaning};
use super::formula::{self, Formula, HERE, PLAYER, arithmetic};
use super::reader::{Reader, VELOCITY};
use super::scene::TRIGGER;
use super::syntax::Expression;
use super::value::{Thing, Value, Vector, distance, mentions};
use crate::rules::function::Function;
use crate::rules::{Action, Order, Sense, Target};

const ONE: Formula = Formula::Number(1.0);
/// Stands for infinity, and is still exact enough to be counted down.
pub const ENDLESS: f32 = 10_000.0;
pub const WALL: &str = "wall";

fn angle(first: &Vector, second: &Vector) -> Option<Formula> {
    match (first, second) {
        (Vector::Forward(_), Vector::Between(HERE, to, _)) | (Vector::Between(HERE, to, _), Vector::Forward(_)) => {
            Some(if *to == PLAYER {
                Formula::Sense(Sense::Angle)
            } else {
                Formula::Call(Function::AngleTo, vec![to.clone()])
            })
        }
        _ => None,
    }
}

impl<'a> Reader<'a> {
    pub fn tick() -> Formula {
        Formula::Sense(Sense::TickLength)
    }

    /// `written` are the arguments as the script has them, without the object.
    pub fn builtin(&mut self, meaning: Meaning, arguments: &[Value], written: &'a [Expression]) -> Value {
        if let Some(position) =
            arguments.iter().position(|own| matches!(own, Value::Either(..))).filter(|_| self.spend_work())
            && let Value::Either(test, sides) = &arguments[position]
        {
            return self.branch(test.clone(), &mut |reader, holds| {
                let mut own = arguments.to_vec();
                own[position] = sides[usize::from(!holds)].clone();
                reader.builtin(meaning, &own, written)
            });
        }
        let known = self
            .on_objects(meaning, arguments)
            .or_else(|| self.on_amounts(meaning, arguments))
            .or_else(|| self.sensed(meaning, arguments, written));
        known.or_else(|| self.order(meaning, arguments, written)).unwrap_or(Value::Unknown(String::new()))
    }

    fn on_objects(&mut self, meaning: Meaning, arguments: &[Value]) -> Option<Value> {
        use Meaning as Is;
        use Value::Thing as Object;
        let own = |thing: &Thing| matches!(thing, Thing::Own | Thing::Script(_) | Thing::Agent);
        Some(match (meaning, arguments) {
            (Is::Same | Is::Collider | Is::Element, [Value::Found(test, element)]) => {
                Value::either(test.clone(), (**element).clone(), Value::Null)
            }
            (Is::Same, []) => Value::Number(Formula::Call(Function::Random, vec![Formula::Number(0.0), ONE])),
            (Is::Same, [Object(thing)]) if own(thing) => Object(Thing::Own),
            (
                Is::Same | Is::Collider | Is::Basis | Is::Element,
                [first @ (Object(_) | Value::Number(_) | Value::Point(_) | Value::Word(_))],
            ) if !matches!(first, Object(Thing::Node(_))) || meaning == Is::Same => first.clone(),
            (Is::Same, [_, method @ Value::Word(_)]) => method.clone(),
            (Is::Position, [Object(Thing::Other(name))]) if calls::is_for_show(name) => return None,
            (Is::Position, [first @ (Object(_) | Value::Point(_))]) => Value::Point(self.point_of(first)),
            (Is::Forward, [Object(thing)]) if own(thing) => Value::Vector(Vector::Forward(ONE)),
            (Is::Up | Is::Right, [Object(thing)]) if own(thing) && self.inputs.is_flat => {
                Value::Vector(Vector::Forward(ONE))
            }
            (Is::Up, [Object(thing)]) if own(thing) => Value::Vector(Vector::Up),
            // Godot's forward is minus z in 3D, and x in 2D.
            (Is::Flat, [Object(Thing::Own)]) => {
                Value::Vector(Vector::Forward(Formula::Number(if self.inputs.is_flat { 1.0 } else { -1.0 })))
            }
            (Is::Rotation, [Object(thing)]) if own(thing) => Value::Rotation(Vector::Forward(ONE)),
            (Is::Velocity, [Object(thing)]) if own(thing) => {
                self.known.get(VELOCITY).map_or(Value::Vector(Vector::Velocity), |own| own.0.clone())
            }
            (Is::Component, [Object(thing), Value::Word(kind)]) if own(thing) => Object(self.thing_named("", kind)),
            (Is::Component, [Object(Thing::Other(name)), ..]) if name == WALL => Value::Null,
            (Is::Component, [Object(Thing::Player), Value::Word(kind)])
                if mentions(kind, "enem bullet projectile") || *kind == self.inputs.classes[self.inputs.main].name =>
            {
                Value::Null
            }
            (Is::Component, [other, ..]) => other.clone(),
            (Is::Find, [Object(Thing::Player), Value::Word(_)]) => Object(Thing::Player),
            (Is::Find, [.., Value::Word(name)]) => Object(self.thing_named(name, name)),
            (Is::Find, [.., Object(thing)]) => Object(thing.clone()),
            (Is::FindAll, [.., Value::Word(name)]) if mentions(name, calls::PLAYER) => Object(Thing::Player),
            (Is::FindAll, [.., Value::Word(name) | Object(Thing::Other(name))]) if mentions(name, calls::ROUTE) => {
                Object(Thing::Route)
            }
            (Is::Tag, [Object(thing)]) => Value::Word(if *thing == Thing::Player { "Player" } else { "" }.to_owned()),
            (Is::HasTag, [Object(Thing::Player), Value::Word(tag), ..]) => Value::truth(
                mentions(tag, calls::PLAYER)
                    || mentions(tag, calls::HURTS)
                    || mentions(tag, "character health target")
                    || mentions(tag, calls::KILLS),
            ),
            (Is::HasTag, [Object(thing), Value::Word(tag), ..]) if *thing != Thing::Own => {
                self.origin.may_vary |= *thing != Thing::Other(WALL.to_owned());
                Value::truth(mentions(tag, calls::WALLS))
            }
            (Is::HasTag, [Object(a), Object(b)]) => Value::truth(a == b),
            (Is::HasTag, [Value::Null, ..]) => Value::truth(false),
            (Is::Tag, [Value::Null]) => Value::Word(String::new()),
            (
                Is::Exists,
                [first @ (Object(Thing::Player | Thing::Own | Thing::Agent | Thing::Waypoint) | Value::Null)],
            ) => Value::Truth(self.truth_of(first)),
            (Is::Count, [Object(Thing::Route)]) => Value::RouteLength,
            (Is::Count, [Object(Thing::Player)]) => Value::number(1.0),
            (Is::Count, [Value::Null]) => Value::number(0.0),
            (Is::Contains, [list @ (Value::Found(..) | Value::Null), Object(Thing::Player)]) => {
                Value::Truth(self.truth_of(list))
            }
            (Is::Radius, [Object(Thing::Other(collider))]) if mentions(collider, "spherecollider circlecollider") => {
                Value::Number(self.radius_of(TRIGGER))
            }
            (Is::Yes | Is::No, _) => Value::truth(meaning == Is::Yes),
            (Is::AnyOne, [Object(Thing::Route)]) => {
                self.take_any_waypoint();
                Object(Thing::Waypoint)
            }
            (Is::Count, [Value::Found(test, _)]) => Value::either(test.clone(), Value::number(1.0), Value::number(0.0)),
            (Is::IsEmpty, [first @ (Value::Found(..) | Value::Null | Object(Thing::Route | Thing::Player))]) => {
                Value::Truth(formula::not(self.truth_of(first)))
            }
            (Is::Nothing, _) => Value::Null,
            _ => return None,
        })
    }

    fn on_amounts(&mut self, meaning: Meaning, arguments: &[Value]) -> Option<Value> {
        use Meaning as Is;
        use Value::{Coordinate, Height, Number, Point, Vector as Arrow};
        let call = |function: Function, numbers: &[&Formula]| {
            Number(Formula::Call(function, numbers.iter().map(|own| (*own).clone()).collect()))
        };
        let squared = |length: Formula| Number(Formula::Squared(Box::new(length)));
        let is_place = |own: &Value| matches!(own, Point(_) | Value::Thing(Thing::Waypoint));
        Some(match (meaning, arguments) {
            (Is::Distance | Is::SquaredDistance | Is::Direction, [from, to]) if is_place(from) && is_place(to) => {
                let (from, to) = (self.point_of(from), self.point_of(to));
                match meaning {
                    Is::Distance => Number(distance(&from, &to)),
                    Is::Direction => Arrow(Vector::Between(from, to, Some(ONE))),
                    _ => squared(distance(&from, &to)),
                }
            }
            (Is::Direction, [_, Value::Thing(Thing::Corner)]) | (Is::ToLocal, [_, Value::Thing(Thing::Corner)]) => {
                Arrow(Vector::AlongPath(ONE))
            }
            (Is::ToLocal, [_, Point(to)]) => Arrow(Vector::Between(HERE, to.clone(), None)),
            (Is::Length | Is::Count, [Arrow(own)]) => Number(own.length()?),
            (Is::SquaredLength, [Arrow(own)]) => squared(own.length()?),
            (Is::Normalised, [Arrow(own)]) if *own != Vector::Velocity => Arrow(own.with_length(ONE)),
            (Is::Limited, [Arrow(own), Number(most)]) => Arrow(own.with_length(most.clone())),
            (Is::Angle, [Arrow(first), Arrow(second)]) => Number(angle(first, second)?),
            (Is::AngleInRadians, [Arrow(first), Arrow(second)]) => {
                Number(Formula::Radians(Box::new(angle(first, second)?)))
            }
            (Is::Dot, [Arrow(first), Arrow(second)]) if [first, second].iter().all(|own| own.length() == Some(ONE)) => {
                Number(Formula::Cosine(Box::new(angle(first, second)?)))
            }
            (Is::Flat, [own @ (Arrow(_) | Point(_) | Value::Thing(Thing::Corner))]) => {
                Coordinate(Box::new(own.clone()))
            }
            (Is::Vertical, [own @ (Arrow(_) | Point(_))]) => {
                if self.inputs.is_flat {
                    Coordinate(Box::new(own.clone()))
                } else {
                    Height
                }
            }
            (Is::NewVector, [Coordinate(first), .., Coordinate(last)]) if first == last => (**first).clone(),
            (Is::NewVector, [Coordinate(first), Coordinate(second), _]) if first == second => (**first).clone(),
            (Is::NewVector, [_, Coordinate(kept)]) if **kept == Arrow(Vector::Velocity) => {
                self.is_side_on = true;
                Arrow(Vector::Zero)
            }
            (Is::NewVector, [Number(first), others @ ..])
                if let Some(most) = self.drawn_up_to(first)
                    && others.iter().any(|own| matches!(own, Number(own) if self.drawn_up_to(own).is_some())) =>
            {
                self.guess("A random point in a square is taken for one in a circle".to_owned());
                Arrow(Vector::Random(most))
            }
            (Is::NewVector, [Number(Formula::Cosine(_)), ..]) | (Is::Rotated, [.., Number(_)]) => {
                self.guess("A direction that is worked out from an angle is taken to be random".to_owned());
                Arrow(Vector::Anywhere(ONE))
            }
            (Is::NewVector, [] | [Number(Formula::Number(0.0)), Number(Formula::Number(0.0))]) | (Is::Zero, []) => {
                Arrow(Vector::Zero)
            }
            (Is::NewVector, [Number(Formula::Number(0.0)), _, Number(Formula::Number(0.0))]) => Arrow(Vector::Zero),
            (Is::Up, []) if !self.inputs.is_flat => Arrow(Vector::Up),
            (Is::Forward, []) if !self.inputs.is_flat => Arrow(Vector::Forward(ONE)),
            (Is::Toward, [Point(HERE), to, Number(step)]) if is_place(to) => {
                Value::Stride(Vector::Between(HERE, self.point_of(to), Some(ONE)).times(step.clone())?)
            }
            // Easing toward a velocity or a facing is taken for having it.
            (Is::Toward | Is::Blend, [Arrow(_) | Value::Rotation(_), wanted @ (Arrow(_) | Value::Rotation(_)), ..]) => {
                wanted.clone()
            }
            (Is::Toward | Is::Blend, [Coordinate(_), wanted @ (Coordinate(_) | Number(Formula::Number(0.0))), _]) => {
                wanted.clone()
            }
            (Is::Looking, [Arrow(own), ..]) => Value::Rotation(own.clone()),
            (Is::Min, [Number(a), Number(b)]) => call(Function::Min, &[a, b]),
            (Is::Max, [Number(a), Number(b)]) => call(Function::Max, &[a, b]),
            (Is::Abs, [Number(own @ Formula::Radians(_))]) => Number(own.clone()),
            (Is::Abs, [Number(own)]) => call(Function::Abs, &[own]),
            (Is::Floor, [Number(own)]) => call(Function::Floor, &[own]),
            (Is::Clamp, [own @ Number(_)]) => {
                return self.on_amounts(meaning, &[own.clone(), Value::number(0.0), Value::number(1.0)]);
            }
            (Is::Clamp, [Number(own), Number(low), Number(high)]) => {
                call(Function::Min, &[high, &Formula::Call(Function::Max, vec![low.clone(), own.clone()])])
            }
            (Is::Power, [Number(own), Number(Formula::Number(2.0))]) => squared(own.clone()),
            (Is::Root, [Number(Formula::Squared(own))]) => Number((**own).clone()),
            (Is::Cosine, [Number(own)]) => Number(Formula::Cosine(Box::new(formula::degrees(own.clone())))),
            (Is::Sine, [Number(own)]) => {
                Number(Formula::Cosine(Box::new(arithmetic(Formula::Number(90.0), "-", formula::degrees(own.clone())))))
            }
            (Is::Endless, []) => Value::number(ENDLESS),
            (Is::Tiny, []) => Value::number(1e-6),
            (Is::HalfTurn, []) => Number(Formula::Radians(Box::new(Formula::Number(180.0)))),
            (Is::FullTurn, []) => Number(Formula::Radians(Box::new(Formula::Number(360.0)))),
            (Is::ToRadians, [Number(own)]) => Number(Formula::Radians(Box::new(own.clone()))),
            (Is::ToRadians, []) => Number(Formula::Radians(Box::new(ONE))),
            (Is::ToDegrees, [Number(own)]) => Number(formula::degrees(own.clone())),
            (Is::Random, [_, Value::RouteLength]) => {
                self.take_any_waypoint();
                Value::RouteIndex
            }
            (Is::Modulo | Is::Clamp | Is::Min, [Value::RouteIndex, ..]) => Value::RouteIndex,
            (Is::Random, [Number(low), Number(high)]) => call(Function::Random, &[low, high]),
            (Is::Chance, []) => call(Function::Random, &[&Formula::Number(0.0), &ONE]),
            (Is::InsideCircle, []) => Arrow(Vector::Random(ONE)),
            (Is::Tick, _) => Number(Self::tick()),
            (Is::Clock, []) => Number(Formula::Now),
            _ => return None,
        })
    }

    fn take_any_waypoint(&mut self) {
        self.draft.order = Order::Random;
        self.act(Action::NextWaypoint, None);
    }
}

/// Where a step along a vector is bound for.
pub fn bound_for(along: &Vector, scale: f32) -> Option<Formula> {
    match along {
        Vector::Between(HERE, to, _) => Some(to.clone()),
        Vector::Forward(_) => Some(Formula::Place(Target::Forward)),
        _ => along.horizon(scale),
    }
}
