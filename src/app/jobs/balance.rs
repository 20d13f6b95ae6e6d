//! Batches, sweeps and tuning for the window, done in the background.

use crate::analysis::balance::batch::{Batch, Seeds};
use crate::analysis::balance::influence::{Influence, dials_for, influences};
use crate::analysis::balance::metrics::Metric;
use crate::analysis::balance::sweep::Sweep;
use crate::analysis::balance::targets::Want;
use crate::analysis::balance::trial::{Dial, Trial, trial};
use crate::analysis::balance::tune::Tuned;
use crate::analysis::balance::{batch, difficulty, sweep, tune};
use crate::analysis::check;
use crate::app::task::{Task, Waker};
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::world::notebook::DIFFICULTIES;
use crate::world::sim::Setup;
use crate::world::stage::Stage;
use std::sync::Arc;

/// A result, with the stage that it was measured on.
#[derive(Clone)]
pub struct Measured<T> {
    pub setup: Arc<Setup>,
    pub result: T,
    /// A warning, if the patrols start alike in every round and that bears on it.
    pub one_timing: Option<&'static str>,
}

impl<T> Measured<T> {
    pub(super) fn new(setup: Arc<Setup>, result: T) -> Self {
        Self { one_timing: batch::one_timing(&setup), setup, result }
    }
}

/// A target at the edge of what the values can do may never be settled, and somebody is waiting.
const TUNING_PATIENCE: std::time::Duration = std::time::Duration::from_secs(120);

/// Stages that were tuned toward a target, each under its name.
pub struct Tunings {
    pub dials: Vec<Dial>,
    /// The stage with its own values, unless the work was stopped first.
    pub before: Option<Trial>,
    pub found: Vec<Found>,
}

pub struct Found {
    pub name: String,
    pub wants: Vec<Want>,
    pub tuned: Tuned,
}

pub type Named = (String, Measured<Batch>);

#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    Batch,
    Sweep(Vec<(Dial, usize)>),
    Influences(Metric),
    /// With no dial, it picks those that matter.
    Tune(Vec<Dial>, Vec<Want>),
    /// With whether Normal is the stage as it is.
    Difficulties(bool),
    /// Two versions, or all of an enemy's levels, each under its name.
    Versions(Vec<(String, Stage)>),
    Levels(String, Vec<(String, Stage)>),
}

enum Answer {
    Batch(Batch, Vec<(bool, String)>),
    Sweep(Sweep),
    Influences(Vec<Influence>),
    Tuned(Tunings),
    Difficulties(Tunings),
    Versions(Vec<Named>),
    Levels(String, Vec<Named>),
}

#[derive(Default)]
pub struct Balance {
    task: Option<(Arc<Setup>, Task<Result<Answer>>)>,
    pub batch: Option<Measured<Batch>>,
    /// Whether each of the stage's expectations holds, and what was measured.
    pub expectations: Vec<(bool, String)>,
    /// The two versions that were last compared.
    pub versions: Vec<Named>,
    /// An enemy, on each of its levels.
    pub levels: Option<(String, Vec<Named>)>,
    pub sweep: Option<Measured<Sweep>>,
    pub influences: Option<Measured<Vec<Influence>>>,
    pub tuned: Option<Measured<Tunings>>,
    pub difficulties: Option<Measured<Tunings>>,
}

impl Balance {
    pub fn job(&self) -> Option<&Job> {
        self.task.as_ref().map(|(_, task)| &*task.job)
    }

    /// It takes the place of any measuring that is under way.
    pub fn measure(&mut self, setup: Arc<Setup>, request: Request, rounds: usize, wake: &Waker) {
        let seeds = Seeds { first: setup.stage.seed, count: rounds };
        let measured = setup.clone();
        let task = Task::start(wake, move |job| {
            // Worked out here and kept, so that the window's thread need not.
            batch::one_timing(&measured);
            work(&measured, request, seeds, job)
        });
        self.task = Some((setup, task));
    }

    /// Returns whether there is a new result to keep. A tuning that was stopped with nothing found leaves the last in
    /// place.
    pub fn poll(&mut self) -> Result<bool> {
        let Some((setup, task)) = &self.task else { return Ok(false) };
        let Some(answer) = task.poll() else { return Ok(false) };
        let setup = setup.clone();
        let was_stopped = self.job().is_some_and(Job::is_cancelled);
        self.task = None;
        let answer = answer??;
        let is_kept = !matches!(answer, Answer::Influences(_) | Answer::Levels(..));
        match answer {
            Answer::Tuned(result) if result.found.is_empty() && self.tuned.is_some() => return Ok(false),
            Answer::Difficulties(_) | Answer::Versions(_) | Answer::Levels(..) if was_stopped => return Ok(false),
            Answer::Versions(result) => self.versions = result,
            Answer::Levels(enemy, result) => self.levels = Some((enemy, result)),
            Answer::Batch(result, _) if result.rounds.is_empty() => return Ok(false),
            Answer::Sweep(result) if result.cells.is_empty() => return Ok(false),
            Answer::Batch(result, verdicts) => {
                self.batch = Some(Measured::new(setup, result));
                self.expectations = verdicts;
            }
            Answer::Sweep(result) => self.sweep = Some(Measured::new(setup, result)),
            Answer::Influences(result) => self.influences = Some(Measured::new(setup, result)),
            Answer::Tuned(result) => self.tuned = Some(Measured::new(setup, result)),
            Answer::Difficulties(result) => self.difficulties = Some(Measured::new(setup, result)),
        }
        Ok(is_kept)
    }
}

fn work(setup: &Arc<Setup>, request: Request, seeds: Seeds, job: &Job) -> Result<Answer> {
    Ok(match request {
        Request::Sweep(dials) if dials.is_empty() => {
            return Err(Error::new("There is nothing to vary").cure("Choose a value first"));
        }
        Request::Batch => {
            let batch = batch::play(setup, seeds, job)?;
            let expectations = check::judge(setup, &check::rules_of_cast(setup, job).findings, &batch, job)?;
            // A check that was cut short proves nothing either way.
            Answer::Batch(batch, if job.is_cancelled() { Vec::new() } else { expectations })
        }
        Request::Sweep(dials) => Answer::Sweep(sweep::grid(setup, dials, seeds, job)?),
        Request::Influences(metric) => Answer::Influences(influences(setup, metric, seeds, job)?),
        Request::Tune(_, wants) if wants.is_empty() => {
            return Err(Error::new("There is no target to tune to").cure("Add one first"));
        }
        Request::Tune(dials, wants) => Answer::Tuned(tune_to(setup, dials, wants, seeds, job)?),
        Request::Difficulties(keeps_normal) => {
            Answer::Difficulties(propose_difficulties(setup, keeps_normal, seeds, job)?)
        }
        Request::Versions(stages) => Answer::Versions(play_each(setup, stages, seeds, job)?),
        Request::Levels(enemy, stages) => Answer::Levels(enemy, play_each(setup, stages, seeds, job)?),
    })
}

fn tune_to(setup: &Arc<Setup>, mut dials: Vec<Dial>, wants: Vec<Want>, seeds: Seeds, job: &Job) -> Result<Tunings> {
    // The first sliver of the bar.
    job.expect(30 * seeds.count);
    job.make_due_in(TUNING_PATIENCE);
    let searched = Seeds { count: seeds.count.min(tune::usual_seeds(setup, &wants, job)?.count), ..seeds };
    let before = trial(setup, &[], Vec::new(), &wants, seeds, job)?;
    if dials.is_empty() {
        dials = dials_for(setup, &wants, searched, job)?;
    }
    let mut found = Vec::new();
    if !job.is_cancelled()
        && let Some(tuned) = tune::tune(setup, &dials, &wants, searched, job)?
    {
        found.push(Found { name: "Tuned".to_owned(), wants, tuned });
    }
    Ok(Tunings { dials, before, found })
}

fn propose_difficulties(setup: &Setup, keeps_normal: bool, seeds: Seeds, job: &Job) -> Result<Tunings> {
    let Some(dial) = difficulty::dial(setup) else {
        return Err(Error::new("There is nothing to tune").cure("The stage needs a chaser with a speed or a gun"));
    };
    let proposals = difficulty::propose(setup, &dial, keeps_normal, seeds, job)?;
    let mut found = Vec::new();
    for (name, (want, tuned)) in DIFFICULTIES.into_iter().zip(proposals) {
        found.push(Found { name: name.to_owned(), wants: vec![want], tuned });
    }
    Ok(Tunings { dials: vec![dial], before: None, found })
}

fn play_each(setup: &Setup, stages: Vec<(String, Stage)>, seeds: Seeds, job: &Job) -> Result<Vec<Named>> {
    let count = stages.len();
    let mut batches = Vec::new();
    for (index, (name, stage)) in stages.into_iter().enumerate() {
        job.begin_part(&name, index, count);
        let played = setup.varied(stage)?;
        let batch = batch::play(&played, seeds, job)?;
        batches.push((name, Measured::new(played, batch)));
    }
    Ok(batches)
}
