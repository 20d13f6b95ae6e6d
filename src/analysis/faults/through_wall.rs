//! A look through a wall that should have stopped it.

use crate::analysis::cause::Cause;
use crate::analysis::explain::Moment;
use crate::analysis::finding::{Finding, Severity};
use crate::rules::EdgeId;
use crate::rules::sense::Shape;
use crate::support::words::{rounded, spaced};
use crate::world::sim::World;
use crate::world::stage::{Cell, ChaserId};

/// `edge` has just started a chase.
pub fn find(world: &World, index: ChaserId, edge: EdgeId) -> Option<Finding> {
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
        "It switched to {} on seeing the player through a wall at ({}, {}) that blocks walking only. If that \
         wall should hide the player, make it block sight too.",
        spaced(machine.state_name(machine.edges[edge].to)),
        rounded(at.x, 1),
        rounded(at.y, 1),
    );
    Some(Finding { at: Some(at), ..Finding::new(Cause::SeesThrough, Severity::Warning, message) })
}
