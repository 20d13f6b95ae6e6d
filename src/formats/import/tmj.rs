//! Tiled's JSON maps.

use super::level::{Layer, Level, damaged, grid_of};
use super::tile_data;
use super::tile_data::Placing;
use crate::support::error::Result;
use crate::support::limits;
use glam::{IVec2, Vec2};
use serde_json::Value;

pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Two numbers, each 0 where it is absent.
pub fn pair<Key: serde_json::value::Index>(value: &Value, x: Key, y: Key) -> Vec2 {
    Vec2::from([x, y].map(|key| value[key].as_f64().unwrap_or(0.0) as f32))
}

pub fn read(map: &Value) -> Result<Level> {
    tile_data::check_orientation(map["orientation"].as_str().unwrap_or("orthogonal"))?;
    let tile = pair(map, "tilewidth", "tileheight");
    let size = pair(map, "width", "height").as_ivec2();
    if tile.min_element() <= 0.0 {
        return Err(damaged("The map has no tile size"));
    }
    let mut level = Level { size: (map["infinite"] != true).then_some(size), ..Level::default() };
    if let Some(size) = level.size {
        grid_of(size)?;
    }
    read_layers(map, "", Vec2::ZERO, tile, &mut level, &mut limits::DOCUMENT_BYTES.clone())?;
    Ok(level)
}

fn read_layers(
    group: &Value,
    prefix: &str,
    offset: Vec2,
    tile: Vec2,
    level: &mut Level,
    budget: &mut u64,
) -> Result<()> {
    for layer in list(&group["layers"]) {
        let name = format!("{prefix}{}", text(&layer["name"]));
        let offset = offset + pair(layer, "offsetx", "offsety");
        match text(&layer["type"]) {
            "group" => read_layers(layer, &format!("{name}/"), offset, tile, level, budget)?,
            "tilelayer" => {
                let mut filled = Vec::new();
                for chunk in layer.get("chunks").map_or(std::slice::from_ref(layer), list) {
                    let ids: Vec<u64> =
                        match &chunk["data"] {
                            Value::String(packed) => tile_data::unpack(packed, text(&layer["compression"]), budget)?
                                .into_iter()
                                .map(u64::from)
                                .collect(),
                            ids => list(ids).iter().map(Value::as_u64).collect::<Option<_>>().ok_or_else(|| {
                                damaged(format!("The layer \"{name}\" holds something that is no tile"))
                            })?,
                        };
                    let corner = pair(chunk, "x", "y") + (offset / tile).round();
                    let size = pair(chunk, "width", "height").as_ivec2();
                    tile_data::check_count(&name, ids.len(), size)?;
                    let place = |index: usize| {
                        corner.as_ivec2().saturating_add(IVec2::new(index as i32 % size.x, index as i32 / size.x))
                    };
                    filled.extend((0..ids.len()).filter(|index| tile_data::is_filled(ids[*index])).map(place));
                }
                level.layers.push(Layer { name, filled, is_logic: false });
            }
            "objectgroup" => {
                let object = |object: &Value| {
                    let points = list(object.get("polyline").unwrap_or(&object["polygon"]))
                        .iter()
                        .map(|point| pair(point, "x", "y"));
                    let placing = Placing {
                        at: pair(object, "x", "y") + offset,
                        size: pair(object, "width", "height"),
                        is_tile: object.get("gid").is_some(),
                        rotation: object["rotation"].as_f64().unwrap_or(0.0) as f32,
                        points: points.collect(),
                    };
                    placing.into_object(
                        text(&object["name"]),
                        &format!("{}{}", text(&object["type"]), text(&object["class"])),
                        &name,
                        tile,
                    )
                };
                tile_data::add_objects(level, &name, list(&layer["objects"]).iter().map(object).collect());
            }
            _ => level.notes.push(format!("The picture layer {name} is left out.")),
        }
    }
    Ok(())
}
