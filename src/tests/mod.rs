//! Tests of the core, by subject. Those of the command line are in `tests/`, and those of the window in `ui`.

mod balance;
mod casts;
mod crowds;
mod enemies;
#[cfg(feature = "gui")]
mod enemy_scripts;
#[cfg(feature = "gui")]
mod engine_rows;
mod faults;
mod game;
#[cfg(feature = "gui")]
mod godot;
mod graphs;
mod imports;
#[cfg(feature = "gui")]
mod level_habits;
#[cfg(feature = "gui")]
mod link;

#[cfg(feature = "gui")]
mod kept_work;
mod layering;
mod movement;
#[cfg(feature = "gui")]
mod parts;
mod presets;
pub mod projects;
mod proofs;
mod random_steps;
mod read_enemies;
mod readers;
mod runs;
mod scenes;
#[cfg(feature = "gui")]
mod script_habits;
mod script_motion;
mod scripted_rules;
mod scripts;
#[cfg(feature = "gui")]
mod shared_presets;
mod sneaking;
mod steps;
mod tiled_slips;
pub mod twins;

#[cfg(feature = "gui")]
pub mod session;
mod unity;

use crate::formats::load;
use crate::rules::Preset;
use crate::run::Run;
use crate::support::random::Random;
use crate::world::sim::{Setup, World};
use crate::world::stage::{Cell, Chaser, ChaserId, Control, Grid, Stage};
use glam::Vec2;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(name)
}

pub fn id(position: usize) -> ChaserId {
    ChaserId::new(position)
}

pub fn stage(name: impl AsRef<Path>) -> Stage {
    load::stage(name.as_ref()).unwrap().stage
}

/// An empty 60 m square with a standing player in the middle, whom nobody can catch.
pub fn field() -> Stage {
    let mut stage = Stage::new("Field", Grid::new(120, 120).unwrap(), Vec2::new(30.0, -30.0));
    (stage.player.control, stage.round.catch) = (Control::Idle, 0.0);
    stage
}

/// Adds a chaser at an offset from the player.
pub fn add(stage: &mut Stage, preset: &str, offset: (f32, f32), heading: f32) {
    stage.presets.entry(preset.to_owned()).or_insert_with(|| Arc::new(crate::rules::bundled::preset(preset).unwrap()));
    let name = format!("chaser{}", stage.chasers.len() + 1);
    stage.chasers.push(Chaser { heading, ..Chaser::new(&name, preset, stage.player.at + Vec2::from(offset)) });
}

/// Adds a chaser with a preset of these fields, facing north.
pub fn add_written(stage: &mut Stage, fields: &str, offset: (f32, f32)) {
    let key = format!("own{}", stage.chasers.len());
    stage.presets.insert(key.clone(), Arc::new(written(fields).unwrap()));
    add(stage, &key, offset, 0.0);
}

pub fn written(fields: &str) -> Result<Preset, crate::Error> {
    Preset::from_ron(&format!("Preset(format: 2, name: \"Own\",\n{fields})"))
}

/// The states that a chaser passes through, each with the time at which it begins.
pub fn story(run: &Run, chaser: usize) -> Vec<(String, f32)> {
    let mut all: Vec<(String, f32)> =
        ticks(run).map(|world| (state(&world, chaser).to_owned(), world.time as f32)).collect();
    all.dedup_by(|later, earlier| later.0 == earlier.0);
    all
}

pub fn paint(stage: &mut Stage, columns: std::ops::Range<i32>, rows: std::ops::Range<i32>, cell: Cell) {
    let grid = Arc::make_mut(&mut stage.grid);
    rows.for_each(|row| columns.clone().for_each(|column| grid.set(column, row, cell)));
}

pub fn with(mut stage: Stage, values: &[(&str, f32)]) -> Stage {
    values.iter().for_each(|(name, value)| stage.set_named(name, *value).unwrap());
    stage
}

pub fn run(stage: Stage) -> Run {
    Run::new(Setup::new(stage).unwrap())
}

/// Every tick of a run, from 0.
pub fn ticks(run: &Run) -> impl Iterator<Item = World> {
    std::iter::successors(Some(run.start()), |world| {
        let mut next = world.clone();
        run.step(&mut next);
        world.outcome.is_none().then_some(next)
    })
}

pub fn state(world: &World, chaser: usize) -> &str {
    world.setup.machines[chaser].state_name(world.chasers[chaser].memory.state)
}

#[track_caller]
pub fn assert_near(found: f32, wanted: f32, tolerance: f32) {
    assert!((found - wanted).abs() <= tolerance, "{found} is not within {tolerance} of {wanted}");
}

/// Blocks of wall scattered over a map.
pub fn random_grid(random: &mut Random, side: usize, blocks: usize, cell_size: f32) -> Grid {
    let mut grid = Grid::new(side, side).unwrap();
    grid.cell_size = cell_size;
    for _ in 0..blocks {
        let [column, row, width, height] = [side, side, 5, 5].map(|count| random.below(count) as i32);
        (0..=height).for_each(|down| (0..=width).for_each(|across| grid.set(column + across, row + down, Cell::Wall)));
    }
    grid
}

/// A valid machine that uses every part of the language, under names that are awkward in other languages.
pub fn random_preset(random: &mut Random) -> Preset {
    use crate::rules::preset::Timer;
    use crate::rules::preset::{Rule, Transition};
    use crate::rules::syntax::quoted;
    use crate::rules::{Aim, Effect, Parameter, State, Target, Term};
    use crate::support::unit::Unit;
    let mut names = [
        "class",
        "my range",
        "say \"hi\"",
        "視界",
        "state",
        "it's",
        "2nd",
        "and",
        "Update",
        "my_range",
        "=sum",
        "a\\b",
        "속도",
        "*/",
    ]
    .to_vec();
    let mut name = |random: &mut Random| names.remove(random.below(names.len())).to_owned();
    let [near, far, wide, wait, switch, term, timer, flag] = [(); 8].map(|()| name(random));
    let states: Vec<String> = (0..2 + random.below(3)).map(|_| name(random)).collect();
    let mut params = vec![
        Parameter::new(&near, random.between(1.0, 5.0), Unit::Metres, (0.0, 20.0), "A \"quoted\"\nline"),
        Parameter::new(&far, random.between(4.0, 12.0), Unit::Metres, (0.0, 20.0), ""),
        Parameter::new(&wide, random.between(40.0, 200.0), Unit::Degrees, (0.0, 360.0), ""),
        Parameter::new(&wait, random.between(0.1, 2.0), Unit::Seconds, (0.0, 5.0), ""),
        Parameter::new(&switch, random.below(2) as f32, Unit::Switch, (0.0, 1.0), ""),
    ];
    params[2].engine_scale = Some(0.5);
    let [near, far, wide, wait, switch, in_term, in_timer, in_flag] =
        [&near, &far, &wide, &wait, &switch, &term, &timer, &flag].map(|name| quoted(name));
    let tests = [
        format!("distance < {far}"),
        format!("gap >= {near} * 1.5 - (0.3 - 0.1)"),
        format!("angle < {wide} / 2"),
        "line_of_sight".to_owned(),
        format!("{in_timer} > {wait}"),
        format!("time_in_state >= {wait} / 3"),
        "remaining < 0.7".to_owned(),
        "path_pending".to_owned(),
        format!("home_distance + player_home_distance > {far}"),
        format!("last_seen_distance > -(1 - {near})"),
        "waypoint_distance < 1.1 or spot_distance < 0.9".to_owned(),
        "ammo > 1".to_owned(),
        "was_hit".to_owned(),
        switch,
        in_flag,
        in_term,
    ];
    let condition = |random: &mut Random, among: usize| {
        let mut part = || format!("{}({})", ["", "not "][random.below(2)], tests[random.below(among)]);
        let parts = [part(), part(), part()];
        [parts[0].clone(), parts[..2].join(" and "), format!("{} or {} and {}", parts[0], parts[1], parts[2])]
            [random.below(3)]
        .clone()
    };
    let effects = |random: &mut Random, most: usize| {
        let effect = |random: &mut Random| {
            let target = Target::ALL[random.below(6)].written().unwrap();
            let moves = [
                Effect::GoTo(target.clone()),
                Effect::GoTo(target.clone()),
                Effect::GoTo(Aim::Player),
                Effect::HeadTo(target.clone()),
                Effect::Face(target),
            ];
            let others =
                [Effect::Halt, Effect::Resume, Effect::Resume, Effect::NextWaypoint, Effect::Remember, Effect::Fire];
            [
                &moves[..],
                &others,
                &[Effect::Set(flag.clone()), Effect::Clear(flag.clone()), Effect::Reset(timer.clone())],
            ]
            .concat()
            .swap_remove(random.below(14))
        };
        (0..random.below(most + 1)).map(|_| effect(random)).collect::<Vec<_>>()
    };
    let transitions = |random: &mut Random| {
        let transition = |random: &mut Random| Transition {
            to: states[random.below(states.len())].clone(),
            when: condition(random, 16),
            then: effects(random, 1),
        };
        (0..random.below(3)).map(|_| transition(random)).collect::<Vec<_>>()
    };
    let state = |name: &String, random: &mut Random| State {
        name: name.clone(),
        speed: (random.below(3) == 0).then(|| format!("{far} / {wait} / 9")),
        leave_before: transitions(random),
        act: (0..random.below(4))
            .map(|_| Rule { when: (random.below(3) > 0).then(|| condition(random, 16)), then: effects(random, 3) })
            .collect(),
        leave_after: transitions(random),
        ..State::default()
    };
    Preset {
        name: format!("{} {}", name(random), random.below(1_000_000)),
        doc: "Two\nlines, and a */".to_owned(),
        params: params.into(),

        roam: Some(Default::default()),

        terms: vec![Term { name: term, means: condition(random, 15), ..Term::default() }],
        timers: index_vec::index_vec![Timer {
            name: timer.clone(),
            during: (random.below(2) == 0).then(|| states[0].clone()),
            runs: Some(condition(random, 16)),
            resets: Some(condition(random, 16)),
        }],
        flags: index_vec::index_vec![flag.clone()],
        on_start: vec![Effect::PickSpot, Effect::GoTo(Aim::Waypoint)],
        states: states.iter().map(|name| state(name, random)).collect(),
        ..Preset::default()
    }
}
