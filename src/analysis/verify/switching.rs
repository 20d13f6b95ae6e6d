//! Switches that come too easily: cycles, thresholds with no margin, and timers that are spent on entry.

use super::Band;
use super::cycle::Cycle;
use super::hold::HeldBrain;
use super::situations::Situation;
use super::survey::{DT, Survey};
use crate::analysis::explain::Moment;
use crate::analysis::finding::{Cause, Finding, Severity};
use crate::rules::Sense;
use crate::rules::brain::Memory;
use crate::rules::condition::Slot;
use crate::rules::leaves::gives_up;
use crate::support::words::{number, spaced};
use std::collections::BTreeSet;

impl Survey<'_> {
    pub(super) fn cycles(&self) -> Vec<Finding> {
        let finding = |(cycle, situations): &(Cycle, BTreeSet<usize>)| {
            let choices: Vec<&[usize]> =
                situations.iter().map(|index| self.situations.all[*index].choice.as_slice()).collect();
            let machine = self.held_brain.machine;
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
            Finding::new(cycle.cause, severity, message).quoting(&rules).on_edges(cycle.edges.clone())
        };
        self.cycles.iter().take(12).map(finding).collect()
    }

    pub(super) fn bands(&self) -> Vec<Band> {
        let mut bands: Vec<Band> = Vec::new();
        let is_about_player = |cycle: &Cycle| !matches!(cycle.cause, Cause::SlowCycle | Cause::Leash);
        for index in
            self.cycles.iter().filter(|(cycle, _)| is_about_player(cycle)).flat_map(|(_, situations)| situations)
        {
            let Situation { choice, senses } = &self.situations.all[*index];
            let distance = self.situations.span(choice, Sense::Distance).unwrap_or((0.0, f32::INFINITY));
            let angle = self.situations.span(choice, Sense::Angle).unwrap_or((0.0, 180.0));
            let needs_sight = senses.holds(Sense::LineOfSight);
            match bands.iter_mut().find(|band| (band.distance, band.angle) == (distance, angle)) {
                Some(band) => band.needs_sight &= needs_sight,
                None => bands.push(Band { distance, angle, needs_sight }),
            }
        }
        bands
    }

    /// Finds two neighbouring situations between which the chase goes on and off at once.
    pub(super) fn margins(&self) -> Option<Finding> {
        let machine = self.held_brain.machine;
        let situations = &self.situations;
        let cycles_in = |choice: &[usize]| {
            self.cycles.iter().flat_map(|(_, all)| all).any(|index| situations.all[*index].choice == choice)
        };
        let toggles = |memory: &Memory, on: &Situation, off: &Situation| {
            let (mut memory, mut edges) = (*memory, BTreeSet::new());
            for (situation, pursues) in [(on, true), (off, false), (on, true), (off, false)] {
                edges.extend((0..2).flat_map(|_| self.held_brain.think(&situation.senses, &mut memory).switches()));
                if machine.states[memory.state].pursues != pursues {
                    return None;
                }
            }
            edges.iter().any(|edge| gives_up(machine, *edge)).then_some(edges)
        };
        let (mut places, mut at_fault) = (Vec::new(), BTreeSet::new());
        for (index, axis) in situations
            .axes
            .iter()
            .enumerate()
            .filter(|(_, axis)| axis.sense.is_of_player() || axis.sense == Sense::HomeDistance)
        {
            for lower in situations
                .all
                .iter()
                .filter(|lower| lower.choice[index] + 1 < axis.spans.len() && !lower.senses.holds(Sense::WasHit))
            {
                let cut = format!("{}{}", number(axis.spans[lower.choice[index]].1), axis.sense.unit().suffix());
                let place = match axis.sense {
                    Sense::LineOfSight => "the edge of its line of sight".to_owned(),
                    sense => format!("{cut} of {}", spaced(sense.name())),
                };
                let mut choice = lower.choice.clone();
                choice[index] += 1;
                let Some(upper) = situations.situation(choice).filter(|_| !places.contains(&place)) else { continue };
                let either_way = |memory| toggles(memory, lower, &upper).or_else(|| toggles(memory, &upper, lower));
                if let Some(edges) = self
                    .memories
                    .iter()
                    .find_map(either_way)
                    .filter(|_| !cycles_in(&lower.choice) && !cycles_in(&upper.choice))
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
        let HeldBrain { machine, values, .. } = self.held_brain;
        let finding = |(timer, (edge, situation, memory)): (&usize, &(usize, usize, Memory))| {
            let moment = Moment::new(machine, values, self.situations.all[*situation].senses, *memory, DT);
            let message = format!(
                "When {} begins again, the timer {} can be already spent from the last time, so it may leave at once instead of waiting. Nothing resets the timer when {}.",
                machine.state_name(machine.edges[*edge].to),
                machine.slot_name(Slot::Timer(*timer)),
                moment.because_of_edge(*edge),
            );
            Finding::new(Cause::StaleTimer, Severity::Warning, message)
                .about(machine.slot_name(Slot::Timer(*timer)))
                .on_edges(vec![*edge])
        };
        self.stale.iter().map(finding).collect()
    }
}
