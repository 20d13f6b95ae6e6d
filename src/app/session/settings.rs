//! What is remembered from one launch to the next.

use super::Session;
use crate::analysis::overlay::Layer;
use crate::formats::export::Format;
use crate::support::error::Result;
use crate::support::text::Text;
use crate::support::{files, ron_layout, ron_text};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

const FILE: &str = "settings.ron";
const MOST_RECENT: usize = 8;
const MOST_PRESETS: usize = 12;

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
    /// Latest first.
    pub exports: Vec<LastExport>,
    /// The user's own stage that was open last.
    pub own_stage: Option<PathBuf>,
    /// Preset files that were opened or saved, latest first.
    pub presets: Vec<PathBuf>,
    pub text_scale: f32,
}

/// Where a preset, by its name, last went in one format.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LastExport {
    pub preset: String,
    pub format: Format,
    pub target: PathBuf,
}

pub const TEXT_SCALES: RangeInclusive<f32> = 0.7..=2.5;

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
            exports: Vec::new(),
            own_stage: None,
            presets: Vec::new(),
            text_scale: 1.0,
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
        if !TEXT_SCALES.contains(&settings.text_scale) {
            settings.text_scale = 1.0;
        }
        Ok(settings)
    }

    pub fn remember(&mut self, path: &Path) {
        put_first(&mut self.recent, files::absolute(path), MOST_RECENT);
    }

    pub fn remember_preset(&mut self, path: &Path) {
        put_first(&mut self.presets, files::absolute(path), MOST_PRESETS);
    }

    pub fn remember_export(&mut self, export: LastExport) {
        self.exports.retain(|old| (&old.preset, old.format) != (&export.preset, export.format));
        put_first(&mut self.exports, export, MOST_PRESETS);
    }

    /// `name` is a whole path, or a bundled name.
    pub fn note_stage(&mut self, name: PathBuf) {
        if name.is_absolute() {
            self.own_stage = Some(name.clone());
        }
        self.last_stage = Some(name);
    }
}

fn put_first<T: PartialEq>(list: &mut Vec<T>, item: T, most: usize) {
    list.retain(|known| *known != item);
    list.insert(0, item);
    list.truncate(most);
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
