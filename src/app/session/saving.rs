//! Saving and exporting from the window.

use super::settings::LastExport;
use super::{Question, Session};
use crate::formats::export::{
    Format, {self},
};
use crate::formats::load::{self};
use crate::formats::{save, text};
use crate::support::error::{Error, Result};
use crate::support::files;
use std::path::{Path, PathBuf};
use std::sync::Arc;

impl Session {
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
            // A file that is broken is being edited elsewhere, so it counts as what it last held.
            let last_held = || self.on_disk.as_ref()?.presets.get(key).filter(|_| file.exists()).cloned();
            stage.presets.get(key).cloned() != load::preset(file).ok().map(Arc::new).or_else(last_held)
        };
        let mut in_use = preset_files
            .iter()
            .filter(|(key, file)| stage.chasers.iter().any(|chaser| chaser.preset == **key) && is_changed(key, file));
        in_use
            .try_for_each(|(key, file)| save::preset(file, &stage.presets[key], None))
            .and_then(|()| save::stage(path, stage, preset_files))?;
        (self.document.path, self.document.saved) = (Some(files::absolute(path)), Some(self.stage().clone()));
        self.settings.note_stage(files::absolute(path));
        // Under the stage's name as it is now.
        if self.balance.tuned.is_some() || self.balance.difficulties.is_some() {
            let kept = self.keep_results();
            self.report(kept);
        }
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
        self.settings.remember_preset(path);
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
        self.settings.remember_export(LastExport { preset: preset.name, format, target: files::absolute(target) });
        self.save_settings();
        self.say(format!("Exported to {}", target.display()));
        Ok(written)
    }
}
