//! LDtk projects.

use super::level::{Layer, Level, MOST_TILES, Object, damaged, grid_of, json};
use super::tile_data::check_count;
use super::tmj::{list, pair, text};
use crate::support::error::{Error, Result, unknown};
use crate::support::files;
use glam::{IVec2, Vec2};
use serde_json::Value;
use std::path::Path;

pub fn read(path: &Path, project: &Value, wanted: Option<&str>) -> Result<Level> {
    let levels: Vec<&Value> =
        [project].into_iter().chain(list(&project["worlds"])).flat_map(|world| list(&world["levels"])).collect();
    let siblings: Vec<String> = levels.iter().map(|level| text(&level["identifier"]).to_owned()).collect();
    let index = match wanted {
        _ if levels.is_empty() => {
            return Err(Error::new("This file holds no level").cure("Chaselab imports .tmx, .tmj, .ldtk and .png"));
        }
        Some(wanted) => {
            siblings.iter().position(|name| name == wanted).ok_or_else(|| unknown("level", wanted, &siblings))?
        }
        None => 0,
    };
    let separate = match levels[index]["externalRelPath"].as_str() {
        Some(file) if levels[index]["layerInstances"].is_null() => Some(json(&files::folder_of(path).join(file))?),
        _ => None,
    };
    let source = separate.as_ref().unwrap_or(levels[index]);
    let layers = list(&source["layerInstances"]);
    let grid_size = |layer: &Value| layer["__gridSize"].as_f64().unwrap_or(0.0) as f32;
    // Layers may have grids of different sizes. The finest grid of logic is the stage's.
    let finest = |kind: Option<&str>| {
        layers.iter().filter(|layer| kind.is_none_or(|kind| layer["__type"] == kind)).map(grid_size).reduce(f32::min)
    };
    let tile = finest(Some("IntGrid"))
        .or(finest(None))
        .filter(|size| *size >= 1.0)
        .ok_or_else(|| damaged("The level has no layer with a grid"))?;
    let extent =
        layers.iter().map(|layer| pair(layer, "__cWid", "__cHei") * grid_size(layer)).fold(Vec2::ZERO, Vec2::max);
    let size = (Some(pair(source, "pxWid", "pxHei")).filter(|size| size.min_element() > 0.0).unwrap_or(extent) / tile)
        .ceil()
        .as_ivec2();
    grid_of(size)?;

    let mut level = Level { size: Some(size), name: Some(siblings[index].clone()), siblings, ..Level::default() };
    for layer in layers {
        let name = text(&layer["__identifier"]).to_owned();
        let own_tile = grid_size(layer);
        let offset = pair(layer, "__pxTotalOffsetX", "__pxTotalOffsetY");
        let covered = |pixel: Vec2| {
            let [low, high] = [0.0, own_tile]
                .map(|reach| ((pixel + offset + reach) / tile).round().as_ivec2().clamp(IVec2::ZERO, size));
            (low.y..high.y).flat_map(move |y| (low.x..high.x).map(move |x| IVec2::new(x, y)))
        };
        match text(&layer["__type"]) {
            "Entities" => level.objects.extend(
                list(&layer["entityInstances"]).iter().map(|entity| object(entity, &name, offset, own_tile, tile)),
            ),
            "IntGrid" => {
                let values = list(&layer["intGridCsv"]);
                let cells = pair(layer, "__cWid", "__cHei").as_ivec2();
                check_count(&name, values.len(), cells)?;
                let floors = floor_values(project, &name);
                let solid = (0..values.len()).filter(|index| values[*index] != 0 && !floors.contains(&&values[*index]));
                let filled = solid.flat_map(|index| {
                    covered(IVec2::new(index as i32 % cells.x, index as i32 / cells.x).as_vec2() * own_tile)
                });
                level.layers.push(Layer { name, filled: filled.take(MOST_TILES).collect(), is_logic: true });
            }
            _ => {
                let tiles = list(&layer["gridTiles"]).iter().chain(list(&layer["autoLayerTiles"]));
                level.layers.push(Layer {
                    name,
                    filled: tiles.flat_map(|tile| covered(pair(&tile["px"], 0, 1))).take(MOST_TILES).collect(),
                    is_logic: false,
                });
            }
        }
    }
    Ok(level)
}

/// The values of a layer that the project itself names as floor.
fn floor_values<'a>(project: &'a Value, layer: &str) -> Vec<&'a Value> {
    let definitions = list(&project["defs"]["layers"]).iter().filter(|definition| definition["identifier"] == layer);
    let is_floor = |value: &&Value| ["floor", "walkable"].contains(&text(&value["identifier"]).to_lowercase().as_str());
    definitions
        .flat_map(|definition| list(&definition["intGridValues"]))
        .filter(is_floor)
        .map(|value| &value["value"])
        .collect()
}

fn object(entity: &Value, layer: &str, offset: Vec2, own_tile: f32, tile: f32) -> Object {
    let size = pair(entity, "width", "height");
    let centre = pair(&entity["px"], 0, 1) + offset + (0.5 - pair(&entity["__pivot"], 0, 1)) * size;
    let route = list(&entity["fieldInstances"]).iter().find(|field| field["__type"] == "Array<Point>");
    let points = route.map_or(&[][..], |field| list(&field["__value"])).iter().filter(|point| point.is_object());
    Object {
        name: text(&entity["__identifier"]).to_owned(),
        class: list(&entity["__tags"]).iter().map(text).collect::<Vec<_>>().join(" "),
        layer: layer.to_owned(),
        centre: centre / tile,
        size: size / tile,
        points: points.map(|point| ((pair(point, "cx", "cy") + 0.5) * own_tile + offset) / tile).collect(),
    }
}
