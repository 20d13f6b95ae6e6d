//! The keys that move a view.

use egui::{Key, Ui, vec2};

/// This frame's presses of the arrow keys, right and down.
pub fn arrow_presses(ui: &Ui) -> egui::Vec2 {
    let count = |key: Key| ui.input(|input| input.num_presses(key)) as f32;
    vec2(count(Key::ArrowRight) - count(Key::ArrowLeft), count(Key::ArrowDown) - count(Key::ArrowUp))
}
