//! `check` and `fix`.

use super::changes::assignment;
use super::output::{Verdict, finding_json, finding_text};
use super::{arguments, output, play};
use crate::analysis::check;
use crate::analysis::check::Checked;
use crate::analysis::fix::{Cure, FaultyPreset};
use crate::app::open;
use crate::app::open::Opened;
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

pub fn set_values(preset: &mut Preset, assignments: &[String]) -> Result<()> {
    assignments.iter().try_for_each(|text| assignment(text).and_then(|(name, value)| preset.set(name, value)))
}

enum Subject {
    Preset(Box<Preset>),
    Run(Run),
}

pub fn check(arguments: &arguments::Check) -> Result<Verdict> {
    // Everything is read first, so that a bad name is refused before any long search.
    let read = |name: &std::path::PathBuf| match open::open(name)? {
        Opened::Preset(mut preset) => set_values(&mut preset, &arguments.changes.set).map(|()| Subject::Preset(preset)),
        opened => play::run_of(name, opened, &arguments.changes).map(|(run, _)| Subject::Run(run)),
    };
    let subjects: Vec<Subject> = arguments.targets.iter().map(read).collect::<Result<_>>()?;
    let check_all = |job: &Job| {
        let check = |(subject, name): (&Subject, &std::path::PathBuf)| {
            match subject {
                Subject::Preset(preset) => check::preset(preset),
                Subject::Run(run) => check::stage(run, job),
            }
            .map_err(|error| error.in_file(name.display()))
        };
        subjects.iter().zip(&arguments.targets).map(check).collect::<Result<Vec<Checked>>>()
    };
    let (results, was_cancelled) = output::with_progress(None, check_all)?;

    let mut findings = Vec::new();
    let mut scopes = Vec::new();
    let mut text = String::new();
    let mut errors = 0;
    for ((subject, name), checked) in subjects.iter().zip(&arguments.targets).zip(results) {
        let name = name.display().to_string();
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
        text += &format!("Checked: {}.\n\n", checked.scope);
        scopes.push(json!({ "file": name, "scope": checked.scope }));
    }
    output::print(arguments.output.json, json!({ "findings": findings, "checked": scopes }), text)?;
    Ok(Verdict::good_if(errors == 0 && !was_cancelled))
}

pub fn fix(arguments: &arguments::Fix) -> Result<Verdict> {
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
    let faults = faulty.faults()?;
    let cures = if faults.is_empty() { Vec::new() } else { output::with_progress(None, |job| faulty.cures(job))?.0 };
    let chosen = cures.get(arguments.cure.wrapping_sub(1));
    if chosen.is_none() && !cures.is_empty() {
        return Err(Error::new(format!("There is no cure {}", arguments.cure))
            .cure(format!("Choose from 1 to {}", cures.len())));
    }
    let result = chosen.map(|cure| &cure.preset).or(faults.is_empty().then_some(&preset));
    let others = result.map(check::preset).transpose()?.map_or(Vec::new(), |checked| checked.findings);
    let others: Vec<_> = others.into_iter().filter(|finding| finding.is_error()).collect();
    let result = result.filter(|_| others.is_empty());
    if let Some(result) = result {
        output::note_copies([&save::preset(&arguments.out, result, Some(&arguments.preset))?]);
    }

    let mut text: String = faults.iter().take(1).chain(&others).map(|fault| finding_text(fault, None)).collect();
    for (index, cure) in cures.iter().enumerate() {
        let detail = cure.detail.replace('\n', "\n    ");
        text += &format!(
            "Cure {}: {}. Switches go from {} to {}.\n    {detail}\n",
            index + 1,
            cure.title,
            cure.switches_before,
            cure.switches_after
        );
    }
    text += &match (result, chosen) {
        (Some(_), Some(_)) => format!("Wrote cure {} to {}.", arguments.cure, arguments.out.display()),
        (Some(_), None) => {
            format!("There is no flicker or loop to cure. Wrote the preset as it is to {}.", arguments.out.display())
        }
        (None, _) => "No small change passes the check, so nothing was written.".to_owned(),
    };
    let cure = |cure: &Cure| json!({ "title": cure.title, "detail": cure.detail, "switches_before": cure.switches_before, "switches_after": cure.switches_after });
    let json = json!({
        "findings": faults.iter().chain(&others).map(|fault| finding_json(fault, None)).collect::<Vec<_>>(),
        "cures": cures.iter().map(cure).collect::<Vec<_>>(),
        "written": result.map(|_| arguments.out.display().to_string()),
    });
    output::print(arguments.output.json, json, text).map(|()| Verdict::good_if(result.is_some()))
}
