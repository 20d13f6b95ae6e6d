//! Finds a stage or a preset by path or bundled name, along with the presets that a stage names.

use super::text;
use crate::rules::{
    Effect, Preset, {self},
};
use crate::support::error::{Error, Result, unknown};
use crate::support::text::Text;
use crate::support::{files, ron_text};
use crate::world::stage::{Stage, bundled, native};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// A stage, and where its parts came from.
#[derive(Clone, Debug)]
pub struct Loaded {
    pub stage: Stage,
    /// `None` for a bundled stage.
    pub path: Option<PathBuf>,
    /// The files of those presets that have one.
    pub preset_files: BTreeMap<String, PathBuf>,
    pub warnings: Vec<Error>,
}

impl Loaded {
    pub fn unsaved(stage: Stage) -> Self {
        Self { stage, path: None, preset_files: BTreeMap::new(), warnings: Vec::new() }
    }

    pub fn respell_preset(&mut self, old: &str, new: &str) {
        if let Some(file) = self.preset_files.remove(old) {
            self.preset_files.insert(new.to_owned(), file);
        }
        if let Some(preset) = self.stage.presets.remove(old) {
            self.stage.presets.insert(new.to_owned(), preset);
        }
        for chaser in self.stage.chasers.iter_mut().filter(|chaser| chaser.preset == old) {
            new.clone_into(&mut chaser.preset);
        }
    }
}

/// A file wins over a bundled name, but a folder that happens to share the name does not.
pub fn is_file(name: &Path) -> bool {
    name.exists() && !name.is_dir()
}

fn missing<'a>(what: &str, name: &Path, bundled: impl Iterator<Item = &'a str>) -> Error {
    if name.extension().is_some() || name.is_absolute() || name.is_dir() {
        return files::open(name, 0)
            .err()
            .unwrap_or_else(|| Error::new("Cannot read this file").in_file(name.display()));
    }
    unknown(&format!("file or bundled {what}"), &name.to_string_lossy(), bundled)
}

pub fn stage(name: &Path) -> Result<Loaded> {
    if is_file(name) {
        return stage_from_text(name, &Text::read(name)?.content);
    }
    let text =
        bundled::STAGES.text(&name.to_string_lossy()).ok_or_else(|| missing("stage", name, bundled::STAGES.names()))?;
    native::read(text, &mut bundled_preset).map(Loaded::unsaved)
}

pub fn stage_from_text(path: &Path, content: &str) -> Result<Loaded> {
    let mut preset_files = BTreeMap::new();
    let mut warnings = Vec::new();
    let is_native = !text::has_directives(content)
        && (files::extension(path) == "ron" || ron_text::opening_word(content).is_some());
    let mut find = |key: &str| {
        let file = files::folder_of(path).join(key.replace('\\', "/"));
        if Path::new(key).extension().is_none() {
            return bundled_preset(key);
        }
        if !is_file(&file) {
            let error = Error::new(format!("The preset file {} is missing", file.display()));
            return Err(error.cure("A stage finds its presets from its own folder, so keep them together"));
        }
        preset_files.insert(key.to_owned(), files::absolute(&file));
        preset(&file)
    };
    let stage = if is_native {
        native::read(content, &mut find)
    } else {
        text::read(&files::stem(path), content, &mut warnings)
    };
    let in_file = |error: Error| error.in_file(path.display());
    let warnings: Vec<Error> = warnings.into_iter().map(in_file).collect();
    let stage = stage.map_err(in_file)?;
    Ok(Loaded { stage, path: Some(files::absolute(path)), preset_files, warnings })
}

pub fn preset(name: &Path) -> Result<Preset> {
    if is_file(name) {
        return Preset::from_ron(&Text::read(name)?.content).map_err(|error| error.in_file(name.display()));
    }
    rules::bundled::get(&name.to_string_lossy()).ok_or_else(|| missing("preset", name, rules::bundled::PRESETS.names()))
}

impl Stage {
    /// The preset for a chaser that the tool places by itself: the guard with its stale timer mended, so that a new
    /// stage starts with no finding. Returns its key.
    pub fn hold_starter_preset(&mut self) -> Result<&'static str> {
        const KEY: &str = "my_guard";
        let mut guard = bundled_preset("guard")?;
        guard.states[0].leave_before[0].then.push(Effect::Reset("unseen_for".to_owned()));
        self.presets.entry(KEY.to_owned()).or_insert(Arc::new(guard));
        Ok(KEY)
    }

    /// Takes on the bundled preset called `key`, unless the stage holds one by that name.
    pub fn hold_preset(&mut self, key: &str) -> Result<()> {
        if !self.presets.contains_key(key) {
            self.presets.insert(key.to_owned(), Arc::new(bundled_preset(key)?));
        }
        Ok(())
    }
}

pub fn bundled_preset(key: &str) -> Result<Preset> {
    rules::bundled::get(key).ok_or_else(|| unknown("bundled preset", key, rules::bundled::PRESETS.names()))
}
