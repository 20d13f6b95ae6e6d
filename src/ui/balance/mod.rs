//! The Balance view: questions at the left, and their answers in the middle.

mod charts;
mod overview;
mod questions;
mod ranking;
mod results;
mod state;
mod sweeps;
mod tuning;
mod view;

pub use state::State;
pub use view::show;
