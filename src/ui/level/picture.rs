//! Paints the level as it is edited: routes, spawns, the selection and the problems.

use super::state::{LevelView, State};
use super::tools::Tool;
use crate::analysis::overlay::fields_of_view;
use crate::picture::icons::Icon;
use crate::picture::{Scene, Stroke};
use crate::support::math::direction;
use crate::support::unit::Unit;
use crate::support::words::rounded;
use crate::ui::canvas::Routes;
use crate::world::sim::{Pose, Setup};
use crate::world::stage::edit::Thing;
use crate::world::stage::{Stage, Stop, edit};
use egui::{Context, vec2};
use glam::Vec2;

const MOST_CONES: usize = 40;

pub(super) fn paint(context: &Context, scene: &Scene, view: LevelView<'_>, state: &mut State) {
    let Setup { stage, nav, .. } = view.setup;
    let palette = scene.palette;
    let owner = state.route_owner(view.selected);
    let in_view =
        stage.chasers.iter_enumerated().filter(|(_, own)| state.shows_cones && scene.rect.contains(scene.at(own.at)));
    for (rank, (id, chaser)) in in_view.enumerate().filter(|(rank, (id, _))| *rank < MOST_CONES || owner == Some(*id)) {
        let (pose, values) = (Pose { position: chaser.at, heading: chaser.heading }, stage.tuned_preset(id).values());
        let colour = palette.pursuing[0].gamma_multiply(if owner == Some(id) {
            1.0
        } else if rank < 8 {
            0.6
        } else {
            0.3
        });
        for rim in fields_of_view(&stage.grid, &view.setup.machines[id], &values, pose) {
            scene.strip(rim.iter().map(|point| (chaser.at, *point)), colour.gamma_multiply(0.13));
        }
    }
    for (index, chaser) in
        stage.chasers.iter_enumerated().filter(|(index, _)| stage.chasers.len() <= 12 || owner == Some(*index))
    {
        let colour = palette.calm[0].gamma_multiply(if owner == Some(index) { 1.0 } else { 0.5 });
        scene.route(&chaser.route, state.routes.legs(context, nav, &chaser.route, true), None, colour, true);
        for (waypoint, at) in chaser.route.iter().enumerate() {
            let Stop { wait, facing } = chaser.stop(waypoint);
            if let Some(heading) = facing {
                let along = vec2(direction(heading).x, -direction(heading).y);
                scene.pen.line([8.0, 20.0].map(|reach| scene.at(*at) + along * reach), (1.5, colour));
                scene.pen.arrowhead(scene.at(*at), scene.at(*at) + along * 25.0, 7.0, colour);
            }
            if let Some(seconds) = wait {
                scene.name_tag(*at, 0.1, &format!("waits {}", Unit::Seconds.show(seconds)), colour);
            }
        }
    }
    let walked: Vec<Vec2> = [stage.player.at].into_iter().chain(stage.player.route.iter().copied()).collect();
    scene.route(&stage.player.route, state.routes.legs(context, nav, &walked, false), None, palette.player, true);
    for (index, popup) in stage.popups.iter().enumerate() {
        scene.numbered(*popup, index + 1, palette.goal, false);
    }
    let turning = state.selected.last().and_then(|thing| handle(scene, stage, *thing));
    turning
        .into_iter()
        .for_each(|(_, tip)| scene.reserve(egui::Rect::from_center_size(scene.at(tip), vec2(12.0, 12.0))));
    scene.spawns(stage, owner);
    for (_, at) in edit::things(stage).into_iter().filter(|(thing, _)| state.selected.contains(thing)) {
        scene.pen.circle_stroke(scene.at(at), scene.body(0.25) + 6.0, (2.0, palette.accent));
    }
    if let Some((at, tip)) = turning {
        scene.line([at.lerp(tip, 0.45), tip], Stroke::new(1.5, palette.accent), false);
        scene.pen.circle(scene.at(tip), 5.0, palette.accent, (1.0, palette.strong));
    }
    for (_, at) in gaps(context, scene, view, state) {
        scene.pen.circle(scene.at(at), 6.0, palette.panel, (1.0, palette.weak));
        Icon::Plus.paint(&*scene.pen, scene.at(at), 4.0, palette.text);
    }
    if let Some(ends) = state.measured.filter(|_| state.tool == Tool::Measure) {
        measurement(context, scene, view.setup, &mut state.routes, ends);
    }
    for at in view.problems().filter_map(|problem| problem.at).take(80) {
        let badge = scene.at(at) + vec2(10.0, -10.0);
        scene.pen.circle_stroke(scene.at(at), 9.0, (1.2, palette.warning));
        scene.pen.circle_filled(badge, 8.5, palette.panel);
        Icon::Warning.paint(&*scene.pen, badge - vec2(0.0, 1.0), 5.5, palette.warning);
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

/// The middle of each leg of the selected route that has room, and the position that a waypoint there would take.
pub(super) fn gaps(context: &Context, scene: &Scene, view: LevelView<'_>, state: &mut State) -> Vec<(usize, Vec2)> {
    let (stage, owner) = (&view.setup.stage, state.route_owner(view.selected));
    let is_offered = matches!(state.tool, Tool::Select | Tool::Route) && state.drag.is_none();
    if !is_offered || !matches!(state.selected[..], [Thing::Player | Thing::Chaser(_) | Thing::Waypoint(..)]) {
        return Vec::new();
    }
    let start = owner.is_none().then_some(stage.player.at);
    let points: Vec<Vec2> = start.into_iter().chain(edit::route(stage, owner).iter().copied()).collect();
    let middle = |(index, (leg, _)): (usize, &(Vec<Vec2>, bool))| {
        let longest = leg.windows(2).max_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))?;
        let has_room = longest[0].distance(longest[1]) * scene.camera.zoom > 44.0;
        has_room.then(|| (index + usize::from(owner.is_some()), longest[0].midpoint(longest[1])))
    };
    state
        .routes
        .legs(context, &view.setup.nav, &points, owner.is_some())
        .iter()
        .enumerate()
        .filter_map(middle)
        .collect()
}

fn measurement(context: &Context, scene: &Scene, setup: &Setup, routes: &mut Routes, [from, to]: [Vec2; 2]) {
    let (palette, stage) = (scene.palette, &setup.stage);
    let view = if stage.grid.sight_blocker(from, to, 0.0).is_some() { "hidden" } else { "in view" };
    let mut lines = vec![(format!("{} m, {view}", rounded(from.distance(to), 2)), palette.strong)];
    if let Some((path, is_partial)) = routes.legs(context, &setup.nav, &[from, to], false).first() {
        let metres: f32 = path.windows(2).map(|leg| leg[0].distance(leg[1])).sum();
        let walk = format!(
            "walk {} m, {} s for the player",
            rounded(metres, 1),
            rounded(metres / stage.player.rules.speed.max(0.01), 1)
        );
        lines.push((if *is_partial { "no way to walk there".to_owned() } else { walk }, palette.good));
        scene.line(path.iter().copied(), Stroke::new(1.5, palette.good), true);
    }
    scene.line([from, to], Stroke::new(1.5, palette.strong), false);
    [from, to].into_iter().for_each(|end| scene.pen.circle_filled(scene.at(end), 3.5, palette.strong));
    for (text, colour) in lines {
        let places = [0.0, -90.0, 90.0]
            .into_iter()
            .flat_map(|x| [-18.0, 18.0, -38.0, 38.0, -58.0, 58.0].map(|y| scene.at(to) + vec2(x, y)));
        scene.label(&text, colour, places);
    }
}
