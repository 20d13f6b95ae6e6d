//! Which parameters matter most.

use super::batch::Seeds;
use super::metrics::Metric;
use super::trial::{Dial, Trial, trial};
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::pool;
use crate::world::sim::Setup;

/// How far one parameter moves a metric.
#[derive(Clone, Debug, PartialEq)]
pub struct Influence {
    pub dial: Dial,
    pub when_low: Trial,
    pub when_high: Trial,
}

/// Each of the chasers' parameters a fifth lower and a fifth higher, the one that moves `metric` most first.
pub fn influences(setup: &Setup, metric: Metric, seeds: Seeds, job: &Job) -> Result<Vec<Influence>> {
    let stage = &setup.stage;
    let mut dials: Vec<Dial> = Vec::new();
    for knob in stage.chasers.indices().flat_map(|chaser| stage.knobs_of(chaser)) {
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
    let found = pool::map(dials.len(), |index| {
        let dial = dials[index].clone();
        let at = |value: f32| trial(setup, std::slice::from_ref(&dial), vec![value], seeds, job);
        Ok(at(dial.low)?.zip(at(dial.high)?).map(|(when_low, when_high)| Influence { dial, when_low, when_high }))
    });
    let found: Vec<Option<Influence>> = found.into_iter().collect::<Result<_>>()?;
    let mut found: Vec<Influence> = found.into_iter().flatten().collect();
    found.sort_by(|a, b| b.change(metric).abs().total_cmp(&a.change(metric).abs()));
    Ok(found)
}

impl Influence {
    pub fn change(&self, metric: Metric) -> f64 {
        self.when_high.summary(metric).mean - self.when_low.summary(metric).mean
    }
}
