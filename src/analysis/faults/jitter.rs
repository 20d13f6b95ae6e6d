//! Movement that looks broken: shaking on the spot, going round and round, and a flicker of facing or of place.
//!
//! Shaking and flicker are many reversals of step or of turn in a short time, while the player stands. Going round is
//! three whole turns on one patch of ground, with one aim or none.

use crate::analysis::cause::Cause;
use crate::analysis::explain::target_words;
use crate::analysis::finding::{Finding, Severity};
use crate::analysis::measures::{Cycles, Laps, Motion, Provocation, Reversal, SPOT, Sighting};
use crate::rules::effect::Kind;
use crate::rules::function::Function;
use crate::rules::step::Step;
use crate::rules::{Machine, Target};
use crate::support::words::{number, rounded};
use crate::world::sim::{Body, Chaser, World};
use crate::world::stage::ChaserId;
use glam::Vec2;

/// So many reversals in so many seconds are too many to be meant.
const REVERSALS: usize = 16;
const SECONDS: f64 = 4.0;
/// Three laps, all within so many metres.
const DEGREES: f32 = 3.0 * 360.0;
const CIRCLE_METRES: f32 = 6.0;
/// For one that steers toward something, a wider circle is no design either.
const STEERED_CIRCLE_METRES: f32 = 16.0;
/// No spinning attack lasts so many seconds, and nobody looks round in so few.
const WHIRL_SECONDS: f64 = 6.0;
const SLOWEST_WHIRL: f32 = 2.5;
/// In metres. Nearer to the player than this, it is an engine's physics that decides how it moves.
const CONTACT: f32 = 0.8;

#[derive(Clone, Debug, Default)]
pub struct JitterWatch {
    /// When it last jumped to a place.
    leapt: Option<f64>,
    circling: Option<Circling>,
}

/// A stretch in which it has had one aim and kept to one patch of ground.
#[derive(Clone, Copy, Debug)]
struct Circling {
    since: Sighting,
    errand: Errand,
}

/// What gives it reason to turn, if it changes.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Errand {
    aim: Option<Vec2>,
    waypoint: usize,
    /// How many it has struck.
    blows: usize,
}

impl Circling {
    fn goes_on(&self, now: Sighting, errand: Errand, machine: &Machine) -> bool {
        let steers = || machine.gauges().iter().any(|gauge| gauge.function == Function::TurnTo);
        let metres = self.since.at.distance(now.at);
        errand == self.errand
            && self.since.walked == now.walked
            && (metres < CIRCLE_METRES || metres < STEERED_CIRCLE_METRES && steers())
            && now.range() >= CONTACT / 2.0
    }
}

/// Such a script works its velocity out from where the move has left it, and its copy from where it stood before. So
/// the copy overshoots a place that the real one brakes for exactly. Only a shake at full pace is the script's own.
fn moves_before_deciding(machine: &Machine) -> bool {
    let is_move = |step: &Step| matches!(step, Step::Act(action) if action.kind() == Kind::Steers);
    let first_move = machine.tick.iter().position(is_move);
    machine.is_from_script()
        && first_move.is_some_and(|first| machine.tick[first..].iter().any(|step| matches!(step, Step::If(_))))
}

/// How an engine's agent overshoots is only roughly known here, so that is no error. A script's own steps are exact.
fn is_moved_by_agent(body: &Body) -> bool {
    body.agent.destination().is_some() && body.agent.velocity != Vec2::ZERO
}

/// The latest reversals, if they are too many and the player has stood through them all.
fn too_many(reversals: &Cycles<()>) -> Option<Laps<'_, ()>> {
    reversals.laps(REVERSALS).filter(|laps| laps.seconds() < SECONDS && laps.provocation() == Provocation::Stood)
}

/// Two reversals make one time.
fn times_a_second(laps: &Laps<'_, ()>) -> String {
    rounded((REVERSALS as f64 / laps.seconds() / 2.0) as f32, 0)
}

/// " in patrol", or nothing for a chaser with one state.
fn doing_words(chaser: &Chaser, machine: &Machine) -> String {
    if machine.states.len() > 1 { format!(" {}", machine.in_state_words(chaser.memory.state)) } else { String::new() }
}

fn jumps_back(chaser: &Chaser, machine: &Machine, laps: &Laps<'_, ()>) -> Finding {
    let rate = times_a_second(laps);
    let doing = doing_words(chaser, machine);
    let story = format!(
        "It jumps back and sets off again {rate} times a second{doing}, while the player does nothing. \
         After the jump, keep it from setting off until the player has gone."
    );
    Finding::new(Cause::JumpsBack, Severity::Error, story).seen(laps.first)
}

fn shakes(chaser: &Chaser, machine: &Machine, motion: &Motion, laps: &Laps<'_, ()>) -> Finding {
    let rate = times_a_second(laps);
    let doing = doing_words(chaser, machine);
    let place = chaser.body.target.map_or("its goal".to_owned(), |target| target_words(machine, target));
    if is_moved_by_agent(&chaser.body) {
        let story = format!(
            "It swings back and forth {rate} times a second{doing}, since it overshoots {place} each time. \
             Have it brake as it comes near, or stop once it is near enough."
        );
        return Finding::new(Cause::Shakes, Severity::Warning, story).seen(laps.first);
    }
    let story = format!(
        "It shakes back and forth {rate} times a second{doing}, since each step of {} m takes it past \
         {place}. Have it stop once it is near enough, or cut its last step to the way that is left.",
        rounded(motion.last_step(), 2),
    );
    Finding::new(Cause::Shakes, Severity::Error, story).seen(laps.first)
}

fn facing_flips(chaser: &Chaser, machine: &Machine, motion: &Motion) -> Option<Finding> {
    let laps = too_many(&motion.turns_back)?;
    let has_stepped_back = motion.steps_back.back(0).is_some_and(|last| last.seen.time >= laps.first.time);
    if has_stepped_back || !chaser.body.is_told_to_turn() {
        return None;
    }
    let doing = doing_words(chaser, machine);
    let story = format!(
        "It turns one way and back {} times a second{doing}, while the player does nothing. \
         Have it stop turning once it faces nearly the right way, and keep to one thing to look at.",
        times_a_second(&laps),
    );
    Some(Finding::new(Cause::FacingFlips, Severity::Error, story).seen(laps.first))
}

/// For one with no aim, which has come `metres` while it went round once in each `lap` seconds. A turret may well scan
/// like that, and so may a guard if it does so slowly.
fn whirls(chaser: &Chaser, machine: &Machine, metres: f32, lap: f32) -> Option<Finding> {
    let can_walk = machine.actions.iter().any(|action| matches!(action.kind(), Kind::Walks | Kind::Steers));
    if !can_walk || metres > SPOT || lap > SLOWEST_WHIRL {
        return None;
    }
    let story = format!(
        "It spins on the spot{}, once in {} s, and does not stop. Its turn never counts as done: see that the angle \
         which it waits for is one that it can have, and that no step turns it right past that.",
        doing_words(chaser, machine),
        number(lap),
    );
    Some(Finding::new(Cause::Spins, Severity::Warning, story))
}

/// The point that it could be circling. One that only heads forward, and measures something, counts as aiming at home.
fn aim_of(body: &Body, machine: &Machine) -> Option<Vec2> {
    if body.is_halted() {
        return None;
    }
    match body.target? {
        Target::Worked(_) => None,
        Target::Forward => {
            let measures = machine.reads(|sense| sense.shape().is_range()) || !machine.gauges().is_empty();
            measures.then_some(body.home)
        }
        _ => body.destination(),
    }
}

impl JitterWatch {
    pub fn on_reversal(
        &mut self,
        world: &World,
        index: ChaserId,
        motion: &mut Motion,
        reversal: Reversal,
        now: Sighting,
    ) -> Option<Finding> {
        let (chaser, machine) = (&world.chasers[index], &*world.setup.machines[index]);
        let is_jostled = chaser.hindered_by.is_some_and(|(_, tick)| (world.tick - tick) as f32 * world.dt < 1.0);
        if is_jostled || now.range() < CONTACT {
            return None;
        }
        // An engine takes a step and the limit on it in one frame, so that neither is seen.
        if machine.is_from_script() && chaser.body.is_held_back() {
            motion.steps_back.clear();
            return None;
        }
        let is_lag = reversal.of_step && !motion.keeps_its_pace() && moves_before_deciding(machine);
        motion.note(Reversal { of_step: reversal.of_step && !is_lag, ..reversal }, now);
        if motion.last_step() > 0.2 + 2.0 * chaser.top_speed(&world.tuning.chasers[index]) * world.dt
            && machine.actions.iter().any(|action| action.kind() == Kind::Leaps)
        {
            self.leapt = Some(now.time);
        }
        let finding = match too_many(&motion.steps_back) {
            Some(laps) if self.leapt.is_some_and(|leapt| leapt >= laps.first.time) => {
                jumps_back(chaser, machine, &laps)
            }
            Some(laps) if laps.first.at.distance(now.at) < SPOT => shakes(chaser, machine, motion, &laps),
            Some(_) => return None,
            None => facing_flips(chaser, machine, motion)?,
        };
        motion.steps_back.clear();
        motion.turns_back.clear();
        Some(finding.about(machine.state_words(chaser.memory.state)))
    }

    /// A new aim, a blow or a move of the player's is reason enough to turn, so the count begins again.
    pub fn look(
        &mut self,
        world: &World,
        index: ChaserId,
        motion: &mut Motion,
        now: Sighting,
        blows: usize,
    ) -> Option<Finding> {
        let (chaser, machine) = (&world.chasers[index], &*world.setup.machines[index]);
        let errand = Errand { aim: aim_of(&chaser.body, machine), waypoint: chaser.body.waypoint, blows };
        let Some(Circling { since, .. }) = self.circling.filter(|circling| circling.goes_on(now, errand, machine))
        else {
            self.circling = Some(Circling { since: now, errand });
            motion.swept = 0.0;
            return None;
        };
        let has_whirled_long = errand.aim.is_some() || now.time - since.time >= WHIRL_SECONDS;
        if motion.swept.abs() < DEGREES || !has_whirled_long {
            return None;
        }
        let lap = (now.time - since.time) as f32 * 360.0 / motion.swept.abs();
        self.circling = None;
        let state = machine.state_words(chaser.memory.state);
        if errand.aim.is_none() {
            return Some(whirls(chaser, machine, now.at.distance(since.at), lap)?.seen(since).about(state));
        }
        let (severity, remedy) = if is_moved_by_agent(&chaser.body) {
            (Severity::Warning, "Give it more acceleration, or have it brake as it comes near")
        } else {
            (Severity::Error, "Have it turn faster, slow down as it comes near, or count as arrived further out")
        };
        let story = format!(
            "It goes round and round, once in {} s, and never gets where it is going, since it cannot \
             turn as tightly as it would have to. {remedy}.",
            number(lap),
        );
        Some(Finding::new(Cause::Spins, severity, story).seen(since).about(state))
    }
}

#[cfg(test)]
mod tests {
    use crate::analysis::Cause;
    use crate::tests::twins::*;

    #[test]
    fn a_step_that_is_too_long_for_the_way_left() {
        let text = r#"states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 3")], steps: [HeadTo(Home), {}]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "distance > 6")])]"#;
        let hop = r#"StepTo(At("away_from(home, -(one * dt) - one * dt)"))"#;
        let text = format!(r#"params: [(name: "one", value: 1, unit: MetresPerSecond, range: (0, 2))], {text}"#);
        tell_apart(&text, [hop, r#"SetSpeed("2 * one")"#], false, Cause::Shakes, "takes it past home");
    }

    #[test]
    fn a_turn_that_is_too_slow_for_its_speed() {
        let text = r#"params: [(name: "rate", value: {}, unit: DegreesPerSecond, range: (0, 999))], on_tick: [
            If(when: "distance < 4", then: [Turn("max(-rate * dt, min(rate * dt, turn_to(player)))"), HeadTo(Forward)])]"#;
        let circling = |rate| {
            findings(&yard_turning_by_steps(&text.replace("{}", rate))).iter().any(|found| found.cause == Cause::Spins)
        };
        assert!(circling("60") && !circling("900"));
    }
}
