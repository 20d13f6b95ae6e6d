//! The state of an evaluation: what is known so far, and the steps written so far.

use super::heap::{Cell, Heap, Side, ThingId};
use super::inputs::Inputs;
use super::program::{ClassId, Program};
use super::value::{TracedValue, Value};
use super::vector::Vector;
use crate::formats::script::emit::draft::{Draft, Name, Origin, Purpose, Role, Step, StepKind};
use crate::formats::script::emit::formula::{self, Changing, Formula, Moment, NameId};
use crate::formats::script::engine::tables;
use crate::formats::script::language::syntax::{Expression, Line, Method};
use crate::rules::mistake::Mistake;
use crate::rules::{Action, Setting};
use crate::support::error::Error;
use crate::support::words::shorten;
use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use std::sync::Arc;

/// Statements and expressions in one reading. Helpers that call helpers twice can double it at every level.
const MOST_WORK: usize = 400_000;
/// In all the readings of one enemy.
const MOST_WORK_IN_ALL: usize = 3_000_000;
/// Calls, tests and expressions inside one another, which is what fills the stack.
const MOST_NESTING: usize = 600;
/// A test with more parts than this is worked out once, however often it is used.
pub const MOST_PARTS: usize = 12;

/// One kind of thing that a variable holds at some time.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    Fixed(Value),
    Truth,
    Number { is_whole: bool },
    Point { is_flat: bool },
    Offset { is_flat: bool },
    Rotation,
}

/// What earlier readings found out. It only grows, so the readings come to an end.
#[derive(Clone, Default, PartialEq)]
pub struct Facts {
    /// The fields that change during play.
    pub variables: BTreeMap<Cell, Vec<Form>>,
    pub waits: Vec<Wait>,
    /// Each child that code adds, after its parent.
    pub adopted: Vec<(ThingId, ThingId)>,
    /// The engine's things that act on each tick, besides those in the enemy's tree.
    pub driven: Vec<ThingId>,
    /// Scripts outside the enemy that it turns to, and that have to be started before it.
    pub outsiders: Vec<ThingId>,
    /// The keys of each dictionary.
    pub keys: BTreeMap<ThingId, Vec<Value>>,
    /// Whatever else has to be known before it is come to, such as that the enemy's facing is read.
    pub notes: BTreeSet<Cell>,
    /// The address of each method that a reading has come to.
    pub called: BTreeSet<usize>,
    /// Whether a reading has come to no method that the one before did not.
    pub is_sure_of_calls: bool,
}

/// A line of a coroutine at which it can be waiting.
#[derive(Clone, PartialEq)]
pub struct Wait {
    /// Holds the coroutine's locals meanwhile.
    pub frame: ThingId,
    pub this: Value,
    pub class: ClassId,
    pub method: Arc<Method>,
    /// The address of the statement.
    pub site: usize,
    pub line: Line,
    /// The signal or the frame that ends it. With none, time does.
    pub until: Option<ThingId>,
    pub locals: Vec<SmolStr>,
}

/// How a stretch of code has ended, as the value of [`Locals::exit`].
pub mod exit {
    pub const NONE: i64 = 0;
    pub const BREAK: i64 = 1;
    pub const CONTINUE: i64 = 2;
    pub const RETURN: i64 = 3;
    pub const WAIT: i64 = 4;
}

#[derive(Clone)]
pub struct Locals {
    pub values: Vec<(SmolStr, TracedValue)>,
    pub this: Value,
    pub exit: Value,
    pub result: TracedValue,
}

/// A method under way.
#[derive(Clone)]
pub struct Scope {
    /// The class that it is written in.
    pub class: ClassId,
    pub method: Arc<Method>,
    pub locals: Locals,
    /// Each local that is another name for a list, with where that list is kept.
    pub aliases: Vec<(SmolStr, Expression)>,
    pub side: Side,
    /// While a coroutine is taken up again: the statement that it waited at.
    pub seeking: Option<usize>,
    pub called_at: Line,
    /// Stands for the calls that led here.
    pub trace: u64,
}

/// What is known on the way through the code that is being walked.
#[derive(Clone, Default)]
pub struct Path {
    /// What variables have been given in this tick.
    pub known: FxHashMap<Cell, TracedValue>,
    /// Since when each has been as it is.
    pub moments: FxHashMap<Changing, Moment>,
    pub assumed: Vec<Formula>,
}

/// What a class that Chaselab exported says of its body.
#[derive(Default)]
pub struct Export {
    pub settings: Vec<(Setting, Expression)>,
    pub state_speeds: Vec<(String, Expression)>,
    pub snaps_facing: Option<Expression>,
    pub notes: Origin,
}

/// The rays of a loop that casts many.
#[derive(Default)]
pub struct Fan {
    /// Of each ray that has been walked: the way that it is measured from, and its degrees from that.
    pub bearings: Vec<Option<(Vector, Formula)>>,
    pub rounds: usize,
    /// Whether the rounds between the second and the last are passed over.
    pub is_even: bool,
    pub is_last: bool,
}

/// All that one reading makes, and the next begins without.
#[derive(Default)]
pub struct Pass {
    pub draft: Draft,
    pub out: Vec<Step>,
    pub path: Path,
    /// What each field holds after the start, unless a step gives it its value there.
    pub settled: FxHashMap<Cell, TracedValue>,
    pub set_by_steps: FxHashSet<Cell>,
    /// How many things each place in the code has made at the start.
    pub made: FxHashMap<u64, usize>,
    /// Of the statement under way, and of the calls and tests that led to it.
    pub line: Line,
    /// What the statement under way works out, in the script's words.
    pub subject: SmolStr,
    pub origin: Origin,
    pub context: Origin,
    pub is_starting: bool,
    pub is_in_fixed_step: bool,
    /// Whether what is under way follows from a hit.
    pub is_wounded: bool,
    /// How many tests the statement under way stands in.
    pub depth: usize,
    pub nesting: usize,
    pub steps: usize,
    pub attacks: usize,
    pub work: usize,
    /// While code outside the enemy is walked: the work at which that is given up.
    pub deadline: Option<usize>,
    /// Each test that never varies here and may in the game, with a line that it keeps from being reached.
    pub passed_by: Vec<(Line, Line)>,
    /// Fields that hold something whose place is not known, and bools that only the rest of the game changes.
    pub strangers: Vec<String>,
    pub gates: Vec<String>,
    /// Bools that every tick works out afresh.
    pub worked_out: Vec<SmolStr>,
    /// Fields that were given a stand-in, since nothing seemed to set them.
    pub stood_in: Vec<SmolStr>,
    /// Whether some mask or collider keeps a sense from the player, and whether that sense is more than a ray.
    pub has_shut_sense: bool,
    pub has_shut_area: bool,
    /// Each mask that a script declares, with its line.
    pub masks: Vec<(Line, String)>,
    /// Mistakes that stand only if the finished steps bear them out.
    pub suspected: Vec<(Line, Mistake, String)>,
    /// In the call to the player that is under way: the fields that it has read, and whether it has then set one.
    pub read_of_player: FxHashSet<Cell>,
    pub has_changed_guard: bool,
    /// While a long loop is walked.
    pub fan: Option<Fan>,
    /// Calls that wait until everything has started, with their arguments.
    pub deferred: Vec<(Value, Vec<Value>)>,
    /// Methods that the rest of the game calls, and that a lean reading leaves out.
    pub left_out: Vec<(Line, String)>,
}

pub struct Reader<'a> {
    pub inputs: &'a Inputs<'a>,
    pub program: Program<'a>,
    pub heap: Heap,
    pub facts: Facts,
    pub pass: Pass,
    pub scopes: Vec<Scope>,
    pub names: Vec<Name>,
    pub keys: FxHashMap<Cell, NameId>,
    /// What carries the enemy's own script, what moves, and the player's body.
    pub main: ThingId,
    pub body: ThingId,
    pub player: ThingId,
    /// For the enemy's code and for the rest: each name that it assigns to, with the methods that do.
    pub assigned: [FxHashMap<SmolStr, Vec<Arc<Method>>>; 2],
    /// Each name that some code compares with `==` or `!=`.
    pub compared: FxHashSet<SmolStr>,
    pub searched: FxHashSet<(ClassId, bool)>,
    /// Those that have given the enemy a value.
    pub saved_files: Vec<crate::project::FileId>,
    pub export: Option<Rc<Export>>,
    pub failure: Option<Error>,
}

impl Locals {
    pub fn new(this: Value) -> Self {
        Self {
            values: Vec::new(),
            this,
            exit: Value::Integer(exit::NONE),
            result: Rc::new((Value::Never, Origin::default())),
        }
    }

    pub fn get(&self, name: &str) -> Option<&TracedValue> {
        self.values.iter().find(|(local, _)| local == name).map(|(_, held)| held)
    }

    pub fn set(&mut self, name: &str, held: TracedValue) {
        match self.values.iter_mut().find(|(local, _)| local == name) {
            Some((_, old)) => *old = held,
            None => self.values.push((name.into(), held)),
        }
    }
}

impl Reader<'_> {
    pub fn scope(&self) -> &Scope {
        &self.scopes[self.scopes.len() - 1]
    }

    pub fn scope_mut(&mut self) -> &mut Scope {
        let last = self.scopes.len() - 1;
        &mut self.scopes[last]
    }

    /// Code outside the enemy is only given up on.
    pub fn fail(&mut self, cause: &str, cure: &str) {
        if self.pass.deadline.is_some() {
            self.pass.deadline = Some(0);
            return;
        }
        let (file, line) = self.pass.line;
        let pointer = if self.inputs.is_godot { ", or probe the game itself" } else { "" };
        let error = Error::new(cause).cure(format!("{cure}{pointer}")).on_line(line);
        self.failure.get_or_insert(error.in_file(self.program.files[file].0.path.display()));
    }

    pub fn has_stopped(&self) -> bool {
        self.failure.is_some() || self.pass.deadline.is_some_and(|deadline| self.pass.work > deadline)
    }

    /// Counts a piece of work, and says whether to go on.
    pub fn spend_work(&mut self) -> bool {
        self.pass.work += 1;
        // A test costs more the more is known on the way to it.
        self.inputs.work.update(|work| work + 1 + self.pass.path.assumed.len() / 8);
        if self.pass.work > MOST_WORK || self.inputs.work.get() > MOST_WORK_IN_ALL {
            self.pass.deadline = None;
            self.fail("The code has too many ways through it to follow", "Import a smaller part of it");
        } else if self.pass.nesting > MOST_NESTING {
            self.fail("The code is nested too deeply to follow", "Split it into states");
        }
        !self.has_stopped()
    }

    /// The engine's tables have no lines of their own, so what they do counts for the line that called them.
    pub fn go_to_line(&mut self, line: Line) -> bool {
        let is_in_script = line.0 != tables::FILE;
        if is_in_script {
            self.pass.line = line;
        }
        is_in_script
    }

    /// A guess that stands if the value that is being worked out reaches an action.
    pub fn guess(&mut self, note: String) {
        self.pass.origin.guesses.insert((self.pass.line, note));
    }

    /// A guess that stands whichever steps are kept. What the rest of the game does among itself is no concern.
    pub fn remark(&mut self, note: String) {
        if self.scope().side == Side::Enemy && !self.has_stopped() {
            self.pass.draft.notes.guesses.insert((self.pass.line, note));
        }
    }

    /// A statement that may bear on a decision, and could not be read.
    pub fn leave_out(&mut self, what: &str) {
        self.remark(format!("{} could not be read, and is left out", shorten(what)));
    }

    /// The statement under way counts as used, though it gives no step.
    pub fn count_line(&mut self) {
        let Pass { draft, origin, context, .. } = &mut self.pass;
        draft.notes.lines.extend(origin.lines.iter().chain(&context.lines));
    }

    pub fn emit(&mut self, deed: StepKind) {
        if let Some(changed) = deed.changes() {
            self.pass.path.moments.remove(&changed);
        }
        let mut origin = self.pass.origin.clone();
        origin.add(&self.pass.context);
        self.pass.steps += 1;
        self.pass.out.push(Step { id: self.pass.steps, deed, line: self.pass.line, origin });
    }

    pub fn act(&mut self, action: Action, formula: Option<Formula>) {
        // The lab has no say in how the rest of the game starts.
        if !self.pass.is_starting || self.scopes.get(1).is_none_or(|first| first.side == Side::Enemy) {
            self.pass.attacks += usize::from(action.kind() == crate::rules::effect::Kind::Attacks);
            self.emit(StepKind::Act(action, formula));
        }
    }

    pub fn new_moment(&mut self) -> Moment {
        self.emit(StepKind::Moment(self.pass.steps + 1, self.pass.subject.clone()));
        self.pass.steps
    }

    /// Since when it has been as it is now.
    pub fn moment_of(&mut self, changing: Changing) -> Moment {
        if let Some(moment) = self.pass.path.moments.get(&changing) {
            return *moment;
        }
        let moment = self.new_moment();
        self.pass.path.moments.insert(changing, moment);
        moment
    }

    /// What a variable holds at this point.
    pub fn now(&mut self, name: NameId) -> Formula {
        formula::kept(self.moment_of(Changing::Name(name)), Formula::Name(name))
    }

    /// The same formula, but worked out only once if it is large.
    pub fn shared(&mut self, formula: Formula) -> Formula {
        if formula.parts().len() > MOST_PARTS && !formula.is_fixed() {
            formula::kept(self.new_moment(), formula)
        } else {
            formula
        }
    }

    /// The name with this key, which is declared if it is new.
    pub fn name(&mut self, key: Cell, declare: impl FnOnce(&Self) -> Name) -> NameId {
        if let Some(name) = self.keys.get(&key) {
            return *name;
        }
        let name = declare(self);
        self.names.push(name);
        self.keys.insert(key, self.names.len() - 1);
        self.names.len() - 1
    }

    /// A parameter that only the designer can settle.
    pub fn ask(&mut self, wanted: &str, role: Role, question: Option<String>) -> NameId {
        let key = (self.main, format!("?{wanted} {}", matches!(role, Role::Parameter(_))).into());
        self.name(key, |_| Name { question, ..Name::new(wanted, role, Purpose::Machinery) })
    }

    pub fn note(&mut self, thing: ThingId, what: &str) {
        self.facts.notes.insert((thing, what.into()));
    }

    pub fn is_noted(&self, thing: ThingId, what: &str) -> bool {
        self.facts.notes.contains(&(thing, what.into()))
    }
}
