//! One value's row: its name, its slider, its number and its reset.

use crate::app::change::Change;
use crate::app::document::Document;
use crate::picture::icons::Icon;
use crate::picture::palette::Palette;
use crate::support::unit::Unit;
use crate::support::words::title;
use crate::ui::commands::Commands;
use crate::ui::widgets;
use crate::world::stage::Knob;
use egui::{Rect, RichText, Slider, SliderClamping, Ui, vec2};

/// Returns whether the row has the pointer or the focus.
pub(super) fn slider(
    ui: &mut Ui,
    document: &Document,
    knob: &Knob,
    flickering: &[(f32, f32)],
    for_all: bool,
    commands: &mut Commands,
) -> bool {
    let (Some(parameter), Some(old)) = (document.stage().parameter(knob), document.stage().value(knob)) else {
        return false;
    };
    let palette = Palette::of(ui);
    let name = title(&parameter.name);
    let about = if parameter.doc.is_empty() { &name } else { &parameter.doc };
    let original = document.original_value(knob).unwrap_or(old);
    let mut value = old;
    let (low, high) = parameter.range;
    let mut is_active = false;
    let contents = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.x = 4.0;
        let label = widgets::column(
            ui,
            (ui.available_width() * 0.38).clamp(118.0, 170.0),
            RichText::new(&name).color(if old == original { palette.text } else { palette.strong }),
        );
        if old != original {
            ui.painter().circle_filled(label.rect.right_center() + vec2(6.0, 0.0), 2.5, palette.focus);
        }
        label.on_hover_text(about);
        let width = (ui.available_width() - 104.0).max(40.0);
        if parameter.unit == Unit::Switch {
            let mut is_on = old != 0.0;
            let toggle = ui.checkbox(&mut is_on, "").accessible_name(&name).on_hover_text(about);
            ui.add_space(width + 72.0 - toggle.rect.width());
            value = f32::from(is_on);
        } else {
            ui.spacing_mut().slider_width = width;
            let slider = Slider::new(&mut value, low..=high)
                .show_value(false)
                .clamping(SliderClamping::Never)
                .max_decimals(if parameter.unit.is_whole() { 0 } else { 2 });
            let track = widgets::slim_slider(ui, slider).accessible_name(&name);
            widgets::slider_handle(ui, &track, value, low..=high);
            if track.changed() {
                value = value.clamp(low.min(old), high.max(old));
            }
            let rail = track.rect.shrink2(vec2(track.rect.height() / 2.5, 0.0));
            let x_of = |value: f32| egui::remap_clamp(value, low..=high, rail.x_range());
            for (from, to) in flickering {
                ui.painter().rect_filled(
                    Rect::from_x_y_ranges(
                        x_of(*from)..=x_of(*to).max(x_of(*from) + 2.0),
                        rail.max.y - 0.5..=rail.max.y + 2.5,
                    ),
                    1,
                    palette.error,
                );
            }
            is_active = track.dragged() || track.has_focus();
            track.on_hover_text(format!(
                "{about}{}",
                if flickering.is_empty() { "" } else { "\nIt flickers at the values that are underlined." }
            ));
            let step = if parameter.unit.is_whole() { 0.1 } else { (high - low) / 400.0 };
            let entry = widgets::number_box(ui, &mut value, parameter.unit, step, &format!("{name}, typed"));
            value = if entry.dragged() { value.max(low.min(old)) } else { value };
            entry.on_hover_text("Click to type a value. It may lie beyond the slider");
        }
        if old != original
            && widgets::icon_button(
                ui,
                Icon::Restart,
                &format!("Reset {name} (to {})", parameter.unit.show(original)),
                false,
            )
            .clicked()
        {
            value = original;
        }
    };
    let row = ui.push_id(&parameter.name, |ui| ui.horizontal(contents).response).inner;
    if value != old {
        commands.send(Change::Value { knob: knob.clone(), value, for_all });
    }
    is_active || ui.rect_contains_pointer(row.rect)
}
