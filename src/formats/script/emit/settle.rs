//! Turns the steps that evaluation left into steps that a preset can hold.
//!
//! It is a backward slice from the actions, so animation, sound, logging and the variables that only feed them fall
//! away. On the way each [`Kept`] value is settled: it is written out where it is used, unless a step between its
//! moment and that use can change it, or it is random or large and used twice. Then it gets a variable.

use super::draft::{Draft, Name, Purpose, Role, Step, StepKind, flattened};
use super::formula::{Changing, Formula, Kept, Moment, NameId, PLAYER};
use crate::rules::effect::Kind;
use crate::rules::function::{self, Function};
use crate::rules::source::{Line, NOT};
use crate::rules::{Action, MOST_FLAGS, MOST_NUMBERS, MOST_POINTS, Sense, Target};
use crate::support::unit::Unit;
use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use std::rc::Rc;

/// A formula with more parts than this is worked out once.
const MOST_REPEATED: usize = 14;
/// And one with more than this has a step of its own, even if it is used only once.
const MOST_IN_PLACE: usize = 50;

/// A step, in the order in which they are written.
struct Entry<'a> {
    step: &'a Step,
    /// The `if` that it stands in, and which arm.
    within: Option<(usize, bool)>,
    is_live: bool,
}

struct Value {
    kept: Rc<Kept>,
    uses: usize,
    /// The position of the last step that reads it.
    last_use: usize,
    variable: Option<NameId>,
}

struct Settling<'a> {
    entries: Vec<Entry<'a>>,
    writers: FxHashMap<Changing, Vec<usize>>,
    moments: FxHashMap<Moment, usize>,
    values: FxHashMap<Moment, Vec<Value>>,
    names: &'a mut Vec<Name>,
    needed: BTreeSet<NameId>,
    /// Steps that have been found to matter, and are still to be looked into.
    waiting: Vec<usize>,
    /// Where the tick begins, and the position of the next step to be written out.
    tick_from: usize,
    next: usize,
    keeps_all_orders: bool,
    needs_facing: bool,
}

/// `also` are names to keep although no action depends on them. Returns all the names that are left.
///
/// A turn is kept only if something depends on where the enemy faces, and an order to face only if nothing does, unless
/// it `keeps_all_orders`.
pub fn settle(draft: &mut Draft, also: Vec<NameId>, keeps_all_orders: bool) -> BTreeSet<NameId> {
    let fixtures: Vec<NameId> = draft.fixtures().flat_map(Formula::names).collect();
    let (start, tick) = (std::mem::take(&mut draft.start), std::mem::take(&mut draft.tick));
    let mut settling = Settling {
        entries: Vec::new(),
        writers: FxHashMap::default(),
        moments: FxHashMap::default(),
        values: FxHashMap::default(),
        names: &mut draft.names,
        needed: BTreeSet::new(),
        waiting: Vec::new(),
        tick_from: 0,
        next: 0,
        keeps_all_orders,
        needs_facing: false,
    };
    settling.list(&start, None);
    settling.tick_from = settling.entries.len();
    settling.list(&tick, None);
    for name in also.into_iter().chain(fixtures) {
        settling.need(name);
    }
    while let Some(position) = settling.waiting.pop() {
        settling.look_into(position);
    }
    settling.reuse(&Role::Flag, MOST_FLAGS);
    // With room for those that printing and shortening add.
    settling.reuse(&Role::Number, MOST_NUMBERS * 3 / 4);
    settling.reuse(&Role::Point, MOST_POINTS);
    draft.start = settling.written(&start);
    draft.tick = settling.written(&tick);
    draft.turns_by_steps = settling.needs_facing;
    let needed = settling.needed;
    spread_stamps(draft);
    needed
}

/// A copy of a moment is a moment too.
fn spread_stamps(draft: &mut Draft) {
    for step in flattened(&draft.start).into_iter().chain(flattened(&draft.tick)) {
        if let StepKind::Let(copy, Formula::Name(name)) = step.deed
            && draft.stamps.contains(&name)
        {
            draft.stamps.insert(copy);
        }
    }
}

fn role_of(formula: &Formula, names: &[Name]) -> Role {
    match formula {
        Formula::Name(name) if matches!(names[*name].role, Role::Flag | Role::Switch { .. }) => Role::Flag,
        Formula::Name(name) if names[*name].role == Role::Point => Role::Point,
        Formula::Truth(_) | Formula::Holds(..) | Formula::Not(_) => Role::Flag,
        Formula::Binary(_, operator, _) if !["+", "-", "*", "/"].contains(operator) => Role::Flag,
        Formula::Sense(sense) if sense.unit() == Unit::Switch => Role::Flag,
        Formula::Place(_) => Role::Point,
        Formula::Call(function, _) => match function.declaration().gives {
            function::Kind::Point => Role::Point,
            function::Kind::Number(Unit::Switch) => Role::Flag,
            _ => Role::Number,
        },
        Formula::Kept(kept) => role_of(&kept.inner, names),
        _ => Role::Number,
    }
}

/// A variable to hold a kept value. `birth` is the step that marks its moment.
fn variable_for(kept: &Kept, birth: &Step, names: &[Name]) -> Name {
    let wanted = if let Some(((name, _), held)) = kept.inner.holding()
        && let Role::Choice(words) = &names[name].role
    {
        format!("was_{}", words[held])
    } else if let Formula::Name(name) = kept.inner {
        format!("earlier_{}", names[name].wanted)
    } else if let StepKind::Moment(_, subject) = &birth.deed {
        subject.to_string()
    } else {
        String::new()
    };
    variable_of_line(&wanted, &kept.inner, birth.line, names)
}

/// A variable to hold what a line works out.
pub fn variable_of_line(wanted: &str, formula: &Formula, (_, line): Line, names: &[Name]) -> Name {
    let role = role_of(formula, names);
    let words = match (formula, &role) {
        (Formula::Name(name), _) => names[*name].spoken(),
        (_, Role::Flag) => format!("the test on line {line} is {NOT}met"),
        (_, Role::Point) => format!("the place that line {line} works out"),
        _ => format!("the number that line {line} works out"),
    };
    Name::working(wanted, role, words)
}

/// How many of a preset's variables of one role a name takes.
fn room_needed(name: &Name, of: &Role) -> usize {
    match &name.role {
        Role::Choice(words) if *of == Role::Flag => words.len() - 1,
        role => usize::from(role == of),
    }
}

impl<'a> Settling<'a> {
    fn list(&mut self, steps: &'a [Step], within: Option<(usize, bool)>) {
        for step in steps {
            let position = self.entries.len();
            self.entries.push(Entry { step, within, is_live: false });
            if let Some(changed) = step.deed.changes() {
                self.writers.entry(changed).or_default().push(position);
            }
            match &step.deed {
                StepKind::If(_, then, otherwise) => {
                    self.list(then, Some((position, true)));
                    self.list(otherwise, Some((position, false)));
                }
                StepKind::Moment(moment, _) => {
                    self.moments.insert(*moment, position);
                }
                StepKind::Act(Action::Turn, _) if !self.keeps_all_orders && !self.turns_until_it_faces(position) => {}
                StepKind::Act(..) => self.waiting.push(position),
                _ => {}
            }
        }
    }

    /// Whether a step turns it on by some amount for as long as a test of its facing says so. That is there to be seen.
    fn turns_until_it_faces(&self, position: usize) -> bool {
        let reads_facing =
            |at: usize| self.entries[at].step.formula().is_some_and(|read| read.reads().contains(&Changing::Facing));
        !reads_facing(position) && self.arms_around(position).any(|(test, _)| reads_facing(test))
    }

    fn need(&mut self, name: NameId) {
        if self.needed.insert(name) {
            self.waiting.extend(self.writers.get(&Changing::Name(name)).into_iter().flatten());
        }
    }

    fn look_into(&mut self, position: usize) {
        let entry = &mut self.entries[position];
        if entry.is_live {
            return;
        }
        entry.is_live = true;
        if let Some((test, _)) = entry.within {
            self.waiting.push(test);
        }
        if let Some(formula) = entry.step.formula() {
            self.note_use(formula, position);
        }
    }

    fn arms_around(&self, position: usize) -> impl Iterator<Item = (usize, bool)> {
        std::iter::successors(self.entries[position].within, |(test, _)| self.entries[*test].within)
    }

    fn exclude_each_other(&self, one: usize, other: usize) -> bool {
        self.arms_around(one).any(|(test, arm)| self.arms_around(other).any(|around| around == (test, !arm)))
    }

    fn may_change(&self, what: Changing, from: usize, to: usize) -> bool {
        let mut between = self.writers.get(&what).into_iter().flatten().filter(|writer| (from..to).contains(*writer));
        between.any(|writer| !self.exclude_each_other(*writer, from) && !self.exclude_each_other(*writer, to))
    }

    fn note_use(&mut self, formula: &Formula, position: usize) {
        if !self.needs_facing && formula.reads().contains(&Changing::Facing) {
            self.needs_facing = true;
            self.waiting.extend(self.writers.get(&Changing::Facing).into_iter().flatten());
        }
        for part in formula.parts() {
            match part {
                Formula::Name(name) | Formula::Holds(name, _) => self.need(*name),
                Formula::Kept(kept) => self.note_kept(kept, position),
                _ => {}
            }
        }
    }

    fn note_kept(&mut self, kept: &Rc<Kept>, position: usize) {
        let Some(&born) = self.moments.get(&kept.moment) else { return self.note_use(&kept.inner, position) };
        let is_stale = kept.reads.iter().any(|read| self.may_change(*read, born, position));
        let values = self.values.entry(kept.moment).or_default();
        let at = values.iter().position(|value| value.kept == *kept).unwrap_or(values.len());
        if at == values.len() {
            values.push(Value { kept: kept.clone(), uses: 0, last_use: 0, variable: None });
        }
        let value = &mut values[at];
        value.uses += 1;
        value.last_use = value.last_use.max(position);
        if value.variable.is_some() {
            return;
        }
        let is_dear = kept.inner.is_random() || kept.size > MOST_REPEATED;
        if !is_stale && kept.size <= MOST_IN_PLACE && (value.uses == 1 || !is_dear) {
            return self.note_use(&kept.inner, position);
        }
        let variable = self.names.len();
        self.names.push(variable_for(kept, self.entries[born].step, self.names));
        value.variable = Some(variable);
        self.needed.insert(variable);
        self.waiting.push(born);
        self.note_use(&kept.inner, born);
    }

    /// Where a preset would have too many variables of one role, one that holds a value is used again once that is not
    /// needed.
    fn reuse(&mut self, role: &Role, most: usize) {
        if self.needed.iter().map(|name| room_needed(&self.names[*name], role)).sum::<usize>() <= most {
            return;
        }
        let mut values: Vec<&mut Value> = self.values.values_mut().flatten().collect();
        // A copy of a number may be a moment, which is spelt in a way of its own.
        let may_be_moment = |value: &Value| *role == Role::Number && matches!(value.kept.inner, Formula::Name(_));
        values
            .retain(|value| value.variable.is_some_and(|name| self.names[name].role == *role) && !may_be_moment(value));
        // What the start works out for the tick is needed on every tick.
        values.retain(|value| self.moments[&value.kept.moment] >= self.tick_from || value.last_use < self.tick_from);
        values.sort_by_key(|value| (self.moments[&value.kept.moment], value.variable));
        let (wanted, words) = match role {
            Role::Flag => ("answer", format!("an earlier test is {NOT}met")),
            Role::Point => ("place", "a place that its script works out".to_owned()),
            _ => ("figure", "a figure that its script works out".to_owned()),
        };
        // Each variable, with the last step that reads what it holds.
        let mut variables: Vec<(NameId, usize)> = Vec::new();
        for value in values {
            let Some(own) = value.variable else { continue };
            let born = self.moments[&value.kept.moment];
            match variables.iter_mut().find(|(_, last_use)| *last_use < born) {
                Some((free, last_use)) => {
                    self.needed.remove(&own);
                    wanted.clone_into(&mut self.names[*free].wanted);
                    self.names[*free].words = Some(words.clone());
                    value.variable = Some(*free);
                    *last_use = value.last_use;
                }
                None => variables.push((own, value.last_use)),
            }
        }
    }

    /// A sense is taken as the tick begins, so it can stand for a question that nothing has changed the answer to
    /// since.
    fn resolved(&self, formula: &Formula, position: usize) -> Formula {
        if let Formula::Kept(kept) = formula
            && let Some(values) = self.values.get(&kept.moment)
            && let Some(value) = values.iter().find(|value| value.kept == *kept)
            && let Some(variable) = value.variable
            && self.moments[&kept.moment] < position
        {
            return Formula::Name(variable);
        }
        let from = if position < self.tick_from { 0 } else { self.tick_from };
        match formula.with_parts(&mut |part| self.resolved(part, position)) {
            Formula::Call(Function::AngleTo, point)
                if point == [PLAYER] && !self.may_change(Changing::Facing, from, position) =>
            {
                Formula::Sense(Sense::Angle)
            }
            Formula::Call(Function::DistanceTo, point)
                if point == [Formula::Place(Target::Waypoint)]
                    && !self.may_change(Changing::Waypoint, from, position) =>
            {
                Formula::Sense(Sense::WaypointDistance)
            }
            Formula::Holds(name, 0)
                if self.names[name].purpose != Purpose::Mode
                    && matches!(&self.names[name].role, Role::Choice(words) if words.len() == 2) =>
            {
                super::formula::not(Formula::Holds(name, 1))
            }
            Formula::RouteIndex => Formula::Number(0.0),
            other => other,
        }
    }

    fn written(&mut self, steps: &[Step]) -> Vec<Step> {
        let mut written = Vec::new();
        for step in steps {
            let position = self.next;
            self.next += 1;
            let step_with = |deed: StepKind| Step { id: step.id, deed, line: step.line, origin: step.origin.clone() };
            let deed = match &step.deed {
                StepKind::If(test, then, otherwise) => {
                    let (then, otherwise) = (self.written(then), self.written(otherwise));
                    if then.is_empty() && otherwise.is_empty() {
                        continue;
                    }
                    StepKind::If(self.resolved(test, position), then, otherwise)
                }
                _ if !self.entries[position].is_live => continue,
                StepKind::Act(Action::Face(_), _) if self.needs_facing && !self.keeps_all_orders => continue,
                StepKind::Moment(moment, _) => {
                    for value in self.values.get(moment).into_iter().flatten() {
                        if let Some(variable) = value.variable {
                            written
                                .push(step_with(StepKind::Let(variable, self.resolved(&value.kept.inner, position))));
                        }
                    }
                    continue;
                }
                StepKind::Let(name, value) => StepKind::Let(*name, self.resolved(value, position)),
                StepKind::Act(action, Some(amount)) => StepKind::Act(*action, Some(self.resolved(amount, position))),
                other => other.clone(),
            };
            written.push(step_with(deed));
        }
        written
    }
}

/// The orders that every way on from some step gives afresh.
#[derive(Clone, Copy, Default)]
pub struct Overridden {
    course: bool,
    speed: bool,
    halt: bool,
}

/// Drops each order to move that a later one always takes the place of, as when a velocity is set a coordinate at a
/// time.
pub fn drop_overridden(steps: &mut Vec<Step>, mut later: Overridden) -> Overridden {
    for position in (0..steps.len()).rev() {
        let is_overridden = match &mut steps[position].deed {
            StepKind::If(_, then, otherwise) => {
                let (then, otherwise) = (drop_overridden(then, later), drop_overridden(otherwise, later));
                later = Overridden {
                    course: then.course && otherwise.course,
                    speed: then.speed && otherwise.speed,
                    halt: then.halt && otherwise.halt,
                };
                false
            }
            StepKind::Act(Action::StepTo(_), _) => later.course,
            StepKind::Act(action, _) => match action.kind() {
                Kind::Walks | Kind::Steers | Kind::Stops => std::mem::replace(&mut later.course, true),
                Kind::Halts | Kind::Resumes => std::mem::replace(&mut later.halt, true),
                Kind::Paces => std::mem::replace(&mut later.speed, true),
                _ => false,
            },
            _ => false,
        };
        if is_overridden {
            steps.remove(position);
        }
    }
    later
}
