//! What the commands print. Results go to standard output, and everything else to standard error.

use crate::analysis::Finding;
use crate::formats::load::Loaded;
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::support::words::{capitalised, number};
use crate::world::stage::Stage;
use serde_json::{Value, json};
use std::io::{ErrorKind, IsTerminal, Write};
use std::sync::{Arc, mpsc};
use std::time::Duration;

/// Prints the JSON if it was asked for, and the text otherwise. A reader that has gone away is no error.
pub fn print(as_json: bool, json: Value, text: String) -> Result<()> {
    let text = if as_json { format!("{json:#}") } else { text };
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("Cannot write the result: {cause}")).cure("Check where the output is sent"))
        }
        _ => Ok(()),
    }
}

pub fn note(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}

pub fn warn(loaded: &Loaded) {
    for warning in &loaded.warnings {
        note(format!("warning: {warning}"));
    }
}

/// With an `f32`'s own digits, which widening it would spoil.
pub fn float(value: f32) -> Value {
    value.to_string().parse::<f64>().map_or(Value::Null, Value::from)
}

pub fn finding_json(finding: &Finding, stage: Option<&Stage>) -> Value {
    json!({
        "kind": finding.cause.kind(),
        "cause": finding.cause.name(),
        "severity": finding.severity.name(),
        "message": *finding.message,
        "chaser": finding.chaser.zip(stage).map(|(chaser, stage)| &stage.chasers[chaser].name),
        "tick": finding.first.map(|(tick, _)| tick),
        "time": finding.first.map(|(_, time)| time),
        "count": finding.count,
        "at": finding.at.map(|at| [float(at.x), float(at.y)]),
    })
}

pub fn finding_text(finding: &Finding, stage: Option<&Stage>) -> String {
    let who = finding
        .chaser
        .zip(stage)
        .map(|(chaser, stage)| format!(", {}", stage.chasers[chaser].name))
        .unwrap_or_default();
    let when = finding.first.map(|(_, time)| format!(", at {} s", number(time as f32))).unwrap_or_default();
    format!(
        "{} ({}){who}{when}: {}\n    {}\n",
        capitalised(finding.severity.name()),
        finding.cause.kind(),
        finding.cause.title(),
        finding.message
    )
}

/// Does long work with a progress bar. Ctrl+C cancels it and keeps what is finished; a second one quits.
pub fn with_progress<T: Send>(threads: Option<u16>, work: impl FnOnce(&Job) -> Result<T> + Send) -> Result<(T, bool)> {
    let job = Arc::new(Job::default());
    let for_handler = job.clone();
    let _ = ctrlc::set_handler(
        move || if for_handler.is_cancelled() { std::process::exit(130) } else { for_handler.cancel() },
    );
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.map_or(0, usize::from)).build();
    let pool =
        pool.map_err(|cause| Error::new(format!("Cannot start threads: {cause}")).cure("Ask for fewer with --jobs"))?;
    let is_terminal = std::io::stderr().is_terminal();
    let (finished, waiting) = mpsc::channel::<()>();
    let result = std::thread::scope(|scope| {
        let job = &job;
        scope.spawn(move || {
            let pause = Duration::from_millis(if is_terminal { 100 } else { 2000 });
            while waiting.recv_timeout(pause) == Err(mpsc::RecvTimeoutError::Timeout) {
                let bar = format!(
                    "[{:<30}] {:3.0}%",
                    "#".repeat((job.share_done() * 30.0) as usize),
                    job.share_done() * 100.0
                );
                let _ = if is_terminal {
                    write!(std::io::stderr(), "\r{bar}")
                } else {
                    writeln!(std::io::stderr(), "{bar}")
                };
            }
            let _ = if is_terminal { write!(std::io::stderr(), "\r{:38}\r", "") } else { Ok(()) };
        });
        let _held_until_the_work_ends = finished;
        pool.install(|| work(job))
    })?;
    if job.is_cancelled() {
        note("Cancelled. What had finished is kept.");
    }
    Ok((result, job.is_cancelled()))
}
