//! Questions, the import dialog, the shortcut sheet and notices.

use super::app::{App, View};
use super::canvas::Canvas;
use super::commands::TABLE;
use super::icons::Icon;
use super::theme::Palette;
use super::{export_window, path_prompt, widgets};
use crate::support::unit::Unit;
use crate::workspace::session::{Intent, Question};
use egui::{Align2, Area, Frame, Grid, Id, Modal, Order, RichText, Sense, Ui, vec2};

/// Returns whether it was dismissed, by Escape or a click outside.
pub fn modal(ui: &Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = Frame::window(ui.style()).inner_margin(18);
    let filled = |ui: &mut Ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 7.0;
        ui.label(RichText::new(title).heading().color(Palette::of(ui).strong));
        contents(ui);
    };
    Modal::new(Id::unique(title)).frame(frame).show(ui.ctx(), filled).should_close()
}

/// The first is rightmost.
pub fn buttons(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.horizontal(|ui| widgets::right_aligned(ui, contents));
}

pub fn show(ui: &mut Ui, app: &mut App) {
    if app.session.question.is_some() {
        question(ui, app);
    } else if app.prompt.is_some() {
        path_prompt::show(ui, app);
    } else if app.session.import.is_some() {
        import(ui, app);
    } else if app.shows_shortcuts {
        shortcuts(ui, app);
    } else {
        export_window::show(ui, app);
    }
    notices(ui, app);
}

fn question(ui: &Ui, app: &mut App) {
    let Some(question) = app.session.question.clone() else { return };
    let (title, text, yes, no) = match &question {
        Question::Discard(_) => (
            "Unsaved changes",
            format!("{} has changes that are not saved.", app.session.stage().name),
            "Discard",
            "Cancel",
        ),
        Question::Conflict(_) => (
            "The file changed on disk",
            "You have unsaved edits to the same thing. Undo brings them back if you take the disk's version."
                .to_owned(),
            "Take the disk's",
            "Keep mine",
        ),
        Question::Recover(_) => (
            "Recover unsaved work?",
            "Chaselab closed last time with changes that were not saved.".to_owned(),
            "Recover",
            "Delete them",
        ),
        Question::Lossy(_, losses) => {
            let list: String = losses.iter().take(14).map(|loss| format!("\n•  {loss}")).collect();
            let more = if losses.len() > 14 { format!("\n•  and {} more", losses.len() - 14) } else { String::new() };
            (
                "The text format cannot hold everything",
                format!("In the saved file:{list}{more}"),
                "Save anyway",
                "Cancel",
            )
        }
    };
    let (mut answer, mut saves_first) = (None, None);
    let is_dismissed = modal(ui, title, 420.0, |ui| {
        ui.label(text);
        buttons(ui, |ui| {
            let yes = match &question {
                Question::Discard(intent) => {
                    saves_first = widgets::primary(ui, "Save").clicked().then(|| intent.clone());
                    ui.button(yes)
                }
                _ => widgets::primary(ui, yes),
            };
            // Enter takes the answer that loses nothing.
            if matches!(question, Question::Recover(_)) && ui.memory(|memory| memory.focused().is_none()) {
                yes.request_focus();
            }
            answer = yes.clicked().then_some(true).or(ui.button(no).clicked().then_some(false));
        });
    });
    if let Some(answer) = answer {
        app.session.answer(answer);
    } else if is_dismissed || saves_first.is_some() {
        // A copy that was neither recovered nor deleted is offered again next time.
        app.session.question = None;
        if let Some(intent) = saves_first {
            path_prompt::save_stage(app, Some(intent));
        }
    }
}

fn import(ui: &Ui, app: &mut App) {
    let Some(import) = &mut app.session.import else { return };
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
                    let mut scale = imported.stage.grid.cell_size;
                    if widgets::number_box(ui, &mut scale, Unit::Metres, 0.02, "Metres a tile").changed() {
                        choices.scale = Some(scale.clamp(0.05, 10.0));
                    }
                });
                let canvas: &mut Canvas = &mut app.level.preview;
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
        ui.checkbox(&mut import.keeps_tuning, "Keep the open stage's chasers and tuning")
            .on_hover_text("For a level that you have imported before");
        buttons(ui, |ui| {
            is_confirmed =
                ui.add_enabled_ui(import.result.is_ok(), |ui| widgets::primary(ui, "Import")).inner.clicked();
            is_cancelled = ui.button("Cancel").clicked();
        });
    });
    if is_confirmed {
        app.session.request(Intent::FinishImport);
    } else if is_cancelled || is_dismissed {
        app.session.import = None;
    } else if choices != import.choices {
        import.choose(choices);
    }
}

fn shortcuts(ui: &Ui, app: &mut App) {
    let by_hand = [
        ("Take the player over", "WASD or arrows"),
        ("Walk to a place", "Click the ground"),
        ("Pan and zoom", "Drag, and the wheel"),
        ("Change a range", "Drag its ring"),
        ("Zoom the timeline", "The wheel"),
        ("Loop a range", "Shift and drag"),
        ("Delete, in Level", "Delete"),
    ];
    let commands = TABLE.into_iter().map(|(command, label, ..)| (label, command.keys(ui.ctx())));
    let rows: Vec<(&str, String)> =
        by_hand.into_iter().map(|(what, how)| (what, how.to_owned())).chain(commands).collect();
    let mut is_closed = false;
    let is_dismissed = modal(ui, "Keys and gestures", 640.0, |ui| {
        Grid::new("shortcuts").spacing([26.0, 1.0]).min_row_height(19.0).show(ui, |ui| {
            let half = rows.len().div_ceil(2);
            for row in 0..half {
                for (what, how) in rows.iter().skip(row).step_by(half) {
                    ui.label(what.trim_end_matches('…'));
                    ui.label(RichText::new(how).color(Palette::of(ui).weak));
                }
                ui.end_row();
            }
        });
        buttons(ui, |ui| is_closed = widgets::primary(ui, "Close").clicked());
    });
    app.shows_shortcuts = !(is_closed || is_dismissed);
}

fn notices(ui: &Ui, app: &mut App) {
    if app.session.notices.is_empty() {
        return;
    }
    // Over the stage where there is one, and otherwise under the figures.
    let (anchor, down) =
        if app.view == View::Balance { (Align2::CENTER_BOTTOM, -12.0) } else { (Align2::CENTER_TOP, 96.0) };
    Area::new(Id::unique("notices")).order(Order::Tooltip).anchor(anchor, [0.0, down]).show(ui.ctx(), |ui| {
        app.session.notices.retain(|notice| {
            let palette = Palette::of(ui);
            let (icon, colour) =
                if notice.is_problem { (Icon::Error, palette.error) } else { (Icon::Tick, palette.good) };
            let row = |ui: &mut Ui| {
                widgets::icon(ui, icon, colour);
                let text =
                    ui.painter().layout(notice.text.clone(), egui::FontId::proportional(13.5), palette.text, 380.0);
                ui.label(text);
                !(notice.is_problem && widgets::icon_button(ui, Icon::Cross, "Dismiss", false).clicked())
            };
            widgets::floating(ui).fill(palette.card).stroke((1.0, colour)).show(ui, |ui| ui.horizontal(row).inner).inner
        });
    });
}
