//! What is wrong with a machine whatever the stage: found by holding each combination of senses still.

pub mod cycle;
mod dead_ends;
pub mod hold;
pub mod level;
mod situations;
mod sliders;
mod survey;
mod switching;
mod unused;

pub use sliders::{Stretches, flickering_stretches};

use crate::analysis::finding::{Cause, Finding};
use crate::rules::{Machine, Senses};
use survey::Survey;
use unused::{unset_targets, unused_parameters};

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Where the player makes it flicker.
    pub bands: Vec<Band>,
    /// One set of senses under which it does.
    pub flickers_under: Option<Senses>,
    pub situations: usize,
    /// False if there were too many situations or memories to try them all.
    pub is_complete: bool,
}

/// Distances and angles from the chaser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub distance: (f32, f32),
    pub angle: (f32, f32),
    pub needs_sight: bool,
}

pub fn check(machine: &Machine, values: &[f32], player_radius: f32) -> Report {
    let survey = Survey::new(machine, values, player_radius);
    let mut findings = survey.cycles();
    if survey.is_complete {
        findings.extend(survey.dead_ends());
    }
    findings.extend(survey.margins());
    findings.extend(survey.stale_timers());
    findings.extend(unused_parameters(machine));
    findings.extend(unset_targets(machine));
    let example = survey.cycles.first().and_then(|(_, situations)| situations.first());
    Report {
        findings,
        flickers_under: example.map(|index| survey.situations.all[*index].senses),
        bands: survey.bands(),
        situations: survey.situations.all.len(),
        is_complete: survey.is_complete,
    }
}

/// Whether these values make the machine flicker, and nothing more.
pub fn flickers(machine: &Machine, values: &[f32], player_radius: f32) -> bool {
    Survey::new(machine, values, player_radius).cycles.iter().any(|(cycle, _)| cycle.cause != Cause::SlowCycle)
}
