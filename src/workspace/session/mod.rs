//! The state behind one window. Panels call its methods, and it is tested with no window at all.

pub mod balance;
mod disk;
pub mod document;
mod files;
pub mod insight;
pub mod level_edit;
pub mod playback;
mod recovery;
pub mod rule_edit;
pub mod settings;
mod task;

pub use files::{Import, Intent, Question};
pub use task::Waker;

use crate::analysis::cures::Cure;
use crate::analysis::probe::Probe;
use crate::analysis::{Cause, Finding};
use crate::export;
use crate::preset::Preset;
use crate::run::Run;
use crate::sim::Setup;
use crate::stage::load::Loaded;
use crate::stage::{Knob, Stage};
use crate::support::error::Result;
use crate::support::words::{spaced, unused_name};
use balance::Balance;
use document::Document;
use insight::Insight;
use playback::Playback;
use settings::Settings;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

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
    /// The made-up run being shown in place of the stage's own.
    pub probe: Option<(usize, Probe)>,
    pub notices: Vec<Notice>,
    pub question: Option<Question>,
    pub import: Option<Import>,
    /// A preset, and the JSON file that is rewritten whenever its values change.
    pub sync: Option<(usize, PathBuf)>,
    pub should_close: bool,
    /// Goes up each time that another stage is opened.
    pub openings: u64,
    /// Where settings and recovery files are kept. With none, nothing is.
    home: Option<PathBuf>,
    recovery: recovery::Recovery,
    watcher: disk::Watcher,
    /// What the open files held when they were last read or written.
    on_disk: Option<Stage>,
    synced: String,
    wake: Waker,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    /// A problem stays until it is dismissed.
    pub is_problem: bool,
    pub since: Instant,
}

const NOTICE_TIME: Duration = Duration::from_secs(5);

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
            probe: None,
            notices: Vec::new(),
            question: None,
            import: None,
            sync: None,
            should_close: false,
            openings: 0,
            recovery: recovery::Recovery::new(home.as_deref()),
            watcher: disk::Watcher::new(wake.clone()),
            synced: String::new(),
            on_disk: None,
            document,
            home,
            wake,
        };
        session.load_settings();
        session.after_opening(&warnings);
        session.question = session.recovery.orphan().map(Question::Recover);
        Ok(session)
    }

    pub fn stage(&self) -> &Stage {
        self.document.stage()
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notices.retain(|notice| notice.is_problem);
        self.notices.push(Notice { text: text.into(), is_problem: false, since: Instant::now() });
    }

    pub fn complain(&mut self, text: impl ToString) {
        let text = text.to_string();
        self.notices.retain(|notice| notice.text != text);
        self.notices.drain(..self.notices.len().saturating_sub(2));
        self.notices.push(Notice { text, is_problem: true, since: Instant::now() });
    }

    /// Shows the error, if there is one.
    pub fn report<T>(&mut self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.complain(error)).ok()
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
        let finished = self.balance.poll();
        self.report(finished);
        let focus = self.open_finding().and(self.focus);
        self.insight.update(&self.document, &self.playback, self.selected, focus, &self.wake);
        self.keep_in_sync();
        let backup_due = self.recovery.keep(&self.document);
        let backup_due = self.report(backup_due).flatten();
        self.notices.retain(|notice| notice.is_problem || notice.since.elapsed() < NOTICE_TIME);
        let fading = self
            .notices
            .iter()
            .filter(|notice| !notice.is_problem)
            .map(|notice| NOTICE_TIME.saturating_sub(notice.since.elapsed()));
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

    /// Changes the stage as one step of undo. Edits with the same label merge until [`Document::end_gesture`].
    pub fn try_edit(&mut self, label: &str, change: impl FnOnce(&mut Stage) -> Result<()>) -> Result<()> {
        let old = self.stage().clone();
        self.document.edit(label, change)?;
        self.follow_document(&old);
        Ok(())
    }

    pub fn edit(&mut self, label: &str, change: impl FnOnce(&mut Stage) -> Result<()>) {
        let result = self.try_edit(label, change);
        self.report(result);
    }

    pub fn undo(&mut self) {
        let old = self.stage().clone();
        if let Some(label) = self.document.undo() {
            self.follow_document(&old);
            self.say(format!("Undid: {label}"));
        }
    }

    pub fn redo(&mut self) {
        let old = self.stage().clone();
        if let Some(label) = self.document.redo() {
            self.follow_document(&old);
            self.say(format!("Redid: {label}"));
        }
    }

    /// Brings the run into line with the document, which was `old`.
    fn follow_document(&mut self, old: &Stage) {
        if self.stage() == old {
            return;
        }
        let count = self.stage().chasers.len();
        self.selected = count.checked_sub(1).map(|last| self.selected.unwrap_or(0).min(last));
        if count != old.chasers.len() {
            self.probe = None;
            self.focus = None;
            self.sync = None;
        }
        let changed = self.stage().changed_values(old).filter(|_| self.probe.is_none());
        let result = self.shown_setup().and_then(|setup| self.playback.follow(setup, changed));
        self.report(result);
    }

    /// What is being run: the document, or a probe of it.
    fn shown_setup(&self) -> Result<Arc<Setup>> {
        let Some((chaser, probe)) = self.probe else { return Ok(self.document.setup().clone()) };
        let mut stage = probe.applied_to(&self.stage().with_only(chaser));
        // The others stay in the cast, so that every index holds, and cannot end the round.
        let alone = stage.chasers.remove(0);
        (stage.chasers, stage.presets) = (self.stage().chasers.clone(), self.stage().presets.clone());
        stage.chasers[chaser] = alone;
        stage.round.catch = f32::from(stage.chasers.len() == 1);
        stage.keep_on_map();
        self.document.setup().varied(stage)
    }

    /// With `for_all`, a chaser's value is set in its preset, for every chaser that shares it.
    pub fn set_value(&mut self, knob: &Knob, value: f32, for_all: bool) {
        let name = self.stage().parameter(knob).map(|parameter| spaced(&parameter.name)).unwrap_or_default();
        self.edit(&format!("Change {name}"), |stage| match knob {
            Knob::Chaser(chaser, name) if for_all && *chaser < stage.chasers.len() => {
                stage.set_shared(&stage.chasers[*chaser].preset.clone(), name, value)
            }
            _ => stage.set(knob, value),
        });
    }

    pub fn restart(&mut self) {
        self.probe = None;
        self.playback.restart(self.document.setup().clone());
    }

    /// A seed is part of the stage, but too slight to ask about before closing.
    pub fn reseed(&mut self) {
        self.edit("New seed", |stage| {
            stage.seed = stage.seed.wrapping_add(1);
            Ok(())
        });
        self.document.end_gesture();
        self.restart();
    }

    pub fn play_probe(&mut self, chaser: usize, probe: Probe) {
        self.probe = Some((chaser, probe)).filter(|_| chaser < self.stage().chasers.len());
        let setup = self.shown_setup();
        if let Some(setup) = self.report(setup) {
            self.playback.ghost = None;
            self.playback.restart(setup);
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

    /// Values go to the chaser, or its preset if nobody else has it. New rules go to the preset, and so to all who do.
    pub fn apply_cure(&mut self, chaser: usize, cure: &Cure) {
        self.playback.pause();
        let timed = std::mem::take(&mut self.playback.edits_from_cursor);
        self.edit(&cure.title, |stage| {
            let Some(key) = stage.chasers.get(chaser).map(|chaser| chaser.preset.clone()) else { return Ok(()) };
            let old = stage.preset_of(chaser).clone();
            let tuned = stage.tuned_preset(chaser);
            let mut preset = cure.preset.clone();
            for parameter in &mut preset.params {
                parameter.value = old.parameter(&parameter.name).map_or(parameter.value, |old| old.value);
            }
            stage.replace_preset(&key, preset);
            let alike: Vec<usize> =
                (0..stage.chasers.len()).filter(|other| stage.chasers[*other].preset == key).collect();
            for parameter in cure
                .preset
                .params
                .iter()
                .filter(|new| tuned.parameter(&new.name).is_some_and(|old| old.value != new.value))
            {
                let value_of = |chaser: usize| stage.value(&Knob::Chaser(chaser, parameter.name.clone()));
                if alike.iter().all(|other| value_of(*other) == value_of(chaser)) {
                    stage.set_shared(&key, &parameter.name, parameter.value)?;
                } else {
                    stage.set(&Knob::Chaser(chaser, parameter.name.clone()), parameter.value)?;
                }
            }
            Ok(())
        });
        self.playback.edits_from_cursor = timed;
        self.document.end_gesture();
        self.say(format!("Applied: {}. Undo takes it back.", cure.title));
    }

    /// Gives a chaser a preset. Returns the name that it goes by in the stage.
    pub fn give_preset(&mut self, chaser: usize, name: &str, preset: Preset) -> String {
        let key = unused_name(name, |key| self.stage().presets.get(key).is_some_and(|known| **known != preset));
        self.document.note_original(&key, &preset);
        self.edit(&format!("Use the preset {}", preset.name), |stage| {
            if chaser < stage.chasers.len() {
                stage.give_preset(chaser, &key, Arc::new(preset));
            }
            Ok(())
        });
        self.document.end_gesture();
        key
    }

    fn keep_in_sync(&mut self) {
        let Some((chaser, path)) = &self.sync else { return self.synced.clear() };
        let json = export::to_json(&self.stage().tuned_preset(*chaser));
        if json != self.synced {
            let written = crate::support::files::write(path, &json);
            self.synced = json;
            if self.report(written).is_none() {
                self.sync = None;
            }
        }
    }
}
