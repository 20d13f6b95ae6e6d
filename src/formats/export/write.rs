//! Puts an export on disk, over an earlier one that a programmer may have worked on.

use super::{ExportedFile, Format, files_for, import_json};
use crate::rules::Preset;
use crate::rules::edit::changes;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::Text;
use std::path::{Path, PathBuf};

const SEAL: &str = "Chaselab keeps a copy of this file before replacing it, if it no longer matches: ";

/// Writes an export to a file, or into a folder for the formats that have several. Returns the paths.
pub fn write(format: Format, preset: &Preset, original: &Preset, target: &Path) -> Result<Vec<PathBuf>> {
    let exported = files_for(format, preset, original)?;
    if !format.is_folder() {
        return exported.iter().map(|file| files::write(target, &file.text).map(|()| target.to_owned())).collect();
    }
    let names_resource = format == Format::Godot && files::extension(target) == "tres";
    let folder = if names_resource { files::folder_of(target) } else { target };
    let last_values =
        exported.iter().find(|file| file.name.ends_with(".json")).and_then(|json| text_at(&folder.join(&json.name)));
    let write_one = |ExportedFile { name, text }: ExportedFile| {
        let path = if names_resource && name.ends_with(".tres") { target.to_owned() } else { folder.join(&name) };
        files::make_folder(files::folder_of(&path))?;
        let text = match files::extension(&path).as_str() {
            "cs" => sealed(text, "//", &path)?,
            "gd" => sealed(text, "#", &path)?,
            _ if name.ends_with("Changes.txt") => {
                let list = with_changes_since(text, preset, last_values.as_deref());
                with_earlier_changes(list, &text_at(&path).unwrap_or_default())
            }
            _ => text,
        };
        files::write(&path, text).map(|()| path)
    };
    exported.into_iter().map(write_one).collect()
}

fn text_at(path: &Path) -> Option<String> {
    Text::read(path).ok().map(|text| text.content)
}

fn seal_of(code: &str, comment: &str) -> String {
    format!("\n{comment} {SEAL}{:08x}\n", Digest::of_text(code).0 as u32)
}

/// A script with a last line that shows whether it has been edited. One at `path` that has been is set aside.
fn sealed(code: String, comment: &str, path: &Path) -> Result<String> {
    let is_untouched = |old: String| {
        let end = old.rfind(&format!("\n{comment} {SEAL}"));
        end.is_some_and(|end| old[end..] == seal_of(&old[..end], comment))
    };
    if path.is_file() && !text_at(path).is_some_and(is_untouched) {
        files::set_aside(path)?;
    }
    let seal = seal_of(&code, comment);
    Ok(code + &seal)
}

/// `list` with those of `lines` whose subjects it does not speak of, under a heading.
fn with_section(list: String, heading: &str, lines: impl Iterator<Item = String>) -> String {
    let is_news = |line: &String| !list.contains(line.split_inclusive(':').next().unwrap_or(line));
    let news: String = lines.filter(is_news).map(|line| line + "\n").collect();
    if news.is_empty() { list } else { format!("{list}\n{heading}\n\n{news}") }
}

/// A value can differ from the last export's, and still be as it was opened.
fn with_changes_since(list: String, preset: &Preset, last_json: Option<&str>) -> String {
    let mut last = preset.clone();
    if last_json.is_none_or(|json| import_json(&mut last, json).is_err()) {
        return list;
    }
    with_section(list, "Since the last export:", changes(&last, preset).into_iter().map(|change| format!("- {change}")))
}

/// The programmer may not have read the last list yet, so what it said of other things stays.
fn with_earlier_changes(list: String, old: &str) -> String {
    with_section(list, "From earlier exports:", old.lines().filter(|line| line.starts_with("- ")).map(str::to_owned))
}
