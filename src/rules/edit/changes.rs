//! What differs between two versions of a preset, as a plain list for a programmer.

use crate::rules::effect::Effect;
use crate::rules::preset::{Meter, Phase, Preset, Rule, State, Term, Timer, Transition};
use crate::rules::setting::Part;
use crate::support::words::spaced;

pub fn changes(old: &Preset, new: &Preset) -> Vec<String> {
    let mut list = Vec::new();
    for parameter in &new.params {
        let (name, key) = (&parameter.name, parameter.engine_name.as_ref());
        let engine = key.filter(|key| *key != name).map(|key| format!(" ({key})")).unwrap_or_default();
        let value = parameter.unit.show(parameter.value);
        let Some(was) = old.parameter(name) else {
            list.push(format!("New parameter {name}{engine}: {value}"));
            continue;
        };
        if was.value != parameter.value {
            list.push(format!("{name}{engine}: from {} to {value}", was.unit.show(was.value)));
        }
        if (was.engine_key(), was.engine_scale) != (parameter.engine_key(), parameter.engine_scale) {
            list.push(format!(
                "{name} is exported as {}, times {}",
                parameter.engine_key(),
                parameter.engine_scale.unwrap_or(1.0)
            ));
        }
    }
    list.extend(
        old.params
            .iter()
            .filter(|was| new.parameter(&was.name).is_none())
            .map(|was| format!("Removed parameter {}", was.name)),
    );
    let (before, after) = (statements(old), statements(new));
    for (subject, text) in &after {
        let is_kept = before.contains(&(subject.clone(), text.clone()));
        let replaced = before.iter().find(|was| was.0 == *subject && !after.contains(was));
        match replaced {
            _ if is_kept => {}
            Some((_, was)) => list.push(format!("{subject}: {text} (was: {was})")),
            None => list.push(format!("New. {subject}: {text}")),
        }
    }
    let is_gone = |was: &&(String, String)| {
        !after.contains(was) && !after.iter().any(|now| now.0 == was.0 && !before.contains(now))
    };
    list.extend(before.iter().filter(is_gone).map(|(subject, text)| format!("Removed. {subject}: {text}")));
    let kept = |own: &[(String, String)], other: &[(String, String)]| {
        own.iter().filter(|statement| other.contains(statement)).cloned().collect::<Vec<_>>()
    };
    if kept(&before, &after) != kept(&after, &before) || before == after && !new.has_states_of(old) {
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

/// One for each arm, under its own test alone, so that a small change to a long script makes a short list.
fn step_statements(title: &str, test: &str, steps: &[Effect]) -> Vec<(String, String)> {
    let plain: Vec<Effect> = steps.iter().filter(|step| !matches!(step, Effect::If { .. })).cloned().collect();
    let said = if plain.is_empty() { "go on to the tests inside".to_owned() } else { effects(&plain) };
    let is_worth_saying = !plain.is_empty() || !steps.is_empty() && test.starts_with(", if");
    let mut all = Vec::from_iter(is_worth_saying.then(|| (format!("{title}{test}"), said)));
    for step in steps {
        if let Effect::If { when, then, otherwise } = step {
            all.extend(step_statements(title, &format!(", if {when}"), then));
            all.extend(step_statements(title, &format!(", unless {when}"), otherwise));
        }
    }
    all
}

/// Every rule of a preset, as a subject and what is said of it.
fn statements(preset: &Preset) -> Vec<(String, String)> {
    let motor = &preset.motor;
    let braking = if motor.auto_brake { "brakes" } else { "does not brake" };
    let snapping = motor.snap_facing.as_ref().map(|when| format!(", snaps its facing when {when}")).unwrap_or_default();
    let mut all = vec![
        ("The motor".to_owned(), format!("{braking}{snapping}")),
        ("At the start".to_owned(), effects(&preset.on_start)),
    ];
    let optional =
        |word: &str, text: &Option<String>| text.as_ref().map(|text| format!("{word} {text}")).unwrap_or_default();
    for part in Part::ALL.into_iter().filter(|part| preset.has(*part)) {
        let settings = part.settings().map(|setting| format!("{} {}", spaced(setting.name()), preset.setting(setting)));
        all.push((part.title().to_owned(), settings.collect::<Vec<_>>().join(", ")));
    }
    all.extend(preset.route.iter().map(|route| ("Route order".to_owned(), route.order.label().to_owned())));
    all.extend(preset.harmless_touch.then(|| ("Its touch".to_owned(), "does not catch".to_owned())));
    all.extend(step_statements("On every tick", "", &preset.on_tick));
    all.extend(preset.numbers.iter().map(|number| (format!("Number {}", number.name), number.unit.name().to_owned())));
    for Meter { name, when, fill_time, drain_time, drains_after } in &preset.meters {
        let after = optional(" after", drains_after);
        all.push((
            format!("Meter {name}"),
            format!("fills in {fill_time} while {when}, and drains in {drain_time}{after}"),
        ));
    }
    for Term { name, means, every, delay } in &preset.terms {
        all.push((
            format!("Term {name}"),
            format!("{means}{}{}", optional(", looked at every", every), optional(", after a delay of", delay)),
        ));
    }
    all.extend(preset.timers.iter().map(|Timer { name, during, runs, resets }| {
        (
            format!("Timer {name}"),
            format!(
                "counts{}{}{}",
                optional(" during", during),
                optional(" while", runs),
                optional(", and resets when", resets)
            ),
        )
    }));
    for state in &preset.states {
        let State { name, speed, act, .. } = state;
        for (when, steps) in
            [("On entering", &state.on_enter), ("While in", &state.steps), ("On leaving", &state.on_leave)]
        {
            all.extend(step_statements(&format!("{when} {name}"), "", steps));
        }
        all.push((
            format!("State {name}"),
            speed.as_ref().map_or("usual speed".to_owned(), |speed| format!("speed {speed}")),
        ));
        for (phase, Transition { to, when, then }) in Phase::BOTH
            .into_iter()
            .flat_map(|phase| state.transitions(phase).iter().map(move |transition| (phase, transition)))
        {
            let then = if then.is_empty() { String::new() } else { format!(", then {}", effects(then)) };
            all.push((
                format!("From {name} to {to}"),
                format!("{}when {when}{then}", if phase == Phase::After { "after acting, " } else { "" }),
            ));
        }
        for (index, Rule { when, then }) in act.iter().enumerate() {
            let when = when.as_ref().map(|when| format!("when {when}, ")).unwrap_or_default();
            all.push((format!("Action {} of {name}", index + 1), format!("{when}{}", effects(then))));
        }
    }
    all
}
