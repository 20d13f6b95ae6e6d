//! The kinds of fault, and the causes of each.

/// What a fault looks like to a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Flicker,
    Loop,
    NoMargin,
    StaleTimer,
    EndlessChase,
    Stuck,
    MissedStrike,
    UnreachableState,
    DeadRule,
    SkippedWaypoint,
    Thrash,
    SightThroughWall,
    SafeSpot,
    UnusedParameter,
    UnsetTarget,
    BadNumber,
    Disagreement,
    Expectation,
    Level,
}

impl Kind {
    /// As JSON spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Flicker => "flicker",
            Self::Loop => "loop",
            Self::NoMargin => "no_margin",
            Self::StaleTimer => "stale_timer",
            Self::EndlessChase => "endless_chase",
            Self::Stuck => "stuck",
            Self::MissedStrike => "missed_strike",
            Self::UnreachableState => "unreachable_state",
            Self::DeadRule => "dead_rule",
            Self::SkippedWaypoint => "skipped_waypoint",
            Self::Thrash => "thrash",
            Self::SightThroughWall => "sight_through_wall",
            Self::SafeSpot => "safe_spot",
            Self::UnusedParameter => "unused_parameter",
            Self::UnsetTarget => "unset_target",
            Self::BadNumber => "bad_number",
            Self::Disagreement => "disagreement",
            Self::Expectation => "expectation",
            Self::Level => "level",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    BothHold,
    WithinTick,
    Blip,
    Leash,
    /// Fast switching brought on by the chaser's own movement.
    Jitter,
    /// Fast switching brought on by small moves of the player.
    Chatter,
    /// Fast switching that timers only just slow down.
    Swap,
    /// Inside one state.
    Wavers,
    /// At one range, as the player moves steadily.
    Twitch,
    /// A chase that an event began is ended at once.
    Dropped,
    BetweenShots,
    /// Seen in a log or a real game, whose rules are not known.
    Observed,
    YoYo,
    OwnMove,
    SlowCycle,
    NoMargin,
    StaleTimer,
    NoWayOut,
    NoExit,
    Unshakeable,
    Renewed,
    Deaf,
    NeverLands,
    NeverResumes,
    StaleDestination,
    Stranded,
    NeverStarts,
    OffRoute,
    FacesWall,
    CutOff,
    Frozen,
    FallsShort,
    NoWayIn,
    DeadRule,
    Parked,
    Circling,
    Unreachable,
    Blocked,
    Jam,
    Skipped,
    Thrash,
    SeesThrough,
    OutOfReach,
    NoReply,
    Unused,
    UnsetTarget,
    BadSum,
    Disagreement,
    Unmet,
    Level,
}

impl Cause {
    /// The broad kind, the exact cause as JSON spells it, and a title.
    fn words(self) -> (Kind, &'static str, &'static str) {
        match self {
            Self::BothHold => (Kind::Flicker, "both_rules_hold", "Flicker"),
            Self::WithinTick => (Kind::Flicker, "within_tick", "Flicker inside a tick"),
            Self::Blip => (Kind::Flicker, "blip", "Repeating blip"),
            Self::Leash => (Kind::Flicker, "leash", "Flicker at the leash"),
            Self::Jitter => (Kind::Flicker, "own_move", "Flicker from its own move"),
            Self::Chatter => (Kind::Flicker, "no_margin", "Flicker on a threshold"),
            Self::Swap => (Kind::Flicker, "quick_swap", "Quick swapping"),
            Self::Wavers => (Kind::Flicker, "inside_state", "Flicker inside a state"),
            Self::Twitch => (Kind::Flicker, "twitch", "Twitching at one range"),
            Self::Dropped => (Kind::Flicker, "dropped_chase", "Drops the chase at once"),
            Self::BetweenShots => (Kind::Flicker, "between_attacks", "A chase between attacks"),
            Self::Observed => (Kind::Flicker, "observed", "Flicker"),
            Self::YoYo => (Kind::Loop, "leash", "Yo-yo at the leash"),
            Self::OwnMove => (Kind::Loop, "own_move", "Breaks its own chase"),
            Self::SlowCycle => (Kind::Loop, "slow_cycle", "Slow loop"),
            Self::NoMargin => (Kind::NoMargin, "no_margin", "No margin"),
            Self::StaleTimer => (Kind::StaleTimer, "stale_timer", "Stale timer"),
            Self::NoWayOut => (Kind::EndlessChase, "no_way_out", "No way out of the chase"),
            Self::NoExit => (Kind::Stuck, "no_way_out", "No way out"),
            Self::Unshakeable => (Kind::EndlessChase, "unshakeable", "Cannot be shaken off"),
            Self::Renewed => (Kind::EndlessChase, "renewed_leash", "A leash that keeps being renewed"),
            Self::Deaf => (Kind::Stuck, "never_notices_again", "Never notices the player again"),
            Self::NeverLands => (Kind::MissedStrike, "never_lands", "A wind-up that never lands"),
            Self::NeverResumes => (Kind::Stuck, "never_resumes", "Halted for good"),
            Self::StaleDestination => (Kind::Stuck, "stale_destination", "Keeps an old destination"),
            Self::Stranded => (Kind::Stuck, "stranded", "Stranded after a chase"),
            Self::NeverStarts => (Kind::Stuck, "never_starts_route", "Never starts its route"),
            Self::OffRoute => (Kind::Stuck, "never_resumes_route", "Never takes up its route again"),
            Self::FacesWall => (Kind::Stuck, "faces_wall", "Calms down facing a wall"),
            Self::CutOff => (Kind::Stuck, "no_path_to_player", "No path to the player"),
            Self::Frozen => (Kind::Stuck, "attacks_once", "Freezes after an attack"),
            Self::FallsShort => (Kind::Loop, "falls_short", "Gives up before it gets there"),
            Self::NoWayIn => (Kind::UnreachableState, "no_way_in", "No way in"),
            Self::DeadRule => (Kind::DeadRule, "dead_rule", "A switch that never fires"),
            Self::Parked => (Kind::Stuck, "parked", "Parked at a waypoint"),
            Self::Circling => (Kind::Stuck, "circling", "Circling"),
            Self::Unreachable => (Kind::Stuck, "unreachable", "Unreachable goal"),
            Self::Blocked => (Kind::Stuck, "blocked", "Stuck at a wall"),
            Self::Jam => (Kind::Stuck, "jam", "Jammed"),
            Self::Skipped => (Kind::SkippedWaypoint, "stale_remaining", "Skipped waypoint"),
            Self::Thrash => (Kind::Thrash, "destination_thrash", "Destination thrash"),
            Self::SeesThrough => (Kind::SightThroughWall, "walk_only_cell", "Sight through a wall"),
            Self::OutOfReach => (Kind::SafeSpot, "out_of_reach", "A safe spot"),
            Self::NoReply => (Kind::SafeSpot, "no_reply", "Can be shot with no reply"),
            Self::Unused => (Kind::UnusedParameter, "unused_parameter", "A slider that does nothing"),
            Self::UnsetTarget => (Kind::UnsetTarget, "unset_target", "A place that is never set"),
            Self::BadSum => (Kind::BadNumber, "bad_number", "A sum that goes wrong"),
            Self::Disagreement => (Kind::Disagreement, "disagreement", "Differs from the trace"),
            Self::Unmet => (Kind::Expectation, "expectation", "Expectation not met"),
            Self::Level => (Kind::Level, "level", "Level problem"),
        }
    }

    pub fn kind(self) -> Kind {
        self.words().0
    }

    pub fn name(self) -> &'static str {
        self.words().1
    }

    pub fn title(self) -> &'static str {
        self.words().2
    }

    pub fn is_flicker(self) -> bool {
        self.kind() == Kind::Flicker
    }

    /// Whether it is a flicker or a loop.
    pub fn is_cycle(self) -> bool {
        matches!(self.kind(), Kind::Flicker | Kind::Loop)
    }

    /// Whether it stands for ever, for want of an order.
    pub fn is_stall(self) -> bool {
        use Cause::{FacesWall, NeverResumes, NeverStarts, OffRoute, StaleDestination, Stranded};
        matches!(self, NeverResumes | StaleDestination | Stranded | NeverStarts | OffRoute | FacesWall)
    }

    pub fn may_have_cure(self) -> bool {
        self.is_cycle() && self != Self::Observed
            || self.is_stall()
            || matches!(self, Self::NoMargin | Self::StaleTimer | Self::Circling | Self::Skipped | Self::NeverLands)
    }

    /// Whether the remedy is a search state.
    pub fn calls_for_search(self) -> bool {
        matches!(self, Self::Unshakeable | Self::NoWayOut)
    }
}
