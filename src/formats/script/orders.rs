//! Assignments and calls that move the enemy, turn it, attack, or start and stop a wait.

use super::builtins::bound_for;
use super::calls::{self, Meaning, meaning};
use super::draft::{Deed, Role};
use super::formula::{self, Formula, HERE, arithmetic};
use super::reader::{Reader, Sequel, VELOCITY};
use super::syntax::Expression;
use super::value::{Thing, Value, Vector, mentions};
use crate::rules::effect::Kind;
use crate::rules::{Action, Target};

/// A key among what is known in a tick.
const FACING: &str = "facing";
/// The key of the flag that is on while a velocity stands.
pub const COASTING: &str = "coasting";
/// In an action, where the formula gives the point.
const THERE: Target = Target::Here;

/// A velocity that nothing has changed goes on.
pub fn coast() -> Deed {
    Deed::Act(Action::HeadTo(THERE), Some(Formula::Place(Target::Forward)))
}

impl<'a> Reader<'a> {
    pub fn assign(&mut self, target: &'a Expression, written: &'a Expression) -> Value {
        let script = self.scope().script;
        let name = target.words();
        let is_local = self.scope().locals.contains_key(&name);
        if let Some((_, field)) = self
            .field(script, name.trim_start_matches("self."))
            .filter(|own| !is_local && self.facts.route_indices.contains(&own.0))
        {
            self.origin.lines.insert(field.line);
            // `i = i % n` only finishes a step that was taken on the line before.
            match written {
                Expression::Binary(own, "%", _) if **own == *target => self.emit(Deed::Note),
                _ => self.store_route_index(written),
            }
            return Value::RouteIndex;
        }
        let value = self.evaluate(written);
        let was_looked_up =
            matches!(&value, Value::Thing(_)) && mentions(&written.words(), "find getnode getfirstnode getcomponent");
        self.put(target, value.clone(), was_looked_up);
        value
    }

    pub fn put(&mut self, target: &'a Expression, value: Value, was_looked_up: bool) {
        let (owner, name) = match target {
            Expression::Name(name) if self.scope().locals.contains_key(name) => return self.set_local(name, value),
            Expression::Name(name) => (Value::Thing(Thing::Script(self.scope().script)), name),
            Expression::Member(owner, name) if matches!(meaning(name), Some(Meaning::Flat | Meaning::Vertical)) => {
                return self.put_coordinate(owner, name, value);
            }
            Expression::Member(owner, name) => (self.evaluate(owner), name),
            _ => return,
        };
        if let Value::Thing(Thing::Script(script)) = owner {
            let setter = format!("set_{name}");
            let has_setter =
                self.scope().method != setter && self.method(script, &setter, None).is_some_and(|own| !own.1.is_public);
            if has_setter {
                self.call_named(script, &setter, vec![value]);
                return;
            } else if let Some((_, field)) = self.field(script, name) {
                return self.store(script, field, value, was_looked_up);
            }
        }
        self.each_case(&owner, &mut |reader, owner| {
            reader.each_case(&value, &mut |reader, value| {
                if let Value::Thing(owner) = owner
                    && reader.set_property(owner, name, value).is_none()
                    && matches!(owner, Thing::Own | Thing::Agent | Thing::Script(_))
                {
                    reader.leave_out(&format!("Setting {}", target.words()));
                }
            });
        });
    }

    /// Setting x stands for setting both flat coordinates, since scripts set them alike.
    fn put_coordinate(&mut self, owner: &'a Expression, name: &str, value: Value) {
        let text = owner.words();
        if name == "y"
            && self.cast.is_flat
            && mentions(&text, "velocity")
            && !matches!(value, Value::Coordinate(_) | Value::Number(Formula::Number(0.0)))
        {
            self.is_side_on = true;
        } else if name == "x" && !mentions(&text, "rotation scale") {
            self.each_case(&value, &mut |reader, case| match case {
                Value::Coordinate(whole) => reader.put(owner, (**whole).clone(), false),
                Value::Number(Formula::Number(0.0)) => reader.put(owner, Value::Vector(Vector::Zero), false),
                _ => reader.put(owner, Value::Unknown(text.clone()), false),
            });
        } else if name == "z" && mentions(&text, "velocity") && !self.out.is_empty() {
            self.emit(Deed::Note);
        }
    }

    fn set_property(&mut self, owner: &Thing, name: &str, value: &Value) -> Option<()> {
        use Meaning as Is;
        let is_own = matches!(owner, Thing::Own | Thing::Script(_));
        match (owner, meaning(name), value) {
            (Thing::Player, _, Value::Unknown(_) | Value::Number(_)) if mentions(name, "health hp") => {
                self.act(Action::Hurt, Some(Formula::Number(10.0)))
            }
            (_, Some(Is::Nothing | Is::Tag), _) => {}
            (Thing::Node(ray), Some(Is::SetDestination), _) => {
                let along = if let Value::Point(to) = value {
                    Value::Vector(Vector::Between(HERE, to.clone(), None))
                } else {
                    value.clone()
                };
                self.known.insert(format!("ray {ray}"), (along, self.origin.clone()));
            }
            (Thing::Node(timer), Some(Is::WaitTime), _) => {
                let seconds = Value::Number(self.number_of(value));
                self.settled.insert(format!("timer {timer}"), (seconds, self.origin.clone()));
            }
            (Thing::Agent, Some(Is::SetDestination), _) => self.set_destination(value),
            (Thing::Agent, Some(Is::Stopped | Is::Exists), _) => {
                let holds = self.truth_of(value);
                self.branch(
                    if meaning(name) == Some(Is::Stopped) { holds } else { formula::not(holds) },
                    &mut |reader, is_stopped| {
                        reader.act(if is_stopped { Action::Halt } else { Action::Resume }, None);
                        Value::Null
                    },
                );
            }
            (Thing::Agent, Some(setting @ (Is::Speed | Is::Acceleration | Is::TurnRate | Is::StoppingDistance)), _) => {
                let (position, amount) = (setting as usize - Is::Speed as usize, self.number_of(value));
                let is_fixed = amount.names().all(|name| matches!(self.draft.names[name].role, Role::Parameter(_)));
                match position {
                    0 => self.act(Action::SetSpeed, Some(amount.clone())),
                    _ if is_fixed && self.draft.motor[position].as_ref().is_none_or(|own| *own == amount) => {
                        self.emit(Deed::Note)
                    }
                    _ => return None,
                }
                self.draft.motor[position] = self.draft.motor[position].take().or(Some(amount).filter(|_| is_fixed));
            }
            (Thing::Agent, Some(Is::Velocity), Value::Vector(Vector::Zero)) if !self.cast.is_godot => {}
            (_, Some(Is::Velocity), Value::Vector(velocity)) if is_own || *owner == Thing::Agent => {
                self.set_velocity(velocity)?
            }
            (_, Some(Is::Position), Value::Stride(step)) if is_own => self.stride(step)?,
            (_, Some(Is::Position), Value::Point(HERE)) if is_own => {}
            (_, Some(Is::Position), Value::Point(to)) if is_own => self.act(Action::Warp(THERE), Some(to.clone())),
            (_, Some(Is::Rotation | Is::Forward), Value::Rotation(along) | Value::Vector(along)) if is_own => {
                self.face(along)
            }
            // Most turn toward where they are going, as the lab's chasers do by themselves.
            (_, Some(Is::Rotation | Is::Forward), _) if is_own => {}
            _ => return None,
        }
        Some(())
    }

    fn set_destination(&mut self, value: &Value) {
        match self.point_of(value) {
            HERE => self.act(Action::Stop, None),
            point => Action::of_kind(Kind::Walks).into_iter().for_each(|walk| self.act(walk, Some(point.clone()))),
        }
    }

    fn face(&mut self, along: &Vector) {
        if let Vector::Between(HERE, to, _) = along {
            self.act(Action::Face(THERE), Some(to.clone()));
            self.known.insert(FACING.to_owned(), (Value::Point(to.clone()), self.origin.clone()));
        }
    }

    fn go(&mut self, along: &Vector, speed: Formula) -> Option<()> {
        let point = match (along, self.known.get(FACING)) {
            (Vector::AlongPath(_), _) => None,
            (Vector::Forward(_), Some((Value::Point(to), _))) => Some(to.clone()),
            _ => Some(bound_for(along)?),
        };
        self.facts.drives_along_path |= point.is_none();
        self.act(Action::SetSpeed, Some(speed));
        if self.facts.drives_along_path {
            self.act(Action::Resume, None);
        }
        point.into_iter().for_each(|point| self.act(Action::HeadTo(THERE), Some(point)));
        Some(())
    }

    fn set_velocity(&mut self, velocity: &Vector) -> Option<()> {
        match velocity {
            Vector::Velocity | Vector::Up => return Some(()),
            Vector::Zero => self.act(if self.facts.drives_along_path { Action::Halt } else { Action::Stop }, None),
            _ => self.go(velocity, velocity.length()?)?,
        }
        let flag = self.name(COASTING, COASTING, Role::Flag);
        self.emit(Deed::Let(flag, Formula::Truth(!matches!(velocity, Vector::Zero | Vector::AlongPath(_)))));
        self.known.insert(VELOCITY.to_owned(), (Value::Vector(velocity.clone()), self.origin.clone()));
        Some(())
    }

    /// One tick's step.
    fn stride(&mut self, step: &Vector) -> Option<()> {
        if matches!(step, Vector::Zero | Vector::Up | Vector::Velocity) {
            return Some(());
        }
        let length = step.length()?;
        let speed = length.without(&Self::tick()).unwrap_or_else(|| {
            self.guess(
                "This step does not depend on the frame's length, and is taken at 60 frames a second".to_owned(),
            );
            arithmetic(length, "*", Formula::Number(60.0))
        });
        self.go(step, speed)
    }

    pub fn wait_time(&mut self, timer: &str) -> Formula {
        if let Some((Value::Number(seconds), origin)) = self.settled.get(&format!("timer {timer}")).cloned() {
            self.origin.add(&origin);
            return seconds;
        }
        let wanted = format!("{timer}_time");
        match self.cast.scene.nodes.get(timer) {
            Some(node) => {
                let seconds =
                    node.values.get("wait_time").and_then(|text| super::scene::numbers(text).first().copied());
                Formula::Name(self.name(&wanted, &wanted, Role::Parameter(seconds.unwrap_or(1.0))))
            }
            None => {
                self.guess(format!("{timer} is not in the files given, so its time is a slider"));
                self.ask(&wanted, Role::Parameter(1.0), format!("How long does {timer} run?"))
            }
        }
    }

    /// `signal` is a node's name and a signal's, with a dot between.
    pub fn connect(&mut self, signal: &str, arguments: &'a [Expression]) -> Value {
        let (node, signal) = signal.rsplit_once('.').unwrap_or(("", signal));
        match arguments.last() {
            Some(Expression::Lambda(_)) if !mentions(node, calls::PRESENTATION) => {
                self.leave_out("The function that is connected here")
            }
            Some(handler) => self.connections.push([
                node.to_owned(),
                signal.to_owned(),
                handler.words().trim_start_matches("self.").to_owned(),
            ]),
            None => {}
        }
        Value::Null
    }

    /// `None` if it is no order that can be read.
    pub fn order(&mut self, meaning: Meaning, arguments: &[Value], written: &'a [Expression]) -> Option<Value> {
        use {Meaning as Is, Value::Thing as Object};
        let script = self.scope().script;
        match (meaning, arguments) {
            (Is::Speed | Is::Acceleration | Is::TurnRate | Is::StoppingDistance, [Object(Thing::Agent)]) => {
                return Some(Value::Number(self.agent_setting(meaning as usize - Is::Speed as usize)));
            }
            (Is::Seconds, [.., seconds @ Value::Number(_)]) => return Some(seconds.clone()),
            (Is::Stopped, [Object(Thing::Node(timer))]) => {
                return Some(Value::Truth(formula::not(Formula::Name(
                    self.wait_names(&format!("timer {timer}"), timer).0,
                ))));
            }
            (Is::SetDestination, [Object(Thing::Agent), point]) => self.set_destination(point),
            (Is::ResetPath, _) => self.act(Action::Stop, None),
            (Is::Stop, [Object(Thing::Agent)]) => self.act(Action::Halt, None),
            (Is::Resume, [Object(Thing::Agent)]) => self.act(Action::Resume, None),
            (Is::Velocity, [Object(Thing::Own | Thing::Agent), Value::Vector(velocity)]) => {
                self.set_velocity(velocity)?
            }
            (Is::MovePosition, [Object(Thing::Own), Value::Stride(step)]) => self.stride(step)?,
            (Is::MovePosition, [Object(Thing::Own), Value::Point(HERE)]) => {}
            (Is::Move, [Object(Thing::Own | Thing::Agent), Value::Vector(step), ..]) => self.stride(step)?,
            (Is::Slide, _) => self.emit(Deed::Note),
            (Is::LookAt, [Object(Thing::Own | Thing::Script(_)), Value::Rotation(along)]) => self.face(along),
            (Is::LookAt, [Object(Thing::Own | Thing::Script(_)), Value::Stride(along) | Value::Vector(along), ..]) => {
                self.face(along)
            }
            (
                Is::LookAt,
                [
                    Object(Thing::Own | Thing::Script(_)),
                    at @ (Value::Point(_) | Object(Thing::Player | Thing::Waypoint)),
                    ..,
                ],
            ) => {
                let point = self.point_of(at);
                self.face(&Vector::Between(HERE, point, None));
            }
            (Is::LookAt, [Object(Thing::Own | Thing::Script(_)), ..]) => {}
            (
                Is::Rotate,
                [Object(Thing::Own), _, Value::Number(angle), _]
                | [Object(Thing::Own), Value::Vector(Vector::Up), Value::Number(angle)],
            ) if !self.cast.is_godot => {
                self.act(Action::Turn, Some(angle.clone()));
            }
            (Is::Rotate, [Object(Thing::Own), Value::Number(angle)]) => {
                self.act(Action::Turn, Some(formula::degrees(angle.clone())))
            }
            (Is::Warp, [Object(Thing::Agent), Value::Point(to)]) => self.act(Action::Warp(THERE), Some(to.clone())),
            (Is::Spawn, [Object(Thing::Other(what)), ..]) => {
                if mentions(what, "bullet projectile arrow shot missile fireball bolt laser spell") {
                    self.act(Action::Fire, None);
                }
                return Some(Object(Thing::Other("spawned".to_owned())));
            }
            (Is::Destroy, [Object(Thing::Player), ..]) | (Is::Restart, _) => self.act(Action::Catch, None),
            // The lab keeps the enemy's health, and takes it off the stage.
            (Is::Destroy, _) => {}
            (Is::Start, [Object(Thing::Node(timer)), given @ ..]) => {
                let seconds = match given {
                    [seconds] => self.number_of(seconds),
                    _ => self.wait_time(timer),
                };
                self.begin_wait(&format!("timer {timer}"), timer, seconds, None, true);
            }
            (Is::Stop, [Object(Thing::Node(timer))]) => self.cancel_waits(&format!("timer {timer}")),
            (Is::Invoke | Is::Repeat, [Value::Word(method), seconds, again @ ..])
                if !self.cast.is_godot && self.method(script, method, None).is_some() =>
            {
                let (seconds, again) = (self.number_of(seconds), again.first().map(|own| self.number_of(own)));
                self.begin_wait(
                    &format!("invoke {script}.{method}"),
                    method,
                    seconds,
                    Some(Sequel::Call(script, method.clone(), again)),
                    false,
                );
            }
            (Is::Invoke | Is::Coroutine, [Value::Word(method), others @ ..]) => {
                _ = self.call_named(script, method, others.to_vec())?
            }
            // Its argument has been read, up to the first wait.
            (Is::Coroutine, [Value::Null]) => {}
            (Is::CancelInvoke | Is::StopCoroutines, _) => {
                let kind = if meaning == Is::CancelInvoke { "invoke" } else { "coroutine" };
                let named = written
                    .first()
                    .map(|own| own.words().trim_end_matches("()").to_owned())
                    .filter(|name| self.method(script, name, None).is_some());
                if named.is_none() && !written.is_empty() {
                    self.guess("This is taken to stop all of the script's waits".to_owned());
                }
                self.cancel_waits(&format!("{kind} {script}.{}", named.unwrap_or_default()));
            }
            _ => return None,
        }
        Some(Value::Null)
    }
}
