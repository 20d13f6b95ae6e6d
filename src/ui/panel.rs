//! The side and bottom panels, whose sizes are remembered.

use super::canvas::arrow_presses;
use super::commands::Commands;
use super::theme::Palette;
use crate::app::settings::Preference;
use egui::accesskit::Action;
use egui::{EventFilter, Frame, Id, Margin, Panel, Sense, Ui};
use std::collections::BTreeMap;

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
    Bottom,
}

/// `sizes` are the least, the usual and the most. It has the usual size until its divider is moved, and that size is
/// then remembered under `name`.
pub fn show(
    ui: &mut Ui,
    remembered: &BTreeMap<String, f32>,
    commands: &mut Commands,
    side: Side,
    name: &'static str,
    sizes: [f32; 3],
    contents: impl FnOnce(&mut Ui, &mut Commands),
) {
    let frame = Frame::new().fill(Palette::of(ui).panel).inner_margin(Margin::symmetric(10, 6));
    let wanted = remembered.get(name).copied().unwrap_or(sizes[1]);
    let filled = |ui: &mut Ui| {
        // In a child of its own, so that nothing inside can make the panel jump.
        let rect = ui.available_rect_before_wrap();
        let mut inside = ui.new_child(egui::UiBuilder::new().max_rect(rect));
        inside.shrink_clip_rect(rect.expand(5.0));
        contents(&mut inside, commands);
        ui.allocate_rect(rect, Sense::hover());
    };
    let panel = match side {
        Side::Left => Panel::left(Id::unique(name)),
        Side::Right => Panel::right(Id::unique(name)),
        Side::Bottom => Panel::bottom(Id::unique(name)),
    };
    // As egui names it, which gives no keys to a divider itself.
    let divider = ui.scope_id().with_salt(egui::IdSalt::new(Id::unique(name))).with("__resize");
    let nudge = nudge(ui, divider, side);
    let size = (wanted + nudge.unwrap_or(0.0)).min(sizes[2]).max(sizes[0]);
    let handle = ui.ctx().read_response(divider);
    let is_asked = |action: Action| ui.input(|input| input.has_accesskit_action_request(divider, action));
    let is_moved = handle.as_ref().is_some_and(|handle| handle.dragged() || handle.drag_stopped())
        || [Action::Increment, Action::Decrement, Action::SetValue].into_iter().any(is_asked);
    // Left a free range, egui would keep the size that the panel had before the window grew.
    let is_free = nudge.is_none() && (is_moved || handle.is_some_and(|handle| handle.hovered()));
    let taken = panel
        .frame(frame)
        .resizable(true)
        .default_size(size)
        .size_range(if is_free { sizes[0]..=sizes[2] } else { size..=size })
        .show(ui, filled)
        .response
        .rect;
    if is_moved || nudge.is_some() {
        commands.send(Preference::Size(name, if side == Side::Bottom { taken.height() } else { taken.width() }));
    }
}

/// By how much the arrow keys grow a panel whose divider has the focus.
fn nudge(ui: &Ui, divider: Id, side: Side) -> Option<f32> {
    if !ui.memory(|memory| memory.has_focus(divider)) {
        return None;
    }
    let arrows = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    ui.memory_mut(|memory| memory.set_focus_lock_filter(divider, arrows));
    let step = arrow_presses(ui) * 16.0;
    let growth = match side {
        Side::Left => step.x,
        Side::Right => -step.x,
        Side::Bottom => -step.y,
    };
    (growth != 0.0).then_some(growth)
}
