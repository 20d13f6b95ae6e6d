//! A preset's values as a Godot 4 resource, and the class that the resource needs.

use super::format::ExportedFile;
use super::names::{Names, class_name, one_line, snake};
use crate::rules::Preset;
use crate::support::unit::Unit;
use std::fmt::Write;

/// GDScript's keywords and basic types, and the members of `Resource`.
const RESERVED: &str = "and as assert await break breakpoint class class_name const continue elif else enum extends false for \
    func get if in is match namespace not null or pass preload return self set signal static super trait true var void when while \
    yield bool int float PI TAU INF NAN script resource_name resource_path resource_local_to_scene resource_scene_unique_id \
    changed duplicate free reference unreference call connect notification";

pub fn files(preset: &Preset) -> Vec<ExportedFile> {
    let class = format!("{}Tuning", class_name(&preset.name));
    let stem = snake(&class);
    let mut names = Names::reserving(RESERVED);
    let mut script = format!(
        "class_name {class}\nextends Resource\n## Tuned values for {}, exported from Chaselab.\n",
        one_line(&preset.name)
    );
    let mut resource = format!(
        "[gd_resource type=\"Resource\" script_class=\"{class}\" format=3]\n\n\
         [ext_resource type=\"Script\" path=\"res://{stem}.gd\" id=\"1\"]\n\n[resource]\nscript = ExtResource(\"1\")\n"
    );
    for parameter in &preset.params {
        let key = parameter.engine_key();
        let name = names.take(&if key.is_ascii() && names.is_usable(key) { key.to_owned() } else { snake(key) });
        let scale = parameter.engine_scale.unwrap_or(1.0);
        let value = parameter.engine_value();
        let ends = [parameter.range.0 * scale, parameter.range.1 * scale];
        let range = |step: &str| {
            format!(
                "@export_range({}, {}, {step}, \"or_greater\")",
                decimal(ends[0].min(ends[1])),
                decimal(ends[0].max(ends[1]))
            )
        };
        let (annotation, kind, literal) = match parameter.unit {
            Unit::Switch => ("@export".to_owned(), "bool", (value != 0.0).to_string()),
            unit if unit.is_whole() && value.fract() == 0.0 => (range("1"), "int", value.to_string()),
            _ => (range("0.01"), "float", decimal(value)),
        };
        let about = one_line(&format!("{} ({}). {}", parameter.name, parameter.unit.name(), parameter.doc));
        let _ = write!(script, "\n## {}\n{annotation} var {name}: {kind} = {literal}\n", about.trim_end());
        let _ = writeln!(resource, "{name} = {literal}");
    }
    vec![
        ExportedFile { name: format!("{stem}.tres"), text: resource },
        ExportedFile { name: format!("{stem}.gd"), text: script },
    ]
}

fn decimal(value: f32) -> String {
    if value.fract() == 0.0 { format!("{value}.0") } else { value.to_string() }
}
