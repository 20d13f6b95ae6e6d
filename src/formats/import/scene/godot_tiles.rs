//! A Godot tile map's physics polygons, navigation polygons and art, from a `TileMapLayer` or the older `TileMap`.

use super::geometry::Survey;
use super::shapes;
use crate::formats::game::label;
use crate::formats::import::level::{Outline, Sprite, spanning};
use crate::project::{Gap, ObjectId, Value};
use glam::{Affine2, IVec2, Vec2, Vec3};
use rustc_hash::FxHashMap;

type TileValues = FxHashMap<String, Vec<(String, Value)>>;

const CELL_BYTES: usize = 12;
/// Bits of a cell's alternative.
const FLIPS_ACROSS: u16 = 0x1000;
const FLIPS_DOWN: u16 = 0x2000;
const TRANSPOSES: u16 = 0x4000;

/// What one tile of a tile set is, in pixels about its cell's centre.
#[derive(Default)]
struct Tile {
    /// Each with its physics layer's own layers.
    shapes: Vec<(u32, Outline)>,
    navigation: Vec<Vec<Vec3>>,
    look: Option<(u32, Affine2)>,
}

struct TileSet {
    values: Value,
    size: Vec2,
    /// For each source, its own values, and its tiles' by their `X:Y/ALTERNATIVE`.
    sources: FxHashMap<u16, (Value, TileValues)>,
    tiles: FxHashMap<[u16; 4], Tile>,
}

fn turning(across: bool, down: bool, transposes: bool) -> Affine2 {
    let swap = if transposes { Affine2::from_cols(Vec2::Y, Vec2::X, Vec2::ZERO) } else { Affine2::IDENTITY };
    Affine2::from_scale(Vec2::new(if across { -1.0 } else { 1.0 }, if down { -1.0 } else { 1.0 })) * swap
}

impl TileSet {
    fn read(survey: &Survey<'_>, saved: &Value) -> Result<Self, Gap> {
        let (values, mut sources) = (survey.game.project.follow(saved)?, FxHashMap::default());
        for (name, source) in values.fields() {
            let Some(id) = name.strip_prefix("sources/").and_then(|id| id.parse().ok()) else { continue };
            let (source, mut by_tile) = (survey.game.project.follow(source)?, FxHashMap::<String, Vec<_>>::default());
            for (key, value) in source.fields() {
                if let [place, alternative, field] = key.splitn(3, '/').collect::<Vec<_>>()[..] {
                    by_tile
                        .entry(format!("{place}/{alternative}"))
                        .or_default()
                        .push((field.to_owned(), value.clone()));
                }
            }
            sources.insert(id, (source, by_tile));
        }
        Ok(Self {
            size: values.get("tile_size").vec2_or(Vec2::splat(16.0)),
            values,
            sources,
            tiles: FxHashMap::default(),
        })
    }

    /// As `map_to_local` gives it.
    fn centre(&self, at: IVec2) -> Vec2 {
        let shape = self.values.get("tile_shape").integer_or(0);
        let is_upright = self.values.get("tile_offset_axis").flag_or(false);
        let (x, y, is_odd) = if is_upright {
            (at.y as f32, at.x as f32, at.x & 1 == 1)
        } else {
            (at.x as f32, at.y as f32, at.y & 1 == 1)
        };
        let mut place = match (self.values.get("tile_layout").integer_or(0), is_upright) {
            _ if shape == 0 => return (at.as_vec2() + 0.5) * self.size,
            (0, _) => Vec2::new(x + if is_odd { 0.5 } else { 0.0 }, y),
            (1, _) => Vec2::new(x + if is_odd { 0.0 } else { 0.5 }, y),
            (2, false) | (3, true) => Vec2::new(x + y / 2.0, y),
            (3, false) | (2, true) => Vec2::new(x / 2.0, 2.0 * y + x),
            (4, false) | (5, true) => Vec2::new((x + y) / 2.0, y - x),
            _ => Vec2::new((x - y) / 2.0, y + x),
        };
        // Rows of diamonds and of hexagons overlap.
        place.y *= [1.0, 0.5, 1.0, 0.75].get(shape as usize).unwrap_or(&1.0);
        (if is_upright { Vec2::new(place.y, place.x) } else { place } + 0.5) * self.size
    }

    fn tile(&self, survey: &mut Survey<'_>, [source, x, y, alternative]: [u16; 4]) -> Tile {
        let (mut tile, Some((source, by_tile))) = (Tile::default(), self.sources.get(&source)) else {
            return Tile::default();
        };
        if source.kind() == "TileSetScenesCollectionSource" {
            let name =
                source.get(&format!("scenes/{alternative}/scene")).file().map(|file| survey.game.index().stem(file));
            let cure = "Write the scene with the Chaselab add-on if it blocks the way or is an enemy";
            survey
                .doubt(format!("A tile map places the scene {}, which is not read. {cure}.", name.unwrap_or_default()));
            return tile;
        }
        let fields = by_tile.get(&format!("{x}:{y}/{alternative}")).map_or(&[][..], Vec::as_slice);
        let field =
            |name: &str| fields.iter().find(|(key, _)| key == name).map_or(Value::nothing(), |(_, value)| value);
        for (name, value) in fields {
            match name.split('/').collect::<Vec<_>>()[..] {
                [layer, _, "points"] if layer.starts_with("physics_layer_") => {
                    let layers = self.values.get(&format!("{layer}/collision_layer")).mask();
                    // A polygon stays in the file after its physics layer is deleted.
                    tile.shapes.extend(layers.map(|layers| (layers, shapes::ring(value.points2()))));
                }
                [layer, "polygon"] if layer.starts_with("navigation_layer_") => {
                    let corners = value.get("vertices").points2();
                    let corner = |corner: &i32| Some(corners.get(*corner as usize)?.extend(0.0));
                    let polygons = value.get("polygons").items().iter();
                    tile.navigation
                        .extend(polygons.map(|polygon| polygon.integers().iter().filter_map(corner).collect()));
                }
                _ => {}
            }
        }
        if let Some(texture) = source.get("texture").file() {
            let (region, gap) =
                (source.get("texture_region_size").vec2_or(Vec2::splat(16.0)), source.get("separation").vec2());
            let size = source.get(&format!("{x}:{y}/size_in_atlas")).vec2_or(Vec2::ONE) * (region + gap) - gap;
            let corner = source.get("margins").vec2() + Vec2::new(x.into(), y.into()) * (region + gap);
            let file = survey.game.index().path(texture).to_owned();
            let sprites = &mut survey.geometry.sprites;
            sprites.push(Sprite {
                file,
                corner: corner.as_uvec2(),
                size: size.as_uvec2(),
                clear: None,
                is_from_bottom: false,
            });
            let [across, down, transposes] = ["flip_h", "flip_v", "transpose"].map(|name| field(name).flag_or(false));
            let square = Affine2::from_translation(-field("texture_origin").vec2()) * turning(across, down, transposes);
            tile.look = Some((sprites.len() as u32 - 1, square * spanning(-size / 2.0, size)));
        }
        tile
    }
}

/// One layer's cells, with its name and whether they collide.
struct Layer {
    name: String,
    bytes: Vec<u8>,
    collides: bool,
    depth: i64,
}

fn layers_of(survey: &Survey<'_>, id: ObjectId) -> Vec<Layer> {
    let node = &survey.graph[id];
    let depth: i64 =
        survey.graph.upward(id).map(|above| survey.graph[above].get("z_index").integer_or(0).clamp(-4096, 4096)).sum();
    if node.kind() == "TileMapLayer" {
        let bytes = node.get("tile_map_data").packed_bytes().get(2..).unwrap_or_default().to_vec();
        let layer = Layer {
            name: label(&node.name).to_owned(),
            bytes,
            collides: node.get("collision_enabled").flag_or(true),
            depth,
        };
        return node.get("enabled").flag_or(true).then_some(layer).into_iter().collect();
    }
    let mut layers = Vec::new();
    for (key, cells) in node.values.fields() {
        let Some(prefix) = key.strip_suffix("tile_data") else { continue };
        let field = |name: &str| node.get(&format!("{prefix}{name}"));
        if field("enabled").flag_or(true) {
            layers.push(Layer {
                name: format!("{}/{}", node.name, field("name").text()).trim_end_matches('/').to_owned(),
                bytes: cells.integers().iter().flat_map(|word| word.to_le_bytes()).collect(),
                collides: true,
                depth: depth + field("z_index").integer_or(0).clamp(-4096, 4096),
            });
        }
    }
    layers
}

pub fn gather(survey: &mut Survey<'_>, id: ObjectId) -> Result<(), Gap> {
    let (graph, placing) = (survey.graph, survey.flat_placing(id));
    let mut set = TileSet::read(survey, graph[id].get("tile_set"))?;
    let is_drawn = graph.upward(id).all(|above| graph[above].get("visible").flag_or(true));
    let (whole_cell, mut navigation) = ([shapes::rectangle(set.size)], Vec::new());
    for layer in layers_of(survey, id) {
        let mut bare = Vec::new();
        for cell in layer.bytes.as_chunks::<CELL_BYTES>().0 {
            let [x, y, source, atlas_x, atlas_y, flagged] =
                std::array::from_fn(|at| u16::from_le_bytes(cell.as_chunks().0[at]));
            let key = [source, atlas_x, atlas_y, flagged & (FLIPS_ACROSS - 1)];
            if !set.tiles.contains_key(&key) {
                let tile = set.tile(survey, key);
                set.tiles.insert(key, tile);
            }
            let centre = Affine2::from_translation(set.centre(IVec2::new((x as i16).into(), (y as i16).into())));
            let turn = turning(flagged & FLIPS_ACROSS != 0, flagged & FLIPS_DOWN != 0, flagged & TRANSPOSES != 0);
            let (tile, local) = (&set.tiles[&key], centre * turn);
            for (layers, shape) in tile.shapes.iter().filter(|_| layer.collides) {
                let group = survey.named_group(layer.name.clone(), *layers, None);
                survey.add_rings(group, placing * local, std::slice::from_ref(shape));
                survey.add_lattice(placing, set.size);
            }
            if tile.shapes.is_empty() || !layer.collides {
                bare.push(placing * centre);
            }
            let moved = |polygon: &Vec<Vec3>| {
                polygon.iter().map(|corner| local.transform_point2(corner.truncate()).extend(0.0)).collect()
            };
            navigation.extend(tile.navigation.iter().map(moved));
            if let Some((sprite, square)) = tile.look.filter(|_| is_drawn) {
                survey.geometry.tiles.push((layer.depth, sprite, placing * local * square));
            }
        }
        // They come second, so that the tiles which do collide have the layer's plain name.
        for placing in bare {
            let group = survey.named_group(layer.name.clone(), 0, Some("it has no collision"));
            survey.add_rings(group, placing, &whole_cell);
        }
    }
    survey.add_navigation(survey.placing(id), navigation, 0.0);
    Ok(())
}
