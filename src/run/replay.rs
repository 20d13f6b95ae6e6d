//! Runs a preset's rules over the poses in a trace, and finds where they disagree with what the engine did.

use super::trace::{Frame, Reader, Row};
use crate::rules::{Order, Target};
use crate::support::error::{Error, Result};
use crate::support::words::number;
use crate::world::sim::{Outcome, Pose, Readout, Setup, World};
use crate::world::stage::{Chaser, Stage};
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
    /// For each of the stage's chasers, which of the trace's it plays. The rest sit the trace out.
    roles: Vec<Option<usize>>,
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
        Ok(Self { roles: (0..reader.names.len()).map(Some).collect(), names: reader.names, frames })
    }

    /// Gives each of the trace's chasers to the stage's of that name, or else to a spare one, or else to a new one.
    /// Unlike [`cast`], it removes and renames nobody.
    pub fn take_roles(&mut self, stage: &mut Stage) -> Result<()> {
        self.roles =
            stage.chasers.iter().map(|chaser| self.names.iter().position(|name| *name == chaser.name)).collect();
        for (role, name) in self.names.iter().enumerate() {
            if self.roles.contains(&Some(role)) {
                continue;
            }
            if let Some(spare) = self.roles.iter_mut().find(|own| own.is_none()) {
                *spare = Some(role);
            } else {
                let model = model_for(stage, role, name)?;
                stage.chasers.push(model);
                self.roles.push(Some(role));
            }
        }
        Ok(())
    }

    pub fn fits(&self, setup: &Setup) -> bool {
        self.roles.len() == setup.machines.len()
    }

    /// With its rows in the order of the stage's chasers.
    pub fn frame(&self, tick: u32) -> Option<Frame> {
        let Frame { time, player, chasers } = self.frames.get(tick as usize)?;
        let chasers = self.roles.iter().map(|role| chasers[(*role)?].clone()).collect();
        Some(Frame { time: *time, player: *player, chasers })
    }

    pub(super) fn spawn(&self, setup: &Arc<Setup>, seed: u64) -> World {
        spawn(setup, seed, self.frame(0).as_ref().unwrap_or(&self.frames[0]), self.frames.get(1))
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
    let chasers = names.iter().enumerate().map(|(index, name)| model_for(stage, index, name)).collect::<Result<_>>()?;
    stage.chasers = chasers;
    Ok(())
}

fn model_for(stage: &mut Stage, index: usize, name: &str) -> Result<Chaser> {
    let chasers = &stage.chasers;
    match chasers.iter().find(|chaser| chaser.name == name).or(chasers.get(index)).or(chasers.first()) {
        Some(model) => Ok(Chaser { name: name.to_owned(), ..model.clone() }),
        None => stage.hold_preset("guard").map(|()| Chaser::new(name, "guard", stage.player.at)),
    }
}

/// The first tick takes the second's length.
pub fn spawn(setup: &Arc<Setup>, seed: u64, first: &Frame, second: Option<&Frame>) -> World {
    let pose = |(row, chaser): (&Option<Row>, &Chaser)| {
        row.as_ref().map_or(Pose { position: chaser.at, heading: 0.0 }, |row| row.pose)
    };
    let poses: Vec<Pose> = first.chasers.iter().zip(&setup.stage.chasers).map(pose).collect();
    let mut world = World::spawn_at(setup, seed, first.player, &poses);
    for (chaser, row) in world.chasers.iter_mut().zip(&first.chasers) {
        chaser.is_down = row.is_none();
    }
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
