//! Reads a Unity or Godot enemy script into a preset. The script is never run.
//!
//! `csharp` and `gdscript` lower it to the one form in `syntax`. `tick` walks that with formulas in place of values,
//! asking `calls` what the engine's names mean. `draft` slices the steps down to those that matter, and `print` writes them.

mod builtins;
mod calls;
mod csharp;
mod draft;
mod evaluate;
mod fields;
mod formula;
mod gdscript;
mod import;
mod orders;
mod print;
mod project;
mod reader;
mod scene;
mod statements;
mod syntax;
mod tick;
mod units;
mod value;

pub use import::{Imported, Use, import};
pub use project::is_script;
