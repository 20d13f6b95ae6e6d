//! What the pointer does on the map being edited.

use super::picture;
use super::picture::handle;
use super::pointer::Pointer;
use super::state::{Drag, LevelView, State, Tool};
use crate::app::command::Command;
use crate::support::math::heading_of;
use crate::ui::canvas::Scene;
use crate::ui::commands::Commands;
use crate::ui::icons::Icon;
use crate::ui::{sneak, widgets};
use crate::world::stage::edit::{LevelEdit, NewThing, Thing};
use crate::world::stage::{Cell, Grid, ZoneKind, edit};
use egui::{Key, PointerButton, StrokeKind, Ui};
use glam::{IVec2, Vec2};

/// How near, in points, the pointer must be to pick something up.
const REACH: f32 = 11.0;

pub fn show(ui: &mut Ui, view: LevelView<'_>, has_dialog: bool, state: &mut State, commands: &mut Commands) {
    let has_keys = !has_dialog && !ui.ctx().text_edit_focused();
    let stage = &view.setup.stage;
    let rect = ui.available_rect_before_wrap();
    let response = widgets::keyed_surface(ui, rect, "Map");
    let is_empty_drag = state.tool == Tool::Select && response.dragged() && state.drag.is_none();
    state.canvas.navigate(ui, &response, stage, response.dragged_by(PointerButton::Middle) || is_empty_drag);
    let scene = state.canvas.begin(ui, rect, stage);
    state.selected = state.selected.filter(|thing| edit::things(stage).iter().any(|(known, _)| known == thing));
    sneak::paint_floor(&scene, view.sneaking);
    picture::paint(&scene, view, state);
    sneak::paint_answer(&scene, view.sneaking, response.hover_pos().map(|at| scene.point(at)));

    let by_keys = state.cursor.pointer(ui, &scene, &response, &stage.grid, has_keys);
    let pointer = by_keys.or_else(|| Pointer::of_mouse(ui, &scene, &response));
    match pointer {
        Some(pointer) if state.tool.paints() => paint_cells(&scene, &stage.grid, state, pointer, commands),
        Some(pointer) => handle_things(ui, &scene, view, state, pointer, commands),
        None => {}
    }
    state.drag = state.drag.filter(|_| pointer.is_some_and(|pointer| pointer.is_down));
    if state.drag.is_none() || state.tool == Tool::Fill && by_keys.is_some() {
        state.drag = None;
        state.cursor.lift();
    }
    if let Some(pointer) = by_keys {
        Icon::Follow.paint(&scene.painter, scene.at(pointer.at), 10.0, scene.palette.focus);
        if !rect.shrink(12.0).contains(scene.at(pointer.at)) && state.canvas.camera.is_some() {
            state.canvas.centre_on(rect, stage, pointer.at);
            ui.ctx().request_repaint();
        }
    }
    if let Some(thing) = state
        .selected
        .filter(|_| has_keys && ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace)))
    {
        commands.send(state.delete(thing));
    }
    if let Some(Thing::Chaser(chaser) | Thing::Waypoint(Some(chaser), _)) = state.selected.filter(|_| pointer.is_some())
    {
        commands.send_if(view.selected != Some(chaser), Command::Select(chaser));
    }
}

fn paint_cells(scene: &Scene, grid: &Grid, state: &mut State, pointer: Pointer, commands: &mut Commands) {
    let last = IVec2::new(grid.width() as i32 - 1, grid.height() as i32 - 1);
    let cell = IVec2::from(grid.locate(pointer.at)).clamp(IVec2::ZERO, last);
    if (pointer.presses || pointer.erases) && grid.contains(pointer.at) {
        let kind = if pointer.erases { Cell::Floor } else { state.paint };
        state.drag = Some(Drag::Paint(cell, kind));
        if state.tool == Tool::Fill {
            commands.send(LevelEdit::Fill(cell, kind));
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
            for cell in edit::line(start, cell) {
                outline(cell, cell);
            }
        }
        Tool::Rectangle => outline(start, cell),
        _ => outline(cell, cell),
    }
    let Some(kind) = kind else { return };
    let cells = match state.tool {
        Tool::Brush => {
            state.drag = Some(Drag::Paint(cell, kind));
            edit::line(start, cell)
        }
        Tool::Line if !pointer.is_down => edit::line(start, cell),
        Tool::Rectangle if !pointer.is_down => edit::rectangle(start, cell),
        _ => return,
    };
    commands.send(LevelEdit::Paint(cells, kind));
}

fn handle_things(
    ui: &Ui,
    scene: &Scene,
    view: LevelView<'_>,
    state: &mut State,
    pointer: Pointer,
    commands: &mut Commands,
) {
    let point = pointer.at;
    let stage = &view.setup.stage;
    // The keys stop only on the centres of cells, and things stand on their corners too.
    let reach = (REACH / scene.camera.zoom).max(stage.grid.cell_size * 0.72);
    // To half a cell, which gives both the centres and the corners.
    let (low, high) = stage.grid.bounds();
    let halves = (stage.grid.in_cells(point) * 2.0).round() / 2.0;
    let snapped = stage.grid.point(halves.x, halves.y).clamp(low, high);
    let is_under = |(thing, at): &(Thing, Vec2)| {
        at.distance(point) <= reach
            || matches!(thing, Thing::Goal(index) if stage.goals[*index].distance_to(point) == 0.0)
            || matches!(thing, Thing::Zone(index) if stage.zones[*index].holds(point))
    };
    let under = edit::things(stage).into_iter().find(is_under).map(|(thing, _)| thing);
    let turning = state
        .selected
        .filter(|thing| handle(scene, stage, *thing).is_some_and(|(_, tip)| tip.distance(point) <= reach));
    if state.tool == Tool::Select && (under.is_some() || turning.is_some()) {
        ui.ctx().set_cursor_icon(egui::CursorIcon::Grab);
    }
    if pointer.presses {
        match (state.tool, under) {
            (Tool::Select, _) if turning.is_some() => state.drag = turning.map(Drag::Turn),
            (Tool::Select, _) => (state.selected, state.drag) = (under, under.map(Drag::Move)),
            (Tool::Route, Some(actor @ (Thing::Player | Thing::Chaser(_)))) => state.selected = Some(actor),
            _ if !stage.grid.contains(point) => {}
            (tool, _) => {
                let new = match tool {
                    Tool::Chaser => {
                        NewThing::Chaser(view.selected.map_or("guard", |model| &stage.chasers[model].preset).to_owned())
                    }
                    Tool::Goal => NewThing::Goal,
                    Tool::Zone => NewThing::Zone(stage.zones.last().map_or(ZoneKind::Shadow, |zone| zone.kind)),
                    Tool::Popup => NewThing::Popup,
                    _ => NewThing::Waypoint(state.route_owner(view.selected)),
                };
                state.selected = Some(new.on(stage));
                commands.send(LevelEdit::Place(new, snapped));
            }
        }
    }
    match state.drag.filter(|_| pointer.is_dragging) {
        Some(Drag::Move(thing)) => commands.send(LevelEdit::Move(thing, snapped)),
        Some(Drag::Turn(thing)) => {
            let heading = handle(scene, stage, thing)
                .map_or(0.0, |(at, _)| (heading_of(point - at) / 15.0).round() * 15.0 % 360.0);
            commands.send(LevelEdit::Turn(thing, heading));
        }
        _ => {}
    }
}
