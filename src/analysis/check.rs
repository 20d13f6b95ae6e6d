//! Everything that can be found in a preset or a stage, gathered into one list.

use super::balance::batch;
use super::balance::batch::{Batch, Seeds};
use super::balance::metrics::Metric;
use super::finding::{Cause, Finding, Severity};
use super::monitor::{Monitor, search};
use super::verify;
use super::verify::level;
use crate::rules::{Machine, Preset};
use crate::run::Run;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::words::{counted, number, rounded};
use crate::world::sim::Setup;
use crate::world::stage::{ChaserId, Expectation, PlayerRules};
use std::sync::Arc;

/// Spots searched on a stage, shared among its chasers.
const SPOTS: usize = 600;
const MOST_CHASERS_SEARCHED: usize = 12;
pub const EXPECTATION_ROUNDS: usize = 200;

#[derive(Clone, Debug, Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    /// What was tried. A pass says this much, and no more.
    pub scope: String,
}

/// Adds findings whose fault is not on the list yet. One seen in a run replaces the same one foreseen from the rules.
pub fn merge(list: &mut Vec<Finding>, more: impl IntoIterator<Item = Finding>) {
    for finding in more {
        let is_same = |known: &&mut Finding| known.chaser == finding.chaser && known.cause == finding.cause;
        match list.iter_mut().find(is_same) {
            Some(known) if known.first.is_none() && finding.first.is_some() => {
                *known = Finding {
                    message: known.message.clone(),
                    severity: known.severity.min(finding.severity),
                    ..finding
                };
            }
            Some(_) => {}
            None => list.push(finding),
        }
    }
    list.sort_by_key(|finding| finding.severity);
}

pub fn preset(preset: &Preset) -> Result<Checked> {
    let report =
        verify::check(&Machine::compile(preset)?, &preset.values(), PlayerRules::default().radius, &Job::default());
    let mut findings = report.findings;
    let is_foreseen = |found: &Finding| {
        findings.iter().any(|known| known.is_cycle_error() && known.cause.kind() == found.cause.kind())
    };
    let in_the_open: Vec<Finding> =
        search::try_in_the_open(preset)?.0.into_iter().filter(|found| !is_foreseen(found)).collect();
    merge(&mut findings, in_the_open);
    let share = if report.is_complete { "every one of" } else { "a sample of" };
    let scope = format!(
        "{share} {} of its senses held still, and standing players on open ground",
        counted(report.situations, "combination", "combinations")
    );
    Ok(Checked { findings, scope })
}

/// What each chaser's rules and values show. Chasers that are tuned alike are checked once, under the first.
pub fn rules_of_cast(setup: &Setup) -> Vec<Finding> {
    let (stage, mut findings) = (&setup.stage, Vec::new());
    for chaser in stage.distinct_chasers() {
        let values = stage.tuned_preset(chaser).values();
        let report = verify::check(&setup.machines[chaser], &values, stage.player.rules.radius, &Job::default());
        findings.extend(report.findings.into_iter().map(|finding| finding.of_chaser(chaser)));
    }
    findings
}

pub fn stage(run: &Run, job: &Job) -> Result<Checked> {
    let setup = &run.setup;
    let mut findings = rules_of_cast(setup);
    findings.extend(level::misplaced(setup));
    let mut monitor = Monitor::default();
    run.play(run.start(), &mut monitor);
    merge(&mut findings, monitor.findings);

    let searched: Vec<ChaserId> = setup
        .machines
        .indices()
        .filter(|chaser| !setup.machines[*chaser].edges.is_empty())
        .take(MOST_CHASERS_SEARCHED)
        .collect();
    let mut spots = 0;
    for &chaser in &searched {
        let search = search::search(setup, chaser, SPOTS / searched.len(), job)?;
        spots += search.spots_tried;
        merge(&mut findings, search.findings);
    }
    let unmet = expectations(setup, &findings, job)?.into_iter().filter(|(holds, _)| !holds);
    findings.extend(unmet.map(|(_, message)| Finding::new(Cause::Unmet, Severity::Error, message)).collect::<Vec<_>>());
    findings.sort_by_key(|finding| finding.severity);
    let scope = format!(
        "each chaser's rules, the level, one round, {} with standing and moving players against {}, and {}",
        counted(spots, "spot", "spots"),
        counted(searched.len(), "chaser", "chasers"),
        counted(setup.stage.expect.len(), "expectation", "expectations"),
    );
    Ok(Checked { findings, scope })
}

/// For each of the stage's expectations, whether it holds and what was measured.
pub fn expectations(setup: &Arc<Setup>, known: &[Finding], job: &Job) -> Result<Vec<(bool, String)>> {
    if setup.stage.expect.is_empty() {
        return Ok(Vec::new());
    }
    for expectation in &setup.stage.expect {
        if let Expectation::Between(name, ..) = expectation {
            Metric::named(name)?;
        }
    }
    let count = if setup.stage.player.control.is_bot() { EXPECTATION_ROUNDS } else { 20 };
    judge(setup, known, &batch::play(setup, Seeds { first: setup.stage.seed, count }, job)?)
}

/// [`expectations`] on rounds that have been played already.
pub fn judge(setup: &Setup, known: &[Finding], batch: &Batch) -> Result<Vec<(bool, String)>> {
    let rounds = counted(batch.rounds.len(), "round", "rounds");
    let judge = |expectation: &Expectation| {
        Ok(match expectation {
            Expectation::NoFlicker => {
                let flickers = batch.rounds.iter().filter(|round| round.has_flicker_error).count();
                let is_known = known.iter().any(|finding| finding.is_error() && finding.cause.is_flicker());
                let also = if is_known { ", and the rules or the search show one" } else { "" };
                let verdict = format!("Expected no flicker: {flickers} of {rounds} had one{also}.");
                (flickers == 0 && !is_known, verdict)
            }
            Expectation::Between(name, low, high) => {
                let mean = batch.summary(Metric::named(name)?).mean as f32;
                (
                    (*low..=*high).contains(&mean),
                    format!("Expected {name} between {low} and {high}: it is {} over {rounds}.", rounded(mean, 3)),
                )
            }
            Expectation::GivesUpWithin(seconds) => {
                let longest = batch.rounds.iter().map(|round| round.longest_blind_chase).fold(0.0, f32::max);
                (
                    longest <= *seconds,
                    format!(
                        "Expected chasers to give up within {seconds} s of losing sight: the longest was {} s over {rounds}.",
                        number(longest)
                    ),
                )
            }
        })
    };
    setup.stage.expect.iter().map(judge).collect()
}
