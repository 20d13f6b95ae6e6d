//! What a rule can do, and to which place.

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

/// Something that a rule does. Flags and timers go by `Name` in a file and by index in a [`super::Machine`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Effect<Name = String> {
    GoTo(Target),
    HeadTo(Target),
    Face(Target),
    Halt,
    Resume,
    NextWaypoint,
    PickSpot,
    Remember,
    Set(Name),
    Clear(Name),
    Reset(Name),
    Fire,
}

impl Target {
    pub const ALL: [Self; 6] = [Self::Player, Self::Ahead, Self::Waypoint, Self::Spot, Self::Home, Self::LastSeen];

    pub fn phrase(self) -> &'static str {
        match self {
            Self::Player => "the player",
            Self::Ahead => "where the player is heading",
            Self::Waypoint => "the waypoint",
            Self::Spot => "the roam spot",
            Self::Home => "home",
            Self::LastSeen => "the last-seen point",
        }
    }
}

impl Effect {
    pub fn doc(&self) -> &'static str {
        match self {
            Self::GoTo(Target::LastSeen) | Self::HeadTo(Target::LastSeen) | Self::Face(Target::LastSeen) => {
                "That point is its home until a rule does \"remember where the player is\""
            }
            Self::GoTo(_) => "Walks there by a path, until it is told otherwise",
            Self::HeadTo(_) => "Moves straight there for this tick, with no path and no run-up",
            Self::Face(_) => "Turns toward it for this tick",
            Self::Halt => "Slows to a stop, and keeps its path",
            Self::Resume => "Walks on after a halt",
            Self::NextWaypoint => "Makes the next point of its route the waypoint. It still has to go there",
            Self::PickSpot => "Chooses a random spot near its home. It still has to go there",
            Self::Remember => "Moves the last-seen point to where the player is now",
            Self::Set(_) => "Turns the flag on",
            Self::Clear(_) => "Turns the flag off",
            Self::Reset(_) => "Puts the timer back to 0",
            Self::Fire => "Shoots along its facing, if it has a bullet",
        }
    }

    pub fn phrase(&self) -> String {
        match self {
            Self::GoTo(Target::Home) => "go home".to_owned(),
            Self::GoTo(target) => format!("go to {}", target.phrase()),
            Self::HeadTo(target) => format!("head straight for {}", target.phrase()),
            Self::Face(target) => format!("face {}", target.phrase()),
            Self::Halt => "halt".to_owned(),
            Self::Resume => "resume".to_owned(),
            Self::NextWaypoint => "take the next waypoint".to_owned(),
            Self::PickSpot => "pick a roam spot".to_owned(),
            Self::Remember => "remember where the player is".to_owned(),
            Self::Set(flag) => format!("set {flag}"),
            Self::Clear(flag) => format!("clear {flag}"),
            Self::Reset(timer) => format!("reset {timer}"),
            Self::Fire => "fire".to_owned(),
        }
    }
}
