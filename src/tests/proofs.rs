//! The verdict on the rules: against brute force, under other names, and on a large machine.

use super::*;
use crate::analysis::verify::{self, PlayerTraits, Verdict};
use crate::analysis::{Cause, check};
use crate::rules::brain::{self, Listener, Memory};
use crate::rules::edit::{Edit, Field, List};
use crate::rules::{Action, Machine, Sense, Senses, Target};
use crate::run::Script;
use crate::support::job::Job;
use std::collections::HashMap;

const DT: f32 = 1.0 / 60.0;

fn report(preset: &Preset) -> verify::Report {
    verify::check(&Machine::compile(preset).unwrap(), &preset.values(), PlayerTraits::default(), &Job::default())
}

fn verdict(preset: &Preset) -> Verdict {
    let report = report(preset);
    Verdict::of(&report.findings, &report.open)
}

/// Its thresholds lie between the readings that brute force tries, and its times are a few ticks.
fn small_machine(random: &mut Random) -> String {
    let count = 1 + random.below(4);
    let test = |random: &mut Random| {
        let (metres, seconds, sign) =
            (2 + 2 * random.below(3), [0.025, 0.06, 0.09][random.below(3)], ["<", ">"][random.below(2)]);
        match random.below(11) {
            0..=3 => format!("distance {sign} {metres}"),
            4 => format!("angle {sign} 45"),
            5 => ["line_of_sight", "not line_of_sight"][random.below(2)].to_owned(),
            6 => format!("time_in_state > {seconds}"),
            7 => format!("clock {sign} {seconds}"),
            8 => format!("tally {sign} 1.5"),
            9 => ["mood", "not mood"][random.below(2)].to_owned(),
            _ => "slow".to_owned(),
        }
    };
    let condition = |random: &mut Random| {
        let [first, second, third] = [(); 3].map(|()| test(random));
        [
            format!("{first} and {second}"),
            format!("{first} and {second} and {third}"),
            format!("{first} and ({second} or {third})"),
        ][random.below(3)]
        .clone()
    };
    let step = |random: &mut Random| {
        let steps = [
            r#"Set("mood")"#,
            r#"Clear("mood")"#,
            r#"Reset("clock")"#,
            r#"Let("tally", "0")"#,
            r#"Let("tally", "min(2, tally + 1)")"#,
        ];
        [
            &steps[..],
            &["GoTo(Player)", "GoTo(Home)", "Halt", "Resume", r#"After(seconds: "0.04", then: [Clear("mood")])"#],
        ]
        .concat()[random.below(10)]
    };
    let mut states = Vec::new();
    for state in 0..count {
        let exits = [(); 2].map(|()| {
            let exit = |_| {
                format!(
                    r#"(to: "s{}", when: "{}", then: [{}])"#,
                    random.below(count),
                    condition(random),
                    step(random).replace("After(seconds: \"0.04\", then: [Clear(\"mood\")])", "")
                )
            };
            (0..1).map(exit).collect::<String>()
        });
        let steps = format!(
            r#"If(when: "{}", then: [{}, {}], else: [{}])"#,
            condition(random),
            step(random),
            step(random),
            step(random)
        );
        let after = if random.below(2) == 0 { &exits[1] } else { "" };
        states.push(format!(
            r#"(name: "s{state}", leave_before: [{}], steps: [{steps}], leave_after: [{after}])"#,
            exits[0]
        ));
    }
    format!(
        r#"flags: ["mood"], numbers: [(name: "tally", unit: Count)], timers: [(name: "clock", runs: "{}")],
        terms: [(name: "slow", means: "distance < 4", {}: "0.04")], states: [{}]"#,
        ["true", "distance > 2"][random.below(2)],
        ["every", "delay"][random.below(2)],
        states.join(", ")
    )
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Legs(Option<Target>, bool);

impl Listener for Legs {
    fn act(&mut self, action: Action, _: f32) {
        match action {
            Action::GoTo(target) => self.0 = Some(target),
            _ => self.1 = action == Action::Halt,
        }
    }
}

/// Plays every combination of senses from every memory that can be reached. Returns the most changes that show in the first
/// two seconds of any senses held still, and in the second after those.
fn brute_force(machine: &Machine) -> (usize, usize) {
    let mut all = Vec::new();
    for (distance, angle, sight) in [1.0, 3.0, 5.0, 7.0]
        .into_iter()
        .flat_map(|distance| [(distance, 9.0, 0.0), (distance, 9.0, 1.0), (distance, 90.0, 0.0), (distance, 90.0, 1.0)])
    {
        let mut senses = Senses::default();
        (senses[Sense::Distance], senses[Sense::Angle], senses[Sense::LineOfSight]) = (distance, angle, sight);
        all.push(senses);
    }
    let mut minds = vec![(brain::start(machine, &[], &mut all[0].clone(), &mut ()), Legs::default())];
    let (mut known, mut next) = (HashMap::new(), Vec::<Vec<(usize, bool)>>::new());
    while let Some(&(before, legs)) = minds.get(next.len()) {
        let step = |senses: &Senses| {
            let (mut memory, mut now): (Memory, Legs) = (before, legs);
            let switches = brain::tick(machine, &[], &mut senses.clone(), &mut memory, DT, &mut now);
            // Past every threshold, one time is as good as another.
            for number in memory.numbers.iter_mut().take(machine.numbers.len()).skip(1) {
                *number = number.clamp(-DT, 7.0 * DT);
            }
            (memory.time_in_state, memory.timers[0]) =
                (memory.time_in_state.min(7.0 * DT), memory.timers[0].min(7.0 * DT));
            let times = [memory.time_in_state, memory.timers[0]]
                .into_iter()
                .chain(memory.numbers.into_iter().take(machine.numbers.len()));
            let key =
                (memory.state, memory.flags, now, times.map(|time| (time * 600.0).round() as i32).collect::<Vec<_>>());
            let position = *known.entry(key).or_insert_with(|| {
                minds.push((memory, now));
                minds.len() - 1
            });
            let going = |legs: Legs| legs.0.filter(|_| !legs.1);
            (
                position,
                going(legs) != going(now)
                    || switches.iter().any(|edge| machine.edges[*edge].from != machine.edges[*edge].to),
            )
        };
        let row = all.iter().map(step).collect();
        next.push(row);
    }
    let mut most = (0, 0);
    for (start, senses) in (0..next.len()).flat_map(|start| (0..all.len()).map(move |senses| (start, senses))) {
        let (mut at, mut changes) = (start, [0, 0]);
        for tick in 0..180 {
            changes[tick / 120] += usize::from(next[at][senses].1);
            at = next[at][senses].0;
        }
        most = (most.0.max(changes[0]), most.1.max(changes[1]));
    }
    most
}

#[test]
fn a_point_that_is_set_to_the_player_is_as_far_off_as_the_player() {
    let has_error = |least: f32| {
        let preset = written(&format!(r#"points: ["mark"], states: [
            (name: "a", on_enter: [Stop], leave_after: [(to: "b", when: "distance > {least} and distance < 7 and time_in_state > 1", then: [Let("mark", "player")])]),
            (name: "b", steps: [HeadTo(At("mark"))], leave_after: [(to: "a", when: "time_in_state > 2 or distance_to(mark) < 0.8")])]"#)).unwrap();
        let report = crate::analysis::verify::check(
            &Machine::compile(&preset).unwrap(),
            &preset.values(),
            Default::default(),
            &Job::default(),
        );
        report.findings.iter().any(|finding| finding.cause == Cause::Blip)
    };
    assert_eq!([has_error(0.2), has_error(2.0)], [true, false]);
}

#[test]
fn proved_is_never_wrong_and_found_is_never_made_up() {
    let (mut random, mut counts) = (Random::new(13, 0), [0; 3]);
    for _ in 0..300 {
        let text = small_machine(&mut random);
        let preset = written(&text).unwrap();
        let (verdict, (at_first, for_ever)) = (verdict(&preset), brute_force(&Machine::compile(&preset).unwrap()));
        // With times this short, anything that never settles is a flicker.
        assert!(verdict != Verdict::Proved || for_ever == 0, "{text}");
        assert!(verdict != Verdict::Found || at_first >= 3, "{text}");
        counts[verdict as usize] += 1;
    }
    println!("proved, unknown and found: {counts:?}");
    assert!(counts[0] > 50 && counts[1] < 30 && counts[2] > 30, "{counts:?}");
}

#[test]
fn renaming_every_state_changes_no_finding() {
    let mut random = Random::new(5, 0);
    let bundled = crate::rules::bundled::PRESETS.names().map(|name| crate::rules::bundled::preset(name).unwrap());
    let mut compared = 0;
    for preset in bundled.chain((0..25).map(|_| random_preset(&mut random))) {
        let mut renamed = preset.clone();
        // The first state gets the name that the tutorials give to the chase.
        let names: Vec<String> = (0..preset.states.len()).map(|state| format!("zone {state}")).collect();
        for (state, name) in names.into_iter().enumerate().chain([(0, "chase".to_owned())]) {
            renamed = Edit::Write(Field::NameOf(List::States, state), name).applied_to(&renamed).unwrap();
        }
        let [before, after] = [&preset, &renamed].map(|preset| {
            let checked = check::preset(preset, &Job::default()).unwrap();
            (
                checked.verdict(),
                checked.findings.iter().map(|own| (own.cause, own.severity, own.edges.clone())).collect::<Vec<_>>(),
            )
        });
        assert!(renamed.states[0].name == "chase" && before == after, "{}: {before:?} and {after:?}", preset.name);
        compared += before.1.len();
    }
    assert!(compared > 50, "{compared}");
}

/// 32 states on a ladder of ranges, angles and leashes, with 9 timers. With `overlap`, one rung holds both ways.
fn ladder(overlap: bool) -> Preset {
    let timers: Vec<String> = (0..9)
        .map(|timer| {
            format!(r#"(name: "t{timer}", runs: "angle < {}", resets: "distance > {}")"#, 170 - 5 * timer, 40 + timer)
        })
        .collect();
    let up = |rung: usize| {
        format!("distance < {} and angle < {} and home_distance < {}", 38 - rung, 160 - 4 * rung, 50 - rung)
    };
    let down = |rung: usize| match rung {
        17 if overlap => "distance > 20.7 and angle > 90 and home_distance > 32.5".to_owned(),
        _ => format!("distance > {}.5 or angle > {} or home_distance > {}.5", 38 - rung, 162 - 4 * rung, 50 - rung),
    };
    let state = |rung: usize| {
        let climb = (rung < 31)
            .then(|| format!(r#"(to: "s{}", when: "{} and t{} > 0.{}"),"#, rung + 1, up(rung), rung % 9, 1 + rung % 7));
        let fall = (rung > 0).then(|| format!(r#"(to: "s{}", when: "{}"),"#, rung - 1, down(rung - 1)));
        let goal = ["Waypoint", "Home", "Player"][rung / 11];
        format!(
            r#"(name: "s{rung}", leave_before: [{} {}], act: [(then: [GoTo({goal})])])"#,
            fall.unwrap_or_default(),
            climb.unwrap_or_default()
        )
    };
    written(&format!(
        "timers: [{}], states: [{}]",
        timers.join(", "),
        (0..32).map(state).collect::<Vec<_>>().join(",\n")
    ))
    .unwrap()
}

#[test]
fn a_flicker_in_a_thin_band_of_a_large_machine_is_found_and_its_twin_is_proved() {
    let found = report(&ladder(true)).findings.remove(0);
    assert!(
        ["20.7 to 21 m", "90 to 92°", "32.5 to 33 m"].iter().all(|band| found.message().contains(band)),
        "{}",
        found.message()
    );
    assert_eq!(verdict(&ladder(false)), Verdict::Proved);

    // The witness takes the real brain from its start into the flicker.
    let (witness, mut stage) = (found.witness.unwrap(), field());
    stage.presets.insert("own".to_owned(), Arc::new(ladder(true)));
    add(&mut stage, "own", (3.0, 0.0), 0.0);
    stage.round.seconds = witness.seconds();
    let first = witness.first_tick as usize;
    let run = Run { script: Script { witness: Some((id(0), witness)), ..Script::default() }, ..run(stage) };
    let states: Vec<String> = ticks(&run).skip(first).take(60).map(|world| state(&world, 0).to_owned()).collect();
    assert!(states.windows(2).all(|pair| pair[0] != pair[1]) && states.contains(&"s18".to_owned()), "{states:?}");
}

#[test]
fn meters_numbers_waits_and_intervals_are_covered_and_what_is_not_is_said() {
    let pair = |declared: &str, enter: &str, leave: &str, steps: &str| {
        let states = format!(
            r#"(name: "a", steps: [GoTo(Home), {steps}], leave_after: [(to: "b", when: "{enter}")]),
            (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "{leave}")])"#
        );
        written(&format!("{declared} states: [{states}]")).unwrap()
    };
    let meter = r#"meters: [(name: "m", when: "sight > 0", fill_time: "2 / sight", drain_time: "3")],"#;
    let glance = r#"terms: [(name: "near", means: "distance < 10", every: "0.25")],"#;
    let tally = r#"numbers: [(name: "n", unit: Metres)],"#;
    let cases = [
        (pair(meter, "m > 0.6", "m < 0.3", ""), Verdict::Proved),
        (pair(meter, "m > 0.3", "m < 0.6", ""), Verdict::Found),
        (pair(glance, "near", "distance > 15", ""), Verdict::Proved),
        (pair(glance, "near", "distance > 8", ""), Verdict::Found),
        (pair("", "distance * distance < 100", "distance * distance > 144", ""), Verdict::Proved),
        (pair("", "distance * distance < 100", "distance_to(player) > 9.9", ""), Verdict::Found),
        (pair("", "sight > 0", "distance > 13", ""), Verdict::Proved),
        (pair("", "sight > 0", "distance > 11", ""), Verdict::Found),
        (pair("", "in_box(1, 4, 2)", "not in_box(2, 6, 4)", ""), Verdict::Proved),
        (pair("", "distance < 3 and home_distance < 3", "player_home_distance > 6.5", ""), Verdict::Proved),
        (pair("", "distance < 3 and home_distance < 3", "player_home_distance > 5.5", ""), Verdict::Found),
        (pair("", "health < 50", "health > 50", ""), Verdict::Proved),
        (pair("", "health <= 50", "health >= 50", ""), Verdict::Found),
        (
            pair(
                "",
                "false",
                "distance > 5",
                r#"If(when: "distance < 9", then: [After(seconds: "1", then: [Switch("b")])])"#,
            ),
            Verdict::Found,
        ),
        (pair(tally, "distance < n", "distance > n + 1", r#"Let("n", "random(4, 8)")"#), Verdict::Unknown),
        (pair("", r#"inside(player, yard)"#, "not can_reach(player)", ""), Verdict::Unknown),
    ];
    for (preset, wanted) in cases {
        let report = report(&preset);
        let rules = (&preset.states[0].leave_after[0].when, &preset.states[1].leave_after[0].when);
        assert_eq!(
            Verdict::of(&report.findings, &report.open),
            wanted,
            "{rules:?}: {:?} {:?}",
            report.findings.first().map(|own| own.message()),
            report.open
        );
    }
}

#[test]
fn a_flip_of_destination_speed_or_standing_inside_one_state_is_a_flicker() {
    let flips = [
        ("GoTo(Player)", "GoTo(Home)"),
        ("Resume", "Halt"),
        (r#"SetSpeed("5")"#, r#"SetSpeed("2")"#),
        (r#"Let("aim", "player"), GoTo(At("aim"))"#, r#"Let("aim", "home"), GoTo(At("aim"))"#),
    ];
    for ((on, off), (leave, wanted)) in
        flips.into_iter().flat_map(|flip| [(flip, (6, Some(Cause::Wavers))), (flip, (12, None))])
    {
        let preset = written(&format!(
            r#"flags: ["keen"], points: ["aim"], on_start: [GoTo(Player)], on_tick: [
                Let("keen", "not keen and distance < 10 or keen and distance < {leave}"),
                If(when: "keen", then: [{on}], else: [{off}]),
            ]"#
        ));
        assert_eq!(report(&preset.unwrap()).findings.first().map(|finding| finding.cause), wanted, "{on}");
    }
}
