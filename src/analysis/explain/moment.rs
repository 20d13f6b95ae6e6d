//! One tick of one brain, thought through again to see what each of its tests saw.

use super::wording::{fact, headline, in_symbols};
use crate::rules::brain::{Listener, Memory, Scope, Switches};
use crate::rules::condition::Condition;
use crate::rules::leaves::{Leaf, leaves, pick_leaves};
use crate::rules::sense::Shape;
use crate::rules::step::Branch;
use crate::rules::{EdgeId, Machine, Senses, TermId, brain};
use crate::world::sim::World;
use crate::world::stage::ChaserId;

const MOST_HINDRANCES: usize = 2;

#[derive(Clone)]
pub struct Moment<'a> {
    pub machine: &'a Machine,
    pub values: &'a [f32],
    pub senses: Senses,
    pub switches: Switches,
    /// The memory at the tick's start, and at its end.
    before: Memory,
    after: Memory,
    tested: Tested,
    terms: u64,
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

/// The transitions that were up for testing, each with the memory that it saw.
#[derive(Clone, Default)]
struct Tested(Vec<(EdgeId, Memory)>);

impl Listener for Tested {
    fn choose(&mut self, branches: &[Branch], scope: &Scope<'_>) {
        self.0.extend(branches.iter().filter_map(Branch::edge).map(|edge| (edge, *scope.memory)));
    }
}

impl<'a> Moment<'a> {
    pub fn new(machine: &'a Machine, values: &'a [f32], senses: Senses, before: Memory, dt: f32) -> Self {
        let (mut after, mut tested) = (before, Tested::default());
        let switches = brain::tick(machine, values, &senses, &mut after, dt, &mut tested);
        let terms = Scope::new(machine, values, &senses, &before).terms;
        Self { machine, values, senses, switches, before, after, tested, terms }
    }

    pub fn of(world: &'a World, id: ChaserId) -> Self {
        let chaser = &world.chasers[id];
        Self::new(
            &world.setup.machines[id],
            &world.tuning.chasers[id].values,
            chaser.senses,
            chaser.remembered,
            world.dt,
        )
    }

    /// What a condition would read at the end of the tick.
    pub fn scope(&self) -> Scope<'_> {
        self.scope_at(None, None)
    }

    /// What a transition read, if it was tested. Terms are worked out at the start of the tick, whoever reads them.
    fn scope_at(&self, edge: Option<EdgeId>, term: Option<TermId>) -> Scope<'_> {
        let seen = self.tested.0.iter().find(|(tested, _)| Some(*tested) == edge).map(|(_, memory)| memory);
        let memory = if term.is_some() { &self.before } else { seen.unwrap_or(&self.after) };
        Scope { values: self.values, senses: &self.senses, memory, terms: self.terms }
    }

    fn holds(&self, leaf: &Leaf<'_>, edge: Option<EdgeId>) -> bool {
        leaf.test.holds(&self.scope_at(edge, leaf.term))
    }

    /// Those that fired, then the other ways out of the states that were tested.
    pub fn verdicts(&self, previous: Option<&Moment<'_>>) -> Vec<Verdict> {
        let mut verdicts: Vec<Verdict> = self.tested.0.iter().map(|(edge, _)| self.verdict(*edge, previous)).collect();
        verdicts.sort_by_key(|verdict| !verdict.fired);
        verdicts
    }

    pub fn verdict(&self, edge: EdgeId, previous: Option<&Moment<'_>>) -> Verdict {
        let (machine, at) = (self.machine, Some(edge));
        let when = &machine.edges[edge].when;
        let fired = self.switches.contains(&edge);
        let changed =
            |leaf: &Leaf<'_>| previous.is_some_and(|previous| previous.holds(leaf, at) != self.holds(leaf, at));
        let mut reasons = self.reasons(when, at);
        reasons.sort_by_key(|leaf| !changed(leaf));
        let because = if fired {
            self.facts(&reasons, at).join("; ")
        } else if when.holds(&self.scope_at(at, None)) {
            "its rule holds, but one above it fired first".to_owned()
        } else {
            // The clauses list them all.
            self.facts(&reasons, at).into_iter().take(MOST_HINDRANCES).collect::<Vec<_>>().join("; ")
        };
        let mut clauses = Vec::new();
        for leaf in &leaves(machine, when) {
            let (text, margin) = in_symbols(machine, leaf, &self.scope_at(at, leaf.term));
            let helps = self.holds(leaf, at) == leaf.wanted;
            let is_reason = reasons.iter().any(|reason| reason.test == leaf.test);
            clauses.push(Clause { text, margin, helps, matters: helps || is_reason, changed: changed(leaf) });
        }
        clauses.sort_by_key(|clause| (!clause.changed, !clause.matters, clause.helps != fired));
        Verdict { edge, fired, sentence: format!("{}: {because}.", headline(machine, edge, fired)), clauses }
    }

    /// The leaves that make a condition come out as it does, where `edge` was tested or else at the end of the tick.
    pub fn reasons(&self, condition: &'a Condition, edge: Option<EdgeId>) -> Vec<Leaf<'a>> {
        pick_leaves(self.machine, condition, &|part, whole, term| {
            let scope = self.scope_at(edge, term);
            part.holds(&scope) == whole.holds(&scope)
        })
    }

    /// Why a condition comes out as it does, as part of a sentence.
    pub fn because(&self, condition: &'a Condition) -> String {
        self.facts(&self.reasons(condition, None), None).join("; ")
    }

    /// Why a transition's condition came out as it did, as part of a sentence.
    pub fn because_of_edge(&self, edge: EdgeId) -> String {
        self.facts(&self.reasons(&self.machine.edges[edge].when, Some(edge)), Some(edge)).join("; ")
    }

    /// A cone that holds the player and a clear ray are told as one fact.
    fn facts(&self, reasons: &[Leaf<'_>], edge: Option<EdgeId>) -> Vec<String> {
        let is_within = |leaf: &Leaf<'_>| {
            let is_met = self.holds(leaf, edge) == leaf.wanted;
            leaf.reads(Shape::Cone) && leaf.bound().is_some_and(|bound| bound.relation.wants_less() == is_met)
        };
        let in_view = self.senses.has_sight()
            && reasons.iter().any(is_within)
            && reasons.iter().any(|leaf| leaf.reads(Shape::Ray));
        let mut facts: Vec<String> = Vec::new();
        for leaf in reasons {
            let fact = if in_view && (is_within(leaf) || leaf.reads(Shape::Ray)) {
                "the player is in view".to_owned()
            } else {
                fact(self.machine, leaf, &self.scope_at(edge, leaf.term))
            };
            if !facts.contains(&fact) {
                facts.push(fact);
            }
        }
        facts
    }
}
