//! The open stage, and its undo history.

use super::change::Change;
use crate::rules::{Machine, Preset};
use crate::support::error::Result;
use crate::world::sim::Setup;
use crate::world::stage::{ChaserId, Knob, Stage};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

/// The oldest steps of undo are dropped once the history would weigh more than this.
const HISTORY_BYTES: usize = 128 << 20;

pub struct Document {
    setup: Arc<Setup>,

    /// As it was last opened or saved. `None` for one that exists nowhere else, such as an import.
    pub saved: Option<Stage>,
    /// As it was opened, for the changed marks and the list of changes.
    opened: Stage,
    /// A chaser's own values under a preset that it has left, by its name and that preset's key.
    shelved_values: BTreeMap<(String, String), BTreeMap<String, f32>>,
    undo: VecDeque<Snapshot>,
    redo: Vec<Snapshot>,
    history_bytes: usize,
    is_mid_gesture: bool,
    /// Goes up with every change.
    pub revision: u64,
}

/// The stage on the other side of one step of undo.
struct Snapshot {
    label: String,
    stage: Stage,
    /// About what it weighs.
    bytes: usize,
}

impl Document {
    /// A stage that is not `is_saved` exists nowhere else, as an import does not.
    pub fn new(setup: Arc<Setup>, is_saved: bool) -> Self {
        Self {
            saved: is_saved.then(|| setup.stage.clone()),
            opened: setup.stage.clone(),
            setup,
            shelved_values: BTreeMap::new(),
            undo: VecDeque::new(),
            redo: Vec::new(),
            history_bytes: 0,
            is_mid_gesture: false,
            revision: 0,
        }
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
            saved.drop_unused_presets();
            own.drop_unused_presets();
            saved == own
        };
        !self.saved.as_ref().is_some_and(is_same)
    }

    pub fn opened(&self) -> &Stage {
        &self.opened
    }

    /// A chaser's preset with its values, as they were when they were opened.
    pub fn original_preset(&self, chaser: ChaserId) -> Preset {
        let now = &self.stage().chasers[chaser];
        let opened = &self.opened;
        let mut preset = match opened.chasers.position(|then| (&then.name, &then.preset) == (&now.name, &now.preset)) {
            Some(then) => opened.tuned_preset(then),
            None => Preset::clone(opened.presets.get(&now.preset).unwrap_or(self.stage().preset_of(chaser))),
        };
        // A value counts as changed until the script has it too.
        let read = self.stage().preset_of(chaser).source.as_ref().map(|source| &source.values);
        for parameter in &mut preset.params {
            parameter.value = read.and_then(|values| values.get(&parameter.name).copied()).unwrap_or(parameter.value);
        }
        preset
    }

    /// Keeps the changed marks of a preset that is saved under a new name.
    pub fn rename_original(&mut self, old: &str, new: &str, name: &str) {
        if let Some(preset) = self.opened.presets.get(old) {
            let renamed = Preset { name: name.to_owned(), ..Preset::clone(preset) };
            self.opened.presets.insert(new.to_owned(), Arc::new(renamed));
        }
    }

    /// What a slider's reset goes back to.
    pub fn original_value(&self, knob: &Knob) -> Option<f32> {
        let Knob::Chaser(chaser, name) = knob else { return self.opened.value(knob) };
        let now = self.stage().chasers.get(*chaser)?;
        let then = self.opened.chasers.position(|then| (&then.name, &then.preset) == (&now.name, &now.preset));
        let in_preset = || Some(self.opened.presets.get(&now.preset)?.parameter(name)?.value);
        then.and_then(|then| self.opened.value(&Knob::Chaser(then, name.clone())))
            .or_else(in_preset)
            .or_else(|| Some(self.stage().parameter(knob)?.value))
    }

    /// A change that fails, leaves a stage that cannot run, or is about a chaser who has gone, changes nothing.
    pub fn apply(&mut self, change: Change) -> Result<()> {
        if change.chaser().is_some_and(|chaser| chaser >= self.stage().chasers.len()) {
            return Ok(());
        }
        let is_part_of_gesture = change.is_part_of_gesture();
        self.is_mid_gesture &= is_part_of_gesture;
        let label = change.label(self.stage());
        let mut stage = self.stage().clone();
        match change {
            Change::Value { knob: Knob::Chaser(chaser, name), value, for_all: true } => {
                stage.set_shared(&self.stage().chasers[chaser].preset, &name, value)?;
            }
            Change::Value { knob, value, .. } => stage.set(&knob, value)?,
            Change::Values(_, measured, knobs) => stage.take_values(&measured, &knobs)?,
            Change::Rules(chaser, edit) => stage.edit_preset(chaser, &edit),
            Change::Recipe(chaser, recipe) => {
                stage.replace_preset(
                    &self.stage().chasers[chaser].preset,
                    recipe.added_to(&self.setup.machines[chaser]),
                );
            }
            Change::Cure(chaser, cure) => stage.take_cured_preset(chaser, &cure.preset)?,
            Change::Preset(chaser, key, preset) => self.swap_preset(&mut stage, chaser, &key, Arc::from(preset)),
            Change::PlaceState(chaser, place) => {
                let name = stage.preset_of(chaser).name.clone();
                match place {
                    Some((state, at)) => _ = stage.state_places.entry(name).or_default().insert(state, at.round()),
                    None => _ = stage.state_places.remove(&name),
                }
            }
            Change::Level(edit) => edit.apply(&mut stage)?,
            Change::Seed(seed) => stage.seed = seed,
            Change::Whole(_, whole) => stage = *whole,
        }
        self.commit(label, stage)?;
        self.is_mid_gesture &= is_part_of_gesture;
        Ok(())
    }

    /// The chaser gets back the values that it last had under that preset.
    fn swap_preset(&mut self, stage: &mut Stage, chaser: ChaserId, key: &str, preset: Arc<Preset>) {
        self.opened.presets.entry(key.to_owned()).or_insert_with(|| preset.clone());
        let old = stage.chasers[chaser].clone();
        let shelved = self.shelved_values.remove(&(old.name.clone(), key.to_owned())).unwrap_or_default();
        self.shelved_values.insert((old.name, old.preset), old.set);
        stage.give_preset(chaser, key, preset);
        for (name, value) in shelved {
            // The preset may have lost that parameter since.
            let _ = stage.set(&Knob::Chaser(chaser, name), value);
        }
    }

    fn commit(&mut self, label: String, stage: Stage) -> Result<()> {
        if stage == *self.stage() {
            return Ok(());
        }
        for (key, preset) in &stage.presets {
            if self.stage().presets.get(key) != Some(preset) {
                Machine::compile(preset)?;
            }
        }
        let varied = self.setup.varied(stage)?;
        let old = std::mem::replace(&mut self.setup, varied).stage.clone();
        self.revision += 1;
        self.history_bytes -= self.redo.drain(..).map(|step| step.bytes).sum::<usize>();
        if !(std::mem::replace(&mut self.is_mid_gesture, true)
            && self.undo.back().is_some_and(|last| last.label == label))
        {
            let grid =
                if Arc::ptr_eq(&old.grid, &self.stage().grid) { 0 } else { old.grid.width() * old.grid.height() };
            let bytes = grid + 4096 + 512 * old.chasers.len();
            self.undo.push_back(Snapshot { label, stage: old, bytes });
            self.history_bytes += bytes;
        }
        while self.history_bytes > HISTORY_BYTES {
            self.history_bytes -= self.undo.pop_front().map_or(self.history_bytes, |step| step.bytes);
        }
        Ok(())
    }

    /// The next edit is a new step of undo, even with the same label.
    pub fn end_gesture(&mut self) {
        self.is_mid_gesture = false;
    }

    pub fn undo_label(&self) -> Option<&str> {
        self.undo.back().map(|step| step.label.as_str())
    }

    pub fn redo_label(&self) -> Option<&str> {
        self.redo.last().map(|step| step.label.as_str())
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
    fn restore(&mut self, Snapshot { label, stage, bytes }: Snapshot) -> Option<Snapshot> {
        let restored = self.setup.varied(stage).ok()?;
        self.revision += 1;
        self.is_mid_gesture = false;
        Some(Snapshot { label, stage: std::mem::replace(&mut self.setup, restored).stage.clone(), bytes })
    }
}
