//! Runs a preset's rules over the poses in a trace, and finds where they disagree with what the engine did.

use super::trace::{Frame, Reader};
use crate::preset::{Order, Target};
use crate::sim::{Outcome, Readout, Setup, World};
use crate::stage::{Chaser, Stage};
use crate::support::error::{Error, Result};
use crate::support::words::number;
use glam::Vec2;
use std::sync::Arc;

/// Destinations this close count as the same.
const TOLERANCE: f32 = 0.02;
/// The window holds a trace whole. The command line streams it, and has no such limit.
const MOST_ROWS_HELD: usize = 6_000_000;

/// A whole trace in memory, with at least one frame.
#[derive(Debug)]
pub struct Log {
    pub names: Vec<String>,
    pub frames: Vec<Frame>,
}

/// The first tick at which a chaser's rules did not do what the trace says.
#[derive(Clone, Debug, PartialEq)]
pub struct Disagreement {
    pub chaser: usize,
    pub tick: u32,
    /// As the trace gives it.
    pub time: f64,
    pub message: String,
}

pub fn first_frame(reader: &mut Reader) -> Result<Frame> {
    let frame = reader.frame()?.filter(|frame| !frame.chasers.is_empty());
    frame.ok_or_else(|| {
        reader.here(Error::new("The trace has no chaser's row").cure("Log the player and at least one chaser"))
    })
}

impl Log {
    pub fn read(mut reader: Reader) -> Result<Self> {
        let mut frames = vec![first_frame(&mut reader)?];
        while let Some(frame) = reader.frame()? {
            if frames.len() * (frame.chasers.len() + 1) > MOST_ROWS_HELD {
                let cause = format!("The window's limit is {} million rows", MOST_ROWS_HELD / 1_000_000);
                return Err(
                    reader.here(Error::new(cause).cure("Cut the trace, or use \"chaselab replay\", which streams it"))
                );
            }
            frames.push(frame);
        }
        Ok(Self { names: reader.names, frames })
    }

    pub(super) fn spawn(&self, setup: &Arc<Setup>, seed: u64) -> World {
        spawn(setup, seed, &self.frames[0], self.frames.get(1))
    }

    /// Counted from the first frame.
    pub fn time_of(&self, tick: u32) -> f64 {
        let last = self.frames.len() - 1;
        let span = self.frames[last].time - self.frames[0].time;
        let beyond = (tick as usize).saturating_sub(last) as f64 * (span / last.max(1) as f64).max(1e-3);
        self.frames[(tick as usize).min(last)].time - self.frames[0].time + beyond
    }

    pub fn tick_at(&self, time: f64) -> u32 {
        if time + 1e-9 >= self.time_of(self.frames.len() as u32) {
            return self.frames.len() as u32;
        }
        self.frames.partition_point(|frame| frame.time - self.frames[0].time <= time + 1e-9).saturating_sub(1) as u32
    }
}

/// Makes the stage's cast the trace's. A name that the stage lacks borrows from the chaser in the same position.
pub fn cast(stage: &mut Stage, names: &[String]) -> Result<()> {
    if stage.chasers.is_empty() {
        stage.hold_preset("guard")?;
    }
    let pick = |(index, name): (usize, &String)| {
        let known = stage
            .chasers
            .iter()
            .find(|chaser| chaser.name == *name)
            .or(stage.chasers.get(index))
            .or(stage.chasers.first());
        let model = known.cloned().unwrap_or_else(|| Chaser::new(name, "guard", stage.player.at));
        Chaser { name: name.clone(), ..model }
    };
    stage.chasers = names.iter().enumerate().map(pick).collect();
    Ok(())
}

/// The first tick takes the second's length.
pub fn spawn(setup: &Arc<Setup>, seed: u64, first: &Frame, second: Option<&Frame>) -> World {
    let poses: Vec<_> = first.chasers.iter().flatten().map(|row| row.pose).collect();
    let mut world = World::spawn_at(setup, seed, first.player, &poses);
    world.dt = second.map_or(world.dt, |second| (second.time - first.time) as f32);
    world.logged_time = first.time;
    world
}

/// Puts everyone where the next frame says, or ends the round if there is none.
pub fn advance(world: &mut World, frame: Option<&Frame>) {
    world.tick += 1;
    let Some(frame) = frame else {
        world.time += f64::from(world.dt);
        world.outcome = Some(Outcome::TimeUp);
        return;
    };
    let elapsed = frame.time - std::mem::replace(&mut world.logged_time, frame.time);
    world.dt = elapsed as f32;
    world.time += elapsed;
    world.player.stride = frame.player.position - world.player.pose.position;
    world.player.pose = frame.player;
    for ((chaser, tuning), row) in world.chasers.iter_mut().zip(&world.tuning.chasers).zip(&frame.chasers) {
        if let Some(row) = row {
            chaser.place(&world.setup.nav, row.pose, tuning.path_delay);
        }
    }
}

pub fn decide(world: &mut World, frame: Option<&Frame>) {
    let row = |index: usize| frame.and_then(|frame| frame.chasers[index].as_ref());
    world.decide_with(|index, chaser| {
        row(index).map(|row| Readout {
            remaining: row.remaining,
            is_pending: row.path_pending.unwrap_or(chaser.agent.is_path_pending()),
            is_partial: row.path_partial.unwrap_or(chaser.agent.is_path_partial()),
        })
    });
    // An engine's random numbers are not ours, so take its spot whenever ours is new.
    for (index, chaser) in world.chasers.iter_mut().enumerate() {
        if chaser.decision.orders(&world.setup.machines[index]).iter().any(|orders| orders.contains(&Order::PickSpot))
            || world.tick == 0
        {
            chaser.is_spot_settled = false;
        }
        let is_on_its_way = chaser.target == Some(Target::Spot) && chaser.destination() == Some(chaser.spot);
        if let Some(spot) =
            row(index).and_then(|row| row.destination).filter(|_| is_on_its_way && !chaser.is_spot_settled)
        {
            chaser.adopt_spot(spot);
        }
    }
}

/// How one chaser's decision in this tick differs from the frame's, if it does.
pub fn disagreement(world: &World, frame: &Frame, index: usize) -> Option<Disagreement> {
    let row = frame.chasers[index].as_ref()?;
    let chaser = &world.chasers[index];
    let own_state = world.setup.machines[index].state_name(chaser.memory.state);
    let point = |point: Vec2| format!("({}, {})", number(point.x), number(point.y));
    let message = match (&row.state, row.destination, chaser.destination()) {
        (Some(state), ..) if !state.eq_ignore_ascii_case(own_state.trim()) => {
            format!("the trace is in \"{state}\", and the preset is in \"{own_state}\"")
        }
        (_, Some(logged), Some(own)) if logged.distance(own) > TOLERANCE => {
            format!("the trace goes to {}, and the preset goes to {}", point(logged), point(own))
        }
        (_, Some(logged), None) => format!("the trace goes to {}, and the preset has no destination", point(logged)),
        _ => return None,
    };
    Some(Disagreement { chaser: index, tick: world.tick, time: frame.time, message })
}
