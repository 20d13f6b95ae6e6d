//! Tries the changes that `rules::edit::cures` proposes, and keeps those that work.
//!
//! Each is first put to the rule check, which is quick, and then played on open ground and in the run that showed the
//! fault. It must end the fault, bring no new one, and leave a chaser that still chases.

use crate::analysis::finding::{Cause, Finding};
use crate::analysis::monitor::{Monitor, search};
use crate::analysis::verify;
use crate::rules::condition::Slot;
use crate::rules::edit::changes;
use crate::rules::edit::cures::{Candidate, Rewriter, value_changes};
use crate::rules::{EdgeId, Machine, ParameterId, Preset, Senses, brain};
use crate::run::Run;
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::pool;
use crate::world::stage::{ChaserId, Knob, PlayerRules};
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
pub struct FaultyPreset<'a> {
    pub preset: &'a Preset,
    /// The run, and which of its chasers has the preset.
    pub scene: Option<(&'a Run, ChaserId)>,
    /// A warning to be rid of, besides every flicker and loop.
    pub also: Option<Cause>,
}

struct Examination {
    findings: Vec<Finding>,
    switches: usize,
}

/// The same run with another preset for one chaser, from its first tick.
pub fn with_preset(run: &Run, chaser: ChaserId, preset: &Preset) -> Result<Run> {
    let (mut stage, mut script) = (run.setup.stage.clone(), run.script.clone());
    stage.give_preset(chaser, "the cured preset", Arc::new(preset.clone()));
    script.bot_keys = Default::default();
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

    fn rules_findings(&self, preset: &Preset, job: &Job) -> Result<Vec<Finding>> {
        Ok(verify::check(&Machine::compile(preset)?, &preset.values(), self.radius(), job).findings)
    }

    /// `held` are senses that make the faulty preset flicker. With no scene, ten seconds of them count too.
    fn examine(&self, preset: &Preset, held: Option<Senses>, job: &Job) -> Result<Examination> {
        let mut findings = self.rules_findings(preset, job)?;
        let (in_the_open, mut switches) = search::try_in_the_open(preset)?;
        findings.extend(in_the_open);
        if let Some(mut senses) = held {
            let machine = Machine::compile(preset)?;
            let values = preset.values();
            let mut memory = brain::start(&machine, &values, &mut senses, &mut ());
            for _ in 0..600 {
                switches += brain::tick(&machine, &values, &mut senses, &mut memory, 1.0 / 60.0, &mut ()).len();
            }
        }
        if let Some((run, chaser)) = self.scene {
            let (run, mut monitor) = (with_preset(run, chaser, preset)?, Monitor::default());
            run.play(run.start(), &mut monitor);
            switches = monitor.switches(chaser);
            findings.extend(
                monitor
                    .findings
                    .into_iter()
                    .filter(|finding| finding.chaser == Some(chaser) && finding.cause.is_cycle()),
            );
        }
        Ok(Examination { findings, switches })
    }

    /// The faults that cures must remove.
    pub fn faults(&self) -> Result<Vec<Finding>> {
        Ok(self
            .examine(self.preset, None, &Job::default())?
            .findings
            .into_iter()
            .filter(|finding| self.is_fault(finding))
            .collect())
    }

    /// Best first: a changed value before a changed rule, and a small change before a large one.
    pub fn cures(&self, job: &Job) -> Result<Vec<Cure>> {
        let machine = Machine::compile(self.preset)?;
        let held = verify::check(&machine, &self.preset.values(), self.radius(), job).flickers_under;
        let judge = Judge { faulty: self, before: self.examine(self.preset, held, job)?, held, job };
        let faults = judge.before.findings.iter().filter(|finding| self.is_fault(finding));
        let edges: BTreeSet<EdgeId> = faults.flat_map(|finding| finding.edges.clone()).collect();

        let slots = edges.iter().flat_map(|edge| machine.slots_within(&machine.edges[*edge].when));
        let parameters = Vec::from_iter(slots.filter_map(Slot::parameter).collect::<BTreeSet<_>>());
        let mut by_value: Vec<(f32, Cure)> =
            pool::map(parameters.len(), |index| judge.best_value(parameters[index])).into_iter().flatten().collect();
        by_value.sort_by(|a, b| a.0.total_cmp(&b.0));

        let ideas = Rewriter { machine: &machine, edges: &edges }.candidates();
        let by_rule = pool::map(ideas.len(), |index| {
            ideas[index]
                .iter()
                .filter(|candidate| judge.rules_pass(&candidate.preset))
                .find_map(|candidate| judge.confirm(candidate, true))
        });
        Ok(by_value.into_iter().take(2).map(|(_, cure)| cure).chain(by_rule.into_iter().flatten()).collect())
    }
}

/// Holds candidates up against the faulty preset.
struct Judge<'a> {
    faulty: &'a FaultyPreset<'a>,
    before: Examination,
    held: Option<Senses>,
    job: &'a Job,
}

impl Judge<'_> {
    /// A warning that was there already may stay.
    fn is_old(&self, finding: &Finding) -> bool {
        !self.faulty.is_fault(finding) && self.before.findings.iter().any(|old| old.cause == finding.cause)
    }

    /// Nothing new may come to light but a lack of margin, which a flicker hides.
    fn is_bearable(&self, finding: &Finding) -> bool {
        self.is_old(finding) || finding.cause == Cause::NoMargin && !self.faulty.is_fault(finding)
    }

    fn all_rules_findings(&self, preset: &Preset, test: fn(&Self, &Finding) -> bool) -> bool {
        let Ok(findings) = self.faulty.rules_findings(preset, self.job) else { return false };
        !self.job.is_cancelled() && findings.iter().all(|finding| test(self, finding))
    }

    fn rules_pass(&self, preset: &Preset) -> bool {
        !self.job.is_cancelled() && self.all_rules_findings(preset, Self::is_bearable)
    }

    /// The nearest value of one parameter that cures it, with the size of that change.
    fn best_value(&self, parameter: ParameterId) -> Option<(f32, Cure)> {
        let passing = value_changes(self.faulty.preset, parameter).filter(|change| {
            self.rules_pass(&change.candidate.preset) && self.all_rules_findings(&change.one_step_short, Self::is_old)
        });
        // Each full examination plays several rounds, so try further and further out.
        let spread = passing.enumerate().filter(|(count, _)| (count + 1).is_power_of_two());
        spread.take(5).find_map(|(_, change)| Some((change.size, self.confirm(&change.candidate, false)?)))
    }

    fn confirm(&self, Candidate { title, preset }: &Candidate, changes_rules: bool) -> Option<Cure> {
        let after = self.faulty.examine(preset, self.held, self.job).ok()?;
        if self.job.is_cancelled() || !after.findings.iter().all(|finding| self.is_bearable(finding)) {
            return None;
        }
        // A chaser that no longer chases at all is no cure.
        let still_chases = after.switches > 0
            || self.before.switches == 0
            || self.faulty.scene.is_some() && search::try_in_the_open(preset).is_ok_and(|(_, switches)| switches > 0);
        still_chases.then(|| Cure {
            title: title.clone(),
            detail: changes(self.faulty.preset, preset).join("\n"),
            preset: preset.clone(),
            changes_rules,
            switches_before: self.before.switches,
            switches_after: after.switches,
        })
    }
}
