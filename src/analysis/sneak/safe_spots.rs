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
use crate::rules::{Machine, Part, Setting, Target};
use crate::run::{Observer, Run, Script};
use crate::support::error::Result;
use crate::support::job::Job;
use crate::support::pool;
use crate::support::words::{counted, point, rounded};
use crate::world::sim::{Event, Setup, World};
use crate::world::stage::{Cell, ChaserId};
use glam::Vec2;

/// In metres. A shorter limit on the way from home only says when it has arrived there.
const LEAST_LEASH: f32 = 2.0;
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
    let stage = &setup.stage;
    let machine = &setup.machines[id];
    let values = stage.tuned_preset(id).values();
    let values = values.as_slice();
    let does = |kind: Kind| machine.actions.iter().any(|action| action.kind() == kind);
    let has_speed = machine.states.indices().any(|state| machine.speed_in(state).value(values) > 0.0);
    let moves = (does(Kind::Walks) || does(Kind::Steers)) && (has_speed || does(Kind::Paces));
    let leaps = does(Kind::Leaps);
    let pursues = !machine.preset.harmless_touch && machine.aims_at(Target::Player) || machine.aims_at(Target::Ahead);
    let is_a_threat = does(Kind::Attacks) || pursues && moves;
    if !is_a_threat {
        return None;
    }
    let home = setup.nav.ground.snap(stage.chasers[id].at);
    let touch = stage.player.rules.radius + stage.round.chaser_radius;
    let strike = if machine.needs(Part::Strike) { machine.setting(Setting::StrikeRange).value(values) } else { 0.0 };
    Some(Ground {
        home,
        island: if leaps { None } else { setup.nav.ground.island(home) },
        leash: if moves || leaps { leash_of(machine, values) } else { 0.0 },
        arm: strike.max(touch),
    })
}

/// The greatest distance from home at which a rule ends a chase. It is infinite with no such rule.
fn leash_of(machine: &Machine, values: &[f32]) -> f32 {
    let mut leashes = Vec::new();
    for (id, edge) in machine.edges.iter_enumerated() {
        if !ends_chase(machine, id) {
            continue;
        }
        for bound in leaves(machine, &edge.when).into_iter().filter_map(|leaf| leaf.bound()) {
            let is_from_home = matches!(bound.slot.shape(), Shape::Ring(Point::At(Target::Home), _));
            if is_from_home && !bound.relation.wants_less() {
                leashes.push(bound.limit.value(values));
            }
        }
    }
    leashes.into_iter().reduce(f32::max).unwrap_or(f32::INFINITY)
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
            || world.outcome.is_some_and(|outcome| outcome.is_loss());
        self.is_noticed = self.is_noticed || world.chasers.indices().any(|id| world.is_noticing(id));
    }
}

/// Counts only the harm that comes once the player is at the place.
struct HarmOnArrival {
    place: Vec2,
    harm: Harm,
}

impl Observer for HarmOnArrival {
    fn observe(&mut self, world: &World) {
        self.harm.is_noticed |= world.is_noticing(ALONE);
        if world.player.pose.position.distance(self.place) < 1.0 {
            self.harm.observe(world);
        }
    }
}

/// Plays a probe against one chaser with the whole cast there, up to the first harm.
fn play(setup: &Setup, chaser: ChaserId, probe: Probe) -> Result<Harm> {
    let alone = setup.varied(setup.stage.with_only(chaser))?;
    let script = if probe.act == Act::Stand { Script::default() } else { probe.play(&alone, &mut ())?.0 };
    let mut stage = probe.stage_among(setup, chaser)?;
    stage.round.catch = 1.0;
    let run = Run { script, ..Run::new(setup.varied(stage)?) };
    let mut world = run.start();
    let mut harm = Harm::default();
    let mut damage_before = 0.0;
    while world.outcome.is_none() && !harm.to_player {
        run.step(&mut world);
        harm.observe(&world);
        let damage = world.chasers[chaser].damage_taken;
        if damage > damage_before {
            harm.hits += 1;
        }
        damage_before = damage;
    }
    Ok(harm)
}

/// Farthest-point sampling: each next one is the furthest from those before it.
fn spread_out(mut places: Vec<Vec2>) -> Vec<Vec2> {
    let mut chosen: Vec<Vec2> = Vec::new();
    while chosen.len() < MOST_PLAYED && !places.is_empty() {
        let room = |index: &usize| chosen.iter().map(|other| other.distance(places[*index])).fold(f32::MAX, f32::min);
        let furthest = (0..places.len()).rev().max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or(0);
        chosen.push(places.remove(furthest));
    }
    chosen
}

/// A place that play has shown to be safe, with the chaser and the probe that show it.
struct Spot {
    at: Vec2,
    chaser: ChaserId,
    probe: Probe,
}

/// Plays a spread of the candidates, and keeps those that pass.
fn confirm(candidates: Vec<Vec2>, job: &Job, test: impl Fn(Vec2) -> Option<Spot> + Sync) -> Vec<Spot> {
    let places = spread_out(candidates);
    let played = pool::map(places.len(), |index| if job.is_cancelled() { None } else { test(places[index]) });
    played.into_iter().flatten().collect()
}

/// One finding for all of `spots`, whose story is that of the first.
fn finding(cause: Cause, spots: &[Spot], story_of: impl Fn(&Spot) -> String) -> Option<Finding> {
    let (first, others) = spots.split_first()?;
    let mut story = story_of(first);
    if !others.is_empty() {
        story += &format!(" The same held at {}.", counted(others.len(), "other place", "other places"));
    }
    let places = spots.iter().map(|spot| spot.at).collect();
    let finding = Finding::new(cause, Severity::Warning, story).of_chaser(first.chaser);
    Some(Finding { at: Some(first.at), probe: Some(first.probe), places, ..finding })
}

pub fn find(setup: &Setup, job: &Job) -> Vec<Finding> {
    let survey = Survey::new(setup);
    if survey.grounds.is_empty() {
        return Vec::new();
    }
    let places = survey.reachable_places();
    let out_of_reach = survey.find_out_of_reach(&places, job);
    let no_reply = survey.find_no_reply(&places, job);
    out_of_reach.into_iter().chain(no_reply).collect()
}

struct Survey<'a> {
    setup: &'a Setup,
    /// Of the chasers that can do harm.
    grounds: Vec<(ChaserId, Ground)>,
    player_island: Option<u32>,
}

impl<'a> Survey<'a> {
    fn new(setup: &'a Setup) -> Self {
        let nav = &setup.nav.ground;
        let grounds = setup.stage.chasers.indices().filter_map(|id| Some((id, ground_of(setup, id)?))).collect();
        Self { setup, grounds, player_island: nav.island(nav.snap(setup.stage.player.at)) }
    }

    fn reachable_places(&self) -> Vec<Vec2> {
        let grid = &self.setup.stage.grid;
        let nav = &self.setup.nav.ground;
        let spacing = (grid.size().element_product() / MOST_SQUARES).sqrt().max(0.5);
        let lattice = Lattice::new(grid, spacing);
        let places = (0..lattice.count()).map(|square| nav.snap(lattice.centre(square)));
        places.filter(|at| nav.island(*at) == self.player_island).collect()
    }

    fn nearest_chasers(&self, at: Vec2) -> Vec<&(ChaserId, Ground)> {
        let mut chasers: Vec<&(ChaserId, Ground)> = self.grounds.iter().collect();
        chasers.sort_by(|(_, a), (_, b)| at.distance(a.home).total_cmp(&at.distance(b.home)));
        chasers.truncate(MOST_LED);
        chasers
    }

    fn distance_from_homes(&self, at: Vec2) -> f32 {
        self.grounds.iter().map(|(_, ground)| at.distance(ground.home)).fold(f32::MAX, f32::min)
    }

    /// Metres by which a place lies beyond a chaser's reach. Within it, that is 0 or less.
    fn gap(&self, at: Vec2, ground: &Ground) -> f32 {
        let closest = ground.island.and_then(|island| self.setup.nav.ground.nearest(at, Some(island))).unwrap_or(at);
        let is_barred = self.setup.stage.grid.separates(closest, at, Cell::blocks_walking);
        let beyond_island = at.distance(closest) - if is_barred { 0.0 } else { ground.arm };
        let beyond_leash = at.distance(ground.home) - ground.leash - ground.arm - 1.0;
        beyond_island.max(beyond_leash)
    }

    fn least_gap(&self, at: Vec2) -> f32 {
        self.grounds.iter().map(|(_, ground)| self.gap(at, ground)).fold(f32::MAX, f32::min)
    }

    fn find_out_of_reach(&self, places: &[Vec2], job: &Job) -> Option<Finding> {
        let mut outside: Vec<Vec2> = places.iter().copied().filter(|at| self.least_gap(*at) > 0.0).collect();
        // The nearest to a chaser first, since that shows it best.
        outside.sort_by(|a, b| self.distance_from_homes(*a).total_cmp(&self.distance_from_homes(*b)));
        let spots = confirm(outside, job, |at| self.stays_safe(at));
        finding(Cause::OutOfReach, &spots, |spot| self.out_of_reach_story(spot))
    }

    /// The player stands at the place, and then leads each nearby chaser to it. The first probe in which the player is
    /// noticed is the one to show.
    fn stays_safe(&self, at: Vec2) -> Option<Spot> {
        let setup = self.setup;
        let chasers = self.nearest_chasers(at);
        let mut spot = Spot { at, chaser: chasers[0].0, probe: Probe::standing(at) };
        let standing = play(setup, spot.chaser, spot.probe).ok()?;
        let mut is_noticed = standing.is_noticed;
        for (id, ground) in chasers {
            let can_be_led = ground.island == self.player_island && ground.leash > 0.0;
            if !can_be_led {
                continue;
            }
            let start = setup.nav.ground.snap(ground.home.move_towards(at, 2.5 + ground.arm));
            let leading = Probe { act: Act::Lead(at), ..Probe::standing(start) };
            let alone = setup.varied(setup.stage.with_only(*id)).ok()?;
            let mut arrival = HarmOnArrival { place: at, harm: Harm::default() };
            leading.play(&alone, &mut arrival).ok()?;
            if arrival.harm.to_player {
                return None;
            }
            if arrival.harm.is_noticed && !is_noticed {
                is_noticed = true;
                spot = Spot { at, chaser: *id, probe: leading };
            }
        }
        if standing.to_player { None } else { Some(spot) }
    }

    fn out_of_reach_story(&self, spot: &Spot) -> String {
        let name = &self.setup.stage.chasers[spot.chaser].name;
        let ground = self.grounds.iter().find(|(id, _)| *id == spot.chaser).map(|(_, ground)| ground);
        let why = match ground {
            Some(ground) if ground.leash == 0.0 => format!("{name} cannot move, and does not hit it from its post"),
            Some(ground) if ground.island.is_none() || ground.leash < LEAST_LEASH => {
                format!("{name} does not come that far")
            }
            Some(ground) if ground.island != self.player_island => format!("{name} has no path to it"),
            Some(ground) => format!("it is beyond the {} m that {name} will go from home", rounded(ground.leash, 1)),
            None => String::new(),
        };
        format!(
            "No chaser can get at a player who stays at {}: {why}. It was played, and the player came to no harm.",
            point(spot.at)
        )
    }

    fn find_no_reply(&self, places: &[Vec2], job: &Job) -> Option<Finding> {
        if self.setup.stage.player.rules.armed == 0.0 {
            return None;
        }
        let has_any_shot = |at: &Vec2| self.nearest_chasers(*at).iter().any(|(_, ground)| self.has_shot(*at, ground));
        let mut vantages: Vec<Vec2> = places.iter().copied().filter(has_any_shot).collect();
        vantages.sort_by(|a, b| self.distance_from_homes(*b).total_cmp(&self.distance_from_homes(*a)));
        let spots = confirm(vantages, job, |at| self.gets_no_reply(at));
        finding(Cause::NoReply, &spots, |spot| self.no_reply_story(spot))
    }

    fn has_shot(&self, at: Vec2, ground: &Ground) -> bool {
        self.setup.stage.grid.sight_blocker(at, ground.home, 0.0).is_none()
    }

    fn gets_no_reply(&self, at: Vec2) -> Option<Spot> {
        let shooting = Probe { act: Act::Shoot, ..Probe::standing(at) };
        for (id, ground) in self.nearest_chasers(at) {
            if self.has_shot(at, ground)
                && let Ok(harm) = play(self.setup, *id, shooting)
                && !harm.to_player
                && harm.hits >= FEWEST_HITS
            {
                return Some(Spot { at, chaser: *id, probe: shooting });
            }
        }
        None
    }

    fn no_reply_story(&self, spot: &Spot) -> String {
        let name = &self.setup.stage.chasers[spot.chaser].name;
        format!(
            "A player at {} can shoot {name} again and again, and nobody hits back. It was played for {SECONDS} s.",
            point(spot.at)
        )
    }
}
