//! The choices that several views offer: who plays, which preset, and a search state.

use crate::app::session::Session;
use crate::rules::Preset;
use crate::rules::bundled::{
    PRESETS, {self},
};
use crate::rules::edit::search_state;
use crate::support::files;
use crate::support::words::title;
use crate::ui::app::{App, View};
use crate::ui::widgets;
use crate::world::stage::Control;
use egui::Ui;
use std::path::{Path, PathBuf};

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
    let current = &stage.chasers[chaser].preset;
    let is_own = |key: &&String| PRESETS.text(key).is_none();
    let own = stage.presets.keys().filter(is_own).map(|key| Source::Key(key.clone()));
    let is_apart = |path: &&PathBuf| !session.document.preset_files.values().any(|open| open == *path);
    let files = session.settings.presets.iter().filter(is_apart).map(|path| Source::File(path.clone()));
    let bundled = |are_faults: bool| {
        let names = PRESETS.names().filter(|key| key.starts_with("faults/") == are_faults);
        names.map(|key| Source::Key(key.to_owned())).collect()
    };
    let groups: [(&str, Vec<Source>); 3] = [
        ("Yours", own.chain(files).collect()),
        ("Built in", bundled(false)),
        ("From the fault examples", bundled(true)),
    ];
    let is_edited = |key: &str| {
        stage.presets.get(key).is_some_and(|own| bundled::get(key).is_some_and(|built_in| **own != built_in))
    };
    let label = |path: &Path, mark: &str| {
        format!("{}{}", title(&files::stem(path)), if is_edited(&path.to_string_lossy()) { mark } else { "" })
    };
    let mut picked = None;
    let list = |ui: &mut Ui| {
        for (title, sources) in groups.into_iter().filter(|(_, sources)| !sources.is_empty()) {
            widgets::heading(ui, title);
            for source in sources {
                let is_current = matches!(&source, Source::Key(key) if key == current);
                let entry = ui.selectable_label(is_current, label(source.path(), " (edited)"));
                if entry.on_hover_text(source.path().to_string_lossy()).clicked() && !is_current {
                    picked = Some(source);
                }
            }
        }
    };
    widgets::drop_down(ui, "Preset", width, &label(Path::new(current), " •"), list);
    match picked {
        Some(Source::Key(key)) => {
            let held = session.stage().presets.get(&key).map(|held| Preset::clone(held));
            if let Some(preset) = held.or_else(|| bundled::get(&key)) {
                session.give_preset(chaser, &key, preset);
            }
        }
        Some(Source::File(path)) => {
            let given = session.give_preset_file(chaser, &path);
            session.report(given);
        }
        None => {}
    }
}

enum Source {
    /// In the stage, or bundled.
    Key(String),
    File(PathBuf),
}

impl Source {
    fn path(&self) -> &Path {
        match self {
            Self::Key(key) => Path::new(key),
            Self::File(path) => path,
        }
    }
}

pub fn search_state_button(ui: &mut Ui, app: &mut App, chaser: usize) {
    let can_be_added =
        app.session.document.setup().machines.get(chaser).is_some_and(|machine| search_state::can_be_added(machine));
    let button = ui.add_enabled(can_be_added, egui::Button::new("Add a search state"));
    if button.on_hover_text(search_state::SUMMARY).on_disabled_hover_text("It has no state that chases").clicked() {
        app.session.add_search_state(chaser);
        app.view = View::Rules;
        app.rules.reveal_last_state();
    }
}
