//! Reads a Unity or Godot enemy script into a preset. The script is never run.
//!
//! `csharp` and `gdscript` lower it to the one form in `syntax`. `tick` walks that with formulas in place of values,
//! asking `calls` what the engine's names mean. `draft` slices the steps down to those that matter, and `print` writes them.

mod assignments;
mod builtins;
mod calls;
mod csharp;
mod draft;
mod evaluate;
mod exported;
mod fields;
mod file;
mod formula;
mod gdscript;
mod modes;
mod operators;
mod orders;
mod outside;
mod patch;
mod print;
mod reader;
pub mod scene;
mod sensing;
mod signals;
mod statements;
pub mod syntax;
mod tick;
mod timers;
mod trail;
mod translate;
mod units;
mod value;

pub use file::{File, parts_named};
pub use patch::Patch;
pub use translate::{Imported, Material, Question, Subject, USUAL_PIXELS, Use};
