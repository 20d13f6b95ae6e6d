//! The lists of steps in a preset, however deep they lie, and the steps that could be added to one.

use crate::rules::effect::Effect;
use crate::rules::ids::StateId;
use crate::rules::preset::{Preset, SwitchPlace};

/// The condition of a rule that has none yet.
pub const NEVER: &str = "false";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Root {
    Start,
    Tick,
    Enter(StateId),
    Steps(StateId),
    Leave(StateId),
    Action(StateId, usize),
    Switch(SwitchPlace),
}

#[derive(Clone, Debug, PartialEq)]
pub struct StepList {
    root: Root,
    /// The way down: a step's position, and which of its arms.
    path: Vec<(usize, usize)>,
}

impl From<Root> for StepList {
    fn from(root: Root) -> Self {
        Self { root, path: Vec::new() }
    }
}

impl StepList {
    pub fn inside(&self, position: usize, arm: usize) -> Self {
        Self { root: self.root, path: [&self.path[..], &[(position, arm)]].concat() }
    }

    pub(super) fn steps<'a>(&self, preset: &'a mut Preset) -> Option<&'a mut Vec<Effect>> {
        let mut steps = match self.root {
            Root::Start => &mut preset.on_start,
            Root::Tick => &mut preset.on_tick,
            Root::Enter(state) => &mut preset.states.get_mut(state)?.on_enter,
            Root::Steps(state) => &mut preset.states.get_mut(state)?.steps,
            Root::Leave(state) => &mut preset.states.get_mut(state)?.on_leave,
            Root::Action(state, position) => &mut preset.states.get_mut(state)?.act.get_mut(position)?.then,
            Root::Switch(place) => &mut preset.transition_mut(place)?.then,
        };
        for &(position, arm) in &self.path {
            steps = steps.get_mut(position)?.arms_mut().into_iter().nth(arm)?;
        }
        Some(steps)
    }

    /// Every step that could stand in it besides the actions, each ready to run: those on variables, then the rest.
    pub fn choices(&self, preset: &Preset) -> [Vec<Effect>; 2] {
        let mut changes: Vec<Effect> = preset.timers.iter().map(|timer| Effect::Reset(timer.name.clone())).collect();
        changes.extend(preset.flags.iter().flat_map(|flag| [Effect::Set(flag.clone()), Effect::Clear(flag.clone())]));
        let numbers = preset.numbers.iter().map(|own| &own.name).chain(preset.meters.iter().map(|own| &own.name));
        let values = (numbers.map(|name| (name, "0")))
            .chain(preset.points.iter().map(|name| (name, "player")))
            .chain(preset.flags.iter().map(|name| (name, NEVER)));
        changes.extend(values.map(|(name, value)| Effect::Let(name.clone(), value.to_owned())));

        let mut flow = vec![
            Effect::If { when: NEVER.to_owned(), then: Vec::new(), otherwise: Vec::new() },
            Effect::After { seconds: "1".to_owned(), then: Vec::new() },
            Effect::CancelWaits,
        ];
        let mut copy = preset.clone();
        let is_later = (0..self.path.len()).any(|depth| {
            let outer = Self { root: self.root, path: self.path[..depth].to_vec() };
            matches!(outer.steps(&mut copy).and_then(|steps| steps.get(self.path[depth].0)), Some(Effect::After { .. }))
        });
        let is_each_tick = matches!(self.root, Root::Tick | Root::Steps(_) | Root::Action(..));
        if preset.states.is_empty() {
            flow.push(Effect::Label("busy".to_owned()));
        } else if is_each_tick || is_later {
            flow.extend(preset.states.iter().map(|state| Effect::Switch(state.name.clone())));
        }
        flow.extend((is_each_tick && !is_later).then_some(Effect::EndTick));
        [changes, flow]
    }
}
