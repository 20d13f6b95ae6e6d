//! A chaser as data: the file, its condition language, and the checked machine that they compile to.

pub mod bundled;
mod compile;
pub mod condition;
mod effect;
mod file;
mod machine;
mod parse;
mod sense;
mod typing;

pub use effect::{Effect, Target};
pub use file::*;
pub use machine::*;
pub use parse::{names_in, quoted, renamed};
pub use sense::{Sense, Senses};
