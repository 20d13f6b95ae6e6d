//! Reads a trace, a tick at a time.

use super::frame::{Frame, Row};
use super::header;
use super::header::{Column, Header};
use super::lines::{Lines, split};
use super::logged::HALTED;
use crate::rules::Sense;
use crate::support::error::{Error, Result};
use crate::support::text::narrowed;
use crate::support::{files, limits, spreadsheet, words};
use crate::world::sim::Pose;
use glam::Vec2;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

const PLAYER: &str = "player";
/// A title or a few remarks may come before the header.
const MOST_TITLE_LINES: usize = 100;

pub struct Reader {
    file: String,
    lines: Lines,
    pub header: Header,
    /// The chasers so far.
    pub names: Vec<String>,
    /// It ends after this many more.
    pub ticks_left: usize,
    states: Vec<Arc<str>>,
    /// The first row of the next tick, with its time and agent.
    waiting: Option<(f64, String, Row)>,
    /// Which chasers had a row in the last tick.
    were_there: Vec<bool>,
}

/// One line's fields, by column.
struct Fields<'a>(&'a Header, Vec<String>);

fn missing(column: Column) -> Error {
    Error::new(format!("This row is short: it has no {}", column.name())).cure("Fill it in, or delete the row")
}

impl Fields<'_> {
    fn text(&self, column: Column) -> Option<&str> {
        self.1.get(self.0.position(column)?).map(String::as_str).filter(|text| !text.is_empty())
    }

    fn optional(&self, column: Column) -> Result<Option<f64>> {
        self.text(column).map(|text| number(column, text)).transpose()
    }

    fn required(&self, column: Column) -> Result<f64> {
        self.optional(column)?.ok_or_else(|| missing(column))
    }

    fn truth(&self, column: Column) -> Option<bool> {
        let is_off = |text: &str| {
            ["false", "no"].contains(&text.to_lowercase().as_str()) || number(column, text).is_ok_and(|own| own == 0.0)
        };
        self.text(column).map(|text| !is_off(text))
    }

    fn check_length(&self, is_player: bool) -> Result<()> {
        let Self(header, fields) = self;
        // The player's last fields are empty, so in its row a slip shows as a heading in the next column.
        let has_slipped = is_player && fields.len() > header.fields && self.text(Column::Remaining).is_some();
        if has_slipped || fields.iter().skip(header.width).any(|field| !field.is_empty()) {
            let cause =
                format!("This row has more fields than the header's {}, perhaps from a decimal comma", header.width);
            return Err(Error::new(cause).cure("Write decimals with a point, or separate the fields with semicolons"));
        }
        self.text(Column::Agent).ok_or_else(|| missing(Column::Agent))?;
        // A logger may leave off empty fields at the end, but a row that stops among its figures was cut.
        for column in [Column::Remaining, Column::State] {
            if !is_player && header.position(column).is_some_and(|position| position >= fields.len()) {
                return Err(missing(column));
            }
        }
        Ok(())
    }

    /// In a trace that has `halted`, a column that is named for a sense must hold a figure. Any other may hold anything.
    fn others(&self) -> Result<Box<[f32]>> {
        let figure = |(at, name): &(usize, String)| {
            let text = self.1.get(*at).map(|text| narrowed(text).replace(',', ".").to_lowercase()).unwrap_or_default();
            let figure = text.parse::<f32>().ok().or(text.parse::<bool>().ok().map(f32::from));
            let is_sense = || {
                Sense::named(name).is_some_and(|sense| sense.declaration().is_logged && sense.declaration().is_briefed)
            };
            match figure.filter(|figure| figure.abs() <= limits::VALUE) {
                None if !text.is_empty() && self.0.others.iter().any(|(_, name)| name == HALTED) && is_sense() => {
                    let cause = format!("The {name} is \"{}\", which is not a usable number", words::shorten(&text));
                    Err(Error::new(cause).cure("Write an ordinary number, or 1 and 0 for true and false"))
                }
                figure => Ok(figure.unwrap_or(f32::NAN)),
            }
        };
        self.0.others.iter().map(figure).collect()
    }

    fn destination(&self) -> Result<Option<Vec2>> {
        match (self.optional(Column::DestinationX)?, self.optional(Column::DestinationZ)?) {
            (Some(x), Some(z)) => Ok(Some(Vec2::new(x as f32, z as f32)).filter(|point| point.is_finite())),
            (None, None) => Ok(None),
            (None, _) => Err(missing(Column::DestinationX)),
            (_, None) => Err(missing(Column::DestinationZ)),
        }
    }
}

fn find_header(lines: &mut Lines) -> Result<Header> {
    while let Some(line) = lines.next_line()?.filter(|_| lines.count <= MOST_TITLE_LINES) {
        if let Some(header) = Header::read(&line)? {
            return Ok(header);
        }
    }
    Err(Error::new("There is no header").cure(format!("Start with {}", header::written())).on_line(1))
}

impl Reader {
    pub fn open(path: &Path) -> Result<Self> {
        Self::new(&path.display().to_string(), files::open(path, limits::TRACE_BYTES)?.take(limits::TRACE_BYTES))
    }

    pub fn new(file: &str, source: impl Read + 'static) -> Result<Self> {
        Self::of_lines(file, Lines::new(source).map_err(|cause| files::cannot("read", Path::new(file), &cause))?)
    }

    /// For one that is still being written.
    pub fn of_stream(name: &str, source: impl Read + 'static) -> Result<Self> {
        Self::of_lines(name, Lines::of_stream(source))
    }

    fn of_lines(file: &str, mut lines: Lines) -> Result<Self> {
        let header = find_header(&mut lines).map_err(|error| error.in_file(file).on_line(lines.count.max(1)))?;
        let mut reader = Self {
            file: file.to_owned(),
            lines,
            header,
            names: Vec::new(),
            states: Vec::new(),
            waiting: None,
            were_there: Vec::new(),
            ticks_left: usize::MAX,
        };
        reader.waiting = reader.row().map_err(|error| reader.here(error))?;
        Ok(reader)
    }

    /// Gives an error this file, and the line that was read last.
    pub fn here(&self, error: Error) -> Error {
        error.in_file(&self.file).on_line(self.lines.count.max(1))
    }

    /// In any case, unless a chaser has that very name.
    fn is_player(&self, agent: &str) -> bool {
        agent.eq_ignore_ascii_case(PLAYER) && self.names.iter().all(|name| name != agent)
    }

    fn row(&mut self) -> Result<Option<(f64, String, Row)>> {
        let fields = loop {
            let Some(line) = self.lines.next_line()? else { return Ok(None) };
            let fields = split(&line, self.header.separator);
            let is_remark = ["//", "# "].iter().any(|mark| line.trim_start().starts_with(mark));
            if !is_remark && fields.iter().any(|field| !field.is_empty()) {
                break Fields(&self.header, fields);
            }
        };
        let agent = spreadsheet::from_spreadsheet_text(fields.text(Column::Agent).unwrap_or_default()).to_owned();
        fields.check_length(self.is_player(&agent))?;
        let destination = fields.destination()?;
        // Shared, since a long trace holds the same few names millions of times.
        let state = fields.text(Column::State).map(spreadsheet::from_spreadsheet_text).map(|name| {
            self.states.iter().find(|known| ***known == *name).cloned().unwrap_or_else(|| {
                self.states.truncate(255);
                self.states.push(name.into());
                name.into()
            })
        });
        let position = Vec2::new(fields.required(Column::X)? as f32, fields.required(Column::Z)? as f32);
        let row = Row {
            pose: Pose { position, heading: fields.required(Column::Heading)? as f32 },
            remaining: fields.optional(Column::Remaining)?.unwrap_or(0.0) as f32,
            is_pending: fields.truth(Column::Pending),
            is_partial: fields.truth(Column::Partial),
            state,
            destination,
            tuned: fields.text(Column::Tuned).map(|own| spreadsheet::from_spreadsheet_text(own).into()),
            others: fields.others()?,
        };
        Ok(Some((fields.required(Column::Time)?, agent, row)))
    }

    /// The next tick, or `None` at the end.
    pub fn frame(&mut self) -> Result<Option<Frame>> {
        let Some(left) = self.ticks_left.checked_sub(1) else { return Ok(None) };
        self.ticks_left = left;
        self.gather().map_err(|error| self.here(error))
    }

    fn admit(&mut self, name: &str) -> Result<()> {
        if self.names.len() == limits::CHASERS {
            let cause = format!("The trace has more chasers than the limit of {}", limits::CHASERS);
            return Err(Error::new(cause).cure("Log fewer"));
        }
        self.names.push(name.to_owned());
        Ok(())
    }

    fn gather(&mut self) -> Result<Option<Frame>> {
        let Some((time, ..)) = self.waiting else { return Ok(None) };
        let mut player: Option<(String, Row)> = None;
        let mut chasers = vec![None; self.names.len()];
        let (first_line, known) = (self.lines.count, self.names.len());
        let mut newcomers_line = first_line;
        while let Some((_, mut agent, mut row)) = self.waiting.take_if(|(next, ..)| *next == time) {
            let is_repeat = match (self.names.iter().position(|name| *name == agent), &mut player) {
                (Some(position), _) => chasers[position].replace(row).is_some(),
                (None, None) if self.is_player(&agent) => player.replace((agent.clone(), row)).is_some(),
                (None, Some((known, _))) if *known == agent => true,
                (None, known) => {
                    // Beside "player" itself, a "Player" is a chaser, whichever comes first.
                    if agent == PLAYER
                        && let Some((name, earlier)) = known
                    {
                        std::mem::swap(name, &mut agent);
                        std::mem::swap(earlier, &mut row);
                    }
                    self.admit(&agent)?;
                    newcomers_line = self.lines.count;
                    chasers.push(Some(row));
                    false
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
        // One who comes as another goes is more likely a slip, unless one of our own loggers wrote it.
        let has_gone = self.were_there.iter().zip(&chasers).any(|(was, row)| *was && row.is_none());
        if let Some(name) = self.names.get(known).filter(|_| has_gone && !self.header.tells_of_values()) {
            let cause = format!(
                "\"{}\" was not in the first tick, and comes just as another chaser goes",
                words::shorten(name)
            );
            return Err(Error::new(cause).cure("Check its spelling").on_line(newcomers_line));
        }
        self.were_there = chasers.iter().map(Option::is_some).collect();
        let Some((_, player)) = player else {
            let error = Error::new(format!("Time {time} has no row for \"{PLAYER}\""));
            return Err(error.cure("Log the player on every tick").on_line(first_line));
        };
        Ok(Some(Frame { time, player: player.pose, chasers, others: self.header.others.clone() }))
    }
}

/// A comma that survived the split is a decimal comma: the file uses semicolons, or the field was quoted.
fn number(column: Column, text: &str) -> Result<f64> {
    let plain = narrowed(text).replace(',', ".").replace('∞', "inf");
    // Through f32 where that is what was written, since rounding twice can land one step off.
    let value =
        if column == Column::Time { plain.parse::<f64>().ok() } else { plain.parse::<f32>().ok().map(f64::from) };
    let most = if column == Column::Time { 1e10 } else { f64::from(limits::VALUE) };
    // Unity reports an unknown distance, or no destination, as infinity.
    let is_usable = |value: &f64| {
        value.abs() <= most
            || column == Column::Remaining && *value > 0.0
            || matches!(column, Column::DestinationX | Column::DestinationZ) && value.is_infinite()
    };
    value.filter(is_usable).ok_or_else(|| {
        Error::new(format!("The {} is \"{}\", which is not a usable number", column.name(), words::shorten(text)))
            .cure("Write an ordinary number with a decimal point. A decimal comma in a comma-separated line shifts the fields")
    })
}
