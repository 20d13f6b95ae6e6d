//! Progress and cancelling, shared between long work and whoever waits for it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};

#[derive(Debug, Default)]
pub struct Job {
    done: AtomicUsize,
    total: AtomicUsize,
    is_cancelled: AtomicBool,
}

impl Job {
    /// Says that at least this much work is still to come.
    pub fn expect(&self, more: usize) {
        self.total.fetch_max(self.done.load(Relaxed) + more, Relaxed);
    }

    pub fn finish_one(&self) {
        self.done.fetch_add(1, Relaxed);
    }

    /// From 0 to 1.
    pub fn share_done(&self) -> f32 {
        (self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32).min(1.0)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }
}
