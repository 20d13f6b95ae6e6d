//! A machine as a MonoBehaviour that needs nothing of ours.

mod class;
mod gizmos;
mod layout;
mod pieces;
mod spelling;
mod steps;

pub use class::generate;
