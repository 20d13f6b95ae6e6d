//! Flicker, found from labels and places alone, so that it needs no rules: a logged trace or a real game will do.

use super::cause::Cause;
use super::finding::{Finding, Severity};
use crate::support::words::{listed, tenths};
use glam::Vec2;
use std::sync::Arc;

/// In seconds. A state that is held no longer than this is gone before a player can read it.
const BRIEF: f64 = 0.35;
/// Three times there and back is no accident.
const LEAST_SWITCHES: usize = 6;
/// A quick run through more states than this is a sequence, such as the frames of a blow.
const MOST_STATES: usize = 3;
const MOST_SPELLS: usize = 1000;

#[derive(Clone, Copy, Debug)]
pub struct Moment {
    pub tick: u32,
    pub time: f64,
    pub player: Vec2,
    /// The enemy's.
    pub place: Vec2,
}

/// Switches that follow hard on one another.
#[derive(Clone, Debug)]
pub struct Spell {
    pub first: Moment,
    last: Moment,
    states: Vec<Arc<str>>,
    switches: usize,
    /// Those for which the player had not moved since the one before.
    unprovoked: usize,
    /// The player's distances.
    pub nearest: f32,
    pub farthest: f32,
}

/// Is shown one enemy's state on every tick.
#[derive(Clone, Debug, Default)]
pub struct Switches {
    pub count: usize,
    state: Option<Arc<str>>,
    spells: Vec<Spell>,
}

impl Switches {
    pub fn see(&mut self, now: Moment, state: &Arc<str>) {
        let Some(old) = self.state.replace(state.clone()).filter(|old| old != state) else { return };
        self.count += 1;
        let gap = now.player.distance(now.place);
        if let Some(spell) = self.spells.last_mut().filter(|spell| now.time - spell.last.time <= BRIEF) {
            spell.switches += 1;
            spell.unprovoked += usize::from(now.player.distance(spell.last.player) < 1e-3);
            (spell.nearest, spell.farthest, spell.last) = (spell.nearest.min(gap), spell.farthest.max(gap), now);
            if spell.states.len() <= MOST_STATES && !spell.states.contains(state) {
                spell.states.push(state.clone());
            }
            return;
        }
        let is_full = self.spells.len() >= MOST_SPELLS;
        self.spells.pop_if(|spell| is_full || !spell.is_flicker());
        let states = vec![old, state.clone()];
        self.spells.push(Spell {
            first: now,
            last: now,
            states,
            switches: 1,
            unprovoked: 0,
            nearest: gap,
            farthest: gap,
        });
    }

    pub fn spells(&self) -> impl Iterator<Item = &Spell> {
        self.spells.iter().filter(|spell| spell.is_flicker())
    }

    /// About the worst spell.
    pub fn finding(&self) -> Option<Finding> {
        let mut worst = self.spells().max_by_key(|spell| spell.rank())?.clone();
        self.spells().for_each(|spell| worst.widen_to(spell));
        Some(Finding { count: self.spells().count(), ..worst.finding() })
    }
}

impl Spell {
    fn is_flicker(&self) -> bool {
        self.switches >= LEAST_SWITCHES && self.states.len() <= MOST_STATES
    }

    /// The worse it is, the higher.
    pub fn rank(&self) -> (usize, usize) {
        (self.unprovoked, self.switches)
    }

    /// Takes in the distances of another spell among the same states.
    pub fn widen_to(&mut self, other: &Self) {
        if other.states.iter().all(|state| self.states.contains(state)) {
            (self.nearest, self.farthest) = (self.nearest.min(other.nearest), self.farthest.max(other.farthest));
        }
    }

    /// It is an error if it goes on while the player stands still.
    pub fn finding(&self) -> Finding {
        let (cause, severity, player) = match self.unprovoked >= LEAST_SWITCHES {
            true => (Cause::BothHold, Severity::Error, "even when the player stands still"),
            false => (Cause::Chatter, Severity::Warning, "as the player moves"),
        };
        let (nearest, farthest) = (tenths(self.nearest), tenths(self.farthest));
        let message = format!(
            "It switches between {} {} times in {} s, {player}. That happens {} m from the player.",
            listed(self.states.iter().map(|state| format!("\"{state}\"")).collect()),
            self.switches,
            tenths((self.last.time - self.first.time) as f32),
            if nearest == farthest { nearest } else { format!("from {nearest} to {farthest}") },
        );
        let finding = Finding::new(cause, severity, message);
        Finding { first: Some((self.first.tick, self.first.time)), at: Some(self.first.place), ..finding }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn judged(player_speed: f32, state: impl Fn(u32) -> &'static str) -> Option<Severity> {
        let mut switches = Switches::default();
        for tick in 0..600 {
            let time = f64::from(tick) / 60.0;
            let player = Vec2::X * (5.0 + player_speed * time as f32);
            switches.see(Moment { tick, time, player, place: Vec2::ZERO }, &state(tick).into());
        }
        switches.finding().map(|finding| finding.severity)
    }

    #[test]
    fn only_a_quick_back_and_forth_is_flicker() {
        let flips = |tick| if tick % 2 == 0 { "doze" } else { "hunt" };
        assert_eq!(judged(0.0, flips), Some(Severity::Error));
        assert_eq!(judged(1.0, flips), Some(Severity::Warning));
        assert_eq!(judged(0.0, |tick| if tick % 60 == 0 { "swoop" } else { "bite" }), None);
        assert_eq!(judged(0.0, |tick| ["aim", "raise", "swing", "lower"][tick as usize / 10 % 4]), None);
    }
}
