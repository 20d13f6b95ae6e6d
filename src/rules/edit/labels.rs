//! Makes states of a preset's labels, so that more states can join them.
//!
//! The last label of a tick counts, and every switch does. So a label that a later one may replace becomes a switch only
//! where that one is not reached. What the chaser does is unchanged.

use crate::rules::condition::Condition;
use crate::rules::effect::Effect;
use crate::rules::ids::StateId;
use crate::rules::machine::Machine;
use crate::rules::parse::parse;
use crate::rules::preset::{Preset, State};
use crate::rules::syntax::Syntax;

/// `None` if it has states already.
pub(super) fn as_states(preset: &Preset) -> Option<Machine> {
    let machine = preset.states.is_empty().then(|| Machine::compile(preset).ok())??;
    let mut preset = preset.clone();
    convert(&machine, &mut preset.on_tick, &Syntax::Truth(true), Vec::new());
    preset.on_start.retain(|step| !matches!(step, Effect::Label(_)));
    preset.each_step(|step| {
        if let Effect::Label(name) = step {
            *step = Effect::Switch(name.clone());
        }
    });
    preset.states = machine.state_names().iter().map(|name| State { name: name.clone(), ..State::default() }).collect();
    Machine::compile(&preset).ok()
}

/// For each label in a step, what must hold to reach it.
fn ways_to_labels(step: &Effect) -> Vec<Syntax> {
    match step {
        Effect::Label(_) => vec![Syntax::Truth(true)],
        Effect::If { when, then, otherwise } if let Ok(when) = parse(when) => {
            let mut ways = Vec::new();
            for (test, arm) in [(when.clone(), then), (!when, otherwise)] {
                ways.extend(arm.iter().flat_map(ways_to_labels).map(|way| test.clone().and(way)));
            }
            ways
        }
        _ => Vec::new(),
    }
}

/// The tests that must all hold, as far as they can be read.
fn parts(machine: &Machine, way: &Syntax) -> Vec<Condition> {
    match machine.checked(way).map(|way| way.in_state(StateId::default())) {
        Some(Condition::All(parts)) => parts,
        other => Vec::from_iter(other),
    }
}

fn are_opposed(one: &Condition, other: &Condition) -> bool {
    match (one, other) {
        (Condition::Not(inner), plain) | (plain, Condition::Not(inner)) => **inner == *plain,
        (Condition::Compare(one), Condition::Compare(other)) => {
            let can_both_hold =
                [-1.0, 0.0, 1.0].into_iter().any(|gap| one.relation.holds(gap, 0.0) && other.relation.holds(gap, 0.0));
            (&one.left, &one.right) == (&other.left, &other.right) && !can_both_hold
        }
        _ => false,
    }
}

/// `later` has the ways to the labels that follow these steps.
fn convert(machine: &Machine, steps: &mut Vec<Effect>, guard: &Syntax, mut later: Vec<Syntax>) {
    let mut rivals = None;
    for step in steps.iter_mut().rev() {
        let own = ways_to_labels(step);
        match step {
            Effect::EndTick => later.clear(),
            Effect::Label(_) if rivals.is_none() => rivals = Some(later.clone()),
            Effect::If { when, then, otherwise } if let Ok(when) = parse(when) => {
                convert(machine, then, &guard.clone().and(when.clone()), later.clone());
                convert(machine, otherwise, &guard.clone().and(!when), later.clone());
            }
            _ => {}
        }
        later.extend(own);
    }
    let Some(rivals) = rivals else { return };
    let (own, is_label) = (parts(machine, guard), |step: &Effect| matches!(step, Effect::Label(_)));
    let rivals = rivals.iter().map(|way| parts(machine, way));
    let rivals =
        rivals.filter(|way| !way.is_empty() && !way.iter().any(|test| own.iter().any(|own| are_opposed(own, test))));
    let is_replaced = Condition::Any(rivals.map(Condition::All).collect());
    let plain: Vec<Effect> = steps.iter().filter(|step| !is_label(step)).cloned().collect();
    let last = steps.iter().rposition(is_label).unwrap_or(0);
    let labelled = steps.iter().enumerate().filter(|(position, step)| *position == last || !is_label(step));
    let labelled = labelled.map(|(_, step)| step.clone()).collect();
    *steps = match Condition::Not(Box::new(is_replaced)).in_state(StateId::default()) {
        Condition::Always(true) => labelled,
        Condition::Always(false) => plain,
        // Steps that hold other labels cannot stand twice.
        stands if plain.iter().any(|step| !ways_to_labels(step).is_empty()) => [
            vec![Effect::If { when: stands.spell(machine), then: vec![steps[last].clone()], otherwise: Vec::new() }],
            plain,
        ]
        .concat(),
        stands => vec![Effect::If { when: stands.spell(machine), then: labelled, otherwise: plain }],
    };
}
