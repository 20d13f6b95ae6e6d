//! What a preset's lanes are named after.
//!
//! An enum or a string that the script switches on becomes the states. Failing that, the bool that guards its chase does.
//! A script with neither gets a label beside each order to move or stand.

use super::draft::{Deed, Draft, Role, Step, flattened};
use super::formula::{self, Formula, NameId};
use super::value::Value;
use crate::rules::Target;
use crate::rules::effect::Kind;
use crate::rules::function::Function;
use crate::rules::sense::Topic;
use std::collections::BTreeSet;

fn goes_to_player(steps: &[Step]) -> bool {
    flattened(steps)
        .iter()
        .any(|step| matches!(&step.deed, Deed::Act(action, Some(formula::PLAYER)) if action.goal().is_some()))
}

/// Whether a field is given one value, and then perhaps another. As a state it would switch twice in such a tick.
fn is_worked_out_afresh(steps: &[Step], name: NameId) -> bool {
    let mut after_first = steps.iter().skip_while(|step| step.changed() != Some(name)).skip(1);
    after_first.any(|step| flattened(std::slice::from_ref(step)).iter().any(|own| own.changed() == Some(name)))
        || steps.iter().any(|step| matches!(&step.deed, Deed::If(_, then, otherwise) if [then, otherwise].iter().any(|arm| is_worked_out_afresh(arm, name))))
}

/// Whether what it senses of the player can change a field, by way of the tests round a step.
fn follows_player(steps: &[Step], name: NameId, draft: &Draft) -> bool {
    steps.iter().any(|step| {
        let Deed::If(test, then, otherwise) = &step.deed else { return false };
        let is_outside = test.has_sense(|sense| sense.topic() == Topic::Event)
            || test.names().any(|own| draft.names[own].key.starts_with("?call_"));
        !is_outside
            && [then, otherwise]
                .iter()
                .any(|arm| arm.iter().any(|own| own.changed() == Some(name)) || follows_player(arm, name, draft))
    })
}

/// The field that the states stand for.
pub fn mode_of(draft: &Draft, needed: &BTreeSet<NameId>) -> Option<NameId> {
    let count = |name: &NameId| match &draft.names[*name].role {
        Role::Choice(options) if options.iter().all(|own| matches!(own, Value::Word(_))) => options.len(),
        _ => 0,
    };
    let mut enums = needed.iter().copied().filter(|name| count(name) > 1);
    if draft.first_state.is_some() {
        return enums.find(|name| draft.names[*name].wanted == "state");
    }
    let all = flattened(&draft.tick);
    // A flag that only repeats a sense, or belongs to a wait or a trigger, is no state.
    let is_own = |name: &NameId| {
        let is_plain = |step: &&Step| !matches!(&step.deed, Deed::Let(own, value) if own == name && !matches!(value, Formula::Truth(_)));
        draft.names[*name].role == Role::Flag
            && draft.names[*name].key.contains('.')
            && !draft.names[*name].key.contains([' ', '=', ':'])
            && all.iter().all(is_plain)
            && follows_player(&draft.tick, *name, draft)
            && !is_worked_out_afresh(&draft.tick, *name)
    };
    let guard = |step: &&Step| match &step.deed {
        Deed::If(test, then, otherwise) => test.names().filter(is_own).find(|name| {
            goes_to_player(then) && test.implies(&Formula::Name(*name))
                || goes_to_player(otherwise) && formula::not(test.clone()).implies(&Formula::Name(*name))
        }),
        _ => None,
    };
    let is_reset = |name: &NameId| draft.tick.iter().any(|step| step.changed() == Some(*name));
    enums.filter(|name| !is_reset(name)).max_by_key(count).or_else(|| all.iter().find_map(guard))
}

pub fn label_for(step: &Step, draft: &Draft) -> Option<&'static str> {
    let Deed::Act(action, point) = &step.deed else { return None };
    Some(match (action.kind(), point) {
        (Kind::Halts | Kind::Stops, _) => "stand",
        // It goes on to wherever it was bound, which has a name if there is only one such place.
        (Kind::Resumes, _) if draft.drives_along_path => {
            let walks = draft
                .steps()
                .into_iter()
                .filter(|own| matches!(own.deed, Deed::Act(action, _) if action.kind() == Kind::Walks));
            let mut labels = walks.filter_map(|own| label_for(own, draft));
            labels.next().filter(|first| labels.all(|other| other == *first))?
        }
        (Kind::Walks | Kind::Steers, Some(point)) => match point {
            Formula::Place(Target::Player) => "chase",
            Formula::Place(Target::Waypoint) => "patrol",
            Formula::Place(Target::Home) => "return",
            Formula::Place(Target::Forward) => "advance",
            Formula::Name(name) if draft.names[*name].key.ends_with(":far") => "advance",
            Formula::Call(Function::AwayFrom, _) => "back_off",
            _ => "seek",
        },
        _ => return None,
    })
}
