//! Watches a run tick by tick for faults that only movement brings out.

use super::headway::Headway;
use crate::analysis::explain::Moment;
use crate::analysis::finding::{Cause, Finding, Severity};
use crate::analysis::verify::cycle::{FAST_SECONDS, faulty_cycle, is_leashed};
use crate::analysis::verify::hold::HeldBrain;
use crate::rules::leaves::{gives_up, starts_chase};
use crate::rules::{Machine, Order, Sense};
use crate::run::Observer;
use crate::support::words::{number, rounded, spaced};
use crate::world::sim::World;
use crate::world::stage::Cell;
use glam::Vec2;
use std::collections::VecDeque;

/// The slower checks run this often, in seconds.
const LOOK_EVERY: f64 = 0.25;
/// A chase that goes on for this long without a glimpse of the player cannot be shaken off.
const BLIND_CHASE_SECONDS: f64 = 20.0;
/// A player who walks less than this between two switches is doing nothing.
const STILL_METRES: f32 = 0.3;

#[derive(Clone, Debug, Default)]
pub struct Watch {
    /// One for each chaser and cause, in the order in which they arose.
    pub findings: Vec<Finding>,
    /// When each finding was last seen, to tell one spell from the next.
    last_seen: Vec<f64>,
    chasers: Vec<History>,
    /// How far the player has walked.
    walked: f32,
    next_look: f64,
    newest_finding_tick: Option<u32>,
}

#[derive(Clone, Debug, Default)]
struct History {
    switches: usize,
    recent: VecDeque<Past>,
    /// The finding that a flicker under way belongs to, its transitions, and when one last fired.
    flickering: Option<(usize, Vec<usize>, f64)>,
    blind_since: Option<(u32, f64)>,
    longest_blind_chase: f64,
    headway: Headway,
}

#[derive(Clone, Copy, Debug)]
struct Past {
    tick: u32,
    time: f64,
    edge: usize,
    walked: f32,
    at: Vec2,
}

impl Observer for Watch {
    #[inline]
    fn observe(&mut self, world: &World) {
        self.chasers.resize_with(world.chasers.len(), History::default);
        self.walked += world.player.stride.length();
        let looks = world.time >= self.next_look && world.outcome.is_none();
        if looks {
            self.next_look = world.time + LOOK_EVERY;
        }
        for (index, chaser) in world.chasers.iter().enumerate().filter(|(_, chaser)| !chaser.is_down) {
            for edge in chaser.decision.switches() {
                self.on_switch(world, index, edge);
            }
            let mut fault = self.chasers[index].headway.on_tick(world, index);
            if looks {
                self.look_at_chase(world, index);
                fault = fault.or(self.chasers[index].headway.look(world, index, self.walked));
            }
            if let Some(finding) = fault {
                self.report(world, index, finding, 8.0);
            }
        }
    }
}

impl Watch {
    pub fn switches(&self, chaser: usize) -> usize {
        self.chasers.get(chaser).map_or(0, |history| history.switches)
    }

    /// The tick on which the latest finding was recognised, which may be well after its first bad one.
    pub fn newest_finding_tick(&self) -> Option<u32> {
        self.newest_finding_tick
    }

    /// The longest that a chaser kept chasing with the player out of its line of sight.
    pub fn longest_blind_chase(&self, chaser: usize) -> f64 {
        self.chasers.get(chaser).map_or(0.0, |history| history.longest_blind_chase)
    }

    /// Adds a finding, or counts it again if `gap` seconds have passed since it was last seen.
    fn report(&mut self, world: &World, chaser: usize, finding: Finding, gap: f64) -> usize {
        let known = self.findings.iter().position(|known| known.chaser == Some(chaser) && known.cause == finding.cause);
        if let Some(milder) =
            known.map(|index| &mut self.findings[index]).filter(|known| finding.severity < known.severity)
        {
            milder.severity = finding.severity;
            milder.message = finding.message.clone();
        }
        let index = known.unwrap_or_else(|| {
            let first = finding.first.or(Some((world.tick, world.time)));
            let at = finding.at.or(Some(world.chasers[chaser].position()));
            self.findings.push(Finding { first, at, ..finding.of_chaser(chaser) });
            self.last_seen.push(world.time);
            self.newest_finding_tick = Some(world.tick);
            self.findings.len() - 1
        });
        self.findings[index].count += usize::from(world.time - self.last_seen[index] > gap);
        self.last_seen[index] = world.time;
        index
    }

    fn on_switch(&mut self, world: &World, index: usize, edge: usize) {
        let machine = &*world.setup.machines[index];
        let history = &mut self.chasers[index];
        history.switches += 1;
        history.headway.on_switch();
        history.recent.truncate(15);
        history.recent.push_front(Past {
            tick: world.tick,
            time: world.time,
            edge,
            walked: self.walked,
            at: world.chasers[index].position(),
        });
        if let Some((finding, edges, last)) = &mut history.flickering
            && edges.contains(&edge)
            && world.time - *last <= f64::from(FAST_SECONDS)
        {
            *last = world.time;
            self.last_seen[*finding] = world.time;
            return;
        }
        // A switch whose rules clash is not blamed on movement as well.
        let clashes = |known: &Finding| {
            known.chaser == Some(index)
                && matches!(known.cause, Cause::BothHold | Cause::WithinTick)
                && known.edges.contains(&edge)
        };
        let by_movement = || moving_cycle(world, index, &history.recent).filter(|_| !self.findings.iter().any(clashes));
        if let Some((finding, gap)) = held_flicker(world, index, &history.recent).or_else(by_movement) {
            let edges = finding.edges.clone();
            self.chasers[index].flickering = Some((self.report(world, index, finding, gap), edges, world.time));
        }
        if starts_chase(machine, edge)
            && let Some(finding) = sight_through_wall(world, index, edge)
        {
            self.report(world, index, finding, 0.0);
        }
    }

    fn look_at_chase(&mut self, world: &World, index: usize) {
        let machine = &*world.setup.machines[index];
        let history = &mut self.chasers[index];
        // A chaser with nothing else to do is meant to chase for ever.
        let is_blind = world.is_pursuing(index)
            && machine.states.iter().any(|state| !state.pursues)
            && world.surroundings(index).sight_blocker(world.chasers[index].position()).is_some();
        if !is_blind {
            history.blind_since = None;
            return;
        }
        let since = *history.blind_since.get_or_insert((world.tick, world.time));
        history.longest_blind_chase = history.longest_blind_chase.max(world.time - since.1);
        if world.time - since.1 >= BLIND_CHASE_SECONDS {
            let moment = Moment::of(world, index);
            let exits = machine.states[world.chasers[index].memory.state].exits();
            let shut = exits.clone().map(|edge| {
                format!("\"{}\" stays shut because {}", machine.transition(edge).when, moment.because_of_edge(edge))
            });
            let why = if exits.is_empty() {
                "The state has no exit".to_owned()
            } else {
                format!("The exit {}", shut.collect::<Vec<_>>().join(", and "))
            };
            let message =
                format!("It has chased for {BLIND_CHASE_SECONDS} s with a wall between it and the player. {why}.");
            let finding =
                Finding { first: Some(since), ..Finding::new(Cause::Unshakeable, Severity::Warning, message) };
            self.report(world, index, finding.on_edges(exits.collect()), 1.0);
        }
    }
}

/// Earlier firings of the transition that just fired, latest first, starting with this one.
fn repeats(recent: &VecDeque<Past>) -> Vec<Past> {
    recent.iter().filter(|past| past.edge == recent[0].edge).copied().collect()
}

/// A flicker that the rules alone explain: it has gone round once, and would go on with the senses as they are.
fn held_flicker(world: &World, index: usize, recent: &VecDeque<Past>) -> Option<(Finding, f64)> {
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
    let held_brain = HeldBrain::new(machine, values, world.dt);
    let mut steps = Vec::new();
    held_brain.hold(chaser.senses, chaser.remembered, &mut steps);
    let cycle = faulty_cycle(&held_brain, &steps)
        .filter(|cycle| cycle.cause != Cause::SlowCycle && cycle.edges.contains(&earlier.edge))?;
    if world.time - earlier.time > f64::from(cycle.period * 1.5 + 2.0 * world.dt) {
        return None;
    }
    let sentence = |edge: &usize| {
        let step = steps.iter().rfind(|step| step.decision.switches().any(|fired| fired == *edge))?;
        Some(Moment::new(machine, values, chaser.senses, step.before, world.dt).verdict(*edge, None).sentence)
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
fn moving_cycle(world: &World, index: usize, recent: &VecDeque<Past>) -> Option<(Finding, f64)> {
    let machine = &*world.setup.machines[index];
    let repeats = repeats(recent);
    let (now, last) = (repeats[0], *repeats.get(1)?);
    if !gives_up(machine, now.edge) {
        return None;
    }
    let mut edges: Vec<usize> =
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
fn shoots_and_moves(machine: &Machine, edges: &[usize]) -> bool {
    edges.iter().any(|edge| machine.edges[*edge].then.contains(&Order::Fire))
}

fn sight_through_wall(world: &World, index: usize, edge: usize) -> Option<Finding> {
    let machine = &*world.setup.machines[index];
    let chaser = &world.chasers[index];
    let grid = &world.setup.stage.grid;
    if !chaser.senses.holds(Sense::LineOfSight) {
        return None;
    }
    let direction = (world.player.pose.position - chaser.position()).normalize_or_zero();
    let hit = grid.cast(chaser.position(), direction, chaser.senses[Sense::Gap], |cell| cell == Cell::Fence)?;
    let reasons = Moment::of(world, index).reasons(&machine.edges[edge].when, machine.edges[edge].phase);
    reasons.iter().find(|leaf| leaf.reads(Sense::LineOfSight))?;
    let at = chaser.position() + direction * (hit.distance + 0.01);
    let message = format!(
        "It switched to {} on seeing the player through a wall at ({}, {}) that blocks walking only. If that wall should hide the player, make it block sight too.",
        spaced(machine.state_name(machine.edges[edge].to)),
        rounded(at.x, 1),
        rounded(at.y, 1),
    );
    Some(Finding { at: Some(at), ..Finding::new(Cause::SeesThrough, Severity::Warning, message) })
}
