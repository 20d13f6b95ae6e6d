//! One chaser: it senses for its brain, and carries out what the brain decides.

use super::agent::{Agent, Drive, Readout};
use super::guns::Gun;
use super::setup::{ChaserTuning, Motor};
use super::world::Pose;
use crate::rules::brain::{
    Decision, Memory, {self},
};
use crate::rules::{Machine, Order, Sense, Senses, Target};
use crate::support::limits;
use crate::support::math::{self};
use crate::support::random::Random;
use crate::world::nav::{Demand, Nav};
use crate::world::stage::{Cell, Grid, Hit};
use glam::Vec2;

#[derive(Clone, Debug)]
pub struct Chaser {
    pub agent: Agent,
    pub home: Vec2,
    /// What this tick's decision saw. Senses that no rule reads are left at 0, but for `distance`, `gap` and the path's.
    pub senses: Senses,
    /// The memory that this tick's decision started from.
    pub remembered: Memory,
    pub memory: Memory,
    pub decision: Decision,
    pub waypoint: usize,
    pub spot: Vec2,
    /// In a replay, whether the spot is already the logged game's.
    pub is_spot_settled: bool,
    pub last_seen: Vec2,
    /// What the destination stands for.
    pub target: Option<Target>,
    /// Orders that last for one tick only.
    heading_to: Option<Vec2>,
    facing: Option<Vec2>,
    pub is_firing: bool,
    pub gun: Gun,
    pub damage_taken: f32,
    pub is_down: bool,
    pub was_hit: bool,
    pub is_touching: bool,
    /// Speed gained from deliveries.
    pub bonus_speed: f32,
    /// How far it moved in the last tick.
    pub stride: Vec2,
    random: Random,
}

/// All that a chaser can know of the world.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub grid: &'a Grid,
    pub nav: &'a Nav,
    pub machine: &'a Machine,
    pub tuning: &'a ChaserTuning,
    pub route: &'a [Vec2],
    pub is_route_shared: bool,
    pub player: Pose,
    pub player_radius: f32,
}

impl Surroundings<'_> {
    pub fn values(&self) -> &[f32] {
        &self.tuning.values
    }

    /// What stops a look from `eye` to the player.
    pub fn sight_blocker(&self, eye: Vec2) -> Option<Hit> {
        self.grid.sight_blocker(eye, self.player.position, self.player_radius)
    }

    /// The ray along the player's facing: where it ends, whether it hit a wall, and the `Ahead` target.
    #[inline(never)]
    pub fn look_ahead(&self) -> (Vec2, bool, Vec2) {
        let settings = &self.machine.settings;
        let from = self.player.position;
        let direction = math::direction(self.player.heading);
        let range = clamped_setting(settings.ahead_range.value(self.values()));
        match self.grid.cast(from, direction, range, Cell::blocks_sight) {
            Some(Hit { distance, .. }) => {
                let short_by = clamped_setting(settings.ahead_short_by.value(self.values()));
                (from + direction * distance, true, from + direction * (distance - short_by))
            }
            None => (from + direction * range, false, from),
        }
    }
}

/// A setting is arithmetic on sliders, so it can come out negative, infinite or not a number.
#[inline]
pub fn clamped_setting(setting: f32) -> f32 {
    if setting > 0.0 { setting.min(limits::VALUE) } else { 0.0 }
}

impl Chaser {
    pub fn new(pose: Pose, random: Random, around: &Surroundings<'_>) -> Self {
        let memory = Memory::at_start(around.machine);
        let mut chaser = Self {
            agent: Agent::new(pose.position, pose.heading),
            home: pose.position,
            senses: Senses::default(),
            remembered: memory,
            memory,
            decision: Decision::default(),
            waypoint: 0,
            spot: pose.position,
            is_spot_settled: false,
            last_seen: pose.position,
            target: None,
            heading_to: None,
            facing: None,
            is_firing: false,
            gun: Gun::default(),
            damage_taken: 0.0,
            is_down: false,
            was_hit: false,
            is_touching: false,
            bonus_speed: 0.0,
            stride: Vec2::ZERO,
            random,
        };
        for order in &around.machine.on_start {
            chaser.obey(*order, around);
        }
        chaser.agent.serve_path(around.nav, around.tuning.path_delay);
        chaser
    }

    pub fn position(&self) -> Vec2 {
        self.agent.position
    }

    /// As asked for, before any snapping.
    pub fn destination(&self) -> Option<Vec2> {
        self.heading_to.or(self.agent.destination())
    }

    #[inline(always)]
    pub fn point_of(&self, target: Target, around: &Surroundings<'_>) -> Vec2 {
        match target {
            Target::Player => around.player.position,
            Target::Ahead => around.look_ahead().2,
            Target::Waypoint => around.route.get(self.waypoint).copied().unwrap_or(self.home),
            Target::Spot => self.spot,
            Target::Home => self.home,
            Target::LastSeen => self.last_seen,
        }
    }

    pub fn pool_size(around: &Surroundings<'_>) -> usize {
        clamped_setting(around.machine.settings.pool_size.value(around.values())) as usize
    }

    /// Measures what the rules read. The readout is passed in since a trace brings its own.
    #[inline(always)]
    fn sense(&mut self, around: &Surroundings<'_>, path: Readout) {
        let distance = self.position().distance(around.player.position);
        let senses = &mut self.senses;
        senses[Sense::Distance] = distance;
        senses[Sense::Gap] = distance - around.player_radius;
        senses[Sense::Remaining] = path.remaining;
        senses[Sense::PathPending] = path.is_pending.into();
        senses[Sense::PathPartial] = path.is_partial.into();
        for &sense in around.machine.further_senses() {
            self.senses[sense] = self.measure(sense, around);
        }
    }

    /// This tick's senses, those that no rule reads too.
    pub fn every_sense(&self, around: &Surroundings<'_>) -> Senses {
        let mut senses = self.senses;
        for sense in Sense::ALL.into_iter().filter(|sense| !around.machine.reads(*sense)) {
            senses[sense] = self.measure(sense, around);
        }
        senses[Sense::TimeInState] = self.memory.time_in_state;
        senses
    }

    #[inline(never)]
    fn measure(&self, sense: Sense, around: &Surroundings<'_>) -> f32 {
        let (at, player) = (self.position(), around.player.position);
        match sense {
            Sense::Angle => math::angle_to(self.agent.heading, player - at),
            Sense::LineOfSight => around.sight_blocker(at).is_none().into(),
            Sense::Ammo => self.gun.ammo(Self::pool_size(around)) as f32,
            Sense::WasHit => self.was_hit.into(),
            Sense::HomeDistance => at.distance(self.home),
            Sense::WaypointDistance => at.distance(self.point_of(Target::Waypoint, around)),
            Sense::SpotDistance => at.distance(self.spot),
            Sense::LastSeenDistance => at.distance(self.last_seen),
            Sense::PlayerHomeDistance => player.distance(self.home),
            Sense::Distance
            | Sense::Gap
            | Sense::Remaining
            | Sense::PathPending
            | Sense::PathPartial
            | Sense::TimeInState => self.senses[sense],
        }
    }

    #[inline(always)]
    pub fn decide(&mut self, around: &Surroundings<'_>, path: Readout, dt: f32) {
        self.sense(around, path);
        self.remembered = self.memory;
        self.heading_to = None;
        self.facing = None;
        self.is_firing = false;
        self.was_hit = false;
        let decision = brain::think(around.machine, around.values(), &self.senses, &mut self.memory, dt);
        self.decision = decision;
        for orders in decision.orders(around.machine) {
            for order in orders {
                self.obey(*order, around);
            }
        }
    }

    /// For a tick in which it takes no decision.
    pub fn rest(&mut self) {
        (self.decision, self.remembered, self.is_firing) = (Decision::default(), self.memory, false);
    }

    /// Apart from its loop, or the compiler loads what every kind of order needs before the first is read.
    #[inline(never)]
    fn obey(&mut self, order: Order, around: &Surroundings<'_>) {
        match order {
            Order::GoTo(target) => {
                let demand = if matches!(target, Target::Player | Target::Ahead)
                    || target == Target::Waypoint && around.is_route_shared
                {
                    Demand::Shared
                } else {
                    Demand::Own
                };
                self.agent.go_to(self.point_of(target, around), demand);
                self.target = Some(target);
                self.heading_to = None;
            }
            Order::HeadTo(target) => {
                self.agent.forget_destination();
                (self.target, self.heading_to) = (Some(target), Some(self.point_of(target, around)));
            }
            Order::Face(target) => self.facing = Some(self.point_of(target, around)),
            Order::Halt => self.agent.is_halted = true,
            Order::Resume => self.agent.is_halted = false,
            Order::NextWaypoint => self.waypoint = (self.waypoint + 1) % around.route.len().max(1),
            Order::PickSpot => self.pick_spot(around),
            Order::Remember => self.last_seen = around.player.position,
            Order::Fire => self.is_firing = true,
            Order::Set(_) | Order::Clear(_) | Order::Reset(_) => {}
        }
    }

    /// Prefers a spot that it can walk straight to, or it would push against a wall for ever.
    fn pick_spot(&mut self, around: &Surroundings<'_>) {
        let radius = clamped_setting(around.machine.settings.roam_radius.value(around.values()));
        let (at, home) = (self.position(), self.home);
        let mut tries = (0..16).map(|_| home + self.random.within(radius));
        self.spot = tries.find(|spot| around.nav.ground.is_clear(at, *spot)).unwrap_or(at);
    }

    /// Puts a logged game's own random pick in place of ours.
    pub fn adopt_spot(&mut self, spot: Vec2) {
        (self.spot, self.is_spot_settled) = (spot, true);
        match &mut self.heading_to {
            Some(point) => *point = spot,
            None if self.agent.destination().is_some() => self.agent.go_to(spot, Demand::Own),
            None => {}
        }
    }

    /// Takes a pose from a trace. Paths are kept up from the nearest ground, since an engine's may reach further.
    pub fn place(&mut self, nav: &Nav, pose: Pose, path_delay: u32) {
        self.stride = pose.position - self.position();
        self.agent.position = nav.ground.snap(self.position());
        self.agent.serve_path(nav, path_delay);
        if let Some(path) = &mut self.agent.path {
            path.moved_to(nav, nav.ground.snap(pose.position), true);
        }
        self.agent.position = pose.position;
        self.agent.heading = pose.heading;
    }

    #[inline]
    pub fn top_speed(&self, tuning: &ChaserTuning) -> f32 {
        tuning.motor.speeds[self.memory.state] + self.bonus_speed
    }

    #[inline(always)]
    pub fn steer(&mut self, nav: &Nav, tuning: &ChaserTuning, dt: f32) {
        let speed = self.top_speed(tuning);
        if let Some(point) = self.heading_to {
            return self.agent.head_to(point, if self.agent.is_halted { 0.0 } else { speed }, dt);
        }
        let Motor { acceleration, brakes, .. } = tuning.motor;
        self.agent.serve_path(nav, tuning.path_delay);
        self.agent.steer(Drive { speed, acceleration, brakes }, dt);
    }

    #[inline(always)]
    pub fn travel(&mut self, nav: &Nav, dt: f32) {
        let from = self.position();
        self.agent.travel(nav, dt);
        self.stride = self.position() - from;
        if self.heading_to.is_some() {
            // A straight move has no run-up, and no run-out either.
            self.agent.velocity = Vec2::ZERO;
        }
    }

    #[inline(always)]
    pub fn turn(&mut self, motor: &Motor, dt: f32) {
        // The last hair's breadth of a stop has no direction worth facing.
        let travel = if self.agent.velocity.length_squared() > 1e-4 { self.agent.velocity } else { Vec2::ZERO };
        let wanted = self.facing.or(self.heading_to).map_or(travel, |point| point - (self.position() - self.stride));
        let most = motor.turn_rate.map_or(180.0, |rate| rate * dt);
        self.agent.heading = math::turned_toward(self.agent.heading, wanted, most);
    }
}
