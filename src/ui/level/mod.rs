//! The Level view: tools at the left, the map in the middle, and the selection and the problems at the right.

mod arranging;
mod board;
mod picture;
mod pointer;
mod properties;
mod state;
mod tools;
mod view;

pub use state::State;
pub use view::show;
