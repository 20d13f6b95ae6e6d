//! It switches back and forth faster than a player can follow.

use super::fault::{Cure, Evidence, Fault};
use crate::analysis::faults::flicker::{Spell, Switches};
use crate::probe::driver::Form;
use crate::probe::state::{Track, readings, velocity};
use crate::support::words::number;
use glam::Vec2;
use std::sync::Arc;

/// A value within this share of an edge of the band may be what sets that edge.
const LIKENESS: f32 = 0.15;
/// How far apart a cure puts the distances for starting and for stopping.
const MARGIN: f32 = 1.25;

/// With no variable to watch, each turn on its heel is a switch. On top of the player those mean nothing.
fn turns(track: &Track) -> Vec<Arc<str>> {
    let ways = ["going one way", "going back"].map(Arc::<str>::from);
    let (mut last, mut way, mut labels) = (Vec2::ZERO, 0, Vec::new());
    for (at, tick) in track.ticks.iter().enumerate() {
        let now = velocity(&track.ticks, at);
        if now.length() > 0.3 && tick.gap() > 1.5 {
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
