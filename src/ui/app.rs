//! One frame of the window.

use super::screenshot::Screenshot;
use super::{balance, commands, dialogs, export_window, focus, level, path_prompt, rules, theme, top_bar, tune};
use crate::app::session::{Intent, Session};
use crate::support::files;
use egui::{Context, Theme, Ui, ViewportCommand};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum View {
    #[default]
    Tune,
    Rules,
    Level,
    Balance,
}

/// The session, and what only the window needs to know: cameras, open dialogs and half-typed text.
pub struct App {
    pub session: Session,
    pub view: View,
    pub tune: tune::State,
    pub rules: rules::State,
    pub level: level::State,
    pub balance: balance::State,
    pub export: Option<export_window::State>,
    pub prompt: Option<path_prompt::Prompt>,
    pub shows_shortcuts: bool,
    pub has_system_dialogs: bool,
    pub screenshot: Option<Screenshot>,
    title: String,
    openings: u64,
    /// When the last frame was, if the run was playing then.
    playing_since: Option<f64>,
}

impl App {
    pub fn new(session: Session) -> Self {
        Self {
            openings: session.openings,
            session,
            view: View::default(),
            tune: tune::State::default(),
            rules: rules::State::default(),
            level: level::State::default(),
            balance: balance::State::default(),
            export: None,
            prompt: None,
            shows_shortcuts: false,
            has_system_dialogs: false,
            screenshot: None,
            title: String::new(),
            playing_since: None,
        }
    }

    pub fn has_dialog(&self) -> bool {
        self.export.is_some()
            || self.prompt.is_some()
            || self.shows_shortcuts
            || self.session.question.is_some()
            || self.session.import.is_some()
    }

    fn is_run_on_show(&self) -> bool {
        matches!(self.view, View::Tune | View::Rules) && !self.has_dialog()
    }

    pub fn frame(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        if self.title.is_empty() {
            theme::install(&context);
            context.set_zoom_factor(self.session.settings.text_scale);
        }
        context.set_theme(if self.session.settings.is_light { Theme::Light } else { Theme::Dark });
        self.take_events(&context);
        let now = context.input(|input| input.time);
        let wait = self.session.update(self.playing_since.map_or(0.0, |since| now - since));
        let before = (
            self.session.document.revision,
            self.session.playback.generation,
            self.session.playback.world.tick,
            self.session.focus,
        );
        if std::mem::replace(&mut self.openings, self.session.openings) != self.openings {
            (self.tune, self.rules, self.level, self.balance) = Default::default();
        }

        top_bar::show(ui, self);
        match self.view {
            View::Tune => tune::show(ui, self),
            View::Rules => rules::show(ui, self),
            View::Level => level::show(ui, self),
            View::Balance => balance::show(ui, self),
        }
        dialogs::show(ui, self);
        focus::paint_ring(ui);

        let playback = &self.session.playback;
        self.playing_since = (playback.is_playing() && self.is_run_on_show()).then_some(now);
        let has_changed =
            before != (self.session.document.revision, playback.generation, playback.world.tick, self.session.focus);
        // A run that nobody can see waits, and costs nothing.
        if has_changed || playback.is_busy() || playback.is_playing() && self.is_run_on_show() {
            context.request_repaint();
        }
        if let Some(wait) = wait {
            context.request_repaint_after(wait);
        }
        self.finish_frame(&context);
    }

    fn take_events(&mut self, context: &Context) {
        for file in context.input(|input| input.raw.dropped_files.clone()) {
            self.session.request(Intent::Open(file.path().to_owned()));
        }
        if context.input(|input| input.viewport().close_requested()) && !self.session.should_close {
            self.session.request(Intent::Quit);
            if !self.session.should_close {
                context.send_viewport_cmd(ViewportCommand::CancelClose);
            }
        }
        if !self.has_dialog() {
            commands::take_shortcuts(context, self);
        }
    }

    fn finish_frame(&mut self, context: &Context) {
        let is_held =
            context.input(|input| input.pointer.any_down()) || self.view == View::Level && self.level.is_mid_stroke();
        if !is_held && !context.text_edit_focused() {
            self.session.document.end_gesture();
        }
        let document = &self.session.document;
        let size = context.content_rect().size() * context.zoom_factor();
        let name = document.path.as_deref().map_or_else(|| document.stage().name.clone(), files::stem);
        let title = format!("{name}{} - Chaselab", if document.is_unsaved() { " *" } else { "" });
        // The first frame is still at the old scale.
        if !self.title.is_empty() {
            self.session.settings.text_scale = context.zoom_factor();
        }
        if title != self.title {
            context.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
        self.session.settings.sizes.extend([("width".to_owned(), size.x), ("height".to_owned(), size.y)]);
        if let Some(screenshot) = &mut self.screenshot {
            screenshot.update(context, &mut self.session);
        }
        if self.session.should_close {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
    }
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.frame(ui);
    }
}
