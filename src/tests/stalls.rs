//! The faults that are no fast flicker, each beside a sound twin. Only made-up players bring them out.

use super::*;
use crate::analysis::fix::FaultyPreset;
use crate::analysis::{Cause, Finding, check};
use crate::support::job::Job;

/// A yard with a hut to hide behind, and a player who stands far off.
fn yard(fields: &str, has_route: bool) -> Run {
    let mut stage = Stage::new("Yard", Grid::new(90, 40).unwrap(), Vec2::new(44.0, -19.0));
    (stage.player.control, stage.round.seconds) = (Control::Idle, 20.0);
    paint(&mut stage, 30..34, 6..26, Cell::Wall);
    add_written(&mut stage, &format!(r#"motor: (speed: "2", turn_rate: "360"), {fields}"#), (-38.0, 9.0));
    stage.chasers[0].route = if has_route { vec![Vec2::new(3.0, -4.0), Vec2::new(3.0, -16.0)] } else { Vec::new() };
    run(stage)
}

/// Those about the rules. The ground beyond a leash is safe in a sound twin too.
fn findings(run: &Run) -> Vec<Finding> {
    let mut findings = check::stage(run, &Job::default()).unwrap().findings;
    findings.retain(|own| own.cause != Cause::OutOfReach || !own.message().contains("will go from home"));
    findings
}

/// `text` has `{}` where the faulty chaser and its twin differ.
#[track_caller]
fn tell_apart(text: &str, [faulty, sound]: [&str; 2], has_route: bool, cause: Cause, words: &str) {
    let run = yard(&text.replace("{}", faulty), has_route);
    let found = findings(&run);
    assert!(
        found.len() == 1 && found[0].cause == cause && found[0].message().contains(words),
        "{:#?}",
        found.iter().map(|own| (own.cause, own.message())).collect::<Vec<_>>()
    );
    let twin = findings(&yard(&text.replace("{}", sound), has_route));
    assert!(twin.is_empty(), "{:#?}", twin.iter().map(|own| own.message()).collect::<Vec<_>>());
    if cause.may_have_cure() {
        let preset = run.setup.stage.tuned_preset(id(0));
        let (_, cures) = FaultyPreset { preset: &preset, scene: Some((&run, id(0))), also: Some(cause) }
            .cures(&Job::default())
            .unwrap();
        let cured = crate::analysis::fix::with_preset(&run, id(0), &cures.first().expect("a cure").preset).unwrap();
        assert!(findings(&cured).iter().all(|own| own.cause != cause && !own.is_error()), "{}", cures[0].title);
    }
}

const WALK: &str = r#"If(when: "waypoint_distance < 0.5", then: [NextWaypoint, GoTo(Waypoint)])"#;

fn patroller(give_up: &str, more: &str) -> String {
    format!(
        r#"on_start: [GoTo(Waypoint)], states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 5")], steps: [{WALK}]),
        (name: "b", steps: [GoTo(Player)], leave_after: [{give_up}]), {more}]"#
    )
}

#[test]
fn an_old_destination_kept_after_a_chase() {
    let text = patroller(r#"(to: "a", when: "distance > 9", then: [{}])"#, "");
    tell_apart(&text, ["", "GoTo(Waypoint)"], true, Cause::StaleDestination, "still where the player was");
}

#[test]
fn a_flag_that_a_chase_leaves_on() {
    let text = r#"flags: ["busy"], on_start: [GoTo(Waypoint)], states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 5", then: [Set("busy")])],
            steps: [If(when: "not busy and waypoint_distance < 0.5", then: [NextWaypoint, GoTo(Waypoint)])]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "distance > 9", then: [GoTo(Waypoint), {}])])]"#;
    tell_apart(text, ["", r#"Clear("busy")"#], true, Cause::NeverResumes, "busy is still on");
}

#[test]
fn one_that_stands_still_within_reach_is_not_stranded() {
    let text = r#"on_tick: [If(when: "distance < 7", then: [Resume, Label("on"), GoTo(Player)]),
        If(when: "distance < 1.8 or distance >= 7", then: [Label("off"), Halt])]"#;
    let causes: Vec<Cause> = findings(&yard(text, false)).iter().map(|own| own.cause).collect();
    assert!(!causes.is_empty() && !causes.contains(&Cause::Stranded), "{causes:?}");
}

#[test]
fn a_halt_that_is_never_resumed() {
    let pause = r#"(name: "c", on_enter: [Halt], leave_after: [(to: "a", when: "time_in_state > 1", then: [GoTo(Waypoint), {}])])"#;
    tell_apart(
        &patroller(r#"(to: "c", when: "distance > 9")"#, pause),
        ["", "Resume"],
        true,
        Cause::NeverResumes,
        "no rule resumes it",
    );
}

#[test]
fn a_route_that_is_never_taken_up_again() {
    let rest = r#"(name: "c", on_enter: [Stop], leave_after: [(to: "b", when: "distance < 5"), {}])"#;
    let back = r#"(to: "a", when: "time_in_state > 2", then: [GoTo(Waypoint)])"#;
    tell_apart(
        &patroller(r#"(to: "c", when: "distance > 9")"#, rest),
        ["", back],
        true,
        Cause::OffRoute,
        "come to rest in c",
    );
}

#[test]
fn a_flag_that_stops_it_ever_noticing_again() {
    let text = r#"flags: ["spotted"], states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 5 and not spotted", then: [Set("spotted")])], steps: [GoTo(Home)]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "distance > 9", then: [{}])])]"#;
    tell_apart(text, ["", r#"Clear("spotted")"#], false, Cause::Deaf, "never notices the player again");
}

#[test]
fn stopping_for_good_at_the_leash() {
    let text = r#"states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 5 and home_distance < 2 and player_home_distance < 6")]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "home_distance > 8", then: [{}])])]"#;
    tell_apart(text, ["Stop", "GoTo(Home)"], false, Cause::Stranded, "from home, past 2 m");
}

#[test]
fn a_pursuit_that_hiding_cannot_end() {
    let text = r#"timers: [(name: "unseen", resets: "line_of_sight")], states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 9 and line_of_sight")], steps: [GoTo(Home)]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "distance > 30 {}")])]"#;
    tell_apart(text, ["", "or unseen > 2 and not line_of_sight"], false, Cause::Unshakeable, "with a wall between");
}

#[test]
fn a_leash_that_each_strike_renews() {
    let text = r#"harmless_touch: true, timers: [(name: "hunted")], states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 6 and hunted > 9", then: [Reset("hunted")])], steps: [GoTo(Home)]),
        (name: "b", steps: [GoTo(Player), If(when: "distance < 1.4", then: [Strike]), If(when: "striking", then: [{}])], leave_after: [(to: "a", when: "hunted > 6")])]"#;
    tell_apart(text, [r#"Reset("hunted")"#, ""], false, Cause::Renewed, "should give up after 6 s");
}

#[test]
fn a_hit_from_afar_that_is_dropped_at_once() {
    let text = r#"states: [
        (name: "a", leave_before: [(to: "b", when: "was_hit or distance < 2")], steps: [GoTo(Home)]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "distance > 4 {}")])]"#;
    tell_apart(text, ["", "and time_in_state > 5"], false, Cause::Dropped, "shooting from");
}

#[test]
fn a_stale_reading_that_ends_the_walk_before_it_began() {
    let text = r#"params: [(name: "path_delay", value: 2, unit: Count, range: (0, 9))], on_start: [GoTo(Waypoint)], states: [
        (name: "a", steps: [Resume], leave_after: [(to: "b", when: "{} remaining < 0.5")]),
        (name: "b", steps: [Halt], leave_after: [(to: "a", when: "time_in_state > 1", then: [NextWaypoint, GoTo(Waypoint)])])]"#;
    tell_apart(text, ["", "not path_pending and"], true, Cause::Skipped, "remaining was stale");
}

#[test]
fn calming_down_at_a_wall_and_waiting_where_no_path_leads() {
    let text = r#"states: [
        (name: "a", on_enter: [Stop], leave_before: [(to: "b", when: "sight > 0 and angle < 40")]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "distance > 14")])]"#;
    let causes = {
        let mut stage = with(field(), &[("round.seconds", 25.0)]);
        add_written(&mut stage, text, (0.0, -8.0));
        paint(&mut stage, 0..120, 64..65, Cell::Fence);
        let (run, mut monitor) = (run(stage), crate::analysis::monitor::Monitor::default());
        run.play(run.start(), &mut monitor);
        monitor.findings.iter().map(|finding| finding.cause).collect::<Vec<_>>()
    };
    assert!(causes.contains(&Cause::CutOff));

    let mut stage = with(field(), &[("round.seconds", 20.0)]);
    let charger = r#"states: [
        (name: "a", on_enter: [Stop], leave_before: [(to: "b", when: "sight > 0")], steps: [{}]),
        (name: "b", steps: [HeadTo(Forward), If(when: "false", then: [Catch])], leave_after: [(to: "a", when: "wall_ahead(0.8)")])]"#;
    paint(&mut stage, 0..120, 50..52, Cell::Wall);
    for steps in ["", "LookAround"] {
        add_written(&mut stage, &charger.replace("{}", steps), (1.5, -6.0));
    }
    let (run, mut monitor) = (run(stage), crate::analysis::monitor::Monitor::default());
    run.play(run.start(), &mut monitor);
    let blind: Vec<_> =
        monitor.findings.iter().filter(|own| own.cause == Cause::FacesWall).map(|own| own.chaser).collect();
    assert_eq!(blind, [Some(id(0))]);
}

#[test]
fn every_differently_tuned_chaser_is_searched() {
    let mut stage = stage("faults/own_move");
    let (last, faulty) = (stage.chasers[0].clone(), stage.tuned_preset(id(0)));
    stage.player.at = stage.grid.centre(1, 1);
    stage.round.seconds = 1.0;
    stage.chasers.clear();
    (0..13).for_each(|_| add(&mut stage, "roamer", (1.0, -1.0), 0.0));
    stage.chasers.push(last);
    assert_eq!(stage.tuned_preset(id(13)), faulty);
    assert!(
        findings(&run(stage))
            .iter()
            .any(|own| own.chaser == Some(id(13)) && own.cause.is_cycle() && own.probe.is_some())
    );
}

/// Each file says what a player reported, and where.
#[test]
fn public_reports_are_found_with_their_causes() {
    let reports = [
        ("dances_when_hurt", Cause::Jitter),
        ("flees_once", Cause::NoExit),
        ("freezes_after_a_hit", Cause::Frozen),
        ("move_task_never_ends", Cause::NoWayOut),
        ("never_back_to_ranged", Cause::NoWayOut),
        ("resets_before_it_arrives", Cause::FallsShort),
        ("rooted_after_combat", Cause::OffRoute),
        // Its leash is at fault too. That a hit makes the chase endless is not found.
        ("shot_on_its_way_home", Cause::YoYo),
        ("stops_to_swing", Cause::NeverLands),
        ("tracks_through_walls", Cause::Unshakeable),
    ];
    for (name, cause) in reports {
        let mut hall = stage(fixture("reports/stage.ron"));
        hall.give_preset(id(0), name, Arc::new(load::preset(&fixture(&format!("reports/{name}.ron"))).unwrap()));
        let found: Vec<Cause> = findings(&run(hall)).iter().map(|finding| finding.cause).collect();
        assert!(found.contains(&cause), "{name}: {found:?}");
    }
}
