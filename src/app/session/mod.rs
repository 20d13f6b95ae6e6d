//! The state behind one window. Panels call its methods, and it is tested with no window at all.

pub mod balance;
mod disk;
pub mod document;
mod edits;
pub mod insight;
mod kept_results;

mod notices;
mod opening;
pub mod playback;
mod questions;
mod recovery;

mod saving;

pub mod settings;
mod sync;
mod task;

pub use notices::{Notice, NoticeKind};
pub use opening::Import;
pub use questions::{Intent, Question};
pub use task::Waker;

use crate::analysis::probe::Probe;
use crate::analysis::{Cause, Finding};
use crate::formats::load::Loaded;
use crate::run::Run;
use crate::support::error::Result;
use crate::world::sim::{Input, Setup, Steer};
use crate::world::stage::Stage;
use balance::Balance;
use document::Document;
use insight::Insight;
use playback::Playback;
use settings::Settings;
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub struct Session {
    pub document: Document,
    pub playback: Playback,
    pub insight: Insight,
    pub balance: Balance,
    pub settings: Settings,
    /// A chaser, if the stage has any.
    pub selected: Option<usize>,
    /// The finding that is open, by its chaser and cause.
    pub focus: Option<(Option<usize>, Cause)>,
    pub detour: Option<Detour>,
    pub notices: Vec<Notice>,
    pub question: Option<Question>,
    pub import: Option<Import>,
    sync: Option<sync::Sync>,
    /// A chaser's own values under a preset that it has left, by its name and that preset's key.
    shelved_values: BTreeMap<(String, String), BTreeMap<String, f32>>,
    pub should_close: bool,
    /// Goes up each time that another stage is opened.
    pub openings: u64,
    /// Where settings and recovery files are kept. With none, nothing is.
    home: Option<PathBuf>,
    recovery: recovery::Recovery,
    watcher: disk::Watcher,
    /// What the open files held when they were last read or written.
    on_disk: Option<Stage>,
    wake: Waker,
}

/// A run that is shown in place of the stage's own, and changes nothing in it.
#[derive(Clone)]
pub enum Detour {
    /// A made-up player against one chaser.
    Probe(usize, Probe),
    /// A round that was measured with other values, under its result's name.
    Replay(String, Arc<Setup>),
}

impl Session {
    pub fn new(loaded: Loaded, home: Option<PathBuf>, wake: Waker) -> Result<Self> {
        let warnings = loaded.warnings.clone();
        let document = Document::new(loaded)?;
        let mut session = Self {
            playback: Playback::new(Run::new(document.setup().clone())),
            insight: Insight::default(),
            balance: Balance::default(),
            settings: Settings::default(),
            selected: None,
            focus: None,
            detour: None,
            notices: Vec::new(),
            question: None,
            import: None,
            sync: None,
            shelved_values: BTreeMap::new(),
            should_close: false,
            openings: 0,
            recovery: recovery::Recovery::new(home.as_deref()),
            watcher: disk::Watcher::new(wake.clone()),
            on_disk: None,
            document,
            home,
            wake,
        };
        session.load_settings();
        if let Some(path) = session.document.path.clone() {
            session.settings.remember(&path);
            session.settings.note_stage(path);
        }
        session.after_opening(&warnings);
        session.question = session.recovery.orphan().map(Question::Recover);
        Ok(session)
    }

    pub fn stage(&self) -> &Stage {
        self.document.stage()
    }

    /// Lets `elapsed` seconds pass. Returns how soon it wants to be called again, apart from playing on.
    pub fn update(&mut self, elapsed: f64) -> Option<Duration> {
        self.playback.update(elapsed);
        if let Some(reason) = self.playback.take_message() {
            self.say(reason);
        }
        if self.watcher.has_news() {
            self.check_disk();
        }
        self.take_finished_measurement();
        let focus = self.open_finding().and(self.focus);
        self.insight.update(&self.document, &self.playback, self.selected, focus, &self.wake);
        self.keep_in_sync();
        let backup_due = self.recovery.keep(&self.document);
        let backup_due = self.report(backup_due).flatten();
        let fading = self.fade_notices();
        let progress =
            (self.balance.job().is_some() || self.insight.search_job().is_some()).then_some(Duration::from_millis(100));
        self.playback
            .is_busy()
            .then_some(Duration::ZERO)
            .into_iter()
            .chain(progress)
            .chain(backup_due)
            .chain(fading)
            .min()
    }

    /// The document, or the probe of it that is on show.
    fn shown_setup(&self) -> Result<Arc<Setup>> {
        let Some(Detour::Probe(chaser, probe)) = self.detour else { return Ok(self.document.setup().clone()) };
        let mut stage = probe.applied_to(&self.stage().with_only(chaser));
        // The others stay in the cast, so that every index holds, and cannot end the round.
        let alone = stage.chasers.remove(0);
        (stage.chasers, stage.presets) = (self.stage().chasers.clone(), self.stage().presets.clone());
        stage.chasers[chaser] = alone;
        stage.round.catch = f32::from(stage.chasers.len() == 1);
        stage.keep_on_map();
        self.document.setup().varied(stage)
    }

    pub fn restart(&mut self) {
        self.detour = None;
        self.playback.restart(self.document.setup().clone());
    }

    /// Starts the round again with the player in the person's hands, and waits for their first move.
    pub fn play_again(&mut self) {
        self.restart();
        self.playback.steer(Input { steer: Steer::Keys(0, 0), ..Input::default() }, true);
        self.playback.pause();
    }

    pub fn play_probe(&mut self, chaser: usize, probe: Probe) {
        self.detour = Some(Detour::Probe(chaser, probe)).filter(|_| chaser < self.stage().chasers.len());
        let setup = self.shown_setup();
        if let Some(setup) = self.report(setup) {
            self.playback.ghost = None;
            self.playback.show(Run::new(setup));
        }
    }

    /// The finding that is open. One that was cured opens again if it comes back, as it does on undo.
    pub fn open_finding(&self) -> Option<&Finding> {
        self.insight.findings.iter().find(|finding| self.focus == Some((finding.chaser, finding.cause)))
    }

    /// Opens a finding, paused on its first bad tick.
    pub fn go_to(&mut self, finding: &Finding) {
        self.focus = Some((finding.chaser, finding.cause));
        self.selected = finding.chaser.or(self.selected);
        if let Some((chaser, probe)) = finding.chaser.zip(finding.probe) {
            self.play_probe(chaser, probe);
        }
        self.playback.pause();
        if let Some((tick, _)) = finding.first {
            self.playback.seek(tick);
        }
    }
}
