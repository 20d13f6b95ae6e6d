//! A cure that is still to be tried.

use crate::rules::preset::Preset;
use crate::support::words::number;

pub struct Candidate {
    /// What it does, as an order: "Reset the timer on entry".
    pub title: String,
    pub preset: Preset,
    /// Metres from its home beyond which it is meant to stop chasing.
    pub spares_beyond: Option<f32>,
    /// What it is bound to change, where a standing player would not show that.
    pub cost: Option<String>,
}

impl Candidate {
    pub fn new(title: String, preset: Preset) -> Self {
        Self { title, preset, spares_beyond: None, cost: None }
    }

    pub fn costing(self, cost: String) -> Self {
        Self { cost: Some(cost), ..self }
    }

    pub fn sparing(self, metres: f32) -> Self {
        let cost = format!("leaves alone a player more than {} m from its home", number(metres));
        Self { spares_beyond: Some(metres), ..self.costing(cost) }
    }
}
