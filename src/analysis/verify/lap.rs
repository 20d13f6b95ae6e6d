//! Tells a cycle that is a fault from one that is by design, such as aim and fire, or tiring and resting.
//!
//! A lap runs from one change, of state or of gait, to the next just like it. It is a fault if it is quick, if one of
//! its rules takes up the very player that another lets go, or if it breaks off what it is doing for just an instant.
//! Names play no part.

use super::conduct::{Locomotion, Places, place_bit};
use super::graph::is_real;
use super::held::{HeldTick, Model};
use crate::analysis::cause::Cause;
use crate::analysis::finding::Severity;
use crate::rules::leaves::{edge_reads, gives_up, needs_absence, needs_player};
use crate::rules::sense::Topic;
use crate::rules::{EdgeId, Machine, Setting, StateId, Target, leaves};
use crate::support::words::number;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// A round trip this quick reads as a stutter.
pub const FAST_SECONDS: f32 = 0.5;
/// And one this quick, between the player and somewhere else, as dithering.
const TURNING_BACK_SECONDS: f32 = 1.25;
/// A stay of this many ticks or fewer is a blip.
pub const BLIP_TICKS: u32 = 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Lap {
    /// In order, starting with the lowest. There are none in a lap inside one state.
    pub edges: Vec<EdgeId>,
    /// The state of its shortest stay.
    pub state: StateId,
    pub period: f32,
    pub cause: Cause,
    pub severity: Severity,
    /// The places that it sets on its way round.
    pub moved: Places,
    /// Positions among the ticks that showed it: of its last time round, and of all of them.
    pub last: Range<usize>,
    pub all: Range<usize>,
}

#[derive(Clone, Copy)]
struct Change {
    position: usize,
    index: u32,
    edge: Option<EdgeId>,
    state: StateId,
    locomotion: Locomotion,
}

#[derive(Clone, Copy)]
struct Stay {
    state: StateId,
    ticks: u32,
}

/// One time round a lap, measured.
struct Round<'a> {
    model: &'a Model<'a>,
    changes: &'a [Change],
    edges: Vec<EdgeId>,
    stays: Vec<Stay>,
    shortest: Stay,
    /// In ticks.
    length: u32,
    /// In seconds.
    period: f32,
    attacks: bool,
}

/// Those that go round at least twice in some held ticks.
pub fn faulty_laps(model: &Model<'_>, ticks: &[HeldTick]) -> Vec<Lap> {
    let machine = model.machine;
    let mut changes = Vec::new();
    // For each kind of change, where among `changes` it last came, and how often it has.
    let mut latest = FxHashMap::default();
    let mut laps: Vec<Lap> = Vec::new();
    // Each lap is judged once for each length that it has.
    type Key = (Option<EdgeId>, StateId, Locomotion, u32, usize);
    let mut judged: FxHashMap<Key, Option<Lap>> = FxHashMap::default();
    for (position, tick) in ticks.iter().enumerate() {
        let (locomotion, facing) = (tick.after.conduct.locomotion(), tick.after.conduct.facing);
        let mut edges: Vec<Option<EdgeId>> =
            tick.switches.into_iter().filter(|edge| is_real(machine, *edge)).map(Some).collect();
        if edges.is_empty() && tick.after.conduct.looks_unlike(&tick.before.conduct) {
            edges.push(None);
        }
        for edge in edges {
            let state = edge.map_or(tick.after.memory.state, |edge| machine.edges[edge].to);
            changes.push(Change { position, index: tick.index, edge, state, locomotion });
            let (start, count) = latest.entry((edge, state, locomotion, facing)).or_insert((changes.len() - 1, 0));
            let lap = &changes[std::mem::replace(start, changes.len() - 1)..];
            *count += 1;
            if *count < 3 {
                continue;
            }
            let last = lap[0].position..position + 1;
            let key = (edge, state, locomotion, tick.index - lap[0].index, lap.len());
            let Some(found) = judged.entry(key).or_insert_with(|| judge(model, lap, &ticks[last.clone()])) else {
                continue;
            };
            match laps.iter_mut().find(|earlier| earlier.is_same_fault(found)) {
                Some(earlier) => {
                    earlier.all.end = last.end;
                    earlier.last = last;
                }
                None => {
                    let moved = ticks[last.clone()].iter().fold(0, |all, tick| all | tick.effects.moved);
                    laps.push(Lap { moved, all: last.clone(), last, ..found.clone() });
                }
            }
        }
    }
    laps
}

/// `changes` and `ticks` each end with their first again.
fn judge(model: &Model<'_>, changes: &[Change], ticks: &[HeldTick]) -> Option<Lap> {
    let round = Round::new(model, changes, ticks)?;
    if walks_off(model, ticks) || turns_round(model, ticks) {
        return None;
    }
    let mut state = round.shortest.state;
    let (cause, severity) = if round.edges.is_empty() {
        (Cause::Wavers, round.severity_of_wavering()?)
    } else if round.is_tight() && (round.contradicts() || !(round.attacks && round.is_paced())) {
        (tight_cause(model.machine, &round.edges, round.length), Severity::Error)
    } else if round.attacks {
        state = round.chase_between_shots()?;
        (Cause::BetweenShots, Severity::Warning)
    } else {
        round.fault_of_switching()?
    };
    let Round { mut edges, period, .. } = round;
    if cause != Cause::BetweenShots
        && let Some(lowest) = (0..edges.len()).min_by_key(|position| edges[*position])
    {
        edges.rotate_left(lowest);
    }
    Some(Lap { edges, state, period, cause, severity, moved: 0, last: 0..0, all: 0..0 })
}

impl<'a> Round<'a> {
    fn new(model: &'a Model<'a>, changes: &'a [Change], ticks: &[HeldTick]) -> Option<Self> {
        let edges: Vec<EdgeId> = changes[1..].iter().filter_map(|change| change.edge).collect();
        // With any switch, a lap is taken from one, and its stays are those in states.
        if !edges.is_empty() && changes[0].edge.is_none() {
            return None;
        }
        let turns: Vec<&Change> = changes.iter().filter(|change| change.edge.is_some() || edges.is_empty()).collect();
        let stays: Vec<Stay> =
            turns.windows(2).map(|pair| Stay { state: pair[0].state, ticks: pair[1].index - pair[0].index }).collect();
        let shortest = *stays.iter().min_by_key(|stay| stay.ticks)?;
        let length: u32 = stays.iter().map(|stay| stay.ticks).sum();
        let period = length as f32 * model.dt;
        let attacks = ticks.iter().any(|tick| tick.effects.attacks);
        Some(Self { model, changes, edges, stays, shortest, length, period, attacks })
    }

    /// Whether it changes once a tick or more.
    fn is_tight(&self) -> bool {
        self.length as usize <= self.stays.len()
    }

    fn is_fast(&self) -> bool {
        self.is_tight() || self.period < FAST_SECONDS
    }

    fn has_blip(&self) -> bool {
        self.shortest.ticks <= BLIP_TICKS
    }

    /// Whether one of its rules takes up the very player that another lets go.
    fn contradicts(&self) -> bool {
        let any = |test: fn(&Machine, EdgeId) -> bool| self.edges.iter().any(|edge| test(self.model.machine, *edge));
        any(gives_up) || any(needs_player) && any(needs_absence)
    }

    /// Whether some switch waits for something other than the player.
    fn is_paced(&self) -> bool {
        let machine = self.model.machine;
        self.edges.iter().any(|edge| {
            let mut slots = machine.slots_within(&machine.edges[*edge].when).into_iter();
            slots.any(|slot| slot.topic() == Some(Topic::Pace)) || !edge_reads(machine, *edge, &[Topic::Player])
        })
    }

    /// For a lap inside one state. `None` if it is no fault.
    fn severity_of_wavering(&self) -> Option<Severity> {
        if self.is_tight() || self.is_fast() && !self.attacks {
            Some(Severity::Error)
        } else if self.has_blip() && !self.attacks {
            let follows_player = heads_for(self.changes, &[Target::Player]);
            Some(if follows_player { Severity::Error } else { Severity::Warning })
        } else {
            None
        }
    }

    /// The state in which it chases for just an instant between two attacks.
    fn chase_between_shots(&self) -> Option<StateId> {
        if self.is_tight() {
            return None;
        }
        let is_blip = |stay: &Stay| stay.ticks <= BLIP_TICKS && only_chases(self.model.machine, stay.state);
        let position = self.stays.iter().position(is_blip)?;
        // One that comes to it from its calm state has left the fight, which only a run can show.
        let before = &self.stays[(position + self.stays.len() - 1) % self.stays.len()];
        (before.state != 0 || self.stays.len() == 2).then_some(self.stays[position].state)
    }

    /// For a lap between states that is not tight, and has no attack.
    fn fault_of_switching(&self) -> Option<(Cause, Severity)> {
        let pursues = |stay: &Stay| self.model.machine.states[stay.state].pursues;
        let pursuing: u32 = self.stays.iter().filter(|stay| pursues(stay)).map(|stay| stay.ticks).sum();
        let is_mixed = self.stays.iter().any(|stay| pursues(stay) != pursues(&self.shortest));
        let longest = self.stays.iter().map(|stay| stay.ticks).max()?;
        let contradicts = self.contradicts();
        let breaks_off = is_mixed && self.length - pursuing <= BLIP_TICKS;
        let barely_starts = if is_mixed { pursuing <= BLIP_TICKS } else { self.has_blip() };
        if self.is_fast() && (contradicts || longest as f32 * self.model.dt < FAST_SECONDS / 2.0) {
            Some((Cause::Swap, Severity::Error))
        } else if breaks_off || contradicts && barely_starts {
            Some((Cause::Blip, Severity::Error))
        } else if is_mixed && self.period < TURNING_BACK_SECONDS && turns_back(self.changes) {
            Some((Cause::Swap, Severity::Error))
        } else if contradicts {
            Some((Cause::SlowCycle, Severity::Warning))
        } else if self.has_blip() && has_twitch(self.changes) {
            Some((Cause::Blip, Severity::Warning))
        } else {
            None
        }
    }
}

/// Whether a state goes after the player and does not attack.
pub fn only_chases(machine: &Machine, state: StateId) -> bool {
    machine.states[state].pursues && !machine.states[state].attacks
}

/// Whether it has to be at some place, and yet walks elsewhere for a second or more.
fn walks_off(model: &Model<'_>, ticks: &[HeldTick]) -> bool {
    let arrived = ticks.iter().fold(0, |all, tick| all | tick.arrived);
    let is_away = |HeldTick { after, .. }: &HeldTick| {
        after.conduct.locomotion().is_some()
            && after.conduct.place.is_some_and(|place| place_bit(place) & arrived == 0)
            && model.machine.speed_in(after.memory.state).value(model.values) > 0.0
    };
    let away: u32 = ticks.windows(2).filter(|pair| is_away(&pair[0])).map(|pair| pair[1].index - pair[0].index).sum();
    arrived != 0 && away as f32 * model.dt >= 1.0
}

/// Whether the player has to stay off its facing, though it faces them for long enough to turn right round.
fn turns_round(model: &Model<'_>, ticks: &[HeldTick]) -> bool {
    let player = ticks.iter().fold(place_bit(Target::Player), |all, tick| all | tick.effects.moved);
    let facing =
        ticks.windows(2).filter(|pair| pair[0].effects.faces & player != 0).map(|pair| pair[1].index - pair[0].index);
    let rate = model.machine.setting(Setting::TurnRate).value(model.values);
    ticks.iter().any(|tick| tick.looks_away) && facing.sum::<u32>() as f32 * model.dt * rate >= 180.0
}

fn heads_for(changes: &[Change], goals: &[Target]) -> bool {
    changes.iter().filter_map(|change| change.locomotion).any(|(goal, _)| goals.contains(&goal))
}

fn turns_back(changes: &[Change]) -> bool {
    heads_for(changes, &[Target::Player]) && heads_for(changes, &[Target::Home, Target::Waypoint, Target::Spot])
}

/// Whether it takes up another gait for an instant, and then the one that it had.
fn has_twitch(changes: &[Change]) -> bool {
    let period = changes[changes.len() - 1].index - changes[0].index;
    let later = changes[1..].iter().map(|change| (change.index.saturating_add(period), change.locomotion));
    let mut gaits: Vec<(u32, Locomotion)> =
        changes.iter().map(|change| (change.index, change.locomotion)).chain(later).collect();
    gaits.dedup_by_key(|(_, locomotion)| *locomotion);
    gaits.windows(3).any(|three| three[0].1 == three[2].1 && three[2].0 - three[1].0 <= BLIP_TICKS)
}

fn tight_cause(machine: &Machine, edges: &[EdgeId], ticks: u32) -> Cause {
    if is_leashed(machine, edges) {
        Cause::Leash
    } else if ticks <= 1 {
        Cause::WithinTick
    } else {
        Cause::BothHold
    }
}

pub fn is_leashed(machine: &Machine, edges: &[EdgeId]) -> bool {
    let is_leash = |edge: &EdgeId| {
        let leaves = leaves::leaves(machine, &machine.edges[*edge].when);
        let mut bounds = leaves.iter().filter_map(|leaf| leaf.bound());
        bounds.any(|bound| bound.slot.topic() == Some(Topic::Leash) && !bound.relation.wants_less())
    };
    edges.iter().any(|edge| gives_up(machine, *edge) && is_leash(edge))
}

impl Lap {
    /// Whether the same rules go round in both.
    pub fn is_like(&self, other: &Self) -> bool {
        let is_within = |lap: &Self, other: &Self| lap.edges.iter().all(|edge| other.edges.contains(edge));
        is_within(self, other) && is_within(other, self) && (!self.edges.is_empty() || self.state == other.state)
    }

    pub(super) fn is_same_fault(&self, other: &Self) -> bool {
        self.is_like(other) && self.cause == other.cause
    }

    /// What the chaser is seen to do.
    pub fn effect(&self, model: &Model<'_>) -> String {
        let state = model.machine.state_words(self.state);
        let period = number(self.period);
        match self.cause {
            Cause::WithinTick => "it switches twice in every tick, though its sampled state never changes".to_owned(),
            Cause::Leash => {
                "it shuttles at the leash, which is measured from home while its senses reach from its body".to_owned()
            }
            Cause::Blip => format!("it slips into {state} for an instant and straight back every {period} s"),
            Cause::BetweenShots => format!("it goes back to {state} for one tick between every two attacks"),
            Cause::SlowCycle => format!("it goes round every {period} s though nothing changes"),
            _ if self.period > 4.5 * model.dt => format!("it flips back and forth every {period} s"),
            _ => "it flips on every tick".to_owned(),
        }
    }
}
