//! Runs a machine through every combination of senses, from every memory that it can reach.
//!
//! It is a breadth-first search of the reachable states. From the first memory, each situation is held until the brain
//! settles or cycles, and every memory met on the way whose zone is new joins the queue. Along the way it notes the cycles,
//! the transitions that fire and the timers that are spent on entry. Past a budget of trials it stops, and says so.

use super::cycle::{Cycle, faulty_cycle};
use super::situations::{DT, Situations};
use super::steady_state::{SteadyState, SteadyTick};
use crate::analysis::finding::Cause;
use crate::rules::brain::{Memory, Spoilt};
use crate::rules::condition::Slot;
use crate::rules::leaves::{Leaf, ends_chase, leaves};
use crate::rules::sense::Topic;
use crate::rules::{EdgeId, Machine, StateId, TimerId, brain};
use crate::support::job::Job;
use std::collections::{BTreeMap, BTreeSet};

/// Memories times situations. It keeps the check quick enough to follow a slider.
const MOST_TRIALS: usize = 120_000;

/// Everything that the machine does from every memory that it can reach.
pub(super) struct StateSpace<'a> {
    pub steady: SteadyState<'a>,
    pub situations: Situations,
    pub memories: Vec<Memory>,
    pub is_complete: bool,
    /// Each with the situations that show it.
    pub cycles: Vec<(Cycle, BTreeSet<usize>)>,
    pub fired: BTreeSet<EdgeId>,
    /// Whether a chase can end with nobody shooting at the chaser.
    pub chase_ends: bool,
    /// For a timer found spent on entry: the edge, and a situation and memory that show it.
    pub stale: BTreeMap<TimerId, (EdgeId, usize, Memory)>,
    pub spoilt: Option<Spoilt>,
    pub job: &'a Job,
}

impl<'a> StateSpace<'a> {
    pub(super) fn new(machine: &'a Machine, values: &'a [f32], player_radius: f32, job: &'a Job) -> Self {
        let situations = Situations::of(machine, values, player_radius);
        let mut first = situations.all.first().map(|situation| situation.senses).unwrap_or_default();
        let memories = vec![brain::start(machine, values, &mut first, &mut ())];
        // Numbers, answers about the stage and random amounts are sampled, so nothing can be said never to happen.
        let is_exact = machine.numbers.is_empty() && !is_left_to_the_stage(machine, machine.slots_read());
        let mut space = Self {
            steady: SteadyState::new(machine, values, DT),
            is_complete: situations.is_complete && is_exact,
            situations,
            memories,
            cycles: Vec::new(),
            fired: BTreeSet::new(),
            chase_ends: false,
            stale: BTreeMap::new(),
            spoilt: None,
            job,
        };
        let timed_exits = timed_exits(machine, values);
        let mut known = BTreeSet::from([space.steady.zone(space.memories[0])]);
        let mut ticks = Vec::new();
        let mut next = 0;
        let count = space.situations.all.len();
        while let Some(&memory) =
            space.memories.get(next).filter(|_| next * count * cost(machine) < MOST_TRIALS && !job.is_cancelled())
        {
            for situation in (0..count).take_while(|_| !job.is_cancelled()) {
                space.steady.hold(space.situations.all[situation].senses, memory, &mut ticks);
                space.memories.extend(
                    ticks.iter().map(|tick| tick.after).filter(|after| known.insert(space.steady.zone(*after))),
                );
                space.note(situation, &ticks, &timed_exits);
            }
            next += usize::from(!job.is_cancelled());
        }
        space.is_complete &= next == space.memories.len();
        space.memories.truncate(next);
        space
    }

    /// How many times it held a situation from a memory, weighed by what each costs.
    pub(super) fn trials(&self) -> usize {
        self.memories.len() * self.situations.all.len() * cost(self.steady.machine)
    }

    fn note(&mut self, situation: usize, ticks: &[SteadyTick], timed_exits: &[(StateId, TimerId, f32)]) {
        let machine = self.steady.machine;
        for (index, tick) in ticks.iter().enumerate() {
            self.spoilt = self.spoilt.or(tick.after.spoilt);
            for edge in tick.switches {
                self.fired.insert(edge);
                self.chase_ends =
                    self.chase_ends || ends_chase(machine, edge) && !self.situations.all[situation].senses.has_event();
                // The timer as the new state's first tick leaves it.
                let first_tick = if machine.edges[edge].is_before_acting() { Some(tick) } else { ticks.get(index + 1) };
                let from = machine.edges[edge].from;
                let to = machine.edges[edge].to;
                for &(_, timer, limit) in timed_exits.iter().filter(|(state, ..)| *state == to && to != from) {
                    if first_tick.is_some_and(|tick| tick.after.timers[timer.index()] >= limit) {
                        self.stale.entry(timer).or_insert((edge, situation, tick.before));
                    }
                }
            }
        }
        let is_certain = |cycle: &Cycle| {
            !cycle
                .edges
                .iter()
                .any(|edge| is_left_to_the_stage(machine, machine.slots_behind(&machine.edges[*edge].when)))
        };
        if let Some(cycle) = faulty_cycle(&self.steady, ticks).filter(is_certain) {
            match self.cycles.iter_mut().find(|(known, _)| known.edges == cycle.edges && known.cause == cycle.cause) {
                Some((_, situations)) => _ = situations.insert(situation),
                None => self.cycles.push((cycle, BTreeSet::from([situation]))),
            }
        }
    }
}

/// Numbers are leapt along less far than clocks, so a trial takes more ticks.
fn cost(machine: &Machine) -> usize {
    if machine.numbers.is_empty() { 1 } else { 4 }
}

/// Whether any is a gauge or the dice. Those do not hold still, and a gauge may be tied to the senses.
fn is_left_to_the_stage(machine: &Machine, slots: Vec<Slot>) -> bool {
    slots.into_iter().any(|slot| match slot {
        Slot::Gauge(_) => machine.logged_slots().all(|input| input != slot),
        _ => slot.topic() == Some(Topic::Luck),
    })
}

/// Each state's own timers that must pass some time before it is left: the state, the timer and that time.
fn timed_exits(machine: &Machine, values: &[f32]) -> Vec<(StateId, TimerId, f32)> {
    let mut waits = Vec::new();
    for edge in &machine.edges {
        for bound in leaves(machine, &edge.when).iter().filter_map(Leaf::bound) {
            if let Slot::Timer(timer) = bound.slot
                && machine.timers[timer].during == Some(edge.from)
                && !bound.relation.wants_less()
                && bound.limit.value(values) > 3.0 * DT
            {
                waits.push((edge.from, timer, bound.limit.value(values)));
            }
        }
    }
    waits
}

/// Whether these values make the machine flicker, and nothing more.
pub fn flickers(machine: &Machine, values: &[f32], player_radius: f32, job: &Job) -> bool {
    StateSpace::new(machine, values, player_radius, job).cycles.iter().any(|(cycle, _)| cycle.cause != Cause::SlowCycle)
}
