//! Why a transition fired, or did not: a plain sentence, and each clause with its value and margin.

use crate::rules::brain::{
    Decision, Memory, Scope, {self},
};
use crate::rules::condition::{Condition, Number, Readings, Relation, Slot};
use crate::rules::leaves::{Leaf, ends_chase, leaves, pick_leaves, starts_chase};
use crate::rules::{Machine, Phase, Sense, Senses};
use crate::support::words::{
    capitalised, distinct, spaced, {self},
};
use crate::world::sim::World;

const MOST_HINDRANCES: usize = 2;

/// One tick of one brain, thought through again.
#[derive(Clone)]
pub struct Moment<'a> {
    pub machine: &'a Machine,
    pub values: &'a [f32],
    pub senses: Senses,
    pub decision: Decision,
    /// The memory that each phase's transitions saw.
    memories: [Memory; 2],
    terms: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub edge: usize,
    pub fired: bool,
    pub sentence: String,
    /// Those that changed since the last tick come first.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// What is so, such as "distance 17.2 m ≥ stop distance 15 m".
    pub text: String,
    /// Whether that is what the transition wants.
    pub helps: bool,
    /// False for a part that does not help, where another part is enough.
    pub matters: bool,
    /// How far the value is from its threshold.
    pub margin: Option<String>,
    pub changed: bool,
}

impl<'a> Moment<'a> {
    pub fn new(machine: &'a Machine, values: &'a [f32], senses: Senses, mut memory: Memory, dt: f32) -> Self {
        let (mut memories, mut terms) = ([memory; 2], 0);
        let decision = brain::think_aloud(machine, values, &senses, &mut memory, dt, |phase, scope| {
            memories[phase as usize] = *scope.memory;
            terms = scope.terms;
        });
        Self { machine, values, senses, decision, memories, terms }
    }

    pub fn of(world: &'a World, index: usize) -> Self {
        let chaser = &world.chasers[index];
        Self::new(
            &world.setup.machines[index],
            &world.tuning.chasers[index].values,
            chaser.senses,
            chaser.remembered,
            world.dt,
        )
    }

    /// Terms are worked out at the start of the tick, whichever phase reads them.
    pub fn scope(&self, phase: Phase, term: Option<usize>) -> Scope<'_> {
        let memory = &self.memories[if term.is_some() { 0 } else { phase as usize }];
        Scope { values: self.values, senses: &self.senses, memory, terms: self.terms }
    }

    /// Those that fired, then the other ways out of the states that were tested.
    pub fn verdicts(&self, previous: Option<&Moment<'_>>) -> Vec<Verdict> {
        let states = &self.machine.states;
        let tested = states[self.memories[0].state].before.clone().chain(states[self.memories[1].state].after.clone());
        let mut verdicts: Vec<Verdict> = tested.map(|edge| self.verdict(edge, previous)).collect();
        verdicts.sort_by_key(|verdict| !verdict.fired);
        verdicts
    }

    pub fn verdict(&self, edge: usize, previous: Option<&Moment<'_>>) -> Verdict {
        let machine = self.machine;
        let phase = self.machine.edges[edge].phase;
        let when = &self.machine.edges[edge].when;
        let fired = self.decision.switches().any(|fired| fired == edge);
        let holds = |moment: &Moment<'_>, leaf: &Leaf<'_>| leaf.test.holds(&moment.scope(phase, leaf.term));
        let changed = |leaf: &Leaf<'_>| previous.is_some_and(|previous| holds(previous, leaf) != holds(self, leaf));
        let mut reasons = self.reasons(when, phase);
        reasons.sort_by_key(|leaf| !changed(leaf));
        let because = if !fired && when.holds(&self.scope(phase, None)) {
            "its rule holds, but one above it fired first".to_owned()
        } else if fired {
            self.in_words(&reasons, phase)
        } else {
            // The clauses list them all.
            self.facts(&reasons, phase).into_iter().take(MOST_HINDRANCES).collect::<Vec<_>>().join("; ")
        };
        let clause = |leaf: &Leaf<'_>| {
            let (text, margin) = in_symbols(machine, leaf, &self.scope(phase, leaf.term));
            let helps = holds(self, leaf) == leaf.wanted;
            let is_reason = reasons.iter().any(|reason| reason.test == leaf.test);
            Clause { text, margin, helps, matters: helps || is_reason, changed: changed(leaf) }
        };
        let mut clauses: Vec<Clause> = leaves(machine, when).iter().map(clause).collect();
        clauses.sort_by_key(|clause| (!clause.changed, !clause.matters, clause.helps != fired));
        Verdict { edge, fired, sentence: format!("{}: {because}.", headline(machine, edge, fired)), clauses }
    }

    /// The leaves that make a condition come out as it does.
    pub fn reasons(&self, condition: &'a Condition, phase: Phase) -> Vec<Leaf<'a>> {
        pick_leaves(self.machine, condition, &|part, whole, term| {
            let scope = self.scope(phase, term);
            part.holds(&scope) == whole.holds(&scope)
        })
    }

    /// Why a condition comes out as it does, as part of a sentence.
    pub fn because(&self, condition: &'a Condition, phase: Phase) -> String {
        self.in_words(&self.reasons(condition, phase), phase)
    }

    pub fn because_of_edge(&self, edge: usize) -> String {
        self.because(&self.machine.edges[edge].when, self.machine.edges[edge].phase)
    }

    fn in_words(&self, reasons: &[Leaf<'_>], phase: Phase) -> String {
        self.facts(reasons, phase).join("; ")
    }

    fn facts(&self, reasons: &[Leaf<'_>], phase: Phase) -> Vec<String> {
        let is_within = |leaf: &Leaf<'_>| {
            let holds = leaf.test.holds(&self.scope(phase, leaf.term));
            leaf.reads(Sense::Angle)
                && leaf.bound().is_some_and(|bound| bound.relation.wants_less() == (holds == leaf.wanted))
        };
        let in_view = self.senses.holds(Sense::LineOfSight)
            && reasons.iter().any(is_within)
            && reasons.iter().any(|leaf| leaf.reads(Sense::LineOfSight));
        let mut facts: Vec<String> = Vec::new();
        for leaf in reasons {
            let fact = if in_view && (is_within(leaf) || leaf.reads(Sense::LineOfSight)) {
                "the player is in view".to_owned()
            } else {
                fact(self.machine, leaf, &self.scope(phase, leaf.term))
            };
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        facts
    }
}

fn headline(machine: &Machine, edge: usize, fired: bool) -> String {
    let to = spaced(machine.state_name(machine.edges[edge].to));
    let is_plain_chase = starts_chase(machine, edge) && to == "chase";
    let is_only_way_out = machine.states[machine.edges[edge].from].exits().len() == 1;
    let gives_up = is_only_way_out && ends_chase(machine, edge) && crate::rules::leaves::gives_up(machine, edge);
    match fired {
        true if is_plain_chase => "Started to chase".to_owned(),
        false if is_plain_chase => "Not chasing".to_owned(),
        true if gives_up => "Gave up".to_owned(),
        false if gives_up => "Not giving up".to_owned(),
        true => format!("Switched to {to}"),
        false => format!("Not switching to {to}"),
    }
}

/// "patrol to chase".
pub fn edge_name(machine: &Machine, edge: usize) -> String {
    let edge = &machine.edges[edge];
    format!("{} to {}", machine.state_name(edge.from), machine.state_name(edge.to))
}

/// A number in the designer's names, such as "view angle / 2". A bare number has none.
pub fn name_of(machine: &Machine, number: &Number) -> Option<String> {
    let spelt = number.spell(&|slot| spaced(machine.slot_name(slot)), &|value| value.to_string());
    (!number.slots().is_empty()).then(|| spelt.replace(" * ", " × "))
}

/// "stop distance 15 m", or "view angle / 2 (45°)" where the value would run into the arithmetic.
pub fn named_value(machine: &Machine, number: &Number, value: &str) -> String {
    match (name_of(machine, number), number) {
        (Some(name), Number::Read(_)) => format!("{name} {value}"),
        (Some(name), _) => format!("{name} ({value})"),
        (None, _) => value.to_owned(),
    }
}

fn fact(machine: &Machine, leaf: &Leaf<'_>, scope: &Scope<'_>) -> String {
    let holds = leaf.test.holds(scope);
    let either = |yes: &str, no: &str| if holds { yes } else { no }.to_owned();
    let Some(bound) = (Leaf { wanted: holds, ..*leaf }).bound() else {
        return match leaf.test {
            Condition::Read(Slot::Sense(Sense::LineOfSight)) => {
                either("nothing blocks its sight", "its sight of the player is blocked")
            }
            Condition::Read(Slot::Sense(Sense::PathPending)) => {
                either("its new path has not arrived", "its path is ready")
            }
            Condition::Read(Slot::Sense(Sense::PathPartial)) => {
                either("its destination cannot be reached", "its destination can be reached")
            }
            Condition::Read(Slot::Sense(Sense::WasHit)) => either("it was hit", "it was not hit"),
            Condition::Always(_) => either("its rule always holds", "its rule never holds"),
            _ => in_symbols(machine, leaf, scope).0,
        };
    };
    let value = scope.read(bound.slot);
    let limit = bound.limit.value(scope);
    let side = match bound.relation {
        _ if value == limit => "exactly at",
        Relation::Equal | Relation::Unequal => "not",
        _ if value > limit => "past",
        _ if matches!(bound.slot, Slot::Timer(_) | Slot::Sense(Sense::TimeInState | Sense::Ammo)) => "short of",
        _ => "within",
    };
    let (value, limit) = distinct(value, limit);
    let value = format!("{value}{}", bound.unit.suffix());
    let limit = format!("{limit}{}", bound.unit.suffix());
    let subject = match bound.slot {
        Slot::Sense(Sense::Distance) => format!("the player is {value} away"),
        Slot::Sense(Sense::Gap) => format!("the gap to the player is {value}"),
        Slot::Sense(Sense::Angle) => format!("the player is {value} off its facing"),
        Slot::Sense(Sense::Remaining) => format!("{value} of path is left"),
        Slot::Sense(Sense::HomeDistance) => format!("it is {value} from home"),
        Slot::Sense(Sense::PlayerHomeDistance) => format!("the player is {value} from its home"),
        Slot::Sense(Sense::WaypointDistance) => format!("it is {value} from its waypoint"),
        Slot::Sense(Sense::SpotDistance) => format!("it is {value} from its spot"),
        Slot::Sense(Sense::LastSeenDistance) => format!("it is {value} from the last-seen point"),
        Slot::Sense(Sense::TimeInState) => format!("it has been in this state for {value}"),
        Slot::Timer(_) => format!("the \"{}\" timer is at {value}", spaced(machine.slot_name(bound.slot))),
        other => format!("its {} is {value}", spaced(machine.slot_name(other))),
    };
    match (name_of(machine, bound.limit), bound.limit) {
        (Some(name), Number::Read(_)) => format!("{subject}, {side} the {name} of {limit}"),
        (Some(name), _) => format!("{subject}, {side} {limit} ({name})"),
        (None, _) => format!("{subject}, {side} {limit}"),
    }
}

/// The test as it stands, with the sign that is true of it, and its margin.
fn in_symbols(machine: &Machine, leaf: &Leaf<'_>, scope: &Scope<'_>) -> (String, Option<String>) {
    let holds = leaf.test.holds(scope);
    let test = match leaf.test {
        Condition::Compare(test) => test,
        Condition::Read(Slot::Sense(Sense::LineOfSight)) => {
            return (format!("line of sight is {}", if holds { "clear" } else { "blocked" }), None);
        }
        Condition::Read(slot) => {
            return (format!("{} is {}", spaced(machine.slot_name(*slot)), if holds { "on" } else { "off" }), None);
        }
        _ => return (capitalised(&holds.to_string()), None),
    };
    let left = test.left.value(scope);
    let right = test.right.value(scope);
    let sign = match if holds { test.relation } else { test.relation.opposite() } {
        Relation::Less => "<",
        Relation::AtMost => "≤",
        Relation::Greater => ">",
        Relation::AtLeast => "≥",
        Relation::Equal => "=",
        Relation::Unequal => "≠",
    };
    let (shown_left, shown_right) = distinct(left, right);
    let side = |number: &Number, shown: &str| named_value(machine, number, &format!("{shown}{}", test.unit.suffix()));
    let margin = (left - right).abs();
    let margin = if margin < 0.1 { distinct(margin, 0.0).0 } else { words::rounded(margin, 1) };
    (
        format!("{} {sign} {}", side(&test.left, &shown_left), side(&test.right, &shown_right)),
        Some(format!("{margin}{}", test.unit.suffix())),
    )
}
