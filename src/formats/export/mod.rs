//! What goes to an engine, and what comes back from one.

pub mod csharp;
mod files;
mod format;
pub mod godot;
mod identifiers;
mod names;
mod unity_copies;
mod values;
mod wiring;
mod write;

pub use files::files_for;
pub use format::{ExportedFile, Format, PROJECT_STEPS};
pub use names::pascal;
pub use values::{import_json, to_json};
pub use write::{write, write_godot_project};
