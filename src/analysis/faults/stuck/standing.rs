//! Standing for ever.
//!
//! Once a chaser has stood for a while, its brain is asked with its senses held: as they are, with the player gone, and
//! with the player just in front of it. If it would set off under the first two it is only waiting. Otherwise the fault
//! is named by what it was meant to be doing.

use crate::analysis::cause::Cause;
use crate::analysis::explain::{Moment, target_words, truth_words};
use crate::analysis::faults::endless_chase::shut_exits;
use crate::analysis::finding::{Finding, Severity};
use crate::analysis::measures::{Progress, SPOT, Sighting};
use crate::analysis::verify::conduct::Conduct;
use crate::analysis::verify::held::{BrainState, HeldTick, Model};
use crate::rules::brain::Memory;
use crate::rules::condition::Slot;
use crate::rules::effect::Kind;
use crate::rules::leaves::{ends_chase, starts_chase};
use crate::rules::sense::{Shape, Topic};
use crate::rules::{Action, EdgeId, Machine, Sense, Senses, Target, step};
use crate::support::math;
use crate::support::words::{capitalised, rounded};
use crate::world::sim::{Chaser, World};
use crate::world::stage::{Cell, ChaserId};

const SECONDS: f64 = 6.0;

#[derive(Clone, Debug, Default)]
pub struct StallWatch {
    /// The first tick of the last stand that was looked into.
    judged: Option<u32>,
    has_chased: bool,
    has_switched: bool,
    pub has_attacked: bool,
    /// The last switch, if it has made one.
    came_by: Option<EdgeId>,
}

struct Stall<'a> {
    world: &'a World,
    index: ChaserId,
    chaser: &'a Chaser,
    machine: &'a Machine,
    model: Model<'a>,
    watch: &'a StallWatch,
}

impl StallWatch {
    pub fn on_switch(&mut self, machine: &Machine, edge: EdgeId) {
        self.has_chased |= ends_chase(machine, edge);
        self.has_switched = true;
        self.came_by = Some(edge);
    }

    pub fn look(&mut self, world: &World, index: ChaserId, now: Sighting, progress: &mut Progress) -> Option<Finding> {
        let chaser = &world.chasers[index];
        if chaser.body.combat.is_stunned() {
            progress.stir();
        }
        let since = progress.arrival(now);
        let can_move = || world.tuning.chasers[index].motor.speeds.iter().any(|speed| *speed >= 0.1);
        if now.time - since.time < SECONDS || !can_move() || self.judged.replace(since.tick) == Some(since.tick) {
            return None;
        }
        let machine = &*world.setup.machines[index];
        let model = Model::new(machine, &world.tuning.chasers[index].values, world.dt);
        let (cause, severity, message) = Stall { world, index, chaser, machine, model, watch: self }.diagnose()?;
        let finding = Finding::new(cause, severity, message).about(machine.state_words(chaser.memory.state));
        Some(Finding { first: since.first(), ..finding.on_edges(self.came_by.into_iter().collect()) })
    }
}

type Diagnosis = Option<(Cause, Severity, String)>;

fn sets_off(tick: &HeldTick) -> bool {
    let (before, after) = (tick.before.conduct, tick.after.conduct);
    tick.effects.moves_on
        || after.locomotion().is_some() && (after.locomotion(), after.place) != (before.locomotion(), before.place)
}

impl Stall<'_> {
    fn senses(&self) -> Senses {
        self.world.senses(self.index)
    }

    fn senses_with_player_near(&self) -> Senses {
        self.machine.senses_with_player(self.senses(), true)
    }

    fn hold(&self, senses: Senses) -> Vec<HeldTick> {
        self.hold_from(self.chaser.memory, senses)
    }

    fn hold_from(&self, memory: Memory, senses: Senses) -> Vec<HeldTick> {
        let body = &self.chaser.body;
        let target = if body.destination().is_some() { body.target } else { None };
        let conduct = Conduct::of(target, body.agent.is_halted);
        self.model.hold(senses, BrainState { memory, conduct }, 24)
    }

    /// "in patrol".
    fn state(&self) -> String {
        self.machine.in_state_words(self.chaser.memory.state)
    }

    fn diagnose(&self) -> Diagnosis {
        if self.chaser.memory.flags & self.machine.removal_bit() != 0 {
            return None;
        }
        let now = self.hold(self.senses());
        let is_settled = now.iter().all(|tick| tick.switches.is_empty());
        if !is_settled || now.iter().any(|tick| sets_off(tick) || tick.effects.attacks) {
            return None;
        }
        if let Some(found) = self.cut_off().or_else(|| self.frozen()) {
            return Some(found);
        }
        let gone = self.hold(self.machine.senses_with_player(self.senses(), false));
        if gone.iter().any(sets_off) {
            return None;
        }
        if let Some(found) = self.halted(&now) {
            return Some(found);
        }
        let is_left_alone = gone.iter().all(|tick| tick.switches.is_empty()) && !self.chaser.pursues(self.machine);
        if !is_left_alone {
            return None;
        }
        self.latched().or_else(|| self.off_route()).or_else(|| self.blind())
    }

    fn cut_off(&self) -> Diagnosis {
        let Chaser { path, body, player_distance, .. } = self.chaser;
        let is_cut_off = path.is_partial
            && !self.world.is_player_hidden_from(self.index)
            && body.target == Some(Target::Player)
            && !body.is_halted()
            && self.machine.states.len() > 1;
        if !is_cut_off {
            return None;
        }
        let message = format!(
            "No path leads to the player, so it stands {} m off {} for as long as the player stays there. \
             Have it give up where no path leads, or give it an attack that reaches.",
            rounded(*player_distance, 1),
            self.state()
        );
        Some((Cause::CutOff, Severity::Warning, message))
    }

    /// It is in an attack, beside the player, and would not attack even if it were ready and facing them.
    fn frozen(&self) -> Diagnosis {
        let is_beside = self.chaser.player_distance < 2.0 && !self.world.is_player_hidden_from(self.index);
        if !is_beside || !self.machine.states[self.chaser.memory.state].attacks {
            return None;
        }
        let mut ready = self.senses_with_player_near();
        for sense in Sense::ALL.into_iter().filter(|sense| sense.topic() == Topic::Pace) {
            ready[sense] = sense.declaration().usual;
        }
        let is_frozen = self.hold(ready).iter().all(|tick| !tick.effects.attacks && tick.switches.is_empty());
        if !is_frozen || !self.watch.has_switched || !self.watch.has_attacked {
            return None;
        }
        let message = format!(
            "It has attacked once, and now stands {} for as long as the player stays put. {}",
            self.state(),
            self.exits()
        );
        Some((Cause::Frozen, Severity::Warning, message))
    }

    /// Those of the switch that it came by, and then those of entering its state.
    fn actions_on_entry(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        if let Some(edge) = self.watch.came_by {
            actions.extend(step::actions(&self.machine.edges[edge].then));
        }
        actions.extend(step::actions(&self.machine.states[self.chaser.memory.state].enter));
        actions
    }

    /// It is sent somewhere, and a halt from earlier still stands.
    fn halted(&self, now: &[HeldTick]) -> Diagnosis {
        let body = &self.chaser.body;
        if !body.is_halted() || now.iter().any(|tick| tick.effects.halts) {
            return None;
        }
        let target = body.target?;
        let away = body.destination().map(|point| point.distance(body.position())).filter(|away| *away > 1.5)?;
        let on_entry = self.actions_on_entry();
        let is_sent =
            now.iter().any(|tick| tick.effects.sets_out) || on_entry.iter().any(|action| action.goal().is_some());
        let halts_on_entry = on_entry.iter().any(|action| action.kind() == Kind::Halts);
        let near = self.hold(self.senses_with_player_near());
        let lies_in_wait = !self.chaser.pursues(self.machine)
            && !self.watch.has_switched
            && near.iter().any(|tick| tick.after.conduct.locomotion().is_some());
        if !is_sent || halts_on_entry || lies_in_wait {
            return None;
        }
        let message = format!(
            "{} it is sent to {}, {} m away, and stands still for ever: it was halted earlier, and no rule resumes it. \
             Resume it as it sets off.",
            capitalised(&self.state()),
            target_words(self.machine, target),
            rounded(away, 1)
        );
        Some((Cause::NeverResumes, Severity::Error, message))
    }

    /// A flag that the chase cut across is all that keeps it from its next waypoint.
    fn latched(&self) -> Diagnosis {
        let Chaser { memory, body, .. } = self.chaser;
        if !self.watch.has_chased || body.target != Some(Target::Waypoint) || body.is_route_done {
            return None;
        }
        let senses = self.senses();
        let (flag, _) = self.machine.preset.flags.iter_enumerated().find(|(flag, _)| {
            let cleared = Memory { flags: memory.flags & !(1 << flag.raw()), ..*memory };
            cleared.flags != memory.flags && self.hold_from(cleared, senses).iter().any(|tick| tick.effects.moves_on)
        })?;
        let message = format!(
            "After a chase it comes to waypoint {} and stands there for ever: {} from before, and nothing \
             clears it. Clear it as the chase ends.",
            body.waypoint + 1,
            truth_words(self.machine, Slot::Flag(flag), true).replacen(" is ", " is still ", 1),
        );
        Some((Cause::NeverResumes, Severity::Error, message))
    }

    fn off_route(&self) -> Diagnosis {
        let body = &self.chaser.body;
        let route = self.world.setup.stage.route_of(self.index);
        if route.len() <= 1 || body.is_route_done {
            return None;
        }
        let waypoint = *route.get(body.waypoint)?;
        let distance = waypoint.distance(body.position());
        // One that is on its way there, or there already, is looked into as stuck.
        let is_bound_there = body.destination() == Some(waypoint) && !body.is_halted() || distance < SPOT;
        let walks_route = self.machine.actions.iter().any(|action| action.kind() == Kind::Advances(Target::Waypoint));
        if !walks_route || is_bound_there {
            return None;
        }
        let arrived = self.senses().on_arrival_at(Target::Waypoint);
        if self.hold(arrived).iter().any(|tick| tick.effects.moves_on) {
            return self.waits_to_arrive(distance);
        }
        let state = self.state();
        if self.watch.has_switched {
            let message = format!("It has come to rest {state}, and never takes up its route again. {}", self.exits());
            Some((Cause::OffRoute, Severity::Warning, message))
        } else {
            let message = format!("It starts {state}, and left alone it never walks its route. {}", self.exits());
            Some((Cause::NeverStarts, Severity::Warning, message))
        }
    }

    /// It would move on at its waypoint, `distance` metres off, and nothing takes it there.
    fn waits_to_arrive(&self, distance: f32) -> Diagnosis {
        let body = &self.chaser.body;
        let state = self.state();
        let number = body.waypoint + 1;
        let away = rounded(distance, 1);
        if body.is_halted() {
            let message = format!(
                "It waits {state} to reach waypoint {number}, {away} m away, and stands still for ever: it was halted \
                 earlier, and no rule resumes it. Resume it as it takes up its route."
            );
            return Some((Cause::NeverResumes, Severity::Error, message));
        }
        let target = if body.destination().is_some() { body.target } else { None };
        let stale = match target {
            Some(Target::Waypoint) => {
                "it still steers for the last one. Go to the waypoint after taking the next".to_owned()
            }
            Some(old) => format!(
                "its destination is still where {} was. Send it to the waypoint as it takes up its route",
                target_words(self.machine, old)
            ),
            None => "it has no destination. Send it to the waypoint as it takes up its route".to_owned(),
        };
        let message = format!("It waits {state} to reach waypoint {number}, {away} m away, and never will: {stale}.");
        Some((Cause::StaleDestination, Severity::Error, message))
    }

    fn exits(&self) -> String {
        shut_exits(self.world, self.index, 3) + "."
    }

    /// After a chase it stands where it can notice nobody.
    fn blind(&self) -> Diagnosis {
        if !self.watch.has_chased {
            return None;
        }
        let near = self.senses_with_player_near();
        self.stranded(near).or_else(|| self.faces_wall(near))
    }

    fn notices(&self, senses: Senses) -> bool {
        let ticks = self.hold(senses);
        ticks.iter().any(|tick| !tick.switches.is_empty() || self.machine.states[tick.after.memory.state].pursues)
    }

    fn stranded(&self, near: Senses) -> Diagnosis {
        let machine = self.machine;
        let exits = &machine.states[self.chaser.memory.state].exits;
        let entry = *exits.iter().find(|edge| starts_chase(machine, **edge))?;
        // One that stands still to strike lets a player alone who is very near.
        let further_off = [2.0, 4.0, 8.0].map(|metres| at_range(near, metres));
        // One that asks for a path first sets off only once that has some length.
        let mut with_path = at_range(near, 4.0);
        with_path[Sense::Remaining] = 4.0;
        if [near, with_path].into_iter().chain(further_off).any(|senses| self.notices(senses)) {
            return None;
        }
        let moment = Moment::new(machine, self.model.values, near, self.chaser.memory, self.world.dt);
        let message = format!(
            "It has stopped {} for good, {} m from home. It would not even chase a player in front of it, because {}. \
             Send it home when it gives up.",
            self.state(),
            rounded(self.chaser.position().distance(self.chaser.body.home), 1),
            moment.because_of_edge(entry)
        );
        Some((Cause::Stranded, Severity::Error, message))
    }

    fn faces_wall(&self, near: Senses) -> Diagnosis {
        let ahead = math::direction(self.chaser.heading());
        let wall = self.world.setup.stage.grid.cast(self.chaser.position(), ahead, 1.5, Cell::blocks_sight)?;
        let turns = Moment::of(self.world, self.index).actions().any(|action| action.kind() == Kind::Turns);
        if turns || self.notices(self.machine.senses_from_behind(near)) {
            return None;
        }
        let message = format!(
            "It calmed down facing a wall {} m away, and {} it never turns, so it can no longer see anyone. \
             Look round, or go home.",
            rounded(wall.distance, 1),
            self.state()
        );
        Some((Cause::FacesWall, Severity::Warning, message))
    }
}

fn at_range(mut senses: Senses, metres: f32) -> Senses {
    for sense in Sense::ALL.into_iter().filter(|sense| sense.shape() == Shape::RANGE) {
        senses[sense] = metres;
    }
    senses
}

#[cfg(test)]
mod tests {
    use crate::analysis::Cause;
    use crate::tests::twins::*;
    use crate::tests::*;
    use crate::world::stage::Cell;

    const WALK: &str = r#"If(when: "waypoint_distance < 0.5", then: [NextWaypoint, GoTo(Waypoint)])"#;

    fn patroller(give_up: &str, more: &str) -> String {
        format!(
            r#"on_start: [GoTo(Waypoint)], states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 5")], steps: [{WALK}]),
        (name: "b", steps: [GoTo(Player)], leave_after: [{give_up}]), {more}]"#
        )
    }

    #[test]
    fn an_old_destination_kept_after_a_chase() {
        let text = patroller(r#"(to: "a", when: "distance > 9", then: [{}])"#, "");
        tell_apart(&text, ["", "GoTo(Waypoint)"], true, Cause::StaleDestination, "still where the player was");
    }

    #[test]
    fn a_flag_that_a_chase_leaves_on() {
        let text = r#"flags: ["busy"], on_start: [GoTo(Waypoint)], states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 5", then: [Set("busy")])],
            steps: [If(when: "not busy and waypoint_distance < 0.5", then: [NextWaypoint, GoTo(Waypoint)])]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "distance > 9", then: [GoTo(Waypoint), {}])])]"#;
        tell_apart(text, ["", r#"Clear("busy")"#], true, Cause::NeverResumes, "busy is still on");
    }

    #[test]
    fn one_that_stands_still_within_reach_is_not_stranded() {
        let text = r#"on_tick: [If(when: "distance < 7", then: [Resume, Label("on"), GoTo(Player)]),
        If(when: "distance < 1.8 or distance >= 7", then: [Label("off"), Halt])]"#;
        let causes: Vec<Cause> = findings(&yard(text, false)).iter().map(|own| own.cause).collect();
        assert!(!causes.is_empty() && !causes.contains(&Cause::Stranded), "{causes:?}");
    }

    #[test]
    fn a_halt_that_is_never_resumed() {
        let pause = r#"(name: "c", on_enter: [Halt], leave_after: [(to: "a", when: "time_in_state > 1", then: [GoTo(Waypoint), {}])])"#;
        tell_apart(
            &patroller(r#"(to: "c", when: "distance > 9")"#, pause),
            ["", "Resume"],
            true,
            Cause::NeverResumes,
            "no rule resumes it",
        );
    }

    #[test]
    fn a_route_that_is_never_taken_up_again() {
        let rest = r#"(name: "c", on_enter: [Stop], leave_after: [(to: "b", when: "distance < 5"), {}])"#;
        let back = r#"(to: "a", when: "time_in_state > 2", then: [GoTo(Waypoint)])"#;
        tell_apart(
            &patroller(r#"(to: "c", when: "distance > 9")"#, rest),
            ["", back],
            true,
            Cause::OffRoute,
            "come to rest in c",
        );
    }

    #[test]
    fn stopping_for_good_at_the_leash() {
        let text = r#"states: [
        (name: "a", leave_before: [(to: "b", when: "distance < 5 and home_distance < 2 and player_home_distance < 6")]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "home_distance > 8", then: [{}])])]"#;
        tell_apart(text, ["Stop", "GoTo(Home)"], false, Cause::Stranded, "from home, past 2 m");
    }

    #[test]
    fn calming_down_at_a_wall_and_waiting_where_no_path_leads() {
        let text = r#"states: [
        (name: "a", on_enter: [Stop], leave_before: [(to: "b", when: "sight > 0 and angle < 40")]),
        (name: "b", steps: [GoTo(Player)], leave_after: [(to: "a", when: "distance > 14")])]"#;
        let causes = {
            let mut stage = with(field(), &[("round.seconds", 25.0)]);
            add_written(&mut stage, text, (0.0, -8.0));
            paint(&mut stage, 0..120, 64..65, Cell::Fence);
            let (run, mut monitor) = (run(stage), crate::analysis::monitor::Monitor::default());
            run.play(run.start(), &mut monitor);
            monitor.findings.iter().map(|finding| finding.cause).collect::<Vec<_>>()
        };
        assert!(causes.contains(&Cause::CutOff));

        let mut stage = with(field(), &[("round.seconds", 20.0)]);
        let charger = r#"states: [
        (name: "a", on_enter: [Stop], leave_before: [(to: "b", when: "sight > 0")], steps: [{}]),
        (name: "b", steps: [HeadTo(Forward), If(when: "false", then: [Catch])], leave_after: [(to: "a", when: "wall_ahead(0.8)")])]"#;
        paint(&mut stage, 0..120, 50..52, Cell::Wall);
        for steps in ["", "LookAround"] {
            add_written(&mut stage, &charger.replace("{}", steps), (1.5, -6.0));
        }
        let (run, mut monitor) = (run(stage), crate::analysis::monitor::Monitor::default());
        run.play(run.start(), &mut monitor);
        let blind: Vec<_> =
            monitor.findings.iter().filter(|own| own.cause == Cause::FacesWall).map(|own| own.chaser).collect();
        assert_eq!(blind, [Some(id(0))]);
    }
}
