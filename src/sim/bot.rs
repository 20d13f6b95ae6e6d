//! A stand-in for a person. It looks up now and then, picks a way that looks safe, and presses the same eight keys.

use super::World;
use crate::nav::{Demand, Nav, Path};
use crate::stage::Control;
use crate::support::math::{self, Random};
use glam::Vec2;

/// How far ahead it imagines each way, in steps of seconds.
const FORESIGHT: [f32; 5] = [0.15, 0.35, 0.6, 0.95, 1.4];
/// It cannot tell how long a chaser's way round a wall is, so it allows this many metres more than the straight line.
const DETOUR: f32 = 1.2;

#[derive(Clone, Copy, Debug)]
struct Skill {
    /// Seconds between looks.
    reaction: f32,
    /// It notices chasers within this many metres.
    awareness: f32,
    /// It delivers once it has this many sheep. Each one slows it.
    greed: usize,
    /// The chance that a look misses the chasers, and the wobble of its aim.
    error: f32,
    /// How many ways out it thinks of.
    ideas: usize,
}

impl Skill {
    fn of(control: Control) -> Self {
        match control {
            Control::Novice => Self { reaction: 0.5, awareness: 3.0, greed: 4, error: 0.25, ideas: 4 },
            Control::Expert => Self { reaction: 0.13, awareness: 7.0, greed: 2, error: 0.01, ideas: 12 },
            _ => Self { reaction: 0.25, awareness: 4.5, greed: 3, error: 0.08, ideas: 8 },
        }
    }
}

#[derive(Clone, Debug)]
pub struct Bot {
    skill: Skill,
    random: Random,
    until_look: f32,
    until_shot: f32,
    /// Where it strolls to when it has nothing to fetch.
    stroll: Option<Vec2>,
    /// Seconds for which it has kept away from its aim. It grows bolder with them.
    thwarted: f32,
    pub path: Option<Path>,
    keys: (i8, i8),
}

struct Threat {
    at: Vec2,
    velocity: Vec2,
    /// Its speed if it is after the player, since it may then come any way.
    closing: Option<f32>,
}

impl Bot {
    pub fn new(control: Control, random: Random) -> Self {
        Self {
            skill: Skill::of(control),
            random,
            until_look: 0.0,
            until_shot: 0.0,
            stroll: None,
            thwarted: 0.0,
            path: None,
            keys: (0, 0),
        }
    }

    /// The keys to hold this tick.
    pub fn steer(&mut self, world: &World, dt: f32) -> (i8, i8) {
        self.until_look -= dt;
        if self.until_look <= 0.0 {
            self.until_look = self.skill.reaction * self.random.between(0.7, 1.3);
            self.look(world);
        }
        let (at, step) = (world.player.pose.position, world.player_speed() * dt);
        let Some(path) = self.path.as_ref().filter(|path| path.remaining(at) > step) else { return (0, 0) };
        let wanted = (path.next_point() - at).normalize_or_zero();
        // Like a person, it holds a key until the way is clearly another.
        let held = Vec2::new(self.keys.0.into(), self.keys.1.into()).normalize_or_zero();
        if held.dot(wanted) < 0.8 {
            let key = |part: f32| if part.abs() < 0.38 { 0 } else { part.signum() as i8 };
            self.keys = (key(wanted.x), key(wanted.y));
        }
        self.keys
    }

    pub fn moved(&mut self, nav: &Nav, at: Vec2, met_wall: bool) {
        if let Some(path) = &mut self.path {
            path.moved_to(nav, at, met_wall);
        }
        if met_wall {
            self.keys = (0, 0);
        }
    }

    /// A point to fire at, if it is time for a shot and a chaser is in the open.
    pub fn shot(&mut self, world: &World, dt: f32) -> Option<Vec2> {
        self.until_shot -= dt;
        if self.until_shot > 0.0 {
            return None;
        }
        self.until_shot = 0.2 + self.skill.reaction;
        let (at, grid) = (world.player.pose.position, &world.setup.stage.grid);
        let standing = world.chasers.iter().filter(|chaser| !chaser.is_down).map(|chaser| chaser.position());
        let in_view = standing.filter(|chaser| {
            chaser.distance(at) < 4.0 * self.skill.awareness && grid.sight_blocker(at, *chaser, 0.0).is_none()
        });
        let target = nearest(at, in_view)?;
        Some(target + self.random.within(self.skill.error * at.distance(target)))
    }

    fn look(&mut self, world: &World) {
        let (nav, at) = (&*world.setup.nav, world.player.pose.position);
        let aim = self.choose_aim(world);
        let direct = Path::new(nav, at, aim, Demand::Own);
        let threats = if self.random.share() < self.skill.error { Vec::new() } else { self.threats(world) };
        let wanted_room = 1.0 - (self.thwarted / 8.0).min(0.8);
        if room_along(world, &direct, &threats) >= wanted_room {
            self.thwarted = (self.thwarted - self.skill.reaction / 2.0).max(0.0);
            self.path = Some(direct);
            return;
        }
        self.thwarted += self.skill.reaction;
        let turn = self.random.between(0.0, 360.0);
        let mut ways: Vec<Path> = self.path.take().into_iter().chain([direct]).collect();
        for idea in 0..self.skill.ideas {
            let direction = math::direction(turn + idea as f32 * 360.0 / self.skill.ideas as f32);
            let point = nav.ground.snap(at + direction * self.random.between(3.0, 6.0));
            ways.push(Path::new(nav, at, point, Demand::Own));
        }
        let worth =
            |way: &Path| room_along(world, way, &threats).min(wanted_room) * 20.0 - way.end().distance(aim) * 0.3;
        self.path =
            ways.into_iter().map(|way| (worth(&way), way)).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, way)| way);
    }

    fn threats(&self, world: &World) -> Vec<Threat> {
        let at = world.player.pose.position;
        let near = world
            .chasers
            .iter()
            .enumerate()
            .filter(|(_, chaser)| !chaser.is_down && chaser.position().distance(at) <= self.skill.awareness);
        near.map(|(index, chaser)| Threat {
            at: chaser.position(),
            velocity: chaser.stride / world.dt,
            closing: world.is_pursuing(index).then(|| chaser.top_speed(&world.surroundings(index))),
        })
        .collect()
    }

    fn choose_aim(&mut self, world: &World) -> Vec2 {
        let (stage, ground, at) = (&world.setup.stage, &world.setup.nav.ground, world.player.pose.position);
        let island = ground.island(at);
        let reachable = |point: &Vec2| ground.island(ground.snap(*point)) == island;
        let goal = nearest(at, stage.goals.iter().map(|goal| goal.at).filter(reachable));
        let sheep = nearest(at, world.flock.waiting().filter(reachable));
        let in_tow = world.flock.in_tow();
        let is_late = f64::from(world.tuning.round.seconds) - world.time < 8.0;
        let wants_goal = !world.has_sheep() || in_tow > 0 && (in_tow >= self.skill.greed || is_late || sheep.is_none());
        if let Some(aim) = goal.filter(|_| wants_goal).or(sheep) {
            return aim;
        }
        if self.thwarted > 3.0 || self.stroll.is_none_or(|point| point.distance(at) < 1.0) {
            self.thwarted = 0.0;
            let (low, high) = stage.grid.bounds();
            let mut somewhere =
                || ground.nearest((at + self.random.within(12.0)).clamp(low, high), island).unwrap_or(at);
            let peace = |point: Vec2| {
                nearest(point, world.chasers.iter().map(|chaser| chaser.position()))
                    .map_or(0.0, |chaser| chaser.distance(point))
            };
            let options = [somewhere(), somewhere(), somewhere()];
            // An armed player goes looking for a fight.
            let sign = if world.tuning.player.armed == 0.0 { 1.0 } else { -1.0 };
            self.stroll = options.into_iter().max_by(|a, b| (sign * peace(*a)).total_cmp(&(sign * peace(*b))));
        }
        self.stroll.unwrap_or(at)
    }
}

fn nearest(to: Vec2, points: impl Iterator<Item = Vec2>) -> Option<Vec2> {
    points.min_by(|a, b| a.distance_squared(to).total_cmp(&b.distance_squared(to)))
}

/// The least room, in metres, that the threats could leave it along a way.
fn room_along(world: &World, way: &Path, threats: &[Threat]) -> f32 {
    let touch = world.tuning.player.radius + world.tuning.round.chaser_radius;
    let mut points = way.points();
    let (mut at, mut next, mut elapsed, mut least) = (world.player.pose.position, points.next(), 0.0, f32::INFINITY);
    for seconds in FORESIGHT.into_iter().take_while(|_| !threats.is_empty()) {
        let (from, mut metres) = (at, world.player_speed() * (seconds - elapsed));
        while let Some(point) = next.filter(|point| point.distance(at) <= metres) {
            (metres, at, next) = (metres - point.distance(at), point, points.next());
        }
        at = next.map_or(at, |point| at.move_towards(point, metres));
        for threat in threats {
            let room = match threat.closing {
                Some(speed) => {
                    math::distance_to_segment(threat.at, from, at).min(threat.at.distance(at) - speed * seconds * 0.8)
                }
                None => math::distance_to_segment(threat.at + threat.velocity * seconds.min(0.8), from, at),
            };
            // What lies further off in time is less sure, and can still be dodged.
            let room = room - touch + seconds * 0.5;
            if room < least {
                least = least.min(if world.setup.nav.ground.is_clear(threat.at, at) { room } else { room + DETOUR });
            }
        }
        elapsed = seconds;
    }
    least
}
