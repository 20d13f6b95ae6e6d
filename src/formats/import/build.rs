//! Reads a level with the reader for its format, and builds a stage from it.

use super::level::{Layer, Level, grid_of, json};
use super::{cast, image, ldtk, tmj, tmx};
use crate::support::error::{Error, Result, unknown};
use crate::support::files;
use crate::support::text::Text;
use crate::support::unit::Unit;
use crate::world::stage::{Cell, Stage};
use glam::{IVec2, Vec2};
use std::path::Path;

const EXTENSIONS: [&str; 4] = ["tmx", "tmj", "ldtk", "png"];

/// What the user may choose. Whatever is left out is guessed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub walls: Option<String>,
    pub level: Option<String>,
    /// Metres a tile.
    pub scale: Option<f32>,
}

#[derive(Clone, Debug)]
pub struct Imported {
    pub stage: Stage,
    /// The layer that became the walls.
    pub walls: Option<String>,
    pub layers: Vec<String>,
    pub level: Option<String>,
    pub levels: Vec<String>,
    /// What was guessed or left out, a sentence each.
    pub notes: Vec<String>,
    /// False if the level had none, and one was placed so that it runs.
    pub(super) has_own_player: bool,
    pub(super) has_own_chasers: bool,
}

pub fn is_level(path: &Path) -> bool {
    EXTENSIONS.contains(&files::extension(path).as_str())
}

pub fn import(path: &Path, choices: &Choices) -> Result<Imported> {
    let level = match files::extension(path).as_str() {
        "png" => image::read(path),
        "tmx" => tmx::read(path, &Text::read(path)?.content),
        _ => json(path).and_then(|json| match json.get("layers") {
            Some(_) => tmj::read(&json),
            None => ldtk::read(path, &json, choices.level.as_deref()),
        }),
    };
    level.and_then(|level| build(&files::stem(path), level, choices)).map_err(|error| error.in_file(path.display()))
}

/// The likeliest wall layer: by its name, then by being kept for logic, then by covering part of the map and not all.
fn guess_walls(layers: &[Layer], area: usize) -> Option<&Layer> {
    let likelihood = |layer: &&Layer| {
        let name = layer.name.to_lowercase();
        let words = ["colli", "obstacle", "solid", "block", "wall", "壁", "벽"];
        let by_name = words.iter().rev().position(|word| name.contains(word));
        let is_floor = ["floor", "ground", "grass"].iter().any(|word| name.contains(word));
        (by_name.is_some(), layer.is_logic, by_name, layer.filled.len() < area, !is_floor, layer.filled.len())
    };
    layers.iter().rev().filter(|layer| !layer.filled.is_empty()).max_by_key(likelihood)
}

fn build(name: &str, mut level: Level, choices: &Choices) -> Result<Imported> {
    let tiles = || level.layers.iter().flat_map(|layer| layer.filled.iter().copied());
    let (corner, size) = match (level.size, tiles().reduce(IVec2::min).zip(tiles().reduce(IVec2::max))) {
        (Some(size), _) => (IVec2::ZERO, size),
        (None, Some((low, high))) => (low, high.saturating_sub(low).saturating_add(IVec2::ONE)),
        (None, None) => return Err(Error::new("The map has no tiles").cure("Paint some first")),
    };
    let mut grid = grid_of(size)?;
    // A corridor one tile wide must be wider than a body.
    grid.cell_size = choices.scale.unwrap_or(1.0);
    Unit::Metres.check("The scale", grid.cell_size, 0.05, 10.0)?;

    let names = || level.layers.iter().map(|layer| layer.name.clone());
    let is_called = |layer: &&Layer, wanted: &str| {
        layer.name.eq_ignore_ascii_case(wanted) || layer.name.rsplit('/').next() == Some(wanted)
    };
    let walls = match &choices.walls {
        Some(wanted) => Some(
            level
                .layers
                .iter()
                .find(|layer| is_called(layer, wanted))
                .ok_or_else(|| unknown("layer", wanted, names()))?,
        ),
        None => guess_walls(&level.layers, grid.width() * grid.height()),
    };
    for tile in walls.iter().flat_map(|layer| &layer.filled) {
        grid.set(tile.x.saturating_sub(corner.x), tile.y.saturating_sub(corner.y), Cell::Wall);
    }
    let walls = walls.map(|layer| layer.name.clone());
    let unused: Vec<String> = names().filter(|name| Some(name) != walls.as_ref()).collect();
    let mut notes = std::mem::take(&mut level.notes);
    notes.extend(walls.is_none().then(|| "No layer holds walls, so the map is all floor.".to_owned()));
    notes.extend((!unused.is_empty()).then(|| format!("Layers left out: {}.", unused.join(", "))));
    let other_levels: Vec<&str> =
        level.siblings.iter().filter(|other| Some(*other) != level.name.as_ref()).map(String::as_str).collect();
    notes.extend((!other_levels.is_empty()).then(|| format!("Levels left out: {}.", other_levels.join(", "))));

    let mut stage = Stage::new(name, grid, Vec2::ZERO);
    let (has_own_player, has_own_chasers) = cast::place(&mut stage, &level.objects, corner.as_vec2(), &mut notes)?;
    stage.validate()?;
    let layers = level.layers.into_iter().map(|layer| layer.name).collect();
    Ok(Imported {
        stage,
        walls,
        layers,
        level: level.name,
        levels: level.siblings,
        notes,
        has_own_player,
        has_own_chasers,
    })
}
