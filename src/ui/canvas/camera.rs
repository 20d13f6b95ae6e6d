//! Which part of the stage is in view: fitting, following, zooming and panning.

use super::Canvas;
use crate::world::stage::Stage;
use egui::{Key, Rect, Response, Ui, vec2};
use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    pub centre: Vec2,
    /// Points a metre.
    pub zoom: f32,
}

const PAN_POINTS: f32 = 40.0;

fn to_metres(offset: egui::Vec2, zoom: f32) -> Vec2 {
    Vec2::new(offset.x, -offset.y) / zoom
}

/// This frame's presses of the arrow keys, right and down.
pub fn arrow_presses(ui: &Ui) -> egui::Vec2 {
    let count = |key: Key| ui.input(|input| input.num_presses(key)) as f32;
    vec2(count(Key::ArrowRight) - count(Key::ArrowLeft), count(Key::ArrowDown) - count(Key::ArrowUp))
}

impl Canvas {
    pub fn camera_for(&self, rect: Rect, stage: &Stage) -> Camera {
        self.camera.unwrap_or_else(|| {
            let (low, high) = stage.grid.bounds();
            let fitted_in = |room: Rect| {
                let zoom = (Vec2::new(room.width(), room.height()).max(Vec2::splat(20.0)) / (high - low)).min_element();
                Camera { centre: low.midpoint(high) - to_metres(room.center() - rect.center(), zoom), zoom }
            };
            let room = rect.shrink(10.0);
            let whole = fitted_in(room);
            let map = (high - low) * whole.zoom;
            let margins = (room.size() - vec2(map.x, map.y)) / 2.0;
            if margins.x >= self.corner.x || margins.y >= self.corner.y {
                return whole;
            }
            let beside = fitted_in(room.with_min_x(room.min.x + self.corner.x));
            let below = fitted_in(room.with_min_y(room.min.y + self.corner.y));
            if beside.zoom > below.zoom { beside } else { below }
        })
    }

    pub fn zoom_by(&mut self, factor: f32) {
        self.wanted_zoom = Some(factor);
    }

    /// Zooms with the wheel, and pans with Shift and the arrows, or with the drag if `drags`. Returns whether it panned.
    pub fn navigate(&mut self, ui: &Ui, response: &Response, stage: &Stage, drags: bool) -> bool {
        let mut camera = self.camera_for(response.rect, stage);
        let wheel = ui.input(|input| input.zoom_delta() * libm::expf(input.smooth_scroll_delta.y * 0.004));
        let by_wheel =
            response.hover_pos().filter(|_| wheel != 1.0).map(|pointer| (wheel, pointer - response.rect.center()));
        let zooming = self.wanted_zoom.take().map(|factor| (factor, egui::Vec2::ZERO)).or(by_wheel);
        if let Some((factor, offset)) = zooming {
            let zoom = (camera.zoom * factor).clamp(100.0 / stage.grid.size().max_element().max(1.0), 400.0);
            camera = Camera { centre: camera.centre + to_metres(offset, camera.zoom) - to_metres(offset, zoom), zoom };
        }
        let has_keys = response.has_focus() || ui.memory(|memory| memory.focused().is_none());
        let mut drag = if drags { response.drag_delta() } else { egui::Vec2::ZERO };
        if has_keys && ui.input(|input| input.modifiers.shift) {
            drag -= arrow_presses(ui) * PAN_POINTS;
        }
        if zooming.is_some() || drag != egui::Vec2::ZERO {
            let (low, high) = stage.grid.bounds();
            self.camera =
                Some(Camera { centre: (camera.centre - to_metres(drag, camera.zoom)).clamp(low, high), ..camera });
        }
        drag != egui::Vec2::ZERO
    }

    pub fn centre_on(&mut self, rect: Rect, stage: &Stage, centre: Vec2) {
        let fitted = self.camera_for(rect, stage).zoom;
        self.camera = Some(Camera {
            centre,
            zoom: if self.camera.is_some() { fitted } else { fitted.max(rect.height() / 30.0) },
        });
    }
}
