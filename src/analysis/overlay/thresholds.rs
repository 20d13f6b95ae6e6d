//! The limits that a machine's rules compare against. Rings, cones, plot lines and timer arcs all come from these.

use crate::analysis::explain::named_value;
use crate::rules::condition::{Condition, Number, Slot};
use crate::rules::leaves::{Leaf, ends_chase, leaves, starts_chase};
use crate::rules::sense::Shape;
use crate::rules::{EdgeId, Machine, ParameterId, Setting};
use crate::support::unit::Unit;
use crate::support::words::number;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// Starts a chase.
    Enter,
    /// Ends one.
    Leave,
    Other,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Threshold {
    pub slot: Slot,
    pub value: f32,
    pub unit: Unit,
    pub role: Role,
    pub limit: Number,
    /// For an angle, the range that is tested along with it, and whether line of sight is too.
    pub cone: Option<(Option<Number>, bool)>,
}

impl Threshold {
    /// Its name and value, such as "stop distance 15 m".
    pub fn label(&self, machine: &Machine) -> String {
        let named = if self.limit.slots().is_empty() { &Number::Read(self.slot) } else { &self.limit };
        named_value(machine, named, &format!("{}{}", number(self.value), self.unit.suffix()))
    }

    /// The parameter that dragging it should change: the last one named, as `lose_scale` is in `range * lose_scale`.
    pub fn handle(&self) -> Option<ParameterId> {
        self.limit.parameters().pop()
    }

    /// The value of [`Threshold::handle`] that puts the threshold at `wanted`.
    pub fn solve(&self, values: &[f32], wanted: f32) -> Option<f32> {
        let (index, mut nudged) = (self.handle()?.index(), values.to_vec());
        nudged[index] += 1.0;
        Some(values[index] + (wanted - self.value) / (self.limit.value(nudged.as_slice()) - self.value))
            .filter(|value| value.is_finite())
    }
}

/// Each limit once, with the strongest role that it plays.
pub fn thresholds(machine: &Machine, values: &[f32]) -> Vec<Threshold> {
    let role = |edge: EdgeId| match (starts_chase(machine, edge), ends_chase(machine, edge)) {
        (true, _) => Role::Enter,
        (_, true) => Role::Leave,
        _ => Role::Other,
    };
    let mut sources: Vec<(Role, &Condition)> =
        machine.edges.iter_enumerated().map(|(index, edge)| (role(index), &edge.when)).collect();
    sources.extend(machine.conditions().skip(machine.edges.len()).map(|condition| (Role::Other, condition)));
    sources.sort_by_key(|(role, _)| *role);
    let mut found: Vec<Threshold> = Vec::new();
    for (role, condition) in sources {
        for leaf in leaves(machine, condition) {
            let Some(bound) = leaf
                .bound()
                .filter(|bound| found.iter().all(|known| (known.slot, &known.limit) != (bound.slot, bound.limit)))
            else {
                continue;
            };
            let cone = (bound.slot.shape() == Shape::Cone).then(|| {
                let beside = tested_with(machine, condition, leaf.test).unwrap_or_default();
                let range = beside
                    .iter()
                    .filter_map(Leaf::bound)
                    .find(|bound| bound.is_on_range() && bound.relation.wants_less());
                (range.map(|bound| bound.limit.clone()), beside.iter().any(|leaf| leaf.reads(Shape::Ray)))
            });
            found.push(Threshold {
                slot: bound.slot,
                value: bound.limit.value(values),
                unit: bound.unit,
                role,
                limit: bound.limit.clone(),
                cone,
            });
        }
    }
    found.retain(|threshold| threshold.value.is_finite());
    found
}

/// The leaves of the innermost `and` that holds `test`.
fn tested_with<'a>(machine: &'a Machine, within: &'a Condition, test: &Condition) -> Option<Vec<Leaf<'a>>> {
    match within {
        Condition::Not(inner) => tested_with(machine, inner, test),
        Condition::Read(Slot::Term(term)) => tested_with(machine, &machine.terms[*term].1, test),
        Condition::Any(parts) => parts.iter().find_map(|part| tested_with(machine, part, test)),
        Condition::All(parts) => (parts.iter().find_map(|part| tested_with(machine, part, test)))
            .or_else(|| Some(leaves(machine, within)).filter(|leaves| leaves.iter().any(|leaf| leaf.test == test))),
        _ => None,
    }
}

/// The farthest distance, in metres, that any rule cares about.
pub fn reach(machine: &Machine, values: &[f32]) -> f32 {
    let is_span = |threshold: &&Threshold| threshold.unit == Unit::Metres && threshold.slot.shape() != Shape::Path;
    let ranges = [Setting::ViewRange, Setting::HearingRange].into_iter().filter(|range| machine.needs(range.part()));
    // A limit that moves, as one on a sum of senses does, is no threshold.
    let parameters =
        machine.conditions().flat_map(|condition| machine.slots_within(condition)).filter_map(Slot::parameter);
    let tested =
        parameters.filter(|own| machine.preset.params[*own].unit == Unit::Metres).map(|own| values[own.index()]);
    let sensed = ranges.map(|range| machine.setting(range).value(values)).filter(|range| range.is_finite());
    thresholds(machine, values)
        .iter()
        .filter(is_span)
        .map(|threshold| threshold.value)
        .chain(sensed)
        .chain(tested)
        .fold(0.0, f32::max)
}
