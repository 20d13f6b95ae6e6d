//! What is remembered from one launch to the next.

use super::Session;
use crate::analysis::overlay::Layer;
use crate::support::error::Result;
use crate::support::text::Text;
use crate::support::{files, ron_layout, ron_text};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

const FILE: &str = "settings.ron";
const MOST_RECENT: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    format: u32,
    /// Latest first.
    pub recent: Vec<PathBuf>,
    /// The stage to open next time: a path or a bundled name.
    pub last_stage: Option<PathBuf>,
    pub hidden_overlays: BTreeSet<Layer>,
    pub is_light: bool,
    pub has_seen_hint: bool,
    /// Of the window and its panels, in points.
    pub sizes: BTreeMap<String, f32>,
    pub export_folder: Option<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            format: 1,
            recent: Vec::new(),
            last_stage: None,
            hidden_overlays: BTreeSet::new(),
            is_light: false,
            has_seen_hint: false,
            sizes: BTreeMap::new(),
            export_folder: None,
        }
    }
}

/// `CHASELAB_HOME`, or the system's usual folder for a program's settings.
pub fn home() -> Option<PathBuf> {
    let usual = || Some(directories::ProjectDirs::from("", "", "Chaselab")?.config_dir().to_owned());
    std::env::var_os("CHASELAB_HOME").map(PathBuf::from).or_else(usual)
}

impl Settings {
    pub fn read(home: &Path) -> Result<Self> {
        let path = home.join(FILE);
        if !path.exists() {
            return Ok(Self::default());
        }
        let mut settings: Self =
            ron_text::read(&Text::read(&path)?.content, Ok).map_err(|error| error.in_file(path.display()))?;
        settings.sizes.retain(|_, size| (1.0..20_000.0).contains(size));
        Ok(settings)
    }

    pub fn remember(&mut self, path: &Path) {
        let path = files::absolute(path);
        self.recent.retain(|known| *known != path);
        self.recent.insert(0, path);
        self.recent.truncate(MOST_RECENT);
    }
}

impl Session {
    pub(super) fn load_settings(&mut self) {
        match self.home.as_deref().map(Settings::read) {
            Some(Ok(settings)) => self.settings = settings,
            Some(Err(error)) => self.complain(format!("The usual settings are used. {error}")),
            None => {}
        }
    }

    /// A failure is not worth a word: it would come up again on every change, and loses no work.
    pub fn save_settings(&self) {
        if let Some(home) = &self.home {
            let _ = files::make_folder(home)
                .and_then(|()| files::write(&home.join(FILE), ron_layout::write("Settings", &self.settings)));
        }
    }
}
