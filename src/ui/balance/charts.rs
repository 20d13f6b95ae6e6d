//! What the Balance view's pages draw in common.

use crate::analysis::metrics::{Metric, Summary};
use crate::ui::theme::Palette;
use crate::ui::widgets;
use egui::{Color32, RichText, Ui};
use egui_plot::Plot;

/// A plot that stays put.
pub fn still_plot(name: &str, height: f32) -> Plot<'_> {
    Plot::new(name)
        .height(height)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show_background(false)
        .show_x(false)
        .show_y(false)
        .y_axis_min_width(34.0)
}

pub fn interval(metric: Metric, summary: Summary) -> String {
    format!("{} to {}", metric.show(summary.low), metric.show(summary.high))
}

/// A large figure over its 95% interval.
pub fn figure(ui: &mut Ui, metric: Metric, summary: Summary) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.label(RichText::new(metric.label()).small().weak()).on_hover_text(metric.doc());
    ui.label(RichText::new(metric.show(summary.mean)).size(21.0).color(Palette::of(ui).strong));
    ui.add(egui::Label::new(RichText::new(interval(metric, summary)).size(10.5).weak()).truncate())
        .on_hover_text("The 95% interval");
}

pub fn titled(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    widgets::card(ui, |ui| {
        ui.label(RichText::new(title).color(Palette::of(ui).strong));
        contents(ui);
    });
}

/// From dark to light, so that it reads with no sense of colour. `share` runs from 0 to 1.
pub fn heat(share: f32) -> Color32 {
    let stops = [Color32::from_rgb(22, 42, 82), Color32::from_rgb(62, 112, 140), Color32::from_rgb(240, 222, 120)];
    if share < 0.5 {
        stops[0].lerp_to_gamma(stops[1], share * 2.0)
    } else {
        stops[1].lerp_to_gamma(stops[2], (share * 2.0 - 1.0).min(1.0))
    }
}
