//! News and problems, floating over the view.

use crate::ui::app::{App, View};
use crate::ui::icons::Icon;
use crate::ui::theme::Palette;
use crate::ui::widgets;
use egui::{Align2, Area, Id, Order, Ui};

pub fn show(ui: &Ui, app: &mut App) {
    if app.session.notices.is_empty() {
        return;
    }
    // Over the stage where there is one, and otherwise under the figures.
    let (anchor, down) =
        if app.view == View::Balance { (Align2::CENTER_BOTTOM, -12.0) } else { (Align2::CENTER_TOP, 96.0) };
    Area::new(Id::unique("notices")).order(Order::Tooltip).anchor(anchor, [0.0, down]).show(ui.ctx(), |ui| {
        app.session.notices.retain(|notice| {
            let palette = Palette::of(ui);
            let (icon, colour) =
                if notice.is_problem() { (Icon::Error, palette.error) } else { (Icon::Tick, palette.good) };
            let row = |ui: &mut Ui| {
                widgets::icon(ui, icon, colour);
                let text =
                    ui.painter().layout(notice.text.clone(), egui::FontId::proportional(13.5), palette.text, 380.0);
                ui.label(text);
                !(notice.is_problem() && widgets::icon_button(ui, Icon::Cross, "Dismiss", false).clicked())
            };
            widgets::floating(ui).fill(palette.card).stroke((1.0, colour)).show(ui, |ui| ui.horizontal(row).inner).inner
        });
    });
}
