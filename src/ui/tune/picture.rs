//! Paints the run at the cursor: trails, overlays, actors and their names.

use crate::analysis::overlay::{Layer, Overlay, Shape};
use crate::analysis::{Probe, overlay};
use crate::rules::ParameterId;
use crate::ui::canvas::{Emphasis, Routes, Scene};
use crate::ui::run_view::RunView;
use crate::world::sim::{Outcome, Stance, World};
use crate::world::stage::ChaserId;
use egui::{Rect, Stroke, vec2};
use glam::Vec2;
use std::collections::BTreeSet;

/// With more chasers than this, only the selected one is named.
const CROWD: usize = 12;
const MOST_WITH_OVERLAYS: usize = 120;
/// In a crowd only the chasers nearest the player show their rings, cones and rays, or nothing could be read.
const MOST_WITH_RANGES: usize = 5;

#[derive(Clone, Copy)]
pub struct PictureView<'a> {
    pub run: RunView<'a>,
    pub hidden: &'a BTreeSet<Layer>,
}

pub(super) fn overlays_of(view: PictureView<'_>, chaser: ChaserId, rays: usize) -> Vec<Overlay> {
    let world = &view.run.playback.world;
    let Some(reading) = view.run.insight.reading(world, chaser).filter(|_| !world.chasers[chaser].is_down) else {
        return Vec::new();
    };
    let bands =
        reading.report.as_ref().filter(|_| view.run.selected == Some(chaser)).map_or(&[][..], |report| &report.bands);
    let mut overlays = overlay::overlays(world, chaser, &reading.thresholds, bands, rays);
    overlays.retain(|overlay| !view.hidden.contains(&overlay.layer));
    // A route's numbers go over the path that ends on one.
    overlays.sort_by_key(|overlay| overlay.layer == Layer::Route);
    overlays
}

/// Returns the spot under the pointer.
pub(super) fn paint_heat(scene: &Scene, view: PictureView<'_>, pointer: Option<Vec2>) -> Option<(ChaserId, Probe)> {
    let (chaser, search) = view.run.insight.search()?;
    let half = Vec2::splat(search.spacing * 0.46);
    let hovered = search
        .hot_spots
        .iter()
        .find(|(probe, _)| pointer.is_some_and(|pointer| (pointer - probe.player).abs().cmple(half).all()));
    for (probe, share) in &search.hot_spots {
        let radius = (half.x * scene.camera.zoom * (0.3 + 0.35 * share)).max(1.5);
        scene.painter.circle_filled(scene.at(probe.player), radius, scene.palette.error.gamma_multiply(0.75));
    }
    let (probe, _) = hovered?;
    scene.painter.rect_stroke(
        scene.area(probe.player - half, probe.player + half),
        2,
        (1.5, scene.palette.strong),
        egui::StrokeKind::Outside,
    );
    scene.name_tag(probe.player, 0.3, "Click to stand here", scene.palette.strong);
    Some((*chaser, *probe))
}

pub(super) fn paint(
    scene: &Scene,
    view: PictureView<'_>,
    routes: &mut Routes,
    own: &[Overlay],
    lit: Option<ParameterId>,
    pointer: Option<Vec2>,
) {
    let world = &view.run.playback.world;
    let selected = view.run.selected;
    let palette = scene.palette;
    let shows = |layer: Layer| !view.hidden.contains(&layer);
    let is_crowd = world.chasers.len() > CROWD;
    if shows(Layer::Trails) {
        paint_trails(scene, view, is_crowd);
    }
    let mut drawn_routes: Vec<&[Vec2]> = Vec::new();
    let mut draw = |chaser: ChaserId, overlays: &[Overlay], usual: Emphasis| {
        let mut timers_drawn = 0.0;
        for overlay in overlays {
            let emphasis = if usual == Emphasis::Strong && lit.is_some_and(|lit| overlay.parameters.contains(&lit)) {
                Emphasis::Lit
            } else {
                usual
            };
            let route = world.setup.stage.route_of(chaser);
            match (&overlay.shape, usual) {
                (Shape::Route { .. }, Emphasis::Faint(_)) if is_crowd || drawn_routes.contains(&route) => {}
                (Shape::Route { next }, _) => {
                    let colour = palette.weak.gamma_multiply(if usual == Emphasis::Strong { 1.0 } else { 0.45 });
                    scene.route(
                        route,
                        routes.legs(scene, &world.setup.nav, route, true),
                        Some(*next),
                        colour,
                        usual == Emphasis::Strong,
                    );
                    drawn_routes.push(route);
                }
                (shape, _) => scene.overlay(shape, world, chaser, emphasis, &mut timers_drawn),
            }
        }
    };
    let in_view = |chaser: &ChaserId| {
        selected != Some(*chaser) && scene.rect.expand(80.0).contains(scene.at(world.chasers[*chaser].position()))
    };
    let mut others: Vec<ChaserId> = world.chasers.indices().filter(in_view).collect();
    let apart = |chaser: &ChaserId| world.chasers[*chaser].player_distance;
    others.sort_by(|a, b| apart(a).total_cmp(&apart(b)));
    for (rank, chaser) in others.into_iter().take(MOST_WITH_OVERLAYS).enumerate() {
        let mut overlays = overlays_of(view, chaser, if is_crowd { 6 } else { 24 });
        if is_crowd && rank >= MOST_WITH_RANGES {
            overlays.retain(|overlay| {
                !matches!(overlay.layer, Layer::Rings | Layer::Cones | Layer::Sight | Layer::Strikes)
                    && !matches!(overlay.shape, Shape::Earshot { .. })
            });
        }
        draw(chaser, &overlays, Emphasis::Faint(if is_crowd { 0.16 } else { 0.3 }));
    }
    if let Some(chaser) = selected {
        draw(chaser, own, Emphasis::Strong);
    }
    if let Some(path) = world.player.path.as_ref().filter(|_| view.run.playback.is_by_hand() && shows(Layer::Path)) {
        scene.line(
            [world.player.pose.position].into_iter().chain(path.points()),
            Stroke::new(1.2, palette.player.gamma_multiply(0.6)),
            true,
        );
    }
    if let Some(ghost) = &view.run.playback.ghost {
        scene.ghosts(&ghost.world);
    }
    scene.actors(world);
    if is_crowd {
        let chaser = selected.map(|chaser| (world.chasers[chaser].position(), palette.focus));
        for (at, colour) in chaser.into_iter().chain([(world.player.pose.position, palette.strong)]) {
            scene.painter.circle_stroke(scene.at(at), 12.0, (1.5, colour));
        }
    }
    if world.tuning.player.armed != 0.0 && shows(Layer::Bullets) {
        let size = world.tuning.player.pool_size as usize;
        scene.pool(world.player.pose.position, world.tuning.player.radius, world.player.gun.ammo(size), size);
    }
    scene.scale_bar(&world.setup.stage);
    crate::ui::sneak::paint_answer(scene, view.run.sneaking, pointer);
    paint_words(scene, view, own, world, shows(Layer::Badges));
}

fn paint_words(scene: &Scene, view: PictureView<'_>, own: &[Overlay], world: &World, shows_badges: bool) {
    let radius = world.tuning.round.chaser_radius;
    let named: Vec<ChaserId> = view
        .run
        .selected
        .into_iter()
        .chain(
            world.chasers.indices().filter(|chaser| world.chasers.len() <= CROWD && view.run.selected != Some(*chaser)),
        )
        .collect();
    for at in named.iter().map(|chaser| world.chasers[*chaser].position()).chain([world.player.pose.position]) {
        scene.reserve(Rect::from_center_size(scene.at(at), vec2(2.0, 2.0) * scene.body(radius)));
    }
    let catcher = world.outcome.and_then(Outcome::winner);
    if let Some(chaser) = catcher {
        let at = world.chasers[chaser].position();
        scene.painter.circle_stroke(scene.at(at), scene.body(radius) + 6.0, (2.5, scene.palette.pursuing[0]));
        scene.name_tag(
            at,
            radius,
            &format!("{} got the player", world.setup.stage.chasers[chaser].name),
            scene.palette.strong,
        );
    }
    if shows_badges && world.player.stance != Stance::Upright {
        let stance = if world.player.stance == Stance::Running { "running" } else { "crouching" };
        scene.name_tag(world.player.pose.position, world.tuning.player.radius, stance, scene.palette.player);
    }
    for &chaser in named.iter().filter(|chaser| shows_badges && catcher != Some(**chaser)) {
        let machine = &world.setup.machines[chaser];
        let own = &world.chasers[chaser];
        let text = format!(
            "{} · {}",
            world.setup.stage.chasers[chaser].name,
            if own.is_down { "out" } else { machine.state_name(own.memory.state) }
        );
        scene.name_tag(
            own.position(),
            radius,
            &text,
            if view.run.selected == Some(chaser) {
                scene.palette.state(machine, own.memory.state)
            } else {
                scene.palette.weak
            },
        );
    }
    let ghost = view
        .run
        .playback
        .ghost
        .as_ref()
        .zip(view.run.selected)
        .and_then(|(ghost, chaser)| ghost.world.chasers.get(chaser));
    if let Some(ghost) = ghost {
        scene.name_tag(ghost.position(), radius, "ghost", scene.palette.ghost);
    }
    if let Some(ghost) = view.run.playback.ghost.as_ref().map(|ghost| ghost.world.player.pose.position)
        && ghost.distance(world.player.pose.position) > 1.0
    {
        scene.name_tag(ghost, radius, "ghost's player", scene.palette.ghost);
    }
    if let Some(chaser) = view.run.selected {
        for overlay in own.iter() {
            scene.overlay_label(&overlay.shape, world, chaser);
        }
    }
    for at in view.run.open_finding.iter().flat_map(|finding| &finding.places) {
        scene.painter.circle(
            scene.at(*at),
            6.0,
            scene.palette.warning.gamma_multiply(0.3),
            (1.5, scene.palette.warning),
        );
    }
    if let Some((finding, at)) = view.run.open_finding.and_then(|finding| Some((finding, finding.at?))) {
        scene.painter.circle_stroke(
            scene.at(at),
            scene.body(radius) + 9.0,
            (2.0, scene.palette.severity(finding.severity)),
        );
    }
}

fn paint_trails(scene: &Scene, view: PictureView<'_>, is_crowd: bool) {
    let timeline = &view.run.playback.timeline;
    let world = &view.run.playback.world;
    let [first, last] = [timeline.run().tick_at((world.time - 3.0).max(0.0)), world.tick]
        .map(|tick| (tick / timeline.sample_every) as usize);
    let stride = ((last - first.min(last)) / if is_crowd { 6 } else { 24 }).max(1);
    let trail = |position: &dyn Fn(usize) -> Option<Vec2>, colour: &dyn Fn(usize) -> egui::Color32| {
        // At fixed samples, so that the dots stay where they were dropped.
        for sample in (first.next_multiple_of(stride)..=last).step_by(stride) {
            let age = (sample - first) as f32 / (last - first).max(1) as f32;
            if let Some(point) = position(sample) {
                scene.painter.circle_filled(scene.at(point), 0.8 + age, colour(sample).gamma_multiply(0.55 * age));
            }
        }
    };
    trail(&|sample| timeline.player_track.get(sample).copied(), &|_| scene.palette.player);
    for (chaser, samples) in
        timeline.samples.iter_enumerated().filter(|(chaser, _)| *chaser < 120 || view.run.selected == Some(*chaser))
    {
        let colour = |sample: usize| {
            scene.palette.state(
                &world.setup.machines[chaser],
                timeline.state_before(chaser, sample as u32 * timeline.sample_every),
            )
        };
        trail(&|sample| samples.get(sample).map(|sample| sample.position), &colour);
    }
}
