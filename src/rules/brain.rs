//! One tick of one machine: a pure function from senses and memory to a decision. It never sees the stage.
//!
//! It walks the machine's tree from the top. Assignments and switches change the memory at once, so later steps see
//! them. Actions go to a [`Listener`] in the order in which they are reached.

use super::condition::{Readings, Slot};
use super::effect::Action;
use super::ids::{EdgeId, StateId};
use super::machine::{MOST_TIMERS, Machine};
use super::sense::{Sense, Senses};
use super::step::{Branch, Step};
use tinyvec::ArrayVec;

/// All that a brain carries from one tick to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Memory {
    pub state: StateId,
    pub time_in_state: f32,
    pub timers: [f32; MOST_TIMERS],
    /// A bit for each flag.
    pub flags: u32,
}

/// The transitions of a tick, in order. One can fire before acting and one after, so the state alone does not tell.
pub type Switches = ArrayVec<[EdgeId; 2]>;

/// Is told what a tick does: the body, or whatever watches the brain think.
pub trait Listener {
    fn act(&mut self, _action: Action) {}

    /// Comes before the first of `branches` is tested.
    fn choose(&mut self, _branches: &[Branch], _scope: &Scope<'_>) {}
}

impl Listener for () {}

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
            Slot::Parameter(parameter) => self.values[parameter.index()],
            Slot::Timer(timer) => self.memory.timers[timer.index()],
            Slot::Flag(flag) => (self.memory.flags >> flag.raw() & 1) as f32,
            Slot::Term(term) => (self.terms >> term.raw() & 1) as f32,
        }
    }
}

impl<'a> Scope<'a> {
    /// The scope of a tick that starts from `memory`, with its terms worked out.
    pub fn new(machine: &Machine, values: &'a [f32], senses: &'a Senses, memory: &'a Memory) -> Self {
        let mut scope = Self { values, senses, memory, terms: 0 };
        for (term, (_, means)) in machine.terms.iter_enumerated() {
            scope.terms |= u64::from(means.holds(&scope)) << term.raw();
        }
        scope
    }
}

impl Memory {
    /// The seconds on one of [`Machine::clocks`].
    #[inline]
    pub fn clock(&mut self, clock: Slot) -> &mut f32 {
        if let Slot::Timer(timer) = clock { &mut self.timers[timer.index()] } else { &mut self.time_in_state }
    }
}

/// Runs the steps for the start of a round, and returns the memory that they leave.
pub fn start(machine: &Machine, values: &[f32], listener: &mut impl Listener) -> Memory {
    let (senses, mut memory) = (Senses::default(), Memory::default());
    Tick::new(machine, values, &senses, &mut memory, 0.0).run(&machine.start, listener);
    memory
}

/// Runs the steps for one tick of `dt` seconds.
#[inline(always)]
pub fn tick(
    machine: &Machine,
    values: &[f32],
    senses: &Senses,
    memory: &mut Memory,
    dt: f32,
    listener: &mut impl Listener,
) -> Switches {
    let mut tick = Tick::new(machine, values, senses, memory, dt);
    tick.run(&machine.tick, listener);
    tick.switches
}

struct Tick<'a> {
    machine: &'a Machine,
    values: &'a [f32],
    senses: &'a Senses,
    memory: &'a mut Memory,
    terms: u64,
    dt: f32,
    switches: Switches,
}

impl<'a> Tick<'a> {
    #[inline(always)]
    fn new(machine: &'a Machine, values: &'a [f32], senses: &'a Senses, memory: &'a mut Memory, dt: f32) -> Self {
        Self { machine, values, senses, memory, terms: 0, dt, switches: Switches::new() }
    }

    #[inline(always)]
    fn scope(&self) -> Scope<'_> {
        Scope { values: self.values, senses: self.senses, memory: self.memory, terms: self.terms }
    }

    /// The top of the tree and the state's own steps are walked in line. Only what lies deeper costs a call.
    #[inline(always)]
    fn run(&mut self, steps: &[Step], listener: &mut impl Listener) {
        for step in steps {
            let own = match step {
                Step::ByState { cases, .. } => &cases[self.memory.state],
                _ => std::slice::from_ref(step),
            };
            for step in own {
                let inner = self.take(step, listener);
                if !inner.is_empty() {
                    self.descend(inner, listener);
                }
            }
        }
    }

    fn descend(&mut self, steps: &[Step], listener: &mut impl Listener) {
        self.run(steps, listener);
    }

    /// Returns the steps inside `step` that are to be taken next.
    #[inline(always)]
    fn take<'s>(&mut self, step: &'s Step, listener: &mut impl Listener) -> &'s [Step] {
        match step {
            Step::Act(action) => listener.act(*action),
            Step::Assign(Slot::Flag(flag), 0.0) => self.memory.flags &= !(1 << flag.raw()),
            Step::Assign(Slot::Flag(flag), _) => self.memory.flags |= 1 << flag.raw(),
            Step::Assign(clock, seconds) => *self.memory.clock(*clock) = *seconds,
            Step::Count(clock) => *self.memory.clock(*clock) += self.dt,
            Step::Define(term) => {
                self.terms |= u64::from(self.machine.terms[*term].1.holds(&self.scope())) << term.raw();
            }
            Step::Switch(edge) => {
                self.memory.state = self.machine.edges[*edge].to;
                self.memory.time_in_state = 0.0;
                self.switches.push(*edge);
            }
            Step::If(branches) => {
                let scope = self.scope();
                listener.choose(branches, &scope);
                if let Some(taken) = branches.iter().find(|branch| branch.when.holds(&scope)) {
                    return &taken.then;
                }
            }
            Step::ByState { cases, .. } => return &cases[self.memory.state],
        }
        &[]
    }
}
