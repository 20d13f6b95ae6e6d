//! Places where a player cannot be got at, or can shoot with no reply.
//!
//! A chaser's ground is what it can walk to, cut down to its leash if it has one, or only its post if it cannot move.
//! Places that a player can reach outside everyone's ground are candidates, and so are places with a clear shot at a
//! chaser. Each is then played with the whole cast, and counts only if the player comes to no harm there.

use super::lattice::Lattice;
use crate::analysis::cause::Cause;
use crate::analysis::finding::{Finding, Severity};
use crate::analysis::probe::{ALONE, Act, Probe, SECONDS};
use crate::rules::effect::Kind;
use crate::rules::leaves::{ends_chase, leaves};
use crate::rules::sense::{Point, Shape};
use crate::rules::{Part, Setting, Target};
use crate::run::{Observer, Run};
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::pool;
use crate::support::words::{counted, point, rounded};
use crate::world::sim::{Event, Setup, World};
use crate::world::stage::{Cell, ChaserId};
use glam::Vec2;

const MOST_SQUARES: f32 = 2500.0;
/// Of each kind, spread as widely as they can be.
const MOST_PLAYED: usize = 12;
/// With more chasers, only those nearest to a place are led there or shot at.
const MOST_LED: usize = 4;
const FEWEST_HITS: usize = 3;

/// Where a chaser can get to.
struct Ground {
    home: Vec2,
    island: Option<u32>,
    /// Metres from home.
    leash: f32,
    /// How much further its touch or its strike reaches.
    arm: f32,
}

/// `None` for a chaser that can do no harm.
fn ground_of(setup: &Setup, id: ChaserId) -> Option<Ground> {
    let (stage, machine) = (&setup.stage, &setup.machines[id]);
    let values = stage.tuned_preset(id).values();
    let does = |test: fn(Kind) -> bool| machine.actions.iter().any(|action| test(action.kind()));
    let has_speed = machine.states.indices().any(|state| machine.speed_in(state).value(values.as_slice()) > 0.0);
    let moves =
        does(|kind| matches!(kind, Kind::Walks | Kind::Steers)) && (has_speed || does(|kind| kind == Kind::Paces));
    let endings = machine.edges.iter_enumerated().filter(|(edge, _)| ends_chase(machine, *edge));
    let bounds = endings.flat_map(|(_, edge)| leaves(machine, &edge.when)).filter_map(|leaf| leaf.bound());
    let leashes = bounds.filter(|own| {
        matches!(own.slot.shape(), Shape::Ring(Point::At(Target::Home), _)) && !own.relation.wants_less()
    });
    let leash = leashes.map(|bound| bound.limit.value(values.as_slice())).reduce(f32::max).unwrap_or(f32::INFINITY);
    let home = setup.nav.ground.snap(stage.chasers[id].at);
    let touch = stage.player.rules.radius + stage.round.chaser_radius;
    let strike = machine.needs(Part::Strike).then(|| machine.setting(Setting::StrikeRange).value(values.as_slice()));
    let pursues = !machine.preset.harmless_touch && machine.aims_at(Target::Player) || machine.aims_at(Target::Ahead);
    let is_a_threat = does(|kind| kind == Kind::Attacks) || pursues && moves;
    let (island, arm) = (setup.nav.ground.island(home), strike.unwrap_or(0.0).max(touch));
    let leaps = does(|kind| kind == Kind::Leaps);
    is_a_threat.then_some(Ground {
        home,
        island: island.filter(|_| !leaps),
        leash: if moves || leaps { leash } else { 0.0 },
        arm,
    })
}

#[derive(Default)]
struct Harm {
    to_player: bool,
    hits: usize,
    /// By any chaser, of the player standing at the place.
    is_noticed: bool,
}

impl Observer for Harm {
    fn observe(&mut self, world: &World) {
        let is_harm = |event: &Event| match event {
            Event::Touch { chaser } => !world.setup.machines[*chaser].preset.harmless_touch,
            other => matches!(other, Event::Blow { .. }),
        };
        self.to_player |= world.player.damage_taken > 0.0
            || world.events.iter().any(is_harm)
            || world.outcome.is_some_and(|own| own.is_loss());
        self.is_noticed = self.is_noticed || world.chasers.indices().any(|id| world.is_noticing(id));
    }
}

/// Plays a probe against one chaser with the whole cast there, up to the first harm.
fn play(setup: &Setup, chaser: ChaserId, probe: Probe) -> Result<Harm> {
    let alone = setup.varied(setup.stage.with_only(chaser))?;
    let script = if probe.act == Act::Stand { Default::default() } else { probe.play(&alone, &mut ())?.0 };
    let mut stage = probe.stage_among(setup, chaser)?;
    stage.round.catch = 1.0;
    let run = Run { script, ..Run::new(setup.varied(stage)?) };
    let (mut world, mut harm, mut taken) = (run.start(), Harm::default(), 0.0);
    while world.outcome.is_none() && !harm.to_player {
        run.step(&mut world);
        harm.observe(&world);
        harm.hits += usize::from(std::mem::replace(&mut taken, world.chasers[chaser].damage_taken) < taken);
    }
    Ok(harm)
}

/// Each next one is the furthest from those before it.
fn spread_out(mut places: Vec<Vec2>) -> Vec<Vec2> {
    let mut chosen: Vec<Vec2> = Vec::new();
    while chosen.len() < MOST_PLAYED && !places.is_empty() {
        let room = |index: &usize| chosen.iter().map(|own| own.distance(places[*index])).fold(f32::MAX, f32::min);
        let furthest = (0..places.len()).rev().max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(0);
        chosen.push(places.remove(furthest));
    }
    chosen
}

pub fn find(setup: &Setup, job: &Job) -> Vec<Finding> {
    let (stage, nav) = (&setup.stage, &setup.nav.ground);
    let grounds: Vec<(ChaserId, Ground)> =
        stage.chasers.indices().filter_map(|id| Some((id, ground_of(setup, id)?))).collect();
    let lattice = Lattice::new(&stage.grid, (stage.grid.size().element_product() / MOST_SQUARES).sqrt().max(0.5));
    let start = nav.snap(stage.player.at);
    let island = nav.island(start);
    let mut places: Vec<Vec2> = (0..lattice.count()).map(|square| nav.snap(lattice.centre(square))).collect();
    places.retain(|at| nav.island(*at) == island && !grounds.is_empty());
    let nearest = |at: Vec2| {
        let mut ids: Vec<&(ChaserId, Ground)> = grounds.iter().collect();
        ids.sort_by(|a, b| at.distance(a.1.home).total_cmp(&at.distance(b.1.home)));
        ids.into_iter().take(MOST_LED).collect::<Vec<_>>()
    };
    let gap = |at: Vec2, ground: &Ground| {
        let closest = ground.island.and_then(|island| nav.nearest(at, Some(island))).unwrap_or(at);
        let is_barred = stage.grid.separates(closest, at, Cell::blocks_walking);
        (at.distance(closest) - if is_barred { 0.0 } else { ground.arm })
            .max(at.distance(ground.home) - ground.leash - ground.arm - 1.0)
    };
    let least_gap = |at: Vec2| grounds.iter().map(|(_, ground)| gap(at, ground)).fold(f32::MAX, f32::min);

    // The nearest to a chaser first, since that shows it best.
    let mut outside: Vec<Vec2> = places.iter().copied().filter(|at| least_gap(*at) > 0.0).collect();
    let from_homes = |at: &Vec2| grounds.iter().map(|(_, ground)| at.distance(ground.home)).fold(f32::MAX, f32::min);
    outside.sort_by(|a, b| from_homes(a).total_cmp(&from_homes(b)));
    let stays_safe = |at: Vec2| {
        let chasers = nearest(at);
        let standing = (chasers[0].0, Probe::standing(at));
        let (mut shown, harm) = (standing, play(setup, standing.0, standing.1).ok()?);
        let mut is_noticed = harm.is_noticed;
        for (id, ground) in chasers.into_iter().filter(|(_, own)| own.island == island && own.leash > 0.0) {
            let player = nav.snap(ground.home.move_towards(at, 2.5 + ground.arm));
            let led = Probe { act: Act::Lead(at), ..Probe::standing(player) };
            let mut arrived = Arrived(at, Harm::default());
            led.play(&*setup.varied(stage.with_only(*id)).ok()?, &mut arrived).ok()?;
            if arrived.1.to_player {
                return None;
            }
            if arrived.1.is_noticed && !std::mem::replace(&mut is_noticed, true) {
                shown = (*id, led);
            }
        }
        (!harm.to_player).then_some(shown)
    };
    let confirmed = |candidates: Vec<Vec2>, test: &(dyn Fn(Vec2) -> Option<(ChaserId, Probe)> + Sync)| {
        let played = pool::map(candidates.len(), |index| (!job.is_cancelled()).then(|| test(candidates[index]))?);
        candidates.iter().zip(played).filter_map(|(at, shown)| Some((*at, shown?))).collect::<Vec<_>>()
    };
    let finding = |cause: Cause, found: Vec<(Vec2, (ChaserId, Probe))>, story: &dyn Fn(Vec2, ChaserId) -> String| {
        let (at, (chaser, probe)) = *found.first()?;
        let more = if found.len() > 1 {
            format!(" The same held at {}.", counted(found.len() - 1, "other place", "other places"))
        } else {
            String::new()
        };
        let places = found.iter().map(|(at, _)| *at).collect();
        let finding = Finding::new(cause, Severity::Warning, story(at, chaser) + &more).of_chaser(chaser);
        Some(Finding { at: Some(at), probe: Some(probe), places, ..finding })
    };
    let out_of_reach = finding(Cause::OutOfReach, confirmed(spread_out(outside), &stays_safe), &|at, chaser| {
        let (name, own) = (&stage.chasers[chaser].name, grounds.iter().find(|(id, _)| *id == chaser));
        let why = match own.map(|(_, ground)| ground) {
            Some(ground) if ground.leash == 0.0 => format!("{name} cannot move, and does not hit it from its post"),
            Some(ground) if ground.island != island => format!("{name} has no path to it"),
            Some(ground) => format!("it is beyond the {} m that {name} will go from home", rounded(ground.leash, 1)),
            None => String::new(),
        };
        format!(
            "No chaser can get at a player who stays at {}: {why}. It was played, and the player came to no harm.",
            point(at)
        )
    });

    let has_shot =
        |at: &Vec2| nearest(*at).iter().any(|(_, ground)| stage.grid.sight_blocker(*at, ground.home, 0.0).is_none());
    places.retain(|at| stage.player.rules.armed != 0.0 && has_shot(at));
    places.sort_by(|a, b| from_homes(b).total_cmp(&from_homes(a)));
    let gets_no_reply = |at: Vec2| {
        let shooting = Probe { act: Act::Shoot, ..Probe::standing(at) };
        let mut in_view =
            nearest(at).into_iter().filter(|(_, own)| stage.grid.sight_blocker(at, own.home, 0.0).is_none());
        let is_free = |harm: Harm| !harm.to_player && harm.hits >= FEWEST_HITS;
        in_view.find(|(id, _)| play(setup, *id, shooting).is_ok_and(is_free)).map(|(id, _)| (*id, shooting))
    };
    let no_reply = finding(Cause::NoReply, confirmed(spread_out(places), &gets_no_reply), &|at, chaser| {
        let name = &stage.chasers[chaser].name;
        format!(
            "A player at {} can shoot {name} again and again, and nobody hits back. It was played for {} s.",
            point(at),
            SECONDS
        )
    });
    out_of_reach.into_iter().chain(no_reply).collect()
}

/// Counts only the harm that comes once the player is at the place.
struct Arrived(Vec2, Harm);

impl Observer for Arrived {
    fn observe(&mut self, world: &World) {
        self.1.is_noticed |= world.is_noticing(ALONE);
        if world.player.pose.position.distance(self.0) < 1.0 {
            self.1.observe(world);
        }
    }
}
