//! C# and GDScript, lowered to the one small form in `syntax`.

pub mod csharp;
mod directives;
pub mod file;
pub mod gdscript;
pub mod syntax;
pub mod tree;
