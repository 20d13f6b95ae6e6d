//! What differs between two versions of a preset, as a plain list.
//!
//! Parameters are matched by name. Each rule is put into words as a subject and a text, and the two lists of such
//! statements are compared. One that went and one that came count as a single change if they share a subject.

use crate::rules::effect::Effect;
use crate::rules::preset::{Meter, Parameter, Phase, Preset, Rule, State, Term, Timer, Transition};
use crate::rules::setting::Part;
use crate::support::unit::Unit;
use crate::support::words::spaced;

#[derive(PartialEq)]
struct Statement {
    subject: String,
    text: String,
}

impl Statement {
    fn new(subject: impl Into<String>, text: impl Into<String>) -> Self {
        Self { subject: subject.into(), text: text.into() }
    }
}

/// Values go by their names in the preset and in the engine.
pub fn changes(old: &Preset, new: &Preset) -> Vec<String> {
    let both_names = |parameter: &Parameter| match parameter.engine_key() {
        key if key == parameter.name => key.to_owned(),
        key => format!("{} ({key})", parameter.name),
    };
    [parameter_changes(old, new, both_names), rule_changes(old, new)].concat()
}

/// Values go by their sliders' names.
pub fn changes_for_designer(old: &Preset, new: &Preset) -> Vec<String> {
    [parameter_changes(old, new, |parameter| spaced(&parameter.name)), rule_changes(old, new)].concat()
}

pub fn value_change(name: &str, unit: Unit, was: f32, now: f32) -> String {
    format!("{name}: from {} to {}", unit.show(was), unit.show(now))
}

fn parameter_changes(old: &Preset, new: &Preset, name_of: fn(&Parameter) -> String) -> Vec<String> {
    let mut list = Vec::new();
    for parameter in &new.params {
        let name = &parameter.name;
        let key = parameter.engine_key();
        let Some(was) = old.parameter(name) else {
            list.push(format!("New parameter {}: {}", name_of(parameter), parameter.unit.show(parameter.value)));
            continue;
        };
        if was.value != parameter.value {
            list.push(value_change(&name_of(parameter), parameter.unit, was.value, parameter.value));
        }
        if was.engine_key() != key || was.engine_scale != parameter.engine_scale {
            let scale = parameter.engine_scale.unwrap_or(1.0);
            list.push(format!("{name} is exported as {key}, times {scale}"));
        }
    }
    for parameter in &old.params {
        if new.parameter(&parameter.name).is_none() {
            list.push(format!("Removed parameter {}", parameter.name));
        }
    }
    list
}

fn rule_changes(old: &Preset, new: &Preset) -> Vec<String> {
    let (before, after) = (statements(old), statements(new));
    let (kept_before, removed): (Vec<_>, Vec<_>) = before.iter().partition(|statement| after.contains(statement));
    let (kept_after, added): (Vec<_>, Vec<_>) = after.iter().partition(|statement| before.contains(statement));
    let mut list = Vec::new();
    for Statement { subject, text } in &added {
        match removed.iter().find(|statement| statement.subject == *subject) {
            Some(replaced) => list.push(format!("{subject}: {text} (was: {})", replaced.text)),
            None => list.push(format!("New. {subject}: {text}")),
        }
    }
    for Statement { subject, text } in &removed {
        if !added.iter().any(|statement| statement.subject == *subject) {
            list.push(format!("Removed. {subject}: {text}"));
        }
    }
    if kept_before != kept_after || before == after && !new.has_states_of(old) {
        list.push("The order of states or rules changed".to_owned());
    }
    list
}

fn effects(effects: &[Effect]) -> String {
    if effects.is_empty() {
        "do nothing".to_owned()
    } else {
        effects.iter().map(Effect::phrase).collect::<Vec<_>>().join(", ")
    }
}

/// `text` after the words that lead up to it, or nothing at all.
fn clause(lead: &str, text: &Option<String>) -> String {
    text.as_ref().map(|text| format!("{lead} {text}")).unwrap_or_default()
}

/// Every rule of a preset.
fn statements(preset: &Preset) -> Vec<Statement> {
    let braking = if preset.motor.auto_brake { "brakes" } else { "does not brake" };
    let snapping = clause(", snaps its facing when", &preset.motor.snap_facing);
    let mut all = vec![
        Statement::new("The motor", format!("{braking}{snapping}")),
        Statement::new("At the start", effects(&preset.on_start)),
    ];
    all.extend(body_statements(preset));
    all.extend(step_statements("On every tick", "", &preset.on_tick));
    all.extend(declaration_statements(preset));
    all.extend(preset.states.iter().flat_map(state_statements));
    all
}

fn body_statements(preset: &Preset) -> Vec<Statement> {
    let mut all = Vec::new();
    for part in Part::ALL.into_iter().filter(|part| preset.has(*part)) {
        let settings = part.settings().map(|setting| format!("{} {}", spaced(setting.name()), preset.setting(setting)));
        all.push(Statement::new(part.title(), settings.collect::<Vec<_>>().join(", ")));
    }
    if let Some(route) = &preset.route {
        all.push(Statement::new("Route order", route.order.label()));
    }
    if preset.harmless_touch {
        all.push(Statement::new("Its touch", "does not catch"));
    }
    all
}

/// One for each arm, under its own test alone, so that a small change to a long script makes a short list.
fn step_statements(title: &str, test: &str, steps: &[Effect]) -> Vec<Statement> {
    let plain: Vec<Effect> = steps.iter().filter(|step| !matches!(step, Effect::If { .. })).cloned().collect();
    let subject = format!("{title}{test}");
    let mut all = Vec::new();
    if !plain.is_empty() {
        all.push(Statement::new(subject, effects(&plain)));
    } else if !steps.is_empty() && test.starts_with(", if") {
        all.push(Statement::new(subject, "go on to the tests inside"));
    }
    for step in steps {
        if let Effect::If { when, then, otherwise } = step {
            all.extend(step_statements(title, &format!(", if {when}"), then));
            all.extend(step_statements(title, &format!(", unless {when}"), otherwise));
        }
    }
    all
}

fn declaration_statements(preset: &Preset) -> Vec<Statement> {
    let mut all = Vec::new();
    for number in &preset.numbers {
        all.push(Statement::new(format!("Number {}", number.name), number.unit.name()));
    }
    for Meter { name, when, fill_time, drain_time, drains_after } in &preset.meters {
        let after = clause(" after", drains_after);
        let text = format!("fills in {fill_time} while {when}, and drains in {drain_time}{after}");
        all.push(Statement::new(format!("Meter {name}"), text));
    }
    for Term { name, means, every, delay } in &preset.terms {
        let every = clause(", looked at every", every);
        let delay = clause(", after a delay of", delay);
        all.push(Statement::new(format!("Term {name}"), format!("{means}{every}{delay}")));
    }
    for Timer { name, during, runs, resets } in &preset.timers {
        let during = clause(" during", during);
        let runs = clause(" while", runs);
        let resets = clause(", and resets when", resets);
        all.push(Statement::new(format!("Timer {name}"), format!("counts{during}{runs}{resets}")));
    }
    all
}

fn state_statements(state: &State) -> Vec<Statement> {
    let name = &state.name;
    let mut all = step_statements(&format!("On entering {name}"), "", &state.on_enter);
    all.extend(step_statements(&format!("While in {name}"), "", &state.steps));
    all.extend(step_statements(&format!("On leaving {name}"), "", &state.on_leave));
    let speed = state.speed.as_ref().map_or("usual speed".to_owned(), |speed| format!("speed {speed}"));
    all.push(Statement::new(format!("State {name}"), speed));
    for phase in Phase::BOTH {
        let timing = if phase == Phase::After { "after acting, " } else { "" };
        for Transition { to, when, then } in state.transitions(phase) {
            let then = if then.is_empty() { String::new() } else { format!(", then {}", effects(then)) };
            all.push(Statement::new(format!("From {name} to {to}"), format!("{timing}when {when}{then}")));
        }
    }
    for (index, Rule { when, then }) in state.act.iter().enumerate() {
        let when = when.as_ref().map(|when| format!("when {when}, ")).unwrap_or_default();
        all.push(Statement::new(format!("Action {} of {name}", index + 1), format!("{when}{}", effects(then))));
    }
    all
}
