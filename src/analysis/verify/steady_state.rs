//! Runs the real brain with its senses held still, to see whether it ever settles.
//!
//! A clock matters only where it crosses a threshold that some rule compares it with. So a quiet stretch is leapt over to
//! just before the next crossing, and a clock past its last threshold is held. Two memories with the same state and flags,
//! and each clock between the same thresholds, decide alike: they are in one zone, as in a timed automaton.
//! A number that moves at a steady rate, as a meter does, is leapt along too. That is a guess, where for a clock it is exact.

use crate::rules::brain::{Listener, Memory, Scope, Switches};
use crate::rules::condition::{Comparison, Condition, Readings, Slot};
use crate::rules::effect::Kind;
use crate::rules::leaves::leaves;
use crate::rules::sense::Topic;
use crate::rules::{Action, MOST_NUMBERS, Machine, Sense, Senses, StateId, Target, brain};

/// Enough switches to tell a cycle from a chain, for a machine of two states. Each further state adds two.
const SWITCHES_TO_SEE: usize = 6;
const MOST_TICKS: usize = 400;

/// A machine with one set of values, and the times at which its timers matter.
#[derive(Clone)]
pub struct SteadyState<'a> {
    pub machine: &'a Machine,
    pub values: &'a [f32],
    pub dt: f32,
    /// Each with its thresholds in rising order.
    clocks: Vec<(Slot, Vec<f32>)>,
    numbers: Vec<(Slot, Vec<f32>)>,
    events: Vec<Sense>,
}

/// One tick under held senses. Ticks in which only timers would change are leapt over.
#[derive(Clone, Copy, Debug)]
pub struct SteadyTick {
    pub time: f32,
    pub before: Memory,
    pub switches: Switches,
    pub deeds: Deeds,
    pub after: Memory,
}

pub fn comparisons(machine: &Machine) -> Vec<&Comparison> {
    let tests = machine.conditions().flat_map(|condition| leaves(machine, condition));
    tests.filter_map(|leaf| if let Condition::Compare(test) = leaf.test { Some(test) } else { None }).collect()
}

/// The values at which comparisons flip as one quantity changes. `reading` gives a slot's value from that quantity,
/// and `None` for a slot that has nothing to do with it.
pub fn cuts(tests: &[&Comparison], values: &[f32], reading: impl Fn(Slot, f32) -> Option<f32>) -> Vec<f32> {
    let mut found = signed_cuts(tests, values, reading);
    found.retain(|cut| *cut >= 0.0);
    found
}

fn signed_cuts(tests: &[&Comparison], values: &[f32], reading: impl Fn(Slot, f32) -> Option<f32>) -> Vec<f32> {
    struct Trial<'a>(&'a dyn Fn(Slot) -> f32);
    impl Readings for Trial<'_> {
        fn read(&self, slot: Slot) -> f32 {
            self.0(slot)
        }
    }
    let mut found = Vec::new();
    for test in tests {
        let changing: Vec<Slot> = [test.left.slots(), test.right.slots()]
            .concat()
            .into_iter()
            .filter(|slot| !matches!(slot, Slot::Parameter(_)))
            .collect();
        let own = changing.iter().filter(|slot| reading(**slot, 0.0).is_some()).count();
        let excess = |amount: f32| {
            let trial = Trial(&|slot| reading(slot, amount).unwrap_or_else(|| values.read(slot)));
            test.left.value(&trial) - test.right.value(&trial)
        };
        let root = -excess(0.0) / ((excess(16.0) - excess(0.0)) / 16.0);
        if own > 0 && own == changing.len() && excess(root).abs() < 1e-3 {
            found.push((root * 1e4).round() / 1e4);
        } else if own > 0 {
            // It depends on something else too, or is no straight line. A spread of values must do.
            found.extend([0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0]);
        }
    }
    found.retain(|cut| cut.is_finite());
    found.sort_by(f32::total_cmp);
    found.dedup_by(|a, b| *a - *b < 1e-3);
    found
}

/// What the actions of some ticks amount to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Deeds {
    pub attacks: bool,
    /// Whether it took up another waypoint or spot.
    pub moves_on: bool,
    /// A bit for each target that it walked to.
    walks: u32,
}

impl Listener for Deeds {
    fn act(&mut self, action: Action, _: f32) {
        match (action.kind(), action.target()) {
            (Kind::Attacks, _) => self.attacks = true,
            (Kind::Advances(_), _) => self.moves_on = true,
            (Kind::Walks, Some(target)) => {
                self.walks |= 1 << Target::ALL.iter().position(|own| *own == target).unwrap_or(Target::ALL.len())
            }
            _ => {}
        }
    }
}

impl Deeds {
    pub fn of(ticks: &[SteadyTick]) -> Self {
        let mut all = Self::default();
        for SteadyTick { deeds, .. } in ticks {
            all = Self {
                attacks: all.attacks | deeds.attacks,
                moves_on: all.moves_on | deeds.moves_on,
                walks: all.walks | deeds.walks,
            };
        }
        all
    }

    /// Whether its destination changed, so that what it senses of its path would too.
    pub fn changes_course(self) -> bool {
        self.moves_on || self.walks.count_ones() > 1
    }
}

impl<'a> SteadyState<'a> {
    pub fn new(machine: &'a Machine, values: &'a [f32], dt: f32) -> Self {
        let tests = comparisons(machine);
        let mut clocks = Vec::new();
        for clock in machine.clocks() {
            clocks.push((clock, cuts(&tests, values, |slot, amount| (slot == clock).then_some(amount))));
        }
        let slots = machine.numbers.indices().map(Slot::Number);
        let numbers = slots
            .map(|number| (number, signed_cuts(&tests, values, |slot, amount| (slot == number).then_some(amount))))
            .collect();
        Self { machine, values, dt, clocks, numbers, events: Sense::about(Topic::Event).collect() }
    }

    pub fn tick(&self, senses: &Senses, memory: &mut Memory) -> Switches {
        brain::tick(self.machine, self.values, &mut { *senses }, memory, self.dt, &mut ())
    }

    pub fn scope<'b>(&'b self, senses: &'b Senses, memory: &'b Memory) -> Scope<'b> {
        Scope::new(self.machine, self.values, senses, memory)
    }

    /// What of a memory can change a decision: the state, the flags, and which thresholds each clock has passed.
    pub fn zone(&self, mut memory: Memory) -> (StateId, u32, u128, u128) {
        let mut passed = 0;
        for (clock, cuts) in &self.clocks {
            let seconds = *memory.clock(*clock);
            passed = passed << 7 | cuts.partition_point(|cut| *cut < seconds).min(127) as u128;
        }
        let mut reached = 0;
        for (number, cuts) in &self.numbers {
            let value = *memory.clock(*number);
            // Being on a threshold is a case of its own, as it is for a meter that is full.
            reached = reached << 5
                | (cuts.partition_point(|cut| *cut < value) + cuts.partition_point(|cut| *cut <= value)).min(31)
                    as u128;
        }
        (memory.state, memory.flags, passed, reached)
    }

    /// Fills `ticks` until the brain settles, repeats itself or has shown a cycle.
    pub fn hold(&self, mut senses: Senses, mut memory: Memory, ticks: &mut Vec<SteadyTick>) {
        let mut time = 0.0;
        let mut switch_count = 0;
        let mut last_change = None;
        let mut rates = [0.0; MOST_NUMBERS];
        ticks.clear();
        while ticks.len() < MOST_TICKS && switch_count < SWITCHES_TO_SEE + 2 * self.machine.states.len() {
            let mut before = memory;
            let mut deeds = Deeds::default();
            let switches = brain::tick(self.machine, self.values, &mut senses, &mut memory, self.dt, &mut deeds);
            ticks.push(SteadyTick { time, before, switches, deeds, after: memory });
            time += self.dt;
            switch_count += switches.len();
            let mut is_quiet = switches.is_empty() && before.flags == memory.flags;
            // An event lasts one tick by its nature.
            for event in &self.events {
                is_quiet &= std::mem::take(&mut senses[*event]) == 0.0;
            }
            let mut until_cut = f32::INFINITY;
            for (clock, cuts) in &self.clocks {
                let old = *before.clock(*clock);
                let new = memory.clock(*clock);
                is_quiet &= *new >= old;
                match cuts.iter().find(|cut| **cut >= old - self.dt) {
                    Some(cut) if *new > old => until_cut = until_cut.min(cut - *new),
                    Some(_) => {}
                    None => *new = new.min(old),
                }
            }
            for ((number, cuts), last_rate) in self.numbers.iter().zip(&mut rates) {
                let (old, new) = (*before.clock(*number), *memory.clock(*number));
                let rate = (new - old) / self.dt;
                // A number is leapt along only once it has moved alike on two ticks, as one that was just set has not.
                is_quiet &= rate == 0.0 || (rate - *last_rate).abs() <= 0.01 * rate.abs();
                *last_rate = rate;
                let ahead = cuts.iter().filter(|cut| rate != 0.0 && (**cut - old) / rate >= -self.dt);
                until_cut = ahead.map(|cut| (cut - new) / rate).fold(until_cut, f32::min);
            }
            if !is_quiet {
                if switches.is_empty() && last_change.replace(memory) == Some(memory) {
                    return;
                }
            } else if until_cut.is_infinite() {
                return;
            } else if until_cut > 2.0 * self.dt {
                let leap = until_cut - self.dt;
                time += leap;
                for ((number, _), rate) in self.numbers.iter().zip(rates) {
                    *memory.clock(*number) += rate * leap;
                }
                for (clock, _) in &self.clocks {
                    if *memory.clock(*clock) > *before.clock(*clock) {
                        *memory.clock(*clock) += leap;
                    }
                }
            }
        }
    }
}
