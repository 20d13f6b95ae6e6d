//! What a chaser would make of a player who is not there.
//!
//! The tick's decision is taken again, by the real senses and the real brain, with the player put somewhere else. It is
//! compared with the decision for a player who is nowhere near. So no rule has to be understood, and none is missed.

use super::body::Body;
use super::briefing::loudest_noise;
use super::chaser::Chaser;
use super::gauges::{Answer, answer};
use super::perception::Perception;
use super::stealth::{Noise, Stance};
use super::surroundings::Surroundings;
use super::world::World;
use crate::rules::brain::{Listener, Memory, Scope, Switches};
use crate::rules::condition::Slot;
use crate::rules::effect::Kind;
use crate::rules::sense::Topic;
use crate::rules::{Action, GaugeId, Sense, Senses, Target, brain};
use crate::support::digest::Digest;
use crate::support::math;
use crate::world::stage::ChaserId;
use glam::Vec2;
use rustc_hash::FxBuildHasher;
use std::hash::BuildHasher;
use std::mem::discriminant;

/// A player, as far as a chaser can tell.
#[derive(Clone, Copy, Debug)]
pub struct SupposedPlayer {
    pub at: Vec2,
    pub visibility: f32,
    pub is_crouching: bool,
    /// Of its steps. 0 while it stands.
    pub loudness: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reaction {
    None,
    /// These flags differ, until the next tick sets them afresh.
    Passing(u64),
    /// Something differs that may lead to more, as a meter that begins to fill does.
    Stirred,
    /// It takes another switch, or turns on the player.
    Noticed,
}

/// One chaser at one tick.
pub struct WhatIf<'a> {
    chaser: &'a Chaser,
    body: Body,
    around: Surroundings<'a>,
    /// Those of its senses that tell of the player.
    senses: Vec<Sense>,
    /// Its own senses, with those as they are for the player who was last tried.
    sensed: Senses,
    blocker: (i32, i32),
    dt: f32,
    calm: Thought,
    /// By the answers to the machine's player tests, since most places give the same few.
    reactions: Vec<(u64, Reaction)>,
}

#[derive(Clone, Default)]
struct Thought {
    senses: Senses,
    memory: Memory,
    switches: Switches,
    deeds: u64,
    minds_player: bool,
}

/// Notes what the body would be told. With no body, the gauges keep the readings that they have.
struct Noting<'a> {
    body: Option<(&'a Body, &'a Surroundings<'a>)>,
    deeds: Digest,
    minds_player: bool,
}

impl Listener for Noting<'_> {
    fn act(&mut self, action: Action, amount: f32) {
        if !matches!(action.kind(), Kind::Marks(_)) {
            self.deeds.add(FxBuildHasher.hash_one((discriminant(&action), action.target(), amount.to_bits())));
            self.minds_player |= is_player(action.target());
        }
    }

    fn measure(&mut self, gauge: GaugeId, scope: &Scope<'_>) -> Option<f32> {
        let (body, around) = self.body?;
        let asked = &around.machine.gauges()[gauge];
        if !asked.is_about_player() {
            return None;
        }
        match answer(asked, body, around, scope) {
            Answer::Number(reading) => Some(reading),
            Answer::Point(_) => None,
        }
    }
}

fn is_player(target: Option<Target>) -> bool {
    matches!(target, Some(Target::Player | Target::Ahead))
}

impl SupposedPlayer {
    pub fn new(world: &World, at: Vec2, stance: Stance, is_moving: bool) -> Self {
        let rules = &world.tuning.player;
        Self {
            at,
            visibility: stance.visibility(rules, &world.setup.stage.zones, at),
            is_crouching: stance == Stance::Crouching,
            loudness: if is_moving { stance.loudness(rules) } else { 0.0 },
        }
    }
}

impl World {
    /// Whether the player is the reason for what a chaser has decided on this tick.
    pub fn is_noticing(&self, id: ChaserId) -> bool {
        let chaser = &self.chasers[id];
        if self.is_pursuing(id) || is_player(chaser.body.target) {
            return true;
        }
        if chaser.switches.is_empty() && !chaser.body.is_firing {
            return false;
        }
        let what_if = WhatIf::new(self, id);
        what_if.calm.switches != chaser.switches || chaser.body.is_firing && what_if.calm.deeds != what_if.real_deeds()
    }

    /// Whether the player would say that it is after them. A script may hold the player's place in a variable, or work
    /// each step out by a sum, so that no state is plainly a pursuit. Then how it moves has to tell.
    pub fn is_chasing(&self, id: ChaserId) -> bool {
        const NEAR_METRES: f32 = 2.5;
        const STRAIGHT_AT: f32 = 0.95;
        if self.is_pursuing(id) {
            return true;
        }
        let body = &self.chasers[id].body;
        let machine = &self.setup.machines[id];
        if !machine.is_from_script() || !machine.targets.contains(&Target::Player) || body.stride == Vec2::ZERO {
            return false;
        }
        let player = self.player.pose.position;
        let toward = (player - body.position()).normalize_or_zero();
        let comes_straight =
            || body.stride.normalize_or_zero().dot(toward) > STRAIGHT_AT && !self.is_player_hidden_from(id);
        match body.target {
            Some(Target::Player) => true,
            Some(Target::Home | Target::Waypoint | Target::Spot) => false,
            Some(Target::Point(_)) => body.destination().is_some_and(|place| place.distance(player) < NEAR_METRES),
            // It may only happen to face the player.
            Some(Target::Forward) => comes_straight() && WhatIf::new(self, id).heeds_player(),
            _ => comes_straight(),
        }
    }
}

impl<'a> WhatIf<'a> {
    pub fn new(world: &'a World, id: ChaserId) -> Self {
        let chaser = &world.chasers[id];
        let around = world.surroundings(id);
        let is_about_player = |sense: &&Sense| matches!(sense.topic(), Topic::Player | Topic::Sound);
        let senses = around.machine.senses.iter().rev().filter(is_about_player).copied().collect();
        let body = chaser.body.clone();
        let mut what_if = Self {
            chaser,
            body,
            around,
            senses,
            sensed: chaser.measured,
            blocker: (0, 0),
            dt: world.dt,
            calm: Thought::default(),
            reactions: Vec::new(),
        };
        what_if.calm = what_if.think_of(SupposedPlayer::new(world, world.setup.nowhere(), Stance::Upright, false));
        what_if
    }

    /// Whether it is after the player, wherever that is.
    pub fn always_knows(&self) -> bool {
        self.calm.minds_player || self.chaser.pursues(self.around.machine) || is_player(self.body.target)
    }

    /// Whether the player's place has a say in its orders on this tick.
    fn heeds_player(&self) -> bool {
        self.always_knows() || self.calm.deeds != self.real_deeds()
    }

    pub fn reaction(&mut self, presence: SupposedPlayer) -> Reaction {
        self.sense(presence);
        let machine = self.around.machine;
        let Some(tests) = &machine.player_tests else { return self.react() };
        let scope = Scope { values: self.around.values(), senses: &self.sensed, memory: &self.calm.memory, terms: 0 };
        let answers = tests.iter().fold(0, |answers, test| answers << 1 | u64::from(test.holds(&scope)));
        if let Some(&(_, cached)) = self.reactions.iter().find(|(earlier, _)| *earlier == answers) {
            debug_assert_eq!(cached, self.react());
            return cached;
        }
        let reaction = self.react();
        self.reactions.push((answers, reaction));
        reaction
    }

    fn react(&self) -> Reaction {
        let thought = self.think(self.sensed, self.chaser.remembered, true);
        if self.is_notice(&thought) {
            return Reaction::Noticed;
        }
        let next = |memory: Memory| self.think(self.calm.senses, memory, false).memory;
        if thought.deeds != self.calm.deeds {
            Reaction::Stirred
        } else if thought.memory == self.calm.memory {
            Reaction::None
        } else if next(thought.memory) == next(self.calm.memory) {
            Reaction::Passing(thought.memory.flags ^ self.calm.memory.flags)
        } else {
            Reaction::Stirred
        }
    }

    /// The reaction to a player so far off its facing and so far away, with no wall anywhere.
    pub fn reaction_in_the_open(&mut self, degrees: f32, metres: f32, presence: SupposedPlayer) -> Reaction {
        let real_position = self.body.position();
        let (low, high) = self.around.stage.grid.bounds();
        let beside_map = low - (high - low).length() * 1.2 - metres;
        self.body.agent.position = beside_map;
        let at = beside_map + math::direction(self.body.agent.heading + degrees) * metres;
        let reaction = self.reaction(SupposedPlayer { at, ..presence });
        self.body.agent.position = real_position;
        reaction
    }

    /// Whether it notices each of these, and also one who has the faintest of all their readings. Any of `passing`
    /// may be the flags that the tick before left different.
    pub fn surely_notices(&mut self, presences: &[SupposedPlayer], passing: &[u64]) -> bool {
        let mut faintest: Option<Senses> = None;
        for presence in presences {
            let thought = self.think_of(*presence);
            if !self.is_notice(&thought) {
                return false;
            }
            self.keep_fainter(faintest.get_or_insert(thought.senses), &thought.senses);
        }
        let Some(senses) = faintest else { return false };
        [0].iter().chain(passing).all(|flags| {
            let mut memory = self.chaser.remembered;
            memory.flags ^= flags;
            self.is_notice(&self.think(senses, memory, false))
        })
    }

    /// Takes each of `readings` that is nearer than the one in `faintest` to what an absent player gives.
    fn keep_fainter(&self, faintest: &mut Senses, readings: &Senses) {
        let machine = self.around.machine;
        let fainter = |slot: Slot, kept: f32, reading: f32, calm: f32| {
            let absent = machine.reading_with_player(slot, false).unwrap_or(calm);
            if (reading - absent).abs() < (kept - absent).abs() { reading } else { kept }
        };
        for &sense in &self.senses {
            faintest[sense] = fainter(Slot::Sense(sense), faintest[sense], readings[sense], self.calm.senses[sense]);
        }
        for gauge in machine.gauges().indices() {
            faintest[gauge] = fainter(Slot::Gauge(gauge), faintest[gauge], readings[gauge], self.calm.senses[gauge]);
        }
    }

    fn real_deeds(&self) -> u64 {
        self.think(self.chaser.measured, self.chaser.remembered, false).deeds
    }

    fn is_notice(&self, thought: &Thought) -> bool {
        thought.minds_player || thought.switches != self.calm.switches && thought.memory.state != self.calm.memory.state
    }

    fn think_of(&mut self, presence: SupposedPlayer) -> Thought {
        self.sense(presence);
        self.think(self.sensed, self.chaser.remembered, true)
    }

    fn sense(&mut self, presence: SupposedPlayer) {
        let at = self.body.position();
        self.around.player.position = presence.at;
        let step = Noise { at: presence.at, loudness: presence.loudness, age: 0.0 };
        let news = &mut self.body.news;
        news.has_heard = self.senses.contains(&Sense::Heard) && loudest_noise(&[step], &self.around, at).is_some();
        news.visibility = presence.visibility;
        news.is_player_crouching = presence.is_crouching;
        let mut perception = Perception {
            body: &self.body,
            around: &self.around,
            player_distance: at.distance(presence.at),
            path: self.chaser.path,
            blocker: self.blocker,
        };
        for &sense in &self.senses {
            self.sensed[sense] = perception.measure(sense);
        }
        self.blocker = perception.blocker;
    }

    fn think(&self, mut senses: Senses, mut memory: Memory, measures: bool) -> Thought {
        let Self { around, body, dt, .. } = self;
        let mut noting = Noting { body: measures.then_some((body, around)), deeds: Digest::EMPTY, minds_player: false };
        let switches = brain::tick(around.machine, around.values(), &mut senses, &mut memory, *dt, &mut noting);
        Thought { senses, memory, switches, deeds: noting.deeds.0, minds_player: noting.minds_player }
    }
}
