//! A pinned run, shown beside the next one to compare with.

use crate::analysis::monitor::Monitor;
use crate::run::{Run, Timeline};
use crate::world::sim::World;

pub struct Ghost {
    /// The cure that it shows, or the last edit before it was pinned.
    pub label: String,
    pub timeline: Timeline<Monitor>,
    pub world: World,
    /// The first tick at which the run on show differs.
    pub parts_at: Option<u32>,
    /// False for a copy of the run on show, which ends where that had been played to.
    is_growing: bool,
}

impl Ghost {
    /// A copy of a run, as far as that has been played.
    pub(super) fn copy_of(label: &str, timeline: &Timeline<Monitor>, world: &World) -> Self {
        Self {
            label: label.to_owned(),
            timeline: timeline.clone(),
            world: world.clone(),
            parts_at: None,
            is_growing: false,
        }
    }

    /// A run that is still to be played.
    pub fn of(label: &str, run: Run) -> Self {
        let timeline = Timeline::new(run);
        Self { label: label.to_owned(), world: timeline.head().clone(), timeline, parts_at: None, is_growing: true }
    }

    pub(super) fn is_behind(&self, tick: u32) -> bool {
        self.is_growing && !self.timeline.is_finished() && self.timeline.head().tick < tick
    }

    /// Goes to `time`, and finds where `other` parts from it.
    pub(super) fn keep_up_with(&mut self, other: &Timeline<Monitor>, time: f64) {
        let tick = self.timeline.run().tick_at(time);
        if self.world.tick != tick.min(self.timeline.head().tick) {
            self.timeline.move_to(&mut self.world, tick);
        }
        let first_byte = other.checks.iter().zip(&self.timeline.checks).position(|(one, other)| one != other);
        let is_known =
            first_byte.zip(self.parts_at).is_some_and(|(byte, known)| (known..known + 3).contains(&(byte as u32)));
        if !is_known {
            self.parts_at = first_byte.and_then(|_| other.parts_from(&self.timeline));
        }
    }
}
