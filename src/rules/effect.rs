//! What a rule can do. Each action is declared here once, and carried out in `world::sim::body`.
//!
//! Everything else asks a declaration what kind of action it is, and never which one.

use super::setting::Part;
use super::target::Target;
use serde::{Deserialize, Serialize};

/// In `phrase` and `csharp`, `{}` stands for the target.
pub struct Declaration {
    phrase: &'static str,
    doc: &'static str,
    kind: Kind,
    /// The settings that it reads.
    part: Option<Part>,
    /// A statement. It may name the pieces in `helpers.cs.txt`.
    csharp: &'static str,
}

/// What an action achieves, which is how the checks know what a rule is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Moves to its target by a path.
    Walks,
    /// Moves straight at its target.
    Steers,
    Turns,
    /// Stops or starts the legs, and keeps the destination.
    Brakes,
    /// Moves a place on to the next of its kind.
    Advances(Target),
    /// Moves a place to something that was noticed.
    Marks(Target),
    Attacks,
}

/// What an [`Effect`] comes to.
pub enum Meaning<'a> {
    Action(Action),
    Flag(&'a str, bool),
    ResetTimer(&'a str),
}

macro_rules! actions {
    (
        with_target { $($aimed:ident { $($aimed_field:ident: $aimed_value:expr,)* })* }
        alone { $($plain:ident { $($field:ident: $value:expr,)* })* }
    ) => {
        /// Something that the body does.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Action { $($aimed(Target),)* $($plain,)* }

        /// An action as a preset writes it, or a change to a flag or a timer.
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        pub enum Effect { $($aimed(Target),)* $($plain,)* Set(String), Clear(String), Reset(String) }

        impl Action {
            /// Each with every target.
            pub fn all() -> Vec<Self> {
                [$(&Target::ALL.map(Self::$aimed)[..],)* &[$(Self::$plain),*]].concat()
            }

            fn declaration(self) -> &'static Declaration {
                match self {
                    $(Self::$aimed(_) => &Declaration { $($aimed_field: $aimed_value,)* },)*
                    $(Self::$plain => &Declaration { $($field: $value,)* },)*
                }
            }

            pub fn target(self) -> Option<Target> {
                if let $(Self::$aimed(target))|* = self { Some(target) } else { None }
            }

            pub fn written(self) -> Effect {
                match self {
                    $(Self::$aimed(target) => Effect::$aimed(target),)*
                    $(Self::$plain => Effect::$plain,)*
                }
            }
        }

        impl Effect {
            pub fn meaning(&self) -> Meaning<'_> {
                match self {
                    $(Self::$aimed(target) => Meaning::Action(Action::$aimed(*target)),)*
                    $(Self::$plain => Meaning::Action(Action::$plain),)*
                    Self::Set(flag) => Meaning::Flag(flag, true),
                    Self::Clear(flag) => Meaning::Flag(flag, false),
                    Self::Reset(timer) => Meaning::ResetTimer(timer),
                }
            }
        }
    };
}

actions! {
    with_target {
        GoTo {
            phrase: "go to {}",
            doc: "Walks there by a path, until it is told otherwise",
            kind: Kind::Walks,
            part: None,
            csharp: "GoTo({});",
        }
        HeadTo {
            phrase: "head straight for {}",
            doc: "Moves straight there for this tick, with no path and no run-up",
            kind: Kind::Steers,
            part: None,
            csharp: "HeadTo({});",
        }
        Face {
            phrase: "face {}",
            doc: "Turns toward it for this tick",
            kind: Kind::Turns,
            part: None,
            csharp: "facing = {};",
        }
    }
    alone {
        Remember {
            phrase: "remember where the player is",
            doc: "Moves the last-seen point to where the player is now",
            kind: Kind::Marks(Target::LastSeen),
            part: None,
            csharp: "lastSeen = player.position;",
        }
        Halt {
            phrase: "halt",
            doc: "Slows to a stop, and keeps its path",
            kind: Kind::Brakes,
            part: None,
            csharp: "agent.isStopped = true;",
        }
        Resume {
            phrase: "resume",
            doc: "Walks on after a halt",
            kind: Kind::Brakes,
            part: None,
            csharp: "agent.isStopped = false;",
        }
        NextWaypoint {
            phrase: "take the next waypoint",
            doc: "Makes the next point of its route the waypoint. It still has to go there",
            kind: Kind::Advances(Target::Waypoint),
            part: None,
            csharp: "waypoint = (waypoint + 1) % Mathf.Max(1, route.Length);",
        }
        PickSpot {
            phrase: "pick a roam spot",
            doc: "Chooses a random spot near its home. It still has to go there",
            kind: Kind::Advances(Target::Spot),
            part: Some(Part::Roam),
            csharp: "PickSpot();",
        }
        Fire {
            phrase: "fire",
            doc: "Shoots along its facing, if it has a bullet",
            kind: Kind::Attacks,
            part: Some(Part::Gun),
            csharp: "firing = true;",
        }
    }
}

impl Action {
    pub fn kind(self) -> Kind {
        self.declaration().kind
    }

    /// Where it takes the chaser, by a path or straight.
    pub fn goal(self) -> Option<Target> {
        self.target().filter(|_| matches!(self.kind(), Kind::Walks | Kind::Steers))
    }

    pub fn sets(self, target: Target) -> bool {
        self.kind() == Kind::Advances(target) || self.kind() == Kind::Marks(target)
    }

    /// Whether it reads that part's settings, itself or for its target.
    pub fn needs(self, part: Part) -> bool {
        self.declaration().part == Some(part) || self.target().and_then(Target::part) == Some(part)
    }

    pub fn phrase(self) -> String {
        match self {
            Self::GoTo(Target::Home) => "go home".to_owned(),
            _ => self.declaration().phrase.replace("{}", self.target().map_or("", Target::phrase)),
        }
    }

    pub fn csharp(self) -> String {
        self.declaration().csharp.replace("{}", self.target().map_or("", Target::csharp))
    }
}

impl Effect {
    /// Every effect that a preset with these flags and timers could have, the usual ones first.
    pub fn choices<'a>(flags: impl Iterator<Item = &'a String>, timers: impl Iterator<Item = &'a String>) -> Vec<Self> {
        let (rare, usual): (Vec<Action>, Vec<Action>) =
            Action::all().into_iter().partition(|action| matches!(action.kind(), Kind::Steers | Kind::Turns));
        let mut choices: Vec<Self> = usual.into_iter().map(Action::written).collect();
        choices.extend(timers.cloned().map(Self::Reset));
        choices.extend(flags.flat_map(|flag| [Self::Set(flag.clone()), Self::Clear(flag.clone())]));
        choices.extend(rare.into_iter().map(Action::written));
        choices
    }

    /// The flag or timer that it changes.
    pub fn name_mut(&mut self) -> Option<&mut String> {
        if let Self::Set(name) | Self::Clear(name) | Self::Reset(name) = self { Some(name) } else { None }
    }

    pub fn doc(&self) -> &'static str {
        match self.meaning() {
            Meaning::Action(action) if action.target() == Some(Target::LastSeen) => {
                "That point is its home until a rule does \"remember where the player is\""
            }
            Meaning::Action(action) => action.declaration().doc,
            Meaning::Flag(_, true) => "Turns the flag on",
            Meaning::Flag(_, false) => "Turns the flag off",
            Meaning::ResetTimer(_) => "Puts the timer back to 0",
        }
    }

    pub fn phrase(&self) -> String {
        match self.meaning() {
            Meaning::Action(action) => action.phrase(),
            Meaning::Flag(flag, true) => format!("set {flag}"),
            Meaning::Flag(flag, false) => format!("clear {flag}"),
            Meaning::ResetTimer(timer) => format!("reset {timer}"),
        }
    }
}
