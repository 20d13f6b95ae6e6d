//! A run is a pure function of a stage, the player's input and timed edits. Recordings, timelines and traces hold one.

pub mod recording;
pub mod replay;
mod timeline;
pub mod trace;

pub use timeline::{SAMPLED_TIMERS, Sample, Switch, Timeline};

use crate::world::sim::{Input, Setup, Steer, World};
use crate::world::stage::Knob;
use replay::Log;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub struct Run {
    pub setup: Arc<Setup>,
    pub script: Script,
    /// Poses from a trace, which take the place of our own movement.
    pub log: Option<Arc<Log>>,
}

/// What a person did during a run. Both lists are in order of tick.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// Each holds from its tick until the next.
    pub inputs: Vec<(u32, Input)>,
    pub edits: Vec<Edit>,
}

/// A value that changes just before the decisions of a tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub tick: u32,
    pub knob: Knob,
    pub value: f32,
}

/// Is shown every tick of a run, in order.
pub trait Observer {
    fn observe(&mut self, world: &World);
}

impl Observer for () {
    fn observe(&mut self, _: &World) {}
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

impl Run {
    pub fn new(setup: Arc<Setup>) -> Self {
        Self { setup, script: Script::default(), log: None }
    }

    pub fn start(&self) -> World {
        self.start_with(self.setup.stage.seed)
    }

    pub fn start_with(&self, seed: u64) -> World {
        let mut world = match &self.log {
            Some(log) => log.spawn(&self.setup, seed),
            None => World::spawn(&self.setup, seed),
        };
        self.decide(&mut world);
        world
    }

    /// Does nothing once the round is over.
    pub fn step(&self, world: &mut World) {
        if world.outcome.is_some() {
            return;
        }
        match &self.log {
            Some(log) => replay::advance(world, log.frame(world.tick + 1).as_ref()),
            None => world.advance(self.script.input_at(world.tick)),
        }
        self.decide(world);
    }

    fn decide(&self, world: &mut World) {
        let (edits, tick) = (&self.script.edits, world.tick);
        for edit in edits[edits.partition_point(|edit| edit.tick < tick)..].iter().take_while(|edit| edit.tick == tick)
        {
            world.set(&edit.knob, edit.value);
        }
        match &self.log {
            Some(log) => replay::decide(world, log.frame(tick).as_ref()),
            None => world.decide(),
        }
    }

    /// Plays from `world` to the end of the round, and returns the last tick.
    pub fn play(&self, mut world: World, observer: &mut impl Observer) -> World {
        observer.observe(&world);
        while world.outcome.is_none() {
            self.step(&mut world);
            observer.observe(&world);
        }
        world
    }

    /// How many ticks the round has if nothing ends it early.
    pub fn planned_ticks(&self, world: &World) -> u32 {
        self.log.as_ref().map_or_else(|| world.tuning.round.ticks(), |log| log.frames.len() as u32)
    }

    pub fn time_of(&self, tick: u32) -> f64 {
        match &self.log {
            Some(log) => log.time_of(tick),
            None => f64::from(tick) / f64::from(self.setup.stage.round.tick_rate),
        }
    }

    /// The tick that is under way at `time`.
    pub fn tick_at(&self, time: f64) -> u32 {
        match &self.log {
            Some(log) => log.tick_at(time),
            None => (time * f64::from(self.setup.stage.round.tick_rate) + 1e-6) as u32,
        }
    }
}
