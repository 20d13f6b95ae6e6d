//! The whole game at one tick, and the step to the next.

mod herding;
mod movement;
mod shooting;

use crate::support::digest::Digest;
use crate::support::math::{self};
use crate::support::random::Random;
use crate::world::sim::agent::Readout;
use crate::world::sim::bot::Bot;
use crate::world::sim::chaser::{Chaser, Surroundings};
use crate::world::sim::flock::Flock;
use crate::world::sim::guns::{Actor, Burst};
use crate::world::sim::player::{Input, Player, Steer};
use crate::world::sim::setup::{Setup, Tuning};
use crate::world::stage::{Control, Knob};
use glam::Vec2;
use std::sync::Arc;

/// Everyone's pose at the start of a tick, with what the chasers decided on seeing it.
#[derive(Clone, Debug)]
pub struct World {
    pub setup: Arc<Setup>,
    pub tuning: Arc<Tuning>,
    pub tick: u32,
    pub time: f64,
    /// In a replay, the time as the trace gives it, which need not start at 0.
    pub logged_time: f64,
    pub dt: f32,
    pub player: Player,
    pub chasers: Vec<Chaser>,
    pub flock: Flock,
    pub bursts: Vec<Burst>,
    pub score: u64,
    /// What happened on the way to this tick.
    pub events: Vec<Event>,
    /// Once the round is over, nobody decides or moves.
    pub outcome: Option<Outcome>,
    /// Of every tick so far.
    pub digest: Digest,
    /// Taken out while it plays, since it reads the rest.
    bot: Option<Box<Bot>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub position: Vec2,
    pub heading: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Touch { chaser: usize },
    Delivery { sheep: usize },
    Scatter { chaser: usize, sheep: usize },
    Kill(Actor),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    TimeUp,
    Caught {
        chaser: usize,
    },
    ShotDown {
        chaser: usize,
    },
    /// The goal was reached on a stage with no sheep.
    Escaped,
    /// Every chaser was shot down.
    Cleared,
}

/// Each actor draws from a stream of its own, so that tuning one does not reshuffle another.
const FLOCK_STREAM: u64 = 0;
const BOT_STREAM: u64 = 1;

/// By name, so that a chaser draws the same numbers when it is tried alone or the cast changes.
fn chaser_stream(name: &str) -> u64 {
    Digest::of_text(name).0
}

#[inline]
fn surroundings<'a>(setup: &'a Setup, tuning: &'a Tuning, player: Pose, chaser: usize) -> Surroundings<'a> {
    Surroundings {
        grid: &setup.stage.grid,
        nav: &setup.nav,
        machine: &setup.machines[chaser],
        tuning: &tuning.chasers[chaser],
        route: setup.stage.route_of(chaser),
        is_route_shared: setup.stage.chasers[chaser].route.is_empty() && setup.machines.len() > 4,
        player,
        player_radius: tuning.player.radius,
    }
}

impl Outcome {
    pub fn is_loss(self) -> bool {
        matches!(self, Self::Caught { .. } | Self::ShotDown { .. })
    }
}

impl World {
    /// Tick 0, with nothing decided yet.
    pub fn spawn(setup: &Arc<Setup>, seed: u64) -> Self {
        let stage = &setup.stage;
        let pose =
            |at: Vec2, heading: f32| Pose { position: setup.nav.ground.snap(at), heading: math::turned(heading, 0.0) };
        let chasers: Vec<Pose> = stage.chasers.iter().map(|chaser| pose(chaser.at, chaser.heading)).collect();
        Self::spawn_at(setup, seed, pose(stage.player.at, stage.player.heading), &chasers)
    }

    pub fn spawn_at(setup: &Arc<Setup>, seed: u64, player: Pose, chasers: &[Pose]) -> Self {
        let tuning = Tuning::of(setup);
        let spawn = |(index, pose): (usize, &Pose)| {
            Chaser::new(
                *pose,
                Random::new(seed, chaser_stream(&setup.stage.chasers[index].name)),
                &surroundings(setup, &tuning, player, index),
            )
        };
        let control = setup.stage.player.control;
        Self {
            setup: setup.clone(),
            tick: 0,
            time: 0.0,
            logged_time: 0.0,
            dt: (1.0 / f64::from(tuning.round.tick_rate)) as f32,
            player: Player::new(player),
            chasers: chasers.iter().enumerate().map(spawn).collect(),
            flock: Flock::new(Random::new(seed, FLOCK_STREAM)),
            bursts: Vec::new(),
            score: 0,
            events: Vec::new(),
            outcome: None,
            digest: Digest::EMPTY,
            bot: control.is_bot().then(|| Box::new(Bot::new(control, Random::new(seed, BOT_STREAM)))),
            tuning: Arc::new(tuning),
        }
    }

    pub fn surroundings(&self, chaser: usize) -> Surroundings<'_> {
        surroundings(&self.setup, &self.tuning, self.player.pose, chaser)
    }

    pub fn is_pursuing(&self, chaser: usize) -> bool {
        !self.chasers[chaser].is_down && self.setup.machines[chaser].states[self.chasers[chaser].memory.state].pursues
    }

    pub fn describe_outcome(&self) -> String {
        let name = |chaser: usize| &self.setup.stage.chasers[chaser].name;
        match self.outcome {
            None => "Stopped".to_owned(),
            Some(Outcome::TimeUp) => "Time is up".to_owned(),
            Some(Outcome::Caught { chaser }) => format!("Caught by {}", name(chaser)),
            Some(Outcome::ShotDown { chaser }) => format!("Shot down by {}", name(chaser)),
            Some(Outcome::Escaped) => "Reached the goal".to_owned(),
            Some(Outcome::Cleared) => "Every chaser is down".to_owned(),
        }
    }

    pub fn has_sheep(&self) -> bool {
        self.tuning.round.most_sheep > 0.0 && !self.setup.stage.popups.is_empty()
    }

    pub fn player_speed(&self) -> f32 {
        (self.tuning.player.speed - self.tuning.player.slow_per_sheep * self.flock.in_tow() as f32).max(0.0)
    }

    pub fn set(&mut self, knob: &Knob, value: f32) {
        Arc::make_mut(&mut self.tuning).set(&self.setup, knob, value);
    }

    /// Lets every chaser sense and decide, unless the round is over.
    pub fn decide(&mut self) {
        self.decide_with(|_, chaser| Some(chaser.agent.readout()));
    }

    /// [`World::decide`] with each chaser's readout supplied. A chaser with none sits the tick out.
    #[inline]
    pub fn decide_with(&mut self, readout: impl Fn(usize, &Chaser) -> Option<Readout>) {
        self.digest.add_point(self.player.pose.position);
        self.digest.add(self.score ^ u64::from(self.player.damage_taken.to_bits()) << 32);
        for (index, chaser) in self.chasers.iter_mut().enumerate() {
            match readout(index, chaser).filter(|_| self.outcome.is_none() && !chaser.is_down) {
                Some(path) => {
                    chaser.decide(&surroundings(&self.setup, &self.tuning, self.player.pose, index), path, self.dt)
                }
                None => chaser.rest(),
            }
            self.digest.add_point(chaser.position());
            self.digest.add(chaser.memory.state as u64 | u64::from(chaser.agent.heading.to_bits()) << 32);
        }
    }

    /// Moves everything on by one tick. [`World::decide`] comes next.
    pub fn advance(&mut self, input: Input) {
        self.events.clear();
        self.tick += 1;
        self.time = f64::from(self.tick) / f64::from(self.tuning.round.tick_rate);
        let is_playing = input.steer != Steer::Auto || self.setup.stage.player.control != Control::Lap;
        let could_escape = is_playing && !self.has_sheep() && !self.is_in_goal();
        let shot = self.move_player(input);
        let has_shooting = shot || self.has_shooting();
        if has_shooting {
            self.fire_guns(shot);
        }
        self.move_chasers();
        if has_shooting {
            self.fly_bullets();
        }
        self.herd(is_playing);
        if could_escape && self.is_in_goal() {
            self.outcome.get_or_insert(Outcome::Escaped);
        }
        if self.tuning.round.is_over_at(self.tick) {
            self.outcome.get_or_insert(Outcome::TimeUp);
        }
    }

    fn is_in_goal(&self) -> bool {
        self.setup
            .stage
            .goals
            .iter()
            .any(|goal| goal.distance_to(self.player.pose.position) <= self.tuning.player.radius)
    }
}
