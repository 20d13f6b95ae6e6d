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

pub struct Crowd<'a> {
    nav: &'a Nav,
    barriers: Barriers<'a>,
    /// Those near enough to matter.
    pairs: Vec<(ChaserId, ChaserId)>,
    /// Between the centres of two that touch.
    width: f32,
    tick: u32,
}

impl<'a> Crowd<'a> {
    pub fn of(chasers: &IndexVec<ChaserId, Chaser>, setup: &'a Setup, radius: f32, tick: u32) -> Self {
        let (width, reach) = (2.0 * radius, 2.0 * radius + HEED);
        let mut sorted: Vec<((i64, i64), ChaserId)> = Vec::with_capacity(chasers.len());
        for (id, chaser) in chasers.iter_enumerated().filter(|(_, chaser)| !chaser.is_down) {
            let square = (chaser.position() / reach).floor().as_ivec2();
            sorted.push(((square.y.into(), square.x.into()), id));
        }
        sorted.sort_unstable();
        let mut pairs = Vec::new();
        for (position, &((row, column), one)) in sorted.iter().enumerate() {
            // Only those later in the order, so that each pair comes up once.
            let later = &sorted[position + 1..];
            let beside = later.iter().take_while(|(square, _)| *square <= (row, column + 1));
            let next_row = &later[later.partition_point(|(square, _)| *square < (row + 1, column - 1))..];
            let above = next_row.iter().take_while(|(square, _)| *square <= (row + 1, column + 1));
            for &(_, other) in beside.take(MOST_TRIED).chain(above.take(MOST_TRIED)) {
                let (from, to) = (chasers[one].position(), chasers[other].position());
                if from.distance_squared(to) < reach * reach {
                    pairs.push((one, other));
                }
            }
        }
        Self { nav: &setup.nav, barriers: Barriers::of(&setup.stage.grid, false), pairs, width, tick }
    }

    pub fn steer_round(&self, chasers: &mut IndexVec<ChaserId, Chaser>, dt: f32) {
        for &(one, other) in &self.pairs {
            let [first, second] = [one, other].map(|id| &chasers[id].body.agent);
            let (offset, closing) = (second.position - first.position, first.velocity - second.velocity);
            let Some(ahead) = closing.try_normalize() else { continue };
            let (along, aside) = (offset.dot(ahead), offset.dot(ahead.perp()));
            let (seconds, short) = (along / closing.length(), self.width * BERTH - aside.abs());
            if along <= 0.0
                || short <= 0.0
                || seconds > FORESIGHT
                || self.barriers.lie_between(first.position, second.position)
            {
                continue;
            }
            // Head on, each keeps to its right.
            let away = if aside < 0.0 { ahead.perp() } else { -ahead.perp() };
            let change = away * short / seconds.max(dt);
            // One that is about to stop short of the other has no need to go round.
            let speeds = [first, second].map(|agent| {
                let stops_short = agent.path.is_some() && agent.remaining() < along - self.width;
                if stops_short { 0.0 } else { agent.velocity.length() }
            });
            for (id, by, speed, change) in [(one, other, speeds[0], change), (other, one, speeds[1], -change)] {
                if speed > 0.0 {
                    let velocity = &mut chasers[id].body.agent.velocity;
                    *velocity = (*velocity + change * (speed / (speeds[0] + speeds[1]))).clamp_length_max(speed);
                    chasers[id].hindered_by = Some((by, self.tick));
                }
            }
        }
    }

    /// Takes away the speed with which one would walk into another, so that no pressure builds up in a throng.
    pub fn hold_back(&self, chasers: &mut IndexVec<ChaserId, Chaser>, dt: f32) {
        for _ in 0..PASSES {
            let mut has_held = false;
            for &(one, other) in &self.pairs {
                let [first, second] = [one, other].map(|id| &chasers[id].body.agent);
                let (towards, distance) = (second.position - first.position).normalize_and_length();
                let approaches = [first.velocity.dot(towards), -second.velocity.dot(towards)];
                let excess = approaches[0] + approaches[1] - (distance - self.width).max(0.0) / dt;
                if excess <= 1e-4 || self.barriers.lie_between(first.position, second.position) {
                    continue;
                }
                let [own, others] = approaches.map(|approach| approach.max(0.0));
                for (id, by, share) in [(one, other, -own), (other, one, others)] {
                    chasers[id].body.agent.velocity += towards * excess * share / (own + others);
                    chasers[id].hindered_by = Some((by, self.tick));
                }
                has_held = true;
            }
            if !has_held {
                break;
            }
        }
    }

    pub fn push_apart(&self, chasers: &mut IndexVec<ChaserId, Chaser>) {
        for _ in 0..PASSES {
            let mut has_pushed = false;
            for &(one, other) in &self.pairs {
                let (from, to) = (chasers[one].position(), chasers[other].position());
                if from.distance_squared(to) >= self.width * self.width || self.barriers.lie_between(from, to) {
                    continue;
                }
                // Two on the very same spot part in a direction of their own, or a heap would become a line.
                let own_way = || crate::support::math::direction(137.5 * (one.index() + other.index()) as f32);
                let step = (to - from).try_normalize().unwrap_or_else(own_way) * (self.width - from.distance(to)) / 2.0;
                for (id, by, step) in [(one, other, -step), (other, one, step)] {
                    chasers[id].body.give_way(self.nav, step);
                    chasers[id].hindered_by = Some((by, self.tick));
                }
                has_pushed = true;
            }
            if !has_pushed {
                break;
            }
        }
    }
}
