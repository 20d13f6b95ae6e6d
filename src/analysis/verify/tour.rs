//! Memories that the real brain can come by, each with the senses that lead to it.
//!
//! From the start, the senses of each move are held in turn. A memory joins the queue if it is in a new node, or has some
//! variable in a zone that is new to its node. Combinations of zones are not sought, so a tour is small, and can miss some.
//! New nodes go first, since the work is limited.

use super::graph::MOST_WAYS;
use super::held::{HeldTick, Mind};
use super::moves::{Node, Outset, Walker};
use super::variables::Mask;
use crate::rules::brain::Spoilt;
use crate::rules::{EdgeId, Senses};
use crate::support::job::Job;
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, VecDeque};

/// In ticks played.
const MOST_WORK: usize = 100_000;
/// With more moves from a node than this, its variables are followed less closely.
const MOST_DETAILED_WAYS: usize = 32;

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
        // For each node and each transition, a bit for each zone of each variable.
        let (mut seen, mut seen_firing) =
            (FxHashMap::<Node, Vec<u64>>::default(), FxHashMap::<EdgeId, Vec<u64>>::default());
        let is_new = |seen: &mut Vec<u64>, mind: Mind| {
            seen.resize(variables.all.len(), 0);
            let mut is_new = false;
            for (position, zones) in seen.iter_mut().enumerate() {
                let zone = 1 << (variables.all[position].zone(variables.get(&mind.memory, position)) % 64);
                is_new |= std::mem::replace(zones, *zones | zone) & zone == 0;
            }
            is_new
        };
        let (mut waiting, mut work) = ([VecDeque::from([0]), VecDeque::new()], 0);
        while let Some(next) =
            waiting.iter_mut().find_map(VecDeque::pop_front).filter(|_| work < MOST_WORK && !job.is_cancelled())
        {
            let from = tour.stops[next].mind;
            let node = node_of(walker, &from);
            for senses in senses_at.entry(node).or_insert_with(|| senses_for(walker, node)).iter() {
                let ticks = model.hold(*senses, from, 3);
                work += ticks.len();
                for (position, tick) in ticks.iter().enumerate() {
                    let node = node_of(walker, &tick.after);
                    tour.spoilt = tour.spoilt.or(tick.after.memory.spoilt);
                    let zones = seen.entry(node).or_default();
                    let queue = usize::from(!zones.is_empty());
                    if is_new(zones, tick.after) {
                        waiting[queue].push_back(tour.stops.len());
                        tour.stops.push(Stop {
                            mind: tick.after,
                            came_by: Some((next, *senses, tick.index.saturating_add(1))),
                        });
                    }
                    let next = ticks.get(position + 1).copied();
                    for edge in tick.switches {
                        let left =
                            next.filter(|_| !model.machine.edges[edge].is_before_acting()).unwrap_or(*tick).after;
                        if is_new(seen_firing.entry(edge).or_default(), left) {
                            let senses = senses.held_for(tick.index, model.dt);
                            tour.fired.entry(edge).or_default().push(Firing { senses, tick: *tick, next });
                        }
                    }
                }
            }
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
