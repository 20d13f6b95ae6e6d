//! States with no way in, out or back, and what holds a transition shut.
//!
//! "Never" is said only of what the graph rules out, since the graph may hold too much but never too little. That a
//! chaser can get somewhere is said only of where the tour has been.

use super::axes::Region;
use super::graph::{Graph, Link};
use super::moves::Outset;
use super::placing::Unplaced;
use super::study::Study;
use super::tour::node_of;
use crate::analysis::cause::Cause;
use crate::analysis::explain::{condition_words, name_of, slot_words, switch_words};
use crate::analysis::finding::{Finding, Severity};
use crate::rules::condition::{Condition, Slot};
use crate::rules::leaves::{Bound, Leaf, edge_reads, leaves, starts_chase};
use crate::rules::sense::Topic;
use crate::rules::{EdgeId, Machine, StateId};
use crate::support::words::{capitalised, number};
use rustc_hash::FxHashMap;
use std::collections::{BTreeMap, BTreeSet};

/// Each transition that can never fire, with any variable that is to blame.
type Shut = BTreeMap<EdgeId, Option<Slot>>;

struct Traps {
    /// The first state in which it chases for ever.
    endless: Option<StateId>,
    /// The first in which it has stopped chasing for good.
    deaf: Option<StateId>,
}

impl Study<'_> {
    fn can_fire(&self, graph: &Graph, edge: EdgeId) -> bool {
        if !graph.is_whole {
            return true;
        }
        let whole = self.space.axes.whole();
        let links = graph.links.iter().filter(|link| link.way.switches.contains(&edge));
        let mut regions = links.filter_map(|link| self.space.axes.within(&whole, &link.way.guard));
        regions.any(|region| self.space.place(&region) != Err(Unplaced::Impossible))
    }

    fn shut_edges(&self) -> Shut {
        let machine = self.model.machine;
        let mut shut = Shut::new();
        let mut graphs_by_variable = FxHashMap::default();
        for edge in machine.edges.indices().filter(|edge| !self.tour().fired.contains_key(edge)) {
            if !self.can_fire(&self.graph, edge) {
                shut.insert(edge, None);
                continue;
            }
            for slot in machine.slots_within(&machine.edges[edge].when) {
                let Some(position) = self.model.variables.position(slot) else { continue };
                let following = graphs_by_variable
                    .entry(position)
                    .or_insert_with(|| Graph::new(self.walker, Some(position), self.job));
                if !self.can_fire(following, edge) {
                    shut.insert(edge, Some(slot));
                    break;
                }
            }
        }
        shut
    }

    pub(super) fn dead_ends(&self) -> Vec<Finding> {
        let (machine, graph) = (self.model.machine, &self.graph);
        let shut = self.shut_edges();
        let is_open = |link: &&Link| !link.way.switches.iter().any(|edge| shut.contains_key(edge));
        let links: Vec<&Link> = graph.links.iter().filter(is_open).collect();
        let reached = graph.spread(|node| node < graph.start_count, &links, false);
        let mut entered = BTreeSet::new();
        for link in links.iter().filter(|link| reached[link.from]) {
            entered.extend(link.way.switches.iter().map(|edge| machine.edges[*edge].to));
        }
        let traps = self.traps(&links);
        let mut findings = Vec::new();
        for state in machine.states.indices() {
            if state == 0 || entered.contains(&state) {
                findings.extend(self.fault_in_exits(state, &shut, &traps));
            } else if is_written(machine) {
                findings.push(never_entered(machine, state));
            }
        }
        findings
    }

    fn fault_in_exits(&self, state: StateId, shut: &Shut, traps: &Traps) -> Option<Finding> {
        let machine = self.model.machine;
        let name = machine.state_words(state);
        let exits = &machine.states[state].exits;
        let mut closed: Vec<EdgeId> = exits.iter().copied().filter(|edge| shut.contains_key(edge)).collect();
        let is_trap = closed.len() == exits.len();
        closed.retain(|edge| is_written(machine) && is_meant(machine, *edge, shut));
        let why = closed.iter().map(|edge| self.why_shut(*edge, shut[edge])).collect::<Vec<_>>().join(" ");
        let (cause, severity, message) = if traps.endless == Some(state) {
            if closed.is_empty() {
                let message =
                    "Once it has begun a chase it never gives up, however far off and well hidden the player is.";
                (Cause::NoWayOut, Severity::Remark, message.to_owned())
            } else {
                (Cause::NoWayOut, Severity::Error, format!("Once begun, the chase never ends. {why}"))
            }
        } else if !closed.is_empty() {
            if is_trap {
                (Cause::NoExit, Severity::Warning, format!("It can never leave {name}. {why}"))
            } else {
                (Cause::DeadRule, Severity::Warning, why)
            }
        } else if traps.deaf == Some(state) {
            if is_trap {
                (
                    Cause::NoExit,
                    Severity::Warning,
                    format!("It can never leave {name}, since no switch leads out of it."),
                )
            } else {
                (Cause::Deaf, Severity::Warning, self.why_deaf(state))
            }
        } else {
            return None;
        };
        let is_about_exits = closed.is_empty() && !(cause == Cause::NoWayOut && machine.is_from_script());
        let edges = if is_about_exits { exits.clone() } else { closed };
        Some(Finding::new(cause, severity, message).about(name).on_edges(edges))
    }

    /// `links` are the moves that make no shut transition.
    fn traps(&self, links: &[&Link]) -> Traps {
        let (machine, graph) = (self.model.machine, &self.graph);
        let deserted = self.possible_in(&self.space.deserted(), links);
        let mut unhurt = self.possible_in(&self.space.still(), links);
        // One that was shot may well come on for ever, or lie dead.
        unhurt.retain(|link| !link.way.switches.iter().any(|edge| edge_reads(machine, *edge, &[Topic::Health])));
        let state_of = |node: usize| graph.nodes[node].state;
        let is_start = |node: usize| node < graph.start_count;
        let pursues = |node: usize| machine.states[state_of(node)].pursues;
        let met = graph.spread(is_start, &unhurt, false);
        let toured =
            self.tour().stops.iter().filter_map(|stop| graph.position(&node_of(self.walker, &stop.brain_state)));
        let removal = machine.removal_bit();
        let is_removed = graph.spread(|node| graph.nodes[node].flags & removal != 0, &deserted, true);
        let toured: Vec<usize> = toured.filter(|node| met[*node] && !is_removed[*node]).collect();

        // A pause that leads back to the chase whatever the player does is part of the chase.
        let relapses = graph.spread(pursues, &deserted, true);
        let is_peace = |node: usize| !pursues(node) && (!relapses[node] || waits_for_player(machine, state_of(node)));
        let undisturbed = graph.spread(is_start, &deserted, false);
        let has_peace = (0..graph.nodes.len()).any(|node| undisturbed[node] && is_peace(node));
        let ends = graph.spread(is_peace, &deserted, true);
        // One that has switched itself off, as after a catch, is chasing nobody.
        let stays_busy = graph.spread(|node| graph.nodes[node].conduct.locomotion().is_some(), &deserted, true);
        let is_on = |node: usize| stays_busy[node] || !machine.is_from_script();
        let endless = toured.iter().copied().find(|&node| has_peace && pursues(node) && !ends[node] && is_on(node));

        let chases_again = graph.spread(pursues, links, true);
        let has_chased = graph.spread(|node| met[node] && pursues(node), &unhurt, false);
        let is_dead_end = |node: usize| state_of(node) > 0 && machine.states[state_of(node)].exits.is_empty();
        let deaf = toured.iter().copied().find(|&node| !chases_again[node] && (has_chased[node] || is_dead_end(node)));

        Traps { endless: endless.map(state_of), deaf: deaf.map(state_of) }
    }

    fn possible_in<'a>(&self, region: &Region, links: &[&'a Link]) -> Vec<&'a Link> {
        links.iter().copied().filter(|link| self.space.axes.admits(region, &link.way.guard)).collect()
    }

    fn why_deaf(&self, state: StateId) -> String {
        let machine = self.model.machine;
        let entry = machine.states[state].exits.iter().find(|edge| starts_chase(machine, **edge));
        let why = match entry {
            Some(edge) => format!("Nothing makes {} possible again", switch_words(machine, *edge)),
            None => "No switch leads back to the chase from there".to_owned(),
        };
        format!(
            "After a chase it can end up {}, and never notices the player again. {why}.",
            machine.in_state_words(state)
        )
    }

    /// Names what holds a transition shut.
    fn why_shut(&self, edge: EdgeId, blamed: Option<Slot>) -> String {
        let machine = self.model.machine;
        let from = machine.edges[edge].from;
        let when = &machine.edges[edge].when;
        let leaves = leaves(machine, when);
        let reason = if let Some(bound) = leaves.iter().filter_map(Leaf::bound).find(|bound| Some(bound.slot) == blamed)
        {
            self.why_never(bound, from)
        } else if let Some(leaf) = leaves.iter().find(|leaf| !self.can_be_in(from, leaf.test, leaf.wanted)) {
            format!("\"{}\" is never {}", condition_words(machine, leaf.test), leaf.wanted)
        } else if self.can_be_in(from, when, true) {
            "another switch is always made first".to_owned()
        } else {
            "its parts are never true together".to_owned()
        };
        format!("{} is never made: {reason}.", capitalised(&switch_words(machine, edge)))
    }

    /// Whether a condition could come out as `wanted` in a state.
    fn can_be_in(&self, state: StateId, condition: &Condition, wanted: bool) -> bool {
        let region = &self.space.axes.whole();
        let mut nodes = self.graph.nodes.iter().filter(|node| node.state == state);
        nodes.any(|&node| self.walker.can_be(Outset { node, region, tracked: 0, follows: None }, condition, wanted))
    }

    fn why_never(&self, Bound { slot, limit, unit, .. }: Bound<'_>, state: StateId) -> String {
        let machine = self.model.machine;
        let name = machine.state_words(state);
        let cause = match slot {
            _ if machine.states[state].rules.iter().any(|rule| rule.assigns(slot)) => {
                format!("an action of {name} keeps resetting it")
            }
            Slot::Timer(timer) if machine.timers[timer].during.is_some_and(|during| during != state) => {
                format!("it does not run during {name}")
            }
            _ => "it is reset, or does not run".to_owned(),
        };
        let limit = name_of(machine, limit)
            .unwrap_or_else(|| format!("{}{}", number(limit.value(self.model.values)), unit.suffix()));
        let kind = if matches!(slot, Slot::Timer(_)) { "the timer " } else { "" };
        format!("{kind}{} never reaches {limit}, because {cause}", slot_words(machine, slot, true))
    }
}

/// Only what the designer wrote can be dead, and what was guessed may be what brings it to life.
fn is_written(machine: &Machine) -> bool {
    !machine.has_made_up_labels() && machine.preset.doubt().is_none()
}

/// A step for every tick is an edge from each state, and need not be meant for all of them. So it counts only if all
/// of its edges are shut, and then only once.
fn is_meant(machine: &Machine, id: EdgeId, shut: &Shut) -> bool {
    let edge = &machine.edges[id];
    let mut of_same_step = machine.edges.iter_enumerated().filter(|(_, other)| match edge.line {
        Some(_) => other.line == edge.line,
        None => other.guards == edge.guards,
    });
    edge.place.is_some() || of_same_step.all(|(other, _)| shut.contains_key(&other) && other >= id)
}

fn never_entered(machine: &Machine, state: StateId) -> Finding {
    let name = machine.state_words(state);
    let is_led_to = machine.edges.iter().any(|edge| edge.to == state && edge.from != state);
    let why = if is_led_to { "no switch into it is ever made" } else { "nothing leads to it" };
    let message = format!("The state {name} is never entered: {why}.");
    Finding::new(Cause::NoWayIn, Severity::Warning, message).about(name)
}

fn waits_for_player(machine: &Machine, state: StateId) -> bool {
    let exits = &machine.states[state].exits;
    exits.iter().any(|edge| edge_reads(machine, *edge, &[Topic::Player, Topic::Sound, Topic::Event]))
}
