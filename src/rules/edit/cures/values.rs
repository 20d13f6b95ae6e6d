//! Cures that change one value.

use super::candidate::Candidate;
use crate::rules::ids::ParameterId;
use crate::rules::preset::Preset;
use crate::support::unit::Unit;
use crate::support::words::spaced;

pub struct ValueChange {
    /// As a share of the slider, and negative for a lower value.
    pub size: f32,
    pub candidate: Candidate,
    /// A cure must pass here too, so that it has a margin.
    pub one_step_short: Preset,
}

/// Round values for one parameter, nearest first.
pub fn value_changes(preset: &Preset, index: ParameterId) -> impl Iterator<Item = ValueChange> {
    let parameter = &preset.params[index];
    let span = (parameter.range.1 - parameter.range.0).max(parameter.value.abs());
    let steps = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 5.0, 10.0, 50.0, 100.0, 1000.0];
    let step = steps
        .into_iter()
        .find(|step| *step >= span / 80.0 && (*step >= 1.0 || !parameter.unit.is_whole()))
        .unwrap_or(1e4);
    let with = move |value: f32| {
        let mut preset = preset.clone();
        preset.params[index].value = (value * 100.0).round() / 100.0;
        preset
    };
    (2..=100).flat_map(|count| [count, -count]).filter_map(move |count: i32| {
        let value = ((parameter.value / step).round() + count as f32) * step;
        // Shrinking a sense to almost nothing ends the flicker by ending the chase.
        let is_sensible = parameter.check(value).is_ok()
            && value >= parameter.value * 0.3
            && (parameter.unit != Unit::Degrees || value <= 360.0);
        let verb = if count > 0 { "Raise" } else { "Lower" };
        is_sensible.then(|| {
            let preset = with(value);
            let title =
                format!("{verb} {} to {}", spaced(&parameter.name), parameter.unit.show(preset.params[index].value));

            let size = (value - parameter.value) / span;
            let one_step_short = with(value - step * count.signum() as f32);
            ValueChange { size, candidate: Candidate::new(title, preset), one_step_short }
        })
    })
}
