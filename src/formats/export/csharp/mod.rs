//! A machine as a MonoBehaviour that needs nothing of ours.

mod class;
mod gizmos;
mod layout;
mod pieces;
mod spelling;
mod steps;

pub use class::generate;
pub use pieces::{helper_lines, member_name};
