//! A give-up time that does not end a chase.
//!
//! A chase is begun in each way that one can be: by noticing the player, and by a hit, a shout or a noise. Then the
//! player is held far away. A chase that never ends is a fault if an ordinary one ends after a time, or if the rules
//! have a way back to calm that waits only on a clock.

use super::held::{BrainState, DT, HeldTick, Hold};
use super::study::Study;
use crate::analysis::cause::Cause;
use crate::analysis::explain::{Moment, slot_words, switch_words};
use crate::analysis::finding::{Finding, Severity};
use crate::rules::brain::Scope;
use crate::rules::condition::Slot;
use crate::rules::sense::{Shape, Topic};
use crate::rules::step::{Step, flattened};
use crate::rules::{Sense, Senses, Setting, Target};
use crate::support::unit::Unit;
use crate::support::words::{capitalised, rounded};

/// In seconds. One that gives up sooner goes by distance, and may well be meant to stay angry once it is hit.
const LEAST_PATIENCE: f32 = 0.5;
const MOST_CHANGES: usize = 24;

fn is_after_player(tick: &HeldTick) -> bool {
    tick.after.conduct.place == Some(Target::Player)
        && tick.after.conduct.locomotion().is_some()
        && tick.effects.sets_out
}

impl Study<'_> {
    /// The seconds until it last goes after a player who has gone, or `None` if it never leaves off.
    fn patience(&self, gone: Senses, brain_state: BrainState) -> Option<f32> {
        let ticks = self.model.hold(gone, brain_state, MOST_CHANGES);
        let last = ticks.iter().rposition(is_after_player);
        ticks.get(last.map_or(0, |last| last + 1)).map(|tick| tick.index as f32 * DT)
    }

    /// Its mind in a chase that began by its noticing the player.
    fn ordinary_chase(&self, gone: Senses, calm: BrainState) -> Option<BrainState> {
        for metres in [4.0, 2.0, 1.0] {
            let mut near = self.model.machine.senses_with_player(gone, true);
            for sense in Sense::ALL {
                if sense.topic() == Topic::Sound {
                    near[sense] = 0.0;
                } else if sense.shape().is_range() {
                    near[sense] = metres;
                }
            }
            if let Some(tick) = self.model.hold(near, calm, MOST_CHANGES).into_iter().find(is_after_player) {
                return Some(tick.after);
            }
        }
        None
    }

    /// How things stand in the end, once the player has gone.
    fn last_moment(&self, gone: Senses, brain_state: BrainState) -> Option<Moment<'_>> {
        let last = self.model.hold(gone, brain_state, MOST_CHANGES).pop()?;
        Some(Moment::new(self.model.machine, self.model.values, gone.held_for(1, DT), last.before.memory, DT))
    }

    pub(super) fn unheeded_timer(&self) -> Option<Finding> {
        let (model, machine) = (self.model, self.model.machine);
        let mut gone = machine.senses_with_player(self.space.place(&self.space.deserted()).ok()?, false);
        gone[Sense::Health] = machine.setting(Setting::FullHealth).value(model.values);
        let calm = Hold::new(model, gone, model.start(&gone)).tick().after;
        let chase = self.ordinary_chase(gone, calm);
        let mut endless = Vec::new();
        for &event in machine.senses.iter().filter(|sense| matches!(sense.topic(), Topic::Event | Topic::Sound)) {
            let mut provoking = gone;
            provoking[event] = 1.0;
            for brain_state in [Some(calm), chase].into_iter().flatten() {
                let provoked = Hold::new(model, provoking, brain_state).tick().after;
                if self.patience(gone, provoked).is_none() {
                    endless.push((event, provoked));
                }
            }
        }
        match chase.map(|chase| (chase, self.patience(gone, chase))) {
            Some((chase, None)) => self.idle_clock(gone, chase, calm),
            Some((chase, Some(patience))) if patience >= LEAST_PATIENCE => {
                self.unlike_others(gone, *endless.first()?, chase, patience)
            }
            _ => self.idle_clock(gone, endless.first()?.1, calm),
        }
    }

    /// For a chase that never ends: a way back to calm that waits on a clock, and on nothing outside the chaser.
    fn idle_clock(&self, gone: Senses, chase: BrainState, calm: BrainState) -> Option<Finding> {
        let machine = self.model.machine;
        let memory = self.model.hold(gone, chase, MOST_CHANGES).pop()?.after.memory;
        let scope = Scope::new(machine, self.model.values, &gone, &memory);
        let is_clock = |slot: &Slot| match slot {
            Slot::Number(number) => machine.numbers[*number].unit == Unit::Seconds,
            _ => slot.shape() == Shape::Clock,
        };
        let is_own = |slot: &Slot| is_clock(slot) || matches!(slot, Slot::Flag(_) | Slot::InState(_));
        for (id, edge) in machine.edges.iter_enumerated() {
            if edge.from != memory.state || edge.to != calm.memory.state {
                continue;
            }
            let left = edge.when.given(&mut |test| (!test.slots().iter().any(is_own)).then(|| test.holds(&scope)));
            let Some(clock) = left.slots().into_iter().find(is_clock) else { continue };
            let story = format!(
                "It follows for ever once the player has gone. {} should end the chase by {}, and that time is never \
                 up. See that it runs during the chase, and that only noticing the player starts it afresh.",
                capitalised(&switch_words(machine, id)),
                slot_words(machine, clock, true),
            );
            return Some(Finding::new(Cause::Unheeded, Severity::Warning, story));
        }
        // A switch to calm that can be reached only when it is calm already has no edge at all.
        let is_idle_switch = |step: &Step| match step {
            Step::Enter(way) => way.to == calm.memory.state && way.edges.iter().all(Option::is_none),
            _ => false,
        };
        for step in &flattened(&machine.tick) {
            let Step::If(branches) = step else { continue };
            let Some(branch) = branches.iter().find(|branch| branch.then.iter().any(is_idle_switch)) else { continue };
            let Some(clock) = branch.when.slots().into_iter().find(is_clock) else { continue };
            let story = format!(
                "It follows for ever once the player has gone. The chase should end by {}, and that is looked at only \
                 {}. Run it down and test it during the chase.",
                slot_words(machine, clock, true),
                machine.in_state_words(calm.memory.state),
            );
            return Some(Finding::new(Cause::Unheeded, Severity::Warning, story));
        }
        None
    }

    /// For a chase that an event makes endless, where an ordinary one ends after `patience` seconds.
    fn unlike_others(
        &self,
        gone: Senses,
        (event, provoked): (Sense, BrainState),
        chase: BrainState,
        patience: f32,
    ) -> Option<Finding> {
        let why = self.last_moment(gone, provoked)?.differences(&self.last_moment(gone, chase)?);
        let story = format!(
            "It gives up about {} s after losing the player, but not once {}: then it follows for ever{}{why}. \
                 Let that time end this chase too.",
            rounded(patience, 0),
            event.fact(true, ""),
            if why.is_empty() { "" } else { ", because " },
        );
        Some(Finding::new(Cause::Unheeded, Severity::Warning, story))
    }
}
