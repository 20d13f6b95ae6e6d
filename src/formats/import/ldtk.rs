//! LDtk projects. Each value of an IntGrid becomes a layer of its own.

use super::json::{self, colour, list, number, pair, text};
use super::level::{
    Flips, Layer, Level, Object, Outline, Purpose, Sprite, Tile, TileKind, check_count, damaged, grid_of, spanning,
};
use super::names;
use crate::support::error::{Error, Result, unknown};
use crate::support::files;
use crate::support::text::Text;
use glam::{IVec2, UVec2, Vec2};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

fn grid_size(layer: &Value) -> f32 {
    number(&layer["__gridSize"]).unwrap_or(0.0) as f32
}

/// The file may also be one level that was saved by itself, whose values then have no names.
pub fn read(path: &Path, project: &Value, wanted: Option<&str>) -> Result<Level> {
    let worlds = [project].into_iter().chain(list(&project["worlds"]));
    let alone = project.get("layerInstances").map(|_| project);
    let levels: Vec<&Value> = worlds.flat_map(|world| list(&world["levels"])).chain(alone).collect();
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
    let folder = files::folder_of(path);
    let file = levels[index]["externalRelPath"]
        .as_str()
        .filter(|_| levels[index]["layerInstances"].is_null())
        .map(|file| folder.join(file));
    let read_apart =
        |file: &Path| json::parse::<Value>(&Text::read(file)?.content).map_err(|error| error.in_file(file.display()));
    let separate = file.as_deref().map(read_apart).transpose()?;
    let source = separate.as_ref().unwrap_or(levels[index]);
    let layers = list(&source["layerInstances"]);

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

    let (name, files) = (Some(siblings[index].clone()), Vec::from_iter(file));
    let mut level = Level { size, tile: Vec2::splat(tile), name, siblings, files, ..Level::default() };
    for layer in layers.iter().rev() {
        if layer["__type"] == "IntGrid" {
            add_values(&mut level, layer, &project["defs"])?;
        }
        add_tiles(&mut level, layer, &project["defs"], folder);
        level.objects.extend(list(&layer["entityInstances"]).iter().map(|entity| object(entity, layer, tile)));
    }
    Ok(level)
}

fn empty_layer(written: &Value, tile: f32) -> Layer {
    Layer {
        name: text(&written["__identifier"]).to_owned(),
        opacity: number(&written["__opacity"]).unwrap_or(1.0) as f32 * f32::from(written["visible"] != false),
        offset: pair(written, "__pxTotalOffsetX", "__pxTotalOffsetY") / tile,
        step: grid_size(written) / tile,
        ..Layer::default()
    }
}

fn add_values(level: &mut Level, written: &Value, definitions: &Value) -> Result<()> {
    let (name, cells) = (text(&written["__identifier"]), pair(written, "__cWid", "__cHei").as_ivec2());
    let whole = |value: &Value| value.as_i64().unwrap_or(0);
    let mut places: BTreeMap<i64, Vec<IVec2>> = BTreeMap::new();
    let mut add = |index: i64, value: i64| {
        let width = i64::from(cells.x.max(1));
        places.entry(value).or_default().push(IVec2::new((index % width) as i32, (index / width) as i32));
    };
    match written.get("intGridCsv").map(list) {
        Some(values) => {
            check_count(name, values.len(), cells)?;
            (0..).zip(values.iter().map(whole)).filter(|own| own.1 != 0).for_each(|(index, value)| add(index, value));
        }
        // Before version 0.8, values were listed one by one, and from 0.
        None => list(&written["intGrid"])
            .iter()
            .for_each(|own| add(whole(&own["coordId"]), whole(&own["v"]).saturating_add(1))),
    }
    let definition = list(&definitions["layers"]).iter().find(|own| own["identifier"] == name).unwrap_or(&Value::Null);
    let has_several = places.len() > 1;
    for (value, places) in places {
        let mut defined = (1..).zip(list(&definition["intGridValues"]));
        let defined = defined
            .find(|(position, own)| own["value"].as_i64().unwrap_or(*position) == value)
            .map_or(&Value::Null, |own| own.1);
        let group = list(&definition["intGridValuesGroups"]).iter().find(|own| own["uid"] == defined["groupUid"]);
        let (own, group) = (text(&defined["identifier"]), group.map_or("", |own| text(&own["identifier"])));
        let name = match has_several {
            true => format!("{name}/{}", if own.is_empty() { value.to_string() } else { own.to_owned() }),
            false => name.to_owned(),
        };
        let kind = level.kinds.len() as u32;
        level.kinds.push(TileKind { name: name.clone(), colour: colour(&defined["color"]), ..TileKind::default() });
        level.layers.push(Layer {
            name,
            class: if names::meaning(own).is_none() && !group.is_empty() { group } else { own }.to_owned(),
            purpose: Purpose::Logic,
            tiles: places.into_iter().map(|at| Tile { at, kind, flips: Flips::default() }).collect(),
            ..empty_layer(written, level.tile.x)
        });
    }
    Ok(())
}

fn add_tiles(level: &mut Level, written: &Value, definitions: &Value, folder: &Path) {
    let tileset = list(&definitions["tilesets"])
        .iter()
        .find(|own| own["uid"] == written["__tilesetDefUid"])
        .unwrap_or(&Value::Null);
    let (cell, tile) = (grid_size(written).max(1.0), level.tile.x);
    let side = number(&tileset["tileGridSize"]).map_or(cell, |own| own as f32);
    let mut layer = empty_layer(written, tile);
    layer.purpose = if written["__type"] == "Tiles" { Purpose::Any } else { Purpose::Art };
    let mut kinds: FxHashMap<(UVec2, IVec2), u32> = FxHashMap::default();
    for own in list(&written["gridTiles"]).iter().chain(list(&written["autoLayerTiles"])) {
        let (place, corner, id) = (pair(&own["px"], 0, 1), pair(&own["src"], 0, 1).as_uvec2(), &own["t"]);
        // A rule may shift its tile off the grid.
        let at = (place / cell).round();
        let shift = place - at * cell;
        let kind = *kinds.entry((corner, shift.as_ivec2())).or_insert_with(|| {
            let tags = list(&tileset["enumTags"]).iter().filter(|tag| list(&tag["tileIds"]).contains(id));
            let file = written["__tilesetRelPath"].as_str().map(|file| folder.join(file));
            level.kinds.push(TileKind {
                name: format!("tile:{}:{id}", text(&tileset["identifier"])),
                class: tags.map(|tag| text(&tag["enumValueId"])).collect::<Vec<_>>().join(" "),
                size: Vec2::splat(side / tile),
                shift: (shift + Vec2::Y * (side - cell)) / tile,
                sprite: file.map(|file| Sprite {
                    file,
                    corner,
                    size: UVec2::splat(side as u32),
                    clear: None,
                    is_from_bottom: false,
                }),
                ..TileKind::default()
            });
            level.kinds.len() as u32 - 1
        });
        let flips = own["f"].as_u64().unwrap_or(0);
        layer.tiles.push(Tile {
            at: at.as_ivec2(),
            kind,
            flips: Flips { across: flips & 1 == 1, down: flips & 2 == 2, diagonal: false },
        });
    }
    level.layers.extend(Some(layer).filter(|own| !own.tiles.is_empty()));
}

fn object(entity: &Value, written: &Value, tile: f32) -> Object {
    let layer = empty_layer(written, tile);
    let size = pair(entity, "width", "height") / tile;
    let corner = pair(&entity["px"], 0, 1) / tile + layer.offset - pair(&entity["__pivot"], 0, 1) * size;
    let mut object = Object {
        id: text(&entity["iid"]).to_owned(),
        name: text(&entity["__identifier"]).to_owned(),
        class: list(&entity["__tags"]).iter().map(text).collect::<Vec<_>>().join(" "),
        centre: corner + size / 2.0,
        size,
        outline: Outline::unit_square().moved(spanning(corner, size)),
        ..Object::default()
    };
    for field in list(&entity["fieldInstances"]) {
        let (name, value) = (text(&field["__identifier"]), &field["__value"]);
        let items =
            value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter(|own| own.is_object());
        match text(&field["__type"]) {
            "Array<Point>" | "Point" if value.is_array() && object.points.is_empty() || names::is_route(name) => {
                let points: Vec<Vec2> =
                    items.map(|point| (pair(point, "cx", "cy") + 0.5) * layer.step + layer.offset).collect();
                // The editor draws the line from the entity itself.
                let start = points.first().filter(|first| first.distance(object.centre) > 0.5).map(|_| object.centre);
                object.points = start.into_iter().chain(points).collect();
            }
            kind if kind.contains("EntityRef") => {
                object.references.extend(items.map(|own| (name.to_owned(), text(&own["entityIid"]).to_owned())))
            }
            _ => object.properties.push((name.to_owned(), value.clone())),
        }
    }
    Object { layer: layer.name, ..object }
}
