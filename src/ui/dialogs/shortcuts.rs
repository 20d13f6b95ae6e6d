//! The sheet of keys and gestures.

use super::{buttons, modal};
use crate::ui::app::App;
use crate::ui::commands::{TABLE, Topic};
use crate::ui::widgets;
use egui::{RichText, Ui};

/// What is not a command of the table.
const GESTURES: [(Topic, &str, &str); 12] = [
    (Topic::Playing, "Take the player over", "WASD or arrows"),
    (Topic::Playing, "Walk to a place", "Click the ground"),
    (Topic::Playing, "Change a range", "Drag its ring"),
    (Topic::Time, "Zoom the timeline", "The wheel"),
    (Topic::Time, "Loop a range", "Shift and drag"),
    (Topic::Looking, "Pan", "Drag, or Shift+arrows"),
    (Topic::Files, "Delete, in Level", "Delete"),
    (Topic::NoMouse, "Go to the menus", "F10"),
    (Topic::NoMouse, "Reach a control", "Tab"),
    (Topic::NoMouse, "Press it, or move it", "Enter, or arrows"),
    (Topic::NoMouse, "Leave it", "Escape"),
    (Topic::NoMouse, "Draw, in Level", "Arrows and Enter"),
];

const COLUMNS: [&[(Topic, &str)]; 3] = [
    &[(Topic::Playing, "Playing"), (Topic::Looking, "Looking")],
    &[(Topic::Time, "Time")],
    &[(Topic::Files, "Files and edits"), (Topic::NoMouse, "With no mouse")],
];

pub fn show(ui: &Ui, app: &mut App) {
    let mut is_closed = false;
    let is_dismissed = modal(ui, "Keys and gestures", 860.0, |ui| {
        ui.spacing_mut().item_spacing.x = 36.0;
        ui.columns(COLUMNS.len(), |columns| {
            for (ui, topics) in columns.iter_mut().zip(COLUMNS) {
                for (topic, title) in topics {
                    section(ui, *topic, title);
                }
            }
        });
        buttons(ui, |ui| is_closed = widgets::primary(ui, "Close").clicked());
    });
    app.shows_shortcuts = !(is_closed || is_dismissed);
}

fn section(ui: &mut Ui, topic: Topic, title: &str) {
    ui.spacing_mut().item_spacing = egui::vec2(6.0, 2.0);
    ui.spacing_mut().interact_size.y = 19.0;
    widgets::heading(ui, title);
    let commands = TABLE.map(|(command, label, ..)| (command.topic(), label, command.keys(ui.ctx())));
    let gestures = GESTURES.map(|(topic, what, how)| (topic, what, how.to_owned()));
    for (_, what, how) in commands.into_iter().chain(gestures).filter(|(own, ..)| *own == topic) {
        ui.horizontal(|ui| {
            ui.label(what.trim_end_matches('…'));
            widgets::right_aligned(ui, |ui| ui.label(RichText::new(how).weak()));
        });
    }
}
