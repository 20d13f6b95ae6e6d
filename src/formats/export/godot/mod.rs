//! What goes to Godot 4: a preset's values and rules, the add-on, and a whole stage as a project.

mod bundle;
mod project;
mod resource;
mod rules;
mod spelling;

pub use bundle::{files, shared_files};
pub use project::files as project_files;
#[cfg(test)]
pub use spelling::{BODY, method_of};
