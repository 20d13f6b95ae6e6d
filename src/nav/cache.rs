//! Answers kept by cell, within a budget of memory.

use rustc_hash::FxHashMap;
use std::sync::{Arc, PoisonError, RwLock};

#[derive(Debug)]
pub struct Cache<T> {
    budget: usize,
    kept: RwLock<Kept<T>>,
}

#[derive(Debug)]
struct Kept<T> {
    answers: FxHashMap<usize, Arc<[T]>>,
    bytes: usize,
}

impl<T> Cache<T> {
    pub fn new(budget: usize) -> Self {
        Self { budget, kept: RwLock::new(Kept { answers: FxHashMap::default(), bytes: 0 }) }
    }

    pub fn get(&self, cell: usize, work_out: impl FnOnce() -> Vec<T>) -> Arc<[T]> {
        if let Some(answer) = self.kept.read().unwrap_or_else(PoisonError::into_inner).answers.get(&cell) {
            return answer.clone();
        }
        let answer: Arc<[T]> = work_out().into();
        let mut kept = self.kept.write().unwrap_or_else(PoisonError::into_inner);
        // Starting afresh costs less than tracking what was used last, on every lookup.
        if kept.bytes > self.budget {
            kept.answers.clear();
            kept.bytes = 0;
        }
        kept.bytes += size_of_val(&*answer) + 64;
        kept.answers.insert(cell, answer.clone());
        answer
    }
}
