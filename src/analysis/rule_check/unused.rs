//! Parameters that nothing reads.

use crate::analysis::finding::{Cause, Finding, Severity};
use crate::preset::condition::{Number, Slot};
use crate::preset::{Machine, Order, Target};
use crate::stage::stage_parameters;

/// The parameters that some rule or setting in use reads.
fn used_parameters(machine: &Machine) -> Vec<Slot> {
    let settings = &machine.settings;
    let mut numbers: Vec<&Number> = vec![&settings.acceleration, &settings.turn_rate];
    numbers.extend(machine.states.iter().map(|node| node.speed.as_ref().unwrap_or(&settings.speed)));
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

pub(super) fn unused_parameters(machine: &Machine) -> Vec<Finding> {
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
