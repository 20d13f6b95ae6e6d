//! Measures each sense that `rules::sense` declares.

use super::agent::Readout;
use super::body::Body;
use super::surroundings::Surroundings;
use crate::rules::{Sense, Target};
use crate::support::math;

/// What a chaser has to go on in one tick.
pub struct Perception<'a> {
    pub body: &'a Body,
    pub around: &'a Surroundings<'a>,
    /// Worked out once, since nearly every chaser reads it.
    pub player_distance: f32,
    /// Its own agent's, or in a replay the trace's.
    pub path: Readout,
}

impl Perception<'_> {
    #[inline(always)]
    pub fn measure(&self, sense: Sense) -> f32 {
        let Self { body, around, player_distance, path } = *self;
        let (at, player) = (body.position(), around.player.position);
        match sense {
            Sense::Distance => player_distance,
            Sense::Gap => player_distance - around.player_radius,
            Sense::Angle => math::angle_to(body.agent.heading, player - at),
            Sense::LineOfSight => around.sight_blocker(at).is_none().into(),
            Sense::Remaining => path.remaining,
            Sense::PathPending => path.is_pending.into(),
            Sense::PathPartial => path.is_partial.into(),
            Sense::Ammo => body.gun.ammo(around.pool_size()) as f32,
            Sense::WasHit => body.was_hit.into(),
            Sense::HomeDistance => at.distance(body.home),
            Sense::WaypointDistance => at.distance(body.point_of(Target::Waypoint, around)),
            Sense::SpotDistance => at.distance(body.spot),
            Sense::LastSeenDistance => at.distance(body.last_seen),
            Sense::PlayerHomeDistance => player.distance(body.home),
            // The brain reads its own clock.
            Sense::TimeInState => 0.0,
        }
    }
}
