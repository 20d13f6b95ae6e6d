//! Reads every level of a game, for what is overridden on each and what is wrong with each enemy.

use crate::analysis::Finding;
use crate::analysis::monitor::Monitor;
use crate::analysis::verify::{self, PlayerTraits};
use crate::app::folder;
use crate::formats::game::{self, Listing};
use crate::rules::{Machine, Preset};
use crate::run::Run;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::words::{listed, spaced};
use crate::world::sim::Setup;
use crate::world::stage::{ChaserId, Stage};
use std::collections::BTreeMap;
use std::path::Path;

/// Those with enemies come first.
const MOST_LEVELS: usize = 24;

pub struct Survey {
    pub listing: Listing,
    /// Each by its name, if it has an enemy and could be read.
    pub levels: Vec<(String, Stage)>,
    /// By the listing's names.
    pub enemies: BTreeMap<String, Notes>,
}

pub struct Notes {
    /// What a notebook calls it.
    pub enemy: String,
    /// "Ward, Zombie 2: speed 3 m/s", for each that is placed with values of its own.
    pub overrides: Vec<String>,
    /// In its rules, with the values that it has where it is first placed, and then in a round on each of its levels.
    pub findings: Vec<Finding>,
}

impl Survey {
    pub fn of(root: &Path, job: &Job) -> Result<Self> {
        let listing = folder::list(root)?;
        let mut levels = Vec::new();
        for level in listing.levels.iter().filter(|level| !level.enemies.is_empty()).take(MOST_LEVELS) {
            if job.is_cancelled() {
                break;
            }
            if let Ok(stage) = folder::stage_of(level) {
                levels.push((level.name.clone(), stage));
            }
        }
        let seen: Vec<Vec<Finding>> = levels.iter().map(|(_, stage)| seen_in_a_round(stage, job)).collect();
        let mut enemies = BTreeMap::new();
        for enemy in &listing.enemies {
            if job.is_cancelled() {
                break;
            }
            if let Some(notes) = notes_on(&enemy.name, &levels, &seen, job) {
                enemies.insert(enemy.name.clone(), notes);
            }
        }
        Ok(Self { listing, levels, enemies })
    }
}

fn seen_in_a_round(stage: &Stage, job: &Job) -> Vec<Finding> {
    let mut monitor = Monitor::default();
    if !job.is_cancelled()
        && let Ok(setup) = Setup::new(stage.clone())
    {
        let run = Run::new(setup);
        run.play(run.start(), &mut monitor);
    }
    monitor.findings
}

/// `seen` has what a round showed on each of the `levels`.
fn notes_on(name: &str, levels: &[(String, Stage)], seen: &[Vec<Finding>], job: &Job) -> Option<Notes> {
    let mut placed: Vec<(&str, &Stage, ChaserId)> = Vec::new();
    let mut in_play: Vec<Finding> = Vec::new();
    for ((level, stage), findings) in levels.iter().zip(seen) {
        for (id, chaser) in stage.chasers.iter_enumerated() {
            if stage.enemy_of(id) == name || stage.source.is_some() && game::label(&chaser.name) == name {
                placed.push((level.as_str(), stage, id));
                in_play.extend(findings.iter().filter(|finding| finding.chaser == Some(id)).cloned());
            }
        }
    }
    let (_, first_stage, first) = *placed.first()?;
    let shared = first_stage.preset_of(first);
    let mut overrides = Vec::new();
    for (level, stage, id) in placed {
        let values = overridden_values(&stage.tuned_preset(id), shared);
        if !values.is_empty() {
            overrides.push(format!("{level}, {}: {}", stage.chasers[id].name, listed(values)));
        }
    }
    let machine = Machine::compile(shared).ok()?;
    let values = first_stage.tuned_preset(first).values();
    let mut findings = verify::check(&machine, &values, PlayerTraits::of(first_stage), job).findings;
    for finding in in_play {
        if findings.iter().all(|listed| listed.cause != finding.cause) {
            findings.push(finding);
        }
    }
    findings.sort_by_key(|finding| finding.severity);
    Some(Notes { enemy: first_stage.enemy_of(first), overrides, findings })
}

/// "speed 3 m/s", for each that differs.
fn overridden_values(tuned: &Preset, shared: &Preset) -> Vec<String> {
    let mut values = Vec::new();
    for parameter in &tuned.params {
        if shared.parameter(&parameter.name).is_some_and(|usual| usual.value != parameter.value) {
            values.push(format!("{} {}", spaced(&parameter.name), parameter.unit.show(parameter.value)));
        }
    }
    values
}
