//! What is wrong with the rules or the level, found without playing a round.

pub mod cycle;
mod dead_ends;
pub mod level;
mod report;
mod situations;
mod sliders;
mod state_space;
pub mod steady_state;
mod switching;
mod unused;

pub use report::{Report, check};
pub use sliders::{Stretches, flickering_stretches};
pub use state_space::flickers;
pub use switching::Band;
