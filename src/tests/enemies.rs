//! The bundled format-2 chasers do what they say: they see, hear, shout, strike and keep their distance.

use super::runs::whole;
use super::*;
use crate::run::recording::Recording;
use crate::run::replay::Log;
use crate::run::trace;
use crate::world::sim::{Event, Input, Outcome, Steer};
use crate::world::stage::{Stop, Zone, ZoneKind};

/// The chaser stands south of the player.
fn facing_player(preset: &str, metres: f32, seconds: f32) -> Stage {
    let mut stage = with(field(), &[("round.seconds", seconds)]);
    add(&mut stage, preset, (0.0, -metres), 0.0);
    stage
}

fn names(story: &[(String, f32)]) -> Vec<&str> {
    story.iter().map(|(name, _)| name.as_str()).collect()
}

fn played(stage: Stage, inputs: &[(u32, Input)]) -> Run {
    let mut run = run(stage);
    run.script.inputs = inputs.to_vec();
    run
}

fn keys(right: i8, up: i8) -> Input {
    Input { steer: Steer::Keys(right, up), ..Input::default() }
}

#[test]
fn a_soldier_grows_suspicious_before_it_chases_and_sooner_when_near() {
    let chases_at = |metres: f32| {
        let story = story(&run(facing_player("soldier", metres, 4.0)), 0);
        assert_eq!(names(&story), ["suspicious", "chase"]);
        story[1].1
    };
    assert_near(chases_at(2.0), 0.6, 0.03);
    assert!(chases_at(2.0) < chases_at(6.0) && chases_at(6.0) + 0.5 < chases_at(11.0));
}

#[test]
fn crouching_shadow_light_and_hiding_change_how_far_it_sees() {
    let notices = |metres: f32, kind: ZoneKind, crouching: f32| {
        let mut stage = with(facing_player("soldier", metres, 1.0), &[("player.crouching", crouching)]);
        stage.zones.push(Zone { name: "here".into(), kind, at: stage.player.at, size: Vec2::splat(2.0) });
        story(&run(stage), 0).last().unwrap().0 != "patrol"
    };
    use ZoneKind::*;
    for (kind, crouching, range) in
        [(Trigger, 0.0, 12.0), (Trigger, 1.0, 6.0), (Shadow, 0.0, 6.0), (Shadow, 1.0, 3.0), (Light, 0.0, 18.0)]
    {
        assert!(notices(range, kind, crouching) && !notices(range + 0.5, kind, crouching), "{kind:?}");
    }
    assert!(!notices(1.0, Hiding, 0.0));
}

#[test]
fn a_soldier_hears_steps_through_a_wall_and_by_how_loud_they_are() {
    let hears = |metres: f32, input: Input| {
        let mut stage = facing_player("soldier", metres, 0.2);
        paint(&mut stage, 0..120, 62..63, Cell::Wall);
        story(&played(stage, &[(0, input)]), 0).len() > 1
    };
    let (walk, dash, creep) = (keys(1, 0), Input { run: true, ..keys(1, 0) }, Input { crouch: true, ..keys(1, 0) });
    assert!(hears(4.3, walk) && !hears(4.7, walk));
    assert!(hears(8.8, dash) && !hears(9.2, dash));
    assert!(!hears(2.5, creep) && !hears(2.5, keys(0, 0)));
}

#[test]
fn a_lure_draws_a_soldier_off_and_it_goes_back_to_its_post() {
    let mut stage = facing_player("soldier", 8.0, 20.0);
    stage.chasers[0].heading = 180.0;
    stage.chasers[0].route = vec![stage.chasers[0].at];
    stage.chasers[0].stops.insert(1, Stop { wait: Some(60.0), facing: Some(180.0) });
    stage.zones.push(Zone { name: "box".into(), kind: ZoneKind::Hiding, at: stage.player.at, size: Vec2::ONE });
    let (post, lure) = (stage.chasers[0].at, Vec2::new(36.0, -37.0));
    let run = played(stage, &[(60, Input { throw: Some(lure), ..keys(0, 0) })]);
    assert_eq!(names(&story(&run, 0)), ["patrol", "suspicious", "patrol"]);
    let all: Vec<World> = ticks(&run).collect();
    let there: Vec<f32> = all
        .iter()
        .map(|world| &world.chasers[0])
        .filter(|own| own.position().distance(lure) < 0.1)
        .map(|own| own.heading())
        .collect();
    assert!(there.iter().any(|heading| (heading - there[0]).abs() > 60.0), "it looks round");
    let back = &all.last().unwrap().chasers[0];
    assert!(back.position().distance(post) < 0.5 && (back.heading().abs() - 180.0).abs() < 1.0);
}

#[test]
fn a_shout_reaches_allies_in_range_through_walls_and_they_search_and_go_back() {
    let mut stage = facing_player("soldier", 3.0, 16.0);
    add(&mut stage, "soldier", (14.0, -3.0), 90.0);
    add(&mut stage, "soldier", (16.0, -3.0), 90.0);
    paint(&mut stage, 76..77, 0..120, Cell::Wall);
    let run = run(stage);
    let (shouter, near, far) = (story(&run, 0), story(&run, 1), story(&run, 2));
    assert_eq!((names(&near), names(&far)), (vec!["patrol", "search", "patrol"], vec!["patrol"]));
    assert_near(near[1].1, shouter[1].1 + 1.0 / 60.0, 1e-3);
    assert_near(near[2].1 - near[1].1, 10.0, 0.05);
    let called = ticks(&run).find(|world| state(world, 1) == "search").unwrap();
    assert_eq!(called.chasers[1].body.destination(), Some(called.player.pose.position));
}

#[test]
fn a_brute_hurts_only_by_its_strike_which_can_be_dodged_or_spoilt() {
    let near = |values: &[(&str, f32)]| with(with(facing_player("brute", 0.3, 10.0), &[("round.catch", 1.0)]), values);
    let blows = |run: &Run| -> Vec<f32> {
        ticks(run)
            .filter(|world| world.events.contains(&Event::Blow { chaser: id(0) }))
            .map(|world| world.time as f32)
            .collect()
    };
    let standing = run(near(&[]));
    for (found, wanted) in blows(&standing).into_iter().zip([0.5, 2.0, 3.5]) {
        assert_near(found, wanted, 0.12);
    }
    let end = ticks(&standing).last().unwrap();
    assert_eq!((blows(&standing).len(), end.outcome), (3, Some(Outcome::StruckDown { chaser: id(0) })));
    assert_eq!(ticks(&run(near(&[("damage", 0.0)]))).last().unwrap().outcome, Some(Outcome::TimeUp));
    assert_eq!(blows(&played(near(&[("round.seconds", 1.0)]), &[(0, keys(0, 1))])).len(), 0);
    assert_eq!(
        blows(&played(near(&[("round.seconds", 1.0)]), &[(0, keys(0, -1)), (15, keys(0, 0))])).len(),
        0,
        "behind it"
    );

    let armed = with(facing_player("brute", 1.4, 0.7), &[("player.armed", 1.0), ("round.muzzle_gap", 0.0)]);
    let shot = Input { aim: Some(armed.chasers[0].at), fire: true, ..keys(0, 0) };
    assert_eq!(
        (blows(&run(armed.clone())).len(), blows(&played(armed, &[(15, shot), (16, keys(0, 0))])).len()),
        (1, 0)
    );
}

#[test]
fn an_archer_keeps_between_its_ranges_and_shoots_from_there() {
    for metres in [1.0, 7.0, 20.0] {
        let end = ticks(&run(facing_player("archer", metres, 8.0))).last().unwrap();
        assert!((5.0..=9.0).contains(&end.chasers[0].player_distance) && end.player.damage_taken > 20.0, "{metres}");
    }
}

#[test]
fn a_pacer_turns_at_walls_at_corners_that_its_ray_misses_and_at_the_edge() {
    let mut stage = with(field(), &[("round.seconds", 40.0)]);
    add(&mut stage, "pacer", (5.0, 0.0), 0.0);
    add(&mut stage, "pacer", (10.2, 0.0), 0.0);
    paint(&mut stage, 60..80, 50..51, Cell::Wall);
    let all: Vec<World> = ticks(&run(stage)).collect();
    for pacer in [0, 1] {
        let mut ways: Vec<bool> = all.iter().map(|world| world.chasers[pacer].heading().abs() < 90.0).collect();
        ways.dedup();
        assert!((4..=5).contains(&ways.len()), "{ways:?}");
        assert!(all.iter().all(|world| world.chasers[pacer].position().y < -25.6));
    }
}

fn lively(name: &str) -> Run {
    let stage = with(
        stage(name),
        &[
            ("round.catch", 0.0),
            ("round.seconds", 40.0),
            ("path_delay", 2.0),
            ("round.chaser_health", 1e5),
            ("player.armed", 1.0),
        ],
    );
    let throw = Input { throw: Some(Vec2::new(12.0, -18.0)), crouch: true, ..keys(0, 1) };
    played(stage, &[(0, Input { run: true, ..keys(1, 1) }), (90, throw), (200, Input::default())])
}

#[test]
fn any_runs_trace_replays_to_the_same_decisions() {
    for name in ["depot", "crypt"] {
        let (mut run, folder) = (lively(name), tempfile::tempdir().unwrap());
        // Off again and again, so that the soldiers lose the player and search.
        let corners =
            [(45.0, -29.0), (3.0, -3.0), (45.0, -12.0), (3.0, -21.0)].map(|point| Steer::WalkTo(point.into()));
        run.script.inputs.truncate(2);
        run.script.inputs.extend(
            (0..4).map(|leg| (200 + 500 * leg, Input { steer: corners[leg as usize], run: true, ..Input::default() })),
        );
        let path = folder.path().join("a.csv");
        let mut writer = trace::Writer::create(&path, &run.start()).unwrap();
        let all: Vec<World> = ticks(&run).filter(|world| world.outcome.is_none()).collect();
        all.iter().for_each(|world| writer.write(world, world.time, |chaser| !world.chasers[chaser].is_down).unwrap());
        writer.finish(&path).unwrap();
        let log = Log::read(trace::Reader::open(&path).unwrap()).unwrap();
        assert_eq!(
            (log.compared.missing_columns(&run.setup), log.compared.ignored_columns(&run.setup)),
            (vec![], vec![])
        );
        // Under another seed, so that only the trace can give the dice.
        let replay = Run { log: Some(Arc::new(log)), ..super::run(Stage { seed: 99, ..run.setup.stage.clone() }) };
        let decisions = |world: &World| -> Vec<_> {
            let standing = world.chasers.iter().filter(|chaser| !chaser.is_down);
            standing.map(|chaser| (chaser.memory.state, chaser.body.destination())).collect()
        };
        let timeline = whole(replay);
        assert_eq!(timeline.disagreements, [], "{name}");
        assert_eq!(decisions(&timeline.world_at(300)), decisions(&all[300]));
        assert!(timeline.lanes.iter().map(Vec::len).sum::<usize>() > 8, "{name}");
    }
}

#[test]
fn a_recording_holds_what_the_player_and_the_bot_pressed() {
    let timeline = whole(lively("depot"));
    let mut run = lively("depot");
    run.script.bot_keys = timeline.bot_keys.clone();
    let text = Recording::of_timeline(run, &timeline).to_ron();
    let recording = Recording::from_ron(&text).unwrap();
    assert_eq!(recording.run.script.inputs, lively("depot").script.inputs);
    assert!(recording.run.script.bot_keys.inputs.len() > 10);
    // Another bot presses the same keys.
    let other = Recording::from_ron(&text.replace("control: Average", "control: Novice")).unwrap();
    assert_ne!(other.run.setup.stage.player.control, recording.run.setup.stage.player.control);
    assert!(ticks(&other.run).all(|world| other.matches(&world)));
}
