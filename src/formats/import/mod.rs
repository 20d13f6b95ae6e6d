//! Levels from other editors.
//!
//! Each reader gives a [`level::Level`]: layers of tiles, and objects. The rest is shared. Everything in it that could be
//! walls is a candidate, the evidence or the user picks among those, the cast is placed, and the result is judged.

mod account;
mod art;
mod build;
mod candidates;
mod cast;
mod cells;
mod evidence;
mod json;
mod judge;
mod ldtk;
mod level;
mod names;
mod picture;
mod raster;
mod tiled;
mod tuning;

pub use art::Art;
pub use build::{Imported, import, import_with_art, is_level};
pub use tuning::merge_stages;
