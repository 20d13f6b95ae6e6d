//! The run on show: its cursor, its ghost, and redoing it without making the window wait.

mod breakpoints;
mod commands;
mod cursor;
mod edits;
mod ghost;
mod live;
mod preview;
mod redo;
mod stepper;

pub use commands::PlaybackCommand;
pub use cursor::{Playback, SPEEDS};
pub use preview::Preview;
