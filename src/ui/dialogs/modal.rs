//! What every dialog shares.

use crate::picture::palette::Palette;
use crate::ui::widgets;
use egui::{Frame, Id, Modal, RichText, Ui};

/// Returns whether it was dismissed, by Escape or a click outside.
pub fn modal(ui: &Ui, title: &str, width: f32, contents: impl FnOnce(&mut Ui)) -> bool {
    let frame = Frame::window(ui.style()).inner_margin(18);
    let filled = |ui: &mut Ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.y = 7.0;
        ui.label(RichText::new(title).heading().color(Palette::of(ui).strong));
        contents(ui);
    };
    Modal::new(Id::unique(title)).frame(frame).show(ui.ctx(), filled).should_close()
}

/// The first is rightmost.
pub fn buttons(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(6.0);
    ui.horizontal(|ui| widgets::right_aligned(ui, contents));
}
