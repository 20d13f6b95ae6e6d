//! What is wrong with a machine whatever the stage, and how sure that is.

use super::study::study;
use super::ties::PlayerTraits;
use super::unused::{unset_targets, unused_parameters};
use super::whereabouts::Band;
use crate::analysis::faults::bad_sum::bad_sum;
use crate::analysis::faults::engine_setup;
use crate::analysis::finding::{Finding, Severity, merge};
use crate::rules::Machine;
use crate::support::job::Job;

/// Whether the rules can flicker or loop. The order is that in which several verdicts give way to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Not under any senses held still, from any memory.
    Proved,
    Unknown,
    /// The real brain has done so.
    Found,
}

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Where the player makes it flicker.
    pub bands: Vec<Band>,
    /// What could be neither found nor ruled out, a sentence for each.
    pub open: Vec<String>,
}

impl Verdict {
    pub fn of(findings: &[Finding], open: &[String]) -> Self {
        let shows_cycle =
            |finding: &Finding| finding.cause.is_cycle() && (finding.is_error() || finding.witness.is_some());
        if findings.iter().any(shows_cycle) {
            Self::Found
        } else if open.is_empty() {
            Self::Proved
        } else {
            Self::Unknown
        }
    }

    pub fn name(self) -> &'static str {
        ["proved", "unknown", "found"][self as usize]
    }
}

/// If `job` is cancelled it stops soon, and says that much is left open.
pub fn check(machine: &Machine, values: &[f32], player_traits: PlayerTraits, job: &Job) -> Report {
    study(machine, values, player_traits, job, |study| {
        let flickers = study.flickers();
        let mut findings = flickers.findings;
        let mut open = flickers.open;
        // Rules that wait on a sense which is set up blind are not at fault themselves.
        let is_blind =
            machine.preset.source.iter().flat_map(|source| &source.mistakes).any(|placed| placed.mistake.blinds());
        if study.graph.is_whole && !is_blind && !job.is_cancelled() {
            findings.extend(study.dead_ends());
        }
        // A gauge's reading here is made up, so only a run can show that such a sum goes wrong.
        let severity = if machine.gauges().is_empty() { Severity::Error } else { Severity::Warning };
        if let Some(non_finite) = study.tour().non_finite {
            findings.push(Finding { severity, ..bad_sum(machine, non_finite) });
        }
        // Most scripts have one range for both, and no player sees it unless a run shows a flicker there.
        if !machine.is_from_script() {
            merge(&mut findings, study.margins());
            findings.extend(unused_parameters(machine));
        }
        let mut stale = study.stale_timers();
        stale.retain(|timer| !findings.iter().any(|finding| finding.explains(timer)));
        findings.extend(stale);
        merge(&mut findings, study.unheeded_timer());
        findings.extend(unset_targets(machine));
        open.extend(machine.preset.doubt());
        if job.is_cancelled() {
            open = vec!["The check was stopped before its end.".to_owned()];
        }
        let located = findings.into_iter().map(|finding| finding.in_rules_of(machine));
        let findings = engine_setup::findings(&machine.preset).into_iter().chain(located).collect();
        Report { findings, bands: flickers.bands, open }
    })
}

/// Whether these values make the machine flicker, and nothing more. With how much work that took.
pub(super) fn flickers_for(machine: &Machine, values: &[f32], player_traits: PlayerTraits, job: &Job) -> (bool, usize) {
    study(machine, values, player_traits, job, |study| {
        let mut suspects =
            study.cycles.suspects.iter().filter(|suspect| suspect.lap.severity == Severity::Error).take(12);
        (suspects.any(|suspect| study.judge(suspect).is_ok()), study.cycles.work)
    })
}

pub fn flickers(machine: &Machine, values: &[f32], player_traits: PlayerTraits, job: &Job) -> bool {
    flickers_for(machine, values, player_traits, job).0
}
