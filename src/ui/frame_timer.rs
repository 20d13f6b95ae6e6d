//! Times frames of the window with no display, for the benchmarks.

use super::app::App;
use crate::app::session::Session;
use std::time::{Duration, Instant};

/// The median cost of laying out and tessellating a frame at 1920 by 1080, while the run plays.
pub fn frame_cost(session: Session) -> Duration {
    let context = egui::Context::default();
    let mut app = App::new(session);
    let frame = |index: u32| {
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, egui::vec2(1920.0, 1080.0)));
        let start = Instant::now();
        let mut output = context
            .run_ui(egui::RawInput { screen_rect, time: Some(f64::from(index) / 60.0), ..Default::default() }, |ui| {
                app.frame(ui)
            });
        output.textures_delta.clear();
        std::hint::black_box(context.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed()
    };
    let mut costs: Vec<Duration> = (0..240).map(frame).collect();
    costs.sort();
    costs[costs.len() / 2]
}
