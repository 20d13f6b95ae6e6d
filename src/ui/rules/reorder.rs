//! The buttons that move a list's entries up and down, and delete them.

use crate::ui::icons::Icon;
use crate::ui::widgets;
use egui::Ui;

/// The room that [`Reorder::buttons`] take.
pub const BUTTONS: f32 = 84.0;

/// What was asked of a list while it was being drawn.
#[derive(Default)]
pub struct Reorder {
    swap: Option<usize>,
    pub remove: Option<usize>,
}

impl Reorder {
    pub fn buttons(&mut self, ui: &mut Ui, name: &str, index: usize, count: usize) {
        ui.spacing_mut().item_spacing.x = 0.0;
        let mut button = |is_enabled: bool, icon: Icon, label: String| {
            ui.add_enabled_ui(is_enabled, |ui| widgets::icon_button(ui, icon, &label, false)).inner.clicked()
        };
        self.swap = self.swap.or(button(index > 0, Icon::Up, format!("Move {name} up")).then(|| index - 1));
        self.swap = self.swap.or(button(index + 1 < count, Icon::Down, format!("Move {name} down")).then_some(index));
        self.remove = self.remove.or(button(true, Icon::Cross, format!("Delete {name}")).then_some(index));
    }

    pub fn apply<T>(self, list: &mut Vec<T>) {
        if let Some(upper) = self.swap {
            list.swap(upper, upper + 1);
        }
        if let Some(index) = self.remove {
            list.remove(index);
        }
    }
}
