//! The Godot export, in the real engine. The ignored tests run `godot` from the path.

use super::runs::whole;
use super::*;
use crate::app::change::Change;
use crate::app::command::Command as Ask;
use crate::app::session::Session;
use crate::formats::export::godot::{BODY, method_of};
use crate::formats::export::{self, Format};
use crate::formats::load::Loaded;
use crate::rules::function::Function;
use crate::rules::{Effect, Sense, Target, bundled};
use crate::run::replay::Log;
use crate::run::{Timeline, trace};
use crate::world::stage::Control;
use std::path::Path;
use std::process::Command;
use tempfile::TempDir;

pub fn godot(folder: &Path, options: &str) -> Command {
    let mut command = Command::new("godot");
    command.current_dir(folder).env("HOME", folder).args(["--headless", "--path", "."]).args(options.split(' '));
    command
}

/// What it prints. Any error or warning fails.
#[track_caller]
fn clean(mut command: Command) -> String {
    let output = command.output().unwrap();
    let complaints = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success() && complaints.trim().is_empty(), "{:.3000}", complaints);
    String::from_utf8_lossy(&output.stdout).into_owned()
}

fn project(stage: &Stage) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    export::write_godot_project(&Setup::new(stage.clone()).unwrap(), folder.path()).unwrap();
    folder
}

fn replayed(folder: &Path, mut stage: Stage) -> Timeline<crate::analysis::monitor::Monitor> {
    let mut log = Log::read(trace::Reader::open(&folder.join("trace.csv")).unwrap()).unwrap();
    assert_eq!(log.take_roles(&mut stage).unwrap(), [""; 0]);
    whole(Run { log: Some(Arc::new(log)), ..run(stage) })
}

fn played(stage: &Stage, seconds: u32) -> Timeline<crate::analysis::monitor::Monitor> {
    let folder = project(stage);
    clean(godot(folder.path(), &format!("--fixed-fps 60 -- --seconds {seconds} --unattended --trace trace.csv")));
    replayed(folder.path(), stage.clone())
}

#[test]
fn the_body_has_a_method_for_every_sense_place_function_and_action() {
    let senses =
        Sense::ALL.into_iter().filter(|own| *own != Sense::TimeInState).map(|own| format!("measure_{}", own.name()));
    let functions = Function::callable()
        .filter(|own| !own.declaration().csharp.is_empty() && (!own.is_arithmetic() || own.is_random()));
    let wanted = (senses.chain(Target::ALL.map(|own| format!("at_{}", own.name()))))
        .chain(functions.map(|own| own.declaration().name.to_owned()))
        .chain(Effect::actions().iter().map(|own| method_of(own.deed().unwrap().action())).collect::<Vec<_>>());
    assert_eq!(wanted.filter(|name| !BODY.contains(&format!("\nfunc {name}("))).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs Godot"]
fn every_bundled_preset_plays_a_minute_in_godot_and_replays_with_no_disagreement() {
    let names: Vec<&str> = bundled::PRESETS.names().collect();
    // Six at a time, each on a chaser of its own.
    for (names, map) in names.chunks(6).flat_map(|names| [(names, "garden"), (names, "yard")]) {
        let mut stage = stage(map);
        let models = std::mem::take(&mut stage.chasers);
        for (name, model) in names.iter().zip(models.iter().cycle()) {
            let chaser = stage.chasers.push(Chaser { name: name.to_string(), ..model.clone() });
            stage.give_preset(chaser, name, Arc::new(bundled::preset(name).unwrap()));
        }
        (stage.player.control, stage.round.catch, stage.round.seconds) = (Control::Lap, 0.0, 60.0);
        let (timeline, ours) = (played(&stage, 60), whole(run(stage.clone())));
        assert_eq!((timeline.head().tick, &timeline.disagreements), (3600, &Vec::new()), "{names:?} on {map}");
        for (chaser, samples) in timeline.samples.iter_enumerated() {
            let name = &stage.chasers[chaser].name;
            let is_in_wall = |at: Vec2| {
                stage.grid.get(stage.grid.locate(at).0, stage.grid.locate(at).1).is_none_or(Cell::blocks_walking)
            };
            assert!(!samples.iter().any(|own| is_in_wall(own.position)), "{name} on {map}");
            // A pacer in a dead end gets nowhere in either.
            let strays = |samples: &[crate::run::Sample]| {
                samples.iter().any(|own| own.position.distance(samples[0].position) > 0.5)
            };
            assert!(strays(samples) || !strays(&ours.samples[chaser]), "{name} on {map}");
        }
    }
}

#[test]
#[ignore = "needs Godot"]
fn random_machines_decide_in_gdscript_as_they_do_here() {
    let mut random = Random::new(8, 0);
    // The two engines' paths differ, so a rule that measures one cannot agree.
    let pathless = |_| {
        let mut preset = super::random_steps::random_steps(&mut random);
        preset
            .terms
            .iter_mut()
            .filter(|term| term.name == "far")
            .for_each(|term| term.means = "distance > 20".to_owned());
        preset
    };
    let steps: Vec<_> = (0..30).map(pathless).collect();
    let mut stage = stage("depot");
    let models = std::mem::take(&mut stage.chasers);
    for (count, (preset, model)) in
        steps.into_iter().chain((0..30).map(|_| random_preset(&mut random))).zip(models.iter().cycle()).enumerate()
    {
        let at = model.at + Vec2::new(0.013, 0.007) * (count + 1) as f32 / 4.0;
        let chaser = stage.chasers.push(Chaser { name: format!("own \"{count}\", 敵"), at, ..model.clone() });
        stage.give_preset(chaser, &count.to_string(), Arc::new(preset));
    }
    (stage.round.avoidance, stage.player.control) = (0.0, Control::RouteLoop);
    stage.player.route = models.iter().flat_map(|own| own.route.clone()).collect();
    let timeline = played(&stage, 20);
    if let Some((first, _)) = timeline.disagreements.first() {
        panic!("{} spells. {first:?}\n{}", timeline.disagreements.len(), stage.preset_of(first.chaser).to_ron());
    }
    assert!(timeline.lanes.iter().filter(|lane| lane.len() > 3).count() > 15);
}

#[test]
#[ignore = "needs Godot"]
fn a_linked_game_shows_its_flicker_and_a_value_that_is_sent_stops_it() {
    let stage = stage("flicker");
    let (folder, mut session) = (project(&stage), Session::new(Loaded::unsaved(stage), None, Arc::new(|| ())).unwrap());
    session.apply(Ask::Listen(Some(0))).unwrap();
    let port = session.jobs.link.as_ref().unwrap().listener.port;
    let mut command = godot(folder.path(), &format!("-- --seconds 12 --unattended --trace trace.csv --port {port}"));
    let (mut game, mut cured_at) = (command.spawn().unwrap(), None);
    while game.try_wait().unwrap().is_none() {
        session.update(0.005);
        let findings = &session.playback.timeline.observer.findings;
        if cured_at.is_none()
            && session.playback.live_log().is_some()
            && findings.iter().any(|own| own.cause.is_flicker())
        {
            cured_at = Some(session.playback.timeline.head().tick as usize);
            let cured = with(session.stage().clone(), &[("stop_distance", 22.0)]);
            session.apply(Ask::Change(Change::Whole("Cure", Box::new(cured)))).unwrap();
        }
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let frames = Log::read(trace::Reader::open(&folder.path().join("trace.csv")).unwrap()).unwrap().frames;
    let row = |tick: usize| frames[tick].chasers[0].as_ref().unwrap();
    let taken = (0..frames.len()).find(|tick| row(*tick).values().eq([("stopChaseDis", 22.0)])).unwrap();
    let switches = |ticks: std::ops::Range<usize>| ticks.filter(|tick| row(*tick).state != row(tick - 1).state).count();
    assert!(
        cured_at.unwrap() <= taken
            && switches(1..taken) > 3
            && switches(taken + 1..frames.len()) <= 1
            && frames.len() > taken + 60
    );
    assert_eq!(session.playback.timeline.disagreements, []);
}

#[test]
#[ignore = "needs Godot"]
fn a_flat_game_is_exported_and_logged_from_any_folder() {
    let (folder, sentry) = (tempfile::tempdir().unwrap(), bundled::preset("sentry").unwrap());
    export::write(Format::Godot, &sentry, &sentry, &folder.path().join("deep/down")).unwrap();
    let mut awkward = bundled::preset("guard").unwrap();
    awkward.name = "Timer".to_owned();
    awkward
        .params
        .iter_mut()
        .zip(["Timer", "Node", "Area2D", "func"])
        .for_each(|(own, name)| own.engine_name = Some(name.to_owned()));
    export::write(Format::Godot, &awkward, &awkward, &folder.path().join("other")).unwrap();
    std::fs::write(folder.path().join("project.godot"), "config_version=5\n").unwrap();
    for name in ["flat_game.gd", "own_enemy.gd"] {
        std::fs::copy(fixture("godot").join(name), folder.path().join(name)).unwrap();
    }
    for script in ["other/timer_tuning.gd", "other/timer_chaser.gd"] {
        clean(godot(folder.path(), &format!("--check-only -s {script}")));
    }
    let printed = clean(godot(folder.path(), "--fixed-fps 60 -s flat_game.gd"));
    assert_eq!(printed.lines().last().unwrap().parse(), Ok(sentry.parameter("speed").unwrap().value));

    let stage = stage(folder.path().join("stage.ron"));
    let cell =
        |x: f32, z: f32| stage.grid.get(stage.grid.locate(Vec2::new(x, z)).0, stage.grid.locate(Vec2::new(x, z)).1);
    assert_eq!(
        (stage.grid.bounds(), stage.player.at),
        ((Vec2::new(10.0, -6.0), Vec2::new(20.0, 0.0)), Vec2::new(18.5, -4.5))
    );
    assert_eq!(
        [cell(15.1, -1.9), cell(14.9, -1.9), cell(15.1, -2.1)],
        [Cell::Wall, Cell::Floor, Cell::Floor].map(Some)
    );
    assert_eq!(stage.tuned_preset(id(0)).parameter("sight_range").unwrap().value, 3.0);
    let timeline = replayed(folder.path(), stage);
    assert!(
        timeline.disagreements.is_empty() && timeline.lanes.iter().all(|lane| !lane.is_empty()),
        "{:?}",
        timeline.disagreements
    );
}

#[test]
#[ignore = "needs Godot"]
fn a_project_opens_in_the_editor_and_its_scene_comes_back_as_the_same_stage() {
    let (yard, name) = (stage("yard"), "write_main.gd");
    let folder = project(&yard);
    clean(godot(folder.path(), "--import"));
    std::fs::copy(fixture("godot").join(name), folder.path().join(name)).unwrap();
    clean(godot(folder.path(), "--fixed-fps 60 -s write_main.gd"));
    let back = stage(folder.path().join("stage.ron"));
    let cast = |stage: &Stage| {
        stage.chasers.iter().map(|own| (own.name.clone(), own.at, own.route.clone())).collect::<Vec<_>>()
    };
    assert_eq!((cast(&back), back.player.at), (cast(&yard), yard.player.at));
    for (row, cells) in (0..).zip(yard.grid.rows()) {
        for (column, cell) in (0..).zip(cells).filter(|own| *own.1 != Cell::Thicket) {
            let (x, y) = back.grid.locate(yard.grid.centre(column, row));
            assert_eq!(back.grid.get(x, y), Some(*cell), "{column}, {row}");
        }
    }
}

/// The add-on, beside the files of one of the small scenes.
fn with_add_on(game: &Path) -> TempDir {
    let (folder, guard) = (projects::copy_of(game), bundled::preset("guard").unwrap());
    export::write(Format::Godot, &guard, &guard, &folder.path().join("lab")).unwrap();
    for name in ["write_scene.gd", "lay_out_cells.gd"] {
        std::fs::copy(fixture("godot").join(name), folder.path().join(name)).unwrap();
    }
    folder
}

#[test]
#[ignore = "needs Godot"]
fn the_add_on_writes_each_small_scene_right_whether_or_not_its_scripts_have_run() {
    for (name, case) in scenes::cases().iter().filter(|(name, _)| name.starts_with("godot")) {
        let folder = with_add_on(fixture("scenes").join(case["open"].as_str().unwrap()).ancestors().nth(2).unwrap());
        for mode in ["running", "edited"] {
            let scale = scenes::scale_of(case).unwrap_or(32.0);
            assert_eq!(
                clean(godot(folder.path(), &format!("-s write_scene.gd -- {scale} {mode}"))).lines().last(),
                Some("")
            );
            assert_eq!(scenes::first_fault(&stage(folder.path().join("stage.ron")), case), None, "{name}, {mode}");
        }
    }
}

#[test]
#[ignore = "needs Godot"]
fn every_layout_of_tiles_and_every_turn_of_a_grid_maps_item_lies_where_godot_puts_it() {
    let folder = with_add_on(&fixture("scenes/godot/gridmap"));
    clean(godot(folder.path(), "-s lay_out_cells.gd"));
    for name in ["tiles", "items"] {
        let grid = scenes::imported(&folder.path().join(format!("{name}.tscn")), Some(16.0)).stage.grid;
        let places: Vec<Vec2> =
            serde_json::from_slice(&std::fs::read(folder.path().join(format!("{name}.json"))).unwrap()).unwrap();
        assert!(places.len() >= 24);
        for (count, place) in places.into_iter().enumerate() {
            assert!(scenes::cell_at(&grid, place).unwrap().blocks_walking(), "{name} {count}");
        }
    }
}

/// Prints the manual's figures.
#[test]
#[ignore = "needs Godot"]
fn arrival_times_are_near_godots() {
    let mut errors = Vec::new();
    for name in ["garden", "yard"] {
        let mut stage = with(stage(name), &[("round.catch", 0.0), ("round.most_sheep", 0.0), ("round.seconds", 40.0)]);
        let starts = std::mem::take(&mut stage.popups);
        (stage.chasers, stage.player.control, stage.player.route) = (Default::default(), Control::Idle, Vec::new());
        for (count, at) in starts
            .into_iter()
            .filter(|at| at.distance(stage.player.at) > 5.0)
            .collect::<Vec<_>>()
            .into_iter()
            .enumerate()
        {
            let chaser = stage.chasers.push(Chaser::new(&count.to_string(), "normal", at));
            stage.give_preset(chaser, "normal", Arc::new(bundled::preset("normal").unwrap()));
        }
        let arrivals = [whole(run(stage.clone())), played(&stage, 40)].map(|timeline| {
            timeline
                .samples
                .iter()
                .map(|own| own.iter().position(|own| own.distance < 0.5).unwrap() as f32)
                .collect::<Vec<_>>()
        });
        errors.extend(arrivals[0].iter().zip(&arrivals[1]).map(|(own, theirs)| (own / theirs - 1.0).abs() * 100.0));
    }
    errors.sort_by(f32::total_cmp);
    let (median, worst) = (errors[errors.len() / 2], errors[errors.len() - 1]);
    println!("{} walks: {median:.1}% from Godot's at the median, and {worst:.1}% at worst", errors.len());
    assert!(median < 10.0 && worst < 30.0);
}
