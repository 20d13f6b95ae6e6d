//! The map being edited, and what the pointer does on it.

use super::{Drag, State, Tool};
use crate::stage::{Cell, Control, Stage};
use crate::support::error::Result;
use crate::support::math::{direction, heading_of};
use crate::ui::app::App;
use crate::ui::canvas::Scene;
use crate::ui::icons::Icon;
use crate::ui::widgets;
use crate::workspace::session::Session;
use crate::workspace::session::level_edit::{self, Thing};
use egui::{Key, PointerButton, Response, Stroke, StrokeKind, Ui, vec2};
use glam::{IVec2, Vec2};

/// How near, in points, the pointer must be to pick something up.
const REACH: f32 = 11.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    let has_keys = !app.has_dialog() && !ui.ctx().text_edit_focused();
    let (session, state) = (&mut app.session, &mut app.level);
    let rect = ui.available_rect_before_wrap();
    let response = widgets::surface(ui, rect, "Map");
    let is_empty_drag = state.tool == Tool::Select && response.dragged() && state.drag.is_none();
    state.canvas.navigate(ui, &response, session.stage(), response.dragged_by(PointerButton::Middle) || is_empty_drag);
    let scene = state.canvas.begin(ui, rect, session.stage());
    state.selected =
        state.selected.filter(|thing| level_edit::things(session.stage()).iter().any(|(known, _)| known == thing));
    paint(&scene, session, state);

    if let Some(pointer) =
        response.interact_pointer_pos().or(response.hover_pos()).map(|position| scene.point(position))
    {
        if state.tool.paints() {
            paint_cells(ui, &scene, &response, session, state, pointer)
        } else {
            handle_things(ui, &scene, &response, session, state, pointer)
        }
    }
    if !ui.input(|input| input.pointer.any_down()) {
        state.drag = None;
    }
    if let Some(thing) = state
        .selected
        .filter(|_| has_keys && ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace)))
    {
        delete(session, state, thing);
    }
    if let Some(Thing::Chaser(chaser) | Thing::Waypoint(Some(chaser), _)) =
        state.selected.filter(|_| response.contains_pointer())
    {
        session.selected = Some(chaser).filter(|chaser| *chaser < session.stage().chasers.len()).or(session.selected);
    }
}

pub fn delete(session: &mut Session, state: &mut State, thing: Thing) {
    session.change("Delete", |stage| thing.delete(stage));
    state.selected = None;
}

/// Whose route a new point would join: a chaser's, or with `None` the player's.
fn route_owner(session: &Session, state: &State) -> Option<usize> {
    match state.selected {
        Some(Thing::Player) => None,
        Some(Thing::Chaser(chaser)) => Some(chaser),
        Some(Thing::Waypoint(owner, _)) => owner,
        _ => session.selected,
    }
}

/// Where the handle that turns a thing is.
fn handle(scene: &Scene, stage: &Stage, thing: Thing) -> Option<(Vec2, Vec2)> {
    let (at, heading) = match thing {
        Thing::Player => (stage.player.at, stage.player.heading),
        Thing::Chaser(index) => stage.chasers.get(index).map(|chaser| (chaser.at, chaser.heading))?,
        _ => return None,
    };
    Some((at, at + direction(heading) * (scene.body(0.25) + 24.0) / scene.camera.zoom))
}

fn paint(scene: &Scene, session: &Session, state: &mut State) {
    let stage = session.stage();
    let nav = &session.document.setup().nav;
    let palette = scene.palette;
    let owner = route_owner(session, state);
    for (index, chaser) in
        stage.chasers.iter().enumerate().filter(|(index, _)| stage.chasers.len() <= 12 || owner == Some(*index))
    {
        let colour = palette.calm[0].gamma_multiply(if owner == Some(index) { 1.0 } else { 0.5 });
        scene.route(&chaser.route, state.routes.legs(nav, &chaser.route, true), None, colour, true);
    }
    let walked: Vec<Vec2> = [stage.player.at].into_iter().chain(stage.player.route.iter().copied()).collect();
    scene.route(&stage.player.route, state.routes.legs(nav, &walked, false), None, palette.player, true);
    for (index, popup) in stage.popups.iter().enumerate() {
        scene.numbered(*popup, index + 1, palette.goal, false);
    }
    scene.spawns(stage, owner);
    if let Some((thing, at)) = level_edit::things(stage).into_iter().find(|(thing, _)| Some(*thing) == state.selected) {
        scene.painter.circle_stroke(scene.at(at), scene.body(0.25) + 6.0, (2.0, palette.accent));
        if let Some((_, tip)) = handle(scene, stage, thing) {
            scene.line([at.lerp(tip, 0.45), tip], Stroke::new(1.5, palette.accent), false);
            scene.painter.circle(scene.at(tip), 5.0, palette.accent, (1.0, palette.strong));
        }
    }
    for at in state.problems.iter().flat_map(|(_, problems)| problems).filter_map(|problem| problem.at).take(80) {
        let badge = scene.at(at) + vec2(10.0, -10.0);
        scene.painter.circle_stroke(scene.at(at), 9.0, (1.2, palette.warning));
        scene.painter.circle_filled(badge, 8.5, palette.panel);
        Icon::Warning.paint(&scene.painter, badge - vec2(0.0, 1.0), 5.5, palette.warning);
    }
    scene.scale_bar();
}

fn paint_cells(ui: &Ui, scene: &Scene, response: &Response, session: &mut Session, state: &mut State, pointer: Vec2) {
    let grid = session.stage().grid.clone();
    let last = IVec2::new(grid.width() as i32 - 1, grid.height() as i32 - 1);
    let cell = IVec2::from(grid.locate(pointer)).clamp(IVec2::ZERO, last);
    let (primary, secondary) = ui.input(|input| (input.pointer.primary_pressed(), input.pointer.secondary_pressed()));
    if (primary || secondary) && response.contains_pointer() && grid.contains(pointer) {
        let kind = if secondary { Cell::Floor } else { state.paint };
        state.drag = Some(Drag::Paint(cell, kind));
        if state.tool == Tool::Fill {
            session.change("Fill", |stage| level_edit::paint(stage, &level_edit::flood(&grid, cell), kind));
        }
    }
    let (start, kind) =
        if let Some(Drag::Paint(start, kind)) = state.drag { (start, Some(kind)) } else { (cell, None) };
    let outline = |a: IVec2, b: IVec2| {
        let low = a.min(b).as_vec2();
        let high = a.max(b).as_vec2() + 1.0;
        let area = scene.area(grid.point(low.x, low.y), grid.point(high.x, high.y));
        scene.painter.rect(
            area,
            0,
            scene.palette.accent.gamma_multiply(0.3),
            (1.0, scene.palette.accent),
            StrokeKind::Inside,
        );
    };
    match state.tool {
        Tool::Line => {
            for cell in level_edit::line(start, cell) {
                outline(cell, cell);
            }
        }
        Tool::Rectangle => outline(start, cell),
        _ => outline(cell, cell),
    }
    let (Some(kind), is_released) = (kind, !ui.input(|input| input.pointer.any_down())) else { return };
    let cells = match state.tool {
        Tool::Brush => {
            state.drag = Some(Drag::Paint(cell, kind));
            level_edit::line(start, cell)
        }
        Tool::Line if is_released => level_edit::line(start, cell),
        Tool::Rectangle if is_released => level_edit::rectangle(start, cell),
        _ => return,
    };
    session.change("Paint", |stage| level_edit::paint(stage, &cells, kind));
}

fn handle_things(ui: &Ui, scene: &Scene, response: &Response, session: &mut Session, state: &mut State, pointer: Vec2) {
    let stage = session.stage();
    let reach = REACH / scene.camera.zoom;
    // To half a cell, which gives both the centres and the corners.
    let (low, high) = stage.grid.bounds();
    let halves = (stage.grid.in_cells(pointer) * 2.0).round() / 2.0;
    let snapped = stage.grid.point(halves.x, halves.y).clamp(low, high);
    let is_under = |(thing, at): &(Thing, Vec2)| {
        at.distance(pointer) <= reach
            || matches!(thing, Thing::Goal(index) if stage.goals[*index].distance_to(pointer) == 0.0)
    };
    let under = level_edit::things(stage).into_iter().find(is_under).map(|(thing, _)| thing);
    let turning = state
        .selected
        .filter(|thing| handle(scene, stage, *thing).is_some_and(|(_, tip)| tip.distance(pointer) <= reach));
    if state.tool == Tool::Select && (under.is_some() || turning.is_some()) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
    }
    if ui.input(|input| input.pointer.primary_pressed()) && response.contains_pointer() {
        let owner = route_owner(session, state);
        let model = session.selected.map_or("guard".to_owned(), |chaser| stage.chasers[chaser].preset.clone());
        match (state.tool, under) {
            (Tool::Select, _) if turning.is_some() => state.drag = turning.map(Drag::Turn),
            (Tool::Select, _) => (state.selected, state.drag) = (under, under.map(Drag::Move)),
            (Tool::Route, Some(actor @ (Thing::Player | Thing::Chaser(_)))) => state.selected = Some(actor),
            _ if !stage.grid.contains(pointer) => {}
            (tool, _) => session.edit(&format!("Place a {}", tool.words().0.to_lowercase()), |stage| {
                state.selected = place(stage, tool, snapped, owner, &model)?;
                Ok(())
            }),
        }
    }
    match state.drag.filter(|_| ui.input(|input| input.pointer.is_decidedly_dragging())) {
        Some(Drag::Move(thing)) => {
            session.change("Move", |stage| thing.place(stage).into_iter().for_each(|place| *place = snapped))
        }
        Some(Drag::Turn(thing)) => {
            let heading = handle(scene, session.stage(), thing)
                .map_or(0.0, |(at, _)| (heading_of(pointer - at) / 15.0).round() * 15.0 % 360.0);
            session.change("Turn", |stage| thing.heading(stage).into_iter().for_each(|own| *own = heading));
        }
        _ => {}
    }
}

fn place(stage: &mut Stage, tool: Tool, at: Vec2, owner: Option<usize>, preset: &str) -> Result<Option<Thing>> {
    Ok(match tool {
        Tool::Chaser => Some(level_edit::add_chaser(stage, preset, at)?),
        Tool::Goal => Some(level_edit::add_goal(stage, at)),
        Tool::Popup => {
            stage.popups.push(at);
            Some(Thing::Popup(stage.popups.len() - 1))
        }
        _ => {
            if owner.is_none() && stage.player.route.is_empty() {
                stage.player.control = Control::Route;
            }
            level_edit::route_mut(stage, owner).map(|route| {
                route.push(at);
                Thing::Waypoint(owner, route.len() - 1)
            })
        }
    })
}
