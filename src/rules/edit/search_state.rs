//! Gives any chaser a search state, so that a player can shake it off by breaking its line of sight.

use crate::rules::condition::{Condition, Slot};
use crate::rules::{Effect, Machine, Preset, Rule, Sense, State, Target, Timer, Transition};
use crate::support::unit::Unit;
use crate::support::words::unused_name;

pub const SUMMARY: &str = "It starts a chase only with a line of sight. Once that has been broken for a while, it goes \
    to where it last saw the player, waits there, and gives up.";

pub fn can_be_added(machine: &Machine) -> bool {
    machine.states.iter().any(|state| state.pursues)
}

pub fn added_to(machine: &Machine) -> Preset {
    let mut preset = machine.preset.clone();
    let pursues = |state: usize| machine.states[state].pursues;
    let name = unused_name("search", |name| preset.states.iter().any(|state| state.name == name));
    let mut search = State {
        name: name.clone(),
        act: vec![Rule { when: None, then: vec![Effect::Resume, Effect::GoTo(Target::LastSeen)] }],
        ..State::default()
    };
    for edge in machine.edges.iter().filter(|edge| !pursues(edge.from) && pursues(edge.to)) {
        let entry = &mut preset.states[edge.from].transitions_mut(edge.phase)[edge.position];
        // Or nearness through a wall would start the chase again as soon as the search is over.
        if !needs_sight(machine, &edge.when) {
            entry.when = with_sight(&edge.when, &entry.when);
        }
        if !search.leave_before.contains(entry) {
            search.leave_before.push(entry.clone());
        }
    }
    let chases: Vec<usize> = (0..machine.states.len()).filter(|state| pursues(*state)).collect();
    if let (Some(first), true) = (chases.first(), search.leave_before.is_empty()) {
        let to = machine.state_name(*first).to_owned();
        search.leave_before.push(Transition { to, when: "line_of_sight".to_owned(), then: Vec::new() });
    }

    let memory =
        preset.add_parameter("memory_time", 1.0, Unit::Seconds, "How long it keeps chasing with no line of sight");
    for chase in chases {
        let hidden_for = add_timer(&mut preset, "hidden_for", machine.state_name(chase), None, "line_of_sight");
        let state = &mut preset.states[chase];
        let remembering = state.act.iter().zip(&machine.states[chase].rules).map(|(rule, (when, _))| Rule {
            when: Some(rule.when.as_ref().map_or("line_of_sight".to_owned(), |text| with_sight(when, text))),
            then: [&[Effect::Remember], rule.then.as_slice()].concat(),
        });
        state.act = remembering.chain(state.act.iter().cloned()).collect();
        let then = vec![Effect::Reset(hidden_for.clone())];
        state.leave_after.insert(0, Transition { to: name.clone(), when: format!("{hidden_for} >= {memory}"), then });
    }

    // It gives up as it did before, or else for its first calm state. With none, it waits there.
    let old_exit = machine.edges.iter().position(|edge| pursues(edge.from) && !pursues(edge.to));
    let calm = (0..machine.states.len()).find(|state| !pursues(*state));
    if let Some(to) = old_exit.map(|edge| machine.edges[edge].to).or(calm) {
        let time =
            preset.add_parameter("search_time", 3.0, Unit::Seconds, "How long it waits where it last saw the player");
        let arrived = "not path_pending and remaining < 1";
        let searched_for = add_timer(&mut preset, "searched_for", &name, Some(arrived), "remaining >= 1");
        let reset = Effect::Reset(searched_for.clone());
        for transition in preset.states.iter_mut().flat_map(|state| &mut state.leave_after) {
            transition.then.extend((transition.to == name).then(|| reset.clone()));
        }
        search.leave_after.push(Transition {
            to: machine.state_name(to).to_owned(),
            when: format!("{searched_for} >= {time}"),
            then: old_exit.map(|edge| machine.transition(edge).then.clone()).unwrap_or_default(),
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

/// `text` is how `condition` is written.
fn with_sight(condition: &Condition, text: &str) -> String {
    match condition {
        Condition::Any(_) => format!("({text}) and line_of_sight"),
        _ => format!("{text} and line_of_sight"),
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
