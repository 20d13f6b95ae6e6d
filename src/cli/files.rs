//! `export`, `convert` and `list`.

use super::{Verdict, arguments, findings, output};
use crate::app::open::{
    Opened, {self},
};
use crate::formats::export::{
    Format, {self},
};
use crate::formats::import::{
    Choices, {self},
};
use crate::formats::load::{
    Loaded, {self},
};
use crate::formats::{save, text};
use crate::rules;
use crate::rules::edit::changes;
use crate::support::error::{Error, Result};
use crate::support::text::Text;
use crate::support::words::counted;
use crate::world::stage::bundled;
use serde_json::json;
use std::path::Path;

pub fn export(arguments: &arguments::Export) -> Result<Verdict> {
    let original = load::preset(&arguments.preset)?;
    let mut preset = original.clone();
    if let Some(path) = &arguments.values {
        let in_file = |error: Error| error.in_file(path.display());
        let warnings = export::import_json(&mut preset, &Text::read(path)?.content).map_err(in_file)?;
        for warning in warnings {
            output::note(format!("warning: {}", in_file(warning)));
        }
    }
    findings::set_values(&mut preset, &arguments.set)?;
    let written = match arguments.to {
        Format::Ron => {
            save::preset(&arguments.out, &preset, Some(&arguments.preset)).map(|()| vec![arguments.out.clone()])?
        }
        format => export::write(format, &preset, &original, &arguments.out)?,
    };
    let written: Vec<String> = written.iter().map(|path| path.display().to_string()).collect();
    let changes = changes(&original, &preset);
    let mut text: String = written
        .iter()
        .map(|path| format!("Wrote {path}\n"))
        .chain(changes.iter().map(|change| format!("Changed {change}\n")))
        .collect();
    if arguments.to.is_folder() {
        text += &format!("\n{}", arguments.to.steps(&preset));
    }
    output::print(arguments.output.json, json!({ "written": written, "changes": changes }), text)
        .map(|()| Verdict::Good)
}

pub fn convert(arguments: &arguments::Convert) -> Result<Verdict> {
    let (mut notes, mut walls) = (Vec::new(), None);
    let loaded = match open::open(&arguments.input)? {
        Opened::Level => {
            let has_content = std::fs::metadata(&arguments.out).is_ok_and(|file| file.is_file() && file.len() > 0);
            let old = has_content.then(|| load::stage(&arguments.out)).transpose()?;
            let old_scale =
                old.as_ref().filter(|_| !save::is_text_stage(&arguments.out)).map(|old| old.stage.grid.cell_size);
            let scale = arguments.scale.or(old_scale);
            let choices = Choices { walls: arguments.walls.clone(), level: arguments.level.clone(), scale };
            let imported = import::import(&arguments.input, &choices)?;
            notes = imported.notes.clone();
            walls = imported.walls.clone();
            match old {
                Some(old) => {
                    notes.push(format!("Kept the tuning that was in {}.", arguments.out.display()));
                    notes.extend(imported.note_on_strays(&old.stage));
                    Loaded { stage: imported.keeping_tuning_of(&old.stage), ..old }
                }
                None => Loaded::unsaved(imported.stage),
            }
        }
        opened => open::as_stage(&arguments.input, opened)?,
    };
    output::warn(&loaded);
    let stage = &loaded.stage;
    if save::is_text_stage(&arguments.out) {
        notes.extend(text::losses(stage).into_iter().map(|loss| format!("In the text format: {loss}.")));
    }
    save::stage(&arguments.out, stage, &loaded.preset_files)?;
    let (width, height) = (stage.grid.width(), stage.grid.height());
    let from = walls.as_ref().map(|layer| format!(", walls from the layer \"{layer}\"")).unwrap_or_default();
    let chasers = counted(stage.chasers.len(), "chaser", "chasers");
    let text =
        format!("Wrote {}: {width} by {height} cells, {chasers}{from}.\n{}", arguments.out.display(), notes.join("\n"));
    let json = json!({ "written": arguments.out.display().to_string(), "width": width, "height": height, "walls": walls, "notes": notes });
    output::print(arguments.output.json, json, text).map(|()| Verdict::Good)
}

pub fn list(arguments: &arguments::List) -> Result<Verdict> {
    let stages = bundled::STAGES
        .names()
        .map(|name| load::stage(Path::new(name)).map(|loaded| (name, loaded.stage.doc)))
        .collect::<Result<Vec<_>>>()?;
    let presets = rules::bundled::PRESETS
        .names()
        .map(|name| load::bundled_preset(name).map(|preset| (name, preset.doc)))
        .collect::<Result<Vec<_>>>()?;
    let lines = |entries: &[(&str, String)]| {
        entries.iter().map(|(name, doc)| format!("  {name:<28}{doc}\n")).collect::<String>()
    };
    let objects = |entries: &[(&str, String)]| {
        entries.iter().map(|(name, doc)| json!({ "name": name, "doc": doc })).collect::<Vec<_>>()
    };
    let json = json!({ "stages": objects(&stages), "presets": objects(&presets) });
    output::print(arguments.output.json, json, format!("Stages\n{}\nPresets\n{}", lines(&stages), lines(&presets)))
        .map(|()| Verdict::Good)
}
