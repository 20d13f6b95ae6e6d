//! The drop-down lists that several views share: who plays, and which preset.

use crate::preset::{self};
use crate::stage::Control;
use crate::support::words::title;
use crate::ui::widgets;
use crate::workspace::session::Session;
use egui::Ui;

pub fn control(ui: &mut Ui, session: &mut Session) {
    ui.horizontal(|ui| {
        widgets::column(ui, 70.0, "Played by");
        let options = Control::ALL.map(|control| (control, control.label().to_owned()));
        if let Some(control) =
            widgets::choice(ui, "Who moves the player", 140.0, session.stage().player.control.label(), options)
        {
            session.change("Change who plays", |stage| stage.player.control = control);
        }
    });
}

/// A list that swaps a chaser's preset in place.
pub fn preset_choice(ui: &mut Ui, session: &mut Session, chaser: usize, width: f32) {
    let stage = session.stage();
    let label = |key: &str| {
        format!(
            "{}{}",
            title(key.trim_start_matches("faults/")),
            if key.starts_with("faults/") { " (faults)" } else { "" }
        )
    };
    let own = stage
        .presets
        .keys()
        .filter(|key| preset::bundled::PRESETS.text(key).is_none())
        .map(|key| (key.clone(), key.clone()));
    let options: Vec<(String, String)> =
        own.chain(preset::bundled::PRESETS.names().map(|key| (key.to_owned(), label(key)))).collect();
    let shown = options
        .iter()
        .find(|(key, _)| *key == stage.chasers[chaser].preset)
        .map(|(_, label)| label.clone())
        .unwrap_or_default();
    if let Some(key) = widgets::choice(ui, "Preset", width, &shown, options)
        && let Some(preset) =
            stage.presets.get(&key).map(|known| preset::Preset::clone(known)).or_else(|| preset::bundled::get(&key))
    {
        session.give_preset(chaser, &key, preset);
    }
}
