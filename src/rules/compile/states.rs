//! One state: its transitions, its rules and its steps.

use super::compiler::Compiler;
use super::steps::{Site, When};
use crate::rules::condition::{Condition, Slot};
use crate::rules::effect::{Action, Kind};
use crate::rules::function::Function;
use crate::rules::ids::StateId;
use crate::rules::machine::{CompiledState, Edge};
use crate::rules::preset::{Phase, SwitchPlace};
use crate::rules::step::{self, Branch, Step, first_of};
use crate::rules::target::Target;
use crate::support::error::{Error, Result};
use crate::support::place::Place;
use crate::support::unit::Unit;

/// A state's share of each part of a tick.
#[derive(Default)]
pub struct Shares {
    pub before: Vec<Step>,
    pub act: Vec<Step>,
    pub after: Vec<Step>,
}

impl Compiler<'_> {
    /// Its exits are filled in once every step has been read.
    pub fn state(&mut self, id: StateId) -> Result<(CompiledState, Shares)> {
        let Some(state) = self.preset.states.get(id) else {
            let beside = self.labelled.iter().filter(|(label, _)| *label == id).flat_map(|(_, steps)| steps.clone());
            return Ok((self.judged(&beside.collect::<Vec<_>>()), Shares::default()));
        };
        let place = Place::of("states").item(id.index());
        if state.name.trim().is_empty() || self.state_named(&state.name, &place)? != id {
            let error = Error::new(format!("The state name \"{}\" is empty or used twice", state.name));
            return Err(error.cure("Give each state a name of its own").at(&place.field("name")));
        }
        let (before, after) =
            (self.transitions(id, Phase::Before, &place)?, self.transitions(id, Phase::After, &place)?);
        let (mut act, mut rules, mut earlier) = (Vec::new(), Vec::new(), Vec::new());
        let (site, test) = (Site::new(Some(id), When::Tick), self.new_test());
        for (index, rule) in state.act.iter().enumerate() {
            let place = place.field("act").item(index);
            let when = self.condition(rule.when.as_ref(), true, &mut act, &place.field("when"))?;
            let site = site.within(test, &earlier, rule.when.as_deref().map(|text| (&when, text)));
            let then = self.steps(&rule.then, &site, &place.field("then"))?;
            earlier.push((when.clone(), rule.when.as_deref().unwrap_or("true")));
            rules.push(Branch { when, then, test: Some(test) });
        }
        act.extend(first_of(&rules));
        if act.last() != Some(&Step::End) {
            act.extend(self.steps(&state.steps, &site, &place.field("steps"))?);
        }
        let enter = self.steps(&state.on_enter, &Site::new(Some(id), When::Once), &place.field("on_enter"))?;
        let leave = self.steps(&state.on_leave, &Site::new(None, When::Once), &place.field("on_leave"))?;
        let speed = state.speed.as_ref().map(|text| self.vocabulary.setting(text, Unit::MetresPerSecond));
        let speed = speed.transpose().map_err(|error| error.at(&place.field("speed")))?;
        let ruled = rules.iter().flat_map(|rule| rule.then.clone());
        let judged = self.judged(&ruled.chain(act.clone()).chain(enter.clone()).collect::<Vec<_>>());
        let compiled = CompiledState { speed, rules, enter, leave, ..judged };
        Ok((compiled, Shares { before, act, after }))
    }

    fn transitions(&mut self, from: StateId, phase: Phase, place: &Place) -> Result<Vec<Step>> {
        let (mut steps, mut branches) = (Vec::new(), Vec::new());
        for (position, transition) in self.preset.states[from].transitions(phase).iter().enumerate() {
            let place = place.field(phase.field()).item(position);
            let to = self.state_named(&transition.to, &place.field("to"))?;
            let when = self.condition(Some(&transition.when), true, &mut steps, &place.field("when"))?;
            let then = self.steps(&transition.then, &Site::new(Some(to), When::Once), &place.field("then"))?;
            let edge = self.edges.push(Edge {
                from,
                to,
                place: Some(SwitchPlace { state: from, phase, position }),
                when: when.clone(),
                text: transition.when.clone(),
                guards: Vec::new(),
                then: then.clone(),
                line: None,
            });
            branches.push(Branch::new(when, [vec![Step::Switch(edge)], then].concat()));
        }
        steps.extend((!branches.is_empty()).then_some(Step::If(branches)));
        Ok(steps)
    }

    /// A state pursues when it attacks, or moves by where the player is now and by nothing else.
    pub fn judged(&self, steps: &[Step]) -> CompiledState {
        let (all, actions) = (step::flattened(steps), step::actions(steps).collect::<Vec<Action>>());
        let is_live = |goal: &Target| match *goal {
            Target::Point(point) => all.contains(&&Step::LetPoint(point, Target::Player)),
            Target::LastSeen => actions.iter().any(|action| action.sets(Target::LastSeen)),
            Target::Worked(gauge) => self.vocabulary.gauges[gauge].function == Function::AheadOfPlayer,
            _ => *goal == Target::Player,
        };
        let is_player = |goal: &Target| match goal {
            Target::Worked(gauge) => self.vocabulary.gauges[*gauge].is_about_player(),
            _ => is_live(goal) || goal.meaning() == Target::Player,
        };
        let goals: Vec<Target> = actions.iter().copied().filter_map(Action::goal).collect();
        let attacks = actions.iter().any(|action| action.kind() == Kind::Attacks);
        let pursues = attacks || goals.iter().any(is_live) && goals.iter().all(is_player);
        CompiledState { pursues, attacks, ..CompiledState::default() }
    }
}

/// Of the steps for every tick, those that stand under a test for this state, and the points that any of them sets.
pub fn steps_for(steps: &[Step], state: StateId, has_steps: &dyn Fn(StateId) -> bool) -> Vec<Step> {
    let (mut found, mut waiting) = (Vec::new(), vec![(steps, false)]);
    while let Some((steps, is_own)) = waiting.pop() {
        for step in steps {
            let Step::If(branches) = step else {
                found.extend((is_own || matches!(step, Step::LetPoint(..))).then(|| step.clone()));
                continue;
            };
            let mut is_own = is_own;
            for Branch { when, then, .. } in branches {
                let truth = when.in_state(state);
                is_own |= when.slots().iter().any(|slot| matches!(slot, Slot::InState(_)))
                    && !(branches.len() == 1 && only_steps_aside(when, has_steps));
                // What stands beside a switch is done on the way out.
                if truth != Condition::Always(false)
                    && !then.iter().any(|step| matches!(step, Step::Enter(way) if way.to != state))
                {
                    // Beside a switch into this state, it is done on every tick that stays there.
                    let stays = then.iter().any(|step| matches!(step, Step::Enter(_)));
                    waiting.push((then, is_own || stays));
                }
                if truth == Condition::Always(true) {
                    break;
                }
            }
        }
    }
    found
}

/// Whether it only says that the chaser is in none of some states, each of which has steps of its own.
fn only_steps_aside(when: &Condition, has_steps: &dyn Fn(StateId) -> bool) -> bool {
    match when {
        Condition::Not(inner) => matches!(**inner, Condition::Read(Slot::InState(other)) if has_steps(other)),
        Condition::All(parts) => parts.iter().all(|part| only_steps_aside(part, has_steps)),
        _ => false,
    }
}
