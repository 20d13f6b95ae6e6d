//! What chasers are told before they decide: noises, shouts, their allies, and how visible the player is.
//!
//! It needs only poses, so that a replay can do it too for whatever its trace leaves out.

use super::body::News;
use super::chaser::Chaser;
use super::pose::Pose;
use super::setup::{Setup, Tuning};
use super::stealth::{Noise, Stance};
use super::surroundings::Surroundings;
use crate::rules::sense::DICE_SIDES;
use crate::rules::{Part, Setting};
use crate::world::stage::{Cell, ChaserId};
use glam::Vec2;
use index_vec::IndexVec;

pub struct Briefing<'a> {
    pub setup: &'a Setup,
    pub tuning: &'a Tuning,
    pub player: Pose,
    pub stance: Stance,
    /// Those of this tick. The loudest to a chaser is the one that it places.
    pub noises: Vec<Noise>,
    pub dt: f32,
}

impl Briefing<'_> {
    pub fn give(&self, chasers: &mut IndexVec<ChaserId, Chaser>, is_first: bool) {
        let Self { setup, tuning, player, stance, dt, .. } = *self;
        let visibility = stance.visibility(&tuning.player, &setup.stage.zones, player.position);
        let mut shouts = Vec::new();
        for (id, chaser) in chasers.iter_mut_enumerated() {
            if let Some(place) = chaser.body.orders.shout {
                (chaser.body.shouted, chaser.body.reached) = (Some(0.0), Vec::new());
                let range = Surroundings::of(setup, tuning, player, id).setting(Setting::ShoutRange);
                shouts.push((id, chaser.body.agent.position, range, place));
            }
        }
        for id in chasers.indices() {
            if !setup.machines[id].is_briefed || chasers[id].is_down {
                continue;
            }
            let (around, at) = (Surroundings::of(setup, tuning, player, id), chasers[id].position());
            let mut alarm = None;
            for &(shouter, from, range, place) in &shouts {
                if shouter != id && from.distance(at) <= range {
                    alarm = Some(place);
                    chasers[shouter].body.reached.push(at);
                }
            }
            let ally = around.machine.names_ally.then(|| nearest_ally(chasers, id)).flatten();
            let noise = loudest_noise(&self.noises, &around, at);
            let Chaser { body, damage_taken, .. } = &mut chasers[id];
            if !is_first {
                body.pass_time(&around, dt);
            }
            if around.machine.reads_luck {
                body.dice = body.random.below(DICE_SIDES as usize) as f32;
            }
            (body.noise, body.alarm) = (noise.unwrap_or(body.noise), alarm.unwrap_or(body.alarm));
            body.news = News {
                dt,
                visibility,
                is_player_crouching: stance == Stance::Crouching,
                has_heard: noise.is_some(),
                is_alerted: alarm.is_some(),
                health: (full_health(&around, tuning) - *damage_taken).max(0.0),
                ally,
            };
        }
    }
}

#[inline]
pub fn loudest_noise(noises: &[Noise], around: &Surroundings<'_>, at: Vec2) -> Option<Vec2> {
    let mut loudest: Option<(f32, Vec2)> = None;
    for noise in noises {
        let (distance, mut reach) = (at.distance(noise.at), around.setting(Setting::HearingRange) * noise.loudness);
        if distance > reach {
            continue;
        }
        // One noise that would be heard through a wall too needs no ray.
        let is_sure = noises.len() == 1 && distance < reach * around.setting(Setting::Muffle).min(1.0);
        if !is_sure && around.stage.grid.separates(at, noise.at, |cell| cell == Cell::Wall) {
            reach *= around.setting(Setting::Muffle).min(1.0);
        }
        if distance <= reach && reach > 0.0 && loudest.is_none_or(|(margin, _)| reach - distance > margin) {
            loudest = Some((reach - distance, noise.at));
        }
    }
    loudest.map(|(_, place)| place)
}

/// Its preset's, if that gives one, or else the round's.
pub fn full_health(around: &Surroundings<'_>, tuning: &Tuning) -> f32 {
    if around.machine.preset.has(Part::Vitals) {
        around.setting(Setting::FullHealth)
    } else {
        tuning.round.chaser_health
    }
}

fn nearest_ally(chasers: &IndexVec<ChaserId, Chaser>, own: ChaserId) -> Option<Vec2> {
    let at = chasers[own].position();
    let others = chasers.iter_enumerated().filter(|(id, other)| *id != own && !other.is_down);
    others.map(|(_, other)| other.position()).min_by(|a, b| at.distance_squared(*a).total_cmp(&at.distance_squared(*b)))
}
