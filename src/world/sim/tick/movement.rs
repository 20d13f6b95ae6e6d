//! The part of a tick in which the player and the chasers move, and may touch.

use crate::support::{math, simd};
use crate::world::sim::agent::steered;
use crate::world::sim::barriers::Barriers;
use crate::world::sim::bot::{Bot, Outlook};
use crate::world::sim::chaser::Chaser;
use crate::world::sim::crowd::Crowd;
use crate::world::sim::player::{Input, Steer};
use crate::world::sim::stealth::Stance;
use crate::world::sim::world::{Event, Outcome, World};
use crate::world::stage::{ChaserId, Control};
use glam::Vec2;

impl World {
    /// Returns whether the player pulls the trigger.
    pub(super) fn move_player(&mut self, mut input: Input, recorded: Option<Input>) -> bool {
        let from = self.player.pose.position;
        self.bot_input = None;
        if input.steer == Steer::Auto
            && let Some(mut sneak) = self.sneak.take()
        {
            let chosen = sneak.input(self);
            self.sneak = Some(sneak);
            input = recorded.unwrap_or(chosen);
            self.bot_input = Some(input);
        }
        self.player.stance = self.stance_for(&input);
        let speed = self.player_speed() * self.player.stance.speed(&self.tuning.player);
        let keys = if input.steer == Steer::Auto
            && let Some(mut bot) = self.bot.take()
        {
            let keys = self.play_bot(&mut bot, &mut input, recorded, speed);
            self.bot = Some(bot);
            keys
        } else {
            self.steer_player(input.steer, speed * self.dt)
        };
        self.player.stride = self.player.pose.position - from;
        self.player.thrown_at = input.throw;
        self.turn_player(&input, keys);
        input.fire && self.tuning.player.armed != 0.0
    }

    fn stance_for(&self, input: &Input) -> Stance {
        if input.run {
            Stance::Running
        } else if input.crouch || input.steer == Steer::Auto && self.tuning.player.crouching != 0.0 {
            Stance::Crouching
        } else {
            Stance::Upright
        }
    }

    /// Lets the bot move the player, and puts its shot in `input`. Returns the keys that it holds.
    fn play_bot(&mut self, bot: &mut Bot, input: &mut Input, recorded: Option<Input>, player_speed: f32) -> (i8, i8) {
        let dt = self.dt;
        let nav = &*self.setup.nav;
        let outlook = Outlook {
            setup: &self.setup,
            tuning: &self.tuning,
            player: &self.player,
            chasers: &self.chasers,
            flock: &self.flock,
            time: self.time,
            dt,
            player_speed,
            has_sheep: self.has_sheep(),
        };
        let mut keys = bot.steer(&outlook, dt);
        input.aim = if self.tuning.player.armed == 0.0 { None } else { bot.shot(&outlook, dt) };
        input.fire = input.aim.is_some();
        if let Some(Input { steer: Steer::Keys(right, up), aim, fire, .. }) = recorded {
            keys = (right, up);
            input.aim = aim;
            input.fire = fire;
        }
        self.bot_input = Some(Input { steer: Steer::Keys(keys.0, keys.1), ..*input });
        let met_wall = self.player.press_keys(nav, keys, player_speed * dt);
        bot.moved(nav, self.player.pose.position, met_wall);
        self.player.path = None;
        keys
    }

    /// Moves the player as a person or the stage's script asks. Returns the keys that are held.
    fn steer_player(&mut self, steer: Steer, metres: f32) -> (i8, i8) {
        let stage = &self.setup.stage;
        let nav = &*self.setup.nav;
        match steer {
            Steer::Keys(right, up) => {
                self.player.press_keys(nav, (right, up), metres);
                self.player.path = None;
                return (right, up);
            }
            Steer::WalkTo(point) => self.player.walk_to(nav, point, metres),
            Steer::Auto => match stage.player.control {
                Control::Lap => self.player.lap(nav, &stage.popups, metres),
                Control::Route => self.player.follow(nav, &stage.player.route, metres, 0.0, false),
                Control::RouteLoop => self.player.follow(nav, &stage.player.route, metres, 0.0, true),
                _ => {}
            },
        }
        (0, 0)
    }

    fn turn_player(&mut self, input: &Input, keys: (i8, i8)) {
        let player = &mut self.player;
        let travel =
            if keys == (0, 0) { player.stride } else { Vec2::new(keys.0.signum().into(), keys.1.signum().into()) };
        if travel != Vec2::ZERO {
            player.turn_toward(travel, self.tuning.turn_share_a_tick);
        } else if input.steer == Steer::Auto && !self.setup.stage.player.control.is_bot() {
            player.pose.heading = math::turned(player.pose.heading, self.tuning.player.spin * self.dt);
        }
        if let Some(point) = input.aim {
            player.aim = math::heading_of(point - player.pose.position);
        }
    }

    pub(super) fn move_chasers(&mut self) {
        let setup = &*self.setup;
        let nav = &**setup.nav;
        let round = &self.tuning.round;
        let dt = self.dt;
        let tunings = self.tuning.chasers.as_raw_slice();
        simd::work_out(
            (self.chasers.as_raw_slice_mut(), tunings),
            #[inline(always)]
            |chaser, tuning| {
                if chaser.is_down { None } else { chaser.body.urge(nav, tuning, chaser.top_speed(tuning), dt) }
            },
            steered,
            |chaser, _, velocity| chaser.body.agent.velocity = velocity.into(),
        );
        let are_solid = round.avoidance != 0.0;
        if are_solid {
            Crowd::of(&self.chasers, setup, round.chaser_radius, self.tick, dt).travel(&mut self.chasers, dt);
        }
        simd::work_out(
            (self.chasers.as_raw_slice_mut(), tunings),
            #[inline(always)]
            |Chaser { body, is_down, .. }, _| {
                if !(*is_down || are_solid) {
                    body.travel(nav, dt);
                }
                if *is_down { None } else { body.wanted_facing().map(Vec2::into) }
            },
            math::rough_headings,
            |chaser, tuning, [heading]| chaser.body.turn_to(heading, &tuning.motor, dt),
        );
    }

    /// The step that a chaser would take next by itself, at `velocity`, which is left as that step would leave it.
    pub fn next_stride(&self, id: ChaserId, velocity: &mut Vec2, dt: f32) -> Vec2 {
        let chaser = &self.chasers[id];
        let tuning = &self.tuning.chasers[id];
        let nav = &**self.setup.nav;
        if let Some(point) = chaser.body.orders.warp {
            return nav.ground.snap(point) - chaser.position();
        }
        let mut body = chaser.body.clone();
        body.agent.velocity = *velocity;
        if let Some(urge) = body.urge(nav, tuning, chaser.top_speed(tuning), dt) {
            body.agent.velocity = simd::singly(urge, steered).into();
        }
        body.travel(nav, dt);
        *velocity = body.agent.velocity;
        body.stride
    }

    pub(super) fn find_touches(&mut self) {
        let player = self.player.pose.position;
        let stride = self.player.stride;
        let round = &self.tuning.round;
        let touch = self.tuning.player.radius + round.chaser_radius;
        for (id, chaser) in self.chasers.iter_mut_enumerated().filter(|(_, chaser)| !chaser.is_down) {
            let offset = chaser.position() - player;
            let closing = chaser.body.stride - stride;
            let is_near = offset.abs().max_element() <= touch + closing.abs().max_element();
            // Swept, since at a low tick rate the two can pass right through each other.
            let mut touches = is_near && math::distance_to_segment(Vec2::ZERO, offset - closing, offset) <= touch;
            if touches {
                let earlier = 1.0 - math::share_along(Vec2::ZERO, offset - closing, offset);
                let chaser_then = chaser.position() - chaser.body.stride * earlier;
                let player_then = player - stride * earlier;
                let barriers = Barriers::of(&self.setup.stage.grid, self.touches_pass_walls);
                touches = !barriers.lie_between(chaser_then, player_then);
            }
            if touches && !chaser.is_touching {
                self.events.push(Event::Touch { chaser: id });
            }
            if touches && round.catch != 0.0 && !self.setup.machines[id].preset.harmless_touch {
                self.outcome.get_or_insert(Outcome::Caught { chaser: id });
            }
            chaser.is_touching = touches;
        }
    }
}
