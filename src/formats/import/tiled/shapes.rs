//! The shapes that Tiled draws, on a map or on a tile.

use crate::formats::import::json::{list, number, pair};
use crate::formats::import::level::{Outline, spanning};
use crate::support::math;
use glam::{Affine2, Vec2};
use serde_json::Value;

const ELLIPSE_CORNERS: usize = 32;

/// From an object's own pixels to its layer's. It turns about its place.
pub fn frame(written: &Value) -> Affine2 {
    let (sine, cosine) = libm::sincosf((number(&written["rotation"]).unwrap_or(0.0) as f32).to_radians());
    Affine2::from_cols(Vec2::new(cosine, sine), Vec2::new(-sine, cosine), pair(written, "x", "y"))
}

pub fn drawn_line(written: &Value) -> Option<&Value> {
    written.get("polygon").or(written.get("polyline"))
}

/// In its layer's pixels.
pub fn outline(written: &Value) -> Outline {
    let size = pair(written, "width", "height");
    let own = match drawn_line(written) {
        Some(line) => Outline {
            points: list(line).iter().map(|point| pair(point, "x", "y")).collect(),
            is_closed: written.get("polygon").is_some(),
        },
        None if size == Vec2::ZERO || written.get("text").is_some() => Outline::default(),
        None if written["ellipse"] == true => {
            let corner =
                |count: usize| (math::direction(count as f32 * 360.0 / ELLIPSE_CORNERS as f32) + 1.0) * size / 2.0;
            Outline { points: (0..ELLIPSE_CORNERS).map(corner).collect(), is_closed: true }
        }
        None => Outline::unit_square().moved(spanning(Vec2::ZERO, size)),
    };
    own.moved(frame(written))
}
