//! Starts each patrol at its own point in its cycle, so that a batch measures many timings and not one.
//!
//! The stage is played with no player. A chaser's cycle is the time that it takes to come round to the same waypoint.
//! For a seed, each is then taken as it stands at a random tick of its cycle, with its timers and its path.

use super::chaser::Chaser;
use super::player::{Input, Steer};
use super::setup::Setup;
use super::world::World;
use crate::rules::{Order, Target};
use crate::support::digest::Digest;
use crate::support::random::Random;
use crate::world::stage::ChaserId;
use glam::Vec2;
use index_vec::IndexVec;
use std::ops::Range;
use std::sync::Arc;

/// A cycle that is longer is taken to be this long.
const LONGEST_SECONDS: f32 = 240.0;
/// One that has taken no waypoint by then has no route. If it has moved or turned, this long is its cycle.
const SECONDS_TO_SET_OFF: f32 = 45.0;
/// One that goes for a player who is nowhere, and keeps on for this long, has no patrol. A mere first step is no hunt.
const SECONDS_TO_HUNT: f32 = 1.0;

/// The ticks of one cycle, for each chaser that has one.
pub type Cycles = IndexVec<ChaserId, Option<Range<u32>>>;

impl World {
    /// One tick with nobody at the keys, which the end of the round does not stop.
    pub fn pass_unattended(&mut self) {
        self.advance(Input { steer: Steer::Keys(0, 0), ..Input::default() }, None);
        self.outcome = None;
        self.decide();
    }

    /// Tick 0, with nothing decided yet.
    pub fn spawn(setup: &Arc<Setup>, seed: u64) -> Self {
        Self::spawn_with_player(setup, seed, setup.nav.ground.snap(setup.stage.player.at))
    }

    pub fn spawn_with_player(setup: &Arc<Setup>, seed: u64, player: Vec2) -> Self {
        let mut world = Self::spawn_as_placed(setup, seed, player);
        if setup.stage.round.stagger != 0.0 {
            world.stagger(seed);
        }
        world
    }

    fn undisturbed(setup: &Arc<Setup>, seed: u64) -> Self {
        let mut world = Self::spawn_as_placed(setup, seed, setup.nowhere());
        Arc::make_mut(&mut world.tuning).round.most_sheep = 0.0;
        world.decide();
        world
    }

    /// Moves the chasers on from where the stage places them.
    fn stagger(&mut self, seed: u64) {
        let setup = self.setup.clone();
        let pick = |(id, cycle): (ChaserId, &Option<Range<u32>>)| {
            let mut random = Random::new(seed, !Digest::of_text(&setup.stage.chasers[id].name).0);
            cycle.as_ref().map(|cycle| (cycle.start + random.below(cycle.len()) as u32, id))
        };
        let mut picks: Vec<(u32, ChaserId)> = cycles(&setup).iter_enumerated().filter_map(pick).collect();
        picks.sort_unstable();
        let mut earlier = Self::undisturbed(&setup, seed);
        for (tick, id) in picks {
            while earlier.tick < tick {
                earlier.pass_unattended();
            }
            self.chasers[id] = earlier.chasers[id].at_start_of_round();
        }
    }
}

impl Chaser {
    fn at_start_of_round(&self) -> Self {
        let mut chaser = self.clone();
        chaser.rest();
        (chaser.hindered_by, chaser.body.gun) = Default::default();
        // Its inputs flip by the round's clock.
        chaser.body.age = 0.0;
        chaser
    }
}

pub fn cycles(setup: &Arc<Setup>) -> &Cycles {
    setup.cycles.get_or_init(|| find_cycles(setup, SECONDS_TO_HUNT))
}

/// One chaser's patrol, as far as it has been watched.
struct Lap {
    waypoint: (usize, bool),
    /// The first waypoint that it moved on to, and when.
    first: Option<((usize, bool), u32)>,
    has_stirred: bool,
    hunts_since: Option<f32>,
    is_done: bool,
}

pub fn find_cycles(setup: &Arc<Setup>, seconds_to_hunt: f32) -> Cycles {
    let mut world = World::undisturbed(setup, 0);
    let waypoint = |chaser: &Chaser| (chaser.body.waypoint, chaser.body.is_walking_back);
    let lap = |(id, chaser): (ChaserId, &Chaser)| Lap {
        waypoint: waypoint(chaser),
        first: None,
        has_stirred: false,
        hunts_since: None,
        is_done: setup.machines[id].route_order() == Order::Once || setup.stage.chasers[id].starts_as_placed,
    };
    let mut laps: IndexVec<ChaserId, Lap> = world.chasers.iter_enumerated().map(lap).collect();
    let (start, mut cycles): (_, Cycles) = (world.chasers.clone(), laps.iter().map(|_| None).collect());
    while laps.iter().any(|lap| !lap.is_done) {
        for (id, lap) in laps.iter_mut_enumerated().filter(|(_, lap)| !lap.is_done) {
            let (chaser, seconds, tick) = (&world.chasers[id], world.time as f32, world.tick);
            let (now, is_new) = (waypoint(chaser), waypoint(chaser) != lap.waypoint);
            lap.waypoint = now;
            lap.has_stirred |= (chaser.position(), chaser.heading(), chaser.memory.state)
                != (start[id].position(), start[id].heading(), start[id].memory.state);
            let hunts = matches!(chaser.body.target, Some(Target::Player | Target::Ahead));
            lap.hunts_since = hunts.then(|| lap.hunts_since.unwrap_or(seconds));
            let is_random = setup.machines[id].route_order() == Order::Random;
            (lap.is_done, cycles[id]) = match lap.first {
                _ if lap.hunts_since.is_some_and(|since| seconds - since >= seconds_to_hunt) => (true, None),
                Some((first, since)) if is_new && now == first && !is_random || seconds >= LONGEST_SECONDS => {
                    (true, Some(since..tick))
                }
                None if seconds >= SECONDS_TO_SET_OFF => (true, lap.has_stirred.then_some(0..tick)),
                _ => (false, None),
            };
            lap.first = lap.first.or(is_new.then_some((now, tick)));
        }
        world.pass_unattended();
    }
    cycles
}
