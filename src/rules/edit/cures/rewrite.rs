//! Cures that rewrite the rules at fault.

use super::candidate::Candidate;
use crate::rules::condition::Condition;
use crate::rules::ids::EdgeId;
use crate::rules::leaves::{Leaf, ends_chase, leaves, starts_chase};
use crate::rules::machine::Machine;
use crate::rules::parse::quoted;
use crate::rules::preset::{Preset, Timer, Transition};
use crate::rules::sense::{Sense, Shape, Topic};
use crate::support::unit::Unit;
use crate::support::words::number;
use std::collections::BTreeSet;

pub struct Rewriter<'a> {
    pub machine: &'a Machine,
    /// The transitions at fault.
    pub edges: &'a BTreeSet<EdgeId>,
}

impl Rewriter<'_> {
    /// Each inner list is one idea, in growing strengths.
    pub fn candidates(&self) -> Vec<Vec<Candidate>> {
        // A switch that is a step has no one condition to rewrite.
        if self.edges.iter().any(|edge| self.machine.edges[*edge].place.is_none()) {
            return Vec::new();
        }
        vec![
            [1.0, 3.0, 6.0].into_iter().filter_map(|metres| self.inside_leash(metres)).collect(),
            self.linger().into_iter().collect(),
            self.leave_only_when_lost(),
            [1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0].into_iter().filter_map(|metres| self.margin(metres)).collect(),
            [2.0, 5.0, 10.0].into_iter().filter_map(|seconds| self.lose_timer(seconds)).collect(),
            self.reset_on_entry().into_iter().collect(),
        ]
    }

    /// The transitions that end the chase. In a cycle with no chase, those that lead back to an earlier state.
    fn exits(&self) -> Vec<EdgeId> {
        let of_chase: Vec<EdgeId> = self.edges.iter().copied().filter(|edge| ends_chase(self.machine, *edge)).collect();
        let leads_back = |edge: &EdgeId| self.machine.edges[*edge].to < self.machine.edges[*edge].from;
        if of_chase.is_empty() { self.edges.iter().copied().filter(leads_back).collect() } else { of_chase }
    }

    /// The transitions at fault that lead into the state that `exit` leaves.
    fn entries(&self, exit: EdgeId) -> Vec<EdgeId> {
        let machine = self.machine;
        self.edges
            .iter()
            .copied()
            .filter(|edge| machine.edges[*edge].to == machine.edges[exit].from || starts_chase(machine, *edge))
            .collect()
    }

    fn require(&self, preset: &mut Preset, edge: EdgeId, more: &str) {
        let needs_brackets = matches!(self.machine.edges[edge].when, Condition::Any(_));
        let Some(Transition { when, .. }) = preset.transition_mut(self.machine.edges[edge].place) else { return };
        *when = if needs_brackets && *when == self.machine.edges[edge].text {
            format!("({when}) and {more}")
        } else {
            format!("{when} and {more}")
        };
    }

    fn negated(&self, condition: &Condition) -> String {
        Condition::Not(Box::new(condition.clone())).spell(self.machine)
    }

    /// Where the chase winds down through other states, the last of them holds on. The chase itself then ends as before.
    fn linger(&self) -> Option<Candidate> {
        let machine = self.machine;
        let entry = &machine.edges[self.edges.iter().copied().find(|edge| starts_chase(machine, *edge))?];
        let leads_to_entry = |edge: &EdgeId| machine.edges[*edge].to == entry.from && !ends_chase(machine, *edge);
        let last = self.edges.iter().copied().find(leads_to_entry)?;
        let mut preset = machine.preset.clone();
        self.require(&mut preset, last, &self.negated(&entry.when));
        let state = machine.state_name(machine.edges[last].from);
        Some(Candidate { title: format!("Stay in {state} until the player is clear of it"), preset })
    }

    fn leave_only_when_lost(&self) -> Vec<Candidate> {
        let machine = self.machine;
        let with = |title: &str, keep: &dyn Fn(&Condition) -> bool| {
            let mut preset = machine.preset.clone();
            for exit in self.exits() {
                for entry in self.entries(exit) {
                    let when = &machine.edges[entry].when;
                    let reasons =
                        if let Condition::Any(parts) = when { parts.as_slice() } else { std::slice::from_ref(when) };
                    for reason in reasons.iter().filter(|reason| keep(reason)) {
                        self.require(&mut preset, exit, &self.negated(reason));
                    }
                }
            }
            (preset != machine.preset).then(|| Candidate { title: title.to_owned(), preset })
        };
        let is_sight = |reason: &Condition| machine.slots_within(reason).iter().any(|slot| slot.shape() == Shape::Cone);
        [
            with("Give up only when the player is unseen", &is_sight),
            with("Give up only when it would not start again", &|_| true),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Moves every range in the exits outward.
    fn margin(&self, metres: f32) -> Option<Candidate> {
        let mut preset = self.machine.preset.clone();
        let name = preset.add_parameter(
            "leave_margin",
            metres,
            Unit::Metres,
            "How much further the player must get before it gives up",
        );
        let mut is_changed = false;
        for exit in self.exits() {
            let ranges = leaves(self.machine, &self.machine.edges[exit].when);
            let is_outer = |leaf: &&Leaf<'_>| {
                leaf.bound().is_some_and(|bound| bound.is_on_range() && !bound.relation.wants_less())
            };
            let outer = ranges.iter().filter(is_outer).min_by_key(|leaf| leaf.term.is_some());
            let Some((leaf, bound)) = outer.and_then(|leaf| Some((leaf, leaf.bound()?))) else { continue };
            let further =
                format!("{} > {} + {name}", self.machine.slot_name(bound.slot), bound.limit.spell(self.machine));
            let spelt = leaf.test.spell(self.machine);
            let when = &mut preset.transition_mut(self.machine.edges[exit].place)?.when;
            if leaf.wanted && leaf.term.is_none() && when.contains(&spelt) {
                *when = when.replace(&spelt, &further);
            } else {
                self.require(&mut preset, exit, &further);
            }
            is_changed = true;
        }
        is_changed.then(|| Candidate { title: format!("Give up only {} m further out", number(metres)), preset })
    }

    fn inside_leash(&self, metres: f32) -> Option<Candidate> {
        let machine = self.machine;
        let bounds = self
            .exits()
            .into_iter()
            .flat_map(|exit| leaves(machine, &machine.edges[exit].when))
            .filter_map(|leaf| leaf.bound());
        let leash = bounds.into_iter().find(|bound| bound.slot.topic() == Some(Topic::Leash))?;
        let mut preset = machine.preset.clone();
        let margin = preset.add_parameter(
            "leash_margin",
            metres,
            Unit::Metres,
            "How far inside the leash a player must be to be taken up",
        );
        let inside = format!("{} - {margin}", leash.limit.spell(machine));
        // Whatever is measured from the leash's own centre: the player, and the chaser.
        let Shape::Ring(centre, _) = leash.slot.shape() else { return None };
        let from_centre =
            Sense::ALL.into_iter().rev().filter(|sense| matches!(sense.shape(), Shape::Ring(own, _) if own == centre));
        let both_inside =
            from_centre.map(|sense| format!("{} < {inside}", sense.name())).collect::<Vec<_>>().join(" and ");
        for entry in machine.edges.indices().filter(|edge| starts_chase(machine, *edge)) {
            self.require(&mut preset, entry, &both_inside);
        }
        Some(Candidate { title: "Take up only players inside the leash".to_owned(), preset })
    }

    fn lose_timer(&self, seconds: f32) -> Option<Candidate> {
        let (machine, exits) = (self.machine, self.exits());
        let mut preset = machine.preset.clone();
        let time = preset.add_parameter(
            "lose_time",
            seconds,
            Unit::Seconds,
            "How long the player must stay lost before it gives up",
        );
        for &exit in &exits {
            let name = preset.free_name("lost_for");
            let reasons: Vec<Condition> =
                self.entries(exit).into_iter().map(|entry| machine.edges[entry].when.clone()).collect();
            let resets = reasons.iter().map(|reason| reason.spell(machine)).collect::<Vec<_>>().join(" or ");
            let during = Some(machine.state_name(machine.edges[exit].from).to_owned());
            preset.timers.push(Timer {
                name: name.clone(),
                during,
                runs: None,
                resets: Some(resets).filter(|resets| !resets.is_empty()),
            });
            self.require(&mut preset, exit, &format!("{} >= {time}", quoted(&name)));
            for entry in machine.edges.indices().filter(|edge| machine.edges[*edge].to == machine.edges[exit].from) {
                preset.transition_mut(self.machine.edges[entry].place)?.reset(&name);
            }
        }
        (!exits.is_empty()).then(|| Candidate {
            title: format!("Keep chasing for {} s after losing the player", number(seconds)),
            preset,
        })
    }

    fn reset_on_entry(&self) -> Option<Candidate> {
        let machine = self.machine;
        let mut preset = self.machine.preset.clone();
        for edge in &machine.edges {
            let is_at_fault = self.edges.iter().any(|faulty| machine.edges[*faulty].to == edge.to);
            for (id, timer) in machine.timers.iter_enumerated() {
                if is_at_fault && timer.during == Some(edge.to) {
                    preset.transition_mut(edge.place)?.reset(&machine.preset.timers[id].name);
                }
            }
        }
        (preset != machine.preset).then(|| Candidate { title: "Reset the timer on entry".to_owned(), preset })
    }
}
