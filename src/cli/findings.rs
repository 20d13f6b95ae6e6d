//! `check` and `fix`.

use super::output::{Status, finding_json, finding_text};
use super::targets::{Subject, Target, set_values, targets_in};
use super::{arguments, output, play};
use crate::analysis::check::Checked;
use crate::analysis::fix::{Cure, FaultyPreset, with_preset};
use crate::analysis::monitor::search;
use crate::analysis::{Finding, check, verify};
use crate::formats::{load, save};
use crate::rules::Preset;
use crate::run::Run;
use crate::support::error::{Error, Result};
use crate::support::inputs::Content;
use crate::support::job::Job;
use crate::support::saving;
use crate::support::words::counted;
use crate::world::sim::Setup;
use crate::world::stage::{ChaserId, Stage};
use serde_json::json;
use std::sync::Arc;

pub fn check(arguments: &arguments::Check) -> Result<Status> {
    // Everything is read first, so that a bad name is refused before any long search.
    let mut targets = Vec::new();
    for name in &arguments.targets {
        targets.extend(targets_in(name, &arguments.changes)?);
    }
    let check_all = |job: &Job| {
        let check = |target: &Target| {
            let checked = match &target.subject {
                Subject::Preset(preset) => check::preset(preset, job),
                Subject::Run(run) => check::stage(run, job),
                Subject::Unread(why) => {
                    Ok(Checked { open: vec![why.clone()], scope: "nothing".to_owned(), ..Checked::default() })
                }
            };
            let mut checked = checked.map_err(|error| error.in_file(&target.name))?;
            checked.open.extend(target.doubts.iter().cloned());
            Ok(checked)
        };
        targets.iter().map(check).collect::<Result<Vec<Checked>>>()
    };
    let (results, was_cancelled) = output::with_progress(None, check_all)?;

    let mut findings = Vec::new();
    let mut scopes = Vec::new();
    let mut text = String::new();
    let mut errors = 0;
    let (mut verdict, mut open) = (verify::Verdict::Proved, Vec::new());
    for (Target { name, subject, .. }, checked) in targets.iter().zip(results) {
        let stage: Option<&Stage> = if let Subject::Run(run) = subject { Some(&run.setup.stage) } else { None };
        let own_errors = checked.findings.iter().filter(|finding| finding.is_error()).count();
        errors += own_errors;
        text += &format!(
            "{name}: {}, {}.\n",
            counted(own_errors, "error", "errors"),
            counted(checked.findings.len() - own_errors, "warning", "warnings")
        );
        for finding in &checked.findings {
            text += &finding_text(finding, stage);
            findings.push(finding_json(finding, stage));
            if let Some(json) = findings.iter_mut().last() {
                json["file"] = json!(name);
            }
        }
        let own = if was_cancelled { checked.verdict().max(verify::Verdict::Unknown) } else { checked.verdict() };
        let meaning = match own {
            verify::Verdict::Proved => check::PROOF.to_owned(),
            verify::Verdict::Found => "The flicker or loop above was played on the real brain.".to_owned(),
            verify::Verdict::Unknown if was_cancelled => "The check was stopped before its end.".to_owned(),
            verify::Verdict::Unknown => checked.open.join(" "),
        };
        text += &format!("Verdict: {}. {meaning}\nChecked: {}.\n\n", own.name(), checked.scope);
        scopes.push(json!({ "file": name, "scope": checked.scope, "verdict": own.name(), "meaning": meaning }));
        verdict = verdict.max(own);
        open.extend(checked.open);
    }
    let json = json!({ "findings": findings, "verdict": verdict.name(), "open": open, "checked": scopes });
    output::print(arguments.output.json, json, text)?;
    let is_too_unsure = arguments.strict && (verdict != verify::Verdict::Proved || !open.is_empty());
    Ok(Status::good_if(errors == 0 && !was_cancelled && !is_too_unsure))
}

pub fn fix(arguments: &arguments::Fix) -> Result<Status> {
    let mut preset = load::preset(&arguments.preset)?;
    set_values(&mut preset, &arguments.set)?;
    let first = ChaserId::new(0);
    let scene = |name: &std::path::PathBuf| {
        let mut stage = play::load_stage(name, &arguments::Changes::default())?.stage;
        if stage.chasers.is_empty() {
            return Err(Error::new("The stage has no chaser to try the preset on")
                .cure("Add one")
                .in_file(name.display()));
        }
        stage.give_preset(first, "the preset to fix", Arc::new(preset.clone()));
        Setup::new(stage).map(Run::new)
    };
    let run = arguments.stage.as_ref().map(scene).transpose()?;
    saving::check(&arguments.out, Content::Preset)?;
    let faulty = FaultyPreset { preset: &preset, scene: run.as_ref().map(|run| (run, first)), also: None };
    // The cures were tried on part of the search, and the first that is written must pass all of it.
    let errors_of = |preset: &Preset, job: &Job| -> Result<Vec<Finding>> {
        let mut findings = check::preset(preset, job)?.findings;
        if let Some(run) = &run {
            let found =
                search::search(&with_preset(run, first, preset)?.setup, first, check::SPOTS, &[], job)?.findings;
            findings.extend(found.into_iter().filter(Finding::is_cycle_error));
        }
        Ok(findings.into_iter().filter(Finding::is_error).collect())
    };
    let find_cures = |job: &Job| {
        let (faults, mut cures) = faulty.cures(job)?;
        let mut others = if faults.is_empty() { errors_of(&preset, job)? } else { Vec::new() };
        let position = arguments.cure.wrapping_sub(1);
        while let Some(cure) = cures.get(position) {
            others = errors_of(&cure.preset, job)?;
            if others.is_empty() {
                break;
            }
            cures.remove(position);
        }
        Ok((faults, cures, others))
    };
    let ((faults, cures, others), was_cancelled) = output::with_progress(None, find_cures)?;
    let chosen = cures.get(arguments.cure.wrapping_sub(1));
    if chosen.is_none() && !cures.is_empty() {
        return Err(Error::new(format!("There is no cure {}", arguments.cure))
            .cure(format!("Choose from 1 to {}", cures.len())));
    }
    let result = chosen.map(|cure| &cure.preset).or(faults.is_empty().then_some(&preset));
    let result = result.filter(|_| others.is_empty() && !was_cancelled);
    if let Some(result) = result {
        output::note_copies([&save::preset(&arguments.out, result, Some(&arguments.preset))?]);
    }

    let mut text: String = faults.iter().take(1).chain(&others).map(|fault| finding_text(fault, None)).collect();
    for (index, cure) in cures.iter().enumerate() {
        let detail = cure.detail.replace('\n', "\n    ");
        text += &format!(
            "Cure {}: {}. {}. Switches go from {} to {}.\n    {detail}\n",
            index + 1,
            cure.title,
            cure.cost,
            cure.switches_before,
            cure.switches_after
        );
    }
    text += &match (result, chosen) {
        (Some(_), Some(_)) => format!("Wrote cure {} to {}.", arguments.cure, arguments.out.display()),
        (Some(_), None) => {
            format!("There is no flicker or loop to cure. Wrote the preset as it is to {}.", arguments.out.display())
        }
        (None, _) if was_cancelled => "The search was stopped, so nothing was written.".to_owned(),
        (None, _) => "No small change passes the check, so nothing was written.".to_owned(),
    };
    let cure = |cure: &Cure| json!({ "title": cure.title, "detail": cure.detail, "cost": cure.cost, "switches_before": cure.switches_before, "switches_after": cure.switches_after });
    let json = json!({
        "findings": faults.iter().chain(&others).map(|fault| finding_json(fault, None)).collect::<Vec<_>>(),
        "cures": cures.iter().map(cure).collect::<Vec<_>>(),
        "written": result.map(|_| arguments.out.display().to_string()),
    });
    output::print(arguments.output.json, json, text).map(|()| Status::good_if(result.is_some()))
}
