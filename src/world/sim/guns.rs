//! Guns, their pools of bullets, and the flashes and bursts that they leave.

use super::barriers::Barriers;
use crate::support::math;
use crate::world::stage::{Cell, ChaserId, Grid};
use glam::Vec2;

/// No pool grows past this, whatever its slider says.
const MOST_BULLETS: usize = 1000;

#[derive(Clone, Debug, Default)]
pub struct Gun {
    /// Every bullet that it has made. A sleeping one is reused before another is made.
    pub bullets: Vec<Bullet>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bullet {
    pub is_flying: bool,
    pub position: Vec2,
    pub direction: Vec2,
    pub speed: f32,
    pub damage: f32,
    /// How far behind `position` its next sweep starts: back to the shooter at first, and then nothing.
    pub unswept: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Actor {
    Player,
    Chaser(ChaserId),
}

/// A bullet that stopped on something.
#[derive(Clone, Copy, Debug)]
pub struct Impact {
    pub at: Vec2,
    pub shooter: Actor,
    pub victim: Option<Actor>,
    pub damage: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Burst {
    pub kind: BurstKind,
    pub at: Vec2,
    pub age: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BurstKind {
    Muzzle,
    Hit,
    Kill,
}

impl BurstKind {
    pub fn seconds(self) -> f32 {
        match self {
            Self::Muzzle => 0.1,
            Self::Hit => 0.3,
            Self::Kill => 0.9,
        }
    }
}

impl Gun {
    /// Counted from the bullets in flight, so that none can be refunded twice.
    pub fn ammo(&self, pool_size: usize) -> usize {
        pool_size.min(MOST_BULLETS).saturating_sub(self.bullets.iter().filter(|bullet| bullet.is_flying).count())
    }

    /// Returns whether there was a bullet to fire.
    pub fn fire(&mut self, pool_size: usize, bullet: Bullet) -> bool {
        if self.ammo(pool_size) == 0 {
            return false;
        }
        match self.bullets.iter_mut().find(|bullet| !bullet.is_flying) {
            Some(sleeping) => *sleeping = bullet,
            None => self.bullets.push(bullet),
        }
        true
    }

    /// Sweeps each bullet along its way, since it covers more than a wall's thickness in a tick.
    pub fn advance(
        &mut self,
        shooter: Actor,
        grid: &Grid,
        barriers: Barriers<'_>,
        targets: &[(Actor, Vec2, f32)],
        dt: f32,
        impacts: &mut Vec<Impact>,
    ) {
        for bullet in self.bullets.iter_mut().filter(|bullet| bullet.is_flying) {
            let from = bullet.position - bullet.direction * bullet.unswept;
            let reach = std::mem::take(&mut bullet.unswept) + bullet.speed * dt;
            let wall =
                grid.cast(from, bullet.direction, reach, |cell| cell == Cell::Wall).map(|hit| (hit.distance, None));
            let bodies = targets.iter().filter_map(|&(actor, centre, radius)| {
                let distance = math::ray_to_circle(from, bullet.direction, centre, radius)?;
                // A large body pokes through the wall that it stands behind.
                let is_behind_wall =
                    distance <= reach && barriers.stop_bullet(from + bullet.direction * distance, centre);
                (!is_behind_wall).then_some((distance, Some(actor)))
            });
            let first =
                bodies.chain(wall).filter(|(distance, _)| *distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0));
            bullet.position = from + bullet.direction * first.map_or(reach, |(distance, _)| distance);
            bullet.is_flying = first.is_none() && grid.contains(bullet.position);
            impacts.extend(first.map(|(_, victim)| Impact {
                at: bullet.position,
                shooter,
                victim,
                damage: bullet.damage,
            }));
        }
    }
}
