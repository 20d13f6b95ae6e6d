//! Small pieces that every panel shares.

use super::focus;
use crate::app::task::Waker;
use crate::picture::icons::Icon;
use crate::picture::palette::Palette;
use crate::support::text::narrowed;
use crate::support::unit::Unit;
use crate::support::words::rounded;
use crate::world::stage::{Change, Stage};
use egui::text::{LayoutJob, TextWrapping};
use egui::{
    Align, Align2, Button, Color32, DragValue, FontId, Frame, Label, Layout, Margin, Painter, Pos2, Rect, Response,
    RichText, Sense, Ui, Vec2, vec2,
};

pub fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(6.0);
    ui.label(RichText::new(text.to_uppercase()).small().extra_letter_spacing(0.8).color(Palette::of(ui).weak));
}

pub fn note(ui: &mut Ui, text: impl Into<String>) -> Response {
    ui.add(Label::new(RichText::new(text).size(12.5).color(Palette::of(ui).weak)).wrap())
}

/// A sentence in which no number is parted from its unit by the end of a line.
pub fn prose(text: &str) -> RichText {
    let mut joined = String::new();
    for word in text.split(' ') {
        let is_unit = ["m", "s", "m/s"].contains(&word.trim_end_matches(['.', ',', ';', ')']));
        if !joined.is_empty() {
            joined.push(if is_unit { '\u{a0}' } else { ' ' });
        }
        joined.push_str(word);
    }
    RichText::new(joined)
}

/// One painted line, which ends in … if it is wider than `width`. Returns where it went.
pub fn painted_line(
    painter: &Painter,
    at: Pos2,
    anchor: Align2,
    text: &str,
    size: f32,
    colour: Color32,
    width: f32,
) -> Rect {
    let mut job = LayoutJob::simple_singleline(text.to_owned(), FontId::proportional(size), colour);
    job.wrap = TextWrapping::truncate_at_width(width);
    let galley = painter.layout_job(job);
    let rect = anchor.anchor_size(at, galley.size());
    painter.galley(rect.min, galley, colour);
    rect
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
    Frame::new().fill(palette.panel).stroke((1.0, palette.line)).corner_radius(8).inner_margin(Margin::symmetric(10, 5))
}

pub fn primary(ui: &mut Ui, text: &str) -> Response {
    ui.add(Button::new(RichText::new(text).color(Color32::WHITE)).fill(Palette::of(ui).accent))
}

/// A button whose `name` is read out and shown as its tooltip.
pub fn icon_button(ui: &mut Ui, icon: Icon, name: &str, is_on: bool) -> Response {
    let name_without_keys = name.split(" (").next().unwrap_or(name);
    let response = ui.add(Button::selectable(is_on, "").min_size(vec2(24.0, 22.0))).accessible_name(name_without_keys);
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

pub fn right_aligned<R>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> R) -> R {
    ui.with_layout(Layout::right_to_left(Align::Center), contents).inner
}

/// A label in a column of fixed width, so that what follows never moves.
pub fn column(ui: &mut Ui, width: f32, text: impl Into<egui::WidgetText>) -> Response {
    label_in_column(ui, width, Label::new(text).truncate())
}

/// For a name that must be read whole.
pub fn wrapping_column(ui: &mut Ui, width: f32, text: impl Into<egui::WidgetText>) -> Response {
    label_in_column(ui, width, Label::new(text).wrap())
}

fn label_in_column(ui: &mut Ui, width: f32, label: Label) -> Response {
    let contents = |ui: &mut Ui| {
        ui.set_min_width(width);
        ui.add(label)
    };
    let size = vec2(width, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, Layout::left_to_right(Align::Center), contents).inner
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

/// It takes [`slider_handle`] once its value is known.
pub fn slim_slider(ui: &mut Ui, slider: egui::Slider<'_>) -> Response {
    let slim = |ui: &mut Ui| {
        ui.spacing_mut().interact_size.y = 15.0;
        ui.style_mut().text_styles.insert(egui::TextStyle::Body, egui::FontId::proportional(11.0));
        ui.add(slider)
    };
    ui.scope(slim).inner
}

pub fn slider_handle(ui: &Ui, track: &Response, value: f32, range: std::ops::RangeInclusive<f32>) {
    let palette = Palette::of(ui);
    let rail = track.rect.shrink(track.rect.height() / 2.5);
    let is_lit = track.hovered() || track.has_focus();
    let colour = if is_lit { palette.strong } else { palette.weak.lerp_to_gamma(palette.text, 0.6) };
    let centre = egui::pos2(egui::remap_clamp(value, range, rail.x_range()), rail.center().y);
    ui.painter().circle_filled(centre, 6.0, colour);
}

/// A drop-down list. Returns what was picked, if that is a change.
pub fn choice<T: PartialEq>(
    ui: &mut Ui,
    name: &str,
    width: f32,
    shown: &str,
    options: impl IntoIterator<Item = (T, String)>,
) -> Option<T> {
    let list = |ui: &mut Ui| {
        let mut picked = None;
        for (option, label) in options {
            let is_current = label == shown;
            if ui.selectable_label(is_current, label).clicked() && !is_current {
                picked = Some(option);
            }
        }
        picked
    };
    drop_down(ui, name, width, shown, list).flatten()
}

/// A [`choice`] with a box that narrows the list to what is typed.
pub fn searchable<T>(ui: &mut Ui, name: &str, width: f32, shown: &str, options: Vec<(T, String)>) -> Option<T> {
    let id = egui::Id::unique(("search", name));
    let list = |ui: &mut Ui| {
        let mut typed: String = ui.data(|data| data.get_temp(id)).unwrap_or_default();
        let field = ui.add(egui::TextEdit::singleline(&mut typed).hint_text("Search").desired_width(width.max(200.0)));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        field.accessible_name(format!("Search in {name}"));
        let wanted = typed.to_lowercase();
        let mut picked = None;
        for (option, label) in options {
            let matches = wanted.split_whitespace().all(|word| label.to_lowercase().contains(word));
            if matches && ui.selectable_label(label == shown, label).clicked() {
                picked = Some(option);
                typed.clear();
                ui.close();
            }
        }
        ui.data_mut(|data| data.insert_temp(id, typed));
        picked
    };
    let combo = egui::ComboBox::from_id_salt(name).width(width).height(320.0).truncate().selected_text(shown);
    let combo = combo.close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside);
    let drawn = ui.allocate_ui(vec2(width, 22.0), |ui| combo.show_ui(ui, list)).inner;
    drawn.response.accessible_name(name);
    drawn.inner.flatten()
}

pub fn drop_down<R>(ui: &mut Ui, name: &str, width: f32, shown: &str, list: impl FnOnce(&mut Ui) -> R) -> Option<R> {
    let combo = egui::ComboBox::from_id_salt(name).width(width).truncate().selected_text(shown);
    let whole_list = |ui: &mut Ui| (list(ui), focus::finish_list(ui));
    let drawn = ui.allocate_ui(vec2(width, 22.0), |ui| combo.show_ui(ui, whole_list)).inner;
    let button = drawn.response.accessible_name(name);
    let (result, is_picked_by_key) = drawn.inner?;
    if is_picked_by_key {
        button.request_focus();
    }
    Some(result)
}

pub fn menu(ui: &mut Ui, label: impl Into<egui::WidgetText>, entries: impl FnOnce(&mut Ui)) -> Response {
    let list = |ui: &mut Ui| {
        entries(ui);
        // Enter on an entry with a list of its own opens that list.
        if egui::containers::menu::MenuState::from_ui(ui, |state, _| state.open_item.is_none()) {
            focus::finish_list(ui);
        }
    };
    ui.menu_button(label.into(), list).response
}

/// A region that is painted by hand, and takes clicks and drags.
pub fn surface(ui: &Ui, rect: Rect, name: &str) -> Response {
    named_surface(ui, rect, name, Sense::CLICK | Sense::DRAG)
}

/// A [`surface`] that can take the focus too.
pub fn keyed_surface(ui: &Ui, rect: Rect, name: &str) -> Response {
    named_surface(ui, rect, name, Sense::click_and_drag())
}

fn named_surface(ui: &Ui, rect: Rect, name: &str, sense: Sense) -> Response {
    let response = ui.interact(rect, egui::Id::unique(("surface", name)), sense);
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Canvas, true, name));
    response
}

pub fn scrolling(ui: &mut Ui, name: &str, contents: impl FnOnce(&mut Ui)) {
    egui::ScrollArea::vertical().id_salt(name).auto_shrink(false).show(ui, |ui| {
        contents(ui);
        focus::keep_in_view(ui);
    });
}

/// The values in which `new` differs from `old`, a line each.
pub fn value_changes(ui: &mut Ui, old: &Stage, new: &Stage) {
    const MOST_LISTED: usize = 12;
    if new.changed_values(old).is_none() {
        note(ui, "The level or the rules differ too.");
        return;
    }
    let changes = new.changes_from(old, &old.tuned_presets());
    if changes.is_empty() {
        note(ui, "No value differs.");
    }
    ui.spacing_mut().item_spacing.y = 2.0;
    for Change { whose, what } in changes.iter().take(MOST_LISTED) {
        note(ui, format!("{whose}, {what}"));
    }
    if changes.len() > MOST_LISTED {
        note(ui, format!("and {} more", changes.len() - MOST_LISTED));
    }
}

/// For a task whose result is to be drawn.
pub fn waker(context: &egui::Context) -> Waker {
    let context = context.clone();
    std::sync::Arc::new(move || context.request_repaint())
}
