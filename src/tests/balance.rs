//! Bots, batches, sweeps and tuning.

use super::runs::whole;
use super::*;
use crate::analysis::balance::batch::{Batch, Seeds};
use crate::analysis::balance::influence::influences;
use crate::analysis::balance::metrics::Metric;
use crate::analysis::balance::targets::Want;
use crate::analysis::balance::trial::Dial;
use crate::analysis::balance::{batch, sweep, tune};
use crate::analysis::check;
use crate::support::job::Job;
use crate::world::sim::Outcome;
use crate::world::stage::{Expectation, Goal, bundled};

fn played(stage: Stage, count: usize) -> Batch {
    batch::play(&Setup::new(stage).unwrap(), Seeds { first: 1, count }, &Job::default()).unwrap()
}

fn by(control: Control, mut stage: Stage) -> Stage {
    stage.player.control = control;
    stage
}

const BOTS: [Control; 3] = [Control::Novice, Control::Average, Control::Expert];

#[test]
fn skill_orders_the_results_and_faster_chasers_catch_more() {
    let skills = BOTS.map(|bot| played(by(bot, stage("garden")), 150));
    for (metric, sign) in [(Metric::Caught, -1.0), (Metric::Survival, 1.0), (Metric::Score, 1.0)] {
        let means = [0, 1, 2].map(|skill| skills[skill].summary(metric).mean * sign);
        assert!(means[0] < means[1] && means[1] < means[2], "{metric:?} {means:?}");
    }
    let caught =
        [1.0, 2.8, 4.0].map(|speed| played(with(stage("garden"), &[("speed", speed)]), 100).summary(Metric::Caught));
    assert!(caught[0].high < caught[1].low && caught[1].high < caught[2].low, "{caught:?}");
}

#[test]
fn no_bot_gets_stuck_on_a_bundled_stage_or_leaves_the_players_own_rules() {
    let seeded = bundled::STAGES
        .names()
        .flat_map(|name| (1..=if name.starts_with("faults/") { 1 } else { 12 }).map(move |seed| (name, seed)));
    for (name, seed, bot) in seeded.flat_map(|(name, seed)| BOTS.map(|bot| (name, seed, bot))) {
        let (mut anchor, mut since) = (Vec2::ZERO, 0.0);
        for world in ticks(&run(by(bot, Stage { seed, ..stage(name) }))) {
            assert!(world.player.stride.length() <= world.tuning.player.speed * world.dt + 1e-4);
            if world.player.pose.position.distance(anchor) > 1.0 {
                (anchor, since) = (world.player.pose.position, world.time);
            }
            assert!(world.time - since < 6.0, "{bot:?} stood at {anchor} on {name}, seed {seed}");
        }
    }
}

#[test]
fn with_no_sheep_a_bot_makes_for_the_goal_or_evades() {
    let mut stage = with(by(Control::Average, field()), &[("round.catch", 1.0), ("round.seconds", 40.0)]);
    add(&mut stage, "normal", (5.0, 5.0), 0.0);
    assert!(played(stage.clone(), 20).summary(Metric::Caught).mean < 0.2);
    stage.goals.push(Goal { at: Vec2::new(50.0, -10.0), size: Vec2::splat(2.0) });
    assert_eq!(ticks(&run(stage)).last().unwrap().outcome, Some(Outcome::Escaped));
}

#[test]
fn intervals_match_their_textbook_values() {
    let none = Metric::Caught.summarise([0.0; 10].into_iter());
    assert_near(none.high as f32, 0.2775, 1e-4);
    let half = Metric::Caught.summarise((0..100).map(|round| (round % 2) as f32));
    assert!((half.low - 0.4038).abs() < 1e-4 && (half.high - 0.5962).abs() < 1e-4);
    let scores = Metric::Score.summarise((1..=10).map(|score| score as f32).chain([f32::NAN]));
    assert_near(scores.high as f32, 5.5 + 2.262 * 0.9574, 0.01);
}

#[test]
fn a_known_chase_is_measured_as_it_went() {
    let round = played(stage("faults/stale_timer"), 1).rounds.remove(0);
    let timeline = whole(run(stage("faults/stale_timer")));
    let chased: u32 = timeline.lanes[0].chunks(2).map(|pair| pair[1].tick - pair[0].tick).sum();
    assert_eq!((round.overall[Metric::Escapes as usize], timeline.lanes[0].len()), (2.0, 4));
    assert_near(round.overall[Metric::Chased as usize], chased as f32 / 60.0, 0.02);
    assert_near(round.overall[Metric::ChaseLength as usize], chased as f32 / 120.0, 0.02);
    assert_eq!(played(stage("flicker"), 1).summary(Metric::Flickers).mean, 1.0);
}

#[test]
fn a_cancel_keeps_the_rounds_that_had_finished() {
    let (setup, job) = (Setup::new(stage("garden")).unwrap(), Job::default());
    let kept = std::thread::scope(|scope| {
        scope.spawn(|| {
            while job.share_done() < 0.0001 {
                std::thread::yield_now();
            }
            job.cancel();
        });
        batch::play(&setup, Seeds { first: 1, count: 50_000 }, &job).unwrap()
    });
    assert!((5..50_000).contains(&kept.rounds.len()));
    let again = batch::play(&setup, Seeds { first: kept.rounds[0].seed, count: 1 }, &Job::default()).unwrap();
    assert_eq!(kept.rounds[0].overall[..3], again.rounds[0].overall[..3]);
}

#[test]
fn a_sweep_marks_the_cells_that_flicker_and_ranks_what_matters() {
    let (setup, seeds) = (Setup::new(stage("flicker")).unwrap(), Seeds { first: 1, count: 2 });
    let dials = vec![
        (Dial::new(&setup.stage, "stop_distance", 12.0, 24.0).unwrap(), 3),
        (Dial::new(&setup.stage, "view_range", 15.0, 20.0).unwrap(), 2),
    ];
    let cells = sweep::grid(&setup, dials, seeds, &Job::default()).unwrap().cells;
    assert_eq!(cells.iter().map(|cell| cell.flickers).collect::<Vec<_>>(), [true, true, false, true, false, false]);
    assert_eq!(cells[3].values, [18.0, 20.0]);
    let ranked =
        influences(&Setup::new(stage("faults/both_hold_fixed")).unwrap(), Metric::Survival, seeds, &Job::default())
            .unwrap();
    assert_eq!((ranked[0].dial.name.as_str(), ranked[1].dial.name.as_str()), ("view_range", "speed"));
}

#[test]
fn tuning_meets_a_target_near_the_designers_values_and_brings_in_no_flicker() {
    let (setup, seeds) = (Setup::new(stage("faults/both_hold_fixed")).unwrap(), Seeds { first: 1, count: 2 });
    let dial = |name: &str, low, high| Dial::new(&setup.stage, name, low, high).unwrap();
    let tuned = |dials: &[Dial], low, high| {
        tune::tune(&setup, dials, &[Want::new("survival", low, high).unwrap()], seeds, &Job::default())
            .unwrap()
            .unwrap()
    };
    let met = tuned(&[dial("speed", 1.0, 8.0), dial("stop_distance", 1.0, 30.0)], 7.0, 9.0);
    assert!(
        met.is_met() && !met.confirmed.flickers && (met.confirmed.values[1] - 15.0).abs() < 3.0,
        "{:?}",
        met.confirmed.values
    );
    assert!((7.0..9.0).contains(&ticks(&run(met.stage)).last().unwrap().time));
    assert!(!tuned(&[dial("speed", 3.0, 8.0)], 20.0, 25.0).is_met());
}

#[test]
fn expectations_hold_or_fail_by_what_is_measured() {
    let judged = |name: &str, expect: Vec<Expectation>| {
        let setup = Setup::new(Stage { expect, ..stage(name) }).unwrap();
        check::expectations(&setup, &[], &Job::default())
            .unwrap()
            .into_iter()
            .map(|(holds, _)| holds)
            .collect::<Vec<_>>()
    };
    let caught = |low, high| Expectation::Between("caught".into(), low, high);
    assert_eq!(
        judged("flicker", vec![Expectation::NoFlicker, caught(0.3, 0.5), caught(0.9, 1.0)]),
        [false, false, true]
    );
    assert_eq!(
        judged(
            "garden",
            vec![Expectation::NoFlicker, Expectation::GivesUpWithin(0.5), Expectation::GivesUpWithin(90.0)]
        ),
        [true, false, true]
    );
}

#[test]
fn an_expectation_fails_where_there_was_nothing_to_measure() {
    let holds = |preset: &str, expectation| {
        let mut stage = with(field(), &[("round.seconds", 1.0)]);
        add(&mut stage, preset, (18.0, 0.0), 90.0);
        stage.expect = vec![expectation];
        check::expectations(&Setup::new(stage).unwrap(), &[], &Job::default()).unwrap()[0].0
    };
    assert!(holds("guard", Expectation::GivesUpWithin(10.0)) && !holds("normal", Expectation::GivesUpWithin(10.0)));
    assert!(!holds("guard", Expectation::Between("chase_length".into(), 0.0, 5.0)));
}

#[test]
fn a_small_value_is_scaled_and_not_rounded_back_to_itself() {
    let stage = with(stage("garden"), &[("Wander.arrive_within", 0.02)]);
    let dial = Dial { is_scale: true, ..Dial::new(&stage, "Wander.arrive_within", 0.5, 2.0).unwrap() };
    let scaled = crate::analysis::balance::trial::dialled(&stage, [&dial], &[1.2]).unwrap();
    assert_eq!(scaled.value(&dial.knobs[0]), Some(0.024));
}

#[test]
fn a_batch_that_is_stopped_gives_no_verdicts_and_wipes_no_result() {
    use crate::app::jobs::balance::{Balance, Request};
    let mut garden = with(stage("garden"), &[("round.seconds", 2.0)]);
    garden.expect = vec![Expectation::NoFlicker];
    let (setup, mut balance) = (Setup::new(garden).unwrap(), Balance::default());
    let mut measure = |rounds: usize, stops: bool| {
        balance.measure(setup.clone(), Request::Batch, rounds, &(Arc::new(|| {}) as _));
        balance.job().filter(|_| stops).into_iter().for_each(Job::cancel);
        while balance.job().is_some() {
            balance.poll().unwrap();
        }
        (balance.batch.as_ref().unwrap().result.rounds.len(), balance.expectations.len())
    };
    assert_eq!(measure(3, false), (3, 1));
    // It may or may not have played a few by the time that it is stopped.
    assert!(matches!(measure(10_000, true), (3, 1) | (1.., 0)));
}

#[test]
fn an_escape_rates_interval_covers_the_truth_and_narrows_as_far_as_chases_are_independent() {
    let mut random = crate::support::random::Random::new(5, 0);
    // Each round has eight chases. With luck that is shared, they all end alike.
    let mut widths = [0.0; 2];
    for (is_shared, width) in [false, true].into_iter().zip(&mut widths) {
        let mut covered = 0;
        for _ in 0..400 {
            let round = |_| {
                let luck = random.share();
                let escapes = (0..8).filter(|_| (if is_shared { luck } else { random.share() }) < 0.7).count();
                (escapes as f32 / 8.0, 8.0)
            };
            let found = Metric::EscapeRate.summarise_weighted((0..20).map(round));
            covered += usize::from((found.low..=found.high).contains(&0.7));
            *width += (found.high - found.low) / 400.0;
        }
        assert!(covered >= 372, "{covered} of 400");
    }
    assert!(widths[0] < 0.17 && widths[1] > 0.33, "{widths:?}");
}

#[test]
fn a_tuner_that_is_overdue_makes_do_with_its_first_confirmed_try() {
    let setup = Setup::new(stage("garden")).unwrap();
    let dials = [Dial::new(&setup.stage, "speed", 1.0, 8.0).unwrap()];
    let job = Job::default();
    job.make_due_in(std::time::Duration::ZERO);
    // No count of rounds that is allowed could show a share to lie in so narrow a range.
    let wants = [Want::new("caught", 0.5, 0.501).unwrap()];
    let tuned = tune::tune(&setup, &dials, &wants, Seeds { first: 1, count: 4 }, &job).unwrap().unwrap();
    assert_eq!((tuned.is_met(), tuned.confirmed.rounds), (false, 200));
}

#[test]
fn a_dial_at_the_designers_own_value_does_not_round_it() {
    let stage = with(stage("garden"), &[("speed", 3.125)]);
    let plain = Dial::new(&stage, "speed", 1.0, 8.0).unwrap();
    for dial in [Dial { is_scale: true, ..plain.clone() }, plain] {
        let dialled = crate::analysis::balance::trial::dialled(&stage, [&dial], &[dial.own_value(&stage)]).unwrap();
        assert_eq!(dialled.changed_values(&stage), Some(Vec::new()));
    }
}
