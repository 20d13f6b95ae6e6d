//! The report's figures: what was changed, and what was measured.

use super::svg::escaped;
use crate::analysis::balance::batch::{Batch, one_timing};
use crate::analysis::balance::metrics::{Metric, Summary};
use crate::analysis::balance::sweep::Sweep;
use crate::analysis::balance::targets::{Judged, ROUNDS, Want};
use crate::analysis::balance::tune::{Outcome, Tuned};
use crate::rules::Preset;
use crate::support::words::{counted, number, spaced};
use crate::world::notebook::{DIFFICULTIES, Notebook};
use crate::world::sim::Setup;
use crate::world::stage::{Change, Knob, Stage};
use std::sync::Arc;

const MOST_CELLS: usize = 60;

#[derive(Clone)]
pub enum Measurement {
    Batch(Batch),
    Sweep(Sweep),
    /// Under its name.
    Tuning(String, Vec<Want>, Box<Tuned>),
}

/// `text` is escaped here.
pub fn element(tag: &str, text: &str) -> String {
    format!("<{tag}>{}</{}>\n", escaped(text), tag.split(' ').next().unwrap_or(tag))
}

fn table(heads: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
    let heads: String = heads.iter().map(|head| element("th", head)).collect();
    let mut body = String::new();
    for row in rows {
        let cells: String = row.iter().map(|cell| element("td", cell)).collect();
        body += &format!("<tr>{cells}</tr>");
    }
    format!("<table><thead><tr>{heads}</tr></thead><tbody>{body}</tbody></table>\n")
}

pub fn targets(judged: &[Judged], player: &str) -> String {
    let row = |target: &Judged| {
        let verdict = if target.is_met() { "Met" } else { "Missed" };
        vec![target.want.label(), target.want.range(), target.shown(), verdict.to_owned()]
    };
    let method = format!("Over {ROUNDS} rounds, played by: {player}. These figures measure a bot, not people.");
    table(&["Target", "Wanted", "Measured", ""], judged.iter().map(row)) + &element("small", &method)
}

/// Each enemy's values, with those of each difficulty where there are any.
pub fn values(stage: &Stage, notebook: &Notebook) -> String {
    let difficulties: &[&str] = if notebook.difficulties.is_empty() { &[] } else { &DIFFICULTIES };
    let mut rows = Vec::new();
    for (label, knob) in stage.labelled_knobs() {
        let Some((parameter, value)) = stage.parameter(&knob).zip(stage.value(&knob)) else { continue };
        let owner = stage.owner_of(&knob);
        let row = notebook.difficulties.iter().find(|row| row.of == owner && row.name == parameter.name);
        let is_enemys = matches!(&knob, Knob::Chaser(id, name) if stage.preset_of(*id).parameter(name).is_some());
        if is_enemys || row.is_some() {
            let mut cells = vec![label, parameter.unit.show(value)];
            for difficulty in 0..difficulties.len() {
                cells.push(row.map(|row| parameter.unit.show(row.values[difficulty])).unwrap_or_default());
            }
            rows.push(cells);
        }
    }
    table(&[&["Value", "Now"], difficulties].concat(), rows)
}

/// `presets` has what each chaser's is compared with.
pub fn changed(stage: &Stage, original: &Stage, presets: &[Preset]) -> String {
    let changes = stage.changes_from(original, presets).into_iter();
    let rows: Vec<Vec<String>> = changes.map(|Change { whose, what }| vec![whose, what]).collect();
    if rows.is_empty() { element("p", "No value or rule has been changed.") } else { table(&["Whose", "Change"], rows) }
}

/// Since the latest version whose values are not the stage's.
pub fn changed_since_version(stage: &Stage, notebook: &Notebook) -> Option<String> {
    let version = notebook.versions.iter().rfind(|version| !version.on(stage).plays_like(stage))?;
    let old = version.on(stage);
    let presets = old.tuned_presets();
    Some(element("h3", &format!("Since {} ({})", version.name, version.date)) + &changed(stage, &old, &presets))
}

fn interval(metric: Metric, Summary { low, high, .. }: Summary) -> String {
    format!("{} to {}", metric.show(low), metric.show(high))
}

fn batch_section(batch: &Batch, player: &str) -> String {
    let mut rows = Vec::new();
    for metric in Metric::ALL {
        if batch.has_measured(metric) {
            let summary = batch.summary(metric);
            rows.push(vec![metric.label().to_owned(), metric.show(summary.mean), interval(metric, summary)]);
        }
    }
    let rounds = counted(batch.rounds.len(), "round", "rounds");
    element("h3", &format!("{rounds}, played by: {player}")) + &table(&["Measure", "Mean", "95% interval"], rows)
}

fn sweep_section(sweep: &Sweep, player: &str) -> String {
    let names: Vec<String> = sweep.dials.iter().map(|(dial, _)| spaced(&dial.name)).collect();
    let heads: Vec<&str> = names.iter().map(String::as_str).chain(["Caught", "95% interval", "Unseen"]).collect();
    let mut rows = Vec::new();
    for cell in sweep.cells.iter().take(MOST_CELLS) {
        let caught = cell.summary(Metric::Caught);
        let mut row: Vec<String> = cell.values.iter().copied().map(number).collect();
        row.push(Metric::Caught.show(caught.mean));
        row.push(interval(Metric::Caught, caught));
        row.push(Metric::Unseen.show(cell.summary(Metric::Unseen).mean));
        rows.push(row);
    }
    let mut text = element("h3", &format!("A sweep, played by: {player}")) + &table(&heads, rows);
    if sweep.cells.len() > MOST_CELLS {
        text += &element("p", &format!("The first {MOST_CELLS} of {} are shown.", sweep.cells.len()));
    }
    text
}

fn tuning_section(name: &str, wants: &[Want], tuned: &Tuned, untuned: &Stage) -> String {
    let mut story = String::new();
    for want in wants {
        let found = tuned.confirmed.figure(want);
        let mean = want.metric.show(found.mean);
        let interval = interval(want.metric, found);
        story += &format!("The target: {}, {}. Found {mean} ({interval}). ", want.label(), want.range());
    }
    story += match tuned.outcome {
        Outcome::Met => "It is met.",
        Outcome::NotSure => "It is not surely met.",
        Outcome::OutOfReach => "It is out of reach.",
    };
    element("h3", name) + &element("p", &story) + &changed(&tuned.stage, untuned, &untuned.tuned_presets())
}

impl Measurement {
    /// It was measured on `setup`, and `stage` is the one that is reported.
    pub(super) fn section(&self, setup: &Arc<Setup>, stage: &Stage) -> String {
        let player = setup.stage.player.control.label();
        let mut text = match self {
            Self::Batch(batch) => batch_section(batch, player),
            Self::Sweep(sweep) => sweep_section(sweep, player),
            Self::Tuning(name, wants, tuned) => tuning_section(name, wants, tuned, &setup.stage),
        };
        let measured = Stage { seed: stage.seed, ..setup.stage.clone() };
        let is_current = measured.changed_values(stage).is_some_and(|values| values.is_empty());
        let mut warnings = String::new();
        if let Some(warning) = one_timing(setup) {
            warnings += &element(r#"p class="doubt""#, warning);
        }
        if !is_current {
            warnings += &element(r#"p class="doubt""#, "The stage has changed since this was measured.");
        }
        // Under the heading, so that they are read before the figures.
        text.insert_str(text.find('\n').map_or(0, |end| end + 1), &warnings);
        text
    }
}
