//! Problems in the level itself: a spawn in a wall, a point that cannot be reached, a gap too narrow to pass.

use crate::analysis::cause::Cause;
use crate::analysis::finding::{Finding, Severity};
use crate::rules::Target;
use crate::rules::effect::Kind;
use crate::rules::gauge::Gauge;
use crate::rules::sense::Topic;
use crate::support::words::number;
use crate::world::sim::Setup;
use crate::world::stage::Chaser;
use glam::Vec2;

const MOST_GAPS: usize = 40;

fn problem(at: Vec2, message: String) -> Finding {
    Finding { at: Some(at), ..Finding::new(Cause::Level, Severity::Warning, message) }
}

pub fn misplaced(setup: &Setup) -> Vec<Finding> {
    let (stage, ground) = (&setup.stage, &setup.nav.ground);
    if ground.nearest(stage.player.at, None).is_none() {
        return vec![problem(
            stage.player.at,
            "The map has no floor wide enough to stand on, so nobody can move.".to_owned(),
        )];
    }
    let mut problems = Vec::new();
    let mut look_at = |name: String, at: Vec2, walker: Option<(&str, Vec2)>| {
        let (column, row) = stage.grid.locate(at);
        if stage.grid.get(column, row).is_some_and(|cell| cell.blocks_walking()) && !ground.is_walkable(at) {
            problems.push(problem(
                at,
                format!(
                    "{name} is in a wall, and is moved {} m to the nearest floor.",
                    number(ground.snap(at).distance(at))
                ),
            ));
        } else if let Some((walker, _)) =
            walker.filter(|(_, from)| ground.island(ground.snap(*from)) != ground.island(ground.snap(at)))
        {
            problems.push(problem(at, format!("{name} cannot be reached by {walker}.")));
        }
    };
    let player = Some(("the player", stage.player.at));
    look_at("The player".to_owned(), stage.player.at, None);
    let goals: Vec<Vec2> = stage.goals.iter().map(|goal| goal.at).collect();
    for (name, points) in
        [("Pop-up point", &stage.popups), ("Goal", &goals), ("The player's route point", &stage.player.route)]
    {
        for (index, at) in points.iter().enumerate() {
            look_at(format!("{name} {}", index + 1), *at, player);
        }
    }
    for (chaser, machine) in stage.chasers.iter().zip(&setup.machines) {
        let walks_to_player = machine
            .actions
            .iter()
            .any(|action| action.kind() == Kind::Walks && action.target() == Some(Target::Player));
        look_at(chaser.name.clone(), chaser.at, player.filter(|_| walks_to_player));
        for (index, at) in chaser.route.iter().enumerate() {
            // Rules that ask whether a path gets there expect such points.
            let walker = Some((chaser.name.as_str(), chaser.at))
                .filter(|_| !machine.reads(|sense| sense.topic() == Topic::DeadEnd));
            look_at(format!("Waypoint {} of {}", index + 1, chaser.name), *at, walker);
        }
    }
    for chaser in stage.distinct_chasers() {
        let mut wanted: Vec<&str> = setup.machines[chaser].gauges().iter().filter_map(Gauge::zone).collect();
        wanted.sort_unstable();
        wanted.dedup();
        for zone in wanted.into_iter().filter(|name| stage.zones.iter().all(|zone| zone.name != *name)) {
            let Chaser { name, at, .. } = &stage.chasers[chaser];
            problems.push(problem(*at, format!("The rules of {name} ask for a zone called \"{zone}\", and the stage has none. Place one, and give it that name.")));
        }
    }
    problems
}

/// Openings that look like a way through and are not.
pub fn narrow_gaps(setup: &Setup) -> Vec<Finding> {
    let grid = &setup.stage.grid;
    let needed = 2.0 * setup.stage.clearance;
    let is_wall = |column: i32, row: i32| grid.get(column, row).is_none_or(|cell| cell.blocks_walking());
    let widest = (needed / grid.cell_size + 1e-3) as i32;
    let mut gaps: Vec<Finding> = Vec::new();
    for (row, column) in
        (0..grid.height() as i32).flat_map(|row| (0..grid.width() as i32).map(move |column| (row, column)))
    {
        for (right, down) in [(1, 0), (0, 1)] {
            let width_at = |column: i32, row: i32| {
                let starts = !is_wall(column, row) && is_wall(column - right, row - down);
                (1..=widest).find(|cells| starts && is_wall(column + right * cells, row + down * cells))
            };
            // Only the first cell of a narrow passage, and only if it is open at that end.
            let (before_column, before_row) = (column - down, row - right);
            if let Some(cells) = width_at(column, row)
                .filter(|_| !is_wall(before_column, before_row) && width_at(before_column, before_row).is_none())
            {
                let message = format!(
                    "This gap is {} m wide, too narrow to pass. It needs more than {} m.",
                    number(cells as f32 * grid.cell_size),
                    number(needed)
                );
                gaps.push(problem(grid.centre(column, row), message));
            }
        }
        if gaps.len() >= MOST_GAPS {
            break;
        }
    }
    gaps
}
