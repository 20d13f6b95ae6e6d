//! Chaselab: a lab for tuning chasing enemies.

mod analysis;
mod brain;
mod cli;
mod export;
mod nav;
mod preset;
mod run;
mod sim;
mod stage;
mod support;
#[cfg(feature = "gui")]
mod ui;
mod workspace;

pub use cli::main;
