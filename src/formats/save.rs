//! Writes presets and stages over whatever the user had there, keeping their comments.

use super::text;
use crate::rules::{
    Preset, {self},
};
use crate::support::error::Result;
use crate::support::text::Text;
use crate::support::{files, ron_edit, ron_text};
use crate::world::stage::Stage;
use crate::world::stage::native::StageFile;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Saves `value` into the text at `model`, a file that holds an earlier version of it.
fn save<T: PartialEq>(
    path: &Path,
    model: Option<Text>,
    value: &T,
    read: impl Fn(&str) -> Option<T>,
    write: impl Fn(&T) -> String,
) -> Result<()> {
    let old = text_at(path).filter(|old| !old.content.trim().is_empty());
    let is_unreadable = old.as_ref().is_some_and(|old| read(&old.content).is_none());
    let (bytes, is_kept) = match &model {
        Some(model) => ron_edit::saved_over(model, value, read, write),
        None => (write(value).into_bytes(), false),
    };
    // A file with a slip in it may hold work that never got in here, and so may comments that could not be kept.
    if is_unreadable || !is_kept && old.is_some_and(|old| old.content.contains("//")) {
        files::set_aside(path)?;
    }
    files::write(path, bytes)
}

fn text_at(path: &Path) -> Option<Text> {
    path.is_file().then(|| Text::read(path).ok()).flatten()
}

/// `origin` is the file or bundled name that the preset was opened from. Its comments go along to a new file.
pub fn preset(path: &Path, preset: &Preset, origin: Option<&Path>) -> Result<()> {
    let bundled = |origin: &Path| rules::bundled::PRESETS.text(&origin.to_string_lossy()).map(Text::plain);
    let own = text_at(path)
        .filter(|text| origin.is_none() || Preset::from_ron(&text.content).is_ok_and(|old| old.name == preset.name));
    let model = own.or_else(|| origin.and_then(|origin| text_at(origin).or_else(|| bundled(origin))));
    save(path, model, preset, |text| Preset::from_ron(text).ok(), Preset::to_ron)
}

pub fn is_text_stage(path: &Path) -> bool {
    matches!(files::extension(path).as_str(), "txt" | "csv")
}

/// Presets in `preset_files` are named by their path from the new file. Others go inside it, unless they are bundled.
pub fn stage(path: &Path, stage: &Stage, preset_files: &BTreeMap<String, PathBuf>) -> Result<()> {
    if is_text_stage(path) {
        let old = text_at(path).filter(|old| !old.content.trim().is_empty());
        if old.as_ref().is_some_and(|old| text::read("", &old.content, &mut Vec::new()).is_err()) {
            files::set_aside(path)?;
        }
        let bytes = old
            .map_or_else(|| text::write(stage).into_bytes(), |old| old.encode(&text::write_over(&old.content, stage)));
        return files::write(path, bytes);
    }
    let mut stage = stage.clone();
    stage.presets.retain(|key, _| stage.chasers.iter().any(|chaser| chaser.preset == *key));
    for chaser in &mut stage.chasers {
        if let Some(file) = preset_files.get(&chaser.preset) {
            chaser.preset = files::relative(file, files::folder_of(path));
        }
    }
    let file = StageFile::new(&stage, |key, own| {
        !preset_files.contains_key(key) && rules::bundled::get(key).as_ref() != Some(own)
    });
    save(path, text_at(path), &file, |text| ron_text::read(text, Ok).ok(), StageFile::to_ron)
}
