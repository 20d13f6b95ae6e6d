//! What the analyses say about the run on show, kept until what they were asked about changes.

use super::document::Document;
use super::playback::Playback;
use super::task::{Latest, Waker};
use crate::analysis::fix::{Cure, FaultyPreset};
use crate::analysis::overlay::thresholds::{Threshold, thresholds};
use crate::analysis::probe::{
    Search, {self},
};
use crate::analysis::verify::{
    Report, Stretches, level, {self},
};
use crate::analysis::{Cause, Finding, check};
use crate::rules::Machine;
use crate::support::job::Job;
use crate::world::sim::World;
use std::sync::Arc;

/// Differently tuned chasers whose rules are checked, besides the selected one.
const MOST_CHECKED: usize = 16;
const SPOTS: usize = 500;

/// One machine with one set of values.
pub struct Reading {
    machine: Arc<Machine>,
    values: Vec<f32>,
    radius: f32,
    pub thresholds: Vec<Threshold>,
    pub report: Option<Report>,
}

#[derive(Default)]
pub struct Insight {
    readings: Vec<Reading>,
    /// For each chaser at the cursor, its place in `readings`.
    reading_of: Vec<usize>,
    /// From the rules, the level, the run and the search, worst first.
    pub findings: Vec<Finding>,
    level: Option<(u64, Vec<Finding>)>,
    stretches: Latest<(u64, usize), (usize, Vec<Stretches>)>,
    cures: Latest<(u64, u64, usize, Cause), Vec<Cure>>,
    pub wants_search: bool,
    search: Latest<(u64, usize), (usize, Search)>,
}

impl Insight {
    /// `None` for the one frame in which a chaser's rules are newer than what was read of them.
    pub fn reading(&self, world: &World, chaser: usize) -> Option<&Reading> {
        self.readings
            .get(*self.reading_of.get(chaser)?)
            .filter(|reading| Arc::ptr_eq(&reading.machine, &world.setup.machines[chaser]))
    }

    /// Where on its slider a parameter of a chaser makes it flicker.
    pub fn flickering_stretches(&self, chaser: usize, parameter: usize) -> &[(f32, f32)] {
        let own = self.stretches.answer.as_ref().filter(|(owner, _)| *owner == chaser);
        own.and_then(|(_, stretches)| stretches.get(parameter)).map_or(&[], Vec::as_slice)
    }

    /// For the open finding. `None` while they are being worked out.
    pub fn cures(&self) -> Option<&[Cure]> {
        self.cures.answer.as_deref()
    }

    /// With the chaser that it is about.
    pub fn search(&self) -> Option<&(usize, Search)> {
        self.search.answer.as_ref()
    }

    pub fn search_job(&self) -> Option<&Job> {
        self.search.job()
    }

    pub fn is_working(&self) -> bool {
        self.stretches.job().is_some() || self.cures.job().is_some() || self.search.job().is_some()
    }

    pub(super) fn update(
        &mut self,
        document: &Document,
        playback: &Playback,
        selected: Option<usize>,
        focus: Option<(Option<usize>, Cause)>,
        wake: &Waker,
    ) {
        self.read(&playback.world, selected);
        let (setup, revision) = (document.setup(), document.revision);
        if let Some(chaser) = selected {
            self.stretches.ask((revision, chaser), wake, |_| {
                let setup = setup.clone();
                move |job: &Job| {
                    let values = setup.stage.tuned_preset(chaser).values();
                    (
                        chaser,
                        verify::flickering_stretches(
                            &setup.machines[chaser],
                            &values,
                            setup.stage.player.rules.radius,
                            job,
                        ),
                    )
                }
            });
        }
        match selected.filter(|_| self.wants_search) {
            Some(chaser) => self.search.ask((revision, chaser), wake, |answer| {
                *answer = None;
                let setup = setup.clone();
                move |job: &Job| (chaser, probe::search(&setup, chaser, SPOTS, job).unwrap_or_default())
            }),
            None => self.search = Latest::default(),
        }
        match focus {
            Some((Some(chaser), cause)) if cause.may_have_cure() && chaser < setup.machines.len() => {
                self.cures.ask((revision, playback.generation, chaser, cause), wake, |answer| {
                    *answer = None;
                    let preset = setup.stage.tuned_preset(chaser);
                    let mut run = playback.run().clone();
                    // Each cure is tried on the run, so a round of hours is cut to what has been played.
                    let mut stage = run.setup.stage.clone();
                    stage.round.seconds = stage.round.seconds.min(playback.timeline.head().time.max(30.0) as f32 + 1.0);
                    run.setup = run.setup.varied(stage).unwrap_or(run.setup);
                    move |job: &Job| {
                        FaultyPreset { preset: &preset, scene: Some((&run, chaser)), also: Some(cause) }
                            .cures(job)
                            .unwrap_or_default()
                    }
                });
            }
            _ => self.cures = Latest::default(),
        }
        if self.level.as_ref().is_none_or(|(known, _)| *known != revision) {
            self.level = Some((revision, level::misplaced(setup)));
        }
        self.gather(playback);
    }

    fn read(&mut self, world: &World, selected: Option<usize>) {
        let mut old = std::mem::take(&mut self.readings);
        let radius = world.tuning.player.radius;
        self.reading_of.clear();
        for (chaser, (machine, tuning)) in world.setup.machines.iter().zip(&world.tuning.chasers).enumerate() {
            let fits = |reading: &Reading| {
                Arc::ptr_eq(&reading.machine, machine) && reading.values == tuning.values && reading.radius == radius
            };
            let index = self.readings.iter().position(fits).unwrap_or_else(|| {
                let fresh = || Reading {
                    machine: machine.clone(),
                    values: tuning.values.clone(),
                    radius,
                    thresholds: thresholds(machine, &tuning.values),
                    report: None,
                };
                self.readings.push(old.iter().position(fits).map_or_else(fresh, |index| old.remove(index)));
                self.readings.len() - 1
            });
            if index < MOST_CHECKED || selected == Some(chaser) {
                self.readings[index].report.get_or_insert_with(|| verify::check(machine, &tuning.values, radius));
            }
            self.reading_of.push(index);
        }
    }

    fn gather(&mut self, playback: &Playback) {
        let mut findings = Vec::new();
        for (index, reading) in self.readings.iter().enumerate() {
            let first = self.reading_of.iter().position(|own| *own == index).unwrap_or(0);
            findings.extend(
                reading
                    .report
                    .iter()
                    .flat_map(|report| &report.findings)
                    .map(|finding| finding.clone().of_chaser(first)),
            );
        }
        findings.extend(self.level.iter().flat_map(|(_, problems)| problems).take(20).cloned());
        let disagreements =
            playback.timeline.disagreements.iter().map(|(disagreement, _)| Finding::from(disagreement)).take(50);
        let searched = self.search.answer.iter().flat_map(|(_, search)| &search.findings);
        check::merge(
            &mut findings,
            disagreements.chain(playback.timeline.observer.findings.iter().take(200).chain(searched).cloned()),
        );
        self.findings = findings;
    }
}
