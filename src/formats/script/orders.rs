//! Properties and calls that move the enemy, turn it, attack, or start and stop a wait.

use super::builtins::bound_for;
use super::calls::{self, Meaning, meaning};
use super::draft::{Deed, Role};
use super::formula::{self, Formula, HERE, arithmetic};
use super::reader::{Reader, SAME_PATH, Sequel, VELOCITY};
use super::syntax::{Expression, all_expressions};
use super::value::{Thing, Value, Vector, has_word, mentions};
use crate::rules::{Action, Setting, Target};

/// A key among what is known in a tick.
const FACING: &str = "facing";
/// The keys of a flag that is on while a velocity stands, of where that leads, and of a flag for a tick that has set one.
const COASTING: &str = "coasting";
const COURSE: &str = "course";
pub const STEERED: &str = "has_steered";
const FIXED_TICKS: [&str; 2] = ["FixedUpdate", "_physics_process"];
/// In an action, where the formula gives the point.
const THERE: Target = Target::Here;

fn agent_part(meaning: Meaning) -> Option<Setting> {
    match meaning {
        Meaning::Speed => Some(Setting::Speed),
        Meaning::Acceleration => Some(Setting::Acceleration),
        Meaning::TurnRate => Some(Setting::TurnRate),
        Meaning::StoppingDistance => Some(Setting::StoppingDistance),
        _ => None,
    }
}

impl<'a> Reader<'a> {
    pub fn set_property(&mut self, owner: &Thing, name: &str, value: &Value) -> Option<()> {
        use Meaning as Is;
        let is_own = matches!(owner, Thing::Own | Thing::Script(_));
        match (owner, meaning(name), value) {
            (Thing::Player, _, Value::Number(Formula::Number(0.0))) if mentions(name, "health hp") => {
                self.act(Action::Catch, None)
            }
            (_, Some(Is::Nothing | Is::Tag), _) => {}
            (Thing::Node(ray), Some(Is::SetDestination), _) => {
                let along = if let Value::Point(to) = value {
                    Value::Vector(Vector::Between(HERE, to.clone(), None))
                } else {
                    value.clone()
                };
                self.facts.aimed_rays.insert(ray.clone());
                self.known.insert(format!("ray {ray}"), (along, self.origin.clone()));
            }
            (Thing::Node(timer), Some(Is::WaitTime), _) => {
                let seconds = self.number_of(value);
                self.set_wait_time(timer, seconds);
            }
            (Thing::Node(timer), Some(Is::OneShot), Value::Truth(Formula::Truth(is_on))) => {
                self.facts.timers.entry(timer.clone()).or_default().is_one_shot = Some(*is_on);
            }
            (Thing::Node(timer), Some(Is::Autostart), Value::Truth(Formula::Truth(true))) => self.start_timer(timer),
            (Thing::Agent, Some(Is::Brakes), Value::Truth(Formula::Truth(brakes))) => self.draft.brakes = Some(*brakes),
            (Thing::Agent, Some(Is::Radius), _) => {}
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
            (Thing::Agent, Some(meaning), _) if let Some(setting) = agent_part(meaning) => {
                let amount = self.number_of(value);
                let is_fixed = !amount.is_random()
                    && !amount.has_sense(|_| true)
                    && amount.names().all(|name| matches!(self.draft.names[name].role, Role::Parameter(_)));
                let is_first = is_fixed && self.draft.setting(setting).is_none();
                if setting == Setting::Speed {
                    self.facts.changes_speed |= !self.is_starting;
                    self.act(Action::SetSpeed, Some(amount.clone()));
                } else if !is_first && self.draft.setting(setting) != Some(&amount) {
                    return None;
                } else if self.depth > 0 {
                    self.remark(format!("The lab cannot change {name} during play, so it has this value throughout"));
                }
                self.count_line();
                if is_first && (setting != Setting::Speed || self.depth == 0) {
                    self.draft.settings.push((setting, amount));
                }
            }
            (Thing::Agent, Some(Is::Velocity), Value::Vector(Vector::Zero)) if !self.inputs.is_godot => {}
            (_, Some(Is::Velocity), Value::Vector(velocity)) if is_own || *owner == Thing::Agent => {
                self.set_velocity(velocity)?
            }
            (_, Some(Is::Position), Value::Stride(step)) if is_own => self.stride(step)?,
            (_, Some(Is::Position), Value::Point(HERE)) if is_own => {}
            (_, Some(Is::Position), Value::Point(to)) if is_own => self.act(Action::Warp(THERE), Some(to.clone())),
            (
                _,
                Some(Is::Rotation | Is::Forward | Is::Up | Is::Right),
                Value::Rotation(along) | Value::Vector(along),
            ) if is_own => self.face(along),
            // Most turn toward where they are going, as the lab's chasers do by themselves.
            (_, Some(Is::Rotation | Is::Forward | Is::Up | Is::Right), _) if is_own => self.turns = true,
            _ => return None,
        }
        Some(())
    }

    /// The variable that holds a Godot agent's target.
    pub fn agent_target(&mut self) -> usize {
        self.name("agent target", "agent_target", Role::Point)
    }

    fn set_destination(&mut self, value: &Value) {
        let point = self.point_of(value);
        if self.inputs.is_godot {
            let target = self.agent_target();
            self.emit(Deed::Let(target, point.clone()));
            self.known.remove(SAME_PATH);
        }
        match point {
            HERE => self.act(Action::Stop, None),
            point => self.act(Action::GoTo(Target::Player), Some(point)),
        }
    }

    fn face(&mut self, along: &Vector) {
        self.turns = true;
        if let Vector::Between(HERE, to, _) = along {
            self.act(Action::Face(THERE), Some(to.clone()));
            self.known.insert(FACING.to_owned(), (Value::Point(to.clone()), self.origin.clone()));
        }
    }

    fn go(&mut self, along: &Vector, speed: Formula) -> Option<()> {
        let point = match (along, self.known.get(FACING)) {
            (Vector::AlongPath(_), _) => None,
            (Vector::Forward(_), Some((Value::Point(to), _))) => Some(to.clone()),
            _ => Some(bound_for(along, self.inputs.scale)?),
        };
        self.facts.drives_along_path |= point.is_none();
        self.act(Action::SetSpeed, Some(speed));
        if self.facts.drives_along_path {
            self.act(Action::Resume, None);
        }
        point.into_iter().for_each(|point| self.act(Action::HeadTo(THERE), Some(point)));
        self.set_flag(STEERED, true);
        Some(())
    }

    pub fn set_flag(&mut self, key: &str, is_on: bool) {
        let flag = self.name(key, key, Role::Flag);
        self.emit(Deed::Let(flag, Formula::Truth(is_on)));
    }

    /// A velocity that this tick has not changed goes on.
    pub fn coast(&mut self) {
        let named = |key: &str| self.draft.names.iter().position(|own| own.key == key).map(Formula::Name);
        let course = named(&format!("{COURSE}:far"));
        let Some((coasts, has_steered)) = named(COASTING).zip(named(STEERED)) else { return };
        self.when(formula::and(formula::not(has_steered), coasts), &mut |reader| {
            match course.clone() {
                Some(course) => reader.act(Action::HeadTo(THERE), Some(course)),
                None if reader.facts.drives_along_path => reader.act(Action::Resume, None),
                None => return,
            }
            reader.set_flag(STEERED, true);
        });
    }

    /// One that walks a path by its own steps stands on a tick that takes none.
    pub fn stand_unless_steered(&mut self) {
        if self.facts.drives_along_path {
            let has_steered = Formula::Name(self.name(STEERED, STEERED, Role::Flag));
            self.when(formula::not(has_steered), &mut |reader| reader.act(Action::Halt, None));
        }
    }

    fn set_velocity(&mut self, velocity: &Vector) -> Option<()> {
        match velocity {
            Vector::Velocity | Vector::Up => return Some(()),
            Vector::Zero => {
                self.act(if self.facts.drives_along_path { Action::Halt } else { Action::Stop }, None);
                self.set_flag(STEERED, true);
            }
            _ => {
                let course = self.frozen(COURSE, COURSE, &velocity.with_length(velocity.length()?));
                let is_thrown = matches!(velocity, Vector::Random(_) | Vector::Anywhere(_));
                self.go(course.as_ref().filter(|_| is_thrown).unwrap_or(velocity), velocity.length()?)?;
            }
        }
        self.set_flag(COASTING, *velocity != Vector::Zero);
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
            let is_fixed = self.scopes.get(1).is_some_and(|outermost| FIXED_TICKS.contains(&outermost.method.as_str()));
            if let Some(seconds) = self.inputs.scene.fixed_step.filter(|_| is_fixed) {
                return arithmetic(length, "*", Formula::Number(1.0 / seconds));
            }
            self.guess(
                "This step does not depend on the frame's length, and is taken at 60 frames a second".to_owned(),
            );
            arithmetic(length, "*", Formula::Number(60.0))
        });
        self.go(step, speed)
    }

    /// Whether what is under way follows from a hit, from its death, or from a call that only an input makes.
    fn is_wounded(&self) -> bool {
        let is_about_health =
            |name: usize| has_word(&self.draft.names[name].wanted, "health hp life lives dead alive call");
        let methods = self.inputs.classes.iter().flat_map(|class| &class.methods);
        let own = methods
            .filter(|method| method.line <= self.line)
            .max_by_key(|method| method.line)
            .map(|method| &method.name);
        self.scopes
            .iter()
            .map(|scope| &scope.method)
            .chain(own)
            .any(|name| calls::is_hit(name) || has_word(name, calls::DYING))
            || self.assumed.iter().any(|fact| fact.names().any(is_about_health))
    }

    /// The one coroutine that a handle is ever given.
    fn started_as(&self, handle: &Expression) -> Option<String> {
        let methods = self.inputs.classes.iter().flat_map(|class| &class.methods);
        let mut started = methods.flat_map(|own| all_expressions(&own.body)).filter_map(|own| match own {
            Expression::Assign(target, value) if **target == *handle && **value != Expression::Null => {
                Some(value.words().trim_start_matches("StartCoroutine(").split('(').next()?.to_owned())
            }
            _ => None,
        });
        started.next().filter(|first| started.all(|other| other == *first))
    }

    /// `None` if it is no order that can be read.
    pub fn order(&mut self, meaning: Meaning, arguments: &[Value], written: &'a [Expression]) -> Option<Value> {
        use Meaning as Is;
        use Value::Thing as Object;
        let script = self.scope().script;
        match (meaning, arguments) {
            (_, [Object(Thing::Agent)]) if let Some(setting) = agent_part(meaning) => {
                if setting == Setting::Speed && self.facts.changes_speed && !self.is_starting {
                    self.guess("The agent's speed is taken to be the one that it started with".to_owned());
                }
                return Some(Value::Number(self.agent_setting(setting)));
            }
            (Is::WaitTime, [Object(Thing::Node(timer))]) => return Some(Value::Number(self.wait_time(timer))),
            (Is::IsInvoking, [Value::Word(method)]) => {
                return Some(Value::Truth(Formula::Name(
                    self.wait_names(&format!("invoke {script}.{method}"), method).0,
                )));
            }
            (Is::Seconds, [.., unknown @ Value::Unknown(_)]) => return Some(Value::Number(self.number_of(unknown))),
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
            (Is::Push, [Object(Thing::Own), Value::Vector(force), ..]) => {
                self.guess("This force is taken for a velocity of the same size".to_owned());
                self.set_velocity(force)?
            }
            (Is::Slide, _) => {
                self.count_line();
                if !self.is_starting {
                    self.coast();
                }
            }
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
            (Is::LookAt, [Object(Thing::Own | Thing::Script(_)), ..]) => self.turns = true,
            (
                Is::Rotate,
                [Object(Thing::Own), _, Value::Number(angle), _]
                | [Object(Thing::Own), Value::Vector(Vector::Up), Value::Number(angle)],
            ) if !self.inputs.is_godot => {
                self.act(Action::Turn, Some(angle.clone()));
            }
            (Is::Rotate, [Object(Thing::Own), Value::Number(angle)]) => {
                self.act(Action::Turn, Some(formula::degrees(angle.clone())))
            }
            (Is::Warp, [Object(Thing::Agent), Value::Point(to)]) => self.act(Action::Warp(THERE), Some(to.clone())),
            (Is::Spawn, [Object(Thing::Other(what)) | Value::Unknown(what), ..]) => {
                let is_for_show = calls::is_for_show(what) || mentions(what, calls::LEFTOVERS);
                if mentions(what, "bullet projectile arrow shot missile fireball bolt laser spell")
                    && !mentions(what, "effect vfx")
                {
                    self.act(Action::Fire, None);
                } else if !is_for_show && !self.is_starting && !self.is_wounded() {
                    let what = what.split(' ').next().unwrap_or_default();
                    match written.len() > 1
                        || self.scopes.iter().any(|scope| mentions(&scope.method, "shoot fire attack throw"))
                    {
                        true => {
                            self.guess(format!("{what} is taken for a shot"));
                            self.act(Action::Fire, None);
                        }
                        false => self.leave_out(&format!("Making {what}")),
                    }
                }
                return Some(Object(Thing::Spawned));
            }
            (Is::Destroy, [Object(Thing::Player), ..]) | (Is::Restart, _) => self.act(Action::Catch, None),
            // The lab keeps the enemy's health, and takes it off the stage when that is gone.
            (Is::Destroy, [] | [Object(Thing::Own | Thing::Script(_)), ..]) if !self.is_wounded() => {
                self.remark("It removes itself here, and the lab leaves it on the stage".to_owned())
            }
            (Is::Destroy, _) => {}
            (Is::Start, [Object(Thing::Node(timer)), given @ ..]) => {
                if let [seconds] = given {
                    let seconds = self.number_of(seconds);
                    self.facts.timers.entry(timer.clone()).or_default().is_started = true;
                    self.begin_wait(&format!("timer {timer}"), timer, seconds, None, true);
                } else {
                    self.start_timer(timer);
                }
            }
            (Is::Stop, [Object(Thing::Node(timer))]) => self.cancel_waits(&format!("timer {timer}")),
            (Is::Invoke | Is::Repeat, [Value::Word(method), seconds, again @ ..])
                if !self.inputs.is_godot && self.method(script, method, None).is_some() =>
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
            (Is::Coroutine, [Value::Null]) => return Some(Object(Thing::Other("coroutine".to_owned()))),
            (Is::CancelInvoke | Is::StopCoroutines, _) => {
                let kind = if meaning == Is::CancelInvoke { "invoke" } else { "coroutine" };
                let named = written
                    .first()
                    .map(|own| own.words().trim_end_matches("()").to_owned())
                    .filter(|name| self.method(script, name, None).is_some())
                    .or_else(|| self.started_as(written.first()?));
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
