//! Terms, timers and meters. A sensing interval, a reaction delay and a meter are each a few ordinary steps.

use super::compiler::Compiler;
use crate::rules::condition::{Comparison, Condition, Number, Operator, Relation, Slot};
use crate::rules::function::Function;
use crate::rules::ids::{NumberId, TermId, TimerId};
use crate::rules::machine::{CompiledTimer, Face};
use crate::rules::parse::names_in;
use crate::rules::preset::{Meter, Term};
use crate::rules::sense::{Sense, Shape};
use crate::rules::step::{Branch, Step, first_of};
use crate::rules::typing::Typed;
use crate::support::error::{Error, Result};
use crate::support::place::Place;
use crate::support::unit::Unit;
use index_vec::IndexVec;

pub fn clock_is(clock: NumberId, relation: Relation, right: Number) -> Condition {
    Condition::Compare(Comparison { left: Number::Read(Slot::Number(clock)), relation, right, unit: Unit::Seconds })
}

impl Compiler<'_> {
    /// Adds the steps that work them out to `steps`.
    pub fn terms(&mut self, steps: &mut Vec<Step>) -> Result<IndexVec<TermId, (String, Condition)>> {
        let mut terms = IndexVec::new();
        for (index, term) in self.preset.terms.iter().enumerate() {
            let place = Place::of("terms").item(index);
            let fault = |cause: String, cure: &str| Err(Error::new(cause).cure(cure).at(&place.field("means")));
            let used = names_in(&term.means);
            if let Some(later) = self.preset.terms[index..].iter().find(|later| used.contains(&later.name)) {
                let cause = format!("The term {} uses {}, which is not defined above it", term.name, later.name);
                return fault(cause, "A term may use only the terms before it");
            }
            let mut measures = Vec::new();
            let (meaning, parts) = self.read(&mut measures, &place.field("means"), |names| names.typed(&term.means))?;
            let changes = |slot: &Slot| slot.shape() == Shape::Clock || matches!(slot, Slot::Number(_));
            let meaning = match meaning {
                Typed::Condition(means) => {
                    let means = self.held(term, means, measures, steps, &place)?;
                    let id = terms.push((term.name.clone(), means));
                    steps.push(Step::Define(id));
                    Typed::Condition(Condition::Read(Slot::Term(id)))
                }
                _ if term.every.is_some() || term.delay.is_some() => {
                    let cause = format!("The term {} has an interval or a delay, and is not true or false", term.name);
                    return fault(cause, "Put the whole comparison in the term");
                }
                // A term is fixed for the tick, and a timer written out in its place would not be.
                Typed::Number(number, _) if number.slots().iter().any(changes) => {
                    let cause = format!("The term {} is a number that reads a timer or a variable", term.name);
                    return fault(cause, "Put the whole comparison in the term");
                }
                other => {
                    steps.extend(measures);
                    other
                }
            };
            self.vocabulary.add(&term.name, meaning, parts).map_err(|error| error.at(&place.field("name")))?;
        }
        Ok(terms)
    }

    /// What a term comes to once its interval and delay have had their say.
    fn held(
        &mut self,
        Term { name, every, delay, .. }: &Term,
        mut means: Condition,
        mut measures: Vec<Step>,
        steps: &mut Vec<Step>,
        place: &Place,
    ) -> Result<Condition> {
        if let Some(text) = every {
            let seconds = self.seconds(text, &mut measures, &place.field("every"))?;
            let answer = self.own_flag(&format!("{name}_at_last_look"), place)?;
            let left = self.own_clock(&format!("{name}_next_look"), Face::Hidden, place)?;
            self.sources.push((Slot::Flag(answer), means.slots()));
            self.tests.push(means.clone());
            measures.push(Step::LetFlag(answer, Box::new(means)));
            measures.push(Step::Let(Slot::Number(left), self.sum(seconds, format!("the interval of {name}, {text}"))));
            let is_due = clock_is(left, Relation::AtMost, Number::Literal(0.0));
            self.tests.push(is_due.clone());
            measures = vec![Step::CountDown(left), Step::If(vec![Branch::new(is_due, measures)])];
            means = Condition::Read(Slot::Flag(answer));
        }
        steps.extend(measures);
        if let Some(text) = delay {
            let seconds = self.seconds(text, steps, &place.field("delay"))?;
            let held = self.own_clock(&format!("{name}_held_for"), Face::Hidden, place)?;
            steps.push(Step::If(vec![
                Branch::new(means.clone(), vec![Step::Count(Slot::Number(held))]),
                Branch::new(Condition::Always(true), vec![Step::Assign(Slot::Number(held), 0.0)]),
            ]));
            means = Condition::All(vec![means, clock_is(held, Relation::Greater, seconds)]);
        }
        Ok(means)
    }

    /// Each with the steps that keep it.
    pub fn timers(&mut self) -> Result<IndexVec<TimerId, (CompiledTimer, Vec<Step>)>> {
        let mut timers = IndexVec::new();
        for (id, timer) in self.preset.timers.iter_enumerated() {
            let (place, mut steps) = (Place::of("timers").item(id.index()), Vec::new());
            let compiled = CompiledTimer {
                during: timer.during.as_ref().map(|name| self.state_named(name, &place.field("during"))).transpose()?,
                runs: self.condition(timer.runs.as_ref(), true, &mut steps, &place.field("runs"))?,
                resets: self.condition(timer.resets.as_ref(), false, &mut steps, &place.field("resets"))?,
            };
            let mut branches = vec![
                Branch::new(compiled.resets.clone(), vec![Step::Assign(Slot::Timer(id), 0.0)]),
                Branch::new(compiled.runs.clone(), vec![Step::Count(Slot::Timer(id))]),
            ];
            branches.retain(|branch| branch.when != Condition::Always(false));
            steps.extend(first_of(&branches));
            self.sources.push((Slot::Timer(id), [compiled.runs.slots(), compiled.resets.slots()].concat()));
            timers.push((compiled, steps));
        }
        Ok(timers)
    }

    pub fn meters(&mut self, steps: &mut Vec<Step>) -> Result<()> {
        self.check_numbers(&Place::of("meters"))?;
        for (position, Meter { name, when, fill_time, drain_time, drains_after }) in
            self.preset.meters.iter().enumerate()
        {
            let place = Place::of("meters").item(position);
            let level = Slot::Number(NumberId::new(self.preset.numbers.len() + position));
            let fills = self.condition(Some(when), true, steps, &place.field("when"))?;
            let mut moved = |text: &str, field: &str, operator, (function, end)| -> Result<Vec<Step>> {
                let mut steps = Vec::new();
                let seconds = self.seconds(text, &mut steps, &place.field(field))?;
                let dt = Number::Read(Slot::Sense(Sense::TickLength));
                let share = Number::Arithmetic(Box::new(dt), Operator::Divide, Box::new(seconds));
                let free = Number::Arithmetic(Box::new(Number::Read(level)), operator, Box::new(share));
                let kept = Number::Call(function, [Number::Literal(end), free].into());
                steps.push(Step::Let(level, self.sum(kept, format!("the {field} of {name}, {text}"))));
                Ok(steps)
            };
            let mut filling = moved(fill_time, "fill_time", Operator::Add, (Function::Min, 1.0))?;
            let draining = moved(drain_time, "drain_time", Operator::Subtract, (Function::Max, 0.0))?;
            let mut otherwise = vec![Branch::new(Condition::Always(true), draining)];
            if let Some(text) = drains_after {
                let seconds = self.seconds(text, steps, &place.field("drains_after"))?;
                let quiet = self.own_clock(&format!("{name}_quiet_for"), Face::Hidden, &place)?;
                let is_holding = clock_is(quiet, Relation::Less, seconds);
                self.tests.push(is_holding.clone());
                filling.push(Step::Assign(Slot::Number(quiet), 0.0));
                otherwise.insert(0, Branch::new(is_holding, vec![Step::Count(Slot::Number(quiet))]));
            }
            self.sources.push((level, fills.slots()));
            self.tests.push(fills.clone());
            steps.push(Step::If([vec![Branch::new(fills, filling)], otherwise].concat()));
        }
        Ok(())
    }
}
