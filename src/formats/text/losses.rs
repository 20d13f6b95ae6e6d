//! What the text format cannot hold of a stage.

use super::directives::KINDS;
use super::write::{kind_of, nearest_cell};
use crate::rules::bundled;
use crate::support::words;
use crate::world::stage::{Cell, Control, Knob, PlayerRules, RoundRules, Stage, stage_parameters};
use glam::Vec2;

/// What the text format cannot hold, a sentence each.
pub fn losses(stage: &Stage) -> Vec<String> {
    let (grid, player) = (&stage.grid, &stage.player);
    let has = |wanted: Cell| grid.rows().flatten().any(|cell| *cell == wanted);
    let is_off =
        |point: Vec2, offset: f32| (nearest_cell(grid, point, offset) + offset).distance(grid.in_cells(point)) > 1e-3;
    let mut spawns =
        stage.chasers.iter().map(|chaser| chaser.at).chain([player.at]).chain(stage.popups.iter().copied());
    let general = [
        (grid.cell_size != 0.5, "Cells become 0.5 m, so the level changes size"),
        (grid.origin != Vec2::ZERO, "The map's top left corner moves to (0, 0)"),
        (stage.clearance != 0.25, "The clearance from walls goes back to 0.25 m"),
        (has(Cell::Fence), "Cells that block walking only become bushes"),
        (has(Cell::Thicket), "Cells that block sight only become floor"),
        (
            spawns.any(|point| is_off(point, 1.0)) || stage.goals.iter().any(|goal| is_off(goal.at, 0.5)),
            "Places between cells move to the nearest cell",
        ),
        (stage.round != RoundRules::default(), "The round's values go back to the game's"),
        (player.rules != PlayerRules::default(), "The player's values go back to the game's"),
        (
            !player.route.is_empty() || player.control != Control::default(),
            "The player's route and control are left out",
        ),
        (player.heading != 180.0 || stage.chasers.iter().any(|chaser| chaser.heading != 0.0), "Headings are left out"),
        (!stage.expect.is_empty(), "Expectations are left out"),
        (!stage.zones.is_empty(), "Zones are left out"),
        (stage.chasers.iter().any(|chaser| !chaser.stops.is_empty()), "Waypoints' waits and facings are left out"),
        (!stage.state_places.is_empty(), "The places of states in the graph are left out"),
        (stage.seed != 1, "The seed is left out"),
        (
            stage
                .chasers
                .iter_enumerated()
                .any(|(index, chaser)| chaser.name != format!("chaser{}", index.index() + 1)),
            "Chasers' names become chaser1, chaser2 and so on",
        ),
    ];
    let mut losses: Vec<String> =
        general.into_iter().filter(|(applies, _)| *applies).map(|(_, loss)| loss.to_owned()).collect();
    for (index, chaser) in stage.chasers.iter_enumerated() {
        if !chaser.route.is_empty() && chaser.route != stage.popups {
            losses.push(format!("{} loses its own route and patrols the pop-up points", chaser.name));
        }
        let Some(original) = kind_of(stage, index).and_then(|kind| bundled::get(KINDS[kind])) else {
            losses.push(format!(
                "{} becomes a Wander, since the game has no {}",
                chaser.name,
                stage.preset_of(index).name
            ));
            continue;
        };
        if original.bare_rules() != stage.preset_of(index).bare_rules() {
            losses.push(format!("{} loses its edited rules", chaser.name));
        }
        let is_lost = |name: &&String| {
            let own = original.params.iter().chain(stage_parameters()).find(|own| own.name == **name);
            let value = stage.value(&Knob::Chaser(index, (*name).clone()));
            !matches!(name.as_str(), "speed" | "speed_up") && own.map(|own| own.value) != value
        };
        let lost: Vec<String> =
            stage.parameters_of(index).map(|parameter| &parameter.name).filter(is_lost).cloned().collect();
        if !lost.is_empty() {
            losses.push(format!("{} loses its tuned {}", chaser.name, words::spaced(&lost.join(", "))));
        }
    }
    losses
}
