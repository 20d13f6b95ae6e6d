//! What tuning found: one card for a target, or three for Easy, Normal and Hard.

use super::{charts, results};
use crate::analysis::balance::metrics::Metric;
use crate::analysis::balance::tune::Outcome;
use crate::app::jobs::balance::{Found, Measured, Tunings};
use crate::picture::icons::Icon;
use crate::picture::palette::Palette;
use crate::support::words::{capitalised, listed, spaced};
use crate::ui::commands::WindowCommand;
use crate::ui::widgets;
use crate::world::stage::Stage;
use egui::{RichText, Ui};

/// Of the designer's own speed.
const CRAWL: f32 = 0.4;

pub fn show(ui: &mut Ui, measured: &Measured<Tunings>, open: &Stage) -> Option<WindowCommand> {
    let tunings = &measured.result;
    let Some(first) = tunings.found.first() else {
        widgets::note(ui, "It was stopped before anything had been confirmed.");
        return None;
    };
    if let Some(before) = tunings.before.as_ref().filter(|_| first.want.metric != Metric::Slack) {
        let (metric, summary) = (first.want.metric, before.summary(first.want.metric));
        let figure = format!("{} ({})", metric.show(summary.mean), charts::interval(metric, summary));
        ui.label(format!("{} with the values that you started from: {figure}", metric.label()));
    }
    let knobs = results::knobs_of(&tunings.dials);
    let mut command = None;
    ui.columns(tunings.found.len().max(2), |columns| {
        for (ui, found) in columns.iter_mut().zip(&tunings.found) {
            let contents =
                |ui: &mut Ui| card(ui, measured, found, open.differing_values(&found.tuned.stage, &knobs).is_empty());
            let clicked = ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| widgets::card(ui, contents));
            command = clicked.inner.or(command.take());
        }
    });
    let is_scale = tunings.dials.iter().all(|dial| dial.is_scale);
    if is_scale && tunings.found.iter().flat_map(|found| &found.tuned.confirmed.values).any(|scale| *scale < CRAWL) {
        let advice = "Some of these chasers crawl, since the bot finds this stage hard. To keep their speed, let the expert \
            bot play, or shorten a range under Tune to a target.";
        ui.colored_label(Palette::of(ui).warning, advice);
    }
    if tunings.found.iter().any(|found| found.tuned.outcome == Outcome::OutOfReach) {
        let varied = listed(tunings.dials.iter().map(|dial| spaced(&dial.name)).collect());
        let advice = format!(
            "No setting of {varied} that was tried reaches that target. Ask What matters most?, and vary one of those under Tune to a target."
        );
        ui.colored_label(Palette::of(ui).warning, advice);
    }
    if tunings.found.len() > 1 && ui.button("Save all as presets…").clicked() {
        let named = tunings.found.iter().map(|found| (found.name.clone(), found.tuned.stage.clone()));
        command = Some(results::save(named.collect()));
    }
    command
}

fn card(ui: &mut Ui, measured: &Measured<Tunings>, found: &Found, is_in_use: bool) -> Option<WindowCommand> {
    let Found { name, want, tuned } = found;
    let (stage, palette) = (&measured.setup.stage, Palette::of(ui));
    ui.horizontal(|ui| {
        ui.label(RichText::new(name).heading().color(palette.strong));
        if is_in_use {
            widgets::right_aligned(ui, |ui| ui.colored_label(palette.good, "In use"));
        }
    });
    let target = format!("{} to {}", want.metric.show(want.low), want.metric.show(want.high));
    ui.horizontal(|ui| {
        let (icon, colour, verdict) = match tuned.outcome {
            Outcome::Met => (Icon::Tick, palette.good, "met"),
            Outcome::NotSure => (Icon::Warning, palette.warning, "not sure"),
            Outcome::OutOfReach => (Icon::Barred, palette.warning, "out of reach"),
        };
        widgets::icon(ui, icon, colour);
        widgets::note(ui, format!("Target of {target}: {verdict}"));
    });
    let second = if want.metric == Metric::Survival { Metric::Caught } else { Metric::Survival };
    ui.columns(2, |columns| {
        for (ui, metric) in columns.iter_mut().zip([want.metric, second]) {
            charts::figure(ui, metric, tuned.confirmed.summary(metric));
        }
    });
    let nearest = if tuned.is_met() { "Checked" } else { "Its best try, checked" };
    widgets::note(ui, format!("{nearest} on {} new rounds", tuned.confirmed.rounds));
    if tuned.confirmed.flickers {
        ui.colored_label(palette.error, "A chaser flickers at these values.");
    }
    let command = ui
        .horizontal_wrapped(|ui| {
            results::result_buttons(ui, name, &measured.result.dials, || Some(tuned.stage.clone()))
        })
        .inner;
    ui.separator();
    ui.label(capitalised(&results::setting(stage, &measured.result.dials, &tuned.confirmed)));
    widgets::value_changes(ui, stage, &tuned.stage);
    command
}
