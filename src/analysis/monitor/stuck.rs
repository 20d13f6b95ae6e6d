//! Why a chaser that gets no nearer is stuck.
//!
//! The brain is asked twice with its senses held: as they are, and as they would be on arrival. If it moves on as they
//! are, it is only waiting. If it would on arrival, it cannot arrive. If it would not even then, a rule holds it.

use crate::analysis::cause::Cause;
use crate::analysis::explain::{Moment, target_words};
use crate::analysis::verify::held::{Mind, Model};
use crate::rules::Sense;
use crate::rules::condition::Slot;
use crate::rules::effect::Kind;
use crate::rules::leaves::leaves;
use crate::rules::step::Branch;
use crate::rules::{Senses, Target};
use crate::support::words::{number, rounded};
use crate::world::sim::World;
use crate::world::stage::ChaserId;
use glam::Vec2;

/// Why a chaser gets no nearer, unless it is only waiting or has nowhere else to be.
pub(super) fn diagnose(world: &World, index: ChaserId, destination: Vec2, left: f32) -> Option<(Cause, String)> {
    let chaser = &world.chasers[index];
    let machine = &*world.setup.machines[index];
    let route = world.setup.stage.route_of(index);
    let steady = Model::new(machine, &world.tuning.chasers[index].values, world.dt);
    let moves_on = |senses: Senses| {
        let ticks = steady.hold(senses, Mind { memory: chaser.memory, ..Mind::default() }, 8);
        ticks.iter().any(|tick| tick.deeds.moves_on || !tick.switches.is_empty())
    };
    if moves_on(chaser.senses) {
        return None;
    }
    let target = chaser.body.target?;
    // One that steers for a waypoint that it has left behind is looked into as a stall.
    if target == Target::Waypoint && route.get(chaser.body.waypoint).is_some_and(|point| *point != destination) {
        return None;
    }
    let name = if target == Target::Waypoint {
        format!("waypoint {}", chaser.body.waypoint + 1)
    } else {
        target_words(machine, target)
    };
    let arrived = chaser.senses.on_arrival_at(target);
    let moment = Moment::of(world, index);
    let node = &machine.states[chaser.memory.state];
    let advancing = node.rules.iter().find(|rule| rule.does(Kind::Advances(Target::Waypoint))).map(|rule| &rule.when);
    let short_by = chaser.body.agent.path.as_ref().map_or(0.0, |path| path.end().distance(destination));

    if chaser.path.is_partial || short_by > 0.05 && moves_on(arrived) && left < 0.3 {
        let how = if chaser.path.is_partial { "The path is partial" } else { "The point is too near a wall" };
        let message = format!(
            "It cannot reach {name}. {how}: it stops {} m short and never arrives. Open a way, move the point, or leave on {}.",
            rounded(short_by, 1),
            Sense::PathPartial.name()
        );
        return Some((Cause::Unreachable, message));
    }
    if let Some((other, _)) = chaser.hindered_by.filter(|(_, tick)| (world.tick - tick) as f32 * world.dt < 1.0)
        && (left > 4.0 * world.tuning.round.chaser_radius || moves_on(arrived))
    {
        let message = format!(
            "It gets no nearer to {name}, {} m away, because {} is in its way. Widen the way there, or give them different routes.",
            rounded(left, 1),
            world.setup.stage.chasers[other].name
        );
        return Some((Cause::Jam, message));
    }
    if chaser.body.agent.path.is_none() && left > 0.3 {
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
        let why = advancing.map(|when| format!(" Now {}.", moment.because(when))).unwrap_or_default();
        let message = format!(
            "It overshoots {name} and circles it without ever counting as arrived.{why} At full speed it covers {} m a tick, so this depends on the tick rate. Widen the arrival radius, or brake.",
            number(speed * world.dt),
        );
        return Some((Cause::Circling, message));
    }
    let when = advancing.filter(|_| target == Target::Waypoint && route.len() > 1)?;
    let mut message = format!("It is parked at {name} and never takes the next, because {}.", moment.because(when));
    // Name whatever would release a flag that holds the rule shut.
    let flags: Vec<Slot> = when.slots().into_iter().filter(|slot| matches!(slot, Slot::Flag(_))).collect();
    let releases = node.rules.iter().find(|rule| rule.when != *when && flags.iter().any(|flag| rule.assigns(*flag)));
    if let Some(Branch { when: release, .. }) = releases {
        let leg = route[(chaser.body.waypoint + route.len() - 1) % route.len()].distance(destination);
        let needs = leaves(machine, release)
            .iter()
            .find_map(|leaf| leaf.bound())
            .map(|bound| bound.unit.show(bound.limit.value(steady.values)));
        message += &format!(
            " Releasing that takes \"{}\"{}, and this leg is {} m.",
            release.spell(machine),
            needs.map(|needs| format!(", which needs {needs}")).unwrap_or_default(),
            rounded(leg, 1),
        );
    }
    Some((Cause::Parked, message))
}
