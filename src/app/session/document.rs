//! The open stage, its undo history, and what is known of it on disk.

use crate::formats::load::Loaded;
use crate::rules::{Machine, Preset};
use crate::support::error::Result;
use crate::world::sim::Setup;
use crate::world::stage::{Knob, Stage};
use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;
use std::sync::Arc;

/// The oldest steps of undo are dropped once the history would weigh more than this.
const HISTORY_BYTES: usize = 128 << 20;

pub struct Document {
    setup: Arc<Setup>,
    pub path: Option<PathBuf>,
    pub preset_files: BTreeMap<String, PathBuf>,
    /// As it was last opened or saved. `None` for one that exists nowhere else, such as an import.
    pub saved: Option<Stage>,
    /// As it was opened, for the changed marks and the list of changes.
    opened: Stage,
    /// Each with its label and its weight.
    undo: VecDeque<(String, Stage, usize)>,
    redo: Vec<(String, Stage, usize)>,
    history_bytes: usize,
    is_mid_gesture: bool,
    /// Goes up with every change.
    pub revision: u64,
}

impl Document {
    pub fn new(loaded: Loaded) -> Result<Self> {
        Ok(Self {
            setup: Setup::new(loaded.stage.clone())?,
            path: loaded.path,
            preset_files: loaded.preset_files,
            saved: Some(loaded.stage.clone()),
            opened: loaded.stage,
            undo: VecDeque::new(),
            redo: Vec::new(),
            history_bytes: 0,
            is_mid_gesture: false,
            revision: 0,
        })
    }

    pub fn stage(&self) -> &Stage {
        &self.setup.stage
    }

    pub fn setup(&self) -> &Arc<Setup> {
        &self.setup
    }

    /// Trying another seed is no work to lose.
    pub fn is_unsaved(&self) -> bool {
        let is_same = |saved: &Stage| {
            let mut saved = Stage { seed: self.stage().seed, ..saved.clone() };
            let mut own = self.stage().clone();
            for stage in [&mut saved, &mut own] {
                stage.presets.retain(|key, _| stage.chasers.iter().any(|chaser| chaser.preset == *key));
            }
            saved == own
        };
        !self.saved.as_ref().is_some_and(is_same)
    }

    pub fn note_original(&mut self, key: &str, preset: &Preset) {
        self.opened.presets.entry(key.to_owned()).or_insert_with(|| Arc::new(preset.clone()));
    }

    /// A chaser's preset with its values, as they were when they were opened.
    pub fn original_preset(&self, chaser: usize) -> Preset {
        let now = &self.stage().chasers[chaser];
        let opened = &self.opened;
        match opened.chasers.iter().position(|then| (&then.name, &then.preset) == (&now.name, &now.preset)) {
            Some(then) => opened.tuned_preset(then),
            None => Preset::clone(opened.presets.get(&now.preset).unwrap_or(self.stage().preset_of(chaser))),
        }
    }

    /// Keeps the changed marks of a preset that is saved under a new name.
    pub fn rename_original(&mut self, old: &str, new: &str) {
        if let Some(preset) = self.opened.presets.get(old).cloned() {
            self.opened.presets.insert(new.to_owned(), preset);
        }
    }

    /// What a slider's reset goes back to.
    pub fn original_value(&self, knob: &Knob) -> Option<f32> {
        let Knob::Chaser(chaser, name) = knob else { return self.opened.value(knob) };
        let now = self.stage().chasers.get(*chaser)?;
        let then = self.opened.chasers.iter().position(|then| (&then.name, &then.preset) == (&now.name, &now.preset));
        let in_preset = || Some(self.opened.presets.get(&now.preset)?.parameter(name)?.value);
        then.and_then(|then| self.opened.value(&Knob::Chaser(then, name.clone())))
            .or_else(in_preset)
            .or_else(|| Some(self.stage().parameter(knob)?.value))
    }

    /// A change that fails, or leaves a stage that cannot run, changes nothing.
    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Stage) -> Result<()>) -> Result<()> {
        let mut stage = self.stage().clone();
        change(&mut stage)?;
        if stage == *self.stage() {
            return Ok(());
        }
        stage
            .presets
            .iter()
            .filter(|(key, preset)| self.stage().presets.get(*key) != Some(preset))
            .try_for_each(|(_, preset)| Machine::compile(preset).map(drop))?;
        let varied = self.setup.varied(stage)?;
        let old = std::mem::replace(&mut self.setup, varied).stage.clone();
        self.revision += 1;
        self.history_bytes -= self.redo.drain(..).map(|(.., bytes)| bytes).sum::<usize>();
        if !(std::mem::replace(&mut self.is_mid_gesture, true)
            && self.undo.back().is_some_and(|(last, ..)| last == label))
        {
            let grid =
                if Arc::ptr_eq(&old.grid, &self.stage().grid) { 0 } else { old.grid.width() * old.grid.height() };
            let bytes = grid + 4096 + 512 * old.chasers.len();
            self.undo.push_back((label.to_owned(), old, bytes));
            self.history_bytes += bytes;
        }
        while self.history_bytes > HISTORY_BYTES {
            self.history_bytes -= self.undo.pop_front().map_or(self.history_bytes, |(.., bytes)| bytes);
        }
        Ok(())
    }

    /// The next edit is a new step of undo, even with the same label.
    pub fn end_gesture(&mut self) {
        self.is_mid_gesture = false;
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo.back().map(|(label, ..)| label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|(label, ..)| label.as_str())
    }

    pub fn undo(&mut self) -> Option<String> {
        let step = self.undo.pop_back()?;
        let back = self.restore(step)?;
        self.redo.push(back);
        self.redo_label().map(str::to_owned)
    }

    pub fn redo(&mut self) -> Option<String> {
        let step = self.redo.pop()?;
        let back = self.restore(step)?;
        self.undo.push_back(back);
        self.undo_label().map(str::to_owned)
    }

    /// Returns the step that leads back.
    fn restore(&mut self, (label, stage, bytes): (String, Stage, usize)) -> Option<(String, Stage, usize)> {
        let restored = self.setup.varied(stage).ok()?;
        self.revision += 1;
        self.is_mid_gesture = false;
        Some((label, std::mem::replace(&mut self.setup, restored).stage.clone(), bytes))
    }
}
