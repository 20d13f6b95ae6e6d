//! The list of chasers.

use crate::ui::app::App;
use crate::ui::theme::Palette;
use crate::ui::widgets;
use egui::{Align2, Button, FontId, ScrollArea, Ui, vec2};

const ROW: f32 = 22.0;

pub fn show(ui: &mut Ui, app: &mut App) {
    let (session, palette) = (&mut app.session, Palette::of(ui));
    let world = &session.playback.world;
    widgets::heading(ui, "Cast");
    if world.chasers.is_empty() {
        widgets::note(ui, "There is no chaser yet. Place one in the Level view.");
    }
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().id_salt("cast").max_height(5.5 * ROW).show_rows(
            ui,
            ROW,
            world.chasers.len(),
            |ui, rows| {
                for index in rows {
                    let chaser = &world.chasers[index];
                    let machine = &world.setup.machines[index];
                    let name = &world.setup.stage.chasers[index].name;
                    let row = ui
                        .add_sized([ui.available_width(), ROW], Button::selectable(session.selected == Some(index), ""))
                        .accessible_name(format!("Select {name}"));
                    let painter = ui.painter();
                    let font = FontId::proportional(13.0);
                    let colour = palette.state(machine, chaser.memory.state);
                    let state = if chaser.is_down { "down" } else { machine.state_name(chaser.memory.state) };
                    let state = painter.text(
                        row.rect.right_center() - vec2(8.0, 0.0),
                        Align2::RIGHT_CENTER,
                        state,
                        font.clone(),
                        palette.text,
                    );
                    painter.circle_filled(row.rect.left_center() + vec2(12.0, 0.0), 5.0, colour);
                    painter.with_clip_rect(row.rect.with_max_x(state.min.x - 6.0)).text(
                        row.rect.left_center() + vec2(24.0, 0.0),
                        Align2::LEFT_CENTER,
                        name,
                        font,
                        palette.strong,
                    );
                    if row.on_hover_text("Show its overlays, values and reasons (C selects the next)").clicked() {
                        session.selected = Some(index);
                    }
                }
            },
        );
    });
}
