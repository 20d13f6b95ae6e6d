//! The smallest changes that end a flicker or a loop. They are derived from the machine, and each is checked again.

use super::finding::{Cause, Finding};
use super::job::Job;
use super::leaves::{Leaf, ends_chase, leaves, starts_chase};
use super::watch::Watch;
use super::{probe, statics};
use crate::brain::{self, Memory};
use crate::export;
use crate::preset::condition::{Condition, Slot};
use crate::preset::{Effect, Machine, Parameter, Preset, Sense, Senses, Timer, Transition, quoted};
use crate::run::Run;
use crate::stage::{Knob, PlayerRules};
use crate::support::error::Result;
use crate::support::unit::Unit;
use crate::support::words::{number, spaced, unused_name};
use rayon::prelude::*;
use std::collections::BTreeSet;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Cure {
    pub title: String,
    /// Exactly what changes.
    pub detail: String,
    pub preset: Preset,
    pub changes_rules: bool,
    pub switches_before: usize,
    pub switches_after: usize,
}

/// A preset with a fault, and the run that showed it, if one did.
pub struct Patient<'a> {
    pub preset: &'a Preset,
    /// The run, and which of its chasers has the preset.
    pub scene: Option<(&'a Run, usize)>,
    /// A warning to be rid of, besides every flicker and loop.
    pub also: Option<Cause>,
}

struct Examination {
    findings: Vec<Finding>,
    switches: usize,
}

struct Candidate {
    title: String,
    preset: Preset,
}

impl Patient<'_> {
    fn is_fault(&self, finding: &Finding) -> bool {
        finding.is_cycle_error() || Some(finding.cause) == self.also
    }

    fn radius(&self) -> f32 {
        self.scene.map_or(PlayerRules::default().radius, |(run, _)| run.setup.stage.player.rules.radius)
    }

    fn rules_findings(&self, preset: &Preset) -> Result<Vec<Finding>> {
        Ok(statics::check(&Machine::compile(preset)?, &preset.values(), self.radius()).findings)
    }

    /// `held` are senses that make the faulty preset flicker. With no scene, ten seconds of them count too.
    fn examine(&self, preset: &Preset, held: Option<Senses>) -> Result<Examination> {
        let mut findings = self.rules_findings(preset)?;
        let (in_the_open, mut switches) = probe::try_in_the_open(preset)?;
        findings.extend(in_the_open);
        if let Some(senses) = held {
            let machine = Machine::compile(preset)?;
            let values = preset.values();
            let mut memory = Memory::at_start(&machine);
            switches += (0..600)
                .flat_map(|_| brain::think(&machine, &values, &senses, &mut memory, 1.0 / 60.0).switches())
                .count();
        }
        if let Some((run, chaser)) = self.scene {
            let mut stage = run.setup.stage.clone();
            let mut script = run.script.clone();
            stage.give_preset(chaser, "the cured preset", Arc::new(preset.clone()));
            script.edits.retain(|edit| !matches!(edit.knob, Knob::Chaser(edited, _) if edited == chaser));
            let run = Run { setup: run.setup.varied(stage)?, script, log: run.log.clone() };
            let mut watch = Watch::default();
            run.play(run.start(), &mut watch);
            switches = watch.switches(chaser);
            findings.extend(
                watch.findings.into_iter().filter(|finding| finding.chaser == Some(chaser) && finding.cause.is_cycle()),
            );
        }
        Ok(Examination { findings, switches })
    }

    /// The faults that cures must remove.
    pub fn faults(&self) -> Result<Vec<Finding>> {
        Ok(self.examine(self.preset, None)?.findings.into_iter().filter(|finding| self.is_fault(finding)).collect())
    }

    /// Best first: a changed value before a changed rule, and a small change before a large one.
    pub fn cures(&self, job: &Job) -> Result<Vec<Cure>> {
        let machine = Machine::compile(self.preset)?;
        let held = statics::check(&machine, &self.preset.values(), self.radius()).flickers_under;
        let before = self.examine(self.preset, held)?;
        let edges: BTreeSet<usize> = before
            .findings
            .iter()
            .filter(|finding| self.is_fault(finding))
            .flat_map(|finding| finding.edges.clone())
            .collect();
        // A cure may leave a warning that was there already, and must bring nothing new.
        // Only a lack of margin, which a flicker hides, may come to light.
        let is_bearable =
            |cause: Cause| cause == Cause::NoMargin || before.findings.iter().any(|old| old.cause == cause);
        let is_clean =
            |findings: &[Finding]| findings.iter().all(|finding| !self.is_fault(finding) && is_bearable(finding.cause));
        let rules_pass = |preset: &Preset| {
            !job.is_cancelled() && self.rules_findings(preset).is_ok_and(|findings| is_clean(&findings))
        };
        let has_margin = |preset: &Preset| {
            let is_old = |finding: &Finding| {
                !self.is_fault(finding) && before.findings.iter().any(|old| old.cause == finding.cause)
            };
            self.rules_findings(preset).is_ok_and(|findings| findings.iter().all(is_old))
        };
        let confirm = |candidate: Candidate, changes_rules: bool| {
            let after = self.examine(&candidate.preset, held).ok().filter(|after| is_clean(&after.findings))?;
            let detail = export::changes(self.preset, &candidate.preset).join("\n");
            // A chaser that no longer chases at all is no cure.
            (after.switches > 0
                || before.switches == 0
                || self.scene.is_some() && probe::try_in_the_open(&candidate.preset).is_ok_and(|open| open.1 > 0))
            .then_some(Cure {
                title: candidate.title,
                detail,
                preset: candidate.preset,
                changes_rules,
                switches_before: before.switches,
                switches_after: after.switches,
            })
        };

        let slots = edges.iter().flat_map(|edge| machine.slots_within(&machine.edges[*edge].when));
        let parameters: BTreeSet<usize> =
            slots.filter_map(|slot| if let Slot::Parameter(index) = slot { Some(index) } else { None }).collect();
        let by_value = |index: usize| {
            let tries = value_changes(self.preset, index)
                .filter(|(_, roomy, bare)| rules_pass(&roomy.preset) && has_margin(bare));
            // Each full examination plays several rounds, so try further and further out.
            let spread = tries.enumerate().filter(|(count, _)| (count + 1).is_power_of_two());
            spread.take(5).find_map(|(_, (size, candidate, _))| Some((size, confirm(candidate, false)?)))
        };
        let mut values: Vec<(f32, Cure)> = parameters.into_par_iter().filter_map(by_value).collect();
        values.sort_by(|a, b| a.0.total_cmp(&b.0));

        let by_rule = |variants: Vec<Candidate>| {
            variants
                .into_iter()
                .filter(|candidate| rules_pass(&candidate.preset))
                .find_map(|candidate| confirm(candidate, true))
        };
        let rules: Vec<Cure> =
            Surgeon { machine: &machine, edges: &edges }.candidates().into_par_iter().filter_map(by_rule).collect();
        Ok(values.into_iter().take(2).map(|(_, cure)| cure).chain(rules).collect())
    }
}

/// Round values for one parameter, nearest first: the size of the change, the change, and the same one step short.
/// A cure must pass at both, so that it has a margin.
fn value_changes(preset: &Preset, index: usize) -> impl Iterator<Item = (f32, Candidate, Preset)> {
    let parameter = &preset.params[index];
    let span = (parameter.range.1 - parameter.range.0).max(parameter.value.abs());
    let steps = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 50.0, 100.0, 1000.0];
    let step = steps
        .into_iter()
        .find(|step| *step >= span / 80.0 && (*step >= 1.0 || !parameter.unit.is_whole()))
        .unwrap_or(1e4);
    let with = move |value: f32| {
        let mut preset = preset.clone();
        preset.params[index].value = (value * 100.0).round() / 100.0;
        preset
    };
    (2..=100).flat_map(|count| [count, -count]).filter_map(move |count: i32| {
        let value = ((parameter.value / step).round() + count as f32) * step;
        // Shrinking a sense to almost nothing ends the flicker by ending the chase.
        let is_sensible = parameter.check(value).is_ok()
            && value >= parameter.value * 0.3
            && (parameter.unit != Unit::Degrees || value <= 360.0);
        let verb = if count > 0 { "Raise" } else { "Lower" };
        is_sensible.then(|| {
            let preset = with(value);
            let title =
                format!("{verb} {} to {}", spaced(&parameter.name), parameter.unit.show(preset.params[index].value));
            // Taking a sense away changes the chaser more than widening its leash does.
            let size = (value - parameter.value).abs() / span * if count > 0 { 1.0 } else { 2.0 };
            (size, Candidate { title, preset }, with(value - step * count.signum() as f32))
        })
    })
}

/// Rewrites the rules at fault.
struct Surgeon<'a> {
    machine: &'a Machine,
    edges: &'a BTreeSet<usize>,
}

impl Surgeon<'_> {
    /// Each inner list is one idea, in growing strengths.
    fn candidates(&self) -> Vec<Vec<Candidate>> {
        vec![
            [1.0, 3.0, 6.0].into_iter().filter_map(|metres| self.inside_leash(metres)).collect(),
            self.leave_only_when_lost(),
            [1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 12.0].into_iter().filter_map(|metres| self.margin(metres)).collect(),
            [2.0, 5.0, 10.0].into_iter().filter_map(|seconds| self.lose_timer(seconds)).collect(),
            self.reset_on_entry().into_iter().collect(),
        ]
    }

    /// The transitions that end the chase. In a cycle with no chase, those that lead back to an earlier state.
    fn exits(&self) -> Vec<usize> {
        let of_chase: Vec<usize> = self.edges.iter().copied().filter(|edge| ends_chase(self.machine, *edge)).collect();
        let leads_back = |edge: &usize| self.machine.edges[*edge].to < self.machine.edges[*edge].from;
        if of_chase.is_empty() { self.edges.iter().copied().filter(leads_back).collect() } else { of_chase }
    }

    /// The transitions at fault that lead into the state that `exit` leaves.
    fn entries(&self, exit: usize) -> Vec<usize> {
        let machine = self.machine;
        self.edges
            .iter()
            .copied()
            .filter(|edge| machine.edges[*edge].to == machine.edges[exit].from || starts_chase(machine, *edge))
            .collect()
    }

    fn transition<'p>(&self, preset: &'p mut Preset, edge: usize) -> &'p mut Transition {
        let edge = &self.machine.edges[edge];
        &mut preset.states[edge.from].transitions_mut(edge.phase)[edge.position]
    }

    fn require(&self, preset: &mut Preset, edge: usize, more: &str) {
        let needs_brackets = matches!(self.machine.edges[edge].when, Condition::Any(_));
        let when = &mut self.transition(preset, edge).when;
        *when = if needs_brackets && *when == self.machine.transition(edge).when {
            format!("({when}) and {more}")
        } else {
            format!("{when} and {more}")
        };
    }

    fn negated(&self, condition: &Condition) -> String {
        self.machine.spell(&Condition::Not(Box::new(condition.clone())))
    }

    fn add_parameter(preset: &mut Preset, name: &str, value: f32, unit: Unit, doc: &str) -> String {
        let name = unused_name(name, |name| {
            preset.declares(name) || preset.params.iter().any(|parameter| parameter.engine_key() == name)
        });
        preset.params.push(Parameter::new(&name, value, unit, (0.0, 15.0), doc));
        name
    }

    fn leave_only_when_lost(&self) -> Vec<Candidate> {
        let machine = self.machine;
        let with = |title: &str, keep: &dyn Fn(&Condition) -> bool| {
            let mut preset = machine.preset.clone();
            for exit in self.exits() {
                for entry in self.entries(exit) {
                    let when = &machine.edges[entry].when;
                    let reasons =
                        if let Condition::Any(parts) = when { parts.as_slice() } else { std::slice::from_ref(when) };
                    for reason in reasons.iter().filter(|reason| keep(reason)) {
                        self.require(&mut preset, exit, &self.negated(reason));
                    }
                }
            }
            (preset != machine.preset).then(|| Candidate { title: title.to_owned(), preset })
        };
        let is_sight = |reason: &Condition| machine.slots_within(reason).contains(&Slot::Sense(Sense::Angle));
        [
            with("Give up only when the player is unseen", &is_sight),
            with("Give up only when it would not start again", &|_| true),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// Moves every range in the exits outward.
    fn margin(&self, metres: f32) -> Option<Candidate> {
        let mut preset = self.machine.preset.clone();
        let name = Self::add_parameter(
            &mut preset,
            "leave_margin",
            metres,
            Unit::Metres,
            "How much further the player must get before it gives up",
        );
        let mut is_changed = false;
        for exit in self.exits() {
            let ranges = leaves(self.machine, &self.machine.edges[exit].when);
            let is_outer = |leaf: &&Leaf<'_>| {
                leaf.bound().is_some_and(|bound| bound.is_on_range() && !bound.relation.wants_less())
            };
            let outer = ranges.iter().filter(is_outer).min_by_key(|leaf| leaf.term.is_some());
            let Some((leaf, bound)) = outer.and_then(|leaf| Some((leaf, leaf.bound()?))) else { continue };
            let further =
                format!("{} > {} + {name}", self.machine.slot_name(bound.slot), self.machine.spell_number(bound.limit));
            let spelt = self.machine.spell(leaf.test);
            let when = &mut self.transition(&mut preset, exit).when;
            if leaf.wanted && leaf.term.is_none() && when.contains(&spelt) {
                *when = when.replace(&spelt, &further);
            } else {
                self.require(&mut preset, exit, &further);
            }
            is_changed = true;
        }
        is_changed.then(|| Candidate { title: format!("Give up only {} m further out", number(metres)), preset })
    }

    fn inside_leash(&self, metres: f32) -> Option<Candidate> {
        let machine = self.machine;
        let bounds = self
            .exits()
            .into_iter()
            .flat_map(|exit| leaves(machine, &machine.edges[exit].when))
            .filter_map(|leaf| leaf.bound());
        let leash = bounds.into_iter().find(|bound| bound.slot == Slot::Sense(Sense::HomeDistance))?;
        let mut preset = machine.preset.clone();
        let margin = Self::add_parameter(
            &mut preset,
            "leash_margin",
            metres,
            Unit::Metres,
            "How far inside the leash a player must be to be taken up",
        );
        let inside = format!("{} - {margin}", machine.spell_number(leash.limit));
        for entry in (0..machine.edges.len()).filter(|edge| starts_chase(machine, *edge)) {
            self.require(&mut preset, entry, &format!("player_home_distance < {inside} and home_distance < {inside}"));
        }
        Some(Candidate { title: "Take up only players inside the leash".to_owned(), preset })
    }

    fn lose_timer(&self, seconds: f32) -> Option<Candidate> {
        let (machine, exits) = (self.machine, self.exits());
        let mut preset = machine.preset.clone();
        let time = Self::add_parameter(
            &mut preset,
            "lose_time",
            seconds,
            Unit::Seconds,
            "How long the player must stay lost before it gives up",
        );
        for &exit in &exits {
            let name = unused_name("lost_for", |name| preset.declares(name));
            let reasons: Vec<Condition> =
                self.entries(exit).into_iter().map(|entry| machine.edges[entry].when.clone()).collect();
            let resets = reasons.iter().map(|reason| machine.spell(reason)).collect::<Vec<_>>().join(" or ");
            let during = Some(machine.state_name(machine.edges[exit].from).to_owned());
            preset.timers.push(Timer {
                name: name.clone(),
                during,
                runs: None,
                resets: Some(resets).filter(|resets| !resets.is_empty()),
            });
            self.require(&mut preset, exit, &format!("{} >= {time}", quoted(&name)));
            for entry in (0..machine.edges.len()).filter(|edge| machine.edges[*edge].to == machine.edges[exit].from) {
                self.transition(&mut preset, entry).then.push(Effect::Reset(name.clone()));
            }
        }
        (!exits.is_empty()).then(|| Candidate {
            title: format!("Keep chasing for {} s after losing the player", number(seconds)),
            preset,
        })
    }

    fn reset_on_entry(&self) -> Option<Candidate> {
        let machine = self.machine;
        let mut preset = self.machine.preset.clone();
        for (index, edge) in machine.edges.iter().enumerate() {
            let is_at_fault = self.edges.iter().any(|faulty| machine.edges[*faulty].to == edge.to);
            for (timer, _) in machine
                .preset
                .timers
                .iter()
                .zip(&machine.clocks)
                .filter(|(_, clock)| is_at_fault && clock.during == Some(edge.to))
            {
                let reset = Effect::Reset(timer.name.clone());
                let then = &mut self.transition(&mut preset, index).then;
                if !then.contains(&reset) {
                    then.push(reset);
                }
            }
        }
        (preset != machine.preset).then(|| Candidate { title: "Reset the timer on entry".to_owned(), preset })
    }
}
