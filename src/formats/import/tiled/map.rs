//! A map's groups and layers, to a level.

use super::classes::{defaults, inherit, project_above};
use super::layers::RawLayer;
use super::tilesets::{Shelf, Tileset, beside, properties, split_flips};
use super::{objects, xml};
use crate::formats::import::level::{
    Flips, Layer, Level, Object, Purpose, Sprite, Tile, TileKind, damaged, grid_of, spanning,
};
use crate::formats::import::{json, names};
use crate::support::error::{Error, Result};
use crate::support::files;
use glam::{IVec2, UVec2, Vec2};
use rustc_hash::FxHashMap;
use serde_json::Value;
use std::path::Path;
use std::rc::Rc;

/// In all its layers together.
const MOST_TILES: f32 = 16_000_000.0;
const FURTHEST_CHUNK: f32 = 1_000_000.0;

struct Reader<'a> {
    folder: &'a Path,
    is_infinite: bool,
    tilesets: Vec<Tileset>,
    shelf: Shelf,
    project: Rc<Value>,
    kinds: FxHashMap<u32, u32>,
    level: Level,
}

pub fn read(path: &Path, text: &str) -> Result<Level> {
    let map: RawLayer = match text.trim_start().starts_with('<') {
        true => serde_json::from_value(xml::to_json(text)?)
            .map_err(|cause| damaged(format!("This is not a readable Tiled map: {cause}")))?,
        false => json::parse(text)?,
    };
    if let Some(orientation) = map.orientation.as_ref().filter(|own| *own != "orthogonal") {
        return Err(Error::new(format!("The map is {orientation}")).cure("Only orthogonal maps can be imported"));
    }
    let tile = Vec2::from([&map.tilewidth, &map.tileheight].map(|own| json::number(own).unwrap_or(0.0) as f32));
    if tile.min_element() < 1.0 {
        return Err(damaged("The map has no tile size"));
    } else if !map.infinite {
        grid_of(map.size())?;
    }
    if map.declared_tiles(map.infinite) > MOST_TILES {
        return Err(
            Error::new("The map's layers have more than the limit of 16 million tiles").cure("Export fewer layers")
        );
    }
    let (folder, mut shelf, mut level) =
        (files::folder_of(path), Shelf::default(), Level { size: map.size(), tile, ..Level::default() });
    let mut tilesets: Vec<Tileset> = map.tilesets.iter().map(|own| shelf.tileset(own, folder, &mut level)).collect();
    tilesets.sort_by_key(|own| own.first_id);
    let project = project_above(folder)
        .map(|path| shelf.document(&path, "what its classes say of walls is not known", &mut level))
        .unwrap_or_default();
    let mut reader =
        Reader { folder, project, is_infinite: map.infinite, tilesets, shelf, kinds: FxHashMap::default(), level };
    reader.group(&map, &Layer { opacity: 1.0, ..Layer::default() })?;
    let mut level = Level { notes: reader.shelf.notes().collect(), ..reader.level };
    let tiles = level.kinds.iter_mut().map(|kind| (&kind.class, &mut kind.properties));
    for (class, own) in tiles.chain(level.objects.iter_mut().map(|object| (&object.class, &mut object.properties))) {
        inherit(own, defaults(&reader.project, class));
    }
    if map.infinite {
        let painted = level.layers.iter().filter(|layer| layer.purpose != Purpose::Art);
        let places = painted.flat_map(|layer| layer.tiles.iter().map(|tile| layer.corner_of(*tile).round()));
        let (low, high) = places
            .map(|at| (at, at))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
            .ok_or_else(|| Error::new("The map has no tiles").cure("Paint some first"))?;
        (level.corner, level.size) = (low.as_ivec2(), (high - low + 1.0).as_ivec2());
    }
    Ok(level)
}

impl Reader<'_> {
    /// `outer` has what its layers inherit.
    fn group(&mut self, group: &RawLayer, outer: &Layer) -> Result<()> {
        for written in &group.layers {
            let mut layer = Layer {
                name: format!("{}{}", outer.name, written.name),
                class: written.class.clone(),
                properties: properties(&written.properties),
                opacity: outer.opacity * written.opacity.unwrap_or(1.0) * f32::from(written.visible != Some(false)),
                offset: outer.offset + Vec2::new(written.offsetx, written.offsety) / self.level.tile,
                step: 1.0,
                ..Layer::default()
            };
            inherit(&mut layer.properties, defaults(&self.project, &layer.class));
            inherit(&mut layer.properties, outer.properties.clone());
            match written.kind.as_str() {
                "group" => self.group(written, &Layer { name: layer.name + "/", ..layer })?,
                "objectgroup" => self.objects(written, &layer),
                "tilelayer" => {
                    layer.tiles = self.tiles(written)?;
                    self.level.layers.push(layer);
                }
                _ if written.image.is_empty() => {}
                _ => self.picture(written, layer),
            }
        }
        Ok(())
    }

    fn tiles(&mut self, written: &RawLayer) -> Result<Vec<Tile>> {
        let mut tiles = Vec::new();
        for chunk in written.chunks(self.is_infinite) {
            let (corner, width) = (Vec2::new(chunk.x, chunk.y), chunk.size().x);
            if corner.abs().max_element() > FURTHEST_CHUNK {
                return Err(damaged("A chunk lies impossibly far out"));
            }
            for (index, (id, flips)) in
                (0..).zip(written.ids(chunk)?.into_iter().map(split_flips)).filter(|own| own.1.0 != 0)
            {
                let tileset = || self.tilesets.iter().rfind(|own| own.first_id <= id);
                let kind = *self.kinds.entry(id).or_insert_with(|| self.shelf.kind(tileset(), id, &mut self.level));
                tiles.push(Tile { at: corner.as_ivec2() + IVec2::new(index % width, index / width), kind, flips });
            }
        }
        Ok(tiles)
    }

    fn objects(&mut self, written: &RawLayer, layer: &Layer) {
        let to_level = spanning(layer.offset, self.level.tile.recip());
        let context = objects::Context { folder: self.folder, tilesets: &self.tilesets, to_level };
        let is_on_solid_layer =
            names::mark(&layer.class, &layer.properties).is_some_and(|mark| mark.cell.blocks_walking());
        for own in &written.objects {
            let object = objects::read(own, &context, &mut self.shelf, &mut self.level);
            self.level.objects.push(Object { layer: layer.name.clone(), is_on_solid_layer, ..object });
        }
    }

    fn picture(&mut self, written: &RawLayer, layer: Layer) {
        let (file, clear) = (beside(self.folder, &written.image), json::colour(&written.transparentcolor));
        let tiles = vec![Tile { at: IVec2::ZERO, kind: self.level.kinds.len() as u32, flips: Flips::default() }];
        let sprite = Some(Sprite { file, corner: UVec2::ZERO, size: UVec2::ZERO, clear, is_from_bottom: false });
        self.level.kinds.push(TileKind { sprite, ..TileKind::default() });
        let offset = layer.offset + Vec2::new(written.x, written.y) / self.level.tile;
        self.level.layers.push(Layer { purpose: Purpose::Art, tiles, offset, ..layer });
    }
}
