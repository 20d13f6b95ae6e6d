//! The Tune view: the stage in the middle, the cast and findings at the left, values at the right, time below.

mod cast;
pub mod findings;
mod floating;
mod lanes;
mod legend;
mod picture;
mod plots;
mod slider;
pub mod stage;
mod stage_strip;
pub mod time;
mod transport;
pub mod values;
mod why;

use super::app::App;
use super::diagram::Counts;
use super::widgets;
use crate::ui::panel::{
    Side, {self},
};
use egui::Ui;

#[derive(Default)]
pub struct State {
    pub stage: stage::State,
    pub time: time::State,
    pub values: values::State,
    pub counts: Counts,
    cast: cast::State,
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let (width, height) = (ui.available_width(), ui.available_height());
    panel::show(ui, app, Side::Right, "values", [336.0, (width * 0.21).max(340.0), 560.0], |ui, app| {
        if app.session.selected.is_some() {
            panel::show(ui, app, Side::Bottom, "why", [90.0, height * 0.41, height * 0.7], why::show);
        }
        values::show(ui, app);
    });
    time::panel(ui, app);
    panel::show(ui, app, Side::Left, "cast", [260.0, (width * 0.16).max(268.0), 460.0], |ui, app| {
        widgets::scrolling(ui, "cast and findings", |ui| {
            cast::show(ui, app);
            findings::show(ui, app);
            hint(ui, app);
            legend::show(ui, app);
        });
    });
    stage_strip::show(ui, app);
    stage::show(ui, app);
}

/// For the first run. It gives way to a finding that is open.
fn hint(ui: &mut Ui, app: &mut App) {
    if app.session.settings.has_seen_hint || app.session.open_finding().is_some() {
        return;
    }
    widgets::card(ui, |ui| {
        let text = match (app.session.insight.findings.is_empty(), app.session.openings) {
            (true, 1..) => {
                "Pause and drag a slider to redo the whole run. Save preset and Export, at the top right, take the result away."
            }
            (true, 0) => {
                "WASD takes over from the bot, and Space pauses. Sliders change a chaser as it runs. To see a fault found and fixed, click Flickering guard."
            }
            (false, _) => "Click a finding above to see why it happens, and how to cure it.",
        };
        ui.label(egui::RichText::new(text).size(12.5));
        if widgets::primary(ui, "Got it").clicked() {
            app.session.settings.has_seen_hint = true;
            app.session.save_settings();
        }
    });
}
