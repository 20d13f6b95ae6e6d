//! The graph of corners that see one another, and the fields that lead across it.
//!
//! This is a reduced visibility graph: two corners are linked only if the line between them is tangent to both. A field
//! is one Dijkstra search outward from a tile's centre, which leaves every corner its next step and the metres still to
//! go. A path joins a field at the best corner in view, follows it, and has its last bends mended for the real end.

use super::cache::{Answer, Cache};
use super::ground::{Ground, Located};
use super::visibility::Outward;
use crate::world::stage::Grid;
use glam::Vec2;
use rayon::prelude::*;
use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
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
/// A chaser is seldom further from the player by path, so on a middling graph a field is first spread only this far.
const SHORT_FIELD_METRES: f32 = 40.0;
/// Metres by which a way in a straight field may be longer than the straight line.
const ALLOWANCE: f32 = 2.0;
/// Room for this many is made at once, since most paths have fewer.
pub(super) const USUAL_BENDS: usize = 16;
/// Searches need whole numbers.
pub(super) const UNITS_A_METRE: f32 = 4096.0;

/// A corner in view, and the cost of walking to it.
type Link = (u32, u32);

/// A corner, and where it is.
type InView = (u32, Vec2);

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
    /// Corners, of the work that is under way.
    done: AtomicUsize,
    /// For a tile, the corners in view of its centre.
    views: Cache<InView>,
    /// For a tile, every corner's way to its centre.
    fields: Cache<Way>,
    /// The same for only some corners: the near ones on a middling graph, and on a vast one those with a straight way.
    partial_fields: Cache<Way>,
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

/// A cost and a corner. The cheapest is the greatest, and the corner has no say.
#[derive(PartialEq, Eq)]
struct Queued(u64);

impl Queued {
    const CORNER_BITS: u32 = 24;

    fn new(cost: u64, corner: u32) -> Self {
        Self(cost << Self::CORNER_BITS | u64::from(corner))
    }

    fn parts(&self) -> (u64, u32) {
        (self.0 >> Self::CORNER_BITS, self.0 as u32 & ((1 << Self::CORNER_BITS) - 1))
    }
}

impl Ord for Queued {
    fn cmp(&self, other: &Self) -> Ordering {
        other.parts().0.cmp(&self.parts().0)
    }
}

impl PartialOrd for Queued {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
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
        let tiles = ground.columns.count() * ground.rows.count();
        let corners = ground.corners.len();
        Self {
            links: vec![OnceLock::new(); corners],
            is_linked: AtomicBool::new(false),
            done: AtomicUsize::new(0),
            views: Cache::new(tiles, corners, 96 << 20),
            fields: Cache::new(tiles, corners, 128 << 20),
            partial_fields: Cache::new(if corners > SMALL_GRAPH { tiles } else { 1 }, corners, 64 << 20),
        }
    }
}

impl Nav {
    /// Whether one tick's paths can take longer than a frame.
    pub fn is_slow(&self) -> bool {
        self.ground.corners.len() > VAST_GRAPH / 2
    }

    pub fn is_vast(&self) -> bool {
        self.ground.corners.len() > VAST_GRAPH
    }

    pub(super) fn at(&self, corner: u32) -> Vec2 {
        self.ground.corners[corner as usize].at
    }

    #[inline(always)]
    fn place(&self, corner: u32) -> Located {
        self.ground.corner_places[corner as usize]
    }

    fn links_among(&self, corner: u32, in_view: impl Iterator<Item = u32>) -> impl Iterator<Item = Link> {
        let bend = &self.ground.corners[corner as usize];
        let wraps =
            move |&other: &u32| other != corner && bend.is_tangent_from(self.ground.corners[other as usize].vertex);
        in_view.filter(wraps).map(|other| (other, cost(bend.at, self.at(other))))
    }

    fn links(&self, corner: u32) -> &Links {
        self.graph.links[corner as usize].get_or_init(|| {
            let bend = &self.ground.corners[corner as usize];
            let links = self.links_among(corner, self.ground.corners_around(bend, None).into_iter());
            let (first, second): (Vec<Link>, Vec<Link>) = links.partition(|link| bend.side_of(self.at(link.0)));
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

    fn whole_field(&self, goal: Vec2) -> Vec<Way> {
        // It needs nearly every link, so a vast graph's are worked out on all cores.
        if self.is_vast() && !self.graph.is_linked.swap(true, Relaxed) {
            (0..self.ground.corners.len() as u32).into_par_iter().for_each(|corner| {
                self.links(corner);
                self.graph.done.fetch_add(1, Relaxed);
            });
        }
        self.spread(goal, f32::INFINITY, |corner, behind, _| Cow::Borrowed(self.links_onward(corner, behind)))
    }

    /// Every corner within [`SHORT_FIELD_METRES`] has the way that the whole field would give it.
    fn short_field(&self, goal: Vec2) -> Vec<Way> {
        self.spread(goal, SHORT_FIELD_METRES, |corner, behind, _| Cow::Borrowed(self.links_onward(corner, behind)))
    }

    /// Where views are long, links are too many to keep, but every way is nearly straight. So this looks only for links
    /// that keep a way within [`ALLOWANCE`] of the straight line. A way's excess never shrinks as it goes on, so a
    /// corner that is reached within the allowance has the way that the whole field would give it.
    fn straight_field(&self, goal: Vec2) -> Vec<Way> {
        self.spread(goal, f32::INFINITY, |corner, behind, metres| {
            let bend = &self.ground.corners[corner as usize];
            // The margin is for rounding.
            let slack = ALLOWANCE + 0.05 - (metres - bend.at.distance(goal));
            // A way bends toward the wall, or by a hair away from it.
            let ahead = (bend.at - behind).normalize_or_zero();
            let side = ahead.perp() * -ahead.perp().dot(bend.outward).signum() + 0.03 * ahead;
            let outward = Outward { goal, slack, side };
            let in_view = if slack > 0.0 { self.ground.corners_around(bend, Some(outward)) } else { Vec::new() };
            let onward = in_view.into_iter().filter(|other| bend.side_of(self.at(*other)) != bend.side_of(behind));
            self.links_among(corner, onward).collect()
        })
    }

    /// The corner in view at which a path from `from` joins a field, if that path is no longer than `most`.
    #[inline(always)]
    fn join(&self, from: Located, field: &[Way], most: f32) -> Option<u32> {
        let length = |(corner, at): InView| from.at.distance(at) + field[corner as usize].metres;
        let best = cheapest(&self.view(from), length, |_| true, 1);
        if best.map_or(f32::INFINITY, |(_, length)| length) > most {
            return None;
        }
        if let Some((corner, _)) = best
            && self.ground.is_clear_between(from, self.place(corner))
        {
            return Some(corner);
        }
        let in_reach = |corner: u32| self.ground.is_clear(from.at, self.at(corner));
        let (corner, metres) = cheapest(&self.in_view(from.at), length, in_reach, 4)?;
        if metres <= most { Some(corner) } else { None }
    }

    /// The way from `from` in a partial field, if it has the one that the whole field would give.
    fn joined_partial_field(&self, from: Located, goal: Located) -> Option<(u32, Answer<'_, Way>)> {
        let centre = self.ground.tile_centre(goal);
        let distance = from.at.distance(centre);
        let fields = &self.graph.partial_fields;
        let (field, most) = if self.graph.is_linked.load(Relaxed) {
            return None;
        } else if self.is_vast() {
            (fields.get(goal.tile as usize, || self.straight_field(centre)), distance + ALLOWANCE)
        } else if distance < NEAR_METRES {
            (fields.get(goal.tile as usize, || self.short_field(centre)), SHORT_FIELD_METRES)
        } else {
            return None;
        };
        Some((self.join(from, &field, most)?, field))
    }

    /// A large map's whole field is left until a path needs more than a partial one.
    #[inline(always)]
    fn joined_field(&self, from: Located, goal: Located) -> Option<(u32, Answer<'_, Way>)> {
        if self.ground.corners.len() > SMALL_GRAPH
            && let Some(joined) = self.joined_partial_field(from, goal)
        {
            return Some(joined);
        }
        let field = self.field(goal);
        Some((self.join(from, &field, f32::INFINITY)?, field))
    }

    /// Dijkstra's search. It is written out for the reason that A* is, and so that ties fall the same way for ever.
    /// `onward` is given a corner, the point before it and its metres from the goal.
    fn spread<'a>(&self, goal: Vec2, most_metres: f32, onward: impl Fn(u32, Vec2, f32) -> Cow<'a, [Link]>) -> Vec<Way> {
        let corners = &self.ground.corners;
        // For each corner, the least cost so far and the corner that it came by.
        let mut best = vec![(u64::MAX, END); corners.len()];
        let mut queue = BinaryHeap::with_capacity(256);
        for (corner, cost) in self.links_from(goal) {
            best[corner as usize].0 = cost.into();
            queue.push(Queued::new(cost.into(), corner));
        }
        let mut field = vec![Way { metres: f32::INFINITY, next: END }; corners.len()];
        while let Some((so_far, corner)) = queue.pop().as_ref().map(Queued::parts) {
            let (least, parent) = best[corner as usize];
            if so_far > least {
                continue;
            }
            let metres = so_far as f32 / UNITS_A_METRE;
            if metres > most_metres {
                break;
            }
            let behind = if parent == END { goal } else { self.at(parent) };
            field[corner as usize] = Way { metres, next: parent };
            for &(next, leg) in onward(corner, behind, metres).iter() {
                let cost = so_far + u64::from(leg);
                let best_to_next = &mut best[next as usize];
                if cost < best_to_next.0 && !corners[corner as usize].can_be_cut(behind, self.at(next)) {
                    *best_to_next = (cost, corner);
                    queue.push(Queued::new(cost, next));
                }
            }
            if self.is_vast() {
                self.graph.done.fetch_add(1, Relaxed);
            }
        }
        self.graph.done.store(0, Relaxed);
        field
    }

    /// How far a vast map's field has got, while one is being worked out.
    pub fn progress(&self) -> Option<f32> {
        let done = self.graph.done.load(Relaxed);
        let corners = self.ground.corners.len();
        (done > 0).then(|| (done % corners) as f32 / corners as f32)
    }

    /// Whether it has had to work out every link.
    #[cfg(test)]
    pub fn is_linked(&self) -> bool {
        self.graph.is_linked.load(Relaxed)
    }

    #[cfg(test)]
    pub fn skip_partial_fields(&self, skips: bool) {
        self.graph.is_linked.store(skips, Relaxed);
    }

    pub(super) fn links_from(&self, point: Vec2) -> Vec<Link> {
        self.ground.corners_in_view(point).into_iter().map(|corner| (corner, cost(point, self.at(corner)))).collect()
    }

    fn in_view(&self, point: Vec2) -> Vec<InView> {
        self.ground.corners_in_view(point).into_iter().map(|corner| (corner, self.at(corner))).collect()
    }

    #[inline(always)]
    fn view(&self, place: Located) -> Answer<'_, InView> {
        self.graph.views.get(place.tile as usize, || self.in_view(self.ground.tile_centre(place)))
    }

    #[inline(always)]
    pub(super) fn field(&self, goal: Located) -> Answer<'_, Way> {
        self.graph.fields.get(goal.tile as usize, || self.whole_field(self.ground.tile_centre(goal)))
    }

    /// Fills `corners` with the bends between two points of one island, in walking order.
    #[inline(always)]
    pub(super) fn find_bends(&self, from: Located, to: Located, demand: Demand, corners: &mut Vec<u32>) {
        corners.clear();
        if self.ground.is_clear_between(from, to) {
            return;
        }
        let anchor = match (self.ground.corners.len(), demand) {
            (..=SMALL_GRAPH, _) | (..=VAST_GRAPH, Demand::Shared) => Some(to),
            (_, Demand::Shared) if from.at.distance(to.at) > NEAR_METRES => {
                Some(self.lattice_point(to.at).map_or(to, |point| self.ground.locate(point)))
            }
            _ => None,
        };
        if anchor.and_then(|anchor| self.follow_field(from, anchor, to, corners)).is_none() {
            *corners = self.search(from.at, to.at, |_, _| 0.0).unwrap_or_default();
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
    #[inline(always)]
    fn follow_field(&self, from: Located, anchor: Located, to: Located, corners: &mut Vec<u32>) -> Option<()> {
        let (mut corner, field) = self.joined_field(from, anchor)?;
        corners.reserve(USUAL_BENDS);
        while corner != END {
            corners.push(corner);
            corner = field[corner as usize].next;
        }

        while let [.., before, last] = corners[..]
            && !self.ground.corners[last as usize].is_wrapped(self.at(before), to.at)
            && self.ground.is_clear_between(self.place(before), to)
        {
            corners.pop();
        }
        let last = self.place(*corners.last()?);
        if !self.ground.is_clear_between(last, to) {
            let length = |(_, at): InView| last.at.distance(at) + at.distance(to.at);
            let joins = |corner: u32| {
                self.ground.is_clear(self.at(corner), to.at) && self.ground.is_clear(last.at, self.at(corner))
            };
            match cheapest(&self.view(to), length, joins, 6) {
                Some((corner, _)) => corners.push(corner),
                None => corners.extend(self.search(last.at, to.at, |_, _| 0.0)?),
            }
            corners.dedup();
        }
        Some(())
    }
}

/// The shortest of `corners` that passes `test`, with its length, looking no further than the `tries` shortest.
#[inline(always)]
fn cheapest(
    corners: &[InView],
    length: impl Fn(InView) -> f32,
    test: impl Fn(u32) -> bool,
    tries: usize,
) -> Option<(u32, f32)> {
    // Lengths are never negative, so their bits sort as they do, and whole numbers are compared with no branch.
    let rank = |&corner: &InView| u64::from(length(corner).to_bits()) << 32 | u64::from(corner.0);
    let mut untried = 0;
    for _ in 0..tries {
        let best = corners.iter().map(rank).filter(|rank| *rank >= untried).fold(u64::MAX, u64::min);
        let length = f32::from_bits((best >> 32) as u32);
        if !length.is_finite() {
            return None;
        }
        if test(best as u32) {
            return Some((best as u32, length));
        }
        untried = best + 1;
    }
    None
}
