//! Small pieces that every panel shares.

use super::app::App;
use super::icons::Icon;
use super::theme::Palette;
use crate::analysis::Severity;
use crate::support::text::narrowed;
use crate::support::unit::Unit;
use crate::support::words::rounded;
use egui::{
    Align, Button, Color32, DragValue, Frame, Label, Layout, Margin, Panel, Response, RichText, Sense, Ui, Vec2, vec2,
};

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(0.8).color(Palette::of(ui).weak));
}

pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).size(12.5).color(Palette::of(ui).weak)).wrap())
}

pub fn card<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::new().fill(Palette::of(ui).card).corner_radius(8).inner_margin(8);
    let filled = |ui: &mut Ui| {
        ui.set_width(ui.available_width());
        ui.vertical(contents).inner
    };
    frame.show(ui, filled).inner
}

/// For whatever floats over the stage.
pub fn floating(ui: &Ui) -> Frame {
    let palette = Palette::of(ui);
    Frame::new()
        .fill(palette.panel.gamma_multiply(0.94))
        .stroke((1.0, palette.line))
        .corner_radius(8)
        .inner_margin(Margin::symmetric(10, 5))
}

pub fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Color32::WHITE)).fill(Palette::of(ui).accent))
}

/// A button whose `name` is read out and shown as its tooltip.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let response = ui
        .add(Button::selectable(is_on, "").min_size(vec2(24.0, 22.0)))
        .accessible_name(name.split(" (").next().unwrap_or(name));
    icon.paint(ui.painter(), response.rect.center(), 6.0, ui.style().interact(&response).fg_stroke.color);
    response.on_hover_text(name)
}

pub fn icon(ui: &mut Ui, icon: Icon, colour: Color32) -> Response {
    let (rect, response) = ui.allocate_exact_size(vec2(14.0, 16.0), Sense::hover());
    icon.paint(ui.painter(), rect.center(), 6.0, colour);
    response
}

pub fn truth_icon(ui: &mut Ui, holds: bool) -> Response {
    let palette = Palette::of(ui);
    if holds { icon(ui, Icon::Tick, palette.good) } else { icon(ui, Icon::Hollow, palette.weak) }
}

pub fn severity_icon(severity: Severity) -> Icon {
    if severity == Severity::Error { Icon::Error } else { Icon::Warning }
}

pub fn right_aligned<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// A label in a column of fixed width, so that what follows never moves.
pub fn column(ui: &mut Ui, width: f32, text: impl Into<egui::WidgetText>) -> Response {
    let contents = |ui: &mut Ui| {
        ui.set_min_width(width);
        ui.add(Label::new(text).truncate())
    };
    ui.allocate_ui_with_layout(
        vec2(width, ui.spacing().interact_size.y),
        Layout::left_to_right(Align::Center),
        contents,
    )
    .inner
}

/// A number that can be dragged or typed, with its unit.
pub fn number_box(ui: &mut Ui, value: &mut f32, unit: Unit, step: f32, name: &str) -> Response {
    let decimals = if unit.is_whole() { 0 } else { 3 };
    let drag =
        DragValue::new(value).speed(step).suffix(unit.suffix()).max_decimals(decimals).update_while_editing(false);
    let drag = drag.custom_formatter(move |value, _| rounded(value as f32, decimals));
    let drag = drag.custom_parser(|text| narrowed(text).trim().replace(',', ".").parse().ok());
    ui.add_sized(Vec2::new(68.0, 22.0), drag).accessible_name(name)
}

/// A drop-down list. Returns what was picked.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    shown: &str,
    options: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let list = |ui: &mut Ui| {
        options.into_iter().fold(None, |picked, (option, label)| {
            if ui.selectable_label(label == shown, label).clicked() { Some(option) } else { picked }
        })
    };
    let contents =
        |ui: &mut Ui| egui::ComboBox::from_id_salt(name).width(width).truncate().selected_text(shown).show_ui(ui, list);
    let result = ui.allocate_ui(vec2(width, 22.0), contents).inner;
    result.response.accessible_name(name);
    result.inner.flatten()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
    Bottom,
}

/// A panel whose size is remembered under `name`. `sizes` are the least, the usual and the most.
pub fn panel(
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

/// A region that is painted by hand, and takes clicks and drags.
pub fn surface(ui: &Ui, rect: egui::Rect, name: &str) -> Response {
    let response = ui.interact(rect, egui::Id::unique(("surface", name)), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, name));
    response
}

pub fn scrolling(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, contents);
}
