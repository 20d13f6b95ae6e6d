//! The places that a chaser can go to, face and measure from.

use super::setting::Part;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    Player,
    Ahead,
    Waypoint,
    Spot,
    Home,
    LastSeen,
}

impl Target {
    pub const ALL: [Self; 6] = [Self::Player, Self::Ahead, Self::Waypoint, Self::Spot, Self::Home, Self::LastSeen];

    /// In a sentence, and in C#.
    fn spellings(self) -> (&'static str, &'static str) {
        match self {
            Self::Player => ("the player", "player.position"),
            Self::Ahead => ("where the player is heading", "Ahead()"),
            Self::Waypoint => ("the waypoint", "Waypoint()"),
            Self::Spot => ("the roam spot", "spot"),
            Self::Home => ("home", "home"),
            Self::LastSeen => ("the last-seen point", "lastSeen"),
        }
    }

    pub fn phrase(self) -> &'static str {
        self.spellings().0
    }

    pub fn csharp(self) -> &'static str {
        self.spellings().1
    }

    /// The settings that place it.
    pub fn part(self) -> Option<Part> {
        (self == Self::Ahead).then_some(Part::Ahead)
    }

    /// For a place that is the chaser's home until an effect sets it: where that effect belongs.
    pub fn where_to_set(self) -> Option<&'static str> {
        match self {
            Self::Spot => Some("before it goes there"),
            Self::LastSeen => Some("to the chase's action"),
            _ => None,
        }
    }
}
