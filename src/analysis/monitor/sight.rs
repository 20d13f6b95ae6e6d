//! Chases that should end and do not, and a look through a wall that should have stopped it.

use crate::analysis::cause::Cause;
use crate::analysis::explain::Moment;
use crate::analysis::finding::{Finding, Severity};
use crate::rules::condition::Slot;
use crate::rules::leaves::{Leaf, edge_reads, ends_chase, leaves, starts_chase};
use crate::rules::sense::{Shape, Topic};
use crate::rules::{EdgeId, Machine};
use crate::support::words::{number, rounded, spaced};
use crate::world::sim::World;
use crate::world::stage::{Cell, ChaserId};

/// A chase that goes on for this long without a glimpse of the player cannot be shaken off.
const BLIND_CHASE_SECONDS: f64 = 20.0;
/// Or for this long after a player who stands still, if it takes sight to start a chase and nothing that could end one asks for it.
/// It is halved where running hardly helps either, since the player may be caught first.
const HEEDLESS_SECONDS: f64 = 5.0;

pub(super) fn sight_through_wall(world: &World, index: ChaserId, edge: EdgeId) -> Option<Finding> {
    let machine = &*world.setup.machines[index];
    let chaser = &world.chasers[index];
    let grid = &world.setup.stage.grid;
    if !chaser.senses.has_sight() {
        return None;
    }
    let direction = (world.player.pose.position - chaser.position()).normalize_or_zero();
    let reach = chaser.player_distance - world.tuning.player.radius;
    let hit = grid.cast(chaser.position(), direction, reach, |cell| cell == Cell::Fence)?;
    let reasons = Moment::of(world, index).reasons(edge);
    reasons.iter().find(|leaf| leaf.reads(Shape::Ray))?;
    let at = chaser.position() + direction * (hit.distance + 0.01);
    let message = format!(
        "It switched to {} on seeing the player through a wall at ({}, {}) that blocks walking only. If that wall should hide the player, make it block sight too.",
        spaced(machine.state_name(machine.edges[edge].to)),
        rounded(at.x, 1),
        rounded(at.y, 1),
    );
    Some(Finding { at: Some(at), ..Finding::new(Cause::SeesThrough, Severity::Warning, message) })
}

/// Times the stretches for which a chaser pursues a player whom it cannot see.
#[derive(Clone, Debug, Default)]
pub(super) struct BlindChase {
    since: Option<(u32, f64)>,
    /// In seconds.
    pub longest: f64,
}

impl BlindChase {
    pub fn look(&mut self, world: &World, index: ChaserId) -> Option<Finding> {
        let machine = &*world.setup.machines[index];
        // A chaser with nothing else to do is meant to chase for ever.
        let is_blind = world.is_pursuing(index)
            && machine.states.iter().any(|state| !state.pursues)
            && world.is_player_hidden_from(index);
        if !is_blind {
            self.since = None;
            return None;
        }
        let since = *self.since.get_or_insert((world.tick, world.time));
        self.longest = self.longest.max(world.time - since.1);
        let seconds = if world.time - since.1 >= HEEDLESS_SECONDS / 2.0
            && world.player.stride == glam::Vec2::ZERO
            && ignores_hiding(machine)
        {
            if follows_far(world, index) { HEEDLESS_SECONDS / 2.0 } else { HEEDLESS_SECONDS }
        } else {
            BLIND_CHASE_SECONDS
        };
        if world.time - since.1 < seconds {
            return None;
        }
        let (exits, why) =
            (&machine.states[world.chasers[index].memory.state].exits, shut_exits(world, index, usize::MAX));
        let message = format!("It has chased for {seconds} s with a wall between it and the player. {why}.");
        let finding = Finding::new(Cause::Unshakeable, Severity::Warning, message).on_edges(exits.clone());
        Some(Finding { first: Some(since), ..finding })
    }
}

/// Why it does not leave its state, for at most `most` of the ways out.
pub(super) fn shut_exits(world: &World, index: ChaserId, most: usize) -> String {
    let (machine, moment) = (&world.setup.machines[index], Moment::of(world, index));
    let why = |edge: &EdgeId| {
        format!("\"{}\" stays shut because {}", machine.edges[*edge].text, moment.because_of_edge(*edge))
    };
    let shut: Vec<String> =
        machine.states[world.chasers[index].memory.state].exits.iter().take(most).map(why).collect();
    if shut.is_empty() { "The state has no exit".to_owned() } else { format!("The exit {}", shut.join(", and ")) }
}

/// Whether it gives up only at more than twice the range at which it starts, if at any.
fn follows_far(world: &World, index: ChaserId) -> bool {
    let (machine, values) = (&*world.setup.machines[index], world.tuning.chasers[index].values.as_slice());
    let ranges = |test: fn(&Machine, EdgeId) -> bool| {
        let edges = machine.edges.indices().filter(move |edge| test(machine, *edge));
        let leaves = edges.flat_map(|edge| leaves(machine, &machine.edges[edge].when));
        leaves.filter_map(|leaf| Some(leaf.bound().filter(|bound| bound.is_on_range())?.limit.value(values)))
    };
    ranges(ends_chase).fold(f32::INFINITY, f32::min) > 2.0 * ranges(starts_chase).fold(0.0, f32::max)
}

fn ignores_hiding(machine: &Machine) -> bool {
    let slots = |edge: EdgeId| machine.slots_behind(&machine.edges[edge].when);
    let is_sight = |slot: &Slot| {
        slot.shape() == Shape::Ray || slot.sense().is_some_and(|sense| sense.declaration().leans_on.is_some())
    };
    let exits = machine.edges.indices().filter(|edge| machine.states[machine.edges[*edge].from].pursues);
    machine.edges.indices().filter(|edge| starts_chase(machine, *edge)).all(|edge| slots(edge).iter().any(is_sight))
        && exits
            .filter(|edge| ends_chase(machine, *edge))
            .flat_map(slots)
            .all(|slot| !is_sight(&slot) && slot.shape() != Shape::Clock)
}

/// Times a chase against an exit that should end it after a set time, whatever the player does.
#[derive(Clone, Debug, Default)]
pub(super) struct ChaseTimeLimit {
    since: Option<(u32, f64)>,
    /// When the chase was last seen under way, and the whole seconds of it that have been looked into.
    last: f64,
    checked: u32,
}

/// The clock and its limit, if this switch ends a chase by time alone.
fn time_limit(world: &World, index: ChaserId, edge: EdgeId) -> Option<(Slot, f32)> {
    let machine = &*world.setup.machines[index];
    (ends_chase(machine, edge) && !edge_reads(machine, edge, &[Topic::Player, Topic::Sound])).then_some(())?;
    let [leaf]: [Leaf<'_>; 1] = leaves(machine, &machine.edges[edge].when).try_into().ok()?;
    let bound = leaf.bound().filter(|bound| bound.slot.shape() == Shape::Clock && !bound.relation.wants_less())?;
    let limit = bound.limit.value(world.tuning.chasers[index].values.as_slice());
    (limit >= 2.0).then_some((bound.slot, limit))
}

impl ChaseTimeLimit {
    /// Once it has given up as it should, the next chase is a new one.
    pub fn on_switch(&mut self, world: &World, index: ChaserId, edge: EdgeId) {
        self.since.take_if(|(_, time)| world.time - *time >= 1.0 && time_limit(world, index, edge).is_some());
    }

    pub fn look(&mut self, world: &World, index: ChaserId) -> Option<Finding> {
        let (machine, chaser) = (&*world.setup.machines[index], &world.chasers[index]);
        if !world.is_pursuing(index) {
            // A pause to strike does not end a chase.
            self.since.take_if(|_| chaser.player_distance > 3.0 || world.time - self.last > 3.0);
            return None;
        }
        let since = *self.since.get_or_insert((world.tick, world.time));
        let seconds = (world.time - since.1) as u32;
        self.last = world.time;
        if std::mem::replace(&mut self.checked, seconds) == seconds || !seconds.is_multiple_of(5) || seconds < 10 {
            return None;
        }
        let (edge, clock, limit) = machine.states[chaser.memory.state].exits.iter().find_map(|edge| {
            let (clock, limit) = time_limit(world, index, *edge)?;
            (seconds as f32 > 2.0 * limit).then_some((*edge, clock, limit))
        })?;
        let renewal = match clock {
            Slot::Timer(timer) if let Some(resets) = &machine.preset.timers[timer].resets => {
                format!("\"{resets}\" keeps resetting it")
            }
            Slot::Timer(_) => "a rule keeps resetting it".to_owned(),
            _ => "every switch away and back starts it afresh".to_owned(),
        };
        let message = format!(
            "It should give up after {} s, and has chased for {seconds} s. The exit \"{}\" waits on {}, and {renewal}.",
            number(limit),
            machine.edges[edge].text,
            machine.slot_name(clock)
        );
        Some(Finding {
            first: Some(since),
            ..Finding::new(Cause::Renewed, Severity::Warning, message).on_edges(vec![edge])
        })
    }
}
