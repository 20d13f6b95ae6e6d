//! A 2D scene's map: its shapes, painted from above.
//!
//! The cells are lined up with the scene's tiles, and each group of shapes is filled on them in turn. Where walkers
//! keep to the navigation mesh, all that is off it blocks too.

use super::geometry::{ENDLESS, Flat, Geometry, Navigation};
use super::plan::{NOBODY, Plan, Request, USUAL_CELL, check_work};
use super::shapes::{Bounds, hollow};
use crate::formats::import::level::{Outline, spanning};
use crate::formats::import::raster::Mask;
use crate::support::error::Result;
use crate::world::stage::Cell;
use glam::{IVec2, Vec2};

/// In metres, round a level that is not walled in.
const MARGIN: f32 = 1.0;
/// In metres, round the cast of a level in which nothing blocks the way: room for a chase.
const OPEN_GROUND: f32 = 12.0;
/// In metres. Nobody is meant to start inside a wall as large as this.
const LARGE: f32 = 6.0;

fn bounds_of(flat: &Flat) -> Bounds {
    Bounds::of(flat.rings.iter().flat_map(|ring| &ring.points).map(|point| point.extend(0.0)))
}

fn holds(flat: &Flat, point: Vec2) -> bool {
    let edges = flat.rings.iter().filter(|ring| ring.is_closed).flat_map(Outline::edges);
    let is_to_the_right = |(from, to): &(Vec2, Vec2)| {
        (from.y <= point.y) != (to.y <= point.y)
            && from.x + (to.x - from.x) * (point.y - from.y) / (to.y - from.y) > point.x
    };
    edges.filter(is_to_the_right).count() % 2 == 1
}

fn extent(geometry: &Geometry, request: &Request<'_>) -> Bounds {
    let has_walls = geometry.flats.iter().any(|flat| request.blocks[flat.group] != Cell::Floor);
    let is_open = !has_walls && geometry.navigation.is_empty();
    let mut bounds = request.cast_bounds().grown(if is_open { OPEN_GROUND } else { 2.0 * MARGIN });
    for flat in &geometry.flats {
        let shape = bounds_of(flat);
        if shape.side() < ENDLESS / 100.0 || shape.side() < ENDLESS / 2.0 && request.blocks[flat.group] != Cell::Floor {
            bounds = bounds.join(shape.grown(MARGIN));
        }
    }
    geometry.navigation.iter().map(Navigation::bounds).fold(bounds, Bounds::join)
}

/// A size of cell that goes into a tile a whole number of times.
fn cell_size_for(tile: f32) -> f32 {
    let cells_a_tile = if tile > 16.0 * USUAL_CELL {
        16.0
    } else if tile > 0.6 {
        (tile / USUAL_CELL).ceil().min(8.0)
    } else {
        2.0
    };
    let cell = tile / cells_a_tile;
    if cell < 0.05 { tile } else { cell }
}

fn surrounds_cast(flat: &Flat, request: &Request<'_>) -> bool {
    bounds_of(flat).side() > LARGE
        && request.actors().count() > 0
        && request.actors().all(|actor| holds(flat, actor.at.truncate()))
}

/// For each cell, what the shapes in it block.
struct Painted {
    stops: Vec<bool>,
    hides: Vec<bool>,
}

/// Also gives each of the plan's cells its owner.
fn paint(geometry: &Geometry, request: &Request<'_>, plan: &mut Plan, work: &mut usize) -> Result<Painted> {
    let mut by_group: Vec<Vec<&Flat>> = vec![Vec::new(); geometry.groups.len()];
    for flat in &geometry.flats {
        by_group[flat.group].push(flat);
    }
    let to_cells = spanning(plan.grid.in_cells(Vec2::ZERO), Vec2::new(1.0, -1.0) / plan.grid.cell_size);
    let mut stops = vec![false; plan.owners.len()];
    let mut hides = vec![false; plan.owners.len()];
    let mut mask = Mask::of_cells(IVec2::new(plan.grid.width() as i32, plan.grid.height() as i32));
    for (group, flats) in by_group.iter().enumerate() {
        let blocks = request.blocks[group];
        mask.cells.fill(false);
        for flat in flats {
            let mut rings: Vec<Outline> = flat.rings.iter().map(|ring| ring.moved(to_cells)).collect();
            // Unity's outlines are hollow, and so is a camera's bounds for all that the cast can tell.
            if blocks.blocks_walking() && surrounds_cast(flat, request) {
                rings = rings.into_iter().map(|ring| hollow(ring.points)).collect();
                let name = &geometry.groups[group].name;
                plan.doubts.push(format!("Everyone starts inside {name}, so only its edge is taken for a wall."));
            }
            mask.rings(&rings);
        }
        *work += mask.cells.len() / 4;
        check_work(if mask.is_overworked() { usize::MAX } else { *work })?;
        for position in (0..mask.cells.len()).filter(|position| mask.cells[*position]) {
            if blocks != Cell::Floor || !stops[position] && !hides[position] || plan.owners[position] == NOBODY {
                plan.owners[position] = group as u32;
            }
            stops[position] |= blocks.blocks_walking();
            hides[position] |= blocks.blocks_sight();
        }
    }
    Ok(Painted { stops, hides })
}

pub fn plan(geometry: &Geometry, request: &Request<'_>) -> Result<Plan> {
    let (anchor, tile) = geometry.lattice.unwrap_or((Vec2::ZERO, 1.0));
    let (grid, is_cut) = request.map_over(extent(geometry, request), cell_size_for(tile), anchor)?;
    let mut plan = Plan::new(grid, is_cut, geometry.groups.len(), request.actors().count());
    plan.is_in_the_way.fill(true);
    let mut work = 0;
    let Painted { stops, hides } = paint(geometry, request, &mut plan, &mut work)?;

    // Where there are colliders too, it is they that the player meets, and a 2D mesh is often stale or partial.
    let is_mesh_alone = !stops.contains(&true);
    plan.keeps_to_mesh = !geometry.navigation.is_empty() && request.keeps_to_mesh.unwrap_or(is_mesh_alone);
    let mut is_off_mesh = vec![plan.keeps_to_mesh; stops.len()];
    if plan.keeps_to_mesh {
        for mesh in &geometry.navigation {
            for (position, _) in mesh.floor(&plan.grid, &mut work)? {
                is_off_mesh[position as usize] = false;
            }
        }
    }
    let width = plan.grid.width() as i32;
    for (position, is_off) in is_off_mesh.into_iter().enumerate() {
        let cell = Cell::blocking(stops[position] || is_off, hides[position] || is_off && is_mesh_alone);
        plan.grid.set(position as i32 % width, position as i32 / width, cell);
    }
    Ok(plan)
}
