//! Compares the run on show with a pinned ghost, or with the recording that it came from.

use super::Playback;
use crate::analysis::monitor::Watch;
use crate::run::recording::Recording;
use crate::run::{Run, Timeline};
use crate::world::sim::World;

pub struct Ghost {
    /// The cure that it shows, or the last edit before it was pinned.
    pub label: String,
    pub timeline: Timeline<Watch>,
    pub world: World,
    /// The first tick at which the run on show differs.
    pub parts_at: Option<u32>,
    /// False for a copy of the run on show, which ends where that had been played to.
    is_growing: bool,
}

impl Playback {
    pub fn pin_ghost(&mut self, label: &str) {
        self.ghost = Some(Ghost {
            label: label.to_owned(),
            timeline: self.timeline.clone(),
            world: self.world.clone(),
            parts_at: None,
            is_growing: false,
        });
    }

    /// Pins a run that is still to be played.
    pub fn pin_ghost_of(&mut self, label: &str, run: Run) {
        let timeline = Timeline::new(run);
        let world = timeline.head().clone();
        self.ghost = Some(Ghost { label: label.to_owned(), timeline, world, parts_at: None, is_growing: true });
    }

    pub(super) fn is_ghost_behind(&self) -> bool {
        let is_behind = |ghost: &Ghost| !ghost.timeline.is_finished() && ghost.timeline.head().tick < self.horizon();
        self.ghost.as_ref().is_some_and(|ghost| ghost.is_growing && is_behind(ghost))
    }

    pub(super) fn compare(&mut self) {
        if let Some(ghost) = &mut self.ghost {
            let tick = ghost.timeline.run().tick_at(self.world.time);
            if ghost.world.tick != tick.min(ghost.timeline.head().tick) {
                ghost.timeline.move_to(&mut ghost.world, tick);
            }
            let first_byte =
                self.timeline.checks.iter().zip(&ghost.timeline.checks).position(|(own, other)| own != other);
            let is_known =
                first_byte.zip(ghost.parts_at).is_some_and(|(byte, known)| (known..known + 3).contains(&(byte as u32)));
            if !is_known {
                ghost.parts_at = first_byte.and_then(|_| self.timeline.parts_from(&ghost.timeline));
            }
        }
        let is_played = |recording: &mut Recording| {
            self.timeline.is_finished() || self.timeline.head().tick >= recording.last_tick()
        };
        if let Some(recording) = self.expected.take_if(is_played) {
            let differs =
                self.timeline.checks.iter().zip(&recording.checks).position(|(own, recorded)| own != recorded);
            let end = self.timeline.world_at(recording.last_tick());
            self.mismatch = differs.map(|tick| tick as u32).or((!recording.matches(&end)).then_some(end.tick));
            self.message =
                self.mismatch.is_none().then(|| "The playback matches the recording on every tick.".to_owned());
        }
    }
}
