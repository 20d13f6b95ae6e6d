//! Tiled's maps. The XML is put into the shape of the JSON, and one path reads both.

mod classes;
mod layers;
mod map;
mod objects;
mod shapes;
mod tilesets;
mod xml;

pub use map::read;
