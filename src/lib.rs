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
mod workspace;

pub use cli::main;
