//! Runs the real brain with its senses held still, to see whether it ever settles.

use crate::rules::brain::{
    Decision, Memory, Scope, {self},
};
use crate::rules::condition::{Comparison, Condition, Readings, Slot};
use crate::rules::leaves::leaves;
use crate::rules::{Machine, Sense, Senses};

/// Enough switches to tell a cycle from a chain, for a machine of two states. Each further state adds two.
const SWITCHES_TO_SEE: usize = 6;
const MOST_STEPS: usize = 400;

/// A machine with one set of values, and the times at which its timers matter.
#[derive(Clone)]
pub struct HeldBrain<'a> {
    pub machine: &'a Machine,
    pub values: &'a [f32],
    pub dt: f32,
    /// For each timer and then `time_in_state`, its thresholds in rising order.
    cuts: Vec<Vec<f32>>,
}

/// One tick under held senses. Ticks in which only timers would change are leapt over.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub time: f32,
    pub before: Memory,
    pub decision: Decision,
    pub after: Memory,
}

pub fn comparisons(machine: &Machine) -> Vec<&Comparison> {
    let tests = machine.conditions().flat_map(|condition| leaves(machine, condition));
    tests.filter_map(|leaf| if let Condition::Compare(test) = leaf.test { Some(test) } else { None }).collect()
}

/// The values at which comparisons flip as one quantity changes. `reading` gives a slot's value from that quantity,
/// and `None` for a slot that has nothing to do with it.
pub fn cuts(tests: &[&Comparison], values: &[f32], reading: impl Fn(Slot, f32) -> Option<f32>) -> Vec<f32> {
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
    found.retain(|cut| *cut >= 0.0 && cut.is_finite());
    found.sort_by(f32::total_cmp);
    found.dedup_by(|a, b| *a - *b < 1e-3);
    found
}

fn clock(memory: &mut Memory, index: usize, timers: usize) -> &mut f32 {
    if index == timers { &mut memory.time_in_state } else { &mut memory.timers[index] }
}

impl<'a> HeldBrain<'a> {
    pub fn new(machine: &'a Machine, values: &'a [f32], dt: f32) -> Self {
        let tests = comparisons(machine);
        let slots = (0..machine.timers.len()).map(Slot::Timer).chain([Slot::Sense(Sense::TimeInState)]);
        let cuts = slots.map(|own| cuts(&tests, values, |slot, amount| (slot == own).then_some(amount))).collect();
        Self { machine, values, dt, cuts }
    }

    pub fn think(&self, senses: &Senses, memory: &mut Memory) -> Decision {
        brain::think(self.machine, self.values, senses, memory, self.dt)
    }

    pub fn scope<'b>(&'b self, senses: &'b Senses, memory: &'b Memory) -> Scope<'b> {
        Scope::new(self.machine, self.values, senses, memory)
    }

    /// What of a memory can change a decision: the state, the flags, and which thresholds each timer has passed.
    pub fn likeness(&self, mut memory: Memory) -> (usize, u32, u128) {
        let timers = self.cuts.len() - 1;
        let passed = |(index, cuts): (usize, &Vec<f32>)| {
            cuts.partition_point(|cut| cut < clock(&mut memory, index, timers)).min(127)
        };
        let zones = self.cuts.iter().enumerate().map(passed).fold(0, |zones, zone| zones << 7 | zone as u128);
        (memory.state, memory.flags, zones)
    }

    /// Fills `steps` until the brain settles, repeats itself or has shown a cycle.
    pub fn hold(&self, mut senses: Senses, mut memory: Memory, steps: &mut Vec<Step>) {
        let timers = self.cuts.len() - 1;
        let mut time = 0.0;
        let mut switches = 0;
        let mut last_change = None;
        steps.clear();
        while steps.len() < MOST_STEPS && switches < SWITCHES_TO_SEE + 2 * self.machine.states.len() {
            let mut before = memory;
            let decision = self.think(&senses, &mut memory);
            steps.push(Step { time, before, decision, after: memory });
            time += self.dt;
            switches += decision.switches().count();
            // A hit lasts one tick by its nature.
            let was_hit = std::mem::take(&mut senses[Sense::WasHit]) != 0.0;
            let mut is_quiet = !was_hit && decision.switches().next().is_none() && before.flags == memory.flags;
            let mut until_cut = f32::INFINITY;
            for (index, cuts) in self.cuts.iter().enumerate() {
                let old = *clock(&mut before, index, timers);
                let new = clock(&mut memory, index, timers);
                is_quiet &= *new >= old;
                match cuts.iter().find(|cut| **cut >= old - self.dt) {
                    Some(cut) if *new > old => until_cut = until_cut.min(cut - *new),
                    Some(_) => {}
                    None => *new = new.min(old),
                }
            }
            if !is_quiet {
                if decision.switches().next().is_none() && last_change.replace(memory) == Some(memory) {
                    return;
                }
            } else if until_cut.is_infinite() {
                return;
            } else if until_cut > 2.0 * self.dt {
                let leap = until_cut - self.dt;
                time += leap;
                for index in 0..=timers {
                    if *clock(&mut memory, index, timers) > *clock(&mut before, index, timers) {
                        *clock(&mut memory, index, timers) += leap;
                    }
                }
            }
        }
    }
}
