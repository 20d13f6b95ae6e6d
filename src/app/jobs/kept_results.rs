//! Keeps what tuning found for each stage, since it takes a while to find again.

use super::balance::{Balance, Found, Measured, Tunings};
use crate::analysis::balance::metrics::{Metric, Summary};
use crate::analysis::balance::trial::{Dial, Trial, dialled};
use crate::analysis::balance::tune::{Tuned, Want};
use crate::support::error::{Result, check_format};
use crate::support::inputs::Content;
use crate::support::saving::OldFile;
use crate::support::text::Text;
use crate::support::words::file_name;
use crate::support::{files, ron_layout, ron_text, saving};
use crate::world::sim::Setup;
use crate::world::stage::Stage;
use crate::world::stage::native::StageFile;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Results")]
struct ResultsFile {
    format: u32,
    tuned: Option<KeptTunings>,
    difficulties: Option<KeptTunings>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KeptTunings {
    stage: StageFile,
    dials: Vec<KeptDial>,
    before: Option<KeptTrial>,
    found: Vec<KeptFound>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KeptDial {
    name: String,
    /// As `--set` spells them.
    knobs: Vec<String>,
    range: (f32, f32),
    is_scale: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KeptFound {
    name: String,
    metric: String,
    range: (f64, f64),
    is_met: bool,
    confirmed: KeptTrial,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct KeptTrial {
    values: Vec<f32>,
    rounds: usize,
    flickers: bool,
    /// The mean of each, and the ends of its interval.
    metrics: BTreeMap<String, [f64; 3]>,
}

impl KeptTrial {
    fn of(trial: &Trial) -> Self {
        let entry = |metric: Metric| {
            let Summary { mean, low, high } = trial.summary(metric);
            (metric.name().to_owned(), [mean, low, high])
        };
        let metrics = Metric::ALL.map(entry).into();
        Self { values: trial.values.clone(), rounds: trial.rounds, flickers: trial.flickers, metrics }
    }

    fn into_trial(self) -> Trial {
        let summary = |metric: Metric| {
            let [mean, low, high] = self.metrics.get(metric.name()).copied().unwrap_or_default();
            Summary { mean, low, high }
        };
        Trial { summaries: Metric::ALL.map(summary), values: self.values, rounds: self.rounds, flickers: self.flickers }
    }
}

impl KeptTunings {
    fn of(Measured { setup, result }: &Measured<Tunings>) -> Self {
        let dial = |dial: &Dial| KeptDial {
            name: dial.name.clone(),
            knobs: dial.knobs.iter().map(|knob| setup.stage.knob_name(knob)).collect(),
            range: (dial.low, dial.high),
            is_scale: dial.is_scale,
        };
        let found = |Found { name, want, tuned }: &Found| KeptFound {
            name: name.clone(),
            metric: want.metric.name().to_owned(),
            range: (want.low, want.high),
            is_met: tuned.is_met,
            confirmed: KeptTrial::of(&tuned.confirmed),
        };
        Self {
            stage: StageFile::new(&setup.stage, |_, _| true),
            dials: result.dials.iter().map(dial).collect(),
            before: result.before.as_ref().map(KeptTrial::of),
            found: result.found.iter().map(found).collect(),
        }
    }

    /// `None` if it was measured on another map than `open`'s: stages may share a name.
    fn into_measured(self, open: &Setup) -> Result<Option<Measured<Tunings>>> {
        let stage = self.stage.into_stage(&mut crate::rules::bundled::preset)?;
        if stage.grid != open.stage.grid {
            return Ok(None);
        }
        let mut tunings =
            Tunings { dials: Vec::new(), before: self.before.map(KeptTrial::into_trial), found: Vec::new() };
        for KeptDial { name, knobs, range: (low, high), is_scale } in self.dials {
            let knobs = knobs.iter().map(|name| stage.knobs_named(name)).collect::<Result<Vec<_>>>()?.concat();
            tunings.dials.push(Dial { name, knobs, low, high, is_scale });
        }
        for KeptFound { name, metric, range: (low, high), is_met, confirmed } in self.found {
            let confirmed = confirmed.into_trial();
            let tuned = Tuned { stage: dialled(&stage, &tunings.dials, &confirmed.values)?, confirmed, is_met };
            tunings.found.push(Found { name, want: Want::new(Metric::named(&metric)?, low, high)?, tuned });
        }
        Ok(Some(Measured { setup: open.varied(stage)?, result: tunings }))
    }
}

fn path_for(home: &Path, stage: &Stage) -> PathBuf {
    let name: String = file_name(&stage.name).chars().take(50).collect();
    home.join("results").join(format!("stage_{name}.ron"))
}

impl Balance {
    /// Writes what tuning has found into `home`, under the name that `open` has now.
    pub fn keep(&self, home: &Path, open: &Setup) -> Result<()> {
        if self.tuned.is_none() && self.difficulties.is_none() {
            return Ok(());
        }
        let path = path_for(home, &open.stage);
        let file = ResultsFile {
            format: FORMAT,
            tuned: self.tuned.as_ref().map(KeptTunings::of),
            difficulties: self.difficulties.as_ref().map(KeptTunings::of),
        };
        // What is there may be another stage's of the same name, or a newer version's.
        let is_ours = Self::recalled(home, open).is_ok_and(|old| old.tuned.is_some() || old.difficulties.is_some());
        files::make_folder(files::folder_of(&path))
            .and_then(|()| {
                saving::write(&path, Content::Other, ron_layout::write("Results", &file), OldFile::keep_if(!is_ours))
            })
            .map(drop)
            .map_err(|error| error.cure("These results will go with the window, so save the ones that you want"))
    }

    /// With what [`Balance::keep`] wrote for this stage, if anything.
    pub fn recalled(home: &Path, open: &Setup) -> Result<Self> {
        let (path, mut balance) = (path_for(home, &open.stage), Self::default());
        if path.is_file() {
            let recall = |file: ResultsFile| {
                check_format(file.format, FORMAT)?;
                let measured = |kept: Option<KeptTunings>| kept.map_or(Ok(None), |kept| kept.into_measured(open));
                Ok((measured(file.tuned)?, measured(file.difficulties)?))
            };
            let recalled = Text::peek(&path).and_then(|text| ron_text::read(&text.content, FORMAT, recall));
            (balance.tuned, balance.difficulties) = recalled.map_err(|error| error.in_file(path.display()))?;
        }
        Ok(balance)
    }
}
