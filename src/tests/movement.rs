//! Paths, and moving like a NavMeshAgent.

use super::*;
use crate::analysis::verify::level::narrow_gaps;
use crate::support::math::turn_between;
use crate::world::nav::{Demand, Nav, Path};

/// The walls as boxes grown by `margin`, with the space around the map. Nothing of `nav` is used.
fn grown_walls(grid: &Grid, margin: f32) -> Vec<(Vec2, Vec2)> {
    let cells = (-1..=grid.height() as i32).flat_map(|row| (-1..=grid.width() as i32).map(move |column| (column, row)));
    let walls = cells.filter(|(column, row)| grid.get(*column, *row).is_none_or(Cell::blocks_walking));
    walls
        .map(|(column, row)| {
            (
                grid.centre(column, row) - grid.cell_size / 2.0 - margin,
                grid.centre(column, row) + grid.cell_size / 2.0 + margin,
            )
        })
        .collect()
}

fn crosses(from: Vec2, to: Vec2, (low, high): (Vec2, Vec2)) -> bool {
    let (a, b) = ((low - from) / (to - from), (high - from) / (to - from));
    a.min(b).max_element().max(0.0) <= a.max(b).min_element().min(1.0)
}

/// The shortest length by brute force: every box corner against every other, then Floyd and Warshall.
fn shortest_lengths(walls: &[(Vec2, Vec2)], ends: &[Vec2]) -> Vec<Vec<f32>> {
    let corners = walls.iter().flat_map(|(low, high)| {
        [
            *low - 0.003,
            *high + 0.003,
            Vec2::new(low.x - 0.003, high.y + 0.003),
            Vec2::new(high.x + 0.003, low.y - 0.003),
        ]
    });
    let is_free = |point: &Vec2| walls.iter().all(|(low, high)| !(point.cmpge(*low) & point.cmple(*high)).all());
    let points: Vec<Vec2> = ends.iter().copied().chain(corners.filter(is_free)).collect();
    let direct = |a: &Vec2, b: &Vec2| {
        if a != b && walls.iter().any(|wall| crosses(*a, *b, *wall)) { f32::INFINITY } else { a.distance(*b) }
    };
    let mut table: Vec<Vec<f32>> = points.iter().map(|a| points.iter().map(|b| direct(a, b)).collect()).collect();
    for via in 0..points.len() {
        let onward = table[via].clone();
        for row in &mut table {
            let first = row[via];
            row.iter_mut().zip(&onward).for_each(|(length, onward)| *length = length.min(first + onward));
        }
    }
    table
}

#[test]
fn paths_are_clear_of_walls_and_as_short_as_brute_force_finds() {
    let mut random = Random::new(1, 0);
    let mut grids = vec![Grid::clone(&stage("garden").grid)];
    grids.extend([0.5, 0.5, 0.7, 1.0, 0.3].map(|cell_size| random_grid(&mut random, 24, 14, cell_size)));
    (0..24).for_each(|row| grids[1].set(12, row, Cell::Fence));
    let (mut ratios, mut partial) = (Vec::new(), 0);
    for grid in grids {
        let (nav, (low, high)) = (Nav::bake(&grid, 0.25), grid.bounds());
        let somewhere =
            std::iter::repeat_with(|| Vec2::new(random.between(low.x, high.x), random.between(low.y, high.y)));
        let ends: Vec<Vec2> = somewhere.filter(|point| nav.ground.is_walkable(*point)).take(24).collect();
        let (shortest, tight) = (shortest_lengths(&grown_walls(&grid, 0.25), &ends), grown_walls(&grid, 0.249));
        for (from, to) in (0..ends.len()).flat_map(|from| (0..from).map(move |to| (from, to))) {
            let path = Path::new(&nav, ends[from], ends[to], Demand::Shared);
            let points: Vec<Vec2> = [ends[from]].into_iter().chain(path.points()).collect();
            assert!(
                points
                    .windows(2)
                    .all(|leg| leg[0] == leg[1] || tight.iter().all(|wall| !crosses(leg[0], leg[1], *wall))),
                "{points:?}"
            );
            assert_eq!(path.is_partial(), shortest[from][to].is_infinite(), "{points:?}");
            partial += usize::from(path.is_partial());
            if !path.is_partial() {
                ratios.push(path.remaining(ends[from]) / shortest[from][to]);
                // The search that large maps use must be exact.
                let searched = path.avoiding(&nav, ends[from], |_, _| 0.0).filter(|_| points.len() > 2);
                searched
                    .into_iter()
                    .for_each(|path| assert_near(path.remaining(ends[from]) / shortest[from][to], 1.0, 0.004));
            }
        }
    }
    let (mean, worst) = (ratios.iter().sum::<f32>() / ratios.len() as f32, ratios.iter().copied().fold(0.0, f32::max));
    println!(
        "{} paths: {:.3}% over the shortest on average, {:.1}% at worst",
        ratios.len(),
        (mean - 1.0) * 100.0,
        (worst - 1.0) * 100.0
    );
    assert!(partial > 0 && ratios.iter().all(|ratio| *ratio > 0.995) && mean < 1.01 && worst < 1.25, "{mean} {worst}");
}

#[test]
fn rays_and_straight_walks_stop_where_brute_force_says() {
    let mut random = Random::new(31, 0);
    let (mut hits, mut clear_walks) = (0, 0);
    for cell_size in [0.3, 0.5, 0.7, 1.0] {
        let grid = random_grid(&mut random, 24, 10, cell_size);
        let (nav, (low, high)) = (Nav::bake(&grid, 0.25), grid.bounds());
        // A line that grazes a wall within rounding may go either way, so each is tried against thin and fat walls.
        let [thin, fat] = [0.249, 0.251].map(|margin| grown_walls(&grid, margin));
        let [bare_thin, bare_fat] = [-0.001, 0.001].map(|margin| {
            let mut walls = grown_walls(&grid, margin);
            walls.retain(|(low, high)| grid.contains(low.midpoint(*high)));
            walls
        });
        for _ in 0..1500 {
            let from = Vec2::new(random.between(low.x - 2.0, high.x + 2.0), random.between(low.y - 2.0, high.y + 2.0));
            let to = from + random.within(6.0);
            let is_cut = |walls: &[(Vec2, Vec2)], to| walls.iter().any(|wall| crosses(from, to, *wall));
            let (direction, reach) = (to - from).normalize_and_length();
            if let Some(hit) = grid.cast(from, direction, reach, Cell::blocks_walking) {
                let end = from + direction * hit.distance;
                assert!(hit.distance <= reach && is_cut(&bare_fat, end), "{from} {to}");
                assert!(hit.distance == 0.0 || !is_cut(&bare_thin, end), "{from} {to}");
                hits += 1;
            } else {
                assert!(!is_cut(&bare_thin, to), "{from} {to}");
            }
            if nav.ground.is_clear(from, to) {
                assert!(grid.contains(from) && !is_cut(&thin, to), "{from} {to}");
                clear_walks += 1;
            } else {
                assert!(!grid.contains(from) || is_cut(&fat, to), "{from} {to}");
            }
        }
    }
    assert!(hits > 500 && clear_walks > 500, "{hits} {clear_walks}");
}

#[test]
fn a_toll_sends_a_path_the_long_way_only_when_that_is_cheaper() {
    let mut grid = Grid::new(20, 20).unwrap();
    (4..14).for_each(|row| grid.set(10, row, Cell::Wall));
    let (nav, from, to) = (Nav::bake(&grid, 0.25), grid.centre(4, 6), grid.centre(16, 6));
    let direct = Path::new(&nav, from, to, Demand::Own);
    let goes_north = |metres: f32| {
        let toll = |_, end: Vec2| if end.y > from.y { metres } else { 0.0 };
        direct.avoiding(&nav, from, toll).unwrap().next_point().y > from.y
    };
    assert!(goes_north(0.0) && goes_north(0.5) && !goes_north(5.0));
}

#[test]
fn shared_paths_on_a_vast_map_are_clear_and_near_the_exact_ones() {
    let mut random = Random::new(12, 0);
    let grid = random_grid(&mut random, 640, 5200, 0.5);
    let nav = Nav::bake(&grid, 0.25);
    let mut somewhere = || nav.ground.snap(grid.centre(100 + random.below(200) as i32, 100 + random.below(200) as i32));
    let (mut ratios, ends) = (Vec::new(), [(); 6].map(|()| somewhere()));
    for (from, to) in ends.into_iter().cycle().take(120).map(|to| (somewhere(), to)) {
        let [shared, exact] = [Demand::Shared, Demand::Own].map(|demand| Path::new(&nav, from, to, demand));
        // A leg may graze a corner exactly, so it is walked in steps, each within rounding of the ground.
        let points: Vec<Vec2> = [from].into_iter().chain(shared.points()).collect();
        let mut steps =
            points.windows(2).flat_map(|leg| (0..400).map(move |step| leg[0].lerp(leg[1], step as f32 / 400.0)));
        assert!(shared.end() == exact.end() && steps.all(|at| nav.ground.snap(at).distance(at) < 0.002), "{points:?}");
        ratios.push(shared.remaining(from) / exact.remaining(from).max(0.01));
    }
    let mean = ratios.iter().sum::<f32>() / ratios.len() as f32;
    println!("shared paths on a vast map are {:.2}% over the exact ones on average", (mean - 1.0) * 100.0);
    assert!((1.000_1..1.02).contains(&mean), "{mean}");
}

#[test]
fn a_path_that_follows_a_moving_player_stays_near_the_shortest() {
    let mut stage = with(stage(fixture("estate_pack.txt")), &[("round.catch", 0.0), ("round.seconds", 20.0)]);
    stage.player.control = Control::Lap;
    let excess = |world: World| {
        let fresh = |chaser: &crate::world::sim::chaser::Chaser| {
            Path::new(
                &world.setup.nav,
                chaser.position(),
                chaser.body.agent.path.as_ref().unwrap().asked(),
                Demand::Own,
            )
            .remaining(chaser.position())
        };
        world.chasers.iter().map(|chaser| (chaser.body.agent.remaining() / fresh(chaser) - 1.0).abs()).sum::<f32>()
            / 80.0
    };
    let samples: Vec<f32> = ticks(&run(stage)).skip(50).step_by(97).map(excess).collect();
    let mean = samples.iter().sum::<f32>() / samples.len() as f32;
    println!("a followed path is {:.2}% off a fresh one on average", mean * 100.0);
    assert!(mean < 0.02, "{mean}");
}

#[test]
fn nobody_clips_a_wall_or_passes_their_speed_acceleration_or_turn_rate() {
    let mut random = Random::new(2, 0);
    for trial in 0..12 {
        let grid = random_grid(&mut random, 36, 22, [0.5, 1.0, 0.4][trial % 3]);
        let mut stage = Stage::new("Random", grid.clone(), grid.centre(18, 18));
        stage.popups = (0..4).map(|_| grid.centre(random.below(36) as i32, random.below(36) as i32)).collect();
        for preset in ["normal", "anticipater", "wander", "guard", "sentry", "roamer"] {
            add(&mut stage, preset, random.within(6.0).into(), 0.0);
        }
        let speed = random.between(1.0, 12.0);
        let values = [
            ("round.catch", 0.0),
            ("round.seconds", 12.0),
            ("round.tick_rate", [60.0, 20.0][trial % 2]),
            ("speed", speed),
            ("path_delay", (trial % 4) as f32),
        ];
        let (all, walls): (Vec<World>, _) = (ticks(&run(with(stage, &values))).collect(), grown_walls(&grid, 0.249));
        for pair in all.windows(2) {
            let bodies = pair[1]
                .chasers
                .iter()
                .map(|chaser| chaser.position())
                .chain(pair[1].flock.sheep.iter().map(|sheep| sheep.agent.position));
            for at in bodies.chain([pair[1].player.pose.position]) {
                assert!(
                    walls.iter().all(|(low, high)| !(at.cmpgt(*low) & at.cmplt(*high)).all()),
                    "{at} in trial {trial}"
                );
            }
            for (index, (before, after)) in pair[0].chasers.iter().zip(&pair[1].chasers).enumerate() {
                assert!(after.body.stride.length() <= speed * pair[0].dt + 1e-4);
                assert!(after.body.agent.velocity.distance(before.body.agent.velocity) <= 8.0 * pair[0].dt + 1e-4);
                assert!(
                    turn_between(before.body.agent.heading, after.body.agent.heading).abs()
                        <= if index == 3 { 120.0 } else { 360.0 } * pair[0].dt + 1e-3
                );
            }
        }
    }
}

fn walker(preset: &str, to: Vec2) -> Stage {
    let mut stage = field();
    add(&mut stage, preset, (-25.0, 25.0), 0.0);
    stage.chasers[0].route = vec![to];
    stage
}

#[test]
fn braking_stops_on_the_destination_and_not_braking_overshoots() {
    let furthest = |preset: &str| {
        ticks(&run(walker(preset, Vec2::new(12.0, -5.0))))
            .take(400)
            .map(|world| world.chasers[0].position().x)
            .fold(0.0, f32::max)
    };
    assert_near(furthest("faults/walker"), 12.0, 0.01);
    assert_near(furthest("faults/wander_mended"), 12.0 + 2.6 * 2.6 / 16.0, 0.05);
}

#[test]
fn a_destination_in_a_wall_snaps_and_a_closed_room_gives_a_partial_path() {
    let mut stage = walker("faults/walker", Vec2::new(10.2, -5.0));
    paint(&mut stage, 20..30, 5..15, Cell::Wall);
    let chaser = run(stage.clone()).start().chasers.remove(id(0));
    assert!(
        !chaser.body.agent.is_path_partial()
            && chaser.body.agent.path.unwrap().end().abs_diff_eq(Vec2::new(9.75, -5.0), 0.01)
    );
    paint(&mut stage, 21..29, 6..14, Cell::Floor);
    stage.chasers[0].route = vec![Vec2::new(11.0, -5.0)];
    let chaser = run(stage).start().chasers.remove(id(0));
    assert!(chaser.body.agent.is_path_partial() && chaser.body.destination() == Some(Vec2::new(11.0, -5.0)));
    assert_near(chaser.remaining(), 4.75, 0.01);
}

#[test]
fn remaining_is_about_an_earlier_ticks_destination_and_a_delayed_path_comes_late() {
    let mut stage = field();
    add(&mut stage, "normal", (10.0, 0.0), 0.0);
    for delay in [0, 3] {
        let all: Vec<World> = ticks(&run(with(stage.clone(), &[("path_delay", delay as f32)]))).take(6).collect();
        let first_known = all.iter().position(|world| world.chasers[0].remaining() > 9.9).unwrap();
        let pending = all.iter().filter(|world| world.chasers[0].path.is_pending).count();
        assert_eq!((all[0].chasers[0].remaining(), first_known, pending), (0.0, delay + 1, delay));
    }
}

#[test]
fn a_gap_of_one_cell_is_shut_and_one_of_two_is_open() {
    for (width, is_partial) in [(1, true), (2, false)] {
        let mut stage = walker("faults/walker", Vec2::new(20.0, -5.0));
        paint(&mut stage, 20..21, 0..120, Cell::Wall);
        paint(&mut stage, 20..21, 30..30 + width, Cell::Floor);
        let run = run(stage);
        assert_eq!(run.start().chasers[0].body.agent.is_path_partial(), is_partial);
        assert_eq!(narrow_gaps(&run.setup).len(), usize::from(is_partial));
    }
}

#[test]
fn arrival_times_agree_with_detour() {
    // From `benches/peer/run tests/fixtures/garden_pack.txt arrive`.
    let detour = [6.27, 7.73, 4.53, 6.27, 9.02, 5.72, 4.93, 5.58];
    let mut stage = with(stage(fixture("garden_pack.txt")), &[("round.catch", 0.0), ("round.seconds", 15.0)]);
    stage.player.control = Control::Idle;
    let all: Vec<World> = ticks(&run(stage)).collect();
    let arrival = |chaser: usize| all.iter().find(|world| world.chasers[chaser].player_distance <= 0.5).unwrap().time;
    let mut errors: Vec<f64> = (0..8).map(|chaser| (arrival(chaser) / detour[chaser] - 1.0).abs()).collect();
    errors.sort_by(f64::total_cmp);
    println!("arrival times differ from Detour's by {errors:.3?}");
    assert!(errors[4] < 0.1 && errors[7] < 0.2, "{errors:?}");
}

#[test]
fn what_is_cached_changes_no_answer() {
    let warm = run(stage("garden"));
    (2..6).for_each(|seed| _ = warm.play(warm.start_with(seed), &mut ()));
    let cold = run(stage("garden"));
    assert_eq!(warm.play(warm.start(), &mut ()).digest, cold.play(cold.start(), &mut ()).digest);
}

#[test]
fn among_pillars_the_straight_field_gives_the_paths_that_every_link_gives_and_a_wall_falls_back_on_those() {
    use crate::world::nav::{Demand, Nav, Path};
    let mut grid = Grid::new(410, 410).unwrap();
    for (column, row) in (4..410).step_by(8).flat_map(|column| (4..410).step_by(8).map(move |row| (column, row))) {
        grid.set(column, row, Cell::Wall);
    }
    let mut walled = grid.clone();
    (100..300).for_each(|row| walled.set(200, row, Cell::Wall));
    for (grid, needs_links) in [(grid, false), (walled, true)] {
        let [quick, whole] = [false, true].map(|links| {
            let (nav, mut random) = (Nav::bake(&grid, 0.25), Random::new(3, 0));
            nav.skip_partial_fields(links);
            let path = |_| {
                let from = nav.ground.snap(Vec2::new(random.between(0.0, 205.0), random.between(-205.0, 0.0)));
                Path::new(&nav, from, Vec2::new(60.1, -100.1), Demand::Shared).points().collect::<Vec<_>>()
            };
            ((0..300).map(path).collect::<Vec<_>>(), nav.is_vast(), nav.is_linked())
        });
        assert!(quick.0 == whole.0 && quick.1 && quick.2 == needs_links);
    }
}

#[test]
fn on_a_middling_map_a_short_field_gives_the_paths_that_a_whole_one_gives() {
    use crate::world::nav::{Demand, Nav, Path};
    let (mut grid, mut random) = (Grid::new(200, 200).unwrap(), Random::new(5, 0));
    for _ in 0..500 {
        let (column, row, is_across) = (random.below(190) as i32, random.below(190) as i32, random.below(2) as i32);
        (0..9).for_each(|along| grid.set(column + along * is_across, row + along * (1 - is_across), Cell::Wall));
    }
    // Near places on its two sides are too far apart by path for a short field.
    (20..180).for_each(|row| grid.set(100, row, Cell::Wall));
    let [short, whole] = [false, true].map(|skips| {
        let (nav, mut random) = (Nav::bake(&grid, 0.25), Random::new(3, 0));
        assert!(!nav.is_vast());
        nav.skip_partial_fields(skips);
        let path = |_| {
            let to = nav.ground.snap(grid.centre(100, 100) + random.within(20.0));
            let from = nav.ground.snap(to + random.within(24.0));
            let path = Path::new(&nav, from, to, Demand::Shared);
            (path.remaining(from), path.points().collect::<Vec<_>>())
        };
        (0..300).map(path).collect::<Vec<_>>()
    });
    assert!(short == whole);
    let long_ways = short.iter().filter(|(metres, _)| *metres > 40.0).count();
    assert!((10..200).contains(&long_ways), "{long_ways}");
}
