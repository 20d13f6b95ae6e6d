//! The part of a tick in which the player and the chasers move, and may touch.

use crate::support::{fours, math};
use crate::world::sim::agent::steered;
use crate::world::sim::barriers::Barriers;
use crate::world::sim::bot::Outlook;
use crate::world::sim::chaser::Chaser;
use crate::world::sim::crowd::Crowd;
use crate::world::sim::player::{Input, Steer};
use crate::world::sim::stealth::Stance;
use crate::world::sim::world::{Event, Outcome, World};
use crate::world::stage::ChaserId;
use crate::world::stage::Control;
use glam::Vec2;

impl World {
    /// Returns whether the player pulls the trigger.
    pub(super) fn move_player(&mut self, mut input: Input, recorded: Option<Input>) -> bool {
        let from = self.player.pose.position;
        self.bot_input = None;
        if let Some(mut sneak) = self.sneak.take_if(|_| input.steer == Steer::Auto) {
            let own = sneak.input(self);
            input = recorded.unwrap_or(own);
            (self.sneak, self.bot_input) = (Some(sneak), Some(input));
        }
        let crouches = input.crouch || input.steer == Steer::Auto && self.tuning.player.crouching != 0.0;
        self.player.stance = match (input.run, crouches) {
            (true, _) => Stance::Running,
            (_, true) => Stance::Crouching,
            _ => Stance::Upright,
        };
        let (player_speed, has_sheep) =
            (self.player_speed() * self.player.stance.speed(&self.tuning.player), self.has_sheep());
        let metres = player_speed * self.dt;
        let dt = self.dt;
        let rules = &self.tuning.player;
        let playing_bot = self.bot.as_mut().filter(|_| input.steer == Steer::Auto);
        let (stage, nav) = (&self.setup.stage, &*self.setup.nav);
        let mut keys = (0, 0);
        match (input.steer, playing_bot) {
            (_, Some(bot)) => {
                let outlook = Outlook {
                    setup: &self.setup,
                    tuning: &self.tuning,
                    player: &self.player,
                    chasers: &self.chasers,
                    flock: &self.flock,
                    time: self.time,
                    dt,
                    player_speed,
                    has_sheep,
                };
                keys = bot.steer(&outlook, dt);
                input.aim = if rules.armed == 0.0 { None } else { bot.shot(&outlook, dt) };
                input.fire = input.aim.is_some();
                if let Some(Input { steer: Steer::Keys(right, up), aim, fire, .. }) = recorded {
                    (keys, input.aim, input.fire) = ((right, up), aim, fire);
                }
                self.bot_input = Some(Input { steer: Steer::Keys(keys.0, keys.1), ..input });
                let met_wall = self.player.press_keys(nav, keys, metres);
                bot.moved(nav, self.player.pose.position, met_wall);
                self.player.path = None;
            }
            (Steer::Keys(right, up), _) => {
                keys = (right, up);
                self.player.press_keys(nav, keys, metres);
                self.player.path = None;
            }
            (Steer::WalkTo(point), _) => self.player.walk_to(nav, point, metres),
            (Steer::Auto, _) => match stage.player.control {
                Control::Lap => self.player.lap(nav, &stage.popups, metres),
                Control::Route => self.player.follow(nav, &stage.player.route, metres, 0.0, false),
                Control::RouteLoop => self.player.follow(nav, &stage.player.route, metres, 0.0, true),
                _ => {}
            },
        }

        let player = &mut self.player;
        player.stride = player.pose.position - from;
        player.thrown_at = input.throw;
        let travel =
            if keys == (0, 0) { player.stride } else { Vec2::new(keys.0.signum().into(), keys.1.signum().into()) };
        if travel != Vec2::ZERO {
            player.turn_toward(travel, self.tuning.turn_share_a_tick);
        } else if input.steer == Steer::Auto && !stage.player.control.is_bot() {
            player.pose.heading = math::turned(player.pose.heading, rules.spin * dt);
        }
        if let Some(point) = input.aim {
            player.aim = math::heading_of(point - player.pose.position);
        }
        input.fire && rules.armed != 0.0
    }

    pub(super) fn move_chasers(&mut self) {
        let (setup, nav, round, dt) = (&*self.setup, &**self.setup.nav, &self.tuning.round, self.dt);
        let tunings = self.tuning.chasers.as_raw_slice();
        fours::work_out(
            (self.chasers.as_raw_slice_mut(), tunings),
            #[inline(always)]
            |chaser, own| if chaser.is_down { None } else { chaser.body.urge(nav, own, chaser.top_speed(own), dt) },
            steered,
            |chaser, _, velocity| chaser.body.agent.velocity = velocity.into(),
        );
        let are_solid = round.avoidance != 0.0;
        if are_solid {
            Crowd::of(&self.chasers, setup, round.chaser_radius, self.tick, dt).travel(&mut self.chasers, dt);
        }
        fours::work_out(
            (self.chasers.as_raw_slice_mut(), tunings),
            #[inline(always)]
            |Chaser { body, is_down, .. }, _| {
                if !(*is_down || are_solid) {
                    body.travel(nav, dt);
                }
                body.wanted_facing().filter(|_| !*is_down).map(Vec2::into)
            },
            math::rough_headings,
            |chaser, own, [heading]| chaser.body.turn_to(heading, &own.motor, dt),
        );
    }

    /// The step that a chaser would take next by itself, at `velocity`, which is left as that step would leave it.
    pub fn next_stride(&self, id: ChaserId, velocity: &mut Vec2, dt: f32) -> Vec2 {
        let (chaser, tuning, nav) = (&self.chasers[id], &self.tuning.chasers[id], &**self.setup.nav);
        let mut body = chaser.body.clone();
        body.agent.velocity = *velocity;
        if let Some(urge) = body.urge(nav, tuning, chaser.top_speed(tuning), dt) {
            body.agent.velocity = fours::singly(urge, steered).into();
        }
        body.travel(nav, dt);
        *velocity = body.agent.velocity;
        body.stride
    }

    pub(super) fn find_touches(&mut self) {
        let (player, stride, round) = (self.player.pose.position, self.player.stride, &self.tuning.round);
        let touch = self.tuning.player.radius + round.chaser_radius;
        for (index, chaser) in self.chasers.iter_mut_enumerated().filter(|(_, chaser)| !chaser.is_down) {
            let offset = chaser.position() - player;
            let closing = chaser.body.stride - stride;
            let is_near = offset.abs().max_element() <= touch + closing.abs().max_element();
            // Swept, since at a low tick rate the two can pass right through each other.
            let touches = is_near && math::distance_to_segment(Vec2::ZERO, offset - closing, offset) <= touch && {
                let earlier = 1.0 - math::share_along(Vec2::ZERO, offset - closing, offset);
                !Barriers::of(&self.setup.stage.grid, self.touches_pass_walls)
                    .lie_between(chaser.position() - chaser.body.stride * earlier, player - stride * earlier)
            };
            if touches && !chaser.is_touching {
                self.events.push(Event::Touch { chaser: index });
            }
            if touches && round.catch != 0.0 && !self.setup.machines[index].preset.harmless_touch {
                self.outcome.get_or_insert(Outcome::Caught { chaser: index });
            }
            chaser.is_touching = touches;
        }
    }
}
