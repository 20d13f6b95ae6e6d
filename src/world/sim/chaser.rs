//! One chaser: a brain in a body. It senses, decides, and hands the actions to the body.

use super::agent::Readout;
use super::body::Body;
use super::perception::Perception;
use super::pose::Pose;
use super::setup::ChaserTuning;
use super::surroundings::Surroundings;
use crate::rules::brain::{Listener, Memory, Switches};
use crate::rules::{Action, Machine, Sense, Senses, brain};
use crate::support::random::Random;
use crate::world::stage::ChaserId;
use glam::Vec2;

#[derive(Clone, Debug)]
pub struct Chaser {
    pub body: Body,
    /// What this tick's decision saw. Senses that no rule reads are left at 0.
    pub senses: Senses,
    /// As they were at this tick's decision, whether or not a rule reads them.
    pub player_distance: f32,
    pub path: Readout,
    /// The memory that this tick's decision started from.
    pub remembered: Memory,
    pub memory: Memory,
    pub switches: Switches,
    pub damage_taken: f32,
    pub is_down: bool,
    pub is_touching: bool,
    /// The last other chaser that was in its way, and on which tick.
    pub hindered_by: Option<(ChaserId, u32)>,
    /// Speed gained from deliveries.
    pub bonus_speed: f32,
}

/// Carries out each action as the brain comes to it.
struct Obeying<'a>(&'a mut Body, &'a Surroundings<'a>);

impl Listener for Obeying<'_> {
    #[inline(always)]
    fn act(&mut self, action: Action) {
        self.0.carry_out(action, self.1);
    }
}

impl Chaser {
    pub fn new(pose: Pose, random: Random, around: &Surroundings<'_>) -> Self {
        let mut body = Body::new(pose, random);
        let memory = brain::start(around.machine, around.values(), &mut Obeying(&mut body, around));
        body.agent.serve_path(around.nav, around.tuning.path_delay);
        Self {
            body,
            senses: Senses::default(),
            player_distance: 0.0,
            path: Readout::default(),
            remembered: memory,
            memory,
            switches: Switches::new(),
            damage_taken: 0.0,
            is_down: false,
            is_touching: false,
            hindered_by: None,
            bonus_speed: 0.0,
        }
    }

    pub fn position(&self) -> Vec2 {
        self.body.position()
    }

    pub fn heading(&self) -> f32 {
        self.body.agent.heading
    }

    pub fn pursues(&self, machine: &Machine) -> bool {
        !self.is_down && machine.states[self.memory.state].pursues
    }

    #[inline]
    pub fn top_speed(&self, tuning: &ChaserTuning) -> f32 {
        tuning.motor.speeds[self.memory.state] + self.bonus_speed
    }

    /// This tick's senses, those that no rule reads too.
    pub fn every_sense(&self, around: &Surroundings<'_>) -> Senses {
        let perception =
            Perception { body: &self.body, around, player_distance: self.player_distance, path: self.path };
        let mut senses = self.senses;
        for sense in Sense::ALL.into_iter().filter(|sense| !around.machine.senses.contains(sense)) {
            senses[sense] = perception.measure(sense);
        }
        senses
    }

    /// `path` is passed in since a trace brings its own.
    #[inline(always)]
    pub fn decide(&mut self, around: &Surroundings<'_>, path: Readout, dt: f32) {
        self.player_distance = self.position().distance(around.player.position);
        self.path = path;
        let perception = Perception { body: &self.body, around, player_distance: self.player_distance, path };
        for &sense in &around.machine.senses {
            self.senses[sense] = perception.measure(sense);
        }
        self.remembered = self.memory;
        self.body.begin_tick();
        let body = &mut Obeying(&mut self.body, around);
        self.switches = brain::tick(around.machine, around.values(), &self.senses, &mut self.memory, dt, body);
    }

    /// For a tick in which it takes no decision.
    pub fn rest(&mut self) {
        self.switches.clear();
        self.remembered = self.memory;
        self.body.is_firing = false;
    }
}
