//! What a chaser has on its mind: how alert it is, and which of its limits bear on its next decision.

use super::shapes::Shape;
use super::thresholds::{Role, Threshold};
use crate::rules::leaves::leaves;
use crate::rules::{Face, Target};
use crate::world::sim::World;
use crate::world::stage::ChaserId;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alertness {
    Calm,
    /// A meter is filling, or it is going to look where the player may be.
    Suspicious,
    Alarmed,
}

impl Alertness {
    /// One that never does anything but chase has nothing to be alarmed at.
    pub fn of(world: &World, id: ChaserId) -> Self {
        let (chaser, machine) = (&world.chasers[id], &world.setup.machines[id]);
        let mut meters = machine.numbers.iter().zip(chaser.memory.numbers).filter(|(kept, _)| kept.face == Face::Meter);
        let is_looking = matches!(chaser.body.target, Some(Target::LastSeen | Target::Noise | Target::Alarm));
        match () {
            () if chaser.is_down || machine.states.iter().all(|state| state.pursues) => Self::Calm,
            () if chaser.pursues(machine) || chaser.body.is_firing => Self::Alarmed,
            () if is_looking || meters.any(|(_, level)| level > 0.0) => Self::Suspicious,
            () => Self::Calm,
        }
    }
}

impl Threshold {
    /// Whether the state that a chaser is in tests it.
    pub fn is_tested(&self, world: &World, id: ChaserId) -> bool {
        let machine = &world.setup.machines[id];
        let state = &machine.states[world.chasers[id].memory.state];
        let conditions = state.exits.iter().map(|edge| &machine.edges[*edge].when);
        let tests = conditions.chain(state.rules.iter().map(|rule| &rule.when)).flat_map(|own| leaves(machine, own));
        let is_of_steps = self.role == Role::Other && machine.preset.states.is_empty();
        is_of_steps
            || tests.filter_map(|leaf| leaf.bound()).any(|own| own.slot == self.slot && *own.limit == self.limit)
    }
}

impl Shape {
    /// Whether its words are worth their room when nobody has asked for them.
    pub fn is_pressing(&self, world: &World, id: ChaserId) -> bool {
        match self {
            Self::Ring { threshold, .. } => threshold.is_tested(world, id),
            Self::Arc { filled, .. } => *filled > 0.0,
            Self::Earshot { .. } | Self::Mark(..) | Self::Meter { .. } | Self::Roam { .. } => false,
            _ => true,
        }
    }
}
