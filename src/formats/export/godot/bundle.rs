//! The files of a Godot export. Each names the others by a relative path, so they work from any folder.

use super::spelling::BODY;
use super::{resource, rules};
use crate::formats::export::format::ExportedFile;
use crate::formats::export::names::{class_name, snake};
use crate::rules::Machine;

const PLANE: &str = include_str!("scripts/chaselab_plane.gd");

/// What every generated script leans on, and the add-on. None has a class name, so a project may hold several copies.
pub fn shared_files() -> impl Iterator<Item = ExportedFile> {
    let files = [
        ("chaselab_body.gd", BODY),
        ("chaselab_plane.gd", PLANE),
        ("addons/chaselab/chaselab_link.gd", include_str!("scripts/chaselab_link.gd")),
        ("addons/chaselab/chaselab_plane.gd", PLANE),
        ("addons/chaselab/scene_cast.gd", include_str!("scripts/scene_cast.gd")),
        ("addons/chaselab/scene_shapes.gd", include_str!("scripts/scene_shapes.gd")),
        ("addons/chaselab/stage_writer.gd", include_str!("scripts/stage_writer.gd")),
        ("addons/chaselab/plugin.gd", include_str!("scripts/plugin.gd")),
        ("addons/chaselab/plugin.cfg", include_str!("scripts/plugin.cfg")),
    ];
    files.into_iter().map(|(name, text)| ExportedFile { name: name.to_owned(), text: text.to_owned() })
}

pub fn files(machine: &Machine) -> Vec<ExportedFile> {
    let class = format!("{}Chaser", class_name(&machine.preset.name));
    let script = ExportedFile { name: format!("{}.gd", snake(&class)), text: rules::generate(machine, &class) };
    resource::files(&machine.preset).into_iter().chain([script]).chain(shared_files()).collect()
}
