//! What each of the engines' calls comes to, given what it is called on and with.

use super::calls::{self, Meaning};
use super::draft::Role;
use super::formula::{self, Formula, HERE, PLAYER, arithmetic, shaped};
use super::reader::{Reader, SAME_PATH};
use super::syntax::{Expression, all_expressions};
use super::value::{Origin, Thing, Value, Vector, distance, is_mask, mentions};
use crate::rules::function::Function;
use crate::rules::sense::{Point, Shape, Topic};
use crate::rules::{Action, Order, Sense, Setting, Target};

const ONE: Formula = Formula::Number(1.0);
/// Stands for infinity, and is still exact enough to be counted down.
const ENDLESS: f32 = 10_000.0;
pub const WALL: &str = "wall";

pub fn about(topic: Topic) -> Formula {
    Sense::about(topic).next().map_or(Formula::Truth(false), Formula::Sense)
}

/// Whether a ball round the enemy reaches the player's surface.
pub fn touches(radius: Formula) -> Formula {
    formula::compare(shaped(Shape::Ring(Point::Chaser, Point::PlayerSurface)), "<=", radius)
        .unwrap_or(Formula::Truth(false))
}

pub fn off_key(area: &str) -> String {
    format!("off {}", crate::support::words::loosely(area))
}

fn found_player(test: Formula) -> Value {
    Value::Found(test, Box::new(Value::Thing(Thing::Player)))
}

fn angle(first: &Vector, second: &Vector) -> Option<Formula> {
    match (first, second) {
        (Vector::Forward(_), Vector::Between(HERE, to, _)) | (Vector::Between(HERE, to, _), Vector::Forward(_)) => {
            Some(if *to == PLAYER { shaped(Shape::Cone) } else { Formula::Call(Function::AngleTo, vec![to.clone()]) })
        }
        _ => None,
    }
}

impl<'a> Reader<'a> {
    pub fn tick() -> Formula {
        about(Topic::Tick)
    }

    /// `written` are the arguments as the script has them, without the object.
    pub fn builtin(&mut self, meaning: Meaning, arguments: &[Value], written: &'a [Expression]) -> Value {
        if let Some(position) =
            arguments.iter().position(|own| matches!(own, Value::Either(..))).filter(|_| self.works())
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
        use {Meaning as Is, Value::Thing as Object};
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
            (Is::Position, [Object(Thing::Other(name))]) if mentions(name, calls::PRESENTATION) => return None,
            (Is::Position, [first @ (Object(_) | Value::Point(_))]) => Value::Point(self.point_of(first)),
            (Is::Forward, [Object(thing)]) if own(thing) => Value::Vector(Vector::Forward(ONE)),
            (Is::Up | Is::Right, [Object(thing)]) if own(thing) && self.cast.is_flat => {
                Value::Vector(Vector::Forward(ONE))
            }
            (Is::Up, [Object(thing)]) if own(thing) => Value::Vector(Vector::Up),
            // Godot's forward is minus z in 3D, and x in 2D.
            (Is::Flat, [Object(Thing::Own)]) => {
                Value::Vector(Vector::Forward(Formula::Number(if self.cast.is_flat { 1.0 } else { -1.0 })))
            }
            (Is::Rotation, [Object(thing)]) if own(thing) => Value::Rotation(Vector::Forward(ONE)),
            (Is::Velocity, [Object(thing)]) if own(thing) => {
                self.known.get(super::reader::VELOCITY).map_or(Value::Vector(Vector::Velocity), |own| own.0.clone())
            }
            (Is::Component, [Object(thing), Value::Word(kind)]) if own(thing) => Object(self.thing_named("", kind)),
            (Is::Component, [Object(Thing::Other(name)), ..]) if name == WALL => Value::Null,
            (Is::Component, [Object(Thing::Player), Value::Word(kind)])
                if mentions(kind, "enem bullet projectile") || *kind == self.cast.classes[self.cast.main].name =>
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
                Value::Number(self.radius_of(super::scene::TRIGGER))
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
                if self.cast.is_flat {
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
            (Is::Up, []) if !self.cast.is_flat => Arrow(Vector::Up),
            (Is::Forward, []) if !self.cast.is_flat => Arrow(Vector::Forward(ONE)),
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

    fn sensed(&mut self, meaning: Meaning, arguments: &[Value], written: &'a [Expression]) -> Option<Value> {
        use {Meaning as Is, Value::Thing as Object};
        let is_for_walls = written
            .last()
            .is_some_and(|mask| mentions(&mask.words(), calls::WALLS) && !mentions(&mask.words(), calls::PLAYER));
        Some(match (meaning, arguments) {
            (Is::Touches | Is::Overlap, [Value::Point(HERE), Value::Number(radius), ..]) if !is_for_walls => {
                let mask = written.iter().skip(2).map(Expression::words).find(|own| is_mask(own));
                if let Some(mask) = mask.filter(|own| !mentions(own, calls::PLAYER) && !mentions(own, "target")) {
                    self.guess(format!("{mask} is taken to hold the player"));
                }
                if meaning == Is::Touches {
                    Value::Truth(touches(radius.clone()))
                } else {
                    found_player(touches(radius.clone()))
                }
            }
            (Is::Overlapping, [Object(Thing::Node(area)), ..]) => found_player(self.is_in_area(area)),
            (Is::Line, [Value::Point(from), Value::Point(to), ..]) => {
                self.ray(&Vector::Between(from.clone(), to.clone(), None), None, written, is_for_walls)?
            }
            (Is::Ray, [Value::Point(_), Value::Vector(along), others @ ..])
            | (Is::ThickRay, [Value::Point(_), _, Value::Vector(along), others @ ..]) => {
                if meaning == Is::ThickRay {
                    self.guess("This cast is taken for a thin ray".to_owned());
                }
                let is_reach = |own: &&Value| match own {
                    Value::Unknown(text) | Value::Thing(Thing::Other(text)) => {
                        mentions(text, "range dist radius length") && !is_mask(text)
                    }
                    _ => matches!(own, Value::Number(_) | Value::Either(..)),
                };
                let reach = others.iter().find(is_reach).map(|own| self.number_of(own));
                self.ray(along, reach.or(Some(Formula::Number(ENDLESS))), written, is_for_walls)?
            }
            (Is::Query, [_, Value::Vector(along)]) => {
                self.ray(along, along.length().filter(|_| matches!(along, Vector::Between(.., Some(_)))), &[], false)?
            }
            (Is::IsColliding | Is::Collider, [Object(Thing::Node(ray))]) => {
                let aimed = self.known.get(&format!("ray {ray}")).cloned();
                let (Value::Vector(along), origin) = aimed.or_else(|| self.ray_ahead(ray))? else { return None };
                self.origin.add(&origin);
                let found = self.ray(
                    &along,
                    along.length().filter(|_| !matches!(along, Vector::Between(.., None))),
                    &[],
                    false,
                )?;
                if meaning == Is::Collider {
                    self.builtin(meaning, &[found], &[])
                } else {
                    Value::Truth(self.truth_of(&found))
                }
            }
            (Is::OnFloor, _) => {
                self.is_side_on |= self.cast.is_flat;
                Value::truth(true)
            }
            (Is::OnWall, _) => Value::Truth(self.touches_wall()),
            (Is::OnMesh, _) => Value::truth(true),
            (Is::Sample, [point @ Value::Point(_), ..]) => {
                self.fill(written, point.clone());
                Value::truth(true)
            }
            (Is::Remaining, [Object(Thing::Agent)]) if let Some(target) = self.fresh_target() => {
                Value::Number(distance(&HERE, &target))
            }
            (Is::Remaining, [Object(Thing::Agent)]) => Value::Number(shaped(Shape::Path)),
            (Is::HasPath, [Object(Thing::Agent)]) => Value::Truth(formula::not(self.has_arrived())),
            (Is::Pending, [Object(Thing::Agent)]) => Value::Truth(about(Topic::StalePath)),
            (Is::Reachable, [Object(Thing::Agent)]) => Value::Truth(formula::not(about(Topic::DeadEnd))),
            (Is::Finished, [Object(Thing::Agent)]) => Value::Truth(self.has_arrived()),
            (Is::Corner, [Object(Thing::Agent)]) => Object(Thing::Corner),
            _ => return None,
        })
    }

    pub fn touches_wall(&self) -> Formula {
        Formula::Call(Function::WallAhead, vec![Formula::Number(0.35 * self.cast.scale)])
    }

    pub fn has_arrived(&mut self) -> Formula {
        let within = Box::new(self.agent_setting(Setting::StoppingDistance));
        if let Some(target) = self.fresh_target() {
            return Formula::Binary(Box::new(Formula::Call(Function::PathLength, vec![target])), "<=", within);
        }
        formula::and(
            formula::not(about(Topic::StalePath)),
            Formula::Binary(Box::new(shaped(Shape::Path)), "<=", within),
        )
    }

    /// Godot's agent answers at once for a target set in this tick, where Unity's and the lab's still speak of the old one.
    fn fresh_target(&mut self) -> Option<Formula> {
        (self.cast.is_godot && !self.known.contains_key(SAME_PATH)).then(|| Formula::Name(self.agent_target()))
    }

    /// A ray node that the scene points straight ahead, and the script never aims.
    fn ray_ahead(&self, ray: &str) -> Option<(Value, Origin)> {
        let reach = match super::scene::numbers(self.cast.scene.nodes.get(ray)?.values.get("target_position")?)[..] {
            [ahead, 0.0] | [0.0, 0.0, ahead] => ahead.abs(),
            _ => return None,
        };
        let is_aimed = self.facts.aimed_rays.contains(ray);
        (!is_aimed).then(|| (Value::Vector(Vector::Forward(Formula::Number(reach))), Origin::default()))
    }

    /// Gives the `out` argument its value.
    fn fill(&mut self, written: &'a [Expression], value: Value) -> bool {
        let out = written.iter().find_map(|own| if let Expression::Out(name) = own { Some(name) } else { None });
        let origin = self.origin.clone();
        out.map(|name| self.scope().locals.insert(name.clone(), (value, origin))).is_some()
    }

    /// What a ray hits first. With no `reach` it goes as far as its vector does.
    fn ray(
        &mut self,
        along: &Vector,
        reach: Option<Formula>,
        written: &'a [Expression],
        is_for_walls: bool,
    ) -> Option<Value> {
        let (clear, wall) = (shaped(Shape::Ray), Value::Thing(Thing::Other(WALL.to_owned())));
        self.origin.may_vary = true;
        let is_to_player = matches!(along, Vector::Between(from, to, _) if [from, to].contains(&&PLAYER) && [from, to].contains(&&HERE));
        let reach = reach
            .filter(|reach| *reach != distance(&HERE, &PLAYER) && *reach != Formula::Number(ENDLESS) || !is_to_player);
        let hits_player = match (along, reach) {
            (Vector::Up, _) => return Some(Value::truth(true)),
            (Vector::Forward(_), Some(reach)) if is_for_walls => {
                return Some(Value::Found(Formula::Call(Function::WallAhead, vec![reach]), Box::new(wall)));
            }
            (Vector::Forward(_), Some(reach)) => {
                let ahead =
                    Formula::Call(Function::InBox, vec![Formula::Number(0.0), reach.clone(), Formula::Number(0.0)]);
                let (meets_player, mask) =
                    (formula::and(ahead, clear), written.last().map(Expression::words).unwrap_or_default());
                if is_mask(&mask) && mentions(&mask, calls::PLAYER) {
                    self.fill(written, Value::Thing(Thing::Player));
                    return Some(found_player(meets_player));
                }
                let first = Box::new(Value::either(meets_player.clone(), Value::Thing(Thing::Player), wall));
                self.fill(written, Value::Found(Formula::Truth(true), first.clone()));
                return Some(Value::Found(
                    formula::or(meets_player, Formula::Call(Function::WallAhead, vec![reach])),
                    first,
                ));
            }
            (_, reach) if is_to_player => reach.map_or(Formula::Truth(true), touches),
            _ => return None,
        };
        let blocked = formula::not(clear.clone());
        let first = Box::new(Value::either(clear, Value::Thing(Thing::Player), wall.clone()));
        let any = Value::Found(formula::or(blocked.clone(), hits_player.clone()), first.clone());
        let mask = written.last().map(Expression::words).unwrap_or_default();
        // A script that never asks what was hit must mean walls, or it would always hit the player.
        let mut all =
            self.cast.classes.iter().flat_map(|class| &class.methods).flat_map(|own| all_expressions(&own.body));
        let asks = match self.cast.is_godot {
            true => all.any(
                |own| matches!(own, Expression::Member(_, name) | Expression::Text(name) if name.contains("collider")),
            ),
            false => written.iter().any(|own| matches!(own, Expression::Out(_))) || self.cast.is_flat,
        };
        self.fill(written, if is_for_walls { wall.clone() } else { Value::Found(Formula::Truth(true), first) });
        Some(match () {
            () if is_for_walls => Value::Found(blocked, Box::new(wall)),
            () if written.len() > 3
                && is_mask(&mask)
                && (mentions(&mask, calls::PLAYER) || mentions(&mask, calls::QUARRY)) =>
            {
                self.guess(format!("{mask} is taken to hold the player and the walls"));
                any
            }
            () if asks => any,
            () => {
                self.guess("This ray is taken to hit only walls".to_owned());
                Value::Found(blocked, Box::new(wall))
            }
        })
    }

    /// Whether the player is in a trigger or an area that the script has not switched off.
    pub fn is_in_area(&mut self, area: &str) -> Formula {
        let is_off = self.draft.names.iter().position(|own| own.key == off_key(area));
        let is_on = is_off.map_or(Formula::Truth(true), |flag| formula::not(Formula::Name(flag)));
        formula::and(is_on, touches(self.radius_of(area)))
    }

    /// Of a trigger or an area, by its node's name.
    pub fn radius_of(&mut self, area: &str) -> Formula {
        use super::scene::{BODY, Reach};
        let wanted = format!("{area}_radius");
        let what = if self.cast.is_godot { area.to_owned() } else { format!("its {area}") };
        match self.cast.scene.nodes.get(area).and_then(|node| node.reach) {
            // Bodies are held apart, so a touch has to count a little early.
            Some(Reach::Round(radius) | Reach::Rough(radius)) if area == BODY => {
                Formula::Name(self.name(&wanted, "touch_range", Role::Parameter(radius + 0.1)))
            }
            None if area == BODY => Formula::Name(self.name(&wanted, "touch_range", Role::Parameter(0.6))),
            Some(Reach::Round(radius)) => Formula::Name(self.name(&wanted, &wanted, Role::Parameter(radius))),
            Some(Reach::Rough(half)) => {
                self.guess(format!("The shape of {what} is taken for a ring round the enemy, of the same width"));
                Formula::Name(self.name(&wanted, &wanted, Role::Parameter(half)))
            }
            None => {
                let usual = if mentions(area, calls::HURTS) { 1.0 } else { 5.0 } * self.cast.scale;
                self.guess(format!("The size of {what} was not found, so it is a ring with a slider"));
                self.ask(&wanted, Role::Parameter(usual), format!("How far does {what} reach?"))
            }
        }
    }

    /// The agent's speed, acceleration, turn rate or stopping distance.
    pub fn agent_setting(&mut self, setting: Setting) -> Formula {
        let (name, key, usual) = match setting {
            Setting::Speed => ("speed", "Speed", 3.5),
            Setting::Acceleration => ("acceleration", "Acceleration", 8.0),
            Setting::TurnRate => ("angularSpeed", "AngularSpeed", 120.0),
            _ => ("stoppingDistance", "StoppingDistance", 0.0),
        };
        if let Some(set) = self.draft.setting(setting) {
            return set.clone();
        }
        let mut nodes = self.cast.scene.nodes.values().filter(|node| node.kind.starts_with("NavigationAgent"));
        let (saved, usual) = match self.cast.is_godot {
            true => (
                nodes.find_map(|node| node.values.get("target_desired_distance")),
                if self.cast.is_flat { 10.0 } else { 1.0 },
            ),
            false => (self.cast.scene.agent.get(key), usual),
        };
        let value = saved.and_then(|text| super::scene::numbers(text).first().copied()).unwrap_or(usual);
        let declared = self.name(&format!("agent {name}"), name, Role::Parameter(value));
        self.draft.names[declared].engine_name = (!self.cast.is_godot).then(|| name.to_owned());
        Formula::Name(declared)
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
