//! Puts a picture's marks on the screen.

use crate::picture::{Mark, Pen, Stroke};
use egui::epaint::{CircleShape, EllipseShape, RectShape};
use egui::{Color32, FontId, Mesh, Painter, Shape, StrokeKind, Vec2};

fn stroke(Stroke { width, colour }: Stroke) -> egui::Stroke {
    egui::Stroke::new(width, colour)
}

impl Pen for Painter {
    fn mark(&self, mark: Mark<'_>) {
        let mut mesh = Mesh::default();
        self.add(match mark {
            Mark::Line(points, own, None) => Shape::line(points, stroke(own)),
            Mark::Line(points, own, Some(dash)) => {
                Shape::Vec(Shape::dashed_line(&points, stroke(own), dash, dash * 0.8))
            }
            Mark::Polygon(corners, fill, own) => Shape::convex_polygon(corners, fill, stroke(own)),
            Mark::Ellipse(center, radii, fill, own) if radii.x == radii.y => {
                CircleShape { center, radius: radii.x, fill, stroke: stroke(own) }.into()
            }
            Mark::Ellipse(centre, radii, fill, own) => {
                EllipseShape { stroke: stroke(own), ..EllipseShape::filled(centre, radii, fill) }.into()
            }
            Mark::Plate(rect, corner, fill, own) => {
                RectShape::new(rect, corner, fill, stroke(own), StrokeKind::Middle).into()
            }
            Mark::Blocks(blocks) => {
                blocks.into_iter().for_each(|(rect, colour)| mesh.add_colored_rect(rect, colour));
                mesh.into()
            }
            Mark::Strip(spokes, colour) => {
                spokes.iter().flatten().for_each(|point| mesh.colored_vertex(*point, colour));
                for first in (1..spokes.len() as u32).map(|spoke| 2 * spoke - 2) {
                    mesh.add_triangle(first, first + 1, first + 3);
                    mesh.add_triangle(first, first + 3, first + 2);
                }
                mesh.into()
            }
            Mark::Text(at, anchor, text, size, colour) => {
                self.text(at, anchor, text, FontId::proportional(size), colour);
                return;
            }
        });
    }

    fn measure(&self, text: &str, size: f32) -> Vec2 {
        self.layout_no_wrap(text.to_owned(), FontId::proportional(size), Color32::WHITE).size()
    }
}
