//! Gives a chaser the rules of a script, and keeps them in step with it.

use super::parts::Session;
use crate::app::change::Change;
use crate::formats::script::Imported;
use crate::rules::Preset;
use crate::rules::edit::{reread, with_tuning_of};
use crate::rules::source::Source;
use crate::support::error::Result;
use crate::support::files;
use crate::support::words::listed;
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
        let enemy = &material.answers.enemy;
        let is_same = |source: &&Source| source.path == path && (enemy.is_none() || source.answers.enemy == *enemy);
        if let Some(source) = self.stage().preset_of(chaser).source.as_ref().filter(is_same) {
            // With the answers that the designer has given.
            let read = self.jobs.script.read.as_ref().map_or(preset, |read| read.preset.clone());
            let old = self.stage().preset_of(chaser);
            if source.was_read_as(&old.bare_rules()) {
                self.notices.say("This chaser has that script, and follows it as it changes.");
                return Ok(());
            }
            let mut stage = self.stage().clone();
            stage.replace_preset(&self.stage().chasers[chaser].preset, with_tuning_of(old, read));
            self.change_whole_run(Change::Whole("Take the script's rules", Box::new(stage)))?;
            self.notices
                .remark(vec!["The script's rules have replaced those edited here. Undo brings yours back.".to_owned()]);
            return Ok(());
        }
        preset.source.iter_mut().for_each(|source| source.path.clone_from(&path));
        let mut stage = self.stage().clone();
        let alike = stage.users_of(&stage.chasers[chaser].preset);
        let names = listed(alike.iter().map(|id| stage.chasers[*id].name.clone()).collect());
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
        let (mut stage, name) = (stage.clone(), imported.material.scripts[0].name());
        let Some(new) = reread(old, imported.preset.clone()) else {
            let choice = "Yours stay as they are. Open the script to take its rules in place of yours.";
            self.notices
                .remark(vec![format!("The rules in {name} have changed, and so have the rules here. {choice}")]);
            return Ok(());
        };
        stage.replace_preset(key, new);
        self.playback.pause();
        self.change_whole_run(Change::Whole("Read the script again", Box::new(stage)))?;
        self.notices.say(format!("Read {name} again. Your answers, tuned values and edits are kept."));
        Ok(())
    }

    /// What a list of changes starts from. A rule counts as changed until the script has it too.
    pub fn original_preset(&self, chaser: ChaserId) -> Preset {
        let own = self.stage().preset_of(chaser).source.as_ref();
        let read = self.jobs.script.read.as_ref().map(|read| &read.preset);
        let is_own =
            |read: &&Preset| own.zip(read.source.as_ref()).is_some_and(|(own, read)| own.is_same_reading(read));
        read.filter(is_own).cloned().unwrap_or_else(|| self.document.original_preset(chaser))
    }
}
