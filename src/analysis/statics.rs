//! What is wrong with a machine whatever the stage: found by holding each combination of senses still.

use super::cycle::{Cycle, faulty_cycle};
use super::explain::{Moment, edge_name, name_of};
use super::finding::{Cause, Finding, Severity};
use super::hold::{Holder, Step};
use super::job::Job;
use super::leaves::{Leaf, ends_chase, gives_up, leaves};
use super::situations::{Situation, Situations};
use crate::brain::Memory;
use crate::preset::condition::{Condition, Number, Slot};
use crate::preset::{Edge, Machine, Order, Parameter, Sense, Senses, Target};
use crate::stage::stage_parameters;
use crate::support::words::{number, spaced};
use std::collections::{BTreeMap, BTreeSet};

/// Memories times situations. It keeps the check quick enough to follow a slider.
const MOST_TRIALS: usize = 120_000;
const DT: f32 = 1.0 / 60.0;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    /// Where the player makes it flicker.
    pub bands: Vec<Band>,
    /// One set of senses under which it does.
    pub flickers_under: Option<Senses>,
    pub situations: usize,
    /// False if there were too many situations or memories to try them all.
    pub is_complete: bool,
}

/// Distances and angles from the chaser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub distance: (f32, f32),
    pub angle: (f32, f32),
    pub needs_sight: bool,
}

pub fn check(machine: &Machine, values: &[f32], player_radius: f32) -> Report {
    let survey = Survey::new(machine, values, player_radius);
    let mut findings = survey.cycles();
    if survey.is_complete {
        findings.extend(survey.dead_ends());
    }
    findings.extend(survey.margins());
    findings.extend(survey.stale_timers());
    findings.extend(unused_parameters(machine));
    let example = survey.cycles.first().and_then(|(_, situations)| situations.first());
    Report {
        findings,
        flickers_under: example.map(|index| survey.situations.all[*index].senses),
        bands: survey.bands(),
        situations: survey.situations.all.len(),
        is_complete: survey.is_complete,
    }
}

/// Whether these values make the machine flicker, and nothing more.
pub fn flickers(machine: &Machine, values: &[f32], player_radius: f32) -> bool {
    Survey::new(machine, values, player_radius).cycles.iter().any(|(cycle, _)| cycle.cause != Cause::SlowCycle)
}

/// Low and high ends, in rising order.
pub type Stretches = Vec<(f32, f32)>;

/// For each parameter, the stretches of its slider at which the machine flickers with the others as they are.
pub fn flickering_stretches(machine: &Machine, values: &[f32], player_radius: f32, job: &Job) -> Vec<Stretches> {
    const STEPS: usize = 24;
    let read: Vec<Slot> = machine.conditions().flat_map(|condition| machine.slots_within(condition)).collect();
    let stretches = |(index, parameter): (usize, &Parameter)| {
        let flickers_at = |value: f32| {
            let mut values = values.to_vec();
            values[index] = value;
            !job.is_cancelled() && flickers(machine, &values, player_radius)
        };
        let (low, high) = parameter.range;
        let mut found: Stretches = Vec::new();
        let mut previous: Option<(f32, bool)> = None;
        for value in (0..=STEPS)
            .map(|step| low + (high - low) * step as f32 / STEPS as f32)
            .filter(|_| read.contains(&Slot::Parameter(index)))
        {
            let is_bad = flickers_at(value);
            let (mut before, was_bad) = previous.replace((value, is_bad)).unwrap_or((value, false));
            let mut edge = value;
            for _ in (0..5).filter(|_| is_bad != was_bad) {
                let middle = before.midpoint(edge);
                *if flickers_at(middle) == is_bad { &mut edge } else { &mut before } = middle;
            }
            match found.last_mut() {
                Some(open) if was_bad => open.1 = edge,
                _ => found.extend(is_bad.then_some((edge, value))),
            }
        }
        // A slider that makes no difference to the flicker has nothing to show.
        found.retain(|stretch| stretch.1 - stretch.0 < (high - low) * 0.999);
        found
    };
    machine.preset.params.iter().enumerate().map(stretches).collect()
}

/// Everything that the machine does from every memory that it can reach.
struct Survey<'a> {
    holder: Holder<'a>,
    situations: Situations,
    memories: Vec<Memory>,
    is_complete: bool,
    /// Each with the situations that show it.
    cycles: Vec<(Cycle, BTreeSet<usize>)>,
    fired: BTreeSet<usize>,
    /// Whether a chase can end with nobody shooting at the chaser.
    chase_ends: bool,
    /// For a timer found spent on entry: the edge, and a situation and memory that show it.
    stale: BTreeMap<usize, (usize, usize, Memory)>,
}

impl<'a> Survey<'a> {
    fn new(machine: &'a Machine, values: &'a [f32], player_radius: f32) -> Self {
        let situations = Situations::of(machine, values, player_radius);
        let mut survey = Self {
            holder: Holder::new(machine, values, DT),
            is_complete: situations.is_complete,
            situations,
            memories: vec![Memory::at_start(machine)],
            cycles: Vec::new(),
            fired: BTreeSet::new(),
            chase_ends: false,
            stale: BTreeMap::new(),
        };
        let graces = graces(machine, values);
        let mut known = BTreeSet::from([survey.holder.likeness(survey.memories[0])]);
        let mut steps = Vec::new();
        let mut next = 0;
        let count = survey.situations.all.len();
        while let Some(&memory) = survey.memories.get(next).filter(|_| next * count < MOST_TRIALS) {
            for situation in 0..count {
                survey.holder.hold(survey.situations.all[situation].senses, memory, &mut steps);
                survey.memories.extend(
                    steps.iter().map(|step| step.after).filter(|after| known.insert(survey.holder.likeness(*after))),
                );
                survey.note(situation, &steps, &graces);
            }
            next += 1;
        }
        survey.is_complete &= next == survey.memories.len();
        survey.memories.truncate(next);
        survey
    }

    fn note(&mut self, situation: usize, steps: &[Step], graces: &[(usize, usize, f32)]) {
        let machine = self.holder.machine;
        for (index, step) in steps.iter().enumerate() {
            for edge in step.decision.switches() {
                self.fired.insert(edge);
                self.chase_ends |=
                    ends_chase(machine, edge) && !self.situations.all[situation].senses.holds(Sense::WasHit);
                // The timer as the new state's first tick leaves it.
                let first_tick = if step.decision.before == Some(edge) { Some(step) } else { steps.get(index + 1) };
                let from = machine.edges[edge].from;
                let to = machine.edges[edge].to;
                for &(_, timer, limit) in graces.iter().filter(|(state, ..)| *state == to && to != from) {
                    if first_tick.is_some_and(|tick| tick.after.timers[timer] >= limit) {
                        self.stale.entry(timer).or_insert((edge, situation, step.before));
                    }
                }
            }
        }
        if let Some(cycle) = faulty_cycle(&self.holder, steps) {
            match self.cycles.iter_mut().find(|(known, _)| known.edges == cycle.edges && known.cause == cycle.cause) {
                Some((_, situations)) => _ = situations.insert(situation),
                None => self.cycles.push((cycle, BTreeSet::from([situation]))),
            }
        }
    }

    fn cycles(&self) -> Vec<Finding> {
        let finding = |(cycle, situations): &(Cycle, BTreeSet<usize>)| {
            let choices: Vec<&[usize]> =
                situations.iter().map(|index| self.situations.all[*index].choice.as_slice()).collect();
            let opening = if cycle.edges.len() == 2 {
                "The rules to start and to stop both hold"
            } else {
                "A ring of rules holds"
            };
            let place = self.situations.describe(&choices);
            let rules = cycle.rules(self.holder.machine);
            let message = format!("{opening} when {place}, so {}. The rules: {rules}.", cycle.effect());
            // Over seconds the chaser moves, so only a run can show that a slow cycle really happens.
            let severity = if cycle.cause == Cause::SlowCycle { Severity::Warning } else { Severity::Error };
            Finding::new(cycle.cause, severity, message).on_edges(cycle.edges.clone())
        };
        self.cycles.iter().take(12).map(finding).collect()
    }

    fn bands(&self) -> Vec<Band> {
        let mut bands: Vec<Band> = Vec::new();
        let is_about_player = |cycle: &Cycle| !matches!(cycle.cause, Cause::SlowCycle | Cause::Leash);
        for index in
            self.cycles.iter().filter(|(cycle, _)| is_about_player(cycle)).flat_map(|(_, situations)| situations)
        {
            let Situation { choice, senses } = &self.situations.all[*index];
            let distance = self.situations.span(choice, Sense::Distance).unwrap_or((0.0, f32::INFINITY));
            let angle = self.situations.span(choice, Sense::Angle).unwrap_or((0.0, 180.0));
            let needs_sight = senses.holds(Sense::LineOfSight);
            match bands.iter_mut().find(|band| (band.distance, band.angle) == (distance, angle)) {
                Some(band) => band.needs_sight &= needs_sight,
                None => bands.push(Band { distance, angle, needs_sight }),
            }
        }
        bands
    }

    /// Finds two neighbouring situations between which the chase goes on and off at once.
    fn margins(&self) -> Option<Finding> {
        let machine = self.holder.machine;
        let situations = &self.situations;
        let cycles_in = |choice: &[usize]| {
            self.cycles.iter().flat_map(|(_, all)| all).any(|index| situations.all[*index].choice == choice)
        };
        let toggles = |memory: &Memory, on: &Situation, off: &Situation| {
            let (mut memory, mut edges) = (*memory, BTreeSet::new());
            for (situation, pursues) in [(on, true), (off, false), (on, true), (off, false)] {
                edges.extend((0..2).flat_map(|_| self.holder.think(&situation.senses, &mut memory).switches()));
                if machine.nodes[memory.state].pursues != pursues {
                    return None;
                }
            }
            edges.iter().any(|edge| gives_up(machine, *edge)).then_some(edges)
        };
        let (mut places, mut at_fault) = (Vec::new(), BTreeSet::new());
        for (index, axis) in situations
            .axes
            .iter()
            .enumerate()
            .filter(|(_, axis)| axis.sense.is_of_player() || axis.sense == Sense::HomeDistance)
        {
            for lower in situations
                .all
                .iter()
                .filter(|lower| lower.choice[index] + 1 < axis.spans.len() && !lower.senses.holds(Sense::WasHit))
            {
                let cut = format!("{}{}", number(axis.spans[lower.choice[index]].1), axis.sense.unit().suffix());
                let place = match axis.sense {
                    Sense::LineOfSight => "the edge of its line of sight".to_owned(),
                    sense => format!("{cut} of {}", spaced(sense.name())),
                };
                let mut choice = lower.choice.clone();
                choice[index] += 1;
                let Some(upper) = situations.situation(choice).filter(|_| !places.contains(&place)) else { continue };
                let either_way = |memory| toggles(memory, lower, &upper).or_else(|| toggles(memory, &upper, lower));
                if let Some(edges) = self
                    .memories
                    .iter()
                    .find_map(either_way)
                    .filter(|_| !cycles_in(&lower.choice) && !cycles_in(&upper.choice))
                {
                    places.push(place);
                    at_fault.extend(edges);
                }
            }
        }
        let message = format!(
            "The chase starts and stops at the same place ({}), with no margin, so any small move there undoes the switch.",
            places.join(", and ")
        );
        (!places.is_empty())
            .then(|| Finding::new(Cause::NoMargin, Severity::Warning, message).on_edges(at_fault.into_iter().collect()))
    }

    fn stale_timers(&self) -> Vec<Finding> {
        let Holder { machine, values, .. } = self.holder;
        let finding = |(timer, (edge, situation, memory)): (&usize, &(usize, usize, Memory))| {
            let moment = Moment::new(machine, values, self.situations.all[*situation].senses, *memory, DT);
            let message = format!(
                "The timer {} can be already spent when {} begins again, left over from the last time, so it may leave at once instead of waiting. Nothing resets it when {}.",
                machine.slot_name(Slot::Timer(*timer)),
                machine.state_name(machine.edges[*edge].to),
                moment.because_of_edge(*edge),
            );
            Finding::new(Cause::StaleTimer, Severity::Warning, message).on_edges(vec![*edge])
        };
        self.stale.iter().map(finding).collect()
    }

    fn dead_ends(&self) -> Vec<Finding> {
        let machine = self.holder.machine;
        let is_reached = |state: usize| state == 0 || self.fired.iter().any(|edge| machine.edges[*edge].to == state);
        let has_peace = (0..machine.nodes.len()).any(|state| !machine.nodes[state].pursues);
        let mut findings = Vec::new();
        for (state, node) in machine.nodes.iter().enumerate() {
            let name = machine.state_name(state);
            if !is_reached(state) {
                let is_led_to = machine.edges.iter().any(|edge| edge.to == state && edge.from != state);
                let why = if is_led_to { "no transition into it ever fires" } else { "nothing leads to it" };
                findings.push(Finding::new(
                    Cause::NoWayIn,
                    Severity::Warning,
                    format!("The state {name} is never entered: {why}."),
                ));
                continue;
            }
            let shut: Vec<usize> = node.exits().filter(|edge| !self.fired.contains(edge)).collect();
            let why = shut.iter().map(|edge| self.why_shut(*edge)).collect::<Vec<_>>().join(" ");
            let is_trap = shut.len() == node.exits().len();
            let (cause, severity, message) = match (node.pursues && has_peace && !self.chase_ends, shut.is_empty()) {
                (true, true) => (
                    Cause::NoWayOut,
                    Severity::Warning,
                    format!("No exit of {name} depends on sight, range or time, so once begun the chase never ends."),
                ),
                (true, false) => (Cause::NoWayOut, Severity::Error, format!("Once begun, the chase never ends. {why}")),
                (false, false) if is_trap => {
                    (Cause::NoExit, Severity::Warning, format!("It can never leave {name}. {why}"))
                }
                (false, false) => (Cause::DeadRule, Severity::Warning, why),
                (false, true) if is_trap && state > 0 && !node.pursues => {
                    (Cause::NoExit, Severity::Warning, format!("It can never leave {name}, which has no transition."))
                }
                (false, true) => continue,
            };
            findings.push(Finding::new(cause, severity, message).on_edges(shut));
        }
        findings
    }

    /// Names what holds a transition shut.
    fn why_shut(&self, edge: usize) -> String {
        let machine = self.holder.machine;
        let from = self.holder.machine.edges[edge].from;
        let ever = |test: &Condition, wanted: bool| {
            let mut memories = self.memories.iter().filter(|memory| memory.state == from);
            memories.any(|memory| {
                self.situations
                    .all
                    .iter()
                    .any(|situation| test.holds(&self.holder.scope(&situation.senses, memory)) == wanted)
            })
        };
        let when = &machine.edges[edge].when;
        let reason = match leaves(machine, when).into_iter().find(|leaf| !ever(leaf.test, leaf.wanted)) {
            Some(leaf) => self.why_never(leaf, from),
            None if ever(when, true) => "another transition always fires first".to_owned(),
            None => "its parts are never true together".to_owned(),
        };
        format!(
            "The exit from {} (\"{}\") never fires: {reason}.",
            edge_name(machine, edge),
            machine.transition(edge).when
        )
    }

    fn why_never(&self, leaf: Leaf<'_>, state: usize) -> String {
        let machine = self.holder.machine;
        let Some((Slot::Timer(timer), limit)) = leaf.bound().map(|bound| (bound.slot, bound.limit)) else {
            return format!("\"{}\" is never {}", machine.spell(leaf.test), leaf.wanted);
        };
        let cause = if machine.nodes[state].orders().any(|order| *order == Order::Reset(timer)) {
            format!("an action of {} keeps resetting it", machine.state_name(state))
        } else if machine.clocks[timer].during.is_some_and(|during| during != state) {
            format!("it does not run during {}", machine.state_name(state))
        } else {
            "it is reset, or does not run".to_owned()
        };
        let limit = name_of(machine, limit).unwrap_or_else(|| format!("{} s", number(limit.value(self.holder.values))));
        format!("the timer {} never reaches {limit}, because {cause}", machine.slot_name(Slot::Timer(timer)))
    }
}

/// Each state's own timers that must pass some time before it is left: the state, the timer and that time.
fn graces(machine: &Machine, values: &[f32]) -> Vec<(usize, usize, f32)> {
    let of_edge = |edge: &Edge| {
        let bounds = leaves(machine, &edge.when).into_iter().filter_map(|leaf| leaf.bound());
        let waits = bounds.filter(|bound| !bound.relation.wants_less()).filter_map(|bound| match bound.slot {
            Slot::Timer(timer) if machine.clocks[timer].during == Some(edge.from) => {
                Some((edge.from, timer, bound.limit.value(values)))
            }
            _ => None,
        });
        waits.filter(|(.., limit)| *limit > 3.0 * DT).collect::<Vec<_>>()
    };
    machine.edges.iter().flat_map(of_edge).collect()
}

/// The parameters that some rule or setting in use reads.
pub fn used_parameters(machine: &Machine) -> Vec<Slot> {
    let settings = &machine.settings;
    let mut numbers: Vec<&Number> = vec![&settings.acceleration, &settings.turn_rate];
    numbers.extend(machine.nodes.iter().map(|node| node.speed.as_ref().unwrap_or(&settings.speed)));
    numbers.extend(
        [&settings.ahead_range, &settings.ahead_short_by].into_iter().filter(|_| machine.aims_at(Target::Ahead)),
    );
    numbers.extend(machine.gives(Order::PickSpot).then_some(&settings.roam_radius));
    numbers.extend(
        [&settings.pool_size, &settings.bullet_speed, &settings.damage]
            .into_iter()
            .filter(|_| machine.gives(Order::Fire)),
    );
    let conditions =
        machine.conditions().chain([&settings.snap_facing]).flat_map(|condition| machine.slots_within(condition));
    numbers.into_iter().flat_map(Number::slots).chain(conditions).collect()
}

fn unused_parameters(machine: &Machine) -> Vec<Finding> {
    let used = used_parameters(machine);
    let is_stages = |name: &str| stage_parameters().iter().any(|own| own.name == name);
    (machine.preset.params.iter().enumerate())
        .filter(|(index, parameter)| !used.contains(&Slot::Parameter(*index)) && !is_stages(&parameter.name))
        .map(|(_, parameter)| {
            format!("No rule reads {}, so its slider does nothing. Use it in a rule, or delete it.", parameter.name)
        })
        .map(|message| Finding::new(Cause::Unused, Severity::Warning, message))
        .collect()
}
