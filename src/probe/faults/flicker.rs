//! It switches back and forth faster than a player can follow.

use super::fault::{Cure, Evidence, Fault};
use crate::analysis::faults::flicker::{Spell, Switches};
use crate::probe::driver::Form;
use crate::probe::state::Track;
use crate::probe::ticks::{readings, velocity};
use crate::support::words::number;
use glam::Vec2;
use std::sync::Arc;

/// A value within this share of an edge of the band may be what sets that edge.
const LIKENESS: f32 = 0.15;
/// How far apart a cure puts the distances for starting and for stopping.
const MARGIN: f32 = 1.25;

/// With no variable to watch, each turn on its heel is a switch. On top of the player those mean nothing, nor do
/// they at the end of a path that falls short: the probe may have put the player where no real one can go.
fn turns(track: &Track) -> Vec<Arc<str>> {
    let ways = ["going one way", "going back"].map(Arc::<str>::from);
    let (mut last, mut way, mut labels) = (Vec2::ZERO, 0, Vec::new());
    for (at, tick) in track.ticks.iter().enumerate() {
        let now = velocity(&track.ticks, at);
        if now.length() > 0.3 && tick.gap() > tick.bump() + 0.5 && !tick.is_cut_off {
            way ^= usize::from(now.normalize().dot(last) < -0.7);
            last = now.normalize();
        }
        labels.push(ways[way].clone());
    }
    labels
}

/// Each with its trial's position.
fn spells_in(tracks: &[Track], labels: impl Fn(&Track) -> Vec<Arc<str>>) -> Vec<(usize, Spell)> {
    let mut spells = Vec::new();
    for (position, track) in tracks.iter().enumerate() {
        let mut switches = Switches::default();
        track.sightings().zip(&labels(track)).for_each(|(now, label)| switches.see(now, label));
        spells.extend(switches.spells.into_iter().map(|spell| (position, spell)));
    }
    spells
}

pub fn find(evidence: &Evidence<'_>) -> Option<Fault> {
    let tracks = evidence.tracks;
    let mut spells = spells_in(tracks, |track| if evidence.has_variable { track.states.clone() } else { turns(track) });
    // An enemy may be steady in whether it hunts, and flicker in how.
    for rival in evidence.rivals {
        if spells.is_empty() {
            spells = spells_in(tracks, |track| readings(&track.ticks, rival).into_iter().map(Arc::from).collect());
        }
    }
    let (track, mut worst) = spells.iter().max_by_key(|(_, spell)| spell.rank()).cloned()?;
    spells.iter().for_each(|(_, spell)| worst.widen_to(spell));
    let mut fault = Fault::new(worst.finding(), track);

    let (inner, outer) = (worst.nearest * evidence.scale, worst.farthest * evidence.scale);
    let is_like = |value: f32, edge: f32| (value - edge).abs() < LIKENESS * edge;
    let is_distance = |form: Form| matches!(form, Form::Number | Form::Whole);
    let mut fields: Vec<_> = evidence.fields.iter().filter(|field| is_distance(field.form)).collect();
    fields.sort_by(|one, other| (one.value - inner).abs().total_cmp(&(other.value - inner).abs()));
    let starts = fields.iter().rev().find(|field| is_like(field.value, outer));
    for field in fields.iter().filter(|field| is_like(field.value, inner)) {
        let (name, value) = (&field.name, number(field.value));
        let start = starts.filter(|start| start.value > field.value);
        let reason = match start {
            Some(start) => format!(
                "It starts within {} ({}) and gives up beyond {name} ({value}), so between the two both rules hold.",
                start.name,
                number(start.value)
            ),
            None => format!("It turns on {name} ({value}), which leaves no room between starting and stopping."),
        };
        let farther = (start.map_or(outer, |start| start.value) * MARGIN).ceil();
        fault.guesses.push(Cure::new(field, farther, reason.clone()));
        if start.is_none() {
            fault.guesses.push(Cure::new(field, (10.0 * inner / MARGIN).floor() / 10.0, reason));
        }
    }
    Some(fault)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::probe::driver::Tick;
    use crate::probe::plan::{Purpose, Trial};

    #[test]
    fn trembling_at_the_end_of_a_path_that_falls_short_is_no_flicker() {
        let spells = |is_cut_off: bool| {
            let mut ticks = Vec::new();
            for at in 0..120 {
                let (time, enemy) = (f64::from(at) / 60.0, Vec2::X * 0.04 * (at % 2) as f32);
                ticks.push(Tick { time, enemy, player: Vec2::Y * 20.0, is_cut_off, ..Tick::default() });
            }
            let trial = Trial { name: String::new(), purpose: Purpose::Show, route: Vec::new() };
            let track = Track { trial, ticks, states: Vec::new(), is_chasing: Vec::new(), reacted_at: None };
            spells_in(&[track], turns).len()
        };
        assert_eq!((spells(false), spells(true)), (1, 0));
    }
}
