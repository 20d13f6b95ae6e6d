//! Opening files and imports in the window.

use super::document::Document;
use super::{Balance, Insight, Session};
use crate::app::open::{
    Opened, {self},
};
use crate::formats::export::{self};
use crate::formats::import::{
    Choices, Imported, {self},
};
use crate::formats::load::{
    Loaded, {self},
};
use crate::run::replay::Log;
use crate::run::{Run, trace};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::words::counted;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// An import whose choices are still open.
pub struct Import {
    pub path: PathBuf,
    pub choices: Choices,
    pub result: Result<Imported>,
    pub keeps_tuning: bool,
}

impl Import {
    pub fn choose(&mut self, choices: Choices) {
        self.result = import::import(&self.path, &choices);
        self.choices = choices;
    }
}

impl Session {
    pub(super) fn replace_document(&mut self, loaded: Loaded, is_saved: bool) -> Result<()> {
        let warnings = loaded.warnings.clone();
        let revision = self.document.revision;
        self.document = Document::new(loaded)?;
        self.document.revision = revision + 1;
        self.document.saved = self.document.saved.take().filter(|_| is_saved);
        self.insight = Insight::default();
        self.balance = Balance::default();
        self.focus = None;
        self.detour = None;
        self.sync = None;
        self.shelved_values.clear();
        self.on_disk = None;
        self.playback.ghost = None;
        self.playback.show(Run::new(self.document.setup().clone()));
        self.notices.clear();
        self.openings += 1;
        self.after_opening(&warnings);
        Ok(())
    }

    pub(super) fn after_opening(&mut self, warnings: &[Error]) {
        // The chaser with the most to show.
        let machines = &self.document.setup().machines;
        self.selected = (0..machines.len()).rev().max_by_key(|chaser| machines[*chaser].edges.len());
        self.watch_files();
        self.recall_results();
        for warning in warnings {
            self.complain(warning);
        }
    }

    /// Opens any file that Chaselab knows, or a bundled name. A preset or values go to the selected chaser.
    pub fn open(&mut self, path: &Path) -> Result<()> {
        let selected = self.selected.ok_or_else(|| {
            Error::new("The stage has no chaser to take this").cure("Place one in the Level view first")
        });
        match open::open(path)? {
            Opened::Stage(loaded) => {
                let name = loaded.path.clone().unwrap_or_else(|| path.to_owned());
                self.replace_document(*loaded, true)?;
                self.settings.note_stage(name);
            }
            Opened::Recording(recording) => {
                // The sliders show the values that the run ended with.
                let mut stage = recording.run.setup.stage.clone();
                recording.run.script.edits.iter().try_for_each(|edit| stage.set(&edit.knob, edit.value))?;
                self.replace_document(Loaded::unsaved(stage), true)?;
                self.playback.show_recording(*recording);
            }
            Opened::Preset(_) if load::is_file(path) => self.give_preset_file(selected?, path)?,
            Opened::Preset(preset) => _ = self.give_preset(selected?, &path.to_string_lossy(), *preset),
            Opened::Level => {
                let keeps_tuning = self.stage().name == files::stem(path);
                let choices =
                    Choices { scale: keeps_tuning.then(|| self.stage().grid.cell_size), ..Choices::default() };
                let result = Ok(import::import(path, &choices)?);
                self.import = Some(Import { path: path.to_owned(), choices, result, keeps_tuning });
            }
            Opened::Trace => {
                let mut log = Log::read(trace::Reader::open(path)?)?;
                self.try_edit("Add the trace's chasers", |stage| log.take_roles(stage))?;
                if !self.stage().grid.contains(log.frames[0].player.position) {
                    self.complain(
                        "The trace starts off this map. Open the stage that it was logged on, then the trace.",
                    );
                }
                self.detour = None;
                self.playback.show(Run { log: Some(Arc::new(log)), ..Run::new(self.document.setup().clone()) });
            }
            Opened::Values(json) => self.take_values(selected?, &json, path)?,
        }
        if load::is_file(path) {
            self.settings.remember(path);
        }
        self.save_settings();
        Ok(())
    }

    pub fn give_preset_file(&mut self, chaser: usize, path: &Path) -> Result<()> {
        let key = self.give_preset(chaser, &self.key_for(path), load::preset(path)?);
        self.document.preset_files.insert(key, files::absolute(path));
        self.settings.remember_preset(path);
        self.watch_files();
        Ok(())
    }

    /// Goes back from a trace to the stage's own run.
    pub fn close_trace(&mut self) {
        self.playback.show(Run::new(self.document.setup().clone()));
    }

    fn take_values(&mut self, chaser: usize, json: &str, path: &Path) -> Result<()> {
        let old = self.stage().tuned_preset(chaser);
        let in_file = |error: Error| error.in_file(path.display());
        let mut new = old.clone();
        for warning in export::import_json(&mut new, json).map_err(in_file)? {
            self.complain(in_file(warning));
        }
        let changed: Vec<_> = new.params.iter().filter(|parameter| !old.params.contains(parameter)).collect();
        self.try_edit("Import values", |stage| {
            let key = stage.chasers[chaser].preset.clone();
            changed.iter().try_for_each(|parameter| stage.set_shared(&key, &parameter.name, parameter.value))
        })?;
        self.say(format!("Took {} for {}.", counted(changed.len(), "new value", "new values"), old.name));
        Ok(())
    }

    /// What the stage calls a preset file.
    pub(super) fn key_for(&self, path: &Path) -> String {
        let (files, file) = (&self.document.preset_files, files::absolute(path));
        if let Some((key, _)) = files.iter().find(|(_, known)| **known == file) {
            return key.clone();
        }
        let key = files::relative(path, files::folder_of(self.document.path.as_deref().unwrap_or(path)));
        // Files in two folders may share a name.
        if files.contains_key(&key) { file.display().to_string() } else { key }
    }

    pub(super) fn finish_import(&mut self) -> Result<()> {
        let Some(import) = self.import.take() else { return Ok(()) };
        let imported = import.result?;
        if !import.keeps_tuning {
            return self.replace_document(Loaded::unsaved(imported.stage), false);
        }
        if let Some(note) = imported.note_on_strays(self.stage()) {
            self.say(note);
        }
        self.try_edit("Import the level again", |stage| {
            *stage = imported.keeping_tuning_of(stage);
            Ok(())
        })
    }
}
