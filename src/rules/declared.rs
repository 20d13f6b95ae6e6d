//! Checks what a preset declares: its parameters, timers and flags, and the lengths of its lists.

use super::condition::Slot;
use super::machine::{MOST_FLAGS, MOST_STATES, MOST_TERMS, MOST_TIMERS};
use super::preset::{Parameter, Preset};
use super::sense::Sense;
use super::typing::Vocabulary;
use crate::support::error::{Error, Result};
use crate::support::limits;
use crate::support::place::Place;
use crate::support::unit::Unit;

const MOST_PARAMETERS: usize = 256;
pub(super) const MOST_RULES: usize = 64;

pub(super) fn at_most(count: usize, most: usize, place: Place) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::new(format!("This list has {count} entries, and the limit is {most}")).cure("Remove some").at(&place))
}

pub(super) fn check_counts(preset: &Preset) -> Result<()> {
    if preset.states.is_empty() {
        return Err(Error::new("The preset has no state").cure("Add at least one").at(&Place::of("states")));
    }
    at_most(preset.params.len(), MOST_PARAMETERS, Place::of("params"))?;
    at_most(preset.terms.len(), MOST_TERMS, Place::of("terms"))?;
    at_most(preset.timers.len(), MOST_TIMERS, Place::of("timers"))?;
    at_most(preset.flags.len(), MOST_FLAGS, Place::of("flags"))?;
    at_most(preset.states.len(), MOST_STATES, Place::of("states"))?;
    for (index, state) in preset.states.iter().enumerate() {
        let rules = state.leave_before.len() + state.act.len() + state.leave_after.len();
        at_most(rules, MOST_RULES, Place::of("states").item(index))?;
    }
    Ok(())
}

fn check_parameter(parameter: &Parameter, earlier: &[Parameter]) -> Result<()> {
    let fault = |field: &str, cause: String, cure: &str| Err(Error::new(cause).cure(cure).at(&Place::of(field)));
    let (name, (low, high)) = (&parameter.name, parameter.range);
    if !(low < high && low >= -limits::VALUE && high <= limits::VALUE) {
        return fault(
            "range",
            format!("The range of {name} is ({low}, {high})"),
            "Write two ordinary numbers, the lower first",
        );
    }
    if parameter.engine_scale.is_some_and(|scale| !(1e-6..=limits::VALUE).contains(&scale.abs())) {
        return fault("engine_scale", format!("The engine scale of {name} is unusable"), "Write a number such as 0.5");
    }
    let key = parameter.engine_key();
    if parameter.engine_name.is_some() && key.trim().is_empty() {
        return fault(
            "engine_name",
            format!("The engine name of {name} is empty"),
            "Write the field's name, or remove it",
        );
    }
    if let Some(other) = earlier.iter().find(|other| other.engine_key() == key && other.name != *name) {
        let cause = format!("{} and {name} would both be exported as \"{key}\"", other.name);
        return fault("engine_name", cause, "Give each its own engine name");
    }
    parameter.check(parameter.value).map_err(|error| error.at(&Place::of("value")))
}

/// The names that the preset's conditions may use, but for its terms.
pub(super) fn vocabulary(preset: &Preset) -> Result<Vocabulary> {
    let mut vocabulary = Vocabulary::default();
    for sense in Sense::ALL {
        vocabulary.add_slot(sense.name(), Slot::Sense(sense), sense.unit())?;
    }
    let mut add =
        |name: &str, slot, unit, place: Place| vocabulary.add_slot(name, slot, unit).map_err(|error| error.at(&place));
    for (index, parameter) in preset.params.iter_enumerated() {
        let place = Place::of("params").item(index.index());
        check_parameter(parameter, &preset.params[..index].raw).map_err(|error| error.at(&place))?;
        add(&parameter.name, Slot::Parameter(index), parameter.unit, place.field("name"))?;
    }
    for (index, timer) in preset.timers.iter_enumerated() {
        add(&timer.name, Slot::Timer(index), Unit::Seconds, Place::of("timers").item(index.index()).field("name"))?;
    }
    for (index, flag) in preset.flags.iter_enumerated() {
        add(flag, Slot::Flag(index), Unit::Switch, Place::of("flags").item(index.index()))?;
    }
    Ok(vocabulary)
}
