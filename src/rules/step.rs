//! The tree that every preset compiles to. The brain runs it, and each engine's export prints it.

use super::condition::{Condition, Slot};
use super::effect::{Action, Kind};
use super::ids::{EdgeId, StateId, TermId};
use index_vec::IndexVec;

#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Tells the body to do something.
    Act(Action),
    /// Gives a flag or a timer a value.
    Assign(Slot, f32),
    /// Adds the tick's length to a timer, or to the time in the state.
    Count(Slot),
    /// Works out a term, which then stands for the rest of the tick.
    Define(TermId),
    /// Enters the state that a transition leads to.
    Switch(EdgeId),
    /// Takes the first branch that holds: `if`, `else if` and `else`.
    If(Vec<Branch>),
    /// Takes the steps of whichever state the chaser is in.
    ByState {
        /// A comment for exported code, or nothing.
        about: &'static str,
        cases: IndexVec<StateId, Vec<Step>>,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Branch {
    pub when: Condition,
    pub then: Vec<Step>,
}

/// Every step of a tree, each before those inside it.
pub fn flattened(steps: &[Step]) -> Vec<&Step> {
    let mut all = Vec::new();
    for step in steps {
        all.push(step);
        match step {
            Step::If(branches) => all.extend(branches.iter().flat_map(|branch| flattened(&branch.then))),
            Step::ByState { cases, .. } => all.extend(cases.iter().flat_map(|case| flattened(case))),
            _ => {}
        }
    }
    all
}

/// Whatever a tree could tell the body to do.
pub fn actions(steps: &[Step]) -> impl Iterator<Item = Action> {
    flattened(steps).into_iter().filter_map(|step| if let Step::Act(action) = step { Some(*action) } else { None })
}

impl Branch {
    pub fn does(&self, kind: Kind) -> bool {
        actions(&self.then).any(|action| action.kind() == kind)
    }

    pub fn assigns(&self, slot: Slot) -> bool {
        flattened(&self.then).into_iter().any(|step| matches!(step, Step::Assign(assigned, _) if *assigned == slot))
    }

    /// The transition that it takes, if it takes one itself.
    pub fn edge(&self) -> Option<EdgeId> {
        self.then.iter().find_map(|step| if let Step::Switch(edge) = step { Some(*edge) } else { None })
    }
}
