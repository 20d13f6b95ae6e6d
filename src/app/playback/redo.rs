//! Plays a changed run again in the background, while the old one stays on show.

use crate::analysis::monitor::Monitor;
use crate::app::task::{Task, Waker};
use crate::run::{Run, Timeline};
use crate::world::sim::World;
use std::time::{Duration, Instant};

/// A redo that takes longer than this is shown as soon as it has reached the cursor.
const PATIENCE: Duration = Duration::from_millis(120);

/// Dropping it stops the work.
pub(super) struct Redo {
    pub run: Run,
    /// When the first of a string of edits was made.
    pub began: Instant,
    pub task: Task<Timeline<Monitor>>,
}

impl Redo {
    /// Plays as far as `horizon`, or at least to `cursor`.
    pub fn start(run: Run, cursor: u32, horizon: u32, began: Instant, wake: &Waker) -> Self {
        let own = run.clone();
        let task = Task::start(wake, move |job| {
            let mut timeline = Timeline::new(own);
            extend(&mut timeline, cursor, || job.is_cancelled());
            extend(&mut timeline, horizon, || job.is_cancelled() || began.elapsed() > PATIENCE);
            timeline
        });
        Self { run, began, task }
    }
}

/// Plays towards the tick `to` for a while, and hands the timeline back.
pub(super) fn play_further(mut timeline: Timeline<Monitor>, to: u32, wake: &Waker) -> Task<Timeline<Monitor>> {
    let began = Instant::now();
    Task::start(wake, move |job| {
        extend(&mut timeline, to, || job.is_cancelled() || began.elapsed() > PATIENCE);
        timeline
    })
}

/// The worlds at the tick before `to`, and at `to`.
pub(super) fn play_to(run: Run, mut world: World, to: u32, wake: &Waker) -> Task<[World; 2]> {
    Task::start(wake, move |job| {
        while world.tick + 1 < to && !job.is_cancelled() {
            run.step(&mut world);
        }
        let previous = world.clone();
        if world.tick < to {
            run.step(&mut world);
        }
        [previous, world]
    })
}

/// Plays on to the tick `to`, a few ticks at a time, until `should_stop`.
pub(super) fn extend(timeline: &mut Timeline<Monitor>, to: u32, should_stop: impl Fn() -> bool) {
    let stride = (256 / (timeline.lanes.len() as u32 + 1)).max(1);
    while timeline.head().tick < timeline.within_reach(to) && !timeline.is_finished() {
        timeline.extend_to(to.min(timeline.head().tick + stride));
        if should_stop() {
            break;
        }
    }
}
