//! The presets inside the binary.

use super::Preset;

use crate::support::bundle::{Bundle, bundle};

/// Those under `faults/` are wrong on purpose, or are the repaired twins of such.
pub static PRESETS: Bundle = bundle!["presets":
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

pub fn get(name: &str) -> Option<Preset> {
    PRESETS.text(name).and_then(|text| Preset::from_ron(text).ok())
}
