//! Memories that the real brain can come by, each with the senses that lead to it.
//!
//! From the start, the senses of each move are held in turn. A memory joins the queue if it is in a new node, or has some
//! variable in a zone that is new to its node. Combinations of zones are not sought, so a tour is small, and can miss some.

use super::graph::MOST_WAYS;
use super::held::{HeldTick, Mind};
use super::moves::{Node, Outset, Walker};
use super::variables::Mask;
use crate::rules::brain::Spoilt;
use crate::rules::{EdgeId, Senses};
use crate::support::job::Job;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// In ticks played.
const MOST_WORK: usize = 600_000;
/// With more moves from a node than this, its variables are followed less closely.
const MOST_DETAILED_WAYS: usize = 96;

pub struct Stop {
    pub mind: Mind,
    /// The stop before it, and what was held from there for how many ticks.
    came_by: Option<(usize, Senses, u32)>,
}

/// A transition as it fired.
#[derive(Clone, Copy)]
pub struct Firing {
    pub senses: Senses,
    pub tick: HeldTick,
    pub next: Option<HeldTick>,
}

pub struct Tour {
    /// Nearest to the start first.
    pub stops: Vec<Stop>,
    /// For each transition, once for each way in which its variables stood.
    pub fired: BTreeMap<EdgeId, Vec<Firing>>,
    pub spoilt: Option<Spoilt>,
    /// What it sensed at the start.
    pub first_senses: Senses,
}

pub fn node_of(walker: &Walker<'_>, Mind { memory, conduct }: &Mind) -> Node {
    Node { state: memory.state, flags: memory.flags & walker.read_flags, conduct: *conduct, followed: None }
}

impl Tour {
    pub fn new(walker: &Walker<'_>, job: &Job) -> Self {
        let (space, model) = (walker.space, walker.space.model);
        let variables = &model.variables;
        let first_senses = space.place(&space.deserted()).or_else(|_| space.place(&space.still())).unwrap_or_default();
        let mind = model.start(&first_senses);
        let mut tour = Self {
            stops: vec![Stop { mind, came_by: None }],
            fired: BTreeMap::new(),
            spoilt: mind.memory.spoilt,
            first_senses,
        };
        let mut senses_at: FxHashMap<Node, Vec<Senses>> = FxHashMap::default();
        let (mut seen, mut seen_firing) = (FxHashSet::default(), FxHashSet::default());
        let zones = |mind: Mind| {
            let zone =
                move |position: usize| (position, variables.all[position].zone(variables.get(&mind.memory, position)));
            (0..variables.all.len()).map(zone)
        };
        let (mut next, mut work) = (0, 0);
        while let Some(from) =
            tour.stops.get(next).map(|stop| stop.mind).filter(|_| work < MOST_WORK && !job.is_cancelled())
        {
            let node = node_of(walker, &from);
            for senses in senses_at.entry(node).or_insert_with(|| senses_for(walker, node)).iter() {
                let ticks = model.hold(*senses, from, 3);
                work += ticks.len();
                for (position, tick) in ticks.iter().enumerate() {
                    let node = node_of(walker, &tick.after);
                    tour.spoilt = tour.spoilt.or(tick.after.memory.spoilt);
                    if zones(tick.after).filter(|zone| seen.insert((node, *zone))).count() > 0 {
                        tour.stops.push(Stop {
                            mind: tick.after,
                            came_by: Some((next, *senses, tick.index.saturating_add(1))),
                        });
                    }
                    let next = ticks.get(position + 1).copied();
                    for edge in tick.switches {
                        let left =
                            next.filter(|_| !model.machine.edges[edge].is_before_acting()).unwrap_or(*tick).after;
                        if zones(left).filter(|zone| seen_firing.insert((edge, *zone))).count() > 0 {
                            let senses = senses.held_for(tick.index, model.dt);
                            tour.fired.entry(edge).or_default().push(Firing { senses, tick: *tick, next });
                        }
                    }
                }
            }
            next += 1;
        }
        tour
    }

    /// What to hold, and for how many ticks, to get from the start to a stop.
    pub fn way_to(&self, stop: usize) -> Vec<(Senses, u32)> {
        let steps = std::iter::successors(self.stops[stop].came_by, |(earlier, ..)| self.stops[*earlier].came_by);
        let mut legs: Vec<(Senses, u32)> = steps.map(|(_, senses, ticks)| (senses, ticks)).collect();
        legs.push((self.first_senses, 0));
        legs.reverse();
        legs
    }
}

/// Readings for each way through a tick.
fn senses_for(walker: &Walker<'_>, node: Node) -> Vec<Senses> {
    let (space, region) = (walker.space, &walker.space.axes.whole());
    let ways = |tracked: Mask, most: usize| walker.moves(Outset { node, region, tracked, follows: None }, most);
    let plain = ways(0, MOST_WAYS).unwrap_or_default();
    let read = plain.iter().fold(0, |all, way| all | way.reads);
    let mut ways = ways(Mask::MAX >> 1, MOST_DETAILED_WAYS).or_else(|| ways(read, MOST_DETAILED_WAYS)).unwrap_or(plain);
    // The last ways are those on which the fewest tests hold, and make the plainest stories.
    ways.reverse();
    let mut found: Vec<Senses> = Vec::new();
    for senses in ways.iter().filter_map(|way| space.place(&space.axes.within(region, &way.guard)?).ok()) {
        found.extend((!found.contains(&senses)).then_some(senses));
    }
    found
}
