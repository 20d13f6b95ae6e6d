//! Takes an imported level into the stage, and keeps the stage in step with it.

use super::parts::Session;
use crate::app::change::Change;
use crate::formats::import::{self, Imported};
use crate::formats::load::Loaded;
use crate::rules::Preset;
use crate::support::error::Result;
use crate::world::stage::Stage;
use std::sync::Arc;

impl Session {
    pub(super) fn finish_import(&mut self) -> Result<()> {
        let script = self.script_to_carry().map(Arc::new);
        let Some(import) = self.jobs.import.take() else { return Ok(()) };
        match import.keeps_tuning {
            true => self.take_level(&import.result?, "Import the level again"),
            false => self.start_on_level(import.result?.stage, script),
        }
    }

    /// Whoever brings a script and then a level means the one to play on the other.
    pub fn script_to_carry(&self) -> Option<Preset> {
        // A scene brings its own.
        let level = self.jobs.import.as_ref().filter(|level| !import::is_scene(&level.path))?;
        level.result.as_ref().ok().filter(|level| !level.stage.chasers.is_empty())?;
        self.selection.chaser.map(|id| self.stage().tuned_preset(id)).filter(|own| own.source.is_some())
    }

    fn start_on_level(&mut self, mut stage: Stage, script: Option<Arc<Preset>>) -> Result<()> {
        let mut news = Vec::new();
        if let Some(script) = script {
            stage.presets.clear();
            let key = stage.key_for(&script.name, &script);
            stage.chasers.indices().for_each(|id| stage.give_preset(id, &key, script.clone()));
            news.push(format!("Its chasers play by your script {}, as you have tuned it.", script.name));
        }
        if stage.chasers.iter().any(|chaser| !chaser.route.is_empty()) {
            news.push("Each patrol starts partway along its route, unless you untick Stagger under Round.".to_owned());
        }
        self.replace_stage(&Loaded::unsaved(stage), false)?;
        if !news.is_empty() {
            self.notices.say(news.join(" "));
        }
        Ok(())
    }

    fn take_level(&mut self, imported: &Imported, what: &'static str) -> Result<()> {
        self.notices.remark(Vec::from_iter(imported.note_on_strays(self.stage())));
        self.change_whole_run(Change::Whole(what, Box::new(imported.keeping_tuning_of(self.stage()))))
    }

    pub(super) fn follow_level(&mut self) -> Result<()> {
        let stage = self.document.stage();
        let wanted = stage.source.as_ref().map(|source| (source.file.as_path(), &source.choices));
        let Some((old, read)) = stage.source.clone().zip(self.jobs.level.update(wanted, &self.jobs.wake)) else {
            return Ok(());
        };
        let name = old.file.file_name().unwrap_or_default().display();
        let mut imported = match read {
            Ok(imported) => Imported::clone(&imported),
            Err(_) if !old.file.exists() => {
                return self.stay(format!("{name} is no longer there, so its art is not shown."));
            }
            Err(error) => return self.stay(error.to_string()),
        };
        let Some(new) = imported
            .stage
            .source
            .as_ref()
            .filter(|new| (&new.walls_digest, &new.cast_digest) != (&old.walls_digest, &old.cast_digest))
        else {
            return Ok(());
        };
        if let Some(question) = &imported.question {
            return self.stay(format!("{name} has changed. {question} Open it to choose."));
        } else if new.walls_digest != old.walls_digest && stage.grid.digest() != old.walls_digest {
            return self.stay(format!(
                "{name} has changed, and so have the walls here. Open it to take its walls in place of yours."
            ));
        }
        let has_same_walls = new.walls_digest == old.walls_digest;
        let has_same_frame =
            (imported.stage.grid.origin, imported.stage.grid.cell_size) == (stage.grid.origin, stage.grid.cell_size);
        let is_scene = import::is_scene(&old.file);
        if !is_scene {
            imported.stage.set_tile_size(stage.tile_size());
        }
        if has_same_walls && (has_same_frame || !is_scene) {
            imported.stage.grid = stage.grid.clone();
        }
        self.take_level(&imported, "Follow the level")?;
        self.notices.say(format!("Read {name} again. Your tuning is kept."));
        self.notices.remark(imported.doubts);
        Ok(())
    }

    /// A level that cannot be followed is no failure.
    fn stay(&mut self, why: String) -> Result<()> {
        self.notices.remark(vec![format!("{why} The stage stays as it is.")]);
        Ok(())
    }
}
