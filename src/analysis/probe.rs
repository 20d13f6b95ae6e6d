//! A made-up player, who stands or backs away.

use crate::support::words::rounded;
use crate::world::stage::{Control, Stage};
use glam::Vec2;

const SECONDS: f32 = 45.0;

/// How to play a made-up run again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Probe {
    pub player: Vec2,
    pub backs_away: bool,
    /// A tick rate and a path delay, in place of the stage's own.
    pub conditions: Option<(f32, f32)>,
}

impl Probe {
    /// `stage` with this probe's player. The chasers stay as they are.
    pub fn applied_to(&self, stage: &Stage) -> Stage {
        let mut stage = stage.clone();
        stage.player.at = self.player;
        stage.player.control = Control::Idle;
        stage.player.rules.spin = 0.0;
        stage.round.seconds = SECONDS;
        stage.round.most_sheep = 0.0;
        stage.round.catch = 1.0;
        stage.goals.clear();
        if let Some(chaser) = stage.chasers.first().filter(|_| self.backs_away) {
            let (low, high) = stage.grid.bounds();
            stage.player.route =
                vec![(self.player + (self.player - chaser.at).normalize_or_zero() * 15.0).clamp(low, high)];
            stage.player.control = Control::Route;
        }
        if let Some((tick_rate, path_delay)) = self.conditions {
            stage.round.tick_rate = tick_rate;
            for chaser in &mut stage.chasers {
                chaser.set.insert("path_delay".to_owned(), path_delay);
            }
        }
        stage
    }

    pub fn describe(&self) -> String {
        let x = rounded(self.player.x, 1);
        let z = rounded(self.player.y, 1);
        let how = if self.backs_away { "backing away from" } else { "standing at" };
        let conditions = self
            .conditions
            .map(|(rate, delay)| format!(", at {rate} Hz with a path delay of {delay} ticks"))
            .unwrap_or_default();
        format!("With the player {how} ({x}, {z}){conditions}")
    }
}
