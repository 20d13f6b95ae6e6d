//! All that a chaser can know of the world.

use super::pose::Pose;
use super::setup::{ChaserTuning, Setup, Tuning, clamped_setting};
use crate::rules::{Machine, Setting};
use crate::support::math;
use crate::world::nav::Nav;
use crate::world::stage::{Cell, ChaserId, Hit, Stage, Stop};
use glam::Vec2;

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub stage: &'a Stage,
    pub chaser: ChaserId,
    pub nav: &'a Nav,
    pub machine: &'a Machine,
    pub tuning: &'a ChaserTuning,
    pub player: Pose,
    pub player_radius: f32,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn of(setup: &'a Setup, tuning: &'a Tuning, player: Pose, chaser: ChaserId) -> Self {
        Self {
            stage: &setup.stage,
            chaser,
            nav: &setup.nav,
            machine: &setup.machines[chaser],
            tuning: &tuning.chasers[chaser],
            player,
            player_radius: tuning.player.radius,
        }
    }

    #[inline]
    pub fn setting(&self, setting: Setting) -> f32 {
        clamped_setting(self.machine.setting(setting).value(self.values()))
    }

    pub fn route(&self) -> &'a [Vec2] {
        self.stage.route_of(self.chaser)
    }

    /// Whether so many walk the stage's own route that the way to each of its points is worth keeping.
    pub fn is_route_shared(&self) -> bool {
        self.stage.chasers[self.chaser].route.is_empty() && self.stage.chasers.len() > 4
    }

    pub fn stop(&self, waypoint: usize) -> Stop {
        self.stage.chasers[self.chaser].stop(waypoint)
    }

    pub fn pool_size(&self) -> usize {
        self.setting(Setting::PoolSize) as usize
    }

    pub fn values(&self) -> &[f32] {
        &self.tuning.values
    }

    /// What stops a look from `eye` to the player.
    pub fn sight_blocker(&self, eye: Vec2) -> Option<Hit> {
        self.stage.grid.sight_blocker(eye, self.player.position, self.player_radius)
    }

    /// The ray along the player's facing: where it ends, whether it hit a wall, and the `Ahead` target.
    #[inline(never)]
    pub fn look_ahead(&self) -> (Vec2, bool, Vec2) {
        let from = self.player.position;
        let direction = math::direction(self.player.heading);
        let range = self.setting(Setting::AheadRange);
        match self.stage.grid.cast(from, direction, range, Cell::blocks_sight) {
            Some(Hit { distance, .. }) => {
                let short_by = self.setting(Setting::ShortBy);
                (from + direction * distance, true, from + direction * (distance - short_by))
            }
            None => (from + direction * range, false, from),
        }
    }
}
