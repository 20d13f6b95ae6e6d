//! All that a chaser can know of the world.

use super::pose::Pose;
use super::setup::{ChaserTuning, Setup, Tuning, clamped_setting};
use crate::rules::{Machine, Setting};
use crate::support::math;
use crate::world::nav::Nav;
use crate::world::stage::{Cell, ChaserId, Grid, Hit, Stage, Stop};
use glam::Vec2;

#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub stage: &'a Stage,
    pub chaser: ChaserId,
    pub grid: &'a Grid,
    pub nav: &'a Nav,
    pub machine: &'a Machine,
    pub tuning: &'a ChaserTuning,
    pub route: &'a [Vec2],
    pub is_route_shared: bool,
    pub player: Pose,
    pub player_radius: f32,
}

impl<'a> Surroundings<'a> {
    #[inline]
    pub fn of(setup: &'a Setup, tuning: &'a Tuning, player: Pose, chaser: ChaserId) -> Self {
        Self {
            stage: &setup.stage,
            chaser,
            grid: &setup.stage.grid,
            nav: &setup.nav,
            machine: &setup.machines[chaser],
            tuning: &tuning.chasers[chaser],
            route: setup.stage.route_of(chaser),
            is_route_shared: setup.stage.chasers[chaser].route.is_empty() && setup.machines.len() > 4,
            player,
            player_radius: tuning.player.radius,
        }
    }

    #[inline]
    pub fn setting(&self, setting: Setting) -> f32 {
        clamped_setting(self.machine.setting(setting).value(self.values()))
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
        self.grid.sight_blocker(eye, self.player.position, self.player_radius)
    }

    /// The ray along the player's facing: where it ends, whether it hit a wall, and the `Ahead` target.
    #[inline(never)]
    pub fn look_ahead(&self) -> (Vec2, bool, Vec2) {
        let from = self.player.position;
        let direction = math::direction(self.player.heading);
        let range = self.setting(Setting::AheadRange);
        match self.grid.cast(from, direction, range, Cell::blocks_sight) {
            Some(Hit { distance, .. }) => {
                let short_by = self.setting(Setting::ShortBy);
                (from + direction * distance, true, from + direction * (distance - short_by))
            }
            None => (from + direction * range, false, from),
        }
    }
}
