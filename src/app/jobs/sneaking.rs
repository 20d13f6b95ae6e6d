//! The question of sneaking, asked again whenever the stage changes.

use crate::analysis::sneak::Sneak;
use crate::app::document::Document;
use crate::app::task::{Latest, Waker};
use crate::picture::watch::{Watch, WatchMap};
use crate::support::error::Result;
use crate::support::job::Job;
use std::time::{Duration, Instant};

/// During a drag, an answer that is this young is left to finish. Cancelling each would show none until the drag ends.
const PATIENCE: Duration = Duration::from_millis(400);

#[derive(Default)]
pub struct Sneaking {
    pub is_asked: bool,
    pub map: WatchMap,
    /// The revision of the stage that was last asked about, and when.
    asked: Option<(u64, Instant)>,
    own_seed: Latest<u64, Result<Sneak>>,
    sampled: Latest<u64, Result<Sneak>>,
}

impl Sneaking {
    pub fn update(&mut self, document: &Document, wake: &Waker) {
        if !self.is_asked && self.map == WatchMap::None {
            *self = Self::default();
            return;
        }
        let is_young = |(_, began): &(u64, Instant)| self.own_seed.job().is_some() && began.elapsed() < PATIENCE;
        let kept = self.asked.filter(|asked| asked.0 == document.revision || is_young(asked));
        let (revision, _) = *self.asked.insert(kept.unwrap_or((document.revision, Instant::now())));
        self.own_seed.ask(revision, wake, |_| {
            let setup = document.setup().clone();
            move |job: &Job| Sneak::ask(&setup, job)
        });
        if revision != document.revision && self.own_seed.job().is_none() {
            wake();
        }
        match &self.own_seed.answer {
            Some(Ok(sneak)) if self.is_asked && revision == document.revision && self.own_seed.job().is_none() => {
                self.sampled.ask(revision, wake, |_| {
                    let sneak = sneak.clone();
                    move |job: &Job| sneak.sampled(job)
                });
            }
            _ => self.sampled = Latest::default(),
        }
    }

    /// The last one stands while the next is worked out.
    pub fn answer(&self) -> Option<&Sneak> {
        self.sampled.answer.iter().chain(&self.own_seed.answer).flatten().next()
    }

    pub fn watch(&self) -> Option<Watch<'_>> {
        let sneak = self.answer()?;
        Some(Watch { sneak, map: self.map, shows_answer: self.is_asked && Sneak::check(&sneak.setup.stage).is_ok() })
    }

    pub fn is_outdated(&self) -> bool {
        self.own_seed.job().is_some()
    }

    pub fn is_working(&self) -> bool {
        self.is_outdated() || self.sampled.job().is_some()
    }
}
