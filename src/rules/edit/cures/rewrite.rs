//! Cures that rewrite the rules at fault.

use super::candidate::Candidate;
use crate::rules::condition::{Condition, Number, Operator, Relation};
use crate::rules::effect::Effect;
use crate::rules::ids::EdgeId;
use crate::rules::leaves::{Bound, Leaf, ends_chase, leaves, needs_player, starts_chase};
use crate::rules::machine::Machine;
use crate::rules::parse::{edit, require};
use crate::rules::preset::{Preset, Timer};
use crate::rules::sense::{Sense, Shape, Topic};
use crate::rules::syntax::Syntax;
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
        vec![
            self.leash_to_player().into_iter().collect(),
            self.go_on_to_last_seen().into_iter().collect(),
            self.walk_up().into_iter().collect(),
            self.attack_again().into_iter().collect(),
            [1.0, 3.0, 6.0].into_iter().filter_map(|metres| self.inside_leash(metres)).collect(),
            self.linger().into_iter().collect(),
            self.leave_only_when_lost(),
            [1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0].into_iter().filter_map(|metres| self.margin(metres)).collect(),
            [2.0, 5.0, 10.0].into_iter().filter_map(|seconds| self.lose_timer(seconds)).collect(),
            self.reset_on_entry().into_iter().collect(),
        ]
    }

    /// The transitions that end the chase. In a cycle with no such end, those that let go of the player, or else lead back.
    pub(super) fn exits(&self) -> Vec<EdgeId> {
        let machine = self.machine;
        let tests: [&dyn Fn(EdgeId) -> bool; 3] = [
            &|edge| ends_chase(machine, edge) && !needs_player(machine, edge),
            &|edge| !needs_player(machine, edge) && self.edges.iter().any(|other| needs_player(machine, *other)),
            &|edge| machine.edges[edge].to < machine.edges[edge].from,
        ];
        let passing =
            |test: &dyn Fn(EdgeId) -> bool| self.edges.iter().copied().filter(|edge| test(*edge)).collect::<Vec<_>>();
        tests.into_iter().map(passing).find(|exits| !exits.is_empty()).unwrap_or_default()
    }

    pub(super) fn all_entries(&self) -> impl Iterator<Item = EdgeId> {
        self.machine.edges.indices().filter(|edge| starts_chase(self.machine, *edge))
    }

    /// An exit that asks how far the chaser has strayed, with that test.
    pub(super) fn leash(&self) -> Option<(EdgeId, Bound<'_>)> {
        self.exits().into_iter().find_map(|exit| {
            let mut bounds =
                leaves(self.machine, &self.machine.edges[exit].when).into_iter().filter_map(|leaf| leaf.bound());
            Some((exit, bounds.find(|bound| bound.slot.topic() == Some(Topic::Leash) && !bound.relation.wants_less())?))
        })
    }

    /// The condition of a transition, or of the `if` that a switching step stands in.
    fn text_of<'b>(&self, preset: &'b mut Preset, edge: EdgeId) -> Option<&'b mut String> {
        let edge = &self.machine.edges[edge];
        if edge.place.is_some() {
            return preset.transition_mut(edge.place).map(|transition| &mut transition.when);
        }
        let name = self.machine.state_name(edge.to);
        let switches = |step: &Effect| matches!(step, Effect::Switch(to) if to == name);
        let own = preset.states.get_mut(edge.from).into_iter().flat_map(|state| &mut state.steps);
        let mut waiting: Vec<&mut Effect> = own.chain(&mut preset.on_tick).rev().collect();
        while let Some(step) = waiting.pop() {
            match step {
                Effect::If { when, then, .. } if then.iter().any(switches) => return Some(when),
                Effect::If { then, otherwise, .. } => waiting.extend(then.iter_mut().chain(otherwise).rev()),
                _ => {}
            }
        }
        None
    }

    /// The transitions at fault that lead into the state that `exit` leaves.
    pub(super) fn entries(&self, exit: EdgeId) -> Vec<EdgeId> {
        let machine = self.machine;
        self.edges
            .iter()
            .copied()
            .filter(|edge| {
                machine.edges[*edge].to == machine.edges[exit].from
                    || ends_chase(machine, exit) && starts_chase(machine, *edge)
            })
            .collect()
    }

    pub(super) fn require(&self, preset: &mut Preset, edge: EdgeId, more: Syntax) {
        if let Some(when) = self.text_of(preset, edge) {
            require(when, more);
        }
    }

    /// Returns whether the switch's condition had `old` in it.
    pub(super) fn replace(&self, preset: &mut Preset, edge: EdgeId, old: &Syntax, new: &Syntax) -> bool {
        self.text_of(preset, edge).and_then(|text| edit(text, |when| when.replace(old, new))) == Some(true)
    }

    /// Where the chase winds down through other states, the last of them holds on. The chase itself then ends as before.
    fn linger(&self) -> Option<Candidate> {
        let machine = self.machine;
        let entry = &machine.edges[self.edges.iter().copied().find(|edge| starts_chase(machine, *edge))?];
        let leads_to_entry = |edge: &EdgeId| machine.edges[*edge].to == entry.from && !ends_chase(machine, *edge);
        let last = self.edges.iter().copied().find(leads_to_entry)?;
        let mut preset = machine.preset.clone();
        self.require(&mut preset, last, !machine.written(&entry.when)?);
        let state = machine.state_name(machine.edges[last].from);
        Some(
            Candidate::new(format!("Stay in {state} until the player is clear of it"), preset)
                .costing(format!("stays in {state} while the player is near")),
        )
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
                        self.require(&mut preset, exit, !machine.written(reason)?);
                    }
                }
            }
            (preset != machine.preset).then(|| Candidate::new(title.to_owned(), preset))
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
        let (values, mut limit) = (self.machine.preset.values(), None);
        for exit in self.exits() {
            let ranges = leaves(self.machine, &self.machine.edges[exit].when);
            // A range that is too long, on either side of its comparison.
            let beyond = |leaf: &Leaf<'_>| {
                let Condition::Compare(test) = leaf.test else { return None };
                let relation = if leaf.wanted { test.relation } else { test.relation.opposite() };
                let (long, short) =
                    if relation.wants_less() { (&test.right, &test.left) } else { (&test.left, &test.right) };
                let is_range = matches!(long, Number::Read(slot) if slot.shape().is_range());
                let at = short.is_fixed().then(|| short.value(&values[..]) + metres);
                let further = self.machine.written_number(short)?.with(Operator::Add, Syntax::name(&name));
                is_range.then_some((self.machine.written_number(long)?.is(Relation::Greater, further), at))
            };
            let outer = ranges
                .iter()
                .filter_map(|leaf| Some((leaf, beyond(leaf)?)))
                .min_by_key(|(leaf, _)| leaf.term.is_some());
            let Some((leaf, (further, at))) = outer else { continue };
            self.text_of(&mut preset, exit)?;
            let (near, is_outright) = (self.machine.written(leaf.test)?, leaf.wanted && leaf.term.is_none());
            if !(is_outright && self.replace(&mut preset, exit, &near, &further)) {
                self.require(&mut preset, exit, further);
            }
            limit = limit.or(Some(at));
        }
        let exit = *self.exits().first()?;
        let place = limit?.map_or(format!("{} m further out", number(metres)), |at| format!("beyond {} m", number(at)));
        let from = self.machine.state_name(self.machine.edges[exit].from);
        let verb = if ends_chase(self.machine, exit) { "Give up".to_owned() } else { format!("Leave {from}") };
        Some(Candidate::new(format!("{verb} only {place}"), preset))
    }

    fn inside_leash(&self, metres: f32) -> Option<Candidate> {
        let machine = self.machine;
        let (_, leash) = self.leash()?;
        let mut preset = machine.preset.clone();
        let margin = preset.add_parameter(
            "leash_margin",
            metres,
            Unit::Metres,
            "How far inside the leash a player must be to be taken up",
        );
        let limit = machine.written_number(leash.limit)?.with(Operator::Subtract, Syntax::Name(margin));
        let is_inside = |sense: Sense| Syntax::from(sense).is(Relation::Less, limit.clone());
        for entry in self.all_entries() {
            self.require(&mut preset, entry, is_inside(Sense::PlayerHomeDistance).and(is_inside(Sense::HomeDistance)));
        }
        let within = leash.limit.value(&preset.values()[..]) - metres;
        Some(Candidate::new("Take up only players inside the leash".to_owned(), preset).sparing(within))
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
            let reasons = self.entries(exit).into_iter().map(|entry| machine.written(&machine.edges[entry].when));
            let reasons: Vec<Syntax> = reasons.collect::<Option<_>>()?;
            let during = Some(machine.state_name(machine.edges[exit].from).to_owned());
            preset.timers.push(Timer {
                name: name.clone(),
                during,
                runs: None,
                resets: (!reasons.is_empty()).then(|| Syntax::any(reasons).to_string()),
            });
            self.require(&mut preset, exit, Syntax::name(&name).is(Relation::AtLeast, Syntax::name(&time)));
            for entry in machine.edges.indices().filter(|edge| machine.edges[*edge].to == machine.edges[exit].from) {
                match preset.transition_mut(machine.edges[entry].place) {
                    Some(transition) => transition.reset(&name),
                    None => preset.states.get_mut(machine.edges[exit].from)?.on_enter.push(Effect::Reset(name.clone())),
                }
            }
        }
        let exit = *exits.first()?;
        let what = match ends_chase(machine, exit) {
            true => "Keep chasing".to_owned(),
            false => format!("Stay in {}", machine.state_name(machine.edges[exit].from)),
        };
        Some(Candidate::new(format!("{what} for {} s after losing the player", number(seconds)), preset).costing(
            format!("{} {} s later", if ends_chase(machine, exit) { "gives up" } else { "moves on" }, number(seconds)),
        ))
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
        (preset != machine.preset).then(|| Candidate::new("Reset the timer on entry".to_owned(), preset))
    }
}
