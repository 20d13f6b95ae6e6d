//! The herding game's own stage format: one `@directive` a line.

use super::validate::too_many_chasers;
use super::{Cell, Chaser, Control, Goal, Grid, Knob, PlayerRules, RoundRules, Stage};
use crate::preset::bundled;
use crate::support::error::{Error, Result, unknown};
use crate::support::text::narrow;
use crate::support::{limits, words};
use glam::Vec2;
use std::fmt::Write;
use std::sync::Arc;

const DIRECTIVES: [(&str, &[&str]); 6] = [
    ("@size", &["width", "height"]),
    ("@bush", &[]),
    ("@player", &["x", "y"]),
    ("@popup", &["x", "y"]),
    ("@goal", &["x", "y", "width", "depth"]),
    ("@chaser", &["kind", "speed", "speed_up", "x", "y"]),
];
/// The presets of kinds 1, 2 and any other.
const KINDS: [&str; 3] = ["normal", "anticipater", "wander"];

struct Directive {
    line: usize,
    name: &'static str,
    numbers: Vec<f32>,
}

/// A line without its blanks, or the quotes that a spreadsheet adds.
fn squeezed(line: &str) -> String {
    line.chars().map(narrow).filter(|letter| !letter.is_whitespace() && *letter != '"').collect()
}

pub fn read(name: &str, text: &str, warnings: &mut Vec<Error>) -> Result<Stage> {
    let directives = directives(text, warnings)?;
    let only = |name: &str| {
        let mut found = directives.iter().filter(|directive| directive.name == name);
        match (found.next(), found.next()) {
            (Some(first), Some(second)) => Err(Error::new(format!("{name} was already given on line {}", first.line))
                .cure("Delete one of them")
                .on_line(second.line)),
            (Some(first), None) => Ok(first),
            _ => Err(Error::new(format!("There is no {name} line")).cure("A stage needs @size, @bush and @player")),
        }
    };
    let size = only("@size")?;
    let side = |number: f32| Some(number as usize).filter(|_| number.fract() == 0.0 && number >= 0.0);
    let grid = match (side(size.numbers[0]), side(size.numbers[1])) {
        (Some(width), Some(height)) => Grid::new(width, height),
        _ => Err(Error::new("The size is not a count of cells").cure("Write two whole numbers above 0")),
    };
    let mut grid = grid.map_err(|error| error.on_line(size.line))?;
    read_bushes(text, only("@bush")?.line, &mut grid, warnings)?;
    only("@player")?;

    let mut stage = Stage::new(name, grid, Vec2::ZERO);
    for directive in &directives {
        place(directive, &mut stage).map_err(|error| error.on_line(directive.line))?;
    }
    stage.validate().map(|()| stage)
}

fn directives(text: &str, warnings: &mut Vec<Error>) -> Result<Vec<Directive>> {
    let mut found = Vec::new();
    for (index, line) in text.lines().enumerate().filter(|(_, line)| line.contains(['@', '＠'])) {
        let line_number = index + 1;
        let line = squeezed(line).to_lowercase();
        let mut fields = line.split(',').filter(|field| !field.is_empty());
        let Some(word) = fields.next().filter(|word| word.starts_with('@')) else { continue };
        let runs_on = |name: &str| {
            word.strip_prefix(name)
                .is_some_and(|rest| rest.starts_with(|next: char| next == ';' || next.is_ascii_digit()))
        };
        let Some((name, wanted)) = DIRECTIVES.into_iter().find(|(name, _)| *name == word || runs_on(name)) else {
            if warnings.len() < 20 {
                warnings.push(unknown("directive", word, DIRECTIVES.map(|(name, _)| name)).on_line(line_number));
            }
            continue;
        };
        let numbers = numbers(name, wanted, fields).map_err(|error| error.on_line(line_number))?;
        found.push(Directive { line: line_number, name, numbers });
        if found.len() > 3 * limits::POINTS {
            let cause = format!("The stage has more directives than the limit of {}", 3 * limits::POINTS);
            let error = if name == "@chaser" { too_many_chasers() } else { Error::new(cause).cure("Remove some") };
            return Err(error.on_line(line_number));
        }
    }
    Ok(found)
}

fn numbers<'a>(name: &str, wanted: &[&str], mut fields: impl Iterator<Item = &'a str>) -> Result<Vec<f32>> {
    let shape = format!("Write \"{}\"", [&[name], wanted].concat().join(", "));
    let mut numbers = Vec::new();
    for what in wanted {
        let field = fields.next().ok_or_else(|| Error::new(format!("{name} has no {what}")).cure(&shape))?;
        let number = field.parse::<f32>().ok().filter(|number| number.is_finite());
        let cause = || format!("The {what} of {name} is \"{}\", which is not a usable number", words::shorten(field));
        numbers.push(number.ok_or_else(|| Error::new(cause()).cure(&shape))?);
    }
    // Words after the last field are a remark, but a number there means that the fields have slipped.
    if fields.next().is_some_and(|extra| extra.parse::<f32>().is_ok()) {
        return Err(Error::new(format!("{name} has too many numbers, perhaps from a decimal comma"))
            .cure(format!("{shape}, with a point in decimals: 1.5")));
    }
    Ok(numbers)
}

fn read_bushes(text: &str, bush_line: usize, grid: &mut Grid, warnings: &mut Vec<Error>) -> Result<()> {
    let lines =
        text.lines().enumerate().skip(bush_line).map(|(index, line)| (index + 1, squeezed(line).replace(',', "")));
    let mut rows = lines.filter(|(_, codes)| !codes.is_empty());
    let (width, height) = (grid.width(), grid.height());
    let mut last_line = bush_line;
    for row in 0..height {
        let Some((line, codes)) = rows.next().filter(|(_, codes)| !codes.starts_with('@')) else {
            let cause = format!("The map ends after {row} rows, and @size says {height}");
            return Err(Error::new(cause).cure("Add the missing rows, or correct @size").on_line(last_line));
        };
        if let Some(stray) = codes.chars().find(|letter| !letter.is_ascii_hexdigit()) {
            let cause = format!("Row {} of the map holds \"{stray}\"", row + 1);
            return Err(Error::new(cause).cure("Use two hex digits a cell: 01 for a bush, 00 for floor").on_line(line));
        }
        if codes.len() != 2 * width {
            let length = if codes.len() < 2 * width { "short" } else { "long" };
            let cause = format!(
                "This row is too {length}: it has {} digits, and {width} cells need {}",
                codes.len(),
                2 * width
            );
            return Err(Error::new(cause).cure("Mend the row, or correct @size").on_line(line));
        }
        for (column, _) in codes.as_bytes().chunks(2).enumerate().filter(|(_, code)| code == b"01") {
            grid.set(column as i32, row as i32, Cell::Wall);
        }
        last_line = line;
    }
    if let Some((line, _)) =
        rows.next().filter(|(_, codes)| codes.len() == 2 * width && codes.bytes().all(|digit| digit.is_ascii_digit()))
    {
        let cause = format!("This looks like a row of the map, but @size says {height} rows, so it is left out");
        warnings.push(Error::new(cause).cure("Correct @size if it belongs").on_line(line));
    }
    Ok(())
}

fn place(directive: &Directive, stage: &mut Stage) -> Result<()> {
    let grid = stage.grid.clone();
    let cell = |x: f32, y: f32, offset: f32| {
        let point = grid.point(x + offset, y + offset);
        if x >= 0.0 && y >= 0.0 && grid.contains(point) {
            return Ok(point);
        }
        Err(Error::new(format!("Cell ({x}, {y}) is off the map")).cure(format!(
            "Keep x from 0 to {}, and y from 0 to {}",
            grid.width() - 1,
            grid.height() - 1
        )))
    };
    match (directive.name, directive.numbers.as_slice()) {
        ("@player", &[x, y]) => stage.player.at = cell(x, y, 1.0)?,
        ("@popup", &[x, y]) => stage.popups.push(cell(x, y, 1.0)?),
        ("@goal", &[x, y, width, depth]) if width > 0.0 && depth > 0.0 => {
            stage.goals.push(Goal { at: cell(x, y, 0.5)?, size: Vec2::new(width, depth) });
        }
        ("@goal", _) => return Err(Error::new("The goal has no size").cure("Give it a width and a depth above 0")),
        ("@chaser", &[kind, speed, speed_up, x, y]) => {
            let index = stage.chasers.len();
            if index == limits::CHASERS {
                return Err(too_many_chasers());
            }
            if kind.fract() != 0.0 {
                return Err(Error::new(format!("The chaser's kind is {kind}")).cure("Write a whole number: 1, 2 or 3"));
            }
            let key = KINDS[[1.0, 2.0].iter().position(|known| *known == kind).unwrap_or(2)];
            if !stage.presets.contains_key(key) {
                stage.presets.extend(bundled::get(key).map(|preset| (key.to_owned(), Arc::new(preset))));
            }
            stage.chasers.push(Chaser::new(&format!("chaser{}", index + 1), key, cell(x, y, 1.0)?));
            stage.set(&Knob::Chaser(index, "speed".to_owned()), speed)?;
            stage.set(&Knob::Chaser(index, "speed_up".to_owned()), speed_up)?;
        }
        _ => {}
    }
    Ok(())
}

/// The cell whose corner (`offset` 1) or centre (`offset` 0.5) is nearest.
fn nearest_cell(grid: &Grid, point: Vec2, offset: f32) -> Vec2 {
    let last = Vec2::new(grid.width() as f32, grid.height() as f32) - 1.0;
    (grid.in_cells(point) - offset).round().clamp(Vec2::ZERO, last).abs()
}

fn kind_of(stage: &Stage, chaser: usize) -> Option<usize> {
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

/// What [`write`] cannot hold, a sentence each.
pub fn losses(stage: &Stage) -> Vec<String> {
    let (grid, player) = (&stage.grid, &stage.player);
    let has = |wanted: Cell| grid.rows().flatten().any(|cell| *cell == wanted);
    let is_off =
        |point: Vec2, offset: f32| (nearest_cell(grid, point, offset) + offset).distance(grid.in_cells(point)) > 1e-3;
    let mut spawns =
        stage.chasers.iter().map(|chaser| chaser.at).chain([player.at]).chain(stage.popups.iter().copied());
    let general = [
        (grid.cell_size != 0.5, "Cells become 0.5 m, so the level changes size"),
        (grid.origin != Vec2::ZERO, "The map's top left corner moves to (0, 0)"),
        (stage.clearance != 0.25, "The clearance from walls goes back to 0.25 m"),
        (has(Cell::Fence), "Cells that block walking only become bushes"),
        (has(Cell::Thicket), "Cells that block sight only become floor"),
        (
            spawns.any(|point| is_off(point, 1.0)) || stage.goals.iter().any(|goal| is_off(goal.at, 0.5)),
            "Places between cells move to the nearest cell",
        ),
        (stage.round != RoundRules::default(), "The round's values go back to the game's"),
        (player.rules != PlayerRules::default(), "The player's values go back to the game's"),
        (
            !player.route.is_empty() || player.control != Control::default(),
            "The player's route and control are left out",
        ),
        (player.heading != 180.0 || stage.chasers.iter().any(|chaser| chaser.heading != 0.0), "Headings are left out"),
        (!stage.expect.is_empty(), "Expectations are left out"),
        (stage.seed != 1, "The seed is left out"),
        (
            stage.chasers.iter().enumerate().any(|(index, chaser)| chaser.name != format!("chaser{}", index + 1)),
            "Chasers' names become chaser1, chaser2 and so on",
        ),
    ];
    let mut losses: Vec<String> =
        general.into_iter().filter(|(applies, _)| *applies).map(|(_, loss)| loss.to_owned()).collect();
    for (index, chaser) in stage.chasers.iter().enumerate() {
        if !chaser.route.is_empty() && chaser.route != stage.popups {
            losses.push(format!("{} loses its own route and patrols the pop-up points", chaser.name));
        }
        let Some(original) = kind_of(stage, index).and_then(|kind| bundled::get(KINDS[kind])) else {
            losses.push(format!(
                "{} becomes a Wander, since the game has no {}",
                chaser.name,
                stage.preset_of(index).name
            ));
            continue;
        };
        let is_lost = |name: &&String| {
            let own = original.params.iter().chain(super::stage_parameters()).find(|own| own.name == **name);
            let value = stage.value(&Knob::Chaser(index, (*name).clone()));
            !matches!(name.as_str(), "speed" | "speed_up") && own.map(|own| own.value) != value
        };
        let lost: Vec<String> =
            stage.parameters_of(index).map(|parameter| &parameter.name).filter(is_lost).cloned().collect();
        if !lost.is_empty() {
            losses.push(format!("{} loses its tuned {}", chaser.name, words::spaced(&lost.join(", "))));
        }
    }
    losses
}
