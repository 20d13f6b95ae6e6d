//! Solid chasers, which steer round one another and keep apart.
//!
//! Chasers are sorted into squares, and each is paired only with those in its own and the next squares, so the work grows
//! with their number. Before moving, each of a pair that is about to collide takes on just enough sideways speed to miss, as
//! with reciprocal velocity obstacles, and gives up whatever speed would still take it into the other. After moving, any
//! pair that overlaps is pushed apart. Nobody plans round anybody, so two that meet where only one fits stay there.

use super::barriers::Barriers;
use super::chaser::Chaser;
use super::setup::Setup;
use crate::world::nav::Nav;
use crate::world::stage::ChaserId;
use glam::Vec2;
use index_vec::IndexVec;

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
    nav: &'a Nav,
    barriers: Barriers<'a>,
    /// Side by side, since a whole chaser is too large to be fetched for every pair.
    bodies: IndexVec<ChaserId, Disc>,
    /// Those near enough to steer round, and of those the ones with no wall between that could touch in this tick.
    pairs: Vec<(ChaserId, ChaserId)>,
    close: Vec<(ChaserId, ChaserId)>,
    /// Between the centres of two that touch.
    width: f32,
    tick: u32,
}

#[derive(Clone, Copy)]
struct Disc {
    at: Vec2,
    velocity: Vec2,
    /// Of its path. With none, it never stops short.
    remaining: f32,
    hindered_by: Option<ChaserId>,
}

impl<'a> Crowd<'a> {
    pub fn of(chasers: &IndexVec<ChaserId, Chaser>, setup: &'a Setup, radius: f32, tick: u32, dt: f32) -> Self {
        let (width, reach) = (2.0 * radius, 2.0 * radius + HEED);
        let disc = |Chaser { body, .. }: &Chaser| {
            let remaining = if body.agent.path.is_some() { body.agent.remaining() } else { f32::INFINITY };
            Disc { at: body.position(), velocity: body.agent.velocity, remaining, hindered_by: None }
        };
        let bodies: IndexVec<ChaserId, Disc> = chasers.iter().map(disc).collect();
        let fastest = bodies.iter().fold(0.0_f32, |most, own| most.max(own.velocity.length_squared())).sqrt();
        let touching = width * (1.0 + SLACK) + 2.0 * fastest * dt;
        // A row and a column in one number, counted from the map's corner.
        const ROW: u64 = 1 << 32;
        let (barriers, corner) = (Barriers::of(&setup.stage.grid, false), setup.stage.grid.bounds().0 - 2.0 * reach);
        let mut sorted: Vec<(u64, ChaserId)> = Vec::with_capacity(chasers.len());
        for id in chasers.indices().filter(|id| !chasers[*id].is_down) {
            let square = ((bodies[id].at - corner) / reach).as_uvec2();
            sorted.push((u64::from(square.y) * ROW + u64::from(square.x), id));
        }
        sorted.sort_unstable();
        let (mut pairs, mut close, mut next_row) =
            (Vec::with_capacity(8 * sorted.len()), Vec::with_capacity(4 * sorted.len()), 0);
        for (position, &(square, one)) in sorted.iter().enumerate() {
            while sorted.get(next_row).is_some_and(|(own, _)| *own < square + ROW - 1) {
                next_row += 1;
            }
            // Only those later in the order, so that each pair comes up once.
            for (from, last) in [(position + 1, square + 1), (next_row, square + ROW + 1)] {
                for &(_, other) in sorted[from..].iter().take(MOST_TRIED).take_while(|(own, _)| *own <= last) {
                    let (first, second) = (&bodies[one], &bodies[other]);
                    let apart = first.at.distance_squared(second.at);
                    if apart < reach * reach {
                        pairs.push((one, other));
                        if apart < touching * touching && !barriers.lie_between(first.at, second.at) {
                            close.push((one, other));
                        }
                    }
                }
            }
        }
        Self { nav: &setup.nav, barriers, bodies, pairs, close, width, tick }
    }

    /// Changes everyone's velocity, before they move.
    pub fn steer(&mut self, chasers: &mut IndexVec<ChaserId, Chaser>, dt: f32) {
        self.steer_round(dt);
        self.hold_back(dt);
        for (chaser, disc) in chasers.iter_mut().zip(&mut self.bodies) {
            if let Some(other) = disc.hindered_by.take() {
                (chaser.body.agent.velocity, chaser.hindered_by) = (disc.velocity, Some((other, self.tick)));
            }
        }
    }

    fn steer_round(&mut self, dt: f32) {
        let berth = self.width * BERTH;
        for &(one, other) in &self.pairs {
            let [first, second] = [one, other].map(|id| self.bodies[id]);
            let (offset, closing) = (second.at - first.at, first.velocity - second.velocity);
            // Each is times the closing speed, so that most pairs are passed over with no square root.
            let (along, aside, squared) = (offset.dot(closing), offset.dot(closing.perp()), closing.length_squared());
            if (along <= 0.0) | (along > FORESIGHT * squared) | (aside * aside >= berth * berth * squared)
                || self.barriers.lie_between(first.at, second.at)
            {
                continue;
            }
            let (ahead, speed) = closing.normalize_and_length();
            // Head on, each keeps to its right.
            let away = if aside < 0.0 { ahead.perp() } else { -ahead.perp() };
            let change = away * (berth - aside.abs() / speed) / (along / squared).max(dt);
            // One that is about to stop short of the other has no need to go round.
            let speeds = [first, second]
                .map(|own| if own.remaining < along / speed - self.width { 0.0 } else { own.velocity.length() });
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
                let [own, others] = approaches.map(|approach| approach.max(0.0));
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
    pub fn push_apart(&mut self, chasers: &mut IndexVec<ChaserId, Chaser>) {
        for (disc, chaser) in self.bodies.iter_mut().zip(chasers.iter()) {
            disc.at = chaser.position();
        }
        for _ in 0..PASSES {
            let mut has_pushed = false;
            for &(one, other) in &self.close {
                let offset = self.bodies[other].at - self.bodies[one].at;
                if offset.length_squared() >= self.width * self.width {
                    continue;
                }
                // Two on the very same spot part in a direction of their own, or a heap would become a line.
                let own_way = || crate::support::math::direction(137.5 * (one.index() + other.index()) as f32);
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
                chaser.body.give_way(self.nav, disc.at - chaser.position());
                chaser.hindered_by = Some((other, self.tick));
            }
        }
    }
}
