//! The herding game's own stage format: one `@directive` a line.

mod losses;
mod read;
mod write;

pub use losses::losses;
pub use read::{has_directives, read};
pub use write::{write, write_over};

const DIRECTIVES: [(&str, &[&str]); 6] = [
    ("@size", &["width", "height"]),
    ("@bush", &[]),
    ("@player", &["x", "y"]),
    ("@popup", &["x", "y"]),
    ("@goal", &["x", "y", "width", "depth"]),
    ("@chaser", &["kind", "speed", "speed_up", "x", "y"]),
];

/// The presets of kinds 1, 2 and any other.
const KINDS: [&str; 3] = ["normal", "anticipater", "wander"];
