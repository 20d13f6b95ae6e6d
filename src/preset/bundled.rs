//! The presets inside the binary.

use super::Preset;

macro_rules! presets {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../presets/", $name, ".ron")))),*]
    };
}

/// Names and texts. Those under `faults/` are wrong on purpose, or are the repaired twins of such.
pub const ALL: &[(&str, &str)] = presets![
    "normal",
    "anticipater",
    "wander",
    "guard",
    "guard_flicker",
    "sentry",
    "roamer",
    "turret",
    "faults/guard_mended",
    "faults/leashed_guard",
    "faults/leashed_guard_blind",
    "faults/leashed_guard_mended",
    "faults/relentless",
    "faults/searcher",
    "faults/sentry_mended",
    "faults/sight_chaser",
    "faults/spare_slider",
    "faults/walker",
    "faults/walker_mended",
    "faults/wander_mended",
    "faults/wander_no_latch",
];

pub fn text(name: &str) -> Option<&'static str> {
    ALL.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

pub fn get(name: &str) -> Option<Preset> {
    text(name).and_then(|text| Preset::from_ron(text).ok())
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|(name, _)| *name)
}
