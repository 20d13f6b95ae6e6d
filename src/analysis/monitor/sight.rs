//! Faults of sight: a chase that needs none, and a look through a wall that should have stopped it.

use crate::analysis::explain::Moment;
use crate::analysis::finding::{Cause, Finding, Severity};
use crate::rules::EdgeId;
use crate::rules::sense::Shape;
use crate::support::words::{rounded, spaced};
use crate::world::sim::World;
use crate::world::stage::{Cell, ChaserId};

/// A chase that goes on for this long without a glimpse of the player cannot be shaken off.
const BLIND_CHASE_SECONDS: f64 = 20.0;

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
        if world.time - since.1 < BLIND_CHASE_SECONDS {
            return None;
        }
        let moment = Moment::of(world, index);
        let exits = &machine.states[world.chasers[index].memory.state].exits;
        let shut = exits.iter().map(|&edge| {
            format!("\"{}\" stays shut because {}", machine.edges[edge].text, moment.because_of_edge(edge))
        });
        let why = if exits.is_empty() {
            "The state has no exit".to_owned()
        } else {
            format!("The exit {}", shut.collect::<Vec<_>>().join(", and "))
        };
        let message =
            format!("It has chased for {BLIND_CHASE_SECONDS} s with a wall between it and the player. {why}.");
        let finding = Finding::new(Cause::Unshakeable, Severity::Warning, message).on_edges(exits.clone());
        Some(Finding { first: Some(since), ..finding })
    }
}
