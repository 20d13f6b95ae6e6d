//! What is wrong in a run: the faults that only movement brings out.

mod cycles;
mod observer;
mod progress;
pub mod search;
mod sight;
mod stuck;

pub use observer::Monitor;
