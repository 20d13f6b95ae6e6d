//! A run in one self-contained file, to attach to a bug report.

use super::play::{Observer, Run};
use super::script::{BotKeys, Script, TimedEdit};
use super::timeline::Timeline;
use crate::rules::bundled;
use crate::support::error::{Error, Result};
use crate::support::limits::VALUE;
use crate::support::place::Place;
use crate::support::{ron_layout, ron_text, version};
use crate::world::sim::{Input, Setup, Steer, World, cycles, find_cycles};
use crate::world::stage::Stage;
use crate::world::stage::native::StageFile;
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

const FORMAT: u32 = 3;
pub const EXTENSION: &str = "chase";

#[derive(Clone, Debug)]
pub struct Recording {
    pub run: Run,
    /// A byte of the running hash for each tick that was played.
    pub checks: Vec<u8>,
    /// The whole hash at the last of them.
    pub hash: u64,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Recording")]
struct RecordingFile {
    #[serde(deserialize_with = "version::number::<FORMAT, _>")]
    format: u32,
    stage: StageFile,
    inputs: Vec<(u32, Input)>,
    #[serde(default)]
    bot_inputs: Vec<(u32, Input)>,
    /// Tick, name as `--set` spells it, and value.
    edits: Vec<(u32, String, f32)>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    walls_stop_touches_from: Option<u32>,
    hash: String,
    checks: String,
}

impl Recording {
    /// Of the whole of a run that no bot plays.
    pub fn of(run: Run) -> Self {
        struct Checks(Vec<u8>);
        impl Observer for Checks {
            fn observe(&mut self, world: &World) {
                self.0.push(world.digest.0 as u8);
            }
        }
        let mut checks = Checks(Vec::new());
        let hash = run.play(run.start(), &mut checks).digest.0;
        Self { run, checks: checks.0, hash }
    }

    /// As far as `timeline` has played `run`.
    pub fn of_timeline<O: Observer + Clone + Default>(run: Run, timeline: &Timeline<O>) -> Self {
        Self { run, checks: timeline.checks.iter().map(|check| *check as u8).collect(), hash: timeline.head().digest.0 }
    }

    /// The first tick that differs, in a timeline that has been played to its own end or to the recording's.
    pub fn parts_from<O: Observer + Clone + Default>(&self, timeline: &Timeline<O>) -> Option<u32> {
        let differs = timeline.checks.iter().zip(&self.checks).position(|(own, recorded)| *own as u8 != *recorded);
        let ends_alike = timeline.checks.get(self.last_tick() as usize) == Some(&(self.hash as u32));
        differs.map(|tick| tick as u32).or((!ends_alike).then(|| self.last_tick().min(timeline.head().tick)))
    }

    pub fn last_tick(&self) -> u32 {
        self.checks.len().saturating_sub(1) as u32
    }

    /// Whether a tick of the run played again is what was recorded.
    pub fn matches(&self, world: &World) -> bool {
        let byte_matches = self.checks.get(world.tick as usize).is_none_or(|check| *check == world.digest.0 as u8);
        let is_last = world.tick == self.last_tick();
        byte_matches
            && if is_last {
                world.digest.0 == self.hash
            } else {
                world.outcome.is_none() || world.tick > self.last_tick()
            }
    }

    pub fn to_ron(&self) -> String {
        let (stage, script) = (&self.run.setup.stage, &self.run.script);
        let is_used = |key: &str| stage.chasers.iter().any(|chaser| chaser.preset == key);
        // A recording must not follow its level as that changes.
        let stage_file = StageFile::new(&Stage { source: None, ..stage.clone() }, |key, _| is_used(key));
        let file = RecordingFile {
            format: FORMAT,
            stage: stage_file,
            inputs: script.inputs.clone(),
            bot_inputs: script.bot_keys.inputs.clone(),
            edits: script.edits.iter().map(|edit| (edit.tick, stage.knob_name(&edit.knob), edit.value)).collect(),
            walls_stop_touches_from: Some(script.walls_stop_touches_from).filter(|tick| *tick > 0),
            hash: format!("{:016x}", self.hash),
            checks: STANDARD.encode(&self.checks),
        };
        ron_layout::write_long_lists("Recording", &file)
    }

    pub fn from_ron(text: &str) -> Result<Self> {
        ron_text::read(text, Self::from_file)
    }

    fn from_file(file: RecordingFile) -> Result<Self> {
        let damaged = |field: &str| {
            Error::new(format!("The recording's \"{field}\" is damaged"))
                .cure("Save the recording again")
                .at(&Place::of(field))
        };
        let mut stage = file.stage.into_stage(&mut bundled::preset).map_err(|error| error.at(&Place::of("stage")))?;
        if file.format < 3 && stage.round.stagger != 0.0 {
            keep_old_starts(&mut stage)?;
        }
        let is_sound = |input: &Input| {
            let walk = if let Steer::WalkTo(point) = input.steer { Some(point) } else { None };
            walk.into_iter()
                .chain(input.aim)
                .chain(input.throw)
                .all(|point| point.abs().cmple(glam::Vec2::splat(VALUE)).all())
        };
        for (field, inputs) in [("inputs", &file.inputs), ("bot_inputs", &file.bot_inputs)] {
            if !inputs.is_sorted_by_key(|(tick, _)| *tick) || !inputs.iter().all(|(_, input)| is_sound(input)) {
                return Err(damaged(field));
            }
        }
        if !file.edits.is_sorted_by_key(|(tick, ..)| *tick)
            || file.edits.iter().any(|(_, name, _)| name == "round.tick_rate")
        {
            return Err(damaged("edits"));
        }
        let mut edits = Vec::new();
        for (index, (tick, name, value)) in file.edits.into_iter().enumerate() {
            let here = |error: Error| error.at(&Place::of("edits").item(index));
            for knob in stage.knobs_named(&name).map_err(here)? {
                stage.check_value(&knob, value).map_err(here)?;
                edits.push(TimedEdit { tick, knob, value });
            }
        }
        let hash = u64::from_str_radix(&file.hash, 16).map_err(|_| damaged("hash"))?;
        let checks =
            STANDARD.decode(&file.checks).ok().filter(|checks| !checks.is_empty()).ok_or_else(|| damaged("checks"))?;
        // In format 1 no wall stops a touch.
        let walls_stop_touches_from =
            if file.format == 1 { checks.len() as u32 } else { file.walls_stop_touches_from.unwrap_or(0) };
        let bot_keys = BotKeys { inputs: file.bot_inputs, until: checks.len() as u32 - 1 };
        let script = Script { witness: None, inputs: file.inputs, bot_keys, edits, walls_stop_touches_from };
        Ok(Self { hash, checks, run: Run { setup: Setup::new(stage)?, script, log: None } })
    }
}

/// Before format 3, a patrol that took even one step toward the player was not staggered.
fn keep_old_starts(stage: &mut Stage) -> Result<()> {
    let setup = Setup::new(stage.clone())?;
    for (id, old) in find_cycles(&setup, 0.0).into_iter_enumerated() {
        stage.chasers[id].starts_as_placed |= old != cycles(&setup)[id];
    }
    Ok(())
}
