//! Switches that come too easily: cycles, thresholds with no margin, and timers that are spent on entry.

use super::cycle::Cycle;
use super::situations::{Axis, DT, Situation};
use super::state_space::StateSpace;
use super::steady_state::SteadyState;
use crate::analysis::explain::Moment;
use crate::analysis::finding::{Cause, Finding, Severity};
use crate::rules::EdgeId;
use crate::rules::brain::Memory;
use crate::rules::condition::Slot;
use crate::rules::leaves::gives_up;
use crate::rules::sense::{Shape, Topic};
use crate::support::unit::Unit;
use crate::support::words::{number, spaced};
use std::collections::BTreeSet;

/// Distances and angles from the chaser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub distance: (f32, f32),
    pub angle: (f32, f32),
    pub needs_sight: bool,
}

impl StateSpace<'_> {
    pub(super) fn cycles(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (cycle, situations) in self.cycles.iter().take(12) {
            let choices: Vec<&[usize]> =
                situations.iter().map(|index| self.situations.all[*index].choice.as_slice()).collect();
            let machine = self.steady.machine;
            let states: Vec<&str> =
                cycle.edges.iter().map(|edge| machine.state_name(machine.edges[*edge].from)).collect();
            let opening = match states.len() {
                2 => "The rules to start and to stop both hold".to_owned(),
                _ => format!("The switches from {} and back all hold", states.join(" to ")),
            };
            let place = self.situations.describe(&choices);
            let rules = cycle.rules(machine);
            let message = format!("{opening} when {place}, so {}.", cycle.effect());
            // Over seconds the chaser moves, so only a run can show that a slow cycle really happens.
            let severity = if cycle.cause == Cause::SlowCycle { Severity::Warning } else { Severity::Error };
            findings.push(Finding::new(cycle.cause, severity, message).quoting(&rules).on_edges(cycle.edges.clone()));
        }
        findings
    }

    pub(super) fn bands(&self) -> Vec<Band> {
        let mut bands: Vec<Band> = Vec::new();
        let is_about_player = |cycle: &Cycle| !matches!(cycle.cause, Cause::SlowCycle | Cause::Leash);
        for index in
            self.cycles.iter().filter(|(cycle, _)| is_about_player(cycle)).flat_map(|(_, situations)| situations)
        {
            let Situation { choice, senses } = &self.situations.all[*index];
            let distance = self.situations.span(choice, Shape::RANGE).unwrap_or((0.0, f32::INFINITY));
            let angle = self.situations.span(choice, Shape::Cone).unwrap_or((0.0, 180.0));
            let needs_sight = senses.has_sight();
            match bands.iter_mut().find(|band| (band.distance, band.angle) == (distance, angle)) {
                Some(band) => band.needs_sight &= needs_sight,
                None => bands.push(Band { distance, angle, needs_sight }),
            }
        }
        bands
    }

    /// The transitions that fire if senses that go back and forth between `on` and `off` start and end the chase each time.
    fn toggles(&self, mut memory: Memory, on: &Situation, off: &Situation) -> Option<BTreeSet<EdgeId>> {
        let machine = self.steady.machine;
        let mut edges = BTreeSet::new();
        for (situation, pursues) in [(on, true), (off, false), (on, true), (off, false)] {
            for _ in 0..2 {
                edges.extend(self.steady.tick(&situation.senses, &mut memory));
            }
            if machine.states[memory.state].pursues != pursues {
                return None;
            }
        }
        edges.iter().any(|edge| gives_up(machine, *edge)).then_some(edges)
    }

    fn cycles_in(&self, situation: &Situation) -> bool {
        self.cycles.iter().flat_map(|(_, all)| all).any(|index| self.situations.all[*index].choice == situation.choice)
    }

    /// Finds two neighbouring situations between which the chase goes on and off at once.
    pub(super) fn margins(&self) -> Option<Finding> {
        let (mut places, mut at_fault) = (Vec::new(), BTreeSet::new());
        for (index, Axis { slots, spans, .. }) in self.situations.axes.iter().enumerate() {
            let Some(sense) = slots[0].sense().filter(|sense| matches!(sense.topic(), Topic::Player | Topic::Leash))
            else {
                continue;
            };
            for lower in self.situations.all.iter().take_while(|_| !self.job.is_cancelled()) {
                let place = match sense.unit() {
                    Unit::Switch => format!("the edge of its {}", spaced(sense.name())),
                    unit => {
                        format!("{}{} of {}", number(spans[lower.choice[index]].1), unit.suffix(), spaced(sense.name()))
                    }
                };
                let mut choice = lower.choice.clone();
                choice[index] += 1;
                if choice[index] == spans.len() || lower.senses.has_event() || places.contains(&place) {
                    continue;
                }
                let Some(upper) = self.situations.situation(choice) else { continue };
                let toggled = self.memories.iter().find_map(|memory| {
                    self.toggles(*memory, lower, &upper).or_else(|| self.toggles(*memory, &upper, lower))
                });
                if let Some(edges) = toggled
                    && !self.cycles_in(lower)
                    && !self.cycles_in(&upper)
                {
                    places.push(place);
                    at_fault.extend(edges);
                }
            }
        }
        let message = format!(
            "The chase starts and stops at the same place ({}), with no margin, so any small move there undoes the switch.",
            places.join(", and ")
        );
        (!places.is_empty())
            .then(|| Finding::new(Cause::NoMargin, Severity::Warning, message).on_edges(at_fault.into_iter().collect()))
    }

    pub(super) fn stale_timers(&self) -> Vec<Finding> {
        let SteadyState { machine, values, .. } = self.steady;
        let mut findings = Vec::new();
        for (timer, (edge, situation, memory)) in &self.stale {
            let moment = Moment::new(machine, values, self.situations.all[*situation].senses, *memory, DT);
            let message = format!(
                "When {} begins again, the timer {} can be already spent from the last time, so it may leave at once instead of waiting. Nothing resets the timer when {}.",
                machine.state_name(machine.edges[*edge].to),
                machine.slot_name(Slot::Timer(*timer)),
                moment.because_of_edge(*edge),
            );
            let finding = Finding::new(Cause::StaleTimer, Severity::Warning, message);
            findings.push(finding.about(&machine.slot_name(Slot::Timer(*timer))).on_edges(vec![*edge]));
        }
        findings
    }
}
