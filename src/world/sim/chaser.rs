//! One chaser: a brain in a body. It senses, decides, and hands the actions to the body.

use super::agent::PathStatus;
use super::body::{Body, Orders};
use super::gauges::{Answer, answer};
use super::perception::{Perception, take_from_trace};
use super::pose::Pose;
use super::setup::ChaserTuning;
use super::surroundings::Surroundings;
use crate::rules::afar::is_costly;
use crate::rules::brain::{Listener, Memory, Scope, Switches, Tick};
use crate::rules::condition::{Readings, Slot};
use crate::rules::function::Function;
use crate::rules::{Action, GaugeId, Machine, PointId, Sense, Senses, Target, brain};
use crate::support::limits;
use crate::support::random::Random;
use crate::world::stage::ChaserId;
use glam::Vec2;

#[derive(Clone, Debug)]
pub struct Chaser {
    pub body: Body,
    /// What was measured for this tick's decision. Senses that no rule reads are left at 0, and the costly ones are
    /// stale while the player is beyond the horizon. [`World::senses`](super::World::senses) makes up for that.
    pub measured: Senses,
    pub is_beyond_horizon: bool,
    /// As they were at this tick's decision, whether or not a rule reads them.
    pub player_distance: f32,
    pub path: PathStatus,
    /// The memory that this tick's decision started from.
    pub remembered: Memory,
    pub memory: Memory,
    pub switches: Switches,
    pub damage_taken: f32,
    pub is_down: bool,
    pub is_touching: bool,
    /// The last other chaser that was in its way, and on which tick.
    pub hindered_by: Option<(ChaserId, u32)>,
    /// Speed gained from deliveries.
    pub bonus_speed: f32,
    /// See [`Perception::blocker`].
    blocker: (i32, i32),
}

/// Carries out each action as the brain comes to it.
struct Obeying<'a> {
    body: &'a mut Body,
    around: &'a Surroundings<'a>,
    trace: TraceLookup<'a>,
}

/// A trace's figure under a name, which takes the place of our own. There is none without a trace.
pub type TraceLookup<'a> = Option<&'a dyn Fn(&str) -> Option<f32>>;

#[inline(always)]
fn logged(sense: Sense, trace: TraceLookup<'_>) -> Option<f32> {
    let figure = trace?;
    if sense.declaration().is_logged { figure(sense.name()) } else { None }
}

impl Listener for Obeying<'_> {
    #[inline(always)]
    fn act(&mut self, action: Action, amount: f32) {
        self.body.carry_out(action, amount, self.around);
    }

    fn measure(&mut self, gauge: GaugeId, scope: &Scope<'_>) -> Option<f32> {
        let Self { body, around, trace } = self;
        let asked = &around.machine.gauges()[gauge];
        match answer(asked, body, around, scope) {
            Answer::Number(reading) if asked.function == Function::Input => {
                let logged = trace.and_then(|figure| figure(&around.machine.slot_name(Slot::Gauge(gauge))));
                Some(logged.unwrap_or(reading))
            }
            Answer::Number(reading) => Some(reading),
            Answer::Point(point) => {
                body.worked[gauge.index()] = point.clamp(Vec2::splat(-limits::VALUE), Vec2::splat(limits::VALUE));
                None
            }
        }
    }

    fn move_point(&mut self, point: PointId, to: Target) {
        self.body.points[point.index()] = self.body.point_of(to, self.around);
    }
}

/// Obeys, and leaves the readings as they are.
struct Unmeasured<'a>(Obeying<'a>);

impl Listener for Unmeasured<'_> {
    fn act(&mut self, action: Action, amount: f32) {
        self.0.act(action, amount);
    }
}

impl Chaser {
    /// [`Chaser::start`] comes next.
    pub fn new(pose: Pose, random: Random, machine: &Machine) -> Self {
        Self {
            body: Body::new(pose, random, machine),
            measured: Senses::default(),
            is_beyond_horizon: false,
            player_distance: 0.0,
            path: PathStatus::default(),
            remembered: Memory::default(),
            memory: Memory::default(),
            switches: Switches::new(),
            damage_taken: 0.0,
            is_down: false,
            is_touching: false,
            hindered_by: None,
            bonus_speed: 0.0,
            blocker: (0, 0),
        }
    }

    /// Takes the steps for the start of a round.
    pub fn start(&mut self, around: &Surroundings<'_>, trace: TraceLookup<'_>) {
        self.sense(around, trace, f32::INFINITY);
        let listener = &mut Obeying { body: &mut self.body, around, trace };
        self.memory = brain::start(around.machine, around.values(), &mut self.measured, listener);
        self.remembered = self.memory;
        self.body.agent.serve_path(around.nav, around.tuning.path_delay);
    }

    pub fn position(&self) -> Vec2 {
        self.body.position()
    }

    /// Of its path, at this tick's decision.
    pub fn remaining(&self) -> f32 {
        self.path.remaining.unwrap_or_else(|| self.body.agent.remaining())
    }

    pub fn heading(&self) -> f32 {
        self.body.agent.heading
    }

    pub fn pursues(&self, machine: &Machine) -> bool {
        !self.is_down && machine.states[self.memory.state].pursues
    }

    #[inline]
    pub fn top_speed(&self, tuning: &ChaserTuning) -> f32 {
        if self.body.combat.is_stunned() {
            return 0.0;
        }
        self.body.speed_override.unwrap_or(tuning.motor.speeds[self.memory.state]) + self.bonus_speed
    }

    /// A sense, a gauge or a variable as this tick left it.
    pub fn reading(&self, slot: Slot) -> f32 {
        Scope { values: &[], senses: &self.measured, memory: &self.memory, terms: 0 }.read(slot)
    }

    /// This tick's senses, those that no rule reads too.
    pub fn every_sense(&self, around: &Surroundings<'_>) -> Senses {
        self.senses_with(around, Sense::ALL.into_iter())
    }

    /// What was measured, with any of `wanted` that was not.
    pub(super) fn senses_with(&self, around: &Surroundings<'_>, wanted: impl Iterator<Item = Sense>) -> Senses {
        let Self { ref body, mut measured, player_distance, path, blocker, .. } = *self;
        let mut perception = Perception { body, around, player_distance, path, blocker };
        for sense in wanted {
            let is_stale = self.is_beyond_horizon && is_costly(sense);
            if is_stale || !around.machine.senses.contains(&sense) {
                measured[sense] = perception.measure(sense);
            }
        }
        measured
    }

    /// `path` is passed in since a trace brings its own.
    #[inline(always)]
    pub fn decide(&mut self, around: &Surroundings<'_>, path: PathStatus, trace: TraceLookup<'_>, dt: f32) {
        self.path = path;
        self.sense(around, trace, around.tuning.horizon);
        let machine = around.machine;
        self.remembered.copy_from(&self.memory, machine);
        self.body.begin_tick();
        let steps = if self.is_beyond_horizon { &machine.afar.ticks[self.memory.state] } else { &machine.tick };
        let tick = Tick::new(machine, around.values(), &mut self.measured, &mut self.memory, &mut self.switches, dt);
        tick.walk(steps, &mut Obeying { body: &mut self.body, around, trace });
    }

    /// Decides on senses that are given and not measured. With `start`, it first starts afresh on those.
    pub fn decide_on(&mut self, around: &Surroundings<'_>, start: Option<Senses>, senses: Senses, dt: f32) {
        if let Some(mut start) = start {
            self.memory = brain::start(around.machine, around.values(), &mut start, &mut ());
        }
        self.measured = senses;
        self.is_beyond_horizon = false;
        self.remembered = self.memory;
        self.player_distance = self.position().distance(around.player.position);
        self.body.begin_tick();
        let listener = &mut Unmeasured(Obeying { body: &mut self.body, around, trace: None });
        let machine = around.machine;
        self.switches = brain::tick(machine, around.values(), &mut self.measured, &mut self.memory, dt, listener);
    }

    #[inline(always)]
    fn sense(&mut self, around: &Surroundings<'_>, trace: TraceLookup<'_>, horizon: f32) {
        self.player_distance = self.position().distance(around.player.position);
        let is_far = self.player_distance - around.player_radius > horizon;
        self.is_beyond_horizon = is_far;
        if let Some(figure) = trace {
            take_from_trace(&mut self.body, around.machine, figure);
        }
        let Self { body, measured, player_distance, path, blocker, .. } = self;
        let mut perception =
            Perception { body, around, player_distance: *player_distance, path: *path, blocker: *blocker };
        let needed = if is_far { &around.machine.afar.senses } else { &around.machine.senses };
        for &sense in needed {
            measured[sense] = logged(sense, trace).unwrap_or_else(|| perception.measure(sense));
        }
        *blocker = perception.blocker;
    }

    /// For a tick in which it takes no decision.
    pub fn rest(&mut self) {
        self.switches.clear();
        self.remembered = self.memory;
        self.body.is_firing = false;
        self.body.orders = Orders::default();
    }
}
