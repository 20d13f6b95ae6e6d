//! Checks a preset and turns it into a machine. Every error carries the place in the file that it is about.
//!
//! Format 1 has a fixed order, which becomes the top of the tree: terms, the transitions tested before acting, the
//! clocks, the state's actions, and the transitions tested after acting.

use super::condition::{Condition, Number, Slot};
use super::declared::{MOST_RULES, at_most, check_counts, vocabulary};
use super::effect::{Action, Effect, Kind, Meaning};
use super::ids::{EdgeId, StateId, TermId, TimerId};
use super::machine::{CompiledState, CompiledTimer, Edge, Machine};
use super::parse::names_in;
use super::preset::{FORMAT, Phase, Preset, SwitchPlace};
use super::sense::{Sense, Shape};
use super::setting::Setting;
use super::step;
use super::step::{Branch, Step};
use super::target::Target;
use super::typing::{Typed, Vocabulary};
use crate::support::error::{Error, Result, check_format, unknown};
use crate::support::place::Place;
use crate::support::ron_text;
use crate::support::unit::Unit;
use index_vec::IndexVec;

impl Preset {
    /// Reads and checks a preset.
    pub fn from_ron(text: &str) -> Result<Self> {
        ron_text::read(text, FORMAT, |preset: Self| Machine::compile(&preset).map(|_| preset))
    }
}

impl Machine {
    pub fn compile(preset: &Preset) -> Result<Self> {
        check_format(preset.format, FORMAT)?;
        check_counts(preset)?;
        let mut compiler = Compiler { preset, vocabulary: vocabulary(preset)?, edges: IndexVec::new() };
        let terms = compiler.terms()?;
        let states = preset.states.indices().map(|state| compiler.state(state)).collect::<Result<_>>()?;
        let mut machine = Self {
            preset: preset.clone(),
            snaps_facing: compiler.snaps_facing()?,
            settings: compiler.settings()?,
            timers: compiler.timers()?,
            start: compiler.steps(&preset.on_start, &Place::of("on_start"))?,
            tick: Vec::new(),
            senses: Vec::new(),
            cone_sense: None,
            actions: Vec::new(),
            terms,
            states,
            edges: compiler.edges,
            vocabulary: compiler.vocabulary,
        };
        machine.tick = tick_steps(&machine);
        let conditions = machine.conditions().chain(machine.terms.iter().map(|(_, means)| means));
        let read: Vec<Slot> = conditions.flat_map(Condition::slots).collect();
        machine.senses = Sense::ALL.into_iter().filter(|sense| read.contains(&Slot::Sense(*sense))).collect();
        machine.cone_sense = machine.senses.iter().copied().find(|sense| sense.shape() == Shape::Cone);
        for action in step::actions(&machine.start).chain(step::actions(&machine.tick)) {
            if !machine.actions.contains(&action) {
                machine.actions.push(action);
            }
        }
        Ok(machine)
    }
}

fn tick_steps(machine: &Machine) -> Vec<Step> {
    let mut steps: Vec<Step> = machine.terms.indices().map(Step::Define).collect();
    steps.extend(by_state(machine, "Switches that are tested before acting.", |state| {
        switches(machine, state, Phase::Before)
    }));
    let own_clocks = machine.clocks().into_iter().filter(|clock| clock.sense().is_some());
    steps.extend(own_clocks.map(Step::Count));
    for (id, timer) in machine.timers.iter_enumerated() {
        let mut branches = vec![
            Branch { when: timer.resets.clone(), then: vec![Step::Assign(Slot::Timer(id), 0.0)] },
            Branch { when: timer.runs.clone(), then: vec![Step::Count(Slot::Timer(id))] },
        ];
        branches.retain(|branch| branch.when != Condition::Always(false));
        match timer.during {
            None => steps.extend(first_of(&branches)),
            Some(during) => {
                steps.extend(by_state(
                    machine,
                    "",
                    |state| if state == during { first_of(&branches) } else { Vec::new() },
                ));
            }
        }
    }
    steps.extend(by_state(machine, "What each state does. The first rule that holds wins.", |state| {
        first_of(&machine.states[state].rules)
    }));
    steps.extend(by_state(
        machine,
        "Switches that are tested after acting. The new state acts on the next frame.",
        |state| switches(machine, state, Phase::After),
    ));
    steps
}

/// `None` if no state has anything to do.
fn by_state(machine: &Machine, about: &'static str, case: impl Fn(StateId) -> Vec<Step>) -> Option<Step> {
    let cases: IndexVec<StateId, Vec<Step>> = machine.states.indices().map(case).collect();
    cases.iter().any(|steps| !steps.is_empty()).then_some(Step::ByState { about, cases })
}

/// With no `if` where there is no choice.
fn first_of(branches: &[Branch]) -> Vec<Step> {
    match branches.first() {
        None => Vec::new(),
        Some(Branch { when: Condition::Always(true), then }) => then.clone(),
        Some(_) => vec![Step::If(branches.to_vec())],
    }
}

fn switches(machine: &Machine, state: StateId, phase: Phase) -> Vec<Step> {
    let mut branches = Vec::new();
    for &exit in &machine.states[state].exits {
        let edge = &machine.edges[exit];
        if edge.place.phase == phase {
            branches.push(Branch { when: edge.when.clone(), then: [&[Step::Switch(exit)], &edge.then[..]].concat() });
        }
    }
    if branches.is_empty() { Vec::new() } else { vec![Step::If(branches)] }
}

struct Compiler<'a> {
    preset: &'a Preset,
    vocabulary: Vocabulary,
    edges: IndexVec<EdgeId, Edge>,
}

impl Compiler<'_> {
    fn terms(&mut self) -> Result<IndexVec<TermId, (String, Condition)>> {
        let mut terms = IndexVec::new();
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
                    let id = terms.push((term.name.clone(), means));
                    (Typed::Condition(Condition::Read(Slot::Term(id))), parts)
                }
                // A term is fixed for the tick, and a timer written out in its place would not be.
                (Typed::Number(number, _), _) if number.slots().iter().any(|slot| slot.shape() == Shape::Clock) => {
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

    fn state_named(&self, name: &str, place: Place) -> Result<StateId> {
        find("state", name, self.preset.states.iter().map(|state| &state.name)).map_err(|error| error.at(&place))
    }

    fn snaps_facing(&self) -> Result<Condition> {
        let place = Place::of("motor").field("snap_facing");
        let snaps = self.condition(self.preset.motor.snap_facing.as_ref(), false, place.clone())?;
        if snaps.slots().iter().any(|slot| slot.parameter().is_none()) {
            return Err(Error::new("snap_facing changes during play").cure("Use only parameters in it").at(&place));
        }
        Ok(snaps)
    }

    fn settings(&self) -> Result<Vec<Number>> {
        let mut numbers = Vec::new();
        for setting in Setting::ALL {
            let number = self.vocabulary.setting(&self.preset.setting(setting), setting.unit());
            numbers.push(number.map_err(|error| error.at(&setting.place()))?);
        }
        Ok(numbers)
    }

    fn timers(&self) -> Result<IndexVec<TimerId, CompiledTimer>> {
        let mut timers = IndexVec::new();
        for (index, timer) in self.preset.timers.iter().enumerate() {
            let place = Place::of("timers").item(index);
            timers.push(CompiledTimer {
                during: timer.during.as_ref().map(|name| self.state_named(name, place.field("during"))).transpose()?,
                runs: self.condition(timer.runs.as_ref(), true, place.field("runs"))?,
                resets: self.condition(timer.resets.as_ref(), false, place.field("resets"))?,
            });
        }
        Ok(timers)
    }

    fn step(&self, effect: &Effect) -> Result<Step> {
        let Preset { flags, timers, .. } = self.preset;
        Ok(match effect.meaning() {
            Meaning::Action(action) => Step::Act(action),
            Meaning::Flag(name, is_on) => Step::Assign(Slot::Flag(find("flag", name, flags.iter())?), is_on.into()),
            Meaning::ResetTimer(name) => {
                Step::Assign(Slot::Timer(find("timer", name, timers.iter().map(|timer| &timer.name))?), 0.0)
            }
        })
    }

    fn steps(&self, effects: &[Effect], place: &Place) -> Result<Vec<Step>> {
        at_most(effects.len(), MOST_RULES, place.clone())?;
        let mut steps = Vec::new();
        for (index, effect) in effects.iter().enumerate() {
            steps.push(self.step(effect).map_err(|error| error.at(&place.item(index)))?);
        }
        Ok(steps)
    }

    fn state(&mut self, from: StateId) -> Result<CompiledState> {
        let state = &self.preset.states[from];
        let place = Place::of("states").item(from.index());
        if state.name.trim().is_empty() || self.state_named(&state.name, place.clone())? != from {
            let error = Error::new(format!("The state name \"{}\" is empty or used twice", state.name));
            return Err(error.cure("Give each state a name of its own").at(&place.field("name")));
        }
        let mut exits = Vec::new();
        for phase in Phase::BOTH {
            for (position, transition) in state.transitions(phase).iter().enumerate() {
                let place = place.field(phase.field()).item(position);
                let edge = Edge {
                    from,
                    to: self.state_named(&transition.to, place.field("to"))?,
                    place: SwitchPlace { state: from, phase, position },
                    when: self.condition(Some(&transition.when), true, place.field("when"))?,
                    then: self.steps(&transition.then, &place.field("then"))?,
                };
                exits.push(self.edges.push(edge));
            }
        }
        let mut rules = Vec::new();
        for (index, rule) in state.act.iter().enumerate() {
            let place = place.field("act").item(index);
            rules.push(Branch {
                when: self.condition(rule.when.as_ref(), true, place.field("when"))?,
                then: self.steps(&rule.then, &place.field("then"))?,
            });
        }
        let speed = state.speed.as_ref().map(|text| self.vocabulary.setting(text, Unit::MetresPerSecond));
        let speed = speed.transpose().map_err(|error| error.at(&place.field("speed")))?;
        Ok(CompiledState { speed, exits, pursues: state.name == "chase" || goes_for_player(&rules), rules })
    }
}

/// The position of `name` among `known`, which are the preset's names for one kind of thing.
fn find<'a, Id: From<usize>>(kind: &str, name: &str, known: impl Iterator<Item = &'a String> + Clone) -> Result<Id> {
    known.clone().position(|known| known == name).map(Id::from).ok_or_else(|| unknown(kind, name, known))
}

/// A state pursues when it attacks, or moves toward the player and nowhere else.
fn goes_for_player(rules: &[Branch]) -> bool {
    let goals: Vec<Target> = rules.iter().flat_map(|rule| step::actions(&rule.then)).filter_map(Action::goal).collect();
    rules.iter().any(|rule| rule.does(Kind::Attacks))
        || goals.contains(&Target::Player) && goals.iter().all(|goal| matches!(goal, Target::Player | Target::LastSeen))
}
