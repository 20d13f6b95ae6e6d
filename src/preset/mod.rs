//! A chaser as data: the file, its condition language, and the checked machine that they compile to.

pub mod bundled;
mod compile;
pub mod condition;
mod file;
mod machine;
mod parse;
mod sense;
mod typing;

pub use file::*;
pub use machine::*;
pub use parse::{names_in, quoted, renamed};
pub use sense::{Sense, Senses};
