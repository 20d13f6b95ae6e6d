//! What the hand does on the map being edited.

use super::hand::Hand;
use super::{Drag, State, Tool, picture};
use crate::app::session::Session;
use crate::support::error::Result;
use crate::support::math::{direction, heading_of};
use crate::ui::app::App;
use crate::ui::canvas::Scene;
use crate::ui::icons::Icon;
use crate::ui::widgets;
use crate::world::stage::level_edit::Thing;
use crate::world::stage::{Cell, Control, Stage, level_edit};
use egui::{Key, PointerButton, StrokeKind, Ui};
use glam::{IVec2, Vec2};

/// How near, in points, the pointer must be to pick something up.
const REACH: f32 = 11.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    let has_keys = !app.has_dialog() && !ui.ctx().text_edit_focused();
    let (session, state) = (&mut app.session, &mut app.level);
    let rect = ui.available_rect_before_wrap();
    let response = widgets::keyed_surface(ui, rect, "Map");
    let is_empty_drag = state.tool == Tool::Select && response.dragged() && state.drag.is_none();
    state.canvas.navigate(ui, &response, session.stage(), response.dragged_by(PointerButton::Middle) || is_empty_drag);
    let scene = state.canvas.begin(ui, rect, session.stage());
    state.selected =
        state.selected.filter(|thing| level_edit::things(session.stage()).iter().any(|(known, _)| known == thing));
    picture::paint(&scene, session, state);

    let by_keys = state.cursor.hand(ui, &scene, &response, &session.stage().grid, has_keys);
    let hand = by_keys.or_else(|| Hand::of_mouse(ui, &scene, &response));
    match hand {
        Some(hand) if state.tool.paints() => paint_cells(&scene, session, state, hand),
        Some(hand) => handle_things(ui, &scene, session, state, hand),
        None => {}
    }
    state.drag = state.drag.filter(|_| hand.is_some_and(|hand| hand.is_down));
    if state.drag.is_none() || state.tool == Tool::Fill && by_keys.is_some() {
        state.drag = None;
        state.cursor.lift();
    }
    if let Some(hand) = by_keys {
        Icon::Follow.paint(&scene.painter, scene.at(hand.at), 10.0, scene.palette.focus);
        if !rect.shrink(12.0).contains(scene.at(hand.at)) && state.canvas.camera.is_some() {
            state.canvas.centre_on(rect, session.stage(), hand.at);
            ui.ctx().request_repaint();
        }
    }
    if let Some(thing) = state
        .selected
        .filter(|_| has_keys && ui.input(|input| input.key_pressed(Key::Delete) || input.key_pressed(Key::Backspace)))
    {
        delete(session, state, thing);
    }
    if let Some(Thing::Chaser(chaser) | Thing::Waypoint(Some(chaser), _)) = state.selected.filter(|_| hand.is_some()) {
        session.selected = Some(chaser).filter(|chaser| *chaser < session.stage().chasers.len()).or(session.selected);
    }
}

pub fn delete(session: &mut Session, state: &mut State, thing: Thing) {
    session.change("Delete", |stage| thing.delete(stage));
    state.selected = None;
}

/// Whose route a new point would join: a chaser's, or with `None` the player's.
pub(super) fn route_owner(session: &Session, state: &State) -> Option<usize> {
    match state.selected {
        Some(Thing::Player) => None,
        Some(Thing::Chaser(chaser)) => Some(chaser),
        Some(Thing::Waypoint(owner, _)) => owner,
        _ => session.selected,
    }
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

fn paint_cells(scene: &Scene, session: &mut Session, state: &mut State, hand: Hand) {
    let grid = session.stage().grid.clone();
    let last = IVec2::new(grid.width() as i32 - 1, grid.height() as i32 - 1);
    let cell = IVec2::from(grid.locate(hand.at)).clamp(IVec2::ZERO, last);
    if (hand.presses || hand.erases) && grid.contains(hand.at) {
        let kind = if hand.erases { Cell::Floor } else { state.paint };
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
    let Some(kind) = kind else { return };
    let cells = match state.tool {
        Tool::Brush => {
            state.drag = Some(Drag::Paint(cell, kind));
            level_edit::line(start, cell)
        }
        Tool::Line if !hand.is_down => level_edit::line(start, cell),
        Tool::Rectangle if !hand.is_down => level_edit::rectangle(start, cell),
        _ => return,
    };
    session.change("Paint", |stage| level_edit::paint(stage, &cells, kind));
}

fn handle_things(ui: &Ui, scene: &Scene, session: &mut Session, state: &mut State, hand: Hand) {
    let pointer = hand.at;
    let stage = session.stage();
    // The keys stop only on the centres of cells, and things stand on their corners too.
    let reach = (REACH / scene.camera.zoom).max(stage.grid.cell_size * 0.72);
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
    if hand.presses {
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
    match state.drag.filter(|_| hand.is_dragging) {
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
