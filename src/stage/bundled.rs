//! The stages inside the binary.

macro_rules! stages {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../stages/", $name, ".ron")))),*]
    };
}

/// Names and texts, in menu order. Each under `faults/` shows one way in which a chase goes wrong, or its cure.
pub const ALL: &[(&str, &str)] = stages![
    "garden",
    "flicker",
    "yard",
    "meadow",
    "arena",
    "faults/both_hold",
    "faults/both_hold_fixed",
    "faults/inside_tick",
    "faults/inside_tick_fixed",
    "faults/inner_ring",
    "faults/inner_ring_fixed",
    "faults/no_margin",
    "faults/no_margin_fixed",
    "faults/leash",
    "faults/leash_fixed",
    "faults/yo_yo",
    "faults/yo_yo_fixed",
    "faults/own_move",
    "faults/own_move_fixed",
    "faults/stale_timer",
    "faults/stale_timer_fixed",
    "faults/no_way_out",
    "faults/short_leg",
    "faults/short_leg_fixed",
    "faults/skipped",
    "faults/skipped_fixed",
    "faults/circling",
    "faults/circling_fixed",
    "faults/unreachable",
    "faults/unreachable_fixed",
    "faults/thrash",
    "faults/see_through",
    "faults/unused_slider",
];

pub fn text(name: &str) -> Option<&'static str> {
    ALL.iter().find(|(known, _)| *known == name).map(|(_, text)| *text)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    ALL.iter().map(|(name, _)| *name)
}
