//! Batches, sweeps and tuning for the window, done in the background.

use super::task::Task;
use super::{Detour, Notice, Session};
use crate::analysis::balance::batch::{Batch, Seeds};
use crate::analysis::balance::influence::{Influence, influences};
use crate::analysis::balance::metrics::Metric;
use crate::analysis::balance::sweep::Sweep;
use crate::analysis::balance::trial::{Dial, Trial, trial};
use crate::analysis::balance::tune::{DIFFICULTIES, Tuned, Want};
use crate::analysis::balance::{batch, sweep, tune};
use crate::analysis::check;
use crate::formats::{load, save};
use crate::run::Run;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::job::Job;
use crate::support::words::{file_name, unused_name};
use crate::world::sim::Setup;
use crate::world::stage::{Knob, Stage};
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// A result, with the stage that it was measured on.
#[derive(Clone)]
pub struct Measured<T> {
    pub setup: Arc<Setup>,
    pub result: T,
}

/// Stages that were tuned toward a target, each under its name.
pub struct Tunings {
    pub dials: Vec<Dial>,
    /// The stage with its own values, unless the work was stopped first.
    pub before: Option<Trial>,
    pub found: Vec<Found>,
}

pub struct Found {
    pub name: String,
    pub want: Want,
    pub tuned: Tuned,
}

/// For each setting that the search tries.
const MOST_SEARCH_ROUNDS: usize = 48;

pub enum Request {
    Batch,
    Sweep(Vec<(Dial, usize)>),
    Influences(Metric),
    Tune(Vec<Dial>, Want),
    Difficulties,
}

enum Answer {
    Batch(Batch, Vec<(bool, String)>),
    Sweep(Sweep),
    Influences(Vec<Influence>),
    Tuned(Tunings),
    Difficulties(Tunings),
}

#[derive(Default)]
pub struct Balance {
    task: Option<(Arc<Setup>, Task<Result<Answer>>)>,
    pub batch: Option<Measured<Batch>>,
    /// Whether each of the stage's expectations holds, and what was measured.
    pub expectations: Vec<(bool, String)>,
    /// An earlier batch, kept as A to compare with.
    pub pinned: Option<Measured<Batch>>,
    pub sweep: Option<Measured<Sweep>>,
    pub influences: Option<Measured<Vec<Influence>>>,
    pub tuned: Option<Measured<Tunings>>,
    pub difficulties: Option<Measured<Tunings>>,
}

impl Balance {
    pub fn job(&self) -> Option<&Job> {
        self.task.as_ref().map(|(_, task)| &*task.job)
    }

    /// Returns whether a tuning has just finished.
    fn poll(&mut self) -> Result<bool> {
        let Some((setup, answer)) = self.task.as_ref().and_then(|(setup, task)| Some((setup.clone(), task.poll()?)))
        else {
            return Ok(false);
        };
        self.task = None;
        let answer = answer??;
        let is_tuning = matches!(answer, Answer::Tuned(_) | Answer::Difficulties(_));
        match answer {
            Answer::Batch(result, expectations) => {
                self.batch = Some(Measured { setup, result }).filter(|batch| !batch.result.rounds.is_empty());
                self.expectations = expectations;
            }
            Answer::Sweep(result) => {
                self.sweep = Some(Measured { setup, result }).filter(|sweep| !sweep.result.cells.is_empty())
            }
            Answer::Influences(result) => self.influences = Some(Measured { setup, result }),
            Answer::Tuned(result) => self.tuned = Some(Measured { setup, result }),
            Answer::Difficulties(result) => self.difficulties = Some(Measured { setup, result }),
        }
        Ok(is_tuning)
    }
}

fn work(setup: &Arc<Setup>, request: Request, seeds: Seeds, job: &Job) -> Result<Answer> {
    let tune_for = |dials: Vec<Dial>, targets: Vec<(&str, Want)>| {
        if dials.is_empty() {
            return Err(Error::new("There is nothing to tune").cure("The stage needs a chaser with a speed or a gun"));
        }
        let searched = Seeds { count: seeds.count.min(MOST_SEARCH_ROUNDS), ..seeds };
        // The first sliver of the bar.
        job.expect(20 * targets.len() * seeds.count);
        let before = trial(setup, &[], Vec::new(), seeds, job)?;
        let mut found = Vec::new();
        for (index, (name, want)) in targets.iter().copied().enumerate() {
            job.begin_part(name, index, targets.len());
            let tuned = tune::tune(setup, &dials, &[want], searched, job)?;
            found.extend(tuned.map(|tuned| Found { name: name.to_owned(), want, tuned }));
        }
        Ok(Tunings { dials, before, found })
    };
    Ok(match request {
        Request::Sweep(dials) if dials.is_empty() => {
            return Err(Error::new("There is nothing to vary").cure("Choose a value first"));
        }
        Request::Batch => {
            let batch = batch::play(setup, seeds, job)?;
            let expectations = check::judge(setup, &check::rules_of_cast(setup), &batch)?;
            Answer::Batch(batch, expectations)
        }
        Request::Sweep(dials) => Answer::Sweep(sweep::grid(setup, dials, seeds, job)?),
        Request::Influences(metric) => Answer::Influences(influences(setup, metric, seeds, job)?),
        Request::Tune(dials, want) => Answer::Tuned(tune_for(dials, vec![("Tuned", want)])?),
        Request::Difficulties => {
            let targets = DIFFICULTIES.map(|(name, low, high)| (name, Want { metric: Metric::Caught, low, high }));
            Answer::Difficulties(tune_for(Vec::from_iter(tune::difficulty_dial(setup)), targets.to_vec())?)
        }
    })
}

/// Of `measured`'s values for `knobs`, those that `open` has under the same name and does not share.
pub fn differing_values(open: &Stage, measured: &Stage, knobs: &[Knob]) -> Vec<(Knob, f32)> {
    let wanted: BTreeMap<String, f32> =
        knobs.iter().filter_map(|knob| Some((measured.knob_name(knob), measured.value(knob)?))).collect();
    let change = |knob: Knob| {
        let value = *wanted.get(&open.knob_name(&knob))?;
        (open.value(&knob) != Some(value)).then_some((knob, value))
    };
    open.knobs().into_iter().filter_map(change).collect()
}

impl Session {
    pub(super) fn take_finished_measurement(&mut self) {
        let finished = self.balance.poll();
        if self.report(finished) == Some(true) {
            let kept = self.keep_results();
            self.report(kept);
        }
    }

    pub fn measure(&mut self, request: Request, rounds: usize) {
        let setup = self.document.setup().clone();
        let seeds = Seeds { first: setup.stage.seed, count: rounds };
        self.balance.task =
            Some((setup.clone(), Task::start(&self.wake, move |job| work(&setup, request, seeds, job))));
    }

    /// Takes on some values of a stage that was measured, as far as the open one has them. The rest stay.
    pub fn apply_values(&mut self, name: &str, measured: &Stage, knobs: &[Knob]) {
        self.playback.pause();
        let applied = self.try_edit(&format!("Apply {name}"), |stage| {
            differing_values(stage, measured, knobs).iter().try_for_each(|(knob, value)| stage.set(knob, *value))
        });
        self.document.end_gesture();
        if self.report(applied).is_some() {
            self.say(format!("Applied {name}. Undo takes it back."));
        }
    }

    /// Plays one measured round again, exactly. The open stage keeps its values.
    pub fn replay_round(&mut self, name: &str, measured: &Stage, seed: u64) -> Result<()> {
        let round = Stage { seed, ..measured.clone() };
        if round == (Stage { seed, ..self.stage().clone() }) {
            self.change("Replay a round", |stage| stage.seed = seed);
            self.document.end_gesture();
            self.detour = None;
            self.close_trace();
        } else if round.chasers.len() == self.stage().chasers.len() {
            let setup = self.document.setup().varied(round)?;
            self.playback.show(Run::new(setup.clone()));
            self.detour = Some(Detour::Replay(name.to_owned(), setup));
        } else {
            return Err(Error::new("Chasers have come or gone since this was measured").cure("Measure it again"));
        }
        self.notices.retain(Notice::is_problem);
        Ok(())
    }

    /// Writes each stage, and beside it a preset for each differently tuned chaser. It replaces no earlier result.
    pub fn save_results(&mut self, folder: &Path, results: &[(String, Stage)]) -> Result<()> {
        files::make_folder(folder)?;
        for (name, stage) in results {
            let mut stage = stage.clone();
            let mut preset_files = BTreeMap::new();
            for chaser in 0..stage.chasers.len() {
                let preset = stage.tuned_preset(chaser);
                let wanted = file_name(&format!("{} {name}", preset.name));
                let key = unused_name(&wanted, |key| {
                    let file = folder.join(format!("{key}.ron"));
                    stage.presets.get(key).is_some_and(|known| **known != preset)
                        || file.exists() && load::preset(&file).ok().as_ref() != Some(&preset)
                });
                let path = folder.join(format!("{key}.ron"));
                if preset_files.insert(key.clone(), path.clone()).is_none() {
                    save::preset(&path, &preset, Some(Path::new(&stage.chasers[chaser].preset)))?;
                }
                self.settings.remember_preset(&path);
                stage.give_preset(chaser, &key, Arc::new(preset));
            }
            let path_of = |stem: &str| folder.join(format!("{stem}.ron"));
            let path = path_of(&unused_name(&format!("stage_{}", file_name(name)), |stem| path_of(stem).exists()));
            save::stage(&path, &stage, &preset_files)?;
            self.settings.remember(&path);
        }
        self.save_settings();
        self.say(format!("Saved in {}. The presets are now in each chaser's list of presets.", folder.display()));
        Ok(())
    }
}
