//! Puts a scene's map and its cast together as a stage.

use super::blocking::{self, Blocking};
use super::geometry::{Geometry, Survey, to_stage};
use super::people::{People, Person, Search, add_chaser, tidy};
use super::plan::{Plan, Request, Stand};
use super::{backdrop, flat, godot, storey, unity};
use crate::formats::game::{self, Cast, Game, Habit};
use crate::formats::import::cast::{Placed, distance_to_nearest};
use crate::formats::import::imported::Imported;
use crate::formats::import::judge::{Rooms, judge};
use crate::formats::script::{self, USUAL_PIXELS};
use crate::project::{FileId, Gap, Graph, ObjectId};
use crate::rules::bundled;
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;
use crate::support::unit::Unit;
use crate::support::words::{listed, number};
use crate::world::stage::{Cell, Choices, Knob, LevelSource, Role, Stage};
use glam::{Vec2, Vec3};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// In metres. A wall takes every cell that it touches, so paths keep a little less from it than a body is wide.
const MOST_CLEARANCE: f32 = 0.2;
/// In metres. An actor this near the floor only seems to be in a wall, for the same reason.
const NUDGE: f32 = 0.6;
/// In metres a second. A player's "speed" beyond these is a force, or a step for each frame.
const PLAUSIBLE_SPEEDS: std::ops::RangeInclusive<f32> = 0.5..=30.0;

/// `choices.scale` is the pixels in a metre, which only a 2D Godot scene has.
pub fn read(game: &Game, file: FileId, choices: &Choices, wants_art: bool) -> Result<Imported> {
    let graph = game.project.graph(file)?;
    let cast = Cast::of(game, &graph, &choices.roles);
    let is_flat = is_flat(&graph, &cast);
    let pixels = (game.is_godot() && is_flat).then(|| choices.scale.or(choices.pixels).unwrap_or(USUAL_PIXELS));
    Unit::Scale.check("The scale", pixels.unwrap_or(1.0), 0.01, 10_000.0)?;
    let to_stage = to_stage(game.is_godot(), is_flat, pixels.unwrap_or(1.0));

    let search = Search { game, graph: &graph, cast: &cast, is_flat, to_stage };
    let mut people = search.people();
    let geometry = gather(&search)?;
    let blocking = Blocking::of(game, &people, &geometry, choices)?;
    let mut plan = plan_for(&geometry, &blocking, &mut people, is_flat)?;

    let mut stage = Stage::new(&game.index().stem(file), plan.grid.clone(), Vec2::ZERO);
    stage.round.stagger = 1.0;
    let mut report = Report { doubts: gaps_in_words(game, &geometry.gaps, &plan), ..Report::default() };
    report.doubts.extend(geometry.doubts.iter().chain(&plan.doubts).chain(&people.doubts).cloned());
    report.doubts.extend(blocking.doubt_on_fliers(&people, &geometry));
    let offers = blocking.offers(&geometry, &plan);
    report.notes =
        [blocking::account(&offers), geometry.notes.clone(), std::mem::take(&mut plan.notes), people.notes.clone()]
            .concat();
    if choices.scale.is_some() && pixels.is_none() {
        report.notes.push("Its units are metres already, so the scale is not used.".to_owned());
    }
    if let Some(pixels) = pixels {
        report.notes.push(format!("A metre is {pixels} pixels."));
    }
    let narrowest = geometry.lattice.map_or(f32::MAX, |(_, tile)| 0.4 * tile);
    stage.clearance = MOST_CLEARANCE.min(narrowest).max(0.05);
    let placed = place(&mut stage, &search, &people, pixels, &mut report)?;

    stage.source = Some(LevelSource {
        file: files::absolute(game.index().path(file)),
        choices: Choices { scale: None, pixels, ..choices.clone() },
        cells_a_tile: 1,
        walls_digest: stage.grid.digest(),
        cast_digest: cast_digest(&stage),
        values: placed.values.clone(),
    });
    stage.validate()?;
    let Report { doubts, mut notes, stand_ins, mut files } = report;
    files.extend(game.project.files_read());
    let art = wants_art.then(|| backdrop::art(geometry, plan));
    if let Some(art) = &art {
        notes.extend(art.note.clone());
        files.extend(art.files.iter().cloned());
    }
    files.sort();
    files.dedup();
    Ok(Imported {
        stage,
        walls: offers.iter().find(|offer| offer.cell == Cell::Wall).map(|offer| offer.name.clone()),
        offers,
        classes: classes(&graph, &cast),
        level: None,
        levels: Vec::new(),
        question: None,
        doubts,
        notes,
        art: art.map(Arc::new),
        files,
        stand_ins,
        placed,
    })
}

fn bodies(cast: &Cast) -> impl Iterator<Item = ObjectId> {
    cast.player.iter().chain(&cast.enemies).map(|actor| actor.body)
}

/// Whether the scene is 2D. Its cast tells first, and then the rest of it.
fn is_flat(graph: &Graph, cast: &Cast) -> bool {
    let by_cast = bodies(cast).find_map(|body| game::is_flat(graph, graph.tree(body)));
    by_cast.or_else(|| game::is_flat(graph, graph.all())).unwrap_or(false)
}

fn gather(search: &Search<'_>) -> Result<Geometry> {
    let &Search { game, graph, cast, is_flat, to_stage } = search;
    let actors = bodies(cast).collect();
    let mut survey = Survey { game, graph, is_flat, to_stage, actors, geometry: Geometry::default() };
    if game.is_godot() {
        godot::gather(&mut survey)?;
    } else {
        unity::gather(&mut survey)?;
    }
    Ok(survey.geometry)
}

#[derive(Default)]
struct Report {
    doubts: Vec<String>,
    notes: Vec<String>,
    stand_ins: Vec<String>,
    /// The scripts that were read.
    files: Vec<PathBuf>,
}

impl Report {
    fn doubt_once(&mut self, doubt: String) {
        if !self.doubts.contains(&doubt) {
            self.doubts.push(doubt);
        }
    }

    /// Tells how the reading of an enemy's rules went. `chaser` is its name on the stage.
    fn add_reading(&mut self, game: &Game, enemy: &Person, chaser: String, rules: &Result<Arc<script::Imported>>) {
        match rules {
            Ok(imported) => {
                self.files.extend(imported.material.files().cloned());
                if let Some(doubt) = enemy.preset(imported).doubt() {
                    self.doubt_once(format!("{} is only partly read. {doubt}", imported.preset.name));
                }
            }
            Err(error) => {
                self.stand_ins.push(chaser);
                let label = game::label(&enemy.name);
                let cause = short_paths(game, &error.clone().without_cure().to_string());
                self.doubt_once(format!("A guard stands in for {label}, whose rules could not be read. {cause}"));
            }
        }
    }
}

/// Leaves out of `people` whoever stands on another storey.
fn plan_for(geometry: &Geometry, blocking: &Blocking, people: &mut People, is_flat: bool) -> Result<Plan> {
    let unknown = |at: Vec3| Stand { at, feet: at.z, height: None, keeps_to_mesh: false };
    let request = Request {
        blocks: &blocking.cells,
        keeps_to_mesh: blocking.keeps_to_mesh,
        player: people.player.as_ref().and_then(Person::stand).or(people.start.map(unknown)),
        enemies: people.enemies.iter().filter_map(Person::stand).collect(),
        waypoints: people.enemies.iter().flat_map(|enemy| &enemy.route).copied().collect(),
    };
    let plan = if is_flat { flat::plan(geometry, &request)? } else { storey::plan(geometry, &request)? };
    let mut is_elsewhere = plan.is_elsewhere.iter();
    let mut left_out = Vec::new();
    if request.player.is_some() && is_elsewhere.next() == Some(&true) {
        people.start = None;
        people.doubts.push("The player does not start on the enemies' floor, so one was placed there.".to_owned());
    }
    for enemy in std::mem::take(&mut people.enemies) {
        match enemy.at {
            Some(at) if is_elsewhere.next() == Some(&true) || !plan.grid.contains(at.truncate()) => {
                left_out.push(enemy.name)
            }
            _ => people.enemies.push(enemy),
        }
    }
    if !left_out.is_empty() {
        people.doubts.push(format!("On another storey or off the floor, and so left out: {}.", listed(left_out)));
    }
    Ok(plan)
}

/// A doubt for each reason that some geometry could not be read, with its cure.
fn gaps_in_words(game: &Game, gaps: &[Gap], plan: &Plan) -> Vec<String> {
    let index = game.index();
    let mut doubts = Vec::new();
    let mut by_reason: BTreeMap<(&str, &str), Vec<String>> = BTreeMap::new();
    for gap in gaps {
        match gap {
            Gap::Damaged(error) => doubts.push(error.to_string()),
            _ => by_reason.entry(gap.words(index.engine)).or_default().push(gap.short_subject(index)),
        }
    }
    for ((fault, cure), mut subjects) in by_reason {
        subjects.dedup();
        let start = if subjects.len() > 1 { format!("Each of {}", listed(subjects)) } else { subjects.concat() };
        doubts.push(if plan.keeps_to_mesh {
            format!("{start} {fault}. The baked navigation mesh stands for it, so bake that again if it is old.")
        } else {
            format!("{start} {fault}, so any walls in it are missing. {cure}.")
        });
    }
    doubts
}

fn place(
    stage: &mut Stage,
    search: &Search<'_>,
    people: &People,
    pixels: Option<f32>,
    report: &mut Report,
) -> Result<Placed> {
    let grid = stage.grid.clone();
    let rooms = Rooms::of(&grid);
    let (low, high) = grid.bounds();
    let on_floor = |at: Vec3| {
        let at = tidy(at.truncate());
        rooms.nearest_floor(at, NUDGE).unwrap_or(at.clamp(low, high))
    };
    let start = people.start.map(on_floor);
    let own_places: Vec<Vec2> =
        start.into_iter().chain(people.enemies.iter().filter_map(|enemy| enemy.at.map(on_floor))).collect();
    let mut spare = rooms.places(&own_places, 1.0, [1.0, 0.0, 0.8, 0.2, 0.6, 0.4]);
    spare.sort_by(|a, b| distance_to_nearest(&own_places, *b).total_cmp(&distance_to_nearest(&own_places, *a)));
    let mut spare = spare.into_iter().cycle();
    stage.player.at = start.or_else(|| spare.next()).unwrap_or_default();
    let mut placed = Placed { has_own_player: start.is_some(), has_own_chasers: true, ..Placed::default() };
    if let Some(player) = &people.player {
        fit_player(stage, search, player, pixels.unwrap_or(1.0), report);
    }

    for (enemy, rules) in people.enemies.iter().zip(search.rules(&people.enemies, pixels)) {
        let preset = match &rules {
            Ok(imported) => enemy.preset(imported),
            Err(_) => bundled::stand_in(game::label(&enemy.name))?,
        };
        let at = enemy.at.map(on_floor).or_else(|| spare.next()).unwrap_or_default();
        let name = add_chaser(stage, enemy, at, preset)?;
        placed.objects.insert(name.clone(), game::address_of(search.game, &enemy.graph, enemy.id));
        report.add_reading(search.game, enemy, name, &rules);
    }
    if stage.chasers.is_empty() {
        report.doubts.push(
            "No enemy was found in this scene. If it has one, say which in the window, under Who is who.".to_owned(),
        );
    }
    for knob in stage.knobs() {
        if is_from_scene(stage, &knob)
            && let Some(value) = stage.value(&knob)
        {
            placed.values.insert(stage.knob_name(&knob), value);
        }
    }
    let judgement = judge(stage, &rooms, &own_places);
    if let Some(objection) = judgement.objection {
        report.doubts.push(format!("As it was read, {objection}."));
    }
    report.doubts.extend(judgement.doubts);
    Ok(placed)
}

fn short_paths(game: &Game, text: &str) -> String {
    text.replace(&game.index().root.join("").display().to_string(), "")
}

/// Whether the project gives this value, so that it is to follow the project when that changes.
fn is_from_scene(stage: &Stage, knob: &Knob) -> bool {
    match knob {
        Knob::Chaser(chaser, name) => {
            stage.preset_of(*chaser).source.as_ref().is_some_and(|source| source.values.contains_key(name))
        }
        Knob::Player(_) => {
            stage.parameter(knob).is_some_and(|parameter| ["speed", "radius"].contains(&parameter.name.as_str()))
        }
        Knob::Round(_) => false,
    }
}

fn fit_player(stage: &mut Stage, search: &Search<'_>, player: &Person, units_a_metre: f32, report: &mut Report) {
    let game = search.game;
    stage.player.heading = player.heading;
    if let Some(radius) = player.body.radius.map(|radius| radius / units_a_metre)
        && (0.01..10.0).contains(&radius)
    {
        stage.player.rules.radius = (radius * 1000.0).round() / 1000.0;
        stage.clearance = stage.clearance.min(stage.player.rules.radius).max(0.05);
    }
    let usual = number(stage.player.rules.speed);
    report.notes.push(match game::speed_of(game, &player.graph, player.id) {
        Some((field, speed)) if PLAUSIBLE_SPEEDS.contains(&(speed / units_a_metre)) => {
            stage.player.rules.speed = speed / units_a_metre;
            format!("The player walks at {} m/s, from {field}.", number(speed / units_a_metre))
        }
        Some((field, speed)) => {
            format!("The player's {field} of {speed} is no walking speed, so it walks at {usual} m/s.")
        }
        None => format!("The player's speed was not found, so it walks at {usual} m/s."),
    });
    let mut scripts = game.scripted(&player.graph, player.id).into_iter();
    if search.is_flat && scripts.any(|(_, script)| game.habits(script).has(Habit::Lands)) {
        report.doubts.push(
            "The player lands on floors, so this level may be seen from the side. Chaselab's world is seen from above."
                .to_owned(),
        );
    }
}

fn cast_digest(stage: &Stage) -> String {
    let chasers = stage
        .chasers
        .iter_enumerated()
        .map(|(id, chaser)| (chaser, stage.preset_of(id).values(), stage.preset_of(id).bare_rules()));
    let all = serde_json::json!([stage.player, chasers.collect::<Vec<_>>(), stage.grid.origin, stage.grid.cell_size]);
    format!("{:016x}", Digest::of_text(&all.to_string()).0)
}

/// Each label that could be the player or an enemy, with its role and how many have it.
fn classes(graph: &Graph, cast: &Cast) -> BTreeMap<String, (Role, usize)> {
    let player = cast.player.iter().map(|actor| (actor.body, Role::Player));
    let enemies = cast.enemies.iter().map(|actor| (actor.body, Role::Chaser));
    let mut classes = BTreeMap::new();
    for (body, role) in player.chain(enemies).chain(cast.others.iter().map(|body| (*body, Role::Nothing))) {
        classes.entry(game::label(&graph[body].name).to_owned()).or_insert((role, 0)).1 += 1;
    }
    classes
}
