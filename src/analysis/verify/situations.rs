//! Every combination of senses that a machine can tell apart.
//!
//! Each sense that it reads is an axis, cut at the thresholds that its rules compare it with. A situation is one stretch of
//! each axis, tried at its middle. Two ranges to the player differ only by the player's radius, so they share the first
//! axis, and situations that no placing of the points could give are left out.

use super::steady_state::{comparisons, cuts};
use crate::analysis::explain::slot_words;
use crate::rules::condition::{Comparison, Slot};
use crate::rules::sense::{Shape, Span, Topic};
use crate::rules::{Machine, Sense, Senses};
use crate::support::random::Random;
use crate::support::unit::Unit;
use crate::support::words::number;

/// With more combinations than this, a seeded sample stands in for them.
const MOST_SITUATIONS: usize = 4096;

pub const DT: f32 = 1.0 / 60.0;

pub struct Situations {
    pub axes: Vec<Axis>,
    pub all: Vec<Situation>,
    pub is_complete: bool,
    triangles: Vec<[usize; 3]>,
    player_radius: f32,
}

pub struct Axis {
    /// A sense, or every gauge that asks one question.
    pub slots: Vec<Slot>,
    pub unit: Unit,
    /// What a gauge measures, for a low reading and for a high one.
    pub words: [String; 2],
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
        let mut axes = Vec::new();
        for sense in Sense::ALL {
            let is_own_axis = machine.senses.contains(&sense)
                && !sense.shape().is_range()
                && sense.shape() != Shape::Clock
                && !matches!(sense.topic(), Topic::Tick | Topic::Luck);
            if is_own_axis || sense.shape() == Shape::RANGE {
                axes.push(Axis::new(vec![Slot::Sense(sense)], machine, &tests, values, player_radius));
            }
        }
        let gauges = machine.gauges();
        for (id, gauge) in gauges.iter_enumerated().filter(|(_, gauge)| gauge.unit().is_some()) {
            let alike: Vec<Slot> = gauges.indices().filter(|other| gauges[*other] == *gauge).map(Slot::Gauge).collect();
            if alike[0] == Slot::Gauge(id) {
                axes.push(Axis::new(alike, machine, &tests, values, player_radius));
            }
        }
        let count = axes.iter().fold(1_usize, |count, axis| count.saturating_mul(axis.spans.len()));
        let triangles = triangles(&axes);
        let mut situations =
            Self { axes, all: Vec::new(), is_complete: count <= MOST_SITUATIONS, triangles, player_radius };
        let mut random = Random::new(0, 0);
        for index in 0..count.min(MOST_SITUATIONS) {
            let mut rest = if situations.is_complete { index } else { random.below(count) };
            let mut choice = Vec::new();
            for axis in &situations.axes {
                choice.push(rest % axis.spans.len());
                rest /= axis.spans.len();
            }
            situations.all.extend(situations.situation(choice));
        }
        situations
    }

    /// The stretch that a situation has of the sense with this shape, if there is such an axis.
    pub fn span(&self, choice: &[usize], shape: Shape) -> Option<(f32, f32)> {
        self.axes
            .iter()
            .zip(choice)
            .find(|(axis, _)| axis.slots[0].shape() == shape)
            .map(|(axis, span)| axis.spans[*span])
    }

    /// `None` if no real placing gives it: no side of a triangle is longer than the other two together.
    pub fn situation(&self, choice: Vec<usize>) -> Option<Situation> {
        for triangle in &self.triangles {
            let sides = triangle.map(|axis| self.axes[axis].spans[choice[axis]]);
            if (0..3).any(|side| sides[side].0 >= sides[(side + 1) % 3].1 + sides[(side + 2) % 3].1) {
                return None;
            }
        }
        let mut senses = Senses::default();
        for (axis, span) in self.axes.iter().zip(&choice) {
            let (low, high) = axis.spans[*span];
            let reading = if high.is_finite() { low.midpoint(high) } else { low * 1.25 + 1.0 };
            for slot in &axis.slots {
                match *slot {
                    Slot::Gauge(gauge) => senses[gauge] = reading,
                    Slot::Sense(sense) => senses[sense] = reading,
                    _ => {}
                }
            }
        }
        for sense in Sense::about(Topic::Tick) {
            senses[sense] = DT;
        }
        let range = self.axes[0].slots[0].sense().map_or(0.0, |sense| senses[sense]);
        for sense in Sense::ALL.into_iter().filter(|sense| sense.shape().is_range()) {
            senses[sense] = range - sense.shape().shortfall(self.player_radius);
        }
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
    fn new(slots: Vec<Slot>, machine: &Machine, tests: &[&Comparison], values: &[f32], player_radius: f32) -> Self {
        let (own, unit) = (slots[0], machine.unit_of(slots[0]));
        let cuts = cuts(tests, values, |slot, amount| match slot.shape() {
            shape if shape.is_range() && own.shape().is_range() => Some(amount - shape.shortfall(player_radius)),
            _ => slots.contains(&slot).then_some(amount),
        });
        let of_gauge = if unit == Unit::Switch { Span::UpTo(1.0) } else { Span::Unbounded };
        let top = match own.sense().map_or(of_gauge, |sense| sense.declaration().span) {
            Span::Unbounded => f32::INFINITY,
            Span::UpTo(top) => top,
            Span::UpToSetting(setting) => machine.setting(setting).value(values).max(0.0),
        };
        let spans = if unit.is_whole() {
            let near_cuts = cuts.into_iter().flat_map(|cut| [cut.ceil() - 1.0, cut.floor(), cut.floor() + 1.0]);
            let mut counts: Vec<f32> =
                near_cuts.chain([0.0, top]).map(|count| count.min(top.floor()).max(0.0)).collect();
            counts.sort_by(f32::total_cmp);
            counts.dedup();
            counts.into_iter().map(|count| (count, count)).collect()
        } else {
            let inner = cuts.into_iter().filter(|cut| *cut > 0.0 && *cut < top);
            let ends: Vec<f32> = [0.0].into_iter().chain(inner).chain([top]).collect();
            // A graded sense often reads exactly 0, and rules ask for just that.
            let none = (unit == Unit::Scale).then_some((0.0, 0.0));
            none.into_iter().chain(ends.windows(2).map(|pair| (pair[0], pair[1]))).collect()
        };
        Self { words: [false, true].map(|holds| slot_words(machine, own, holds)), slots, unit, spans }
    }

    /// `None` if the spans from `first` to `last` are all of them.
    fn describe(&self, first: usize, last: usize) -> Option<String> {
        let low = number(self.spans[first].0);
        let high = number(self.spans[last].1);
        let unit = self.unit.suffix();
        let amount = match (first == 0, last + 1 == self.spans.len()) {
            (true, true) => return None,
            (true, false) => format!("within {high}{unit}"),
            (false, true) => format!("over {low}{unit}"),
            (false, false) => format!("{low} to {high}{unit}"),
        };
        Some(match (self.slots[0].sense(), self.unit) {
            (Some(sense), _) => sense.place(first > 0, &amount),
            (None, Unit::Switch) => format!("while {}", self.words[usize::from(first > 0)]),
            (None, _) => format!("with {} {amount}", self.words[0]),
        })
    }
}

/// Each three axes that are the distances between three points.
fn triangles(axes: &[Axis]) -> Vec<[usize; 3]> {
    let ends =
        |axis: usize| if let Shape::Ring(from, to) = axes[axis].slots[0].shape() { vec![from, to] } else { Vec::new() };
    let mut found = Vec::new();
    for third in 0..axes.len() {
        for second in 0..third {
            for first in 0..second {
                let points = [first, second, third].map(ends).concat();
                if points.len() == 6
                    && points.iter().all(|point| points.iter().filter(|other| *other == point).count() == 2)
                {
                    found.push([first, second, third]);
                }
            }
        }
    }
    found
}
