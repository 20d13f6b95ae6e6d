//! `run` and `replay`. Both stream, so their memory does not grow with the round.

use super::Verdict;
use super::arguments::{
    Changes, {self},
};
use super::output::{
    finding_json, finding_text, {self},
};
use crate::analysis::Finding;
use crate::analysis::monitor::Watch;
use crate::app::open::{
    Opened, {self},
};
use crate::formats::load::Loaded;
use crate::run::recording::Recording;
use crate::run::replay::{
    Disagreement, {self},
};
use crate::run::{Observer, Run, trace};
use crate::support::error::Result;
use crate::support::files;
use crate::support::words::{counted, number};
use crate::world::sim::{Event, Setup, World};
use crate::world::stage::Chaser;
use serde_json::{Value, json};
use std::path::Path;

pub fn load_stage(name: &Path, changes: &Changes) -> Result<Loaded> {
    prepare(open::as_stage(name, open::open(name)?)?, changes)
}

fn prepare(mut loaded: Loaded, changes: &Changes) -> Result<Loaded> {
    output::warn(&loaded);
    changes.apply(&mut loaded).map(|()| loaded)
}

/// The run in a stage or recording. The recording comes too, unless the changes make it another run.
pub fn run_of(name: &Path, opened: Opened, changes: &Changes) -> Result<(Run, Option<Recording>)> {
    let recording = if let Opened::Recording(recording) = &opened { Some(Recording::clone(recording)) } else { None };
    let mut run = Run::new(Setup::new(prepare(open::as_stage(name, opened)?, changes)?.stage)?);
    run.script = recording.as_ref().map(|recording| recording.run.script.clone()).unwrap_or_default();
    Ok((run, recording.filter(|_| *changes == Changes::default())))
}

fn summary(world: &World, watch: &Watch, findings: &[Finding]) -> (Value, Value, String) {
    let stage = &world.setup.stage;
    let chaser = |(index, chaser): (usize, &Chaser)| {
        let state = world.setup.machines[index].state_name(world.chasers[index].memory.state);
        json!({ "name": chaser.name, "switches": watch.switches(index), "state": state })
    };
    let lines = stage.chasers.iter().enumerate().map(|(index, chaser)| {
        format!("  {}: {}\n", chaser.name, counted(watch.switches(index), "switch", "switches"))
    });
    let text = lines.chain(findings.iter().map(|finding| finding_text(finding, Some(stage)))).collect();
    (
        stage.chasers.iter().enumerate().map(chaser).collect(),
        findings.iter().map(|finding| finding_json(finding, Some(stage))).collect(),
        text,
    )
}

pub fn run(arguments: &arguments::Run) -> Result<Verdict> {
    let (run, recording) = run_of(&arguments.stage, open::open(&arguments.stage)?, &arguments.changes)?;
    let mut world = run.start();
    let mut watch = Watch::default();
    let mut checks = Vec::new();
    let mut writer = arguments.trace.as_deref().map(|path| trace::Writer::create(path, &world)).transpose()?;
    let (mut parted_at, mut first_touch) = (None, None);
    loop {
        watch.observe(&world);
        checks.extend(arguments.record.is_some().then_some(world.digest.0 as u8));
        parted_at = parted_at.or(recording.as_ref().filter(|recording| !recording.matches(&world)).map(|_| world.tick));
        first_touch =
            first_touch.or(world.events.iter().any(|event| matches!(event, Event::Touch { .. })).then_some(world.time));
        if let Some(writer) = &mut writer {
            writer.write(&world, world.time, |chaser| !world.chasers[chaser].is_down)?;
        }
        if world.outcome.is_some() || recording.as_ref().is_some_and(|recording| world.tick == recording.last_tick()) {
            break;
        }
        run.step(&mut world);
    }
    writer.map_or(Ok(()), trace::Writer::finish)?;
    if let Some(path) = &arguments.record {
        files::write(path, Recording { run: run.clone(), checks, hash: world.digest.0 }.to_ron())?;
    }

    let hash = format!("{:016x}", world.digest.0);
    let (chasers, findings, details) = summary(&world, &watch, &watch.findings);
    let playback = match (parted_at, &recording) {
        (Some(tick), _) => format!("The playback stopped matching the recording at tick {tick}.\n"),
        (None, Some(_)) => "The playback matches the recording on every tick.\n".to_owned(),
        (None, None) => String::new(),
    };
    if parted_at.is_some() {
        output::note(format!("warning: {}: {}", arguments.stage.display(), playback.trim_end()));
    }
    let text = format!(
        "{} after {} s. Score {}. Hash {hash}.\n{playback}{details}",
        world.describe_outcome(),
        number(world.time as f32),
        world.score
    );
    let json = json!({
        "score": world.score,
        "caught_at": world.outcome.is_some_and(|outcome| outcome.is_loss()).then_some(world.time),
        "first_touch_at": first_touch,
        "seconds": world.time,
        "ticks": world.tick,
        "hash": hash,
        "stopped_matching_at": parted_at,
        "chasers": chasers,
        "findings": findings,
    });
    output::print(arguments.output.json, json, text).map(|()| Verdict::Good)
}

pub fn replay(arguments: &arguments::Replay) -> Result<Verdict> {
    let mut loaded = open::as_stage(&arguments.stage, open::open(&arguments.stage)?)?;
    let mut reader = trace::Reader::open(&arguments.input)?;
    let mut frame = Some(replay::first_frame(&mut reader)?);
    let mut next = reader.frame()?;
    replay::cast(&mut loaded.stage, &reader.names)?;
    let setup = Setup::new(prepare(loaded, &arguments.changes)?.stage)?;

    let Some(first) = &frame else { return Ok(Verdict::Good) };
    let mut world = replay::spawn(&setup, setup.stage.seed, first, next.as_ref());
    let mut watch = Watch::default();
    let mut writer = arguments.trace.as_deref().map(|path| trace::Writer::create(path, &world)).transpose()?;
    let mut disagreements: Vec<Option<Disagreement>> = vec![None; world.chasers.len()];
    let mut has_decisions = false;
    while let Some(current) = frame {
        replay::decide(&mut world, Some(&current));
        watch.observe(&world);
        has_decisions |= current.chasers.iter().flatten().any(|row| row.state.is_some() || row.destination.is_some());
        for (index, first) in disagreements.iter_mut().enumerate().filter(|(_, first)| first.is_none()) {
            *first = replay::disagreement(&world, &current, index);
        }
        if let Some(writer) = &mut writer {
            writer.write(&world, current.time, |chaser| current.chasers[chaser].is_some())?;
        }
        replay::advance(&mut world, next.as_ref());
        frame = std::mem::replace(&mut next, reader.frame()?);
    }
    writer.map_or(Ok(()), trace::Writer::finish)?;

    let mut disagreements: Vec<Disagreement> = disagreements.into_iter().flatten().collect();
    disagreements.sort_by_key(|disagreement| disagreement.tick);

    let all: Vec<Finding> = disagreements.iter().map(Finding::from).chain(watch.findings.iter().cloned()).collect();
    let (chasers, findings, details) = summary(&world, &watch, &all);
    let verdict = match disagreements.first() {
        Some(first) => format!("The preset disagrees with the trace, first at tick {} ({} s).", first.tick, first.time),
        None if has_decisions => "The preset agrees with the trace on every tick.".to_owned(),
        None => "The trace holds no decisions to compare with.".to_owned(),
    };
    let first = disagreements.first().map(|first| {
        json!({ "tick": first.tick, "time": first.time, "chaser": setup.stage.chasers[first.chaser].name, "message": first.message })
    });
    let json = json!({ "ticks": world.tick, "disagreement": first, "chasers": chasers, "findings": findings });
    let text = format!("Replayed {}. {verdict}\n{details}", counted(world.tick as usize, "tick", "ticks"));
    output::print(arguments.output.json, json, text).map(|()| Verdict::Good)
}
