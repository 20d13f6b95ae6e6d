//! One tick of one machine: a pure function from senses and memory to a decision. It never sees the stage.
//!
//! It walks the machine's tree from the top. Assignments and switches change the memory at once, so later steps see
//! them. Actions go to a [`Listener`] in the order in which they are reached.

use super::condition::{Condition, Readings, Slot};
use super::effect::Action;
use super::ids::{EdgeId, FlagId, GaugeId, PointId, StateId, SumId};
use super::machine::{MOST_NUMBERS, MOST_SWITCHES, MOST_TIMERS, Machine};
use super::sense::{Sense, Senses};
use super::step::{Branch, Step, Sum};
use super::target::Target;
use tinyvec::ArrayVec;

/// All that a brain carries from one tick to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Memory {
    pub state: StateId,
    pub time_in_state: f32,
    pub timers: [f32; MOST_TIMERS],
    /// A bit for each flag.
    pub flags: u64,
    pub numbers: [f32; MOST_NUMBERS],
    /// The first sum that gave no ordinary number. Whatever it was for kept its value, or was not done.
    pub non_finite: Option<NonFinite>,
}

impl Default for Memory {
    fn default() -> Self {
        Self {
            state: StateId::default(),
            time_in_state: 0.0,
            timers: [0.0; MOST_TIMERS],
            flags: 0,
            numbers: [0.0; MOST_NUMBERS],
            non_finite: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NonFinite {
    pub sum: SumId,
    /// Otherwise it was not a number at all, as 0 / 0 is not.
    pub is_infinite: bool,
}

/// The transitions of a tick, in order. Several can fire in one, so the state alone does not tell.
pub type Switches = ArrayVec<[EdgeId; MOST_SWITCHES]>;

/// Is told what a tick does: the body, or whatever watches the brain think.
pub trait Listener {
    /// `amount` is 0 for an action that has none.
    fn act(&mut self, _action: Action, _amount: f32) {}

    /// With `None`, the reading that the senses hold stands.
    fn measure(&mut self, _gauge: GaugeId, _scope: &Scope<'_>) -> Option<f32> {
        None
    }

    fn move_point(&mut self, _point: PointId, _to: Target) {}

    /// Comes before a flag is given what a condition comes to.
    fn work_out_flag(&mut self, _condition: &Condition, _flag: FlagId, _memory: &Memory) {}

    /// Comes once the tick's terms are worked out and its last step is taken.
    fn finish(&mut self, _scope: &Scope<'_>) {}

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
    #[inline(always)]
    fn read(&self, slot: Slot) -> f32 {
        match slot {
            Slot::Sense(Sense::TimeInState) => self.memory.time_in_state,
            Slot::Sense(sense) => self.senses[sense],
            Slot::Parameter(parameter) => self.values[parameter.index()],
            Slot::Timer(timer) => self.memory.timers[timer.index()],
            Slot::Flag(flag) => (self.memory.flags >> flag.raw() & 1) as f32,
            Slot::Term(term) => (self.terms >> term.raw() & 1) as f32,
            Slot::Number(number) => self.memory.numbers[number.index()],
            Slot::Gauge(gauge) => self.senses[gauge],
            Slot::InState(state) => (self.memory.state == state).into(),
        }
    }

    #[inline(always)]
    fn is_on(&self, slot: Slot) -> bool {
        if let Slot::Term(term) = slot { self.terms >> term.raw() & 1 != 0 } else { self.read(slot) != 0.0 }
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
    /// The seconds on one of [`Machine::clocks`], or one of its numbers.
    #[inline]
    pub fn value_mut(&mut self, clock: Slot) -> &mut f32 {
        match clock {
            Slot::Timer(timer) => &mut self.timers[timer.index()],
            Slot::Number(number) => &mut self.numbers[number.index()],
            _ => &mut self.time_in_state,
        }
    }

    /// Becomes a copy of `other`. The numbers are most of a memory, and many machines have none.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self, machine: &Machine) {
        if machine.numbers.is_empty() {
            let Self { state, time_in_state, timers, flags, numbers: _, non_finite } = *other;
            (self.state, self.time_in_state, self.timers) = (state, time_in_state, timers);
            (self.flags, self.non_finite) = (flags, non_finite);
        } else {
            *self = *other;
        }
    }

    #[inline]
    fn set_flag(&mut self, flag: FlagId, is_on: bool) {
        self.flags = self.flags & !(1 << flag.raw()) | u64::from(is_on) << flag.raw();
    }
}

/// Runs the steps for the start of a round, and returns the memory that they leave.
pub fn start(machine: &Machine, values: &[f32], senses: &mut Senses, listener: &mut impl Listener) -> Memory {
    let mut memory = Memory::default();
    Tick::new(machine, values, senses, &mut memory, &mut Switches::new(), 0.0).run(&machine.start, listener);
    memory
}

/// Runs the steps for one tick of `dt` seconds. The gauges' answers are left in `senses`.
#[inline(always)]
pub fn tick(
    machine: &Machine,
    values: &[f32],
    senses: &mut Senses,
    memory: &mut Memory,
    dt: f32,
    listener: &mut impl Listener,
) -> Switches {
    let mut switches = Switches::new();
    Tick::new(machine, values, senses, memory, &mut switches, dt).walk(&machine.tick, listener);
    switches
}

/// A tick that is under way. The caller keeps its switches, since copying a list that was only just written stalls the
/// processor.
pub struct Tick<'a> {
    machine: &'a Machine,
    values: &'a [f32],
    senses: &'a mut Senses,
    memory: &'a mut Memory,
    terms: u64,
    dt: f32,
    switches: &'a mut Switches,
    /// Into the state of the last label reached.
    labelled: Option<EdgeId>,
}

impl<'a> Tick<'a> {
    #[inline(always)]
    pub fn new(
        machine: &'a Machine,
        values: &'a [f32],
        senses: &'a mut Senses,
        memory: &'a mut Memory,
        switches: &'a mut Switches,
        dt: f32,
    ) -> Self {
        Self { machine, values, senses, memory, terms: 0, dt, switches, labelled: None }
    }

    /// `steps` are the machine's tick, or what [`Afar`](super::afar::Afar) has left of it.
    #[inline(always)]
    pub fn walk(mut self, steps: &[Step], listener: &mut impl Listener) {
        self.switches.set_len(0);
        self.run(steps, listener);
        if !self.machine.wrap_up.is_empty() {
            self.descend(&self.machine.wrap_up, listener);
        }
        listener.finish(&self.scope());
    }

    #[inline(always)]
    fn scope(&self) -> Scope<'_> {
        Scope { values: self.values, senses: self.senses, memory: self.memory, terms: self.terms }
    }

    /// The top of the tree and the state's own steps are walked in line. Only what lies deeper costs a call.
    /// Returns `None` if a step ended the tick.
    #[inline(always)]
    fn run(&mut self, steps: &[Step], listener: &mut impl Listener) -> Option<()> {
        for step in steps {
            let inline_steps = match step {
                Step::ByState { cases, .. } => &cases[self.memory.state],
                _ => std::slice::from_ref(step),
            };
            for step in inline_steps {
                match self.take(step, listener)? {
                    [] => {}
                    // Most branches only give an order.
                    [Step::Act(action)] => listener.act(*action, 0.0),
                    inner => self.descend(inner, listener)?,
                }
            }
        }
        Some(())
    }

    fn descend(&mut self, steps: &[Step], listener: &mut impl Listener) -> Option<()> {
        self.run(steps, listener)
    }

    /// Returns the steps inside `step` that are to be taken next.
    #[inline(always)]
    fn take<'s>(&mut self, step: &'s Step, listener: &mut impl Listener) -> Option<&'s [Step]> {
        match step {
            Step::Act(action) => listener.act(*action, 0.0),
            Step::Assign(Slot::Flag(flag), value) => self.memory.set_flag(*flag, *value != 0.0),
            Step::Assign(clock, seconds) => *self.memory.value_mut(*clock) = *seconds,
            Step::Count(clock) => *self.memory.value_mut(*clock) += self.dt,
            Step::Define(term) => {
                self.terms |= u64::from(self.machine.terms[*term].1.holds(&self.scope())) << term.raw();
            }
            Step::If(branches) => {
                let scope = self.scope();
                listener.choose(branches, &scope);
                for branch in branches {
                    if branch.when.holds(&scope) {
                        return Some(&branch.then);
                    }
                }
            }
            Step::ByState { cases, .. } => return Some(&cases[self.memory.state]),
            Step::End => return None,
            _ => self.take_rarer(step, listener),
        }
        Some(&[])
    }

    /// Out of line, so that a chaser that has none of these does not pay for them.
    #[inline(never)]
    fn take_rarer(&mut self, step: &Step, listener: &mut impl Listener) {
        match step {
            Step::Switch(edge) => self.cross(Some(*edge), listener),
            Step::Enter(way) => self.cross(way.edges[self.memory.state], listener),
            Step::Label(way) => self.labelled = way.edges[self.memory.state],
            Step::Settle => self.cross(self.labelled, listener),
            Step::ActBy(action, sum) => {
                if let Some(amount) = self.work_out(sum) {
                    listener.act(*action, amount);
                }
            }
            Step::Let(slot, sum) => {
                if let Some(value) = self.work_out(sum) {
                    *self.memory.value_mut(*slot) = value;
                }
            }
            Step::LetFlag(flag, condition) => {
                let holds = condition.holds(&self.scope());
                listener.work_out_flag(condition, *flag, self.memory);
                self.memory.set_flag(*flag, holds);
            }
            Step::CancelWaits => {
                for flag in self.machine.wait_flags() {
                    self.memory.set_flag(flag, false);
                }
            }
            Step::LetPoint(point, to) => listener.move_point(*point, *to),
            Step::CountDown(number) => self.memory.numbers[number.index()] -= self.dt,
            Step::Measure(gauge) => {
                if let Some(reading) = listener.measure(*gauge, &self.scope()) {
                    self.senses[*gauge] = reading;
                }
            }
            _ => {}
        }
    }

    fn work_out(&mut self, sum: &Sum) -> Option<f32> {
        let value = sum.number.value(&self.scope());
        if !value.is_finite() {
            self.memory.non_finite.get_or_insert(NonFinite { sum: sum.id, is_infinite: value.is_infinite() });
            return None;
        }
        Some(value)
    }

    fn cross(&mut self, edge: Option<EdgeId>, listener: &mut impl Listener) {
        let Some(edge) = edge else { return };
        let states = &self.machine.states;
        let to = self.machine.edges[edge].to;
        self.descend(&states[self.memory.state].leave, listener);
        self.memory.state = to;
        self.memory.time_in_state = 0.0;
        self.switches.push(edge);
        self.descend(&states[to].enter, listener);
    }
}
