//! Opening and saving from the window, and the questions that keep work from being lost.

use super::document::Document;
use super::recovery::Recovery;
use super::{Balance, Insight, Session, level_edit};
use crate::export::{self, Format};
use crate::run::replay::{self, Log};
use crate::run::{Run, trace};
use crate::stage::import::{self, Choices, Imported};
use crate::stage::load::{self, Loaded};
use crate::stage::{Stage, text};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::words::counted;
use crate::workspace::open::{self, Opened};
use crate::workspace::save;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Something that would discard the open stage.
#[derive(Clone, Debug, PartialEq)]
pub enum Intent {
    Open(PathBuf),
    New,
    FinishImport,
    Quit,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Question {
    /// Yes discards the unsaved work and goes on.
    Discard(Intent),
    /// Yes takes what is on disk.
    Conflict(Box<Stage>),
    /// Yes opens the copy, and no deletes it.
    Recover(PathBuf),
    /// Yes saves in the text format, although it cannot hold these things.
    Lossy(PathBuf, Vec<String>),
}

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
    /// Does it now if nothing would be lost, and asks first otherwise.
    pub fn request(&mut self, intent: Intent) {
        let replaces_stage = match &intent {
            Intent::Open(path) => matches!(open::open(path), Ok(Opened::Stage(_) | Opened::Recording(_))),
            Intent::FinishImport => self.import.as_ref().is_some_and(|import| !import.keeps_tuning),
            Intent::New | Intent::Quit => true,
        };
        if replaces_stage && self.document.is_unsaved() {
            self.question = Some(Question::Discard(intent));
        } else {
            self.carry_out(intent);
        }
    }

    pub fn answer(&mut self, yes: bool) {
        match (self.question.take(), yes) {
            (Some(Question::Discard(intent)), true) => self.carry_out(intent),
            (Some(Question::Conflict(merged)), true) => self.take_from_disk(*merged),
            (Some(Question::Recover(copy)), true) => {
                let recovered = Recovery::read(&copy).and_then(|loaded| self.replace_document(loaded, false));
                // The old copy goes only once this window has made its own.
                let kept = recovered.and_then(|()| self.recovery.keep(&self.document));
                if self.report(kept).is_some() {
                    Recovery::discard(&copy);
                }
            }
            (Some(Question::Recover(copy)), false) => Recovery::discard(&copy),
            (Some(Question::Lossy(path, _)), true) => {
                let saved = save::stage(&path, self.stage(), &self.document.preset_files);
                if self.report(saved).is_some() {
                    self.watch_files();
                    self.say(format!("Saved {}. What it cannot hold is still unsaved.", path.display()));
                }
            }
            _ => {}
        }
    }

    fn carry_out(&mut self, intent: Intent) {
        let result = match intent {
            Intent::Open(path) => self.open(&path),
            Intent::New => {
                level_edit::blank_stage().and_then(|stage| self.replace_document(Loaded::unsaved(stage), true))
            }
            Intent::FinishImport => self.finish_import(),
            Intent::Quit => {
                self.document.saved = Some(self.stage().clone());
                self.recovery.clear();
                self.save_settings();
                self.should_close = true;
                Ok(())
            }
        };
        self.report(result);
    }

    fn replace_document(&mut self, loaded: Loaded, is_saved: bool) -> Result<()> {
        let warnings = loaded.warnings.clone();
        let revision = self.document.revision;
        self.document = Document::new(loaded)?;
        self.document.revision = revision + 1;
        self.document.saved = self.document.saved.take().filter(|_| is_saved);
        self.insight = Insight::default();
        self.balance = Balance::default();
        self.focus = None;
        self.probe = None;
        self.sync = None;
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
        for warning in warnings.iter() {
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
                self.settings.last_stage = Some(name);
            }
            Opened::Recording(recording) => {
                // The sliders show the values that the run ended with.
                let mut stage = recording.run.setup.stage.clone();
                recording.run.script.edits.iter().try_for_each(|edit| stage.set(&edit.knob, edit.value))?;
                self.replace_document(Loaded::unsaved(stage), true)?;
                self.playback.show_recording(*recording);
            }
            Opened::Preset(preset) if load::is_file(path) => {
                let key = self.give_preset(selected?, &self.key_for(path), *preset);
                self.document.preset_files.insert(key, files::absolute(path));
                self.watch_files();
            }
            Opened::Preset(preset) => _ = self.give_preset(selected?, &path.to_string_lossy(), *preset),
            Opened::Level => {
                let keeps_tuning = self.stage().name == files::stem(path);
                let result = Ok(import::import(path, &Choices::default())?);
                self.import = Some(Import { path: path.to_owned(), choices: Choices::default(), result, keeps_tuning });
            }
            Opened::Trace => {
                let log = Log::read(trace::Reader::open(path)?)?;
                self.try_edit("Take the trace's cast", |stage| replay::cast(stage, &log.names))?;
                if !self.stage().grid.contains(log.frames[0].player.position) {
                    self.complain(
                        "The trace starts off this map. Open the stage that it was logged on, then the trace.",
                    );
                }
                self.probe = None;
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
    fn key_for(&self, path: &Path) -> String {
        let known = self.document.preset_files.iter().find(|(_, file)| **file == files::absolute(path));
        let folder = files::folder_of(self.document.path.as_deref().unwrap_or(path));
        known.map_or_else(|| files::relative(path, folder), |(key, _)| key.clone())
    }

    fn finish_import(&mut self) -> Result<()> {
        let Some(import) = self.import.take() else { return Ok(()) };
        let imported = import.result?;
        if !import.keeps_tuning {
            return self.replace_document(Loaded::unsaved(imported.stage), false);
        }
        self.try_edit("Import the level again", |stage| {
            *stage = imported.keeping_tuning_of(stage);
            Ok(())
        })
    }

    /// Saves the stage, and the changed presets that have files of their own. Returns whether nothing is left unsaved.
    pub fn save_stage(&mut self, path: &Path) -> Result<bool> {
        let losses = if save::is_text_stage(path) { text::losses(self.stage()) } else { Vec::new() };
        if !losses.is_empty() {
            self.question = Some(Question::Lossy(path.to_owned(), losses));
            return Ok(false);
        }
        let stage = self.stage();
        let preset_files = &self.document.preset_files;
        let is_changed = |key: &String, file: &Path| {
            stage.presets.get(key).is_some_and(|own| load::preset(file).ok().as_ref() != Some(own))
        };
        let mut in_use = preset_files
            .iter()
            .filter(|(key, file)| stage.chasers.iter().any(|chaser| chaser.preset == **key) && is_changed(key, file));
        in_use
            .try_for_each(|(key, file)| save::preset(file, &stage.presets[key], None))
            .and_then(|()| save::stage(path, stage, preset_files))?;
        (self.document.path, self.document.saved) = (Some(files::absolute(path)), Some(self.stage().clone()));
        self.settings.last_stage.clone_from(&self.document.path);
        self.after_saving(path);
        Ok(true)
    }

    fn after_saving(&mut self, path: &Path) {
        self.watch_files();
        self.settings.remember(path);
        self.save_settings();
        self.say(format!("Saved {}", path.display()));
    }

    /// Saves a chaser's preset with its values. From then on it, and those tuned like it, use that file.
    pub fn save_preset(&mut self, chaser: usize, path: &Path) -> Result<()> {
        let Some(old) = self.stage().chasers.get(chaser).map(|chaser| chaser.preset.clone()) else { return Ok(()) };
        let preset = self.stage().tuned_preset(chaser);
        let key = self.key_for(path);
        let origin = self.document.preset_files.get(&old).cloned().unwrap_or_else(|| PathBuf::from(&old));
        save::preset(path, &preset, Some(&origin))?;
        self.document.rename_original(&old, &key);
        self.document.preset_files.insert(key.clone(), files::absolute(path));
        self.document.end_gesture();
        self.try_edit("Use the saved preset", |stage| {
            let alike: Vec<usize> = (0..stage.chasers.len())
                .filter(|other| stage.chasers[*other].preset == old && stage.tuned_preset(*other) == preset)
                .collect();
            stage.replace_preset(&key, preset.clone());
            for other in alike {
                stage.give_preset(other, &key, Arc::new(preset.clone()));
            }
            Ok(())
        })?;
        if let Some(saved) = self.document.saved.as_mut().filter(|saved| saved.presets.contains_key(&key)) {
            saved.replace_preset(&key, preset);
        }
        self.after_saving(path);
        Ok(())
    }

    pub fn save_recording(&mut self, path: &Path) -> Result<()> {
        if self.playback.run().log.is_some() {
            return Err(Error::new("A trace is already a record of its run").cure("Share the trace with its stage"));
        }
        files::write(path, self.playback.recording().to_ron())?;
        self.after_saving(path);
        Ok(())
    }

    pub fn export(&mut self, chaser: usize, format: Format, target: &Path) -> Result<Vec<PathBuf>> {
        let preset = self.stage().tuned_preset(chaser);
        let original = self.document.original_preset(chaser);
        let written = match format {
            Format::Ron => self.save_preset(chaser, target).map(|()| vec![target.to_owned()])?,
            _ => export::write(format, &preset, &original, target)?,
        };
        self.settings.export_folder = Some(files::folder_of(&files::absolute(target)).to_owned());
        self.say(format!("Exported to {}", target.display()));
        Ok(written)
    }
}
