//! The Level view: tools at the left, the map in the middle, and the selection and the problems at the right.

mod board;
mod hand;
mod picture;
mod properties;

use super::app::{App, View};
use super::canvas::{Canvas, Routes};
use super::theme::Palette;
use super::widgets;
use crate::analysis::Finding;
use crate::analysis::verify::level;
use crate::ui::panel::{
    Side, {self},
};
use crate::world::stage::Cell;
use crate::world::stage::level_edit::Thing;
use egui::{Button, Ui};
use glam::IVec2;

pub struct State {
    pub canvas: Canvas,
    /// For the import dialog.
    pub preview: Canvas,
    routes: Routes,
    tool: Tool,
    paint: Cell,
    selected: Option<Thing>,
    drag: Option<Drag>,
    cursor: hand::Cursor,
    /// With the revision that they are of.
    problems: Option<(u64, Vec<Finding>)>,
    /// A size being typed, before it is applied.
    new_size: Option<[f32; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Tool {
    Select,
    Brush,
    Line,
    Rectangle,
    Fill,
    Chaser,
    Popup,
    Goal,
    Route,
}

#[derive(Clone, Copy)]
enum Drag {
    Move(Thing),
    Turn(Thing),
    /// From a cell, with what it paints.
    Paint(IVec2, Cell),
}

impl Default for State {
    fn default() -> Self {
        let (canvas, preview, routes) = Default::default();
        Self {
            canvas,
            preview,
            routes,
            tool: Tool::Select,
            paint: Cell::Wall,
            selected: None,
            drag: None,
            cursor: hand::Cursor::default(),
            problems: None,
            new_size: None,
        }
    }
}

impl State {
    /// Whether something is being drawn or carried, which is one step of undo however long it takes.
    pub fn is_mid_stroke(&self) -> bool {
        self.drag.is_some()
    }
}

impl Tool {
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Select => {
                ("Select and move", "Drag a thing to move it, or its handle to turn it. Delete removes it.")
            }
            Self::Brush => ("Brush", "Drag to paint. The right button erases."),
            Self::Line => ("Line", "Drag from one end to the other. The right button erases."),
            Self::Rectangle => ("Rectangle", "Drag from corner to corner. The right button erases."),
            Self::Fill => ("Fill", "Click to fill an area. The right button erases."),
            Self::Chaser => ("Chaser", "Click to place a chaser like the selected one."),
            Self::Popup => {
                ("Pop-up point", "Click to place a point where sheep appear. A chaser with no route patrols these.")
            }
            Self::Goal => ("Goal", "Click to place a goal."),
            Self::Route => ("Route", "Click the player or a chaser, then click the points of its route in order."),
        }
    }

    fn paints(self) -> bool {
        matches!(self, Self::Brush | Self::Line | Self::Rectangle | Self::Fill)
    }
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let document = &app.session.document;
    if app.level.problems.as_ref().is_none_or(|(revision, _)| *revision != document.revision) {
        app.level.problems = Some((
            document.revision,
            [level::misplaced(document.setup()), level::narrow_gaps(document.setup())].concat(),
        ));
    }
    panel::show(ui, app, Side::Left, "tools", [190.0, 200.0, 300.0], |ui, app| {
        widgets::scrolling(ui, "tools", |ui| tools(ui, app))
    });
    panel::show(ui, app, Side::Right, "properties", [260.0, 290.0, 460.0], |ui, app| {
        widgets::scrolling(ui, "properties", |ui| properties::show(ui, app))
    });
    board::show(ui, app);
}

fn tools(ui: &mut Ui, app: &mut App) {
    let (state, palette) = (&mut app.level, Palette::of(ui));
    let mut runs = false;
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add_space(4.0);
        runs = widgets::primary(ui, "Run it")
            .on_hover_text("Play this level from the start (1 shows the Tune view)")
            .clicked();
        let groups: [(&str, &[Tool]); 3] = [
            ("Arrange", &[Tool::Select]),
            ("Place", &[Tool::Chaser, Tool::Route, Tool::Popup, Tool::Goal]),
            ("Paint", &[Tool::Brush, Tool::Line, Tool::Rectangle, Tool::Fill]),
        ];
        for (title, tools) in groups {
            widgets::heading(ui, title);
            for tool in tools.iter() {
                ui.selectable_value(&mut state.tool, *tool, tool.words().0).on_hover_text(tool.words().1);
            }
        }
        widgets::heading(ui, "Paint with");
        let kinds = [
            (Cell::Wall, "Wall", "Blocks walking, sight and bullets", palette.hedge_rim),
            (Cell::Fence, "Fence: blocks walking", "Blocks walking only. Chasers see through it", palette.fence),
            (Cell::Thicket, "Thicket: blocks sight", "Blocks sight only. Anyone can walk through it", palette.thicket),
            (Cell::Floor, "Floor", "Blocks nothing", palette.ground_line),
        ];
        for (cell, name, about, colour) in kinds {
            let response =
                ui.add(Button::selectable(state.paint == cell && state.tool.paints(), name)).on_hover_text(about);
            ui.painter().rect(
                egui::Rect::from_center_size(
                    response.rect.right_center() - egui::vec2(14.0, 0.0),
                    egui::vec2(13.0, 13.0),
                ),
                2,
                colour,
                (1.0, palette.weak),
                egui::StrokeKind::Inside,
            );
            if response.clicked() {
                state.paint = cell;
                state.tool = if state.tool.paints() { state.tool } else { Tool::Brush };
            }
        }
    });
    ui.add_space(10.0);
    widgets::note(ui, state.tool.words().1);
    widgets::note(ui, "The wheel zooms, and the middle button pans.");
    widgets::note(
        ui,
        "With no mouse, press Escape and move a cursor with the arrows. Enter presses, and Enter again lets go.",
    );
    if runs {
        app.session.restart();
        app.view = View::Tune;
    }
}
