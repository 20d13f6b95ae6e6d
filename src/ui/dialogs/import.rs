//! A level's own art with the walls tinted over it, and all that can be chosen about it.

use super::modal::{buttons, modal};
use crate::app::command::{Command, Intent};
use crate::app::jobs::incoming::Import;
use crate::formats::import::Imported;
use crate::picture::Stroke;
use crate::picture::icons::Icon;
use crate::picture::palette::Palette;
use crate::support::unit::Unit;
use crate::ui::canvas::{Canvas, Look};
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::world::stage::{Cell, Choices, Role};
use egui::{Align, Checkbox, CursorIcon, Label, Layout, RichText, Sense, Ui, vec2};

const LISTS_WIDTH: f32 = 340.0;
const NOTES_HEIGHT: f32 = 96.0;
/// A list any longer is of no use to look through.
const MOST_ROWS: usize = 150;
const KINDS: [(Cell, &str); 3] = [(Cell::Wall, "Wall"), (Cell::Fence, "See over it"), (Cell::Thicket, "Hide in it")];

pub fn show(ui: &Ui, import: &Import, canvas: &mut Canvas, commands: &mut Commands) {
    let mut choices = import.choices.clone();
    let (mut is_confirmed, mut is_cancelled) = (false, false);
    let title = format!("Import {}", import.path.file_name().unwrap_or_default().to_string_lossy());
    let room = (ui.ctx().content_rect().size() - vec2(100.0, 170.0)).clamp(vec2(560.0, 260.0), vec2(1240.0, 760.0));
    let is_dismissed = modal(ui, &title, if import.result.is_ok() { room.x } else { 560.0 }, |ui| {
        match &import.result {
            Ok(imported) => {
                let pane = |ui: &mut Ui, width: f32, contents: &mut dyn FnMut(&mut Ui)| {
                    ui.allocate_ui_with_layout(vec2(width, room.y), Layout::top_down(Align::Min), |ui| {
                        ui.set_min_size(vec2(width, room.y));
                        contents(ui)
                    })
                };
                ui.horizontal_top(|ui| {
                    pane(ui, room.x - LISTS_WIDTH - 16.0, &mut |ui| {
                        preview(ui, imported, canvas, room.y - NOTES_HEIGHT - 8.0, &mut choices);
                        widgets::scrolling(ui, "what was taken", |ui| notes(ui, imported));
                    });
                    ui.add_space(6.0);
                    pane(ui, LISTS_WIDTH, &mut |ui| {
                        widgets::scrolling(ui, "choices", |ui| lists(ui, imported, &mut choices))
                    });
                });
            }
            Err(error) => {
                ui.colored_label(ui.visuals().error_fg_color, error.to_string());
                if ui.button("Go back to the guessed choices").clicked() {
                    choices = Default::default();
                }
            }
        }
        buttons(ui, |ui| {
            let is_ready = import.result.as_ref().is_ok_and(|own| own.question.is_none()) && !import.is_working();
            is_confirmed = ui.add_enabled_ui(is_ready, |ui| widgets::primary(ui, "Import")).inner.clicked();
            is_cancelled = ui.button("Cancel").clicked();
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let mut keeps_tuning = import.keeps_tuning;
                let keeping = ui
                    .checkbox(&mut keeps_tuning, "Keep the open stage's chasers and tuning")
                    .on_hover_text("For a level that you have imported before");
                commands.send_if(keeping.changed(), Command::KeepTuningOnImport(keeps_tuning));
            });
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

fn preview(ui: &mut Ui, imported: &Imported, canvas: &mut Canvas, height: f32, choices: &mut Choices) {
    let (stage, rect) = (&imported.stage, ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover()).0);
    let response = widgets::surface(ui, rect, "The level");
    canvas.set_art(ui, imported.art.as_ref(), Look::Tinted);
    canvas.navigate(ui, &response, stage, true);
    let scene = canvas.begin(ui, rect, stage);
    if imported.question.is_none() {
        for chaser in &stage.chasers {
            scene.line(chaser.route.iter().copied(), Stroke::new(1.5, scene.palette.strong), true);
        }
        scene.spawns(stage, None);
    }
    let Some((art, pointer)) = imported.art.as_ref().zip(response.hover_pos()) else { return };
    let (corner, tile) = art.frame_on(stage);
    let place = ((scene.point(pointer) - corner) / tile).floor();
    let Some(name) = art.tile_at(place) else { return };
    let outline = Stroke::new(2.0, scene.palette.accent);
    scene.pen.rect_stroke(scene.area(corner + place * tile, corner + (place + 1.0) * tile), 0, outline);
    let is_taken = imported.offers.iter().any(|offer| offer.name == name && offer.cell != Cell::Floor);
    let what = if imported.is_scene() { format!("{name} and its like") } else { "tiles like this".to_owned() };
    let hint = format!("Click: {what} are {}", if is_taken { "not walls" } else { "walls" });
    if response.on_hover_cursor(CursorIcon::PointingHand).on_hover_text_at_pointer(hint).clicked() {
        *choices = imported.marking(choices, name, if is_taken { Cell::Floor } else { Cell::Wall });
    }
}

fn notes(ui: &mut Ui, imported: &Imported) {
    let palette = Palette::of(ui);
    let question =
        imported.question.iter().map(|own| format!("{own} Click a wall in the picture, or tick what blocks the way."));
    for doubt in question.chain(imported.doubts.iter().cloned()) {
        ui.horizontal_top(|ui| {
            widgets::icon(ui, Icon::Warning, palette.warning);
            ui.add(Label::new(RichText::new(doubt).color(palette.strong)).wrap());
        });
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    imported.notes.iter().filter(|_| imported.question.is_none()).for_each(|note| _ = widgets::note(ui, note));
}

fn lists(ui: &mut Ui, imported: &Imported, choices: &mut Choices) {
    ui.spacing_mut().item_spacing.y = 4.0;
    if !imported.is_scene() {
        tile_size(ui, imported, choices);
    } else if let Some(pixels) = imported.stage.pixels_a_metre() {
        ui.horizontal(|ui| {
            ui.label("Pixels in a metre");
            let mut scale = choices.scale.unwrap_or(pixels);
            if widgets::number_box(ui, &mut scale, Unit::Count, 0.2, "Pixels in a metre").changed() {
                choices.scale = Some(scale.clamp(1.0, 10_000.0));
            }
        });
    }
    walls(ui, imported, choices);
    cast(ui, imported, choices);
}

fn tile_size(ui: &mut Ui, imported: &Imported, choices: &mut Choices) {
    ui.horizontal(|ui| {
        ui.label("A tile is");
        let mut scale = choices.scale.unwrap_or(imported.stage.tile_size());
        if widgets::number_box(ui, &mut scale, Unit::Metres, 0.02, "Metres a tile").changed() {
            choices.scale = Some(scale.clamp(0.05, 10.0));
        }
        if let Some(level) = imported.level.as_ref().filter(|_| imported.levels.len() > 1) {
            let levels = imported.levels.iter().map(|name| (name.clone(), name.clone()));
            if let Some(level) = widgets::choice(ui, "Level to import", 170.0, level, levels) {
                *choices = Choices {
                    level: Some(level),
                    scale: choices.scale,
                    roles: choices.roles.clone(),
                    ..Choices::default()
                };
            }
        }
    });
}

fn cast(ui: &mut Ui, imported: &Imported, choices: &mut Choices) {
    if !imported.classes.is_empty() {
        widgets::heading(ui, "Who is who");
    }
    for (class, (role, count)) in imported.classes.iter().take(MOST_ROWS) {
        ui.horizontal(|ui| {
            widgets::column(
                ui,
                LISTS_WIDTH - 165.0,
                if *count > 1 { format!("{class} ({count})") } else { class.clone() },
            );
            // In a scene, a route is whatever an enemy's own fields refer to.
            let is_offered =
                |role: &Role| !imported.is_scene() || matches!(role, Role::Player | Role::Chaser | Role::Nothing);
            let roles = Role::ALL.into_iter().filter(is_offered).map(|role| (role, role.label().to_owned()));
            let picked = widgets::choice(ui, &format!("What {class} is"), 136.0, role.label(), roles);
            choices.roles.extend(picked.map(|role| (class.clone(), role)));
        });
    }
}

fn walls(ui: &mut Ui, imported: &Imported, choices: &mut Choices) {
    widgets::heading(ui, "What blocks the way");
    for offer in imported.offers.iter().take(MOST_ROWS) {
        ui.horizontal(|ui| {
            let mut is_taken = offer.cell != Cell::Floor;
            let tick = ui.allocate_ui_with_layout(
                vec2(LISTS_WIDTH - 165.0, 22.0),
                Layout::left_to_right(Align::Center),
                |ui| {
                    ui.set_min_width(LISTS_WIDTH - 165.0);
                    ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                    ui.add(Checkbox::new(&mut is_taken, &offer.title))
                },
            );
            let why = if offer.why.is_empty() { String::new() } else { format!(". Taken {}", offer.why) };
            let is_flipped = tick.inner.on_hover_text(format!("{}: {}{why}", offer.title, offer.about)).changed();
            let mut cell = is_flipped.then_some(if is_taken { Cell::Wall } else { Cell::Floor });
            match KINDS.iter().position(|own| own.0 == offer.cell) {
                Some(kind) => {
                    let kinds = KINDS.map(|(cell, label)| (cell, label.to_owned()));
                    cell = widgets::choice(ui, &format!("How {} blocks", offer.title), 112.0, KINDS[kind].1, kinds)
                        .or(cell);
                    let swatch = ui.allocate_exact_size(vec2(14.0, 14.0), Sense::hover()).0;
                    ui.painter().rect_filled(swatch, 3, Look::Tinted.tints()[kind].to_opaque());
                }
                None => {
                    _ = widgets::column(ui, 136.0, RichText::new(&offer.about).size(12.5).color(Palette::of(ui).weak))
                }
            }
            if let Some(cell) = cell {
                *choices = imported.marking(choices, &offer.name, cell);
            }
        });
    }
    if imported.question.is_some() && ui.button("It has no walls").clicked() {
        *choices = imported.marking(choices, "", Cell::Floor);
    } else if choices.marks().next().is_some() && ui.button("Go back to what the level says").clicked() {
        *choices = Choices { walls: Vec::new(), fences: Vec::new(), thickets: Vec::new(), ..choices.clone() };
    }
}
