//! Moving the enemy. Each way of doing so comes down to a step for this tick, which is given as the plainest orders
//! that make it: a speed and a place to head for where it is that simple, and the exact step where it is not.

use crate::formats::script::emit::draft::{Name, Role, StepKind};
use crate::formats::script::emit::formula::{self, Formula, HERE, ONE, PLAYER, TICK, ZERO};
use crate::formats::script::emit::sums::{apply, compare, distance, minus, over, plus, times};
use crate::formats::script::evaluate::reader::Reader;
use crate::formats::script::evaluate::value::Value;
use crate::formats::script::evaluate::vector::{Axis, Term, Vector};
use crate::rules::function::Function;
use crate::rules::sense::Topic;
use crate::rules::{Action, Sense, Setting, Target};
use crate::support::unit::Unit;
use std::rc::Rc;

/// In an action, where the formula gives the point.
const THERE: Target = Target::Here;
/// What a step that takes no account of time is taken at.
const USUAL_FRAME: f32 = 1.0 / 60.0;
/// A step is carried on this many times over, to give a place to head for.
const STEPS_AHEAD: f32 = 100.0;
/// Each way in which a tick may have moved it already needs steps of its own for the next move.
const MOST_EARLIER_STEPS: usize = 6;
/// Keys among the body's cells: how far it has gone in this tick, and whether it has orders that no move has followed.
const STRIDE: &str = "lab_stride";
const IS_IDLE: &str = "lab_stands_still";
/// Notes on the body: that it follows a path, that it heeds walls, and that it counts fixed steps.
const WALKS_PATH: &str = "walks a path by its own steps";
const BUMPS: &str = "asks whether it has met a wall";
const COUNTS_STEPS: &str = "counts fixed steps";

/// The place that a blend of velocities is being drawn toward.
fn intent(step: &Vector) -> Option<Formula> {
    let mut forward_terms = step.terms.iter().filter(|term| term.left == ZERO && term.along.unsigned().is_none());
    forward_terms.find_map(|term| match &term.axis {
        Axis::To(point) => Some(point.clone()),
        Axis::Unit(inner) | Axis::Limited(inner, _) => {
            // A place that is set off from home is a place of its own. One beside the player is still the player.
            let is_set_off = inner.terms.iter().any(|term| term.axis == Axis::East && term.size().is_fixed());
            let point = intent(inner)?;
            Some(if is_set_off && point != PLAYER { inner.plus(&Vector::of(Axis::Here)).point() } else { point })
        }
        _ => None,
    })
}

/// Whether a new velocity is the stored one, drawn some of the way toward a place.
fn eases(old: &Vector, new: &Vector) -> bool {
    let stored = |vector: &Vector| {
        let plain = vector.terms.iter().filter(|term| term.axis == Axis::East);
        plain.flat_map(|term| term.along.reads()).collect::<Vec<_>>()
    };
    let kept = stored(old);
    intent(new).is_some() && stored(new).iter().any(|read| kept.contains(read))
}

fn reads_own_place(point: &Vector) -> bool {
    point.coordinates().iter().any(|part| seen_after(part, &[ONE, ONE]) != *part)
}

/// What a sum of coordinates comes to once the enemy has moved by `stride`.
fn seen_after(sum: &Formula, stride: &[Formula; 2]) -> Formula {
    match sum {
        Formula::Call(part @ (Function::EastTo | Function::NorthTo), point)
            if point != &[Formula::Place(Target::Forward)] =>
        {
            minus(sum.clone(), stride[usize::from(*part == Function::NorthTo)].clone())
        }
        Formula::Noted(noted) => seen_after(&noted.plain, stride),
        Formula::Kept(kept) if kept.reads.is_empty() && kept.size < 60 && !kept.inner.is_random() => {
            seen_after(&kept.inner, stride)
        }
        _ => sum.with_parts(&mut |part| seen_after(part, stride)),
    }
}

/// Whether a point is somewhere that the enemy can come to, and not only a way from where it stands.
fn is_place(point: &Formula) -> bool {
    !matches!(point, Formula::Call(Function::Beside | Function::AwayFrom, _))
}

/// Whether the length of a tick goes into it. One that is too large to look through is taken to have it.
fn is_timed(formula: &Formula) -> bool {
    formula.size() > 200 || formula.opened().parts().contains(&&TICK)
}

fn has_time(term: &Term) -> bool {
    is_timed(&term.along) || is_timed(&term.left) || matches!(&term.axis, Axis::Limited(_, most) if is_timed(most))
}

fn is_test_of_player(test: &Formula) -> bool {
    test.size() < 40 && test.opened().has_sense(|sense| sense.topic() == Topic::Player)
}

fn per_second(length: Formula, seconds: &Formula) -> Formula {
    match seconds.constant() {
        Some(seconds) => times(length, Formula::Number((1e3 / seconds).round() / 1e3)),
        None => over(length, TICK),
    }
}

impl Reader<'_> {
    pub fn of_motion(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        let point = values.last().and_then(|last| self.point_of(last));
        self.motion_query(name, values, point.clone()).or_else(|| self.motion_command(name, values, point))
    }

    /// `point` is the last value, if that is a place.
    fn motion_query(&mut self, name: &str, values: &[Value], point: Option<Formula>) -> Option<Value> {
        Some(match (name, values) {
            ("tick", []) if self.pass.is_in_fixed_step && self.is_noted(self.body, COUNTS_STEPS) => {
                Value::number(self.fixed_seconds())
            }
            ("tick", []) => Value::Number(TICK),
            ("fixed_seconds", []) => Value::number(self.fixed_seconds()),
            ("metre", []) => Value::number(self.inputs.scale),
            ("window", []) => {
                let [width, height] = self.inputs.library.project.as_ref()?.settings.window.map(Formula::Number);
                self.vector([width, height, ZERO], true)
            }
            ("body", []) => Value::Thing(self.body),
            ("sense", [Value::Text(name)]) => {
                let sense = Sense::named(name)?;
                let reading = Formula::Sense(sense);
                if sense.unit() == Unit::Switch { Value::Truth(reading) } else { Value::Number(reading) }
            }
            ("waypoint", []) => self.element(&Value::Route, &Value::Whole(Formula::RouteIndex)),
            ("path_length", [_]) => Value::Number(Formula::Call(Function::PathLength, vec![point?])),
            ("can_reach", [_]) => Value::Truth(Formula::Call(Function::CanReach, vec![point?])),
            ("corner", [_]) => self.point(Formula::Call(Function::CornerToward, vec![point?])),
            ("eases_from", [Value::Vector(old), Value::Vector(new)]) => Value::truth(eases(&old.ground, &new.ground)),
            ("eases_from", _) => Value::truth(false),
            ("has_stride", []) => {
                let is_step = |stride: &Value| matches!(stride, Value::Vector(stride) if !stride.ground.is_zero());
                Value::Truth(self.stride().when(is_step))
            }
            _ => return None,
        })
    }

    fn motion_command(&mut self, name: &str, values: &[Value], point: Option<Formula>) -> Option<Value> {
        use Value::{Text, Vector as ScriptVector};
        match (name, values) {
            ("go", [ScriptVector(velocity)]) => {
                self.look_over_pace(&velocity.ground, true);
                self.set_idle(true);
                self.take_step(&velocity.ground.times(&TICK), TICK);
            }
            ("has_moved", []) if self.walks_path() && self.stride() == Value::Null => {}
            ("has_moved", []) => self.set_idle(false),
            ("count_stride", [ScriptVector(step)]) => self.keep_stride(step.ground.clone()),
            ("shift", [ScriptVector(step)]) => self.shift(&step.ground),
            ("act", [Text(order), rest @ ..]) => self.give_order(order, rest, point)?,
            ("setting", [Text(name), amount]) => {
                let amount = self.number_of(amount);
                let setting = Setting::ALL.into_iter().find(|setting| format!("{setting:?}") == **name)?;
                self.set_motor(setting, amount);
            }
            ("brakes", [Value::Truth(Formula::Truth(brakes))]) => self.pass.draft.brakes = Some(*brakes),
            _ => return None,
        }
        Some(Value::Null)
    }

    fn give_order(&mut self, order: &str, rest: &[Value], point: Option<Formula>) -> Option<()> {
        let (action, formula) = match (order, rest) {
            ("go_to", [_]) if point == Some(HERE) => (Action::Stop, None),
            ("go_to", [_]) => (Action::GoTo(THERE), Some(point?)),
            ("warp", [_]) if self.pass.is_starting => return Some(()),
            ("warp", [_]) => (Action::Warp(THERE), Some(point?)),
            ("set_speed", [speed]) => (Action::SetSpeed, Some(self.number_of(speed))),
            ("stop", []) => (Action::Stop, None),
            ("halt", []) => (Action::Halt, None),
            ("resume", []) => (Action::Resume, None),
            ("next_waypoint", []) => (Action::NextWaypoint, None),
            ("catch", []) if self.pass.is_starting => return Some(()),
            ("catch", []) => (Action::Catch, None),
            ("vanish", []) => {
                if self.pass.path.assumed.iter().any(is_test_of_player) {
                    self.remark("It removes itself here, and the lab leaves it standing on the stage".to_owned());
                }
                (Action::Stop, None)
            }
            _ => return None,
        };
        self.act(action, formula);
        Some(())
    }

    /// The motor has one value for a whole round. The last that it is surely given stands.
    fn set_motor(&mut self, setting: Setting, amount: Formula) {
        let is_lasting =
            (self.pass.is_starting || setting != Setting::Speed) && self.pass.depth == 0 && amount.is_fixed();
        let settings = &mut self.pass.draft.settings;
        if is_lasting {
            settings.retain(|(earlier, _)| *earlier != setting);
            settings.push((setting, amount));
            self.count_line();
        } else if setting != Setting::Speed && self.pass.draft.setting(setting) != Some(&amount) {
            self.remark("The lab cannot change this during play, so it keeps its first value throughout".to_owned());
        }
    }

    pub fn walks_path(&self) -> bool {
        self.is_noted(self.body, WALKS_PATH)
    }

    /// Whether what is under way is called on each frame, and not on each fixed step.
    pub fn is_in_frame(&self) -> bool {
        self.scopes.iter().any(|scope| ["lab_update", "lab_late"].contains(&scope.method.name.as_str()))
    }

    fn fixed_seconds(&self) -> f32 {
        let usual = if self.inputs.is_godot { USUAL_FRAME } else { 0.02 };
        self.inputs.library.project.as_ref().map_or(usual, |project| project.settings.fixed_step)
    }

    /// Code that reckons with time can run once a tick, whatever the fixed step is. Code that counts its calls cannot.
    pub fn fixed_step(&mut self, work: &mut dyn FnMut(&mut Self)) {
        self.pass.is_in_fixed_step = (self.fixed_seconds() - USUAL_FRAME).abs() > 1e-4;
        if self.is_noted(self.body, COUNTS_STEPS) {
            self.when_fixed_step_is_due(work);
        } else {
            work(self);
        }
        self.pass.is_in_fixed_step = false;
    }

    /// Keeps an accumulator of time, as the engine does.
    fn when_fixed_step_is_due(&mut self, work: &mut dyn FnMut(&mut Self)) {
        let cell = (self.body, "lab_fixed_clock".into());
        let clock = self.name(cell, |_| Name::working("fixed_clock", Role::Number, String::new()));
        let seconds = self.fixed_seconds();
        self.guess(format!("This counts steps of {seconds} s, so the lab's ticks must be no longer than that"));
        let before = self.now(clock);
        self.emit(StepKind::Let(clock, plus(before, TICK)));
        let after = self.now(clock);
        let step = Formula::Number(seconds);
        self.when(compare(after.clone(), ">=", step.clone()), &mut |reader| {
            reader.emit(StepKind::Let(clock, minus(after.clone(), step.clone())));
            work(reader);
        });
    }

    pub fn begin_moving(&mut self) {
        // A path is followed until it is dropped, where any other order lasts for one tick.
        self.settle((self.body, IS_IDLE.into()), Value::truth(false));
        self.set_idle(self.walks_path());
        if self.is_noted(self.body, "reads the clock") {
            let cell = (self.body, "lab_elapsed".into());
            self.settle((self.body, "lab_elapsed".into()), Value::number(0.0));
            let before = self.stored(&cell).and_then(|seconds| seconds.amount()).unwrap_or(ZERO);
            self.store(cell, Value::Number(plus(before, TICK)));
        }
    }

    /// One that moves by its own steps stands on a tick that takes none.
    pub fn end_moving(&mut self) {
        let stored = self.stored(&(self.body, IS_IDLE.into()));
        let is_idle = stored.map_or(Formula::Truth(false), |value| self.truth_of(&value));
        self.when(is_idle, &mut Self::stand);
    }

    fn set_idle(&mut self, is_idle: bool) {
        self.store((self.body, IS_IDLE.into()), Value::truth(is_idle));
    }

    /// A path that is dropped has to be found again, so one that follows a path only halts.
    fn stand(&mut self) {
        self.act(if self.walks_path() { Action::Halt } else { Action::Stop }, None);
    }

    /// For a body that is given a position.
    pub fn move_to(&mut self, point: &Vector) {
        let is_leap =
            |term: &Term| matches!(term.axis, Axis::Chance(_)) || matches!(term.axis, Axis::To(_)) && term.along == ONE;
        if self.pass.is_starting {
            match point.anchor() {
                Some(Formula::Place(Target::Home)) => {}
                // The first step of a coroutine.
                _ if point.terms.iter().any(|term| term.along.rate().is_some_and(|rate| rate != ZERO)) => {}
                Some(first @ (Formula::Call(Function::WaypointAt, _) | Formula::Kept(_))) => {
                    self.act(Action::Warp(THERE), Some(first.clone()))
                }
                _ => self.remark("It places itself here, and the lab leaves it where the stage has it".to_owned()),
            }
        } else if !point.is_point() && self.stride() != Value::Null && reads_own_place(point) {
            self.correct_step(point);
        } else if !point.is_point() || point.terms.iter().any(is_leap) {
            let goes_by_own_place =
                point.terms.iter().any(|term| matches!(term.axis, Axis::Unit(_) | Axis::Limited(..)));
            if goes_by_own_place && self.stride() != Value::Null {
                self.guess("It may have moved in this frame already, and is taken to stand where it stood".to_owned());
            }
            self.act(Action::Warp(THERE), Some(point.point()));
        } else {
            self.shift(&point.minus(&Vector::of(Axis::Here)));
        }
    }

    /// For a place that is worked out from the enemy's own after a move, as a clamp or one new coordinate is.
    fn correct_step(&mut self, point: &Vector) {
        let earlier = self.stride();
        self.each_case(&earlier, &mut |reader, earlier| {
            let stride = if let Value::Vector(stride) = earlier { stride.ground.clone() } else { Vector::default() };
            let stride = reader.shared_vector(stride).coordinates();
            let [east, north] = point.coordinates().map(|part| seen_after(&part, &stride));
            let end = Vector::plain(east, north);
            reader.act(Action::StepTo(THERE), Some(end.point()));
            reader.keep_stride(end.minus(&Vector::of(Axis::Here)));
            Value::Null
        });
        self.set_idle(false);
    }

    /// Whether a wall stops the step that it is taking, or else its last one, which is the way that it faces.
    pub fn bumps(&mut self, reach: Formula) -> Formula {
        self.note(self.body, BUMPS);
        let moment = self.moment_of(formula::Changing::Facing);
        let is_wall_ahead = formula::kept(moment, Formula::Call(Function::WallAhead, vec![reach]));
        let facing = Vector::of(Axis::Facing(moment));
        let goes_on = self.stride().mapped(&mut |stride| match stride {
            Value::Vector(stride) if stride.ground.size() < 200 && !stride.ground.is_zero() => {
                Value::Truth(compare(facing.angle_to(&stride.ground), "<", Formula::Number(90.0)))
            }
            _ => Value::truth(true),
        });
        formula::and(is_wall_ahead, self.truth_of(&goes_on))
    }

    /// Whether its facing stands for nothing but the way that it last went.
    pub fn faces_its_step(&self) -> bool {
        self.is_noted(self.body, BUMPS) && !self.is_ever_turned()
    }

    fn stride(&self) -> Value {
        let Some(held) = self.pass.path.known.get(&(self.body, STRIDE.into())) else { return Value::Null };
        held.0.clone().given(&self.pass.path.assumed)
    }

    /// Its place reads the same all through a tick, so two readings of it on either side of a move need telling apart.
    pub fn stride_between(&mut self, one: &Value, other: &Value) -> Option<Value> {
        let is_here = |value: &Value| matches!(value, Value::Vector(place) if place.ground == Vector::of(Axis::Here));
        if !is_here(one) || !is_here(other) || self.stride() == Value::Null {
            return None;
        }
        self.guess("This is taken for the whole step that it has just made, even where a wall stops it".to_owned());
        let is_flat = self.inputs.is_flat;
        let ground =
            |case: &Value| if let Value::Vector(step) = case { step.ground.clone() } else { Vector::default() };
        Some(self.stride().mapped(&mut |case| Value::arrow(ground(case), is_flat)))
    }

    fn keep_stride(&mut self, stride: Vector) {
        let held = Rc::new((Value::arrow(stride, true), self.pass.origin.clone()));
        self.pass.path.known.insert((self.body, STRIDE.into()), held);
    }

    /// Steps in one tick add up.
    fn shift(&mut self, step: &Vector) {
        if step.is_zero() || self.pass.is_starting {
            return;
        }
        let mut earlier = self.stride();
        if step.as_plain().is_none() && earlier.cases().len() > MOST_EARLIER_STEPS {
            self.guess("This is taken for its only move in a frame that it is made in".to_owned());
            earlier = Value::Null;
        }
        self.each_case(&earlier, &mut |reader, earlier| {
            let whole = if let Value::Vector(earlier) = earlier { earlier.ground.plus(step) } else { step.clone() };
            let seconds = reader.seconds_for(&whole);
            reader.take_step(&whole, seconds);
            reader.keep_stride(whole);
            Value::Null
        });
        self.set_idle(false);
    }

    /// How long a step is meant to take.
    fn seconds_for(&mut self, step: &Vector) -> Formula {
        let is_fixed = self.scopes.iter().any(|scope| scope.method.name == "lab_fixed");
        if step.terms.iter().any(has_time) || is_fixed && self.is_noted(self.body, COUNTS_STEPS) {
            return TICK;
        }
        if is_fixed {
            return Formula::Number(self.fixed_seconds());
        }
        self.look_over_pace(step, false);
        self.guess("This step does not depend on the frame's length, and is taken at 60 frames a second".to_owned());
        Formula::Number(USUAL_FRAME)
    }

    fn take_step(&mut self, step: &Vector, seconds: Formula) {
        let rate = |length: Formula| per_second(length, &seconds);
        let exact = || Vector::of(Axis::Here).plus(&step.scaled(|part| times(rate(part), TICK))).point();
        match (&step.terms[..], intent(step)) {
            ([], _) => self.stand(),
            ([Term { axis: Axis::Limited(way, most), along: ONE, left: ZERO }], _) => {
                self.head_for(way.aim(), Some(rate(most.clone())))
            }
            ([term @ Term { axis: Axis::To(_) | Axis::Unit(_), left: ZERO, .. }], _)
                if term.along.unsigned().is_none() && is_place(&step.aim()) =>
            {
                let point = step.aim();
                let speed = rate(step.length());
                self.head_for(point.clone(), Some(speed.clone()));
                if !term.along.is_positive() {
                    let backs_off = compare(speed.clone(), "<", ZERO);
                    self.when(backs_off, &mut |reader| reader.act(Action::StepTo(THERE), Some(exact())));
                }
                // The lab would stop on the spot, and the script steps over it.
                if matches!(term.axis, Axis::Unit(_))
                    && !matches!(point, PLAYER | Formula::Call(Function::CornerToward, _))
                {
                    let steps_over = compare(distance(&HERE, &point), "<", times(speed, TICK));
                    self.when(steps_over, &mut |reader| reader.act(Action::StepTo(THERE), Some(exact())));
                }
            }
            ([_], _)
                if let Some((moment, turn)) = step.as_facing()
                    && turn.x > 0.9999 =>
            {
                self.head_for(formula::kept(moment, Formula::Place(Target::Forward)), Some(rate(step.length())));
            }
            (_, Some(point)) => {
                self.head_for(point, None);
                self.act(Action::StepTo(THERE), Some(exact()));
            }
            _ => {
                let ahead = Vector::of(Axis::Here).plus(&step.times(&Formula::Number(STEPS_AHEAD))).point();
                let speed = apply(Function::Abs, vec![step.scaled(rate).length()]);
                self.head_for(ahead, Some(speed));
            }
        }
    }

    /// With no speed, an exact step follows.
    fn head_for(&mut self, point: Formula, speed: Option<Formula>) {
        self.act(if speed.is_some() { Action::SetSpeed } else { Action::UsualSpeed }, speed);
        if point.size() < 40
            && let Formula::Call(Function::CornerToward, goal) = &point
        {
            self.note(self.body, WALKS_PATH);
            self.act(Action::GoTo(THERE), goal.first().cloned());
        } else {
            self.act(Action::HeadTo(THERE), Some(point));
        }
        if self.walks_path() {
            self.act(Action::Resume, None);
        }
    }
}
