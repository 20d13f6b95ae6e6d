//! Carries the designer's tuning over to a preset that has been read from its script again.

use crate::rules::preset::Preset;

/// Keeps the rules that were edited in the lab too. `None` if the script's rules have changed as well.
pub fn reread(old: &Preset, new: Preset) -> Option<Preset> {
    let is_edited =
        [old, &new].iter().all(|own| own.source.as_ref().is_some_and(|source| !source.was_read_as(&old.bare_rules())));
    let has_same_rules = old.source.as_ref().is_some_and(|source| source.was_read_as(&new.bare_rules()));
    let new = with_tuning_of(old, new);
    if !is_edited {
        return Some(new);
    }
    let params = old.params.iter().map(|own| new.parameter(&own.name).unwrap_or(own).clone()).collect();
    has_same_rules.then(|| Preset { params, source: new.source, ..old.clone() })
}

/// A value that was never tuned follows the script. One that was keeps its size in the engine's units.
pub fn with_tuning_of(old: &Preset, mut new: Preset) -> Preset {
    let Some((old_source, source)) = old.source.as_ref().zip(new.source.as_mut()) else { return new };
    source.path.clone_from(&old_source.path);
    for parameter in &mut new.params {
        let Some(own) = old.parameter(&parameter.name).filter(|own| own.unit == parameter.unit) else { continue };
        let value = own.value * (own.engine_scale.unwrap_or(1.0) / parameter.engine_scale.unwrap_or(1.0));
        if old_source.values.get(&own.name) != Some(&own.value) && parameter.check(value).is_ok() {
            parameter.value = value;
        }
        parameter.input = parameter.input.and(own.input.or(parameter.input));
    }
    new
}
