//! Tells a cycle that is a fault from one that is by design, such as patrol and wait, or aim and fire.
//!
//! It takes the last lap of some held ticks: from the latest switch back to that transition's firing before. A lap is a
//! fault if it goes in and out of a chase with the player doing nothing, or turns over on every tick. It is by design if
//! its own actions would change what it senses, as taking the next waypoint or spending a bullet does.

use super::steady_state::{Deeds, SteadyState, SteadyTick};
use crate::analysis::explain::edge_name;
use crate::analysis::finding::Cause;
use crate::rules::condition::Slot;
use crate::rules::leaves::{edge_reads, gives_up};
use crate::rules::sense::Topic;
use crate::rules::{EdgeId, Machine};
use crate::support::words::number;

/// A round trip this quick reads as a stutter.
pub const FAST_SECONDS: f32 = 0.5;
/// A stay of this many ticks or fewer is a blip.
const BLIP_TICKS: f32 = 2.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Cycle {
    /// In order, starting with the lowest.
    pub edges: Vec<EdgeId>,
    pub period: f32,
    pub cause: Cause,
}

/// The faulty cycle that some held ticks end in, if they do.
pub fn faulty_cycle(steady: &SteadyState<'_>, ticks: &[SteadyTick]) -> Option<Cycle> {
    let machine = steady.machine;
    let is_real = |edge: &EdgeId| machine.edges[*edge].from != machine.edges[*edge].to;
    ticks.iter().flat_map(|tick| tick.switches.into_iter()).filter(is_real).nth(5)?;
    let switches: Vec<(usize, EdgeId)> = ticks
        .iter()
        .enumerate()
        .flat_map(|(index, tick)| tick.switches.into_iter().filter(is_real).map(move |edge| (index, edge)))
        .collect();
    let (&(end, last), earlier) = switches.split_last()?;
    let start = earlier.iter().rposition(|(_, edge)| *edge == last)?;
    let lap = &switches[start..];
    let period = ticks[end].time - ticks[lap[0].0].time;
    let mut edges: Vec<EdgeId> = lap[1..].iter().map(|(_, edge)| *edge).collect();
    let lowest = edges.iter().enumerate().min_by_key(|(_, edge)| **edge)?.0;
    edges.rotate_left(lowest);

    let pursues = |edge: EdgeId| machine.states[machine.edges[edge].to].pursues;
    let stays = lap.windows(2).map(|pair| (pursues(pair[0].1), ticks[pair[1].0].time - ticks[pair[0].0].time));
    let pursuing: f32 = stays.filter(|(pursues, _)| *pursues).map(|(_, seconds)| seconds).sum();
    let is_mixed = edges.iter().any(|edge| pursues(*edge)) && edges.iter().any(|edge| !pursues(*edge));
    let is_tight = period <= edges.len() as f32 * steady.dt * 1.01;
    let is_fast = is_tight || period < FAST_SECONDS;
    let deeds = Deeds::of(&ticks[lap[0].0..=end]);
    let escapes = edges.iter().any(|edge| gives_up(machine, *edge));

    let cause = if is_mixed && escapes && (is_tight || !deeds.attacks) {
        match () {
            () if is_tight => tight_cause(machine, &edges, period, steady.dt),
            () if is_fast || pursuing.min(period - pursuing) <= BLIP_TICKS * steady.dt => Cause::Blip,
            () => Cause::SlowCycle,
        }
    } else if is_tight && !does_work(machine, &edges, deeds) {
        tight_cause(machine, &edges, period, steady.dt)
    } else if is_mixed
        && !deeds.attacks
        && period - pursuing <= BLIP_TICKS * steady.dt
        && !does_work(machine, &edges, deeds)
    {
        Cause::Blip
    } else {
        return None;
    };
    Some(Cycle { edges, period, cause })
}

fn tight_cause(machine: &Machine, edges: &[EdgeId], period: f32, dt: f32) -> Cause {
    if is_leashed(machine, edges) {
        Cause::Leash
    } else if period < 1.5 * dt {
        Cause::WithinTick
    } else {
        Cause::BothHold
    }
}

pub fn is_leashed(machine: &Machine, edges: &[EdgeId]) -> bool {
    edges.iter().any(|edge| gives_up(machine, *edge) && edge_reads(machine, *edge, &[Topic::Leash]))
}

/// Whether the cycle's own actions change what its transitions read, so that the senses could not really hold still.
fn does_work(machine: &Machine, edges: &[EdgeId], deeds: Deeds) -> bool {
    let slots = edges.iter().flat_map(|edge| machine.slots_within(&machine.edges[*edge].when));
    let topics: Vec<Topic> = slots.filter_map(Slot::topic).collect();
    let all_read_player = edges.iter().all(|edge| edge_reads(machine, *edge, &[Topic::Player]));
    deeds.attacks && (topics.contains(&Topic::Pace) || !all_read_player)
        || deeds.changes_course() && (topics.contains(&Topic::Arrival) || topics.contains(&Topic::StalePath))
}

impl Cycle {
    /// What the chaser is seen to do.
    pub fn effect(&self) -> String {
        match self.cause {
            Cause::WithinTick => "it switches twice in every tick, though its sampled state never changes".to_owned(),
            Cause::Leash => {
                "it shuttles at the leash, which is measured from home while its senses reach from its body".to_owned()
            }
            Cause::Blip => {
                format!("it slips into one state for an instant and straight back every {} s", number(self.period))
            }
            Cause::SlowCycle => format!("it goes round every {} s though nothing changes", number(self.period)),
            _ => "it flips on every tick".to_owned(),
        }
    }

    /// Its transitions with their rules, as the designer wrote them.
    pub fn rules(&self, machine: &Machine) -> String {
        let rule = |edge: &EdgeId| format!("{} when \"{}\"", edge_name(machine, *edge), machine.edges[*edge].text);
        self.edges.iter().map(rule).collect::<Vec<_>>().join(", and ")
    }
}
