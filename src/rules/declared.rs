//! Checks what a preset declares: its parameters, timers and variables, and the lengths of its lists.

use super::condition::{Number, Slot};
use super::function::Function;
use super::gauge::{Argument, Gauge};
use super::ids::{NumberId, PointId};
use super::machine::{MOST_FLAGS, MOST_NUMBERS, MOST_POINTS, MOST_STATES, MOST_TERMS, MOST_TIMERS};
use super::preset::{Input, Parameter, Preset};
use super::target::Target;
use super::typing::{Typed, Vocabulary};
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::place::Place;
use crate::support::unit::Unit;

const MOST_PARAMETERS: usize = 256;
pub(super) const MOST_RULES: usize = 64;

pub(super) fn at_most(count: usize, things: &str, most: usize, place: Place) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::new(format!("It has {count} {things}, and the limit is {most}")).cure("Remove some").at(&place))
}

pub(super) fn check_counts(preset: &Preset) -> Result<()> {
    if preset.states.is_empty() && preset.on_tick.is_empty() {
        return Err(Error::new("The preset has no state")
            .cure("Add at least one, or steps for every tick")
            .at(&Place::of("states")));
    }
    let lists = [
        ("params", preset.params.len(), MOST_PARAMETERS),
        ("terms", preset.terms.len(), MOST_TERMS),
        ("timers", preset.timers.len(), MOST_TIMERS),
        ("flags", preset.flags.len(), MOST_FLAGS),
        ("numbers", preset.numbers.len(), MOST_NUMBERS),
        ("points", preset.points.len(), MOST_POINTS),
        ("states", preset.lanes().len(), MOST_STATES),
    ];
    for (list, count, most) in lists {
        at_most(count, list, most, Place::of(list))?;
    }
    for (index, state) in preset.states.iter().enumerate() {
        let rules = state.leave_before.len() + state.act.len() + state.leave_after.len();
        at_most(rules, "rules", MOST_RULES, Place::of("states").item(index))?;
    }
    Ok(())
}

fn check_parameter(parameter: &Parameter, earlier: &[Parameter]) -> Result<()> {
    let fault = |field: &str, cause: String, cure: &str| Err(Error::new(cause).cure(cure).at(&Place::of(field)));
    let name = &parameter.name;
    let (low, high) = parameter.range;
    if !(low < high && low >= -limits::VALUE && high <= limits::VALUE) {
        let cause = format!("The range of {name} is ({low}, {high})");
        return fault("range", cause, "Write two ordinary numbers, the lower first");
    }
    if parameter.engine_scale.is_some_and(|scale| !(1e-6..=limits::VALUE).contains(&scale.abs())) {
        return fault("engine_scale", format!("The engine scale of {name} is unusable"), "Write a number such as 0.5");
    }
    if let Some(Input { flips_after, flips_back_after }) = parameter.input {
        if parameter.unit != Unit::Switch {
            return fault("input", format!("The input {name} is not on or off"), "Give it the unit Switch");
        }
        for seconds in [flips_after, flips_back_after] {
            Unit::Seconds
                .check("An input's time", seconds, 0.0, limits::VALUE)
                .map_err(|error| error.at(&Place::of("input")))?;
        }
    }
    let key = parameter.engine_key();
    if parameter.engine_name.is_some() && key.trim().is_empty() {
        let cause = format!("The engine name of {name} is empty");
        return fault("engine_name", cause, "Write the field's name, or remove it");
    }
    if let Some(other) = earlier.iter().find(|other| other.engine_key() == key && other.name != *name) {
        let cause = format!("{} and {name} would both be exported as \"{key}\"", other.name);
        return fault("engine_name", cause, "Give each its own engine name");
    }
    parameter.check(parameter.value).map_err(|error| error.at(&Place::of("value")))
}

/// The names that the preset's formulas may use, but for its terms. Its first gauges are the inputs.
pub(super) fn vocabulary(preset: &Preset) -> Result<Vocabulary> {
    let mut vocabulary = Vocabulary::new(preset.lanes());
    let mut names: Vec<(&String, Typed, Place)> = Vec::new();
    for (id, parameter) in preset.params.iter_enumerated() {
        let place = Place::of("params").item(id.index());
        check_parameter(parameter, &preset.params[..id].raw).map_err(|error| error.at(&place))?;
        let mut slot = Slot::Parameter(id);
        if parameter.input.is_some() {
            let gauge = Gauge { function: Function::Input, arguments: vec![Argument::Number(Number::Read(slot))] };
            slot = Slot::Gauge(vocabulary.add_gauge(gauge).map_err(|error| error.at(&place))?);
        }
        names.push((&parameter.name, Typed::read(slot, parameter.unit), place.field("name")));
    }
    for (id, timer) in preset.timers.iter_enumerated() {
        let place = Place::of("timers").item(id.index()).field("name");
        names.push((&timer.name, Typed::read(Slot::Timer(id), Unit::Seconds), place));
    }
    for (id, flag) in preset.flags.iter_enumerated() {
        names.push((flag, Typed::read(Slot::Flag(id), Unit::Switch), Place::of("flags").item(id.index())));
    }
    for (position, number) in preset.numbers.iter().enumerate() {
        let place = Place::of("numbers").item(position);
        if number.unit == Unit::Switch {
            let cause = format!("The number {} is on or off", number.name);
            return Err(Error::new(cause).cure("Make it a flag").at(&place));
        }
        names.push((&number.name, Typed::read(Slot::Number(NumberId::new(position)), number.unit), place));
    }
    for (position, meter) in preset.meters.iter().enumerate() {
        let slot = Slot::Number(NumberId::new(preset.numbers.len() + position));
        names.push((&meter.name, Typed::read(slot, Unit::Scale), Place::of("meters").item(position)));
    }
    for (position, point) in preset.points.iter().enumerate() {
        names.push((point, Typed::Point(Target::Point(PointId::new(position))), Place::of("points").item(position)));
    }
    for (name, meaning, place) in names {
        vocabulary.add(name, meaning, 1).map_err(|error| error.at(&place))?;
    }
    Ok(vocabulary)
}
