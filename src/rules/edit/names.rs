//! A preset's names: changing one wherever it is used, finishing one that is being typed, and supplying one.

use crate::rules::effect::Effect;
use crate::rules::machine::Machine;
use crate::rules::parse::{names_in, quoted, renamed};
use crate::rules::preset::{Parameter, Preset, State};
use crate::rules::sense::Sense;
use crate::rules::setting::Setting;
use crate::support::unit::Unit;

fn effects_mut(preset: &mut Preset) -> impl Iterator<Item = &mut Effect> {
    let states = preset.states.iter_mut().flat_map(|State { leave_before, act, leave_after, .. }| {
        let transitions = leave_before.iter_mut().chain(leave_after).flat_map(|transition| &mut transition.then);
        transitions.chain(act.iter_mut().flat_map(|rule| &mut rule.then))
    });
    states.chain(&mut preset.on_start)
}

/// Every condition, and the states' own speeds.
fn texts_mut(preset: &mut Preset) -> Vec<&mut String> {
    let Preset { motor, terms, timers, states, .. } = preset;
    let mut texts = Vec::from_iter(&mut motor.snap_facing);
    texts.extend(terms.iter_mut().map(|term| &mut term.means));
    texts.extend(timers.iter_mut().flat_map(|timer| timer.runs.iter_mut().chain(&mut timer.resets)));
    for State { speed, leave_before, act, leave_after, .. } in states {
        texts.extend(leave_before.iter_mut().chain(leave_after).map(|transition| &mut transition.when));
        texts.extend(act.iter_mut().flat_map(|rule| &mut rule.when).chain(speed));
    }
    texts
}

fn replace<'a>(names: impl Iterator<Item = &'a mut String>, old: &str, new: &str) {
    for name in names.filter(|name| *name == old) {
        new.clone_into(name);
    }
}

/// Renames a parameter, term, timer or flag, and every use of it.
pub(super) fn rename(preset: &mut Preset, old: &str, new: &str) {
    for text in texts_mut(preset) {
        *text = renamed(text, old, new);
    }
    for setting in Setting::ALL {
        let text = renamed(&preset.setting(setting), old, new);
        if text != preset.setting(setting) {
            *preset.setting_mut(setting) = text;
        }
    }
    replace(effects_mut(preset).filter_map(Effect::name_mut), old, new);
    replace(preset.params.iter_mut().map(|parameter| &mut parameter.name), old, new);
    replace(preset.terms.iter_mut().map(|term| &mut term.name), old, new);
    replace(preset.timers.iter_mut().map(|timer| &mut timer.name), old, new);
    replace(preset.flags.iter_mut(), old, new);
}

pub(super) fn rename_state(preset: &mut Preset, old: &str, new: &str) {
    for State { name, leave_before, leave_after, .. } in &mut preset.states {
        replace(
            leave_before.iter_mut().chain(leave_after).map(|transition| &mut transition.to).chain([name]),
            old,
            new,
        );
    }
    replace(preset.timers.iter_mut().flat_map(|timer| &mut timer.during), old, new);
}

/// The names that could finish the last word of a condition, and where that word starts.
pub fn completions(preset: &Preset, text: &str) -> (usize, Vec<String>) {
    let start = text.trim_end_matches(|letter: char| letter.is_alphanumeric() || letter == '_').len();
    let word = &text[start..];
    let senses = Sense::ALL.into_iter().map(|sense| sense.name().to_owned());
    let fits = |name: &String| !word.is_empty() && name.starts_with(word) && name != word;
    (start, preset.declared_names().cloned().chain(senses).filter(fits).map(|name| quoted(&name)).take(5).collect())
}

/// If a condition lacks only one name: a parameter of that name, in the unit that fits.
pub fn missing_parameter(preset: &Preset, condition: &str) -> Option<Parameter> {
    let name = names_in(condition).into_iter().find(|name| !preset.declares(name))?;
    let guesses =
        [(Unit::Seconds, 3.0), (Unit::Metres, 5.0), (Unit::Degrees, 45.0), (Unit::Count, 1.0), (Unit::Switch, 1.0)];
    guesses.into_iter().find_map(|(unit, value)| {
        let mut grown = preset.clone();
        grown.add_parameter(&name, value, unit, "");
        Machine::compile(&grown).ok()?.condition(condition).ok()?;
        grown.params.pop()
    })
}
