//! Positions in the axes of a parent that is not a part of the enemy, such as a level that is scaled.
//!
//! The lab's origin is not the game's, so all such positions are counted from where the enemy's own has its home.
//! Their differences are then the game's.

use crate::formats::script::emit::formula::Formula;
use crate::formats::script::evaluate::heap::ThingId;
use crate::formats::script::evaluate::reader::Reader;
use crate::formats::script::evaluate::vector::{Axis, Vector};
use crate::rules::Target;
use glam::{Affine3A, Vec2, Vec3};

/// In metres. Two parents that stand nearer together than this are taken to stand at one place.
const LEAST_SHIFT: f32 = 0.3;
/// A factor this small is only what rounding leaves of scaling down and up again.
const DUST: f32 = 1e-4;

/// How a parent's axes differ from the world's.
#[derive(Clone, Copy, PartialEq)]
struct Frame {
    scale: f32,
    shift: Vec2,
}

const WORLD: Frame = Frame { scale: 1.0, shift: Vec2::ZERO };

fn home() -> Vector {
    Vector::at(Formula::Place(Target::Home))
}

impl Reader<'_> {
    /// Where the world has `place`, the parent of `thing` has this.
    pub fn in_frame_of(&mut self, thing: ThingId, place: Vector) -> Vector {
        let Frame { scale, shift } = self.frame_of(thing);
        if (Frame { scale, shift }) == WORLD {
            return place;
        }
        let from_home = place.minus(&home()).times(&Formula::Number(1.0 / scale));
        home().plus(&from_home).plus(&Vector::of(Axis::East).by_factor(shift))
    }

    pub fn out_of_frame_of(&mut self, thing: ThingId, local: Vector) -> Vector {
        let Frame { scale, shift } = self.frame_of(thing);
        if (Frame { scale, shift }) == WORLD {
            return local;
        }
        let from_home = local.minus(&Vector::of(Axis::East).by_factor(shift)).minus(&home());
        let mut place = home().plus(&from_home.times(&Formula::Number(scale)));
        let is_dust = |factor: &Formula| factor.constant().is_some_and(|factor| factor.abs() < DUST);
        place.terms.retain(|term| !(is_dust(&term.along) && is_dust(&term.left)));
        place
    }

    /// Of something that stands in the enemy's level.
    fn parents_pose(&self, thing: ThingId) -> Option<Affine3A> {
        let (file, _, object) = self.placing(thing).filter(|(file, ..)| file.is_in_level)?;
        Some(file.graph[file.graph[object].parent?].pose)
    }

    fn frame_of(&mut self, thing: ThingId) -> Frame {
        let poses = (self.parents_pose(thing), self.parents_pose(self.body), self.saved_pose(Some(self.body)));
        let (Some(parent), Some(enemys_parent), Some(enemy)) = poses else { return WORLD };
        let north = if self.inputs.is_flat { Vec3::Y } else { Vec3::Z };
        let scale = parent.matrix3.x_axis.x;
        let is_even =
            [Vec3::X, north].iter().all(|axis| parent.transform_vector3(*axis).distance(*axis * scale) < 0.02);
        if !is_even || scale < DUST {
            let name = &self.heap[thing].name;
            self.guess(format!("What {name} stands under is turned or stretched, and is taken not to be"));
            return WORLD;
        }
        let home_in = |pose: Affine3A| pose.inverse().transform_point3(enemy.translation.into());
        let shift = self.on_ground(home_in(parent) - home_in(enemys_parent));
        let is_shifted = shift.is_finite() && shift.length() * scale >= LEAST_SHIFT * self.inputs.scale;
        Frame { scale: (scale * 1e3).round() / 1e3, shift: if is_shifted { shift } else { Vec2::ZERO } }
    }
}
