//! What goes to an engine, and what comes back from one.

pub mod csharp;
mod godot;
mod names;
mod values;
mod write;

pub use values::{csv_bytes, import_json, to_json};
pub use write::write;

use crate::rules::edit::changes;
use crate::rules::{Machine, Preset};
use crate::support::error::Result;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum Format {
    /// A Chaselab preset
    Ron,
    /// One flat object of numbers under the engine's names
    Json,
    /// A row for each parameter
    Csv,
    /// A folder of C# and JSON
    Unity,
    /// A folder with a resource and its class
    Godot,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ExportedFile {
    /// Within the export's folder, with forward slashes.
    pub name: String,
    pub text: String,
}

impl Format {
    pub const ALL: [Self; 5] = [Self::Ron, Self::Json, Self::Csv, Self::Unity, Self::Godot];

    pub fn label(self) -> &'static str {
        match self {
            Self::Ron => "Preset (RON)",
            Self::Json => "JSON",
            Self::Csv => "CSV",
            Self::Unity => "Unity",
            Self::Godot => "Godot 4",
        }
    }

    pub fn is_folder(self) -> bool {
        matches!(self, Self::Unity | Self::Godot)
    }

    /// How to use what is exported, a step a line.
    pub fn steps(self, preset: &Preset) -> String {
        let steps = match self {
            Self::Ron => "Open the file in Chaselab, or name it as a chaser's preset in a stage.",
            Self::Json => "Read the file in your game. Its keys are the engine names.",
            Self::Csv => "Open the file in a spreadsheet.",
            Self::Unity => include_str!("unity/steps.txt"),
            Self::Godot => {
                "1. Put both files in the top folder of your Godot project. To keep them elsewhere, move them in the editor.\n\
                 2. Give your enemy's script an exported variable of the new class, and drop the .tres on it.\n\
                 3. Read the values from that variable. The rules themselves are not exported to Godot."
            }
        };
        steps.replace("$CLASS", &names::class_name(&preset.name))
    }
}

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
        Format::Godot => godot::files(preset),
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
