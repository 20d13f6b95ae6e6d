//! Runs a machine through every combination of senses, from every memory that it can reach.

use super::cycle::{Cycle, faulty_cycle};
use super::hold::{HeldBrain, Step};
use super::situations::Situations;
use crate::rules::brain::Memory;
use crate::rules::condition::Slot;
use crate::rules::leaves::{ends_chase, leaves};
use crate::rules::{Edge, Machine, Sense};
use std::collections::{BTreeMap, BTreeSet};

/// Memories times situations. It keeps the check quick enough to follow a slider.
const MOST_TRIALS: usize = 120_000;

pub(super) const DT: f32 = 1.0 / 60.0;

/// Everything that the machine does from every memory that it can reach.
pub(super) struct Survey<'a> {
    pub held_brain: HeldBrain<'a>,
    pub situations: Situations,
    pub memories: Vec<Memory>,
    pub is_complete: bool,
    /// Each with the situations that show it.
    pub cycles: Vec<(Cycle, BTreeSet<usize>)>,
    pub fired: BTreeSet<usize>,
    /// Whether a chase can end with nobody shooting at the chaser.
    pub chase_ends: bool,
    /// For a timer found spent on entry: the edge, and a situation and memory that show it.
    pub stale: BTreeMap<usize, (usize, usize, Memory)>,
}

impl<'a> Survey<'a> {
    pub(super) fn new(machine: &'a Machine, values: &'a [f32], player_radius: f32) -> Self {
        let situations = Situations::of(machine, values, player_radius);
        let mut survey = Self {
            held_brain: HeldBrain::new(machine, values, DT),
            is_complete: situations.is_complete,
            situations,
            memories: vec![Memory::at_start(machine)],
            cycles: Vec::new(),
            fired: BTreeSet::new(),
            chase_ends: false,
            stale: BTreeMap::new(),
        };
        let timed_exits = timed_exits(machine, values);
        let mut known = BTreeSet::from([survey.held_brain.likeness(survey.memories[0])]);
        let mut steps = Vec::new();
        let mut next = 0;
        let count = survey.situations.all.len();
        while let Some(&memory) = survey.memories.get(next).filter(|_| next * count < MOST_TRIALS) {
            for situation in 0..count {
                survey.held_brain.hold(survey.situations.all[situation].senses, memory, &mut steps);
                survey.memories.extend(
                    steps
                        .iter()
                        .map(|step| step.after)
                        .filter(|after| known.insert(survey.held_brain.likeness(*after))),
                );
                survey.note(situation, &steps, &timed_exits);
            }
            next += 1;
        }
        survey.is_complete &= next == survey.memories.len();
        survey.memories.truncate(next);
        survey
    }

    fn note(&mut self, situation: usize, steps: &[Step], timed_exits: &[(usize, usize, f32)]) {
        let machine = self.held_brain.machine;
        for (index, step) in steps.iter().enumerate() {
            for edge in step.decision.switches() {
                self.fired.insert(edge);
                self.chase_ends |=
                    ends_chase(machine, edge) && !self.situations.all[situation].senses.holds(Sense::WasHit);
                // The timer as the new state's first tick leaves it.
                let first_tick = if step.decision.before == Some(edge) { Some(step) } else { steps.get(index + 1) };
                let from = machine.edges[edge].from;
                let to = machine.edges[edge].to;
                for &(_, timer, limit) in timed_exits.iter().filter(|(state, ..)| *state == to && to != from) {
                    if first_tick.is_some_and(|tick| tick.after.timers[timer] >= limit) {
                        self.stale.entry(timer).or_insert((edge, situation, step.before));
                    }
                }
            }
        }
        if let Some(cycle) = faulty_cycle(&self.held_brain, steps) {
            match self.cycles.iter_mut().find(|(known, _)| known.edges == cycle.edges && known.cause == cycle.cause) {
                Some((_, situations)) => _ = situations.insert(situation),
                None => self.cycles.push((cycle, BTreeSet::from([situation]))),
            }
        }
    }
}

/// Each state's own timers that must pass some time before it is left: the state, the timer and that time.
fn timed_exits(machine: &Machine, values: &[f32]) -> Vec<(usize, usize, f32)> {
    let of_edge = |edge: &Edge| {
        let bounds = leaves(machine, &edge.when).into_iter().filter_map(|leaf| leaf.bound());
        let waits = bounds.filter(|bound| !bound.relation.wants_less()).filter_map(|bound| match bound.slot {
            Slot::Timer(timer) if machine.timers[timer].during == Some(edge.from) => {
                Some((edge.from, timer, bound.limit.value(values)))
            }
            _ => None,
        });
        waits.filter(|(.., limit)| *limit > 3.0 * DT).collect::<Vec<_>>()
    };
    machine.edges.iter().flat_map(of_edge).collect()
}
