//! Flicker inside one state, in a run: a destination, a speed or standing still that keeps being undone.
//!
//! After a few round trips between two gaits, the brain is run on with its senses held. If it still wavers, two rules
//! undo each other. Otherwise the last two decisions are compared, to find the threshold that movement keeps crossing.

use super::between_states::TWITCH_SECONDS;
use crate::analysis::cause::Cause;
use crate::analysis::explain::Moment;
use crate::analysis::finding::{Finding, Severity};
use crate::analysis::measures::{Cycles, Fight, Laps, Provocation, SPOT, Sighting};
use crate::analysis::verify::conduct::Conduct;
use crate::analysis::verify::flickers::{inside_words, wavering};
use crate::analysis::verify::held::{BrainState, Model};
use crate::analysis::verify::lap::{FAST_SECONDS, faulty_laps};
use crate::rules::brain::Memory;
use crate::rules::sense::Topic;
use crate::rules::{Senses, Target};
use crate::support::words::{number, rounded};
use crate::world::sim::{Chaser, World};
use crate::world::stage::ChaserId;

/// In each, one change must undo the other.
const ROUND_TRIPS: usize = 4;

/// Where it is told to go, unless it stands, and any speed that a rule has set, in tenths of a metre a second.
type Locomotion = Option<(Target, Option<i32>)>;

#[derive(Clone, Debug, Default)]
pub struct LocomotionWatch {
    locomotion: Locomotion,
    /// Within one state, by what each gait means.
    changes: Cycles<Locomotion>,
    /// What the decision of the last change saw. Boxed, since most chasers never change gait within a state.
    last: Option<Box<(Senses, Memory)>>,
}

#[inline]
fn locomotion_of(chaser: &Chaser) -> Locomotion {
    let body = &chaser.body;
    let speed = body.speed_override.map(|speed| (speed * 10.0) as i32);
    let is_going = !body.agent.is_halted && speed != Some(0) && body.destination().is_some();
    body.target.filter(|_| is_going).map(|target| (target, speed))
}

impl LocomotionWatch {
    #[inline]
    pub fn on_tick(&mut self, world: &World, index: ChaserId, walked: f32, fight: &Fight) -> Option<Finding> {
        let locomotion = locomotion_of(&world.chasers[index]);
        if locomotion == self.locomotion { None } else { self.on_change(world, index, locomotion, walked, fight) }
    }

    #[inline(never)]
    fn on_change(
        &mut self,
        world: &World,
        index: ChaserId,
        locomotion: Locomotion,
        walked: f32,
        fight: &Fight,
    ) -> Option<Finding> {
        let chaser = &world.chasers[index];
        let earlier = std::mem::replace(&mut self.locomotion, locomotion);
        let meaning = |locomotion: Locomotion| locomotion.map(|(target, speed)| (target.meaning(), speed));
        let has_switched = !chaser.switches.is_empty() || chaser.memory.time_in_state < 1.5 * world.dt;
        let has_reason = has_switched || chaser.measured.has_event() || chaser.body.is_held_back();
        if has_reason || is_same_place(world, index, earlier, locomotion) {
            self.changes.clear();
            return None;
        }
        if meaning(locomotion) == meaning(earlier) {
            return None;
        }
        let now = Sighting::of(world, index, walked);
        let is_late = self.changes.back(0).is_some_and(|last| now.time - last.seen.time >= TWITCH_SECONDS);
        if is_late {
            self.changes.clear();
        }
        self.changes.add(meaning(locomotion), now, false);
        let last = self.last.replace(Box::new((world.senses(index), chaser.remembered)))?;
        let laps = self.changes.laps(ROUND_TRIPS).filter(|laps| laps.length == 2 * ROUND_TRIPS)?;
        // Stopping for each blow is the rhythm of a fight.
        let is_paced_by_blows = laps.period() >= f64::from(FAST_SECONDS)
            && fight.last_blow.is_some_and(|blow| now.time - blow.time <= laps.period() + 0.1);
        let mut finding = in_rules(world, index, &laps);
        if finding.is_none() && !is_paced_by_blows {
            finding = by_movement(world, index, *last, &laps);
        }
        let state = world.setup.machines[index].state_words(chaser.memory.state);
        let finding = finding.map(|finding| finding.about(state).seen(laps.first));
        self.changes.clear();
        self.changes.add(meaning(locomotion), now, false);
        finding
    }
}

/// Whether only the name of its destination has changed, as when it goes on to where it has just noted the player.
fn is_same_place(world: &World, index: ChaserId, earlier: Locomotion, now: Locomotion) -> bool {
    let (Some((old_target, old_speed)), Some((target, speed))) = (earlier, now) else { return false };
    let place_of = |target: Target| world.chasers[index].body.point_of(target, &world.surroundings(index));
    old_speed == speed
        && old_target.meaning() != target.meaning()
        && place_of(old_target).distance(place_of(target)) < SPOT
}

/// It would go on wavering with its senses as they are.
fn in_rules(world: &World, index: ChaserId, laps: &Laps<'_, Locomotion>) -> Option<Finding> {
    let (chaser, machine) = (&world.chasers[index], &*world.setup.machines[index]);
    let period = laps.period() as f32;
    let senses = world.senses(index);
    let model = Model::new(machine, &world.tuning.chasers[index].values, world.dt);
    let conduct = Conduct::of(chaser.body.target, chaser.body.agent.is_halted);
    let ticks = model.hold(senses, BrainState { memory: chaser.memory, conduct }, 24);
    let lap = faulty_laps(&model, &ticks).into_iter().find(|lap| {
        lap.cause == Cause::Wavers
            && period < 1.5 * lap.period + 2.0 * world.dt
            && !ticks[lap.last.clone()].iter().any(|tick| tick.effects.moves_on)
    })?;
    let inside = inside_words(machine, chaser.memory.state);
    let (story, _) = wavering(&model, &senses, &ticks[lap.last.clone()]);
    let message = format!("{inside}, two rules undo each other, so {}. {story}", lap.effect(&model));
    Some(Finding::new(lap.cause, lap.severity, message))
}

/// Its own step or the player's keeps crossing a threshold. The senses and the memory are those of the change before.
fn by_movement(
    world: &World,
    index: ChaserId,
    (senses, memory): (Senses, Memory),
    laps: &Laps<'_, Locomotion>,
) -> Option<Finding> {
    let (chaser, machine) = (&world.chasers[index], &*world.setup.machines[index]);
    let period = laps.period() as f32;
    let before = Moment::new(machine, &world.tuning.chasers[index].values, senses, memory, world.dt);
    let (story, rules) = before.contrast(&Moment::of(world, index));

    let slots: Vec<_> = rules.iter().flat_map(|rule| machine.slots_within(rule)).collect();
    let reads_range = slots.iter().any(|slot| slot.shape().is_range());
    let reads_place = slots.iter().any(|slot| matches!(slot.topic(), Some(Topic::Player | Topic::Leash)));
    let reads_pace = slots.iter().any(|slot| slot.topic() == Some(Topic::Pace));
    let is_on_range = reads_range && (!reads_pace || period < FAST_SECONDS / 2.0) && laps.are_at_one_range();
    let is_on_place = reads_place && !reads_pace && period < FAST_SECONDS;

    let inside = inside_words(machine, chaser.memory.state);
    let opening = format!("{inside}, it changes its mind every {} s", number(period));
    match laps.provocation() {
        Provocation::Stood if is_on_range || is_on_place => {
            let message = format!("{opening} while the player does nothing: its own step undoes the rule. {story}");
            Some(Finding::new(Cause::OwnStep, Severity::Error, message))
        }
        Provocation::WentOneWay if is_on_range => {
            let range = rounded(laps.now.range(), 1);
            let message = format!("{opening}, at {range} m with no margin, while the player moves steadily. {story}");
            Some(Finding::new(Cause::Twitch, Severity::Error, message))
        }
        _ => None,
    }
}
