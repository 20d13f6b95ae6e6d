//! Finds the corners in view of a point, by pushing cones of sight through the ground row by row.
//!
//! It is shadow casting over strips. One cone starts upward from the eye's own strip, and one downward. At each row a
//! cone is cut to every strip that it meets, the corners inside it are noted, and what passes the strip's far edge goes
//! on as a narrower cone. A run of identical rows is crossed in one step. The work grows with what can be seen, and not
//! with the size of the map.

use super::ground::{Corner, Ground};
use glam::Vec2;

/// A slope that reaches just into a skipped quarter, for the corners that lie along its edge.
const SLACK: f64 = 0.05;

/// A fan of directions, as metres of x for each metre along z.
#[derive(Clone, Copy)]
struct Cone {
    low: f64,
    high: f64,
}

impl Ground {
    /// The corners that an agent at `eye` could walk straight to, and that a path from there could wrap around.
    pub(super) fn corners_in_view(&self, eye: Vec2) -> Vec<u32> {
        self.sweep(eye, eye, Vec2::ZERO)
    }

    /// The same from a corner. No path that wraps it goes on into the quarter that it points at, so that is not swept.
    pub(super) fn corners_around(&self, corner: &Corner) -> Vec<u32> {
        self.sweep(corner.at, corner.vertex, corner.outward)
    }

    fn sweep(&self, eye: Vec2, from: Vec2, skipped_quarter: Vec2) -> Vec<u32> {
        let Some(own) = self.strip_of(self.tile(eye)) else { return Vec::new() };
        let mut found = Vec::with_capacity(64);
        found.extend(own.corners.clone().map(|corner| corner as u32));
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
            // All cones cross a row together, while its strips are in the processor's cache.
            cones.push(fan);
            let mut last = own.row;
            while !cones.is_empty() {
                let row = next_row(last);
                last = self.bands[row][usize::from(upward)];
                let (near, far) = (edge(row, false), edge(last, true));
                let x_at = |slope: f64, depth: f64| (f64::from(eye.x) + slope * depth) as f32;
                for cone in cones.drain(..) {
                    for strip in &self.strips[self.strips_across(row, x_at(cone.low, near), x_at(cone.high, near))] {
                        let (left, right) = (across(strip.left), across(strip.right));
                        let low = cone.low.max(left / near);
                        let high = cone.high.min(right / near);
                        let corners = &self.corners[strip.corners.clone()];
                        let skipped =
                            corners.partition_point(|corner| corner.at.x < x_at(low, near).min(x_at(low, far)));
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
