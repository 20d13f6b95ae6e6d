//! Notices when an open file changes on disk, and reloads it.

use super::task::Waker;
use super::{NoticeKind, Question, Session};
use crate::formats::load::{
    Loaded, {self},
};
use crate::rules::Preset;
use crate::support::error::Result;
use crate::world::stage::Stage;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

/// Looking at a few files' dates costs nothing, and works for every kind of save and every kind of drive.
const LOOK_EVERY: Duration = Duration::from_millis(400);

type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
struct Shared {
    files: Mutex<Vec<(PathBuf, Stamp)>>,
    has_news: AtomicBool,
}

pub struct Watcher(Arc<Shared>);

fn stamp(path: &Path) -> Stamp {
    std::fs::metadata(path).ok().and_then(|file| Some((file.modified().ok()?, file.len())))
}

impl Watcher {
    pub fn new(wake: Waker) -> Self {
        let shared = Arc::new(Shared::default());
        let weak = Arc::downgrade(&shared);
        std::thread::spawn(move || {
            let mut is_settling = false;
            while let Some(shared) = weak.upgrade() {
                let mut files = shared.files.lock().unwrap_or_else(PoisonError::into_inner);
                let changes = files
                    .iter_mut()
                    .map(|(path, known)| std::mem::replace(known, stamp(path)) != *known)
                    .filter(|changed| *changed)
                    .count();
                // One quiet look later, so that a file is not read half written.
                if std::mem::replace(&mut is_settling, changes > 0) && changes == 0 {
                    shared.has_news.store(true, Relaxed);
                    wake();
                }
                drop(files);
                drop(shared);
                std::thread::sleep(LOOK_EVERY);
            }
        });
        Self(shared)
    }

    pub fn watch(&self, paths: impl Iterator<Item = PathBuf>) {
        *self.0.files.lock().unwrap_or_else(PoisonError::into_inner) =
            paths.map(|path| (stamp(&path), path)).map(|(stamp, path)| (path, stamp)).collect();
    }

    pub fn has_news(&self) -> bool {
        self.0.has_news.swap(false, Relaxed)
    }
}

impl Session {
    /// The stage as the disk now has it. One with no file of its own changes only in its presets.
    fn read_disk(&self, saved: &Stage) -> Result<Loaded> {
        let mut loaded = match &self.document.path {
            Some(path) => load::stage(path)?,
            None => Loaded::unsaved(saved.clone()),
        };
        for (key, file) in &self.document.preset_files {
            // A stage saved in another folder spells the way to the same file differently.
            let spelling = loaded.preset_files.iter().find(|(other, known)| *other != key && *known == file);
            if let Some(other) = spelling.map(|(other, _)| other.clone()) {
                loaded.respell_preset(&other, key);
            }
            if !loaded.preset_files.contains_key(key) && self.stage().chasers.iter().any(|chaser| chaser.preset == *key)
            {
                loaded.stage.replace_preset(key, load::preset(file)?);
            }
        }
        Ok(loaded)
    }

    pub(super) fn watch_files(&mut self) {
        self.watcher.watch(self.document.path.iter().chain(self.document.preset_files.values()).cloned());
        let saved = self.document.saved.clone().unwrap_or_else(|| self.stage().clone());
        // While a file is broken, what it last held is still the thing to compare with once it is mended.
        self.on_disk = self.read_disk(&saved).map(|loaded| loaded.stage).ok().or(self.on_disk.take()).or(Some(saved));
    }

    pub fn check_disk(&mut self) {
        let Some(before) = self.on_disk.clone() else { return };
        let now = match self.read_disk(&before) {
            Ok(loaded) => loaded,
            Err(error) => {
                return self.notify(NoticeKind::BrokenFile, format!("{error} The last good version keeps running."));
            }
        };
        self.notices.retain(|notice| notice.kind != NoticeKind::BrokenFile);
        if now.stage == before {
            return;
        }
        // Only the parts that changed on disk are taken, so unsaved work in the others is no conflict.
        let bare = |stage: &Stage| Stage { presets: Default::default(), seed: 0, ..stage.clone() };
        let saved = self.document.saved.as_ref().unwrap_or(&before);
        let changed: Vec<&String> =
            now.stage.presets.keys().filter(|key| now.stage.presets.get(*key) != before.presets.get(*key)).collect();
        let is_level_changed = bare(&now.stage) != bare(&before);
        let conflicts = is_level_changed && bare(self.stage()) != bare(saved)
            || changed.iter().any(|key| {
                before.presets.contains_key(*key) && self.stage().presets.get(*key) != before.presets.get(*key)
            });
        let mut merged = if is_level_changed {
            Stage { presets: self.stage().presets.clone(), ..now.stage.clone() }
        } else {
            self.stage().clone()
        };
        let mut now_saved = if is_level_changed { now.stage.clone() } else { saved.clone() };
        for key in changed {
            let preset = Preset::clone(&now.stage.presets[key]);
            merged.replace_preset(key, preset.clone());
            now_saved.replace_preset(key, preset);
        }
        self.document.saved = self.document.saved.as_ref().map(|_| now_saved);
        self.document.preset_files.extend(now.preset_files);
        self.watch_files();
        if conflicts {
            self.question = Some(Question::Conflict(Box::new(merged)));
        } else {
            self.take_from_disk(merged);
        }
    }

    pub(super) fn take_from_disk(&mut self, merged: Stage) {
        self.document.end_gesture();
        let reloaded = self.try_edit("Reload from disk", |stage| {
            *stage = merged;
            Ok(())
        });
        self.document.end_gesture();
        if self.report(reloaded).is_some() {
            self.say("Reloaded, since the file changed on disk.");
        }
    }
}
