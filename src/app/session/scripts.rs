//! Gives a chaser the rules of a script, and keeps them in step with it.

use super::parts::Session;
use crate::app::change::Change;
use crate::formats::script::Imported;
use crate::rules::edit::reread;
use crate::support::error::Result;
use crate::support::files;
use crate::support::words::some_of;
use crate::world::stage::ChaserId;
use std::sync::Arc;

impl Session {
    /// All who shared the chaser's preset take it. It lives in the stage, so that no save can reach the script.
    pub(super) fn take_script(
        &mut self,
        chaser: ChaserId,
        Imported { mut preset, material, .. }: Imported,
    ) -> Result<()> {
        let path = Some(files::absolute(&material.scripts[0].path));
        if self.stage().preset_of(chaser).source.as_ref().is_some_and(|source| source.path == path) {
            self.notices.say("This chaser has that script, and follows it as it changes.");
            return Ok(());
        }
        preset.source.iter_mut().for_each(|source| source.path.clone_from(&path));
        let mut stage = self.stage().clone();
        let alike = stage.users_of(&stage.chasers[chaser].preset);
        let names = some_of(alike.iter().map(|id| stage.chasers[*id].name.clone()).collect());
        let news = format!("{} It now drives {names}.", preset.doc);
        let (key, preset) = (stage.key_for(&preset.name, &preset), Arc::new(preset));
        alike.into_iter().for_each(|id| stage.give_preset(id, &key, preset.clone()));
        self.change_whole_run(Change::Whole("Use the script", Box::new(stage)))?;
        self.notices.say(news);
        Ok(())
    }

    pub(super) fn follow_script(&mut self) -> Result<()> {
        let stage = self.document.stage();
        let old = self.selection.chaser.map(|chaser| (&stage.chasers[chaser].preset, stage.preset_of(chaser)));
        let source = old.and_then(|(_, preset)| preset.source.as_ref());
        let wanted = source.and_then(|source| Some((source.path.as_deref()?, &source.answers)));
        let Some(((key, old), Ok(imported))) = old.zip(self.jobs.script.update(wanted, &self.jobs.wake)) else {
            return Ok(());
        };
        if source.zip(imported.preset.source.as_ref()).is_some_and(|(old, new)| old.is_same_reading(new)) {
            return Ok(());
        }
        let mut stage = stage.clone();
        stage.replace_preset(key, reread(old, imported.preset.clone()));
        self.playback.pause();
        self.change_whole_run(Change::Whole("Read the script again", Box::new(stage)))?;
        self.notices.say(format!(
            "Read {} again. Your answers and tuned values are kept.",
            imported.material.scripts[0].name()
        ));
        Ok(())
    }
}
