//! What is wrong with a machine whatever the stage: found by holding each combination of senses still.

use super::state_space::StateSpace;
use super::switching::Band;
use super::unused::{unset_targets, unused_parameters};
use crate::analysis::bad_sum::bad_sum;
use crate::analysis::finding::{Finding, Severity};
use crate::rules::{Machine, Senses};
use crate::support::job::Job;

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

/// If `job` is cancelled it stops soon, with a report that is not complete.
pub fn check(machine: &Machine, values: &[f32], player_radius: f32, job: &Job) -> Report {
    let space = StateSpace::new(machine, values, player_radius, job);
    let mut findings = space.cycles();
    if space.is_complete {
        findings.extend(space.dead_ends());
    }
    // A gauge's reading here is made up, so only a run can show that such a sum goes wrong.
    let severity = if machine.gauges().is_empty() { Severity::Error } else { Severity::Warning };
    findings.extend(space.spoilt.map(|spoilt| Finding { severity, ..bad_sum(machine, spoilt) }));
    findings.extend(space.margins());
    findings.extend(space.stale_timers());
    findings.extend(unused_parameters(machine));
    findings.extend(unset_targets(machine));
    let example = space.cycles.first().and_then(|(_, situations)| situations.first());
    Report {
        findings,
        flickers_under: example.map(|index| space.situations.all[*index].senses),
        bands: space.bands(),
        situations: space.situations.all.len(),
        is_complete: space.is_complete,
    }
}
