//! The Balance view: questions at the left, and their answers in the middle.

mod charts;
mod overview;
mod questions;
mod ranking;
mod results;
mod sweeps;
mod tuning;

use super::app::{App, View};
use super::canvas::Canvas;
use super::theme::Palette;
use super::widgets;
use crate::analysis::balance::metrics::Metric;
use crate::support::job::Job;
use crate::ui::panel::{
    Side, {self},
};
use crate::world::stage::{Knob, Stage};
use egui::{Frame, ProgressBar, RichText, Ui};

pub struct State {
    page: Page,
    rounds: f32,
    metric: Metric,
    dials: [Option<Choice>; 2],
    steps: f32,
    /// As it is shown, so a catch rate is in percent.
    wanted: (f64, f64),
    /// The cell of the sweep that is open.
    cell: Option<usize>,
    map: Canvas,
}

#[derive(Clone, Copy, PartialEq)]
enum Page {
    Overview,
    Sweep,
    Influences,
    Tune,
    Difficulties,
}

/// A value to vary, by its name, so that it outlives edits to the stage.
#[derive(Clone)]
struct Choice {
    name: String,
    low: f32,
    high: f32,
}

/// What a click on a result asks for.
pub enum Action {
    Replay(String, Stage, u64),
    /// Takes these knobs' values from the stage.
    Apply(String, Stage, Vec<Knob>),
    Save(Vec<(String, Stage)>),
    SaveSweep(Vec<u8>),
    Pin,
    Unpin,
}

impl Default for State {
    fn default() -> Self {
        Self {
            page: Page::Overview,
            rounds: 100.0,
            metric: Metric::Caught,
            dials: [None, None],
            steps: 7.0,
            wanted: (40.0, 60.0),
            cell: None,
            map: Canvas::default(),
        }
    }
}

impl Page {
    fn tunes(self) -> bool {
        matches!(self, Self::Tune | Self::Difficulties)
    }

    fn title(self) -> &'static str {
        self.words()[0]
    }

    fn button(self) -> &'static str {
        self.words()[1]
    }

    fn about(self) -> &'static str {
        self.words()[2]
    }

    fn words(self) -> [&'static str; 3] {
        match self {
            Self::Overview => [
                "How hard is it?",
                "Play the rounds",
                "Plays many rounds, and shows how they went and where the player was seen and caught.",
            ],
            Self::Sweep => {
                ["Sweep values", "Sweep", "Plays the same seeds across a range of one value, or a grid of two."]
            }
            Self::Influences => [
                "What matters most?",
                "Rank the values",
                "Tries each of the chasers' values a fifth lower and a fifth higher.",
            ],
            Self::Tune => [
                "Tune to a target",
                "Find values",
                "Looks for values near yours that meet a target and bring in no flicker.",
            ],
            Self::Difficulties => [
                "Easy, Normal and Hard",
                "Make Easy, Normal and Hard",
                "Scales the chasers' speeds and damage until they catch 10 to 30%, 40 to 60% and 70 to 90% of rounds.",
            ],
        }
    }
}

pub fn show(ui: &mut Ui, app: &mut App) {
    panel::show(ui, app, Side::Left, "questions", [260.0, 280.0, 420.0], |ui, app| {
        widgets::scrolling(ui, "questions", |ui| questions::show(ui, app))
    });
    let state = &mut app.balance;
    let balance = &app.session.balance;
    let (mut action, mut starts) = (None, false);
    Frame::new().fill(Palette::of(ui).well).inner_margin(14).show(ui, |ui| {
        widgets::scrolling(ui, "answers", |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(8.0, 6.0);
            ui.horizontal(|ui| {
                ui.label(RichText::new(state.page.title()).heading().color(Palette::of(ui).strong));
                widgets::right_aligned(ui, |ui| widgets::note(ui, "These figures measure a bot, not people."));
            });
            let measured_on = match state.page {
                Page::Overview => balance
                    .batch
                    .as_ref()
                    .inspect(|batch| action = overview::show(ui, state, balance, batch))
                    .map(|batch| &batch.setup),
                Page::Sweep => balance
                    .sweep
                    .as_ref()
                    .inspect(|sweep| action = sweeps::show(ui, state, sweep))
                    .map(|sweep| &sweep.setup),
                Page::Influences => balance
                    .influences
                    .as_ref()
                    .inspect(|found| action = ranking::show(ui, state.metric, found))
                    .map(|found| &found.setup),
                Page::Tune => balance
                    .tuned
                    .as_ref()
                    .inspect(|tuned| action = tuning::show(ui, tuned, app.session.stage()))
                    .map(|tuned| &tuned.setup),
                Page::Difficulties => balance
                    .difficulties
                    .as_ref()
                    .inspect(|tuned| action = tuning::show(ui, tuned, app.session.stage()))
                    .map(|tuned| &tuned.setup),
            };
            let tunings = match state.page {
                Page::Tune => balance.tuned.as_ref(),
                Page::Difficulties => balance.difficulties.as_ref(),
                _ => None,
            };
            let mut found = tunings.into_iter().flat_map(|tunings| &tunings.result.found);
            let uses_a_result = found.any(|found| is_like(app.session.stage(), &found.tuned.stage));
            match measured_on {
                None => starts = invitation(ui, state.page, balance.job()),
                Some(setup) if !is_like(app.session.stage(), &setup.stage) && !uses_a_result => {
                    ui.colored_label(Palette::of(ui).warning, "The stage has changed since this was measured.");
                }
                Some(_) => {}
            }
        });
    });
    if starts {
        questions::ask(app);
    }
    if let Some(action) = action {
        carry_out(app, action);
    }
}

/// In place of an answer that is not there yet. Returns whether it was asked for.
fn invitation(ui: &mut Ui, page: Page, job: Option<&Job>) -> bool {
    ui.add_space(ui.available_height() * 0.28);
    let contents = |ui: &mut Ui| {
        ui.set_max_width(480.0);
        ui.spacing_mut().item_spacing.y = 12.0;
        ui.label(RichText::new(page.about()).size(15.0));
        let Some(job) = job else { return widgets::primary(ui, page.button()).clicked() };
        ui.visuals_mut().extreme_bg_color = Palette::of(ui).control;
        ui.add(ProgressBar::new(job.share_done()).desired_height(8.0)).accessible_name("Progress of the answer");
        let aim = job.part().map(|part| format!(" to find {part}")).unwrap_or_default();
        widgets::note(ui, format!("Playing rounds{aim}…"));
        false
    };
    ui.vertical_centered(contents).inner
}

/// Whether two stages play alike, seed for seed.
fn is_like(one: &Stage, other: &Stage) -> bool {
    Stage { seed: other.seed, ..one.clone() }.changed_values(other).is_some_and(|changes| changes.is_empty())
}

fn carry_out(app: &mut App, action: Action) {
    use super::path_prompt::{Purpose, ask};
    let session = &mut app.session;
    match action {
        Action::Replay(name, stage, seed) => {
            let shown = session.replay_round(&name, &stage, seed);
            if session.report(shown).is_some() {
                app.view = View::Tune;
            }
        }
        Action::Apply(name, stage, knobs) => session.apply_values(&name, &stage, &knobs),
        Action::Save(results) => ask(app, Purpose::SaveResults(results)),
        Action::SaveSweep(csv) => ask(app, Purpose::SaveSweep(csv)),
        Action::Pin => session.balance.pinned.clone_from(&session.balance.batch),
        Action::Unpin => session.balance.pinned = None,
    }
}
