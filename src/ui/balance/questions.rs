//! The question to ask, and its settings.

use super::state::{Choice, Page, State};
use crate::analysis::balance::metrics::Metric;
use crate::analysis::balance::trial::Dial;
use crate::analysis::balance::tune::Want;
use crate::app::command::Command;
use crate::app::jobs::balance::Request;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::unit::Unit;
use crate::ui::commands::Commands;
use crate::ui::{choices, widgets};
use crate::world::stage::{Knob, Stage};
use egui::{ProgressBar, RichText, Ui};

/// To start with. Tuning plays more where it needs them.
const TUNING_ROUNDS: usize = 100;

/// `job` is the measuring that is under way.
pub fn show(ui: &mut Ui, stage: &Stage, job: Option<&Job>, state: &mut State, commands: &mut Commands) {
    widgets::heading(ui, "Question");
    ui.with_layout(egui::Layout::top_down_justified(egui::Align::Min), |ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for page in [Page::Overview, Page::Sweep, Page::Influences, Page::Tune, Page::Difficulties] {
            ui.selectable_value(&mut state.page, page, page.title()).on_hover_text(page.about());
        }
    });
    if state.page != Page::Tune && state.metric == Metric::Slack {
        state.metric = Metric::Caught;
    }
    widgets::heading(ui, "Settings");
    choices::control(ui, stage.player.control, commands);
    if !stage.player.control.is_bot() {
        let warning = "This player does the same in every round. Choose a bot for figures that mean something.";
        ui.label(RichText::new(warning).size(12.5).color(ui.visuals().warn_fg_color));
    }
    let count = |ui: &mut Ui, label: &str, value: &mut f32, least: f32, most: f32| {
        ui.horizontal(|ui| (widgets::column(ui, 70.0, label), widgets::number_box(ui, value, Unit::Count, 0.3, label)));
        *value = value.round().max(least).min(most);
    };
    if !state.page.tunes() {
        count(ui, "Rounds", &mut state.rounds, 2.0, 100_000.0);
    }
    if state.page != Page::Difficulties {
        ui.horizontal(|ui| {
            widgets::column(ui, 70.0, "Measure").on_hover_text(state.metric.doc());
            let metrics = Metric::ALL.into_iter().chain((state.page == Page::Tune).then_some(Metric::Slack));
            let metrics = metrics.map(|metric| (metric, metric.label().to_owned()));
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
            dial_choice(ui, stage, &mut state.dials[index], index);
        }
    }
    if state.page == Page::Sweep {
        count(ui, "Steps", &mut state.steps, 2.0, 40.0);
    }
    ui.add_space(10.0);
    if let Some(job) = job {
        ui.add(ProgressBar::new(job.share_done().min(0.99)).show_percentage()).accessible_name("Progress");
        if ui.button("Stop, and keep what is finished").clicked() {
            commands.send(Command::StopMeasuring);
        }
    } else if widgets::primary(ui, state.page.button()).on_hover_text(state.page.about()).clicked() {
        commands.send(ask(stage, state));
    }
}

pub fn ask(stage: &Stage, state: &mut State) -> Command {
    (state.cell, state.asked) = (None, state.page);
    match request(state, stage) {
        Ok(request) => {
            Command::Measure(request, if state.page.tunes() { TUNING_ROUNDS } else { state.rounds as usize })
        }
        Err(error) => Command::Complain(error.to_string()),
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
