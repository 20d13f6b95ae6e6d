//! Determinism, timelines, recordings and the frozen samples of every format.

use super::*;
use crate::analysis::monitor::Monitor;
use crate::formats::load;
use crate::rules::Machine;
use crate::run::recording::Recording;
use crate::run::replay::Log;
use crate::run::{TimedEdit, Timeline, roles, trace};
use crate::world::sim::{Input, Steer};
use crate::world::stage::bundled;

pub fn whole(run: Run) -> Timeline<Monitor> {
    let mut timeline = Timeline::new(run);
    timeline.extend_to(u32::MAX);
    timeline
}

pub fn logged(trace: &Path, mut stage: Stage, preset: &str, values: &[(&str, f32)]) -> Run {
    let log = Log::read(trace::Reader::open(trace).unwrap()).unwrap();
    roles::cast(&mut stage, &log.names).unwrap();
    stage.give_preset(id(0), preset, Arc::new(crate::rules::bundled::preset(preset).unwrap()));
    Run { log: Some(Arc::new(log)), ..run(with(stage, values)) }
}

type Values = &'static [(&'static str, f32)];

pub const REFERENCE_TRACES: [(&str, &str, Values); 4] = [
    ("wander", "garden.txt", &[]),
    ("anticipater", "yard.txt", &[("search_range", 6.0)]),
    ("guard", "yard.txt", &[]),
    ("sentry", "yard.txt", &[("search_range", 12.0)]),
];

#[test]
fn the_presets_decide_as_the_original_scripts_did_on_every_tick() {
    for (preset, map, values) in REFERENCE_TRACES {
        let timeline = whole(logged(&fixture(&format!("{preset}.csv")), stage(fixture(map)), preset, values));
        assert!(timeline.head().tick > 1900 && timeline.lanes[0].len() > 5, "{preset}");
        assert_eq!(timeline.disagreements, [], "{preset}");
    }
    let mistuned = whole(logged(&fixture("guard.csv"), stage(fixture("yard.txt")), "guard", &[("lose_time", 2.0)]));
    assert!(mistuned.disagreements[0].0.message.contains("the trace is in \"chase\""));
}

#[test]
fn every_bundled_stage_plays_as_it_is_pinned() {
    let hash = |name: &str| format!("{:016x} {name}\n", whole(run(stage(name))).head().digest.0);
    let found: String = bundled::STAGES.names().map(hash).collect();
    assert!(
        found == std::fs::read_to_string(fixture("hashes.txt")).unwrap().replace('\r', ""),
        "the hashes are now:\n{found}"
    );
}

fn hand_played() -> Run {
    let mut run = run(with(stage("garden"), &[("round.catch", 0.0), ("round.seconds", 20.0)]));
    let steer = |steer| Input { steer, ..Input::default() };
    run.script.inputs = vec![
        (100, steer(Steer::Keys(1, -1))),
        (250, steer(Steer::WalkTo(Vec2::new(2.5, -2.5)))),
        (700, steer(Steer::Auto)),
    ];
    run.script.edits =
        vec![TimedEdit { tick: 300, knob: run.setup.stage.knobs_named("Wander.speed").unwrap().remove(0), value: 3.5 }];
    run
}

#[test]
fn any_tick_can_be_returned_to_and_rewritten_from() {
    let (mut timeline, all): (_, Vec<World>) = (whole(hand_played()), ticks(&hand_played()).collect());
    let mut cursor = crate::app::playback::Playback::new(hand_played(), Arc::new(|| {}));
    cursor.timeline = timeline.clone();
    for tick in [0, 63, 64, 65, 1199, 300, 299, 301, 1200] {
        cursor.seek(tick);
        assert_eq!([cursor.world.digest, timeline.world_at(tick).digest], [all[tick as usize].digest; 2]);
    }
    let before = timeline.clone();
    timeline.rewrite_from(300, |script| script.edits.clear());
    timeline.extend_to(u32::MAX);
    let fresh = whole(timeline.run().clone());
    assert_eq!(
        (&timeline.checks, &timeline.lanes, &timeline.samples, &timeline.events),
        (&fresh.checks, &fresh.lanes, &fresh.samples, &fresh.events)
    );
    assert_eq!(timeline.parts_from(&before), Some(301));
}

#[test]
fn a_long_crowded_run_is_thinned_and_still_exact() {
    let mut stage = with(stage(fixture("estate_pack.txt")), &[("round.catch", 0.0), ("round.seconds", 540.0)]);
    stage.player.control = Control::Idle;
    let timeline = whole(run(stage));
    assert_eq!(timeline.sample_every, 2);
    assert_eq!(timeline.exact_samples(id(7), 1000..1003)(&Default::default())[2], timeline.samples[7][501]);
    assert_eq!(timeline.world_at(31_999).digest.0 as u32, timeline.checks[31_999]);
}

#[test]
fn a_recording_plays_back_exactly_or_says_where_it_stopped() {
    let timeline = whole(hand_played());
    let text = Recording::of_timeline(hand_played(), &timeline).to_ron();
    let first_mismatch = |text: &str| {
        let recording = Recording::from_ron(text).unwrap();
        ticks(&recording.run.clone()).find(|world| !recording.matches(world)).map(|world| world.tick)
    };
    assert!(text.len() < 20_000);
    assert_eq!(
        (
            first_mismatch(&text),
            first_mismatch(&text.replace("(300, \"Wander.speed\", 3.5)", "(300, \"Wander.speed\", 1)"))
        ),
        (None, Some(301))
    );
}

#[test]
fn the_frozen_sample_of_each_format_opens_whole() {
    let loaded = load::stage(&fixture("frozen/stage_1.ron")).unwrap().stage;
    let (player, chasers) = (&loaded.player, &loaded.chasers);
    assert_eq!(
        (loaded.seed, loaded.clearance, loaded.round.tick_rate, loaded.grid.origin),
        (7, 0.3, 30.0, Vec2::new(-4.0, 6.0))
    );
    assert_eq!(loaded.grid.rows().nth(2).unwrap()[3..6], [Cell::Wall, Cell::Fence, Cell::Thicket]);
    assert_eq!(
        (
            player.control,
            player.route.len(),
            player.rules.speed,
            loaded.popups.len(),
            loaded.goals.len(),
            loaded.expect.len()
        ),
        (Control::RouteLoop, 2, 3.0, 1, 1, 3)
    );
    assert_eq!(
        (
            chasers[0].set["path_delay"],
            chasers[0].route.len(),
            loaded.preset_of(id(1)).name.as_str(),
            loaded.preset_of(id(2)).name.as_str()
        ),
        (2.0, 2, "Held", "Guard")
    );

    let preset = loaded.preset_of(id(0));
    assert!(
        preset.ahead.is_some() && preset.roam.is_some() && preset.gun.is_some() && preset.motor.snap_facing.is_some()
    );
    assert_eq!(
        (
            preset.params.len(),
            preset.params[1].engine_value(),
            preset.terms.len(),
            preset.timers.len(),
            preset.flags.len()
        ),
        (12, 45.0, 2, 1, 1)
    );
    let of_state = |state: &crate::rules::State| {
        let transitions = state.leave_before.iter().chain(&state.leave_after).map(|transition| transition.then.len());
        transitions.chain(state.act.iter().map(|rule| rule.then.len())).sum::<usize>()
    };
    assert_eq!(preset.on_start.len() + preset.states.iter().map(of_state).sum::<usize>(), 15);
    Machine::compile(preset).unwrap();

    let recording =
        Recording::from_ron(&std::fs::read_to_string(fixture("frozen/recording_1.chase")).unwrap()).unwrap();
    assert_eq!(
        (recording.run.script.inputs.len(), recording.run.script.edits.len(), recording.last_tick()),
        (3, 1, 47)
    );
    assert!(ticks(&recording.run).all(|world| recording.matches(&world)));
}

#[test]
fn the_frozen_samples_of_format_3_open_whole_and_play_as_they_did() {
    let loaded = stage(fixture("frozen/stage_3.ron"));
    let source = loaded.source.as_ref().unwrap();
    assert_eq!((source.choices.pixels, loaded.chasers[0].starts_as_placed), (Some(32.0), true));
    assert!(!loaded.preset_of(id(0)).source.as_ref().unwrap().is_stand_in());
    let source = load::preset(&fixture("frozen/preset_3.ron")).unwrap().source.unwrap();
    assert!(source.answers.enemy.is_some() && !source.places.is_empty());
    let text = std::fs::read_to_string(fixture("frozen/recording_3.chase")).unwrap();
    let recording = Recording::from_ron(&text).unwrap();
    assert!(recording.last_tick() > 100 && ticks(&recording.run).all(|world| recording.matches(&world)));
    assert_eq!(recording.to_ron(), text);
}

/// Or a saved import would be taken for one whose rules had been edited.
#[test]
fn a_preset_that_was_imported_in_format_2_is_still_known_as_it_was_read() {
    let preset = load::preset(&fixture("frozen/preset_2_imported.ron")).unwrap();
    assert!(preset.source.as_ref().unwrap().was_read_as(&preset.bare_rules()));
}

#[test]
fn the_frozen_samples_of_format_2_open_whole_and_play_as_they_did() {
    let loaded = stage(fixture("frozen/stage_2_stealth.ron"));
    assert_eq!(
        (loaded.zones.len(), loaded.chasers[0].stops[&2].facing, loaded.player.rules.throw_range),
        (4, Some(180.0), 9.0)
    );
    let source = stage(fixture("frozen/stage_2_imported.ron")).source.unwrap();
    assert_eq!(source.choices.walls, ["Collisions"]);
    assert_eq!(crate::formats::import::import(&source.file, &source.choices).unwrap().stage.source, Some(source));
    let recording =
        Recording::from_ron(&std::fs::read_to_string(fixture("frozen/recording_2_stealth.chase")).unwrap()).unwrap();
    let held = &recording.run.setup.stage;
    assert_eq!(
        (held.preset_of(id(0)), &held.zones, &held.player),
        (loaded.preset_of(id(0)), &loaded.zones, &loaded.player)
    );
    assert!(
        recording.run.script.bot_keys.inputs.len() > 3 && ticks(&recording.run).all(|world| recording.matches(&world))
    );
}
