//! Lets an edit treat a switch alike whether it is listed under a state or stands among steps, as a script's do.

use super::steps::{Root, StepList};
use crate::rules::condition::Condition;
use crate::rules::effect::Effect;
use crate::rules::function::Function;
use crate::rules::ids::{EdgeId, StateId};
use crate::rules::machine::Machine;
use crate::rules::parse::parse;
use crate::rules::preset::{Preset, Transition};
use crate::rules::syntax::Syntax;

type Change<'a> = &'a mut dyn FnMut(&mut Transition, &Condition);

fn only_if(when: &Syntax, then: Vec<Effect>) -> Effect {
    Effect::If { when: when.to_string(), then, otherwise: Vec::new() }
}

/// What must hold to come to each arm of a step, from a place that `guard` leads to. A wait's arm is reached later.
fn arm_guards(step: &Effect, guard: &Syntax) -> Option<[Syntax; 2]> {
    let Effect::If { when, .. } = step else { return None };
    let when = parse(when).ok()?;
    Some([guard.clone().and(when.clone()), guard.clone().and(!when)])
}

fn holds(step: &Effect, test: fn(&Effect) -> bool) -> bool {
    test(step) || step.arms().into_iter().flat_map(|(_, arm)| arm).any(|inner| holds(inner, test))
}

fn steers_tick(step: &Effect) -> bool {
    matches!(step, Effect::Switch(_) | Effect::EndTick)
}

/// Hands `change` each wanted switch as a transition, with its condition, and puts back what it makes of it.
pub(super) fn rewrite(machine: &Machine, preset: &mut Preset, is_wanted: &dyn Fn(EdgeId) -> bool, change: Change<'_>) {
    for (_, edge) in machine.edges.iter_enumerated().filter(|(id, _)| is_wanted(*id)) {
        preset.transition_mut(edge.place).into_iter().for_each(|transition| change(transition, &edge.when));
    }
    let mut walk = Walk { machine, is_wanted, change };
    walk.steps(&mut preset.on_tick, &Syntax::Truth(true));
    for state in preset.states.iter_mut().take(machine.states.len()) {
        walk.steps(&mut state.steps, &Syntax::in_state(&state.name));
    }
}

pub(super) fn gather(machine: &Machine, is_wanted: &dyn Fn(EdgeId) -> bool) -> Vec<Transition> {
    let mut all = Vec::new();
    rewrite(machine, &mut machine.preset.clone(), is_wanted, &mut |transition, _| all.push(transition.clone()));
    all
}

struct Walk<'a> {
    machine: &'a Machine,
    is_wanted: &'a dyn Fn(EdgeId) -> bool,
    change: Change<'a>,
}

impl Walk<'_> {
    /// `guard` is all that must hold to come to these steps.
    fn steps(&mut self, steps: &mut Vec<Effect>, guard: &Syntax) -> Option<()> {
        for step in steps.iter_mut() {
            for (guard, arm) in arm_guards(step, guard).into_iter().flatten().zip(step.arms_mut()) {
                self.steps(arm, &guard);
            }
        }
        let (machine, position) = (self.machine, steps.iter().position(|step| matches!(step, Effect::Switch(_)))?);
        let (Effect::Switch(to), guard) = (steps[position].clone(), machine.checked(guard)?) else {
            return None;
        };
        let is_wanted = |from: &StateId| {
            let mut exits = machine.states[*from].exits.iter().map(|id| (*id, &machine.edges[*id]));
            exits.any(|(id, edge)| edge.place.is_none() && machine.state_name(edge.to) == to && (self.is_wanted)(id))
        };
        let possible = machine.states.indices().filter(|from| guard.in_state(*from) != Condition::Always(false));
        let (wanted, others): (Vec<StateId>, Vec<StateId>) = possible.partition(is_wanted);
        let when = guard.in_state(*wanted.first()?);
        let (mut rest, then): (Vec<Effect>, _) = steps.iter().cloned().partition(|step| holds(step, steers_tick));
        let old = Transition { to, when: when.spell(machine), then };
        let mut new = old.clone();
        (self.change)(&mut new, &when);
        if new == old {
            return None;
        }
        rest.retain(|step| *step != steps[position]);
        let mut own = [new.then, vec![Effect::Switch(new.to)], rest].concat();
        if new.when != old.when {
            // The `if`s round it already ask for the rest.
            let asked = parse(&old.when).ok()?.into_needs();
            let mut added = parse(&new.when).ok()?.into_needs();
            added.retain(|test| !asked.contains(test));
            own = vec![only_if(&Syntax::all(added), own)];
        }
        // A script may come here on every tick of its chase too, and then goes on as it did.
        if !others.is_empty() {
            let when = Syntax::any(wanted.iter().map(|from| Syntax::in_state(machine.state_name(*from)))).to_string();
            own = vec![Effect::If { when, then: own, otherwise: steps.clone() }];
        }
        *steps = own;
        Some(())
    }
}

/// A list of steps, and the position of one in it.
pub type Around<'a> = (StepList, &'a [Effect], usize);

/// The innermost steps that hold a switch which can lead from one state to another.
pub fn steps_that_switch<'a>(machine: &Machine, preset: &'a Preset, from: StateId, to: StateId) -> Vec<Around<'a>> {
    let (Some(source), Some(target)) = (preset.states.get(from), preset.states.get(to)) else { return Vec::new() };
    let (switch, mut found) = (Effect::Switch(target.name.clone()), Vec::new());
    let may_hold =
        |guard: &Syntax| machine.checked(guard).is_none_or(|own| own.in_state(from) != Condition::Always(false));
    let roots = [(Root::Steps(from), &source.steps), (Root::Tick, &preset.on_tick)];
    let mut waiting = roots.map(|(root, steps)| (StepList::from(root), &steps[..], Syntax::Truth(true), None)).to_vec();
    while let Some((list, steps, guard, around)) = waiting.pop() {
        let position = steps.iter().position(|step| *step == switch);
        found.extend(position.map(|position| around.unwrap_or((list.clone(), steps, position))));
        for (position, step) in steps.iter().enumerate().rev() {
            for (arm, (_, inner)) in step.arms().into_iter().enumerate().rev() {
                let guard = arm_guards(step, &guard).map_or(Syntax::Truth(true), |guards| guards[arm].clone());
                let around = Some((list.clone(), steps, position));
                waiting.extend(may_hold(&guard).then(|| (list.inside(position, arm), &inner[..], guard, around)));
            }
        }
    }
    found.dedup();
    found
}

/// A script knows only its own states, and would take a new one for one of them. So in the states past the first `known`
/// it gives no order and makes no switch. It still works out its variables.
pub(super) fn rest_script_in_new_states(preset: &mut Preset, known: usize) {
    let is_script = preset.source.is_some()
        || preset.states.iter().take(known).all(|own| own.act.is_empty() && own.steps.is_empty());
    let acts = |step: &Effect| holds(step, |own| steers_tick(own) || own.deed().is_some());
    for state in preset.states.iter().skip(known).filter(|_| is_script && known > 0) {
        let is_elsewhere = !Syntax::in_state(&state.name);
        let guarded = |run: &[Effect]| match run {
            [step] if let Some((when, then)) = as_rest(step) => vec![only_if(&when.and(is_elsewhere.clone()), then)],
            _ if acts(&run[0]) => vec![only_if(&is_elsewhere, run.to_vec())],
            _ => run.to_vec(),
        };
        preset.on_tick = preset.on_tick.chunk_by(|one, next| acts(one) == acts(next)).flat_map(guarded).collect();
    }
}

/// The test and the steps of an `if` that only keeps them out of some states.
fn as_rest(step: &Effect) -> Option<(Syntax, Vec<Effect>)> {
    let Effect::If { when, then, otherwise } = step else { return None };
    let is_elsewhere = |test: &Syntax| match test {
        Syntax::Not(inner) if let Syntax::Call(name, _) = &**inner => Function::named(name) == Some(Function::InState),
        _ => false,
    };
    let needs = parse(when).ok()?.into_needs();
    (otherwise.is_empty() && !needs.is_empty() && needs.iter().all(is_elsewhere))
        .then(|| (Syntax::all(needs), then.clone()))
}

/// Undoes [`rest_script_in_new_states`], for a state that is deleted.
pub(super) fn forget_rest(preset: &mut Preset, name: &str) {
    let gone = !Syntax::in_state(name);
    let unguarded = |step: Effect| {
        let Some((when, then)) = as_rest(&step) else { return vec![step] };
        match Syntax::all(when.into_needs().into_iter().filter(|test| *test != gone)) {
            Syntax::Truth(_) => then,
            left => vec![only_if(&left, then)],
        }
    };
    preset.on_tick = std::mem::take(&mut preset.on_tick).into_iter().flat_map(unguarded).collect();
}
