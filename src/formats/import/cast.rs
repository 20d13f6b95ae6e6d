//! Recognises spawns and routes among a level's objects, and places what is missing so that the level runs at once.

use super::level::Object;
use crate::support::error::Result;
use crate::support::limits;
use crate::support::words::unused_name;
use crate::world::stage::{Chaser, Goal, Grid, Stage};
use glam::Vec2;
use pathfinding::prelude::bfs_reach;
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Player,
    Chaser,
    Popup,
    Goal,
    Route,
}

const PRESETS: [&str; 7] = ["anticipater", "wander", "sentry", "roamer", "turret", "normal", "guard"];

fn part_of(object: &Object) -> Option<Part> {
    let by_words = |text: &str| {
        let text = text.to_lowercase();
        let has = |words: &[&str]| words.iter().any(|word| text.contains(word));
        let is = |words: &[&str]| text.split(|letter: char| !letter.is_alphabetic()).any(|word| words.contains(&word));
        match () {
            () if has(&["route", "patrol", "waypoint"]) || is(&["path", "paths"]) => Some(Part::Route),
            () if has(&["enem", "chaser", "monster", "敵"])
                || has(&PRESETS[..5])
                || has(&["guard"])
                || is(&["mob", "mobs"]) =>
            {
                Some(Part::Chaser)
            }
            () if has(&["player", "hero", "プレイヤー"]) || is(&["start", "spawn"]) => Some(Part::Player),
            () if has(&["sheep"]) || is(&["popup", "popups"]) => Some(Part::Popup),
            () if has(&["goal", "finish"]) || is(&["exit"]) => Some(Part::Goal),
            () => None,
        }
    };
    by_words(&object.class).or_else(|| by_words(&object.name)).or_else(|| by_words(&object.layer))
}

/// Returns whether the level had its own player, and its own chasers.
pub fn place(stage: &mut Stage, objects: &[Object], corner: Vec2, notes: &mut Vec<String>) -> Result<(bool, bool)> {
    let grid = stage.grid.clone();
    let point = |tile: Vec2| grid.point(tile.x - corner.x, tile.y - corner.y);
    let on_map = |tiles: &[Vec2]| {
        tiles.iter().map(|tile| point(*tile)).filter(|point| grid.contains(*point)).collect::<Vec<_>>()
    };
    let mut player = None;
    let mut routes = Vec::new();
    let mut waypoints = Vec::new();
    let mut left_out = BTreeMap::<String, usize>::new();
    for object in objects {
        let at = point(object.centre);
        let label = [&object.name, &object.class]
            .into_iter()
            .find(|text| !text.trim().is_empty())
            .map_or("unnamed", |text| text.trim());
        match part_of(object).filter(|_| grid.contains(at)) {
            Some(Part::Player) if player.is_none() => player = Some(at),
            Some(Part::Popup) => stage.popups.push(at),
            Some(Part::Goal) => stage.goals.push(Goal { at, size: (object.size * grid.cell_size).max(Vec2::ONE) }),
            Some(Part::Route) if object.points.is_empty() => waypoints.push(at),
            Some(Part::Route) => routes.push(on_map(&object.points)),
            Some(Part::Chaser) if stage.chasers.len() <= limits::CHASERS => {
                let words = format!("{} {}", object.class, object.name).to_lowercase();
                let named = PRESETS.into_iter().find(|preset| words.contains(preset));
                let preset = named.map_or_else(|| stage.hold_starter_preset(), Ok)?;
                let name = unused_name(label, |name| {
                    ["player", "round"].contains(&name) || stage.chasers.iter().any(|chaser| chaser.name == name)
                });
                stage.chasers.push(Chaser { route: on_map(&object.points), ..Chaser::new(&name, preset, at) });
            }
            _ => *left_out.entry(label.to_owned()).or_default() += 1,
        }
    }
    if !left_out.is_empty() {
        let list: Vec<String> = left_out
            .iter()
            .take(30)
            .map(|(name, count)| if *count > 1 { format!("{name} ({count})") } else { name.clone() })
            .collect();
        notes.push(format!("Objects left out: {}.", list.join(", ")));
    }

    let own = (player.is_some(), !stage.chasers.is_empty());
    let floor = floor_around(&grid, player.map(|at| grid.locate(at)));
    let share = |share: f32| {
        floor.get((floor.len().saturating_sub(1) as f32 * share) as usize).copied().unwrap_or(grid.centre(0, 0))
    };
    stage.player.at = player.unwrap_or(share(0.0));
    notes.extend((!own.0).then(|| "The level has no object named player, so one was placed.".to_owned()));
    routes.extend([waypoints]);
    routes.retain(|route| !route.is_empty());
    if !own.1 {
        notes.push("The level has no object named enemy, so a guard was placed.".to_owned());
        let route = if routes.is_empty() { vec![share(0.4), share(0.7), share(1.0)] } else { routes.remove(0) };
        let preset = stage.hold_starter_preset()?;
        stage.chasers.push(Chaser { route, ..Chaser::new("guard", preset, share(1.0)) });
    }
    for route in routes {
        let apart = |chaser: &Chaser| route.iter().map(|point| point.distance(chaser.at)).fold(f32::MAX, f32::min);
        match stage
            .chasers
            .iter_mut()
            .filter(|chaser| chaser.route.is_empty())
            .min_by(|a, b| apart(a).total_cmp(&apart(b)))
        {
            Some(nearest) => nearest.route = route,
            None => notes.push("A route was left out, since every chaser already has one.".to_owned()),
        }
    }
    for chaser in stage.chasers.clone() {
        stage.hold_preset(&chaser.preset)?;
    }
    Ok(own)
}

/// The centres of the floor cells that join `start`, nearest first. With no start, those of the largest room.
fn floor_around(grid: &Grid, start: Option<(i32, i32)>) -> Vec<Vec2> {
    let is_floor = |&(column, row): &(i32, i32)| grid.get(column, row).is_some_and(|cell| !cell.blocks_walking());
    let room = |start: (i32, i32)| -> Vec<(i32, i32)> {
        bfs_reach(start, |&(x, y)| [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].into_iter().filter(is_floor))
            .collect()
    };
    let width = grid.width() as i32;
    let height = grid.height() as i32;
    let largest = || {
        let mut seen = vec![false; grid.width() * grid.height()];
        let mut best = (0, Vec::new());
        for cell in (0..height).flat_map(|row| (0..width).map(move |column| (column, row))).filter(is_floor) {
            if !seen[(cell.1 * width + cell.0) as usize] {
                let cells = room(cell);
                for (column, row) in cells.iter() {
                    seen[(row * width + column) as usize] = true;
                }
                // The empty space around a walled building is seldom the level.
                let is_outside =
                    cells.iter().filter(|(x, y)| *x == 0 || *y == 0 || *x == width - 1 || *y == height - 1).count()
                        > (width + height) as usize;
                let worth = cells.len() * if is_outside { 1 } else { 8 };
                if worth > best.0 {
                    best = (worth, cells);
                }
            }
        }
        best.1
    };
    start
        .filter(is_floor)
        .map_or_else(largest, room)
        .into_iter()
        .map(|(column, row)| grid.centre(column, row))
        .collect()
}
