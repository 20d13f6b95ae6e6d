//! A level brought into a stage that is there already, whose tuning stays.

use super::build::is_scene;
use super::cast::Placed;
use super::imported::Imported;
use crate::rules::Preset;
use crate::rules::edit::reread;
use crate::rules::source::Source;
use crate::world::stage::{Chaser, Grid, Knob, Stage};
use glam::Vec2;

impl Imported {
    /// The new level with the tuning of `old`, an earlier import of it. Whatever the level does not place stays put.
    pub fn keeping_tuning_of(&self, old: &Stage) -> Stage {
        bring_in(&self.stage, old, &self.placed)
    }

    pub fn note_on_strays(&self, old: &Stage) -> Option<String> {
        note_on_strays(&self.stage, &self.keeping_tuning_of(old)).filter(|_| self.placed.has_own_chasers)
    }
}

fn bring_in(new: &Stage, old: &Stage, placed: &Placed) -> Stage {
    let mut stage = old.clone();
    match &new.source {
        // Its places are the scene's own, whatever the size of its cells.
        Some(source) if is_scene(&source.file) => take_rules(&mut stage, new),
        Some(_) => stage.set_tile_size(new.tile_size()),
        None => stage.set_tile_size(new.grid.cell_size * old.tile_size() / old.grid.cell_size),
    }
    (stage.grid, stage.source) = (new.grid.clone(), new.source.clone());
    if new
        .source
        .as_ref()
        .zip(old.source.as_ref())
        .is_none_or(|(new, old)| new.cast_digest != old.cast_digest || new.file != old.file)
    {
        move_cast(&mut stage, new, placed);
    }
    // A property wins over the tuning only when it is the property that has changed.
    for (name, value) in &placed.values {
        if old.source.as_ref().is_some_and(|source| source.values.get(name) != Some(value)) {
            _ = stage.set_named(name, *value);
        }
    }
    stage.keep_on_map();
    stage
}

/// A scene's enemies follow it. Those that it no longer has go, and the others take their new facing and rules.
fn take_rules(stage: &mut Stage, new: &Stage) {
    let was_placed = |name: &str| {
        let values = stage.source.iter().flat_map(|source| source.values.keys());
        values.into_iter().any(|knob| knob.strip_prefix(name).is_some_and(|rest| rest.starts_with('.')))
    };
    let is_kept =
        |chaser: &&Chaser| new.chasers.iter().any(|placed| placed.name == chaser.name) || !was_placed(&chaser.name);
    stage.chasers = stage.chasers.iter().filter(is_kept).cloned().collect();
    stage.drop_unused_presets();
    for (key, preset) in &new.presets {
        let old = stage.presets.get(key).filter(|old| old.source.is_some());
        if let Some(preset) = old.and_then(|old| reread(old, Preset::clone(preset))) {
            stage.replace_preset(key, preset);
        }
    }
    for placed in &new.chasers {
        let Some(id) = stage.chasers.position(|known| known.name == placed.name) else { continue };
        stage.chasers[id].heading = placed.heading;
        if stage.chasers[id].preset != placed.preset
            && stage.preset_of(id).source.as_ref().is_some_and(Source::is_stand_in)
        {
            stage.give_preset(id, &placed.preset, new.presets[&placed.preset].clone());
        }
    }
    stage.drop_unused_presets();
}

fn move_cast(stage: &mut Stage, new: &Stage, own: &Placed) {
    let takes_chasers = own.has_own_chasers || stage.chasers.is_empty();
    if own.has_own_player {
        stage.player.at = new.player.at;
    }
    if !new.popups.is_empty() {
        stage.popups.clone_from(&new.popups);
    }
    if !new.zones.is_empty() {
        stage.zones.clone_from(&new.zones);
    }
    if !new.goals.is_empty() {
        stage.goals.clone_from(&new.goals);
    }
    for placed in new.chasers.iter().filter(|_| takes_chasers) {
        match stage.chasers.iter_mut().find(|known| known.name == placed.name) {
            Some(known) if placed.route.is_empty() => known.at = placed.at,
            Some(known) => {
                (known.at, known.route) = (placed.at, placed.route.clone());
                known.stops.extend(&placed.stops);
                known.stops.retain(|number, _| *number <= placed.route.len());
            }
            None => {
                stage.chasers.push(placed.clone());
                stage.presets.entry(placed.preset.clone()).or_insert_with(|| new.presets[&placed.preset].clone());
            }
        }
    }
}

/// Nothing tells a chaser that was added here from one that was deleted in the level, so both stay, and are named.
fn note_on_strays(new: &Stage, old: &Stage) -> Option<String> {
    let is_stray = |name: &&str| new.chasers.iter().all(|placed| placed.name != *name);
    let strays: Vec<&str> = old.chasers.iter().map(|chaser| chaser.name.as_str()).filter(is_stray).collect();
    (!strays.is_empty())
        .then(|| format!("Chasers that the level does not have, and that were kept: {}.", strays.join(", ")))
}

/// `new` brought into `old` as a level would be. Its own tuning is taken only where `old` has none, and its
/// expectations are added. Returns the stage, and a sentence for each thing of `new` that was not taken.
pub fn merge_stages(new: &Stage, old: &Stage) -> (Stage, Vec<String>) {
    let mut stage = bring_in(new, old, &Placed { has_own_player: true, has_own_chasers: true, ..Placed::default() });
    let mut notes = Vec::from_iter(note_on_strays(new, old));
    stage.expect.extend(new.expect.iter().filter(|expectation| !old.expect.contains(expectation)).cloned());
    if !new.player.route.is_empty() {
        stage.player.route.clone_from(&new.player.route);
    }
    let blank = Stage::new("", Grid::clone(&new.grid), Vec2::ZERO);
    take_if_untouched(&mut stage.seed, new.seed, blank.seed);
    take_if_untouched(&mut stage.clearance, new.clearance, blank.clearance);
    take_if_untouched(&mut stage.player.control, new.player.control, blank.player.control);
    take_if_untouched(&mut stage.player.heading, new.player.heading, blank.player.heading);
    for (id, chaser) in new.chasers.iter_enumerated() {
        let Some(kept) = stage.chasers.position(|kept| kept.name == chaser.name) else { continue };
        take_if_untouched(&mut stage.chasers[kept].heading, chaser.heading, 0.0);
        if stage.preset_of(kept).bare_rules() != new.preset_of(id).bare_rules() {
            let [own, other] = [stage.preset_of(kept), new.preset_of(id)].map(|preset| &preset.name);
            notes.push(format!("{} keeps the rules that it had ({own}), and not the input's ({other}).", chaser.name));
        }
    }
    let is_tuned =
        |stage: &Stage, knob: &Knob| stage.value(knob) != stage.parameter(knob).map(|parameter| parameter.value);
    let tuned: Vec<Knob> = new.knobs().into_iter().filter(|knob| is_tuned(new, knob)).collect();
    let mut not_taken = Vec::new();
    for (knob, value) in stage.differing_values(new, &tuned) {
        if is_tuned(&stage, &knob) || stage.set(&knob, value).is_err() {
            not_taken.push(format!("{}={value}", stage.knob_name(&knob)));
        }
    }
    if !not_taken.is_empty() {
        notes.push(format!("Values of the input that gave way to it: {}.", not_taken.join(", ")));
    }
    (stage, notes)
}

fn take_if_untouched<T: PartialEq>(own: &mut T, new: T, default: T) {
    if *own == default {
        *own = new;
    }
}
