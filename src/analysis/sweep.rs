//! The same seeds played at other values: on a grid, or one parameter at a time.

use super::batch::{self, Seeds};
use super::check::distinct_chasers;
use super::job::Job;
use super::metrics::{Metric, Summary};
use super::statics;
use crate::export;
use crate::sim::Setup;
use crate::stage::{Knob, Stage};
use crate::support::error::{Error, Result};
use crate::support::words::spreadsheet_text;
use rayon::prelude::*;
use std::sync::Arc;

const MOST_CELLS: usize = 100_000;
const MOST_ROUNDS_IN_ALL: usize = 20_000_000;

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
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sweep {
    pub dials: Vec<(Dial, usize)>,
    /// The last dial changes fastest. After a cancel, the cells that had finished.
    pub cells: Vec<Trial>,
}

/// How far one parameter moves a metric.
#[derive(Clone, Debug, PartialEq)]
pub struct Influence {
    pub dial: Dial,
    pub when_low: Trial,
    pub when_high: Trial,
}

impl Dial {
    /// `name` as `--set` spells it.
    pub fn new(stage: &Stage, name: &str, low: f32, high: f32) -> Result<Self> {
        let dial = Self { name: name.to_owned(), knobs: stage.knobs_named(name)?, low, high, is_scale: false };
        dial.knobs.iter().try_for_each(|knob| stage.check_value(knob, low).and(stage.check_value(knob, high)))?;
        if low < high {
            return Ok(dial);
        }
        Err(Error::new(format!("The range of {name}, from {low} to {high}, is empty"))
            .cure("Write the lower end first"))
    }

    /// The dial's value that stands nearest to the designer's own.
    pub fn own_value(&self, stage: &Stage) -> f32 {
        let mean = self.knobs.iter().filter_map(|knob| stage.value(knob)).sum::<f32>() / self.knobs.len().max(1) as f32;
        self.tidy(stage, if self.is_scale { 1.0 } else { mean })
    }

    /// A value that a designer would type: within the ends, with few digits, and whole where it must be.
    pub fn tidy(&self, stage: &Stage, value: f32) -> f32 {
        let is_whole = !self.is_scale
            && self.knobs.iter().filter_map(|knob| stage.parameter(knob)).any(|parameter| parameter.unit.is_whole());
        let fineness = if is_whole {
            1.0
        } else {
            [100.0, 1e3, 1e4].into_iter().find(|fineness| (self.high - self.low) * fineness >= 100.0).unwrap_or(1e6)
        };
        ((f64::from(value) * f64::from(fineness)).round() as f32 / fineness).clamp(self.low, self.high)
    }

    pub fn step(&self, stage: &Stage, index: usize, steps: usize) -> f32 {
        let share = index as f64 / (steps.max(2) - 1) as f64;
        let exact = (f64::from(self.low) + f64::from(self.high - self.low) * share) as f32;
        let tidy = self.tidy(stage, exact);
        let is_whole =
            self.knobs.iter().filter_map(|knob| stage.parameter(knob)).any(|parameter| parameter.unit.is_whole());
        if is_whole || (tidy - exact).abs() < 1e-5 * exact.abs().max(1.0) { tidy } else { exact }
    }
}

/// `stage` with each dial at its value.
pub fn dialled<'a>(stage: &Stage, dials: impl IntoIterator<Item = &'a Dial>, values: &[f32]) -> Result<Stage> {
    let mut changed = stage.clone();
    for (dial, value) in dials.into_iter().zip(values) {
        for knob in &dial.knobs {
            let scaled = || (stage.value(knob).unwrap_or_default() * value * 100.0).round() / 100.0;
            changed.set(knob, if dial.is_scale { scaled() } else { *value })?;
        }
    }
    Ok(changed)
}

pub fn rules_flicker(setup: &Setup) -> bool {
    let flickers = |chaser: usize| {
        statics::flickers(
            &setup.machines[chaser],
            &setup.stage.tuned_preset(chaser).values(),
            setup.stage.player.rules.radius,
        )
    };
    distinct_chasers(setup).into_iter().any(flickers)
}

/// `None` if it was cancelled before its last round.
pub fn trial(setup: &Setup, dials: &[Dial], values: Vec<f32>, seeds: Seeds, job: &Job) -> Result<Option<Trial>> {
    if job.is_cancelled() {
        return Ok(None);
    }
    let varied: Arc<Setup> = setup.varied(dialled(&setup.stage, dials, &values)?)?;
    let batch = batch::play(&varied, seeds, job)?;
    let flickers = batch.rounds.iter().any(|round| round.has_flicker_error) || rules_flicker(&varied);
    Ok((batch.rounds.len() == seeds.count).then(|| Trial {
        values,
        rounds: seeds.count,
        summaries: Metric::ALL.map(|metric| batch.summary(metric)),
        flickers,
    }))
}

pub fn check_distinct(dials: &[Dial]) -> Result<()> {
    for (index, dial) in dials.iter().enumerate() {
        if let Some(other) =
            dials[..index].iter().find(|other| other.knobs.iter().any(|knob| dial.knobs.contains(knob)))
        {
            return Err(Error::new(format!("{} and {} vary the same value", other.name, dial.name))
                .cure("Name each value once"));
        }
    }
    Ok(())
}

/// Each dial comes with its count of steps.
pub fn grid(setup: &Setup, dials: Vec<(Dial, usize)>, seeds: Seeds, job: &Job) -> Result<Sweep> {
    let only_dials: Vec<Dial> = dials.iter().map(|(dial, _)| dial.clone()).collect();
    seeds.check(setup).and(check_distinct(&only_dials))?;
    let count = dials.iter().fold(1_usize, |count, (_, steps)| count.saturating_mul(*steps));
    if count == 0 {
        return Err(Error::new("A dial has no steps").cure("Give each 1 or more"));
    }
    if count > MOST_CELLS || count.saturating_mul(seeds.count) > MOST_ROUNDS_IN_ALL {
        return Err(Error::new(format!("A grid of {count} cells with {} rounds each is too large", seeds.count)).cure(
            format!(
                "The limit is {MOST_CELLS} cells and {MOST_ROUNDS_IN_ALL} rounds in all. Use fewer steps or rounds"
            ),
        ));
    }
    job.expect(count * seeds.count);
    let cell = |mut index: usize| {
        let mut values = vec![0.0; dials.len()];
        for (value, (dial, steps)) in values.iter_mut().zip(&dials).rev() {
            *value = dial.step(&setup.stage, index % steps, *steps);
            index /= steps;
        }
        trial(setup, &only_dials, values, seeds, job)
    };
    let cells: Vec<Option<Trial>> = (0..count).into_par_iter().map(cell).collect::<Result<_>>()?;
    Ok(Sweep { dials, cells: cells.into_iter().flatten().collect() })
}

impl Trial {
    pub fn summary(&self, metric: Metric) -> Summary {
        self.summaries[metric as usize]
    }
}

impl Sweep {
    pub fn to_csv(&self) -> Vec<u8> {
        let metrics = Metric::ALL
            .into_iter()
            .flat_map(|metric| ["", "_low", "_high"].map(|end| format!("{}{end}", metric.name())));
        let names = self.dials.iter().map(|(dial, _)| spreadsheet_text(&dial.name));
        let header = names.chain(["rounds".to_owned()]).chain(metrics).chain(["flicker_error".to_owned()]).collect();
        let row = |cell: &Trial| {
            let figures = cell
                .summaries
                .iter()
                .flat_map(|summary| [summary.mean, summary.low, summary.high])
                .map(|figure| (figure as f32).to_string());
            cell.values
                .iter()
                .map(f32::to_string)
                .chain([cell.rounds.to_string()])
                .chain(figures)
                .chain([u8::from(cell.flickers).to_string()])
                .collect()
        };
        export::csv_bytes([header].into_iter().chain(self.cells.iter().map(row)))
    }
}

/// Each of the chasers' parameters a fifth lower and a fifth higher, the one that moves `metric` most first.
pub fn influences(setup: &Setup, metric: Metric, seeds: Seeds, job: &Job) -> Result<Vec<Influence>> {
    let stage = &setup.stage;
    let mut dials: Vec<Dial> = Vec::new();
    for knob in (0..stage.chasers.len()).flat_map(|chaser| stage.knobs_of(chaser)) {
        let Some(parameter) =
            stage.parameter(&knob).filter(|parameter| !parameter.unit.is_whole() && stage.value(&knob) != Some(0.0))
        else {
            continue;
        };
        match dials.iter_mut().find(|dial| dial.name == parameter.name) {
            Some(dial) => dial.knobs.push(knob),
            None => dials.push(Dial {
                name: parameter.name.clone(),
                knobs: vec![knob],
                low: 0.8,
                high: 1.2,
                is_scale: true,
            }),
        }
    }
    job.expect(2 * dials.len() * seeds.count);
    let measure = |dial: Dial| {
        let at = |value: f32| trial(setup, std::slice::from_ref(&dial), vec![value], seeds, job);
        Ok(at(dial.low)?.zip(at(dial.high)?).map(|(when_low, when_high)| Influence { dial, when_low, when_high }))
    };
    let found: Vec<Option<Influence>> = dials.into_par_iter().map(measure).collect::<Result<_>>()?;
    let mut found: Vec<Influence> = found.into_iter().flatten().collect();
    found.sort_by(|a, b| b.change(metric).abs().total_cmp(&a.change(metric).abs()));
    Ok(found)
}

impl Influence {
    pub fn change(&self, metric: Metric) -> f64 {
        self.when_high.summary(metric).mean - self.when_low.summary(metric).mean
    }
}
