//! Parameters that nothing reads, and places that nothing sets.

use crate::analysis::finding::{Cause, Finding, Severity};
use crate::rules::condition::{Number, Slot};
use crate::rules::{Effect, Machine, Order, Parameter, Sense, Target};
use crate::world::stage::stage_parameters;

/// The parameters that some rule or setting in use reads.
fn used_parameters(machine: &Machine) -> Vec<Slot> {
    let settings = &machine.settings;
    let mut numbers: Vec<&Number> = vec![&settings.acceleration, &settings.turn_rate];
    numbers.extend(machine.states.iter().map(|state| state.speed.as_ref().unwrap_or(&settings.speed)));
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
        .map(|(_, Parameter { name, .. })| {
            let message = format!("No rule reads {name}, so its slider does nothing. Use it in a rule, or delete it.");
            Finding::new(Cause::Unused, Severity::Warning, message).about(name)
        })
        .collect()
}

pub(super) fn unset_targets(machine: &Machine) -> Vec<Finding> {
    let targets = [
        (Target::LastSeen, Sense::LastSeenDistance, Order::Remember, Effect::Remember, "to the chase's action"),
        (Target::Spot, Sense::SpotDistance, Order::PickSpot, Effect::PickSpot, "before it goes there"),
    ];
    let mut findings = Vec::new();
    for (target, distance, order, effect, place) in targets {
        if (machine.aims_at(target) || machine.reads(distance)) && !machine.gives(order) {
            let message = format!(
                "No rule sets {}, so it stays where the chaser started. Add the effect \"{}\" {place}.",
                target.phrase(),
                Effect::phrase(&effect)
            );
            findings.push(Finding::new(Cause::UnsetTarget, Severity::Warning, message).about(target.phrase()));
        }
    }
    findings
}
