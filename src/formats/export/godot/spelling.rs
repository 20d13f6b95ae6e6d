//! Names, values and conditions, as GDScript spells them.
//!
//! A sense, place, function or action has no spelling of its own. Each is the method of `chaselab_body.gd` that bears its name.

use crate::formats::export::names::{Names, quoted, snake};
use crate::rules::condition::{Dialect, Number, Operator, Slot};
use crate::rules::function::Function;
use crate::rules::gauge::{Argument, Gauge};
use crate::rules::{
    Action, FlagId, GaugeId, Machine, NumberId, ParameterId, PointId, Sense, StateId, Target, TermId, TimerId,
};
use crate::support::unit::Unit;
use index_vec::IndexVec;

pub const BODY: &str = include_str!("scripts/chaselab_body.gd");

/// GDScript's keywords and basic types, and the members of every object.
pub const KEYWORDS: &str = "and as assert await break breakpoint class class_name const continue elif else enum extends false for \
    func get if in is match namespace not null or pass preload return self set signal static super trait true var void when while \
    yield bool int float PI TAU INF NAN script free call connect disconnect notification duplicate tr";
/// Of a node, and the functions that the generated code calls.
const INHERITED: &str = "name owner multiplayer process_mode process_priority process_physics_priority scene_file_path ready renamed \
    editor_description unique_name_in_owner tree_entered tree_exited tree_exiting rpc reparent state minf maxf absf floorf is_finite sum";

pub fn decimal(value: f32) -> String {
    if value.fract() == 0.0 { format!("{value}.0") } else { value.to_string() }
}

pub fn method_of(action: Action) -> String {
    snake(format!("{action:?}").split('(').next().unwrap_or_default())
}

/// The identifier for each of a machine's names.
pub struct Spelling<'a> {
    pub machine: &'a Machine,
    pub states: IndexVec<StateId, String>,
    pub parameters: IndexVec<ParameterId, String>,
    pub timers: IndexVec<TimerId, String>,
    pub flags: IndexVec<FlagId, String>,
    pub terms: IndexVec<TermId, String>,
    pub numbers: IndexVec<NumberId, String>,
    pub points: IndexVec<PointId, String>,
    pub gauges: IndexVec<GaugeId, String>,
    /// Holds the last label reached.
    pub label: String,
}

/// What the body declares, which a script that extends it may not declare again.
fn names_in_body() -> impl Iterator<Item = &'static str> {
    let declared = |line: &'static str| {
        let mut words = line.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words.find(|word| ["var", "func", "signal", "const"].contains(word)).and_then(|_| words.next())
    };
    BODY.lines().filter(|line| !line.starts_with(['\t', '#'])).filter_map(declared)
}

impl<'a> Spelling<'a> {
    pub fn new(machine: &'a Machine) -> Self {
        let taken: Vec<&str> = names_in_body().chain(Sense::ALL.map(Sense::name)).collect();
        let (mut members, mut states) =
            (Names::reserving(&format!("{KEYWORDS} {INHERITED} {}", taken.join(" "))), Names::reserving(KEYWORDS));
        let mut member = |name: &str| members.take(&snake(name));
        let preset = &machine.preset;
        Self {
            machine,
            states: machine.state_names().iter().map(|name| states.take(&snake(name).to_uppercase())).collect(),
            parameters: preset.params.iter().map(|own| member(&own.name)).collect(),
            timers: preset.timers.iter().map(|timer| member(&timer.name)).collect(),
            flags: machine.flags.iter().map(|flag| member(flag)).collect(),
            terms: machine.terms.iter().map(|(name, _)| member(name)).collect(),
            numbers: machine.numbers.iter().map(|number| member(&number.name)).collect(),
            points: preset.points.iter().map(|point| member(point)).collect(),
            gauges: machine
                .gauges()
                .indices()
                .map(|gauge| member(&format!("{} now", machine.slot_name(Slot::Gauge(gauge)))))
                .collect(),
            label: member("label"),
        }
    }

    pub fn target(&self, target: Target) -> String {
        match target {
            Target::Point(point) => self.points[point].clone(),
            Target::Worked(gauge) => self.gauges[gauge].clone(),
            _ => format!("at_{}()", target.name()),
        }
    }

    pub fn gauge(&self, gauge: &Gauge) -> String {
        let spelt = |argument: &Argument| match argument {
            Argument::Number(number) => number.spell(self),
            Argument::Point(target) => self.target(*target),
            Argument::Zone(zone) => quoted(zone),
        };
        self.call(gauge.function, &gauge.arguments.iter().map(spelt).collect::<Vec<_>>())
    }
}

impl Dialect for Spelling<'_> {
    fn name(&self, slot: Slot) -> String {
        match slot {
            Slot::Sense(sense) => sense.name().to_owned(),
            Slot::Parameter(id) => {
                let (name, parameter) = (&self.parameters[id], &self.machine.preset.params[id]);
                let scale = parameter.engine_scale.filter(|_| parameter.unit != Unit::Switch);
                scale.map_or(name.clone(), |scale| format!("f32({name} / {})", self.literal(scale)))
            }
            Slot::Timer(timer) => self.timers[timer].clone(),
            Slot::Flag(flag) => self.flags[flag].clone(),
            Slot::Term(term) => self.terms[term].clone(),
            Slot::Number(number) => self.numbers[number].clone(),
            Slot::Gauge(gauge) => self.gauges[gauge].clone(),
            Slot::InState(state) => format!("(state == State.{})", self.states[state]),
        }
    }

    /// GDScript's numbers have 64 bits and the brain's 32, which can end a wait a tick apart.
    fn literal(&self, value: f32) -> String {
        let is_exact = value.to_string().parse() == Ok(f64::from(value));
        if is_exact { decimal(value) } else { format!("f32({})", decimal(value)) }
    }

    fn sum(&self, operator: Operator, right: &Number, text: String) -> String {
        let is_halving =
            matches!((operator, right), (Operator::Multiply | Operator::Divide, Number::Literal(2.0 | 0.5)));
        if is_halving { text } else { format!("f32({text})") }
    }

    fn call(&self, function: Function, arguments: &[String]) -> String {
        let suffix = if function.is_arithmetic() && !function.is_random() { "f" } else { "" };
        match function.declaration().name {
            "" => arguments.concat(),
            name => format!("{name}{suffix}({})", arguments.join(", ")),
        }
    }
}
