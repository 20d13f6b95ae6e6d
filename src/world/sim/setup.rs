//! What a stage is turned into before it can run: baked paths, compiled machines and flat tables of values.

use crate::rules::condition::Number;
use crate::rules::{Machine, Part, Preset, Setting, StateId};
use crate::support::error::Result;
use crate::support::limits;
use crate::world::nav::{LazyNav, Nav};
use crate::world::stage::{ChaserId, Knob, PlayerRules, RoundRules, Stage};
use glam::Vec2;
use index_vec::IndexVec;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

/// The parts of a run that never change while it goes.
#[derive(Debug)]
pub struct Setup {
    pub stage: Stage,
    pub nav: Arc<LazyNav>,
    /// One for each chaser.
    pub machines: IndexVec<ChaserId, Arc<Machine>>,
    /// Whether any of them is briefed, and whether any can fire.
    pub has_briefings: bool,
    pub has_guns: bool,
    /// Of each chaser's patrol, in ticks, once they have been asked for.
    pub(super) cycles: OnceLock<IndexVec<ChaserId, Option<Range<u32>>>>,
}

/// Every tunable number as it stands at some tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    pub player: PlayerRules,
    pub round: RoundRules,
    pub chasers: IndexVec<ChaserId, ChaserTuning>,
    pub turn_share_a_tick: f32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ChaserTuning {
    /// In the preset's order.
    pub values: Vec<f32>,
    pub speed_up: f32,
    pub path_delay: u32,
    pub motor: Motor,
    /// The gap to the player beyond which its machine's pruned ticks hold.
    pub horizon: f32,
}

/// How a chaser moves, worked out from its values whenever they change and not on every tick.
#[derive(Clone, Debug, PartialEq)]
pub struct Motor {
    pub speeds: IndexVec<StateId, f32>,
    pub acceleration: f32,
    /// `None` if its facing snaps.
    pub turn_rate: Option<f32>,
    pub brakes: bool,
    pub stopping_distance: f32,
}

impl Motor {
    fn of(machine: &Machine, values: &[f32]) -> Self {
        let value = |number: &Number| clamped_setting(number.value(values));
        Self {
            speeds: machine.states.indices().map(|state| value(machine.speed_in(state))).collect(),
            acceleration: value(machine.setting(Setting::Acceleration)),
            turn_rate: (!machine.snaps_facing.holds(values)).then(|| value(machine.setting(Setting::TurnRate))),
            brakes: machine.preset.motor.auto_brake,
            stopping_distance: value(machine.setting(Setting::StoppingDistance)),
        }
    }
}

impl Setup {
    pub fn new(stage: Stage) -> Result<Arc<Self>> {
        Self::build(stage, None)
    }

    /// A setup for a changed stage, reusing the paths and machines that still apply.
    pub fn varied(&self, stage: Stage) -> Result<Arc<Self>> {
        Self::build(stage, Some(self))
    }

    /// How far the paths across a vast map have got, while someone waits for them.
    pub fn path_progress(&self) -> Option<f32> {
        std::sync::LazyLock::get(&self.nav)?.progress()
    }

    /// Where the player is put to see what chasers do without one.
    pub fn nowhere(&self) -> Vec2 {
        self.stage.grid.bounds().1 + 1.0e5
    }

    fn has_ground_of(&self, stage: &Stage) -> bool {
        self.stage.clearance == stage.clearance && self.stage.grid == stage.grid
    }

    fn machine_for(&self, preset: &Preset) -> Option<&Arc<Machine>> {
        self.machines.iter().find(|machine| machine.preset == *preset)
    }

    fn build(stage: Stage, earlier: Option<&Self>) -> Result<Arc<Self>> {
        stage.validate()?;
        let nav = match earlier {
            Some(earlier) if earlier.has_ground_of(&stage) => earlier.nav.clone(),
            _ => Arc::new(Nav::lazy(stage.grid.clone(), stage.clearance)),
        };
        let mut compiled: BTreeMap<&str, Arc<Machine>> = BTreeMap::new();
        for chaser in &stage.chasers {
            if !compiled.contains_key(chaser.preset.as_str()) {
                let preset = &*stage.presets[&chaser.preset];
                let machine = match earlier.and_then(|earlier| earlier.machine_for(preset)) {
                    Some(machine) => machine.clone(),
                    None => Arc::new(Machine::compile(preset)?),
                };
                compiled.insert(&chaser.preset, machine);
            }
        }
        let machines = stage.chasers.iter().map(|chaser| compiled[chaser.preset.as_str()].clone()).collect();
        let has_briefings = compiled.values().any(|machine| machine.is_briefed);
        let has_guns = compiled.values().any(|machine| machine.needs(Part::Gun));
        Ok(Arc::new(Self { stage, nav, machines, has_briefings, has_guns, cycles: OnceLock::new() }))
    }
}

/// The game gives the player's turning for a step of 0.02 s.
fn turn_share_a_tick(player: &PlayerRules, round: &RoundRules) -> f32 {
    1.0 - libm::powf(1.0 - player.turn_share, 50.0 / round.tick_rate)
}

impl ChaserTuning {
    /// With its preset's values.
    fn of(machine: &Machine) -> Self {
        let values = machine.preset.values();
        let motor = Motor::of(machine, &values);
        let horizon = machine.afar.horizon(&values);
        Self { motor, horizon, values, speed_up: 0.0, path_delay: 0 }
    }

    fn set(&mut self, machine: &Machine, name: &str, value: f32) {
        if let Some(index) = machine.preset.params.iter().position(|parameter| parameter.name == name) {
            self.values[index] = value;
            self.motor = Motor::of(machine, &self.values);
            self.horizon = machine.afar.horizon(&self.values);
        }
        match name {
            "speed_up" => self.speed_up = value,
            "path_delay" => self.path_delay = value as u32,
            _ => {}
        }
    }
}

impl Tuning {
    pub fn of(setup: &Setup) -> Self {
        let stage = &setup.stage;
        let chasers = setup.machines.iter().map(|machine| ChaserTuning::of(machine)).collect();
        let mut tuning = Self {
            player: stage.player.rules,
            round: stage.round,
            chasers,
            turn_share_a_tick: turn_share_a_tick(&stage.player.rules, &stage.round),
        };
        for (id, chaser) in stage.chasers.iter_enumerated() {
            let machine = &setup.machines[id];
            for parameter in &stage.preset_of(id).params {
                if matches!(parameter.name.as_str(), "speed_up" | "path_delay") {
                    tuning.chasers[id].set(machine, &parameter.name, parameter.value);
                }
            }
            for (name, value) in &chaser.set {
                tuning.chasers[id].set(machine, name, *value);
            }
        }
        tuning
    }

    pub fn set(&mut self, setup: &Setup, knob: &Knob, value: f32) {
        match knob {
            Knob::Player(index) => {
                self.player.set(*index, value);
                self.turn_share_a_tick = turn_share_a_tick(&self.player, &self.round);
            }
            Knob::Round(index) => self.round.set(*index, value),
            Knob::Chaser(id, name) => self.chasers[*id].set(&setup.machines[*id], name, value),
        }
    }
}

/// A setting is arithmetic on sliders, so it can come out negative, infinite or not a number.
#[inline]
pub fn clamped_setting(setting: f32) -> f32 {
    if setting > 0.0 { setting.min(limits::VALUE) } else { 0.0 }
}
