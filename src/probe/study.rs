//! All the trials of one enemy with one set of values, and what they show.

use super::copy;
use super::driver::{Played, Tick, Values};
use super::faults::{self, Evidence, Fault};
use super::measures::{Measures, Unknown, WAKING};
use super::plan::{Purpose, Trial};
use super::rig::Rig;
use super::state::{self, Labelled, Track};
use crate::run::agreement::Agreement;
use crate::run::trace::{self, quoted};
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::support::spreadsheet;
use crate::support::words::tenths;
use std::fmt::Write;
use std::sync::Arc;

/// Each costs as much as the study itself.
const MOST_CURES_TRIED: usize = 3;
/// In seconds: how much longer an enemy that never stirred is given to wake.
const PATIENCE: f32 = 8.0;
/// In seconds. Waking later than this is worth a word.
const LATE: f64 = 0.9;
/// In metres. A post that the player cannot come this near to is worth a word.
const OUT_OF_THE_WAY: f32 = 1.5;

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

/// Where the trials did not begin as the game does.
fn doubts_of_the_start(rig: &Rig, played: &[Played]) -> Vec<String> {
    let mut doubts = Vec::new();
    if !rig.complaint.is_empty() {
        doubts.push(format!(
            "The level gave an error as it started, so it may not have played as it should{}.",
            rig.complaint
        ));
    }
    if let Some((name, is_on)) = rig.gate() {
        let way = if *is_on { "on" } else { "off" };
        doubts.push(format!("It waits for the game to turn {name} {way}, so the trials held that {way}."));
    }
    if rig.survey.fall > 0.0 {
        let fall = tenths(rig.survey.fall);
        doubts.push(format!("It drops {fall} m as the level starts, so each trial began with it where it lands."));
    } else if played.iter().any(|played| played.was_moved) {
        doubts.push("It does not always start in the same place, so it was put at one post for each trial.".to_owned());
    }
    if rig.post_off_by() > OUT_OF_THE_WAY {
        let gap = tenths(rig.post_off_by());
        let doubt = format!("No floor was found at its post, so the trials were laid out around a place {gap} m away.");
        doubts.push(doubt);
    }
    doubts
}

fn states_seen(tracks: &[Track]) -> Vec<(Arc<str>, bool)> {
    let mut states = Vec::new();
    for track in tracks {
        for (name, is_chasing) in track.states.iter().zip(&track.is_chasing) {
            let state = (name.clone(), *is_chasing);
            if !states.contains(&state) {
                states.push(state);
            }
        }
    }
    states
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

    /// Each round of trials is laid out from what those before it show.
    fn play_trials(rig: &Rig, values: &Values, job: &Job, shows_progress: bool) -> Result<Vec<Played>> {
        let begin = |name: &str, part: usize| {
            if shows_progress {
                job.begin_part(name, part, 8);
            }
        };
        let play_after = |delay: f32, trials: &[Trial]| {
            let delayed: Vec<Trial> = trials.iter().map(|trial| trial.clone().delayed(delay)).collect();
            rig.play(&delayed, values, job)
        };
        let measure = |played: &[Played]| Measures::of(&state::label(played), rig.survey.post);
        begin("Walking up to the enemy", 3);
        let looks = rig.planner.first_looks();
        let mut played = play_after(0.0, &looks)?;
        if played.iter().all(|played| played.trial.purpose == Purpose::KeepAway) {
            let cause = format!("The player could not be put anywhere near {}{}", rig.enemy(), rig.complaint);
            return Err(Error::new(cause).cure("Name an enemy that stands on open floor"));
        }
        // A player who walks up to an enemy before it wakes is noticed too near, or not at all.
        let mut first = measure(&played);
        let is_asleep = first.farthest_notice.is_none();
        let mut wait = first.wakes_at as f32;
        if is_asleep || first.wakes_at > WAKING && first.hunts_from.is_none() {
            let later = play_after(if is_asleep { PATIENCE } else { wait }, &looks)?;
            let again = measure(&later);
            // If it stirs later for a later player, it was waiting for the player and not for the clock.
            if is_asleep || again.wakes_at < first.wakes_at + WAKING {
                played = later;
                first = again;
                wait = again.wakes_at as f32;
            } else {
                wait = 0.0;
            }
        }
        if let Some((range, seen_from)) = first.farthest_notice {
            begin("Standing, hiding and running away", 4);
            let mut trials = rig.planner.closer_looks(seen_from, range, first.chase_speed.unwrap_or(0.0));
            trials.extend(looks.iter().find(|trial| trial.purpose == Purpose::KeepAway).map(Trial::again));
            played.extend(play_after(wait, &trials)?);
            let second = measure(&played);
            if let (Some(range), None, Some(speed)) = (second.notices_at, second.gives_up_at, second.chase_speed) {
                let flight = rig.planner.long_flight(seen_from, range, speed);
                played.extend(play_after(wait, flight.as_slice())?);
            }
        }
        Ok(played)
    }

    fn play(rig: &Rig, values: &Values, job: &Job, shows_progress: bool) -> Result<Self> {
        let played = Self::play_trials(rig, values, job, shows_progress)?;
        let labelled = state::label(&played);
        let measures = Measures::of(&labelled, rig.survey.post);
        let Labelled { variable, rivals, tracks, stale_state, .. } = labelled;
        let mut fields = rig.fields().to_vec();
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
        let compare = |copy: &copy::Replica| copy.compare(&tracks, has_variable, &fields, values);
        let agreement = rig.copy.as_ref().map(compare).unwrap_or_default();
        let states = states_seen(&tracks);
        let doubts = doubts_of_the_start(rig, &played);
        let mut study = Self { values: values.clone(), variable, tracks, measures, faults, doubts, agreement, states };
        study.doubts.extend(study.doubts(rig));
        study.doubts.extend(study.agreement.doubts());
        if rig.copy.is_none() {
            study.doubts.push("Chaselab could not read its own copy of this enemy, so none was compared.".to_owned());
        }
        if let Some(state) = stale_state {
            study.doubts.push(format!(
                "Its state stays \"{state}\" after it has stopped, so standing still was taken for giving up."
            ));
        }
        Ok(study)
    }

    fn doubts(&self, rig: &Rig) -> Vec<String> {
        let mut doubts = Vec::new();
        let Measures { hunts_from, wakes_at, unknown, .. } = self.measures;
        if let Some(unknown) = unknown {
            doubts.push(unknown.reason().to_owned());
        }
        if matches!(unknown, Some(Unknown::Chasing | Unknown::Ranges)) {
            return doubts;
        }
        if !self.has_chased() {
            let doubt = if rig.post_off_by() > OUT_OF_THE_WAY {
                "It did not come for the player from there, which leaves open whether it chases."
            } else {
                "It never came for the player, so nothing about its chase was tried."
            };
            return vec![doubt.to_owned()];
        }
        if self.variable.is_none() {
            doubts.push("No variable changes with its behaviour, so its state was told from how it moves.".to_owned());
        }
        if wakes_at > LATE {
            doubts.push(format!("It never heeded the player in the level's first {} s.", tenths(wakes_at as f32)));
        }
        if hunts_from.is_some() {
            doubts.push("It comes for the player wherever the player is, so it has no range to measure.".to_owned());
        } else if self.measures.notices_at.is_none() {
            doubts.push("It was never seen to leave a farther player alone, so its senses were not judged.".to_owned());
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
        let mut csv = format!("{},trial\n", trace::written_header());
        let mut start = 0.0;
        let name = text(enemy);
        for track in &self.tracks {
            let trial = text(&track.trial.name);
            for (tick, state) in track.ticks.iter().zip(&track.states) {
                let Tick { player, enemy: at, heading, remaining, .. } = tick;
                let time = start + tick.time;
                let state = text(state);
                let _ = writeln!(csv, "{time},player,{},{},0,,,,,{trial}", player.x, player.y);
                let _ = writeln!(csv, "{time},{name},{},{},{heading},{remaining},{state},,,{trial}", at.x, at.y);
            }
            start += track.ticks[track.ticks.len() - 1].time + track.ticks[1].time;
        }
        csv
    }
}
