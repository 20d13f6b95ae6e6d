//! What differs between two versions of a preset, as a plain list for a programmer.

use crate::rules::effect::Effect;
use crate::rules::preset::{Phase, Preset, Rule, State, Timer, Transition};

pub fn changes(old: &Preset, new: &Preset) -> Vec<String> {
    let mut list = Vec::new();
    for parameter in &new.params {
        let engine = parameter.engine_name.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let name = &parameter.name;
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
    if kept(&before, &after) != kept(&after, &before) {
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

/// Every rule of a preset, as a subject and what is said of it.
fn statements(preset: &Preset) -> Vec<(String, String)> {
    let motor = &preset.motor;
    let braking = if motor.auto_brake { "brakes" } else { "does not brake" };
    let snapping = motor.snap_facing.as_ref().map(|when| format!(", snaps its facing when {when}")).unwrap_or_default();
    let mut all = vec![
        (
            "Motor".to_owned(),
            format!(
                "speed {}, acceleration {}, turn rate {}, {braking}{snapping}",
                motor.speed, motor.acceleration, motor.turn_rate
            ),
        ),
        ("At the start".to_owned(), effects(&preset.on_start)),
    ];
    all.extend(
        preset
            .ahead
            .iter()
            .map(|ahead| ("Look-ahead".to_owned(), format!("range {}, short by {}", ahead.range, ahead.short_by))),
    );
    all.extend(preset.roam.iter().map(|roam| ("Roam radius".to_owned(), roam.radius.clone())));
    all.extend(preset.gun.iter().map(|gun| {
        ("Gun".to_owned(), format!("pool {}, speed {}, damage {}", gun.pool_size, gun.bullet_speed, gun.damage))
    }));
    all.extend(preset.terms.iter().map(|term| (format!("Term {}", term.name), term.means.clone())));
    all.extend(preset.timers.iter().map(|Timer { name, during, runs, resets }| {
        let part =
            |word: &str, text: &Option<String>| text.as_ref().map(|text| format!("{word} {text}")).unwrap_or_default();
        (
            format!("Timer {name}"),
            format!("counts{}{}{}", part(" during", during), part(" while", runs), part(", and resets when", resets)),
        )
    }));
    for state in &preset.states {
        let State { name, speed, act, .. } = state;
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
