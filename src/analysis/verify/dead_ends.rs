//! States with no way in or out, and what holds a transition shut.

use super::state_space::StateSpace;
use crate::analysis::explain::{edge_name, name_of};
use crate::analysis::finding::{Cause, Finding, Severity};
use crate::rules::condition::{Condition, Slot};
use crate::rules::leaves::{Leaf, leaves};
use crate::rules::{EdgeId, StateId};
use crate::support::words::number;

impl StateSpace<'_> {
    pub(super) fn dead_ends(&self) -> Vec<Finding> {
        let machine = self.steady.machine;
        let is_reached = |state: StateId| state == 0 || self.fired.iter().any(|edge| machine.edges[*edge].to == state);
        let has_peace = machine.states.iter().any(|state| !state.pursues);
        let mut findings = Vec::new();
        for (state, node) in machine.states.iter_enumerated() {
            let name = machine.state_name(state);
            if !is_reached(state) {
                let is_led_to = machine.edges.iter().any(|edge| edge.to == state && edge.from != state);
                let why = if is_led_to { "no transition into it ever fires" } else { "nothing leads to it" };
                findings.push(
                    Finding::new(
                        Cause::NoWayIn,
                        Severity::Warning,
                        format!("The state {name} is never entered: {why}."),
                    )
                    .about(name),
                );
                continue;
            }
            let shut: Vec<EdgeId> = node.exits.iter().copied().filter(|edge| !self.fired.contains(edge)).collect();
            let why = shut.iter().map(|edge| self.why_shut(*edge)).collect::<Vec<_>>().join(" ");
            let is_trap = shut.len() == node.exits.len();
            let (cause, severity, message) = match (node.pursues && has_peace && !self.chase_ends, shut.is_empty()) {
                (true, true) => (
                    Cause::NoWayOut,
                    Severity::Warning,
                    format!("No exit of {name} depends on sight, range or time, so once begun the chase never ends."),
                ),
                (true, false) => (Cause::NoWayOut, Severity::Error, format!("Once begun, the chase never ends. {why}")),
                (false, false) if is_trap => {
                    (Cause::NoExit, Severity::Warning, format!("It can never leave {name}. {why}"))
                }
                (false, false) => (Cause::DeadRule, Severity::Warning, why),
                (false, true) if is_trap && state > 0 && !node.pursues => {
                    (Cause::NoExit, Severity::Warning, format!("It can never leave {name}, which has no transition."))
                }
                (false, true) => continue,
            };
            findings.push(Finding::new(cause, severity, message).about(name).on_edges(shut));
        }
        findings
    }

    /// Names what holds a transition shut.
    fn why_shut(&self, edge: EdgeId) -> String {
        let machine = self.steady.machine;
        let from = self.steady.machine.edges[edge].from;
        let ever = |test: &Condition, wanted: bool| {
            let mut memories = self.memories.iter().filter(|memory| memory.state == from);
            memories.any(|memory| {
                self.situations
                    .all
                    .iter()
                    .any(|situation| test.holds(&self.steady.scope(&situation.senses, memory)) == wanted)
            })
        };
        let when = &machine.edges[edge].when;
        let reason = match leaves(machine, when).into_iter().find(|leaf| !ever(leaf.test, leaf.wanted)) {
            Some(leaf) => self.why_never(leaf, from),
            None if ever(when, true) => "another transition always fires first".to_owned(),
            None => "its parts are never true together".to_owned(),
        };
        format!("The exit from {} (\"{}\") never fires: {reason}.", edge_name(machine, edge), machine.edges[edge].text)
    }

    fn why_never(&self, leaf: Leaf<'_>, state: StateId) -> String {
        let machine = self.steady.machine;
        let Some((Slot::Timer(timer), limit)) = leaf.bound().map(|bound| (bound.slot, bound.limit)) else {
            return format!("\"{}\" is never {}", leaf.test.spell(machine), leaf.wanted);
        };
        let cause = if machine.states[state].rules.iter().any(|rule| rule.assigns(Slot::Timer(timer))) {
            format!("an action of {} keeps resetting it", machine.state_name(state))
        } else if machine.timers[timer].during.is_some_and(|during| during != state) {
            format!("it does not run during {}", machine.state_name(state))
        } else {
            "it is reset, or does not run".to_owned()
        };
        let limit = name_of(machine, limit).unwrap_or_else(|| format!("{} s", number(limit.value(self.steady.values))));
        format!("the timer {} never reaches {limit}, because {cause}", machine.slot_name(Slot::Timer(timer)))
    }
}
