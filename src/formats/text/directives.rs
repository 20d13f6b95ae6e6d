//! The format's words.

pub(super) const DIRECTIVES: [(&str, &[&str]); 6] = [
    ("@size", &["width", "height"]),
    ("@bush", &[]),
    ("@player", &["x", "y"]),
    ("@popup", &["x", "y"]),
    ("@goal", &["x", "y", "width", "depth"]),
    ("@chaser", &["kind", "speed", "speed_up", "x", "y"]),
];

/// The presets of kinds 1, 2 and any other.
pub(super) const KINDS: [&str; 3] = ["normal", "anticipater", "wander"];
