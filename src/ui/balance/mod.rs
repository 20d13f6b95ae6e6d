//! The Balance view: questions at the left, and their answers in the middle.

mod charts;
mod overview;
mod sweeps;
mod tuning;

use super::app::{App, View};
use super::canvas::Canvas;
use super::theme::Palette;
use super::tune::values;
use super::widgets::{self, Side};
use crate::analysis::metrics::Metric;
use crate::analysis::sweep::Dial;
use crate::analysis::tune::Want;
use crate::stage::{Knob, Stage};
use crate::support::error::Result;
use crate::support::unit::Unit;
use crate::workspace::session::balance::Request;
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
    Replay(Stage, u64),
    Apply(String, Stage),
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
    /// Its title, its button, and what it answers.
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
    widgets::panel(ui, app, Side::Left, "questions", [260.0, 280.0, 420.0], |ui, app| {
        widgets::scrolling(ui, "questions", |ui| questions(ui, app))
    });
    let state = &mut app.balance;
    let balance = &app.session.balance;
    let mut action = None;
    Frame::new().fill(Palette::of(ui).well).inner_margin(14).show(ui, |ui| {
        widgets::scrolling(ui, "answers", |ui| {
            ui.spacing_mut().item_spacing = egui::vec2(8.0, 6.0);
            ui.horizontal(|ui| {
                ui.label(RichText::new(state.page.words()[0]).heading().color(Palette::of(ui).strong));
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
                    .inspect(|sweep| action = sweeps::sweep(ui, state, sweep))
                    .map(|sweep| &sweep.setup),
                Page::Influences => balance
                    .influences
                    .as_ref()
                    .inspect(|found| action = sweeps::influences(ui, state.metric, found))
                    .map(|found| &found.setup),
                Page::Tune => {
                    balance.tuned.as_ref().inspect(|tuned| action = tuning::show(ui, tuned)).map(|tuned| &tuned.setup)
                }
                Page::Difficulties => balance
                    .difficulties
                    .as_ref()
                    .inspect(|tuned| action = tuning::show(ui, tuned))
                    .map(|tuned| &tuned.setup),
            };
            match measured_on {
                None if balance.job().is_some() => _ = widgets::note(ui, "Playing rounds…"),
                None => {
                    _ = widgets::note(
                        ui,
                        format!("{} Press \"{}\" at the left.", state.page.words()[2], state.page.words()[1]),
                    )
                }
                Some(setup) if (Stage { seed: setup.stage.seed, ..app.session.stage().clone() }) != setup.stage => {
                    ui.colored_label(Palette::of(ui).warning, "The stage has changed since this was measured.");
                }
                Some(_) => {}
            }
        });
    });
    if let Some(action) = action {
        carry_out(app, action);
    }
}

fn carry_out(app: &mut App, action: Action) {
    use super::path_prompt::{Purpose, ask};
    let session = &mut app.session;
    match action {
        Action::Replay(stage, seed) => {
            session.replay_round(&stage, seed);
            app.view = View::Tune;
        }
        Action::Apply(name, stage) => {
            session.apply_values(&format!("Apply {name}"), &stage);
            session.say(format!("Applied {name}. Undo takes it back."));
        }
        Action::Save(results) => ask(app, Purpose::SaveResults(results)),
        Action::SaveSweep(csv) => ask(app, Purpose::SaveSweep(csv)),
        Action::Pin => session.balance.pinned.clone_from(&session.balance.batch),
        Action::Unpin => session.balance.pinned = None,
    }
}

fn questions(ui: &mut Ui, app: &mut App) {
    let (session, state) = (&mut app.session, &mut app.balance);
    widgets::heading(ui, "Question");
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for page in [Page::Overview, Page::Sweep, Page::Influences, Page::Tune, Page::Difficulties] {
            ui.selectable_value(&mut state.page, page, page.words()[0]).on_hover_text(page.words()[2]);
        }
    });
    widgets::heading(ui, "Settings");
    values::control(ui, session);
    let count = |ui: &mut Ui, label: &str, value: &mut f32, least: f32, most: f32| {
        ui.horizontal(|ui| (widgets::column(ui, 70.0, label), widgets::number_box(ui, value, Unit::Count, 0.3, label)));
        *value = value.round().max(least).min(most);
    };
    count(ui, "Rounds", &mut state.rounds, 2.0, 100_000.0);
    if state.page != Page::Difficulties {
        ui.horizontal(|ui| {
            widgets::column(ui, 70.0, "Measure").on_hover_text(state.metric.doc());
            let metrics = Metric::ALL.map(|metric| (metric, metric.label().to_owned()));
            state.metric = widgets::choice(ui, "Metric", 140.0, state.metric.label(), metrics).unwrap_or(state.metric);
        });
    }
    if state.page == Page::Tune {
        ui.horizontal(|ui| {
            widgets::column(ui, 70.0, "Between");
            for (value, name) in [(&mut state.wanted.0, "Least wanted"), (&mut state.wanted.1, "Most wanted")] {
                let entry = egui::DragValue::new(value).range(0.0..=1e6).suffix(state.metric.suffix());
                ui.add_sized([68.0, 20.0], entry).accessible_name(name);
            }
        });
    }
    if matches!(state.page, Page::Sweep | Page::Tune) {
        for index in 0..2 {
            dial_choice(ui, session.stage(), &mut state.dials[index], index);
        }
    }
    if state.page == Page::Sweep {
        count(ui, "Steps", &mut state.steps, 2.0, 40.0);
    }
    ui.add_space(10.0);
    if let Some(job) = session.balance.job() {
        ui.add(ProgressBar::new(job.share_done()).show_percentage()).accessible_name("Progress");
        if ui.button("Stop, and keep what is finished").clicked() {
            job.cancel();
        }
    } else if widgets::primary(ui, state.page.words()[1]).on_hover_text(state.page.words()[2]).clicked() {
        let request = request(state, session.stage());
        state.cell = None;
        if let Some(request) = session.report(request) {
            session.measure(request, state.rounds as usize);
        }
    }
}

fn request(state: &State, stage: &Stage) -> Result<Request> {
    let dials = || {
        state
            .dials
            .iter()
            .flatten()
            .map(|choice| Dial::new(stage, &choice.name, choice.low, choice.high))
            .collect::<Result<Vec<_>>>()
    };
    Ok(match state.page {
        Page::Overview => Request::Batch,
        Page::Sweep => Request::Sweep(dials()?.into_iter().map(|dial| (dial, state.steps as usize)).collect()),
        Page::Influences => Request::Influences(state.metric),
        Page::Tune => {
            let scale = state.metric.shown_scale();
            Request::Tune(dials()?, Want::new(state.metric, state.wanted.0 / scale, state.wanted.1 / scale)?)
        }
        Page::Difficulties => Request::Difficulties,
    })
}

fn dial_choice(ui: &mut Ui, stage: &Stage, choice: &mut Option<Choice>, index: usize) {
    // Names for all chasers first, then each chaser's own, the player's and the round's.
    let knobs: Vec<Knob> =
        stage.knobs().into_iter().filter(|knob| !matches!(knob, Knob::Chaser(chaser, _) if *chaser >= 12)).collect();
    let mut names: Vec<(String, &Knob)> = Vec::new();
    for knob in &knobs {
        match knob {
            Knob::Chaser(_, name) if names.iter().all(|(known, _)| known != name) => names.push((name.clone(), knob)),
            _ => {}
        }
    }
    names.extend(knobs.iter().map(|knob| (stage.knob_name(knob), knob)));
    let around = |(name, knob): &(String, &Knob)| {
        let parameter = stage.parameter(knob)?;
        let value = stage.value(knob)?;
        let (low, high) =
            if value > 0.0 && !parameter.unit.is_whole() { (value * 0.5, value * 1.5) } else { parameter.range };
        Some(Choice { name: name.clone(), low: (low * 10.0).round() / 10.0, high: (high * 10.0).round() / 10.0 })
    };
    let known = names.iter().find(|(name, _)| choice.as_ref().is_some_and(|choice| choice.name == *name));
    if known.is_none() {
        *choice = names.first().filter(|_| index == 0).and_then(around);
    }
    let label = ["Vary", "And"][index];
    let unit = known.and_then(|(_, knob)| stage.parameter(knob)).map_or(Unit::Scale, |parameter| parameter.unit);
    ui.horizontal(|ui| {
        widgets::column(ui, 70.0, label);
        let options = (index > 0)
            .then(|| (None, "nothing".to_owned()))
            .into_iter()
            .chain(names.iter().enumerate().map(|(place, (name, _))| (Some(place), name.clone())));
        if let Some(picked) = widgets::choice(
            ui,
            &format!("{label} which value"),
            170.0,
            choice.as_ref().map_or("nothing", |choice| &choice.name),
            options,
        ) {
            *choice = picked.and_then(|place| around(&names[place]));
        }
    });
    if let Some(choice) = choice {
        ui.horizontal(|ui| {
            widgets::column(ui, 70.0, "");
            widgets::number_box(ui, &mut choice.low, unit, 0.05, &format!("{label} from"));
            widgets::note(ui, "to");
            widgets::number_box(ui, &mut choice.high, unit, 0.05, &format!("{label} to"));
        });
    }
}
