//! Everything that has a shortcut. Menus, tooltips and the shortcut sheet all read this one table.

use super::app::{App, View};
use super::icons::Icon;
use super::path_prompt::{
    Purpose, {self},
};
use super::{export_window, widgets};
use crate::app::session::Intent;
use crate::app::session::playback::SPEEDS;
use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    New,
    Open,
    Save,
    SaveAs,
    SavePreset,
    SaveRecording,
    Export,
    Quit,
    Undo,
    Redo,
    Show(View),
    Play,
    StepBack,
    StepForward,
    SecondBack,
    SecondForward,
    PreviousSwitch,
    NextSwitch,
    PreviousFinding,
    NextFinding,
    ToStart,
    ToEnd,
    Slower,
    Faster,
    Restart,
    Reseed,
    Ghost,
    Loop,
    ZoomIn,
    ZoomOut,
    Fit,
    Follow,
    NextChaser,
    PreviousChaser,
    Shortcuts,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Topic {
    Playing,
    Time,
    Looking,
    Files,
    NoMouse,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CONTROL: Modifiers = Modifiers::COMMAND;
const CONTROL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

pub const TABLE: [(Command, &str, Modifiers, Key); 38] = [
    (Command::Play, "Play or pause", PLAIN, Key::Space),
    (Command::StepBack, "Back one tick", PLAIN, Key::Comma),
    (Command::StepForward, "Forward one tick", PLAIN, Key::Period),
    (Command::SecondBack, "Back one second", PLAIN, Key::PageUp),
    (Command::SecondForward, "Forward one second", PLAIN, Key::PageDown),
    (Command::PreviousSwitch, "Previous switch", PLAIN, Key::J),
    (Command::NextSwitch, "Next switch", PLAIN, Key::K),
    (Command::PreviousFinding, "Previous finding", Modifiers::SHIFT, Key::J),
    (Command::NextFinding, "Next finding", Modifiers::SHIFT, Key::K),
    (Command::ToStart, "Go to the start", PLAIN, Key::Home),
    (Command::ToEnd, "Go to the end", PLAIN, Key::End),
    (Command::Slower, "Slower", PLAIN, Key::OpenBracket),
    (Command::Faster, "Faster", PLAIN, Key::CloseBracket),
    (Command::Restart, "Restart", PLAIN, Key::R),
    (Command::Reseed, "New seed", PLAIN, Key::N),
    (Command::Ghost, "Pin or drop a ghost", PLAIN, Key::G),
    (Command::Loop, "Loop the time in view", PLAIN, Key::L),
    (Command::ZoomIn, "Zoom in", PLAIN, Key::Plus),
    (Command::ZoomOut, "Zoom out", PLAIN, Key::Minus),
    (Command::Fit, "Fit the stage", PLAIN, Key::F),
    (Command::Follow, "Follow the chaser", Modifiers::SHIFT, Key::F),
    (Command::NextChaser, "Select the next chaser", PLAIN, Key::C),
    (Command::PreviousChaser, "Select the one before", Modifiers::SHIFT, Key::C),
    (Command::Show(View::Tune), "Tune", PLAIN, Key::Num1),
    (Command::Show(View::Rules), "Rules", PLAIN, Key::Num2),
    (Command::Show(View::Level), "Level", PLAIN, Key::Num3),
    (Command::Show(View::Balance), "Balance", PLAIN, Key::Num4),
    (Command::New, "New stage", CONTROL, Key::N),
    (Command::Open, "Open or import…", CONTROL, Key::O),
    (Command::Save, "Save stage", CONTROL, Key::S),
    (Command::SaveAs, "Save stage as…", CONTROL_SHIFT, Key::S),
    (Command::SavePreset, "Save preset…", CONTROL, Key::P),
    (Command::SaveRecording, "Save recording…", CONTROL, Key::R),
    (Command::Export, "Export…", CONTROL, Key::E),
    (Command::Undo, "Undo", CONTROL, Key::Z),
    (Command::Redo, "Redo", CONTROL_SHIFT, Key::Z),
    (Command::Quit, "Quit", CONTROL, Key::Q),
    (Command::Shortcuts, "Shortcuts", PLAIN, Key::F1),
];

pub fn take_shortcuts(context: &Context, app: &mut App) {
    let is_typing = context.text_edit_focused();
    let has_focus = context.memory(|memory| memory.focused().is_some());
    let is_free = |command: Command, modifiers: Modifiers| match command {
        // A text box has an undo of its own, and Space presses a button that has the focus.
        Command::Undo | Command::Redo => !is_typing,
        Command::Play => !has_focus,
        _ => !is_typing || modifiers.command,
    };
    let also = [(Command::Redo, "", CONTROL, Key::Y), (Command::ZoomIn, "", PLAIN, Key::Equals)];
    // With Shift first, since a shortcut matches with or without it.
    for shifted in [true, false] {
        for (command, _, modifiers, key) in TABLE.into_iter().chain(also).filter(|entry| entry.2.shift == shifted) {
            if is_free(command, modifiers) && context.input_mut(|input| input.consume_key(modifiers, key)) {
                command.run(app);
            }
        }
    }
}

impl Command {
    fn entry(self) -> (&'static str, KeyboardShortcut) {
        let (_, label, modifiers, key) = TABLE.into_iter().find(|entry| entry.0 == self).unwrap_or(TABLE[0]);
        (label, KeyboardShortcut::new(modifiers, key))
    }

    pub fn label(self) -> &'static str {
        self.entry().0
    }

    /// Its heading on the shortcut sheet.
    pub fn topic(self) -> Topic {
        use Command::*;
        match self {
            New | Open | Save | SaveAs | SavePreset | SaveRecording | Export | Quit | Undo | Redo => Topic::Files,
            Show(_) | ZoomIn | ZoomOut | Fit | Follow | NextChaser | PreviousChaser | Shortcuts => Topic::Looking,
            _ => Topic::Time,
        }
    }

    pub fn keys(self, context: &Context) -> String {
        match self.entry().1 {
            KeyboardShortcut {
                logical_key: key @ (Key::OpenBracket | Key::CloseBracket | Key::Plus | Key::Minus),
                ..
            } => key.symbol_or_name().to_owned(),
            shortcut => context.format_shortcut(&shortcut),
        }
    }

    pub fn tooltip(self, ui: &Ui) -> String {
        format!("{} ({})", self.label(), self.keys(ui.ctx()))
    }

    pub fn menu_item(self, ui: &mut Ui, app: &mut App) {
        let step = |label: Option<&str>| {
            (label.is_some(), label.map_or(self.label().to_owned(), |label| format!("{}: {label}", self.label())))
        };
        let (is_enabled, label) = match self {
            Self::Undo => step(app.session.document.undo_label()),
            Self::Redo => step(app.session.document.redo_label()),
            Self::SavePreset | Self::Export => (app.session.selected.is_some(), self.label().to_owned()),
            _ => (true, self.label().to_owned()),
        };
        if ui.add_enabled(is_enabled, Button::new(label).shortcut_text(self.keys(ui.ctx()))).clicked() {
            self.run(app);
        }
    }

    pub fn icon_button(self, ui: &mut Ui, app: &mut App, icon: Icon, is_on: bool) {
        if widgets::icon_button(ui, icon, &self.tooltip(ui), is_on).clicked() {
            self.run(app);
        }
    }

    pub fn run(self, app: &mut App) {
        let session = &mut app.session;
        let playback = &mut session.playback;
        match self {
            Self::New => {
                session.request(Intent::New);
                app.view = View::Level;
            }
            Self::Open => path_prompt::ask(app, Purpose::Open),
            Self::Save => path_prompt::save_stage(app, None),
            Self::SaveAs => path_prompt::ask(app, Purpose::SaveStage(None)),
            Self::SavePreset => {
                if let Some(chaser) = session.selected {
                    path_prompt::ask(app, Purpose::SavePreset(chaser));
                }
            }
            Self::SaveRecording => path_prompt::ask(app, Purpose::SaveRecording),
            Self::Export => export_window::open(app, None),
            Self::Quit => session.request(Intent::Quit),
            Self::Undo => session.undo(),
            Self::Redo => session.redo(),
            Self::Show(view) => app.view = view,
            Self::Play => playback.toggle(),
            Self::StepBack => playback.step(-1),
            Self::StepForward => playback.step(1),
            Self::SecondBack | Self::SecondForward => {
                let ticks = playback.world.dt.recip().round().max(1.0) as i32;
                playback.step(if self == Self::SecondBack { -ticks } else { ticks });
            }
            Self::ZoomIn | Self::ZoomOut => {
                let canvas = if app.view == View::Level { &mut app.level.canvas } else { &mut app.tune.stage.canvas };
                canvas.zoom_by(if self == Self::ZoomIn { 1.5 } else { 1.0 / 1.5 });
            }
            Self::PreviousSwitch | Self::NextSwitch => {
                let lane = session
                    .selected
                    .and_then(|chaser| playback.timeline.lanes.get(chaser))
                    .map_or(&[][..], Vec::as_slice);
                let now = playback.world.tick;
                let here = lane.partition_point(|switch| switch.tick < now);
                let near: Vec<u32> = lane[here.saturating_sub(1)..].iter().take(4).map(|switch| switch.tick).collect();
                playback.jump("switch of this chaser", near.into_iter(), self == Self::NextSwitch);
            }
            Self::PreviousFinding | Self::NextFinding => {
                let in_this_run = || {
                    session
                        .insight
                        .findings
                        .iter()
                        .filter(|finding| finding.probe.is_none())
                        .filter_map(|finding| Some((finding.first?.0, finding)))
                };
                playback.jump("finding", in_this_run().map(|(tick, _)| tick), self == Self::NextFinding);
                if let Some(finding) =
                    in_this_run().find(|(tick, _)| *tick == playback.world.tick).map(|(_, finding)| finding.clone())
                {
                    session.go_to(&finding);
                }
            }
            Self::ToStart => playback.seek(0),
            Self::ToEnd => playback.seek(if playback.is_by_hand() { playback.timeline.head().tick } else { u32::MAX }),
            Self::Slower => {
                playback.speed = SPEEDS.into_iter().rfind(|speed| *speed < playback.speed).unwrap_or(playback.speed)
            }
            Self::Faster => {
                playback.speed = SPEEDS.into_iter().find(|speed| *speed > playback.speed).unwrap_or(playback.speed)
            }
            Self::Restart => session.restart(),
            Self::Reseed => session.reseed(),
            Self::Ghost if playback.ghost.is_some() => playback.ghost = None,
            Self::Ghost => {
                playback.pin_ghost(session.document.undo_label().unwrap_or("As opened"));
                playback.pause();
                session.say("Pinned. Change a value to compare the new run with this one.");
            }
            Self::Loop => {
                let (first, last) = app.tune.time.range(playback);
                playback.looped = playback.looped.is_none().then_some((first as u32, last.ceil() as u32));
            }
            Self::Fit => {
                app.tune.stage.fit();
                app.level.canvas.camera = None;
            }
            Self::Follow => app.tune.stage.is_following ^= true,
            Self::NextChaser | Self::PreviousChaser => {
                let count = session.stage().chasers.len();
                let step = if self == Self::NextChaser { 1 } else { count.saturating_sub(1) };
                session.selected = session.selected.map(|chaser| (chaser + step) % count);
            }
            Self::Shortcuts => app.shows_shortcuts = true,
        }
    }
}
