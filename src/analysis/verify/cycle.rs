//! Tells a cycle that is a fault from one that is by design, such as patrol and wait, or aim and fire.

use super::hold::{HeldBrain, Step};
use crate::analysis::explain::edge_name;
use crate::analysis::finding::Cause;
use crate::rules::condition::Slot;
use crate::rules::leaves::{edge_reads, gives_up};
use crate::rules::{Machine, Order, Sense};
use crate::support::words::number;

/// A round trip this quick reads as a stutter.
pub const FAST_SECONDS: f32 = 0.5;
/// A stay of this many ticks or fewer is a blip.
const BLIP_TICKS: f32 = 2.5;

#[derive(Clone, Debug, PartialEq)]
pub struct Cycle {
    /// In order, starting with the lowest.
    pub edges: Vec<usize>,
    pub period: f32,
    pub cause: Cause,
}

/// The faulty cycle that some held steps end in, if they do.
pub fn faulty_cycle(held_brain: &HeldBrain<'_>, steps: &[Step]) -> Option<Cycle> {
    let machine = held_brain.machine;
    let is_real = |edge: &usize| machine.edges[*edge].from != machine.edges[*edge].to;
    steps.iter().flat_map(|step| step.decision.switches()).filter(is_real).nth(5)?;
    let switches: Vec<(usize, usize)> = steps
        .iter()
        .enumerate()
        .flat_map(|(index, step)| step.decision.switches().filter(is_real).map(move |edge| (index, edge)))
        .collect();
    let (&(end, last), earlier) = switches.split_last()?;
    let start = earlier.iter().rposition(|(_, edge)| *edge == last)?;
    let lap = &switches[start..];
    let period = steps[end].time - steps[lap[0].0].time;
    let mut edges: Vec<usize> = lap[1..].iter().map(|(_, edge)| *edge).collect();
    let lowest = edges.iter().enumerate().min_by_key(|(_, edge)| **edge)?.0;
    edges.rotate_left(lowest);

    let pursues = |edge: usize| machine.states[machine.edges[edge].to].pursues;
    let stays = lap.windows(2).map(|pair| (pursues(pair[0].1), steps[pair[1].0].time - steps[pair[0].0].time));
    let pursuing: f32 = stays.filter(|(pursues, _)| *pursues).map(|(_, seconds)| seconds).sum();
    let is_mixed = edges.iter().any(|edge| pursues(*edge)) && edges.iter().any(|edge| !pursues(*edge));
    let is_tight = period <= edges.len() as f32 * held_brain.dt * 1.01;
    let is_fast = is_tight || period < FAST_SECONDS;
    let orders: Vec<Order> =
        steps[lap[0].0..=end].iter().flat_map(|step| step.decision.orders(machine)).flatten().copied().collect();
    let escapes = edges.iter().any(|edge| gives_up(machine, *edge));

    let cause = if is_mixed && escapes && (is_tight || !orders.contains(&Order::Fire)) {
        match () {
            () if is_tight => tight_cause(machine, &edges, period, held_brain.dt),
            () if is_fast || pursuing.min(period - pursuing) <= BLIP_TICKS * held_brain.dt => Cause::Blip,
            () => Cause::SlowCycle,
        }
    } else if is_tight && !does_work(machine, &edges, &orders) {
        tight_cause(machine, &edges, period, held_brain.dt)
    } else if is_mixed
        && !orders.contains(&Order::Fire)
        && period - pursuing <= BLIP_TICKS * held_brain.dt
        && !does_work(machine, &edges, &orders)
    {
        Cause::Blip
    } else {
        return None;
    };
    Some(Cycle { edges, period, cause })
}

fn tight_cause(machine: &Machine, edges: &[usize], period: f32, dt: f32) -> Cause {
    if is_leashed(machine, edges) {
        Cause::Leash
    } else if period < 1.5 * dt {
        Cause::WithinTick
    } else {
        Cause::BothHold
    }
}

pub fn is_leashed(machine: &Machine, edges: &[usize]) -> bool {
    edges
        .iter()
        .any(|edge| gives_up(machine, *edge) && edge_reads(machine, *edge, |sense| sense == Sense::HomeDistance))
}

/// Whether the cycle's own orders change what its transitions read, so that the senses could not really hold still.
fn does_work(machine: &Machine, edges: &[usize], orders: &[Order]) -> bool {
    let slots: Vec<Slot> = edges.iter().flat_map(|edge| machine.slots_within(&machine.edges[*edge].when)).collect();
    let reads = |senses: &[Sense]| senses.iter().any(|sense| slots.contains(&Slot::Sense(*sense)));
    let mut goals: Vec<&Order> = orders.iter().filter(|order| matches!(order, Order::GoTo(_))).collect();
    goals.dedup();
    let retargets =
        goals.len() > 1 || orders.iter().any(|order| matches!(order, Order::NextWaypoint | Order::PickSpot));
    let is_paced =
        slots.iter().any(|slot| matches!(slot, Slot::Timer(_) | Slot::Sense(Sense::TimeInState | Sense::Ammo)));
    let all_read_player = edges.iter().all(|edge| edge_reads(machine, *edge, Sense::is_of_player));
    orders.contains(&Order::Fire) && (is_paced || !all_read_player)
        || retargets && reads(&[Sense::Remaining, Sense::PathPending, Sense::WaypointDistance, Sense::SpotDistance])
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
        let rule = |edge: &usize| format!("{} when \"{}\"", edge_name(machine, *edge), machine.transition(*edge).when);
        self.edges.iter().map(rule).collect::<Vec<_>>().join(", and ")
    }
}
