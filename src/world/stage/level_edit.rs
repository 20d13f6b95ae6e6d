//! The edits of the Level view: painting cells, resizing, and placing, moving and deleting things.

use crate::support::error::Result;
use crate::support::words::unused_name;
use crate::world::stage::{Cell, Chaser, Goal, Grid, Stage};
use glam::{IVec2, Vec2};
use pathfinding::prelude::bfs_reach;
use std::sync::Arc;

/// Something on the stage that can be picked up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thing {
    Player,
    Chaser(usize),
    Popup(usize),
    Goal(usize),
    /// A point of a chaser's route, or with no chaser of the player's.
    Waypoint(Option<usize>, usize),
}

pub fn blank_stage() -> Result<Stage> {
    let mut grid = Grid::new(40, 28)?;
    grid.cell_size = 1.0;
    let edges = (0..40).flat_map(|x| [(x, 0), (x, 27)]).chain((0..28).flat_map(|y| [(0, y), (39, y)]));
    for (column, row) in edges {
        grid.set(column, row, Cell::Wall);
    }
    let mut stage = Stage::new("New stage", grid, Vec2::new(5.0, -23.0));
    let preset = stage.hold_starter_preset()?;
    add_chaser(&mut stage, preset, Vec2::new(33.0, -6.0))?;
    stage.chasers[0].route = vec![Vec2::new(22.0, -6.0), Vec2::new(33.0, -16.0), Vec2::new(33.0, -6.0)];
    Ok(stage)
}

/// The cells of a line, with no diagonal gaps, so that it holds as a wall.
pub fn line(from: IVec2, to: IVec2) -> Vec<IVec2> {
    let (span, step) = ((to - from).abs(), (to - from).signum());
    let (mut cells, mut done) = (vec![from], IVec2::ZERO);
    while done != span {
        let axis =
            usize::from(i64::from(1 + 2 * done.x) * i64::from(span.y) >= i64::from(1 + 2 * done.y) * i64::from(span.x));
        done[axis] += 1;
        cells.push(from + done * step);
    }
    cells
}

pub fn rectangle(a: IVec2, b: IVec2) -> Vec<IVec2> {
    let (low, high) = (a.min(b), a.max(b));
    (low.y..=high.y).flat_map(|y| (low.x..=high.x).map(move |x| IVec2::new(x, y))).collect()
}

/// The cells that join `start` and are like it.
pub fn flood(grid: &Grid, start: IVec2) -> Vec<IVec2> {
    let Some(kind) = grid.get(start.x, start.y) else { return Vec::new() };
    let alike = |cell: &IVec2| {
        [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y]
            .map(|step| cell + step)
            .into_iter()
            .filter(|cell| grid.get(cell.x, cell.y) == Some(kind))
    };
    bfs_reach(start, alike).collect()
}

pub fn paint(stage: &mut Stage, cells: &[IVec2], kind: Cell) {
    if cells.iter().any(|cell| stage.grid.get(cell.x, cell.y).is_some_and(|old| old != kind)) {
        let grid = Arc::make_mut(&mut stage.grid);
        for cell in cells.iter() {
            grid.set(cell.x, cell.y, kind);
        }
    }
}

/// Grows or crops the map at its right and bottom.
pub fn resize(stage: &mut Stage, width: usize, height: usize) -> Result<()> {
    let mut grid = Grid::new(width, height)?;
    grid.cell_size = stage.grid.cell_size;
    grid.origin = stage.grid.origin;
    for (row, cells) in stage.grid.rows().enumerate() {
        for (column, cell) in cells.iter().enumerate() {
            grid.set(column as i32, row as i32, *cell);
        }
    }
    stage.grid = Arc::new(grid);
    stage.keep_on_map();
    Ok(())
}

pub fn add_chaser(stage: &mut Stage, key: &str, at: Vec2) -> Result<Thing> {
    stage.hold_preset(key)?;
    let name = unused_name(&stage.presets[key].name, |name| stage.chasers.iter().any(|chaser| chaser.name == name));
    stage.chasers.push(Chaser::new(&name, key, at));
    Ok(Thing::Chaser(stage.chasers.len() - 1))
}

pub fn add_goal(stage: &mut Stage, at: Vec2) -> Thing {
    stage.goals.push(Goal { at, size: Vec2::splat(2.5) });
    Thing::Goal(stage.goals.len() - 1)
}

pub fn route_mut(stage: &mut Stage, owner: Option<usize>) -> Option<&mut Vec<Vec2>> {
    match owner {
        Some(chaser) => stage.chasers.get_mut(chaser).map(|chaser| &mut chaser.route),
        None => Some(&mut stage.player.route),
    }
}

/// Actors first, so that they win where things overlap.
pub fn things(stage: &Stage) -> Vec<(Thing, Vec2)> {
    fn numbered(points: impl Iterator<Item = Vec2>, thing: impl Fn(usize) -> Thing) -> Vec<(Thing, Vec2)> {
        points.enumerate().map(|(index, point)| (thing(index), point)).collect()
    }
    let mut all = vec![(Thing::Player, stage.player.at)];
    all.extend(numbered(stage.chasers.iter().map(|chaser| chaser.at), Thing::Chaser));
    all.extend(numbered(stage.popups.iter().copied(), Thing::Popup));
    all.extend(numbered(stage.player.route.iter().copied(), |index| Thing::Waypoint(None, index)));
    for (owner, chaser) in stage.chasers.iter().enumerate() {
        all.extend(numbered(chaser.route.iter().copied(), |index| Thing::Waypoint(Some(owner), index)));
    }
    all.extend(numbered(stage.goals.iter().map(|goal| goal.at), Thing::Goal));
    all
}

impl Thing {
    pub fn place(self, stage: &mut Stage) -> Option<&mut Vec2> {
        match self {
            Self::Player => Some(&mut stage.player.at),
            Self::Chaser(index) => stage.chasers.get_mut(index).map(|chaser| &mut chaser.at),
            Self::Popup(index) => stage.popups.get_mut(index),
            Self::Goal(index) => stage.goals.get_mut(index).map(|goal| &mut goal.at),
            Self::Waypoint(owner, index) => route_mut(stage, owner)?.get_mut(index),
        }
    }

    pub fn heading(self, stage: &mut Stage) -> Option<&mut f32> {
        match self {
            Self::Player => Some(&mut stage.player.heading),
            Self::Chaser(index) => stage.chasers.get_mut(index).map(|chaser| &mut chaser.heading),
            _ => None,
        }
    }

    /// Every stage needs its player, so that stays.
    pub fn delete(self, stage: &mut Stage) {
        if self.place(stage).is_none() {
            return;
        }
        match self {
            Self::Player => {}
            Self::Chaser(index) => _ = stage.chasers.remove(index),
            Self::Popup(index) => _ = stage.popups.remove(index),
            Self::Goal(index) => _ = stage.goals.remove(index),
            Self::Waypoint(owner, index) => _ = route_mut(stage, owner).map(|route| route.remove(index)),
        }
    }
}
