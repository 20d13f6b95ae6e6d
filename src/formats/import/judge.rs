//! Whether a stage that was imported can be what its designer meant.

use crate::support::words::listed;
use crate::world::stage::{Chaser, Grid, Stage};
use glam::Vec2;

/// The floor, in parts between which nobody can walk.
pub struct Rooms<'a> {
    grid: &'a Grid,
    /// By cell. 0 is a wall, and the rooms count from 1.
    numbers: Vec<u32>,
    /// The cells of each, in the order that they are reached from its first.
    cells: Vec<Vec<u32>>,
    /// By cell, whether the level draws floor there. It is empty if the level draws none.
    pub drawn: Vec<bool>,
    /// The places of the level's coins, doors and the like, which show where it is played.
    pub props: Vec<Vec2>,
}

impl<'a> Rooms<'a> {
    pub fn of(grid: &'a Grid) -> Self {
        let (width, is_open): (usize, Vec<bool>) =
            (grid.width(), grid.rows().flatten().map(|cell| !cell.blocks_walking()).collect());
        let mut rooms =
            Self { grid, numbers: vec![0; is_open.len()], cells: Vec::new(), drawn: Vec::new(), props: Vec::new() };
        for first in 0..is_open.len() {
            if !is_open[first] || rooms.numbers[first] != 0 {
                continue;
            }
            let (number, mut cells, mut next) = (rooms.cells.len() as u32 + 1, vec![first as u32], 0);
            rooms.numbers[first] = number;
            while let Some(cell) = cells.get(next).map(|own| *own as usize) {
                let beside = [
                    (cell % width > 0).then(|| cell - 1),
                    (cell % width + 1 < width).then_some(cell + 1),
                    cell.checked_sub(width),
                    Some(cell + width),
                ];
                for other in beside.into_iter().flatten().filter(|own| is_open.get(*own) == Some(&true)) {
                    if std::mem::replace(&mut rooms.numbers[other], number) == 0 {
                        cells.push(other as u32);
                    }
                }
                next += 1;
            }
            rooms.cells.push(cells);
        }
        rooms
    }

    /// The room at a point, or at the nearest cell to it within `reach` metres.
    fn near(&self, point: Vec2, reach: f32) -> Option<usize> {
        let (column, row) = self.open_cell_near(point, reach)?;
        Some(self.numbers[row as usize * self.grid.width() + column as usize] as usize - 1)
    }

    /// The point itself if it is on the floor, or else the middle of the nearest cell that is.
    pub fn nearest_floor(&self, point: Vec2, reach: f32) -> Option<Vec2> {
        let (column, row) = self.open_cell_near(point, reach)?;
        Some(if (column, row) == self.grid.locate(point) { point } else { self.grid.centre(column, row) })
    }

    fn open_cell_near(&self, point: Vec2, reach: f32) -> Option<(i32, i32)> {
        let (low, high) = self.grid.bounds();
        let point = point.clamp(low - reach - 1.0, high + reach + 1.0);
        let ((column, row), cells) = (self.grid.locate(point), (reach / self.grid.cell_size).round() as i32);
        let around =
            (-cells..=cells).flat_map(|down| (-cells..=cells).map(move |across| (column + across, row + down)));
        let open = around.filter(|(x, y)| self.grid.get(*x, *y).is_some_and(|cell| !cell.blocks_walking()));
        open.min_by_key(|(x, y)| (x - column).pow(2) + (y - row).pow(2))
    }

    fn is_drawn(&self, cell: u32) -> bool {
        self.drawn.get(cell as usize) != Some(&false)
    }

    /// The one with most of `actors` in it, or else most props, or else most floor. The empty space round a walled
    /// building is seldom the level.
    fn main(&self, actors: &[Vec2]) -> Option<usize> {
        let (width, height) = (self.grid.width() as u32, self.grid.height() as u32);
        let homes: Vec<usize> = actors.iter().filter_map(|at| self.near(*at, 0.0)).collect();
        let furnished: Vec<usize> = self.props.iter().filter_map(|at| self.near(*at, 0.0)).collect();
        let worth = |room: &usize| {
            let cells = &self.cells[*room];
            let drawn = cells.iter().filter(|cell| self.is_drawn(**cell)).count();
            let rim = cells
                .iter()
                .filter(|own| [0, width - 1].contains(&(*own % width)) || [0, height - 1].contains(&(*own / width)));
            (
                homes.iter().filter(|own| *own == room).count(),
                drawn > 0,
                furnished.iter().filter(|own| *own == room).count(),
                drawn * if rim.count() as u32 * 2 > width + height { 1 } else { 8 },
            )
        };
        (0..self.cells.len()).max_by_key(worth)
    }

    /// The middles of the cells that the props in the main room stand on, where that is floor.
    pub fn beside_props(&self, actors: &[Vec2]) -> Vec<Vec2> {
        let (main, mut places) = (self.main(actors), Vec::new());
        for &prop in self.props.iter().filter(|at| self.near(**at, 0.0) == main) {
            let (column, row) = self.grid.locate(prop);
            let is_floor = self.is_drawn((row * self.grid.width() as i32 + column) as u32);
            let is_roomy = |step: Vec2| self.near(self.grid.centre(column, row) + step * 0.3, 0.0).is_some();
            let has_space = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].into_iter().all(is_roomy);
            places.extend((is_floor && has_space).then(|| self.grid.centre(column, row)));
        }
        places
    }

    /// Places across the main room, at these shares of the way through it. Each has space round it, if any near it has.
    pub fn places<const COUNT: usize>(&self, actors: &[Vec2], tile: f32, shares: [f32; COUNT]) -> [Vec2; COUNT] {
        let mut cells = self.main(actors).map_or(vec![0], |room| self.cells[room].clone());
        if cells.iter().any(|cell| self.is_drawn(*cell)) {
            cells.retain(|cell| self.is_drawn(*cell));
        }
        let centre = |cell: &u32| {
            self.grid.centre((*cell as usize % self.grid.width()) as i32, (*cell as usize / self.grid.width()) as i32)
        };
        let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
        let has_space = |at: &Vec2| corners.iter().all(|own| self.near(*at + *own * 0.35 * tile, 0.0).is_some());
        shares.map(|share| {
            let (before, after) = cells.split_at(((cells.len() - 1) as f32 * share) as usize);
            after.iter().chain(before.iter().rev()).map(centre).find(has_space).unwrap_or(centre(&after[0]))
        })
    }
}

#[derive(Default)]
pub struct Judgement {
    /// Why the walls can hardly be right.
    pub objection: Option<&'static str>,
    pub doubts: Vec<String>,
}

/// `own_actors` are the places that the level itself gave.
pub fn judge(stage: &Stage, rooms: &Rooms<'_>, own_actors: &[Vec2]) -> Judgement {
    let (tile, area) = (stage.source.as_ref().map_or(1.0, |_| stage.tile_size()), rooms.numbers.len());
    let open: usize = rooms.cells.iter().map(Vec::len).sum();
    let walled_in = own_actors
        .iter()
        .filter(|at| {
            rooms.near(**at, 0.5 * tile).is_none() || rooms.near(**at, 0.0).is_none() && stage.grid.cell_size == tile
        })
        .count();
    let objection = match () {
        () if open == area => Some("nothing blocks the way anywhere"),
        () if open * 25 < area && walled_in * 2 >= own_actors.len() => Some("nearly all of the map is wall"),
        () if walled_in > 1 && walled_in * 2 > own_actors.len() => Some("most of its actors stand inside walls"),
        () => None,
    };

    let home = rooms.near(stage.player.at, tile);
    let chasers = || stage.chasers.iter().map(|own| (own.name.clone(), own.at));
    let goals = stage
        .goals
        .iter()
        .map(|own| ("a goal".to_owned(), own.at, tile + own.size.max_element().min(8.0 * tile) / 2.0));
    let is_off_route =
        |own: &&Chaser| own.route.iter().any(|point| rooms.near(*point, tile) != rooms.near(own.at, tile));
    let lists: [(&str, Vec<String>); 3] = [
        (
            "Inside a wall",
            [("the player".to_owned(), stage.player.at)]
                .into_iter()
                .chain(chasers())
                .filter(|own| rooms.near(own.1, 0.0).is_none())
                .map(|own| own.0)
                .collect(),
        ),
        (
            "Out of the player's reach",
            chasers()
                .map(|(name, at)| (name, at, tile))
                .chain(goals)
                .filter(|own| rooms.near(own.1, own.2) != home)
                .map(|own| own.0)
                .collect(),
        ),
        (
            "Cut off from a part of its route",
            stage.chasers.iter().filter(is_off_route).map(|own| own.name.clone()).collect(),
        ),
    ];
    let said = |(what, mut names): (&str, Vec<String>)| {
        names.dedup();
        (!names.is_empty()).then(|| format!("{what}: {}.", listed(names)))
    };
    let mut doubts: Vec<String> = lists.into_iter().filter_map(said).collect();
    let reached = home.map_or(0, |room| rooms.cells[room].len());
    if reached * 4 < open && home != rooms.main(&[]) || reached * 10 < open {
        doubts.push(format!("The player can reach only {}% of the floor.", reached * 100 / open));
    }
    if open < area && (area - open) * 40 < area {
        doubts.push("Hardly any of the map is wall.".to_owned());
    }
    Judgement { objection, doubts }
}
