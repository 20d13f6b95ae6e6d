//! What every editor's level is read into: layers of filled tiles, and a list of objects.

use crate::support::error::{Error, Result};
use crate::support::text::Text;
use crate::world::stage::Grid;
use glam::{IVec2, Vec2};
use std::path::Path;

/// Of one layer whose tiles or boxes may overlap, and so outnumber the map's cells.
pub(super) const MOST_TILES: usize = 8_000_000;

/// A level in tiles, with y running down.
#[derive(Debug, Default)]
pub(super) struct Level {
    /// `None` for an infinite map, which is as large as what is on it.
    pub size: Option<IVec2>,
    pub layers: Vec<Layer>,
    pub objects: Vec<Object>,
    pub name: Option<String>,
    pub siblings: Vec<String>,
    pub notes: Vec<String>,
}

#[derive(Debug)]
pub(super) struct Layer {
    pub name: String,
    pub filled: Vec<IVec2>,
    /// Whether the editor keeps it for game logic, not for pictures.
    pub is_logic: bool,
}

#[derive(Debug, Default)]
pub(super) struct Object {
    pub name: String,
    pub class: String,
    pub layer: String,
    pub centre: Vec2,
    pub size: Vec2,
    /// A line's points, or an entity's route.
    pub points: Vec<Vec2>,
}

pub(super) fn json(path: &Path) -> Result<serde_json::Value> {
    let text = Text::read(path)?.content;
    // A parsed number takes some twenty times the room of its text.
    if text.bytes().filter(|byte| *byte == b',').count() > 12_000_000 {
        return Err(Error::new("This level has more than the limit of 12 million values")
            .cure("Export fewer layers")
            .in_file(path.display()));
    }
    serde_json::from_str(&text).map_err(|error| {
        let cause = error.to_string();
        Error::new(format!("This is not valid JSON: {}", cause.split(" at line").next().unwrap_or_default()))
            .cure("Save it again from its editor. Chaselab imports .tmx, .tmj, .ldtk and .png")
            .in_file(path.display())
            .on_line(error.line())
    })
}

/// Refuses a size past the limits.
pub(super) fn grid_of(size: IVec2) -> Result<Grid> {
    Grid::new(size.x.max(0) as usize, size.y.max(0) as usize)
}

pub(super) fn damaged(what: impl Into<String>) -> Error {
    Error::new(what).cure("Save the level again from its editor")
}
