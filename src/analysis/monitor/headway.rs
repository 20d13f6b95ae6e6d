//! Watches whether one chaser gets anywhere: stuck, circling, skipping waypoints or changing its mind.

use crate::analysis::explain::Moment;
use crate::analysis::finding::{Cause, Finding, Severity};
use crate::analysis::verify::hold::HeldBrain;
use crate::rules::condition::Slot;
use crate::rules::leaves::leaves;
use crate::rules::{Order, Phase, Sense, Senses, Target};
use crate::support::words::{number, rounded};
use crate::world::sim::World;
use glam::Vec2;

/// Getting no nearer for this long counts as stuck.
const STUCK_SECONDS: f64 = 4.0;
const THRASH_SECONDS: f64 = 3.0;
/// Metres a second by which a destination may jump about while the player stays put.
const THRASH_SPEED: f32 = 15.0;

#[derive(Clone, Debug, Default)]
pub struct Headway {
    waypoint: usize,
    destination: Option<Vec2>,
    /// The least way left since the destination last changed, with the tick and time at which it was reached.
    nearest: Option<(f32, u32, f64)>,
    /// The tick on which it did.
    asked_on: u32,
    is_stuck: bool,
    /// Since when its path to a waypoint has been partial.
    partial_since: Option<(u32, f64)>,
    /// How far the destination has jumped since `jumps_since`: a tick, a time and the player's metres walked.
    jumped: f32,
    jumps_since: (u32, f64, f32),
}

impl Headway {
    pub fn on_switch(&mut self) {
        self.nearest = None;
        self.is_stuck = false;
        self.jumped = 0.0;
    }

    #[inline]
    pub fn on_tick(&mut self, world: &World, index: usize) -> Option<Finding> {
        let chaser = &world.chasers[index];
        if chaser.target == Some(Target::Player) {
            self.destination = None;
            return None;
        }
        let destination = chaser.destination();
        if destination != self.destination {
            self.jumped += destination.zip(self.destination).map_or(0.0, |(new, old)| new.distance(old));
            self.destination = destination;
            self.nearest = None;
            self.is_stuck = false;
            self.asked_on = world.tick;
        }
        let left = std::mem::replace(&mut self.waypoint, chaser.waypoint);
        // Before its first path it has set out for nowhere, so it has skipped nothing.
        if left != chaser.waypoint && chaser.senses.holds(Sense::PathPending) && chaser.agent.path.is_some() {
            skipped(world, index, left)
        } else {
            None
        }
    }

    pub fn look(&mut self, world: &World, index: usize, walked: f32) -> Option<Finding> {
        self.look_for_thrash(world, index, walked)
            .or_else(|| self.look_for_stuck(world, index))
            .or_else(|| self.look_for_partial(world, index))
    }

    /// A chaser that measures its arrival along the path moves on from a partial one, and never shows as stuck.
    fn look_for_partial(&mut self, world: &World, index: usize) -> Option<Finding> {
        let chaser = &world.chasers[index];
        let is_partial = chaser.target == Some(Target::Waypoint)
            && chaser.senses.holds(Sense::PathPartial)
            && !chaser.senses.holds(Sense::PathPending);
        self.partial_since = is_partial.then(|| self.partial_since.unwrap_or((world.tick, world.time)));
        let first = self.partial_since.take_if(|(_, time)| world.time - *time >= 0.7)?;
        let message = format!(
            "It cannot reach waypoint {}. The path is partial, so it only goes as near as it can. Open a way, or move the point.",
            chaser.waypoint + 1
        );
        Some(Finding {
            first: Some(first),
            at: chaser.destination(),
            ..Finding::new(Cause::Unreachable, Severity::Warning, message)
        })
    }

    fn look_for_thrash(&mut self, world: &World, index: usize, walked: f32) -> Option<Finding> {
        let (tick, time, walked_before) = self.jumps_since;
        if world.time - time < THRASH_SECONDS {
            return None;
        }
        self.jumps_since = (world.tick, world.time, walked);
        let speed = std::mem::take(&mut self.jumped) / (world.time - time) as f32;
        // A walking player moves the target honestly, and a quick route is not thrash either.
        let is_thrash = speed > THRASH_SPEED.max(4.0 * world.chasers[index].top_speed(&world.tuning.chasers[index]))
            && walked - walked_before < 1.0;
        let target = world.chasers[index].target.filter(|target| is_thrash && *target != Target::Waypoint)?;
        let message = format!(
            "Its destination ({}) jumps {} m a second while the player stays put, with no change of state. It keeps turning round and gets nowhere.",
            target.phrase(),
            rounded(speed, 0),
        );
        Some(Finding { first: Some((tick, time)), ..Finding::new(Cause::Thrash, Severity::Warning, message) })
    }

    fn look_for_stuck(&mut self, world: &World, index: usize) -> Option<Finding> {
        let chaser = &world.chasers[index];
        // Until the new path is there, `remaining` is about the old one.
        let is_stale = self.asked_on == world.tick || chaser.senses.holds(Sense::PathPending);
        let destination =
            self.destination.filter(|_| !is_stale && !self.is_stuck && chaser.target != Some(Target::Ahead))?;
        let left = if chaser.agent.path.is_some() {
            chaser.senses[Sense::Remaining]
        } else {
            destination.distance(chaser.position())
        };
        let Some((_, tick, time)) = self.nearest.filter(|(least, ..)| left > least - 0.1 && !chaser.agent.is_halted)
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

fn skipped(world: &World, index: usize, waypoint: usize) -> Option<Finding> {
    let chaser = &world.chasers[index];
    let point = *world.setup.stage.route_of(index).get(waypoint)?;
    let away = chaser.position().distance(point);
    let message = format!(
        "It skipped waypoint {} from {} m away. Its new path had not arrived, so remaining was stale and still read {} m. Wait for \"not path_pending\" before trusting it.",
        waypoint + 1,
        rounded(away, 1),
        number(chaser.senses[Sense::Remaining]),
    );
    (away > chaser.senses[Sense::Remaining] + 1.0)
        .then(|| Finding { at: Some(point), ..Finding::new(Cause::Skipped, Severity::Error, message) })
}

/// Why a chaser gets no nearer, unless it is only waiting or has nowhere else to be.
fn diagnose(world: &World, index: usize, destination: Vec2, left: f32) -> Option<(Cause, String)> {
    let chaser = &world.chasers[index];
    let machine = &*world.setup.machines[index];
    let route = world.setup.stage.route_of(index);
    let held_brain = HeldBrain::new(machine, &world.tuning.chasers[index].values, world.dt);
    let moves_on = |senses: Senses| {
        let mut steps = Vec::new();
        held_brain.hold(senses, chaser.memory, &mut steps);
        let takes_another = |order: &Order| matches!(order, Order::NextWaypoint | Order::PickSpot);
        steps.iter().any(|step| {
            step.decision.switches().next().is_some()
                || step.decision.orders(machine).into_iter().flatten().any(takes_another)
        })
    };
    if moves_on(chaser.senses) {
        return None;
    }
    let target = chaser.target?;
    let name = if target == Target::Waypoint {
        format!("waypoint {}", chaser.waypoint + 1)
    } else {
        target.phrase().to_owned()
    };
    let mut arrived = chaser.senses;
    let own_distance = match target {
        Target::Waypoint => Sense::WaypointDistance,
        Target::Spot => Sense::SpotDistance,
        Target::Home => Sense::HomeDistance,
        _ => Sense::LastSeenDistance,
    };
    arrived[Sense::Remaining] = 0.0;
    arrived[own_distance] = 0.0;
    let moment = Moment::of(world, index);
    let node = &machine.states[chaser.memory.state];
    let advancing = node.rules.iter().find(|(_, orders)| orders.contains(&Order::NextWaypoint)).map(|(when, _)| when);
    let short_by = chaser.agent.path.as_ref().map_or(0.0, |path| path.end().distance(destination));

    if chaser.senses.holds(Sense::PathPartial) || short_by > 0.05 && moves_on(arrived) && left < 0.3 {
        let how = if chaser.senses.holds(Sense::PathPartial) {
            "The path is partial"
        } else {
            "The point is too near a wall"
        };
        let message = format!(
            "It cannot reach {name}. {how}: it stops {} m short and never arrives. Open a way, move the point, or leave on path_partial.",
            rounded(short_by, 1)
        );
        return Some((Cause::Unreachable, message));
    }
    if chaser.agent.path.is_none() && left > 0.3 {
        return Some((
            Cause::Blocked,
            format!(
                "It heads straight for {name} and a wall is in the way, {} m short. Use GoTo to path round it.",
                rounded(left, 1)
            ),
        ));
    }
    if moves_on(arrived) {
        let speed = chaser.top_speed(&world.tuning.chasers[index]);
        let why = advancing.map(|when| format!(" Now {}.", moment.because(when, Phase::After))).unwrap_or_default();
        let message = format!(
            "It overshoots {name} and circles it without ever counting as arrived.{why} At full speed it covers {} m a tick, so this depends on the tick rate. Widen the arrival radius, or brake.",
            number(speed * world.dt),
        );
        return Some((Cause::Circling, message));
    }
    let when = advancing.filter(|_| target == Target::Waypoint && route.len() > 1)?;
    let mut message =
        format!("It is parked at {name} and never takes the next, because {}.", moment.because(when, Phase::After));
    // Name whatever would release a flag that holds the rule shut.
    let flags = when.slots();
    let releases =
        |order: &Order| matches!(order, Order::Set(flag) | Order::Clear(flag) if flags.contains(&Slot::Flag(*flag)));
    if let Some((release, _)) = node.rules.iter().find(|(other, orders)| other != when && orders.iter().any(releases)) {
        let leg = route[(chaser.waypoint + route.len() - 1) % route.len()].distance(destination);
        let needs = leaves(machine, release)
            .iter()
            .find_map(|leaf| leaf.bound())
            .map(|bound| bound.unit.show(bound.limit.value(held_brain.values)));
        message += &format!(
            " Releasing that takes \"{}\"{}, and this leg is {} m.",
            machine.spell(release),
            needs.map(|needs| format!(", which needs {needs}")).unwrap_or_default(),
            rounded(leg, 1),
        );
    }
    Some((Cause::Parked, message))
}
