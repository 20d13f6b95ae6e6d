//! Checks a preset and turns it into a machine. Every error carries the place in the file that it is about.

use super::condition::{Condition, Slot};
use super::typing::{Typed, Vocabulary};
use super::{
    BodySettings, CompiledState, CompiledTimer, Edge, Effect, FORMAT, MOST_FLAGS, MOST_STATES, MOST_TERMS, MOST_TIMERS,
    Machine, Order, Parameter, Phase, Preset, Rule, Sense, Target, names_in,
};
use crate::support::error::{Error, Result, check_format, unknown};
use crate::support::limits;
use crate::support::place::Place;
use crate::support::unit::Unit;

const MOST_PARAMETERS: usize = 256;
const MOST_RULES: usize = 64;

impl Machine {
    pub fn compile(preset: &Preset) -> Result<Self> {
        check_format(preset.format, FORMAT)?;
        check_counts(preset)?;
        let mut compiler = Compiler { preset, vocabulary: vocabulary(preset)? };
        let terms = compiler.terms()?;
        let (states, edges) = compiler.states()?;
        let mut machine = Self {
            preset: preset.clone(),
            settings: compiler.settings()?,
            terms,
            timers: compiler.timers()?,
            on_start: compiler.orders(&preset.on_start, &Place::of("on_start"))?,
            states,
            edges,
            sense_mask: 0,
            further_senses: Vec::new(),
            vocabulary: compiler.vocabulary,
        };
        let conditions = machine.conditions().chain(machine.terms.iter().map(|(_, means)| means));
        machine.sense_mask = conditions.flat_map(Condition::slots).fold(0, |mask, slot| match slot {
            Slot::Sense(sense) => mask | 1 << sense as u32,
            _ => mask,
        });
        machine.further_senses =
            Sense::ALL.into_iter().filter(|sense| machine.reads(*sense) && !sense.is_always_known()).collect();
        Ok(machine)
    }
}

fn at_most(count: usize, most: usize, place: Place) -> Result<()> {
    if count <= most {
        return Ok(());
    }
    Err(Error::new(format!("This list has {count} entries, and the limit is {most}")).cure("Remove some").at(&place))
}

fn check_counts(preset: &Preset) -> Result<()> {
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

fn vocabulary(preset: &Preset) -> Result<Vocabulary> {
    let mut vocabulary = Vocabulary::default();
    for sense in Sense::ALL {
        vocabulary.add_slot(sense.name(), Slot::Sense(sense), sense.unit())?;
    }
    let mut add =
        |name: &str, slot, unit, place: Place| vocabulary.add_slot(name, slot, unit).map_err(|error| error.at(&place));
    for (index, parameter) in preset.params.iter().enumerate() {
        let place = Place::of("params").item(index);
        check_parameter(parameter, &preset.params[..index]).map_err(|error| error.at(&place))?;
        add(&parameter.name, Slot::Parameter(index), parameter.unit, place.field("name"))?;
    }
    for (index, timer) in preset.timers.iter().enumerate() {
        add(&timer.name, Slot::Timer(index), Unit::Seconds, Place::of("timers").item(index).field("name"))?;
    }
    for (index, flag) in preset.flags.iter().enumerate() {
        add(flag, Slot::Flag(index), Unit::Switch, Place::of("flags").item(index))?;
    }
    Ok(vocabulary)
}

struct Compiler<'a> {
    preset: &'a Preset,
    vocabulary: Vocabulary,
}

impl Compiler<'_> {
    fn terms(&mut self) -> Result<Vec<(String, Condition)>> {
        let mut terms = Vec::new();
        for (index, term) in self.preset.terms.iter().enumerate() {
            let place = Place::of("terms").item(index);
            let at_means = |error: Error| error.at(&place.field("means"));
            let used = names_in(&term.means);
            if let Some(later) = self.preset.terms[index..].iter().find(|later| used.contains(&later.name)) {
                let cause = format!("The term {} uses {}, which is not defined above it", term.name, later.name);
                return Err(at_means(Error::new(cause).cure("A term may use only the terms before it")));
            }
            let (meaning, parts) = match self.vocabulary.typed(&term.means).map_err(at_means)? {
                (Typed::Condition(means), parts) => {
                    terms.push((term.name.clone(), means));
                    (Typed::Condition(Condition::Read(Slot::Term(terms.len() - 1))), parts)
                }
                // A term is fixed for the tick, and a timer written out in its place would not be.
                (Typed::Number(number, _), _)
                    if number
                        .slots()
                        .iter()
                        .any(|slot| matches!(slot, Slot::Timer(_) | Slot::Sense(Sense::TimeInState))) =>
                {
                    let error = Error::new(format!("The term {} is a number that reads a timer", term.name));
                    return Err(at_means(error.cure("Put the whole comparison in the term")));
                }
                number => number,
            };
            self.vocabulary.add(&term.name, meaning, parts).map_err(|error| error.at(&place.field("name")))?;
        }
        Ok(terms)
    }

    fn condition(&self, text: Option<&String>, otherwise: bool, place: Place) -> Result<Condition> {
        text.map_or(Ok(Condition::Always(otherwise)), |text| {
            self.vocabulary.condition(text).map_err(|error| error.at(&place))
        })
    }

    fn state(&self, name: &str, place: Place) -> Result<usize> {
        let names = self.preset.states.iter().map(|state| &state.name);
        names.clone().position(|known| known == name).ok_or_else(|| unknown("state", name, names).at(&place))
    }

    fn settings(&self) -> Result<BodySettings> {
        let setting = |part: &str, field: &str, text: &str, unit: Unit| {
            self.vocabulary.setting(text, unit).map_err(|error| error.at(&Place::of(part).field(field)))
        };
        let Preset { motor, ahead, roam, gun, .. } = self.preset.clone();
        let ahead = ahead.unwrap_or_default();
        let roam = roam.unwrap_or_default();
        let gun = gun.unwrap_or_default();
        let snap_place = Place::of("motor").field("snap_facing");
        let snap_facing = self.condition(motor.snap_facing.as_ref(), false, snap_place.clone())?;
        if snap_facing.slots().iter().any(|slot| !matches!(slot, Slot::Parameter(_))) {
            return Err(Error::new("snap_facing changes during play")
                .cure("Use only parameters in it")
                .at(&snap_place));
        }
        Ok(BodySettings {
            speed: setting("motor", "speed", &motor.speed, Unit::MetresPerSecond)?,
            acceleration: setting("motor", "acceleration", &motor.acceleration, Unit::MetresPerSecondSquared)?,
            turn_rate: setting("motor", "turn_rate", &motor.turn_rate, Unit::DegreesPerSecond)?,
            snap_facing,
            ahead_range: setting("ahead", "range", &ahead.range, Unit::Metres)?,
            ahead_short_by: setting("ahead", "short_by", &ahead.short_by, Unit::Metres)?,
            roam_radius: setting("roam", "radius", &roam.radius, Unit::Metres)?,
            pool_size: setting("gun", "pool_size", &gun.pool_size, Unit::Count)?,
            bullet_speed: setting("gun", "bullet_speed", &gun.bullet_speed, Unit::MetresPerSecond)?,
            damage: setting("gun", "damage", &gun.damage, Unit::Points)?,
        })
    }

    fn timers(&self) -> Result<Vec<CompiledTimer>> {
        let clock = |(index, timer): (usize, &super::Timer)| {
            let place = Place::of("timers").item(index);
            Ok(CompiledTimer {
                during: timer.during.as_ref().map(|name| self.state(name, place.field("during"))).transpose()?,
                runs: self.condition(timer.runs.as_ref(), true, place.field("runs"))?,
                resets: self.condition(timer.resets.as_ref(), false, place.field("resets"))?,
            })
        };
        self.preset.timers.iter().enumerate().map(clock).collect()
    }

    fn orders(&self, effects: &[Effect], place: &Place) -> Result<Vec<Order>> {
        at_most(effects.len(), MOST_RULES, place.clone())?;
        let flags: Vec<&String> = self.preset.flags.iter().collect();
        let timers: Vec<&String> = self.preset.timers.iter().map(|timer| &timer.name).collect();
        let order = |(index, effect): (usize, &Effect)| {
            let find = |what: &str, name: &String, known: &[&String]| {
                known
                    .iter()
                    .position(|known| *known == name)
                    .ok_or_else(|| unknown(what, name, known).at(&place.item(index)))
            };
            Ok(match effect {
                Effect::GoTo(target) => Order::GoTo(*target),
                Effect::HeadTo(target) => Order::HeadTo(*target),
                Effect::Face(target) => Order::Face(*target),
                Effect::Halt => Order::Halt,
                Effect::Resume => Order::Resume,
                Effect::NextWaypoint => Order::NextWaypoint,
                Effect::PickSpot => Order::PickSpot,
                Effect::Remember => Order::Remember,
                Effect::Set(name) => Order::Set(find("flag", name, &flags)?),
                Effect::Clear(name) => Order::Clear(find("flag", name, &flags)?),
                Effect::Reset(name) => Order::Reset(find("timer", name, &timers)?),
                Effect::Fire => Order::Fire,
            })
        };
        effects.iter().enumerate().map(order).collect()
    }

    fn states(&self) -> Result<(Vec<CompiledState>, Vec<Edge>)> {
        let (mut states, mut edges) = (Vec::new(), Vec::new());
        for (from, state) in self.preset.states.iter().enumerate() {
            let place = Place::of("states").item(from);
            if state.name.trim().is_empty() || self.state(&state.name, place.clone())? != from {
                let error = Error::new(format!("The state name \"{}\" is empty or used twice", state.name));
                return Err(error.cure("Give each state a name of its own").at(&place.field("name")));
            }
            let mut add_edges = |phase: Phase| {
                let start = edges.len();
                for (position, transition) in state.transitions(phase).iter().enumerate() {
                    let place = place.field(phase.field()).item(position);
                    let to = self.state(&transition.to, place.field("to"))?;
                    let when = self.condition(Some(&transition.when), true, place.field("when"))?;
                    let then = self.orders(&transition.then, &place.field("then"))?;
                    edges.push(Edge { from, to, phase, position, when, then });
                }
                Ok::<_, Error>(start..edges.len())
            };
            let before = add_edges(Phase::Before)?;
            let after = add_edges(Phase::After)?;
            let rule = |(index, rule): (usize, &Rule)| {
                let place = place.field("act").item(index);
                Ok((
                    self.condition(rule.when.as_ref(), true, place.field("when"))?,
                    self.orders(&rule.then, &place.field("then"))?,
                ))
            };
            let rules: Vec<_> = state.act.iter().enumerate().map(rule).collect::<Result<_>>()?;
            let speed = state.speed.as_ref().map(|text| self.vocabulary.setting(text, Unit::MetresPerSecond));
            let speed = speed.transpose().map_err(|error| error.at(&place.field("speed")))?;
            states.push(CompiledState {
                speed,
                before,
                after,
                pursues: state.name == "chase" || goes_for_player(&rules),
                rules,
            });
        }
        Ok((states, edges))
    }
}

/// A state pursues when it fires, or moves toward the player and nowhere else.
fn goes_for_player(rules: &[(Condition, Vec<Order>)]) -> bool {
    let orders = || rules.iter().flat_map(|(_, orders)| orders);
    let goal =
        |order: &Order| if let Order::GoTo(target) | Order::HeadTo(target) = order { Some(*target) } else { None };
    let goals: Vec<Target> = orders().filter_map(goal).collect();
    orders().any(|order| *order == Order::Fire)
        || goals.contains(&Target::Player) && goals.iter().all(|goal| matches!(goal, Target::Player | Target::LastSeen))
}
