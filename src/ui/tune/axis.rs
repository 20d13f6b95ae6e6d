//! How far the time axis is zoomed.

use crate::app::playback::Playback;

/// For the lanes' names and the plot's scale.
pub const GUTTER: f32 = 104.0;

const FEWEST_TICKS: f64 = 6.0;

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

#[derive(Default)]
pub struct Zoom {
    /// In ticks. With none, the whole round is shown.
    zoomed: Option<(f64, f64)>,
}

impl Zoom {
    pub fn range(&self, playback: &Playback) -> (f64, f64) {
        self.zoomed.unwrap_or((0.0, whole(playback)))
    }

    pub fn show_span(&mut self, playback: &Playback, first: f64, width: f64) {
        let (whole, width) = (whole(playback), width.max(FEWEST_TICKS));
        let first = first.min(whole - width).max(0.0);
        self.zoomed = (width < whole).then_some((first, first + width));
    }

    /// Keeps the tick `around` where it is.
    pub fn scale(&mut self, playback: &Playback, around: f64, factor: f64) {
        let (first, last) = self.range(playback);
        let width = ((last - first) / factor).max(FEWEST_TICKS);
        self.show_span(playback, around - (around - first) * width / (last - first), width);
    }
}
