//! One chaser's shapes at one tick. A threshold is drawn in the shape that its sense declares.

use super::shapes::{Layer, Overlay, Shape};
use super::thresholds::{Role, Threshold};
use super::{of_body, thresholds};
use crate::analysis::verify::Band;
use crate::rules::condition::{Number, Slot};
use crate::rules::function::Function;
use crate::rules::leaves::leaves;
use crate::rules::sense::{Point, Topic};
use crate::rules::{Machine, Part, Setting, Target, sense};
use crate::support::math;
use crate::support::words::number;
use crate::world::nav::{Demand, Nav, Path};
use crate::world::sim::{Pose, World};
use crate::world::stage::{Cell, ChaserId, Grid};
use glam::Vec2;

/// Its points, and whether it falls short.
pub type Leg = (Vec<Vec2>, bool);

/// The direction and the reach of each ray between two angles, with so many to a right angle.
fn fan(
    grid: &Grid,
    pose: Pose,
    (from, to): (f32, f32),
    range: f32,
    needs_sight: bool,
    rays: usize,
) -> impl Iterator<Item = (Vec2, f32)> {
    let count = ((to - from) / 90.0 * rays as f32).ceil().max(1.0);
    (0..=count as usize).map(move |ray| {
        let direction = math::direction(pose.heading + from + (to - from) * ray as f32 / count);
        let wall = if needs_sight { grid.cast(pose.position, direction, range, Cell::blocks_sight) } else { None };
        (direction, wall.map_or(range, |hit| hit.distance).min(grid.distance_to_edge(pose.position, direction)))
    })
}

/// The rim of each cone and ring in which a chaser who stands so would start a chase. It needs no run.
pub fn fields_of_view(grid: &Grid, machine: &Machine, values: &[f32], pose: Pose) -> Vec<Vec<Vec2>> {
    let all = thresholds::thresholds(machine, values);
    let field = |own: &Threshold| match &own.cone {
        Some((range, needs_sight)) => {
            Some((own.value, range.as_ref().map_or(3.0, |range| range.value(values)), *needs_sight))
        }
        None => {
            let is_cones = all.iter().any(|other| matches!(&other.cone, Some((Some(range), _)) if *range == own.limit));
            (own.slot.shape().is_range() && own.role == Role::Enter && !is_cones).then_some((180.0, own.value, false))
        }
    };
    let setting = |setting: Setting| machine.setting(setting).value(values);
    let eyes =
        machine.needs(Part::Eyes).then(|| (setting(Setting::ViewAngle) / 2.0, setting(Setting::ViewRange), true));
    let rim = |(half, range, needs_sight): (f32, f32, bool)| {
        let (half, range) = (half.clamp(0.0, 180.0), range.min(grid.size().length()).max(0.0));
        fan(grid, pose, (-half, half), range, needs_sight, 32).map(|(way, reach)| pose.position + way * reach).collect()
    };
    all.iter().filter_map(field).chain(eyes).map(rim).collect()
}

/// The shapes for one chaser. `rays` sets how finely cones and bands follow walls.
pub fn overlays(world: &World, index: ChaserId, thresholds: &[Threshold], bands: &[Band], rays: usize) -> Vec<Overlay> {
    let chaser = &world.chasers[index];
    let around = world.surroundings(index);
    let machine = around.machine;
    let values = around.values();
    let at = chaser.position();
    let player = around.player.position;
    let mut overlays = Vec::new();
    let mut add = |layer, shape, parameters| overlays.push(Overlay { layer, shape, parameters });
    let pose = Pose { position: at, heading: chaser.heading() };
    let fan = |from: f32, to: f32, range: f32, needs_sight: bool| {
        fan(&around.stage.grid, pose, (from, to), range, needs_sight, rays)
    };
    let widest = around.stage.grid.size().length();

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
        let mut parameters = threshold.limit.parameters();
        let is_cones_range =
            thresholds.iter().any(|other| matches!(&other.cone, Some((Some(range), _)) if *range == threshold.limit));
        // A ring for arriving would only hide the point that it is round.
        let is_about_chase = matches!(threshold.slot.topic(), Some(Topic::Player | Topic::Leash | Topic::Company));
        match (threshold.slot.shape(), &threshold.cone) {
            (_, Some((range, needs_sight))) => {
                parameters.extend(range.iter().flat_map(Number::parameters));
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
            (sense::Shape::Ring(centre, _), _) if is_about_chase && !(is_cones_range && centre == Point::Chaser) => {
                let centre = if let Point::At(target) = centre { chaser.body.point_of(target, &around) } else { at };
                add(Layer::Rings, Shape::Ring { centre, threshold: threshold.clone() }, parameters);
            }
            _ if let Slot::Gauge(gauge) = threshold.slot
                && machine.gauges()[gauge].function == Function::DistanceTo
                && threshold.value > 1.5 =>
            {
                for centre in machine.gauges()[gauge].points().map(|target| chaser.body.point_of(target, &around)) {
                    add(Layer::Rings, Shape::Ring { centre, threshold: threshold.clone() }, parameters.clone());
                }
            }
            (sense::Shape::Clock, _) if is_counting(world, index, threshold) => {
                let name = machine.slot_name(threshold.slot).to_owned();
                let seconds = *chaser.memory.clone().value_mut(threshold.slot);
                add(Layer::Timers, Shape::Timer { name, seconds, limit: threshold.value }, parameters);
            }
            _ => {}
        }
    }
    if machine.reads(|sense| sense.shape() == sense::Shape::Ray) {
        let direction = (player - at).normalize_or_zero();
        let blocked_at = around.sight_blocker(at).map(|hit| at + direction * hit.distance);
        add(
            Layer::Sight,
            Shape::Sight { from: at, to: player - direction * around.player_radius, blocked_at },
            Vec::new(),
        );
    }
    if chaser.body.target == Some(Target::Ahead) {
        let (to, is_hit, target) = around.look_ahead();

        add(Layer::Ahead, Shape::Ahead { from: player, to, is_hit, target }, machine.parameters_of(Part::Ahead));
    }
    if machine.aims_at(Target::Waypoint) {
        add(Layer::Route, Shape::Route { next: chaser.body.waypoint }, Vec::new());
    }
    if let Some(destination) = chaser.body.destination() {
        let points = match &chaser.body.agent.path {
            Some(path) => with_true_end(around.nav, [at].into_iter().chain(path.points()).collect()),
            None if chaser.body.agent.destination().is_none() => vec![at, destination],
            None => vec![at],
        };
        let shape = Shape::Path { points, destination, is_partial: chaser.body.agent.is_path_partial() };
        add(Layer::Path, shape, machine.setting(Setting::Speed).parameters());
    }
    if machine.aims_at(Target::LastSeen) && chaser.body.last_seen != chaser.body.home {
        add(Layer::Path, Shape::Mark(chaser.body.last_seen, "last seen".to_owned()), Vec::new());
    }
    if machine.needs(Part::Roam) {
        let shape = Shape::Roam {
            centre: chaser.body.home,
            radius: around.setting(Setting::RoamRadius),
            spot: chaser.body.spot,
        };
        add(Layer::Roam, shape, machine.parameters_of(Part::Roam));
    }
    if machine.needs(Part::Gun) {
        let size = around.pool_size();
        add(
            Layer::Bullets,
            Shape::Pool { ready: chaser.body.gun.ammo(size), size },
            machine.setting(Setting::PoolSize).parameters(),
        );
    }
    if let Some(other) = world.hindrance(index) {
        add(Layer::Path, Shape::Gauge { outline: vec![at, world.chasers[other].position()], holds: false }, Vec::new());
    }
    let rim = |half: f32, reach: f32, needs_sight: bool| {
        let half = half.min(180.0);
        fan(-half, half, reach.min(widest), needs_sight).map(|(direction, reach)| at + direction * reach).collect()
    };
    overlays.extend(of_body::overlays(world, index, &rim));
    overlays
}

/// The far end of a long path is dragged after its destination, and planned properly only before it is reached. On a
/// vast map it is drawn as dragged, since planning it there could hold up a frame.
fn with_true_end(nav: &Nav, mut points: Vec<Vec2>) -> Vec<Vec2> {
    if let [_, .., bend, end] = points[..]
        && !nav.is_slow()
    {
        points.pop();
        points.extend(Path::new(nav, bend, end, Demand::Own).points());
    }
    points
}

/// Whether a clock's threshold bears on the present state: a timer that runs in it, or a time that it waits out.
fn is_counting(world: &World, index: ChaserId, threshold: &Threshold) -> bool {
    let (machine, state) = (&*world.setup.machines[index], world.chasers[index].memory.state);
    if let Slot::Timer(timer) = threshold.slot {
        // One that counts in every state is shown only where it can decide something.
        let is_of_a_switch = || machine.edges.iter().any(|edge| edge.when.slots().contains(&threshold.slot));
        return machine.timers[timer]
            .during
            .map_or_else(|| threshold.is_tested(world, index) || !is_of_a_switch(), |during| during == state);
    }
    let tests = machine.states[state].exits.iter().flat_map(|edge| leaves(machine, &machine.edges[*edge].when));
    tests.filter_map(|leaf| leaf.bound()).any(|bound| bound.slot == threshold.slot && *bound.limit == threshold.limit)
}

/// Each leg of a route along its real path.
pub fn route_legs(nav: &Nav, route: &[Vec2], is_loop: bool) -> Vec<Leg> {
    let leg = |index: usize| {
        let from = nav.ground.snap(route[index]);
        let path = Path::new(nav, from, route[(index + 1) % route.len()], Demand::Own);
        ([from].into_iter().chain(path.points()).collect(), path.is_partial())
    };
    (0..route.len().saturating_sub(usize::from(!is_loop || route.len() < 3))).map(leg).collect()
}
