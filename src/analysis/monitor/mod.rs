//! What is wrong in a run: the faults that only movement brings out.

mod cycles;
mod gait;
mod observer;
mod progress;
pub mod search;
mod sight;
mod stall;
mod strikes;
mod stuck;
mod trail;

pub use observer::Monitor;
