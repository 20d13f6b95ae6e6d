//! A stand-in for a person who hides. It knows the map and the goal, and of the chasers only what it has seen.
//!
//! At each look it notes the chasers in sight, and imagines a few seconds of several plans: the way to the goal, a way
//! round the cones, waiting, and slipping to somewhere near. It takes the one that leaves it least seen and least far
//! from the goal. A chaser is expected to go on as it was last seen to.

use crate::support::math;
use crate::world::nav::{Demand, Path};
use crate::world::sim::bot::{Sighting, Sneak};
use crate::world::sim::detection_area::DetectionArea;
use crate::world::sim::player::{Input, Steer};
use crate::world::sim::pose::Pose;
use crate::world::sim::stealth::Stance;
use crate::world::sim::world::World;
use crate::world::stage::{Cell, ChaserId};
use glam::Vec2;

const SIGHT_METRES: f32 = 25.0;
const FORESIGHT: [f32; 6] = [0.25, 0.6, 1.0, 1.5, 2.1, 2.8];
/// What one imagined moment in view costs, in metres of way. It falls as the bot tires of waiting.
const BEING_SEEN: f32 = 30.0;
/// How far from an enemy's post it explores.
const ERRAND_METRES: f32 = 12.0;
const ROUND_THE_CONES: f32 = 60.0;

/// In metres from a chaser that is calm.
const TOO_CLOSE: f32 = 1.2;

/// The chasers that the bot has in mind, at one moment to come.
struct Forecast {
    threats: Vec<Threat>,
    caution: f32,
}

struct Threat {
    pose: Pose,
    facing: Vec2,
    /// Within so many metres it would be upon the player, seen or not.
    reach: f32,
    detection_area: Option<[DetectionArea; 2]>,
}

impl Threat {
    /// What a sighting leads the bot to expect, `seconds` from now.
    fn expected(world: &World, sighting: &Sighting, seconds: f32) -> Self {
        let age = world.time - sighting.time;
        let (course, speed) = sighting.velocity.normalize_and_length();
        let mut pose = sighting.pose;
        if sighting.is_hunting {
            let reach = if age < 1.5 { 1.0 + 0.7 * speed * seconds } else { 0.0 };
            return Self { pose, facing: Vec2::ZERO, reach, detection_area: None };
        }
        let mut metres = speed * (age as f32 + seconds);
        if !sighting.is_still()
            && let Some(wall) = world.setup.stage.grid.cast(pose.position, course, metres, Cell::blocks_walking)
        {
            metres = wall.distance - 0.5;
        }
        pose.position += course * metres;
        Self { pose, facing: math::direction(pose.heading), reach: TOO_CLOSE, detection_area: sighting.detection_area }
    }

    /// Beyond so many metres it can do nothing to a player who walks, with the light at its `brightest`.
    fn range(&self, brightest: f32) -> f32 {
        let view = self.detection_area.map_or(0.0, |[walking, _]| (walking.far * brightest).max(walking.near));
        view.max(self.reach)
    }
}

/// A player as the bot imagines one.
#[derive(Clone, Copy)]
struct Imagined {
    at: Vec2,
    stance: Stance,
    /// By how much the light there lengthens a chaser's view.
    lit: f32,
}

impl Imagined {
    fn new(world: &World, at: Vec2, stance: Stance) -> Self {
        let zones = &world.setup.stage.zones;
        let lit =
            if world.setup.has_briefings { Stance::Upright.visibility(&world.tuning.player, zones, at) } else { 1.0 };
        Self { at, stance, lit }
    }
}

impl Forecast {
    /// How many chasers would be upon a player at `point`, or see one.
    fn exposure(&self, world: &World, point: Vec2, stance: Stance) -> f32 {
        let player = Imagined::new(world, point, stance);
        let mut exposure = 0.0;
        for threat in &self.threats {
            exposure += self.exposure_to(threat, world, player);
        }
        exposure
    }

    fn exposure_to(&self, threat: &Threat, world: &World, player: Imagined) -> f32 {
        let from = threat.pose.position;
        let distance = player.at.distance(from);
        let mut minds = 0.0;
        if let Some(by_stance) = threat.detection_area {
            let mut detection_area = by_stance[usize::from(player.stance == Stance::Crouching)];
            detection_area.far *= player.lit;
            let if_turned = self.caution * f32::from(distance <= detection_area.far);
            minds = if detection_area.holds(threat.pose, threat.facing, player.at) { 1.0 } else { if_turned };
        }
        let grid = &world.setup.stage.grid;
        let is_in_view = minds > 0.0 && grid.sight_blocker(from, player.at, world.tuning.player.radius).is_none();
        f32::from(distance < threat.reach) + minds * f32::from(is_in_view)
    }

    /// Whether a player who walks from one point to the other would be exposed on the way.
    fn exposes_leg(&self, world: &World, from: Vec2, to: Vec2) -> bool {
        let rules = &world.tuning.player;
        let brightest = rules.light_visibility.max(rules.shadow_visibility).max(1.0);
        for threat in &self.threats {
            if math::distance_to_segment(threat.pose.position, from, to) > threat.range(brightest) + 0.01 {
                continue;
            }
            let count = (from.distance(to) / 1.5).ceil().max(1.0);
            for step in 1..=count as u32 {
                let player = Imagined::new(world, from.lerp(to, step as f32 / count), Stance::Upright);
                if self.exposure_to(threat, world, player) > 0.0 {
                    return true;
                }
            }
        }
        false
    }
}

impl Sneak {
    pub fn input(&mut self, world: &World) -> Input {
        let at = world.player.pose.position;
        self.until_look -= world.dt;
        if self.until_look <= 0.0 {
            self.until_look = self.skill.reaction * self.random.between(0.7, 1.3);
            if self.random.share() >= self.skill.slip {
                self.note_chasers(world);
                let is_fleeing = self.flees && self.flee(world);
                if !is_fleeing {
                    self.choose(world);
                }
            }
        }
        if let Some(way) = &mut self.way {
            // The way may be longer than it need be, so a corner is kept until it has been reached.
            way.walk(at, 1e-3);
        }
        let to = self.way.as_ref().map_or(at, Path::next_point);
        let crouch = self.stance == Stance::Crouching;
        let run = self.stance == Stance::Running;
        Input { steer: Steer::WalkTo(to), crouch, run, ..Input::default() }
    }

    /// The places round the player to which it can lean for a look.
    fn leans(&self, world: &World) -> Vec<Vec2> {
        let at = world.player.pose.position;
        let mut leans = Vec::new();
        for eighth in 0..8_u8 {
            let lean = at + math::direction(45.0 * f32::from(eighth)) * self.skill.peek;
            if world.setup.nav.ground.is_clear(at, lean)
                && world.setup.stage.grid.sight_blocker(at, lean, 0.0).is_none()
            {
                leans.push(lean);
            }
        }
        leans
    }

    fn note_chasers(&mut self, world: &World) {
        let at = world.player.pose.position;
        let grid = &world.setup.stage.grid;
        let leans = self.leans(world);
        for (id, chaser) in world.chasers.iter_enumerated() {
            let position = chaser.position();
            if chaser.is_down || at.distance(position) > SIGHT_METRES {
                continue;
            }
            // It can peer out of the thicket that it is in.
            let is_in_thicket = grid.sight_blocker(at, at + 0.01, 0.0).is_some();
            let eye = at.move_towards(position, grid.cell_size * f32::from(is_in_thicket));
            if leans.iter().chain([&eye]).any(|eye| grid.sight_blocker(*eye, position, 0.0).is_none()) {
                self.note_sighting(world, id);
            }
        }
    }

    fn note_sighting(&mut self, world: &World, id: ChaserId) {
        let chaser = &world.chasers[id];
        let mut detection_area = None;
        if let Some(earlier) = self.sightings.iter().position(|sighting| sighting.chaser == id) {
            detection_area = self.sightings.swap_remove(earlier).detection_area;
        }
        let is_hunting = world.is_pursuing(id);
        let is_calm = !is_hunting && chaser.memory.state.index() == 0;
        if detection_area.is_none() && (is_calm || !world.is_noticing(id)) {
            detection_area =
                Some([Stance::Upright, Stance::Crouching].map(|stance| DetectionArea::of(world, id, stance)));
        }
        self.sightings.push(Sighting {
            chaser: id,
            time: world.time,
            pose: Pose { position: chaser.position(), heading: chaser.heading() },
            velocity: chaser.body.stride / world.dt,
            is_hunting,
            detection_area,
        });
    }

    /// Where it expects each chaser that it has in mind to be, so many seconds from now.
    fn forecast(&self, world: &World, seconds: f32) -> Forecast {
        let mut threats = Vec::new();
        for sighting in &self.sightings {
            let kept_for = self.skill.memory * if sighting.is_still() { 2.0 } else { 1.0 };
            if world.time - sighting.time > kept_for {
                continue;
            }
            threats.push(Threat::expected(world, sighting, seconds));
        }
        Forecast { threats, caution: self.skill.caution }
    }

    /// [`BEING_SEEN`], less as it tires of waiting and as time runs short, with `left` metres still to go.
    fn cost_of_being_seen(&self, world: &World, left: f32) -> f32 {
        let time_left = world.tuning.round.seconds - world.time as f32 - left / world.player_speed().max(0.01);
        let tired = ((world.time - self.gained_at) as f32 / self.skill.patience).max(1.0);
        BEING_SEEN / tired.powi(4) * (time_left / 6.0).clamp(0.02, 1.0)
    }

    /// The plans to weigh, those that it favours first. `None` is to wait.
    fn think_of_ways(&mut self, world: &World, round_about: Option<Path>, direct: Path) -> Vec<Option<Path>> {
        let at = world.player.pose.position;
        let mut ways = vec![round_about, self.way.take(), Some(direct)];
        ways.retain(Option::is_some);
        ways.push(None);
        if !self.sightings.is_empty() {
            for _ in 0..self.skill.ideas {
                ways.push(Some(Path::new(&world.setup.nav, at, at + self.random.within(8.0), Demand::Own)));
            }
        }
        ways
    }

    /// The nearest goal. On a level with none the careful bot explores, or it would never meet an enemy that waits.
    fn destination(&mut self, world: &World) -> Vec2 {
        let (stage, at) = (&world.setup.stage, world.player.pose.position);
        let goals = stage.goals.iter().map(|goal| goal.at);
        let nearest = goals.min_by(|a, b| at.distance(*a).total_cmp(&at.distance(*b)));
        if nearest.is_some() || !self.flees || stage.chasers.is_empty() {
            return nearest.unwrap_or(at);
        }
        if self.errand.is_none_or(|errand| errand.distance(at) < 1.0) {
            // Designers put enemies where there is something to find.
            let post = stage.chasers.as_raw_slice()[self.random.below(stage.chasers.len())].at;
            let ground = &world.setup.nav.ground;
            self.errand = ground.nearest(post + self.random.within(ERRAND_METRES), ground.island(at));
            self.least_left = f32::MAX;
        }
        self.errand.unwrap_or(at)
    }

    fn choose(&mut self, world: &World) {
        let nav = &*world.setup.nav;
        let at = world.player.pose.position;
        let goal = self.destination(world);
        let direct = Path::new(nav, at, goal, Demand::Shared);
        let left = direct.remaining(at);
        if left < self.least_left - 0.5 {
            self.least_left = left;
            self.gained_at = world.time;
        }

        let present = self.forecast(world, 0.0);
        let is_watched = direct.any_leg(at, |from, to| present.exposes_leg(world, from, to));
        let toll = |from: Vec2, to: Vec2| ROUND_THE_CONES * f32::from(present.exposes_leg(world, from, to));
        let round_about = if is_watched { direct.avoiding(nav, at, toll) } else { None };
        let ways = self.think_of_ways(world, round_about, direct);

        let forecasts = FORESIGHT.map(|seconds| (seconds, self.forecast(world, seconds)));
        let being_seen = self.cost_of_being_seen(world, left);
        let can_creep = world.setup.has_briefings;
        let stances: &[Stance] = if can_creep { &[Stance::Upright, Stance::Crouching] } else { &[Stance::Upright] };
        let mut least = f32::INFINITY;
        for (order, way) in ways.into_iter().enumerate() {
            for &stance in stances {
                let speed = world.player_speed() * stance.speed(&world.tuning.player);
                let mut walked = way.clone();
                let mut point = at;
                let mut elapsed = 0.0;
                let mut cost = 0.3 * order.min(3) as f32;
                for &(seconds, ref forecast) in &forecasts {
                    if let Some(way) = &mut walked {
                        point = way.walk(point, speed * (seconds - elapsed));
                    }
                    // What lies further off in time is less sure.
                    cost += being_seen * forecast.exposure(world, point, stance) / (1.0 + 0.5 * seconds);
                    elapsed = seconds;
                }
                // A way round is taken for what it will gain, or its first steps would count against it.
                let is_round_about = order == 0 && is_watched;
                if is_round_about {
                    cost += left - 0.7 * speed * elapsed;
                } else if cost < least {
                    cost += Path::new(nav, point, goal, Demand::Shared).remaining(point);
                }
                if cost < least {
                    least = cost;
                    self.way = way.clone();
                    self.stance = if way.is_none() && can_creep { Stance::Crouching } else { stance };
                }
            }
        }
    }
}
