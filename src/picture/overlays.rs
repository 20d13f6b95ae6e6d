//! Gives the overlay shapes their colours and strokes.

use super::icons::Icon;
use super::palette::FLAME;
use super::pen::{Mark, Stroke};
use super::scene::Scene;
use crate::analysis::overlay::Shape;
use crate::analysis::overlay::thresholds::Role;
use crate::support::math::{angle_to, direction};
use crate::support::words::{rounded, spaced};
use crate::world::sim::World;
use crate::world::stage::ChaserId;
use ecolor::Color32;
use emath::{Rect, vec2};
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Emphasis {
    /// Another chaser's, at this opacity and with no labels.
    Faint(f32),
    Strong,
    /// Its slider is under the pointer.
    Lit,
}

impl Scene {
    pub fn strip(&self, spokes: impl Iterator<Item = (Vec2, Vec2)>, colour: Color32) {
        self.pen.mark(Mark::Strip(spokes.map(|(inner, outer)| [self.at(inner), self.at(outer)]).collect(), colour));
    }

    fn diamond(&self, point: Vec2, stroke: Stroke) {
        let corners = [(0.0, -5.0), (5.0, 0.0), (0.0, 5.0), (-5.0, 0.0)].map(|(x, y)| self.at(point) + vec2(x, y));
        self.pen.outline(corners, stroke);
    }

    pub fn route(
        &self,
        points: &[Vec2],
        legs: &[(Vec<Vec2>, bool)],
        next: Option<usize>,
        colour: Color32,
        is_numbered: bool,
    ) {
        for (leg, is_partial) in legs {
            self.line(
                leg.iter().copied(),
                Stroke::new(1.2, if *is_partial { self.palette.warning } else { colour.gamma_multiply(0.45) }),
                *is_partial,
            );
        }
        for (index, point) in
            points.iter().enumerate().filter(|(_, point)| is_numbered && self.rect.contains(self.at(**point)))
        {
            self.numbered(*point, index + 1, colour, next == Some(index));
        }
    }

    /// Everything but its words, which go on last.
    pub fn overlay(&self, shape: &Shape, world: &World, chaser: ChaserId, emphasis: Emphasis, timers_drawn: &mut f32) {
        let (palette, own) = (self.palette, &world.chasers[chaser]);
        let (opacity, width) = match emphasis {
            Emphasis::Faint(opacity) => (opacity, 1.0),
            Emphasis::Strong => (1.0, 1.5),
            Emphasis::Lit => (1.0, 3.2),
        };
        let stroke = |colour: Color32| Stroke::new(width, colour.gamma_multiply(opacity));
        let wash =
            |colour: Color32| colour.gamma_multiply(opacity * if emphasis == Emphasis::Lit { 0.1 } else { 0.06 });
        let state = palette.state(&world.setup.machines[chaser], own.memory.state);
        let (at, size) = (own.position(), self.body(world.tuning.round.chaser_radius));
        match shape {
            Shape::Ring { centre, threshold } => {
                let colour = palette.role(threshold.role);
                if emphasis == Emphasis::Lit {
                    self.pen.circle_filled(self.at(*centre), threshold.value * self.camera.zoom, wash(colour));
                }
                self.circle(*centre, threshold.value.max(0.0), stroke(colour), threshold.role == Role::Leave);
            }
            Shape::Cone { apex, rim, role, .. } => {
                self.strip(rim.iter().map(|point| (*apex, *point)), wash(palette.role(*role)).gamma_multiply(1.5));
                let outline = [*apex].into_iter().chain(rim.iter().copied()).chain([*apex]);
                let edge = Stroke::new(width * 0.7, palette.role(*role).gamma_multiply(opacity * 0.6));
                // Piece by piece, since a joined line spikes at the sharp turns that walls cut into it.
                for (a, b) in outline.clone().zip(outline.skip(1)).filter(|_| opacity > 0.2) {
                    self.pen.line([self.at(a), self.at(b)], edge);
                }
            }
            Shape::Band { spokes } => self.strip(spokes.iter().copied(), palette.error.gamma_multiply(0.22 * opacity)),
            Shape::Sight { from, to, blocked_at: None } => {
                self.line([*from, *to], stroke(palette.text.gamma_multiply(0.75)), false)
            }
            Shape::Sight { from, to, blocked_at: Some(wall) } if opacity == 1.0 => {
                self.line([*from, *wall], stroke(palette.weak.gamma_multiply(0.7)), false);
                self.line([*wall, *to], Stroke::new(1.0, palette.weak.gamma_multiply(0.3)), true);
                Icon::Cross.paint(&*self.pen, self.at(*wall), 6.0, palette.text);
            }
            Shape::Ahead { from, to, is_hit, target } => {
                self.line([*from, *to], stroke(palette.calm[2]), true);
                self.pen.circle_filled(self.at(*to), if *is_hit { 3.0 } else { 0.0 }, stroke(palette.calm[2]).colour);
                self.pen.circle_stroke(self.at(*target), 8.0, stroke(palette.calm[2]));
            }
            Shape::Path { points, destination, is_partial } => {
                self.line(points.iter().copied(), stroke(state), false);
                if let Some(end) = points.last().filter(|_| *is_partial) {
                    self.line([*end, *destination], stroke(palette.warning), true);
                }
                self.diamond(*destination, stroke(state));
            }
            Shape::Roam { centre, radius, spot } => {
                self.pen.circle(
                    self.at(*centre),
                    radius.max(0.0) * self.camera.zoom,
                    wash(palette.calm[1]),
                    stroke(palette.calm[1]),
                );
                self.pen.circle_filled(self.at(*spot), 3.0, stroke(palette.calm[1]).colour);
            }
            Shape::Mark(point, _) => Icon::Follow.paint(&*self.pen, self.at(*point), 6.0, stroke(palette.text).colour),
            Shape::Timer { seconds, limit, .. } if *seconds > 0.0 || emphasis == Emphasis::Lit => {
                let radius = (size + 4.0 + 4.0 * *timers_drawn) / self.camera.zoom;
                let share = (seconds / limit.max(1e-6)).min(1.0);
                self.circle(
                    own.position(),
                    radius,
                    Stroke::new(2.5, palette.text.gamma_multiply(0.15 * opacity)),
                    false,
                );
                let arc = (0..=24).map(|step| own.position() + direction(360.0 * share * step as f32 / 24.0) * radius);
                self.line(arc, Stroke::new(width + 1.0, palette.text.gamma_multiply(opacity.max(0.6))), false);
                *timers_drawn += 1.0;
            }
            Shape::Pool { ready, size } => self.pool(own.position(), world.tuning.round.chaser_radius, *ready, *size),
            Shape::Earshot { radius, through_walls, .. } => {
                self.circle(at, *radius, stroke(palette.calm[2].gamma_multiply(0.8)), false);
                if let Some(radius) = through_walls {
                    self.circle(at, *radius, Stroke::new(1.0, palette.calm[2].gamma_multiply(0.45 * opacity)), true);
                }
            }
            Shape::Ripple { centre, radius, faded } if opacity == 1.0 => {
                let colour = palette.calm[2].gamma_multiply(0.7 * (1.0 - faded));
                self.circle(*centre, radius * (0.15 + 0.85 * faded.sqrt()), Stroke::new(1.2, colour), false);
            }
            // Everyone's shout shows as strongly, since it is news to the others.
            Shape::Shout { radius, reached, faded } if *faded < 1.0 || emphasis == Emphasis::Lit => {
                let strength = if emphasis == Emphasis::Lit { 1.0 } else { 1.0 - faded };
                let voice = Stroke::new(2.0, palette.pursuing[1].gamma_multiply(strength));
                self.circle(at, *radius, voice, true);
                for ally in reached.iter().filter(|_| *faded < 1.0) {
                    self.line([at, *ally], voice, false);
                }
            }
            Shape::Arc { rim, filled, .. } => {
                let colour = palette.pursuing[1];
                self.strip(rim.iter().map(|point| (at, *point)), wash(colour));
                self.strip(rim.iter().map(|point| (at, at.lerp(*point, *filled))), colour.gamma_multiply(0.45));
                self.line(rim.iter().copied(), stroke(colour), false);
            }
            Shape::Meter { level, .. } => {
                let bar = Rect::from_center_size(self.at(at) + vec2(0.0, size + 13.0), vec2(26.0, 5.0));
                let colour = palette.pursuing[1].lerp_to_gamma(palette.pursuing[0], level.min(1.0));
                self.pen.rect(bar, 2, palette.well, (1.0, palette.weak));
                self.pen.rect_filled(bar.with_max_x(bar.min.x + bar.width() * level.min(1.0)), 2, colour);
            }
            Shape::Gauge { outline, holds } => {
                self.line(
                    outline.iter().copied(),
                    stroke(if *holds { palette.pursuing[0] } else { palette.weak }),
                    !holds,
                );
            }
            Shape::Sight { .. }
            | Shape::Timer { .. }
            | Shape::Route { .. }
            | Shape::Ripple { .. }
            | Shape::Shout { .. }
            | Shape::Note(_) => {}
        }
    }

    pub fn pool(&self, at: Vec2, radius: f32, ready: usize, size: usize) {
        let shown = size.min(12);
        for bullet in 0..shown {
            let centre = self.at(at) + vec2((bullet as f32 - (shown - 1) as f32 / 2.0) * 7.0, self.body(radius) + 14.0);
            self.pen.circle(
                centre,
                2.5,
                if bullet < ready { FLAME } else { Color32::TRANSPARENT },
                Stroke::new(1.0, FLAME.lerp_to_gamma(self.palette.weak, 0.4)),
            );
        }
    }

    pub fn overlay_label(&self, shape: &Shape, world: &World, chaser: ChaserId) {
        let palette = self.palette;
        let at = world.chasers[chaser].position();
        let around = |centre: Vec2, radius: f32| {
            [0.0, 180.0, 35.0, 325.0, 145.0, 215.0, 70.0, 290.0, 110.0, 250.0, 90.0, 270.0]
                .map(|angle| self.at(centre + direction(angle) * radius))
        };
        match shape {
            Shape::Ring { centre, threshold } => {
                self.label(
                    &threshold.label(&world.setup.machines[chaser]),
                    palette.role(threshold.role),
                    around(*centre, threshold.value),
                );
            }
            Shape::Cone { apex, rim, role, label } if !label.is_empty() => {
                let mut far: Vec<Vec2> = rim.clone();
                far.sort_by_key(|point| -(point.distance(*apex) * 2.0).round() as i32);
                self.label(
                    label,
                    palette.role(*role),
                    far.into_iter()
                        .filter(|point| point.distance(*apex) * self.camera.zoom > 40.0)
                        .map(|point| self.at(point)),
                );
            }
            Shape::Band { spokes }
                if spokes
                    .first()
                    .is_some_and(|(_, outer)| angle_to(world.chasers[chaser].heading(), *outer - at) < 0.1) =>
            {
                let open = spokes
                    .iter()
                    .skip(spokes.len() / 3)
                    .filter(|(inner, outer)| inner.distance(*outer) * self.camera.zoom > 12.0);
                self.label("flickers here", palette.error, open.map(|(inner, outer)| self.at(inner.midpoint(*outer))));
            }
            Shape::Roam { centre, radius, .. } => {
                self.label(&format!("roam radius {} m", rounded(*radius, 2)), palette.calm[1], around(*centre, *radius))
            }
            Shape::Mark(point, name) => self.name_tag(*point, 0.1, name, palette.weak),
            Shape::Earshot { radius, label, .. } => self.label(label, palette.calm[2], around(at, *radius)),
            Shape::Shout { radius, faded, .. } if *faded < 1.0 => {
                self.label("shouts", palette.pursuing[1], around(at, *radius))
            }
            Shape::Arc { rim, label, .. } => {
                self.label(label, palette.pursuing[1], around(at, rim[0].distance(at) + 14.0 / self.camera.zoom))
            }
            Shape::Meter { name, level } => self.name_tag(
                at,
                world.tuning.round.chaser_radius,
                &format!("{name} {:.0}%", level * 100.0),
                palette.text,
            ),
            Shape::Note(text) => self.name_tag(at, world.tuning.round.chaser_radius, text, palette.text),
            Shape::Timer { name, seconds, limit } if *seconds > 0.0 && seconds <= limit => {
                self.name_tag(
                    at,
                    world.tuning.round.chaser_radius,
                    &format!("{} {seconds:.1} of {} s", spaced(name), rounded(*limit, 2)),
                    palette.text,
                );
            }
            _ => {}
        }
    }
}
