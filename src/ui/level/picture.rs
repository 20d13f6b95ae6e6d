//! Paints the level as it is edited: routes, spawns, the selection and the problems.

use super::state::{LevelView, State};
use crate::support::math::direction;
use crate::support::unit::Unit;
use crate::ui::canvas::Scene;
use crate::ui::icons::Icon;
use crate::world::sim::Setup;
use crate::world::stage::edit::Thing;
use crate::world::stage::{Stage, Stop, edit};
use egui::{Stroke, vec2};
use glam::Vec2;

pub(super) fn paint(scene: &Scene, view: LevelView<'_>, state: &mut State) {
    let Setup { stage, nav, .. } = view.setup;
    let palette = scene.palette;
    let owner = state.route_owner(view.selected);
    for (index, chaser) in
        stage.chasers.iter_enumerated().filter(|(index, _)| stage.chasers.len() <= 12 || owner == Some(*index))
    {
        let colour = palette.calm[0].gamma_multiply(if owner == Some(index) { 1.0 } else { 0.5 });
        scene.route(&chaser.route, state.routes.legs(scene, nav, &chaser.route, true), None, colour, true);
        for (waypoint, at) in chaser.route.iter().enumerate() {
            let Stop { wait, facing } = chaser.stop(waypoint);
            if let Some(heading) = facing {
                let along = vec2(direction(heading).x, -direction(heading).y);
                scene.painter.arrow(scene.at(*at) + along * 8.0, along * 16.0, Stroke::new(1.5, colour));
            }
            if let Some(seconds) = wait {
                scene.name_tag(*at, 0.1, &format!("waits {}", Unit::Seconds.show(seconds)), colour);
            }
        }
    }
    let walked: Vec<Vec2> = [stage.player.at].into_iter().chain(stage.player.route.iter().copied()).collect();
    scene.route(&stage.player.route, state.routes.legs(scene, nav, &walked, false), None, palette.player, true);
    for (index, popup) in stage.popups.iter().enumerate() {
        scene.numbered(*popup, index + 1, palette.goal, false);
    }
    scene.spawns(stage, owner);
    if let Some((thing, at)) = edit::things(stage).into_iter().find(|(thing, _)| Some(*thing) == state.selected) {
        scene.painter.circle_stroke(scene.at(at), scene.body(0.25) + 6.0, (2.0, palette.accent));
        if let Some((_, tip)) = handle(scene, stage, thing) {
            scene.line([at.lerp(tip, 0.45), tip], Stroke::new(1.5, palette.accent), false);
            scene.painter.circle(scene.at(tip), 5.0, palette.accent, (1.0, palette.strong));
        }
    }
    for at in view.problems().filter_map(|problem| problem.at).take(80) {
        let badge = scene.at(at) + vec2(10.0, -10.0);
        scene.painter.circle_stroke(scene.at(at), 9.0, (1.2, palette.warning));
        scene.painter.circle_filled(badge, 8.5, palette.panel);
        Icon::Warning.paint(&scene.painter, badge - vec2(0.0, 1.0), 5.5, palette.warning);
    }
    scene.scale_bar(stage);
}

/// Where the handle that turns a thing is.
pub(super) fn handle(scene: &Scene, stage: &Stage, thing: Thing) -> Option<(Vec2, Vec2)> {
    let (at, heading) = match thing {
        Thing::Player => (stage.player.at, stage.player.heading),
        Thing::Chaser(index) => stage.chasers.get(index).map(|chaser| (chaser.at, chaser.heading))?,
        _ => return None,
    };
    Some((at, at + direction(heading) * (scene.body(0.25) + 24.0) / scene.camera.zoom))
}
