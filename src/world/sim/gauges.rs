//! Answers each function that `rules::function` declares and that needs the stage.

use super::body::Body;
use super::surroundings::Surroundings;
use crate::rules::brain::Scope;
use crate::rules::function::Function;
use crate::rules::gauge::Gauge;
use crate::rules::{Machine, Target};
use crate::support::random::roll;
use crate::support::{limits, math};
use crate::world::nav::{Demand, Path};
use crate::world::stage::Cell;
use glam::Vec2;

pub enum Answer {
    Number(f32),
    Point(Vec2),
}

pub fn answer(gauge: &Gauge, body: &Body, around: &Surroundings<'_>, scope: &Scope<'_>) -> Answer {
    let mut numbers = gauge.numbers().map(|number| tamed(number.value(scope)));
    let [first, second, third] = std::array::from_fn(|_| numbers.next().unwrap_or(0.0));
    let mut points = gauge.points().map(|target| body.point_of(target, around));
    let [point, other] = std::array::from_fn(|_| points.next().unwrap_or(Vec2::ZERO));
    let at = body.position();
    let heading = body.facing_now();
    let player = around.player;
    let grid = &around.stage.grid;
    let mut zones = around.stage.zones.iter().filter(|zone| Some(&*zone.name) == gauge.zone());
    let path_from = |start: Vec2| Path::new(around.nav, start, point, demand_of(gauge));
    let truth = |holds: bool| Answer::Number(holds.into());
    match gauge.function {
        Function::DistanceTo => Answer::Number(at.distance(point)),
        Function::DistanceBetween => Answer::Number(point.distance(other)),
        Function::AngleTo => Answer::Number(math::angle_to(heading, point - at)),
        Function::TurnTo if point == at => Answer::Number(0.0),
        Function::TurnTo => Answer::Number(math::turn_between(heading, math::heading_of(point - at))),
        Function::EastTo => Answer::Number(point.x - at.x),
        Function::NorthTo => Answer::Number(point.y - at.y),
        Function::PathLength => {
            let start = around.nav.ground.snap(at);
            Answer::Number(path_from(start).remaining(start))
        }
        Function::CanReach => truth(!path_from(around.nav.ground.snap(at)).is_partial()),
        Function::WallAhead => truth(grid.cast(at, math::direction(heading), first, Cell::blocks_walking).is_some()),
        Function::WallDistance => {
            let (direction, length) = (other - point).normalize_and_length();
            let wall = grid.cast(point, direction, length, Cell::blocks_sight);
            Answer::Number(wall.map_or(length, |hit| hit.distance))
        }
        Function::InBox => {
            let gap = distance_to_box(player.position - at, heading, first, second, third);
            truth(gap <= around.player_radius)
        }
        Function::Inside => truth(zones.any(|zone| zone.holds(point))),
        Function::Place => {
            let nearest = zones.map(|zone| zone.at).min_by(|a, b| at.distance(*a).total_cmp(&at.distance(*b)));
            Answer::Point(nearest.unwrap_or(body.home))
        }
        Function::Around => {
            let direction = math::direction(360.0 * roll(second, third));
            Answer::Point(point + direction * first * roll(second, third + 1.0).sqrt())
        }
        Function::AwayFrom => Answer::Point(at + (at - point).normalize_or_zero() * first),
        Function::AheadOfPlayer => Answer::Point(player.position + math::direction(player.heading) * first),
        Function::InFront => Answer::Point(at + math::direction(heading + second) * first),
        Function::Beside => Answer::Point(at + Vec2::new(first, second)),
        Function::WaypointAt => {
            let position = first.rem_euclid(around.route().len().max(1) as f32) as usize;
            Answer::Point(around.route().get(position).copied().unwrap_or(body.home))
        }
        Function::PointAt => Answer::Point(Vec2::new(first, second)),
        // Turned, and not replaced, so that a copy which is bound for the wrong place still goes wrong.
        Function::CornerToward if let Some((goal, corner)) = body.logged_leg => {
            let off_goal = math::turn_between(math::heading_of(goal - at), math::heading_of(point - at));
            Answer::Point(at + math::direction(math::heading_of(corner - at) + off_goal) * at.distance(corner))
        }
        Function::CornerToward => Answer::Point(path_from(around.nav.ground.snap(at)).next_point()),
        Function::Input => truth((first != 0.0) != is_flipped(gauge, around.machine, body.age)),
        // The brain works these out.
        _ => Answer::Number(0.0),
    }
}

/// An amount that is no ordinary number must not reach the paths.
fn tamed(amount: f32) -> f32 {
    if amount.is_nan() { 0.0 } else { amount.clamp(-limits::VALUE, limits::VALUE) }
}

fn demand_of(gauge: &Gauge) -> Demand {
    if gauge.points().eq([Target::Player]) { Demand::Shared } else { Demand::Own }
}

/// From the point at `offset` from a chaser, to a box that turns with the chaser.
fn distance_to_box(offset: Vec2, heading: f32, behind: f32, ahead: f32, width: f32) -> f32 {
    let forward = math::direction(heading);
    let local = Vec2::new(offset.perp_dot(forward), offset.dot(forward));
    let nearest = local.max(Vec2::new(-width / 2.0, -behind)).min(Vec2::new(width / 2.0, ahead));
    local.distance(nearest)
}

/// Whether an input's timer has it the other way from how it is set.
fn is_flipped(gauge: &Gauge, machine: &Machine, age: f64) -> bool {
    let mut parameters = gauge.numbers().flat_map(|switch| switch.parameters());
    let Some(input) = parameters.find_map(|id| machine.preset.params[id].input) else { return false };
    let stays = f64::from(input.flips_after);
    let flipped = f64::from(input.flips_back_after);
    if flipped == 0.0 { stays > 0.0 && age >= stays } else { age % (stays + flipped) >= stays }
}
