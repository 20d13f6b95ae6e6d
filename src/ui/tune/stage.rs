//! The stage as it plays: overlays, actors, and what the pointer and the keys do there.

use super::notes;
use crate::analysis::overlay::{self, Layer, Overlay, Shape};
use crate::analysis::probe::Probe;
use crate::analysis::thresholds::Threshold;
use crate::nav::Nav;
use crate::sim::{Input, Steer, World};
use crate::stage::Knob;
use crate::ui::app::App;
use crate::ui::canvas::{Canvas, Emphasis, Scene};
use crate::ui::widgets;
use crate::workspace::session::Session;
use egui::{CursorIcon, Key, PointerButton, Rect, Response, Stroke, Ui, vec2};
use glam::Vec2;
use std::sync::Arc;

/// With more chasers than this, only the selected one is named.
const CROWD: usize = 12;

#[derive(Default)]
pub struct State {
    pub canvas: Canvas,
    pub is_following: bool,
    routes: Routes,
    /// The parameter of the ring that is being dragged, and its centre. Redoing the run moves the chaser, which
    /// must not move the centre that the drag is measured from.
    held_ring: Option<(usize, Vec2)>,
    walk_to: Option<Vec2>,
    /// Where the last frame's notes floated.
    pub covered: Vec<Rect>,
}

pub type Legs = Vec<(Vec<Vec2>, bool)>;

/// Routes along their real paths, kept while the ground and the points stay the same.
#[derive(Default)]
pub struct Routes(Option<Arc<Nav>>, Vec<(Vec<Vec2>, bool, Legs)>);

impl Routes {
    pub fn legs(&mut self, nav: &Arc<Nav>, route: &[Vec2], is_loop: bool) -> &Legs {
        if !self.0.replace(nav.clone()).is_some_and(|old| Arc::ptr_eq(&old, nav)) || self.1.len() > 2000 {
            self.1.clear();
        }
        let index =
            self.1.iter().position(|(known, loops, _)| known == route && *loops == is_loop).unwrap_or_else(|| {
                self.1.push((route.to_vec(), is_loop, overlay::route_legs(nav, route, is_loop)));
                self.1.len() - 1
            });
        &self.1[index].2
    }
}

impl State {
    pub fn fit(&mut self) {
        self.canvas.camera = None;
        self.is_following = false;
    }
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let has_keys = !app.has_dialog() && ui.memory(|memory| memory.focused().is_none());
    let (session, state) = (&mut app.session, &mut app.tune.stage);
    let rect = ui.available_rect_before_wrap();
    let response = widgets::surface(ui, rect, "Stage");
    let world = &session.playback.world;
    let is_armed = world.tuning.player.armed != 0.0 && session.playback.is_playing();
    let pans = response.dragged()
        && !response.drag_started()
        && state.held_ring.is_none()
        && !(is_armed && response.dragged_by(PointerButton::Primary));
    state.canvas.navigate(ui, &response, &world.setup.stage, pans);
    state.is_following &= !pans;
    if state.is_following {
        let followed = session
            .selected
            .filter(|_| !session.playback.is_by_hand())
            .map_or(world.player.pose.position, |chaser| world.chasers[chaser].position());
        state.canvas.centre_on(rect, &world.setup.stage, followed);
    }
    let scene = state.canvas.begin(ui, rect, &world.setup.stage);
    for covered in std::mem::take(&mut state.covered) {
        scene.reserve(covered);
    }

    let pointer = response.interact_pointer_pos().or(response.hover_pos()).map(|position| scene.point(position));
    let own = session.selected.map(|chaser| overlays_of(session, chaser, 48)).unwrap_or_default();
    let near_ring = pointer.filter(|_| !is_armed).and_then(|pointer| ring_at(&own, pointer, 5.0 / scene.camera.zoom));
    let lit = state.held_ring.or(near_ring).map(|(parameter, _)| parameter).or(app.tune.values.lit);
    let spot = paint_heat(&scene, session, pointer);
    paint(&scene, session, &mut state.routes, &own, lit);

    if response.drag_started_by(PointerButton::Primary) && !is_armed {
        let origin = ui.input(|input| input.pointer.press_origin()).map(|origin| scene.point(origin));
        state.held_ring = origin.and_then(|origin| ring_at(&own, origin, 6.0 / scene.camera.zoom));
    }
    state.held_ring = state.held_ring.filter(|_| response.dragged());
    if state.held_ring.or(near_ring).is_some() {
        ui.ctx().set_cursor_icon(if response.dragged() { CursorIcon::Grabbing } else { CursorIcon::Grab });
    }
    if let Some((held, pointer)) = state.held_ring.zip(pointer) {
        drag_ring(session, &own, held, pointer, !app.tune.values.is_for_one);
    }
    let mut is_deliberate = false;
    if let Some(point) = pointer.filter(|_| response.clicked() && !is_armed) {
        let world = &session.playback.world;
        let reach = (scene.body(world.tuning.round.chaser_radius) + 6.0) / scene.camera.zoom;
        let near = world
            .chasers
            .iter()
            .map(|chaser| chaser.position().distance(point))
            .enumerate()
            .filter(|(_, distance)| *distance <= reach);
        match (near.min_by(|a, b| a.1.total_cmp(&b.1)), spot) {
            (Some((chaser, _)), _) => session.selected = Some(chaser),
            (None, Some((chaser, probe))) => session.play_probe(chaser, probe),
            // While paused, a stray click must not throw away the rest of the run.
            (None, None) if session.playback.is_playing() && world.setup.stage.grid.contains(point) => {
                (state.walk_to, is_deliberate) = (Some(point), true)
            }
            (None, None) => {}
        }
    }
    steer(ui, session, state, &response, pointer.filter(|_| is_armed), has_keys, is_deliberate);
    notes::show(ui, app, rect);
}

fn overlays_of(session: &Session, chaser: usize, rays: usize) -> Vec<Overlay> {
    let world = &session.playback.world;
    let Some(reading) = session.insight.reading(world, chaser).filter(|_| !world.chasers[chaser].is_down) else {
        return Vec::new();
    };
    let bands =
        reading.report.as_ref().filter(|_| session.selected == Some(chaser)).map_or(&[][..], |report| &report.bands);
    let mut overlays = overlay::overlays(world, chaser, &reading.thresholds, bands, rays);
    overlays.retain(|overlay| !session.settings.hidden_overlays.contains(&overlay.layer));
    overlays
}

fn rings(overlays: &[Overlay]) -> impl Iterator<Item = (Vec2, &Threshold)> {
    overlays.iter().filter_map(|overlay| {
        if let Shape::Ring { centre, threshold } = &overlay.shape { Some((*centre, threshold)) } else { None }
    })
}

fn ring_at(overlays: &[Overlay], point: Vec2, tolerance: f32) -> Option<(usize, Vec2)> {
    let (centre, ring) =
        rings(overlays).find(|(centre, ring)| (centre.distance(point) - ring.value).abs() <= tolerance)?;
    Some((ring.handle()?, centre))
}

fn drag_ring(
    session: &mut Session,
    overlays: &[Overlay],
    (parameter, held_centre): (usize, Vec2),
    pointer: Vec2,
    for_all: bool,
) {
    let (Some(chaser), Some((centre, ring))) =
        (session.selected, rings(overlays).find(|(_, ring)| ring.handle() == Some(parameter)))
    else {
        return;
    };
    let world = &session.playback.world;
    let centre = if session.playback.is_playing() { centre } else { held_centre };
    let Some(value) = ring.solve(&world.tuning.chasers[chaser].values, centre.distance(pointer)) else { return };
    let declared = &world.setup.machines[chaser].preset.params[parameter];
    let knob = Knob::Chaser(chaser, declared.name.clone());
    let value = ((value * 20.0).round() / 20.0).max(declared.least());
    if session.stage().check_value(&knob, value).is_ok() {
        session.set_value(&knob, value, for_all);
    }
}

fn steer(
    ui: &Ui,
    session: &mut Session,
    state: &mut State,
    response: &Response,
    aim: Option<Vec2>,
    has_keys: bool,
    is_deliberate: bool,
) {
    let held = |keys: [Key; 2]| {
        i8::from(has_keys && ui.input(|input| !input.modifiers.command && keys.iter().any(|key| input.key_down(*key))))
    };
    let keys = (
        held([Key::D, Key::ArrowRight]) - held([Key::A, Key::ArrowLeft]),
        held([Key::W, Key::ArrowUp]) - held([Key::S, Key::ArrowDown]),
    );
    let is_pressed = response.is_pointer_button_down_on() && ui.input(|input| input.pointer.primary_down());
    // Holding the button fires a shot every few ticks, and a click always fires.
    let fire = aim.is_some()
        && (is_pressed && session.playback.world.tick % 12 < 2
            || response.contains_pointer() && ui.input(|input| input.pointer.primary_pressed()));
    state.walk_to = state.walk_to.filter(|_| keys == (0, 0) && (is_deliberate || session.playback.is_by_hand()));
    let steer = state.walk_to.map_or(Steer::Keys(keys.0, keys.1), Steer::WalkTo);
    let aim = aim.map(|aim| (aim * 10.0).round() / 10.0);
    session.playback.steer(Input { steer, aim, fire }, is_deliberate || keys != (0, 0) || fire);
}

/// Returns the spot under the pointer.
fn paint_heat(scene: &Scene, session: &Session, pointer: Option<Vec2>) -> Option<(usize, Probe)> {
    let (chaser, search) = session.insight.search()?;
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

fn paint(scene: &Scene, session: &Session, routes: &mut Routes, own: &[Overlay], lit: Option<usize>) {
    let world = &session.playback.world;
    let selected = session.selected;
    let palette = scene.palette;
    let shows = |layer: Layer| !session.settings.hidden_overlays.contains(&layer);
    let is_crowd = world.chasers.len() > CROWD;
    if shows(Layer::Trails) {
        paint_trails(scene, session, is_crowd);
    }
    let mut drawn_routes: Vec<&[Vec2]> = Vec::new();
    let mut draw = |chaser: usize, overlays: &[Overlay], usual: Emphasis| {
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
                        routes.legs(&world.setup.nav, route, true),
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
    let in_view = |chaser: &usize| {
        selected != Some(*chaser) && scene.rect.expand(80.0).contains(scene.at(world.chasers[*chaser].position()))
    };
    for chaser in (0..world.chasers.len()).filter(in_view).take(120) {
        draw(
            chaser,
            &overlays_of(session, chaser, if is_crowd { 6 } else { 24 }),
            Emphasis::Faint(if is_crowd { 0.11 } else { 0.3 }),
        );
    }
    if let Some(chaser) = selected {
        draw(chaser, own, Emphasis::Strong);
    }
    if let Some(path) = world.player.path.as_ref().filter(|_| session.playback.is_by_hand() && shows(Layer::Path)) {
        scene.line(
            [world.player.pose.position].into_iter().chain(path.points()),
            Stroke::new(1.2, palette.player.gamma_multiply(0.6)),
            true,
        );
    }
    if let Some(ghost) = &session.playback.ghost {
        scene.ghosts(&ghost.world);
    }
    if is_crowd {
        scene.painter.circle(
            scene.at(world.player.pose.position),
            13.0,
            palette.well.gamma_multiply(0.6),
            (1.5, palette.strong),
        );
    }
    scene.actors(world);
    if world.tuning.player.armed != 0.0 && shows(Layer::Bullets) {
        let size = world.tuning.player.pool_size as usize;
        scene.pool(world.player.pose.position, world.tuning.player.radius, world.player.gun.ammo(size), size);
    }
    paint_words(scene, session, own, world, shows(Layer::Badges));
    scene.scale_bar();
}

fn paint_words(scene: &Scene, session: &Session, own: &[Overlay], world: &World, shows_badges: bool) {
    let radius = world.tuning.round.chaser_radius;
    let named: Vec<usize> = session
        .selected
        .into_iter()
        .chain(
            (0..world.chasers.len()).filter(|chaser| world.chasers.len() <= CROWD && session.selected != Some(*chaser)),
        )
        .collect();
    for at in named.iter().map(|chaser| world.chasers[*chaser].position()).chain([world.player.pose.position]) {
        scene.reserve(Rect::from_center_size(scene.at(at), vec2(2.0, 2.0) * scene.body(radius)));
    }
    for &chaser in named.iter().filter(|_| shows_badges) {
        let machine = &world.setup.machines[chaser];
        let own = &world.chasers[chaser];
        let text = format!(
            "{} · {}",
            world.setup.stage.chasers[chaser].name,
            if own.is_down { "down" } else { machine.state_name(own.memory.state) }
        );
        scene.name_tag(
            own.position(),
            radius,
            &text,
            if session.selected == Some(chaser) {
                scene.palette.state(machine, own.memory.state)
            } else {
                scene.palette.weak
            },
        );
    }
    let ghost = session
        .playback
        .ghost
        .as_ref()
        .zip(session.selected)
        .and_then(|(ghost, chaser)| ghost.world.chasers.get(chaser));
    if let Some(ghost) = ghost {
        scene.name_tag(ghost.position(), radius, "ghost", scene.palette.ghost);
    }
    if let Some(chaser) = session.selected {
        for overlay in own.iter() {
            scene.overlay_label(&overlay.shape, world, chaser);
        }
    }
    if let Some((finding, at)) = session.open_finding().and_then(|finding| Some((finding, finding.at?))) {
        scene.painter.circle_stroke(
            scene.at(at),
            scene.body(radius) + 9.0,
            (2.0, scene.palette.severity(finding.severity)),
        );
    }
}

fn paint_trails(scene: &Scene, session: &Session, is_crowd: bool) {
    let timeline = &session.playback.timeline;
    let world = &session.playback.world;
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
        timeline.samples.iter().enumerate().filter(|(chaser, _)| *chaser < 120 || session.selected == Some(*chaser))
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
