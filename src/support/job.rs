//! Progress and cancelling, shared between long work and whoever waits for it.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

#[derive(Debug, Default)]
pub struct Job {
    progress: Mutex<Progress>,
    is_cancelled: AtomicBool,
    due: OnceLock<Instant>,
}

#[derive(Debug, Default)]
struct Progress {
    share_done: f64,
    /// The share that lies beyond the part under way.
    share_of_later_parts: f64,
    /// Of the part under way. They divide what is left of its share, so more work slows the bar and never sets it
    /// back.
    units_left: usize,
    part: Option<String>,
}

impl Job {
    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts one of `count` equal parts, counted from 0.
    pub fn begin_part(&self, name: &str, index: usize, count: usize) {
        let mut progress = self.progress();
        *progress = Progress {
            share_done: progress.share_done.max(index as f64 / count as f64),
            share_of_later_parts: (count - index - 1) as f64 / count as f64,
            units_left: 0,
            part: Some(name.to_owned()),
        };
    }

    /// Says that at least this much work is still to come.
    pub fn expect(&self, units: usize) {
        let mut progress = self.progress();
        progress.units_left = progress.units_left.max(units);
    }

    pub fn finish_one(&self) {
        let mut progress = self.progress();
        let share_left = (1.0 - progress.share_of_later_parts - progress.share_done).max(0.0);
        progress.share_done += share_left / progress.units_left.max(1) as f64;
        progress.units_left = progress.units_left.saturating_sub(1);
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        self.progress().share_done as f32
    }

    pub fn part(&self) -> Option<String> {
        self.progress().part.clone()
    }

    /// Asks a search to make do with its best answer once that long has passed.
    pub fn make_due_in(&self, patience: Duration) {
        self.due.get_or_init(|| Instant::now() + patience);
    }

    pub fn is_overdue(&self) -> bool {
        self.due.get().is_some_and(|due| Instant::now() >= *due)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unforeseen_work_slows_the_bar_and_never_sets_it_back() {
        let job = Job::default();
        job.begin_part("second", 1, 2);
        job.expect(2);
        job.finish_one();
        job.expect(4);
        assert_eq!(job.share_done(), 0.75);
        job.finish_one();
        assert_eq!(job.share_done(), 0.8125);
    }
}
