//! Written steps to the tree, by recursive descent.
//!
//! A step that switches or labels also becomes an edge from each state that it can be taken in. The edge's condition is
//! that of all the `if`s around the step, which are gathered on the way down.

use super::compiler::{Compiler, find};
use super::perception::clock_is;
use crate::rules::condition::{Condition, Number, Relation, Slot};
use crate::rules::declared::{MOST_RULES, at_most};
use crate::rules::effect::{BodyEffect, Effect};
use crate::rules::ids::{NumberId, PointId, StateId, TestId};
use crate::rules::machine::{Edge, Face};
use crate::rules::step::{Branch, Step, Way, flattened};
use crate::support::error::{Error, Result, unknown};
use crate::support::limits;
use crate::support::place::Place;
use crate::support::unit::Unit;
use index_vec::IndexVec;

/// Not counting plain actions, flags and resets. With an edge from every state for each, the edges can still be
/// numbered.
const MOST_STEPS: usize = 900;

/// Where a list of steps stands.
#[derive(Clone, Default)]
pub struct Site {
    /// The state that they belong to.
    pub state: Option<StateId>,
    pub moment: When,
    /// From the outermost `if` in.
    pub guards: Vec<Guard>,
    pub depth: usize,
}

/// What an `if` around a step must come to.
#[derive(Clone)]
pub struct Guard {
    test: TestId,
    condition: Condition,
    text: String,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum When {
    /// At the start, or on the way from one state to another.
    #[default]
    Once,
    Tick,
    /// At the end of a wait.
    Later,
}

impl Site {
    pub fn new(state: Option<StateId>, moment: When) -> Self {
        Self { state, moment, ..Self::default() }
    }

    /// The site of the steps in a branch, which are taken if `when` holds and `earlier` ones do not.
    pub fn within(&self, test: TestId, earlier: &[(Condition, &str)], when: Option<(&Condition, &str)>) -> Self {
        let mut site = self.clone();
        for (condition, text) in earlier {
            let condition = Condition::Not(Box::new(condition.clone()));
            site.guards.push(Guard { test, condition, text: format!("not ({text})") });
        }
        if let Some((condition, text)) = when {
            let needs_brackets = matches!(condition, Condition::Any(_));
            let text = if needs_brackets { format!("({text})") } else { text.to_owned() };
            site.guards.push(Guard { test, condition: condition.clone(), text });
        }
        site
    }

    fn slots(&self) -> Vec<Slot> {
        self.guards.iter().flat_map(|guard| guard.condition.slots()).collect()
    }

    /// All of its guards as one condition, with its text.
    fn joined_guards(&self) -> (Condition, String) {
        match &self.guards[..] {
            [] => (Condition::Always(true), "true".to_owned()),
            [only] => (only.condition.clone(), only.text.clone()),
            guards => {
                let conditions = guards.iter().map(|guard| guard.condition.clone()).collect();
                let texts: Vec<&str> = guards.iter().map(|guard| guard.text.as_str()).collect();
                (Condition::All(conditions), texts.join(" and "))
            }
        }
    }
}

impl Compiler<'_> {
    pub fn new_test(&mut self) -> TestId {
        self.next_test += 1;
        self.next_test
    }

    pub fn steps(&mut self, effects: &[Effect], site: &Site, place: &Place) -> Result<Vec<Step>> {
        at_most(effects.len(), "steps", MOST_RULES, place.clone())?;
        if site.depth > limits::CONDITION_DEPTH {
            let cause = format!("These steps are nested past the limit of {}", limits::CONDITION_DEPTH);
            return Err(Error::new(cause).cure("Join conditions with \"and\", or move steps into a state").at(place));
        }
        let mut steps = Vec::new();
        for (index, effect) in effects.iter().enumerate() {
            let place = place.item(index);
            if steps.last() == Some(&Step::End) {
                let error = Error::new("This step comes after the end of the tick, so it is never taken");
                return Err(error.cure("Move it up, or delete it").at(&place));
            }
            let step = self.step(effect, site, &mut steps, &place)?;
            if let Some(slot) = step.assigned()
                && (!site.guards.is_empty() || !step.slots().is_empty())
            {
                self.sources.push((slot, [site.slots(), step.slots()].concat()));
            }
            steps.push(step);
        }
        self.note_labels(&steps, site);
        // The rest of a state's steps are not for the state that it has just entered.
        let has_left = site.state.is_some() && has_switch(&steps);
        if has_left && site.moment == When::Tick && steps.last() != Some(&Step::End) {
            steps.push(Step::End);
        }
        Ok(steps)
    }

    /// Notes what is done beside each label among `steps`.
    fn note_labels(&mut self, steps: &[Step], site: &Site) {
        // A label that later ones can replace is only what is left, so no `if` beside it is its own.
        let is_fallback = site.guards.is_empty() && steps.iter().any(is_if_with_label);
        for step in steps {
            if let Step::Label(way) = step {
                let beside = steps.iter().filter(|step| !is_fallback || !matches!(step, Step::If(_)));
                self.labelled.push((way.to, beside.cloned().collect()));
            }
        }
    }

    /// `before` is given the steps that must come first.
    fn step(&mut self, effect: &Effect, site: &Site, before: &mut Vec<Step>, place: &Place) -> Result<Step> {
        let here = |error: Error| error.at(place);
        if let Some(step) = self.plain_step(effect).map_err(here)? {
            return Ok(step);
        }
        self.count_step().map_err(here)?;
        Ok(match (effect, effect.deed()) {
            (_, Some(BodyEffect::Aimed(action, aim))) => {
                let target = self.read(before, place, |names| names.point(aim.phrase()))?;
                Step::Act(action(target))
            }
            (_, Some(BodyEffect::Measured(action, unit, text))) => {
                let amount = self.read(before, place, |names| names.amount(text, unit))?;
                Step::ActBy(action, self.sum(amount, effect.phrase()))
            }
            (Effect::Let(name, text), _) => self.assignment(name, text, effect.phrase(), before, place)?,
            (Effect::If { .. }, _) => self.chain(effect, site, before, place.clone())?,
            (Effect::After { seconds, then }, _) => self.wait(seconds, then, site, place)?,
            (Effect::Switch(state), _) => Step::Enter(self.switch(state, site, before).map_err(here)?),
            (Effect::Label(label), _) => Step::Label(self.label(label, site).map_err(here)?),
            (Effect::CancelWaits, _) => Step::CancelWaits,
            _ if site.moment == When::Tick => Step::End,
            _ => {
                let error = Error::new("Only the steps for every tick, and those of a state, can end a tick");
                return Err(here(error.cure("Put the steps after it under an else")));
            }
        })
    }

    /// `None` for a step that counts toward [`MOST_STEPS`].
    fn plain_step(&self, effect: &Effect) -> Result<Option<Step>> {
        let flag = |name: &str| find("flag", name, self.preset.flags.iter()).map(Slot::Flag);
        Ok(Some(match (effect, effect.deed()) {
            (Effect::Set(name), _) => Step::Assign(flag(name)?, 1.0),
            (Effect::Clear(name), _) => Step::Assign(flag(name)?, 0.0),
            (Effect::Reset(name), _) => {
                let timer = find("timer", name, self.preset.timers.iter().map(|timer| &timer.name))?;
                Step::Assign(Slot::Timer(timer), 0.0)
            }
            (_, Some(BodyEffect::Plain(action))) => Step::Act(action),
            (_, Some(BodyEffect::Aimed(action, aim))) if let Ok(target) = aim.built_in() => Step::Act(action(target)),
            _ => return Ok(None),
        }))
    }

    fn count_step(&mut self) -> Result<()> {
        self.step_count += 1;
        if self.step_count > MOST_STEPS {
            let cause = format!("The preset has more steps than the limit of {MOST_STEPS}");
            return Err(Error::new(cause).cure("Remove some"));
        }
        Ok(())
    }

    fn assignment(
        &mut self,
        name: &str,
        text: &str,
        about: String,
        before: &mut Vec<Step>,
        place: &Place,
    ) -> Result<Step> {
        let preset = self.preset;
        if let Some(flag) = preset.flags.position(|flag| flag == name) {
            let condition = self.read(before, place, |names| names.condition(text))?;
            self.tests.push(condition.clone());
            return Ok(Step::LetFlag(flag, Box::new(condition)));
        }
        if let Some(point) = preset.points.iter().position(|point| point == name) {
            let target = self.read(before, place, |names| names.point(text))?;
            return Ok(Step::LetPoint(PointId::new(point), target));
        }
        let (slot, unit) = self.number_or_timer(name).map_err(|error| error.at(place))?;
        let value = self.read(before, place, |names| names.amount(text, unit))?;
        Ok(Step::Let(slot, self.sum(value, about)))
    }

    fn number_or_timer(&self, name: &str) -> Result<(Slot, Unit)> {
        let preset = self.preset;
        let declared = &self.numbers[..NumberId::new(preset.numbers.len() + preset.meters.len())];
        if let Some(id) = declared.position(|number| number.name == name) {
            Ok((Slot::Number(id), declared[id].unit))
        } else if let Some(id) = preset.timers.position(|timer| timer.name == name) {
            Ok((Slot::Timer(id), Unit::Seconds))
        } else if preset.declares(name) {
            Err(Error::new(format!("A step cannot change {name}")).cure("Add a number, and change that"))
        } else {
            Err(unknown("variable", name, preset.variable_names()))
        }
    }

    /// An `else` that holds one `if` alone goes on as part of the chain, and so is no deeper.
    fn chain(&mut self, mut link: &Effect, site: &Site, before: &mut Vec<Step>, mut place: Place) -> Result<Step> {
        let test = self.new_test();
        let site = Site { depth: site.depth + 1, ..site.clone() };
        let mut branches = Vec::new();
        let mut earlier = Vec::new();
        while let Effect::If { when: text, then, otherwise } = link {
            let when = self.condition(Some(text), true, before, &place.field("when"))?;
            self.tests.push(when.clone());
            let then = self.steps(then, &site.within(test, &earlier, Some((&when, text))), &place.field("then"))?;
            branches.push(Branch { when: when.clone(), then, test: Some(test) });
            earlier.push((when, text.as_str()));
            place = place.field("else");
            match &otherwise[..] {
                [next @ Effect::If { .. }] => {
                    link = next;
                    place = place.item(0);
                    self.count_step().map_err(|error| error.at(&place))?;
                }
                [] => break,
                _ => {
                    let then = self.steps(otherwise, &site.within(test, &earlier, None), &place)?;
                    branches.push(Branch { when: Condition::Always(true), then, test: Some(test) });
                    break;
                }
            }
        }
        Ok(Step::If(branches))
    }

    /// A wait of T begun on one tick ends after the steps of the first tick that is T or more later.
    fn wait(&mut self, text: &str, then: &[Effect], site: &Site, place: &Place) -> Result<Step> {
        let mut begin = Vec::new();
        let seconds = self.seconds(text, &mut begin, &place.field("seconds"))?;
        let flag = self.hidden_flag("waiting", place)?;
        let time_left = self.hidden_clock("wait_left", Face::Wait(flag), place)?;
        self.wait_flags.push((flag, site.state));
        self.sources.push((Slot::Flag(flag), site.slots()));
        begin.push(Step::Let(Slot::Number(time_left), self.sum(seconds, format!("after {text}"))));
        begin.push(Step::Assign(Slot::Flag(flag), 1.0));

        let is_waiting = Condition::Read(Slot::Flag(flag));
        let has_run_out = clock_is(time_left, Relation::AtMost, Number::Literal(0.0));
        let is_due = Condition::All(vec![is_waiting.clone(), has_run_out]);
        self.tests.push(is_due.clone());
        let test = self.new_test();
        let position = self.waits.len();
        let later = Site { depth: site.depth + 1, ..Site::new(site.state, When::Later) };
        let later = later.within(test, &[], Some((&is_due, &format!("its wait of {text} is over"))));
        let mut end = vec![Step::Assign(Slot::Flag(flag), 0.0)];
        end.extend(self.steps(then, &later, &place.field("then"))?);
        let branches = vec![
            Branch { when: is_due, then: end, test: Some(test) },
            Branch::new(is_waiting.clone(), vec![Step::CountDown(time_left)]),
        ];
        self.waits.insert(position, Step::If(branches));
        Ok(Step::If(vec![Branch::new(Condition::Not(Box::new(is_waiting)), begin)]))
    }

    fn switch(&mut self, state: &str, site: &Site, before: &[Step]) -> Result<Box<Way>> {
        if self.preset.states.is_empty() {
            return Err(Error::new("There is no state to switch to").cure("Add states, or use a Label"));
        } else if site.moment == When::Once {
            let error = Error::new("A switch cannot come at the start, or on the way from one state to another");
            return Err(error.cure("Move it to the state's steps, or put it inside an After"));
        } else if has_switch(before) && site.state.is_some() {
            return Err(Error::new("An earlier step has left the state already").cure("Delete one of the two switches"));
        }
        Ok(self.way(find("state", state, self.vocabulary.states.iter())?, site))
    }

    fn label(&mut self, label: &str, site: &Site) -> Result<Box<Way>> {
        if !self.preset.states.is_empty() {
            return Err(Error::new("Labels are for a preset that has no states").cure("Switch to a state instead"));
        } else if label.trim().is_empty() {
            return Err(Error::new("This label has no name").cure("Give it one"));
        }
        Ok(self.way(find("label", label, self.vocabulary.states.iter())?, site))
    }

    fn way(&mut self, to: StateId, site: &Site) -> Box<Way> {
        let guards: Vec<_> = site.guards.iter().map(|guard| (guard.test, guard.condition.clone())).collect();
        let (when, text) = site.joined_guards();
        let line = self.lines.next().flatten();
        let mut edges = IndexVec::new();
        for from in self.vocabulary.states.indices() {
            let can_be_in = from != to
                && site.moment != When::Once
                && site.state.is_none_or(|state| state == from)
                && !self.is_ruled_out(from, &guards);
            if !can_be_in {
                edges.push(None);
                continue;
            }
            let edge = self.edges.push(Edge {
                from,
                to,
                place: None,
                when: when.clone(),
                text: text.clone(),
                guards: guards.clone(),
                then: Vec::new(),
                line,
            });
            edges.push(Some(edge));
        }
        Box::new(Way { to, edges })
    }

    /// A test for another state rules `state` out, unless a switch on the way from that test has led to it.
    fn is_ruled_out(&self, state: StateId, guards: &[(TestId, Condition)]) -> bool {
        for guard in guards {
            let (_, condition) = guard;
            let wants_another = condition.in_state(state) == Condition::Always(false) && tests_state(condition);
            let leads_here =
                |edge: &Edge| edge.to == state && edge.guards.contains(guard) && is_on_the_way(edge, guards);
            if wants_another && !self.edges.iter().any(leads_here) {
                return true;
            }
        }
        false
    }
}

/// Whether the edge stands in no branch that must be passed over to reach a step with these guards.
fn is_on_the_way(edge: &Edge, guards: &[(TestId, Condition)]) -> bool {
    edge.guards.iter().all(|(test, condition)| !guards.contains(&(*test, Condition::Not(Box::new(condition.clone())))))
}

pub fn tests_state(condition: &Condition) -> bool {
    condition.slots().iter().any(|slot| matches!(slot, Slot::InState(_)))
}

fn has_switch(steps: &[Step]) -> bool {
    steps.iter().any(|step| matches!(step, Step::Enter(_)))
}

fn is_if_with_label(step: &Step) -> bool {
    matches!(step, Step::If(_))
        && flattened(std::slice::from_ref(step)).iter().any(|inner| matches!(inner, Step::Label(_)))
}
