//! The script that the selected chaser was read from, beside the stage.

mod code;
mod doubts;
mod patches;
mod view;

pub use view::{State, show};
