//! The menus, the four views, and the way out to an engine.

use super::app::{App, View};
use super::commands::Command;
use super::path_prompt::{
    Purpose, {self},
};
use super::theme::Palette;
use super::{export_window, widgets};
use crate::app::session::Intent;
use crate::app::session::settings::TEXT_SCALES;
use crate::formats::export::Format;
use egui::{Button, Frame, Margin, MenuBar, Panel, Rect, RichText, Ui, UiBuilder, vec2};

pub fn show(ui: &mut Ui, app: &mut App) {
    let frame = Frame::new().fill(Palette::of(ui).panel).inner_margin(Margin::symmetric(10, 6));
    Panel::top(egui::Id::unique("top bar")).frame(frame).show(ui, |ui| {
        let whole = ui.max_rect();
        MenuBar::new().ui(ui, |ui| {
            ui.spacing_mut().button_padding.x = 8.0;
            ui.label(RichText::new("Chaselab").size(16.0).color(Palette::of(ui).strong));
            ui.add_space(6.0);
            menus(ui, app);
            widgets::right_aligned(ui, |ui| saving(ui, app));
        });
        let middle = Rect::from_center_size(
            egui::pos2(whole.center().x, ui.min_rect().center().y),
            vec2(4.0 * 72.0 + 6.0, 24.0),
        );
        let mut tabs =
            ui.new_child(UiBuilder::new().max_rect(middle).layout(egui::Layout::left_to_right(egui::Align::Center)));
        tabs.spacing_mut().item_spacing.x = 2.0;
        for view in [View::Tune, View::Rules, View::Level, View::Balance] {
            let command = Command::Show(view);
            let tooltip = Command::Show(view).tooltip(&tabs);
            if tabs
                .add_sized([72.0, 24.0], Button::selectable(app.view == view, command.label()))
                .on_hover_text(tooltip)
                .clicked()
            {
                command.run(app);
            }
        }
    });
}

fn menus(ui: &mut Ui, app: &mut App) {
    let items = |ui: &mut Ui, app: &mut App, commands: &[Command]| {
        for command in commands.iter() {
            command.menu_item(ui, app);
        }
    };
    let file = widgets::menu(ui, "File", |ui| {
        items(ui, app, &[Command::New, Command::Open]);
        if ui.button("Open a typed path…").clicked() {
            path_prompt::ask_by_typing(app, Purpose::Open);
        }
        ui.separator();
        items(ui, app, &[Command::Save, Command::SaveAs]);
        if ui.button("Save stage to a typed path…").clicked() {
            path_prompt::ask_by_typing(app, Purpose::SaveStage(None));
        }
        items(ui, app, &[Command::SavePreset, Command::SaveRecording]);
        if !app.session.settings.recent.is_empty() {
            ui.separator();
            widgets::heading(ui, "Recent");
        }
        for path in app.session.settings.recent.clone() {
            let entry = ui.button(path.file_name().unwrap_or_default().to_string_lossy());
            if entry.on_hover_text(path.display().to_string()).clicked() {
                app.session.request(Intent::Open(path));
            }
        }
        ui.separator();
        items(ui, app, &[Command::Quit]);
    });
    if ui.input(|input| input.key_pressed(egui::Key::F10)) {
        file.request_focus();
    }
    widgets::menu(ui, "Edit", |ui| items(ui, app, &[Command::Undo, Command::Redo]));
    widgets::menu(ui, "View", |ui| {
        items(
            ui,
            app,
            &[
                Command::ZoomIn,
                Command::ZoomOut,
                Command::Fit,
                Command::Follow,
                Command::NextChaser,
                Command::PreviousChaser,
            ],
        );
        ui.separator();
        if ui.checkbox(&mut app.session.settings.is_light, "Light theme").changed() {
            app.session.save_settings();
        }
        for (label, factor) in [("Larger text", 1.1), ("Smaller text", 1.0 / 1.1)] {
            if ui.button(label).clicked() {
                ui.ctx()
                    .set_zoom_factor((ui.ctx().zoom_factor() * factor).clamp(*TEXT_SCALES.start(), *TEXT_SCALES.end()));
            }
        }
    });
    widgets::menu(ui, "Export", |ui| {
        for format in Format::ALL {
            if ui.add_enabled(app.session.selected.is_some(), Button::new(format!("{}…", format.label()))).clicked() {
                export_window::open(app, Some(format));
            }
        }
        ui.separator();
        for label in ["Take values back from a JSON…", "Open a trace from the engine…"] {
            if ui.button(label).clicked() {
                Command::Open.run(app);
            }
        }
    });
    widgets::menu(ui, "Help", |ui| {
        items(ui, app, &[Command::Shortcuts]);
        if ui.button("Show the first-run hint").clicked() {
            app.session.settings.has_seen_hint = false;
            app.view = View::Tune;
        }
        widgets::note(ui, concat!("Chaselab ", env!("CARGO_PKG_VERSION")));
    });
}

fn saving(ui: &mut Ui, app: &mut App) {
    ui.reset_style();
    ui.add_enabled_ui(app.session.selected.is_some(), |ui| {
        if widgets::primary(ui, "Export…").on_hover_text(Command::Export.tooltip(ui)).clicked() {
            Command::Export.run(app);
        }
        if ui.button("Save preset…").on_hover_text(Command::SavePreset.tooltip(ui)).clicked() {
            Command::SavePreset.run(app);
        }
    });
    if app.session.document.is_unsaved() {
        if ui.button("Save stage").on_hover_text(Command::Save.tooltip(ui)).clicked() {
            Command::Save.run(app);
        }
        if ui.ctx().content_rect().width() >= 1100.0 {
            ui.label(RichText::new("• unsaved").color(Palette::of(ui).weak));
        }
    }
}
