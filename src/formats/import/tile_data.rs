//! What Tiled's two formats share: packed tile ids, and objects measured in pixels.

use super::level::{Layer, Level, MOST_TILES, Object, damaged};
use crate::support::error::{Error, Result};
use crate::support::{files, limits};
use base64::Engine;
use glam::{IVec2, Vec2};
use std::io::Read;

/// The top four bits of a tile id hold flips.
pub fn is_filled(id: u64) -> bool {
    id & 0x0fff_ffff != 0
}

/// Unpacks base64 tile ids. `budget` is the bytes that the whole file may still unpack to.
pub fn unpack(text: &str, compression: &str, budget: &mut u64) -> Result<Vec<u32>> {
    let packed = base64::engine::general_purpose::STANDARD
        .decode(text.trim())
        .map_err(|_| damaged("A layer's base64 is damaged"))?;
    let source: Box<dyn Read> = match compression {
        "" => Box::new(packed.as_slice()),
        "zlib" => Box::new(flate2::read::ZlibDecoder::new(packed.as_slice())),
        "gzip" => Box::new(flate2::read::GzDecoder::new(packed.as_slice())),
        "zstd" => {
            Box::new(zstd::Decoder::new(packed.as_slice()).map_err(|_| damaged("A layer's zstd data is damaged"))?)
        }
        other => {
            return Err(Error::new(format!("A layer is compressed with \"{other}\"")).cure("Save it with CSV layers"));
        }
    };
    let mut bytes = Vec::new();
    source
        .take(*budget + 1)
        .read_to_end(&mut bytes)
        .map_err(|_| damaged(format!("A layer's {compression} data is damaged")))?;
    *budget = budget.checked_sub(bytes.len() as u64).ok_or_else(|| files::too_large(limits::DOCUMENT_BYTES))?;
    Ok(bytes.as_chunks().0.iter().map(|id| u32::from_le_bytes(*id)).collect())
}

pub fn check_count(layer: &str, found: usize, size: IVec2) -> Result<()> {
    if size.min_element() >= 0 && found as i64 == i64::from(size.x) * i64::from(size.y) {
        return Ok(());
    }
    Err(damaged(format!("The layer \"{layer}\" has {found} tiles, and its size is {} by {}", size.x, size.y)))
}

pub fn check_orientation(orientation: &str) -> Result<()> {
    if orientation == "orthogonal" {
        return Ok(());
    }
    Err(Error::new(format!("The map is {orientation}")).cure("Only orthogonal maps can be imported"))
}

/// An object as Tiled places it: by its top left corner, or by its bottom left if it shows a tile.
pub struct Placing {
    pub at: Vec2,
    pub size: Vec2,
    pub is_tile: bool,
    pub rotation: f32,
    pub points: Vec<Vec2>,
}

impl Placing {
    pub fn into_object(self, name: &str, class: &str, layer: &str, tile: Vec2) -> Object {
        let (sine, cosine) = libm::sincosf(self.rotation.to_radians());
        let place = |offset: Vec2| (self.at + Vec2::new(cosine, sine).rotate(offset)) / tile;
        let centre = place(self.size / 2.0 * Vec2::new(1.0, if self.is_tile { -1.0 } else { 1.0 }));
        let points = self.points.iter().map(|point| place(*point)).collect();
        Object {
            name: name.to_owned(),
            class: class.to_owned(),
            layer: layer.to_owned(),
            centre,
            size: self.size / tile,
            points,
        }
    }
}

/// Many games draw their collisions as boxes on an object layer, so such a layer is offered as walls too.
pub fn add_objects(level: &mut Level, layer: &str, objects: Vec<Object>) {
    let is_solid = ["colli", "wall", "obstacle"].iter().any(|word| layer.to_lowercase().contains(word));
    let (boxes, rest): (Vec<Object>, Vec<Object>) =
        objects.into_iter().partition(|object| is_solid && object.size.min_element() > 0.0);
    let most = limits::CELLS_A_SIDE as f32;
    let tiles = |object: &Object| {
        let [low, high] = [-0.5, 0.5].map(|side| {
            (object.centre + object.size * side).clamp(Vec2::splat(-most), Vec2::splat(most)).round().as_ivec2()
        });
        (low.y..high.y.max(low.y + 1)).flat_map(move |y| (low.x..high.x.max(low.x + 1)).map(move |x| IVec2::new(x, y)))
    };
    if !boxes.is_empty() {
        level.layers.push(Layer {
            name: layer.to_owned(),
            filled: boxes.iter().flat_map(tiles).take(MOST_TILES).collect(),
            is_logic: true,
        });
    }
    level.objects.extend(rest);
}
