//! What is wrong in a run.

mod headway;
mod watch;

pub use watch::Watch;
