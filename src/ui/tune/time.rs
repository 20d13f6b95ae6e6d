//! The time axis that the lanes and the plots share: scrubbing, zooming and the cursor.

use super::{lanes, plots, transport};
use crate::app::session::playback::Playback;
use crate::ui::app::App;
use crate::ui::panel::{
    Side, {self},
};
use crate::ui::theme::Palette;
use crate::ui::widgets;
use egui::{PointerButton, Rangef, Rect, Response, Ui};

/// For the lanes' names and the plot's scale.
pub const GUTTER: f32 = 104.0;
const FEWEST_TICKS: f64 = 6.0;

#[derive(Default)]
pub struct State {
    /// In ticks. With none, the whole round is shown.
    zoomed: Option<(f64, f64)>,
    pub plot: plots::State,
    last_tick: u32,
}

/// Ticks to points, and back.
#[derive(Clone, Copy)]
pub struct Axis {
    pub ticks: (f64, f64),
    pub span: Rangef,
}

impl Axis {
    pub fn x(&self, tick: f64) -> f32 {
        self.span.min
            + ((tick - self.ticks.0) / (self.ticks.1 - self.ticks.0)).clamp(-1.0, 2.0) as f32 * self.span.span()
    }

    pub fn tick(&self, x: f32) -> f64 {
        self.ticks.0 + f64::from((x - self.span.min) / self.span.span().max(1.0)) * (self.ticks.1 - self.ticks.0)
    }
}

fn whole(playback: &Playback) -> f64 {
    let timeline = &playback.timeline;
    let head = playback.timeline.head();
    let own = if timeline.is_finished() {
        head.tick
    } else {
        playback.run().planned_ticks(head).min(head.tick.saturating_mul(2).max(playback.run().tick_at(100.0)))
    };
    f64::from(own.max(playback.ghost.as_ref().map_or(0, |ghost| ghost.timeline.head().tick))).max(FEWEST_TICKS)
}

impl State {
    pub fn range(&self, playback: &Playback) -> (f64, f64) {
        self.zoomed.unwrap_or((0.0, whole(playback)))
    }

    fn show_span(&mut self, playback: &Playback, first: f64, width: f64) {
        let (whole, width) = (whole(playback), width.max(FEWEST_TICKS));
        let first = first.min(whole - width).max(0.0);
        self.zoomed = (width < whole).then_some((first, first + width));
    }

    /// Keeps the tick `around` where it is.
    pub fn zoom(&mut self, playback: &Playback, around: f64, factor: f64) {
        let (first, last) = self.range(playback);
        let width = ((last - first) / factor).max(FEWEST_TICKS);
        self.show_span(playback, around - (around - first) * width / (last - first), width);
    }
}

pub fn panel(ui: &mut Ui, app: &mut App) {
    let height = ui.available_height();
    panel::show(ui, app, Side::Bottom, "time", [150.0, (height * 0.27).max(200.0), height * 0.7], |ui, app| {
        ui.horizontal(|ui| transport::show(ui, app));
        let rect = ui.available_rect_before_wrap();
        let state = &mut app.tune.time;
        let playback = &app.session.playback;
        let (first, last) = state.range(playback);
        let tick = playback.world.tick;
        if std::mem::replace(&mut state.last_tick, tick) != tick && !(first..=last).contains(&f64::from(tick)) {
            state.show_span(playback, f64::from(tick) - (last - first) * 0.2, last - first);
        }
        let axis = Axis { ticks: state.range(playback), span: Rangef::new(rect.min.x + GUTTER, rect.max.x - 6.0) };
        let lanes_end = lanes::show(ui, app, rect, axis);
        plots::show(ui, app, rect.with_min_y(lanes_end + 4.0), axis);
        let area = Rect::from_x_y_ranges(axis.span, rect.y_range());
        let response = widgets::surface(ui, area, "Timeline");
        scrub(ui, app, &response, axis);
        cursor(ui, &app.session.playback, area, axis);
    });
}

fn scrub(ui: &Ui, app: &mut App, response: &Response, axis: Axis) {
    let state = &mut app.tune.time;
    let playback = &mut app.session.playback;
    let width = axis.ticks.1 - axis.ticks.0;
    if let Some(pointer) = response.hover_pos() {
        let (scroll, pinch) = ui.input(|input| (input.smooth_scroll_delta, input.zoom_delta()));
        let factor = f64::from(pinch * libm::expf(scroll.y * 0.008));
        if factor != 1.0 {
            state.zoom(playback, axis.tick(pointer.x), factor);
        } else if scroll.x != 0.0 {
            state.show_span(playback, axis.tick(axis.span.min - scroll.x), width);
        }
    }
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let tick_at = |x: f32| axis.tick(x.clamp(axis.span.min, axis.span.max)).max(0.0) as u32;
    let origin = ui.input(|input| input.pointer.press_origin().filter(|_| input.modifiers.shift));
    if response.dragged_by(PointerButton::Secondary) || response.dragged_by(PointerButton::Middle) {
        state.show_span(playback, axis.tick(axis.span.min - response.drag_delta().x), width);
    } else if let Some(origin) = origin {
        playback.looped = Some((tick_at(origin.x.min(pointer.x)), tick_at(origin.x.max(pointer.x))))
            .filter(|(first, last)| first < last);
    } else if !ui.input(|input| input.modifiers.shift)
        && (response.clicked() || ui.input(|input| input.pointer.primary_down()))
    {
        playback.pause();
        let furthest = if playback.is_by_hand() { playback.timeline.head().tick } else { u32::MAX };
        playback.seek(tick_at(pointer.x).min(furthest));
    }
}

fn cursor(ui: &Ui, playback: &Playback, area: Rect, axis: Axis) {
    let painter = ui.painter_at(area.expand2(egui::vec2(5.0, 0.0)));
    let palette = Palette::of(ui);
    let between =
        |first: u32, last: u32| Rect::from_x_y_ranges(axis.x(first.into())..=axis.x(last.into()), area.y_range());
    if let Some((first, last)) = playback.looped {
        painter.rect(
            between(first, last),
            0,
            palette.accent.gamma_multiply(0.14),
            (1.0, palette.accent),
            egui::StrokeKind::Inside,
        );
    }
    if let Some(tick) = playback.ghost.as_ref().and_then(|ghost| ghost.parts_at) {
        let x = axis.x(tick.into());
        painter.extend(egui::Shape::dashed_line(
            &[egui::pos2(x, area.min.y), egui::pos2(x, area.max.y)],
            (1.2, palette.ghost),
            4.0,
            3.0,
        ));
    }
    let now = between(playback.world.tick, playback.world.tick + 1);
    painter.rect_filled(now, 0, palette.strong.gamma_multiply(0.12));
    painter.vline(now.min.x, area.y_range(), (1.4, palette.strong));
    let head = [(-4.5, 0.0), (4.5, 0.0), (0.0, 6.0)].map(|(x, y)| now.min + egui::vec2(x, y));
    painter.add(egui::Shape::convex_polygon(head.into(), palette.strong, egui::Stroke::NONE));
}
