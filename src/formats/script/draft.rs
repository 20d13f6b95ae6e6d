//! The steps and names of a preset that is still being made, each with the lines that it came from.

use super::formula::{Formula, NameId, PLAYER};
use super::syntax::Line;
use super::value::{Origin, Value};
use crate::rules::effect::Kind;
use crate::rules::sense::Topic;
use crate::rules::{Action, Order, Part, Setting};
use crate::support::unit::Unit;
use std::collections::BTreeSet;

#[derive(Clone, Debug)]
pub struct Step {
    /// Sets it apart from the others, or is 0 for one that no line gave.
    pub id: usize,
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
    /// The script has come to a statement, which goes on to this line. It is nothing in the preset.
    Pass(usize),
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
    /// Whether nothing gives its value, so that it is given a usual one.
    pub is_unset: bool,
    pub unit: Option<Unit>,
    /// Of the field that it stands for.
    pub line: Option<Line>,
    /// The file and line at which the project holds its value.
    pub place: Option<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Draft {
    /// Where in `tick` the steps that end waits begin.
    pub waits_from: usize,
    pub names: Vec<Name>,
    pub start: Vec<Step>,
    pub tick: Vec<Step>,
    pub order: Order,
    pub settings: Vec<(Setting, Formula)>,
    pub brakes: Option<bool>,
    /// These three are found only in a class that Chaselab exported.
    pub state_speeds: Vec<(String, Formula)>,
    pub snaps_facing: Option<Formula>,
    pub first_state: Option<String>,
    /// Lines that count, and guesses that stand, whichever steps are kept.
    pub notes: Origin,
    /// Objects whose place was needed and is not known.
    pub strangers: Vec<String>,
    /// How the script spells some formulas, with no local name, and its agent.
    pub spellings: Vec<(Formula, String)>,
    pub agent: Option<String>,
    pub reads_input: bool,
    pub drives_along_path: bool,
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

/// Whether every way through some steps takes one that passes a test.
pub fn always(steps: &[Step], test: &dyn Fn(&Step) -> bool) -> bool {
    steps.iter().any(|step| match &step.deed {
        Deed::If(_, then, otherwise) => always(then, test) && always(otherwise, test),
        _ => test(step),
    })
}

impl Step {
    pub fn plain(deed: Deed) -> Self {
        Self { id: 0, deed, line: (0, 0), origin: Origin::default() }
    }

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

    pub fn setting(&self, setting: Setting) -> Option<&Formula> {
        self.settings.iter().find(|own| own.0 == setting).map(|own| &own.1)
    }

    pub fn does(&self, test: fn(Kind) -> bool) -> bool {
        self.steps().iter().any(|step| matches!(step.deed, Deed::Act(action, _) if test(action.kind())))
    }

    pub fn fires(&self) -> bool {
        self.steps().iter().any(|step| matches!(step.deed, Deed::Act(action, _) if action.needs(Part::Gun)))
    }

    pub fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.steps().into_iter().filter_map(Step::formula)
    }

    pub fn minds_player(&self) -> bool {
        self.formulas()
            .any(|own| own.parts().contains(&&PLAYER) || own.has_sense(|sense| sense.topic() == Topic::Player))
    }

    /// Drops whatever cannot reach an action: animation, sound, logging and the variables that feed them.
    /// Returns the names that are left.
    pub fn slice(&mut self) -> BTreeSet<NameId> {
        let fixed = self.settings.iter().map(|own| &own.1).chain(self.state_speeds.iter().map(|own| &own.1));
        let mut needed: BTreeSet<NameId> = fixed.chain(&self.snaps_facing).flat_map(Formula::names).collect();
        // The states of an exported class are kept, even where no step depends on them.
        let is_state = |name: &NameId| self.names[*name].wanted == "state" && self.first_state.is_some();
        needed.extend((0..self.names.len()).filter(is_state));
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
                id: step.id,
                deed: Deed::If(test.clone(), then, otherwise),
                line: step.line,
                origin: step.origin.clone(),
            })
        }
        Deed::Pass(_) => None,
        _ => step.changed().is_none_or(|name| needed.contains(&name)).then(|| step.clone()),
    };
    steps.iter().filter_map(keep).collect()
}
