//! From the paths given to the files that a preset is read from.

use super::project::{self, File};
use super::scene::{self, Scene};
use super::syntax::Class;
use super::translate::{Imported, Material};
use crate::rules::source::Answers;
use crate::support::error::{Error, Result};
use crate::support::files;
use std::path::{Path, PathBuf};

const MOST_SCRIPTS: usize = 12;

/// `paths` are a script with any files that belong with it, or a project's folder that has one enemy.
pub fn import(paths: &[PathBuf], answers: &Answers) -> Result<Imported> {
    if answers.scale.is_some_and(|scale| !(0.01..=10_000.0).contains(&scale)) {
        return Err(Error::new("The scale is unusable").cure("Give the pixels in a metre, such as 32"));
    }
    if let Some(other) = paths.iter().find(|path| {
        !project::is_script(path) && !project::is_scene(path) && files::extension(path) != "meta" && !path.is_dir()
    }) {
        return Err(Error::new("This is no script, prefab or scene")
            .cure("Give a .cs or .gd file")
            .in_file(other.display()));
    }
    match (paths.iter().find(|path| project::is_script(path)), paths) {
        (Some(script), _) => with_files(
            script,
            paths,
            &if paths.len() == 1 { project::files_near(script)? } else { Vec::new() },
            answers,
        ),
        (None, [folder]) if folder.is_dir() => {
            let all = project::files_under(folder)?;
            let scripts = all.iter().filter(|path| project::is_script(path));
            let mut enemies: Vec<Imported> =
                scripts.filter_map(|script| with_files(script, &[], &all, answers).ok()).collect();
            let parts: Vec<PathBuf> =
                enemies.iter().flat_map(|own| own.material.files().skip(1).map(|file| file.path.clone())).collect();
            enemies.retain(|own| !parts.contains(&own.material.scripts[0].path));
            let names: Vec<String> =
                enemies.iter().map(|own| own.material.scripts[0].path.display().to_string()).collect();
            enemies.pop().filter(|_| names.len() == 1).ok_or_else(|| match names.len() {
                0 => Error::new("No script in this folder reads as an enemy").cure("Give one by name, to be told why"),
                count => Error::new(format!("This folder has {count} enemies:\n  {}\n", names.join("\n  ")))
                    .cure("Give one of them"),
            })
        }
        _ => Err(Error::new("There is no script among these files").cure("Give the enemy's .cs or .gd file first")),
    }
}

/// All of `given` is read, and of `nearby` what turns out to be needed.
fn with_files(script: &Path, given: &[PathBuf], nearby: &[PathBuf], answers: &Answers) -> Result<Imported> {
    let (mut scripts, mut classes) = (Vec::<File>::new(), Vec::<Class>::new());
    let is_alike = |path: &&PathBuf| files::extension(path) == files::extension(script);
    let mut next = Some(script.to_owned());
    while let Some(path) = next.filter(|_| scripts.len() < MOST_SCRIPTS) {
        scripts.push(File::read(&path)?);
        classes.extend(scripts[scripts.len() - 1].classes(scripts.len() - 1)?);
        let is_new = |path: &&PathBuf| scripts.iter().all(|file| file.path.file_name() != path.file_name());
        let named = project::names_needed(&classes);
        let needed = nearby.iter().filter(|path| named.contains(&project::loose_stem(path)));
        next = given.iter().chain(needed).filter(is_alike).find(is_new).cloned();
    }
    let (scene, scene_file) = find_scene(&scripts, &classes, given, nearby)?;
    Material { scripts, scene, scene_file, answers: answers.clone() }.read()
}

fn find_scene(
    scripts: &[File],
    classes: &[Class],
    given: &[PathBuf],
    nearby: &[PathBuf],
) -> Result<(Scene, Option<File>)> {
    let guids: Vec<Option<String>> = scripts.iter().map(|file| project::guid(&file.path, given)).collect();
    let names: Vec<String> = scripts.iter().map(File::name).collect();
    let known = |file: usize| {
        let fields = classes
            .iter()
            .filter(|class| class.file == file)
            .flat_map(|class| &class.fields)
            .filter(|field| field.is_shown);
        scene::Script {
            file,
            file_name: &names[file],
            guid: guids[file].as_deref(),
            fields: fields.map(|field| field.name.as_str()).collect(),
        }
    };
    let scripts: Vec<scene::Script<'_>> = (0..scripts.len()).map(known).collect();
    let mut nearby: Vec<&PathBuf> = nearby.iter().filter(|path| project::is_scene(path)).collect();
    nearby.sort_by_key(|path| files::extension(path) == "unity");
    for path in given.iter().filter(|path| project::is_scene(path)).chain(nearby) {
        let file = match File::read(path) {
            Err(_) if !given.contains(path) => continue,
            file => file?,
        };
        let scene = if files::extension(path) == "tscn" {
            scene::godot(&file.text, &scripts)
        } else {
            scene::unity(&file.text, &scripts)
        };
        if scene.has_script {
            return Ok((scene, Some(file)));
        } else if given.contains(path) {
            let error = Error::new(format!("Nothing in this file carries {}", names[0]));
            return Err(error
                .cure("Give the prefab or scene that does, or leave this one out")
                .in_file(path.display()));
        }
    }
    Ok((Scene::default(), None))
}
