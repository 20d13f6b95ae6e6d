//! The sheet of keys and gestures.

use super::{buttons, modal};
use crate::ui::app::App;
use crate::ui::commands::TABLE;
use crate::ui::theme::Palette;
use crate::ui::widgets;
use egui::{Grid, RichText, Ui};

pub fn show(ui: &Ui, app: &mut App) {
    let by_hand = [
        ("Take the player over", "WASD or arrows"),
        ("Walk to a place", "Click the ground"),
        ("Pan", "Drag, or Shift+arrows"),
        ("Change a range", "Drag its ring"),
        ("Zoom the timeline", "The wheel"),
        ("Loop a range", "Shift and drag"),
        ("Reach any control", "Tab, then Enter"),
        ("Leave a control", "Escape"),
        ("Draw, in Level", "Arrows and Enter"),
        ("Delete, in Level", "Delete"),
    ];
    let commands = TABLE.into_iter().map(|(command, label, ..)| (label, command.keys(ui.ctx())));
    let rows: Vec<(&str, String)> =
        by_hand.into_iter().map(|(what, how)| (what, how.to_owned())).chain(commands).collect();
    let mut is_closed = false;
    let is_dismissed = modal(ui, "Keys and gestures", 640.0, |ui| {
        Grid::new("shortcuts").spacing([26.0, 1.0]).min_row_height(18.0).show(ui, |ui| {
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
