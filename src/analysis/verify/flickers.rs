//! The laps that were confirmed, as findings, and what is left open, in words.

use super::axes::Region;
use super::cores::Suspect;
use super::held::{HeldTick, Model};
use super::lap::Lap;
use super::orbits::Doubt;
use super::study::Study;
use super::whereabouts::{self, Band};
use super::witness::{Confirmed, Unconfirmed};
use crate::analysis::cause::Cause;
use crate::analysis::explain::{Moment, slot_words};
use crate::analysis::faults::flicker::between_states::passes_shout_on;
use crate::analysis::finding::{Finding, Severity};
use crate::rules::condition::{Condition, Slot};
use crate::rules::effect::Kind;
use crate::rules::function::Function;
use crate::rules::leaves::{Leaf, gives_up, leaves};
use crate::rules::step::Step;
use crate::rules::{EdgeId, Machine, Senses, StateId, Target, step};
use crate::support::words::{capitalised, listed};
use std::sync::Arc;

const MOST_FINDINGS: usize = 12;

#[derive(Default)]
pub struct Flickers {
    pub findings: Vec<Finding>,
    pub bands: Vec<Band>,
    /// Each is a sentence.
    pub open: Vec<String>,
}

/// "Inside patrol", to open a sentence with.
pub fn inside_words(machine: &Machine, state: StateId) -> String {
    if machine.states.len() == 1 {
        "In its steps".to_owned()
    } else if machine.has_made_up_labels() {
        capitalised(&machine.in_state_words(state))
    } else {
        format!("Inside {}", machine.state_words(state))
    }
}

/// Why a lap inside one state goes round, and the rules that decide it.
pub fn wavering<'a>(model: &Model<'a>, senses: &Senses, ticks: &[HeldTick]) -> (String, Vec<&'a Condition>) {
    let changes = ticks.iter().filter(|tick| tick.before.conduct.looks_unlike(&tick.after.conduct)).take(2);
    let moment = |tick: &HeldTick| {
        Moment::new(model.machine, model.values, senses.held_for(1, model.dt), tick.before.memory, model.dt)
    };
    match &changes.map(moment).collect::<Vec<_>>()[..] {
        [first, second] => first.contrast(second),
        _ => Default::default(),
    }
}

/// A jump, and a shout that comes back, change what it senses at once, so senses that are held still say nothing of
/// them.
fn unheld_moves(machine: &Machine) -> Vec<String> {
    let at_start: Vec<_> = step::flattened(&machine.start);
    let leaps = |step: &&Step| {
        matches!(step, Step::Act(action) if action.kind() == Kind::Leaps)
            && !at_start.iter().any(|first| std::ptr::eq(*first, *step))
    };
    let mut doubts = Vec::new();
    if machine.steps().iter().any(leaps) {
        doubts.push("It jumps to a place, and whether it does so again and again was only tried.".to_owned());
    }
    if machine.edges.indices().any(|edge| passes_shout_on(machine, edge)) {
        doubts.push("It answers a shout with a shout, and whether allies keep that going was only tried.".to_owned());
    }
    doubts
}

/// One cause is one finding, though it may close several laps.
fn shares_cause(machine: &Machine, reported: &Lap, lap: &Lap) -> bool {
    let is_shared = |edge: &EdgeId| lap.edges.contains(edge);
    reported.is_like(lap)
        || !reported.edges.is_empty() && reported.edges.iter().all(is_shared)
        || reported.edges.iter().any(|edge| is_shared(edge) && gives_up(machine, *edge))
}

/// All that is read by those rules of a lap's states which set any of `slots`. A rule beside the switches may be what
/// keeps a timer from being reset.
fn read_by_setters(machine: &Machine, lap: &Lap, slots: &[Slot]) -> Vec<Slot> {
    let sets_one = |step: &Step| step.assigned().is_some_and(|slot| slots.contains(&slot));
    let mut read = Vec::new();
    for edge in &lap.edges {
        for rule in &machine.states[machine.edges[*edge].from].rules {
            if step::flattened(&rule.then).into_iter().any(sets_one) {
                read.extend(machine.slots_within(&rule.when));
            }
        }
    }
    read
}

impl Study<'_> {
    /// Whether a lap's own rules ask the stage something that this check cannot tie to the other senses.
    fn question_to_stage(&self, lap: &Lap, slots: &[Slot]) -> Option<String> {
        let machine = self.model.machine;
        let slot = slots.iter().find(|slot| self.is_loose_gauge(**slot))?;
        let states = self.states_of(lap);
        Some(format!(
            "Whether it flickers in {states} turns on the stage ({}), which only a run can show.",
            slot_words(machine, *slot, true)
        ))
    }

    fn is_loose_gauge(&self, slot: Slot) -> bool {
        let Slot::Gauge(gauge) = slot else { return false };
        let axes = &self.space.axes;
        let is_like_sense =
            axes.of(slot).is_some_and(|(axis, _)| matches!(axes.all[axis].slot(), Some(Slot::Sense(_))));
        let gauge = &self.model.machine.gauges()[gauge];
        // Nothing here says how far a point that is worked out lies from any other.
        let is_from_worked_point =
            !gauge.is_about_player() && gauge.points().any(|point| matches!(point, Target::Worked(_)));
        gauge.function != Function::Input && (axes.ends(slot).is_none() || is_from_worked_point) && !is_like_sense
    }

    fn states_of(&self, lap: &Lap) -> String {
        let states = lap.edges.iter().map(|edge| self.model.machine.edges[*edge].from).chain([lap.state]);
        self.named(states.take(lap.edges.len().max(1)).collect())
    }

    fn named(&self, states: Vec<StateId>) -> String {
        listed(states.iter().map(|state| self.model.machine.state_words(*state).to_owned()).collect())
    }

    /// The confirmed lap with its story and all that its rules read, or else any doubt that it leaves.
    pub(super) fn judge(&self, suspect: &Suspect) -> Result<(Confirmed, String, Vec<Slot>), Option<String>> {
        let machine = self.model.machine;
        let states = self.states_of(&suspect.lap);
        let confirmed = self.confirm(suspect).map_err(|failure| match failure {
            Unconfirmed::Fleeting => None,
            Unconfirmed::NoWayIn => Some(format!(
                "It would flicker in {states} from some memory, and no way to that memory was found or ruled out."
            )),
            Unconfirmed::NeedsJump => {
                Some(format!("It flickers for a while in {states} if the player gets away faster than anyone can run."))
            }
        })?;
        let (story, mut conditions) = match confirmed.lap.edges[..] {
            [] => wavering(self.model, &confirmed.senses, &confirmed.ticks),
            _ => Default::default(),
        };
        conditions.extend(confirmed.lap.edges.iter().map(|edge| &machine.edges[*edge].when));
        let slots: Vec<Slot> = conditions.iter().flat_map(|condition| machine.transitive_slots(condition)).collect();
        match self.question_to_stage(&confirmed.lap, &slots) {
            Some(doubt) => Err(Some(doubt)),
            None => Ok((confirmed, story, slots)),
        }
    }

    pub(super) fn flickers(&self) -> Flickers {
        let (machine, axes) = (self.model.machine, &self.space.axes);
        let mut found = Flickers::default();
        let mut drawn = Vec::new();
        let mut laps: Vec<Lap> = Vec::new();
        for suspect in &self.cycles.suspects {
            if laps.iter().any(|reported| shares_cause(machine, reported, &suspect.lap))
                || laps.len() >= MOST_FINDINGS
                || found.open.len() >= MOST_FINDINGS
                || self.job.is_cancelled()
            {
                continue;
            }
            let (confirmed, story, mut slots) = match self.judge(suspect) {
                Ok(judged) => judged,
                Err(Some(doubt)) if !found.open.contains(&doubt) => {
                    found.open.push(doubt);
                    continue;
                }
                Err(_) => continue,
            };
            let lap = confirmed.lap.clone();
            let regions: Vec<&Region> = suspect.places.iter().map(|(region, _)| region).collect();
            slots.extend(read_by_setters(machine, &lap, &slots));
            let place = whereabouts::describe(machine, axes, &regions, &slots);
            found.findings.push(self.lap_finding(confirmed, &place, &story));
            if lap.severity == Severity::Error && lap.cause != Cause::Leash {
                drawn.extend(regions);
            }
            laps.push(lap);
        }
        found.bands = whereabouts::bands(axes, &drawn);
        found.open.extend(self.cycles.doubts.iter().map(|(doubt, states)| self.doubt_words(*doubt, states)));
        if self.has_unfollowed_speed() {
            found.open.push("Its speed is worked out from a variable, which was not followed.".to_owned());
        }
        found.open.extend(unheld_moves(machine));
        found
    }

    fn lap_finding(&self, confirmed: Confirmed, place: &str, story: &str) -> Finding {
        let machine = self.model.machine;
        let lap = &confirmed.lap;
        let state = machine.state_words(lap.state);
        let effect = lap.effect(self.model);
        let states: Vec<&str> = lap.edges.iter().map(|edge| machine.state_words(machine.edges[*edge].from)).collect();
        let mut message = if states.is_empty() {
            let inside = inside_words(machine, lap.state);
            format!("{inside}, two rules undo each other when {place}, so {effect}. {story}")
        } else if lap.cause == Cause::BetweenShots {
            format!("Each attack ends in {state}, which at once picks the attack again when {place}, so {effect}.")
        } else if states.len() == 2 {
            format!("The rules to start and to stop both hold when {place}, so {effect}.")
        } else {
            format!("The switches from {} and back all hold when {place}, so {effect}.", states.join(" to "))
        };
        message += &self.spent_timer(&confirmed).unwrap_or_default();
        let finding = Finding::new(lap.cause, lap.severity, message).on_edges(lap.edges.clone());
        let subject = lap.edges.is_empty().then(|| state.to_owned());
        Finding { witness: Some(Arc::new(confirmed.witness)), subject, ..finding }
    }

    /// Names a timer that should have held a quick lap up, and never starts afresh in it.
    fn spent_timer(&self, Confirmed { lap, ticks, .. }: &Confirmed) -> Option<String> {
        let Model { machine, values, .. } = self.model;
        for edge in &lap.edges {
            for bound in leaves(machine, &machine.edges[*edge].when).iter().filter_map(Leaf::bound) {
                let Slot::Timer(timer) = bound.slot else { continue };
                let limit = bound.limit.value(*values);
                let should_hold_up = !bound.relation.wants_less() && limit > lap.period;
                if should_hold_up && ticks.iter().all(|tick| tick.after.memory.timers[timer.index()] >= limit) {
                    let name = machine.slot_name(bound.slot);
                    return Some(format!(" The timer {name} is already spent, and nothing resets it on the way in."));
                }
            }
        }
        None
    }

    fn doubt_words(&self, doubt: Doubt, states: &[StateId]) -> String {
        let cycle = format!("A cycle through {} was only sampled", self.named(states.to_vec()));
        match doubt {
            Doubt::TooLarge => "Its flags and tests combine in too many ways to try them all.".to_owned(),
            Doubt::Curved => format!("{cycle}, since its tests multiply senses together."),
            Doubt::Vague => {
                format!("{cycle}, since it turns on a chance, or on a variable compared with something that changes.")
            }
            Doubt::ManyTimers => format!("{cycle}, since too many of its timers run side by side."),
            Doubt::Untimed(position) => {
                let name = slot_words(self.model.machine, self.model.variables.all[position].slot, true);
                format!("{cycle}, since {name} depends on a random amount, a sense or another variable.")
            }
        }
    }

    fn has_unfollowed_speed(&self) -> bool {
        let Model { machine, variables, .. } = self.model;
        machine.steps().into_iter().any(|step| match step {
            Step::ActBy(action, sum) => action.kind() == Kind::Paces && variables.mask_of(&sum.number.slots()) != 0,
            _ => false,
        })
    }
}
