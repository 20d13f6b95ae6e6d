//! Finds values that meet ranges on metrics, as near as it can to the designer's own.
//!
//! It is a direct search. A spread of points is measured on the same seeds, and four rounds of neighbours close in on the
//! cheapest, where the cost is the miss plus the distance moved. The best is then measured on seeds that the search never
//! saw. If it fails there, the search starts again with more rounds, unless nothing came near.

use super::batch::Seeds;
use super::metrics::Metric;
use super::trial::{Dial, Trial, check_distinct, dialled, rules_flicker, trial};
use crate::rules::condition::Number;
use crate::rules::{ParameterId, Setting};
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::support::pool;
use crate::support::random::Random;
use crate::support::unit::Unit;
use crate::world::sim::Setup;
use crate::world::stage::{Knob, Stage};

/// Each attempt that fails on fresh seeds is followed by one with this many times the rounds.
const ATTEMPTS: [usize; 3] = [1, 3, 6];
const CONFIRMING_ROUNDS: usize = 200;
/// Keeps the confirming seeds apart from those searched on.
const FRESH_SEEDS: u64 = 1 << 32;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Want {
    pub metric: Metric,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Tuned {
    /// The best values found, measured on seeds that the search never saw.
    pub confirmed: Trial,
    pub is_met: bool,
    pub stage: Stage,
}

impl Want {
    pub fn new(metric: Metric, low: f64, high: f64) -> Result<Self> {
        if low <= high && low.is_finite() && high.is_finite() {
            return Ok(Self { metric, low, high });
        }
        Err(Error::new(format!("The range of {}, from {low} to {high}, is empty", metric.name()))
            .cure("Write two numbers, the lower first"))
    }

    /// How far a trial is from the middle of the range, in ranges. Aiming inside leaves room for luck on fresh seeds.
    fn miss(&self, trial: &Trial) -> f64 {
        let mean = trial.summary(self.metric).mean;
        let width = self.high - self.low;
        let low = if self.low <= 0.0 { self.low } else { self.low + 0.35 * width };
        let high = if self.metric == Metric::Caught && self.high >= 1.0 { self.high } else { self.high - 0.35 * width };
        (low - mean).max(mean - high).max(0.0) / width.max(0.05 * self.high.abs()).max(0.01)
    }

    pub fn is_met_by(&self, trial: &Trial) -> bool {
        (self.low..=self.high).contains(&trial.summary(self.metric).mean)
    }
}

struct Tuner<'a> {
    setup: &'a Setup,
    dials: &'a [Dial],
    wants: &'a [Want],
    own: Vec<f32>,
    /// A flicker that the designer's own values have is not one that tuning brought in.
    tolerates_flicker: bool,
    job: &'a Job,
}

/// `None` if it was cancelled before anything was confirmed.
pub fn tune(setup: &Setup, dials: &[Dial], wants: &[Want], seeds: Seeds, job: &Job) -> Result<Option<Tuned>> {
    seeds.check(setup).and(check_distinct(dials))?;
    let own: Vec<f32> = dials.iter().map(|dial| dial.own_value(&setup.stage)).collect();
    let tuner = Tuner { setup, dials, wants, own: own.clone(), tolerates_flicker: rules_flicker(setup), job };
    let mut random = Random::new(seeds.first, 0);
    let mut candidates = tuner.spread(&mut random);
    // Values that failed on fresh seeds have been measured well, so the next attempt steers by them.
    let (mut result, mut failures) = (None, Vec::new());
    for (attempt, times) in ATTEMPTS.into_iter().enumerate() {
        let searched = Seeds { count: seeds.count * times, ..seeds };
        // With room on the bar for another attempt.
        job.expect(((candidates.len() + 20) * searched.count + CONFIRMING_ROUNDS) * 3 / 2);
        let mut trials = tuner.measure(candidates, searched, failures.clone())?;
        for narrowing in 0..4 {
            trials = tuner.measure(tuner.neighbours(&trials, narrowing + attempt, &mut random), searched, trials)?;
        }
        let Some(best) = trials.first() else { break };
        let fresh = Seeds {
            first: seeds.first.wrapping_add(FRESH_SEEDS << attempt),
            count: CONFIRMING_ROUNDS.max(2 * searched.count),
        };
        let Some(confirmed) = trial(setup, dials, best.values.clone(), fresh, job)? else { break };
        let is_met =
            wants.iter().all(|want| want.is_met_by(&confirmed)) && (tuner.tolerates_flicker || !confirmed.flickers);
        // More rounds cure bad luck, but not a target that nothing came near.
        let all_miss = |misses: &dyn Fn(&Trial) -> bool| trials.iter().all(misses) && misses(&confirmed);
        let is_hopeless = wants.iter().any(|want| {
            all_miss(&|trial| trial.summary(want.metric).high < want.low)
                || all_miss(&|trial| trial.summary(want.metric).low > want.high)
        });
        result = Some(Tuned { stage: dialled(&setup.stage, dials, &confirmed.values)?, confirmed, is_met });
        if is_met || is_hopeless {
            break;
        }
        candidates = trials.into_iter().take(3).map(|trial| trial.values).chain(tuner.spread(&mut random)).collect();
        failures.extend(result.iter().map(|tuned| tuned.confirmed.clone()));
    }
    Ok(result)
}

impl Tuner<'_> {
    fn tidy(&self, value: impl FnMut((usize, &Dial)) -> f32) -> Vec<f32> {
        self.dials
            .iter()
            .enumerate()
            .map(value)
            .zip(self.dials)
            .map(|(value, dial)| dial.tidy(&self.setup.stage, value))
            .collect()
    }

    /// The designer's own values, both extremes, each dial alone across its range, and some anywhere.
    fn spread(&self, random: &mut Random) -> Vec<Vec<f32>> {
        let mut points = vec![self.own.clone(), self.tidy(|(_, dial)| dial.low), self.tidy(|(_, dial)| dial.high)];
        for moved in 0..self.dials.len() {
            for share in [0.0, 0.25, 0.5, 0.75, 1.0] {
                points.push(self.tidy(|(index, dial)| {
                    if index == moved { dial.low + (dial.high - dial.low) * share } else { self.own[index] }
                }));
            }
        }
        points.extend(
            (0..4 * (self.dials.len() - 1)).map(|_| self.tidy(|(_, dial)| random.between(dial.low, dial.high))),
        );
        points
    }

    /// Points around the best so far: toward the designer's own, toward its rivals, and at random.
    fn neighbours(&self, trials: &[Trial], narrowing: usize, random: &mut Random) -> Vec<Vec<f32>> {
        let Some(best) = trials.first().map(|trial| &trial.values) else { return Vec::new() };
        let toward =
            |other: &[f32], share: f32| self.tidy(|(index, _)| best[index] + (other[index] - best[index]) * share);
        let mut points = vec![toward(&self.own, 0.3)];
        points.extend(trials.iter().skip(1).take(2).map(|rival| toward(&rival.values, 0.5)));
        // Where a straight line to the best trial on the other side of a target would cross it.
        for want in self.wants {
            let excess = |trial: &Trial| trial.summary(want.metric).mean - want.low.midpoint(want.high);
            let across = trials
                .iter()
                .find(|other| excess(other) * excess(&trials[0]) < 0.0 && (self.tolerates_flicker || !other.flickers));
            points.extend(across.map(|other| {
                toward(&other.values, (excess(&trials[0]) / (excess(&trials[0]) - excess(other))) as f32)
            }));
        }
        let reach = 0.15 / (1 << narrowing.min(4)) as f32;
        let nudges: Vec<f32> = self
            .dials
            .iter()
            .map(|dial| (dial.high - dial.low) * reach * random.between(0.4, 1.0) * (random.share() - 0.5).signum())
            .collect();
        points.extend([1.0, -1.0].map(|sign| self.tidy(|(index, _)| best[index] + sign * nudges[index])));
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
        let measured: Vec<Option<Trial>> =
            pool::map(fresh.len(), |index| trial(self.setup, self.dials, fresh[index].clone(), seeds, self.job))
                .into_iter()
                .collect::<Result<_>>()?;
        trials.extend(measured.into_iter().flatten());
        trials.sort_by(|a, b| self.cost(a).total_cmp(&self.cost(b)));
        Ok(trials)
    }

    fn cost(&self, trial: &Trial) -> f64 {
        let miss: f64 = self.wants.iter().map(|want| want.miss(trial)).sum();
        let moved: f32 = self
            .dials
            .iter()
            .enumerate()
            .map(|(index, dial)| (trial.values[index] - self.own[index]).abs() / (dial.high - dial.low))
            .sum();
        let flicker = if !trial.flickers {
            0.0
        } else if self.tolerates_flicker {
            1.0
        } else {
            1e9
        };
        4.0 * miss + f64::from(moved) + flicker
    }
}

/// The catch rates that make Easy, Normal and Hard.
pub const DIFFICULTIES: [(&str, f64, f64); 3] = [("Easy", 0.1, 0.3), ("Normal", 0.4, 0.6), ("Hard", 0.7, 0.9)];

/// One dial that makes a whole stage easier or harder and keeps its character: every speed, and every gun's damage.
/// With more dials, Easy could come out stronger than Hard in some respect.
pub fn difficulty_dial(setup: &Setup) -> Option<Dial> {
    let mut knobs = Vec::new();
    for (chaser, machine) in setup.machines.iter_enumerated() {
        let own_speeds = machine.states.iter().filter_map(|state| state.speed.as_ref());
        let settings = [Setting::Speed, Setting::Damage].map(|setting| machine.setting(setting));
        let scaled: Vec<ParameterId> = own_speeds.chain(settings).flat_map(Number::parameters).collect();
        for (id, parameter) in machine.preset.params.iter_enumerated() {
            if scaled.contains(&id) && matches!(parameter.unit, Unit::MetresPerSecond | Unit::Points) {
                knobs.push(Knob::Chaser(chaser, parameter.name.clone()));
            }
        }
    }
    (!knobs.is_empty()).then(|| Dial {
        name: "speeds and damage".to_owned(),
        knobs,
        low: 0.1,
        high: 3.5,
        is_scale: true,
    })
}
