//! The state of one reading of the scripts: what is known so far, and the steps written so far.
//!
//! The scripts are walked once for the start and once for a tick, with formulas in place of values. Nothing is run. Which
//! fields change during play is not known until they have been seen to, so the reading is made again until that settles.

use super::draft::{Deed, Draft, Name, Role, Step};
use super::formula::{Formula, NameId};
use super::scene::{Saved, Scene};
use super::syntax::{Class, Expression, Line, Method, Statement};
use super::value::{Origin, Thing, Value, Vector, mentions};
use super::{calls, draft, formula};
use crate::rules::effect::Kind;
use crate::rules::{Action, Setting};
use crate::support::error::Error;
use crate::support::words::shorten;
use std::collections::{BTreeMap, BTreeSet};

/// Steps written and expressions worked out in one reading. Helpers that call helpers twice can double it at every level.
const MOST_WORK: usize = 150_000;

/// The key of the enemy's velocity, among what is known in a tick.
pub const VELOCITY: &str = "velocity";
/// A key that is known for as long as no new destination can have been set in a tick.
pub const SAME_PATH: &str = "same path";

/// What earlier readings found out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Facts {
    /// The fields that change during play, each with its role.
    pub variables: BTreeMap<String, Role>,
    pub route_indices: BTreeSet<String>,
    /// The scripts that are in use besides the enemy's own.
    pub components: BTreeSet<usize>,
    pub called: BTreeSet<Line>,
    /// Whether a reading has found no more methods to be called than the one before it.
    pub is_sure_of_calls: bool,
    /// Whether it steers along a path by its own velocity.
    pub drives_along_path: bool,
    pub changes_speed: bool,
    /// Each is a node, its signal and a method.
    pub connections: BTreeSet<[String; 3]>,
    pub aimed_rays: BTreeSet<String>,
    /// What the script itself does with each timer.
    pub timers: BTreeMap<String, TimerUse>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TimerUse {
    pub is_started: bool,
    pub is_one_shot: Option<bool>,
    /// Whether its length changes after the start.
    pub is_retimed: bool,
}

/// What a class that Chaselab exported says of its body.
#[derive(Default)]
pub struct Export {
    pub settings: Vec<(Setting, Expression)>,
    pub state_speeds: Vec<(String, Expression)>,
    pub snaps_facing: Option<Expression>,
    pub notes: Origin,
}

#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub classes: &'a [Class],
    /// The enemy's class.
    pub main: usize,
    pub scene: &'a Scene,
    pub is_godot: bool,
    pub is_flat: bool,
    /// Of the engine's units to a metre.
    pub scale: f32,
    /// The field that is the player, where no name tells.
    pub player: Option<&'a str>,
    pub export: Option<&'a Export>,
}

/// A method under way.
#[derive(Clone, Default)]
pub struct Scope {
    /// The script that it runs on, and the class that it is written in.
    pub script: usize,
    pub class: usize,
    pub method: String,
    pub line: Line,
    pub locals: BTreeMap<String, (Value, Origin)>,
}

/// What is left to do: statements, or a loop to go round again.
#[derive(Clone, Copy)]
pub enum Rest<'a> {
    Statements(&'a [Statement]),
    Loop(&'a Statement),
    /// Where `break` leads.
    Exit,
    /// Where `return` leads, in a method that another waits for.
    Caller,
}

/// A wait, and what follows it.
pub struct Wait<'a> {
    pub key: String,
    pub flag: NameId,
    pub left: NameId,
    pub line: Line,
    pub sequel: Sequel<'a>,
}

#[derive(Clone)]
pub enum Sequel<'a> {
    Resume(Vec<Rest<'a>>, Scope),
    /// Of a script's method, again after some seconds if it repeats.
    Call(usize, String, Option<Formula>),
}

pub struct Reader<'a> {
    pub inputs: &'a Inputs<'a>,
    pub facts: Facts,
    pub called_before: BTreeSet<Line>,
    pub draft: Draft,
    pub out: Vec<Step>,
    pub scopes: Vec<Scope>,
    /// Fields that keep one value after the start, and what variables are known to hold at this point of the tick.
    pub settled: BTreeMap<String, (Value, Origin)>,
    pub known: BTreeMap<String, (Value, Origin)>,
    /// Of the statement under way, and of the calls that led to it.
    pub line: Line,
    pub origin: Origin,
    pub context: Origin,
    pub is_starting: bool,
    /// How many tests the statement under way stands in.
    pub depth: usize,
    pub waits: Vec<Wait<'a>>,
    /// Those that have been entered, and have not yet come to a wait.
    pub loops: Vec<&'a Statement>,
    /// The arms that a test has ruled out, each with the test's line.
    pub passed_by: Vec<(Line, &'a [Statement])>,
    /// Tests that are sure to hold at this point of the tick.
    pub assumed: Vec<Formula>,
    /// Whether it may have taken another waypoint in this tick.
    pub has_moved_on: bool,
    pub turns: bool,
    pub reads_input: bool,
    pub is_side_on: bool,
    pub failure: Option<Error>,
    work: usize,
    steps: usize,
}

impl<'a> Reader<'a> {
    pub fn new(inputs: &'a Inputs<'a>, facts: Facts) -> Self {
        Self {
            inputs,
            called_before: facts.called.clone(),
            facts,
            draft: Draft::default(),
            out: Vec::new(),
            scopes: vec![Scope { script: inputs.main, class: inputs.main, ..Scope::default() }],
            settled: BTreeMap::new(),
            known: BTreeMap::new(),
            line: (0, 1),
            origin: Origin::default(),
            context: Origin::default(),
            is_starting: true,
            depth: 0,
            waits: Vec::new(),
            loops: Vec::new(),
            passed_by: Vec::new(),
            assumed: Vec::new(),
            has_moved_on: false,
            turns: false,
            reads_input: false,
            is_side_on: false,
            failure: None,
            work: 0,
            steps: 0,
        }
    }

    pub fn scope(&mut self) -> &mut Scope {
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    pub fn fail(&mut self, cause: &str, cure: &str) {
        self.failure.get_or_insert(Error::new(cause).cure(cure).on_line(self.line.1));
    }

    /// Counts a piece of work, and says whether to go on.
    pub fn spend_work(&mut self) -> bool {
        self.work += 1;
        if self.work > MOST_WORK {
            self.fail("The script has too many ways through it to follow", "Import a smaller part of it");
        }
        self.failure.is_none()
    }

    /// A class and those that it extends, nearest first.
    pub fn lineage(&self, class: usize) -> impl Iterator<Item = usize> + use<'a> {
        let classes = self.inputs.classes;
        std::iter::successors(Some(class), move |own| {
            classes.iter().position(|other| !other.name.is_empty() && other.name == classes[*own].base)
        })
        .take(classes.len())
    }

    pub fn method(&self, class: usize, name: &str, count: Option<usize>) -> Option<(usize, &'a Method)> {
        let classes = self.inputs.classes;
        let all = self.lineage(class).flat_map(|own| classes[own].methods.iter().map(move |method| (own, method)));
        all.filter(|(_, method)| method.name == name).min_by_key(|(_, method)| {
            count.is_some_and(|count| method.parameters.len() < count) as usize * 2
                + count.is_some_and(|count| method.parameters.len() > count) as usize
        })
    }

    pub fn guess(&mut self, note: String) {
        self.origin.guesses.insert((self.line, note));
    }

    pub fn emit(&mut self, deed: Deed) {
        match &deed {
            Deed::Let(name, _) | Deed::Hold(name, _) => self.forget(*name),
            Deed::Act(action, _) if matches!(action.kind(), Kind::Advances(_) | Kind::Turns | Kind::Marks(_)) => {
                self.assumed.retain(|fact| !fact.parts().iter().any(|own| matches!(own, Formula::Call(..))));
                self.has_moved_on |= matches!(action.kind(), Kind::Advances(_));
                self.turns |= action.kind() == Kind::Turns;
            }
            _ => {}
        }
        match deed {
            Deed::Let(flag, Formula::Truth(true)) => self.assume(Formula::Name(flag)),
            Deed::Let(flag, Formula::Truth(false)) => self.assume(formula::not(Formula::Name(flag))),
            Deed::Hold(name, Some(position)) => self.assume(Formula::Holds(name, position)),
            _ => {}
        }
        let mut origin = self.origin.clone();
        origin.add(&self.context);
        self.steps += 1;
        self.out.push(Step { id: self.steps, deed, line: self.line, origin });
    }

    /// For a variable that is about to change.
    fn forget(&mut self, name: NameId) {
        let reads_it = |formula: &Formula| formula.names().any(|own| own == name);
        self.assumed.retain(|fact| !reads_it(fact));
        for (local, (value, origin)) in self.scopes.iter_mut().flat_map(|scope| &mut scope.locals) {
            if matches!(value, Value::Either(..) | Value::Number(_) | Value::Truth(_))
                && value.formulas().into_iter().any(reads_it)
            {
                let note = format!("{local} is taken to follow this change to {}", self.draft.names[name].wanted);
                origin.guesses.insert((self.line, note));
            }
        }
    }

    fn assume(&mut self, fact: Formula) {
        if let Formula::Binary(left, "and", right) = fact {
            return [*left, *right].into_iter().for_each(|part| self.assume(part));
        } else if fact.is_random() {
            return;
        }
        self.assumed.push(fact.clone());
        // An enum that holds none of the others holds the last.
        if let Formula::Not(inner) = fact
            && let Formula::Holds(name, _) = *inner
            && let Role::Choice(options) = &self.draft.names[name].role
            && options.iter().all(|own| matches!(own, Value::Word(_)))
        {
            let cases = (0..options.len()).map(|position| Formula::Holds(name, position));
            let open: Vec<Formula> =
                cases.filter(|own| own.clone().given(&self.assumed) != Formula::Truth(false)).collect();
            self.assumed.extend(open.first().cloned().filter(|_| open.len() == 1));
        }
    }

    /// The statement under way counts as used, though it gives no step.
    pub fn count_line(&mut self) {
        self.draft.notes.lines.extend(self.origin.lines.iter().chain(&self.context.lines));
    }

    /// A guess that stands whichever steps are kept.
    pub fn remark(&mut self, note: String) {
        self.draft.notes.guesses.insert((self.line, note));
    }

    pub fn act(&mut self, action: Action, formula: Option<Formula>) {
        self.emit(Deed::Act(action, formula));
    }

    /// A statement that may bear on a decision, and could not be read.
    pub fn leave_out(&mut self, what: &str) {
        self.remark(format!("{} could not be read, and is left out", shorten(what)));
    }

    /// The name with this key, which is declared if it is new.
    pub fn name(&mut self, key: &str, wanted: &str, role: Role) -> NameId {
        self.draft.names.iter().position(|own| own.key == key).unwrap_or_else(|| {
            let (key, wanted) = (key.to_owned(), wanted.to_owned());
            self.draft.names.push(Name {
                key,
                wanted,
                role,
                engine_name: None,
                range: None,
                doc: String::new(),
                question: None,
                is_unset: false,
                unit: None,
                line: None,
                place: None,
            });
            self.draft.names.len() - 1
        })
    }

    /// A slider for a value of one of the engine's own parts.
    pub fn slider(&mut self, key: &str, wanted: &str, saved: Option<&Saved>, usual: f32) -> NameId {
        let name = self.name(key, wanted, Role::Parameter(saved.and_then(Saved::number).unwrap_or(usual)));
        self.draft.names[name].place = saved.and_then(|saved| saved.place.clone());
        name
    }

    /// A switch that is off, for a mask that keeps a sense from ever finding something.
    pub fn switch_for_mask(&mut self, wanted: &str, doc: String) -> Formula {
        let name = self.name(&format!("mask {wanted}"), wanted, Role::Switch { is_on: false, is_input: false });
        self.draft.names[name].doc = doc;
        Formula::Name(name)
    }

    /// A parameter that only the designer can settle.
    pub fn ask(&mut self, wanted: &str, role: Role, question: String) -> Formula {
        let name = self.name(&format!("?{wanted}"), wanted, role);
        self.draft.names[name].question = Some(question);
        Formula::Name(name)
    }

    pub fn truth_of(&mut self, value: &Value) -> Formula {
        match value {
            Value::Truth(own) | Value::Found(own, _) => own.clone(),
            Value::Null | Value::Vector(Vector::Zero) => Formula::Truth(false),
            Value::Number(own) => {
                formula::compare(own.clone(), "!=", Formula::Number(0.0)).unwrap_or(Formula::Truth(true))
            }
            Value::Either(test, sides) => {
                formula::choose(test.clone(), self.truth_of(&sides[0]), self.truth_of(&sides[1]))
            }
            Value::Unknown(text) => {
                let text = match text.is_empty() {
                    true => format!("the test on line {}", self.line.1),
                    false => shorten(text),
                };
                self.guess(format!("{text} could not be worked out, so it is a switch that you flip"));
                // What is called alive or enabled usually is.
                let is_on = mentions(&text, "alive enabled active canmove started playing running ready")
                    && !calls::is_for_show(&text);
                self.ask(&text, Role::Switch { is_on, is_input: true }, format!("When is {text} true?"))
            }
            _ => Formula::Truth(true),
        }
    }

    pub fn number_of(&mut self, value: &Value) -> Formula {
        match value {
            Value::Number(own) => own.clone(),
            Value::Either(..) => {
                let name = self.name(&format!("={:?}", self.line), "amount", Role::Number);
                self.each_case(value, &mut |reader, case| {
                    let number = reader.number_of(case);
                    reader.emit(Deed::Let(name, number));
                });
                Formula::Name(name)
            }
            other => {
                let text = match other {
                    Value::Unknown(text) if !text.is_empty() => shorten(text),
                    Value::Thing(Thing::Other(text)) => text.split(' ').next().unwrap_or_default().to_owned(),
                    _ => format!("the number on line {}", self.line.1),
                };
                self.guess(format!("{text} could not be worked out, so it is a slider that you set"));
                let name = self.name(&format!("?{text}#"), &text, Role::Parameter(1.0));
                (self.draft.names[name].question, self.draft.names[name].is_unset) =
                    (Some(format!("What is {text}?")), true);
                Formula::Name(name)
            }
        }
    }

    /// Does `with` for each thing that a value can be, under the test for that.
    pub fn each_case(&mut self, value: &Value, with: &mut dyn FnMut(&mut Self, &Value)) {
        match value {
            Value::Either(test, sides) => {
                self.branch(test.clone(), &mut |reader, holds| {
                    reader.each_case(&sides[usize::from(!holds)], with);
                    Value::Null
                });
            }
            _ => with(self, value),
        }
    }

    pub fn when(&mut self, test: Formula, then: &mut dyn FnMut(&mut Self)) {
        self.branch(test, &mut |reader, holds| {
            if holds {
                then(reader);
            }
            Value::Null
        });
    }

    /// Writes an `if`, with `side` reading each arm. What the arms leave differently then depends on the test.
    pub fn branch(&mut self, test: Formula, side: &mut dyn FnMut(&mut Self, bool) -> Value) -> Value {
        let test = test.given(&self.assumed);
        if let Formula::Truth(holds) = test {
            let saved = self.context.clone();
            self.context.add(&self.origin.clone());
            let value = side(self, holds);
            self.context = saved;
            return value;
        }
        let (line, origin, outer) = (self.line, self.origin.clone(), std::mem::take(&mut self.out));
        let before = (self.scope().locals.clone(), self.known.clone());
        let (assumed, had_moved_on) = (self.assumed.clone(), self.has_moved_on);
        let (mut left_assumed, mut has_moved_on) = (Vec::new(), false);
        self.depth += 1;
        let [yes, no] = [true, false].map(|holds| {
            (self.scope().locals, self.known) = before.clone();
            (self.line, self.origin) = (line, origin.clone());
            (self.assumed, self.has_moved_on) = (assumed.clone(), had_moved_on);
            self.assume(if holds { test.clone() } else { formula::not(test.clone()) });
            let value = side(self, holds);
            self.assumed.retain(|fact| holds || left_assumed.contains(fact));
            left_assumed.clone_from(&self.assumed);
            has_moved_on |= self.has_moved_on;
            (value, std::mem::take(&mut self.out), self.scope().locals.clone(), self.known.clone(), self.origin.clone())
        });
        self.depth -= 1;
        self.has_moved_on = has_moved_on;
        (self.out, self.line, self.origin) = (outer, line, origin.clone());

        // If an arm changes what the test reads, the test's answer is kept in a flag.
        let changed: Vec<NameId> =
            [&yes.1, &no.1].iter().flat_map(|steps| draft::flattened(steps)).filter_map(Step::changed).collect();
        let differs =
            yes.0 != no.0 || yes.2.iter().any(|(name, own)| no.2.get(name).is_some_and(|other| other.0 != own.0));
        let mut held = test.clone();
        if differs && test.names().any(|name| changed.contains(&name)) {
            let flag = self.name(&format!("={line:?}?"), &format!("held_on_line_{}", line.1), Role::Flag);
            self.emit(Deed::Let(flag, test.clone()));
            held = Formula::Name(flag);
        }
        let merged = |(own, mut from): (Value, Origin), other: &(Value, Origin)| {
            from.add(&other.1);
            if own != other.0 {
                from.add(&origin);
            }
            (Value::either(held.clone(), own, other.0.clone()), from)
        };
        self.scope().locals = yes
            .2
            .into_iter()
            .map(|(name, own)| (name.clone(), no.2.get(&name).map_or(own.clone(), |other| merged(own, other))))
            .collect();
        let is_kept = |own: &Value, other: &Value| {
            own == other
                || matches!(
                    (own, other),
                    (Value::Vector(_), Value::Vector(_) | Value::Either(..)) | (Value::Either(..), Value::Vector(_))
                )
        };
        self.known = yes
            .3
            .into_iter()
            .filter_map(|(name, own)| {
                no.3.get(&name).filter(|other| is_kept(&own.0, &other.0)).map(|other| (name, merged(own, other)))
            })
            .collect();
        self.emit(Deed::If(test, yes.1, no.1));
        self.origin.add(&yes.4);
        self.origin.add(&no.4);
        Value::either(held, yes.0, no.0)
    }
}
