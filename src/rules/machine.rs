//! A preset after checking: its tree of steps, and lists of the same rules for whatever reasons about them.

use super::condition::{Condition, Number, Slot};
use super::effect::Action;
use super::ids::{EdgeId, ParameterId, StateId, TermId, TimerId};
use super::parse::quoted;
use super::preset::{Preset, SwitchPlace, Transition};
use super::sense::{Sense, Shape};
use super::setting::{Part, Setting};
use super::step::{Branch, Step};
use super::target::Target;
use super::typing::Vocabulary;
use crate::support::error::Result;
use index_vec::IndexVec;

pub const MOST_STATES: usize = 64;
pub const MOST_TIMERS: usize = 16;
pub const MOST_FLAGS: usize = 32;
pub const MOST_TERMS: usize = 64;

/// Parameter values are not in here: each chaser has its own, so that a slider needs no recompiling.
#[derive(Clone, Debug)]
pub struct Machine {
    /// The source, for names and wording. States, timers and flags keep their order.
    pub preset: Preset,
    pub start: Vec<Step>,
    pub tick: Vec<Step>,
    /// The terms that are true or false. Those that are numbers are written out where they are used.
    pub terms: IndexVec<TermId, (String, Condition)>,
    pub timers: IndexVec<TimerId, CompiledTimer>,
    pub states: IndexVec<StateId, CompiledState>,
    pub edges: IndexVec<EdgeId, Edge>,
    /// Under which its facing jumps instead of turning. Parameters alone decide it.
    pub snaps_facing: Condition,
    /// Those that any rule or term reads, each once. The rest need not be measured.
    pub senses: Vec<Sense>,
    /// The first of those that is an angle to the player.
    pub cone_sense: Option<Sense>,
    /// Those that any step gives, each once.
    pub actions: Vec<Action>,
    /// In the order of [`Setting::ALL`].
    pub(super) settings: Vec<Number>,
    pub(super) vocabulary: Vocabulary,
}

#[derive(Clone, Debug)]
pub struct CompiledTimer {
    pub during: Option<StateId>,
    pub runs: Condition,
    pub resets: Condition,
}

#[derive(Clone, Debug)]
pub struct CompiledState {
    pub speed: Option<Number>,
    /// Its ways out, in the order in which they are tested.
    pub exits: Vec<EdgeId>,
    /// What it does: the first that holds.
    pub rules: Vec<Branch>,
    /// Whether the chaser is after the player in this state.
    pub pursues: bool,
}

/// A compiled transition.
#[derive(Clone, Debug)]
pub struct Edge {
    pub from: StateId,
    pub to: StateId,
    pub place: SwitchPlace,
    pub when: Condition,
    /// What follows the switch.
    pub then: Vec<Step>,
}

impl Machine {
    #[inline]
    pub fn setting(&self, setting: Setting) -> &Number {
        &self.settings[setting as usize]
    }

    /// A state's own top speed, or else the motor's.
    pub fn speed_in(&self, state: StateId) -> &Number {
        self.states[state].speed.as_ref().unwrap_or(self.setting(Setting::Speed))
    }

    /// The parameters that a part's settings read.
    pub fn parameters_of(&self, part: Part) -> Vec<ParameterId> {
        part.settings().flat_map(|setting| self.setting(setting).parameters()).collect()
    }

    /// Whether any rule reads a sense that passes `test`.
    pub fn reads(&self, test: impl Fn(Sense) -> bool) -> bool {
        self.senses.iter().copied().any(test)
    }

    /// Whether any step needs that part's settings.
    pub fn needs(&self, part: Part) -> bool {
        part == Part::Motor || self.actions.iter().any(|action| action.needs(part))
    }

    /// Whether any step goes to the target or faces it.
    pub fn aims_at(&self, target: Target) -> bool {
        self.actions.iter().any(|action| action.target() == Some(target))
    }

    /// Everything that counts seconds: its timers, and then the time in the state.
    pub fn clocks(&self) -> Vec<Slot> {
        let slots = self.timers.indices().map(Slot::Timer).chain(Sense::ALL.map(Slot::Sense));
        slots.filter(|slot| slot.shape() == Shape::Clock).collect()
    }

    pub fn state_name(&self, state: StateId) -> &str {
        &self.preset.states[state].name
    }

    /// The transition as it is written.
    pub fn transition(&self, edge: EdgeId) -> &Transition {
        let SwitchPlace { state, phase, position } = self.edges[edge].place;
        &self.preset.states[state].transitions(phase)[position]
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

    /// Every condition that the brain tests, without the terms that they use. The transitions' come first.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let rules = self.states.iter().flat_map(|state| &state.rules).map(|rule| &rule.when);
        let timers = self.timers.iter().flat_map(|timer| [&timer.runs, &timer.resets]);
        self.edges.iter().map(|edge| &edge.when).chain(rules).chain(timers)
    }

    /// Every slot that those conditions read, through their terms too.
    pub fn slots_read(&self) -> Vec<Slot> {
        self.conditions().flat_map(|condition| self.slots_within(condition)).collect()
    }
}
