//! The whole game at one tick.

use super::agent::PathStatus;
use super::barriers::Barriers;
use super::bot::{Bot, Sneak};
use super::briefing::Briefing;
use super::chaser::Chaser;
use super::flock::Flock;
use super::guns::{Actor, Burst};
use super::player::{Input, Player};
use super::pose::Pose;
use super::setup::{Setup, Tuning};
use super::stealth::{Lure, Noise, Stance};
use super::surroundings::Surroundings;
use crate::rules::Senses;
use crate::support::digest::Digest;
use crate::support::math;
use crate::support::random::Random;
use crate::world::stage::{ChaserId, Knob, ZoneKind};
use glam::Vec2;
use index_vec::IndexVec;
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
    pub chasers: IndexVec<ChaserId, Chaser>,
    pub flock: Flock,
    pub bursts: Vec<Burst>,
    /// Kept only where a chaser could hear them.
    pub noises: Vec<Noise>,
    pub lures: Vec<Lure>,
    pub score: u64,
    /// What happened on the way to this tick.
    pub events: Vec<Event>,
    /// Once the round is over, nobody decides or moves.
    pub outcome: Option<Outcome>,
    /// Of every tick so far.
    pub digest: Digest,
    /// For the ticks of a format-1 recording, which were played that way.
    pub touches_pass_walls: bool,
    /// What the bot did on the way to this tick, if it was playing.
    pub bot_input: Option<Input>,
    pub(super) bot: Option<Box<Bot>>,
    pub(super) sneak: Option<Box<Sneak>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Touch {
        chaser: ChaserId,
    },
    Delivery {
        sheep: usize,
    },
    Scatter {
        chaser: ChaserId,
        sheep: usize,
    },
    Kill(Actor),
    /// A strike or a step took some of the player's health.
    Blow {
        chaser: ChaserId,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    TimeUp,
    Caught {
        chaser: ChaserId,
    },
    ShotDown {
        chaser: ChaserId,
    },
    StruckDown {
        chaser: ChaserId,
    },
    /// The goal was reached on a stage with no sheep.
    Escaped,
    /// Every chaser was shot down.
    Cleared,
}

/// [`TraceLookup`](super::chaser::TraceLookup), for any chaser.
type CastTraceLookup<'a> = Option<&'a dyn Fn(ChaserId, &str) -> Option<f32>>;

/// Each actor draws from a stream of its own, so that tuning one does not reshuffle another.
const FLOCK_STREAM: u64 = 0;
const BOT_STREAM: u64 = 1;

/// By name, so that a chaser draws the same numbers when it is tried alone or the cast changes.
fn chaser_stream(name: &str) -> u64 {
    Digest::of_text(name).0
}

impl Outcome {
    pub fn is_loss(self) -> bool {
        self.winner().is_some()
    }

    /// The chaser that got the player.
    pub fn winner(self) -> Option<ChaserId> {
        match self {
            Self::Caught { chaser } | Self::ShotDown { chaser } | Self::StruckDown { chaser } => Some(chaser),
            _ => None,
        }
    }
}

impl World {
    /// Tick 0, with everyone where the stage puts them and nothing decided yet.
    pub fn spawn_as_placed(setup: &Arc<Setup>, seed: u64, player: Vec2) -> Self {
        let pose = |position: Vec2, heading: f32| Pose { position, heading: math::turned(heading, 0.0) };
        let cast = setup.stage.chasers.iter();
        let chasers: Vec<Pose> = cast.map(|chaser| pose(setup.nav.ground.snap(chaser.at), chaser.heading)).collect();
        let player = pose(player, setup.stage.player.heading);
        let mut world = Self::spawn_at(setup, seed, player, &chasers);
        world.start(None);
        world
    }

    /// [`World::start`] comes next.
    pub fn spawn_at(setup: &Arc<Setup>, seed: u64, player: Pose, chasers: &[Pose]) -> Self {
        let tuning = Tuning::of(setup);
        let mut spawned = IndexVec::with_capacity(chasers.len());
        for ((id, chaser), pose) in setup.stage.chasers.iter_enumerated().zip(chasers) {
            let random = Random::new(seed, chaser_stream(&chaser.name));
            spawned.push(Chaser::new(*pose, random, &setup.machines[id]));
        }
        let control = setup.stage.player.control;
        let mut bot = None;
        let mut sneak = None;
        if control.sneaks() {
            sneak = Some(Box::new(Sneak::new(control, Random::new(seed, BOT_STREAM))));
        } else if control.is_bot() {
            bot = Some(Box::new(Bot::new(control, Random::new(seed, BOT_STREAM))));
        }
        let stance = if tuning.player.crouching == 0.0 { Stance::Upright } else { Stance::Crouching };
        Self {
            setup: setup.clone(),
            tick: 0,
            time: 0.0,
            logged_time: 0.0,
            dt: (1.0 / f64::from(tuning.round.tick_rate)) as f32,
            player: Player::new(player, stance),
            chasers: spawned,
            flock: Flock::new(Random::new(seed, FLOCK_STREAM)),
            bursts: Vec::new(),
            noises: Vec::new(),
            lures: Vec::new(),
            score: 0,
            events: Vec::new(),
            outcome: None,
            digest: Digest::EMPTY,
            touches_pass_walls: false,
            bot_input: None,
            bot,
            sneak,
            tuning: Arc::new(tuning),
        }
    }

    /// Lets every chaser take the steps for the start of a round.
    pub fn start(&mut self, trace: CastTraceLookup<'_>) {
        self.brief();
        for (id, chaser) in self.chasers.iter_mut_enumerated() {
            let around = Surroundings::of(&self.setup, &self.tuning, self.player.pose, id);
            match trace {
                Some(figure) => chaser.start(&around, Some(&|name: &str| figure(id, name))),
                None => chaser.start(&around, None),
            }
        }
    }

    /// The start and the first tick share one briefing.
    fn brief(&mut self) {
        const SECONDS_A_STEP: f64 = 0.35;
        if !self.setup.has_briefings {
            return;
        }
        let Player { pose, stance, stride, .. } = self.player;
        let mut noises: Vec<Noise> = self.noises.iter().filter(|noise| noise.age == 0.0).copied().collect();
        if stride.length() > 0.05 * self.dt {
            let step = Noise { at: pose.position, loudness: stance.loudness(&self.tuning.player), age: 0.0 };
            noises.push(step);
            // It is heard on every tick, and drawn once for each footfall.
            if self.time % SECONDS_A_STEP < f64::from(self.dt) {
                self.noises.push(step);
            }
        }
        let briefing = Briefing { setup: &self.setup, tuning: &self.tuning, player: pose, stance, noises, dt: self.dt };
        briefing.give(&mut self.chasers, self.tick == 0);
    }

    /// Lets the noises of the last tick die away.
    #[inline]
    pub fn fade_noises(&mut self) {
        self.noises.retain_mut(|noise| {
            noise.age += self.dt;
            noise.age < Noise::SECONDS
        });
    }

    pub fn surroundings(&self, chaser: ChaserId) -> Surroundings<'_> {
        Surroundings::of(&self.setup, &self.tuning, self.player.pose, chaser)
    }

    /// All that a chaser's rules read, as it is on this tick.
    pub fn senses(&self, chaser: ChaserId) -> Senses {
        let around = self.surroundings(chaser);
        self.chasers[chaser].senses_with(&around, around.machine.senses.iter().copied())
    }

    pub fn is_pursuing(&self, chaser: ChaserId) -> bool {
        self.chasers[chaser].pursues(&self.setup.machines[chaser])
    }

    /// The chaser that has been in its way within the last moment, if one has.
    pub fn hindrance(&self, chaser: ChaserId) -> Option<ChaserId> {
        let (other, tick) = self.chasers[chaser].hindered_by?;
        let seconds_since = (self.tick - tick) as f32 * self.dt;
        if seconds_since < 0.2 { Some(other) } else { None }
    }

    pub fn describe_outcome(&self) -> String {
        let name = |chaser: ChaserId| &self.setup.stage.chasers[chaser].name;
        match self.outcome {
            None => "Stopped".to_owned(),
            Some(Outcome::TimeUp) => "Time is up".to_owned(),
            Some(Outcome::Caught { chaser }) => format!("Caught by {}", name(chaser)),
            Some(Outcome::ShotDown { chaser }) => format!("Shot down by {}", name(chaser)),
            Some(Outcome::StruckDown { chaser }) => format!("Struck down by {}", name(chaser)),
            Some(Outcome::Escaped) => "Reached the goal".to_owned(),
            Some(Outcome::Cleared) => "Every chaser is down".to_owned(),
        }
    }

    /// Whether anything that blocks sight lies between a chaser and the player.
    pub fn is_player_hidden_from(&self, chaser: ChaserId) -> bool {
        self.surroundings(chaser).sight_blocker(self.chasers[chaser].position()).is_some()
    }

    pub fn is_player_hiding(&self) -> bool {
        let at = self.player.pose.position;
        self.setup.stage.zones.iter().any(|zone| zone.kind == ZoneKind::Hiding && zone.holds(at))
    }

    pub fn has_sheep(&self) -> bool {
        self.tuning.round.most_sheep > 0.0 && !self.setup.stage.popups.is_empty()
    }

    pub fn player_speed(&self) -> f32 {
        (self.tuning.player.speed - self.tuning.player.slow_per_sheep * self.flock.in_tow() as f32).max(0.0)
    }

    /// Starts a chaser afresh, as one that a trace brings in late.
    pub fn admit(&mut self, id: ChaserId, pose: Pose, trace: &dyn Fn(&str) -> Option<f32>) {
        self.chasers[id] = Chaser::new(pose, self.chasers[id].body.random.clone(), &self.setup.machines[id]);
        self.chasers[id].start(&Surroundings::of(&self.setup, &self.tuning, self.player.pose, id), Some(trace));
    }

    pub fn set(&mut self, knob: &Knob, value: f32) {
        Arc::make_mut(&mut self.tuning).set(&self.setup, knob, value);
    }

    /// Lets every chaser sense and decide, unless the round is over.
    pub fn decide(&mut self) {
        self.decide_with(|around, chaser| Some(chaser.body.agent.path_status(around.machine.reads_path)), None);
    }

    /// Lets one chaser decide on senses that are given. The others sit the tick out.
    pub fn decide_on(&mut self, chaser: ChaserId, start: Option<Senses>, senses: Senses) {
        let around = Surroundings::of(&self.setup, &self.tuning, self.player.pose, chaser);
        self.chasers[chaser].decide_on(&around, start, senses, self.dt);
    }

    /// [`World::decide`] with each chaser's readout and logged senses supplied. A chaser with none sits the tick out.
    #[inline(always)]
    pub fn decide_with(
        &mut self,
        path_status: impl Fn(&Surroundings<'_>, &Chaser) -> Option<PathStatus>,
        trace: CastTraceLookup<'_>,
    ) {
        if self.setup.has_briefings && self.tick > 0 {
            self.brief();
        }
        self.digest.add_point(self.player.pose.position);
        self.digest.add(self.score ^ u64::from(self.player.damage_taken.to_bits()) << 32);
        let mut digest = self.digest;
        let dt = self.dt;
        let is_over = self.outcome.is_some();
        let (setup, tuning) = (&*self.setup, &*self.tuning);
        if self.chasers.is_empty() {
            return;
        }
        // Most of it is the same for everyone.
        let around = &mut Surroundings::of(setup, tuning, self.player.pose, ChaserId::new(0));
        let cast = self.chasers.iter_mut().zip(setup.machines.as_raw_slice()).zip(tuning.chasers.as_raw_slice());
        for (index, ((chaser, machine), chaser_tuning)) in cast.enumerate() {
            let id = ChaserId::new(index);
            around.chaser = id;
            around.machine = &**machine;
            around.tuning = chaser_tuning;
            if !is_over
                && !chaser.is_down
                && let Some(path) = path_status(around, chaser)
            {
                let lookup = trace.map(|figure| move |name: &str| figure(id, name));
                chaser.decide(around, path, lookup.as_ref().map(|lookup| lookup as _), dt);
            } else {
                chaser.rest();
            }
            digest.add_point(chaser.position());
            digest.add(u64::from(chaser.memory.state.raw()) | u64::from(chaser.heading().to_bits()) << 32);
        }
        self.digest = digest;
    }

    pub fn is_in_goal(&self) -> bool {
        let stage = &self.setup.stage;
        let player = self.player.pose.position;
        let barriers = Barriers::of(&stage.grid, self.touches_pass_walls);
        stage.goals.iter().any(|goal| {
            goal.distance_to(player) <= self.tuning.player.radius
                && !barriers.lie_between(player, goal.nearest_to(player))
        })
    }
}
