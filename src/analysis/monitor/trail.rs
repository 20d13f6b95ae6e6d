//! Where everyone stood at a change, and what a series of such changes says of who caused them.

use crate::world::sim::World;
use crate::world::stage::ChaserId;
use glam::Vec2;

/// A player who walks less than this between two changes, and less than this a second, is doing nothing.
const STILL_METRES: f32 = 0.3;
/// Changes that all come within this much of one range come at a threshold with no margin.
const SAME_RANGE: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Mark {
    pub tick: u32,
    pub time: f64,
    /// By the player, since the start.
    pub walked: f32,
    pub player: Vec2,
    pub at: Vec2,
}

impl Mark {
    pub fn now(world: &World, index: ChaserId, walked: f32) -> Self {
        let (player, at) = (world.player.pose.position, world.chasers[index].position());
        Self { tick: world.tick, time: world.time, walked, player, at }
    }

    pub fn range(&self) -> f32 {
        self.at.distance(self.player)
    }

    pub fn is_still_since(&self, earlier: &Self) -> bool {
        self.walked - earlier.walked <= STILL_METRES * (self.time - earlier.time).min(1.0) as f32
    }

    /// Whether the player has kept to one direction, and so has undone nothing itself.
    pub fn is_steady_since(&self, earlier: &Self) -> bool {
        self.player.distance(earlier.player) >= 0.9 * (self.walked - earlier.walked)
    }

    pub fn first(&self) -> Option<(u32, f64)> {
        Some((self.tick, self.time))
    }
}

pub(super) fn are_at_one_range(marks: impl Iterator<Item = Mark>) -> bool {
    let (low, high) =
        marks.fold((f32::MAX, 0.0_f32), |(low, high), mark| (low.min(mark.range()), high.max(mark.range())));
    high - low < SAME_RANGE
}
