//! One tick of one machine: a pure function from senses and memory to a decision. It never sees the stage.

use crate::rules::condition::{Readings, Slot};
use crate::rules::{Edge, MOST_TIMERS, Machine, Order, Phase, Sense, Senses};
use std::ops::Range;

/// All that a brain carries from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory {
    pub state: usize,
    pub time_in_state: f32,
    pub timers: [f32; MOST_TIMERS],
    /// A bit for each flag.
    pub flags: u32,
}

/// What happened in a tick. Both transitions can fire, so the state alone does not tell it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Decision {
    pub before: Option<usize>,
    /// The state that acted, and which of its rules.
    pub rule: Option<(usize, usize)>,
    pub after: Option<usize>,
}

/// Everything that a condition can read at one point in a tick.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub values: &'a [f32],
    pub senses: &'a Senses,
    pub memory: &'a Memory,
    /// A bit for each term.
    pub terms: u64,
}

impl Readings for Scope<'_> {
    #[inline]
    fn read(&self, slot: Slot) -> f32 {
        match slot {
            Slot::Sense(Sense::TimeInState) => self.memory.time_in_state,
            Slot::Sense(sense) => self.senses[sense],
            Slot::Parameter(index) => self.values[index],
            Slot::Timer(index) => self.memory.timers[index],
            Slot::Flag(index) => (self.memory.flags >> index & 1) as f32,
            Slot::Term(index) => (self.terms >> index & 1) as f32,
        }
    }
}

impl<'a> Scope<'a> {
    /// The scope at the start of a tick, when the terms are worked out.
    #[inline]
    pub fn new(machine: &Machine, values: &'a [f32], senses: &'a Senses, memory: &'a Memory) -> Self {
        let mut scope = Self { values, senses, memory, terms: 0 };
        for (index, (_, means)) in machine.terms.iter().enumerate() {
            scope.terms |= u64::from(means.holds(&scope)) << index;
        }
        scope
    }
}

impl Memory {
    pub fn at_start(machine: &Machine) -> Self {
        let mut memory = Self::default();
        memory.obey(&machine.on_start);
        memory
    }

    fn cross(&mut self, edge: &Edge) {
        (self.state, self.time_in_state) = (edge.to, 0.0);
        self.obey(&edge.then);
    }

    /// Carries out the orders that concern the brain. The body carries out the rest.
    #[inline]
    fn obey(&mut self, orders: &[Order]) {
        for order in orders {
            match *order {
                Order::Set(flag) => self.flags |= 1 << flag,
                Order::Clear(flag) => self.flags &= !(1 << flag),
                Order::Reset(timer) => self.timers[timer] = 0.0,
                _ => {}
            }
        }
    }
}

impl Decision {
    /// The transitions that fired, in order.
    pub fn switches(&self) -> impl Iterator<Item = usize> + use<> {
        self.before.into_iter().chain(self.after)
    }

    /// The orders given, list by list in the order in which they take effect.
    #[inline]
    pub fn orders<'a>(&self, machine: &'a Machine) -> [&'a [Order]; 3] {
        let of_edge = |edge: Option<usize>| edge.map_or(&[][..], |edge| &machine.edges[edge].then);
        let of_rule = self.rule.map_or(&[][..], |(state, rule)| &machine.states[state].rules[rule].1);
        [of_edge(self.before), of_rule, of_edge(self.after)]
    }
}

#[inline(always)]
pub fn think(machine: &Machine, values: &[f32], senses: &Senses, memory: &mut Memory, dt: f32) -> Decision {
    think_aloud(machine, values, senses, memory, dt, |_, _| {})
}

/// [`think`], showing `witness` what each phase's transitions were tested against.
#[inline(always)]
pub fn think_aloud(
    machine: &Machine,
    values: &[f32],
    senses: &Senses,
    memory: &mut Memory,
    dt: f32,
    mut witness: impl FnMut(Phase, &Scope<'_>),
) -> Decision {
    let terms = Scope::new(machine, values, senses, memory).terms;
    witness(Phase::Before, &Scope { values, senses, memory, terms });
    let before =
        first_true(machine, machine.states[memory.state].before.clone(), &Scope { values, senses, memory, terms });
    if let Some(edge) = before {
        memory.cross(&machine.edges[edge]);
    }

    memory.time_in_state += dt;
    for (index, clock) in machine.timers.iter().enumerate() {
        if clock.during.is_none_or(|state| state == memory.state) {
            let scope = Scope { values, senses, memory, terms };
            if clock.resets.holds(&scope) {
                memory.timers[index] = 0.0;
            } else if clock.runs.holds(&scope) {
                memory.timers[index] += dt;
            }
        }
    }

    let state = memory.state;
    let rules = &machine.states[memory.state].rules;
    let rule = rules.iter().position(|(when, _)| when.holds(&Scope { values, senses, memory, terms }));
    if let Some(rule) = rule {
        memory.obey(&rules[rule].1);
    }

    witness(Phase::After, &Scope { values, senses, memory, terms });
    let after = first_true(machine, machine.states[state].after.clone(), &Scope { values, senses, memory, terms });
    if let Some(edge) = after {
        memory.cross(&machine.edges[edge]);
    }

    Decision { before, rule: rule.map(|rule| (state, rule)), after }
}

#[inline]
fn first_true(machine: &Machine, mut edges: Range<usize>, scope: &Scope<'_>) -> Option<usize> {
    edges.find(|&edge| machine.edges[edge].when.holds(scope))
}
