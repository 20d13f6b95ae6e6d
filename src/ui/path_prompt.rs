//! Asks for a path: by the system's dialog where there is one, and by typing everywhere.

use super::app::App;
use super::{dialogs, widgets};
use crate::app::open;
use crate::app::session::Intent;
use crate::run::recording;
use crate::support::error::Result;
use crate::support::files;
use crate::support::words::file_name;
use crate::world::stage::Stage;
use egui::{Key, TextEdit, Ui};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

const MOST_LISTED: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    /// With what to go on to once it is saved.
    SaveStage(Option<Intent>),
    SavePreset(usize),
    SaveRecording,
    /// Named stages, into a folder.
    SaveResults(Vec<(String, Stage)>),
    SaveSweep(Vec<u8>),
}

pub struct Prompt {
    purpose: Purpose,
    text: String,
    problem: Option<String>,
    is_new: bool,
    /// A folder, and what it holds.
    listed: (PathBuf, Vec<(bool, PathBuf)>),
}

impl Purpose {
    /// Its title, what it says of the path, and the usual extension.
    fn words(&self) -> (&'static str, &'static str, &'static str) {
        match self {
            Self::Open => (
                "Open",
                "A stage, preset, recording, trace or JSON of values, or a Tiled, LDtk or PNG level. You can also drop a file on the window.",
                "",
            ),
            Self::SaveStage(_) => (
                "Save the stage",
                "End it in .ron for Chaselab's own format, which holds everything. Use .txt only for a game that reads text stages.",
                "ron",
            ),
            Self::SavePreset(_) => ("Save the preset", "The selected chaser's rules, with its values.", "ron"),
            Self::SaveRecording => {
                ("Save a recording", "One file that holds the stage, the presets and the run.", recording::EXTENSION)
            }
            Self::SaveResults(_) => ("Save as presets", "A folder for the presets and a stage that uses them.", ""),
            Self::SaveSweep(_) => ("Save the sweep", "A row for each cell.", "csv"),
        }
    }
}

pub fn usual_folder(app: &App) -> PathBuf {
    let session = &app.session;
    let near = session.document.path.as_ref().or(session.settings.recent.first());
    near.map(|path| files::folder_of(path).to_owned()).or_else(|| std::env::current_dir().ok()).unwrap_or_default()
}

fn suggestion(app: &App, purpose: &Purpose) -> PathBuf {
    let document = &app.session.document;
    let stage = app.session.stage();
    let (own, name) = match purpose {
        Purpose::Open => return usual_folder(app).join(""),
        Purpose::SaveStage(_) => (document.path.as_ref(), format!("{} stage", stage.name)),
        Purpose::SavePreset(chaser) => {
            (document.preset_files.get(&stage.chasers[*chaser].preset), stage.preset_of(*chaser).name.clone())
        }
        Purpose::SaveResults(_) => (None, format!("{} presets", stage.name)),
        Purpose::SaveRecording | Purpose::SaveSweep(_) => (None, stage.name.clone()),
    };
    own.cloned().unwrap_or_else(|| usual_folder(app).join(file_name(&name)).with_extension(purpose.words().2))
}

/// `Err` where the system has no dialog, which shows as a cancel that comes too fast for a person.
pub fn system_dialog(
    app: &App,
    start: &Path,
    pick: impl FnOnce(rfd::FileDialog) -> Option<PathBuf>,
) -> std::result::Result<Option<PathBuf>, ()> {
    if !app.has_system_dialogs {
        return Err(());
    }
    let dialog = match start.is_dir() {
        true => rfd::FileDialog::new().set_directory(start),
        false => rfd::FileDialog::new()
            .set_directory(files::folder_of(start))
            .set_file_name(start.file_name().unwrap_or_default().to_string_lossy()),
    };
    let began = Instant::now();
    Some(pick(dialog)).filter(|picked| picked.is_some() || began.elapsed() > Duration::from_millis(500)).ok_or(())
}

pub fn ask(app: &mut App, purpose: Purpose) {
    let pick = |dialog: rfd::FileDialog| match purpose {
        Purpose::Open => dialog.set_title("Open").pick_file(),
        Purpose::SaveResults(_) => dialog.set_title(purpose.words().0).pick_folder(),
        _ => dialog.set_title(purpose.words().0).save_file(),
    };
    match system_dialog(app, &suggestion(app, &purpose), pick) {
        // The dialog asked about replacing the name as it was typed, and not about this one.
        Ok(Some(path)) if with_extension(&path, &purpose) != path && with_extension(&path, &purpose).is_file() => {
            ask_by_typing(app, purpose);
            if let Some(prompt) = &mut app.prompt {
                prompt.text = path.display().to_string();
            }
        }
        Ok(Some(path)) => {
            let result = carry_out(app, &purpose, &path);
            app.session.report(result);
        }
        Ok(None) => {}
        Err(()) => ask_by_typing(app, purpose),
    }
}

pub fn ask_by_typing(app: &mut App, purpose: Purpose) {
    app.prompt = Some(Prompt {
        text: suggestion(app, &purpose).display().to_string(),
        purpose,
        problem: None,
        is_new: true,
        listed: Default::default(),
    });
}

/// Saves the stage where it came from, asking only if it has no file yet.
pub fn save_stage(app: &mut App, then: Option<Intent>) {
    match app.session.document.path.clone() {
        Some(path) => {
            let result = carry_out(app, &Purpose::SaveStage(then), &path);
            app.session.report(result);
        }
        None => ask(app, Purpose::SaveStage(then)),
    }
}

fn with_extension(path: &Path, purpose: &Purpose) -> PathBuf {
    if path.extension().is_none() { path.with_extension(purpose.words().2) } else { path.to_owned() }
}

fn carry_out(app: &mut App, purpose: &Purpose, path: &Path) -> Result<()> {
    let session = &mut app.session;
    let path = &with_extension(path, purpose);
    match purpose {
        // Read first, so that a mistyped path can be mended where it was typed.
        Purpose::Open => open::open(path).map(|_| session.request(Intent::Open(path.to_owned()))),
        Purpose::SaveStage(then) => {
            let is_saved = session.save_stage(path)?;
            for intent in then.iter().filter(|_| is_saved) {
                session.request(intent.clone());
            }
            Ok(())
        }
        Purpose::SavePreset(chaser) => session.save_preset(*chaser, path),
        Purpose::SaveRecording => session.save_recording(path),
        Purpose::SaveResults(results) => session.save_results(path, results),
        Purpose::SaveSweep(csv) => files::write(path, csv).map(|()| session.say(format!("Saved {}", path.display()))),
    }
}

/// As typed or pasted: with quotes from a file manager, or a leading `~`.
pub fn typed_path(text: &str) -> PathBuf {
    let text = text.trim().trim_matches('"');
    text.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| text.into())
}

/// What is in the folder that has been typed, folders first. Returns the entry that was clicked.
fn folder_list(ui: &mut Ui, prompt: &mut Prompt) -> Option<PathBuf> {
    let typed = typed_path(&prompt.text);
    let folder = if typed.is_dir() { &typed } else { files::folder_of(&typed) };
    if prompt.listed.0 != folder {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let shown = paths.filter(|path| !files::stem(path).starts_with('.')).take(MOST_LISTED);
        prompt.listed = (folder.to_owned(), shown.map(|path| (path.is_file(), path)).collect());
        prompt.listed.1.sort();
    }
    let mut picked = None;
    let entries = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        if let Some(parent) = folder.parent().filter(|_| ui.selectable_label(false, "Up one folder").clicked()) {
            picked = Some(parent.to_owned());
        }
        for (is_file, path) in &prompt.listed.1 {
            let name = format!("{}{}", path.file_name().unwrap_or_default().display(), if *is_file { "" } else { "/" });
            if ui.add(egui::Button::selectable(false, name).truncate()).clicked() {
                picked = Some(path.clone());
            }
        }
    };
    ui.allocate_ui(egui::vec2(ui.available_width(), 200.0), |ui| widgets::scrolling(ui, "folder", entries));
    picked
}

pub fn show(ui: &mut Ui, app: &mut App) {
    let Some(mut prompt) = app.prompt.take() else { return };
    let (title, about, _) = prompt.purpose.words();
    let (mut is_confirmed, mut is_cancelled) = (false, false);
    let is_dismissed = dialogs::modal(ui, title, 520.0, |ui| {
        widgets::note(ui, about);
        let field = ui
            .add(TextEdit::singleline(&mut prompt.text).desired_width(f32::INFINITY).margin(6))
            .accessible_name("Path");
        is_confirmed = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
        if std::mem::take(&mut prompt.is_new) {
            field.request_focus();
        }
        if prompt.purpose == Purpose::Open
            && let Some(picked) = folder_list(ui, &mut prompt)
        {
            is_confirmed = picked.is_file();
            prompt.text = if is_confirmed { picked } else { picked.join("") }.display().to_string();
            prompt.problem = None;
        }
        let replaces =
            prompt.purpose != Purpose::Open && with_extension(&typed_path(&prompt.text), &prompt.purpose).is_file();
        if let Some(problem) = &prompt.problem {
            ui.colored_label(ui.visuals().error_fg_color, problem);
        } else if replaces {
            ui.colored_label(ui.visuals().warn_fg_color, "That file exists, and will be replaced.");
        }
        dialogs::buttons(ui, |ui| {
            is_confirmed |= widgets::primary(
                ui,
                if prompt.purpose == Purpose::Open {
                    "Open"
                } else if replaces {
                    "Replace"
                } else {
                    "Save"
                },
            )
            .clicked();
            is_cancelled = ui.button("Cancel").clicked();
        });
    });
    if is_confirmed {
        prompt.problem =
            carry_out(app, &prompt.purpose, &typed_path(&prompt.text)).err().map(|error| error.to_string());
        prompt.is_new = true;
        is_cancelled = prompt.problem.is_none();
    }
    if !is_cancelled && !is_dismissed {
        app.prompt = Some(prompt);
    }
}
