//! Watches whether one chaser gets anywhere: stuck, circling, skipping waypoints or changing its mind.

use super::stuck::diagnose;
use crate::analysis::cause::Cause;
use crate::analysis::explain::{Moment, target_words};
use crate::analysis::finding::{Finding, Severity};
use crate::rules::Sense;
use crate::rules::leaves::starts_chase;
use crate::rules::sense::Shape;
use crate::rules::{EdgeId, Target};
use crate::support::words::{number, rounded};
use crate::world::sim::World;
use crate::world::stage::ChaserId;
use glam::Vec2;

/// Getting no nearer for this long counts as stuck.
const STUCK_SECONDS: f64 = 4.0;
const THRASH_SECONDS: f64 = 3.0;
/// Metres a second by which a destination may jump about while the player stays put.
const THRASH_SPEED: f32 = 15.0;

#[derive(Clone, Debug, Default)]
pub struct ProgressTracker {
    waypoint: usize,
    destination: Option<Vec2>,
    /// The least way left since the destination last changed, with the tick and time at which it was reached.
    nearest: Option<(f32, u32, f64)>,
    /// The tick on which it did.
    asked_on: u32,
    is_stuck: bool,
    /// What `remaining` read when a switch trusted it too soon, since it took this waypoint.
    stale_reading: Option<f32>,
    /// A waypoint that it set out for and moved on from in one tick, with the `remaining` that it went by.
    hasty: Option<(usize, f32)>,
    /// Since when its path to a waypoint has been partial.
    partial_since: Option<(u32, f64)>,
    /// How far the destination has jumped since `jumps_since`: a tick, a time and the player's metres walked.
    jumped: f32,
    jumps_since: (u32, f64, f32),
}

impl ProgressTracker {
    pub fn on_switch(&mut self, world: &World, index: ChaserId, edge: EdgeId) {
        let (chaser, machine) = (&world.chasers[index], &world.setup.machines[index]);
        let is_stale =
            chaser.path.is_pending && chaser.body.target == Some(Target::Waypoint) && chaser.body.agent.path.is_some();
        if is_stale
            && Moment::of(world, index).reasons(edge).iter().any(|leaf| leaf.reads(Shape::Path))
            && !starts_chase(machine, edge)
        {
            self.stale_reading = Some(chaser.remaining());
        }
        self.nearest = None;
        self.is_stuck = false;
        self.jumped = 0.0;
    }

    #[inline]
    pub fn on_tick(&mut self, world: &World, index: ChaserId) -> Option<Finding> {
        let chaser = &world.chasers[index];
        if chaser.body.target == Some(Target::Player) {
            self.destination = None;
            return None;
        }
        let destination = chaser.body.destination();
        let mut abandoned = None;
        if destination != self.destination {
            // Some scripts move on as they set out, and keep to the place. It is skipped only if that is dropped at once.
            let is_at_once = world.tick == self.asked_on + 1 && chaser.body.target == Some(Target::Waypoint);
            abandoned = self.hasty.take().filter(|_| is_at_once);
            self.jumped += destination.zip(self.destination).map_or(0.0, |(new, old)| new.distance(old));
            self.destination = destination;
            self.nearest = None;
            self.is_stuck = false;
            self.asked_on = world.tick;
        }
        let left = std::mem::replace(&mut self.waypoint, chaser.body.waypoint);
        if left == chaser.body.waypoint {
            return abandoned.and_then(|(waypoint, remaining)| skipped(world, index, waypoint, remaining));
        }
        let is_for_left = destination == world.setup.stage.route_of(index).get(left).copied();
        let reads_path = world.setup.machines[index].reads_path;
        if self.asked_on == world.tick && is_for_left && reads_path && chaser.body.agent.path.is_some() {
            self.hasty = Some((left, chaser.remaining()));
        }
        // Before its first path it has set out for nowhere, so it has skipped nothing.
        let is_stale = chaser.path.is_pending && chaser.body.agent.path.is_some();
        skipped(world, index, left, self.stale_reading.take().or(is_stale.then_some(chaser.remaining()))?)
    }

    pub fn look(&mut self, world: &World, index: ChaserId, walked: f32) -> Option<Finding> {
        self.look_for_thrash(world, index, walked)
            .or_else(|| self.look_for_stuck(world, index))
            .or_else(|| self.look_for_partial(world, index))
    }

    /// A chaser that measures its arrival along the path moves on from a partial one, and never shows as stuck.
    fn look_for_partial(&mut self, world: &World, index: ChaserId) -> Option<Finding> {
        let chaser = &world.chasers[index];
        let is_partial =
            chaser.body.target == Some(Target::Waypoint) && chaser.path.is_partial && !chaser.path.is_pending;
        self.partial_since = is_partial.then(|| self.partial_since.unwrap_or((world.tick, world.time)));
        let first = self.partial_since.take_if(|(_, time)| world.time - *time >= 0.7)?;
        let message = format!(
            "It cannot reach waypoint {}. The path is partial, so it only goes as near as it can. Open a way, or move the point.",
            chaser.body.waypoint + 1
        );
        Some(Finding {
            first: Some(first),
            at: chaser.body.destination(),
            ..Finding::new(Cause::Unreachable, Severity::Warning, message)
        })
    }

    fn look_for_thrash(&mut self, world: &World, index: ChaserId, walked: f32) -> Option<Finding> {
        let (tick, time, walked_before) = self.jumps_since;
        if world.time - time < THRASH_SECONDS {
            return None;
        }
        self.jumps_since = (world.tick, world.time, walked);
        let speed = std::mem::take(&mut self.jumped) / (world.time - time) as f32;
        // A walking player moves the target honestly, and a quick route is not thrash either.
        let is_thrash = speed > THRASH_SPEED.max(4.0 * world.chasers[index].top_speed(&world.tuning.chasers[index]))
            && walked - walked_before < 1.0;
        let target = world.chasers[index].body.target.filter(|target| is_thrash && *target != Target::Waypoint)?;
        let message = format!(
            "Its destination ({}) jumps {} m a second while the player stays put, with no change of state. It keeps turning round and gets nowhere.",
            target_words(&world.setup.machines[index], target),
            rounded(speed, 0),
        );
        Some(Finding { first: Some((tick, time)), ..Finding::new(Cause::Thrash, Severity::Warning, message) })
    }

    fn look_for_stuck(&mut self, world: &World, index: ChaserId) -> Option<Finding> {
        let chaser = &world.chasers[index];
        // Until the new path is there, `remaining` is about the old one.
        let is_stale = self.asked_on == world.tick || chaser.path.is_pending;
        let destination =
            self.destination.filter(|_| !is_stale && !self.is_stuck && chaser.body.target != Some(Target::Ahead))?;
        let left =
            if chaser.body.agent.path.is_some() { chaser.remaining() } else { destination.distance(chaser.position()) };
        let Some((_, tick, time)) = self.nearest.filter(|(least, ..)| left > least - 0.1 && !chaser.body.is_halted())
        else {
            self.nearest = Some((left, world.tick, world.time));
            return None;
        };
        if world.time - time < STUCK_SECONDS || chaser.top_speed(&world.tuning.chasers[index]) < 0.1 {
            return None;
        }
        self.is_stuck = true;
        let (cause, message) = diagnose(world, index, destination, left)?;
        Some(Finding { first: Some((tick, time)), ..Finding::new(cause, Severity::Error, message) })
    }
}

fn skipped(world: &World, index: ChaserId, waypoint: usize, remaining: f32) -> Option<Finding> {
    let chaser = &world.chasers[index];
    let point = *world.setup.stage.route_of(index).get(waypoint)?;
    let away = chaser.position().distance(point);
    let message = format!(
        "It skipped waypoint {} from {} m away. Its new path had not arrived, so remaining was stale and still read {} m. Wait for \"not {}\" before trusting it.",
        waypoint + 1,
        rounded(away, 1),
        number(remaining),
        Sense::PathPending.name(),
    );
    (away > remaining + 1.0)
        .then(|| Finding { at: Some(point), ..Finding::new(Cause::Skipped, Severity::Error, message) })
}
