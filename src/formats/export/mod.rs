//! What goes to an engine, and what comes back from one.

pub mod csharp;
mod files;
mod format;
mod godot;
mod names;
mod values;
mod write;

pub use files::files_for;
pub use format::{ExportedFile, Format};
pub use names::pascal;
pub use values::{import_json, to_json};
pub use write::write;
