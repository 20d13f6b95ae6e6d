//! Finds values that meet ranges on metrics, as near as it can to the designer's own.
//!
//! It is a direct search. A spread of points is measured on the same seeds, and four rounds of neighbours close in on
//! the cheapest, where the cost is the miss plus the distance moved. The best is then played on seeds that the search
//! never saw, twice as many each time, until its interval lies inside the target or outside it. After a miss the search
//! goes on with more rounds, steered by what missed, unless nothing that it tried came near or the job is overdue.

use super::batch::{self, Seeds};
use super::metrics::{Metric, Summary};
use super::targets::Want;
use super::trial::{Dial, Trial, check_distinct, dialled, rules_flicker, trial};
use crate::analysis::sneak::Sneak;
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::support::pool;
use crate::support::random::Random;
use crate::world::sim::Setup;
use crate::world::stage::Stage;
use std::sync::Arc;

/// Each attempt that fails on fresh seeds is followed by one with this many times the rounds.
const ATTEMPTS: [usize; 5] = [1, 3, 6, 12, 24];
/// For each setting of the first attempt. Targets on chases need only the rounds that give enough of those.
const ROUNDS_A_SETTING: usize = 48;
const LEAST_ROUNDS_A_SETTING: usize = 12;
const CHASES_A_SETTING: f64 = 96.0;
const CONFIRMING_ROUNDS: usize = 200;
/// They tell a share to within a hundredth.
const MOST_CONFIRMING_ROUNDS: usize = 12_800;
/// Where the chasers' timing depends on the seed, a slack is measured on one seed for this many rounds.
const ROUNDS_A_SLACK: usize = 16;
const MOST_SLACKS: usize = 64;
/// Keeps the confirming seeds apart from those searched on.
const FRESH_SEEDS: u64 = 1 << 32;

#[derive(Clone, Debug, PartialEq)]
pub struct Tuned {
    /// The best values found, measured on seeds that the search never saw.
    pub confirmed: Trial,
    pub outcome: Outcome,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// The whole interval lies inside the target.
    Met,
    NotSure,
    /// Every setting that was tried lies wholly to one side of it.
    OutOfReach,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Met => "met",
            Self::NotSure => "not_sure",
            Self::OutOfReach => "out_of_reach",
        }
    }
}

impl Tuned {
    pub fn is_met(&self) -> bool {
        self.outcome == Outcome::Met
    }
}

impl Want {
    /// How far a trial is from the middle of the range, in ranges. Aiming inside leaves room for luck on fresh seeds.
    fn miss(&self, trial: &Trial) -> f64 {
        let mean = trial.figure(self).mean;
        let width = self.high - self.low;
        let low = if self.low <= 0.0 { self.low } else { self.low + 0.45 * width };
        let high = if self.metric.is_share() && self.high >= 1.0 { self.high } else { self.high - 0.45 * width };
        (low - mean).max(mean - high).max(0.0) / width.max(0.05 * self.high.abs()).max(0.01)
    }

    /// `None` while the trial's interval lies across an end of the range.
    fn is_met_by(&self, trial: &Trial) -> Option<bool> {
        let Summary { mean, low, high } = trial.figure(self);
        // No count of rounds closes a share's interval on all or none.
        let leeway = if self.metric.is_share() && (mean == 0.0 || mean == 1.0) { 1e-3 } else { 0.0 };
        if high < self.low || low > self.high || self.metric == Metric::Slack && high == 0.0 {
            return Some(false);
        }
        (self.low - leeway <= low && high <= self.high + leeway).then_some(true)
    }

    /// Whether the interval of a trial of `count` rounds could come to fit the range, with the most rounds allowed.
    fn could_fit(&self, trial: &Trial, count: usize) -> bool {
        let Summary { mean, low, high } = trial.figure(self);
        let is_too_soon_to_tell = count < 8 * CONFIRMING_ROUNDS || mean == low || mean == high;
        let narrowing = (count as f64 / MOST_CONFIRMING_ROUNDS as f64).sqrt();
        let last_low = mean - (mean - low) * narrowing;
        let last_high = mean + (high - mean) * narrowing;
        is_too_soon_to_tell || self.low <= last_low && last_high <= self.high
    }

    /// Whether every trial lies wholly to the same side of the range.
    fn is_beyond(&self, trials: &[&Trial]) -> bool {
        trials.iter().all(|trial| trial.figure(self).high < self.low)
            || trials.iter().all(|trial| trial.figure(self).low > self.high)
    }
}

struct Tuner<'a> {
    setup: &'a Setup,
    dials: &'a [Dial],
    wants: &'a [Want],
    /// The designer's own, for each dial.
    own_values: Vec<f32>,
    /// A flicker that the designer's own values have is not one that tuning brought in.
    tolerates_flicker: bool,
    /// The same for one that only shows in a round now and then, which luck would bring into any setting.
    flickers_in_play: bool,
    job: &'a Job,
}

/// The seeds to try each setting on, unless the designer says.
pub fn usual_seeds(setup: &Arc<Setup>, wants: &[Want], job: &Job) -> Result<Seeds> {
    let first = setup.stage.seed;
    if !wants.iter().all(|want| want.metric.is_by_chase()) {
        return Ok(Seeds { first, count: ROUNDS_A_SETTING });
    }
    let sample = batch::play(setup, Seeds { first, count: LEAST_ROUNDS_A_SETTING }, job)?;
    let mut count = LEAST_ROUNDS_A_SETTING;
    for want in wants {
        let chases = sample.summary_among(&want.chasers(&setup.stage)?, Metric::Chases).unwrap_or_default();
        count = count.max((CHASES_A_SETTING / chases.mean).ceil() as usize);
    }
    Ok(Seeds { first, count: count.min(ROUNDS_A_SETTING) })
}

/// `None` if it was cancelled before anything was confirmed.
pub fn tune(setup: &Setup, dials: &[Dial], wants: &[Want], seeds: Seeds, job: &Job) -> Result<Option<Tuned>> {
    seeds.check(setup).and(check_distinct(dials))?;
    for want in wants {
        want.chasers(&setup.stage)?;
    }
    if dials.is_empty() {
        return Err(Error::new("There is nothing to tune").cure("The stage needs a chaser with a value"));
    }
    if wants.iter().any(|want| want.metric == Metric::Slack) {
        Sneak::check(&setup.stage)?;
    }
    let own_values = dials.iter().map(|dial| dial.own_value(&setup.stage)).collect();
    let tolerates_flicker = rules_flicker(setup);
    let mut tuner = Tuner { setup, dials, wants, own_values, tolerates_flicker, flickers_in_play: false, job };
    let fresh = Seeds { first: seeds.first.wrapping_add(FRESH_SEEDS), count: CONFIRMING_ROUNDS };
    job.expect(16 * fresh.count);
    let Some(start) = tuner.trial(&tuner.own_values, fresh)? else { return Ok(None) };
    tuner.flickers_in_play = start.flickers && !tolerates_flicker;
    let Some(mut tuned) = tuner.search(seeds)? else { return Ok(None) };
    // A miss is worth showing only if it is nearer than where the designer began.
    if !tuned.is_met() && tuner.miss(&start) <= tuner.miss(&tuned.confirmed) {
        tuned.stage = dialled(&setup.stage, dials, &tuner.own_values)?;
        tuned.confirmed = start;
    }
    Ok(Some(tuned))
}

impl Tuner<'_> {
    /// The attempt that settled the matter, or else the one that missed by least.
    fn search(&self, seeds: Seeds) -> Result<Option<Tuned>> {
        let mut random = Random::new(seeds.first, 0);
        let mut candidates = self.spread(&mut random);
        let mut result: Option<Tuned> = None;
        // Values that failed on fresh seeds have been measured well, so the next attempt steers by them.
        let mut failures = Vec::new();
        for (attempt, times) in ATTEMPTS.into_iter().enumerate() {
            let searched = Seeds { count: seeds.count * times, ..seeds };
            // With room on the bar for another attempt.
            self.job.expect(((candidates.len() + 32) * searched.count + 4 * CONFIRMING_ROUNDS) * 2);
            let mut trials = self.measure(candidates, searched, failures.clone())?;
            for narrowing in (0..4).take_while(|_| !self.job.is_overdue()) {
                let neighbours = self.neighbours(&trials, narrowing + attempt, &mut random);
                trials = self.measure(neighbours, searched, trials)?;
            }
            let Some(best) = trials.first() else { break };
            let first_fresh = seeds.first.wrapping_add(FRESH_SEEDS << attempt);
            let rounds = CONFIRMING_ROUNDS.max(2 * searched.count);
            let Some((confirmed, is_met)) = self.confirm(&best.values, first_fresh, rounds)? else { break };
            let outcome = if is_met { Outcome::Met } else { self.outcome_of_miss(&trials, &confirmed) };
            failures.push(confirmed.clone());
            let is_settled = outcome != Outcome::NotSure;
            let is_nearest = result.as_ref().is_none_or(|old| self.miss(&confirmed) <= self.miss(&old.confirmed));
            if is_settled || is_nearest {
                let stage = dialled(&self.setup.stage, self.dials, &confirmed.values)?;
                result = Some(Tuned { stage, confirmed, outcome });
            }
            if is_settled || self.job.is_overdue() {
                break;
            }
            candidates = self.worth_more_rounds(&trials);
        }
        Ok(result)
    }

    /// More rounds cure bad luck, but not a target that nothing came near.
    fn outcome_of_miss(&self, trials: &[Trial], confirmed: &Trial) -> Outcome {
        let tried: Vec<&Trial> = trials.iter().chain([confirmed]).collect();
        if self.wants.iter().any(|want| want.is_beyond(&tried)) { Outcome::OutOfReach } else { Outcome::NotSure }
    }

    fn trial(&self, values: &[f32], seeds: Seeds) -> Result<Option<Trial>> {
        let wants_slack = self.wants.iter().any(|want| want.metric == Metric::Slack);
        let wants_rounds = self.wants.iter().any(|want| want.metric != Metric::Slack);
        let count = if wants_rounds { seeds.count } else { seeds.count.min(CONFIRMING_ROUNDS) };
        let played = Seeds { count, ..seeds };
        let mut measured = trial(self.setup, self.dials, values.to_vec(), self.wants, played, self.job)?;
        if let Some(measured) = measured.as_mut().filter(|measured| measured.flickers && self.flickers_in_play) {
            measured.flickers = rules_flicker(&*self.setup.varied(dialled(&self.setup.stage, self.dials, values)?)?);
        }
        if wants_slack && let Some(measured) = &mut measured {
            measured.others.insert(Metric::Slack.name().to_owned(), self.slack(values, seeds)?);
        }
        Ok(if self.job.is_cancelled() { None } else { measured })
    }

    /// A seed with no route counts as 0.
    fn slack(&self, values: &[f32], seeds: Seeds) -> Result<Summary> {
        let setup = self.setup.varied(dialled(&self.setup.stage, self.dials, values)?)?;
        let varies = Sneak::varies(&setup, self.job);
        let count = if varies { (seeds.count / ROUNDS_A_SLACK).clamp(2, MOST_SLACKS) } else { 1 };
        let slacks = pool::map(count, |offset| {
            let seed = seeds.first.wrapping_add(offset as u64);
            Sneak::slack_for(&setup, seed, self.job).unwrap_or(0.0)
        });
        Ok(Metric::Slack.summarise(slacks.into_iter()))
    }

    /// Plays until every interval decides, or more rounds would not be worth it. Returns whether the targets are met.
    fn confirm(&self, values: &[f32], first: u64, mut count: usize) -> Result<Option<(Trial, bool)>> {
        loop {
            let Some(trial) = self.trial(values, Seeds { first, count })? else { return Ok(None) };
            let verdicts: Vec<Option<bool>> = self.wants.iter().map(|want| want.is_met_by(&trial)).collect();
            if verdicts.contains(&Some(false)) || self.brings_in_flicker(&trial) {
                return Ok(Some((trial, false)));
            }
            if !verdicts.contains(&None) {
                return Ok(Some((trial, true)));
            }
            // If even the last interval would not fit, better values must be found.
            let could_fit = self.wants.iter().all(|want| want.could_fit(&trial, count));
            count *= 2;
            let is_allowed = count <= MOST_CONFIRMING_ROUNDS && (Seeds { first, count }).check(self.setup).is_ok();
            if !could_fit || !is_allowed || self.job.is_overdue() {
                return Ok(Some((trial, false)));
            }
        }
    }

    fn brings_in_flicker(&self, trial: &Trial) -> bool {
        trial.flickers && !self.tolerates_flicker
    }

    fn miss(&self, trial: &Trial) -> f64 {
        self.wants.iter().map(|want| want.miss(trial)).sum()
    }

    /// A tidy value for each dial, from its index and the dial.
    fn point(&self, mut value_of: impl FnMut(usize, &Dial) -> f32) -> Vec<f32> {
        let dials = self.dials.iter().enumerate();
        dials.map(|(index, dial)| dial.tidy(&self.setup.stage, value_of(index, dial))).collect()
    }

    /// The designer's own values, both extremes, each dial alone across its range, and some anywhere.
    fn spread(&self, random: &mut Random) -> Vec<Vec<f32>> {
        let mut points = vec![self.own_values.clone(), self.point(|_, dial| dial.low), self.point(|_, dial| dial.high)];
        for (moved, dial) in self.dials.iter().enumerate() {
            for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                let value = dial.low + (dial.high - dial.low) * share;
                points.push(self.point(|index, _| if index == moved { value } else { self.own_values[index] }));
            }
        }
        for _ in 0..4 * (self.dials.len() - 1) {
            points.push(self.point(|_, dial| random.between(dial.low, dial.high)));
        }
        points
    }

    /// The best few, and those that came out lowest and highest on each target, which tell whether it is in reach.
    fn worth_more_rounds(&self, trials: &[Trial]) -> Vec<Vec<f32>> {
        let mut kept: Vec<&Trial> = trials.iter().take(4).collect();
        for want in self.wants {
            let by_figure = |a: &&Trial, b: &&Trial| a.figure(want).mean.total_cmp(&b.figure(want).mean);
            kept.extend(trials.iter().min_by(by_figure));
            kept.extend(trials.iter().max_by(by_figure));
        }
        kept.into_iter().map(|trial| trial.values.clone()).collect()
    }

    /// Points around the best so far: toward the designer's own and away from it, toward its rivals, and at random.
    fn neighbours(&self, trials: &[Trial], narrowing: usize, random: &mut Random) -> Vec<Vec<f32>> {
        let Some(best) = trials.first() else { return Vec::new() };
        let centre = &best.values;
        let toward =
            |other: &[f32], share: f32| self.point(|index, _| centre[index] + (other[index] - centre[index]) * share);
        let mut points = vec![toward(&self.own_values, 0.3), toward(&self.own_values, -0.25)];
        for rival in trials.iter().skip(1).take(2) {
            points.push(toward(&rival.values, 0.5));
        }
        // Where a straight line to the best trial on the other side of a target would cross it.
        for want in self.wants {
            let excess = |trial: &Trial| trial.figure(want).mean - want.low.midpoint(want.high);
            let across =
                trials.iter().find(|other| excess(other) * excess(best) < 0.0 && !self.brings_in_flicker(other));
            if let Some(other) = across {
                let share = excess(best) / (excess(best) - excess(other));
                points.push(toward(&other.values, share as f32));
            }
        }
        let reach = 0.15 / (1 << narrowing.min(4)) as f32;
        let mut nudges = Vec::new();
        for dial in self.dials {
            let size = (dial.high - dial.low) * reach * random.between(0.4, 1.0);
            nudges.push(size * (random.share() - 0.5).signum());
        }
        for sign in [1.0, -1.0] {
            points.push(self.point(|index, _| centre[index] + sign * nudges[index]));
        }
        points
    }

    /// Adds the points that are new to `trials`, and puts the best first.
    fn measure(&self, points: Vec<Vec<f32>>, seeds: Seeds, mut trials: Vec<Trial>) -> Result<Vec<Trial>> {
        let mut fresh: Vec<Vec<f32>> = Vec::new();
        for point in points {
            if !fresh.contains(&point) && trials.iter().all(|trial| trial.values != point) {
                fresh.push(point);
            }
        }
        for measured in pool::map(fresh.len(), |index| self.trial(&fresh[index], seeds)) {
            trials.extend(measured?);
        }
        trials.sort_by(|a, b| self.cost(a).total_cmp(&self.cost(b)));
        Ok(trials)
    }

    fn cost(&self, trial: &Trial) -> f64 {
        let mut moved = 0.0_f32;
        for (index, dial) in self.dials.iter().enumerate() {
            moved += (trial.values[index] - self.own_values[index]).abs() / (dial.high - dial.low);
        }
        let flicker = if !trial.flickers {
            0.0
        } else if self.tolerates_flicker {
            1.0
        } else {
            1e9
        };
        4.0 * self.miss(trial) + f64::from(moved) + flicker
    }
}
