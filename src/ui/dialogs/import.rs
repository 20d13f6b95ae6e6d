//! A level's preview, with its layer, level and scale to choose.

use super::modal::{buttons, modal};
use crate::app::command::{Command, Intent};
use crate::app::jobs::incoming::Import;
use crate::support::unit::Unit;
use crate::ui::canvas::Canvas;
use crate::ui::commands::Commands;
use crate::ui::widgets;
use egui::{Sense, Ui, vec2};

pub fn show(ui: &Ui, import: &Import, canvas: &mut Canvas, commands: &mut Commands) {
    let mut choices = import.choices.clone();
    let mut is_confirmed = false;
    let mut is_cancelled = false;
    let title = format!("Import {}", import.path.file_name().unwrap_or_default().to_string_lossy());
    let is_dismissed = modal(ui, &title, 600.0, |ui| {
        match &import.result {
            Ok(imported) => {
                let options =
                    |names: &[String]| names.iter().map(|name| (name.clone(), name.clone())).collect::<Vec<_>>();
                ui.horizontal(|ui| {
                    ui.label("Walls");
                    let walls = widgets::choice(
                        ui,
                        "Wall layer",
                        160.0,
                        imported.walls.as_deref().unwrap_or("none"),
                        options(&imported.layers),
                    );
                    choices.walls = walls.or(choices.walls.take());
                    if let Some(level) = imported.level.as_ref().filter(|_| imported.levels.len() > 1) {
                        ui.label("Level");
                        choices.level = widgets::choice(ui, "Level to import", 140.0, level, options(&imported.levels))
                            .or(choices.level.take());
                    }
                    ui.label("A tile is");
                    let mut scale = choices.scale.unwrap_or(imported.stage.grid.cell_size);
                    if widgets::number_box(ui, &mut scale, Unit::Metres, 0.02, "Metres a tile").changed() {
                        choices.scale = Some(scale.clamp(0.05, 10.0));
                    }
                });

                canvas.camera = None;
                let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), 250.0), Sense::hover());
                let scene = canvas.begin(ui, rect, &imported.stage);
                scene.spawns(&imported.stage, None);
                egui::ScrollArea::vertical()
                    .max_height(110.0)
                    .show(ui, |ui| imported.notes.iter().for_each(|note| _ = widgets::note(ui, note)));
            }
            Err(error) => {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
                if ui.button("Go back to the guessed choices").clicked() {
                    choices = Default::default();
                }
            }
        }
        let mut keeps_tuning = import.keeps_tuning;
        let keeping = ui
            .checkbox(&mut keeps_tuning, "Keep the open stage's chasers and tuning")
            .on_hover_text("For a level that you have imported before");
        commands.send_if(keeping.changed(), Command::KeepTuningOnImport(keeps_tuning));
        buttons(ui, |ui| {
            is_confirmed = ui
                .add_enabled_ui(import.result.is_ok() && !import.is_working(), |ui| widgets::primary(ui, "Import"))
                .inner
                .clicked();
            is_cancelled = ui.button("Cancel").clicked();
        });
    });
    if is_confirmed {
        commands.send(Intent::FinishImport);
    } else if is_cancelled || is_dismissed {
        commands.send(Command::CancelImport);
    } else if choices != import.choices {
        commands.send(Command::ChooseImport(choices));
    }
}
