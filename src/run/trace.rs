//! The trace CSV: a row a tick for the player and for each chaser. Both directions stream.

use crate::preset::Sense;
use crate::sim::{Pose, World};
use crate::support::error::{Error, Result};
use crate::support::files::{self, Saving};
use crate::support::text::{guess_encoding, narrow, narrowed};
use crate::support::{limits, words};
use glam::Vec2;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::Path;
use std::sync::Arc;

const COLUMNS: [&str; 11] =
    ["time", "agent", "x", "z", "heading", "remaining", "state", "dest_x", "dest_z", "path_pending", "path_partial"];
/// The last two are read where an engine logs them, and never written.
const WRITTEN_COLUMNS: usize = 9;
const REQUIRED_COLUMNS: usize = 6;
const LONGEST_LINE: u64 = 1 << 20;

/// One tick of a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub time: f64,
    pub player: Pose,
    /// In the order of [`Reader::names`]. A chaser may miss a tick.
    pub chasers: Vec<Option<Row>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub pose: Pose,
    pub remaining: f32,
    pub path_pending: Option<bool>,
    pub path_partial: Option<bool>,
    pub state: Option<Arc<str>>,
    pub destination: Option<Vec2>,
}

pub struct Writer {
    file: Saving,
    /// Each chaser's name and its states' names, ready for CSV.
    names: Vec<(String, Vec<String>)>,
    buffer: Vec<u8>,
}

fn field(text: &str) -> String {
    let text = words::spreadsheet_text(text);
    if text.contains([',', '"', '\n', '\r', ';', '\t']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}

impl Writer {
    pub fn create(path: &Path, world: &World) -> Result<Self> {
        let mut file = Saving::start(path)?;
        file.write(format!("{}\n", COLUMNS[..WRITTEN_COLUMNS].join(",")).as_bytes())?;
        let names = (world.setup.stage.chasers.iter().zip(&world.setup.machines)).map(|(chaser, machine)| {
            (field(&chaser.name), machine.preset.states.iter().map(|state| field(&state.name)).collect())
        });
        Ok(Self { file, names: names.collect(), buffer: Vec::new() })
    }

    /// Writes a tick, with a row for each chaser that `took_part`.
    pub fn write(&mut self, world: &World, time: f64, took_part: impl Fn(usize) -> bool) -> Result<()> {
        if world.outcome.is_some() {
            return Ok(());
        }
        let out = &mut self.buffer;
        let Pose { position, heading } = world.player.pose;
        out.clear();
        // Rust prints the shortest digits that read back exactly, and writing to memory cannot fail.
        let time = time.to_string();
        let _ = writeln!(out, "{time},player,{},{},{heading},,,,", position.x, position.y);
        for (index, chaser) in world.chasers.iter().enumerate().filter(|(index, _)| took_part(*index)) {
            let (name, states) = &self.names[index];
            let at = chaser.position();
            let _ = write!(out, "{time},{name},{},{},{},", at.x, at.y, chaser.agent.heading);
            let _ = match chaser.senses[Sense::Remaining] {
                f32::INFINITY => write!(out, "Infinity"),
                remaining => write!(out, "{remaining}"),
            };
            let _ = match (chaser.destination(), &states[chaser.memory.state]) {
                (Some(point), state) => writeln!(out, ",{state},{},{}", point.x, point.y),
                (None, state) => writeln!(out, ",{state},,"),
            };
        }
        self.file.write(out)
    }

    pub fn finish(self) -> Result<()> {
        self.file.finish()
    }
}

pub struct Reader {
    file: String,
    source: Box<dyn BufRead>,
    line: usize,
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

    pub fn new(file: &str, mut source: impl Read + 'static) -> Result<Self> {
        let mut start = Vec::new();
        source
            .by_ref()
            .take(1 << 16)
            .read_to_end(&mut start)
            .map_err(|cause| files::cannot("read", Path::new(file), &cause))?;
        let whole_lines = start.iter().rposition(|byte| *byte == b'\n').map_or(start.len(), |last| last + 1);
        let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
        decoder.encoding(Some(guess_encoding(&start[..whole_lines]).0)).strip_bom(true);
        let mut reader = Self {
            file: file.to_owned(),
            source: Box::new(BufReader::new(decoder.build(std::io::Cursor::new(start).chain(source)))),
            line: 0,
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
        error.in_file(&self.file).on_line(self.line.max(1))
    }

    /// The next line, which may end in CR, LF or both, and runs on while a quote is open.
    fn next_line(&mut self) -> Result<Option<String>> {
        let (mut bytes, mut in_quotes) = (Vec::new(), false);
        let failed = |cause: std::io::Error| Error::new(format!("Reading failed: {cause}")).cure("Try again");
        loop {
            let available = self.source.fill_buf().map_err(failed)?;
            let end = available.iter().position(|byte| {
                in_quotes ^= *byte == b'"';
                !in_quotes && matches!(byte, b'\n' | b'\r')
            });
            let length = end.unwrap_or(available.len());
            let ending = end.map(|end| available[end]);
            bytes.extend_from_slice(&available[..length]);
            self.source.consume(length + usize::from(end.is_some()));
            if ending == Some(b'\r') && self.source.fill_buf().map_err(failed)?.first() == Some(&b'\n') {
                self.source.consume(1);
            }
            if bytes.len() as u64 > LONGEST_LINE || (length == 0 && end.is_none() && in_quotes) {
                self.line += 1;
                return Err(
                    Error::new("This line never ends").cure("Close its quotes, or check that the file is a trace")
                );
            }
            if end.is_some() || length == 0 {
                let is_line = end.is_some() || !bytes.is_empty();
                self.line += usize::from(is_line) + bytes.iter().filter(|byte| **byte == b'\n').count();
                return Ok(is_line.then(|| String::from_utf8_lossy(&bytes).into_owned()));
            }
        }
    }

    fn read_header(&mut self) -> Result<()> {
        // Past any title lines.
        while let Some(line) = self.next_line()?.filter(|_| self.line <= 100) {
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
            let Some(line) = self.next_line()? else { return Ok(None) };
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
        let first_line = self.line;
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

/// A line's trimmed fields. A full-width separator counts too, but not between quotes.
fn split(line: &str, separator: char) -> Vec<String> {
    let mut fields = Vec::new();
    let mut field = String::new();
    let mut in_quotes = false;
    let mut letters = line.chars().peekable();
    while let Some(letter) = letters.next() {
        match letter {
            '"' if in_quotes && letters.next_if_eq(&'"').is_some() => field.push('"'),
            '"' => in_quotes = !in_quotes,
            _ if !in_quotes && letter != '、' && narrow(letter) == separator => {
                fields.push(std::mem::take(&mut field))
            }
            _ => field.push(letter),
        }
    }
    fields
        .into_iter()
        .chain([field])
        .map(|field| field.trim_matches(|letter: char| letter.is_whitespace() || letter == '\u{feff}').to_owned())
        .collect()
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
