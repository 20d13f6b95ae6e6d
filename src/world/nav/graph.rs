//! The graph of corners that see one another, and the fields that lead across it.
//!
//! This is a reduced visibility graph: two corners are linked only if the line between them is tangent to both. A field
//! is one Dijkstra search outward from a tile's centre, which leaves every corner its next step and the metres still to
//! go. A path joins a field at the best corner in view, follows it, and has its last bends mended for the real end.

use super::cache::{Answer, Cache};
use super::ground::Ground;
use crate::world::stage::Grid;
use glam::Vec2;
use pathfinding::prelude::dijkstra_reach;
use rayon::prelude::*;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, OnceLock};

/// Stands for a field's goal among the corners' indices.
const END: u32 = u32::MAX;
/// Up to this many corners, a whole field costs little more than one search, and is kept for the next asker.
pub(super) const SMALL_GRAPH: usize = 600;
/// Past this many, a field for each tile that the player crosses costs too much. Near chasers then search for
/// themselves, and far ones share the field of a point on a coarse lattice.
const VAST_GRAPH: usize = 10_000;
const NEAR_METRES: f32 = 24.0;
const LATTICE_METRES: f32 = 4.0;
/// Room for this many is made at once, since most paths have fewer.
pub(super) const USUAL_BENDS: usize = 16;
/// Searches need whole numbers.
pub(super) const UNITS_A_METRE: f32 = 4096.0;

/// A corner in view, and the cost of walking to it.
type Link = (u32, u32);

/// Whether others are likely to want a path to the same place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Demand {
    Shared,
    #[default]
    Own,
}

#[derive(Debug)]
pub(super) struct Graph {
    /// For each corner.
    links: Vec<OnceLock<Links>>,
    is_linked: AtomicBool,
    /// For a tile, the corners in view of its centre.
    views: Cache<u32>,
    /// For a tile, every corner's way to its centre.
    fields: Cache<Way>,
}

/// A corner's links: those on one side of it, and from `split` on those on the other.
#[derive(Clone, Debug)]
struct Links {
    all: Box<[Link]>,
    split: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Way {
    pub(super) metres: f32,
    next: u32,
}

fn cost(from: Vec2, to: Vec2) -> u32 {
    (from.distance(to) * UNITS_A_METRE) as u32 + 1
}

/// Baked once for a grid and a clearance, and shared between threads.
#[derive(Debug)]
pub struct Nav {
    pub ground: Ground,
    graph: Graph,
}

/// Baked by whoever first needs it. That is a task, since the largest maps take many frames.
pub type LazyNav = LazyLock<Nav, Box<dyn FnOnce() -> Nav + Send>>;

impl Nav {
    pub fn lazy(grid: Arc<Grid>, clearance: f32) -> LazyNav {
        LazyLock::new(Box::new(move || Self::bake(&grid, clearance)))
    }

    pub fn bake(grid: &Grid, clearance: f32) -> Self {
        let ground = Ground::new(grid, clearance);
        Self { graph: Graph::new(&ground), ground }
    }
}

impl Graph {
    pub fn new(ground: &Ground) -> Self {
        let (tiles, corners) = (ground.columns.count() * ground.rows.count(), ground.corners.len());
        Self {
            links: vec![OnceLock::new(); corners],
            is_linked: AtomicBool::new(false),
            views: Cache::new(tiles, corners, 32 << 20),
            fields: Cache::new(tiles, corners, 128 << 20),
        }
    }
}

impl Nav {
    /// Whether finding one path can take longer than a frame.
    pub fn is_vast(&self) -> bool {
        self.ground.corners.len() > VAST_GRAPH
    }

    pub(super) fn at(&self, corner: u32) -> Vec2 {
        self.ground.corners[corner as usize].at
    }

    fn links(&self, corner: u32) -> &Links {
        self.graph.links[corner as usize].get_or_init(|| {
            let own = &self.ground.corners[corner as usize];
            let wraps =
                |&other: &u32| other != corner && own.is_tangent_from(self.ground.corners[other as usize].vertex);
            let in_view = self.ground.corners_around(own);
            let links = in_view.into_iter().filter(wraps).map(|other| (other, cost(own.at, self.at(other))));
            let (first, second): (Vec<Link>, Vec<Link>) = links.partition(|link| own.side_of(self.at(link.0)));
            Links { split: first.len(), all: [first, second].concat().into() }
        })
    }

    pub(super) fn all_links(&self, corner: u32) -> &[Link] {
        &self.links(corner).all
    }

    /// A path that comes to a corner from one side can only go on to the other.
    fn links_onward(&self, corner: u32, behind: Vec2) -> &[Link] {
        let Links { all, split } = self.links(corner);
        if self.ground.corners[corner as usize].side_of(behind) { &all[*split..] } else { &all[..*split] }
    }

    /// A field needs nearly every link, so a large graph's are worked out on all cores.
    fn prepare_links(&self) {
        let corners = self.ground.corners.len();
        if self.is_vast() && !self.graph.is_linked.swap(true, Relaxed) {
            (0..corners as u32).into_par_iter().for_each(|corner| _ = self.links(corner));
        }
    }

    pub(super) fn links_from(&self, point: Vec2) -> Vec<Link> {
        self.ground.corners_in_view(point).into_iter().map(|corner| (corner, cost(point, self.at(corner)))).collect()
    }

    fn view(&self, point: Vec2) -> Answer<'_, u32> {
        let tile = self.ground.tile(point);
        self.graph.views.get(tile, || self.ground.corners_in_view(self.ground.tile_centre(tile)))
    }

    pub(super) fn field(&self, goal: Vec2) -> Answer<'_, Way> {
        let tile = self.ground.tile(goal);
        self.graph.fields.get(tile, || {
            self.prepare_links();
            let centre = self.ground.tile_centre(tile);
            let first = self.links_from(centre);
            let corners = &self.ground.corners;
            // The best way so far, so that only links that turn round their corner and improve on it reach the queue.
            let mut best = vec![(u64::MAX, END); corners.len()];
            let neighbours = |&corner: &u32| {
                let (so_far, parent) = if corner == END { (0, END) } else { best[corner as usize] };
                let behind = if parent == END { centre } else { self.at(parent) };
                let links = if corner == END { &first[..] } else { self.links_onward(corner, behind) };
                let mut better = Vec::new();
                for &(next, cost) in links {
                    let (cost, known) = (u64::from(cost), &mut best[next as usize]);
                    if so_far + cost < known.0
                        && (corner == END || !corners[corner as usize].can_be_cut(behind, self.at(next)))
                    {
                        *known = (so_far + cost, corner);
                        better.push((next, cost));
                    }
                }
                better
            };
            let mut field = vec![Way { metres: f32::INFINITY, next: END }; corners.len()];
            for reached in dijkstra_reach(&END, neighbours) {
                if let Some(next) = reached.parent {
                    field[reached.node as usize] = Way { metres: reached.total_cost as f32 / UNITS_A_METRE, next };
                }
            }
            field
        })
    }

    /// Fills `corners` with the bends between two points of one island, in walking order.
    pub(super) fn find_bends(&self, from: Vec2, to: Vec2, demand: Demand, corners: &mut Vec<u32>) {
        corners.clear();
        if self.ground.is_clear(from, to) {
            return;
        }
        let anchor = match (self.ground.corners.len(), demand) {
            (..=SMALL_GRAPH, _) | (..=VAST_GRAPH, Demand::Shared) => Some(to),
            (_, Demand::Shared) if from.distance(to) > NEAR_METRES => Some(self.lattice_point(to).unwrap_or(to)),
            _ => None,
        };
        if anchor.and_then(|anchor| self.follow_field(from, anchor, to, corners)).is_none() {
            *corners = self.search(from, to, |_, _| 0.0).unwrap_or_default();
        }
    }

    /// The nearest that is in plain view of `point`.
    fn lattice_point(&self, point: Vec2) -> Option<Vec2> {
        let low = (point / LATTICE_METRES).floor();
        let around =
            [Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::ONE].map(|step| self.ground.snap((low + step) * LATTICE_METRES));
        let in_view = around.into_iter().filter(|other| self.ground.is_clear(point, *other));
        in_view.min_by(|a, b| a.distance(point).total_cmp(&b.distance(point)))
    }

    /// Fields and views are for tiles' centres, so both ends are checked against the real points and mended.
    fn follow_field(&self, from: Vec2, anchor: Vec2, to: Vec2, corners: &mut Vec<u32>) -> Option<()> {
        let field = self.field(anchor);
        let length = |corner: u32| from.distance(self.at(corner)) + field[corner as usize].metres;
        let in_reach = |corner: u32| self.ground.is_clear(from, self.at(corner));
        let mut corner = (cheapest(&self.view(from), length, in_reach, 1))
            .or_else(|| cheapest(&self.ground.corners_in_view(from), length, in_reach, 4))?;
        corners.reserve(USUAL_BENDS);
        while corner != END {
            corners.push(corner);
            corner = field[corner as usize].next;
        }

        let is_needless = |corners: &[u32]| match *corners {
            [.., before, last] => {
                !self.ground.corners[last as usize].is_wrapped(self.at(before), to)
                    && self.ground.is_clear(self.at(before), to)
            }
            _ => false,
        };
        while is_needless(corners) {
            corners.pop();
        }
        let last = self.at(*corners.last()?);
        if !self.ground.is_clear(last, to) {
            let length = |corner: u32| last.distance(self.at(corner)) + self.at(corner).distance(to);
            let joins =
                |corner: u32| self.ground.is_clear(self.at(corner), to) && self.ground.is_clear(last, self.at(corner));
            match cheapest(&self.view(to), length, joins, 6) {
                Some(corner) => corners.push(corner),
                None => corners.extend(self.search(last, to, |_, _| 0.0)?),
            }
            corners.dedup();
        }
        Some(())
    }
}

/// The shortest of `corners` that passes `test`, looking no further than the `tries` shortest.
fn cheapest(corners: &[u32], length: impl Fn(u32) -> f32, test: impl Fn(u32) -> bool, tries: usize) -> Option<u32> {
    // Lengths are never negative, so their bits sort as they do, and whole numbers are compared with no branch.
    let rank = |&corner: &u32| u64::from(length(corner).to_bits()) << 32 | u64::from(corner);
    let mut untried = 0;
    for _ in 0..tries {
        let best = corners.iter().map(rank).filter(|rank| *rank >= untried).min()?;
        if !f32::from_bits((best >> 32) as u32).is_finite() {
            return None;
        }
        if test(best as u32) {
            return Some(best as u32);
        }
        untried = best + 1;
    }
    None
}
