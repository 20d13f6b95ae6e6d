//! Gives any chaser a search state, so that a player can shake it off by breaking its line of sight.

use super::switches;
use crate::rules::condition::{Condition, Relation, Slot};
use crate::rules::effect::Effect;
use crate::rules::ids::StateId;
use crate::rules::leaves::starts_chase;
use crate::rules::machine::Machine;
use crate::rules::parse::require;
use crate::rules::preset::{Preset, Rule, State, Timer, Transition};
use crate::rules::sense::Sense;
use crate::rules::syntax::Syntax;
use crate::rules::target::Aim;
use crate::support::unit::Unit;
use crate::support::words::unused_name;

pub fn added_to(machine: &Machine) -> Preset {
    let mut preset = machine.preset.clone();
    let pursues = |state: StateId| machine.states[state].pursues;
    let name = unused_name("search", |name| preset.states.iter().any(|state| state.name == name));
    let mut search = State {
        name: name.clone(),
        act: vec![Rule { when: None, then: Effect::walk_to(Aim::LastSeen) }],
        ..State::default()
    };
    switches::rewrite(machine, &mut preset, &|edge| starts_chase(machine, edge), &mut |entry, when| {
        // Or nearness through a wall would start the chase again as soon as the search is over.
        if !needs_sight(machine, when) {
            require(&mut entry.when, Sense::LineOfSight.into());
        }
        if !search.leave_before.contains(entry) {
            search.leave_before.push(entry.clone());
        }
    });
    let chases: Vec<StateId> = machine.states.indices().filter(|state| pursues(*state)).collect();
    if let (Some(first), true) = (chases.first(), search.leave_before.is_empty()) {
        let to = machine.state_name(*first).to_owned();
        search.leave_before.push(Transition { to, when: Sense::LineOfSight.name().to_owned(), then: Vec::new() });
    }

    let memory =
        preset.add_parameter("memory_time", 1.0, Unit::Seconds, "How long it keeps chasing with no line of sight");
    for chase in chases {
        let hidden_for =
            add_timer(&mut preset, "hidden_for", machine.state_name(chase), None, Sense::LineOfSight.name());
        let state = &mut preset.states[chase];
        let remembering = state.act.iter().map(|rule| {
            let mut when = rule.when.clone().unwrap_or(Syntax::Truth(true).to_string());
            require(&mut when, Sense::LineOfSight.into());
            Rule { when: Some(when), then: [&[Effect::Remember], rule.then.as_slice()].concat() }
        });
        state.act = remembering.chain(state.act.iter().cloned()).collect();
        if state.act.is_empty() {
            state.act.push(Rule { when: Some(Sense::LineOfSight.name().to_owned()), then: vec![Effect::Remember] });
        }
        let mut lost = Transition { to: name.clone(), when: has_run(&hidden_for, &memory), then: Vec::new() };
        lost.reset(&hidden_for);
        state.leave_after.insert(0, lost);
    }

    // It gives up as it did before, or else for its first calm state. With none, it waits there.
    let old_exit = machine.edges.position(|edge| pursues(edge.from) && !pursues(edge.to));
    let calm = machine.states.indices().find(|state| !pursues(*state));
    if let Some(to) = old_exit.map(|edge| machine.edges[edge].to).or(calm) {
        let time =
            preset.add_parameter("search_time", 3.0, Unit::Seconds, "How long it waits where it last saw the player");
        let (arrived, on_the_way) = ("not path_pending and remaining < 1", "remaining >= 1");
        let searched_for = add_timer(&mut preset, "searched_for", &name, Some(arrived), on_the_way);
        for transition in preset.states.iter_mut().flat_map(|state| &mut state.leave_after) {
            if transition.to == name {
                transition.reset(&searched_for);
            }
        }
        search.leave_after.push(Transition {
            to: machine.state_name(to).to_owned(),
            when: has_run(&searched_for, &time),
            then: switches::gather(machine, &|edge| Some(edge) == old_exit)
                .into_iter()
                .next()
                .map(|exit| exit.then)
                .unwrap_or_default(),
        });
    }
    preset.states.push(search);
    preset
}

fn needs_sight(machine: &Machine, condition: &Condition) -> bool {
    match condition {
        Condition::Read(Slot::Sense(sense)) => *sense == Sense::LineOfSight,
        Condition::Read(Slot::Term(term)) => needs_sight(machine, &machine.terms[*term].1),
        Condition::All(parts) => parts.iter().any(|part| needs_sight(machine, part)),
        Condition::Any(parts) => parts.iter().all(|part| needs_sight(machine, part)),
        _ => false,
    }
}

fn has_run(timer: &str, time: &str) -> String {
    Syntax::name(timer).is(Relation::AtLeast, Syntax::name(time)).to_string()
}

/// Returns its name.
fn add_timer(preset: &mut Preset, wanted: &str, during: &str, runs: Option<&str>, resets: &str) -> String {
    let name = preset.free_name(wanted);
    preset.timers.push(Timer {
        name: name.clone(),
        during: Some(during.to_owned()),
        runs: runs.map(str::to_owned),
        resets: Some(resets.to_owned()),
    });
    name
}
