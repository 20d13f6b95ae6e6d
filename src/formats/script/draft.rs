//! The steps and names of a preset that is still being made, each with the lines that it came from.

use super::formula::{Formula, NameId};
use super::syntax::Line;
use super::value::{Origin, Value};
use crate::rules::{Action, Order};
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Step {
    pub deed: Deed,
    pub line: Line,
    pub origin: Origin,
}

#[derive(Clone, Debug)]
pub enum Deed {
    If(Formula, Vec<Step>, Vec<Step>),
    Let(NameId, Formula),
    /// Gives a field one of the few things that it can hold, or nothing.
    Hold(NameId, Option<usize>),
    /// With its point or amount. Where the action names a target, that stands for the point.
    Act(Action, Option<Formula>),
    /// Nothing in the preset, but its line counts.
    Note,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Role {
    /// With its value in the engine's own units.
    Parameter(f32),
    /// A parameter that is true or false. An input stands for something outside the script.
    Switch {
        is_on: bool,
        is_input: bool,
    },
    Flag,
    Number,
    Point,
    Choice(Vec<Value>),
}

#[derive(Clone, Debug)]
pub struct Name {
    /// What sets it apart from the others.
    pub key: String,
    pub wanted: String,
    pub role: Role,
    pub engine_name: Option<String>,
    pub range: Option<(f32, f32)>,
    pub doc: String,
    /// For one that only the designer can settle.
    pub question: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// Where in `tick` the steps that end waits begin.
    pub waits_from: usize,
    pub names: Vec<Name>,
    pub start: Vec<Step>,
    pub tick: Vec<Step>,
    pub order: Order,
    /// The agent's speed, acceleration, turn rate and stopping distance, if it has one.
    pub motor: [Option<Formula>; 4],
    /// Variables that hold a reading of the engine's clock, as seconds from now.
    pub stamps: BTreeSet<NameId>,
}

/// Every step, each before those inside it.
pub fn flattened(steps: &[Step]) -> Vec<&Step> {
    let mut all = Vec::new();
    for step in steps {
        all.push(step);
        if let Deed::If(_, then, otherwise) = &step.deed {
            all.extend(flattened(then).into_iter().chain(flattened(otherwise)));
        }
    }
    all
}

impl Step {
    pub fn formula(&self) -> Option<&Formula> {
        match &self.deed {
            Deed::If(formula, ..) | Deed::Let(_, formula) | Deed::Act(_, Some(formula)) => Some(formula),
            _ => None,
        }
    }

    pub fn changed(&self) -> Option<NameId> {
        if let Deed::Let(name, _) | Deed::Hold(name, _) = self.deed { Some(name) } else { None }
    }
}

impl Draft {
    pub fn steps(&self) -> Vec<&Step> {
        [flattened(&self.start), flattened(&self.tick)].concat()
    }

    /// Drops whatever cannot reach an action: animation, sound, logging and the variables that feed them.
    /// Returns the names that are left.
    pub fn slice(&mut self) -> BTreeSet<NameId> {
        let mut needed: BTreeSet<NameId> = self.motor.iter().flatten().flat_map(Formula::names).collect();
        loop {
            let count = needed.len();
            let kept = [&self.start, &self.tick].map(|steps| sliced(steps, &needed));
            needed.extend(
                kept.iter().flat_map(|steps| flattened(steps)).filter_map(Step::formula).flat_map(Formula::names),
            );
            if needed.len() == count {
                [self.start, self.tick] = kept;
                return needed;
            }
        }
    }
}

fn sliced(steps: &[Step], needed: &BTreeSet<NameId>) -> Vec<Step> {
    let keep = |step: &Step| match &step.deed {
        Deed::If(test, then, otherwise) => {
            let (then, otherwise) = (sliced(then, needed), sliced(otherwise, needed));
            (!then.is_empty() || !otherwise.is_empty()).then(|| Step {
                deed: Deed::If(test.clone(), then, otherwise),
                line: step.line,
                origin: step.origin.clone(),
            })
        }
        _ => step.changed().is_none_or(|name| needed.contains(&name)).then(|| step.clone()),
    };
    steps.iter().filter_map(keep).collect()
}
