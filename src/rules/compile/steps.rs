//! Written steps to the tree. A step that switches or labels also becomes an edge from each state that it can be taken in.

use super::compiler::{Compiler, find};
use super::perception::clock_is;
use crate::rules::condition::{Condition, Number, Relation, Slot};
use crate::rules::declared::{MOST_RULES, at_most};
use crate::rules::effect::{Deed, Effect};
use crate::rules::ids::{NumberId, PointId, StateId, TestId};
use crate::rules::machine::{Edge, Face};
use crate::rules::step::{Branch, Step, Way, flattened};
use crate::support::error::{Error, Result, unknown};
use crate::support::limits;
use crate::support::place::Place;
use crate::support::unit::Unit;
use index_vec::IndexVec;

/// Not counting plain actions, flags and resets. With an edge from every state for each, the edges can still be numbered.
const MOST_STEPS: usize = 900;

/// Where a list of steps stands.
#[derive(Clone, Default)]
pub struct Site {
    /// The state that they belong to.
    pub state: Option<StateId>,
    pub moment: When,
    /// What each `if` around them must come to, with its text.
    pub guards: Vec<(TestId, Condition, String)>,
    pub depth: usize,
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
            site.guards.push((test, Condition::Not(Box::new(condition.clone())), format!("not ({text})")));
        }
        site.guards.extend(when.map(|(condition, text)| {
            let is_loose = matches!(condition, Condition::Any(_));
            (test, condition.clone(), if is_loose { format!("({text})") } else { text.to_owned() })
        }));
        site
    }

    fn slots(&self) -> Vec<Slot> {
        self.guards.iter().flat_map(|(_, guard, _)| guard.slots()).collect()
    }
}

impl Compiler<'_> {
    pub fn new_test(&mut self) -> TestId {
        self.next_test += 1;
        self.next_test
    }

    pub fn steps(&mut self, effects: &[Effect], site: &Site, place: &Place) -> Result<Vec<Step>> {
        at_most(effects.len(), MOST_RULES, place.clone())?;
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
            if let Some(slot) = step.assigned().filter(|_| !site.guards.is_empty() || !step.slots().is_empty()) {
                self.sources.push((slot, [site.slots(), step.slots()].concat()));
            }
            steps.push(step);
        }
        // A label that later ones can replace is only what is left, so no `if` beside it is its own.
        let has_label =
            |step: &Step| flattened(std::slice::from_ref(step)).iter().any(|own| matches!(own, Step::Label(_)));
        let is_fallback =
            site.guards.is_empty() && steps.iter().any(|step| matches!(step, Step::If(_)) && has_label(step));
        for step in &steps {
            if let Step::Label(way) = step {
                let beside = steps.iter().filter(|step| !is_fallback || !matches!(step, Step::If(_)));
                self.labelled.push((way.to, beside.cloned().collect()));
            }
        }
        // The rest of a state's steps are not for the state that it has just entered.
        let has_left = site.state.is_some() && steps.iter().any(|step| matches!(step, Step::Enter(_)));
        if has_left && site.moment == When::Tick && steps.last() != Some(&Step::End) {
            steps.push(Step::End);
        }
        Ok(steps)
    }

    /// `before` is given the steps that must come first.
    fn step(&mut self, effect: &Effect, site: &Site, before: &mut Vec<Step>, place: &Place) -> Result<Step> {
        let preset = self.preset;
        let here = |error: Error| error.at(place);
        let flag = |name: &str| find("flag", name, preset.flags.iter()).map(Slot::Flag).map_err(here);
        match (effect, effect.deed()) {
            (Effect::Set(name), _) => return Ok(Step::Assign(flag(name)?, 1.0)),
            (Effect::Clear(name), _) => return Ok(Step::Assign(flag(name)?, 0.0)),
            (Effect::Reset(name), _) => {
                let timer = find("timer", name, preset.timers.iter().map(|timer| &timer.name)).map_err(here)?;
                return Ok(Step::Assign(Slot::Timer(timer), 0.0));
            }
            (_, Some(Deed::Plain(action))) => return Ok(Step::Act(action)),
            (_, Some(Deed::Aimed(action, aim))) if let Ok(target) = aim.built_in() => {
                return Ok(Step::Act(action(target)));
            }
            _ => self.count_step().map_err(here)?,
        }
        Ok(match (effect, effect.deed()) {
            (_, Some(Deed::Aimed(action, aim))) => {
                Step::Act(action(self.read(before, place, |names| names.point(aim.phrase()))?))
            }
            (_, Some(Deed::Measured(action, unit, text))) => {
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

    fn count_step(&mut self) -> Result<()> {
        self.step_count += 1;
        if self.step_count > MOST_STEPS {
            return Err(
                Error::new(format!("The preset has more steps than the limit of {MOST_STEPS}")).cure("Remove some")
            );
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
            return Ok(Step::LetPoint(PointId::new(point), self.read(before, place, |names| names.point(text))?));
        }
        let own = &self.numbers[..NumberId::new(preset.numbers.len() + preset.meters.len())];
        let number = own.position(|number| number.name == name).map(|id| (Slot::Number(id), own[id].unit));
        let timer = preset.timers.position(|timer| timer.name == name).map(|id| (Slot::Timer(id), Unit::Seconds));
        let Some((slot, unit)) = number.or(timer) else {
            let error = match preset.declares(name) {
                true => Error::new(format!("A step cannot change {name}")).cure("Add a number, and change that"),
                false => unknown("variable", name, preset.variable_names()),
            };
            return Err(error.at(place));
        };
        let value = self.read(before, place, |names| names.amount(text, unit))?;
        Ok(Step::Let(slot, self.sum(value, about)))
    }

    /// An `else` that holds one `if` alone goes on as part of the chain, and so is no deeper.
    fn chain(&mut self, mut link: &Effect, site: &Site, before: &mut Vec<Step>, mut place: Place) -> Result<Step> {
        let (test, site) = (self.new_test(), Site { depth: site.depth + 1, ..site.clone() });
        let (mut branches, mut earlier) = (Vec::new(), Vec::new());
        while let Effect::If { when: text, then, otherwise } = link {
            let when = self.condition(Some(text), true, before, &place.field("when"))?;
            self.tests.push(when.clone());
            let then = self.steps(then, &site.within(test, &earlier, Some((&when, text))), &place.field("then"))?;
            branches.push(Branch { when: when.clone(), then, test: Some(test) });
            earlier.push((when, text.as_str()));
            place = place.field("else");
            match &otherwise[..] {
                [next @ Effect::If { .. }] => {
                    (link, place) = (next, place.item(0));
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
        let flag = self.own_flag("waiting", place)?;
        let left = self.own_clock("wait_left", Face::Wait(flag), place)?;
        self.wait_flags.push((flag, site.state));
        self.sources.push((Slot::Flag(flag), site.slots()));
        begin.push(Step::Let(Slot::Number(left), self.sum(seconds, format!("after {text}"))));
        begin.push(Step::Assign(Slot::Flag(flag), 1.0));

        let is_waiting = Condition::Read(Slot::Flag(flag));
        let is_due = Condition::All(vec![is_waiting.clone(), clock_is(left, Relation::AtMost, Number::Literal(0.0))]);
        self.tests.push(is_due.clone());
        let (test, position) = (self.new_test(), self.waits.len());
        let later = Site { depth: site.depth + 1, ..Site::new(site.state, When::Later) };
        let later = later.within(test, &[], Some((&is_due, &format!("its wait of {text} is over"))));
        let end = [vec![Step::Assign(Slot::Flag(flag), 0.0)], self.steps(then, &later, &place.field("then"))?].concat();
        let branches = vec![
            Branch { when: is_due, then: end, test: Some(test) },
            Branch::new(is_waiting.clone(), vec![Step::CountDown(left)]),
        ];
        self.waits.insert(position, Step::If(branches));
        Ok(Step::If(vec![Branch::new(Condition::Not(Box::new(is_waiting)), begin)]))
    }

    fn switch(&mut self, state: &str, site: &Site, before: &[Step]) -> Result<Box<Way>> {
        let has_left = before.iter().any(|step| matches!(step, Step::Enter(_)));
        if self.preset.states.is_empty() {
            return Err(Error::new("There is no state to switch to").cure("Add states, or use a Label"));
        } else if site.moment == When::Once {
            let error = Error::new("A switch cannot come at the start, or on the way from one state to another");
            return Err(error.cure("Move it to the state's steps, or put it inside an After"));
        } else if has_left && site.state.is_some() {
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
        let guards: Vec<(TestId, Condition)> =
            site.guards.iter().map(|(test, guard, _)| (*test, guard.clone())).collect();
        let (when, text) = match &site.guards[..] {
            [] => (Condition::Always(true), "true".to_owned()),
            [(_, only, text)] => (only.clone(), text.clone()),
            all => (
                Condition::All(guards.iter().map(|(_, guard)| guard.clone()).collect()),
                all.iter().map(|(.., text)| text.as_str()).collect::<Vec<_>>().join(" and "),
            ),
        };
        let (mut edges, line) = (IndexVec::new(), self.lines.next().flatten());
        for from in self.vocabulary.states.indices() {
            // A test for another state rules it out, unless a switch on the way from that test has led to this one.
            let is_on_the_way = |(test, guard): &(TestId, Condition)| {
                !guards.contains(&(*test, Condition::Not(Box::new(guard.clone()))))
            };
            let rules_out = |own: &(TestId, Condition)| {
                let leads_here =
                    |edge: &Edge| edge.to == from && edge.guards.contains(own) && edge.guards.iter().all(is_on_the_way);
                own.1.in_state(from) == Condition::Always(false)
                    && own.1.slots().iter().any(|slot| matches!(slot, Slot::InState(_)))
                    && !self.edges.iter().any(leads_here)
            };
            let can_be_in = from != to
                && site.moment != When::Once
                && site.state.is_none_or(|own| own == from)
                && !guards.iter().any(rules_out);
            let edge = || Edge {
                from,
                to,
                place: None,
                when: when.clone(),
                text: text.clone(),
                guards: guards.clone(),
                then: Vec::new(),
                line,
            };
            edges.push(can_be_in.then(|| self.edges.push(edge())));
        }
        Box::new(Way { to, edges })
    }
}
