//! The whole game at one tick, and the step to the next.

use super::agent::Readout;
use super::bot::Bot;
use super::chaser::{Chaser, Surroundings, usable};
use super::flock::Flock;
use super::guns::{Actor, Bullet, Burst, BurstKind, Impact};
use super::player::{Input, Player, Steer};
use super::setup::{Setup, Tuning};
use crate::stage::{Control, Knob};
use crate::support::math::{self, Digest, Random};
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
const FIRST_CHASER_STREAM: u64 = 2;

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
                Random::new(seed, FIRST_CHASER_STREAM + index as u64),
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
            player: Player { pose: player, aim: player.heading, ..Player::default() },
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
        !self.chasers[chaser].is_down && self.setup.machines[chaser].nodes[self.chasers[chaser].memory.state].pursues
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
        let was_in_goal = self.is_in_goal();
        let shot = self.move_player(input);
        self.fire_guns(shot);
        self.move_chasers();
        self.fly_bullets();
        self.herd(is_playing);
        if is_playing && !self.has_sheep() && !was_in_goal && self.is_in_goal() {
            self.outcome.get_or_insert(Outcome::Escaped);
        }
        if self.tick >= self.tuning.round.ticks() {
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

    /// Returns whether the player pulls the trigger.
    fn move_player(&mut self, mut input: Input) -> bool {
        let from = self.player.pose.position;
        let metres = self.player_speed() * self.dt;
        let dt = self.dt;
        let rules = self.tuning.player;
        let mut bot = self.bot.take();
        let playing_bot = bot.as_mut().filter(|_| input.steer == Steer::Auto);
        let (stage, nav) = (&self.setup.stage, &*self.setup.nav);
        let mut keys = (0, 0);
        match (input.steer, playing_bot) {
            (_, Some(bot)) => {
                keys = bot.steer(self, dt);
                input.aim = if rules.armed == 0.0 { None } else { bot.shot(self, dt) };
                input.fire = input.aim.is_some();
                let met_wall = self.player.press_keys(nav, keys, metres);
                bot.moved(nav, self.player.pose.position, met_wall);
                self.player.path = None;
            }
            (Steer::Keys(right, up), _) => {
                keys = (right, up);
                self.player.press_keys(nav, keys, metres);
                self.player.path = None;
            }
            (Steer::WalkTo(point), _) => self.player.walk_to(nav, point, metres),
            (Steer::Auto, _) => match stage.player.control {
                Control::Lap => self.player.lap(nav, &stage.popups, metres),
                Control::Route => self.player.follow(nav, &stage.player.route, metres, 0.0, false),
                Control::RouteLoop => self.player.follow(nav, &stage.player.route, metres, 0.0, true),
                _ => {}
            },
        }
        self.bot = bot;
        let player = &mut self.player;
        player.stride = player.pose.position - from;
        let travel =
            if keys == (0, 0) { player.stride } else { Vec2::new(keys.0.signum().into(), keys.1.signum().into()) };
        if travel != Vec2::ZERO {
            player.turn_toward(travel, self.tuning.turn_share_a_tick);
        } else if input.steer == Steer::Auto && !stage.player.control.is_bot() {
            player.pose.heading = math::turned(player.pose.heading, rules.spin * dt);
        }
        if let Some(point) = input.aim {
            player.aim = math::heading_of(point - player.pose.position);
        }
        input.fire && rules.armed != 0.0
    }

    fn move_chasers(&mut self) {
        let (player, round) = (&self.player, &self.tuning.round);
        let touch = self.tuning.player.radius + round.chaser_radius;
        // Three short loops, since each step waits on a square root or a division and the processor can then overlap them.
        let setup = &*self.setup;
        let tuning = &*self.tuning;
        let dt = self.dt;
        for (index, chaser) in self.chasers.iter_mut().enumerate().filter(|(_, chaser)| !chaser.is_down) {
            chaser.steer(&surroundings(setup, tuning, player.pose, index), dt);
        }
        for chaser in self.chasers.iter_mut().filter(|chaser| !chaser.is_down) {
            chaser.travel(&setup.nav, dt);
        }
        for (index, chaser) in self.chasers.iter_mut().enumerate().filter(|(_, chaser)| !chaser.is_down) {
            chaser.turn(&setup.machines[index], &tuning.chasers[index].values, dt);
            let offset = chaser.position() - player.pose.position;
            let closing = chaser.stride - player.stride;
            let is_near = offset.abs().max_element() <= touch + closing.abs().max_element();
            // Swept, since at a low tick rate the two can pass right through each other.
            let touches = is_near && math::distance_to_segment(Vec2::ZERO, offset - closing, offset) <= touch;
            if touches && !chaser.is_touching {
                self.events.push(Event::Touch { chaser: index });
            }
            if touches && round.catch != 0.0 {
                self.outcome.get_or_insert(Outcome::Caught { chaser: index });
            }
            chaser.is_touching = touches;
        }
    }

    fn fire_guns(&mut self, player_fires: bool) {
        let (rules, round) = (&self.tuning.player, &self.tuning.round);
        let mut fire = |gun: &mut super::Gun, pose: Pose, radius: f32, pool_size: usize, speed: f32, damage: f32| {
            let direction = math::direction(pose.heading);
            let unswept = radius + round.muzzle_gap;
            let bullet = Bullet {
                is_flying: true,
                position: pose.position + direction * unswept,
                direction,
                speed,
                damage,
                unswept,
            };
            if gun.fire(pool_size, bullet) {
                self.bursts.push(Burst {
                    kind: BurstKind::Muzzle,
                    at: pose.position + direction * radius * 1.6,
                    age: 0.0,
                });
            }
        };
        if player_fires {
            let pose = Pose { heading: self.player.aim, ..self.player.pose };
            fire(&mut self.player.gun, pose, rules.radius, rules.pool_size as usize, rules.bullet_speed, rules.damage);
        }
        for (index, chaser) in self.chasers.iter_mut().enumerate().filter(|(_, chaser)| chaser.is_firing) {
            let around = surroundings(&self.setup, &self.tuning, self.player.pose, index);
            let settings = &around.machine.settings;
            let pose = Pose { position: chaser.position(), heading: chaser.agent.heading };
            let [speed, damage] =
                [&settings.bullet_speed, &settings.damage].map(|setting| usable(setting.value(around.values())));
            fire(&mut chaser.gun, pose, round.chaser_radius, Chaser::pool_size(&around), speed, damage);
        }
    }

    fn fly_bullets(&mut self) {
        let dt = self.dt;
        self.bursts.retain_mut(|burst| {
            burst.age += dt;
            burst.age < burst.kind.seconds() + dt
        });
        let (grid, mut impacts) = (&self.setup.stage.grid, Vec::new());
        let player = [(Actor::Player, self.player.pose.position, self.tuning.player.radius)];
        for (index, chaser) in self.chasers.iter_mut().enumerate().filter(|(_, chaser)| !chaser.gun.bullets.is_empty())
        {
            chaser.gun.advance(Actor::Chaser(index), grid, &player, dt, &mut impacts);
        }
        if self.player.gun.bullets.iter().any(|bullet| bullet.is_flying) {
            let standing = self.chasers.iter().enumerate().filter(|(_, chaser)| !chaser.is_down);
            let radius = self.tuning.round.chaser_radius;
            let targets: Vec<_> =
                standing.map(|(index, chaser)| (Actor::Chaser(index), chaser.position(), radius)).collect();
            self.player.gun.advance(Actor::Player, grid, &targets, dt, &mut impacts);
        }
        for impact in impacts {
            self.land(impact);
        }
    }

    fn land(&mut self, Impact { at, shooter, victim, damage }: Impact) {
        self.bursts.push(Burst { kind: BurstKind::Hit, at, age: 0.0 });
        let Some(victim) = victim else { return };
        let (taken, health, centre) = match victim {
            Actor::Player => (&mut self.player.damage_taken, self.tuning.player.health, self.player.pose.position),
            Actor::Chaser(index) => {
                let chaser = &mut self.chasers[index];
                chaser.was_hit = true;
                (&mut chaser.damage_taken, self.tuning.round.chaser_health, chaser.agent.position)
            }
        };
        let was_alive = *taken == 0.0 || *taken < health;
        *taken += damage;
        if !was_alive || *taken < health {
            return;
        }
        self.bursts.push(Burst { kind: BurstKind::Kill, at: centre, age: 0.0 });
        self.events.push(Event::Kill(victim));
        match (victim, shooter) {
            (Actor::Player, Actor::Chaser(chaser)) if self.tuning.round.catch != 0.0 => {
                self.outcome.get_or_insert(Outcome::ShotDown { chaser });
            }
            (Actor::Player, _) => {}
            (Actor::Chaser(index), _) => {
                self.chasers[index].is_down = true;
                self.chasers[index].stride = Vec2::ZERO;
                self.score = self.score.saturating_add(self.tuning.round.sheep_score as u64);
                if self.chasers.iter().all(|chaser| chaser.is_down) && !self.has_sheep() {
                    self.outcome.get_or_insert(Outcome::Cleared);
                }
            }
        }
    }

    fn herd(&mut self, is_playing: bool) {
        let round = &self.tuning.round;
        let nav = &*self.setup.nav;
        let player = self.player.pose.position;
        self.flock.advance(nav, player, self.player_speed(), round, self.dt);
        if is_playing {
            self.flock.collect(player, self.tuning.player.radius + round.sheep_radius);
        }
        self.flock.appear(nav, &self.setup.stage.popups, round);
        if self.flock.in_tow() == 0 {
            return;
        }
        for (index, chaser) in self.chasers.iter().enumerate().filter(|(_, chaser)| !chaser.is_down) {
            match self.flock.scatter_from(chaser.position(), round.chaser_radius + round.sheep_radius) {
                0 => {}
                sheep => self.events.push(Event::Scatter { chaser: index, sheep }),
            }
        }
        if self.flock.in_tow() > 0 && self.is_in_goal() {
            let sheep = self.flock.deliver();
            self.score = self.score.saturating_add((round.sheep_score * (sheep * (sheep + 1) / 2) as f32) as u64);
            self.events.push(Event::Delivery { sheep });
            for (chaser, tuning) in self.chasers.iter_mut().zip(&self.tuning.chasers) {
                chaser.bonus_speed += tuning.speed_up;
            }
        }
    }
}
