//! The forms in which a preset can be handed over.

use super::names;
use crate::rules::Preset;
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
