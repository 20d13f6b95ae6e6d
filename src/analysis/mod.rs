//! What can be said about a machine or a run: explanations, findings, cures, overlay shapes, sneaking, batches and tuning.

mod bad_sum;
pub mod balance;
pub mod check;
pub mod explain;
mod finding;
pub mod fix;
pub mod monitor;
pub mod overlay;
mod probe;
pub mod sneak;
pub mod verify;

pub use finding::{Cause, Finding, Severity, merge};
pub use probe::Probe;
