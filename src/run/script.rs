//! What a person did during a run.

use crate::world::sim::{Input, Steer};
use crate::world::stage::Knob;

/// Both lists are in order of tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// Each holds from its tick until the next.
    pub inputs: Vec<(u32, Input)>,
    pub edits: Vec<TimedEdit>,
    /// Before this tick a touch reaches through a wall, as it did when format-1 recordings were made.
    pub walls_stop_touches_from: u32,
}

/// A value that changes just before the decisions of a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct TimedEdit {
    pub tick: u32,
    pub knob: Knob,
    pub value: f32,
}

impl Script {
    pub fn input_at(&self, tick: u32) -> Input {
        let after = self.inputs.partition_point(|(from, _)| *from <= tick);
        self.inputs[..after].last().map_or_else(Input::default, |(_, input)| *input)
    }

    /// The first tick at which a person, not the stage's control, moved the player.
    pub fn first_hand_tick(&self) -> Option<u32> {
        self.inputs.iter().find(|(_, input)| input.steer != Steer::Auto).map(|(tick, _)| *tick)
    }
}
