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
    // Over the stage where there is one, clear of its score, and otherwise under the figures.
    let (pivot, room) = match app.view {
        View::Balance => (Align2::CENTER_BOTTOM, ui.ctx().content_rect()),
        _ => (Align2::RIGHT_TOP, ui.available_rect_before_wrap().translate(egui::vec2(0.0, 40.0))),
    };
    let width = (room.width() - 220.0).clamp(200.0, 420.0);
    Area::new(Id::unique("notices"))
        .order(Order::Tooltip)
        .pivot(pivot)
        .fixed_pos(pivot.pos_in_rect(&room.shrink(8.0)))
        .show(ui.ctx(), |ui| {
            app.session.notices.retain(|notice| {
                let palette = Palette::of(ui);
                let (icon, colour) =
                    if notice.is_problem() { (Icon::Error, palette.error) } else { (Icon::Tick, palette.good) };
                let row = |ui: &mut Ui| {
                    widgets::icon(ui, icon, colour);
                    let text =
                        ui.painter().layout(notice.text.clone(), egui::FontId::proportional(13.5), palette.text, width);
                    ui.label(text);
                    !(notice.is_problem() && widgets::icon_button(ui, Icon::Cross, "Dismiss", false).clicked())
                };
                widgets::floating(ui)
                    .fill(palette.card)
                    .stroke((1.0, colour))
                    .show(ui, |ui| ui.horizontal(row).inner)
                    .inner
            });
        });
}
