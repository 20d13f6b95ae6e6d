//! Saves tuned stages as presets.

use crate::app::settings::Settings;
use crate::formats::{load, save};
use crate::support::error::Result;
use crate::support::files;
use crate::support::words::{file_name, unused_name};
use crate::world::stage::Stage;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

/// Writes each stage, and beside it a preset for each differently tuned chaser. It replaces no earlier result.
pub fn save_results(folder: &Path, results: &[(String, Stage)], settings: &mut Settings) -> Result<()> {
    files::make_folder(folder)?;
    for (name, stage) in results {
        let mut stage = stage.clone();
        let mut preset_files = BTreeMap::new();
        for chaser in stage.chasers.indices() {
            let preset = stage.tuned_preset(chaser);
            let wanted = file_name(&format!("{} {name}", preset.name));
            let key = unused_name(&wanted, |key| {
                let file = folder.join(format!("{key}.ron"));
                stage.presets.get(key).is_some_and(|known| **known != preset)
                    || file.exists() && load::preset(&file).ok().as_ref() != Some(&preset)
            });
            let path = folder.join(format!("{key}.ron"));
            if preset_files.insert(key.clone(), path.clone()).is_none() {
                save::preset(&path, &preset, Some(Path::new(&stage.chasers[chaser].preset)))?;
            }
            settings.remember_preset(&path);
            stage.give_preset(chaser, &key, Arc::new(preset));
        }
        let path_of = |stem: &str| folder.join(format!("{stem}.ron"));
        let path = path_of(&unused_name(&format!("stage_{}", file_name(name)), |stem| path_of(stem).exists()));
        save::stage(&path, &stage, &preset_files, None)?;
        settings.remember(&path);
    }
    Ok(())
}
