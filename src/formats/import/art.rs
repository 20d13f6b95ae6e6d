//! The level as its editor draws it. A tile whose picture is not at hand gets a flat colour of its own.

use super::level::{Level, Purpose, Sprite, TileKind, spanning};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::words::listed;
use crate::support::{files, limits};
use crate::world::stage::Stage;
use glam::{Affine2, IVec2, UVec2, Vec2};
use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};

/// Every graphics card takes a texture of this size.
const MOST_SIDE: i32 = 2048;
/// Of all a level's pictures together.
const MOST_PIXELS: usize = 64 << 20;
/// Pixels drawn. Tiles may overlap, so the picture's size does not bound this.
const MOST_WORK: usize = 200_000_000;

#[derive(Debug)]
pub struct Pixels {
    pub size: UVec2,
    /// Row by row, with the opacity last and not multiplied in.
    pub colours: Vec<[u8; 4]>,
}

#[derive(Debug)]
pub struct Art {
    pub pixels: Pixels,
    /// The level's size.
    pub tiles: IVec2,
    /// See [`Level::stretch`].
    pub(super) stretch: Vec2,
    /// Whether any of the level's own pictures is in it.
    pub is_real: bool,
    pub files: Vec<PathBuf>,
    pub note: Option<String>,
    /// For each place, a position in `names` for the tile that is uppermost there.
    pub(super) uppermost: Vec<u32>,
    pub(super) names: Vec<String>,
    /// A scene's top left corner and the side of its places, in metres. A tile map's follow the stage's scale.
    pub(super) frame: Option<(Vec2, f32)>,
}

impl Pixels {
    /// `check` is given the width and the height, before anything is unpacked.
    pub(super) fn read(path: &Path, check: impl FnOnce(usize, usize) -> Result<()>) -> Result<Self> {
        let unreadable = |cause: png::DecodingError| {
            Error::new(format!("This is not a readable PNG: {cause}")).cure("Save the picture again")
        };
        let mut decoder = png::Decoder::new(Cursor::new(files::read(path, limits::DOCUMENT_BYTES)?));
        decoder.set_transformations(png::Transformations::normalize_to_color8());
        let size = UVec2::from(decoder.read_header_info().map_err(unreadable)?.size());
        check(size.x as usize, size.y as usize)?;
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let mut bytes = vec![0; reader.output_buffer_size().unwrap_or(0)];
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
        let colour = |pixel: &[u8]| match *pixel {
            [grey] => [grey, grey, grey, 255],
            [grey, opacity] => [grey, grey, grey, opacity],
            _ => [pixel[0], pixel[1], pixel[2], pixel.get(3).copied().unwrap_or(255)],
        };
        let colours = bytes[..frame.buffer_size()].chunks(frame.color_type.samples()).map(colour).collect();
        Ok(Self { size: UVec2::new(frame.width, frame.height), colours })
    }

    /// The colour at a point of a sprite's unit square.
    fn sample(&self, sprite: &Sprite, point: Vec2) -> [u8; 4] {
        let size = if sprite.size == UVec2::ZERO { self.size } else { sprite.size };
        let top = if sprite.is_from_bottom {
            self.size.y.saturating_sub(sprite.corner.y.saturating_add(size.y))
        } else {
            sprite.corner.y
        };
        let at = sprite.corner.with_y(top).saturating_add((point * size.as_vec2()).as_uvec2());
        let colour = at.cmplt(self.size).all().then(|| self.colours[(at.y * self.size.x + at.x) as usize]);
        colour.filter(|own| sprite.clear.is_none_or(|clear| own[..3] != clear)).unwrap_or_default()
    }

    /// Lays the unit square over it where `placing` puts it. Returns how many pixels that took.
    fn draw(&mut self, placing: Affine2, opacity: f32, colour_at: impl Fn(Vec2) -> [u8; 4]) -> usize {
        let corners = [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|own| placing.transform_point2(own));
        let [low, high] = [Vec2::min, Vec2::max]
            .map(|end| (corners.into_iter().fold(corners[0], end) + 0.5).as_uvec2().min(self.size));
        let back = placing.inverse();
        for (x, y) in (low.y..high.y).flat_map(|y| (low.x..high.x).map(move |x| (x, y))) {
            let point = back.transform_point2(UVec2::new(x, y).as_vec2() + 0.5);
            let new = if point.min_element() >= 0.0 && point.max_element() < 1.0 { colour_at(point) } else { [0; 4] };
            let (old, cover) =
                (&mut self.colours[(y * self.size.x + x) as usize], f32::from(new[3]) / 255.0 * opacity.min(1.0));
            if cover > 0.0 {
                let whole = cover + f32::from(old[3]) / 255.0 * (1.0 - cover);
                let mixed = |part: usize| {
                    (f32::from(old[part]) + (f32::from(new[part]) - f32::from(old[part])) * cover / whole) as u8
                };
                *old = [mixed(0), mixed(1), mixed(2), (whole * 255.0).round() as u8];
            }
        }
        1 + high.saturating_sub(low).element_product() as usize
    }
}

/// Muted, so that the walls' tint stands out from it.
pub(super) fn flat_colour(name: &str) -> [u8; 4] {
    let made_up = Digest::of_text(name).0.to_le_bytes();
    let [red, green, blue] = [1, 3, 5].map(|part| 45 + made_up[0] % 130 + made_up[part] % 36);
    [red, green, blue, 255]
}

impl Art {
    pub(super) fn of(level: &Level) -> Self {
        let mut pictures: BTreeMap<&Path, Option<Pixels>> = BTreeMap::new();
        let mut room = MOST_PIXELS;
        for sprite in level.kinds.iter().filter_map(|kind| kind.sprite.as_ref()) {
            let fits = |width: usize, height: usize| {
                room.checked_sub(width * height)
                    .map(|left| room = left)
                    .ok_or_else(|| files::too_large(limits::DOCUMENT_BYTES))
            };
            pictures.entry(&sprite.file).or_insert_with(|| Pixels::read(&sprite.file, fits).ok());
        }
        let looks: Vec<Option<(&Sprite, &Pixels)>> = level
            .kinds
            .iter()
            .map(|kind| kind.sprite.as_ref().and_then(|own| Some((own, pictures[&*own.file].as_ref()?))))
            .collect();
        let colour =
            |kind: &TileKind| kind.colour.map_or(flat_colour(&kind.name), |[red, green, blue]| [red, green, blue, 255]);
        let flat: Vec<[u8; 4]> = level.kinds.iter().map(colour).collect();
        let is_real = looks.iter().any(Option::is_some);
        let side = if is_real {
            (level.tile.max_element() as i32).min(MOST_SIDE / level.size.max_element()).max(1)
        } else {
            1
        };
        let size = (level.size * side).as_uvec2();
        let mut pixels = Pixels { size, colours: vec![[0; 4]; size.element_product() as usize] };
        let (to_pixels, mut work) = (spanning(-level.corner.as_vec2() * side as f32, Vec2::splat(side as f32)), 0);
        let mut draw = |kind: usize, placing: Affine2, opacity: f32| {
            let colour_at =
                |point: Vec2| looks[kind].map_or(flat[kind], |(sprite, picture)| picture.sample(sprite, point));
            work += if work < MOST_WORK { pixels.draw(to_pixels * placing, opacity, colour_at) } else { 0 };
        };

        let mut uppermost = vec![u32::MAX; level.size.element_product() as usize];
        for layer in
            level.layers.iter().filter(|layer| layer.opacity > 0.0 || matches!(layer.purpose, Purpose::Tone(_)))
        {
            for tile in &layer.tiles {
                let (position, corner) = (tile.kind as usize, layer.corner_of(*tile));
                let kind = &level.kinds[position];
                match looks[position] {
                    Some((_, picture)) if kind.size == Vec2::ZERO => {
                        draw(position, spanning(corner, picture.size.as_vec2() / level.tile), layer.opacity)
                    }
                    Some(_) => draw(position, layer.placing(*tile, kind), layer.opacity),
                    None if is_real || layer.purpose == Purpose::Art => {}
                    None => draw(position, spanning(corner, Vec2::splat(layer.step)), layer.opacity),
                }
                let at = (corner + 0.5).floor().as_ivec2().saturating_sub(level.corner);
                if layer.purpose != Purpose::Art && at.min_element() >= 0 && at.cmplt(level.size).all() {
                    uppermost[(at.y * level.size.x + at.x) as usize] = tile.kind;
                }
            }
        }
        for (kind, placing) in
            level.objects.iter().filter_map(|own| own.tile).filter(|own| looks[own.0 as usize].is_some())
        {
            draw(kind as usize, placing, 1.0);
        }
        let absent = pictures
            .iter()
            .filter(|own| own.1.is_none())
            .map(|own| own.0.file_name().unwrap_or_default().display().to_string());
        let absent: Vec<String> = absent.collect();
        Self {
            pixels,
            tiles: level.size,
            stretch: level.stretch(),
            is_real,
            files: pictures.keys().map(|own| own.to_path_buf()).collect(),
            note: (!absent.is_empty())
                .then(|| format!("Art that is missing or is no PNG is not shown: {}.", listed(absent))),
            uppermost,
            frame: None,
            names: level.kinds.iter().map(|kind| kind.name.clone()).collect(),
        }
    }

    /// Its top left corner on a stage, and the step from one place to the next.
    pub fn frame_on(&self, stage: &Stage) -> (Vec2, Vec2) {
        let (corner, side) = self.frame.unwrap_or((Vec2::ZERO, stage.tile_size()));
        (corner, Vec2::new(side, -side) * self.stretch)
    }

    /// The name that picks the tile at a place, and all that are like it.
    pub fn tile_at(&self, place: Vec2) -> Option<&str> {
        let at = Some(place.floor().as_ivec2()).filter(|at| at.min_element() >= 0 && at.cmplt(self.tiles).all())?;
        self.names.get(self.uppermost[(at.y * self.tiles.x + at.x) as usize] as usize).map(String::as_str)
    }
}
