//! Dials that vary a stage, and what is measured at one setting of them.

use super::batch;
use super::batch::Seeds;
use super::metrics::{Metric, Summary};
use super::targets::Want;
use crate::analysis::verify;
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::world::sim::Setup;
use crate::world::stage::{Knob, Stage};
use std::collections::BTreeMap;
use std::sync::Arc;

/// One thing to vary, between two ends.
#[derive(Clone, Debug, PartialEq)]
pub struct Dial {
    pub name: String,
    pub knobs: Vec<Knob>,
    pub low: f32,
    pub high: f32,
    /// Whether it multiplies each knob's own value, which keeps chasers' differences, instead of setting them alike.
    pub is_scale: bool,
}

/// What was measured at one setting of the dials.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub values: Vec<f32>,
    pub rounds: usize,
    /// By [`Metric`].
    pub summaries: [Summary; Metric::ALL.len()],
    pub flickers: bool,
    /// For targets about some chasers only, and for the slack, which is 0 with no route. By the target's name.
    pub others: BTreeMap<String, Summary>,
}

impl Dial {
    /// `name` as `--set` spells it.
    pub fn new(stage: &Stage, name: &str, low: f32, high: f32) -> Result<Self> {
        let dial = Self { name: name.to_owned(), knobs: stage.knobs_named(name)?, low, high, is_scale: false };
        for knob in &dial.knobs {
            stage.check_value(knob, low)?;
            stage.check_value(knob, high)?;
        }
        if low < high {
            return Ok(dial);
        }
        Err(Error::new(format!("The range of {name}, from {low} to {high}, is empty"))
            .cure("Write the lower end first"))
    }

    /// Where its chasers differ, one that scales them all and keeps each within the two ends.
    pub fn in_proportion(self, stage: &Stage) -> Self {
        let values = || self.knobs.iter().filter_map(|knob| stage.value(knob));
        let least = values().fold(f32::MAX, f32::min);
        let most = values().fold(f32::MIN, f32::max);
        if self.is_scale || least == most || least <= 0.0 || self.is_whole(stage) {
            return self;
        }
        let (low, high) = (self.low / least, self.high / most);
        let mean = least.midpoint(most);
        let (low, high) = if low < high { (low, high) } else { (self.low / mean, self.high / mean) };
        Self { low, high, is_scale: true, ..self }
    }

    /// The dial's value that stands nearest to the designer's own.
    pub fn own_value(&self, stage: &Stage) -> f32 {
        let mean = self.knobs.iter().filter_map(|knob| stage.value(knob)).sum::<f32>() / self.knobs.len().max(1) as f32;
        self.tidy(stage, if self.is_scale { 1.0 } else { mean })
    }

    fn is_whole(&self, stage: &Stage) -> bool {
        self.knobs.iter().filter_map(|knob| stage.parameter(knob)).any(|parameter| parameter.unit.is_whole())
    }

    /// A value that a designer would type: within the ends, with few digits, and whole where it must be.
    pub fn tidy(&self, stage: &Stage, value: f32) -> f32 {
        self.rounded(stage, value).clamp(self.low, self.high)
    }

    fn rounded(&self, stage: &Stage, value: f32) -> f32 {
        let fineness = if !self.is_scale && self.is_whole(stage) {
            1.0
        } else {
            [100.0, 1e3, 1e4].into_iter().find(|fineness| (self.high - self.low) * fineness >= 100.0).unwrap_or(1e6)
        };
        (f64::from(value) * f64::from(fineness)).round() as f32 / fineness
    }

    pub fn step(&self, stage: &Stage, index: usize, steps: usize) -> f32 {
        let share = index as f64 / (steps.max(2) - 1) as f64;
        let exact = (f64::from(self.low) + f64::from(self.high - self.low) * share) as f32;
        let tidy = self.tidy(stage, exact);
        if self.is_whole(stage) || (tidy - exact).abs() < 1e-5 * exact.abs().max(1.0) { tidy } else { exact }
    }
}

impl Trial {
    pub fn summary(&self, metric: Metric) -> Summary {
        self.summaries.get(metric as usize).or(self.others.get(metric.name())).copied().unwrap_or_default()
    }

    pub fn figure(&self, want: &Want) -> Summary {
        self.others.get(&want.name()).copied().unwrap_or_else(|| self.summary(want.metric))
    }
}

/// `stage` with each dial at its value.
pub fn dialled<'a>(stage: &Stage, dials: impl IntoIterator<Item = &'a Dial>, values: &[f32]) -> Result<Stage> {
    let mut changed = stage.clone();
    for (dial, value) in dials.into_iter().zip(values) {
        for knob in &dial.knobs {
            let own_value = stage.value(knob).unwrap_or_default();
            let fineness = if own_value.abs() < 0.1 { 1e4 } else { 100.0 };
            let scaled = (own_value * value * fineness).round() / fineness;
            // Rounding alone must not change a value, since every change goes back to the designer's game.
            let is_own = if dial.is_scale { *value == 1.0 } else { dial.rounded(stage, own_value) == *value };
            if !is_own {
                changed.set(knob, if dial.is_scale { scaled } else { *value })?;
            }
        }
    }
    Ok(changed)
}

/// Whether any chaser's rules flicker with its values.
pub fn rules_flicker(setup: &Setup) -> bool {
    let stage = &setup.stage;
    stage.distinct_chasers().into_iter().any(|chaser| {
        let values = stage.tuned_preset(chaser).values();
        verify::flickers(&setup.machines[chaser], &values, verify::PlayerTraits::of(stage), &Job::default())
    })
}

/// `None` if it was cancelled before its last round.
pub fn trial(
    setup: &Setup,
    dials: &[Dial],
    values: Vec<f32>,
    wants: &[Want],
    seeds: Seeds,
    job: &Job,
) -> Result<Option<Trial>> {
    if job.is_cancelled() {
        return Ok(None);
    }
    let varied: Arc<Setup> = setup.varied(dialled(&setup.stage, dials, &values)?)?;
    let batch = batch::play(&varied, seeds, job)?;
    let flickers = batch.rounds.iter().any(|round| round.has_flicker_error) || rules_flicker(&varied);
    let mut others = BTreeMap::new();
    for want in wants.iter().filter(|want| want.of.is_some()) {
        others.insert(want.name(), want.figure_in(&batch, &varied.stage).unwrap_or_default());
    }
    if batch.rounds.len() != seeds.count {
        return Ok(None);
    }
    let summaries = Metric::ALL.map(|metric| batch.summary(metric));
    Ok(Some(Trial { values, rounds: seeds.count, summaries, flickers, others }))
}

pub fn check_distinct(dials: &[Dial]) -> Result<()> {
    for (index, dial) in dials.iter().enumerate() {
        for other in &dials[..index] {
            if other.knobs.iter().any(|knob| dial.knobs.contains(knob)) {
                let cause = format!("{} and {} vary the same value", other.name, dial.name);
                return Err(Error::new(cause).cure("Name each value once"));
            }
        }
    }
    Ok(())
}
