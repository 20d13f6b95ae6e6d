//! Writing the text format, afresh or into a file that is there.

use super::read::{directives, read, squeezed};
use super::{DIRECTIVES, KINDS};
use crate::rules::bundled;
use crate::world::stage::{Grid, Knob, Stage};
use glam::Vec2;
use std::fmt::Write;

/// The cell whose corner (`offset` 1) or centre (`offset` 0.5) is nearest.
pub(super) fn nearest_cell(grid: &Grid, point: Vec2, offset: f32) -> Vec2 {
    let last = Vec2::new(grid.width() as f32, grid.height() as f32) - 1.0;
    (grid.in_cells(point) - offset).round().clamp(Vec2::ZERO, last).abs()
}

pub(super) fn kind_of(stage: &Stage, chaser: usize) -> Option<usize> {
    let states = &stage.preset_of(chaser).states;
    KINDS.into_iter().position(|key| bundled::get(key).is_some_and(|preset| preset.states == *states))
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
    for (index, chaser) in stage.chasers.iter().enumerate() {
        let value = |name: &str| stage.value(&Knob::Chaser(index, name.to_owned())).unwrap_or(0.0);
        let kind = kind_of(stage, index).unwrap_or(2) + 1;
        let _ = writeln!(text, "@chaser, {kind}, {}, {}, {}", value("speed"), value("speed_up"), cell(chaser.at, 1.0));
    }
    text
}

/// [`write`] into an existing file, whose comments and floor codes stay. Only lines whose meaning changed are rewritten.
pub fn write_over(old_text: &str, stage: &Stage) -> String {
    let fresh = write(stage);
    let Ok(old) = read("", old_text, &mut Vec::new()) else { return fresh };
    let is_row = |line: &str| !line.starts_with('@');
    let was = write(&old);
    let found = directives(old_text, &mut Vec::new()).unwrap_or_default();
    let mut lines: Vec<Option<String>> = old_text.lines().map(|line| Some(line.to_owned())).collect();
    let after_bush = found.iter().find(|directive| directive.name == "@bush").map_or(0, |bush| bush.line);
    let rows =
        old_text.lines().enumerate().skip(after_bush).filter(|(_, line)| !squeezed(line).replace(',', "").is_empty());
    let rows: Vec<usize> = rows.map(|(index, _)| index).take(old.grid.height()).collect();
    for kind in DIRECTIVES.map(|(name, _)| Some(name)).into_iter().chain([None]) {
        let of_kind = |text: &str| {
            text.lines()
                .filter(|line| kind.map_or(is_row(line), |name| line.starts_with(name)))
                .map(str::to_owned)
                .collect::<Vec<_>>()
        };
        let own = found.iter().filter(|directive| Some(directive.name) == kind).map(|directive| directive.line - 1);
        let places = if kind.is_some() { own.collect() } else { rows.clone() };
        let before = of_kind(&was);
        let mut after = of_kind(&fresh).into_iter();
        for (&place, before) in places.iter().zip(&before) {
            match after.next() {
                Some(line) if line == *before => {}
                Some(line) if kind.is_none() => {
                    lines[place] = lines[place].as_deref().map(|old| with_floor_codes(&line, old))
                }
                line => lines[place] = line,
            }
        }
        match places.last().and_then(|last| lines[*last].as_mut()) {
            Some(last) => last.extend(after.map(|line| format!("\n{line}"))),
            None => lines.extend(after.map(Some)),
        }
    }
    lines.into_iter().flatten().map(|line| line + "\n").collect()
}

/// The game draws other codes as other kinds of floor, so a cell that is still floor keeps its own.
fn with_floor_codes(row: &str, old_row: &str) -> String {
    let old = squeezed(old_row).replace(',', "");
    let code = |at: usize| {
        old.get(at..at + 2).filter(|old| *old != "01" && &row[at..at + 2] == "00").unwrap_or(&row[at..at + 2])
    };
    (0..row.len()).step_by(2).map(code).collect()
}
