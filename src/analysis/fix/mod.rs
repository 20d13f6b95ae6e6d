//! The smallest changes that end a flicker or a loop. They are derived from the machine, and each is checked again.

mod rules;
mod values;

use super::monitor::Watch;
use crate::analysis::finding::{Cause, Finding};
use crate::analysis::{probe, verify};
use crate::formats::export;
use crate::rules::brain::{
    Memory, {self},
};
use crate::rules::condition::Slot;
use crate::rules::edit::changes;
use crate::rules::{Machine, Preset, Senses};
use crate::run::Run;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::world::stage::{Knob, PlayerRules};
use rayon::prelude::*;
use rules::Rewriter;
use std::collections::BTreeSet;
use std::sync::Arc;
use values::value_changes;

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
pub struct FaultyPreset<'a> {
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

/// The same run with another preset for one chaser, from its first tick.
pub fn with_preset(run: &Run, chaser: usize, preset: &Preset) -> Result<Run> {
    let (mut stage, mut script) = (run.setup.stage.clone(), run.script.clone());
    stage.give_preset(chaser, "the cured preset", Arc::new(preset.clone()));
    script.edits.retain(|edit| !matches!(edit.knob, Knob::Chaser(edited, _) if edited == chaser));
    Ok(Run { setup: run.setup.varied(stage)?, script, log: run.log.clone() })
}

impl FaultyPreset<'_> {
    fn is_fault(&self, finding: &Finding) -> bool {
        finding.is_cycle_error() || Some(finding.cause) == self.also
    }

    fn radius(&self) -> f32 {
        self.scene.map_or(PlayerRules::default().radius, |(run, _)| run.setup.stage.player.rules.radius)
    }

    fn rules_findings(&self, preset: &Preset) -> Result<Vec<Finding>> {
        Ok(verify::check(&Machine::compile(preset)?, &preset.values(), self.radius()).findings)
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
            let (run, mut watch) = (with_preset(run, chaser, preset)?, Watch::default());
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
        let held = verify::check(&machine, &self.preset.values(), self.radius()).flickers_under;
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
            let detail = changes(self.preset, &candidate.preset).join("\n");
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
            Rewriter { machine: &machine, edges: &edges }.candidates().into_par_iter().filter_map(by_rule).collect();
        Ok(values.into_iter().take(2).map(|(_, cure)| cure).chain(rules).collect())
    }
}
