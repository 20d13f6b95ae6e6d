//! Keeps a copy of unsaved work, and offers it back after a crash.

use super::document::Document;
use crate::formats::load::{
    Loaded, {self},
};
use crate::support::error::Result;
use crate::support::text::Text;
use crate::support::{files, ron_layout, ron_text};
use crate::world::stage::native::StageFile;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{
    File, {self},
};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

const PAUSE: Duration = Duration::from_millis(700);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename = "Recovery")]
struct RecoveryFile {
    format: u32,
    path: Option<PathBuf>,
    preset_files: BTreeMap<String, PathBuf>,
    stage: StageFile,
}

pub struct Recovery {
    /// This window's copy. Each window has its own.
    file: Option<PathBuf>,
    /// Held while the window lives, which is how another tells a crash from a window that is still open.
    lock: Option<File>,
    /// What was last kept, and when.
    kept: Option<(u64, Instant)>,
}

impl Recovery {
    pub fn new(home: Option<&Path>) -> Self {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_nanos();
        Self {
            file: home.map(|home| home.join("recovery").join(format!("{now}-{}.ron", std::process::id()))),
            lock: None,
            kept: None,
        }
    }

    /// The newest copy that a window left behind.
    pub fn orphan(&self) -> Option<PathBuf> {
        let copies = fs::read_dir(self.file.as_ref()?.parent()?).ok()?.flatten().map(|entry| entry.path());
        let is_abandoned =
            |copy: &PathBuf| File::open(copy.with_extension("lock")).map_or(true, |lock| lock.try_lock().is_ok());
        copies.filter(|copy| files::extension(copy) == "ron").filter(is_abandoned).max()
    }

    pub fn read(copy: &Path) -> Result<Loaded> {
        let load = |file: RecoveryFile| {
            let stage = file.stage.into_stage(&mut load::bundled_preset)?;
            Ok(Loaded { stage, path: file.path, preset_files: file.preset_files, warnings: Vec::new() })
        };
        ron_text::read(&Text::read(copy)?.content, load).map_err(|error| error.in_file(copy.display()))
    }

    pub fn discard(copy: &Path) {
        let _ = [copy, &copy.with_extension("lock")].map(fs::remove_file);
    }

    /// Brings the copy up to date, or says how long it will wait before it does.
    pub fn keep(&mut self, document: &Document) -> Result<Option<Duration>> {
        let Some(path) = self.file.clone().filter(|_| document.is_unsaved()) else {
            self.clear();
            return Ok(None);
        };
        match self.kept {
            Some((revision, _)) if revision == document.revision => return Ok(None),
            Some((_, when)) if when.elapsed() < PAUSE => return Ok(Some(PAUSE.saturating_sub(when.elapsed()))),
            _ => self.kept = Some((document.revision, Instant::now())),
        }
        let stage = StageFile::new(document.stage(), |_, _| true);
        let text = ron_layout::write(
            "Recovery",
            &RecoveryFile {
                format: 1,
                path: document.path.clone(),
                preset_files: document.preset_files.clone(),
                stage,
            },
        );
        let written = files::make_folder(files::folder_of(&path)).and_then(|()| {
            self.lock = self
                .lock
                .take()
                .or_else(|| File::create(path.with_extension("lock")).ok().filter(|lock| lock.try_lock().is_ok()));
            files::write(&path, text)
        });
        if written.is_err() {
            // Said once is enough.
            self.file = None;
        }
        written
            .map(|()| None)
            .map_err(|error| error.cure("Unsaved work cannot be recovered after a crash, so save often"))
    }

    pub fn clear(&mut self) {
        if let Some(path) = self.file.as_ref().filter(|_| self.kept.take().is_some()) {
            self.lock = None;
            Self::discard(path);
        }
    }
}
