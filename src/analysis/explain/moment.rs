//! One tick of one brain, thought through again to see what each of its tests saw.
//!
//! The tick is run again with a listener that keeps the memory at each test, since steps change it along the way. A
//! condition is then explained by its leaves that come out as the whole does, each read on the memory that it saw.

use super::wording::{deed, fact, headline, in_symbols, is_unspoken};
use crate::rules::brain::{Listener, Memory, Scope, Switches};
use crate::rules::condition::{Condition, Slot};
use crate::rules::effect::Kind;
use crate::rules::leaves::{Leaf, pick_leaves};
use crate::rules::sense::Shape;
use crate::rules::step::{self, Branch, Step};
use crate::rules::{Action, EdgeId, Face, FlagId, Machine, Senses, TermId, TestId, brain};
use crate::world::sim::World;
use crate::world::stage::ChaserId;

const MOST_HINDRANCES: usize = 2;
const MOST_REASONS: usize = 3;

#[derive(Clone)]
pub struct Moment<'a> {
    pub machine: &'a Machine,
    pub values: &'a [f32],
    pub senses: Senses,
    pub switches: Switches,
    /// The memory at the tick's start, as its terms saw it, and at its end.
    before: Memory,
    sensed: Memory,
    after: Memory,
    seen: Seen,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    pub edge: EdgeId,
    pub fired: bool,
    pub sentence: String,
    /// Those that changed since the last tick come first.
    pub clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    /// What is so, such as "distance 17.2 m ≥ stop distance 15 m".
    pub text: String,
    /// Whether that is what the transition wants.
    pub helps: bool,
    /// False for a part that does not help, where another part is enough.
    pub matters: bool,
    /// How far the value is from its threshold.
    pub margin: Option<String>,
    pub changed: bool,
}

/// What a tick's tests saw, and what it did.
#[derive(Clone, Default)]
struct Seen {
    /// The transitions that were up for testing.
    transitions: Vec<(EdgeId, Memory)>,
    tests: Vec<(TestId, Memory)>,
    choices: Vec<Choice>,
    flags: Vec<FlagWorking>,
    actions: Vec<(Action, f32)>,
    terms: u64,
}

/// How one `if` came out.
#[derive(Clone)]
struct Choice {
    /// Of its branches, which tells it from every other.
    address: usize,
    taken: Option<usize>,
    memory: Memory,
}

impl Choice {
    /// The condition of the branch that it took, unless that was an `else`.
    fn rule<'a>(&self, branches: &'a [Branch]) -> Option<&'a Condition> {
        let when = &branches[self.taken?].when;
        (*when != Condition::Always(true)).then_some(when)
    }
}

/// A flag that was worked out.
#[derive(Clone)]
struct FlagWorking {
    flag: FlagId,
    /// Of its condition.
    address: usize,
    memory: Memory,
}

impl Listener for Seen {
    fn act(&mut self, action: Action, amount: f32) {
        self.actions.push((action, amount));
    }

    fn choose(&mut self, branches: &[Branch], scope: &Scope<'_>) {
        let memory = *scope.memory;
        self.transitions.extend(branches.iter().filter_map(Branch::edge).map(|edge| (edge, memory)));
        let taken = branches.iter().position(|branch| branch.when.holds(scope));
        self.choices.push(Choice { address: branches.as_ptr().addr(), taken, memory });
        if let Some(test) = branches.first().and_then(|branch| branch.test) {
            self.tests.push((test, memory));
        }
    }

    fn work_out_flag(&mut self, condition: &Condition, flag: FlagId, memory: &Memory) {
        self.flags.push(FlagWorking { flag, address: std::ptr::from_ref(condition).addr(), memory: *memory });
    }

    fn finish(&mut self, scope: &Scope<'_>) {
        self.terms = scope.terms;
    }
}

/// A single test, with the memory that it was made on.
#[derive(Clone, Copy)]
struct Tested<'a, 'b> {
    leaf: Leaf<'a>,
    scope: Scope<'b>,
}

impl Tested<'_, '_> {
    fn holds(&self) -> bool {
        self.leaf.test.holds(&self.scope)
    }

    fn helps(&self) -> bool {
        self.holds() == self.leaf.wanted
    }

    fn is_of_state(&self) -> bool {
        matches!(self.leaf.test, Condition::Read(Slot::InState(_)))
    }

    fn is_in_own_state(&self) -> bool {
        self.is_of_state() && self.helps()
    }

    /// Whether it finds the player inside a cone.
    fn is_within_cone(&self) -> bool {
        self.leaf.reads(Shape::Cone)
            && self.leaf.bound().is_some_and(|bound| bound.relation.wants_less() == self.helps())
    }

    /// Whether it is a comparison or reads the world, and so is more than a flag or a state.
    fn is_measure(&self) -> bool {
        match self.leaf.test {
            Condition::Read(slot) => matches!(slot, Slot::Sense(_) | Slot::Gauge(_)),
            _ => true,
        }
    }

    /// Whether the same test came out the other way among those of an earlier tick.
    fn has_changed_since(&self, earlier: &[Tested<'_, '_>]) -> bool {
        let same_test = earlier.iter().find(|then| then.leaf.test == self.leaf.test);
        same_test.is_some_and(|then| then.holds() != self.holds())
    }
}

/// That it is in the state that it is leaving goes without saying, unless that is all there is to say.
fn without_own_state<'a, 'b>(mut tests: Vec<Tested<'a, 'b>>) -> Vec<Tested<'a, 'b>> {
    if !tests.iter().all(Tested::is_in_own_state) {
        tests.retain(|tested| !tested.is_in_own_state());
    }
    tests
}

fn branches_at<'a>(steps: &[&'a Step], address: usize) -> Option<&'a [Branch]> {
    steps.iter().find_map(|step| match step {
        Step::If(branches) if branches.as_ptr().addr() == address => Some(&branches[..]),
        _ => None,
    })
}

impl<'a> Moment<'a> {
    pub fn new(machine: &'a Machine, values: &'a [f32], mut senses: Senses, before: Memory, dt: f32) -> Self {
        let mut after = before;
        let mut seen = Seen::default();
        let switches = brain::tick(machine, values, &mut senses, &mut after, dt, &mut seen);
        // Only the terms move their own flags and clocks, so those stay as the terms left them.
        let mut sensed = before;
        for flag in machine.flags.indices().skip(machine.preset.flags.len()) {
            let bit = 1 << flag.raw();
            sensed.flags = (sensed.flags & !bit) | (after.flags & bit);
        }
        for (id, _) in machine.numbers.iter_enumerated().filter(|(_, number)| number.face == Face::Hidden) {
            sensed.numbers[id.index()] = after.numbers[id.index()];
        }
        Self { machine, values, senses, switches, before, sensed, after, seen }
    }

    pub fn of(world: &'a World, id: ChaserId) -> Self {
        let values = &world.tuning.chasers[id].values;
        Self::new(&world.setup.machines[id], values, world.senses(id), world.chasers[id].remembered, world.dt)
    }

    /// What a condition would read at the end of the tick.
    pub fn scope(&self) -> Scope<'_> {
        self.scope_on(&self.after)
    }

    /// And at its start.
    pub fn first_scope(&self) -> Scope<'_> {
        self.scope_on(&self.before)
    }

    fn scope_on<'b>(&'b self, memory: &'b Memory) -> Scope<'b> {
        Scope { values: self.values, senses: &self.senses, memory, terms: self.seen.terms }
    }

    /// What it told its body to do, in order.
    pub fn deeds(&self) -> Vec<String> {
        let mut deeds: Vec<String> =
            self.seen.actions.iter().map(|(action, amount)| deed(self.machine, *action, *amount)).collect();
        deeds.dedup();
        deeds
    }

    pub fn actions(&self) -> impl Iterator<Item = Action> {
        self.seen.actions.iter().map(|(action, _)| *action)
    }

    /// How each `if` that was written as a step came out, in the order of writing. `None` for one that was not reached.
    pub fn answers(&self) -> Vec<Option<bool>> {
        let mut answers = Vec::new();
        self.answer(&self.machine.tick, &mut answers);
        answers
    }

    fn answer(&self, steps: &[Step], answers: &mut Vec<Option<bool>>) {
        for step in steps {
            let Step::If(branches) = step else { continue };
            let taken = self.choice_of(branches).map(|(taken, _)| taken);
            for (position, branch) in branches.iter().enumerate().filter(|(_, branch)| branch.test.is_some()) {
                if position == 0 || branch.when != Condition::Always(true) {
                    answers.push(taken.filter(|taken| *taken >= position).map(|taken| taken == position));
                }
                self.answer(&branch.then, answers);
            }
        }
    }

    /// Why this tick and another gave different orders, in two sentences, with the rules that decided.
    pub fn contrast(&self, other: &Self) -> (String, Vec<&'a Condition>) {
        let Some((branches, ours, theirs)) = self.first_parting(other) else { return Default::default() };
        let sides = [(self, "It is told to", ours, theirs), (other, "Then it is told to", theirs, ours)];
        let (mut story, mut rules) = (Vec::new(), Vec::new());
        for (moment, opening, choice, opposite) in sides {
            let Some(rule) = choice.rule(branches).or(opposite.rule(branches)) else { continue };
            let mut deeds = moment.deeds().join(", ");
            if deeds.is_empty() {
                deeds = "do nothing".to_owned();
            }
            let facts = moment.facts(&moment.tests_in(rule, &choice.memory, true));
            story.push(format!("{opening} {deeds}, because {}.", facts.join("; ")));
            rules.push(rule);
        }
        (story.join(" "), rules)
    }

    /// The first `if` that gives orders and went another way in the other tick, with this tick's choice and the
    /// other's.
    fn first_parting<'b>(&'b self, other: &'b Self) -> Option<(&'a [Branch], &'b Choice, &'b Choice)> {
        let steps = self.machine.steps();
        for ours in &self.seen.choices {
            let differs = |theirs: &&Choice| theirs.address == ours.address && theirs.taken != ours.taken;
            if let Some(theirs) = other.seen.choices.iter().find(differs)
                && let Some(branches) = branches_at(&steps, ours.address)
                && branches.iter().any(|branch| step::actions(&branch.then).next().is_some())
            {
                return Some((branches, ours, theirs));
            }
        }
        None
    }

    /// What is so in this tick and not in another, by the tests that came out differently, as part of a sentence.
    pub fn differences(&self, other: &Self) -> String {
        let mut reasons = Vec::new();
        for step in self.machine.steps() {
            let Step::If(branches) = step else { continue };
            let Some((taken, memory)) = self.choice_of(branches) else { continue };
            let Some((theirs, _)) = other.choice_of(branches) else { continue };
            if taken != theirs {
                reasons.extend(self.tests_in(&branches[taken.min(theirs)].when, memory, true));
            }
        }
        self.first_facts(&reasons)
    }

    /// Which branch was taken, counting none as past the last, if the tick came to them.
    fn choice_of(&self, branches: &[Branch]) -> Option<(usize, &Memory)> {
        let choice = self.seen.choices.iter().find(|choice| choice.address == branches.as_ptr().addr())?;
        Some((choice.taken.unwrap_or(branches.len()), &choice.memory))
    }

    /// What kept this tick from each step that gives some kind of order, as part of a sentence.
    pub fn hindrances(&self, kind: Kind) -> String {
        let mut reasons = Vec::new();
        for step in self.machine.steps() {
            let Step::If(branches) = step else { continue };
            let Some((taken, memory)) = self.choice_of(branches) else { continue };
            if let Some(wanted) = branches.iter().position(|branch| branch.does(kind))
                && wanted != taken
            {
                reasons.extend(self.tests_in(&branches[taken.min(wanted)].when, memory, true));
            }
        }
        self.first_facts(&reasons)
    }

    /// The conditions that must all hold for an edge, each with the memory that it saw, or else with the last.
    fn guards(&self, id: EdgeId) -> Vec<(&'a Condition, &Memory)> {
        let edge = &self.machine.edges[id];
        if edge.guards.is_empty() {
            let seen = self.seen.transitions.iter().find(|(tested, _)| *tested == id);
            return vec![(&edge.when, seen.map_or(&self.after, |(_, memory)| memory))];
        }
        edge.guards.iter().map(|(test, guard)| (guard, self.memory_at(*test))).collect()
    }

    fn memory_at(&self, test: TestId) -> &Memory {
        let seen = self.seen.tests.iter().find(|(made, _)| *made == test);
        seen.map_or(&self.after, |(_, memory)| memory)
    }

    /// The single tests in a condition, or only those that make it come out as it does. A flag that the reader made
    /// to hold an answer gives way to the tests that it was worked out from.
    fn tests_in<'b>(&'b self, condition: &'a Condition, memory: &'b Memory, only_reasons: bool) -> Vec<Tested<'a, 'b>> {
        let picked = pick_leaves(self.machine, condition, &|part, whole, term| {
            let scope = self.scope_within(memory, term);
            !only_reasons || part.holds(&scope) == whole.holds(&scope)
        });
        let mut tests = Vec::new();
        for leaf in picked {
            let tested = Tested { leaf, scope: self.scope_within(memory, leaf.term) };
            if let Some((condition, memory)) = self.working_of(&tested) {
                for mut inner in self.tests_in(condition, memory, only_reasons) {
                    inner.leaf.wanted = inner.leaf.wanted == leaf.wanted;
                    tests.push(inner);
                }
            } else if !self.reads_bookkeeping(leaf.test) {
                tests.push(tested);
            }
        }
        tests
    }

    fn reads_bookkeeping(&self, test: &Condition) -> bool {
        test.slots().iter().any(|slot| slot.parameter().is_none() && is_unspoken(self.machine, *slot))
    }

    /// What a flag of the reader's was given in this tick, and the memory that that was worked out on.
    fn working_of<'b>(&'b self, tested: &Tested<'a, 'b>) -> Option<(&'a Condition, &'b Memory)> {
        let Condition::Read(Slot::Flag(flag)) = tested.leaf.test else { return None };
        self.machine.words_for(&self.machine.flags[*flag])?;
        // A flag that is read while it is worked out was given its value before that.
        let workings = &self.seen.flags;
        let until = workings.iter().position(|working| std::ptr::eq(&working.memory, tested.scope.memory));
        let earlier = &workings[..until.unwrap_or(workings.len())];
        let FlagWorking { address, memory, .. } = earlier.iter().rfind(|working| working.flag == *flag)?;
        let condition = self.machine.steps().into_iter().find_map(|step| match step {
            Step::LetFlag(_, condition) if std::ptr::from_ref(&**condition).addr() == *address => Some(&**condition),
            _ => None,
        })?;
        (condition.holds(&self.scope_on(memory)) == tested.holds()).then_some((condition, memory))
    }

    /// Terms are worked out at the start of the tick, whoever reads them.
    fn scope_within<'b>(&'b self, memory: &'b Memory, term: Option<TermId>) -> Scope<'b> {
        self.scope_on(if term.is_some() { &self.sensed } else { memory })
    }

    /// Those that fired, then the other ways out of the states that were tested.
    pub fn verdicts(&self, previous: Option<&Moment<'_>>) -> Vec<Verdict> {
        let edges = &self.machine.edges;
        let mut tested: Vec<EdgeId> = self.seen.transitions.iter().map(|(edge, _)| *edge).collect();
        for &edge in self.machine.states[self.before.state].exits.iter().chain(&self.switches) {
            let is_made_by_step = edges[edge].place.is_none();
            if is_made_by_step && !tested.contains(&edge) {
                tested.push(edge);
            }
        }
        let mut verdicts: Vec<Verdict> = Vec::new();
        for edge in tested.into_iter().filter(|edge| !self.is_for_another_state(*edge)) {
            let verdict = self.verdict(edge, previous);
            // A method that is called from two places makes the same switch twice.
            if verdicts.iter().all(|other| other.sentence != verdict.sentence) {
                verdicts.push(verdict);
            }
        }
        verdicts.sort_by_key(|verdict| !verdict.fired);
        verdicts
    }

    /// Whether a step's switch stands under a test for another state, and so would need two switches in this tick.
    fn is_for_another_state(&self, edge: EdgeId) -> bool {
        let failed = self.guards(edge).into_iter().find(|(guard, memory)| !guard.holds(&self.scope_on(memory)));
        let reasons = failed.map(|(guard, memory)| self.tests_in(guard, memory, true)).unwrap_or_default();
        self.machine.edges[edge].place.is_none() && !reasons.is_empty() && reasons.iter().all(Tested::is_of_state)
    }

    /// Dice count only if the tick came as far as to throw them.
    fn tests_among<'b>(&'b self, guards: &[(&'a Condition, &'b Memory)], only_reasons: bool) -> Vec<Tested<'a, 'b>> {
        let mut tests = Vec::new();
        let mut is_reached = true;
        for (guard, memory) in guards {
            let inside = self.tests_in(guard, memory, only_reasons);
            tests.extend(inside.into_iter().filter(|tested| is_reached || !tested.leaf.throws_dice()));
            is_reached &= guard.holds(&self.scope_on(memory));
        }
        tests
    }

    fn leaves_of(&self, edge: EdgeId) -> Vec<Tested<'a, '_>> {
        self.tests_among(&self.guards(edge), false)
    }

    pub fn verdict(&self, edge: EdgeId, previous: Option<&Moment<'_>>) -> Verdict {
        let machine = self.machine;
        let fired = self.switches.contains(&edge);
        let earlier = previous.map(|previous| previous.leaves_of(edge)).unwrap_or_default();
        let mut reasons = self.reasons_of(edge);
        reasons.sort_by_key(|tested| !tested.has_changed_since(&earlier));
        let because = if fired {
            self.facts(&reasons).join("; ")
        } else if !self.guards(edge).iter().all(|(guard, memory)| guard.holds(&self.scope_on(memory))) {
            // The clauses list them all.
            self.first_facts(&reasons)
        } else if machine.edges[edge].place.is_some() {
            "its rule holds, but one above it fired first".to_owned()
        } else {
            "its rule holds, but another step decided the state".to_owned()
        };
        let line = machine.line_of(edge).map(|line| format!(" ({line})")).unwrap_or_default();
        let colon = if because.is_empty() { "" } else { ": " };
        let sentence = format!("{}{line}{colon}{because}.", headline(machine, edge, fired));
        let mut clauses = self.clauses(edge, &reasons, &earlier);
        clauses.sort_by_key(|clause| (!clause.changed, !clause.matters, clause.helps != fired));
        Verdict { edge, fired, sentence, clauses }
    }

    fn clauses(&self, edge: EdgeId, reasons: &[Tested<'_, '_>], earlier: &[Tested<'_, '_>]) -> Vec<Clause> {
        let mut clauses: Vec<Clause> = Vec::new();
        for tested in &without_own_state(self.leaves_of(edge)) {
            let (text, margin) = in_symbols(self.machine, &tested.leaf, &tested.scope);
            // Nested `if`s may make one test twice.
            if clauses.iter().any(|clause| clause.text == text) {
                continue;
            }
            let helps = tested.helps();
            let matters = helps || reasons.iter().any(|reason| reason.leaf.test == tested.leaf.test);
            if matters || !tested.is_of_state() {
                clauses.push(Clause { text, margin, helps, matters, changed: tested.has_changed_since(earlier) });
            }
        }
        clauses
    }

    /// Those of the guards that failed, or of all if none did.
    fn reasons_of(&self, edge: EdgeId) -> Vec<Tested<'a, '_>> {
        let (held, failed): (Vec<_>, Vec<_>) =
            self.guards(edge).into_iter().partition(|(guard, memory)| guard.holds(&self.scope_on(memory)));
        // The innermost guard is the one that stands beside the switch.
        let deciding: Vec<_> = if failed.is_empty() { held.into_iter().rev().collect() } else { failed };
        without_own_state(self.tests_among(&deciding, true))
    }

    /// The leaves that make an edge's condition come out as it did.
    pub fn reasons(&self, edge: EdgeId) -> Vec<Leaf<'a>> {
        self.reasons_of(edge).into_iter().map(|tested| tested.leaf).collect()
    }

    /// Why a condition comes out as it does at the end of the tick, as part of a sentence.
    pub fn because(&self, condition: &'a Condition) -> String {
        self.facts(&self.tests_in(condition, &self.after, true)).join("; ")
    }

    /// Why an edge's condition came out as it did, as part of a sentence.
    pub fn because_of_edge(&self, edge: EdgeId) -> String {
        self.facts(&self.reasons_of(edge)).join("; ")
    }

    /// The first few, as part of a sentence.
    fn first_facts(&self, reasons: &[Tested<'_, '_>]) -> String {
        let mut facts = self.facts(reasons);
        facts.truncate(MOST_HINDRANCES);
        facts.join("; ")
    }

    /// A cone that holds the player and a clear ray are told as one fact.
    fn facts(&self, reasons: &[Tested<'_, '_>]) -> Vec<String> {
        let in_view = self.senses.has_sight()
            && reasons.iter().any(Tested::is_within_cone)
            && reasons.iter().any(|tested| tested.leaf.reads(Shape::Ray));
        let mut reasons = reasons.to_vec();
        // A script's tests stand inside many others, which only say where in the script it is.
        if self.machine.is_from_script() {
            reasons.sort_by_key(|tested| !tested.is_measure());
            let measures = reasons.iter().filter(|tested| tested.is_measure()).count();
            reasons.truncate(measures.clamp(2, MOST_REASONS));
        }
        let mut facts: Vec<String> = Vec::new();
        for tested in &reasons {
            let fact = if in_view && (tested.is_within_cone() || tested.leaf.reads(Shape::Ray)) {
                "the player is in view".to_owned()
            } else {
                fact(self.machine, &tested.leaf, &tested.scope)
            };
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        facts
    }
}
