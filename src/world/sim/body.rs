//! A chaser's body: it carries out each action that `rules::effect` declares, and moves as it was told.

use super::agent::{Agent, Drive, Urge};
use super::combat::Combat;
use super::guns::Gun;
use super::pose::Pose;
use super::setup::{ChaserTuning, Motor};
use super::surroundings::Surroundings;
use crate::rules::{Action, Machine, Order, Setting, Target};
use crate::support::random::{Random, roll};
use crate::support::{limits, math};
use crate::world::nav::{Demand, Nav};
use crate::world::stage::Cell;
use glam::Vec2;

#[derive(Clone, Debug)]
pub struct Body {
    pub agent: Agent,
    pub home: Vec2,
    /// A position in its route.
    pub waypoint: usize,
    pub spot: Vec2,
    /// In a replay, whether the spot is already the logged game's.
    pub is_spot_settled: bool,
    /// In a replay, a goal of the real enemy's, and the next corner of the game's own path there.
    pub logged_leg: Option<(Vec2, Vec2)>,
    pub last_seen: Vec2,
    /// What the destination stands for.
    pub target: Option<Target>,
    /// Orders that last for one tick only.
    heading_to: Option<Vec2>,
    step_to: Option<Vec2>,
    facing: Option<Vec2>,
    pub is_firing: bool,
    pub gun: Gun,
    pub was_hit: bool,
    /// How far it moved in the last tick.
    pub stride: Vec2,
    pub random: Random,
    pub dice: f32,
    pub news: News,
    pub orders: Orders,
    pub combat: Combat,
    /// The preset's own points, and the answer of each gauge that gives one.
    pub points: Vec<Vec2>,
    pub worked: Vec<Vec2>,
    pub noise: Vec2,
    pub alarm: Vec2,
    /// Seconds since the start, for its inputs.
    pub age: f64,
    pub speed_override: Option<f32>,
    /// Seconds since its last shout, and the allies that it reached, for drawing it.
    pub shouted: Option<f32>,
    pub reached: Vec<Vec2>,
    /// While it looks round: the heading that it began with, and how many degrees it has swept.
    sweep: Option<(f32, f32)>,
    pub is_walking_back: bool,
    pub is_route_done: bool,
}

/// What the world told it before this tick's decision.
#[derive(Clone, Copy, Debug, Default)]
pub struct News {
    pub dt: f32,
    pub visibility: f32,
    pub is_player_crouching: bool,
    pub has_heard: bool,
    pub is_alerted: bool,
    pub health: f32,
    pub ally: Option<Vec2>,
}

/// What it has been told to do in this tick, beyond moving.
#[derive(Clone, Copy, Debug, Default)]
pub struct Orders {
    pub turn: f32,
    pub warp: Option<Vec2>,
    pub shout: Option<Vec2>,
    pub hurt: Option<f32>,
    pub heal: f32,
    pub catches: bool,
    pub looks_round: bool,
}

impl Body {
    pub fn new(pose: Pose, random: Random, machine: &Machine) -> Self {
        Self {
            agent: Agent::new(pose.position, pose.heading),
            home: pose.position,
            waypoint: 0,
            spot: pose.position,
            is_spot_settled: false,
            logged_leg: None,
            last_seen: pose.position,
            target: None,
            heading_to: None,
            step_to: None,
            facing: None,
            is_firing: false,
            gun: Gun::default(),
            was_hit: false,
            stride: Vec2::ZERO,
            random,
            dice: 0.0,
            news: News::default(),
            orders: Orders::default(),
            combat: Combat::default(),
            points: vec![pose.position; machine.preset.points.len()],
            worked: vec![pose.position; machine.gauges().len()],
            noise: pose.position,
            alarm: pose.position,
            age: 0.0,
            speed_override: None,
            shouted: None,
            reached: Vec::new(),
            sweep: None,
            is_walking_back: false,
            is_route_done: false,
        }
    }

    /// With the turns that it has been told to make in this tick.
    pub fn facing_now(&self) -> f32 {
        math::turned(self.agent.heading, self.orders.turn)
    }

    /// In this tick, and not only by the way that it walks.
    pub fn is_told_to_turn(&self) -> bool {
        self.facing.is_some() || self.orders.turn != 0.0
    }

    /// Whether it has been told to jump by no more than two of its last steps, as a limit on where it may go does.
    pub fn is_held_back(&self) -> bool {
        self.orders.warp.is_some_and(|point| point.distance(self.position()) <= 2.0 * self.stride.length())
    }

    /// Whether it keeps its destination and does not move.
    pub fn is_halted(&self) -> bool {
        self.agent.is_halted || self.combat.is_stunned() || self.speed_override == Some(0.0)
    }

    /// Forgets whatever lasts for one tick.
    #[inline]
    pub fn begin_tick(&mut self) {
        self.heading_to = None;
        self.step_to = None;
        self.facing = None;
        self.is_firing = false;
        self.was_hit = false;
    }

    #[inline(always)]
    pub fn carry_out(&mut self, action: Action, amount: f32, around: &Surroundings<'_>) {
        match action {
            Action::GoTo(Target::Player) => self.walk_to(Target::Player, around),
            _ => self.carry_out_any(action, amount, around),
        }
    }

    /// Apart from the brain's loop, or the compiler loads what every kind of action needs before the first is read.
    #[inline(never)]
    fn carry_out_any(&mut self, action: Action, amount: f32, around: &Surroundings<'_>) {
        match action {
            Action::GoTo(target) => self.walk_to(target, around),
            Action::HeadTo(target) => {
                self.stop();
                self.target = Some(target);
                self.heading_to = Some(self.point_of(target, around));
            }
            Action::StepTo(target) => self.step_to = Some(self.point_of(target, around)),
            Action::Face(target) => self.facing = Some(self.point_of(target, around)),
            Action::Remember => self.last_seen = around.player.position,
            Action::Halt => self.agent.is_halted = true,
            Action::Resume => self.agent.is_halted = false,
            Action::NextWaypoint => self.take_next_waypoint(around),
            Action::PickSpot => self.pick_spot(around),
            Action::Fire => self.is_firing = true,
            Action::Warp(target) => {
                self.orders.warp = Some(self.point_of(target, around));
                self.stop();
            }
            Action::Shout(target) => self.orders.shout = Some(self.point_of(target, around)),
            Action::Turn => self.orders.turn += amount % 360.0,
            Action::SetSpeed => self.speed_override = Some(amount.clamp(0.0, limits::VALUE)),
            Action::UsualSpeed => self.speed_override = None,
            Action::Hurt => *self.orders.hurt.get_or_insert(0.0) += amount.clamp(0.0, limits::VALUE),
            Action::Heal => self.orders.heal += amount.clamp(0.0, limits::VALUE),
            Action::Stun => self.combat.stun(amount),
            Action::Stop => self.stop(),
            Action::LookAround => self.orders.looks_round = true,
            Action::FirstWaypoint => self.take_waypoint(0),
            Action::TakeWaypoint => self.take_waypoint(amount.rem_euclid(around.route().len().max(1) as f32) as usize),
            Action::NearestWaypoint => self.take_waypoint(self.nearest_waypoint(around.route())),
            Action::Strike if self.combat.can_strike() => {
                self.combat.wind_up_left = Some(around.setting(Setting::WindUp))
            }
            Action::Strike => {}
            Action::Catch => self.orders.catches = true,
        }
    }

    fn stop(&mut self) {
        self.agent.forget_destination();
        self.target = None;
        self.heading_to = None;
        self.step_to = None;
    }

    fn nearest_waypoint(&self, route: &[Vec2]) -> usize {
        let distance = |waypoint: usize| self.position().distance(route[waypoint]);
        (0..route.len()).min_by(|a, b| distance(*a).total_cmp(&distance(*b))).unwrap_or(0)
    }

    fn take_waypoint(&mut self, waypoint: usize) {
        self.waypoint = waypoint;
        self.is_walking_back = false;
        self.is_route_done = false;
    }

    fn take_next_waypoint(&mut self, around: &Surroundings<'_>) {
        let now = self.waypoint;
        let count = around.route().len().max(1);
        self.waypoint = match around.machine.route_order() {
            Order::Loop => (now + 1) % count,
            Order::Once => {
                self.is_route_done = now + 1 == count;
                (now + 1).min(count - 1)
            }
            Order::PingPong => {
                self.is_walking_back = now > 0 && (self.is_walking_back || now + 1 == count);
                if self.is_walking_back { now - 1 } else { (now + 1) % count }
            }
            // Any but the one that it has.
            Order::Random => (now + 1 + (roll(self.dice, 0.0) * (count - 1) as f32) as usize) % count,
        };
    }

    /// Lets a tick's time pass. A blow that is due falls on the poses that the tick's decision sees.
    pub fn pass_time(&mut self, around: &Surroundings<'_>, dt: f32) {
        self.orders = Orders::default();
        self.age += f64::from(dt);
        self.shouted = self.shouted.map(|age| age + dt);
        if self.combat.pass(dt) {
            let offset = around.player.position - self.position();
            let hits = offset.length() <= around.setting(Setting::StrikeRange)
                && math::angle_to(self.agent.heading, offset) <= around.setting(Setting::StrikeArc) / 2.0
                && !around.stage.grid.separates(self.position(), around.player.position, Cell::blocks_walking);
            if hits {
                self.orders.hurt = Some(around.setting(Setting::StrikeDamage));
            }
            self.combat.blow = Some((0.0, hits));
            self.combat.cooldown_left = around.setting(Setting::Cooldown);
        }
    }

    /// Makes the turns and the warp that it was told to, before it moves.
    pub fn turn_and_warp(&mut self, around: &Surroundings<'_>, dt: f32) {
        let heading = self.facing_now();
        let position = self.position();
        if let Some(point) = self.orders.warp {
            self.agent.position = around.nav.ground.snap(point);
            self.agent.velocity = Vec2::ZERO;
            self.agent.path = None;
        }
        self.sweep = if self.orders.looks_round { self.sweep.or(Some((heading, 0.0))) } else { None };
        if self.combat.is_stunned() {
            self.is_firing = false;
            self.facing = Some(position);
            return;
        }
        self.agent.heading = heading;
        if let Some((middle, swept)) = &mut self.sweep {
            let width = around.setting(Setting::LookAngle).max(1e-3);
            *swept = (*swept + around.setting(Setting::LookRate) * dt) % (2.0 * width);
            // To the right, across to the left, and back.
            let aside = width / 2.0 - ((*swept + width / 2.0) % (2.0 * width) - width).abs();
            self.facing = Some(self.agent.position + math::direction(*middle + aside));
        }
    }

    #[inline(always)]
    fn walk_to(&mut self, target: Target, around: &Surroundings<'_>) {
        let is_shared =
            matches!(target, Target::Player | Target::Ahead) || target == Target::Waypoint && around.is_route_shared();
        self.agent.go_to(self.point_of(target, around), if is_shared { Demand::Shared } else { Demand::Own });
        self.target = Some(target);
        self.heading_to = None;
        self.step_to = None;
    }

    pub fn position(&self) -> Vec2 {
        self.agent.position
    }

    #[inline(always)]
    pub fn has_destination(&self) -> bool {
        self.agent.destination().is_some() || self.heading_to.is_some()
    }

    /// Whether this tick's step is along its own path, and not one that its rules have worked out.
    pub fn follows_path(&self) -> bool {
        self.agent.destination().is_some() && self.step_to.is_none()
    }

    /// As asked for, before any snapping.
    pub fn destination(&self) -> Option<Vec2> {
        self.heading_to.or(self.agent.destination())
    }

    #[inline]
    pub fn point_of(&self, target: Target, around: &Surroundings<'_>) -> Vec2 {
        let at = self.position();
        match target {
            Target::Player => around.player.position,
            Target::Ahead => around.look_ahead().2,
            Target::Waypoint => around.route().get(self.waypoint).copied().unwrap_or(self.home),
            Target::Spot => self.spot,
            Target::Home => self.home,
            Target::LastSeen => self.last_seen,
            Target::Forward => at + math::direction(self.facing_now()),
            Target::Noise => self.noise,
            Target::Alarm => self.alarm,
            Target::Ally => self.news.ally.unwrap_or(at),
            Target::Lookout => at + math::direction(around.stop(self.waypoint).facing.unwrap_or(self.facing_now())),
            Target::Point(point) => self.points[point.index()],
            Target::Worked(gauge) => self.worked[gauge.index()],
            Target::Here => at,
        }
    }

    /// Prefers a spot that it can walk straight to, or it would push against a wall for ever.
    fn pick_spot(&mut self, around: &Surroundings<'_>) {
        let radius = around.setting(Setting::RoamRadius);
        let at = self.position();
        let mut tries = (0..16).map(|_| self.home + self.random.within(radius));
        self.spot = tries.find(|spot| around.nav.ground.is_clear(at, *spot)).unwrap_or(at);
        self.is_spot_settled = false;
    }

    /// Puts a logged game's own random pick in place of ours.
    pub fn adopt_spot(&mut self, spot: Vec2) {
        self.spot = spot;
        self.is_spot_settled = true;
        match &mut self.heading_to {
            Some(point) => *point = spot,
            None if self.agent.destination().is_some() => self.agent.go_to(spot, Demand::Own),
            None => {}
        }
    }

    /// Takes a pose from a trace. Paths are kept up from the nearest ground, since an engine's may reach further.
    pub fn place(&mut self, nav: &Nav, pose: Pose, path_delay: u32) {
        self.stride = pose.position - self.position();
        self.agent.position = nav.ground.snap(self.position());
        self.agent.serve_path(nav, path_delay);
        if let Some(path) = &mut self.agent.path {
            path.moved_to(nav, nav.ground.snap(pose.position), true);
        }
        self.agent.position = pose.position;
        self.agent.heading = pose.heading;
    }

    /// A straight move needs no steering, and takes on its velocity at once.
    #[inline(always)]
    pub fn urge(&mut self, nav: &Nav, tuning: &ChaserTuning, speed: f32, dt: f32) -> Option<Urge> {
        if let Some(point) = self.step_to
            && !self.combat.is_stunned()
        {
            self.agent.serve_path(nav, tuning.path_delay);
            self.agent.head_to(point, limits::VALUE, dt);
            return None;
        }
        if let Some(point) = self.heading_to {
            self.agent.head_to(point, if self.agent.is_halted { 0.0 } else { speed }, dt);
            return None;
        }
        let Motor { acceleration, brakes, stopping_distance, .. } = tuning.motor;
        self.agent.serve_path(nav, tuning.path_delay);
        Some(self.agent.urge(Drive { speed, acceleration, brakes, stopping_distance }, dt))
    }

    #[inline(always)]
    pub fn travel(&mut self, nav: &Nav, dt: f32) {
        let from = self.position();
        self.agent.travel(nav, dt);
        // What rounding left of a long step would be a way to face.
        if let Some(point) = self.step_to
            && point.distance(self.position()) < 1e-4
        {
            self.agent.position = point;
        }
        self.stride = self.position() - from;
        if self.heading_to.is_some() || self.step_to.is_some() {
            // A straight move has no run-up, and no run-out either.
            self.agent.velocity = Vec2::ZERO;
        }
    }

    /// Is moved by another body, as part of this tick's stride.
    pub fn give_way(&mut self, nav: &Nav, step: Vec2) {
        let from = self.position();
        self.agent.shove(nav, step);
        self.stride += self.position() - from;
        if let Some(path) = &mut self.agent.path {
            path.moved_to(nav, self.agent.position, true);
        }
    }

    /// The direction that it is to turn to, after it has moved.
    #[inline(always)]
    pub fn wanted_facing(&self) -> Option<Vec2> {
        match self.facing.or(self.step_to).or(self.heading_to) {
            Some(point) => Some(point - (self.position() - self.stride)).filter(|wanted| *wanted != Vec2::ZERO),
            // The last hair's breadth of a stop has no direction worth facing.
            None => Some(self.agent.velocity).filter(|velocity| velocity.length_squared() > 1e-4),
        }
    }

    #[inline(always)]
    pub fn turn_to(&mut self, heading: f32, motor: &Motor, dt: f32) {
        let most = motor.turn_rate.map_or(180.0, |rate| rate * dt);
        self.agent.heading = math::turned_to(self.agent.heading, heading, most);
    }
}
