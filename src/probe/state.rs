//! Works out which of an enemy's variables holds its state, whatever it is called.
//!
//! Movement says, on many ticks, that the enemy is closing on the player or that it is not. Each variable is tried as a
//! classifier of that, and the one with the best F1 score is taken. If none does well, movement itself is the state.

use super::driver::{Holds, Played, Tick, variable_of};
use super::plan::{Purpose, Trial};
use crate::analysis::measures::{Chases, Footsteps, Sighting};
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// In metres a second. Anything slower is standing.
const CREEP: f32 = 0.15;
/// The cosine of the widest angle that still counts as toward the player. Walking on a grid is 45° off.
const TOWARD: f32 = 0.65;
/// In metres: how near two bodies touch, and how far from its usual course an enemy has reacted.
const TOUCH: f32 = 1.0;
const STRAY: f32 = 0.1;
/// A variable with more values is a count, and no state.
const MOST_STATES: usize = 16;
const LEAST_SCORE: f32 = 0.7;
const LEAST_RIVAL_SCORE: f32 = 0.45;
const LEAST_CLOSING_TICKS: usize = 10;
/// In seconds: the end of a flight, by when most enemies have given up, and the span over which movement is judged.
const AFTERMATH: f64 = 2.0;
const SPAN: f64 = 0.75;

/// One trial, with the state in which each tick left the enemy.
#[derive(Clone, Debug)]
pub struct Track {
    pub trial: Trial,
    pub ticks: Vec<Tick>,
    pub states: Vec<Arc<str>>,
    pub is_chasing: Vec<bool>,
    /// Whether it moved otherwise than it does when it is left alone.
    pub has_reacted: bool,
}

pub struct Labelled {
    /// The variable that holds the state. With none, the states are those of its movement.
    pub variable: Option<String>,
    /// Others that name what it is doing, and follow its behaviour nearly as well.
    pub rivals: Vec<String>,
    pub tracks: Vec<Track>,
}

/// Over one tick.
pub fn velocity(ticks: &[Tick], at: usize) -> Vec2 {
    let Some(next) = ticks.get(at + 1) else { return Vec2::ZERO };
    (next.enemy - ticks[at].enemy) / (next.time - ticks[at].time) as f32
}

fn is_closing(ticks: &[Tick], at: usize) -> bool {
    let (velocity, toward) = (velocity(ticks, at), ticks[at].player - ticks[at].enemy);
    velocity.length() > CREEP && velocity.normalize().dot(toward.normalize_or_zero()) > TOWARD
}

struct Reaction {
    has_reacted: bool,
    /// On each tick, whether it closes on the player because of the player.
    closing: Vec<bool>,
}

/// A patrol that happens to lead that way goes just as it
/// does in `alone`, the trial in which the player keeps away, at least until the two bump.
fn reaction(ticks: &[Tick], alone: &[Tick]) -> Reaction {
    let (span, mut has_reacted, mut has_bumped) = (ticks.partition_point(|tick| tick.time < SPAN), false, false);
    let mut closing = Vec::new();
    for at in 0..ticks.len() - 1 {
        let soon = (at + span).min(ticks.len() - 1);
        has_bumped |= ticks[soon].gap() < TOUCH
            && alone.get(soon).is_some_and(|own| own.enemy.distance(ticks[soon].player) < TOUCH);
        let strays = alone.get(soon).is_none_or(|own| own.enemy.distance(ticks[soon].enemy) > STRAY);
        has_reacted |= strays && !has_bumped;
        closing.push(has_reacted && is_closing(ticks, at));
    }
    Reaction { has_reacted, closing }
}

/// Whether it is after the player on each tick, where movement can tell. One that stands may be striking, and one that
/// turns aside behind a wall may be going round it.
fn evidence(played: &Played, Reaction { closing, .. }: &Reaction) -> Vec<Option<bool>> {
    let (ticks, mut has_closed, mut evidence) = (&played.ticks, false, Vec::new());
    let end = match played.trial.purpose {
        Purpose::Flee { until } => f64::from(until),
        _ => f64::INFINITY,
    };
    for (at, tick) in ticks[..ticks.len() - 1].iter().enumerate() {
        let is_moving = velocity(ticks, at).length() > CREEP;
        let is_aftermath = (end - AFTERMATH..end).contains(&tick.time) && tick.gap() > 3.0;
        evidence.push(if played.trial.purpose == Purpose::KeepAway && is_closing(ticks, at) {
            None
        } else if closing[at] {
            has_closed = true;
            (tick.wall == 0).then_some(true)
        } else if is_moving {
            (tick.wall == 0 && tick.gap() > 1.0 || is_aftermath).then_some(false)
        } else {
            (!has_closed || is_aftermath).then_some(false)
        });
    }
    evidence
}

/// The value in which each tick but the last left a variable.
pub fn readings<'a>(ticks: &'a [Tick], variable: &str) -> Vec<&'a str> {
    let (mut value, mut values) = ("none", Vec::new());
    for tick in ticks {
        value = tick.changes.get(variable).map_or(value, String::as_str);
        values.push(value);
    }
    values.split_off(1)
}

/// How well a variable tells closing from all else, and the values that mean closing.
fn score<'a>(all: &'a [Played], evidence: &[Vec<Option<bool>>], variable: &str) -> (f32, BTreeSet<&'a str>) {
    let mut counts: BTreeMap<&str, [usize; 2]> = BTreeMap::new();
    let series: Vec<Vec<&str>> = all.iter().map(|played| readings(&played.ticks, variable)).collect();
    for (values, evidence) in series.iter().zip(evidence) {
        for (value, is_closing) in values.iter().zip(evidence) {
            let count = counts.entry(value).or_default();
            is_closing.iter().for_each(|is_closing| count[usize::from(*is_closing)] += 1);
        }
    }
    let (mut chasing, mut right, mut wrong) = (BTreeSet::new(), 0, 0);
    for (&value, &[other, closing]) in &counts {
        if closing > other && closing >= LEAST_CLOSING_TICKS {
            chasing.insert(value);
            (right, wrong) = (right + 2 * closing, wrong + other);
        } else {
            wrong += closing;
        }
    }
    // Of those that do equally well, words say the most. An animation follows movement, whatever the reason for it.
    let weight = match variable_of(variable).0 {
        _ if counts.len() > MOST_STATES || counts.len() == chasing.len() => 0.0,
        Holds::Words => 1.0,
        Holds::Flag => 0.985,
        Holds::Animation => 0.8,
        Holds::Timer => 0.0,
    };
    // One that is set when a chase begins, and never cleared, may only be something that the chase needs.
    let ends = |pair: &[&str]| chasing.contains(pair[0]) && !chasing.contains(pair[1]);
    let weight = if series.iter().any(|values| values.windows(2).any(ends)) { weight } else { 0.92 * weight };
    // A name only settles a tie.
    let weight = if variable.to_lowercase().contains("state") { 1.01 * weight } else { weight };
    (weight * right as f32 / (right + wrong).max(1) as f32, chasing)
}

/// It is chasing on a tick from which it closes for most of the next [`SPAN`].
fn by_movement(played: &Played, Reaction { has_reacted, closing }: &Reaction) -> Track {
    let Played { trial, mut ticks } = played.clone();
    let span = ticks.partition_point(|tick| tick.time < SPAN);
    let [chases, moves, stands] = ["closing in", "moving", "standing"].map(Arc::<str>::from);
    let (mut states, mut is_chasing, mut held) = (Vec::new(), Vec::new(), 0);
    for at in 0..closing.len() {
        let count = closing[at..].iter().take(span).filter(|is_closing| **is_closing).count();
        held = if closing[at] && 5 * count >= 4 * span { span } else { held.max(1) - 1 };
        is_chasing.push(held > 0);
        let otherwise = if velocity(&ticks, at).length() > CREEP { &moves } else { &stands };
        states.push(if held > 0 { &chases } else { otherwise }.clone());
    }
    ticks.pop();
    Track { trial, ticks, states, is_chasing, has_reacted: *has_reacted }
}

pub fn label(all: &[Played]) -> Labelled {
    let alone =
        all.iter().find(|played| played.trial.purpose == Purpose::KeepAway).map_or(&[][..], |alone| &alone.ticks);
    let reactions: Vec<_> = all.iter().map(|played| reaction(&played.ticks, alone)).collect();
    let evidence: Vec<_> = all.iter().zip(&reactions).map(|(played, reaction)| evidence(played, reaction)).collect();
    let mut changed: BTreeSet<&String> = BTreeSet::new();
    for played in all {
        changed.extend(played.ticks[1..].iter().flat_map(|tick| tick.changes.keys()));
    }
    let (mut best, mut best_score, mut rivals) = (None, LEAST_SCORE, Vec::new());
    for variable in changed {
        let (score, chasing) = score(all, &evidence, variable);
        rivals.extend((score > LEAST_RIVAL_SCORE && variable_of(variable).0 != Holds::Flag).then(|| variable.clone()));
        if score > best_score {
            (best, best_score) = (Some((variable, chasing)), score);
        }
    }
    let Some((variable, chasing)) = best else {
        let tracks = all.iter().zip(&reactions).map(|(played, reaction)| by_movement(played, reaction));
        return Labelled { variable: None, rivals, tracks: tracks.collect() };
    };
    let mut tracks = Vec::new();
    for (played, reaction) in all.iter().zip(&reactions) {
        let values = readings(&played.ticks, variable);
        tracks.push(Track {
            trial: played.trial.clone(),
            has_reacted: reaction.has_reacted,
            ticks: played.ticks[..values.len()].to_vec(),
            is_chasing: values.iter().map(|value| chasing.contains(value)).collect(),
            states: values.into_iter().map(Arc::from).collect(),
        });
    }
    Labelled { variable: Some(variable_of(variable).1.to_owned()), rivals, tracks }
}

impl Track {
    pub fn sightings(&self) -> impl Iterator<Item = Sighting> {
        let mut steps = Footsteps::default();
        self.ticks.iter().map(move |tick| steps.next(tick.time, tick.player, tick.enemy))
    }

    /// Up to and with tick `end`. The player is lost on the ticks that `is_lost` picks.
    pub fn chases(&self, end: usize, is_lost: impl Fn(usize) -> bool) -> Chases {
        let mut chases = Chases::default();
        for (at, now) in self.sightings().enumerate().take(end + 1) {
            chases.see(now, self.is_chasing[at], is_lost(at));
        }
        chases
    }

    /// The first tick of its first chase.
    pub fn noticed(&self) -> Option<usize> {
        self.is_chasing.iter().position(|is_chasing| *is_chasing)
    }

    /// For a flight in which it gave chase: the last tick before the player turns back.
    pub fn flight_end(&self) -> Option<usize> {
        let Purpose::Flee { until } = self.trial.purpose else { return None };
        let end = self.ticks.partition_point(|tick| tick.time <= f64::from(until)).checked_sub(1)?;
        (self.noticed()? < end).then_some(end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The player walks up from 10 m, and the enemy comes for it once it is within 6.
    fn approach(variables: impl Fn(usize, bool) -> Vec<(&'static str, String)>) -> Played {
        let (mut ticks, mut enemy, mut is_after) = (Vec::new(), Vec2::ZERO, false);
        for at in 0..200 {
            let player = Vec2::new(10.0 - at as f32 / 30.0, 0.0);
            let changes = variables(at, is_after).into_iter().map(|(name, value)| (name.to_owned(), value)).collect();
            ticks.push(Tick { time: at as f64 / 60.0, player, enemy, changes, ..Tick::default() });
            is_after = player.distance(enemy) < 6.0;
            enemy.x += if is_after { 0.03 } else { 0.0 };
        }
        Played { trial: Trial { name: String::new(), purpose: Purpose::Show, route: Vec::new() }, ticks }
    }

    #[test]
    fn the_state_is_what_changes_with_behaviour_whatever_it_is_called() {
        let played = approach(|at, is_after| {
            vec![("wstate", (at / 7 % 2).to_string()), ("wframe", at.to_string()), ("fq", is_after.to_string())]
        });
        let Labelled { variable, tracks, .. } = label(&[played]);
        assert_eq!(variable.as_deref(), Some("q"));
        assert!((tracks[0].ticks[tracks[0].noticed().unwrap()].gap() - 6.0).abs() < 0.05);
    }

    #[test]
    fn a_patrol_that_happens_to_lead_to_the_player_is_no_chase() {
        let shown = approach(|_, is_after| vec![("fwalks", is_after.to_string())]);
        let mut alone = shown.clone();
        alone.trial.purpose = Purpose::KeepAway;
        alone.ticks.iter_mut().for_each(|tick| tick.player = Vec2::Y * 40.0);
        let Labelled { variable, tracks, .. } = label(&[shown, alone]);
        assert_eq!((variable, tracks[0].noticed()), (None, None));
    }

    #[test]
    fn with_no_variable_its_movement_tells() {
        let Labelled { variable, tracks, .. } = label(&[approach(|_, _| Vec::new())]);
        assert_eq!(variable, None);
        assert!((tracks[0].ticks[tracks[0].noticed().unwrap()].gap() - 6.0).abs() < 0.05);
    }
}
