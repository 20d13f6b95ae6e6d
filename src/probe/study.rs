//! All the trials of one enemy with one set of values, and what they show.

use super::copy;
use super::driver::Values;
use super::faults::{self, Evidence, Fault};
use super::measures::Measures;
use super::plan::Purpose;
use super::rig::Rig;
use super::state::{self, Labelled, Track};
use crate::run::agreement::Agreement;
use crate::run::trace::{self, quoted};
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::support::spreadsheet;
use std::fmt::Write;
use std::sync::Arc;

/// Each costs as much as the study itself.
const MOST_CURES_TRIED: usize = 3;

pub struct Study {
    /// Those that differ from the game's own.
    pub values: Values,
    /// The one that holds the enemy's state, if any does.
    pub variable: Option<String>,
    pub tracks: Vec<Track>,
    pub measures: Measures,
    pub faults: Vec<Fault>,
    /// What could not be tried or told, a sentence each.
    pub doubts: Vec<String>,
    /// With Chaselab's copy of the enemy. With no copy, nothing was compared.
    pub agreement: Agreement,
    /// Each state, and whether it is one of chasing, in the order in which they were first seen.
    states: Vec<(Arc<str>, bool)>,
}

impl Study {
    /// Plays every trial, and then again with each value that might cure a fault.
    pub fn of(rig: &Rig, values: &Values, job: &Job) -> Result<Self> {
        let mut study = Self::play(rig, values, job, true)?;
        let causes: Vec<_> = study.faults.iter().map(|fault| fault.finding.cause).collect();
        for fault in &mut study.faults {
            for cure in fault.guesses.clone().into_iter().take(MOST_CURES_TRIED) {
                job.begin_part(&format!("Trying a cure: {}", cure.describe()), 6, 8);
                let mut values = values.clone();
                values.insert(cure.field.clone(), cure.to);
                let cured = Self::play(rig, &values, job, false)?;
                // A value that blinds the enemy cures nothing, nor does one that brings a new fault.
                let is_bearable = |left: &Fault| {
                    let cause = left.finding.cause;
                    cause.kind() != fault.finding.cause.kind() && (causes.contains(&cause) || !left.finding.is_error())
                };
                if cured.measures.chase_speed.is_some() && cured.faults.iter().all(is_bearable) {
                    fault.confirm(cure);
                    break;
                }
            }
        }
        Ok(study)
    }

    fn play(rig: &Rig, values: &Values, job: &Job, shows_progress: bool) -> Result<Self> {
        let begin = |name: &str, part: usize| shows_progress.then(|| job.begin_part(name, part, 8));
        begin("Walking up to the enemy", 3);
        let mut played = rig.play(&rig.planner.first_looks(), values, job)?;
        if played.is_empty() {
            return Err(Error::new(format!(
                "The player could not be put anywhere near {}{}",
                rig.enemy(),
                rig.complaint
            ))
            .cure("Name an enemy that stands on open floor"));
        }
        let first = Measures::of(&state::label(&played).tracks);
        if let Some((range, seen_from)) = first.farthest_notice {
            begin("Standing, hiding and running away", 4);
            let trials = rig.planner.closer_looks(seen_from, range, first.chase_speed.unwrap_or(0.0));
            played.extend(rig.play(&trials, values, job)?);
        }
        let Labelled { variable, rivals, tracks } = state::label(&played);
        let (measures, mut fields) = (Measures::of(&tracks), rig.fields().to_vec());
        for field in &mut fields {
            field.value = values.get(&field.name).copied().unwrap_or(field.value);
        }
        let scale = rig.pixels_a_metre().unwrap_or(1.0);
        let has_variable = variable.is_some();
        let faults = faults::find(&Evidence {
            tracks: &tracks,
            has_variable,
            rivals: &rivals,
            measures,
            fields: &fields,
            scale,
        });
        let agreement = rig.copy.as_ref().map(|copy| copy::compare(copy, &tracks, &fields, values)).unwrap_or_default();
        let mut states = Vec::new();
        for track in &tracks {
            for state in track.states.iter().cloned().zip(track.is_chasing.iter().copied()) {
                states.extend((!states.contains(&state)).then_some(state));
            }
        }
        let mut study =
            Self { values: values.clone(), variable, tracks, measures, faults, doubts: Vec::new(), agreement, states };
        study.doubts = study.doubts(rig);
        Ok(study)
    }

    fn doubts(&self, rig: &Rig) -> Vec<String> {
        let mut doubts = Vec::new();
        if !rig.complaint.is_empty() {
            doubts.push(format!(
                "The level gave an error as it started, so it may not have played as it should{}.",
                rig.complaint
            ));
        }
        if !self.has_chased() {
            doubts.push("It never came for the player, so nothing about its chase was tried.".to_owned());
            return doubts;
        }
        if self.variable.is_none() {
            doubts.push("No variable changes with its behaviour, so its state was told from how it moves.".to_owned());
        }
        if self.measures.notices_at.is_none() {
            doubts.push(
                "It came for the player from as far off as the level allows, so its senses were not judged.".to_owned(),
            );
        } else if !self.tracks.iter().any(|track| track.trial.purpose == Purpose::Hide) {
            doubts.push("No wall stands within its range, so hiding was not tried.".to_owned());
        }
        doubts
    }

    pub fn has_chased(&self) -> bool {
        self.measures.farthest_notice.is_some()
    }

    /// Where a state comes among those of chasing, or among the others.
    pub fn rank_of(&self, state: &str) -> usize {
        let position = self.states.iter().position(|(name, _)| **name == *state).unwrap_or(0);
        self.states[..position].iter().filter(|(_, is_chasing)| *is_chasing == self.states[position].1).count()
    }

    /// The trials one after another, with a column that names each.
    pub fn trace(&self, enemy: &str) -> String {
        let text = |text: &str| quoted(&spreadsheet::spreadsheet_text(text));
        let (mut csv, mut start) = (format!("{},trial\n", trace::written_header()), 0.0);
        for track in &self.tracks {
            let trial = text(&track.trial.name);
            for (tick, state) in track.ticks.iter().zip(&track.states) {
                let (time, player, at) = (start + tick.time, tick.player, tick.enemy);
                let _ = writeln!(csv, "{time},player,{},{},0,,,,,{trial}", player.x, player.y);
                let (name, state, heading, remaining) = (text(enemy), text(state), tick.heading, tick.remaining);
                let _ = writeln!(csv, "{time},{name},{},{},{heading},{remaining},{state},,,{trial}", at.x, at.y);
            }
            start += track.ticks[track.ticks.len() - 1].time + track.ticks[1].time;
        }
        csv
    }
}
