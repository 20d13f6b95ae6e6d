//! Everything that can be found in a preset or a stage, gathered into one list.

use super::balance::batch::{Batch, Seeds};
use super::balance::metrics::Metric;
use super::balance::{batch, targets};
use super::cause::Cause;
use super::finding::{Finding, Severity, merge};
use super::monitor::{Monitor, search};
use super::sneak::{Sneak, safe_spots};
use super::verify::{PlayerTraits, Verdict, level};
use super::{sneak, verify};
use crate::rules::{Machine, Preset};
use crate::run::Run;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::pool;
use crate::support::words::{counted, listed, number, rounded};
use crate::world::notebook::Notebook;
use crate::world::sim::Setup;
use crate::world::stage::{ChaserId, Expectation};
use std::sync::Arc;

/// Spots searched on a stage, shared among its chasers.
pub const SPOTS: usize = 600;
/// Besides one of each tuning, since the same rules can go wrong in one corner and not in another.
const FIRST_CHASERS_SEARCHED: usize = 12;
pub const EXPECTATION_ROUNDS: usize = 200;

/// What `proved` covers.
pub const PROOF: &str = "No flicker or loop of state, gait or turning exists for any senses held still, \
    from any memory, at 60 ticks a second. \
    Movement was only tried, and so were cycles that change what it senses, as taking the next waypoint does.";

#[derive(Clone, Debug, Default)]
pub struct Checked {
    pub findings: Vec<Finding>,
    /// What the check of the rules could not settle.
    pub open: Vec<String>,
    /// What was tried. A pass says this much, and no more.
    pub scope: String,
}

impl Checked {
    pub fn verdict(&self) -> Verdict {
        Verdict::of(&self.findings, &self.open)
    }
}

pub fn preset(preset: &Preset, job: &Job) -> Result<Checked> {
    let verify::Report { mut findings, open, .. } =
        verify::check(&Machine::compile(preset)?, &preset.values(), PlayerTraits::default(), job);
    merge(&mut findings, search::try_in_the_open(preset, job)?.findings);
    Ok(Checked { findings, open, scope: "its rules, and standing and moving players on open ground".to_owned() })
}

/// What each chaser's rules and values show. Chasers that are tuned alike are checked once, under the first.
pub fn rules_of_cast(setup: &Setup, job: &Job) -> Checked {
    let stage = &setup.stage;
    let chasers = stage.distinct_chasers();
    let reports = pool::map(chasers.len(), |position| {
        let chaser = chasers[position];
        let values = stage.tuned_preset(chaser).values();
        verify::check(&setup.machines[chaser], &values, PlayerTraits::of(stage), job)
    });
    let mut checked = Checked::default();
    for (chaser, report) in chasers.into_iter().zip(reports) {
        checked.findings.extend(report.findings.into_iter().map(|finding| finding.of_chaser(chaser)));
        checked.open.extend(report.open.iter().map(|doubt| format!("{}: {doubt}", stage.chasers[chaser].name)));
    }
    checked
}

/// A few chasers get 150 each whatever that comes to. A large cast shares twice the usual count, down to 30 each.
fn spots_for_each(chasers: usize) -> usize {
    let share = SPOTS / chasers;
    share.max((2 * share).clamp(30, 150))
}

fn chasers_to_search(setup: &Setup) -> Vec<ChaserId> {
    let is_worth_it = |chaser: &ChaserId| search::is_worth_searching(&setup.machines[*chaser]);
    let mut chasers: Vec<ChaserId> =
        setup.machines.indices().filter(is_worth_it).take(FIRST_CHASERS_SEARCHED).collect();
    chasers.extend(setup.stage.distinct_chasers().into_iter().filter(is_worth_it));
    chasers.sort_unstable();
    chasers.dedup();
    chasers
}

/// Gives a time and a place on the stage to findings that only the rules have shown.
fn place_witnesses(setup: &Setup, findings: &mut [Finding], job: &Job) {
    for finding in findings {
        if finding.first.is_none()
            && let Some(chaser) = finding.chaser
            && let Some(placed) = search::place_witness(setup, chaser, finding, job)
        {
            *finding = placed;
        }
    }
}

pub fn stage(run: &Run, job: &Job) -> Result<Checked> {
    let setup = &run.setup;
    let Checked { mut findings, open, .. } = rules_of_cast(setup, job);
    findings.extend(level::misplaced(setup));
    let mut monitor = Monitor::default();
    run.play(run.start(), &mut monitor);
    merge(&mut findings, monitor.findings);

    let searched = chasers_to_search(setup);
    let mut spots = 0;
    for (position, &chaser) in searched.iter().enumerate() {
        if job.is_cancelled() {
            break;
        }
        job.begin_part(&setup.stage.chasers[chaser].name, position, searched.len());
        let search = search::search(setup, chaser, spots_for_each(searched.len()), &[], job)?;
        spots += search.spots_tried;
        merge(&mut findings, search.findings);
    }
    place_witnesses(setup, &mut findings, job);
    findings.extend(safe_spots::find(setup, job));
    for (holds, message) in expectations(setup, &findings, job)? {
        if !holds {
            findings.push(Finding::new(Cause::Unmet, Severity::Error, message));
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    let scope = format!(
        "each chaser's rules, the level and its safe spots, one round, {} with standing and moving players against \
         {}, and {}",
        counted(spots, "spot", "spots"),
        counted(searched.len(), "chaser", "chasers"),
        counted(setup.stage.expect.len(), "expectation", "expectations"),
    );
    Ok(Checked { findings, open, scope })
}

/// An error for each of a notebook's targets that the stage misses.
pub fn missed_targets(setup: &Setup, notebook: &Notebook, job: &Job) -> Result<Vec<Finding>> {
    let mut findings = Vec::new();
    for judged in targets::judge(setup, notebook, job)?.iter().filter(|judged| !judged.is_met()) {
        let want = &judged.want;
        let message = format!(
            "{} should be {}, and is {} over {} rounds. Tune to the targets, or change this one.",
            want.label(),
            want.range(),
            judged.shown(),
            targets::ROUNDS,
        );
        findings.push(Finding::new(Cause::Missed, Severity::Error, message).about(&want.name()));
    }
    Ok(findings)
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
    let count = if setup.stage.expect.iter().all(Expectation::is_about_sneaking) {
        1
    } else if setup.stage.player.control.is_bot() {
        EXPECTATION_ROUNDS
    } else {
        20
    };
    judge(setup, known, &batch::play(setup, Seeds { first: setup.stage.seed, count }, job)?, job)
}

/// [`expectations`] on rounds that have been played already.
pub fn judge(setup: &Setup, known: &[Finding], batch: &Batch, job: &Job) -> Result<Vec<(bool, String)>> {
    let mut verdicts = Vec::new();
    for expectation in &setup.stage.expect {
        verdicts.push(match expectation {
            Expectation::NoFlicker => judge_flicker(known, batch),
            Expectation::Between(name, low, high) => judge_metric(name, *low, *high, batch)?,
            Expectation::Sneakable(least_slack) => judge_sneaking(setup, Some(*least_slack), job)?,
            Expectation::NotSneakable => judge_sneaking(setup, None, job)?,
            Expectation::GivesUpWithin(seconds) => judge_giving_up(setup, *seconds, batch),
        });
    }
    Ok(verdicts)
}

fn rounds_words(batch: &Batch) -> String {
    counted(batch.rounds.len(), "round", "rounds")
}

fn judge_flicker(findings: &[Finding], batch: &Batch) -> (bool, String) {
    let rounds = rounds_words(batch);
    let flickers = batch.rounds.iter().filter(|round| round.has_flicker_error).count();
    let is_known = findings.iter().any(|finding| finding.is_error() && finding.cause.is_flicker());
    let also = if is_known { ", and the rules or the search show one" } else { "" };
    (flickers == 0 && !is_known, format!("Expected no flicker: {flickers} of {rounds} had one{also}."))
}

fn judge_metric(name: &str, low: f32, high: f32, batch: &Batch) -> Result<(bool, String)> {
    let rounds = rounds_words(batch);
    let metric = Metric::named(name)?;
    if !batch.has_measured(metric) {
        let message = format!("Expected {name} between {low} and {high}: there was none to measure in {rounds}.");
        return Ok((false, message));
    }
    let mean = batch.summary(metric).mean as f32;
    let message = format!("Expected {name} between {low} and {high}: it is {} over {rounds}.", rounded(mean, 3));
    Ok(((low..=high).contains(&mean), message))
}

/// With no `least_slack`, there should be no way to sneak at all.
fn judge_sneaking(setup: &Setup, least_slack: Option<f32>, job: &Job) -> Result<(bool, String)> {
    Sneak::check(&setup.stage)?;
    let sneak = Sneak::ask(setup, job)?.sampled(job)?;
    let (holds, wanted) = match least_slack {
        Some(least) => {
            let has_slack = sneak.route().is_some_and(|route| route.slack >= least);
            (has_slack, format!("a way to sneak with {least} s of slack"))
        }
        None => (sneak.verdict() == sneak::Verdict::Impossible, "no way to sneak".to_owned()),
    };
    Ok((holds, format!("Expected {wanted}. {}. {}", sneak.headline(), sneak.story().join(" "))))
}

fn judge_giving_up(setup: &Setup, seconds: f32, batch: &Batch) -> (bool, String) {
    let rounds = rounds_words(batch);
    let longest = batch.rounds.iter().map(|round| round.longest_blind_chase).fold(0.0, f32::max);
    let mut relentless = Vec::new();
    for (chaser, machine) in setup.machines.iter_enumerated() {
        if machine.states.iter().all(|state| state.pursues) {
            relentless.push(setup.stage.chasers[chaser].name.clone());
        }
    }
    let wanted = format!("Expected chasers to give up within {seconds} s of losing sight");
    let measured = format!("{wanted}: the longest was {} s over {rounds}.", number(longest));
    if relentless.is_empty() {
        (longest <= seconds, measured)
    } else if relentless.len() == setup.machines.len() {
        (false, format!("{wanted}: none has any state but a chase."))
    } else {
        (longest <= seconds, format!("{measured} That leaves out {}, with no state but a chase.", listed(relentless)))
    }
}
