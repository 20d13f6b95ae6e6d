//! A chaser's body: it carries out each action that `rules::effect` declares, and moves as it was told.

use super::agent::{Agent, Drive};
use super::guns::Gun;
use super::pose::Pose;
use super::setup::{ChaserTuning, Motor};
use super::surroundings::Surroundings;
use crate::rules::{Action, Setting, Target};
use crate::support::math;
use crate::support::random::Random;
use crate::world::nav::{Demand, Nav};
use glam::Vec2;

#[derive(Clone, Debug)]
pub struct Body {
    pub agent: Agent,
    pub home: Vec2,
    /// A position in its route.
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
    pub was_hit: bool,
    /// How far it moved in the last tick.
    pub stride: Vec2,
    random: Random,
}

impl Body {
    pub fn new(pose: Pose, random: Random) -> Self {
        Self {
            agent: Agent::new(pose.position, pose.heading),
            home: pose.position,
            waypoint: 0,
            spot: pose.position,
            is_spot_settled: false,
            last_seen: pose.position,
            target: None,
            heading_to: None,
            facing: None,
            is_firing: false,
            gun: Gun::default(),
            was_hit: false,
            stride: Vec2::ZERO,
            random,
        }
    }

    /// Forgets whatever lasts for one tick.
    #[inline]
    pub fn begin_tick(&mut self) {
        self.heading_to = None;
        self.facing = None;
        self.is_firing = false;
        self.was_hit = false;
    }

    /// Apart from the brain's loop, or the compiler loads what every kind of action needs before the first is read.
    #[inline(never)]
    pub fn carry_out(&mut self, action: Action, around: &Surroundings<'_>) {
        match action {
            Action::GoTo(target) => self.walk_to(target, around),
            Action::HeadTo(target) => {
                self.agent.forget_destination();
                (self.target, self.heading_to) = (Some(target), Some(self.point_of(target, around)));
            }
            Action::Face(target) => self.facing = Some(self.point_of(target, around)),
            Action::Remember => self.last_seen = around.player.position,
            Action::Halt => self.agent.is_halted = true,
            Action::Resume => self.agent.is_halted = false,
            Action::NextWaypoint => self.waypoint = (self.waypoint + 1) % around.route.len().max(1),
            Action::PickSpot => self.pick_spot(around),
            Action::Fire => self.is_firing = true,
        }
    }

    #[inline(always)]
    fn walk_to(&mut self, target: Target, around: &Surroundings<'_>) {
        let is_shared =
            matches!(target, Target::Player | Target::Ahead) || target == Target::Waypoint && around.is_route_shared;
        self.agent.go_to(self.point_of(target, around), if is_shared { Demand::Shared } else { Demand::Own });
        self.target = Some(target);
        self.heading_to = None;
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

    /// Prefers a spot that it can walk straight to, or it would push against a wall for ever.
    fn pick_spot(&mut self, around: &Surroundings<'_>) {
        let radius = around.setting(Setting::RoamRadius);
        let (at, home) = (self.position(), self.home);
        let mut tries = (0..16).map(|_| home + self.random.within(radius));
        self.spot = tries.find(|spot| around.nav.ground.is_clear(at, *spot)).unwrap_or(at);
        self.is_spot_settled = false;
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

    #[inline(always)]
    pub fn steer(&mut self, nav: &Nav, tuning: &ChaserTuning, speed: f32, dt: f32) {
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

    /// Is moved by another body, as part of this tick's stride.
    pub fn give_way(&mut self, nav: &Nav, step: Vec2) {
        let from = self.position();
        self.agent.shove(nav, step);
        self.stride += self.position() - from;
        if let Some(path) = &mut self.agent.path {
            path.moved_to(nav, self.agent.position, true);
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
