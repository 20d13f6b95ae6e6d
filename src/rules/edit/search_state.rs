//! Gives any chaser a search state, so that a player can shake it off by breaking its line of sight.

use super::orders::{REMEMBER, walk_to};
use super::switches;
use crate::rules::condition::{Condition, Slot};
use crate::rules::ids::StateId;
use crate::rules::leaves::starts_chase;
use crate::rules::machine::Machine;
use crate::rules::preset::{Preset, Rule, State, Timer, Transition};
use crate::rules::sense::{Sense, Shape, arrival_conditions};
use crate::rules::step::Branch;
use crate::rules::target::Aim;
use crate::support::unit::Unit;
use crate::support::words::unused_name;

pub fn added_to(machine: &Machine) -> Preset {
    let mut preset = machine.preset.clone();
    let pursues = |state: StateId| machine.states[state].pursues;
    let name = unused_name("search", |name| preset.states.iter().any(|state| state.name == name));
    let mut search =
        State { name: name.clone(), act: vec![Rule { when: None, then: walk_to(Aim::LastSeen) }], ..State::default() };
    switches::rewrite(machine, &mut preset, &|edge| starts_chase(machine, edge), &mut |entry, when| {
        // Or nearness through a wall would start the chase again as soon as the search is over.
        if !needs_sight(machine, when) {
            entry.when = with_sight(when, &entry.when);
        }
        if !search.leave_before.contains(entry) {
            search.leave_before.push(entry.clone());
        }
    });
    let chases: Vec<StateId> = machine.states.indices().filter(|state| pursues(*state)).collect();
    if let (Some(first), true) = (chases.first(), search.leave_before.is_empty()) {
        let to = machine.state_name(*first).to_owned();
        search.leave_before.push(Transition { to, when: in_sight().to_owned(), then: Vec::new() });
    }

    let memory =
        preset.add_parameter("memory_time", 1.0, Unit::Seconds, "How long it keeps chasing with no line of sight");
    for chase in chases {
        let hidden_for = add_timer(&mut preset, "hidden_for", machine.state_name(chase), None, in_sight());
        let state = &mut preset.states[chase];
        let remembering = state.act.iter().zip(&machine.states[chase].rules).map(|(rule, Branch { when, .. })| Rule {
            when: Some(rule.when.as_ref().map_or(in_sight().to_owned(), |text| with_sight(when, text))),
            then: [&[REMEMBER], rule.then.as_slice()].concat(),
        });
        state.act = remembering.chain(state.act.iter().cloned()).collect();
        if state.act.is_empty() {
            state.act.push(Rule { when: Some(in_sight().to_owned()), then: vec![REMEMBER] });
        }
        let mut lost = Transition { to: name.clone(), when: format!("{hidden_for} >= {memory}"), then: Vec::new() };
        lost.reset(&hidden_for);
        state.leave_after.insert(0, lost);
    }

    // It gives up as it did before, or else for its first calm state. With none, it waits there.
    let old_exit = machine.edges.position(|edge| pursues(edge.from) && !pursues(edge.to));
    let calm = machine.states.indices().find(|state| !pursues(*state));
    if let Some(to) = old_exit.map(|edge| machine.edges[edge].to).or(calm) {
        let time =
            preset.add_parameter("search_time", 3.0, Unit::Seconds, "How long it waits where it last saw the player");
        let [arrived, on_the_way] = arrival_conditions(1.0);
        let searched_for = add_timer(&mut preset, "searched_for", &name, Some(&arrived), &on_the_way);
        for transition in preset.states.iter_mut().flat_map(|state| &mut state.leave_after) {
            if transition.to == name {
                transition.reset(&searched_for);
            }
        }
        search.leave_after.push(Transition {
            to: machine.state_name(to).to_owned(),
            when: format!("{searched_for} >= {time}"),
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
        Condition::Read(Slot::Sense(sense)) => sense.shape() == Shape::Ray,
        Condition::Read(Slot::Term(term)) => needs_sight(machine, &machine.terms[*term].1),
        Condition::All(parts) => parts.iter().any(|part| needs_sight(machine, part)),
        Condition::Any(parts) => parts.iter().all(|part| needs_sight(machine, part)),
        _ => false,
    }
}

/// `text` is how `condition` is written.
fn with_sight(condition: &Condition, text: &str) -> String {
    match condition {
        Condition::Any(_) => format!("({text}) and {}", in_sight()),
        _ => format!("{text} and {}", in_sight()),
    }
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

fn in_sight() -> &'static str {
    Sense::shaped(Shape::Ray).map_or("true", Sense::name)
}
