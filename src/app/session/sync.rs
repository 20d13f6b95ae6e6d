//! Rewrites an exported JSON file whenever one chaser's values change.

use super::Session;
use crate::formats::export;
use crate::support::files;
use std::path::PathBuf;

pub struct Sync {
    /// By name, which outlives changes to the cast.
    chaser: String,
    /// Another preset's keys mean nothing to the game's script.
    preset: String,
    path: PathBuf,
    written: String,
}

impl Session {
    pub fn start_sync(&mut self, chaser: usize, path: PathBuf) {
        let stage = self.stage();
        let (chaser, preset) = (stage.chasers[chaser].name.clone(), stage.preset_of(chaser).name.clone());
        self.sync = Some(Sync { chaser, preset, path, written: String::new() });
    }

    pub fn stop_sync(&mut self) {
        self.sync = None;
    }

    pub fn synced_chaser(&self) -> Option<usize> {
        let (sync, stage) = (self.sync.as_ref()?, self.stage());
        let chaser = stage.chasers.iter().position(|chaser| chaser.name == sync.chaser)?;
        (stage.preset_of(chaser).name == sync.preset).then_some(chaser)
    }

    pub(super) fn keep_in_sync(&mut self) {
        let json = self.synced_chaser().map(|chaser| export::to_json(&self.stage().tuned_preset(chaser)));
        let Some(mut sync) = self.sync.take() else { return };
        let Some(json) = json else {
            let (path, Sync { chaser, preset, .. }) = (sync.path.display(), &sync);
            return self.complain(format!(
                "{path} is no longer kept in sync, since no {preset} is called {chaser} now. Turn it on again under Export."
            ));
        };
        if json == sync.written || self.report(files::write(&sync.path, &json)).is_some() {
            sync.written = json;
            self.sync = Some(sync);
        }
    }
}
