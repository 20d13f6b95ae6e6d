//! A fault that was found, and how to get to it.

use super::probe::Probe;
use crate::rules::leaves::{ends_chase, starts_chase};
use crate::rules::{EdgeId, Machine};
use crate::run::Witness;
use crate::run::replay::Disagreement;
use crate::support::words::listed;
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
    /// All the places where it was seen to hold, if it is about places.
    pub places: Vec<Vec2>,
    /// The made-up run in which it was seen, if that was not the stage's own.
    pub probe: Option<Probe>,
    /// For one found in the rules: senses under which the real brain shows it.
    pub witness: Option<Arc<Witness>>,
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
    /// Fast switching that timers only just slow down.
    Swap,
    /// Inside one state.
    Wavers,
    /// At one range, as the player moves steadily.
    Twitch,
    /// A chase that an event began is ended at once.
    Dropped,
    BetweenShots,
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
    fn words(self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::BothHold => ("flicker", "both_rules_hold", "Flicker"),
            Self::WithinTick => ("flicker", "within_tick", "Flicker inside a tick"),
            Self::Blip => ("flicker", "blip", "Repeating blip"),
            Self::Leash => ("flicker", "leash", "Flicker at the leash"),
            Self::Jitter => ("flicker", "own_move", "Flicker from its own move"),
            Self::Chatter => ("flicker", "no_margin", "Flicker on a threshold"),
            Self::Swap => ("flicker", "quick_swap", "Quick swapping"),
            Self::Wavers => ("flicker", "inside_state", "Flicker inside a state"),
            Self::Twitch => ("flicker", "twitch", "Twitching at one range"),
            Self::Dropped => ("flicker", "dropped_chase", "Drops the chase at once"),
            Self::BetweenShots => ("flicker", "between_attacks", "A chase between attacks"),
            Self::YoYo => ("loop", "leash", "Yo-yo at the leash"),
            Self::OwnMove => ("loop", "own_move", "Breaks its own chase"),
            Self::SlowCycle => ("loop", "slow_cycle", "Slow loop"),
            Self::NoMargin => ("no_margin", "no_margin", "No margin"),
            Self::StaleTimer => ("stale_timer", "stale_timer", "Stale timer"),
            Self::NoWayOut => ("endless_chase", "no_way_out", "No way out of the chase"),
            Self::NoExit => ("stuck", "no_way_out", "No way out"),
            Self::Unshakeable => ("endless_chase", "unshakeable", "Cannot be shaken off"),
            Self::Renewed => ("endless_chase", "renewed_leash", "A leash that keeps being renewed"),
            Self::Deaf => ("stuck", "never_notices_again", "Never notices the player again"),
            Self::NeverLands => ("missed_strike", "never_lands", "A wind-up that never lands"),
            Self::NeverResumes => ("stuck", "never_resumes", "Halted for good"),
            Self::StaleDestination => ("stuck", "stale_destination", "Keeps an old destination"),
            Self::Stranded => ("stuck", "stranded", "Stranded after a chase"),
            Self::NeverStarts => ("stuck", "never_starts_route", "Never starts its route"),
            Self::OffRoute => ("stuck", "never_resumes_route", "Never takes up its route again"),
            Self::FacesWall => ("stuck", "faces_wall", "Calms down facing a wall"),
            Self::CutOff => ("stuck", "no_path_to_player", "No path to the player"),
            Self::Frozen => ("stuck", "attacks_once", "Freezes after an attack"),
            Self::FallsShort => ("loop", "falls_short", "Gives up before it gets there"),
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
            Self::OutOfReach => ("safe_spot", "out_of_reach", "A safe spot"),
            Self::NoReply => ("safe_spot", "no_reply", "Can be shot with no reply"),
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

    /// Whether it stands for ever, for want of an order.
    pub fn is_stall(self) -> bool {
        use Cause::{FacesWall, NeverResumes, NeverStarts, OffRoute, StaleDestination, Stranded};
        matches!(self, NeverResumes | StaleDestination | Stranded | NeverStarts | OffRoute | FacesWall)
    }

    pub fn may_have_cure(self) -> bool {
        self.is_cycle()
            || self.is_stall()
            || matches!(self, Self::NoMargin | Self::StaleTimer | Self::Circling | Self::Skipped | Self::NeverLands)
    }

    /// Whether the remedy is a search state.
    pub fn calls_for_search(self) -> bool {
        matches!(self, Self::Unshakeable | Self::NoWayOut)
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
            places: Vec::new(),
            probe: None,
            witness: None,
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

    /// For a preset that was read from a script: says which lines make its switches, and that it rests on any guess.
    pub fn in_script(self, machine: &Machine) -> Self {
        let role = |edge: &EdgeId| {
            let (line, to) = (machine.line_of(*edge)?, machine.state_name(machine.edges[*edge].to));
            Some(match (starts_chase(machine, *edge), ends_chase(machine, *edge)) {
                (true, _) => format!("{line} starts the chase"),
                (_, true) => format!("{line} ends the chase"),
                _ => format!("{line} switches to {to}"),
            })
        };
        let mut roles: Vec<String> = Vec::new();
        for role in self.edges.iter().filter_map(role) {
            roles.extend((!roles.contains(&role)).then_some(role));
        }
        let lines = (!roles.is_empty()).then(|| format!("In the script, {}.", listed(roles)));
        let (story, rules) = self.story_and_rules();
        let story =
            [Some(story.to_owned()), lines, machine.preset.doubt()].into_iter().flatten().collect::<Vec<_>>().join(" ");
        Self { message: rules.map_or(story.clone(), |rules| format!("{story}{BEFORE_RULES}{rules}")).into(), ..self }
    }

    pub fn about(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self }
    }

    pub fn of_chaser(self, chaser: ChaserId) -> Self {
        Self { chaser: Some(chaser), ..self }
    }

    /// Whether another finding is this one's fault again, seen elsewhere or from another side.
    pub fn explains(&self, other: &Self) -> bool {
        let is_echo = other.cause.is_cycle() || matches!(other.cause, Cause::NoMargin | Cause::StaleTimer);
        let is_within = |own: &Self, other: &Self| own.edges.iter().all(|edge| other.edges.contains(edge));
        let shares_rules = match self.edges.is_empty() || other.edges.is_empty() {
            true => self.edges == other.edges && self.subject == other.subject,
            false => is_within(self, other) || is_within(other, self),
        };
        let is_one_trap = |a: &Self, b: &Self| match a.cause {
            Cause::NoWayOut => b.cause.kind() == "endless_chase",
            Cause::NoExit | Cause::Deaf | Cause::DeadRule => b.cause.is_stall() && a.subject == b.subject,
            _ => false,
        };
        self.chaser == other.chaser
            && (self.cause == other.cause
                || self.cause.is_cycle() && is_echo && shares_rules && (self.is_error() || !other.is_error())
                || is_one_trap(self, other))
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    pub fn is_cycle_error(&self) -> bool {
        self.is_error() && self.cause.is_cycle()
    }
}

/// Adds findings whose fault is not on the list yet. One seen in a run lends its time and place to the same one foreseen.
pub fn merge(list: &mut Vec<Finding>, more: impl IntoIterator<Item = Finding>) {
    for finding in more {
        let same = list.iter().position(|known| known.explains(&finding) && known.edges == finding.edges);
        match same.or_else(|| list.iter().position(|known| known.explains(&finding))).map(|at| &mut list[at]) {
            Some(known)
                if known.first.is_none() && finding.first.is_some() && known.cause.kind() == finding.cause.kind() =>
            {
                let Finding { first, count, at, probe, .. } = finding;
                *known = Finding {
                    severity: known.severity.min(finding.severity),
                    first,
                    count,
                    at,
                    probe,
                    ..known.clone()
                };
            }
            Some(known) if finding.severity < known.severity && known.cause == finding.cause => *known = finding,
            Some(_) => {}
            None => {
                list.retain(|known| !finding.explains(known));
                list.push(finding);
            }
        }
    }
    list.sort_by_key(|finding| finding.severity);
}

impl From<&Disagreement> for Finding {
    fn from(disagreement: &Disagreement) -> Self {
        let message = format!("The preset first disagrees at tick {}: {}.", disagreement.tick, disagreement.message);
        let finding = Self::new(Cause::Disagreement, Severity::Warning, message).of_chaser(disagreement.chaser);
        Self { first: Some((disagreement.tick, disagreement.time)), ..finding }
    }
}
