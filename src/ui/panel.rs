//! The side and bottom panels, whose sizes are remembered.

use super::app::App;
use super::theme::Palette;
use egui::{Frame, Margin, Panel, Sense, Ui};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
    Bottom,
}

/// A panel whose size is remembered under `name`. `sizes` are the least, the usual and the most.
pub fn show(
    ui: &mut Ui,
    app: &mut App,
    side: Side,
    name: &str,
    sizes: [f32; 3],
    contents: impl FnOnce(&mut Ui, &mut App),
) {
    let frame = Frame::new().fill(Palette::of(ui).panel).inner_margin(Margin::symmetric(10, 6));
    let size = app.session.settings.sizes.get(name).copied().unwrap_or(sizes[1]);
    let filled = |ui: &mut Ui| {
        // In a child of its own, so that nothing inside can make the panel jump.
        let rect = ui.available_rect_before_wrap();
        let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        inside.shrink_clip_rect(rect.expand(5.0));
        contents(&mut inside, app);
        ui.allocate_rect(rect, Sense::hover());
    };
    let panel = match side {
        Side::Left => Panel::left(egui::Id::unique(name)),
        Side::Right => Panel::right(egui::Id::unique(name)),
        Side::Bottom => Panel::bottom(egui::Id::unique(name)),
    };
    let taken = panel
        .frame(frame)
        .resizable(true)
        .size_range(sizes[0]..=sizes[2])
        .default_size(size)
        .show(ui, filled)
        .response
        .rect;
    if ui.ctx().dragged_id().is_some() {
        app.session
            .settings
            .sizes
            .insert(name.to_owned(), if side == Side::Bottom { taken.height() } else { taken.width() });
    }
}
