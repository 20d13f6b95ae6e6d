//! A pen that writes SVG.

use crate::picture::{Mark, Pen, Stroke};
use ecolor::Color32;
use emath::{Align, Pos2, Rect, Vec2};
use std::cell::RefCell;

/// The user's text, made safe to stand anywhere in markup.
pub fn escaped(text: &str) -> String {
    let is_illegal = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_illegal, " ")).into_owned()
}

pub struct Svg {
    size: Vec2,
    body: RefCell<String>,
}

fn paint(attribute: &str, colour: Color32) -> String {
    match colour.to_srgba_unmultiplied() {
        [.., 0] => format!(r#" {attribute}="none""#),
        [red, green, blue, 255] => format!(r##" {attribute}="#{red:02x}{green:02x}{blue:02x}""##),
        [red, green, blue, alpha] => {
            format!(
                r##" {attribute}="#{red:02x}{green:02x}{blue:02x}" {attribute}-opacity="{:.2}""##,
                f32::from(alpha) / 255.0
            )
        }
    }
}

fn look(fill: Color32, Stroke { width, colour }: Stroke) -> String {
    let outline =
        if width > 0.0 { format!(r#"{} stroke-width="{width:.1}""#, paint("stroke", colour)) } else { String::new() };
    paint("fill", fill) + &outline
}

fn listed(points: impl IntoIterator<Item = Pos2>) -> String {
    points
        .into_iter()
        .filter(|point| point.is_finite())
        .map(|point| format!("{:.1},{:.1} ", point.x, point.y))
        .collect()
}

impl Svg {
    pub fn new(size: Vec2) -> Self {
        Self { size: size.ceil(), body: RefCell::default() }
    }

    pub fn rect(&self) -> Rect {
        Rect::from_min_size(Pos2::ZERO, self.size)
    }

    /// `about` is read out in its place.
    pub fn finish(&self, about: &str) -> String {
        let (Vec2 { x, y }, about, body) = (self.size, escaped(about), self.body.borrow());
        format!(
            r#"<svg viewBox="0 0 {x} {y}" width="{x}" height="{y}" role="img" aria-label="{about}" font-family="Ubuntu,system-ui,sans-serif" stroke-linejoin="round">{body}</svg>"#
        )
    }
}

impl Pen for Svg {
    fn mark(&self, mark: Mark<'_>) {
        let element = match mark {
            Mark::Line(points, stroke, dash) => {
                let dashes =
                    dash.map(|dash| format!(r#" stroke-dasharray="{dash:.1} {:.1}""#, dash * 0.8)).unwrap_or_default();
                format!(r#"<polyline points="{}"{}{dashes}/>"#, listed(points), look(Color32::TRANSPARENT, stroke))
            }
            Mark::Polygon(corners, fill, stroke) => {
                format!(r#"<polygon points="{}"{}/>"#, listed(corners), look(fill, stroke))
            }
            Mark::Ellipse(Pos2 { x, y }, radii, fill, stroke) => {
                format!(
                    r#"<ellipse cx="{x:.1}" cy="{y:.1}" rx="{:.1}" ry="{:.1}"{}/>"#,
                    radii.x,
                    radii.y,
                    look(fill, stroke)
                )
            }
            Mark::Plate(rect, corner, fill, stroke) => {
                let (Pos2 { x, y }, Vec2 { x: width, y: height }) = (rect.min, rect.size().max(Vec2::ZERO));
                let corner = f32::from(corner).min(height / 2.0);
                format!(
                    r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="{corner:.1}"{}/>"#,
                    look(fill, stroke)
                )
            }
            Mark::Blocks(blocks) => {
                let block = |(Rect { min, max }, _): &(Rect, Color32)| {
                    format!("M{:.1} {:.1}H{:.1}V{:.1}H{0:.1}z", min.x, min.y, max.x, max.y)
                };
                let path = |alike: &[(Rect, Color32)]| {
                    let outlines: String = alike.iter().map(block).collect();
                    format!(r#"<path d="{outlines}"{} shape-rendering="crispEdges"/>"#, paint("fill", alike[0].1))
                };
                blocks.chunk_by(|one, next| one.1 == next.1).map(path).collect()
            }
            Mark::Strip(spokes, colour) => {
                let outline = spokes.iter().map(|spoke| spoke[1]).chain(spokes.iter().rev().map(|spoke| spoke[0]));
                return self.mark(Mark::Polygon(outline.collect(), colour, Stroke::NONE));
            }
            Mark::Text(at, anchor, text, size, colour) => {
                let across = match anchor.x() {
                    Align::Min => "start",
                    Align::Center => "middle",
                    Align::Max => "end",
                };
                let baseline = anchor.anchor_size(at, self.measure(text, size)).center().y + 0.35 * size;
                let (fill, text) = (paint("fill", colour), escaped(text));
                format!(
                    r#"<text x="{:.1}" y="{baseline:.1}" font-size="{size}" text-anchor="{across}"{fill}>{text}</text>"#,
                    at.x
                )
            }
        };
        self.body.borrow_mut().push_str(&element);
    }
}
