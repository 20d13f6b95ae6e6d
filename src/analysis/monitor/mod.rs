//! What is wrong in a simulated run: the faults that only movement brings out.
//!
//! `observer` feeds each chaser's `measures`. A file for each kind of fault reads them, and asks the chaser's rules why.

mod endless_chase;
mod flicker;
mod gait;
mod loops;
mod missed_strike;
mod observer;
pub mod search;
mod skipped_waypoint;
mod stall;
mod stuck;
mod switching;
mod thrash;
mod through_wall;

pub use observer::Monitor;
