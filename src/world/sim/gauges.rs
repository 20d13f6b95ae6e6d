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
    // An amount that is no ordinary number must not reach the paths.
    let sane = |amount: f32| if amount.is_nan() { 0.0 } else { amount.clamp(-limits::VALUE, limits::VALUE) };
    let (mut numbers, mut points) = (gauge.numbers(), gauge.points());
    let [first, second, third] = [(); 3].map(|()| numbers.next().map_or(0.0, |number| sane(number.value(scope))));
    let [point, other] = [(); 2].map(|()| points.next().map_or(Vec2::ZERO, |target| body.point_of(target, around)));
    let (at, heading, player) = (body.position(), body.facing_now(), around.player);
    let mut zones = around.stage.zones.iter().filter(|zone| Some(&*zone.name) == gauge.zone());
    let path = || {
        let demand = if gauge.points().eq([Target::Player]) { Demand::Shared } else { Demand::Own };
        let from = around.nav.ground.snap(at);
        (Path::new(around.nav, from, point, demand), from)
    };
    let truth = |holds: bool| Answer::Number(holds.into());
    match gauge.function {
        Function::DistanceTo => Answer::Number(at.distance(point)),
        Function::DistanceBetween => Answer::Number(point.distance(other)),
        Function::AngleTo => Answer::Number(math::angle_to(heading, point - at)),
        Function::TurnTo if point == at => Answer::Number(0.0),
        Function::TurnTo => Answer::Number(math::turn_between(heading, math::heading_of(point - at))),
        Function::EastTo => Answer::Number(point.x - at.x),
        Function::NorthTo => Answer::Number(point.y - at.y),
        Function::PathLength => Answer::Number({
            let (path, from) = path();
            path.remaining(from)
        }),
        Function::CanReach => truth(!path().0.is_partial()),
        Function::WallAhead => {
            truth(around.stage.grid.cast(at, math::direction(heading), first, Cell::blocks_walking).is_some())
        }
        Function::WallDistance => {
            let (way, length) = (other - point).normalize_and_length();
            Answer::Number(
                around.stage.grid.cast(point, way, length, Cell::blocks_sight).map_or(length, |hit| hit.distance),
            )
        }
        Function::InBox => {
            let (forward, offset) = (math::direction(heading), player.position - at);
            let own = Vec2::new(offset.perp_dot(forward), offset.dot(forward));
            let nearest = own.max(Vec2::new(-third / 2.0, -first)).min(Vec2::new(third / 2.0, second));
            truth(own.distance(nearest) <= around.player_radius)
        }
        Function::Inside => truth(zones.any(|zone| zone.holds(point))),
        Function::Place => {
            let nearest = zones.map(|zone| zone.at).min_by(|a, b| at.distance(*a).total_cmp(&at.distance(*b)));
            Answer::Point(nearest.unwrap_or(body.home))
        }
        Function::Around => Answer::Point(
            point + math::direction(360.0 * roll(second, third)) * first * roll(second, third + 1.0).sqrt(),
        ),
        Function::AwayFrom => Answer::Point(at + (at - point).normalize_or_zero() * first),
        Function::AheadOfPlayer => Answer::Point(player.position + math::direction(player.heading) * first),
        Function::InFront => Answer::Point(at + math::direction(heading + second) * first),
        Function::Beside => Answer::Point(at + Vec2::new(first, second)),
        Function::WaypointAt => {
            let position = first.rem_euclid(around.route().len().max(1) as f32) as usize;
            Answer::Point(around.route().get(position).copied().unwrap_or(body.home))
        }
        Function::PointAt => Answer::Point(Vec2::new(first, second)),
        Function::CornerToward => Answer::Point(path().0.next_point()),
        Function::Input => truth((first != 0.0) != is_flipped(gauge, around.machine, body.age)),
        // The brain works these out.
        _ => Answer::Number(0.0),
    }
}

/// Whether an input's timer has it the other way from how it is set.
fn is_flipped(gauge: &Gauge, machine: &Machine, age: f64) -> bool {
    let input = gauge.numbers().flat_map(|switch| switch.parameters()).find_map(|id| machine.preset.params[id].input);
    let [stays, flipped] = input.map_or([0.0; 2], |own| [own.flips_after, own.flips_back_after].map(f64::from));
    if flipped == 0.0 { stays > 0.0 && age >= stays } else { age % (stays + flipped) >= stays }
}
