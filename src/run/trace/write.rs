//! Writes a run as a trace, a tick at a time.

use super::header;
use super::logged::{self, Logged};
use crate::rules::StateId;
use crate::support::error::Result;
use crate::support::inputs::Content;
use crate::support::saving::Saving;
use crate::support::spreadsheet;
use crate::support::text::narrow;
use crate::world::sim::{Pose, World};
use crate::world::stage::ChaserId;
use index_vec::IndexVec;
use std::io::Write;
use std::path::Path;

pub struct Writer {
    file: Saving,
    /// Each chaser's name and its states' names, ready for CSV.
    names: IndexVec<ChaserId, (String, IndexVec<StateId, String>)>,
    /// For each chaser, what it has for each of the columns after the usual.
    logged: IndexVec<ChaserId, Vec<Option<Logged>>>,
    buffer: Vec<u8>,
}

fn field(text: &str) -> String {
    quoted(&spreadsheet::spreadsheet_text(text))
}

pub fn quoted(text: &str) -> String {
    if text.chars().map(narrow).any(|letter| [',', '"', '\n', '\r', ';', '\t'].contains(&letter)) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}

impl Writer {
    pub fn create(path: &Path, world: &World) -> Result<Self> {
        let mut file = Saving::start(path, Content::Other)?;
        let own: Vec<_> = world
            .setup
            .machines
            .iter()
            .map(|machine| if machine.is_briefed { logged::columns(machine) } else { Vec::new() })
            .collect();
        let mut columns: Vec<&String> = Vec::new();
        for (name, _) in own.iter().flatten() {
            columns.extend((!columns.contains(&name)).then_some(name));
        }
        let more: String = columns.iter().map(|name| format!(",{}", field(name))).collect();
        file.write(format!("{}{more}\n", header::written()).as_bytes())?;
        let row = |own: &Vec<(String, Logged)>| {
            columns.iter().map(|name| Some(own.iter().find(|(own, _)| own == *name)?.1)).collect()
        };
        let logged = own.iter().map(row).collect();
        let names = (world.setup.stage.chasers.iter().zip(&world.setup.machines)).map(|(chaser, machine)| {
            (field(&chaser.name), machine.state_names().iter().map(|name| field(name)).collect())
        });
        Ok(Self { file, names: names.collect(), logged, buffer: Vec::new() })
    }

    /// Writes a tick, with a row for each chaser that `took_part`.
    pub fn write(&mut self, world: &World, time: f64, took_part: impl Fn(ChaserId) -> bool) -> Result<()> {
        if world.outcome.is_some() {
            return Ok(());
        }
        let out = &mut self.buffer;
        let Pose { position, heading } = world.player.pose;
        out.clear();
        // Rust prints the shortest digits that read back exactly, and writing to memory cannot fail.
        let time = time.to_string();
        let _ = writeln!(
            out,
            "{time},player,{},{},{heading},,,,{}",
            position.x,
            position.y,
            ",".repeat(self.logged.first().map_or(0, Vec::len))
        );
        for (index, chaser) in world.chasers.iter_enumerated().filter(|(index, _)| took_part(*index)) {
            let (name, states) = &self.names[index];
            let at = chaser.position();
            let _ = write!(out, "{time},{name},{},{},{},", at.x, at.y, chaser.heading());
            let _ = match chaser.remaining() {
                f32::INFINITY => write!(out, "Infinity"),
                remaining => write!(out, "{remaining}"),
            };
            let _ = match (chaser.body.destination(), &states[chaser.memory.state]) {
                (Some(point), state) => write!(out, ",{state},{},{}", point.x, point.y),
                (None, state) => write!(out, ",{state},,"),
            };
            for logged in &self.logged[index] {
                out.push(b',');
                let _ = logged.map(|logged| write!(out, "{}", logged.value(world, index)));
            }
            out.push(b'\n');
        }
        self.file.write(out)
    }

    /// `path` is the one that it was made with, or one beside that.
    pub fn finish(self, path: &Path) -> Result<()> {
        self.file.finish_as(path)
    }
}
