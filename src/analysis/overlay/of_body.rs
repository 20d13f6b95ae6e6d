//! The shapes for the parts of a body and what it keeps: graded sight, sounds, strikes, meters, points and gauges.

use super::shapes::{Layer, Overlay, Shape};
use super::thresholds::Role;
use crate::rules::brain::Scope;
use crate::rules::function::Function;
use crate::rules::{Face, Part, Setting, Target};
use crate::support::math::direction;
use crate::support::words::{number, spaced};
use crate::world::sim::{Noise, World};
use crate::world::stage::ChaserId;
use glam::Vec2;

const SHOUT_SECONDS: f32 = 1.2;
const BLOW_SECONDS: f32 = 0.15;

/// `rim` gives the far edge of a fan about its facing: half its angle, its reach, and whether walls cut it.
pub(super) fn overlays(world: &World, id: ChaserId, rim: &dyn Fn(f32, f32, bool) -> Vec<Vec2>) -> Vec<Overlay> {
    let (chaser, around) = (&world.chasers[id], world.surroundings(id));
    let (machine, body, at) = (around.machine, &chaser.body, chaser.position());
    let mut overlays = Vec::new();
    let mut add = |layer, shape, part: Option<Part>| {
        overlays.push(Overlay {
            layer,
            shape,
            parameters: part.map(|part| machine.parameters_of(part)).unwrap_or_default(),
        });
    };
    let setting = |setting| around.setting(setting);
    if machine.needs(Part::Eyes) {
        let (angle, range) = (setting(Setting::ViewAngle), setting(Setting::ViewRange));
        // The cone reaches as far as it would see the player as it is now. In a hiding place that is nowhere.
        let reach = range * if body.news.visibility > 0.0 { body.news.visibility } else { 1.0 };
        let now = if reach == range { String::new() } else { format!(" ({} m now)", number(reach)) };
        let label = format!("sees {} m{now}, {}° wide", number(range), number(angle));
        for (angle, label) in [(angle, label), (setting(Setting::Focus).min(angle), String::new())] {
            add(
                Layer::Cones,
                Shape::Cone { apex: at, rim: rim(angle / 2.0, reach, true), role: Role::Enter, label },
                Some(Part::Eyes),
            );
        }
    }
    if machine.needs(Part::Ears) {
        let radius = setting(Setting::HearingRange);
        let through_walls = Some(radius * setting(Setting::Muffle)).filter(|muffled| *muffled < radius);
        add(
            Layer::Sounds,
            Shape::Earshot { radius, through_walls, label: format!("hears steps {} m", number(radius)) },
            Some(Part::Ears),
        );
        for noise in &world.noises {
            add(
                Layer::Sounds,
                Shape::Ripple { centre: noise.at, radius: radius * noise.loudness, faded: noise.age / Noise::SECONDS },
                None,
            );
        }
    }
    if machine.needs(Part::Voice) {
        let faded = body.shouted.map_or(1.0, |age| (age / SHOUT_SECONDS).min(1.0));
        add(
            Layer::Sounds,
            Shape::Shout { radius: setting(Setting::ShoutRange), reached: body.reached.clone(), faded },
            Some(Part::Voice),
        );
    }
    if machine.needs(Part::Strike) {
        let (range, arc) = (setting(Setting::StrikeRange), setting(Setting::StrikeArc));
        let blow = body.combat.blow.filter(|(age, _)| *age < BLOW_SECONDS).map_or(0.0, |_| 1.0);
        let filled = body.combat.wind_up_left.map_or(blow, |left| 1.0 - left / setting(Setting::WindUp).max(1e-3));
        let label = match body.combat.blow {
            _ if body.combat.wind_up_left.is_some() => "winding up".to_owned(),
            Some((_, hit)) if body.combat.cooldown_left > 0.0 => if hit { "hit" } else { "missed" }.to_owned(),
            _ => format!("strikes {} m", number(range)),
        };
        add(Layer::Strikes, Shape::Arc { rim: rim(arc / 2.0, range, false), filled, label }, Some(Part::Strike));
    }
    if body.combat.is_stunned() {
        add(Layer::Timers, Shape::Note(format!("stunned for {:.1} s", body.combat.stun_left)), None);
    }
    for (kept, &level) in machine.numbers.iter().zip(&chaser.memory.numbers) {
        match kept.face {
            Face::Meter if level > 0.0 => add(Layer::Timers, Shape::Meter { name: spaced(&kept.name), level }, None),
            Face::Wait(flag) if chaser.memory.flags >> flag.raw() & 1 == 1 => {
                add(Layer::Timers, Shape::Note(format!("waits {:.1} s more", level.max(0.0))), None);
            }
            _ => {}
        }
    }
    for &target in &machine.targets {
        let name = match target {
            Target::Point(point) => &machine.preset.points[point.index()],
            _ if target.is_logged() || target == Target::Ally => target.name(),
            _ => continue,
        };
        let point = chaser.body.point_of(target, &around);
        if point != chaser.body.home && point != at {
            add(Layer::Path, Shape::Mark(point, spaced(name)), None);
        }
    }
    let scope = Scope::new(machine, around.values(), &chaser.senses, &chaser.memory);
    let forward = direction(chaser.heading());
    for (id, gauge) in machine.gauges().iter_enumerated() {
        let sizes: Vec<f32> = gauge.numbers().map(|size| size.value(&scope)).filter(|size| size.is_finite()).collect();
        let outline = match (gauge.function, &sizes[..]) {
            (Function::WallAhead, &[metres]) => vec![at, at + forward * metres],
            (Function::InBox, &[back, front, width]) => {
                [(-back, 1.0), (front, 1.0), (front, -1.0), (-back, -1.0), (-back, 1.0)]
                    .map(|(along, side)| at + forward * along + forward.perp() * side * width / 2.0)
                    .into()
            }
            _ => continue,
        };
        let parameters = gauge.numbers().flat_map(|size| size.parameters()).collect();
        overlays.push(Overlay {
            layer: Layer::Sight,
            shape: Shape::Gauge { outline, holds: chaser.senses[id] != 0.0 },
            parameters,
        });
    }
    overlays
}
