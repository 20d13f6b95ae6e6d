//! The files that make up each export.

use super::format::{ExportedFile, Format};
use super::values::to_json;
use super::{csharp, godot, names, values};
use crate::rules::edit::changes;
use crate::rules::{Machine, Preset};
use crate::support::error::Result;

/// The files for `preset`. `original` is how it was when it was opened.
pub fn files_for(format: Format, preset: &Preset, original: &Preset) -> Result<Vec<ExportedFile>> {
    let machine = Machine::compile(preset)?;
    let class = names::class_name(&preset.name);
    let file = |name: String, text: String| ExportedFile { name, text };
    let stem = names::snake(&class);
    Ok(match format {
        Format::Ron => vec![file(format!("{stem}.ron"), preset.to_ron())],
        Format::Json => vec![file(format!("{stem}.json"), to_json(preset))],
        Format::Csv => vec![file(format!("{stem}.csv"), values::to_csv(preset))],
        Format::Godot | Format::GodotProject => godot::files(&machine),
        Format::Unity => {
            let list: String = changes(original, preset).iter().map(|change| format!("- {change}\n")).collect();
            let list = if list.is_empty() { "Nothing.\n".to_owned() } else { list };
            vec![
                file(format!("{class}.json"), to_json(preset)),
                file(format!("{class}Chaser.cs"), csharp::generate(&machine)),
                file("ChaselabValues.cs".to_owned(), include_str!("unity/ChaselabValues.cs").to_owned()),
                file("ChaselabLogger.cs".to_owned(), include_str!("unity/ChaselabLogger.cs").to_owned()),
                file(
                    "Editor/ChaselabStageExporter.cs".to_owned(),
                    include_str!("unity/ChaselabStageExporter.cs").to_owned(),
                ),
                file(
                    format!("{class}Changes.txt"),
                    format!("What changed in {} since it was opened:\n\n{list}", preset.name),
                ),
                file("ChaselabSteps.txt".to_owned(), format.steps(preset)),
            ]
        }
    })
}
