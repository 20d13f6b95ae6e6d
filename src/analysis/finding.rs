//! A fault that was found, and how to get to it.

use super::probe::Probe;
use crate::rules::EdgeId;
use crate::run::replay::Disagreement;
use crate::world::stage::ChaserId;
use glam::Vec2;
use std::sync::Arc;

const BEFORE_RULES: &str = " The rules: ";

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub cause: Cause,
    pub severity: Severity,
    /// In terms of the designer's own rules.
    pub message: Arc<str>,
    pub chaser: Option<ChaserId>,
    /// The state, timer or parameter that it is about, where the title alone would not say.
    pub subject: Option<String>,
    /// The transitions at fault.
    pub edges: Vec<EdgeId>,
    /// The first bad tick and its time, if it was seen in a run.
    pub first: Option<(u32, f64)>,
    /// How many separate times it was seen.
    pub count: usize,
    pub at: Option<Vec2>,
    /// The made-up run in which it was seen, if that was not the stage's own.
    pub probe: Option<Probe>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    Warning,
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
    YoYo,
    OwnMove,
    SlowCycle,
    NoMargin,
    StaleTimer,
    NoWayOut,
    NoExit,
    Unshakeable,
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
    Unused,
    UnsetTarget,
    BadSum,
    Disagreement,
    Unmet,
    Level,
}

impl Cause {
    /// The broad kind, the exact cause as JSON spells it, and a title.
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::BothHold => ("flicker", "both_rules_hold", "Flicker"),
            Self::WithinTick => ("flicker", "within_tick", "Flicker inside a tick"),
            Self::Blip => ("flicker", "blip", "Repeating blip"),
            Self::Leash => ("flicker", "leash", "Flicker at the leash"),
            Self::Jitter => ("flicker", "own_move", "Flicker from its own move"),
            Self::Chatter => ("flicker", "no_margin", "Flicker on a threshold"),
            Self::YoYo => ("loop", "leash", "Yo-yo at the leash"),
            Self::OwnMove => ("loop", "own_move", "Breaks its own chase"),
            Self::SlowCycle => ("loop", "slow_cycle", "Slow loop"),
            Self::NoMargin => ("no_margin", "no_margin", "No margin"),
            Self::StaleTimer => ("stale_timer", "stale_timer", "Stale timer"),
            Self::NoWayOut => ("endless_chase", "no_way_out", "No way out of the chase"),
            Self::NoExit => ("stuck", "no_way_out", "No way out"),
            Self::Unshakeable => ("endless_chase", "unshakeable", "Cannot be shaken off"),
            Self::NoWayIn => ("unreachable_state", "no_way_in", "No way in"),
            Self::DeadRule => ("dead_rule", "dead_rule", "A switch that never fires"),
            Self::Parked => ("stuck", "parked", "Parked at a waypoint"),
            Self::Circling => ("stuck", "circling", "Circling"),
            Self::Unreachable => ("stuck", "unreachable", "Unreachable goal"),
            Self::Blocked => ("stuck", "blocked", "Stuck at a wall"),
            Self::Jam => ("stuck", "jam", "Jammed"),
            Self::Skipped => ("skipped_waypoint", "stale_remaining", "Skipped waypoint"),
            Self::Thrash => ("thrash", "destination_thrash", "Destination thrash"),
            Self::SeesThrough => ("sight_through_wall", "walk_only_cell", "Sight through a wall"),
            Self::Unused => ("unused_parameter", "unused_parameter", "A slider that does nothing"),
            Self::UnsetTarget => ("unset_target", "unset_target", "A place that is never set"),
            Self::BadSum => ("bad_number", "bad_number", "A sum that goes wrong"),
            Self::Disagreement => ("disagreement", "disagreement", "Differs from the trace"),
            Self::Unmet => ("expectation", "expectation", "Expectation not met"),
            Self::Level => ("level", "level", "Level problem"),
        }
    }

    pub fn kind(self) -> &'static str {
        self.words().0
    }

    pub fn name(self) -> &'static str {
        self.words().1
    }

    pub fn title(self) -> &'static str {
        self.words().2
    }

    pub fn is_flicker(self) -> bool {
        self.kind() == "flicker"
    }

    /// Whether it is a flicker or a loop.
    pub fn is_cycle(self) -> bool {
        matches!(self.kind(), "flicker" | "loop")
    }

    pub fn may_have_cure(self) -> bool {
        self.is_cycle() || matches!(self, Self::NoMargin | Self::StaleTimer)
    }
}

impl Severity {
    pub fn name(self) -> &'static str {
        match self {
            Self::Error => "error",
            Self::Warning => "warning",
        }
    }
}

impl Finding {
    pub fn new(cause: Cause, severity: Severity, message: String) -> Self {
        Self {
            cause,
            severity,
            message: message.into(),
            chaser: None,
            subject: None,
            edges: Vec::new(),
            first: None,
            count: 1,
            at: None,
            probe: None,
        }
    }

    pub fn on_edges(self, edges: Vec<EdgeId>) -> Self {
        Self { edges, ..self }
    }

    /// Ends the message with the rules at fault, as they are written.
    pub fn quoting(self, rules: &str) -> Self {
        Self { message: format!("{}{BEFORE_RULES}{rules}.", self.message).into(), ..self }
    }

    /// The message in two: what happens, and any rules that it quotes.
    pub fn story_and_rules(&self) -> (&str, Option<&str>) {
        self.message.split_once(BEFORE_RULES).map_or((&self.message, None), |(story, rules)| (story, Some(rules)))
    }

    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }

    pub fn of_chaser(self, chaser: ChaserId) -> Self {
        Self { chaser: Some(chaser), ..self }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_cycle_error(&self) -> bool {
        self.is_error() && self.cause.is_cycle()
    }
}

impl From<&Disagreement> for Finding {
    fn from(disagreement: &Disagreement) -> Self {
        let message = format!("The preset first disagrees at tick {}: {}.", disagreement.tick, disagreement.message);
        let finding = Self::new(Cause::Disagreement, Severity::Warning, message).of_chaser(disagreement.chaser);
        Self { first: Some((disagreement.tick, disagreement.time)), ..finding }
    }
}
