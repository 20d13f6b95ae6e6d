//! Flickers and loops in a run.
//!
//! When a transition fires again, the brain is run on with this tick's senses held still. If it keeps going round, the
//! rules alone are to blame. Otherwise a chase that is given up again and again while the player hardly moves is blamed
//! on the chaser's own movement, or on a threshold with no margin. Each detector also gives the seconds after which
//! the same fault counts as a new spell.

use crate::analysis::explain::Moment;
use crate::analysis::finding::{Cause, Finding, Severity};
use crate::analysis::verify::cycle::{FAST_SECONDS, faulty_cycle, is_leashed};
use crate::analysis::verify::steady_state::SteadyState;
use crate::rules::effect::Kind;
use crate::rules::leaves::gives_up;
use crate::rules::{EdgeId, Machine, step};
use crate::support::words::{number, rounded};
use crate::world::sim::World;
use crate::world::stage::ChaserId;
use glam::Vec2;
use std::collections::VecDeque;

/// A player who walks less than this between two switches is doing nothing.
const STILL_METRES: f32 = 0.3;

/// One of a chaser's recent switches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Past {
    pub tick: u32,
    pub time: f64,
    pub edge: EdgeId,
    /// By the player, since the start.
    pub walked: f32,
    pub at: Vec2,
}

/// Earlier firings of the transition that just fired, latest first, starting with this one.
fn repeats(recent: &VecDeque<Past>) -> Vec<Past> {
    recent.iter().filter(|past| past.edge == recent[0].edge).copied().collect()
}

/// A flicker that the rules alone explain: it has gone round once, and would go on with the senses as they are.
pub(super) fn held_flicker(world: &World, index: ChaserId, recent: &VecDeque<Past>) -> Option<(Finding, f64)> {
    let machine = &*world.setup.machines[index];
    let chaser = &world.chasers[index];
    let values = &world.tuning.chasers[index].values;
    let earlier = *repeats(recent).get(1)?;
    let gap_before = recent[0].time - recent[1].time;
    // Cheap tests first: a flicker has at least one very short stay.
    let shortest = recent
        .iter()
        .zip(recent.iter().skip(1))
        .take_while(|(_, older)| older.tick >= earlier.tick)
        .map(|(newer, older)| newer.time - older.time);
    if shortest.fold(gap_before, f64::min) > f64::from(FAST_SECONDS.max(3.0 * world.dt)) {
        return None;
    }
    let steady = SteadyState::new(machine, values, world.dt);
    let mut ticks = Vec::new();
    steady.hold(chaser.senses, chaser.remembered, &mut ticks);
    let cycle = faulty_cycle(&steady, &ticks)
        .filter(|cycle| cycle.cause != Cause::SlowCycle && cycle.edges.contains(&earlier.edge))?;
    if world.time - earlier.time > f64::from(cycle.period * 1.5 + 2.0 * world.dt) {
        return None;
    }
    let sentence = |edge: &EdgeId| {
        let tick = ticks.iter().rfind(|tick| tick.switches.contains(edge))?;
        Some(Moment::new(machine, values, chaser.senses, tick.before, world.dt).verdict(*edge, None).sentence)
    };
    let sentences: Vec<String> = cycle.edges.iter().filter_map(sentence).collect();
    let message = format!("{} Both hold at once, so {}.", sentences.join(" "), cycle.effect());
    let finding = Finding::new(cycle.cause, Severity::Error, message).on_edges(cycle.edges);
    Some((
        Finding { first: Some((earlier.tick, earlier.time)), at: Some(earlier.at), ..finding },
        f64::from(cycle.period) * 1.5 + 1.0,
    ))
}

/// A chase that keeps being given up because someone moved, though the player hardly did.
pub(super) fn moving_cycle(world: &World, index: ChaserId, recent: &VecDeque<Past>) -> Option<(Finding, f64)> {
    let machine = &*world.setup.machines[index];
    let repeats = repeats(recent);
    let (now, last) = (repeats[0], *repeats.get(1)?);
    if !gives_up(machine, now.edge) {
        return None;
    }
    let mut edges: Vec<EdgeId> =
        recent.iter().take_while(|past| past.tick > last.tick || past.tick == now.tick).map(|past| past.edge).collect();
    edges.sort_unstable();
    edges.dedup();
    let is_still_since = |past: &Past| now.walked - past.walked < STILL_METRES;
    let third = repeats.get(2).copied();
    let first =
        third.filter(is_still_since).or((is_still_since(&last) && last.at.distance(now.at) < 1.5).then_some(last));
    let period = now.time - last.time;
    let why = || Moment::of(world, index).because_of_edge(now.edge);
    let (first, cause, severity, message) = match (first, third) {
        (Some(first), _) if !shoots_and_moves(machine, &edges) => {
            let (cause, how) = match (is_leashed(machine, &edges), period < f64::from(FAST_SECONDS)) {
                (true, true) => (
                    Cause::Leash,
                    "It shuttles at the leash, which is measured from home while its senses reach from its body",
                ),
                (true, false) => (Cause::YoYo, "It yo-yos: it takes up a player who is beyond its leash"),
                (false, true) => (Cause::Jitter, "Its own move ends the chase"),
                (false, false) => (Cause::OwnMove, "Its own move ends the chase"),
            };
            let message = format!(
                "{how}. It starts and gives up every {} s while the player does nothing. It gives up because {}.",
                number(period as f32),
                why()
            );
            (first, cause, Severity::Error, message)
        }
        (None, Some(third))
            if now.time - third.time < 1.0 || now.walked - third.walked < 4.0 && now.time - third.time < 8.0 =>
        {
            let message = format!(
                "It gave up three times in {} s while the player moved only {} m. The switch has no margin, so any small move undoes it. It gives up because {}.",
                rounded((now.time - third.time) as f32, 1),
                rounded(now.walked - third.walked, 1),
                why()
            );
            (third, Cause::Chatter, Severity::Warning, message)
        }
        _ => return None,
    };
    let finding =
        Finding { first: Some((first.tick, first.time)), at: Some(first.at), ..Finding::new(cause, severity, message) };
    Some((finding.on_edges(edges), period * 2.0 + 1.0))
}

/// Firing and then taking cover is a cycle by design.
fn shoots_and_moves(machine: &Machine, edges: &[EdgeId]) -> bool {
    edges.iter().any(|edge| step::actions(&machine.edges[*edge].then).any(|action| action.kind() == Kind::Attacks))
}
