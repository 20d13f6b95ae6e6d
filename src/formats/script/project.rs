//! Finds the files that belong with a script: its `.meta`, the classes that it names, and a prefab or scene that has it.

use super::calls::PLAYER;
use super::syntax::{Class, Expression, all_expressions};
use super::value::mentions;
use super::{csharp, gdscript};
use crate::support::error::{Error, Result};
use crate::support::text::Text;
use crate::support::words::loosely;
use crate::support::{files, limits};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

const MOST_FILES: usize = 50_000;
/// Folders that an engine fills by itself.
const SKIPPED: [&str; 6] = ["Library", "Temp", "Packages", "obj", "addons", "Plugins"];

#[derive(Clone)]
pub struct File {
    pub path: PathBuf,
    pub text: String,
}

pub fn is_script(path: &Path) -> bool {
    matches!(files::extension(path).as_str(), "cs" | "gd")
}

/// Whether a folder is an engine's project, or has scripts in it.
pub fn is_project(folder: &Path) -> bool {
    let is_sign = |path: PathBuf| is_script(&path) || path.ends_with("project.godot") || path.ends_with("Assets");
    folder.ends_with("Assets") || folder.read_dir().into_iter().flatten().flatten().any(|entry| is_sign(entry.path()))
}

pub fn is_scene(path: &Path) -> bool {
    matches!(files::extension(path).as_str(), "prefab" | "unity" | "tscn")
}

impl File {
    pub fn read(path: &Path) -> Result<Self> {
        let bytes = files::read(path, if is_scene(path) { limits::DOCUMENT_BYTES } else { limits::SCRIPT_BYTES })?;
        Ok(Self {
            path: path.to_owned(),
            text: Text::decode(&bytes).map_err(|error| error.in_file(path.display()))?.content,
        })
    }

    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into_owned()
    }

    pub(super) fn classes(&self, position: usize) -> Result<Vec<Class>> {
        let lowered = match files::extension(&self.path).as_str() {
            "gd" => gdscript::lower(&self.text, position, &files::stem(&self.path)),
            _ => csharp::lower(&self.text, position),
        };
        lowered.map_err(|error| error.in_file(self.path.display()))
    }
}

/// The scripts and scenes in a folder and those inside it, in the order of their paths.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let is_own = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() == 0 || !name.starts_with('.') && !SKIPPED.contains(&&*name)
    };
    let entries: Vec<_> = walkdir::WalkDir::new(folder)
        .sort_by_file_name()
        .into_iter()
        .filter_entry(is_own)
        .flatten()
        .take(MOST_FILES + 1)
        .collect();
    if entries.len() > MOST_FILES {
        let error = Error::new(format!("This folder holds more files than the limit of {MOST_FILES}"));
        return Err(error.cure("Give the script and its prefab or scene by name").in_file(folder.display()));
    }
    Ok(entries.into_iter().map(walkdir::DirEntry::into_path).filter(|path| is_script(path) || is_scene(path)).collect())
}

/// Those of the project that a script is in, or else of its own folder alone.
pub fn files_near(script: &Path) -> Result<Vec<PathBuf>> {
    let script = files::absolute(script);
    let is_root = |folder: &&Path| {
        folder.join("project.godot").is_file() || folder.file_name().is_some_and(|name| name == "Assets")
    };
    match script.ancestors().skip(1).find(is_root) {
        Some(root) => files_under(root),
        None => {
            let mut beside: Vec<PathBuf> = files::folder_of(&script)
                .read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .map(|entry| entry.path())
                .collect();
            beside.retain(|path| is_script(path) || is_scene(path));
            beside.sort();
            Ok(beside)
        }
    }
}

pub fn guid(script: &Path, given: &[PathBuf]) -> Option<String> {
    let beside = PathBuf::from(format!("{}.meta", script.display()));
    let meta = given.iter().find(|path| path.file_name() == beside.file_name()).unwrap_or(&beside);
    let text = File::read(meta).ok()?.text;
    text.lines().find_map(|line| Some(line.strip_prefix("guid:")?.trim().to_owned())).filter(|guid| !guid.is_empty())
}

pub fn loose_stem(path: impl AsRef<Path>) -> String {
    loosely(&files::stem(path.as_ref()))
}

/// Of the classes that these extend, and of the sensors and settings that they hold or call.
pub fn names_needed(classes: &[Class]) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    for class in classes {
        let expressions = class.methods.iter().flat_map(|method| all_expressions(&method.body));
        let called = expressions.filter_map(|own| if let Expression::Name(name) = own { Some(name) } else { None });
        let held = class
            .fields
            .iter()
            .map(|field| &field.type_name)
            .chain(called.filter(|own| own.starts_with(char::is_uppercase)));
        let is_part = |name: &&String| {
            mentions(name, "sight vision view sens detect fov eye state stat data config patrol")
                && !mentions(name, PLAYER)
        };
        names.extend(held.filter(is_part).chain([&class.base]).map(loose_stem));
    }
    names
}
