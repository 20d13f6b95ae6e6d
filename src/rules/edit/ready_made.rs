//! States and conditions to start from, and how a piece of a preset joins a whole one.

use super::names::{rename, rename_state};
use crate::rules::preset::{Preset, State};
use crate::rules::setting::Setting;
use crate::rules::syntax::quoted;
use crate::support::bundle::{Bundle, bundle};
use crate::support::ron_text;
use crate::support::words::{spaced, unused_name};
use std::sync::LazyLock;

static STATES: Bundle =
    bundle!["presets/recipes/states": "patrol", "pursue", "look", "search", "roam", "go_home", "retreat"];

pub(super) fn piece(text: &str) -> Preset {
    ron_text::read(text, Ok).unwrap_or_default()
}

/// Each holds one state, and whatever that needs.
pub fn states() -> &'static [Preset] {
    static PIECES: LazyLock<Vec<Preset>> = LazyLock::new(|| STATES.0.iter().map(|(_, text)| piece(text)).collect());
    &PIECES
}

pub(super) fn add_state(preset: &mut Preset, position: usize) -> Option<()> {
    let piece = with_free_names(states().get(position)?, preset);
    add_declarations(preset, &piece);
    preset.states.extend(piece.states);
    Some(())
}

/// In words and as a formula: the preset's own conditions, and then those that any chaser can ask.
pub fn conditions(preset: &Preset) -> [Vec<(String, String)>; 2] {
    static COMMON: LazyLock<Preset> = LazyLock::new(|| piece(include_str!("../../../presets/recipes/conditions.ron")));
    let truths = preset.terms.iter().map(|term| &term.name).chain(&preset.flags);
    let truths = truths.flat_map(|name| {
        [(spaced(name), quoted(name)), (format!("not {}", spaced(name)), format!("not {}", quoted(name)))]
    });
    let timers = preset
        .timers
        .iter()
        .map(|own| (format!("{} has run for a while", spaced(&own.name)), format!("{} >= 3", quoted(&own.name))));
    let meters = preset
        .meters
        .iter()
        .map(|own| (format!("{} is full", spaced(&own.name)), format!("{} >= 1", quoted(&own.name))));
    [
        truths.chain(timers).chain(meters).collect(),
        COMMON.terms.iter().map(|own| (own.name.clone(), own.means.clone())).collect(),
    ]
}

pub(super) fn is_stand_in(name: &str) -> bool {
    ["calm", "chase"].contains(&name)
}

pub(super) fn with_free_names(piece: &Preset, preset: &Preset) -> Preset {
    let mut free = piece.clone();
    for name in piece.declared_names() {
        rename(&mut free, name, &preset.free_name(name));
    }
    for State { name, .. } in piece.states.iter().filter(|state| !is_stand_in(&state.name)) {
        rename_state(&mut free, name, &unused_name(name, |name| preset.states.iter().any(|state| state.name == name)));
    }
    free
}

pub(super) fn add_declarations(preset: &mut Preset, piece: &Preset) {
    for setting in Setting::ALL.into_iter().filter(|setting| piece.setting(*setting) != setting.default_text()) {
        preset.set_setting(setting, piece.setting(setting));
    }
    preset.harmless_touch |= piece.harmless_touch;
    preset.params.extend(piece.params.clone());
    preset.terms.extend(piece.terms.clone());
    preset.timers.extend(piece.timers.clone());
    preset.meters.extend(piece.meters.clone());
    preset.flags.extend(piece.flags.clone());
}
