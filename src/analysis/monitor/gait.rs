//! Flicker inside one state, in a run: a destination, a speed or standing still that keeps being undone.

use super::cycles::TWITCH_SECONDS;
use super::trail::{Mark, are_at_one_range};
use crate::analysis::cause::Cause;
use crate::analysis::explain::Moment;
use crate::analysis::finding::{Finding, Severity};
use crate::analysis::verify::conduct::Conduct;
use crate::analysis::verify::flickers::wavering;
use crate::analysis::verify::held::{Mind, Model};
use crate::analysis::verify::lap::{FAST_SECONDS, faulty_laps};
use crate::rules::brain::Memory;
use crate::rules::sense::Topic;
use crate::rules::{Senses, Target};
use crate::support::words::{number, rounded};
use crate::world::sim::{Chaser, World};
use crate::world::stage::ChaserId;

/// Changes that must each undo the last: four round trips.
const UNDOINGS: usize = 8;

/// Where it is told to go, unless it stands, and any speed that a rule has set, in tenths of a metre a second.
type Gait = Option<(Target, Option<i32>)>;

#[derive(Clone, Debug, Default)]
pub(super) struct GaitWatch {
    gait: Gait,
    /// Boxed, since most chasers never change gait within a state.
    spell: Option<Box<Spell>>,
}

#[derive(Clone, Debug)]
struct Spell {
    /// What the last change ended, and what that decision saw.
    earlier: Gait,
    senses: Senses,
    memory: Memory,
    marks: Vec<Mark>,
}

#[inline]
fn gait_of(chaser: &Chaser) -> Gait {
    let body = &chaser.body;
    let speed = body.own_speed.map(|speed| (speed * 10.0) as i32);
    let is_going = !body.agent.is_halted && speed != Some(0) && body.destination().is_some();
    body.target.filter(|_| is_going).map(|target| (target, speed))
}

impl GaitWatch {
    #[inline]
    pub fn on_tick(&mut self, world: &World, index: ChaserId, walked: f32) -> Option<Finding> {
        let gait = gait_of(&world.chasers[index]);
        if gait == self.gait { None } else { self.on_change(world, index, gait, walked) }
    }

    #[inline(never)]
    fn on_change(&mut self, world: &World, index: ChaserId, gait: Gait, walked: f32) -> Option<Finding> {
        let (chaser, earlier) = (&world.chasers[index], std::mem::replace(&mut self.gait, gait));
        let meaning = |gait: Gait| gait.map(|(target, speed)| (target.meaning(), speed));
        if !chaser.switches.is_empty() || chaser.senses.has_event() || chaser.memory.time_in_state < 1.5 * world.dt {
            self.spell = None;
            return None;
        } else if meaning(gait) == meaning(earlier) {
            return None;
        }
        let now = Mark::now(world, index, walked);
        let last = self.spell.take().filter(|spell| {
            let is_soon = spell.marks.last().is_some_and(|mark| now.time - mark.time < TWITCH_SECONDS);
            is_soon && meaning(spell.earlier) == meaning(gait)
        });
        let mut marks = last.as_ref().map_or(Vec::new(), |spell| spell.marks.clone());
        marks.push(now);
        let finding = last
            .filter(|_| marks.len() > UNDOINGS)
            .and_then(|spell| diagnose(world, index, &spell, &std::mem::take(&mut marks)));
        marks.extend(marks.is_empty().then_some(now));
        self.spell = Some(Box::new(Spell { earlier, senses: chaser.senses, memory: chaser.remembered, marks }));
        finding
    }
}

fn diagnose(world: &World, index: ChaserId, spell: &Spell, marks: &[Mark]) -> Option<Finding> {
    let (chaser, machine) = (&world.chasers[index], &*world.setup.machines[index]);
    let (first, now, state) = (marks[0], marks[marks.len() - 1], machine.state_name(chaser.memory.state));
    let period = (now.time - first.time) as f32 * 2.0 / (marks.len() - 1) as f32;
    let model = Model::new(machine, &world.tuning.chasers[index].values, world.dt);
    let conduct = Conduct::of(chaser.body.target, chaser.body.agent.is_halted);
    let ticks = model.hold(chaser.senses, Mind { memory: chaser.memory, conduct }, 24);
    let held = faulty_laps(&model, &ticks).into_iter().find(|lap| {
        lap.cause == Cause::Wavers
            && period < 1.5 * lap.period + 2.0 * world.dt
            && !ticks[lap.last.clone()].iter().any(|tick| tick.deeds.moves_on)
    });
    let (cause, severity, message) = if let Some(lap) = held {
        let (story, _) = wavering(&model, &chaser.senses, &ticks[lap.last.clone()]);
        (
            lap.cause,
            lap.severity,
            format!("Inside {state}, two rules undo each other, so {}. {story}", lap.effect(&model)),
        )
    } else {
        let before = Moment::new(machine, model.values, spell.senses, spell.memory, world.dt);
        let (story, rules) = before.contrast(&Moment::of(world, index));
        let slots: Vec<_> = rules.iter().flat_map(|rule| machine.slots_within(rule)).collect();
        let is_on_range = slots.iter().any(|slot| slot.shape().is_range())
            && slots.iter().all(|slot| slot.topic() != Some(Topic::Pace) || period < FAST_SECONDS / 2.0)
            && are_at_one_range(marks.iter().copied());
        let is_on_place = period < FAST_SECONDS
            && slots.iter().any(|slot| matches!(slot.topic(), Some(Topic::Player | Topic::Leash)))
            && slots.iter().all(|slot| slot.topic() != Some(Topic::Pace));
        let opening = format!("Inside {state}, it changes its mind every {} s", number(period));
        match () {
            () if (is_on_range || is_on_place) && now.is_still_since(&first) => (
                Cause::Jitter,
                Severity::Error,
                format!("{opening} while the player does nothing: its own step undoes the rule. {story}"),
            ),
            () if is_on_range && now.is_steady_since(&first) => {
                let range = rounded(now.range(), 1);
                (
                    Cause::Twitch,
                    Severity::Error,
                    format!("{opening}, at {range} m with no margin, while the player moves steadily. {story}"),
                )
            }
            () => return None,
        }
    };
    Some(Finding { first: first.first(), at: Some(first.at), ..Finding::new(cause, severity, message).about(state) })
}
