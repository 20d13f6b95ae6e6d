//! Finds the corners in view of a point, by pushing cones of sight through the ground row by row.
//!
//! It is shadow casting over strips. One cone starts upward from the eye's own strip, and one downward. At each row a
//! cone is cut to every strip that it meets, the corners inside it are noted, and what passes the strip's far edge goes
//! on as a narrower cone. A run of identical rows is crossed in one step. The work grows with what can be seen, and not
//! with the size of the map.

use super::ground::{Corner, Ground, count_while};
use glam::Vec2;

/// A slope that reaches just into a skipped quarter, for the corners that lie along its edge.
const SLACK: f64 = 0.05;

/// A fan of directions, as metres of x for each metre along z.
#[derive(Clone, Copy)]
struct Cone {
    low: f64,
    high: f64,
}

/// Limits a sweep to the points that are at most `slack` metres further from `goal` by way of the eye than straight.
#[derive(Clone, Copy)]
pub(super) struct Outward {
    pub goal: Vec2,
    pub slack: f32,
    /// And to those on this side of the eye.
    pub side: Vec2,
}

impl Outward {
    fn excess(self, eye: Vec2, point: Vec2) -> f32 {
        eye.distance(point) + eye.distance(self.goal) - point.distance(self.goal)
    }

    /// The directions in which such points lie, `depth` metres up from the eye, or down if `up` is -1. They are inside
    /// one branch of a hyperbola, which a row cuts in one piece.
    fn fan(self, eye: Vec2, up: f64, depth: f64) -> Cone {
        let away = (eye - self.goal).as_dvec2();
        let least = away.length() - f64::from(self.slack);
        let (x, z) = (away.x, away.y * up + (away.length_squared() - least * least) / (2.0 * depth));
        let aside = (x * x + z * z - least * least).max(0.0).sqrt();
        let [(low_x, low_z), (high_x, high_z)] =
            [-aside, aside].map(|aside| (x * least + z * aside, z * least - x * aside));
        match (low_z > 0.0, high_z > 0.0) {
            _ if least <= 0.0 => Cone { low: f64::MIN, high: f64::MAX },
            (false, false) => Cone { low: 0.0, high: 0.0 },
            (has_low, has_high) => Cone {
                low: if has_low { low_x / low_z } else { f64::MIN },
                high: if has_high { high_x / high_z } else { f64::MAX },
            },
        }
    }
}

impl Ground {
    /// The corners that an agent at `eye` could walk straight to, and that a path from there could wrap around.
    pub(super) fn corners_in_view(&self, eye: Vec2) -> Vec<u32> {
        self.sweep(eye, eye, Vec2::ZERO, None)
    }

    /// The same from a corner. No path that wraps it goes on into the quarter that it points at, so that is not swept.
    pub(super) fn corners_around(&self, corner: &Corner, outward: Option<Outward>) -> Vec<u32> {
        self.sweep(corner.at, corner.vertex, corner.outward, outward)
    }

    fn sweep(&self, eye: Vec2, from: Vec2, skipped_quarter: Vec2, outward: Option<Outward>) -> Vec<u32> {
        let Some(own) = self.strip_under(self.locate(eye)) else { return Vec::new() };
        let mut found = Vec::with_capacity(64);
        let is_within = |corner: &usize| {
            let at = self.corners[*corner].at;
            outward.is_none_or(|own| (at - eye).dot(own.side) >= 0.0 && own.excess(eye, at) <= own.slack)
        };
        // Along the eye's own strip the excess only grows, so those that could be within are found by halving.
        let height = self.rows.edges[own.row + 1] - self.rows.edges[own.row];
        let is_beyond = |x: f32| {
            outward.is_some_and(|limit| limit.excess(eye, Vec2::new(x, eye.y)) > limit.slack + 2.0 * height + 0.01)
        };
        let (xs, first) = (&self.corner_xs[own.corners.clone()], own.corners.start);
        let beside = first + xs.partition_point(|x| *x < eye.x && is_beyond(*x))
            ..first + xs.partition_point(|x| *x <= eye.x || !is_beyond(*x));
        found.extend(beside.filter(is_within).map(|corner| corner as u32));
        let (mut cones, mut onward) = (Vec::with_capacity(16), Vec::with_capacity(16));
        let across = |x: f32| f64::from(x) - f64::from(eye.x);
        let depth = |z: f32| (f64::from(z) - f64::from(eye.y)).abs().max(1e-9);
        for upward in [true, false] {
            let next_row = |row: usize| if upward { row + 1 } else { row - 1 };
            let edge = |row: usize, far: bool| depth(self.rows.edges[row + usize::from(upward == far)]);
            let first = edge(own.row, true);
            let mut fan = Cone { low: across(own.left) / first, high: across(own.right) / first };
            if skipped_quarter.y == if upward { 1.0 } else { -1.0 } {
                if skipped_quarter.x > 0.0 { fan.high = fan.high.min(SLACK) } else { fan.low = fan.low.max(-SLACK) }
            }
            if let Some(side) = outward.map(|own| own.side.as_dvec2()).filter(|side| side.x != 0.0) {
                let edge = if upward { -side.y } else { side.y } / side.x;
                if side.x > 0.0 { fan.low = fan.low.max(edge) } else { fan.high = fan.high.min(edge) }
            }
            // All cones cross a row together, while its strips are in the processor's cache.
            cones.push(fan);
            let mut last = own.row;
            while !cones.is_empty() {
                let row = next_row(last);
                last = self.bands[row][usize::from(upward)];
                let (near, far) = (edge(row, false), edge(last, true));
                let x_at = |slope: f64, depth: f64| (f64::from(eye.x) + slope * depth) as f32;
                if let Some(limit) = outward.map(|own| own.fan(eye, if upward { 1.0 } else { -1.0 }, near)) {
                    cones.retain_mut(|cone| {
                        (cone.low, cone.high) = (cone.low.max(limit.low), cone.high.min(limit.high));
                        cone.low < cone.high
                    });
                }
                for cone in cones.drain(..) {
                    for strip in &self.strips[self.strips_across(row, x_at(cone.low, near), x_at(cone.high, near))] {
                        let (left, right) = (across(strip.left), across(strip.right));
                        let low = cone.low.max(left / near);
                        let high = cone.high.min(right / near);
                        let corners = &self.corners[strip.corners.clone()];
                        let least = x_at(low, near).min(x_at(low, far));
                        let skipped = count_while(&self.corner_xs[strip.corners.clone()], least, |x| x < least);
                        let reach = x_at(high, near).max(x_at(high, far));
                        for (offset, corner) in
                            corners.iter().enumerate().skip(skipped).take_while(|(_, corner)| corner.at.x <= reach)
                        {
                            let slope = across(corner.at.x) / depth(corner.at.y);
                            if low < slope && slope < high {
                                found.push((strip.corners.start + offset) as u32);
                            }
                        }
                        let (low, high) = (low.max(left / far), high.min(right / far));
                        if low < high {
                            onward.push(Cone { low, high });
                        }
                    }
                }
                std::mem::swap(&mut cones, &mut onward);
            }
        }
        found.retain(|&corner| self.corners[corner as usize].is_tangent_from(from));
        found
    }
}
