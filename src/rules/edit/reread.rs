//! Carries the designer's tuning over to a preset that has been read from its script again.

use crate::rules::preset::Preset;

/// A value that was never tuned follows the script. One that was keeps its size in the engine's units.
pub fn reread(old: &Preset, mut new: Preset) -> Preset {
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
