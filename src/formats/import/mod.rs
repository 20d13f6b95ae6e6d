//! Levels from other editors. Each reader gives layers of filled tiles and a list of objects; the rest is shared.

mod build;
mod cast;
mod image;
mod ldtk;
mod level;
mod tile_data;
mod tmj;
mod tmx;
mod tuning;

pub use build::{Choices, Imported, import, is_level};
pub use tuning::merge_stages;
