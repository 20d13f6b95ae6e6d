//! A preset as it is written in its RON file.

use super::effect::Effect;
use super::ids::{FlagId, ParameterId, StateId, TimerId};
use super::sense::Sense;
use super::setting::{Part, Setting};
use crate::support::error::{Result, unknown};
use crate::support::unit::Unit;
use crate::support::words::unused_name;
use crate::support::{limits, ron_layout};
use index_vec::{IndexSlice, IndexVec};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Preset {
    pub format: u32,
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
    #[serde(default)]
    pub params: IndexVec<ParameterId, Parameter>,
    #[serde(default)]
    pub motor: Motor,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub ahead: Option<Ahead>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub roam: Option<Roam>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gun: Option<Gun>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub terms: Vec<Term>,
    #[serde(default, skip_serializing_if = "IndexSlice::is_empty")]
    pub timers: IndexVec<TimerId, Timer>,
    #[serde(default, skip_serializing_if = "IndexSlice::is_empty")]
    pub flags: IndexVec<FlagId, String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub on_start: Vec<Effect>,
    /// The first is where the chaser starts.
    pub states: IndexVec<StateId, State>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    pub value: f32,
    pub unit: Unit,
    /// The slider's span. A typed value may lie beyond it.
    pub range: (f32, f32),
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine_name: Option<String>,
    /// What the value is multiplied by on its way to the engine: 0.5 for a script that takes half the cone.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub engine_scale: Option<f32>,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
}

/// How the chaser moves. Each text is a number worked out from parameters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Motor {
    pub speed: String,
    pub acceleration: String,
    pub turn_rate: String,
    pub auto_brake: bool,
    /// A condition under which the facing jumps instead of turning.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snap_facing: Option<String>,
}

/// The ray along the player's facing that gives the `Ahead` target.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Ahead {
    pub range: String,
    pub short_by: String,
}

/// The area around home in which a roam spot is picked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Roam {
    pub radius: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Gun {
    pub pool_size: String,
    pub bullet_speed: String,
    pub damage: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Term {
    pub name: String,
    pub means: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Timer {
    pub name: String,
    /// The state in which it counts, or every state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub during: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub runs: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub resets: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct State {
    pub name: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub doc: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub speed: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leave_before: Vec<Transition>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub act: Vec<Rule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub leave_after: Vec<Transition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Transition {
    pub to: String,
    pub when: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub then: Vec<Effect>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rule {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub when: Option<String>,
    pub then: Vec<Effect>,
}

/// Whether a transition is tested before the state acts or after.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Before,
    After,
}

/// Where a transition stands in a preset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SwitchPlace {
    pub state: StateId,
    pub phase: Phase,
    /// In that state's list for the phase.
    pub position: usize,
}

impl Preset {
    pub fn to_ron(&self) -> String {
        ron_layout::write("Preset", self)
    }

    pub fn parameter(&self, name: &str) -> Option<&Parameter> {
        self.params.iter().find(|parameter| parameter.name == name)
    }

    pub fn values(&self) -> Vec<f32> {
        self.params.iter().map(|parameter| parameter.value).collect()
    }

    pub fn set(&mut self, name: &str, value: f32) -> Result<()> {
        let Some(parameter) = self.params.iter_mut().find(|parameter| parameter.name == name) else {
            return Err(unknown("parameter", name, self.params.iter().map(|parameter| &parameter.name)));
        };
        parameter.check(value)?;
        parameter.value = value;
        Ok(())
    }

    /// The same rules with other values, by name, as far as it has those parameters.
    pub fn with_values(&self, values: &BTreeMap<String, f32>) -> Self {
        let mut preset = self.clone();
        for parameter in &mut preset.params {
            parameter.value = *values.get(&parameter.name).unwrap_or(&parameter.value);
        }
        preset
    }

    /// Whether the file writes that part out. One that it leaves out has the default settings.
    pub fn has(&self, part: Part) -> bool {
        match part {
            Part::Motor => true,
            Part::Ahead => self.ahead.is_some(),
            Part::Roam => self.roam.is_some(),
            Part::Gun => self.gun.is_some(),
        }
    }

    /// As it is written, or its default.
    pub fn setting(&self, setting: Setting) -> String {
        match setting {
            Setting::Speed => self.motor.speed.clone(),
            Setting::Acceleration => self.motor.acceleration.clone(),
            Setting::TurnRate => self.motor.turn_rate.clone(),
            Setting::AheadRange => self.ahead.clone().unwrap_or_default().range,
            Setting::ShortBy => self.ahead.clone().unwrap_or_default().short_by,
            Setting::RoamRadius => self.roam.clone().unwrap_or_default().radius,
            Setting::PoolSize => self.gun.clone().unwrap_or_default().pool_size,
            Setting::BulletSpeed => self.gun.clone().unwrap_or_default().bullet_speed,
            Setting::Damage => self.gun.clone().unwrap_or_default().damage,
        }
    }

    /// Writes its part out, if that was left out.
    pub(super) fn setting_mut(&mut self, setting: Setting) -> &mut String {
        match setting {
            Setting::Speed => &mut self.motor.speed,
            Setting::Acceleration => &mut self.motor.acceleration,
            Setting::TurnRate => &mut self.motor.turn_rate,
            Setting::AheadRange => &mut self.ahead.get_or_insert_default().range,
            Setting::ShortBy => &mut self.ahead.get_or_insert_default().short_by,
            Setting::RoamRadius => &mut self.roam.get_or_insert_default().radius,
            Setting::PoolSize => &mut self.gun.get_or_insert_default().pool_size,
            Setting::BulletSpeed => &mut self.gun.get_or_insert_default().bullet_speed,
            Setting::Damage => &mut self.gun.get_or_insert_default().damage,
        }
    }

    pub(super) fn transition_mut(&mut self, place: SwitchPlace) -> &mut Transition {
        &mut self.states[place.state].transitions_mut(place.phase)[place.position]
    }

    /// Whether a condition could already use this name for something.
    pub fn declares(&self, name: &str) -> bool {
        self.declared_names().any(|declared| declared == name) || Sense::named(name).is_some()
    }

    /// `wanted`, or the like of it that is free both for a condition and for an export.
    pub fn free_name(&self, wanted: &str) -> String {
        unused_name(wanted, |name| {
            self.declares(name) || self.params.iter().any(|parameter| parameter.engine_key() == name)
        })
    }

    /// Adds a parameter under a free name, and returns that name.
    pub(super) fn add_parameter(&mut self, wanted: &str, value: f32, unit: Unit, doc: &str) -> String {
        let name = self.free_name(wanted);
        let most = match unit {
            Unit::Switch => 1.0,
            Unit::Degrees => 360.0,
            _ => 15.0,
        };
        self.params.push(Parameter::new(&name, value, unit, (0.0, most), doc));
        name
    }

    pub fn declared_names(&self) -> impl Iterator<Item = &String> {
        let parameters = self.params.iter().map(|parameter| &parameter.name);
        let terms = self.terms.iter().map(|term| &term.name);
        parameters.chain(terms).chain(self.timers.iter().map(|timer| &timer.name)).chain(&self.flags)
    }
}

impl Parameter {
    pub fn new(name: &str, value: f32, unit: Unit, range: (f32, f32), doc: &str) -> Self {
        Self { name: name.to_owned(), value, unit, range, engine_name: None, engine_scale: None, doc: doc.to_owned() }
    }

    /// The lowest value with a meaning: 0, unless the slider itself reaches below.
    pub fn least(&self) -> f32 {
        let is_signed = matches!(self.unit, Unit::Metres | Unit::Degrees | Unit::Scale | Unit::Points);
        if is_signed && self.range.0 < 0.0 { -limits::VALUE } else { 0.0 }
    }

    pub fn check(&self, value: f32) -> Result<()> {
        self.unit.check(&self.name, value, self.least(), limits::VALUE)
    }

    pub fn engine_key(&self) -> &str {
        self.engine_name.as_deref().unwrap_or(&self.name)
    }
}

impl State {
    pub fn transitions(&self, phase: Phase) -> &Vec<Transition> {
        match phase {
            Phase::Before => &self.leave_before,
            Phase::After => &self.leave_after,
        }
    }

    pub(super) fn transitions_mut(&mut self, phase: Phase) -> &mut Vec<Transition> {
        match phase {
            Phase::Before => &mut self.leave_before,
            Phase::After => &mut self.leave_after,
        }
    }
}

impl Transition {
    /// Makes it reset a timer, unless it does already.
    pub(super) fn reset(&mut self, timer: &str) {
        let reset = Effect::Reset(timer.to_owned());
        if !self.then.contains(&reset) {
            self.then.push(reset);
        }
    }
}

impl Phase {
    pub const BOTH: [Self; 2] = [Self::Before, Self::After];

    pub fn field(self) -> &'static str {
        match self {
            Self::Before => "leave_before",
            Self::After => "leave_after",
        }
    }
}

impl Default for Motor {
    /// A NavMeshAgent's defaults.
    fn default() -> Self {
        Self {
            speed: "3.5".into(),
            acceleration: "8".into(),
            turn_rate: "120".into(),
            auto_brake: true,
            snap_facing: None,
        }
    }
}

impl Default for Ahead {
    fn default() -> Self {
        Self { range: "20".into(), short_by: "0.5".into() }
    }
}

impl Default for Roam {
    fn default() -> Self {
        Self { radius: "4".into() }
    }
}

impl Default for Gun {
    fn default() -> Self {
        Self { pool_size: "3".into(), bullet_speed: "40".into(), damage: "10".into() }
    }
}
