//! The Game view: what the designer's real enemy did in Godot, trial by trial.

mod report;
mod trial;
mod values;
mod view;

pub use trial::State;
pub use view::show;
