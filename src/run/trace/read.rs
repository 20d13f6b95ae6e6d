//! Reads a trace, a tick at a time.

use super::lines::{Lines, split};
use super::{COLUMNS, Frame, Row, WRITTEN_COLUMNS};
use crate::support::error::{Error, Result};
use crate::support::files::{self};
use crate::support::text::narrowed;
use crate::support::{limits, words};
use crate::world::sim::Pose;
use glam::Vec2;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

const REQUIRED_COLUMNS: usize = 6;

pub struct Reader {
    file: String,
    lines: Lines,
    separator: char,
    /// Where each of [`COLUMNS`] is.
    positions: [Option<usize>; COLUMNS.len()],
    /// The header's fields without any empty ones at its end, and with them.
    width: usize,
    header_fields: usize,
    /// The chasers of the first tick.
    pub names: Vec<String>,
    states: Vec<Arc<str>>,
    /// The first row of the next tick, with its time and agent.
    waiting: Option<(f64, String, Row)>,
    is_first_tick: bool,
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(&path.display().to_string(), files::open(path, limits::TRACE_BYTES)?.take(limits::TRACE_BYTES))
    }

    pub fn new(file: &str, source: impl Read + 'static) -> Result<Self> {
        let mut reader = Self {
            file: file.to_owned(),
            lines: Lines::new(source).map_err(|cause| files::cannot("read", Path::new(file), &cause))?,
            separator: ',',
            positions: [None; COLUMNS.len()],
            width: 0,
            header_fields: 0,
            names: Vec::new(),
            states: Vec::new(),
            waiting: None,
            is_first_tick: true,
        };
        reader.read_header().map_err(|error| reader.here(error))?;
        reader.waiting = reader.row().map_err(|error| reader.here(error))?;
        Ok(reader)
    }

    pub fn here(&self, error: Error) -> Error {
        error.in_file(&self.file).on_line(self.lines.count.max(1))
    }

    fn read_header(&mut self) -> Result<()> {
        // Past any title lines.
        while let Some(line) = self.lines.next_line()?.filter(|_| self.lines.count <= 100) {
            for separator in [',', ';', '\t'] {
                let names: Vec<String> =
                    split(&line, separator).iter().map(|name| narrowed(name).trim().to_lowercase()).collect();
                let positions = COLUMNS.map(|column| names.iter().position(|name| name == column));
                if positions.iter().flatten().count() < 3 {
                    continue;
                }
                let cure = format!("A trace's header is {}", COLUMNS[..WRITTEN_COLUMNS].join(","));
                if let Some(missing) = positions[..REQUIRED_COLUMNS].iter().position(Option::is_none) {
                    return Err(Error::new(format!("The header has no \"{}\" column", COLUMNS[missing])).cure(cure));
                }
                if let Some(twice) =
                    COLUMNS.iter().find(|column| names.iter().filter(|name| name == column).count() > 1)
                {
                    return Err(Error::new(format!("The header has \"{twice}\" twice")).cure(cure));
                }
                let width = names.iter().rposition(|name| !name.is_empty()).map_or(0, |last| last + 1);
                self.separator = separator;
                self.positions = positions;
                self.width = width;
                self.header_fields = names.len();
                return Ok(());
            }
        }
        Err(Error::new("There is no header")
            .cure(format!("Start with {}", COLUMNS[..WRITTEN_COLUMNS].join(",")))
            .on_line(1))
    }

    fn row(&mut self) -> Result<Option<(f64, String, Row)>> {
        let fields = loop {
            let Some(line) = self.lines.next_line()? else { return Ok(None) };
            let fields = split(&line, self.separator);
            if fields.iter().any(|field| !field.is_empty())
                && !line.trim_start().starts_with("//")
                && !line.trim_start().starts_with("# ")
            {
                break fields;
            }
        };
        // The player's last fields are empty, so in its row a slip shows as a heading under `remaining`.
        let field =
            |column: usize| self.positions[column].and_then(|position| fields.get(position)).map_or("", String::as_str);
        let has_slipped =
            fields.len() > self.header_fields && field(1).eq_ignore_ascii_case("player") && !field(5).is_empty();
        if has_slipped || fields.iter().skip(self.width).any(|field| !field.is_empty()) {
            return Err(Error::new(format!(
                "This row has more fields than the header's {}, perhaps from a decimal comma",
                self.width
            ))
            .cure("Write decimals with a point, or separate the fields with semicolons"));
        }
        let positions = self.positions;
        let text = |column: &str| {
            let position = COLUMNS.iter().position(|known| *known == column).and_then(|index| positions[index]);
            position.and_then(|position| fields.get(position)).map(String::as_str).filter(|text| !text.is_empty())
        };
        let missing = |column: &str| {
            Error::new(format!("This row is short: it has no {column}")).cure("Fill it in, or delete the row")
        };
        let optional = |column: &str| text(column).map(|text| number(column, text)).transpose();
        let required = |column: &str| optional(column)?.ok_or_else(|| missing(column));
        let switch = |column: &str| text(column).map(|text| !matches!(text.to_lowercase().as_str(), "0" | "false"));

        let agent = words::from_spreadsheet_text(text("agent").ok_or_else(|| missing("agent"))?).to_owned();
        let is_player = agent.eq_ignore_ascii_case("player");
        // A logger may leave off empty fields at the end, but a row that stops among its figures was cut.
        let is_cut = |column: &&str| {
            COLUMNS
                .iter()
                .zip(positions)
                .any(|(known, position)| known == column && position.is_some_and(|position| position >= fields.len()))
        };
        if let Some(column) = ["remaining", "state"].into_iter().find(is_cut).filter(|_| !is_player) {
            return Err(missing(column));
        }
        let destination = match (optional("dest_x")?, optional("dest_z")?) {
            (Some(x), Some(z)) => Some(Vec2::new(x as f32, z as f32)).filter(|point| point.is_finite()),
            (None, None) => None,
            (x, _) => return Err(missing(if x.is_none() { "dest_x" } else { "dest_z" })),
        };
        let state = text("state").map(words::from_spreadsheet_text).map(|name| {
            self.states.iter().find(|known| ***known == *name).cloned().unwrap_or_else(|| {
                self.states.truncate(255);
                self.states.push(name.into());
                name.into()
            })
        });
        let row = Row {
            pose: Pose {
                position: Vec2::new(required("x")? as f32, required("z")? as f32),
                heading: required("heading")? as f32,
            },
            remaining: optional("remaining")?.unwrap_or(0.0) as f32,
            path_pending: switch("path_pending"),
            path_partial: switch("path_partial"),
            state,
            destination,
        };
        Ok(Some((required("time")?, if is_player { "player".to_owned() } else { agent }, row)))
    }

    pub fn frame(&mut self) -> Result<Option<Frame>> {
        self.gather().map_err(|error| self.here(error))
    }

    fn gather(&mut self) -> Result<Option<Frame>> {
        let Some((time, ..)) = self.waiting else { return Ok(None) };
        let mut player = None;
        let mut chasers = vec![None; self.names.len()];
        let first_line = self.lines.count;
        while let Some((_, agent, row)) = self.waiting.take_if(|(next, ..)| *next == time) {
            let is_repeat = match self.names.iter().position(|name| *name == agent) {
                _ if agent == "player" => player.replace(row.pose).is_some(),
                Some(index) => chasers[index].replace(row).is_some(),
                None if self.is_first_tick && self.names.len() < limits::CHASERS => {
                    self.names.push(agent.clone());
                    chasers.push(Some(row));
                    false
                }
                None if self.is_first_tick => {
                    return Err(Error::new(format!(
                        "The trace has more chasers than the limit of {}",
                        limits::CHASERS
                    ))
                    .cure("Log fewer"));
                }
                None => {
                    let cause = format!("\"{}\" was not in the first tick", words::shorten(&agent));
                    return Err(
                        Error::new(cause).cure("Check its spelling, or start the trace once every chaser exists")
                    );
                }
            };
            if is_repeat {
                let cause = format!("\"{}\" has two rows for time {time}", words::shorten(&agent));
                return Err(Error::new(cause).cure("Give each chaser its own name, and log the time with more digits"));
            }
            self.waiting = self.row()?;
        }
        if let Some((next, ..)) = self.waiting.as_ref().filter(|(next, ..)| *next < time) {
            return Err(Error::new(format!("The time goes back from {time} to {next}")).cure("Sort the rows by time"));
        }
        self.is_first_tick = false;
        let no_player = || {
            Error::new(format!("Time {time} has no row for \"player\""))
                .cure("Log the player on every tick")
                .on_line(first_line)
        };
        Ok(Some(Frame { time, player: player.ok_or_else(no_player)?, chasers }))
    }
}

/// A comma that survived the split is a decimal comma: the file uses semicolons, or the field was quoted.
fn number(column: &str, text: &str) -> Result<f64> {
    let plain = narrowed(text).replace(',', ".").replace('∞', "inf");
    // Through f32 where that is what was written, since rounding twice can land one step off.
    let value = if column == "time" { plain.parse::<f64>().ok() } else { plain.parse::<f32>().ok().map(f64::from) };
    let most = if column == "time" { 1e10 } else { f64::from(limits::VALUE) };
    // Unity reports an unknown distance, or no destination, as infinity.
    let is_usable = |value: &f64| {
        value.abs() <= most
            || column == "remaining" && *value > 0.0
            || column.starts_with("dest") && value.is_infinite()
    };
    value.filter(is_usable).ok_or_else(|| {
        Error::new(format!("The {column} is \"{}\", which is not a usable number", words::shorten(text)))
            .cure("Write an ordinary number with a decimal point. A decimal comma in a comma-separated line shifts the fields")
    })
}
