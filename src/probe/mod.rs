//! Plays a designer's own Godot game, with no window, and judges one of its enemies by what it does.
//!
//! `sandbox` runs Godot on a copy of the project, and `driver` talks to the script that moves the player. `plan` lays
//! out the trials, `routine` tells what the enemy does when it is left alone, `state` works out which variable holds
//! its state, and `study` ties them together. Each kind of fault has a file in `faults`, with its words and its cures.

mod copy;
mod driver;
mod faults;
mod measures;
mod plan;
mod rig;
mod routine;
mod sandbox;
mod state;
mod study;
mod ticks;

pub use driver::{Field, Form, Values};
pub use faults::Fault;
pub use rig::{Request, Rig};
pub use state::Track;
pub use study::Study;
