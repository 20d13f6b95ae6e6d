//! Where on each slider a machine flickers.

use super::flickers;
use crate::rules::condition::Slot;
use crate::rules::{Machine, Parameter};
use crate::support::job::Job;

/// Low and high ends, in rising order.
pub type Stretches = Vec<(f32, f32)>;

/// For each parameter, the stretches of its slider at which the machine flickers with the others as they are.
pub fn flickering_stretches(machine: &Machine, values: &[f32], player_radius: f32, job: &Job) -> Vec<Stretches> {
    const STEPS: usize = 24;
    let read: Vec<Slot> = machine.conditions().flat_map(|condition| machine.slots_within(condition)).collect();
    let stretches = |(index, parameter): (usize, &Parameter)| {
        let flickers_at = |value: f32| {
            let mut values = values.to_vec();
            values[index] = value;
            !job.is_cancelled() && flickers(machine, &values, player_radius)
        };
        let (low, high) = parameter.range;
        let mut found: Stretches = Vec::new();
        let mut previous: Option<(f32, bool)> = None;
        for value in (0..=STEPS)
            .map(|step| low + (high - low) * step as f32 / STEPS as f32)
            .filter(|_| read.contains(&Slot::Parameter(index)))
        {
            let is_bad = flickers_at(value);
            let (mut before, was_bad) = previous.replace((value, is_bad)).unwrap_or((value, false));
            let mut edge = value;
            for _ in (0..5).filter(|_| is_bad != was_bad) {
                let middle = before.midpoint(edge);
                *if flickers_at(middle) == is_bad { &mut edge } else { &mut before } = middle;
            }
            match found.last_mut() {
                Some(open) if was_bad => open.1 = edge,
                _ => found.extend(is_bad.then_some((edge, value))),
            }
        }
        // A slider that makes no difference to the flicker has nothing to show.
        found.retain(|stretch| stretch.1 - stretch.0 < (high - low) * 0.999);
        found
    };
    machine.preset.params.iter().enumerate().map(stretches).collect()
}
