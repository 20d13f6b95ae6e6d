//! Reads a level with the reader for its format, and builds a stage from it.

use super::account::{MOST_LISTED, Offer, account, offers};
use super::art::Art;
use super::candidates::{self, Candidate, Part, Pick};
use super::cells::{LEAST_CELL, fineness, paint};
use super::imported::Imported;
use super::judge::judge;
use super::level::{Level, Purpose, grid_of};
use super::{cast, evidence, json, ldtk, picture, scene, tiled};
use crate::formats::game::Game;
use crate::project::FileKind;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::Text;
use crate::support::unit::Unit;
use crate::support::words::listed;
use crate::world::stage::{Cell, Choices, LevelSource, Role, Stage};
use glam::Vec2;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

const EXTENSIONS: [&str; 5] = ["tmx", "tmj", "ldtk", "ldtkl", "png"];

pub fn is_level(path: &Path) -> bool {
    EXTENSIONS.contains(&files::extension(path).as_str()) || is_scene(path)
}

/// Whether a level is an engine's scene, whose stage is in the scene's own coordinates.
pub fn is_scene(path: &Path) -> bool {
    FileKind::of(path).holds_objects()
}

/// One of the scenes of a project that is open already.
pub fn import_scene(game: &Game, path: &Path, choices: &Choices, wants_art: bool) -> Result<Imported> {
    scene::read(game, game.index().file(path)?, choices, wants_art).map_err(|error| error.in_file(path.display()))
}

fn read(path: &Path, choices: &Choices) -> Result<Level> {
    if files::extension(path) == "png" {
        return picture::read(path);
    }
    let text = Text::read(path)?.content;
    match files::extension(path).starts_with("ldtk") || text.contains("\"layerInstances\"") {
        true => ldtk::read(path, &json::parse(&text)?, choices.level.as_deref()),
        false => tiled::read(path, &text),
    }
}

/// Fails, with the choices that there are, where the level does not say what its walls are.
pub fn import(path: &Path, choices: &Choices) -> Result<Imported> {
    if is_scene(path) {
        return import_scene(&Game::around(&[path.to_owned()])?, path, choices, false);
    }
    let imported = read(path, choices).and_then(|mut level| build(path, &mut level, choices));
    let settled = imported.and_then(|imported| {
        let Some(question) = &imported.question else { return Ok(imported) };
        let option = |own: &Offer| format!("\n  --walls \"{}\"  ({})", own.name, own.about);
        let options: String = imported.offers.iter().take(MOST_LISTED).map(option).collect();
        let notes: String = imported.doubts.iter().map(|note| format!(" {note}")).collect();
        Err(Error::new(format!("{question}{notes}")).cure(format!(
            "Which are its walls? Open it in the window and click one, or give \"convert\" some of these:{options}\n  --walls none  (it has no walls)"
        )))
    });
    settled.map_err(|error| error.in_file(path.display()))
}

/// For the window, which asks any question itself.
pub fn import_with_art(path: &Path, choices: &Choices) -> Result<Imported> {
    if is_scene(path) {
        return import_scene(&Game::around(&[path.to_owned()])?, path, choices, true);
    }
    let with_art = |mut level: Level| {
        let (mut imported, art) = (build(path, &mut level, choices)?, Art::of(&level));
        imported.notes.extend(art.note.clone());
        imported.files.extend(art.files.iter().cloned());
        Ok(Imported { art: Some(Arc::new(art)), ..imported })
    };
    read(path, choices).and_then(with_art).map_err(|error| error.in_file(path.display()))
}

fn chosen(level: &Level, all: &[Candidate], choices: &Choices) -> Result<Vec<Pick>> {
    let mut picks: Vec<Pick> = Vec::new();
    for (name, cell) in choices.marks() {
        let found = candidates::named(level, all, name)?;
        picks.retain(|pick| found.iter().all(|own| own.name != pick.candidate.name));
        picks.extend(found.into_iter().map(|candidate| Pick { candidate, cell, why: "as chosen".to_owned() }));
    }
    Ok(picks)
}

/// Of all that the level says of its cast.
fn cast_digest(level: &Level, roles: &[Option<Role>]) -> String {
    let mut digest = Digest::of_text("");
    for (object, role) in level.objects.iter().zip(roles).filter_map(|(object, role)| Some((object, (*role)?))) {
        digest.add(
            Digest::of_text(
                &serde_json::json!([role, object.name, object.class, object.properties, object.references]).to_string(),
            )
            .0,
        );
        object
            .points
            .iter()
            .chain([&object.centre, &object.size, &level.corner.as_vec2()])
            .for_each(|point| digest.add_point(*point));
    }
    format!("{:016x}", digest.0)
}

fn build(path: &Path, level: &mut Level, choices: &Choices) -> Result<Imported> {
    grid_of(level.size)?;
    // A corridor one tile wide must be wider than a body.
    let scale = choices.scale.unwrap_or(1.0);
    Unit::Metres.check("The scale", scale, LEAST_CELL, 10.0)?;
    cast::add_painted_actors(level);
    let level = &*level;
    let roles = cast::roles(level, &choices.roles);
    let is_actor = |own: &usize| matches!(roles[*own], Some(Role::Player | Role::Chaser));
    let actors: Vec<Vec2> = (0..roles.len()).filter(is_actor).map(|own| level.objects[own].centre).collect();

    let mut all = candidates::all(level, &roles);
    let is_guessed = choices.marks().next().is_none();
    let evidence::Evidence { picks, mut doubts } = match is_guessed {
        true => evidence::weigh(level, &all, &actors),
        false => evidence::Evidence { picks: chosen(level, &all, choices)?, doubts: Vec::new() },
    };
    let fineness = fineness(level, &picks, scale);
    let mut grid = paint(level, &picks, fineness)?;
    grid.cell_size = scale / fineness as f32;

    let mut stage = Stage::new(&files::stem(path), grid, Vec2::ZERO);
    stage.round.stagger = 1.0;
    let (grid, remembered) =
        (stage.grid.clone(), Choices { scale: None, level: level.name.clone(), ..choices.clone() });
    stage.source = Some(LevelSource {
        file: files::absolute(path),
        choices: remembered,
        cells_a_tile: fineness as u8,
        walls_digest: grid.digest(),
        cast_digest: cast_digest(level, &roles),
        values: BTreeMap::new(),
    });
    let rooms = cast::rooms(&grid, level, &roles, &picks, scale);
    let placed = cast::place(&mut stage, &rooms, level, &roles, &choices.roles)?;
    stage.source.iter_mut().for_each(|source| source.values.clone_from(&placed.values));
    stage.validate()?;

    let player = placed.has_own_player.then_some(stage.player.at);
    let own_actors: Vec<Vec2> =
        stage.chasers.iter().filter(|_| placed.has_own_chasers).map(|own| own.at).chain(player).collect();
    let judgement = judge(&stage, &rooms, &own_actors);
    let taken = listed(picks.iter().map(|pick| pick.candidate.title()).collect());
    let question = judgement.objection.filter(|_| is_guessed).map(|objection| match picks.is_empty() {
        true => "Nothing in this level says what its walls are.".to_owned(),
        false => format!("With {taken} for its walls, {objection}."),
    });
    match question {
        Some(_) => doubts.clear(),
        None => doubts.extend(
            judgement.objection.map(|own| format!("With these walls, {own}.")).into_iter().chain(judgement.doubts),
        ),
    }
    doubts.extend(level.notes.iter().cloned());
    doubts.extend(placed.doubts.iter().cloned());

    let mut notes = account(level, &all, &picks, &placed);
    let cells = level.stretch() * fineness as f32;
    notes.extend(
        (cells != Vec2::ONE).then(|| format!("A tile is {} by {} cells, to follow its shapes.", cells.x, cells.y)),
    );
    if question.is_some() || !is_guessed && all.len() < 8 {
        all.extend(candidates::further(level, &all));
    }
    let mut classes: BTreeMap<String, (Role, usize)> = BTreeMap::new();
    for (object, role) in level.objects.iter().zip(&roles) {
        classes.entry(cast::class_of(object).to_owned()).or_insert((role.unwrap_or(Role::Nothing), 0)).1 += 1;
    }
    let first = picks.iter().min_by_key(|pick| pick.cell != Cell::Wall).map(|pick| &pick.candidate);
    Ok(Imported {
        stage,
        walls: first.map(|own| match own.part {
            Part::Layer(layer) if level.layers[layer].purpose == Purpose::Logic => {
                own.name.split('/').next().unwrap_or_default().to_owned()
            }
            _ => own.name.clone(),
        }),
        offers: offers(&all, &picks),
        classes,
        level: level.name.clone(),
        levels: level.siblings.clone(),
        question,
        doubts,
        notes,
        art: None,
        files: [path.to_owned()].into_iter().chain(level.files.iter().cloned()).collect(),
        stand_ins: Vec::new(),
        placed,
    })
}
