//! The few marks that every picture is made of.

use ecolor::Color32;
use emath::{Align2, Pos2, Rect, Vec2, vec2};
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stroke {
    pub width: f32,
    pub colour: Color32,
}

/// In points, with y running down.
pub enum Mark<'a> {
    /// With the length of a dash, if it has any.
    Line(Vec<Pos2>, Stroke, Option<f32>),
    /// One that is filled must be convex.
    Polygon(Vec<Pos2>, Color32, Stroke),
    /// Its centre and its radii.
    Ellipse(Pos2, Vec2, Color32, Stroke),
    /// With the radius of its corners.
    Plate(Rect, u8, Color32, Stroke),
    /// With hard edges, so that no seam shows between two.
    Blocks(Vec<(Rect, Color32)>),
    /// The area that a line sweeps through these positions.
    Strip(Vec<[Pos2; 2]>, Color32),
    /// One line, and its size.
    Text(Pos2, Align2, &'a str, f32, Color32),
}

pub trait Pen {
    fn mark(&self, mark: Mark<'_>);

    fn measure(&self, text: &str, size: f32) -> Vec2 {
        rough_size(text, size)
    }
}

/// Room enough for a line of text in any usual font.
pub fn rough_size(text: &str, size: f32) -> Vec2 {
    let broad = text.chars().filter(|letter| letter.is_uppercase() || "mw".contains(*letter)).count();
    vec2(0.52 * text.width() as f32 + 0.25 * broad as f32, 1.2) * size
}

impl Stroke {
    pub const NONE: Self = Self::new(0.0, Color32::TRANSPARENT);

    pub const fn new(width: f32, colour: Color32) -> Self {
        Self { width, colour }
    }
}

impl From<(f32, Color32)> for Stroke {
    fn from((width, colour): (f32, Color32)) -> Self {
        Self { width, colour }
    }
}

impl dyn Pen + '_ {
    pub fn line(&self, points: impl Into<Vec<Pos2>>, stroke: impl Into<Stroke>) {
        self.mark(Mark::Line(points.into(), stroke.into(), None));
    }

    pub fn polygon(&self, corners: impl Into<Vec<Pos2>>, fill: Color32) {
        self.mark(Mark::Polygon(corners.into(), fill, Stroke::NONE));
    }

    pub fn outline(&self, corners: impl Into<Vec<Pos2>>, stroke: impl Into<Stroke>) {
        self.mark(Mark::Polygon(corners.into(), Color32::TRANSPARENT, stroke.into()));
    }

    /// With its point at `tip`.
    pub fn arrowhead(&self, before: Pos2, tip: Pos2, length: f32, colour: Color32) {
        let along = (tip - before).normalized() * length;
        self.polygon([tip, tip - along - along.rot90() * 0.45, tip - along + along.rot90() * 0.45], colour);
    }

    pub fn ellipse(&self, centre: Pos2, radii: Vec2, fill: Color32) {
        self.mark(Mark::Ellipse(centre, radii, fill, Stroke::NONE));
    }

    pub fn circle(&self, centre: Pos2, radius: f32, fill: Color32, stroke: impl Into<Stroke>) {
        self.mark(Mark::Ellipse(centre, Vec2::splat(radius), fill, stroke.into()));
    }

    pub fn circle_filled(&self, centre: Pos2, radius: f32, fill: Color32) {
        self.circle(centre, radius, fill, Stroke::NONE);
    }

    pub fn circle_stroke(&self, centre: Pos2, radius: f32, stroke: impl Into<Stroke>) {
        self.circle(centre, radius, Color32::TRANSPARENT, stroke);
    }

    pub fn rect(&self, rect: Rect, corner: u8, fill: Color32, stroke: impl Into<Stroke>) {
        self.mark(Mark::Plate(rect, corner, fill, stroke.into()));
    }

    pub fn rect_filled(&self, rect: Rect, corner: u8, fill: Color32) {
        self.rect(rect, corner, fill, Stroke::NONE);
    }

    pub fn rect_stroke(&self, rect: Rect, corner: u8, stroke: impl Into<Stroke>) {
        self.rect(rect, corner, Color32::TRANSPARENT, stroke);
    }

    pub fn text(&self, at: Pos2, anchor: Align2, text: &str, size: f32, colour: Color32) {
        self.mark(Mark::Text(at, anchor, text, size, colour));
    }
}
