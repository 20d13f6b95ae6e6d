//! Reads the selected chaser's script, and again whenever it changes on disk or a question is answered.

use crate::app::files::Watcher;
use crate::app::task::{Task, Waker};
use crate::formats::script::{Imported, import};
use crate::rules::source::{Answers, Source};
use crate::support::error::{Error, Result};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Default)]
pub struct ScriptWatch {
    /// The last good reading.
    pub read: Option<Arc<Imported>>,
    /// Why the latest one failed.
    pub problem: Option<Error>,
    /// Those that the preset has yet to be read with.
    pub answers: Option<Answers>,
    asked: Option<(PathBuf, Answers)>,
    watcher: Option<Watcher>,
    task: Option<Task<Result<Imported>>>,
}

impl ScriptWatch {
    pub fn is_working(&self) -> bool {
        self.task.is_some()
    }

    /// Returns a reading that has just come in.
    pub fn update(&mut self, source: Option<&Source>, wake: &Waker) -> Option<Arc<Imported>> {
        if source.and_then(|own| own.path.as_ref()) != self.asked.as_ref().map(|own| &own.0) {
            *self = Self::default();
        }
        let wanted = (source?.path.clone()?, self.answers.clone().unwrap_or(source?.answers.clone()));
        let watcher = self.watcher.get_or_insert_with(|| Watcher::new(wake.clone()));
        if watcher.has_news() || self.asked.as_ref() != Some(&wanted) {
            if self.read.is_none() {
                watcher.watch([wanted.0.clone()].into_iter());
            }
            self.asked = Some(wanted.clone());
            self.task = Some(Task::start(wake, move |_| import(&[wanted.0], &wanted.1)));
        }
        let result = self.task.as_ref()?.poll()?.flatten();
        (self.task, self.problem) = (None, result.as_ref().err().cloned());
        let imported = Arc::new(result.ok()?);
        let paths = |own: &Imported| own.material.files().map(|file| file.path.clone()).collect::<Vec<_>>();
        // Watching afresh would miss a change that came during the reading.
        if self.read.as_deref().map(paths) != Some(paths(&imported)) {
            watcher.watch(paths(&imported).into_iter());
        }
        (self.read, self.answers) = (Some(imported.clone()), None);
        Some(imported)
    }
}
