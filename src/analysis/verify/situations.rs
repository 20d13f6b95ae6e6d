//! Every combination of senses that a machine can tell apart: each sense cut at its thresholds.

use super::hold::{comparisons, cuts};
use crate::rules::condition::Slot;
use crate::rules::{Machine, Sense, Senses};
use crate::support::random::Random;
use crate::support::unit::Unit;
use crate::support::words::{number, spaced};

/// With more combinations than this, a seeded sample stands in for them.
const MOST_SITUATIONS: usize = 4096;

pub struct Situations {
    pub axes: Vec<Axis>,
    pub all: Vec<Situation>,
    pub is_complete: bool,
    player_radius: f32,
}

pub struct Axis {
    pub sense: Sense,
    /// Low and high ends. Both are the same for a count or a switch.
    pub spans: Vec<(f32, f32)>,
}

#[derive(Clone, Debug)]
pub struct Situation {
    /// A span for each axis.
    pub choice: Vec<usize>,
    pub senses: Senses,
}

impl Situations {
    pub fn of(machine: &Machine, values: &[f32], player_radius: f32) -> Self {
        let tests = comparisons(machine);
        let axis = |sense: Sense| {
            let reading = |slot: Slot, amount: f32| match slot {
                Slot::Sense(Sense::Gap) if sense == Sense::Distance => Some(amount - player_radius),
                _ => (slot == Slot::Sense(sense)).then_some(amount),
            };
            let top = if sense == Sense::Angle { 180.0 } else { f32::INFINITY };
            let cuts = cuts(&tests, values, reading).into_iter();
            let spans = match sense.unit() {
                Unit::Switch => vec![(0.0, 0.0), (1.0, 1.0)],
                Unit::Count => {
                    let pool = machine.settings.pool_size.value(values).floor().max(0.0);
                    let near_cuts = cuts.flat_map(|cut| [cut.ceil() - 1.0, cut.floor(), cut.floor() + 1.0]);
                    let mut counts: Vec<f32> =
                        near_cuts.chain([0.0, pool]).map(|count| count.min(pool).max(0.0)).collect();
                    counts.sort_by(f32::total_cmp);
                    counts.dedup();
                    counts.into_iter().map(|count| (count, count)).collect()
                }
                _ => {
                    let ends: Vec<f32> =
                        [0.0].into_iter().chain(cuts.filter(|cut| *cut > 0.0 && *cut < top)).chain([top]).collect();
                    ends.windows(2).map(|pair| (pair[0], pair[1])).collect()
                }
            };
            Axis { sense, spans }
        };
        let is_axis = |sense: &Sense| {
            *sense == Sense::Distance || machine.reads(*sense) && !matches!(sense, Sense::Gap | Sense::TimeInState)
        };
        let axes: Vec<Axis> = Sense::ALL.into_iter().filter(is_axis).map(axis).collect();
        let count = axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.spans.len()));
        let mut situations = Self { axes, all: Vec::new(), is_complete: count <= MOST_SITUATIONS, player_radius };
        let mut random = Random::new(0, 0);
        for index in 0..count.min(MOST_SITUATIONS) {
            let mut rest = if situations.is_complete { index } else { random.below(count) };
            let digit = |axis: &Axis| {
                let digit = rest % axis.spans.len();
                rest /= axis.spans.len();
                digit
            };
            let choice = situations.axes.iter().map(digit).collect();
            situations.all.extend(situations.situation(choice));
        }
        situations
    }

    pub fn span(&self, choice: &[usize], sense: Sense) -> Option<(f32, f32)> {
        self.axes.iter().zip(choice).find(|(axis, _)| axis.sense == sense).map(|(axis, span)| axis.spans[*span])
    }

    /// `None` if no real placing gives it: the chaser, the player and home must make a triangle.
    pub fn situation(&self, choice: Vec<usize>) -> Option<Situation> {
        let sides = [Sense::Distance, Sense::HomeDistance, Sense::PlayerHomeDistance]
            .map(|sense| self.span(&choice, sense).unwrap_or((0.0, f32::INFINITY)));
        if (0..3).any(|side| sides[side].0 >= sides[(side + 1) % 3].1 + sides[(side + 2) % 3].1) {
            return None;
        }
        let mut senses = Senses::default();
        for (axis, span) in self.axes.iter().zip(&choice) {
            let (low, high) = axis.spans[*span];
            senses[axis.sense] = if high.is_finite() { low.midpoint(high) } else { low * 1.25 + 1.0 };
        }
        senses[Sense::Gap] = senses[Sense::Distance] - self.player_radius;
        Some(Situation { choice, senses })
    }

    /// Where some situations lie, in words: "the player is 15 to 20.25 m away, within 45° of its facing".
    pub fn describe(&self, choices: &[&[usize]]) -> String {
        // Stretches of distance over which the other senses allow the same things.
        let mut stretches: Vec<(usize, usize, Vec<Vec<usize>>)> = Vec::new();
        for span in 0..self.axes[0].spans.len() {
            let allowed = |axis: usize| {
                let is_used =
                    |option: &usize| choices.iter().any(|choice| choice[0] == span && choice[axis] == *option);
                (0..self.axes[axis].spans.len()).filter(is_used).collect::<Vec<_>>()
            };
            let others: Vec<Vec<usize>> = (1..self.axes.len()).map(allowed).collect();
            match stretches.last_mut() {
                _ if choices.iter().all(|choice| choice[0] != span) => {}
                Some((_, last, same)) if *last + 1 == span && *same == others => *last = span,
                _ => stretches.push((span, span, others)),
            }
        }
        let describe = |(first, last, others): &(usize, usize, Vec<Vec<usize>>)| {
            let rest = self.axes[1..]
                .iter()
                .zip(others)
                .filter_map(|(axis, used)| axis.describe(*used.first()?, *used.last()?));
            let distance =
                self.axes[0].describe(*first, *last).unwrap_or_else(|| "the player is at any distance".to_owned());
            [distance].into_iter().chain(rest).collect::<Vec<_>>().join(", ")
        };
        stretches.iter().take(3).map(describe).collect::<Vec<_>>().join("; or when ")
    }
}

impl Axis {
    /// `None` if the spans from `first` to `last` are all of them.
    fn describe(&self, first: usize, last: usize) -> Option<String> {
        let low = number(self.spans[first].0);
        let high = number(self.spans[last].1);
        let unit = self.sense.unit().suffix();
        let amount = match (first == 0, last + 1 == self.spans.len()) {
            (true, true) => return None,
            (true, false) => format!("within {high}{unit}"),
            (false, true) => format!("over {low}{unit}"),
            (false, false) => format!("{low} to {high}{unit}"),
        };
        let name = spaced(self.sense.name());
        Some(match self.sense {
            Sense::Distance if first == 0 => format!("the player is {amount}"),
            Sense::Distance => format!("the player is {amount} away"),
            Sense::Angle if first == 0 => format!("in the cone ({amount} of its facing)"),
            Sense::Angle => format!("{amount} off its facing"),
            Sense::LineOfSight => if first == 0 { "hidden" } else { "in line of sight" }.to_owned(),
            Sense::HomeDistance => format!("with the chaser {amount} from home"),
            Sense::PlayerHomeDistance => format!("{amount} from its home"),
            sense if sense.unit() == Unit::Switch => format!("with {name} {}", if first == 0 { "off" } else { "on" }),
            _ => format!("with {name} {amount}"),
        })
    }
}
