//! A condition taken apart into its single tests, with its terms opened up.
//!
//! What a transition is for is told from its tests. Whether it needs the player is found in three-valued logic: the
//! player is put far off or right in front, and a test that this does not settle is unknown.

use super::ids::{EdgeId, TermId};
use super::machine::Machine;
use super::sense::{Sense, Shape, Topic};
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

/// The leaves under those parts of each `and` and `or` that `keep` chooses. It is given the part, the whole and
/// the term.
pub fn pick_leaves<'a>(
    machine: &'a Machine,
    condition: &'a Condition,
    keep: &dyn Fn(&Condition, &Condition, Option<TermId>) -> bool,
) -> Vec<Leaf<'a>> {
    let mut found: Vec<Leaf<'a>> = Vec::new();
    let mut waiting = vec![Leaf { test: condition, wanted: true, term: None }];
    while let Some(leaf) = waiting.pop() {
        match leaf.test {
            Condition::Not(inner) => waiting.push(Leaf { test: inner, wanted: !leaf.wanted, ..leaf }),
            Condition::All(parts) | Condition::Any(parts) => {
                for part in parts.iter().rev() {
                    if keep(part, leaf.test, leaf.term) {
                        waiting.push(Leaf { test: part, ..leaf });
                    }
                }
            }
            Condition::Read(Slot::Term(index)) => {
                waiting.push(Leaf { test: &machine.terms[*index].1, term: leaf.term.or(Some(*index)), ..leaf });
            }
            _ => {
                let is_repeat = found.iter().any(|other| other.test == leaf.test && other.wanted == leaf.wanted);
                if !is_repeat {
                    found.push(leaf);
                }
            }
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

    /// Whether chance alone decides it. A test of a distance against a random limit is about the distance.
    pub fn throws_dice(&self) -> bool {
        let slots = self.test.slots();
        let sets_odds =
            |slot: &Slot| slot.parameter().is_some() || matches!(slot.topic(), Some(Topic::Luck | Topic::Tick));
        slots.contains(&Slot::Sense(Sense::Dice)) && slots.iter().all(sets_odds)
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
    machine.transitive_slots(&machine.edges[edge].when).into_iter().any(|slot| match slot {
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

/// Whether a transition ends a chase because the player got away. Tiring on a timer, or stopping to strike, is not
/// that.
pub fn gives_up(machine: &Machine, edge: EdgeId) -> bool {
    ends_chase(machine, edge)
        && !needs_player(machine, edge)
        && edge_reads(machine, edge, &[Topic::Player, Topic::Leash, Topic::DeadEnd])
}

/// Whether a transition cannot fire with the player far off and hidden.
pub fn needs_player(machine: &Machine, edge: EdgeId) -> bool {
    truth_with_player(machine, &machine.edges[edge].when, false) == Some(false)
}

/// Whether it cannot with the player right in front.
pub fn needs_absence(machine: &Machine, edge: EdgeId) -> bool {
    truth_with_player(machine, &machine.edges[edge].when, true) == Some(false)
}

/// `None` if where the player is does not settle it. Only the direction of each test counts, and no parameter's value.
fn truth_with_player(machine: &Machine, condition: &Condition, is_here: bool) -> Option<bool> {
    let is_high = |slot: Slot| machine.reading_with_player(slot, is_here).map(|reading| reading >= 1.0);
    condition.truth(&|test| match test {
        Condition::Read(Slot::Term(term)) => truth_with_player(machine, &machine.terms[*term].1, is_here),
        Condition::Read(slot) => is_high(*slot),
        _ => {
            let bound = Leaf { test, wanted: true, term: None }.bound()?;
            if matches!(bound.relation, Relation::Equal | Relation::Unequal) {
                return None;
            }
            Some(is_high(bound.slot)? != bound.relation.wants_less())
        }
    })
}
