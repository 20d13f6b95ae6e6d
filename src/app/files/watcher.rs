//! Notices when any of some files changes on disk.

use crate::app::task::Waker;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, SystemTime};

/// Looking at a few files' dates costs nothing, and works for every kind of save and every kind of drive.
const LOOK_EVERY: Duration = Duration::from_millis(400);

/// When a file was last changed, and its length.
pub type Stamp = Option<(SystemTime, u64)>;

#[derive(Default)]
struct Shared {
    files: Mutex<Vec<(PathBuf, Stamp)>>,
    has_news: AtomicBool,
}

pub struct Watcher(Arc<Shared>);

pub fn stamp(path: &Path) -> Stamp {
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
