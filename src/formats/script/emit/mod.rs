//! From the steps that evaluation leaves to a preset.
//!
//! `settle` drops what reaches no action and keeps the values that are needed later, and `shorten` breaks up long
//! formulas. `units` finds each name's unit, `modes` the states, and `print` writes it all out, with a `trail` back to
//! the script's lines.

pub mod draft;
pub mod formula;
pub mod modes;
pub mod print;
pub mod settle;
pub mod shorten;
pub mod sums;
pub mod trail;
mod units;
