//! What a chaser can sense: the words that conditions may use besides a preset's own.

use crate::support::unit::Unit;
use std::ops::{Index, IndexMut};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sense {
    Distance,
    Gap,
    Angle,
    LineOfSight,
    Remaining,
    PathPending,
    PathPartial,
    Ammo,
    WasHit,
    HomeDistance,
    WaypointDistance,
    SpotDistance,
    LastSeenDistance,
    PlayerHomeDistance,
    /// Kept by the brain, since it changes within a tick.
    TimeInState,
}

/// One tick's readings. A yes-or-no sense reads 1 or 0.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Senses([f32; Sense::ALL.len()]);

impl Sense {
    pub const ALL: [Self; 15] = [
        Self::Distance,
        Self::Gap,
        Self::Angle,
        Self::LineOfSight,
        Self::Remaining,
        Self::PathPending,
        Self::PathPartial,
        Self::Ammo,
        Self::WasHit,
        Self::HomeDistance,
        Self::WaypointDistance,
        Self::SpotDistance,
        Self::LastSeenDistance,
        Self::PlayerHomeDistance,
        Self::TimeInState,
    ];

    fn facts(self) -> (&'static str, Unit, &'static str) {
        use Unit::{Count, Degrees, Metres, Seconds, Switch};
        match self {
            Self::Distance => ("distance", Metres, "From the chaser's centre to the player's"),
            Self::Gap => {
                ("gap", Metres, "From the chaser's centre to the player's surface, as a sphere check measures")
            }
            Self::Angle => ("angle", Degrees, "Between the chaser's facing and the player, from 0 to 180"),
            Self::LineOfSight => ("line_of_sight", Switch, "Nothing that blocks sight lies between chaser and player"),
            Self::Remaining => ("remaining", Metres, "Path left to the destination set on an earlier tick"),
            Self::PathPending => ("path_pending", Switch, "A new path was asked for and has not arrived"),
            Self::PathPartial => ("path_partial", Switch, "The destination cannot be reached"),
            Self::Ammo => ("ammo", Count, "Bullets that are not in flight"),
            Self::WasHit => ("was_hit", Switch, "A bullet hit the chaser on the last tick"),
            Self::HomeDistance => ("home_distance", Metres, "Straight from the chaser to where it started"),
            Self::WaypointDistance => ("waypoint_distance", Metres, "Straight from the chaser to its waypoint"),
            Self::SpotDistance => ("spot_distance", Metres, "Straight from the chaser to its roam spot"),
            Self::LastSeenDistance => {
                ("last_seen_distance", Metres, "Straight to where a rule last remembered the player, or else home")
            }
            Self::PlayerHomeDistance => {
                ("player_home_distance", Metres, "Straight from the player to the chaser's home")
            }
            Self::TimeInState => ("time_in_state", Seconds, "Since the last switch"),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub fn unit(self) -> Unit {
        self.facts().1
    }

    pub fn doc(self) -> &'static str {
        self.facts().2
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|sense| sense.name() == name)
    }

    /// Whether it is kept up on every tick, even for rules that never read it.
    pub fn is_always_known(self) -> bool {
        use Sense::{Distance, Gap, PathPartial, PathPending, Remaining, TimeInState};
        matches!(self, Distance | Gap | Remaining | PathPending | PathPartial | TimeInState)
    }

    pub fn is_of_player(self) -> bool {
        matches!(self, Self::Distance | Self::Gap | Self::Angle | Self::LineOfSight | Self::PlayerHomeDistance)
    }
}

impl Senses {
    pub fn holds(&self, sense: Sense) -> bool {
        self[sense] != 0.0
    }
}

impl Index<Sense> for Senses {
    type Output = f32;

    fn index(&self, sense: Sense) -> &f32 {
        &self.0[sense as usize]
    }
}

impl IndexMut<Sense> for Senses {
    fn index_mut(&mut self, sense: Sense) -> &mut f32 {
        &mut self.0[sense as usize]
    }
}
