//! The way in for `cargo fuzz`, which is the only build that has this module.

use crate::analysis::monitor::Monitor;
use crate::formats::{export, load, script};
use crate::rules::{Machine, Preset, bundled};
use crate::run::replay::Log;
use crate::run::{Run, trace};
use crate::support::error::Result;
use crate::support::text::Text;
use crate::world::sim::Setup;
use crate::world::stage::{Chaser, Grid, Stage};
use glam::Vec2;
use std::sync::{Arc, LazyLock};

static SOLDIER: LazyLock<Option<Machine>> = LazyLock::new(|| Machine::compile(&bundled::get("soldier")?).ok());

/// Whatever is accepted must also run, and be exported.
fn play(preset: Preset) -> Result<()> {
    let mut stage = Stage::new("Field", Grid::new(20, 20)?, Vec2::new(2.0, -2.0));
    export::files_for(export::Format::Unity, &preset, &preset)?;
    export::files_for(export::Format::Godot, &preset, &preset)?;
    stage.presets.insert("own".to_owned(), Arc::new(preset));
    stage.chasers.push(Chaser::new("chaser", "own", Vec2::new(6.0, -6.0)));
    stage.round.seconds = 0.5;
    let run = Run::new(Setup::new(stage)?);
    run.play(run.start(), &mut Monitor::default());
    Ok(())
}

/// The first byte says which language the rest is in.
pub fn translate(bytes: &[u8]) {
    let Some((language, Ok(Text { content, .. }))) =
        bytes.split_first().map(|(first, rest)| (first, Text::decode(rest)))
    else {
        return;
    };
    let scripts =
        vec![script::File { path: if language % 2 == 0 { "Enemy.cs" } else { "enemy.gd" }.into(), text: content }];
    let material = script::Material { scripts, ..Default::default() };
    let _ = material.read().and_then(|imported| play(imported.preset));
}

/// Any answer will do, but not a panic or a hang.
pub fn read(bytes: &[u8]) {
    let _ = trace::Reader::new("a.csv", std::io::Cursor::new(bytes.to_vec())).and_then(Log::read);
    if let Ok(Text { content, .. }) = Text::decode(bytes) {
        let _ = load::stage_from_text("absent/a".as_ref(), &content);
        if let Ok(preset) = Preset::from_ron(&content) {
            let _ = play(preset);
        }
        let _ = SOLDIER.as_ref().map(|soldier| soldier.condition(&content));
    }
}
