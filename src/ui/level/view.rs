//! Lays out the Level view, and lists its tools.

use super::state::{LevelView, State, Tool};
use super::{board, properties};
use crate::app::command::Command;
use crate::app::session::Session;
use crate::ui::choices::Shelf;
use crate::ui::commands::Commands;
use crate::ui::panel::Side;
use crate::ui::theme::Palette;
use crate::ui::view::View;
use crate::ui::{panel, widgets};
use crate::world::stage::Cell;
use egui::{Button, Ui};

pub fn show(ui: &mut Ui, session: &Session, has_dialog: bool, state: &mut State, commands: &mut Commands) {
    let problems = session.jobs.insight.level_problems();
    let view = LevelView {
        setup: session.document.setup(),
        selected: session.selection.chaser,
        sneaking: &session.jobs.sneaking,
        problems,
    };
    let sizes = &session.settings.sizes;
    panel::show(ui, sizes, commands, Side::Left, "tools", [190.0, 200.0, 300.0], |ui, commands| {
        widgets::scrolling(ui, "tools", |ui| tools(ui, state, commands))
    });
    panel::show(ui, sizes, commands, Side::Right, "properties", [260.0, 290.0, 460.0], |ui, commands| {
        widgets::scrolling(ui, "properties", |ui| properties::show(ui, view, Shelf::of(session), state, commands))
    });
    board::show(ui, view, has_dialog, state, commands);
}

fn tools(ui: &mut Ui, state: &mut State, commands: &mut Commands) {
    let palette = Palette::of(ui);
    let mut runs = false;
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.add_space(4.0);
        runs = widgets::primary(ui, "Run it")
            .on_hover_text("Play this level from the start (1 shows the Tune view)")
            .clicked();
        let groups: [(&str, &[Tool]); 3] = [
            ("Arrange", &[Tool::Select]),
            ("Place", &[Tool::Chaser, Tool::Route, Tool::Popup, Tool::Goal, Tool::Zone]),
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
        commands.send(Command::Restart);
        commands.send(View::Tune);
    }
}
