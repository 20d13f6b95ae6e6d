//! What can be said about a machine or a run: explanations, findings, cures, overlay shapes, batches and tuning.

pub mod batch;
pub mod check;
pub mod cures;
mod cycle;
pub mod explain;
mod finding;
mod headway;
mod hold;
pub mod influence;
pub mod job;
mod leaves;
pub mod level;
pub mod metrics;
pub mod overlay;
pub mod probe;
pub mod rule_check;
mod situations;
pub mod sweep;
pub mod thresholds;
pub mod trial;
pub mod tune;
mod watch;

pub use finding::{Cause, Finding, Severity};
pub use watch::Watch;
