//! Cures that change how a chase is carried through, and leave alone when it starts.

use super::candidate::Candidate;
use super::rewrite::Rewriter;
use crate::rules::condition::{Operator, Relation, Slot};
use crate::rules::effect::Effect;
use crate::rules::ids::StateId;
use crate::rules::leaves::{Leaf, ends_chase, leaves};
use crate::rules::parse::{parse, require};
use crate::rules::preset::{Preset, Rule};
use crate::rules::sense::{Sense, Topic};
use crate::rules::syntax::Syntax;
use crate::rules::target::Aim;
use crate::support::unit::Unit;

/// Makes a state take `steps` in place of its own while `when` holds.
fn take_first(preset: &mut Preset, state: StateId, when: String, steps: Vec<Effect>) -> Option<()> {
    let state = preset.states.get_mut(state)?;
    match state.steps.is_empty() {
        true => state.act.insert(0, Rule { when: Some(when), then: steps }),
        false => state.steps = vec![Effect::If { when, then: steps, otherwise: std::mem::take(&mut state.steps) }],
    }
    Some(())
}

impl Rewriter<'_> {
    pub(super) fn go_on_to_last_seen(&self) -> Option<Candidate> {
        let machine = self.machine;
        let exit = self.exits().into_iter().find(|edge| ends_chase(machine, *edge))?;
        let (state, lost) = (machine.edges[exit].from, machine.edges[exit].text.clone());
        machine.slots_within(&machine.edges[exit].when).iter().find(|slot| slot.topic() == Some(Topic::Player))?;
        let mut preset = machine.preset.clone();
        let own = preset.states.get_mut(state)?;
        own.act.iter_mut().for_each(|rule| rule.then.insert(0, Effect::Remember));
        own.steps.splice(0..0, (!own.steps.is_empty()).then_some(Effect::Remember));
        for entry in machine.edges.iter().filter(|edge| edge.to == state) {
            preset.transition_mut(entry.place).into_iter().for_each(|entry| entry.then.push(Effect::Remember));
        }
        take_first(&mut preset, state, lost, Effect::walk_to(Aim::LastSeen))?;
        self.require(&mut preset, exit, parse("last_seen_distance < 0.6 or path_partial").ok()?);
        Some(
            Candidate::new("Go on to where it last saw the player".to_owned(), preset)
                .costing("gives up only when it gets there".to_owned()),
        )
    }

    /// For a chaser that takes up a target from further off than it will keep one, and never goes nearer.
    pub(super) fn walk_up(&self) -> Option<Candidate> {
        let (machine, values) = (self.machine, self.machine.preset.values());
        let exit = self.exits().into_iter().find(|edge| ends_chase(machine, *edge))?;
        let (state, entry) = (machine.edges[exit].from, &machine.edges[*self.entries(exit).first()?]);
        machine.states[state].attacks.then_some(())?;
        let range_of = |leaf: &Leaf<'_>| leaf.bound().is_some_and(|bound| bound.is_on_range());
        let too_far = machine.written(leaves(machine, &machine.edges[exit].when).into_iter().find(range_of)?.test)?;
        let beside = machine.states[entry.from].rules.iter().map(|rule| &rule.when);
        let ranges = [&entry.when].into_iter().chain(beside).flat_map(|when| leaves(machine, when)).filter(range_of);
        let widest = ranges
            .filter_map(|leaf| leaf.bound())
            .max_by(|a, b| a.limit.value(&values[..]).total_cmp(&b.limit.value(&values[..])))?;
        let mut preset = machine.preset.clone();
        let margin = preset.add_parameter(
            "leave_margin",
            1.0,
            Unit::Metres,
            "How much further the player must get before it gives up",
        );
        let limit = machine.written_number(widest.limit)?.with(Operator::Add, Syntax::Name(margin));
        let beyond = Syntax::from(widest.slot.sense()?).is(Relation::Greater, limit);
        self.replace(&mut preset, exit, &too_far, &beyond).then_some(())?;
        take_first(&mut preset, state, too_far.to_string(), Effect::walk_to(Aim::Player))?;
        Some(
            Candidate::new("Walk up to a target that is out of range".to_owned(), preset)
                .costing("leaves its post to do so".to_owned()),
        )
    }

    pub(super) fn leash_to_player(&self) -> Option<Candidate> {
        let machine = self.machine;
        let (exit, leash) = self.leash()?;
        let (own, to_player) = (Syntax::from(Sense::HomeDistance), Syntax::from(Sense::PlayerHomeDistance));
        let mut preset = machine.preset.clone();
        let margin = preset.add_parameter(
            "leash_margin",
            1.0,
            Unit::Metres,
            "How far inside the leash a player must be to be taken up",
        );
        let has_both = machine.edges[exit].when.slots().contains(&Slot::Sense(Sense::PlayerHomeDistance));
        (!has_both && self.replace(&mut preset, exit, &own, &to_player)).then_some(())?;
        let inside = machine.written_number(leash.limit)?.with(Operator::Subtract, Syntax::Name(margin));
        for entry in self.all_entries() {
            self.require(&mut preset, entry, to_player.clone().is(Relation::Less, inside.clone()));
        }
        let within = leash.limit.value(&preset.values()[..]) - 1.0;
        Some(Candidate::new("Measure the leash to the player".to_owned(), preset).sparing(within))
    }

    /// Where an attack ends in a state that only picks the attack again.
    pub(super) fn attack_again(&self) -> Option<Candidate> {
        let machine = self.machine;
        let pick = self
            .edges
            .iter()
            .map(|edge| &machine.edges[*edge])
            .find(|edge| machine.states[edge.from].pursues && !machine.states[edge.from].attacks)?;
        let end = &machine.edges[self.edges.iter().copied().find(|edge| machine.edges[*edge].to == pick.from)?];
        let (mut preset, place) = (machine.preset.clone(), end.place?);
        let mut again = preset.transition_mut(pick.place)?.clone();
        again.when.clone_from(&end.text);
        require(&mut again.when, parse(&pick.text).ok()?);
        again.then.splice(0..0, preset.transition_mut(place)?.then.clone());
        preset.states[place.state].transitions_mut(place.phase).insert(place.position, again);
        machine
            .states
            .iter()
            .any(|state| state.attacks)
            .then(|| Candidate::new("Choose the attack again directly".to_owned(), preset))
    }
}
