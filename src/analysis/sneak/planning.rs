//! Finds a way through space and time that keeps out of a watch.
//!
//! A square's margin at a step is how many steps lie between then and its nearest watched one. A first pass spreads
//! from the start the widest margin with which each square can have been reached, which gives the widest to the goal.
//! A second finds the soonest and shortest way that keeps that margin. Both are plain passes over rows of numbers.

use super::watch::{Footing, NOTICED, SQUARES_A_STEP, STIRS, Watch};
use crate::support::pool;
use crate::world::sim::Setup;
use glam::{IVec2, Vec2};

/// In tenths of a square: what each move costs beyond its length, and each step spent where a meter fills.
const SETTING_OFF: u16 = 2;
const STIRRING: u16 = 150;
const NO_WAY: u16 = u16::MAX;

struct Move {
    footing: Footing,
    shift: isize,
    cost: u16,
    /// All ones for each square that it can be made to.
    leads_to: Vec<u8>,
}

pub struct Planner {
    moves: Vec<Move>,
    start: usize,
    goals: Vec<usize>,
}

/// The squares that a move can lead to, and as many that it would come from.
fn spans(count: usize, shift: isize) -> (std::ops::Range<usize>, std::ops::Range<usize>) {
    let (ahead, back) = ((shift.max(0) as usize).min(count), ((-shift).max(0) as usize).min(count));
    (ahead..count - back, back..count - ahead)
}

impl Planner {
    pub fn new(setup: &Setup, watch: &Watch) -> Self {
        let (stage, lattice, ground) = (&setup.stage, &watch.lattice, &setup.nav.ground);
        let rules = &stage.player.rules;
        let mut steps = Vec::new();
        for footing in [Footing::Waiting, Footing::Walking, Footing::Creeping]
            .into_iter()
            .take(2 + usize::from(setup.has_briefings))
        {
            let share = if footing == Footing::Waiting { 0.0 } else { footing.stance(setup).speed(rules).min(1.0) };
            let metres = share * rules.speed * watch.ticks_a_step as f32 / stage.round.tick_rate;
            for step in (0..25).map(|index| IVec2::new(index % 5 - 2, index / 5 - 2)) {
                let length = step.as_vec2().length();
                if length <= share * SQUARES_A_STEP && (length == 0.0) == (footing == Footing::Waiting) {
                    steps.push((footing, step, length, metres));
                }
            }
        }
        let moves = pool::map(steps.len(), |index| {
            let (footing, step, length, metres) = steps[index];
            let is_open = |square: usize| {
                let (from, to) = (watch.stands[lattice.beside(square, -step)?]?, watch.stands[square]?);
                Some(from.distance(to) <= metres && ground.is_clear(from, to))
            };
            Move {
                footing,
                shift: step.y as isize * lattice.width as isize + step.x as isize,
                cost: if length == 0.0 { 0 } else { (length * 10.0) as u16 + SETTING_OFF },
                leads_to: (0..lattice.count())
                    .map(|square| u8::MAX * u8::from(is_open(square) == Some(true)))
                    .collect(),
            }
        });
        let is_goal = |at: Vec2| {
            stage.goals.iter().any(|goal| {
                goal.distance_to(at) < 0.9 * rules.radius && ground.is_clear(at, ground.snap(goal.nearest_to(at)))
            })
        };
        let goals = (0..lattice.count()).filter(|square| watch.stands[*square].is_some_and(is_goal)).collect();
        Self { moves, start: lattice.square_at(ground.snap(stage.player.at)), goals }
    }

    /// Where to be at the end of each step, and in which footing to get there. With `risks_meters` it may pass where a
    /// meter fills, and does so as little as it can.
    pub fn plan(&self, watch: &Watch, risks_meters: bool) -> Option<Vec<(Vec2, Footing)>> {
        let worst = if risks_meters { NOTICED } else { STIRS };
        let margins: Vec<_> = watch.levels.iter().map(|levels| margins_of(levels, worst)).collect();
        let margin = |footing: Footing, step: usize| &margins[(footing as usize).min(margins.len() - 1)][step][..];
        let steps = watch.steps().saturating_sub(1);
        let widest = self.widest_margin(watch.lattice.count(), steps, &margin)?;
        let (least, count) = (if risks_meters { 1 } else { widest }, watch.lattice.count());

        let toll = |footing: Footing, step: usize, square: usize| {
            STIRRING * u16::from(watch.levels(footing)[step][square] == STIRS)
        };
        let mut costs = vec![vec![NO_WAY; count]];
        costs[0][self.start] = 0;
        let mut best: Option<(u16, usize, usize)> = None;
        for step in 0..steps {
            let mut next = vec![NO_WAY; count];
            for group in self.moves.chunk_by(|one, other| one.footing == other.footing) {
                let (footing, mut reached) = (group[0].footing, vec![NO_WAY; count]);
                let barred = |(cost, margin): (&u16, &u8)| if *margin < least { NO_WAY } else { *cost };
                let from: Vec<u16> = costs[step].iter().zip(margin(footing, step)).map(barred).collect();
                for own in group {
                    let (to, back) = spans(count, own.shift);
                    for ((cost, before), open) in reached[to.clone()].iter_mut().zip(&from[back]).zip(&own.leads_to[to])
                    {
                        *cost = (*cost).min(before.saturating_add(own.cost) | !(*open as i8 as u16));
                    }
                }
                if risks_meters {
                    reached
                        .iter_mut()
                        .enumerate()
                        .for_each(|(square, cost)| *cost = cost.saturating_add(toll(footing, step, square)));
                }
                for (cost, reached) in next.iter_mut().zip(reached.iter().zip(margin(footing, step)).map(barred)) {
                    *cost = (*cost).min(reached);
                }
            }
            let arrival =
                self.goals.iter().map(|goal| (next[*goal], step + 1, *goal)).min().filter(|own| own.0 < NO_WAY);
            costs.push(next);
            best = best.into_iter().chain(arrival).min();
            if best.is_some() && !risks_meters {
                break;
            }
        }

        let (_, last, mut square) = best?;
        let mut way: Vec<(Vec2, Footing)> = Vec::new();
        for step in (0..last).rev() {
            let origin = |own: &Move| square.wrapping_add_signed(-own.shift);
            let fits = |own: &&Move| {
                let toll = if risks_meters { toll(own.footing, step, square) } else { 0 };
                own.leads_to[square] != 0
                    && margin(own.footing, step)[square].min(margin(own.footing, step)[origin(own)]) >= least
                    && costs[step][origin(own)].saturating_add(own.cost + toll) == costs[step + 1][square]
            };
            // Keeping on as it is gathers the waits into a few.
            let later = way.last().map(|(_, footing)| *footing);
            let taken = self.moves.iter().filter(fits).min_by_key(|own| Some(own.footing) != later)?;
            way.push((watch.stands[square]?, taken.footing));
            square = origin(taken);
        }
        way.reverse();
        Some(way)
    }

    fn widest_margin<'a>(&self, count: usize, steps: usize, margin: &dyn Fn(Footing, usize) -> &'a [u8]) -> Option<u8> {
        let (mut kept, mut widest) = (vec![0; count], 0);
        kept[self.start] = u8::MAX;
        for step in 0..steps {
            let mut next = vec![0; count];
            for group in self.moves.chunk_by(|one, other| one.footing == other.footing) {
                let (margin, mut reached) = (margin(group[0].footing, step), vec![0_u8; count]);
                let from: Vec<u8> = kept.iter().zip(margin).map(|(kept, margin)| *kept.min(margin)).collect();
                for own in group {
                    let (to, back) = spans(count, own.shift);
                    for ((wide, before), open) in reached[to.clone()].iter_mut().zip(&from[back]).zip(&own.leads_to[to])
                    {
                        *wide = (*wide).max(before & open);
                    }
                }
                for ((wide, reached), margin) in next.iter_mut().zip(reached).zip(margin) {
                    *wide = (*wide).max(reached.min(*margin));
                }
            }
            kept = next;
            // The end of the round is a danger too.
            let steps_left = (steps - step).min(u8::MAX.into()) as u8;
            widest = self.goals.iter().map(|goal| kept[*goal].min(steps_left)).fold(widest, u8::max);
            if kept.iter().fold(0, |most, own| most.max(*own)).min(steps_left) <= widest {
                break;
            }
        }
        (widest > 0).then_some(widest)
    }
}

/// For each step and square. A step is watched if either of its ends is.
fn margins_of(levels: &[Vec<u8>], worst: u8) -> Vec<Vec<u8>> {
    let mut margins: Vec<Vec<u8>> = Vec::with_capacity(levels.len());
    let mut running = vec![u8::MAX; levels.first().map_or(0, Vec::len)];
    for ends in levels.windows(2) {
        for ((margin, first), second) in running.iter_mut().zip(&ends[0]).zip(&ends[1]) {
            *margin = if *first.max(second) >= worst { 0 } else { margin.saturating_add(1) };
        }
        margins.push(running.clone());
    }
    for step in margins.iter_mut().rev() {
        for (margin, later) in step.iter_mut().zip(&mut running) {
            *margin = (*margin).min(later.saturating_add(1));
            *later = *margin;
        }
    }
    margins
}
