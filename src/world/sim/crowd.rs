//! Solid chasers, which steer round one another and keep apart.
//!
//! Chasers are sorted into squares, and each is paired only with those in its own and the next squares, so the work grows
//! with their number. Before moving, each of a pair that is about to collide takes on just enough sideways speed to miss, as
//! with reciprocal velocity obstacles, and gives up whatever speed would still take it into the other. After moving, any
//! pair that overlaps is pushed apart. Nobody plans round anybody, so two that meet where only one fits stay there.

use super::barriers::Barriers;
use super::chaser::Chaser;
use super::setup::Setup;
use crate::support::math;
use crate::world::stage::ChaserId;
use glam::Vec2;
use index_vec::IndexVec;
use wide::f32x4;

/// How far beyond touching a chaser heeds another, in metres.
const HEED: f32 = 1.5;
/// A collision further off than this many seconds is left for later.
const FORESIGHT: f32 = 0.8;
/// They aim to pass this many times as far apart as touching.
const BERTH: f32 = 1.15;
/// More than fit in three squares side by side, unless they were placed on top of one another.
const MOST_TRIED: usize = 96;
/// Parting one pair can close up the next.
const PASSES: usize = 3;
/// How far beyond touching a pair can be pushed into each other within one tick, in times their width.
const SLACK: f32 = 0.5;

pub struct Crowd<'a> {
    setup: &'a Setup,
    /// Side by side, since a whole chaser is too large to be fetched for every pair.
    bodies: IndexVec<ChaserId, Disc>,
    /// Those near enough to steer round, and of those the ones with no wall between that could touch in this tick.
    pairs: Vec<Pair>,
    close: Vec<(ChaserId, ChaserId)>,
    /// Between the centres of two that touch.
    width: f32,
    tick: u32,
}

/// With the offset from the first to the second.
type Pair = (ChaserId, ChaserId, Vec2);

#[derive(Clone, Copy)]
struct Disc {
    at: Vec2,
    velocity: Vec2,
    hindered_by: Option<ChaserId>,
}

/// Whether a wall lies between two chasers.
#[inline(always)]
fn are_parted(Setup { stage, nav, .. }: &Setup, one: Vec2, other: Vec2) -> bool {
    // Walls keep their clearance from both, and from any ground half way, which for most pairs covers the whole line.
    let is_open =
        (one - other).abs().max_element() < 3.8 * stage.clearance && nav.ground.is_walkable(one.midpoint(other));
    !is_open && Barriers::of(&stage.grid, false).lie_between(one, other)
}

impl<'a> Crowd<'a> {
    #[inline(never)]
    pub fn of(chasers: &IndexVec<ChaserId, Chaser>, setup: &'a Setup, radius: f32, tick: u32, dt: f32) -> Self {
        let (width, reach) = (2.0 * radius, 2.0 * radius + HEED);
        let disc = |Chaser { body, .. }: &Chaser| Disc {
            at: body.position(),
            velocity: body.agent.velocity,
            hindered_by: None,
        };
        let bodies: IndexVec<ChaserId, Disc> = chasers.iter().map(disc).collect();
        let fastest = bodies.iter().fold(0.0_f32, |most, own| most.max(own.velocity.length_squared())).sqrt();
        let touching = width * (1.0 + SLACK) + 2.0 * fastest * dt;
        // A row and a column in one number, counted from the map's corner.
        const ROW: u64 = 1 << 20;
        let corner = setup.stage.grid.bounds().0 - 2.0 * reach;
        let mut sorted: Vec<(u64, ChaserId, Vec2)> = Vec::with_capacity(chasers.len());
        for id in chasers.indices().filter(|id| !chasers[*id].is_down) {
            let square = ((bodies[id].at - corner) / reach).as_uvec2();
            sorted.push((u64::from(square.y) * ROW + u64::from(square.x), id, bodies[id].at));
        }
        sorted.sort_unstable_by_key(|(square, id, _)| square << 20 | u64::from(id.raw()));
        let mut pairs: Vec<Pair> = Vec::with_capacity(8 * sorted.len());
        // Where the squares to the right end, and where those in the next row start and end.
        let mut bounds = [0; 3];
        let mut near = [(ChaserId::new(0), ChaserId::new(0), Vec2::ZERO); 2 * MOST_TRIED];
        for (position, &(square, one, at)) in sorted.iter().enumerate() {
            for (bound, last) in bounds.iter_mut().zip([square + 1, square + ROW - 2, square + ROW + 1]) {
                while sorted.get(*bound).is_some_and(|(own, ..)| *own <= last) {
                    *bound += 1;
                }
            }
            // Only those later in the order, so that each pair comes up once.
            let mut count = 0;
            for (from, to) in [(position + 1, bounds[0]), (bounds[1], bounds[2])] {
                for &(_, other, there) in &sorted[from..to.min(from + MOST_TRIED)] {
                    // Written whether or not it is kept, which spares a branch that goes either way.
                    near[count] = (one, other, there - at);
                    count += usize::from(at.distance_squared(there) < reach * reach);
                }
            }
            pairs.extend_from_slice(&near[..count]);
        }
        let (mut close, mut count) = (vec![(ChaserId::new(0), ChaserId::new(0)); pairs.len()], 0);
        for &(one, other, offset) in &pairs {
            close[count] = (one, other);
            count += usize::from(offset.length_squared() < touching * touching);
        }
        close.truncate(count);
        close.retain(|&(one, other)| !are_parted(setup, bodies[one].at, bodies[other].at));
        Self { setup, bodies, pairs, close, width, tick }
    }

    /// Moves everyone for one tick.
    #[inline(never)]
    pub fn travel(&mut self, chasers: &mut IndexVec<ChaserId, Chaser>, dt: f32) {
        self.steer_round(chasers, dt);
        self.hold_back(dt);
        for (chaser, disc) in chasers.iter_mut().zip(&mut self.bodies) {
            if let Some(other) = disc.hindered_by.take() {
                (chaser.body.agent.velocity, chaser.hindered_by) = (disc.velocity, Some((other, self.tick)));
            }
            if !chaser.is_down {
                chaser.body.travel(&self.setup.nav, dt);
            }
            disc.at = chaser.position();
        }
        self.push_apart(chasers);
    }

    /// The first of the pairs from `from` on that is about to collide. Few are, so it tries four at a time.
    #[inline(always)]
    fn next_collision(&self, from: usize, berth: f32) -> Option<usize> {
        for first in (from..self.pairs.len()).step_by(4) {
            let parts = |lane: usize| {
                let (one, other, offset) = self.pairs[(first + lane).min(self.pairs.len() - 1)];
                let closing = self.bodies[one].velocity - self.bodies[other].velocity;
                f32x4::from_array([offset.x, offset.y, closing.x, closing.y])
            };
            let [x, z, closing_x, closing_z] = f32x4::transpose([parts(0), parts(1), parts(2), parts(3)]);
            // Each is times the closing speed, so that no square root is needed.
            let (along, aside) = (x * closing_x + z * closing_z, z * closing_x - x * closing_z);
            let squared = closing_x * closing_x + closing_z * closing_z;
            let collide = along.simd_gt(f32x4::ZERO)
                & along.simd_le(FORESIGHT * squared)
                & (aside * aside).simd_lt(berth * berth * squared);
            if collide.any() {
                return Some(first + collide.to_bitmask().trailing_zeros() as usize);
            }
        }
        None
    }

    fn steer_round(&mut self, chasers: &IndexVec<ChaserId, Chaser>, dt: f32) {
        let (berth, mut next) = (self.width * BERTH, 0);
        while let Some(pair) = self.next_collision(next, berth) {
            next = pair + 1;
            let (one, other, offset) = self.pairs[pair];
            let (first, second) = (&self.bodies[one], &self.bodies[other]);
            if are_parted(self.setup, first.at, second.at) {
                continue;
            }
            let closing = first.velocity - second.velocity;
            let (along, aside, squared) = (offset.dot(closing), offset.dot(closing.perp()), closing.length_squared());
            let (ahead, speed) = closing.normalize_and_length();
            // Head on, each keeps to its right.
            let away = if aside < 0.0 { ahead.perp() } else { -ahead.perp() };
            let change = away * (berth - aside.abs() / speed) / (along / squared).max(dt);
            // One that is about to stop short of the other has no need to go round.
            let speed_of = |id: ChaserId, own: &Disc| {
                let agent = &chasers[id].body.agent;
                let stops_short = agent.path.is_some() && agent.remaining() < along / speed - self.width;
                if stops_short { 0.0 } else { own.velocity.length() }
            };
            let speeds = [speed_of(one, first), speed_of(other, second)];
            for (id, by, speed, change) in [(one, other, speeds[0], change), (other, one, speeds[1], -change)] {
                if speed > 0.0 {
                    let own = &mut self.bodies[id];
                    own.velocity = (own.velocity + change * (speed / (speeds[0] + speeds[1]))).clamp_length_max(speed);
                    own.hindered_by = Some(by);
                }
            }
        }
    }

    /// Takes away the speed with which one would walk into another, so that no pressure builds up in a throng.
    fn hold_back(&mut self, dt: f32) {
        let gap = |&(one, other): &(ChaserId, ChaserId)| {
            let (towards, distance) = (self.bodies[other].at - self.bodies[one].at).normalize_and_length();
            (towards, (distance - self.width).max(0.0) / dt)
        };
        let gaps: Vec<(Vec2, f32)> = self.close.iter().map(gap).collect();
        for _ in 0..PASSES {
            let mut has_held = false;
            for (&(one, other), &(towards, allowed)) in self.close.iter().zip(&gaps) {
                let approaches = [self.bodies[one].velocity.dot(towards), -self.bodies[other].velocity.dot(towards)];
                let excess = approaches[0] + approaches[1] - allowed;
                if excess <= 1e-4 {
                    continue;
                }
                let (own, others) = (approaches[0].max(0.0), approaches[1].max(0.0));
                let change = towards * (excess / (own + others));
                for (id, by, share) in [(one, other, -own), (other, one, others)] {
                    self.bodies[id].velocity += change * share;
                    self.bodies[id].hindered_by = Some(by);
                }
                has_held = true;
            }
            if !has_held {
                break;
            }
        }
    }

    /// After they have moved. Each is moved once, by all of its pushes together.
    fn push_apart(&mut self, chasers: &mut IndexVec<ChaserId, Chaser>) {
        for _ in 0..PASSES {
            let mut has_pushed = false;
            for &(one, other) in &self.close {
                let offset = self.bodies[other].at - self.bodies[one].at;
                if offset.length_squared() >= self.width * self.width {
                    continue;
                }
                // Two on the very same spot part in a direction of their own, or a heap would become a line.
                let own_way = || math::direction(137.5 * (one.index() + other.index()) as f32);
                let distance = offset.length();
                let step = if distance > 1e-6 { offset / distance } else { own_way() } * (self.width - distance) / 2.0;
                for (id, by, step) in [(one, other, -step), (other, one, step)] {
                    self.bodies[id].at += step;
                    self.bodies[id].hindered_by = Some(by);
                }
                has_pushed = true;
            }
            if !has_pushed {
                break;
            }
        }
        for (chaser, disc) in chasers.iter_mut().zip(&self.bodies) {
            if let Some(other) = disc.hindered_by {
                chaser.body.give_way(&self.setup.nav, disc.at - chaser.position());
                chaser.hindered_by = Some((other, self.tick));
            }
        }
    }
}
