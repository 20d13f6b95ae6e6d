//! Valid format-2 machines, made at random from every step, sense and function.

use super::*;
use crate::rules::{Aim, Effect, Order, Target};

const CONDITIONS: [&str; 22] = [
    "sight > 0.31",
    "heard",
    "alerted",
    "player_hidden or player_crouching",
    "visibility < 0.9",
    "ally_distance < 12.3",
    "health < 9985.5",
    "stunned",
    "striking",
    "strike_ready",
    "route_done",
    "waypoint_wait > 2",
    "chance(0.3)",
    "in_state(hunt)",
    "distance_between(mark, home) > min(abs(amount), 4.3)",
    "angle_to(noise) < 61",
    "wall_ahead(2.3)",
    "in_box(1, 9, 7)",
    "inside(player, floodlight)",
    "is_alarm_on",
    "level > 0.43",
    "glimpse and not far or latch",
];
const POINTS: [&str; 7] = [
    "mark",
    "place(locker)",
    "around(player, 4)",
    "away_from(mark, 2)",
    "ahead_of_player(3)",
    "in_front(3, 50)",
    "around(place(skip), 2)",
];

fn any<T: Clone>(random: &mut Random, among: &[T]) -> T {
    among[random.below(among.len())].clone()
}

fn steps(random: &mut Random, depth: usize, can_switch: bool) -> Vec<Effect> {
    let step = |random: &mut Random| match random.below(if depth == 0 { 7 } else { 10 }) {
        0 => {
            let values = [
                ("amount", "max(-9, floor(amount) - random(0, 2))"),
                ("amount", "min(9, distance_to(mark) / 2)"),
                ("amount", "amount / 0"),
                ("latch", "not latch"),
                ("mark", "player"),
                ("mark", "around(home, 6)"),
            ];
            let (name, value) = any(random, &values);
            Effect::Let(name.into(), value.into())
        }
        1 if can_switch => Effect::Switch(any(random, &["calm", "hunt", "other"]).into()),
        2 if can_switch && depth == 0 => any(random, &[Effect::EndTick, Effect::CancelWaits]),
        1..7 => {
            let mut action = any(random, &Effect::actions());
            if let Some(aim) = action.aim_mut() {
                *aim = [any(random, &Target::ALL).written().unwrap(), Aim::At(any(random, &POINTS).into())]
                    [random.below(2)]
                .clone();
            }
            // The stand-in has no floor to choose a spot on.
            if action == Effect::PickSpot { Effect::GoTo(Aim::Player) } else { action }
        }
        7 if can_switch => {
            Effect::After { seconds: any(random, &["0.21", "random(0.1, 1)"]).into(), then: steps(random, 0, false) }
        }
        _ => Effect::If {
            when: any(random, &CONDITIONS).into(),
            then: steps(random, depth - 1, can_switch),
            otherwise: steps(random, depth - 1, can_switch),
        },
    };
    (0..1 + random.below(3)).map(|_| step(random)).collect()
}

pub fn random_steps(random: &mut Random) -> Preset {
    let skeleton = written(
        r#"params: [(name: "is_alarm_on", value: 0, unit: Switch, range: (0, 1), input: (flips_after: 3, flips_back_after: 2))],
        vitals: (health: "10000", stun_time: "0.21"), strike: (range: "6", wind_up: "0.21", cooldown: "0.31"), route: (),
        terms: [
            (name: "glimpse", means: "line_of_sight", every: "0.21", delay: "0.11"),
            (name: "far", means: "path_length(player) > 20 or not can_reach(player)"),
        ],
        flags: ["latch"], numbers: [(name: "amount", unit: Metres)], points: ["mark"],
        meters: [(name: "level", when: "glimpse", fill_time: "1.03", drain_time: "2.03", drains_after: "0.31")],
        states: [
            (name: "calm", leave_after: [(to: "hunt", when: "time_in_state > 1.51")]),
            (name: "hunt", speed: "5", leave_before: [(to: "other", when: "time_in_state > 2.01")]),
            (name: "other", leave_before: [(to: "calm", when: "was_hit")]),
        ]"#,
    )
    .unwrap();
    let attempt = |_| {
        let mut preset = Preset { name: format!("Steps {}", random.below(1_000_000)), ..skeleton.clone() };
        preset.route.as_mut().unwrap().order = any(random, &Order::ALL);
        (preset.on_start, preset.on_tick) = (steps(random, 1, false), steps(random, 1, false));
        for state in &mut preset.states {
            (state.on_enter, state.steps, state.on_leave) =
                (steps(random, 0, false), steps(random, 2, true), steps(random, 0, false));
        }
        // Some ask more questions than the limit allows.
        crate::rules::Machine::compile(&preset).map(|machine| machine.preset).ok()
    };
    (0..200).find_map(attempt).unwrap()
}

#[test]
fn random_steps_are_saved_checked_explained_and_played_without_a_hitch() {
    let mut random = Random::new(3, 0);
    for _ in 0..12 {
        let preset = random_steps(&mut random);
        assert_eq!(Preset::from_ron(&preset.to_ron()).unwrap(), preset);
        let mut stage = with(stage("depot"), &[("round.catch", 0.0), ("round.seconds", 8.0)]);
        stage.give_preset(id(0), "own", Arc::new(preset));
        let run = run(stage);
        crate::analysis::check::rules_of_cast(&run.setup, &Default::default());
        for world in ticks(&run) {
            let chaser = &world.chasers[0];
            let moment = crate::analysis::explain::Moment::of(&world, id(0));
            assert!(moment.deeds().iter().all(|deed| !deed.contains('{')));
            assert_eq!(moment.verdicts(None).iter().any(|verdict| verdict.fired), !chaser.switches.is_empty());
            crate::analysis::overlay::overlays(&world, id(0), &[], &[], 4);
            assert!(run.setup.stage.grid.contains(chaser.position()) && chaser.heading().is_finite());
            assert!(chaser.memory.numbers.iter().all(|number| number.is_finite()));
        }
    }
}
