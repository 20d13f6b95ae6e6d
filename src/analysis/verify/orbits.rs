//! Plays the real brain in one core, from every memory, and gathers the faulty laps that it goes round.
//!
//! It starts after each visible move, with every variable unknown that the move did not set. A variable is given values
//! only when it comes to be read. One that is never set in the core, and drifts one way, can pass each threshold just once.
//! So it is held in each of its zones in turn. Any other is tried at every tick's worth, since two timers can matter by
//! how they fall together. Runs that come to the same memory are joined, which is what keeps that small.

use super::axes::{Region, Span};
use super::graph::{Graph, Link, leaving};
use super::held::{Essence, HeldTick, Hold, Mind, Model, go_round_again};
use super::lap::{FAST_SECONDS, Lap, faulty_laps};
use super::moves::{Value, Walker};
use super::tour;
use super::variables::Mask;
use crate::rules::Senses;
use crate::rules::brain::Memory;
use rustc_hash::FxHashMap;

/// Ticks played in one core.
const MOST_WORK: usize = 300_000;
const MOST_TICKS_IN_A_RUN: usize = 20_000;

/// Why a core cannot be cleared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    TooLarge,
    /// A test that is no straight line in the senses.
    Curved,
    /// A chance, or a variable compared with something that changes.
    Vague,
    /// This variable takes values that depend on dice, senses or other variables.
    Untimed(usize),
    /// Too many variables that run side by side.
    ManyTimers,
}

pub struct Core<'a> {
    walker: &'a Walker<'a>,
    model: &'a Model<'a>,
    graph: &'a Graph,
    links: &'a [&'a Link],
    region: &'a Region,
    senses: Senses,
    read: Mask,
    /// Those that are held in one zone at a time.
    frozen: Mask,
    doubt: Option<Doubt>,
}

impl<'a> Core<'a> {
    pub fn new(
        walker: &'a Walker<'a>,
        graph: &'a Graph,
        links: &'a [&'a Link],
        region: &'a Region,
        senses: Senses,
    ) -> Self {
        let model = walker.space.model;
        let read = links.iter().fold(0, |all, link| all | link.way.reads);
        let (mut frozen, mut doubt) = (0, links.iter().any(|link| link.way.is_vague).then_some(Doubt::Vague));
        for position in model.variables.among(read) {
            let values = links.iter().map(|link| link.way.values[position]).filter(|value| *value != Value::Kept);
            let first = values.clone().next();
            let is_like_first = |value: Value| match (value, first) {
                (Value::Drifted(own), Some(Value::Drifted(first))) => own * first >= 0.0,
                _ => matches!(value, Value::Followed(_)) && Some(value) == first,
            };
            if values.clone().all(is_like_first) {
                frozen |= 1 << position;
            } else if values.clone().any(|value| matches!(value, Value::Lost | Value::Followed(_))) {
                doubt = doubt.or(Some(Doubt::Untimed(position)));
            }
        }
        Self { walker, model, graph, links, region, senses, read, frozen, doubt }
    }

    /// With why there may be others.
    pub fn laps(&self, work: &mut usize) -> (Vec<Lap>, Option<Doubt>) {
        let (mut laps, mut left) = (Vec::new(), MOST_WORK);
        // Most faults show from any memory, so a few values of each variable are tried first.
        let mut is_finished = self.play_all(false, &mut laps, &mut left);
        if is_finished == Some(true) && laps.is_empty() && self.doubt.is_none() {
            is_finished = self.play_all(true, &mut laps, &mut left);
        }
        *work += MOST_WORK - left;
        (laps, self.doubt.or(is_finished.is_none().then_some(Doubt::ManyTimers)))
    }

    /// `None` if the work ran out. Otherwise, whether any variable that runs had to be guessed.
    fn play_all(&self, is_fine: bool, laps: &mut Vec<Lap>, left: &mut usize) -> Option<bool> {
        let variables = &self.model.variables;
        let mut waiting: Vec<(Mind, Mask)> = Vec::new();
        for Link { way, .. } in self.links.iter().filter(|link| link.is_visible) {
            let (mut memory, mut known) = (Memory { state: way.to.state, flags: way.to.flags, ..Memory::default() }, 0);
            for position in variables.among(self.read) {
                if let Value::Known(value) = way.values[position] {
                    variables.set(&mut memory, position, value);
                    known |= 1 << position;
                }
            }
            waiting.push((Mind { memory, conduct: way.to.conduct }, known));
        }
        let (mut seen, mut run, mut has_guessed) = (FxHashMap::default(), 0, false);
        while let Some((mind, known)) = waiting.pop() {
            run += 1;
            let (ticks, stopped) = self.play(mind, known, run, &mut seen)?;
            *left = left.checked_sub(ticks.len() + 1)?;
            let is_possible = |lap: &Lap| self.walker.space.allows_moving(self.region, lap.moved);
            for lap in faulty_laps(self.model, &ticks).into_iter().filter(is_possible) {
                laps.extend(laps.iter().all(|own| !own.is_like(&lap) || own.cause != lap.cause).then_some(lap));
            }
            if let Some((mut mind, known, position)) = stopped {
                has_guessed |= self.frozen >> position & 1 == 0;
                for value in self.values_of(position, is_fine)? {
                    variables.set(&mut mind.memory, position, value);
                    waiting.push((mind, known | 1 << position));
                }
            }
        }
        Some(has_guessed)
    }

    fn node_of(&self, mind: &Mind) -> Option<usize> {
        self.graph.position(&tour::node_of(self.walker, mind))
    }

    /// Until it leaves the core, settles, meets a memory seen before, or needs a variable that is unknown.
    #[expect(clippy::type_complexity, reason = "the mind and the variable are used once, by the one caller")]
    fn play(
        &self,
        mind: Mind,
        mut known: Mask,
        run: usize,
        seen: &mut FxHashMap<Essence, (usize, usize)>,
    ) -> Option<(Vec<HeldTick>, Option<(Mind, Mask, usize)>)> {
        let variables = &self.model.variables;
        let (mut hold, mut ticks) = (Hold::new(self.model, self.senses, mind), Vec::<HeldTick>::new());
        let mut node = self.node_of(&mind);
        while let Some(ways) = node.map(|node| leaving(self.links, node)) {
            (ticks.len() < MOST_TICKS_IN_A_RUN).then_some(())?;
            if let Some(position) =
                variables.among(ways.iter().fold(0, |all, link| all | link.way.reads) & !known).next()
            {
                return Some((ticks, Some((hold.mind, known, position))));
            }
            let mut tick = hold.tick();
            node = self.node_of(&hold.mind);
            let is_taken = |link: &&&Link| {
                Some(link.to) == node && (link.way.switches, link.way.deeds) == (tick.switches, tick.deeds)
            };
            let Some(taken) = ways.iter().find(is_taken) else { break };
            for position in variables.among(self.read & !known) {
                let sets = |link: &&Link| matches!(link.way.values[position], Value::Known(_) | Value::Lost);
                known |= Mask::from(ways.iter().filter(is_taken).all(sets)) << position;
            }
            for position in variables.among(!known | self.frozen) {
                variables.set(&mut hold.mind.memory, position, variables.get(&tick.before.memory, position));
            }
            (tick.after, tick.arrived, tick.looks_away) = (hold.mind, taken.way.arrived, taken.way.looks_away);
            ticks.push(tick);
            if !tick.is_quiet() {
                match seen.insert(self.model.essence(&hold.mind, known), (run, ticks.len() - 1)) {
                    Some((own, earlier)) if own == run => go_round_again(&mut ticks, earlier),
                    Some(_) => {}
                    None if hold.leap(&tick) => continue,
                    None => {}
                }
                break;
            }
            if !hold.leap(&tick) {
                break;
            }
        }
        Some((ticks, None))
    }

    /// `None` if there are too many.
    fn values_of(&self, position: usize, is_fine: bool) -> Option<Vec<f32>> {
        let variable = &self.model.variables.all[position];
        let drift = |link: &&Link| if let Value::Drifted(amount) = link.way.values[position] { amount } else { 0.0 };
        let slowest = |least: f32, amount: f32| if amount.abs() < least.abs() { amount } else { least };
        let mut zones = variable.zones();
        let step = self.links.iter().map(drift).filter(|amount| *amount != 0.0).reduce(slowest);
        if self.frozen >> position & 1 == 1 {
            // One that never pauses is through a narrow zone before a flicker could be seen.
            if let Some(step) = step.filter(|_| self.links.iter().all(|link| drift(link) != 0.0)) {
                let last = if step > 0.0 { zones[zones.len() - 1] } else { zones[0] };
                zones.retain(|zone| *zone == last || (zone.1 - zone.0) / step.abs() * self.model.dt >= FAST_SECONDS);
            }
        } else if let Some(step) = step.map(f32::abs).filter(|_| is_fine) {
            let ends = zones.iter().map(|zone| zone.0).filter(|end| end.is_finite());
            let low = (ends.clone().fold(0.0, f32::min) - step).max(variable.span.0);
            let count =
                Some(((ends.fold(0.0, f32::max) - low) / step) as usize + 2).filter(|count| *count < MOST_WORK)?;
            zones.extend((0..count).map(|ticks| (low + step * ticks as f32).min(variable.span.1)).map(|at| (at, at)));
        }
        Some(zones.into_iter().map(|(low, high)| Span { low, high }.middle()).collect())
    }
}
