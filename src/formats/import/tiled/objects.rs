//! An object's place, and what it takes from its template and its tile.

use super::classes::inherit;
use super::shapes::{drawn_line, frame, outline};
use super::tilesets::{Shelf, Tileset, beside, class, properties, split_flips};
use crate::formats::import::json::{list, number, pair, text};
use crate::formats::import::level::{Level, Object, Outline, spanning};
use crate::support::files;
use glam::{Affine2, Vec2};
use serde_json::Value;
use std::path::Path;

pub struct Context<'a> {
    pub folder: &'a Path,
    pub tilesets: &'a [Tileset],
    /// From its layer's pixels to the level's tiles.
    pub to_level: Affine2,
}

pub fn read(own: &Value, context: &Context<'_>, shelf: &mut Shelf, level: &mut Level) -> Object {
    let (mut written, mut all_properties) = (own.clone(), list(&own["properties"]).to_vec());
    let mut object = Object { properties: properties(&own["properties"]), ..Object::default() };
    let mut of_template = None;
    if let Some(path) = own["template"].as_str().map(|name| beside(context.folder, name)) {
        let template = shelf.document(&path, "what is made from a template there is not known", level);
        object.name = if template.is_null() { files::stem(&path) } else { String::new() };
        inherit(&mut object.properties, properties(&template["object"]["properties"]));
        all_properties.extend_from_slice(list(&template["object"]["properties"]));
        of_template = template
            .get("tileset")
            .filter(|_| own.get("gid").is_none())
            .map(|own| shelf.tileset(own, files::folder_of(&path), level));
        for (key, value) in template["object"].as_object().into_iter().flatten() {
            written.as_object_mut().map(|fields| fields.entry(key).or_insert(value.clone()));
        }
    }
    let id = |value: &Value| number(value).map(|own| own.to_string()).unwrap_or_default();
    let references = all_properties.iter().filter(|own| own["type"] == "object");
    object.references = references.map(|own| (text(&own["name"]).to_owned(), id(&own["value"]))).collect();
    object.properties.retain(|(name, _)| object.references.iter().all(|own| own.0 != *name));
    (object.id, object.class) = (id(&own["id"]), class(&written).to_owned());
    object.name += text(&written["name"]);
    object.size = pair(&written, "width", "height") / level.tile;

    let to_level = context.to_level * frame(&written);
    let mut body = to_level * spanning(Vec2::ZERO, object.size * level.tile);
    object.outline = outline(&written).moved(context.to_level);
    if let Some((id, flips)) = number(&written["gid"]).map(|id| split_flips(id as u32)) {
        let tileset = of_template.as_ref().or(context.tilesets.iter().rfind(|own| own.first_id <= id));
        let position = shelf.kind(tileset, id, level);
        let kind = &level.kinds[position as usize];
        object.size = if object.size == Vec2::ZERO { kind.size } else { object.size };
        let corner = kind.shift - tileset.map_or(Vec2::Y, Tileset::anchor) * object.size;
        body = to_level * spanning(corner * level.tile, object.size * level.tile);
        (object.outline, object.tile) = (Outline::unit_square().moved(body), Some((position, body * flips.turning())));
        inherit(&mut object.properties, kind.properties.clone());
        if object.class.is_empty() {
            object.class.clone_from(&kind.class);
        }
    }
    object.points = if drawn_line(&written).is_some() { object.outline.points.clone() } else { Vec::new() };
    object.centre = object.points.first().copied().unwrap_or(body.transform_point2(Vec2::splat(0.5)));
    object
}
