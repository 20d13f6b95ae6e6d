//! Flickers and loops between states, in a run.
//!
//! When a transition fires again, the brain is run on with this tick's senses held still. If it keeps going round, the
//! rules alone are to blame. Otherwise a switch that is undone again and again while the player stands, or keeps to one
//! direction, is blamed on the chaser's own movement or on a threshold with no margin. Each detector also gives the
//! seconds after which the same fault counts as a new spell.

use super::trail::{Mark, are_at_one_range};
use crate::analysis::cause::Cause;
use crate::analysis::explain::Moment;
use crate::analysis::finding::{Finding, Severity};
use crate::analysis::verify::conduct::Conduct;
use crate::analysis::verify::held::{Mind, Model};
use crate::analysis::verify::lap::{BLIP_TICKS, FAST_SECONDS, faulty_laps, is_leashed, only_chases, rules};
use crate::rules::effect::Kind;
use crate::rules::leaves::{edge_reads, gives_up, leaves, starts_chase};
use crate::rules::sense::Topic;
use crate::rules::{EdgeId, Machine, step};
use crate::support::words::{listed, number, rounded};
use crate::world::sim::World;
use crate::world::stage::ChaserId;
use std::collections::VecDeque;

/// A slower round trip at one range is no twitch.
pub(super) const TWITCH_SECONDS: f64 = 2.0;

/// One of a chaser's recent switches.
#[derive(Clone, Copy, Debug)]
pub(super) struct Past {
    pub edge: EdgeId,
    pub mark: Mark,
    /// Whether it was hit or alerted on that tick.
    pub had_event: bool,
}

/// The switch that has just fired, and those before it, latest first.
pub(super) struct Recent<'a> {
    world: &'a World,
    index: ChaserId,
    machine: &'a Machine,
    all: &'a VecDeque<Past>,
    /// Positions of the firings of the latest transition.
    repeats: Vec<usize>,
}

type Spell = Option<(Finding, f64)>;

impl<'a> Recent<'a> {
    pub fn new(world: &'a World, index: ChaserId, all: &'a VecDeque<Past>) -> Self {
        let repeats = (0..all.len()).filter(|position| all[*position].edge == all[0].edge).collect();
        Self { world, index, machine: &world.setup.machines[index], all, repeats }
    }

    /// When the latest transition fired `laps` laps ago.
    fn ago(&self, laps: usize) -> Option<Mark> {
        self.repeats.get(laps).map(|position| self.all[*position].mark)
    }

    /// The switches of the last `laps` laps.
    fn within(&self, laps: usize) -> impl Iterator<Item = &Past> {
        self.all.iter().take(self.repeats.get(laps).copied().unwrap_or_default())
    }

    fn edges(&self) -> Vec<EdgeId> {
        let mut edges: Vec<EdgeId> = self.within(1).map(|past| past.edge).collect();
        edges.sort_unstable();
        edges.dedup();
        edges
    }

    fn found(&self, cause: Cause, severity: Severity, message: String, first: Mark) -> Spell {
        let finding = Finding { first: first.first(), at: Some(first.at), ..Finding::new(cause, severity, message) };
        Some((finding.on_edges(self.edges()), (self.world.time - self.ago(1)?.time) * 2.0 + 1.0))
    }

    /// A flicker that the rules alone explain: it has gone round once, and would go on with the senses as they are.
    pub fn held_flicker(&self) -> Spell {
        let Self { world, machine, .. } = *self;
        let (chaser, earlier) = (&world.chasers[self.index], self.ago(1)?);
        // Cheap tests first: a flicker has at least one very short stay.
        let stays = self.within(1).zip(self.all.iter().skip(1)).map(|(newer, older)| newer.mark.time - older.mark.time);
        if stays.fold(f64::MAX, f64::min) > f64::from(FAST_SECONDS.max(3.0 * world.dt)) {
            return None;
        }
        let model = Model::new(machine, &world.tuning.chasers[self.index].values, world.dt);
        let conduct = Conduct::of(chaser.body.target, chaser.body.agent.is_halted);
        let ticks = model.hold(chaser.senses, Mind { memory: chaser.remembered, conduct }, 8 * self.repeats[1] + 8);
        let mut laps = faulty_laps(&model, &ticks).into_iter();
        let lap = laps.find(|lap| lap.severity == Severity::Error && lap.edges.contains(&self.all[0].edge))?;
        // Going to and fro between places only looks like a flicker while the senses are held.
        let is_errand =
            lap.edges.iter().any(|edge| edge_reads(machine, *edge, &[Topic::Arrival, Topic::Memory, Topic::Leash]));
        let is_sure = !is_errand
            || lap.cause == Cause::Leash
            || self.ago(2).is_some_and(|third| world.time - third.time < 2.0 * f64::from(FAST_SECONDS));
        let moves_on = is_errand
            && ticks[lap.last.clone()].iter().any(|tick| tick.deeds.moves_on)
            && !lap.edges.iter().any(|edge| gives_up(machine, *edge));
        if !is_sure || moves_on || world.time - earlier.time > f64::from(lap.period * 1.5 + 2.0 * world.dt) {
            return None;
        }
        let sentence = |edge: &EdgeId| {
            let tick = ticks[lap.last.clone()].iter().rfind(|tick| tick.switches.contains(edge))?;
            let moment =
                Moment::new(machine, model.values, chaser.senses.held_for(1, world.dt), tick.before.memory, world.dt);
            Some(moment.verdict(*edge, None).sentence)
        };
        let sentences: Vec<String> = lap.edges.iter().filter_map(sentence).collect();
        let message = format!("{} Both hold at once, so {}.", sentences.join(" "), lap.effect(&model));
        let (finding, _) = self.found(lap.cause, Severity::Error, message, earlier)?;
        Some((finding.on_edges(lap.edges), f64::from(lap.period) * 1.5 + 1.0))
    }

    pub fn moving_cycle(&self) -> Spell {
        self.dropped_chase()
            .or_else(|| self.twitch())
            .or_else(|| self.lost_chase())
            .or_else(|| self.chase_between_shots())
    }

    fn why(&self) -> String {
        Moment::of(self.world, self.index).because_of_edge(self.all[0].edge)
    }

    fn reads_range(&self, edge: EdgeId) -> bool {
        leaves(self.machine, &self.machine.edges[edge].when)
            .iter()
            .filter_map(|leaf| leaf.bound())
            .any(|bound| bound.is_on_range())
    }

    /// A chase that a hit or a shout began, and another rule ended before it could take a step.
    fn dropped_chase(&self) -> Spell {
        let (now, entry) = (self.all[0], self.all.get(1).filter(|entry| entry.had_event)?);
        let is_dropped = now.mark.time - entry.mark.time < 0.2
            && starts_chase(self.machine, entry.edge)
            && gives_up(self.machine, now.edge)
            && edge_reads(self.machine, entry.edge, &[Topic::Event]);
        let message = || {
            format!(
                "A hit or a shout starts the chase, and it gives up at once because {}. So it never answers from that far.",
                self.why()
            )
        };
        let edges = vec![entry.edge, now.edge];
        let finding = Finding::new(Cause::Dropped, Severity::Error, is_dropped.then(message)?)
            .quoting(&rules(self.machine, &edges));
        Some((Finding { first: entry.mark.first(), at: Some(entry.mark.at), ..finding.on_edges(edges) }, 0.5))
    }

    /// Switches that go back and forth at one range, though the player never turns round.
    fn twitch(&self) -> Spell {
        let (now, first) = (self.all[0].mark, self.ago(3)?);
        let period = (now.time - first.time) / 3.0;
        let edges = self.edges();
        let is_twitch = period < TWITCH_SECONDS
            && edges.len() > 1
            && !self.within(3).any(|past| past.had_event)
            && edges.iter().filter(|edge| self.reads_range(**edge)).count() > 1
            && self.reads_range(self.all[0].edge)
            && are_at_one_range(self.within(3).map(|past| past.mark))
            && first.at.distance(now.at) + self.within(3).map(|past| past.mark.at.distance(now.at)).sum::<f32>() > 0.01
            && !is_leashed(self.machine, &edges);
        let states = || {
            let names = edges.iter().map(|edge| self.machine.state_name(self.machine.edges[*edge].from).to_owned());
            listed(names.collect())
        };
        let (cause, how) = match () {
            () if !is_twitch => return None,
            () if now.is_still_since(&first) => {
                (Cause::Jitter, "Its own step undoes the switch, while the player does nothing")
            }
            () if now.is_steady_since(&first) => {
                (Cause::Twitch, "The player moves steadily, and every step crosses that line again")
            }
            () => return None,
        };
        let message = format!(
            "It twitches between {} every {} s, since both switches come at {} m with no margin. {how}.",
            states(),
            number(period as f32),
            rounded(now.range(), 1)
        );
        let (finding, gap) = self.found(cause, Severity::Error, message, first)?;
        Some((finding.quoting(&rules(self.machine, &edges)), gap))
    }

    /// A chase that keeps being given up because someone moved, though the player hardly did.
    fn lost_chase(&self) -> Spell {
        let (now, last, third) = (self.all[0].mark, self.ago(1)?, self.ago(2));
        if !gives_up(self.machine, self.all[0].edge) {
            return None;
        }
        if self.within(1).any(|past| past.had_event) {
            let is_answer = self.within(1).any(|past| past.had_event && starts_chase(self.machine, past.edge));
            let third = third.filter(|third| now.is_still_since(third) && is_answer)?;
            let message = format!(
                "Each hit starts a chase that it gives up {} m short of the player, so it can be shot down with no reply. It gives up because {}.",
                rounded(now.range(), 1),
                self.why()
            );
            return self
                .found(Cause::FallsShort, Severity::Warning, message, third)
                .filter(|_| self.world.chasers[self.index].damage_taken > 0.0);
        }
        let edges = self.edges();
        let is_in_place = now.is_still_since(&last) && last.at.distance(now.at) < 1.5;
        let first = third.filter(|third| now.is_still_since(third)).or(is_in_place.then_some(last));
        let period = now.time - last.time;
        match (first, third) {
            (Some(first), _) if !self.shoots_and_moves(&edges) => {
                let (cause, how) = match (is_leashed(self.machine, &edges), period < f64::from(FAST_SECONDS)) {
                    (true, true) => (
                        Cause::Leash,
                        "It shuttles at the leash, which is measured from home while its senses reach from its body",
                    ),
                    (true, false) => (Cause::YoYo, "It yo-yos: it takes up a player who is beyond its leash"),
                    (false, true) => (Cause::Jitter, "Its own move ends the chase"),
                    (false, false) => (Cause::OwnMove, "Its own move ends the chase"),
                };
                let message = format!(
                    "{how}. It starts and gives up every {} s while the player does nothing. It gives up because {}.",
                    number(period as f32),
                    self.why()
                );
                self.found(cause, Severity::Error, message, first)
            }
            (None, Some(third))
                if now.time - third.time < 1.0 || now.walked - third.walked < 4.0 && now.time - third.time < 8.0 =>
            {
                let message = format!(
                    "It gave up three times in {} s while the player moved only {} m. The switch has no margin, so any small move undoes it. It gives up because {}.",
                    rounded((now.time - third.time) as f32, 1),
                    rounded(now.walked - third.walked, 1),
                    self.why()
                );
                self.found(Cause::Chatter, Severity::Warning, message, third)
            }
            _ => None,
        }
    }

    fn edge_attacks(&self, edge: EdgeId) -> bool {
        step::actions(&self.machine.edges[edge].then).any(|action| action.kind() == Kind::Attacks)
    }

    /// Firing and then taking cover is a cycle by design.
    fn shoots_and_moves(&self, edges: &[EdgeId]) -> bool {
        edges.iter().any(|edge| self.edge_attacks(*edge))
    }

    /// A state that only chases, and that three laps running was left for an attack as soon as it was entered.
    fn chase_between_shots(&self) -> Spell {
        let (machine, first) = (self.machine, self.ago(3)?);
        let state = machine.edges[self.all[0].edge].from;
        let was_brief =
            |position: &usize| self.all[*position].mark.tick - self.all[position + 1].mark.tick <= BLIP_TICKS;
        let edges = self.edges();
        let attacks =
            edges.iter().any(|edge| self.edge_attacks(*edge) || machine.states[machine.edges[*edge].to].attacks);
        (only_chases(machine, state) && attacks && self.repeats[..3].iter().all(was_brief) && edges.len() > 1)
            .then_some(())?;
        let name = machine.state_name(state);
        let is_tight = self.world.tick - first.tick <= 3 * BLIP_TICKS * edges.len() as u32;
        let (cause, severity, message) = match is_tight {
            true => (
                Cause::BothHold,
                Severity::Error,
                format!("It leaves {name} for the attack and is sent straight back, so it flips on every tick."),
            ),
            false => (
                Cause::BetweenShots,
                Severity::Warning,
                format!(
                    "Each attack ends in {name}, which at once picks the attack again, so it is in {name} for one tick between every two attacks."
                ),
            ),
        };
        // A few shots on consecutive ticks are a burst.
        (!is_tight || self.ago(7).is_some()).then_some(())?;
        let (finding, gap) = self.found(cause, severity, message, first)?;
        Some((finding.quoting(&rules(machine, &edges)), gap))
    }
}
