//! What tuning found: one card for a target, or three for Easy, Normal and Hard.

use super::{Action, charts, results};
use crate::analysis::metrics::Metric;
use crate::support::words::{capitalised, spaced};
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::widgets;
use crate::workspace::session::balance::{Measured, Tunings};
use egui::{RichText, Ui};

const MOST_CHANGES: usize = 12;

pub fn show(ui: &mut Ui, measured: &Measured<Tunings>) -> Option<Action> {
    let stage = &measured.setup.stage;
    let tunings = &measured.result;
    let palette = Palette::of(ui);
    let mut action = None;
    if tunings.found.is_empty() {
        widgets::note(ui, "It was stopped before anything had been confirmed.");
        return None;
    }
    ui.columns(tunings.found.len().max(2), |columns| {
        for (ui, (name, want, tuned)) in columns.iter_mut().zip(&tunings.found) {
            let contents = |ui: &mut Ui| {
                ui.label(RichText::new(name).heading().color(palette.strong));
                let target = format!("{} to {}", want.metric.show(want.low), want.metric.show(want.high));
                ui.horizontal_top(|ui| match tuned.is_met {
                    true => (
                        widgets::truth_icon(ui, true),
                        widgets::note(ui, format!("Within {target} on {} fresh seeds", tuned.confirmed.rounds)),
                    ),
                    false => (
                        widgets::icon(ui, Icon::Warning, palette.warning),
                        widgets::note(ui, format!("{target} is out of reach. This is the nearest")),
                    ),
                });
                let second = if want.metric == Metric::Survival { Metric::Caught } else { Metric::Survival };
                ui.columns(2, |columns| {
                    for (ui, metric) in columns.iter_mut().zip([want.metric, second]) {
                        charts::figure(ui, metric, tuned.confirmed.summary(metric));
                    }
                });
                if tuned.confirmed.flickers {
                    ui.colored_label(palette.error, "A chaser flickers at these values.");
                }
                ui.horizontal(|ui| {
                    action = results::result_buttons(ui, name, || Some(tuned.stage.clone())).or(action.take())
                });
                ui.separator();
                ui.label(capitalised(&results::setting(stage, &tunings.dials, &tuned.confirmed)));
                ui.spacing_mut().item_spacing.y = 2.0;
                let changes = tuned.stage.changed_values(stage).unwrap_or_default();
                for (knob, value) in changes.iter().take(MOST_CHANGES) {
                    let show = |value: f32| {
                        stage.parameter(knob).map(|parameter| parameter.unit.show(value)).unwrap_or_default()
                    };
                    widgets::note(
                        ui,
                        format!(
                            "{}: {} to {}",
                            spaced(&stage.knob_name(knob).replace('.', ", ")),
                            show(stage.value(knob).unwrap_or_default()),
                            show(*value)
                        ),
                    );
                }
                if changes.len() > MOST_CHANGES {
                    widgets::note(ui, format!("and {} more", changes.len() - MOST_CHANGES));
                }
            };
            ui.with_layout(egui::Layout::top_down(egui::Align::Min), |ui| widgets::card(ui, contents));
        }
    });
    widgets::note(ui, "These results go when the stage is closed. Apply or save the ones that you want.");
    if tunings.found.len() > 1 && ui.button("Save all as presets…").clicked() {
        action = Some(Action::Save(
            tunings.found.iter().map(|(name, _, tuned)| (name.clone(), tuned.stage.clone())).collect(),
        ));
    }
    action
}
