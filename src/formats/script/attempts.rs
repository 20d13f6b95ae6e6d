//! Reads an enemy in more than one way, and keeps the best.
//!
//! The first reading takes in all that it can. If that is too much for a preset, or raises questions, a leaner one is
//! tried. If the copy then ignores the player, something that the rest of the game does to it is probably missing, and
//! each likely thing is tried in turn. Whatever is taken on trust in that way is a guess or a question.

use super::emit::print::{Printed, print};
use super::evaluate::inputs::{Approach, Inputs};
use super::evaluate::reading::{Reading, read};
use super::trial::{Life, attacks_player, life_of};
use crate::rules::effect::Kind;
use crate::rules::source::Line;
use crate::support::error::{Error, Result};
use std::collections::BTreeMap;

/// Of fields that may be the player, and of bools that may hold it back.
const MOST_SUSPECTS: usize = 6;

pub struct Attempt {
    pub approach: Approach,
    pub reading: Reading,
    pub printed: Printed,
    pub life: Life,
    /// Whether a mistake in its set-up accounts for any lack of life.
    pub is_shut_off: bool,
}

impl Attempt {
    fn questions(&self) -> usize {
        self.reading.needed.iter().filter(|name| self.reading.draft.names[**name].question.is_some()).count()
    }

    /// A tick box that picks its first state cannot be a switch, since a preset always begins in the same one.
    fn begins_rightly(&self) -> bool {
        self.printed.early_switches.is_empty()
    }

    /// Whether any step moves or attacks, whatever it takes to get there.
    pub fn can_act(&self) -> bool {
        self.reading.draft.does(|kind| matches!(kind, Kind::Walks | Kind::Steers | Kind::Leaps | Kind::Attacks))
    }

    fn can_attack(&self) -> bool {
        self.reading.draft.does(|kind| kind == Kind::Attacks)
    }

    fn measures_player(&self) -> bool {
        self.reading.draft.formulas().any(|formula| formula.has_sense(|sense| sense.shape().is_range()))
    }
}

fn attempt(inputs: &Inputs<'_>, approach: Approach) -> Result<Attempt> {
    let mut inputs = Inputs { approach: approach.clone(), ..*inputs };
    let mut reading = read(&inputs)?;
    inputs.approach.repeated_waits = reading.repeated_waits();
    if !inputs.approach.repeated_waits.is_empty() {
        reading = read(&inputs)?;
    }
    let reading = reading.with_only_used_scripts();
    let (printed, life) = print_and_play(&reading, inputs.scale, true)
        .or_else(|_| print_and_play(&reading, inputs.scale, false))
        .map_err(|error| too_large(&inputs, &reading, error))?;
    Ok(Attempt { approach, reading, printed, life, is_shut_off: false })
}

fn print_and_play(reading: &Reading, scale: f32, has_states: bool) -> Result<(Printed, Life)> {
    let printed = print(&reading.draft, &reading.whole, &reading.needed, &reading.class_name, scale, has_states);
    let life = life_of(&printed.preset)?;
    Ok((printed, life))
}

/// It points at the line that comes to the most steps, which is most often in a loop or a much-called method.
fn too_large(inputs: &Inputs<'_>, reading: &Reading, error: Error) -> Error {
    let mut counts: BTreeMap<Line, usize> = BTreeMap::new();
    for step in reading.draft.steps().into_iter().filter(|step| step.line.0 < reading.scripts.len()) {
        *counts.entry(step.line).or_default() += 1;
    }
    let (file, line) = counts.into_iter().max_by_key(|(_, count)| *count).map_or(reading.class_line, |(line, _)| line);
    let cure = if inputs.is_godot { "Probe the game itself" } else { "Replay a trace of it from the game" };
    let cause = format!(
        "This enemy has more to it than a preset can hold, and this line comes to the most steps. {}",
        error.without_cure()
    );
    Error::new(cause).cure(cure).on_line(line).in_file(reading.scripts[file].path.display())
}

fn full_or_lean(inputs: &Inputs<'_>, approach: Approach) -> Result<Attempt> {
    let full = attempt(inputs, approach.clone());
    let most_questions = if inputs.library.is_loose() { 2 } else { 0 };
    let is_good = |full: &Attempt| full.questions() <= most_questions && full.begins_rightly();
    if full.as_ref().is_ok_and(|full| is_good(full) || full.reading.is_export) {
        return full;
    }
    let lean = attempt(inputs, Approach { is_lean: true, ..approach });
    match (full, lean) {
        (Ok(full), Ok(lean)) if lean.questions() < full.questions() && lean.life >= full.life => Ok(lean),
        (Ok(full), Ok(lean)) if lean.begins_rightly() && !full.begins_rightly() && lean.life >= full.life => Ok(lean),
        (full, lean) => full.or(lean),
    }
}

pub fn best(inputs: &Inputs<'_>) -> Result<Attempt> {
    let first = full_or_lean(inputs, inputs.approach.clone())?;
    if first.reading.is_export {
        return Ok(first);
    }
    let best = if first.life == Life::Reacts { first } else { with_more_on_trust(inputs, first) };
    Ok(with_mistakes_shown(inputs, &best).unwrap_or(best))
}

/// A mask that leaves the player out is right for a ray that looks for walls. It is a mistake if the enemy would come
/// to life, or gain its only attack, with the player in it.
fn with_mistakes_shown(inputs: &Inputs<'_>, best: &Attempt) -> Option<Attempt> {
    let may_lack_attack = best.reading.has_shut_area && !best.can_attack();
    if !best.reading.has_shut_sense || best.life == Life::Reacts && !may_lack_attack {
        return None;
    }
    let mut shown = full_or_lean(inputs, Approach { undoes_mistakes: true, ..best.approach.clone() }).ok()?;
    let mut mistakes = Vec::new();
    for (name, spelt) in &shown.printed.parameters {
        let Some(mistake) = &shown.reading.draft.names[*name].undoes else { continue };
        let undone = shown.printed.preset.with_values(&[(spelt.clone(), 1.0)].into());
        if life_of(&undone).ok()? > best.life || may_lack_attack && attacks_player(&undone).ok()? {
            mistakes.push(mistake.clone());
        }
    }
    shown.is_shut_off = !mistakes.is_empty();
    shown.reading.draft.notes.mistakes.extend(mistakes);
    if shown.is_shut_off || !best.can_act() && shown.can_act() { Some(shown) } else { None }
}

fn with_more_on_trust(inputs: &Inputs<'_>, mut best: Attempt) -> Attempt {
    let mut base = Approach { follows_callers: true, ..inputs.approach.clone() };
    let mut strangers = best.reading.strangers.clone();
    let mut gates = best.reading.gates.clone();
    if let Ok(followed) = full_or_lean(inputs, base.clone())
        && (followed.life > best.life || followed.can_act() && !best.can_act() || followed.reading.gates != gates)
    {
        strangers.clone_from(&followed.reading.strangers);
        gates.clone_from(&followed.reading.gates);
        if followed.life > best.life || !best.can_act() {
            best = followed;
        }
    } else {
        base.follows_callers = false;
    }
    gates.retain(|gate| inputs.library.is_set_somewhere(gate));
    for approach in suspects(&base, &strangers, &gates) {
        if best.life == Life::Reacts {
            break;
        }
        let Ok(mut other) = full_or_lean(inputs, approach.clone()) else { continue };
        let is_convincing = approach.player == base.player || other.measures_player() || inputs.enemy.is_some();
        if other.life > best.life && is_convincing {
            other.reading.strangers.clone_from(&strangers);
            best = other;
        }
    }
    best
}

/// Each takes one stranger for the player, or one gate the other way.
fn suspects(base: &Approach, strangers: &[String], gates: &[String]) -> Vec<Approach> {
    let mut approaches = Vec::new();
    if base.player.is_none() {
        for field in strangers.iter().take(MOST_SUSPECTS) {
            approaches.push(Approach { player: Some(field.clone()), ..base.clone() });
        }
    }
    for gate in gates.iter().take(MOST_SUSPECTS) {
        approaches.push(Approach { flipped: Some(gate.clone()), ..base.clone() });
    }
    approaches
}
