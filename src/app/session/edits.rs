//! Every change to the stage goes through here, so that it can be undone and the run follows it.

use super::{Detour, Session};
use crate::analysis::fix;
use crate::analysis::fix::Cure;
use crate::rules::Preset;
use crate::rules::edit::search_state;
use crate::support::error::Result;
use crate::support::words::{spaced, unused_name};
use crate::world::stage::{Knob, Stage};
use std::sync::Arc;

impl Session {
    /// Changes the stage as one step of undo. Edits with the same label merge until the document ends the gesture.
    pub fn try_edit(&mut self, label: &str, change: impl FnOnce(&mut Stage) -> Result<()>) -> Result<()> {
        let old = self.stage().clone();
        self.document.edit(label, change)?;
        self.follow_document(&old);
        Ok(())
    }

    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Stage) -> Result<()>) {
        let result = self.try_edit(label, change);
        self.report(result);
    }

    /// [`Session::edit`] for a change that cannot fail by itself.
    pub fn change(&mut self, label: &str, change: impl FnOnce(&mut Stage)) {
        self.edit(label, |stage| {
            change(stage);
            Ok(())
        });
    }

    pub fn undo(&mut self) {
        let old = self.stage().clone();
        if let Some(label) = self.document.undo() {
            self.follow_document(&old);
            self.say(format!("Undid: {label}"));
        }
    }

    pub fn redo(&mut self) {
        let old = self.stage().clone();
        if let Some(label) = self.document.redo() {
            self.follow_document(&old);
            self.say(format!("Redid: {label}"));
        }
    }

    /// Brings the run into line with the document, which was `old`.
    fn follow_document(&mut self, old: &Stage) {
        if self.stage() == old {
            return;
        }
        // A replay is of other values, so there is no following it.
        if matches!(self.detour, Some(Detour::Replay(..))) {
            self.restart();
        }
        let count = self.stage().chasers.len();
        self.selected = count.checked_sub(1).map(|last| self.selected.unwrap_or(0).min(last));
        if count != old.chasers.len() {
            self.detour = None;
            self.focus = None;
        }
        let changed = self.stage().changed_values(old).filter(|_| self.detour.is_none());
        let result = self.shown_setup().and_then(|setup| self.playback.follow(setup, changed));
        self.report(result);
    }

    /// With `for_all`, a chaser's value is set in its preset, for every chaser that shares it.
    pub fn set_value(&mut self, knob: &Knob, value: f32, for_all: bool) {
        let name = self.stage().parameter(knob).map(|parameter| spaced(&parameter.name)).unwrap_or_default();
        self.edit(&format!("Change {name}"), |stage| match knob {
            Knob::Chaser(chaser, name) if for_all && *chaser < stage.chasers.len() => {
                stage.set_shared(&stage.chasers[*chaser].preset.clone(), name, value)
            }
            _ => stage.set(knob, value),
        });
    }

    /// A seed is part of the stage, but too slight to ask about before closing.
    pub fn reseed(&mut self) {
        self.change("New seed", |stage| stage.seed = stage.seed.wrapping_add(1));
        self.document.end_gesture();
        self.restart();
    }

    /// New rules go to the preset, and so to all who have it. So does a value, unless they differ in it.
    pub fn apply_cure(&mut self, chaser: usize, cure: &Cure) {
        self.playback.pause();
        let timed = std::mem::take(&mut self.playback.edits_from_cursor);
        let applied = self.try_edit(&cure.title, |stage| {
            let Some(key) = stage.chasers.get(chaser).map(|chaser| chaser.preset.clone()) else { return Ok(()) };
            let old = stage.preset_of(chaser).clone();
            let tuned = stage.tuned_preset(chaser);
            let mut preset = cure.preset.clone();
            for parameter in &mut preset.params {
                parameter.value = old.parameter(&parameter.name).map_or(parameter.value, |old| old.value);
            }
            stage.replace_preset(&key, preset);
            let alike: Vec<usize> =
                (0..stage.chasers.len()).filter(|other| stage.chasers[*other].preset == key).collect();
            for parameter in cure
                .preset
                .params
                .iter()
                .filter(|new| tuned.parameter(&new.name).is_some_and(|old| old.value != new.value))
            {
                let value_of = |chaser: usize| stage.value(&Knob::Chaser(chaser, parameter.name.clone()));
                if alike.iter().all(|other| value_of(*other) == value_of(chaser)) {
                    stage.set_shared(&key, &parameter.name, parameter.value)?;
                } else {
                    stage.set(&Knob::Chaser(chaser, parameter.name.clone()), parameter.value)?;
                }
            }
            Ok(())
        });
        self.playback.edits_from_cursor = timed;
        self.document.end_gesture();
        if self.report(applied).is_some() {
            self.say(format!("Applied: {}. Undo takes it back.", cure.title));
        }
    }

    /// Shows the run as a cure would make it, as a ghost, and changes nothing.
    pub fn pin_cure(&mut self, chaser: usize, cure: &Cure) {
        let cured = fix::with_preset(self.playback.run(), chaser, &cure.preset);
        if let Some(run) = self.report(cured) {
            self.playback.pin_ghost_of(&cure.title, run);
            self.say(format!("The ghost shows: {}. Apply another cure to compare the two.", cure.title));
        }
    }

    pub fn add_search_state(&mut self, chaser: usize) {
        let preset = search_state::added_to(&self.document.setup().machines[chaser]);
        let key = self.stage().chasers[chaser].preset.clone();
        self.document.end_gesture();
        let added = self.try_edit("Add a search state", |stage| {
            stage.replace_preset(&key, preset);
            Ok(())
        });
        self.document.end_gesture();
        if self.report(added).is_some() {
            self.say(format!("Added a search state. {}", search_state::SUMMARY));
        }
    }

    /// Gives a chaser a preset, with the values that it last had under that one. Returns the name that it goes by in the stage.
    pub fn give_preset(&mut self, chaser: usize, name: &str, preset: Preset) -> String {
        let key = unused_name(name, |key| self.stage().presets.get(key).is_some_and(|known| **known != preset));
        self.document.note_original(&key, &preset);
        let Some(old) = self.stage().chasers.get(chaser).cloned() else { return key };
        let shelved = self.shelved_values.remove(&(old.name.clone(), key.clone())).unwrap_or_default();
        self.shelved_values.insert((old.name, old.preset), old.set);
        self.change(&format!("Use the preset {}", preset.name), |stage| {
            stage.give_preset(chaser, &key, Arc::new(preset));
            for (name, value) in shelved {
                // The preset may have lost that parameter since.
                let _ = stage.set(&Knob::Chaser(chaser, name), value);
            }
        });
        self.document.end_gesture();
        key
    }
}
