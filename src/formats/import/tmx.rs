//! Tiled's XML maps, read by the `tiled` crate.

use super::level::{Layer, Level, damaged};
use super::tile_data;
use super::tile_data::Placing;
use crate::support::error::{Error, Result};
use crate::support::{files, limits};
use crate::world::stage::Grid;
use glam::{IVec2, Vec2};
use std::io::Cursor;
use std::path::Path;
use tiled::{ChunkData, LayerType, ObjectShape, TileLayer};

/// Tilesets hold only pictures and are often absent, so none is ever opened.
const NO_TILESET: &str = r#"<tileset name="none" tilewidth="1" tileheight="1" tilecount="0" columns="0"></tileset>"#;
const NO_TEMPLATE: &str = "<template><object></object></template>";

pub fn read(path: &Path, text: &str) -> Result<Level> {
    check_sizes(text)?;
    // The text is already decoded, whatever its declaration says.
    let body = text.find("<map").map_or(text, |start| &text[start..]);
    let reader = |wanted: &Path| -> std::io::Result<Cursor<Vec<u8>>> {
        Ok(Cursor::new(match files::extension(wanted).as_str() {
            _ if wanted == path => body.into(),
            // A template that names another could name itself.
            "tx" => files::read(wanted, 1 << 20)
                .ok()
                .filter(|bytes| !String::from_utf8_lossy(bytes).contains("template="))
                .unwrap_or(NO_TEMPLATE.into()),
            _ => NO_TILESET.into(),
        }))
    };
    let map = tiled::Loader::with_reader(reader).load_tmx_map(path);
    let map = map.map_err(|cause| {
        Error::new(format!("This is not a readable Tiled map: {cause}"))
            .cure("Save it again from Tiled, with CSV or base64 layers")
    })?;
    tile_data::check_orientation(&map.orientation.to_string())?;
    let mut level = Level {
        size: (!map.infinite()).then_some(IVec2::new(map.width as i32, map.height as i32)),
        ..Level::default()
    };
    if !map.infinite() {
        Grid::new(map.width as usize, map.height as usize)?;
    }
    read_layers(
        map.layers().collect(),
        "",
        Vec2::ZERO,
        Vec2::new(map.tile_width as f32, map.tile_height as f32).max(Vec2::ONE),
        &mut level,
    );
    Ok(level)
}

fn attribute<'a>(tag: &'a str, name: &str) -> &'a str {
    let tag = tag.split('>').next().unwrap_or_default();
    let value = |(start, _): (usize, &str)| {
        tag[start + name.len()..].trim_start().strip_prefix('=')?.trim_start().get(1..)?.split(['"', '\'']).next()
    };
    tag.match_indices(name)
        .filter(|(start, _)| tag[..*start].ends_with(char::is_whitespace))
        .find_map(value)
        .unwrap_or_default()
}

/// The crate unpacks without a limit, trusts each layer's size and recurses into groups, so look first.
fn check_sizes(text: &str) -> Result<()> {
    let mut budget = limits::DOCUMENT_BYTES;
    let mut depth = 0;
    let mut layer = "";
    let mut data = "";
    let mut line = 1;
    for (element, next) in text.split('<').zip(text.split('<').skip(1)) {
        let kind = element.split(|letter: char| !letter.is_alphabetic() && letter != '/').next().unwrap_or_default();
        let (tag, content) = element.split_once('>').unwrap_or_default();
        let size_of =
            |tag: &str| IVec2::from(["width", "height"].map(|name| attribute(tag, name).parse().unwrap_or(-1)));
        let mut check = |size: IVec2, data: &str| {
            let content =
                next.strip_prefix("![CDATA[").and_then(|inside| inside.split("]]>").next()).unwrap_or(content);
            let count = match attribute(data, "encoding") {
                "base64" => tile_data::unpack(content, attribute(data, "compression"), &mut budget)?.len(),
                "csv" => content.split(',').count(),
                _ => {
                    return Err(
                        Error::new("A layer is saved as XML tiles").cure("In Tiled, set the map's layer format to CSV")
                    );
                }
            };
            tile_data::check_count(attribute(layer, "name"), count, size)
        };
        let checked = match kind {
            "data"
                if !next.starts_with("chunk")
                    && attribute(text.split("<map").nth(1).unwrap_or_default(), "infinite") != "1" =>
            {
                check(size_of(layer), element)
            }
            "chunk"
                if ["x", "y"].iter().any(|name| {
                    !attribute(element, name).parse::<i32>().is_ok_and(|at| at.unsigned_abs() < 1 << 24)
                }) =>
            {
                Err(damaged("A chunk lies impossibly far out"))
            }
            "chunk" => check(size_of(element), data),
            "group" if depth > 64 => Err(damaged("Groups are nested past the limit of 64")),
            _ => Ok(()),
        };
        checked.map_err(|error| error.on_line(line))?;
        match kind {
            "layer" => layer = element,
            "data" => data = element,
            "group" if !tag.ends_with('/') => depth += 1,
            "/group" => depth -= 1,
            _ => {}
        }
        line += element.matches('\n').count();
    }
    Ok(())
}

fn read_layers(layers: Vec<tiled::Layer<'_>>, prefix: &str, offset: Vec2, tile: Vec2, level: &mut Level) {
    let area = |width: u32, height: u32| {
        (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| IVec2::new(x, y)))
    };
    for layer in layers {
        let name = format!("{prefix}{}", layer.name);
        let offset = offset + Vec2::new(layer.offset_x, layer.offset_y);
        match layer.layer_type() {
            LayerType::Group(group) => read_layers(group.layers().collect(), &format!("{name}/"), offset, tile, level),
            LayerType::Tiles(tiles) => {
                let places: Vec<IVec2> = match &tiles {
                    TileLayer::Finite(finite) => area(finite.width(), finite.height()).collect(),
                    TileLayer::Infinite(infinite) => {
                        let size = IVec2::new(ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32);
                        let of_chunk = |(chunk, _)| {
                            area(ChunkData::WIDTH, ChunkData::HEIGHT)
                                .map(move |within| IVec2::from(chunk) * size + within)
                        };
                        infinite.chunks().flat_map(of_chunk).collect()
                    }
                };
                let filled = places.into_iter().filter(|at| tiles.get_tile(at.x, at.y).is_some());
                level.layers.push(Layer {
                    name,
                    filled: filled.map(|at| at.saturating_add((offset / tile).round().as_ivec2())).collect(),
                    is_logic: false,
                });
            }
            LayerType::Objects(objects) => {
                let object = |object: tiled::Object<'_>| {
                    let (size, points) = match &object.shape {
                        ObjectShape::Rect { width, height } | ObjectShape::Ellipse { width, height } => {
                            (Vec2::new(*width, *height), Vec::new())
                        }
                        ObjectShape::Polyline { points } | ObjectShape::Polygon { points } => {
                            (Vec2::ZERO, points.iter().map(|point| Vec2::from(*point)).collect())
                        }
                        _ => (Vec2::ZERO, Vec::new()),
                    };
                    let placing = Placing {
                        at: Vec2::new(object.x, object.y) + offset,
                        size,
                        is_tile: object.tile_data().is_some(),
                        rotation: object.rotation,
                        points,
                    };
                    placing.into_object(&object.name, &object.user_type, &name, tile)
                };
                tile_data::add_objects(level, &name, objects.objects().map(object).collect());
            }
            LayerType::Image(_) => level.notes.push(format!("The picture layer {name} is left out.")),
        }
    }
}
