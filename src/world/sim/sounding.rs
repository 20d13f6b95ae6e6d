//! Finds a chaser's wariness, by trying a player all round it in the open.

use super::stealth::Stance;
use super::vigil::{Presence, Reaction, Vigil};
use super::wariness::Wariness;
use super::world::World;
use crate::support::math;
use crate::world::stage::ChaserId;

/// Each distance that is tried is this share of the last, so the answer is too large by a tenth at most.
const RUNG: f32 = 0.92;
const NEAREST_METRES: f32 = 0.3;
const DEGREES_A_TRY: f32 = 5.0;

impl Wariness {
    /// Widens it to hold all that the chaser minds on this tick, of a player like `presence`.
    pub fn widen(&mut self, world: &World, id: ChaserId, presence: Presence) {
        let mut vigil = Vigil::new(world, id);
        let mut minds =
            |degrees: f32, metres: f32| vigil.reaction_in_the_open(degrees, metres, presence) >= Reaction::Stirred;
        let across = world.setup.stage.grid.size().length();
        let mut reach = |degrees: f32, known: f32| {
            let rungs = std::iter::successors(Some(across), |metres| Some(metres * RUNG));
            let mut untried = rungs.take_while(|metres| *metres >= known.max(NEAREST_METRES));
            untried.find(|metres| minds(degrees, *metres)).map_or(known, |metres| metres / RUNG + 1e-3)
        };
        self.near = reach(180.0, self.near);
        self.far = reach(0.0, self.far.max(self.near));
        let tried = [self.near + NEAREST_METRES, self.far * RUNG * RUNG];
        let angles = std::iter::successors(Some(180.0), |degrees| Some(degrees - DEGREES_A_TRY));
        let mut untried = angles.take_while(|degrees| *degrees >= self.half_angle);
        if let Some(widest) = untried.find(|degrees| tried.iter().any(|metres| minds(*degrees, *metres))) {
            self.half_angle = widest + DEGREES_A_TRY;
        }
        self.cosine = math::direction(self.half_angle.min(180.0)).y;
    }

    /// On this tick, toward a player in the open who moves in this stance.
    pub fn of(world: &World, id: ChaserId, stance: Stance) -> Self {
        let mut wariness = Self::default();
        wariness.widen(world, id, Presence::new(world, world.setup.nowhere(), stance, true));
        wariness
    }
}
