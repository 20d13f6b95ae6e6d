//! The questions that keep work from being lost, and what their answers do.

use super::Session;
use super::recovery::Recovery;
use crate::app::open::{
    Opened, {self},
};
use crate::formats::load::Loaded;
use crate::formats::save;
use crate::world::stage::{Stage, level_edit};
use std::path::PathBuf;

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
}
