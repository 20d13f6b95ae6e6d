//! The Export window: what changed, the engine's names, a preview of each file, and the steps to use them.

use super::app::App;
use super::theme::Palette;
use super::{dialogs, path_prompt, widgets};
use crate::app::session::Detour;
use crate::formats::export::{
    ExportedFile, Format, {self},
};
use crate::rules::edit::changes;
use crate::rules::{Preset, bundled};
use crate::support::unit::Unit;
use crate::support::words::{counted, file_name, title};
use egui::{RichText, ScrollArea, TextEdit, TextStyle, Ui, vec2};

pub struct State {
    format: Format,
    path: String,
    /// With none, the steps are shown.
    shown_file: Option<usize>,
    /// The preview, and the revision that it is of.
    files: Option<(u64, Vec<ExportedFile>)>,
    /// An engine name that is being typed: its parameter, its text, and why it cannot be used yet.
    draft: Option<(usize, String, Option<String>)>,
    problem: Option<String>,
}

const HEIGHT: f32 = 380.0;

pub fn open(app: &mut App, format: Option<Format>) {
    let Some(chaser) = app.session.selected else {
        return app.session.complain("The stage has no chaser to export. Place one in the Level view.");
    };
    let (settings, name) = (&app.session.settings, &app.session.stage().preset_of(chaser).name);
    let format = format.or(settings.exports.first().map(|last| last.format)).unwrap_or(Format::Unity);
    let last = settings.exports.iter().find(|last| last.preset == *name && last.format == format);
    let path = last.map(|last| last.target.clone()).unwrap_or_else(|| {
        let folder = settings.export_folder.clone().unwrap_or_else(|| path_prompt::usual_folder(app));
        let ending = format!("{format:?}").to_lowercase();
        folder.join(format!("{}{}{ending}", file_name(name), if format.is_folder() { "_" } else { "." }))
    });
    app.export = Some(State {
        format,
        path: path.display().to_string(),
        shown_file: (!format.is_folder()).then_some(0),
        files: None,
        draft: None,
        problem: None,
    });
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let Some((mut state, chaser)) = app.export.take().zip(app.session.selected) else { return };
    let preset = app.session.stage().tuned_preset(chaser);
    let original = app.session.document.original_preset(chaser);
    if state.files.as_ref().is_none_or(|(revision, _)| *revision != app.session.document.revision) {
        state.files = Some((
            app.session.document.revision,
            export::files_for(state.format, &preset, &original).unwrap_or_default(),
        ));
    }
    let (mut format, mut is_closed) = (state.format, false);
    let is_dismissed =
        dialogs::modal(ui, &format!("Export {}", app.session.stage().chasers[chaser].name), 940.0, |ui| {
            ui.horizontal(|ui| {
                for option in Format::ALL {
                    ui.selectable_value(&mut format, option, option.label());
                }
            });
            ui.horizontal_top(|ui| {
                let height = HEIGHT.max(ui.ctx().content_rect().height() - 330.0).min(640.0);
                ui.allocate_ui(vec2(370.0, height), |ui| {
                    ui.vertical(|ui| {
                        widgets::scrolling(ui, "export details", |ui| {
                            details(ui, app, &mut state, chaser, &preset, &original)
                        })
                    });
                });
                ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
                    ui.vertical(|ui| preview(ui, &mut state, &preset))
                });
            });
            is_closed = footer(ui, app, &mut state, chaser);
        });
    if format != state.format {
        open(app, Some(format));
    } else if !is_closed && !is_dismissed {
        app.export = Some(state);
    }
}

fn details(ui: &mut Ui, app: &mut App, state: &mut State, chaser: usize, preset: &Preset, original: &Preset) {
    ui.spacing_mut().item_spacing.y = 3.0;
    if let Some(Detour::Replay(name, _)) = &app.session.detour {
        let warning =
            format!("These are your own values, not those of {name}, which you are watching. Apply it to export it.");
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    }
    widgets::heading(ui, "What changed");
    let mut changes = changes(original, preset);
    if changes.is_empty() {
        let built_in = bundled::get(&app.session.stage().chasers[chaser].preset);
        changes = built_in.map(|built_in| crate::rules::edit::changes(&built_in, preset)).unwrap_or_default();
        let more = if changes.is_empty() { "" } else { " Against the built-in preset:" };
        widgets::note(ui, format!("Nothing, since it was opened.{more}"));
    }
    for change in changes {
        ui.label(change);
    }
    if state.format != Format::Ron {
        widgets::heading(ui, "Names in the engine, and a scale");
        widgets::note(ui, "If you keep your own script, type its field names here.");
        for (index, _) in preset.params.iter().enumerate() {
            engine_name(ui, app, state, chaser, index);
        }
    }
}

fn engine_name(ui: &mut Ui, app: &mut App, state: &mut State, chaser: usize, index: usize) {
    let key = app.session.stage().chasers[chaser].preset.clone();
    let mut preset = Preset::clone(app.session.stage().preset_of(chaser));
    let parameter = &mut preset.params[index];
    let draft = state.draft.as_ref().filter(|(own, ..)| *own == index);
    let mut text = draft.map_or(parameter.engine_key().to_owned(), |(_, text, _)| text.clone());
    let mut scale = parameter.engine_scale.unwrap_or(1.0);
    let row = |ui: &mut Ui| {
        widgets::column(ui, 120.0, title(&parameter.name));
        let field = TextEdit::singleline(&mut text).font(TextStyle::Monospace).desired_width(150.0);
        let name = ui.add(field).accessible_name(format!("Engine name of {}", parameter.name));
        let scale =
            widgets::number_box(ui, &mut scale, Unit::Scale, 0.01, &format!("Engine scale of {}", parameter.name));
        name.changed() | scale.on_hover_text("0.5 for a script that takes half the angle").changed()
    };
    if ui.horizontal(row).inner {
        parameter.engine_name = Some(text.trim().to_owned()).filter(|name| !name.is_empty() && *name != parameter.name);
        parameter.engine_scale = Some(scale).filter(|scale| *scale != 1.0);
        let result = app.session.try_edit("Change an engine name", |stage| {
            stage.replace_preset(&key, preset);
            Ok(())
        });
        state.draft = Some((index, text, result.err().map(|error| error.to_string())));
    }
    if let Some((.., Some(problem))) = state.draft.as_ref().filter(|(own, ..)| *own == index) {
        ui.colored_label(ui.visuals().error_fg_color, problem);
    }
}

fn preview(ui: &mut Ui, state: &mut State, preset: &Preset) {
    let files = state.files.as_ref().map_or(&[][..], |(_, files)| files);
    let shown = state.shown_file.and_then(|index| files.get(index));
    ui.horizontal(|ui| {
        ui.selectable_value(&mut state.shown_file, None, "How to use it");
        let label = shown
            .map_or_else(|| format!("Preview {}", counted(files.len(), "file", "files")), |file| file.name.clone());
        let options = files.iter().map(|file| file.name.clone()).enumerate();
        state.shown_file = widgets::choice(ui, "File to preview", 260.0, &label, options).or(state.shown_file);
    });
    egui::Frame::new().fill(Palette::of(ui).well).corner_radius(6).inner_margin(10).show(ui, |ui| match shown {
        Some(file) => {
            let text = egui::Label::new(RichText::new(&file.text).monospace()).extend().selectable(true);
            ScrollArea::both().id_salt(&file.name).auto_shrink(false).show(ui, |ui| ui.add(text));
        }
        None => widgets::scrolling(ui, "steps", |ui| _ = ui.label(state.format.steps(preset))),
    });
}

/// Returns whether the window should close.
fn footer(ui: &mut Ui, app: &mut App, state: &mut State, chaser: usize) -> bool {
    let path = path_prompt::typed_path(&state.path);
    ui.horizontal(|ui| {
        ui.label(if state.format.is_folder() { "Into the folder" } else { "To the file" });
        widgets::right_aligned(ui, |ui| {
            if ui.button("Browse…").clicked() {
                match path_prompt::system_dialog(app, &path, |dialog| {
                    if state.format.is_folder() { dialog.pick_folder() } else { dialog.save_file() }
                }) {
                    Ok(picked) => state.path = picked.map_or(state.path.clone(), |picked| picked.display().to_string()),
                    Err(()) => state.problem = Some("This system offers no file dialog, so type the path.".to_owned()),
                }
            }
            ui.add(TextEdit::singleline(&mut state.path).desired_width(ui.available_width()))
                .accessible_name("Export path");
        });
    });
    let mut is_closed = false;
    ui.horizontal(|ui| {
        let can_sync = matches!(state.format, Format::Unity | Format::Json);
        let mut syncs = app.session.synced_chaser() == Some(chaser);
        let toggled = can_sync
            && ui
                .checkbox(&mut syncs, "Keep in sync")
                .on_hover_text("Rewrites the JSON as sliders move, so that a running game follows")
                .changed();
        widgets::right_aligned(ui, |ui| {
            let exports = widgets::primary(ui, if path.is_file() { "Replace" } else { "Export" }).clicked();
            is_closed = ui.button("Close").clicked();
            if toggled && !syncs {
                app.session.stop_sync();
            } else if exports || toggled {
                match app.session.export(chaser, state.format, &path) {
                    Ok(written) => {
                        if let Some(json) = written.into_iter().next().filter(|_| syncs && can_sync) {
                            app.session.start_sync(chaser, json);
                        }
                        (state.problem, is_closed) = (None, exports);
                    }
                    Err(error) => state.problem = Some(error.to_string()),
                }
            }
            if let Some(problem) = &state.problem {
                ui.add(egui::Label::new(RichText::new(problem).color(ui.visuals().error_fg_color)).truncate());
            }
        });
    });
    is_closed
}
