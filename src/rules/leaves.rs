//! A condition taken apart into its single tests, with its terms opened up.

use super::ids::{EdgeId, TermId};
use super::machine::Machine;
use super::sense::{Shape, Topic};
use crate::rules::condition::{Comparison, Condition, Number, Relation, Slot};
use crate::support::unit::Unit;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Leaf<'a> {
    /// A comparison, or a reading that is true or false.
    pub test: &'a Condition,
    /// False under an odd number of `not`s.
    pub wanted: bool,
    /// The outermost term that it lies in.
    pub term: Option<TermId>,
}

/// A comparison of one changing value with a limit that parameters decide, as the leaf wants it.
#[derive(Clone, Copy, Debug)]
pub struct Bound<'a> {
    pub slot: Slot,
    pub relation: Relation,
    pub limit: &'a Number,
    pub unit: Unit,
}

pub fn leaves<'a>(machine: &'a Machine, condition: &'a Condition) -> Vec<Leaf<'a>> {
    pick_leaves(machine, condition, &|_, _, _| true)
}

/// The leaves under those parts of each `and` and `or` that `keep` chooses. It is given the part, the whole and the term.
pub fn pick_leaves<'a>(
    machine: &'a Machine,
    condition: &'a Condition,
    keep: &dyn Fn(&Condition, &Condition, Option<TermId>) -> bool,
) -> Vec<Leaf<'a>> {
    let mut found = Vec::new();
    let mut waiting = vec![Leaf { test: condition, wanted: true, term: None }];
    while let Some(leaf) = waiting.pop() {
        match leaf.test {
            Condition::Not(inner) => waiting.push(Leaf { test: inner, wanted: !leaf.wanted, ..leaf }),
            Condition::All(parts) | Condition::Any(parts) => {
                waiting.extend(
                    parts
                        .iter()
                        .rev()
                        .filter(|part| keep(part, leaf.test, leaf.term))
                        .map(|test| Leaf { test, ..leaf }),
                );
            }
            Condition::Read(Slot::Term(index)) => {
                waiting.push(Leaf { test: &machine.terms[*index].1, term: leaf.term.or(Some(*index)), ..leaf });
            }
            _ if found.iter().any(|known: &Leaf<'_>| known.test == leaf.test && known.wanted == leaf.wanted) => {}
            _ => found.push(leaf),
        }
    }
    found
}

impl<'a> Leaf<'a> {
    pub fn bound(&self) -> Option<Bound<'a>> {
        let Condition::Compare(Comparison { left, relation, right, unit }) = self.test else { return None };
        let relation = if self.wanted { *relation } else { relation.opposite() };
        match (left, right) {
            (Number::Read(slot), limit) if limit.is_fixed() && !left.is_fixed() => {
                Some(Bound { slot: *slot, relation, limit, unit: *unit })
            }
            (limit, Number::Read(slot)) if limit.is_fixed() && !right.is_fixed() => {
                Some(Bound { slot: *slot, relation: relation.mirrored(), limit, unit: *unit })
            }
            _ => None,
        }
    }

    pub fn reads(&self, shape: Shape) -> bool {
        self.test.slots().into_iter().any(|slot| slot.shape() == shape)
    }
}

impl Bound<'_> {
    pub fn is_on_range(&self) -> bool {
        self.slot.shape().is_range()
    }
}

/// Whether a transition reads a sense about any of `topics`, itself or through the timers and variables that it reads.
pub fn edge_reads(machine: &Machine, edge: EdgeId, topics: &[Topic]) -> bool {
    machine.slots_behind(&machine.edges[edge].when).into_iter().any(|slot| match slot {
        Slot::Sense(sense) => topics.contains(&sense.topic()),
        Slot::Gauge(gauge) => topics.contains(&Topic::Player) && machine.gauges()[gauge].is_about_player(),
        _ => false,
    })
}

pub fn starts_chase(machine: &Machine, edge: EdgeId) -> bool {
    let edge = &machine.edges[edge];
    !machine.states[edge.from].pursues && machine.states[edge.to].pursues
}

pub fn ends_chase(machine: &Machine, edge: EdgeId) -> bool {
    let edge = &machine.edges[edge];
    machine.states[edge.from].pursues && !machine.states[edge.to].pursues
}

/// Whether a transition ends a chase because the player got away. Tiring on a timer, or stopping to strike, is not that.
pub fn gives_up(machine: &Machine, edge: EdgeId) -> bool {
    let bounds: Vec<Bound<'_>> =
        leaves(machine, &machine.edges[edge].when).iter().filter_map(Leaf::bound).filter(Bound::is_on_range).collect();
    let strikes = !bounds.is_empty() && bounds.iter().all(|bound| bound.relation.wants_less());

    ends_chase(machine, edge) && !strikes && edge_reads(machine, edge, &[Topic::Player, Topic::Leash, Topic::DeadEnd])
}
