//! Solid chasers.

use super::runs::whole;
use super::*;
use crate::analysis::Cause;
use crate::formats::save;
use crate::world::stage::edit::blank_stage;
use std::fs;

fn least_gap(world: &World) -> f32 {
    let places: Vec<Vec2> = world.chasers.iter().map(|chaser| chaser.position()).collect();
    let gaps =
        places.iter().enumerate().flat_map(|(index, one)| places[..index].iter().map(|other| one.distance(*other)));
    gaps.fold(f32::INFINITY, f32::min)
}

/// Two walkers that swap places, again and again, along the row at z = -5.25.
fn head_on() -> Stage {
    let mut stage = field();
    for (from, to) in [(5.0, 15.0), (15.0, 5.0)] {
        add(&mut stage, "faults/walker_mended", (from - 30.0, 24.75), 0.0);
        stage.chasers.last_mut().unwrap().route = vec![Vec2::new(to, -5.25), Vec2::new(from, -5.25)];
    }
    with(stage, &[("round.seconds", 20.0), ("round.avoidance", 1.0)])
}

#[test]
fn two_that_meet_head_on_pass_without_touching_and_lose_little_time() {
    for rate in [20.0, 60.0, 144.0] {
        let [through, round] = [0.0, 1.0].map(|avoidance| {
            let all: Vec<World> =
                ticks(&run(with(head_on(), &[("round.avoidance", avoidance), ("round.tick_rate", rate)]))).collect();
            let arrival = all.iter().find(|world| world.chasers[0].position().x > 14.0).unwrap().time;
            (all.iter().map(least_gap).fold(f32::INFINITY, f32::min), arrival)
        });
        assert!(through.0 < 0.2 && round.0 > 0.5 && round.1 < through.1 + 0.3, "{rate} Hz: {through:?} {round:?}");
    }
    assert_eq!(whole(run(head_on())).observer.findings, []);
}

#[test]
fn a_heap_of_chasers_spreads_out_and_stays_apart_and_out_of_walls() {
    let mut stage = field();
    paint(&mut stage, 64..65, 50..70, Cell::Wall);
    for _ in 0..30 {
        add(&mut stage, "normal", (10.0, 0.0), 0.0);
    }
    let run = run(with(stage, &[("round.seconds", 30.0), ("round.avoidance", 1.0)]));
    let all: Vec<World> = ticks(&run).collect();
    let least = all[60..].iter().map(least_gap).fold(f32::INFINITY, f32::min);
    assert!(least > 0.45, "{least}");
    assert!(
        all.iter().flat_map(|world| &world.chasers).all(|chaser| run.setup.nav.ground.is_walkable(chaser.position()))
    );
    let end = all.last().unwrap();
    assert!(end.chasers.iter().all(|chaser| chaser.player_distance < 3.0));
    assert_eq!(whole(run).world_at(777).digest, all[777].digest, "a rewind plays the same");
}

#[test]
fn two_jam_in_a_passage_for_one_and_the_finding_names_the_other() {
    for (rows, jams) in [(2, true), (5, false)] {
        let mut stage = with(head_on(), &[("round.chaser_radius", 0.4)]);
        paint(&mut stage, 16..24, 0..120, Cell::Wall);
        paint(&mut stage, 16..24, 10 - rows / 2..10 - rows / 2 + rows, Cell::Floor);
        let findings = whole(run(stage)).observer.findings;
        assert_eq!(
            findings.iter().map(|finding| finding.cause).collect::<Vec<_>>(),
            vec![Cause::Jam; 2 * usize::from(jams)],
            "{findings:?}"
        );
        for finding in findings {
            let other = if finding.chaser == Some(id(0)) { "chaser2" } else { "chaser1" };
            assert!(finding.message().contains(other) && (8.0..12.0).contains(&finding.at.unwrap().x), "{finding:?}");
        }
    }
}

#[test]
fn an_older_stage_is_saved_in_the_newest_format_with_its_comments() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("courtyard.ron");
    let text = fs::read_to_string(fixture("inputs/courtyard.ron")).unwrap();
    fs::write(&path, &text).unwrap();
    assert_eq!((stage(&path).round.avoidance, blank_stage().unwrap().round.avoidance), (0.0, 1.0));
    for avoidance in [1.0, 0.0] {
        let changed = with(stage(&path), &[("round.avoidance", avoidance)]);
        save::stage(&path, &changed, &Default::default(), Some(&path)).unwrap();
        let saved = fs::read_to_string(&path).unwrap();
        assert!(
            stage(&path) == changed && saved.contains("format: 3,") && saved.contains("by the designer"),
            "{saved}"
        );
        assert_eq!(saved.contains("avoidance"), avoidance == 1.0, "{saved}");
    }
    assert_eq!(stage(fixture("frozen/stage_2.ron")).round.avoidance, 1.0);
}
