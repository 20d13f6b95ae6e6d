//! The strip above the stage: every bundled stage, and a line on what the open one shows.

use crate::app::command::Intent;
use crate::formats::load;
use crate::picture::palette::Palette;
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::world::stage::{Stage, bundled};
use egui::{Button, Frame, Label, Margin, Panel, RichText, Ui};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

struct Entry {
    key: &'static str,
    name: String,
    doc: String,
}

static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
    let entry = |key| {
        load::stage(Path::new(key)).ok().map(|loaded| Entry { key, name: loaded.stage.name, doc: loaded.stage.doc })
    };
    bundled::STAGES.names().filter_map(entry).collect()
});

/// `file` is the open stage's, and `own_stage` the user's own that was open last.
pub fn show(ui: &mut Ui, stage: &Stage, file: Option<&PathBuf>, own_stage: Option<&PathBuf>, commands: &mut Commands) {
    let frame = Frame::new().fill(Palette::of(ui).panel).inner_margin(Margin::symmetric(8, 5));
    Panel::top(egui::Id::unique("stages")).frame(frame).show(ui, |ui| {
        let (mut picked, mut own) = (None, None);
        let is_open = |entry: &Entry| file.is_none() && stage.name == entry.name;
        let mut button = |ui: &mut Ui, entry: &'static Entry, label: &str| {
            if ui
                .add(Button::selectable(is_open(entry), RichText::new(label).size(12.5)))
                .on_hover_text(&entry.doc)
                .clicked()
            {
                picked = Some(entry.key);
            }
        };
        let (faults, main): (Vec<&Entry>, Vec<&Entry>) =
            ENTRIES.iter().partition(|entry| entry.key.starts_with("faults/"));
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = 7.0;
            for entry in main {
                button(ui, entry, &entry.name);
            }
            ui.visuals_mut().widgets.inactive.weak_bg_fill = egui::Color32::TRANSPARENT;
            let menu = widgets::menu(ui, RichText::new("Faults…").size(12.5), |ui| {
                egui::Grid::new("faults").spacing([4.0, 1.0]).show(ui, |ui| {
                    for entry in faults.iter().filter(|entry| !entry.key.ends_with("_fixed")) {
                        button(ui, entry, &entry.name);
                        for twin in faults.iter().filter(|twin| twin.key.strip_suffix("_fixed") == Some(entry.key)) {
                            button(ui, twin, "mended");
                        }
                        ui.end_row();
                    }
                });
            });
            menu.on_hover_text("Ways in which a chase goes wrong, most with a mended twin");
            if let Some(path) = own_stage {
                let is_open = file == Some(path);
                let button = Button::selectable(is_open, RichText::new("My stage").size(12.5));
                if ui.add(button).on_hover_text(format!("Your latest stage: {}", path.display())).clicked() && !is_open
                {
                    own = Some(path.clone());
                }
            }
        });

        ui.spacing_mut().interact_size.y = 16.0;
        ui.horizontal(|ui| {
            if !ENTRIES.iter().any(|entry| is_open(entry) && !entry.key.starts_with("faults/")) {
                ui.label(RichText::new(&stage.name).color(Palette::of(ui).strong));
            }
            ui.add(Label::new(RichText::new(&stage.doc).small().color(Palette::of(ui).weak)).truncate());
        });
        if let Some(name) = picked.map(Into::into).or(own) {
            commands.send(Intent::Open(name));
        }
    });
}
