//! A picture as a level: a pixel is a tile, and each of its two main tones a layer.

use super::art::Pixels;
use super::level::{Flips, Layer, Level, Purpose, Tile, TileKind};
use crate::support::error::Result;
use crate::world::stage::Grid;
use glam::{IVec2, Vec2, Vec3};
use std::path::Path;

/// Colours nearer than this are one tone.
const TONE: f32 = 60.0;
const NAMES: [&str; 4] = ["dark", "light", "transparent", "other colours"];
const DARK: usize = 0;
const LIGHT: usize = 1;
const CLEAR: usize = 2;
const OTHER: usize = 3;

fn colour([red, green, blue, _]: [u8; 4]) -> Vec3 {
    Vec3::new(red.into(), green.into(), blue.into())
}

fn brightness(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.3, 0.59, 0.11))
}

/// The commonest colour and the commonest that is unlike it, the darker first.
fn main_tones(pixels: &Pixels) -> Vec<Vec3> {
    let mut counts = vec![(0, Vec3::ZERO); 1 << 12];
    for pixel in pixels.colours.iter().filter(|own| own[3] >= 128) {
        let bin = &mut counts[pixel[..3].iter().fold(0, |bin, part| bin << 4 | usize::from(part >> 4))];
        *bin = (bin.0 + 1, colour(*pixel));
    }
    counts.retain(|own| own.0 > 0);
    counts.sort_by_key(|own| std::cmp::Reverse(own.0));
    let mut all = counts.iter().map(|own| own.1);
    let first = all.next();
    let mut tones: Vec<Vec3> =
        first.into_iter().chain(all.find(|own| first.is_some_and(|first| first.distance(*own) > TONE))).collect();
    tones.sort_by(|a, b| brightness(*a).total_cmp(&brightness(*b)));
    tones
}

/// A blend of the two, as at a smoothed edge, goes to the nearer.
fn tone_of(pixel: [u8; 4], tones: &[Vec3]) -> usize {
    match (colour(pixel), tones) {
        _ if pixel[3] < 128 => CLEAR,
        (own, [dark, light]) => {
            let along = ((own - *dark).dot(*light - *dark) / dark.distance_squared(*light)).clamp(0.0, 1.0);
            if own.distance(dark.lerp(*light, along)) > TONE { OTHER } else { usize::from(along >= 0.5) }
        }
        (own, _) => usize::from(brightness(own) >= 128.0),
    }
}

pub fn read(path: &Path) -> Result<Level> {
    let pixels = Pixels::read(path, |width, height| Grid::new(width, height).map(drop))?;
    let (size, tones) = (pixels.size.as_ivec2(), main_tones(&pixels));
    let by_pixel: Vec<usize> = pixels.colours.iter().map(|own| tone_of(*own, &tones)).collect();
    let mut tiles: [Vec<Tile>; 4] = Default::default();
    for (index, tone) in (0..).zip(&by_pixel) {
        tiles[*tone].push(Tile {
            at: IVec2::new(index % size.x, index / size.x),
            kind: *tone as u32,
            flips: Flips::default(),
        });
    }
    let share = |tone: usize| tiles[tone].len() as f32 / by_pixel.len() as f32;
    let is_on_rim = |tile: &&Tile| tile.at.min_element() == 0 || (size - tile.at).min_element() == 1;
    let rims = tiles.each_ref().map(|own| own.iter().filter(is_on_rim).count());
    let frames = |tone: usize| rims[tone] * 5 >= rims.iter().sum::<usize>() * 4;
    let is_used = |tone: usize| share(tone) > 0.01;

    let (mut reasons, mut notes) = ([None; 4], Vec::new());
    match (is_used(DARK), is_used(LIGHT), is_used(CLEAR)) {
        _ if share(OTHER) > 0.15 => notes.push("The picture has more than two main tones.".to_owned()),
        (true, true, _) if frames(LIGHT) && share(LIGHT) < share(DARK) => {
            reasons[LIGHT] = Some("it is the rarer tone, and frames the picture")
        }
        (true, true, has_clear) => {
            (reasons[DARK], reasons[CLEAR]) =
                (Some("it is the darker of the two main tones"), has_clear.then_some("there is no floor there"));
            notes.extend((share(DARK) > 2.0 * share(LIGHT)).then(|| {
                "Most of the picture is dark. If that is the floor, choose \"light\" for the walls.".to_owned()
            }));
        }
        // One tone in the midst of nothing may as well be the floor, unless it is dark and sparse, as a drawing is.
        (is_dark, is_light, true) if (is_dark || is_light) && (!frames(CLEAR) || is_dark && share(CLEAR) > 0.6) => {
            reasons[usize::from(is_light)] = Some("the rest is transparent")
        }
        (false, true, false) if !tiles[DARK].is_empty() => {
            reasons[DARK] = Some("it is the darker of the two main tones")
        }
        _ => {}
    }
    let kind = |(name, tiles): (&str, &Vec<Tile>)| {
        let shown = tiles
            .first()
            .map(|tile| pixels.colours[(tile.at.y * size.x + tile.at.x) as usize])
            .filter(|own| own[3] >= 128);
        TileKind {
            name: name.to_owned(),
            colour: shown.map(|[red, green, blue, _]| [red, green, blue]),
            ..TileKind::default()
        }
    };
    let kinds = NAMES.into_iter().zip(&tiles).map(kind).collect();
    let layer = |(tone, tiles): (usize, Vec<Tile>)| Layer {
        name: NAMES[tone].to_owned(),
        purpose: Purpose::Tone(reasons[tone]),
        opacity: f32::from(tone != CLEAR),
        step: 1.0,
        tiles,
        ..Layer::default()
    };
    let layers =
        tiles.into_iter().enumerate().filter(|(tone, own)| *tone == DARK || !own.is_empty()).map(layer).collect();
    Ok(Level { size, tile: Vec2::ONE, layers, kinds, notes, ..Level::default() })
}
