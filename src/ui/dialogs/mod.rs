//! What every dialog shares, and which one is on top.

mod import;
mod notices;
mod question;
mod shortcuts;

use crate::ui::app::App;
use crate::ui::theme::Palette;
use crate::ui::{export_window, path_prompt, widgets};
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

pub fn show(ui: &mut Ui, app: &mut App) {
    if app.session.question.is_some() {
        question::show(ui, app);
    } else if app.prompt.is_some() {
        path_prompt::show(ui, app);
    } else if app.session.import.is_some() {
        import::show(ui, app);
    } else if app.shows_shortcuts {
        shortcuts::show(ui, app);
    } else {
        export_window::show(ui, app);
    }
    notices::show(ui, app);
}
