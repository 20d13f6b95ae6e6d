//! Chaselab is a lab for tuning chasing enemies. Most people want its window or its command line. This small library
//! is for a game's own tools and tests: load a stage, change its values, play it and check it.
//!
//! ```
//! let mut stage = chaselab::Stage::load("flicker")?;
//! assert!(stage.play()?.findings.iter().any(|finding| finding.kind == "flicker"));
//!
//! stage.set("stop_distance", 22.0)?;
//! assert!(stage.check()?.iter().all(|finding| !finding.is_error));
//! # Ok::<(), chaselab::Error>(())
//! ```
//!
//! Everything exported here keeps working in every later release.

#![warn(missing_docs)]
// Without the window, the parts of the core that only it calls lie unused. The full build checks for dead code.
#![cfg_attr(not(feature = "gui"), allow(dead_code, unused_imports))]

mod analysis;
mod app;
#[cfg(feature = "benchmarks")]
#[doc(hidden)]
pub mod benchmarks;

mod cli;

mod facade;
mod formats;
#[cfg(fuzzing)]
#[doc(hidden)]
pub mod fuzzing;
mod picture;
mod probe;
mod project;
mod rules;
mod run;
mod share;
mod support;
#[cfg(feature = "gui")]
mod ui;
mod world;

#[cfg(test)]
mod tests;

pub use cli::main;
pub use facade::{Finding, Round, Stage};
pub use support::error::Error;
