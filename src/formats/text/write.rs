//! Writing the text format, afresh or into a file that is there.

use super::directives::{DIRECTIVES, KINDS};
use super::read::{directives, read, squeezed};
use super::remarks::remark_on;
use crate::rules::bundled;
use crate::world::stage::{ChaserId, Grid, Knob, Stage};
use glam::Vec2;
use std::fmt::Write;

/// The cell whose corner (`offset` 1) or centre (`offset` 0.5) is nearest.
pub(super) fn nearest_cell(grid: &Grid, point: Vec2, offset: f32) -> Vec2 {
    let last = Vec2::new(grid.width() as f32, grid.height() as f32) - 1.0;
    (grid.in_cells(point) - offset).round().clamp(Vec2::ZERO, last).abs()
}

pub(super) fn kind_of(stage: &Stage, chaser: ChaserId) -> Option<usize> {
    KINDS.into_iter().position(|key| {
        bundled::get(key).is_some_and(|preset| {
            preset.has_states_of(stage.preset_of(chaser))
                && !stage.preset_of(chaser).harmless_touch
                && stage.preset_of(chaser).meters.is_empty()
        })
    })
}

pub fn write(stage: &Stage) -> String {
    let grid = &stage.grid;
    let cell = |point: Vec2, offset: f32| {
        let cell = nearest_cell(grid, point, offset);
        format!("{}, {}", cell.x, cell.y)
    };
    let mut text = format!("@size, {}, {}\n@bush\n", grid.width(), grid.height());
    for row in grid.rows() {
        text.extend(row.iter().map(|cell| if cell.blocks_walking() { "01" } else { "00" }).chain(["\n"]));
    }
    let _ = writeln!(text, "@player, {}", cell(stage.player.at, 1.0));
    text.extend(stage.popups.iter().map(|popup| format!("@popup, {}\n", cell(*popup, 1.0))));
    text.extend(
        stage.goals.iter().map(|goal| format!("@goal, {}, {}, {}\n", cell(goal.at, 0.5), goal.size.x, goal.size.y)),
    );
    for (index, chaser) in stage.chasers.iter_enumerated() {
        let value = |name: &str| stage.value(&Knob::Chaser(index, name.to_owned())).unwrap_or(0.0);
        let kind = kind_of(stage, index).unwrap_or(2) + 1;
        let _ = writeln!(text, "@chaser, {kind}, {}, {}, {}", value("speed"), value("speed_up"), cell(chaser.at, 1.0));
    }
    text
}

/// [`write`] into an existing text, whose comments, remarks and floor codes stay. Only lines whose meaning changed are
/// rewritten. A text that cannot be read gives way to a fresh one.
pub fn write_over(old_text: &str, stage: &Stage) -> String {
    let fresh = write(stage);
    let Ok(old) = read("", old_text, &mut Vec::new()) else { return fresh };
    let was = write(&old);
    let found = directives(old_text, &mut Vec::new()).unwrap_or_default();
    let old_lines: Vec<&str> = old_text.lines().collect();
    // What stands in each old line's place: itself at first, and then nothing, another line, or several.
    let mut lines: Vec<Vec<String>> = old_lines.iter().map(|line| vec![(*line).to_owned()]).collect();
    let mut appended = Vec::new();

    let after_bush = found.iter().find(|directive| directive.name == "@bush").map_or(0, |bush| bush.line);
    let rows = (after_bush..old_lines.len()).filter(|place| !squeezed(old_lines[*place]).replace(',', "").is_empty());
    let rows: Vec<usize> = rows.take(old.grid.height()).collect();
    for kind in DIRECTIVES.map(|(name, _)| Some(name)).into_iter().chain([None]) {
        let (before, after) = (lines_of(&was, kind), lines_of(&fresh, kind));
        let own = found.iter().filter(|directive| Some(directive.name) == kind).map(|directive| directive.line - 1);
        let places = if kind.is_some() { own.collect() } else { rows.clone() };
        for place in &places {
            lines[*place].clear();
        }
        let mut last_place = places.first().copied();
        for (position, (line, partner)) in after.iter().zip(partners(&before, &after)).enumerate() {
            // Rows keep their places, however they change.
            let partner = if kind.is_some() { partner } else { Some(position).filter(|row| *row < places.len()) };
            let Some(partner) = partner else {
                last_place.map_or(&mut appended, |place| &mut lines[place]).push((*line).to_owned());
                continue;
            };
            let old_line = old_lines[places[partner]];
            last_place = Some(places[partner]);
            lines[places[partner]].push(match kind {
                _ if before[partner] == *line => old_line.to_owned(),
                None => with_floor_codes(line, old_line) + remark_on(old_line),
                Some(_) => format!("{line}{}", remark_on(old_line)),
            });
        }
    }
    lines.into_iter().flatten().chain(appended).map(|line| line + "\n").collect()
}

/// The lines of one directive, or with none the rows of the map.
fn lines_of<'a>(text: &'a str, directive: Option<&str>) -> Vec<&'a str> {
    text.lines().filter(|line| directive.map_or(!line.starts_with('@'), |name| line.starts_with(name))).collect()
}

/// For each new line, the old one that it is a version of, so that a remark stays with its chaser when another goes.
///
/// Lines that are the same, or chasers that stand in the same place, are paired in order. Between two such pairs, the
/// rest are paired if there are as many old as new.
fn partners(before: &[&str], after: &[&str]) -> Vec<Option<usize>> {
    let is_same = |old: &str, new: &str| {
        old == new || old.starts_with("@chaser") && old.rsplit(',').take(2).eq(new.rsplit(',').take(2))
    };
    let mut partners = Vec::new();
    let mut next_old = 0;
    for position in 0..=after.len() {
        let anchor = match after.get(position) {
            Some(new) => (next_old..before.len()).find(|old| is_same(before[*old], new)),
            None => Some(before.len()),
        };
        let Some(anchor) = anchor else { continue };
        if anchor - next_old == position - partners.len() {
            partners.extend((next_old..anchor).map(Some));
        }
        partners.resize(position, None);
        partners.push(Some(anchor));
        next_old = anchor + 1;
    }
    partners.truncate(after.len());
    partners
}

/// The game draws other codes as other kinds of floor, so a cell that is still floor keeps its own.
fn with_floor_codes(row: &str, old_row: &str) -> String {
    let old = squeezed(old_row).replace(',', "");
    let code = |at: usize| {
        old.get(at..at + 2).filter(|old| *old != "01" && &row[at..at + 2] == "00").unwrap_or(&row[at..at + 2])
    };
    (0..row.len()).step_by(2).map(code).collect()
}
