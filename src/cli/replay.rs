//! `replay` and `listen`. Both stream, so their memory does not grow with the trace.

use super::arguments::Changes;
use super::changes::assignment;
use super::output::Status;
use super::play::{load_stage, summary};
use super::{arguments, output};
use crate::analysis::Finding;
use crate::analysis::monitor::Monitor;
use crate::app::open;
use crate::formats::load::Loaded;
use crate::run::link::{Listener, News};
use crate::run::replay::{Compared, Disagreement};
use crate::run::{Observer, replay, roles, trace};
use crate::support::error::{Error, Result};
use crate::support::inputs::Content;
use crate::support::job::Job;
use crate::support::saving;
use crate::support::words::counted;
use crate::world::sim::Setup;
use crate::world::stage::{ChaserId, Knob};
use index_vec::IndexVec;
use serde_json::json;
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

/// A trace to replay, and what is wanted of it.
struct Request<'a> {
    input: &'a Path,
    loaded: Loaded,
    changes: &'a Changes,
    output: Option<&'a Path>,
    is_json: bool,
    /// For a game that was cut off: how many of its ticks are sound.
    ticks: usize,
}

pub fn replay(arguments: &arguments::Replay) -> Result<Status> {
    let loaded = open::stage(&arguments.stage)?;
    output::warn(&loaded);
    let (input, output) = (arguments.input.as_path(), arguments.trace.as_deref());
    Request { input, loaded, changes: &arguments.changes, output, is_json: arguments.output.json, ticks: usize::MAX }
        .play(Vec::new())
}

pub fn listen(arguments: &arguments::Listen) -> Result<Status> {
    let stage = load_stage(&arguments.stage, &arguments.changes)?.stage;
    arguments.trace.as_deref().map_or(Ok(()), |path| saving::check(path, Content::Other))?;
    let listener = Listener::start(arguments.port, Arc::new(|| ()))?;
    output::note(format!("Listening on 127.0.0.1, port {}.", listener.port));
    let (mut game, mut ticks) = (None, 0);
    let job = output::interruptible();
    loop {
        let news = match listener.news.recv_timeout(Duration::from_millis(100)) {
            _ if job.is_cancelled() && ticks == 0 => {
                return Err(
                    Error::new("Listening was stopped before any game had sent a tick").cure("Start the game first")
                );
            }
            _ if job.is_cancelled() => News::HungUp(None),
            Ok(news) => news,
            Err(RecvTimeoutError::Timeout) => continue,
            Err(RecvTimeoutError::Disconnected) => return Err(Error::new("Listening stopped").cure("Try again")),
        };
        match (news, &game) {
            (News::Connected(new), _) => {
                for text in &arguments.changes.set {
                    for knob in stage.knobs_named(assignment(text)?.0)? {
                        if let (Knob::Chaser(chaser, _), Some((key, value))) = (&knob, stage.engine_value(&knob)) {
                            new.set(&stage.chasers[*chaser].name, key, value);
                        }
                    }
                }
                game = Some(new);
            }
            (News::Tick(frame, _), _) => ticks += usize::from(ticks > 0 || !frame.chasers.is_empty()),
            (News::HungUp(fault), Some(game)) => {
                fault.inspect(|fault| output::note(format!("warning: The game was cut off. {fault}")));
                if ticks == 0 {
                    output::note("A game hung up before its first tick. Still listening.");
                    continue;
                }
                drop(listener);
                arguments.trace.as_deref().map_or(Ok(()), |path| game.save(path))?;
                let loaded = open::stage(&arguments.stage)?;
                let (changes, is_json) = (&arguments.changes, arguments.output.json);
                return Request { input: game.path(), loaded, changes, output: None, is_json, ticks }.play(Vec::new());
            }
            (News::HungUp(_), None) => {}
        }
    }
}

impl Request<'_> {
    /// `names` are all of the trace's chasers, once it has turned out that some come late.
    fn play(&self, names: Vec<String>) -> Result<Status> {
        let (mut reader, mut loaded) = (trace::Reader::open(self.input)?, self.loaded.clone());
        (reader.names, reader.ticks_left) = (names, self.ticks);
        let first = replay::first_frame(&mut reader)?;
        let guesses = roles::cast(&mut loaded.stage, &reader.names)?;
        let (mut next, mut compared) = (reader.frame()?, Compared::default());
        self.changes.apply(&mut loaded)?;
        let setup = Setup::new(loaded.stage)?;

        let mut world = replay::spawn(&setup, setup.stage.seed, &first, next.as_ref());
        let mut frame = Some(first);
        let mut monitor = Monitor::default();
        let mut writer = self.output.map(|path| trace::Writer::create(path, &world)).transpose()?;
        let mut disagreements: IndexVec<ChaserId, Option<Disagreement>> = vec![None; world.chasers.len()].into();
        let job = self.output.map(|_| output::interruptible());
        while let Some(current) = frame.filter(|_| !job.is_some_and(Job::is_cancelled)) {
            replay::decide(&mut world, Some(&current));
            monitor.observe(&world);
            compared.add(&current);
            for (index, first) in disagreements.iter_mut_enumerated().filter(|(_, first)| first.is_none()) {
                *first = replay::disagreement(&world, &current, index);
            }
            if let Some(writer) = &mut writer {
                writer.write(&world, current.time, |chaser| current.chasers[chaser.index()].is_some())?;
            }
            if reader.names.len() > world.chasers.len() {
                while reader.frame()?.is_some() {}
                drop(writer);
                return self.play(reader.names);
            }
            replay::advance(&mut world, next.as_ref());
            frame = std::mem::replace(&mut next, reader.frame()?);
        }
        if let (Some(writer), Some(path), Some(job)) = (writer, self.output, job) {
            writer.finish(&output::place_for(path, job))?;
        }

        let mut disagreements: Vec<Disagreement> = disagreements.into_iter().flatten().collect();
        disagreements.sort_by_key(|disagreement| disagreement.tick);

        let all: Vec<Finding> =
            disagreements.iter().map(Finding::from).chain(monitor.findings.iter().cloned()).collect();
        let (chasers, findings, details) = summary(&world, &monitor, &all);
        let verdict = match disagreements.first() {
            Some(first) => {
                format!("The preset disagrees with the trace, first at tick {} ({} s). ", first.tick, first.time)
            }
            None if compared.is_anything() => "The preset agrees with the trace on every tick. ".to_owned(),
            None => String::new(),
        };
        let first = disagreements.first().map(|first| {
        json!({ "tick": first.tick, "time": first.time, "chaser": setup.stage.chasers[first.chaser].name, "message": first.message })
    });
        let json = json!({ "ticks": world.tick, "disagreement": first,
"compared": { "rows": compared.rows, "states": compared.states, "destinations": compared.destinations, "ignored_columns": compared.ignored_columns(&setup), "missing_columns": compared.missing_columns(&setup) },
"guesses": guesses, "chasers": chasers, "findings": findings });
        let guesses: String = guesses.iter().map(|guess| format!("{guess}\n")).collect();
        let text = format!(
            "Replayed {}. {verdict}{}\n{guesses}{details}",
            counted(world.tick as usize, "tick", "ticks"),
            compared.describe(&setup)
        );
        output::print(self.is_json, json, text).map(|()| Status::Good)
    }
}
