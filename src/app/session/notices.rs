//! What the window has to tell the user.

use super::Session;
use crate::support::error::Result;
use std::time::{Duration, Instant};

const NEWS_TIME: Duration = Duration::from_secs(5);
const MOST_NOTICES: usize = 3;

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub kind: NoticeKind,
    since: Instant,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoticeKind {
    /// Fades by itself.
    News,
    /// Stays until it is dismissed.
    Problem,
    /// Stays until it is dismissed, or the file is mended.
    BrokenFile,
}

impl Notice {
    pub fn is_problem(&self) -> bool {
        self.kind != NoticeKind::News
    }
}

impl Session {
    pub fn say(&mut self, text: impl Into<String>) {
        self.notices.retain(Notice::is_problem);
        self.notify(NoticeKind::News, text.into());
    }

    pub fn complain(&mut self, text: impl ToString) {
        self.notify(NoticeKind::Problem, text.to_string());
    }

    /// Shows the error, if there is one.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.complain(error)).ok()
    }

    pub(super) fn notify(&mut self, kind: NoticeKind, text: String) {
        self.notices.retain(|notice| notice.text != text);
        self.notices.push(Notice { text, kind, since: Instant::now() });
        self.notices.drain(..self.notices.len().saturating_sub(MOST_NOTICES));
    }

    /// Drops old news. Returns how long the rest has left.
    pub(super) fn fade_notices(&mut self) -> Option<Duration> {
        self.notices.retain(|notice| notice.is_problem() || notice.since.elapsed() < NEWS_TIME);
        let news = self.notices.iter().filter(|notice| !notice.is_problem());
        news.map(|notice| NEWS_TIME.saturating_sub(notice.since.elapsed())).min()
    }
}
