//! What goes wrong once a chaser has arrived: it never attacks, hurts on every tick, leaves between blows, or stays
//! inside the player.
//!
//! Blows are counted on every tick. A long wait beside the player is explained by running the brain with its senses
//! held: as they are, with the player further off, and with the player just in front of it.

use super::remedies::Remedies;
use super::through_wall;
use crate::analysis::cause::Cause;
use crate::analysis::explain::{Moment, target_words};
use crate::analysis::finding::{Finding, Severity};
use crate::analysis::measures::{Fight, SPOT, Sighting};
use crate::analysis::verify::conduct::Conduct;
use crate::analysis::verify::held::{BrainState, HeldTick, Model};
use crate::rules::condition::{Condition, Slot};
use crate::rules::effect::Kind;
use crate::rules::function::Function;
use crate::rules::source::Traits;
use crate::rules::step::{self, Step};
use crate::rules::{Action, Machine, Part, Sense, Senses, Setting, StateId, Target};
use crate::support::unit::Unit;
use crate::support::words::{number, rounded};
use crate::world::sim::World;
use crate::world::stage::{Cell, ChaserId};

/// It has stood by a standing player for this long before it is asked why.
const WAIT_SECONDS: f64 = 5.0;
/// So many ticks in a row that hurt are not one blow.
const RAPID_TICKS: usize = 6;
/// The player's. A blow that takes it all is the last, however often it would be struck.
const FULL_HEALTH: f32 = 100.0;
/// It has stayed inside a player for this long, who has walked this far to get clear.
const OVERLAP_SECONDS: f64 = 2.5;
const OVERLAP_METRES: f32 = 2.0;
/// In metres. It has gone this far from where it struck, toward a place of its own, after so many blows in a row.
const LEAVING_METRES: f32 = 0.3;
const LEAVINGS: usize = 3;

#[derive(Clone, Debug, Default)]
pub struct FightWatch {
    has_closed_in: bool,
    /// Whether it has caught the player, or struck a blow that would kill.
    has_won: bool,
    /// The first tick of the last wait that was looked into.
    judged: Option<u32>,
    /// Where it has set off for since its last blow, and in which state.
    errand: Option<(Target, StateId)>,
    /// The first of some blows that it has left after, and how many they are.
    leavings: Option<(Sighting, usize)>,
}

fn traits(machine: &Machine) -> Traits {
    machine.preset.source.as_ref().map(|source| source.traits.clone()).unwrap_or_default()
}

/// Whether some step's damage is an amount a second.
fn drains(machine: &Machine) -> bool {
    let is_rate =
        |slot: &Slot| machine.transitive_slots(&Condition::Read(*slot)).contains(&Slot::Sense(Sense::TickLength));
    machine.steps().iter().any(|step| match step {
        Step::ActBy(Action::Hurt, sum) => sum.number.slots().iter().any(is_rate),
        _ => false,
    })
}

impl FightWatch {
    pub fn on_tick(&mut self, world: &World, index: ChaserId, fight: &mut Fight, now: Sighting) -> Option<Finding> {
        let (chaser, machine) = (&world.chasers[index], &*world.setup.machines[index]);
        let body = &chaser.body;
        let last_blow = fight.last_blow;
        let is_new = fight.see(now, body.orders.hurt.is_some() || body.orders.catches || body.is_firing);
        self.has_closed_in |= body.target.is_some_and(|target| target.meaning() == Target::Player);
        self.has_won |= body.orders.catches || body.orders.hurt.is_some_and(|amount| amount >= FULL_HEALTH);
        if let Some(target @ (Target::Home | Target::Waypoint | Target::Spot)) = body.target
            && last_blow.is_some_and(|blow| blow.at.distance(now.at) > LEAVING_METRES)
            // On the tick on which it takes up the chase again, its old order still stands.
            && chaser.switches.is_empty()
        {
            self.errand = Some((target, chaser.memory.state));
        }
        if is_new {
            return through_wall::blow(world, index)
                .or_else(|| self.leaves_between_blows(world, index, last_blow?, now));
        }
        let (run_start, ticks_in_run) = fight.run;
        if ticks_in_run == RAPID_TICKS
            && let Some(amount) = body.orders.hurt
        {
            return rapid_hits(world, machine, amount, run_start);
        }
        let since = fight.inside_since.filter(|since| now.time - since.time > OVERLAP_SECONDS)?;
        if now.walked == since.walked || world.player.stride == glam::Vec2::ZERO {
            fight.inside_since = None;
        } else if now.walked - since.walked > OVERLAP_METRES && machine.preset.harmless_touch {
            fight.inside_since = None;
            return overlap(machine, since);
        }
        None
    }

    fn leaves_between_blows(
        &mut self,
        world: &World,
        index: ChaserId,
        last_blow: Sighting,
        now: Sighting,
    ) -> Option<Finding> {
        let machine = &*world.setup.machines[index];
        let leavings = self.leavings.take();
        let (target, state) = self.errand.take()?;
        // A state of its own for falling back is a design. The state that it is in when all is calm is not.
        let is_calm_state = state == 0 || machine.preset.states.is_empty() || is_its_calm_order(world, index, target);
        if now.walked != last_blow.walked || !is_calm_state {
            return None;
        }
        let (first, count) = leavings.unwrap_or((last_blow, 0));
        self.leavings = Some((first, count + 1));
        if count + 1 != LEAVINGS {
            return None;
        }
        let story = format!(
            "After each blow it sets off for {} as if the player had gone, and then turns back for the next, every {} \
             s. Keep it in the fight while it waits to strike again.",
            target_words(machine, target),
            rounded((now.time - last_blow.time) as f32, 1),
        );
        Some(Finding::new(Cause::GoesHome, Severity::Error, story).seen(first))
    }

    /// It has come for the player, and now stands with nothing between them. Its brain is asked, with its senses held,
    /// whether it is only waiting, whether it would follow a player who stepped back, and whether it would attack from
    /// nearer.
    pub fn look(&mut self, world: &World, index: ChaserId, fight: &Fight, now: Sighting) -> Option<Finding> {
        let (chaser, machine) = (&world.chasers[index], &*world.setup.machines[index]);
        let is_engaged = (self.has_closed_in || chaser.pursues(machine)) && !self.has_won;
        let since = fight.waiting_since.filter(|since| now.time - since.time >= WAIT_SECONDS)?;
        if !is_engaged {
            return None;
        }
        let is_barred = || world.setup.stage.grid.separates(now.at, now.player, Cell::blocks_walking);
        if self.judged.replace(since.tick) == Some(since.tick)
            || !machine.actions.iter().any(|action| action.kind() == Kind::Attacks)
            || chaser.path.is_partial
            || chaser.hindered_by.is_some()
            || world.is_player_hidden_from(index)
            || is_barred()
        {
            return None;
        }
        Some(diagnose_wait(world, index, fight, now.range())?.seen(since))
    }
}

/// Whether one step alone sends it to `target`, and it takes that step when there is no player too.
fn is_its_calm_order(world: &World, index: ChaserId, target: Target) -> bool {
    let machine = &*world.setup.machines[index];
    if step::actions(&machine.tick).filter(|action| action.goal() == Some(target)).count() != 1 {
        return false;
    }
    let model = Model::new(machine, &world.tuning.chasers[index].values, world.dt);
    let gone = machine.senses_with_player(world.senses(index), false);
    model.hold(gone, model.start(&gone), 4).iter().any(|tick| tick.after.conduct.place == Some(target))
}

fn attacks(tick: &HeldTick) -> bool {
    tick.effects.attacks
}

fn follows(tick: &HeldTick) -> bool {
    let conduct = tick.after.conduct;
    tick.effects.sets_out && conduct.place == Some(Target::Player) && conduct.locomotion().is_some()
}

fn because(reasons: String) -> String {
    if reasons.is_empty() { reasons } else { format!(", because {reasons}") }
}

/// Why it stands `distance` metres from the player and does not attack, unless it is only waiting.
fn diagnose_wait(world: &World, index: ChaserId, fight: &Fight, distance: f32) -> Option<Finding> {
    let (chaser, machine) = (&world.chasers[index], &*world.setup.machines[index]);
    let senses = world.senses(index);
    let model = Model::new(machine, &world.tuning.chasers[index].values, world.dt);
    let target = if chaser.body.has_destination() { chaser.body.target } else { None };
    let brain_state = BrainState { memory: chaser.memory, conduct: Conduct::of(target, chaser.body.agent.is_halted) };
    let ever = |senses: Senses, does: fn(&HeldTick) -> bool| model.hold(senses, brain_state, 24).iter().any(does);
    let follows_at = |metres: f32| ever(further_by(machine, senses, metres), follows);

    // One that is still sent after the player has arrived only if its motor stops it here. Else something is in its
    // way.
    let stops_at = world.surroundings(index).setting(Setting::StoppingDistance);
    if ever(senses, attacks) || follows_at(0.0) && distance > stops_at + SPOT {
        return None;
    }
    let has_arrived = follows_at(0.5) || follows_at(2.0);
    let range = rounded(distance, 1);
    let near = machine.senses_with_player(senses, true);
    let moment = |senses: Senses| Moment::new(machine, model.values, senses, chaser.memory, world.dt);
    let differences = because(moment(senses).differences(&moment(near)));
    let hindrances = because(moment(senses).hindrances(Kind::Attacks));

    if !has_arrived {
        let stays = !ever(senses, |tick| !tick.switches.is_empty() || tick.effects.sets_out);
        let would_come = [0.25, 0.5, 0.75_f32].iter().any(|share| follows_at(-share * distance));
        if !stays || !would_come || !chaser.pursues(machine) || machine.has_made_up_labels() {
            return None;
        }
        let story = format!(
            "It stands {range} m from the player {}, and neither comes nor attacks{differences}. \
             Have it close in from there too.",
            machine.in_state_words(chaser.memory.state),
        );
        Some(Finding::new(Cause::HoldsBack, Severity::Warning, story))
    } else if ever(near, attacks) {
        let story = format!(
            "It walks up, stops {range} m from the player and never attacks{differences}. \
             Have it stop nearer, or let it attack from as far off as it stops."
        );
        Some(Finding::new(Cause::StopsShort, Severity::Error, story))
    } else if machine.gauges().iter().any(|gauge| gauge.function == Function::Input) {
        None
    } else if fight.blows == 0 {
        let story = format!(
            "It stands {range} m from the player and never attacks{hindrances}. Coming nearer would not help. \
             Look at what else its attack waits for."
        );
        Some(Finding::new(Cause::HoldsBack, Severity::Warning, story))
    } else {
        let story = format!(
            "After its blow it never attacks again while the player keeps still{hindrances}. \
             If it should, have it attack whenever the player is in reach, and not only as they come into it."
        );
        Some(Finding::new(Cause::StrikesOnce, Severity::Remark, story))
    }
}

fn further_by(machine: &Machine, mut senses: Senses, metres: f32) -> Senses {
    for sense in Sense::ALL.into_iter().filter(|sense| sense.shape().is_range()) {
        senses[sense] += metres;
    }
    for (id, gauge) in machine.gauges().iter_enumerated() {
        if matches!(gauge.function, Function::DistanceTo | Function::DistanceBetween | Function::PathLength) {
            senses[id] += metres;
        }
    }
    senses
}

fn rapid_hits(world: &World, machine: &Machine, amount: f32, first: Sighting) -> Option<Finding> {
    let is_meant = drains(machine) && amount / world.dt < 2.0 * FULL_HEALTH || traits(machine).spares_player;
    let wounds = amount > 0.0 && amount < FULL_HEALTH;
    if !wounds || is_meant {
        return None;
    }
    let story = format!(
        "It hurts the player by {} on every tick, which comes to {} a second here. \
         Let each blow hurt once, with a flag or a cooldown.",
        number(amount),
        rounded(amount / world.dt, 0),
    );
    Some(Finding::new(Cause::RapidHits, Severity::Error, story).seen(first))
}

fn overlap(machine: &Machine, since: Sighting) -> Option<Finding> {
    if traits(machine).is_solid {
        return None;
    }
    let story = "It moves right into the player and stays there as they walk away, so they cannot see it or get clear. \
        Have it stop a little way off, or pause after each blow.";
    Some(Finding::new(Cause::Overlap, Severity::Warning, story.to_owned()).seen(since))
}

/// Where it stops, or how far it reaches, may be any of its lengths.
pub(super) fn propose(machine: &Machine, remedies: &mut Remedies) {
    let read = machine.slots_read().into_iter().filter_map(Slot::parameter);
    let all = read.chain(machine.parameters_of(Part::Motor)).chain(machine.parameters_of(Part::Strike));
    remedies.parameters.extend(all.filter(|id| machine.preset.params[*id].unit == Unit::Metres));
}

#[cfg(test)]
mod tests {
    use crate::analysis::Cause;
    use crate::tests::twins::*;

    fn brawler(fight: &str) -> String {
        format!(
            r#"harmless_touch: true, timers: [(name: "rest")], flags: ["armed"], states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 5 and rest > 1")], steps: [GoTo(Home)]),
        (name: "b", steps: [If(when: "distance > 1.55", then: [GoTo(Player)]), If(when: "distance < 1.1", then: [Stop]), {fight}],
            leave_after: [(to: "a", when: "distance > 9")])]"#
        )
    }

    #[test]
    fn a_reach_that_is_shorter_than_where_it_stops() {
        let text = brawler(r#"If(when: "distance < reach and rest > 1", then: [Hurt("5"), Reset("rest")])"#);
        let text = format!(r#"params: [(name: "reach", value: {{}}, unit: Metres, range: (0, 4))], {text}"#);
        tell_apart(&text, ["0.7", "1.6"], false, Cause::StopsShort, "past the reach of 0.7 m");
    }

    #[test]
    fn an_attack_that_waits_for_a_flag_that_nothing_sets() {
        let text = brawler(r#"{} If(when: "armed and distance < 1.6 and rest > 1", then: [Hurt("5"), Reset("rest")])"#);
        tell_apart(&text, ["", r#"Set("armed"),"#], false, Cause::HoldsBack, "armed is off");
    }

    #[test]
    fn a_blow_on_every_tick_but_not_a_drain() {
        let text = brawler(r#"If(when: "distance < 1.6", then: [Hurt("{}")])"#);
        let text = format!(r#"params: [(name: "rate", value: 5, unit: Hertz, range: (0, 9))], {text}"#);
        let text = text.replace("rest > 1", "rest * rate > 5");
        tell_apart(&text, ["5", "dt * rate"], false, Cause::RapidHits, "300 a second");
    }

    #[test]
    fn a_blow_that_ends_the_chase() {
        let text = brawler(r#"If(when: "distance < 1.6 and rest > 1", then: [Hurt("5"), Reset("rest"), {}])"#);
        tell_apart(&text, [r#"Switch("a")"#, ""], false, Cause::GoesHome, "sets off for home");
    }
}
