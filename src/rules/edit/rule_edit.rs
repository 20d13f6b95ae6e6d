//! The edits of the Rules view that reach across a preset, such as a rename.

use crate::rules::{Effect, Machine, Preset, Rule, Sense, State, Target, Term, Timer, names_in, quoted, renamed};
use crate::support::unit::Unit;
use crate::support::words::unused_name;

fn effects_mut(preset: &mut Preset) -> impl Iterator<Item = &mut Effect> {
    let states = preset.states.iter_mut().flat_map(|State { leave_before, act, leave_after, .. }| {
        let transitions = leave_before.iter_mut().chain(leave_after).flat_map(|transition| &mut transition.then);
        transitions.chain(act.iter_mut().flat_map(|rule| &mut rule.then))
    });
    states.chain(&mut preset.on_start)
}

/// Every condition and every setting.
fn texts_mut(preset: &mut Preset) -> Vec<&mut String> {
    let Preset { motor, ahead, roam, gun, terms, timers, states, .. } = preset;
    let mut texts = vec![&mut motor.speed, &mut motor.acceleration, &mut motor.turn_rate];
    texts.extend(&mut motor.snap_facing);
    texts.extend(ahead.iter_mut().flat_map(|ahead| [&mut ahead.range, &mut ahead.short_by]));
    texts.extend(roam.iter_mut().map(|roam| &mut roam.radius));
    texts.extend(gun.iter_mut().flat_map(|gun| [&mut gun.pool_size, &mut gun.bullet_speed, &mut gun.damage]));
    texts.extend(terms.iter_mut().map(|term| &mut term.means));
    texts.extend(timers.iter_mut().flat_map(|timer| timer.runs.iter_mut().chain(&mut timer.resets)));
    for State { speed, leave_before, act, leave_after, .. } in states {
        texts.extend(leave_before.iter_mut().chain(leave_after).map(|transition| &mut transition.when));
        texts.extend(act.iter_mut().flat_map(|rule| &mut rule.when).chain(speed));
    }
    texts
}

/// Renames a parameter, term, timer or flag, and every use of it.
pub fn rename(preset: &mut Preset, old: &str, new: &str) {
    for text in texts_mut(preset) {
        *text = renamed(text, old, new);
    }
    let rename = |name: &mut String| {
        if name == old {
            new.clone_into(name);
        }
    };
    for effect in effects_mut(preset) {
        if let Effect::Set(name) | Effect::Clear(name) | Effect::Reset(name) = effect {
            rename(name);
        }
    }
    preset
        .params
        .iter_mut()
        .map(|parameter| &mut parameter.name)
        .chain(preset.terms.iter_mut().map(|term| &mut term.name))
        .for_each(rename);
    preset.timers.iter_mut().map(|timer| &mut timer.name).chain(&mut preset.flags).for_each(rename);
}

pub fn rename_state(preset: &mut Preset, old: &str, new: &str) {
    let states = preset.states.iter_mut().flat_map(|State { name, leave_before, leave_after, .. }| {
        leave_before.iter_mut().chain(leave_after).map(|transition| &mut transition.to).chain([name])
    });
    states
        .chain(preset.timers.iter_mut().flat_map(|timer| &mut timer.during))
        .filter(|name| *name == old)
        .for_each(|name| new.clone_into(name));
}

/// Takes the transitions into the state along. Its timers are left to count in every state.
pub fn remove_state(preset: &mut Preset, index: usize) {
    let name = preset.states.remove(index).name;
    for state in &mut preset.states {
        state.leave_before.retain(|transition| transition.to != name);
        state.leave_after.retain(|transition| transition.to != name);
    }
    for timer in &mut preset.timers {
        timer.during.take_if(|during| *during == name);
    }
}

/// Returns how many there are then.
pub fn add_state(preset: &mut Preset) -> usize {
    let name = unused_name("new_state", |name| preset.states.iter().any(|state| state.name == name));
    preset.states.push(State { name, act: vec![Rule { when: None, then: Vec::new() }], ..State::default() });
    preset.states.len()
}

/// Returns how many there are then.
pub fn add_parameter(preset: &mut Preset) -> usize {
    preset.add_parameter("new_range", 5.0, Unit::Metres, "");
    preset.params.len()
}

/// Returns how many there are then.
pub fn add_term(preset: &mut Preset) -> usize {
    preset.terms.push(Term { name: preset.free_name("new_term"), means: "line_of_sight".to_owned() });
    preset.terms.len()
}

/// Returns how many there are then.
pub fn add_timer(preset: &mut Preset) -> usize {
    preset.timers.push(Timer { name: preset.free_name("new_timer"), during: None, runs: None, resets: None });
    preset.timers.len()
}

pub fn add_flag(preset: &mut Preset) {
    preset.flags.push(preset.free_name("new_flag"));
}

/// Every effect that a rule of this preset could have.
pub fn effect_choices(preset: &Preset) -> Vec<Effect> {
    let mut choices: Vec<Effect> = Target::ALL.map(Effect::GoTo).into();
    choices.extend([
        Effect::Remember,
        Effect::Halt,
        Effect::Resume,
        Effect::NextWaypoint,
        Effect::PickSpot,
        Effect::Fire,
    ]);
    choices.extend(preset.timers.iter().map(|timer| Effect::Reset(timer.name.clone())));
    choices.extend(preset.flags.iter().flat_map(|flag| [Effect::Set(flag.clone()), Effect::Clear(flag.clone())]));
    choices.extend([Effect::HeadTo, Effect::Face].into_iter().flat_map(|effect| Target::ALL.map(effect)));
    choices
}

/// The names that could finish the last word of a condition, and where that word starts.
pub fn completions(preset: &Preset, text: &str) -> (usize, Vec<String>) {
    let start = text.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len();
    let word = &text[start..];
    let senses = Sense::ALL.into_iter().map(|sense| sense.name().to_owned());
    let fits = |name: &String| !word.is_empty() && name.starts_with(word) && name != word;
    (start, preset.declared_names().cloned().chain(senses).filter(fits).map(|name| quoted(&name)).take(5).collect())
}

/// If a condition lacks only one name: that name, and the preset with a parameter of it in the unit that fits.
pub fn with_missing_parameter(preset: &Preset, condition: &str) -> Option<(String, Preset)> {
    let name = names_in(condition).into_iter().find(|name| !preset.declares(name))?;
    let guesses =
        [(Unit::Seconds, 3.0), (Unit::Metres, 5.0), (Unit::Degrees, 45.0), (Unit::Count, 1.0), (Unit::Switch, 1.0)];
    guesses.into_iter().find_map(|(unit, value)| {
        let mut grown = preset.clone();
        grown.add_parameter(&name, value, unit, "");
        Machine::compile(&grown).ok()?.condition(condition).ok()?;
        Some((name.clone(), grown))
    })
}
