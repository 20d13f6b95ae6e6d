//! What a chaser senses and intends, as shapes that carry a meaning and no colour.

pub mod thresholds;

use super::verify::Band;
use crate::rules::condition::Slot;
use crate::rules::leaves::leaves;
use crate::rules::{Order, Sense, Target};
use crate::support::math;
use crate::support::words::number;
use crate::world::nav::{Demand, Nav, Path};
use crate::world::sim::{Chaser, World};
use crate::world::stage::Cell;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use thresholds::{Role, Threshold, parameters_in};

/// A family of shapes with a toggle of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    Rings,
    Cones,
    Sight,
    Ahead,
    Route,
    Path,
    Roam,
    Timers,
    Badges,
    Trails,
    Bullets,
    Bands,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Overlay {
    pub layer: Layer,
    pub shape: Shape,
    /// The parameters that size it, so that a slider can light it.
    pub parameters: Vec<usize>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Ring {
        centre: Vec2,
        threshold: Threshold,
    },
    /// The rim runs from one edge of the cone to the other, cut short by walls.
    Cone {
        apex: Vec2,
        rim: Vec<Vec2>,
        role: Role,
        label: String,
    },
    Sight {
        from: Vec2,
        to: Vec2,
        blocked_at: Option<Vec2>,
    },
    Ahead {
        from: Vec2,
        to: Vec2,
        is_hit: bool,
        target: Vec2,
    },
    Route {
        next: usize,
    },
    Path {
        points: Vec<Vec2>,
        destination: Vec2,
        is_partial: bool,
    },
    Roam {
        centre: Vec2,
        radius: f32,
        spot: Vec2,
    },
    LastSeen(Vec2),
    Timer {
        name: String,
        seconds: f32,
        limit: f32,
    },
    Pool {
        ready: usize,
        size: usize,
    },
    /// Pairs of inner and outer points, across the band.
    Band {
        spokes: Vec<(Vec2, Vec2)>,
    },
}

impl Layer {
    pub const ALL: [Self; 12] = [
        Self::Rings,
        Self::Cones,
        Self::Sight,
        Self::Ahead,
        Self::Route,
        Self::Path,
        Self::Roam,
        Self::Timers,
        Self::Badges,
        Self::Trails,
        Self::Bullets,
        Self::Bands,
    ];

    /// Its name, and how to read it.
    pub fn legend(self) -> (&'static str, &'static str) {
        match self {
            Self::Rings => {
                ("Search rings", "A solid ring starts a chase and a dashed one ends it. Drag a ring to change it")
            }
            Self::Cones => ("View cones", "What it can see, cut off by walls"),
            Self::Sight => {
                ("Sight rays", "Solid while the line to the player is clear. A cross marks where it is blocked")
            }
            Self::Ahead => ("Look-ahead", "The ray along the player's facing, where it hits, and the point aimed for"),
            Self::Route => ("Routes", "The patrol route along its real paths. The filled number is next"),
            Self::Path => ("Paths", "The path being walked, and its destination. Dashes mean that it cannot get there"),
            Self::Roam => ("Roam areas", "Where it may pick a spot, and the spot that it picked"),
            Self::Timers => ("Timers", "Each arc fills as a timer nears its threshold"),
            Self::Badges => ("State badges", "Its name and its state"),
            Self::Trails => ("Trails", "Where everyone was in the last three seconds"),
            Self::Bullets => ("Bullet pools", "A filled dot is a bullet ready, and a hollow one is in flight"),
            Self::Bands => ("Flicker bands", "Shaded where a player makes it flicker"),
        }
    }
}

/// The shapes for one chaser. `rays` sets how finely cones and bands follow walls.
pub fn overlays(world: &World, index: usize, thresholds: &[Threshold], bands: &[Band], rays: usize) -> Vec<Overlay> {
    let chaser = &world.chasers[index];
    let around = world.surroundings(index);
    let machine = around.machine;
    let values = around.values();
    let at = chaser.position();
    let player = around.player.position;
    let mut overlays = Vec::new();
    let mut add = |layer, shape, parameters| overlays.push(Overlay { layer, shape, parameters });
    let fan = |from: f32, to: f32, range: f32, needs_sight: bool| {
        let count = ((to - from) / 90.0 * rays as f32).ceil().max(1.0);
        (0..=count as usize).map(move |ray| {
            let direction = math::direction(chaser.agent.heading + from + (to - from) * ray as f32 / count);
            let wall = if needs_sight { around.grid.cast(at, direction, range, Cell::blocks_sight) } else { None };
            (direction, wall.map_or(range, |hit| hit.distance).min(around.grid.distance_to_edge(at, direction)))
        })
    };
    let widest = around.grid.size().length();

    for band in bands {
        for (from, to) in [(-band.angle.1, -band.angle.0), band.angle] {
            let spoke =
                |(direction, reach): (Vec2, f32)| (at + direction * band.distance.0.min(reach), at + direction * reach);
            add(
                Layer::Bands,
                Shape::Band {
                    spokes: fan(from, to, band.distance.1.min(widest), band.needs_sight).map(spoke).collect(),
                },
                Vec::new(),
            );
        }
    }
    for threshold in thresholds {
        let mut parameters = parameters_in(&threshold.limit);
        let is_cones_range =
            thresholds.iter().any(|other| matches!(&other.cone, Some((Some(range), _)) if *range == threshold.limit));
        match (threshold.slot, &threshold.cone) {
            (_, Some((range, needs_sight))) => {
                parameters.extend(range.iter().flat_map(parameters_in));
                let half = threshold.value.clamp(0.0, 180.0);
                let metres = range.as_ref().map_or(3.0, |range| range.value(values));
                let rim = fan(-half, half, metres.min(widest).max(0.0), *needs_sight)
                    .map(|(direction, reach)| at + direction * reach);
                let of_range = thresholds.iter().find(|other| Some(&other.limit) == range.as_ref());
                let label = of_range.map(|range| format!("{}, ", range.label(machine))).unwrap_or_default();
                let label = format!("{label}{}° wide", number(2.0 * half));
                add(
                    Layer::Cones,
                    Shape::Cone { apex: at, rim: rim.collect(), role: threshold.role, label },
                    parameters,
                );
            }
            (Slot::Sense(Sense::Distance | Sense::Gap), _) if !is_cones_range => {
                add(Layer::Rings, Shape::Ring { centre: at, threshold: threshold.clone() }, parameters);
            }
            (Slot::Sense(Sense::HomeDistance | Sense::PlayerHomeDistance), _) => {
                add(Layer::Rings, Shape::Ring { centre: chaser.home, threshold: threshold.clone() }, parameters);
            }
            (Slot::Timer(timer), _)
                if machine.timers[timer].during.is_none_or(|state| state == chaser.memory.state) =>
            {
                let name = machine.slot_name(threshold.slot).to_owned();
                add(
                    Layer::Timers,
                    Shape::Timer { name, seconds: chaser.memory.timers[timer], limit: threshold.value },
                    parameters,
                );
            }
            (Slot::Sense(Sense::TimeInState), _) if waits_on(world, index, threshold) => {
                add(
                    Layer::Timers,
                    Shape::Timer {
                        name: "time in state".to_owned(),
                        seconds: chaser.memory.time_in_state,
                        limit: threshold.value,
                    },
                    parameters,
                );
            }
            _ => {}
        }
    }
    if machine.reads(Sense::LineOfSight) {
        let direction = (player - at).normalize_or_zero();
        let blocked_at = around.sight_blocker(at).map(|hit| at + direction * hit.distance);
        add(
            Layer::Sight,
            Shape::Sight { from: at, to: player - direction * around.player_radius, blocked_at },
            Vec::new(),
        );
    }
    if chaser.target == Some(Target::Ahead) {
        let (to, is_hit, target) = around.look_ahead();
        let parameters =
            [&machine.settings.ahead_range, &machine.settings.ahead_short_by].into_iter().flat_map(parameters_in);
        add(Layer::Ahead, Shape::Ahead { from: player, to, is_hit, target }, parameters.collect());
    }
    if machine.aims_at(Target::Waypoint) {
        add(Layer::Route, Shape::Route { next: chaser.waypoint }, Vec::new());
    }
    if let Some(destination) = chaser.destination() {
        let points = match &chaser.agent.path {
            Some(path) => with_true_end(around.nav, [at].into_iter().chain(path.points()).collect()),
            None if chaser.agent.destination().is_none() => vec![at, destination],
            None => vec![at],
        };
        let shape = Shape::Path { points, destination, is_partial: chaser.agent.is_path_partial() };
        add(Layer::Path, shape, parameters_in(&machine.settings.speed));
    }
    if machine.aims_at(Target::LastSeen) && chaser.last_seen != chaser.home {
        add(Layer::Path, Shape::LastSeen(chaser.last_seen), Vec::new());
    }
    if machine.gives(Order::PickSpot) {
        let radius = &machine.settings.roam_radius;
        add(
            Layer::Roam,
            Shape::Roam { centre: chaser.home, radius: radius.value(values), spot: chaser.spot },
            parameters_in(radius),
        );
    }
    if machine.gives(Order::Fire) {
        let size = Chaser::pool_size(&around);
        add(
            Layer::Bullets,
            Shape::Pool { ready: chaser.gun.ammo(size), size },
            parameters_in(&machine.settings.pool_size),
        );
    }
    overlays
}

/// The far end of a long path is dragged after its destination, and planned properly only before it is reached.
fn with_true_end(nav: &Nav, mut points: Vec<Vec2>) -> Vec<Vec2> {
    if let [_, .., bend, end] = points[..] {
        points.pop();
        points.extend(Path::new(nav, bend, end, Demand::Own).points());
    }
    points
}

fn waits_on(world: &World, index: usize, threshold: &Threshold) -> bool {
    let machine = &*world.setup.machines[index];
    let exits = machine.states[world.chasers[index].memory.state].exits();
    let mut bounds = exits.flat_map(|edge| leaves(machine, &machine.edges[edge].when)).filter_map(|leaf| leaf.bound());
    bounds.any(|bound| bound.slot == threshold.slot && *bound.limit == threshold.limit)
}

/// Each leg of a route along its real path, and whether it falls short.
pub fn route_legs(nav: &Nav, route: &[Vec2], is_loop: bool) -> Vec<(Vec<Vec2>, bool)> {
    let leg = |index: usize| {
        let from = nav.ground.snap(route[index]);
        let path = Path::new(nav, from, route[(index + 1) % route.len()], Demand::Own);
        ([from].into_iter().chain(path.points()).collect(), path.is_partial())
    };
    (0..route.len().saturating_sub(usize::from(!is_loop || route.len() < 3))).map(leg).collect()
}
