//! A cure that is still to be tried.

use crate::rules::preset::Preset;

pub struct Candidate {
    /// What it does, as an order: "Reset the timer on entry".
    pub title: String,
    pub preset: Preset,
}
