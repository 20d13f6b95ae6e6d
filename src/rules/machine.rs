//! A preset after checking: the same rules with names resolved, ready to run.

use super::condition::{Condition, Number, Slot};
use super::typing::Vocabulary;
use super::{Effect, Phase, Preset, Sense, Target, Transition, quoted};
use crate::support::error::Result;
use std::ops::Range;

pub const MOST_STATES: usize = 64;
pub const MOST_TIMERS: usize = 16;
pub const MOST_FLAGS: usize = 32;
pub const MOST_TERMS: usize = 64;

pub type Order = Effect<usize>;

/// Parameter values are not in here: each chaser has its own, so that a slider needs no recompiling.
#[derive(Clone, Debug)]
pub struct Machine {
    /// The source, for names and wording. States, timers and flags keep their order.
    pub preset: Preset,
    pub settings: BodySettings,
    /// The terms that are true or false. Those that are numbers are written out where they are used.
    pub terms: Vec<(String, Condition)>,
    pub timers: Vec<CompiledTimer>,
    pub on_start: Vec<Order>,
    pub states: Vec<CompiledState>,
    pub edges: Vec<Edge>,
    pub(super) sense_mask: u32,
    pub(super) further_senses: Vec<Sense>,
    pub(super) vocabulary: Vocabulary,
}

#[derive(Clone, Debug)]
pub struct BodySettings {
    pub speed: Number,
    pub acceleration: Number,
    pub turn_rate: Number,
    pub snap_facing: Condition,
    pub ahead_range: Number,
    pub ahead_short_by: Number,
    pub roam_radius: Number,
    pub pool_size: Number,
    pub bullet_speed: Number,
    pub damage: Number,
}

#[derive(Clone, Debug)]
pub struct CompiledTimer {
    pub during: Option<usize>,
    pub runs: Condition,
    pub resets: Condition,
}

#[derive(Clone, Debug)]
pub struct CompiledState {
    pub speed: Option<Number>,
    /// Into [`Machine::edges`], where `after` follows `before`.
    pub before: Range<usize>,
    pub after: Range<usize>,
    pub rules: Vec<(Condition, Vec<Order>)>,
    /// Whether the chaser is after the player in this state.
    pub pursues: bool,
}

/// A compiled transition.
#[derive(Clone, Debug)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub phase: Phase,
    /// Its place in that state's list for the phase.
    pub position: usize,
    pub when: Condition,
    pub then: Vec<Order>,
}

impl CompiledState {
    pub fn exits(&self) -> Range<usize> {
        self.before.start..self.after.end
    }

    pub fn orders(&self) -> impl Iterator<Item = &Order> {
        self.rules.iter().flat_map(|(_, orders)| orders)
    }
}

impl Machine {
    /// Whether any rule reads the sense. The rest need not be measured.
    pub fn reads(&self, sense: Sense) -> bool {
        self.sense_mask & (1 << sense as u32) != 0
    }

    /// The senses that rules read, less those that every chaser has anyway.
    #[inline]
    pub fn further_senses(&self) -> &[Sense] {
        &self.further_senses
    }

    pub fn state_name(&self, state: usize) -> &str {
        &self.preset.states[state].name
    }

    pub fn transition(&self, edge: usize) -> &Transition {
        let edge = &self.edges[edge];
        &self.preset.states[edge.from].transitions(edge.phase)[edge.position]
    }

    /// Checks a condition against this machine's names, as an editor does while it is typed.
    pub fn condition(&self, text: &str) -> Result<Condition> {
        self.vocabulary.condition(text)
    }

    pub fn slot_name(&self, slot: Slot) -> &str {
        match slot {
            Slot::Sense(sense) => sense.name(),
            Slot::Parameter(index) => &self.preset.params[index].name,
            Slot::Timer(index) => &self.preset.timers[index].name,
            Slot::Flag(index) => &self.preset.flags[index],
            Slot::Term(index) => &self.terms[index].0,
        }
    }

    pub fn spell_number(&self, number: &Number) -> String {
        number.spell(&|slot| quoted(self.slot_name(slot)), &|value| value.to_string())
    }

    /// Text that compiles back to `condition`.
    pub fn spell(&self, condition: &Condition) -> String {
        condition.spell([" and ", " or ", "not "], &|slot| quoted(self.slot_name(slot)), &|value| value.to_string())
    }

    /// The slots that a condition reads, those inside its terms too.
    pub fn slots_within(&self, condition: &Condition) -> Vec<Slot> {
        let mut slots = condition.slots();
        for slot in slots.clone() {
            if let Slot::Term(index) = slot {
                slots.extend(self.slots_within(&self.terms[index].1));
            }
        }
        slots
    }

    /// Every condition that the brain tests, without the terms that they use.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let rules = self.states.iter().flat_map(|state| &state.rules).map(|(when, _)| when);
        let timers = self.timers.iter().flat_map(|clock| [&clock.runs, &clock.resets]);
        self.edges.iter().map(|edge| &edge.when).chain(rules).chain(timers)
    }

    pub fn orders(&self) -> impl Iterator<Item = &Order> {
        let edges = self.edges.iter().flat_map(|edge| &edge.then);
        self.on_start.iter().chain(edges).chain(self.states.iter().flat_map(CompiledState::orders))
    }

    pub fn gives(&self, order: Order) -> bool {
        self.orders().any(|given| *given == order)
    }

    pub fn aims_at(&self, target: Target) -> bool {
        [Order::GoTo, Order::HeadTo, Order::Face].into_iter().any(|order| self.gives(order(target)))
    }
}
