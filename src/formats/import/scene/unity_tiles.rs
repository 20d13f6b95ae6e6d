//! A Unity Tilemap's solid tiles and its art. Its collider saves no shapes, so they are worked out from the tiles.

use super::geometry::Survey;
use super::shapes;
use super::unity_colliders::{composite_of, group_of};
use crate::formats::import::level::{Sprite, spanning};
use crate::project::{ObjectId, Value};
use glam::{Affine2, UVec2, Vec2};

const WHOLE_CELLS: &str = "A tile whose collider follows its sprite is taken as its whole cell.";

/// A sprite's position among the level's, and where its unit square lies about the tile's anchor.
type Look = (u32, Affine2);

pub fn gather(survey: &mut Survey<'_>, id: ObjectId) {
    let (graph, map) = (survey.graph, &survey.graph[id]);
    let grid =
        graph.upward(id).find_map(|above| graph.component(above, "Grid")).map_or(Value::nothing(), |grid| &grid.values);
    let size = grid.get("m_CellSize").vec2_or(Vec2::ONE);
    let step = size + grid.get("m_CellGap").vec2();
    let to_local = match grid.get("m_CellLayout").integer_or(0) {
        0 => Affine2::from_scale(step),
        2 | 3 => Affine2::from_cols(step / 2.0, Vec2::new(-step.x, step.y) / 2.0, Vec2::ZERO),
        _ => {
            let cure = "Give it a CompositeCollider2D, whose outline is read";
            return survey.doubt(format!("The tiles of {} are hexagons, which are not read. {cure}.", map.name));
        }
    };
    let placing = survey.flat_placing(id);
    let is_collider = |part: &ObjectId| graph[*part].kind() == "TilemapCollider2D" && graph[*part].is_on;
    let collider = graph.components(graph.owner(id)).find(is_collider);
    if collider.is_some() {
        survey.add_lattice(placing, step);
    }
    let group = match collider {
        Some(collider) if composite_of(survey, collider).is_some() => None,
        Some(collider) => group_of(survey, collider),
        None => Some(survey.group(id, 0, Some("it has no collider"))),
    };
    let offset = collider.map_or(Vec2::ZERO, |collider| graph[collider].get("m_Offset").vec2());
    let kinds: Vec<i64> =
        map.get("m_TileAssetArray").items().iter().map(|tile| collider_type(survey, tile.get("m_Data"))).collect();
    let is_drawn = graph.component(id, "TilemapRenderer").is_some_and(|renderer| renderer.is_on);
    let sprites = map.get("m_TileSpriteArray").items().iter().filter(|_| is_drawn);
    let looks: Vec<Option<Look>> = sprites.map(|sprite| look(survey, sprite.get("m_Data"), size)).collect();
    let order = graph.component(id, "TilemapRenderer").map_or(0, |renderer| {
        1000 * renderer.get("m_SortingLayer").integer_or(0).clamp(-99, 99)
            + renderer.get("m_SortingOrder").integer_or(0).clamp(-499, 499)
    });
    let (cell, anchor) = ([shapes::rectangle(size / step)], map.get("m_TileAnchor").vec2_or(Vec2::splat(0.5)));

    for tile in map.get("m_Tiles").items() {
        let (at, saved) = (tile.get("first").vec2(), tile.get("second"));
        let position = |list: &str| saved.get(list).integer_or(-1) as usize;
        let kind = kinds.get(position("m_TileIndex")).copied().unwrap_or(0);
        if let Some(group) = group.filter(|_| kind != 0 || collider.is_none()) {
            let centre = to_local * Affine2::from_translation(at + size / step / 2.0);
            survey.add_rings(group, placing * Affine2::from_translation(offset) * centre, &cell);
            if kind == 1 && collider.is_some() && !survey.geometry.notes.iter().any(|note| note == WHOLE_CELLS) {
                survey.geometry.notes.push(WHOLE_CELLS.to_owned());
            }
        }
        if let Some(Some((sprite, square))) = looks.get(position("m_TileSpriteIndex")) {
            let turn = map.get("m_TileMatrixArray").item(position("m_TileMatrixIndex")).get("m_Data");
            let part = |name: &str, usual: f32| turn.get(name).number_or(usual);
            let (across, up) =
                (Vec2::new(part("e00", 1.0), part("e10", 0.0)), Vec2::new(part("e01", 0.0), part("e11", 1.0)));
            let turn = Affine2::from_cols(across, up, to_local.transform_point2(at + anchor));
            survey.geometry.tiles.push((order, *sprite, placing * turn * *square));
        }
    }
}

/// 0 is none, 1 the sprite's outline and 2 the cell. A tile that cannot be read has Unity's default.
fn collider_type(survey: &mut Survey<'_>, tile: &Value) -> i64 {
    match survey.game.project.follow(tile) {
        Ok(tile) if tile.is_nothing() => 0,
        Ok(tile) => {
            let fields = ["m_ColliderType", "m_DefaultColliderType", "m_TileColliderType"];
            let of_rules =
                tile.get("m_TilingRules").items().iter().filter_map(|rule| rule.get("m_ColliderType").integer());
            fields.iter().find_map(|field| tile.get(field).integer()).into_iter().chain(of_rules).max().unwrap_or(1)
        }
        Err(_) => {
            survey.doubt(
                "Some tiles' assets are not in the project's folder, so those are taken to be solid.".to_owned(),
            );
            1
        }
    }
}

fn look(survey: &mut Survey<'_>, sprite: &Value, cell: Vec2) -> Option<Look> {
    let (file, id) = (sprite.file()?, sprite.id()?);
    let importer = survey.game.project.importer(file);
    let importer = importer.get("TextureImporter");
    // Older files give a sprite's id only beside its name.
    let is_it = |entry: &&Value| entry.get("first").fields().iter().any(|(_, known)| known.integer() == Some(id));
    let listed = importer.get("internalIDToNameTable").items().iter().find(is_it);
    let name = listed.map_or(importer.get("fileIDToRecycleName").get(&id.to_string()), |entry| entry.get("second"));
    let mut sheet = importer.get("spriteSheet").get("sprites").items().iter();
    let cut = sheet.find(|cut| cut.get("internalID").integer() == Some(id) || cut.get("name").text() == name.text());
    let part = |name: &str| cut.map_or(0.0, |cut| cut.get("rect").get(name).number_or(0.0));
    let (corner, size) = (Vec2::new(part("x"), part("y")), Vec2::new(part("width"), part("height")));
    let pivot =
        cut.filter(|cut| cut.get("alignment").flag_or(false)).map_or(Vec2::splat(0.5), |cut| cut.get("pivot").vec2());
    let units = if cut.is_some() { size / importer.get("spritePixelsToUnits").number_or(100.0) } else { cell };
    let file = survey.game.index().path(file).to_owned();
    let (corner, size): (UVec2, UVec2) = (corner.as_uvec2(), size.as_uvec2());
    survey.geometry.sprites.push(Sprite { file, corner, size, clear: None, is_from_bottom: cut.is_some() });
    let top_left = Vec2::new(-pivot.x, 1.0 - pivot.y) * units;
    Some((survey.geometry.sprites.len() as u32 - 1, spanning(top_left, units * Vec2::new(1.0, -1.0))))
}
