//! From the files given to a preset, with an account of every line.

use super::draft::Draft;
use super::print::{Printed, print};
use super::project::{self, File};
use super::reader::Cast;
use super::scene::{self, Scene};
use super::syntax::{Class, Line};
use super::tick;
use crate::rules::Preset;
use crate::rules::source::Source;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::words::listed;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// For a 2D Godot script, when nobody has said.
const USUAL_PIXELS: f32 = 32.0;
const MOST_SCRIPTS: usize = 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Guessed,
    Used,
    Ignored,
}

pub struct Imported {
    pub preset: Preset,
    /// The scripts, and after them any prefab or scene.
    pub files: Vec<File>,
    /// Every line of the scripts, with any note on it.
    pub lines: BTreeMap<Line, (Use, String)>,
    pub questions: Vec<Question>,
}

pub struct Question {
    pub text: String,
    /// What was taken for the answer, and the parameter that holds it, if one does.
    pub default: String,
    pub parameter: Option<String>,
}

impl Imported {
    /// A sentence for each line that was guessed.
    pub fn guesses(&self) -> Vec<String> {
        self.preset.source.iter().flat_map(|source| &source.guesses).map(|guess| format!("Guessed, {guess}.")).collect()
    }
}

impl Use {
    pub fn name(self) -> &'static str {
        ["guessed", "used", "ignored"][self as usize]
    }
}

/// `paths` are a script with any files that belong with it, or a project's folder that has one enemy.
pub fn import(paths: &[PathBuf], scale: Option<f32>) -> Result<Imported> {
    if scale.is_some_and(|scale| !(0.01..=10_000.0).contains(&scale)) {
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
        (Some(script), _) => {
            with_files(script, paths, &if paths.len() == 1 { project::files_near(script)? } else { Vec::new() }, scale)
        }
        (None, [folder]) if folder.is_dir() => {
            let all = project::files_under(folder)?;
            let scripts = all.iter().filter(|path| project::is_script(path));
            let mut enemies: Vec<Imported> =
                scripts.filter_map(|script| with_files(script, &[], &all, scale).ok()).collect();
            let parts: Vec<PathBuf> =
                enemies.iter().flat_map(|own| own.files.iter().skip(1).map(|file| file.path.clone())).collect();
            enemies.retain(|own| !parts.contains(&own.files[0].path));
            let names: Vec<String> = enemies.iter().map(|own| own.files[0].path.display().to_string()).collect();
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
fn with_files(script: &Path, given: &[PathBuf], nearby: &[PathBuf], scale: Option<f32>) -> Result<Imported> {
    let (mut files, mut classes) = (Vec::<File>::new(), Vec::<Class>::new());
    let is_alike = |path: &&PathBuf| files::extension(path) == files::extension(script);
    let mut next = Some(script.to_owned());
    while let Some(path) = next.filter(|_| files.len() < MOST_SCRIPTS) {
        files.push(File::read(&path)?);
        classes.extend(files[files.len() - 1].classes(files.len() - 1)?);
        let is_new = |path: &&PathBuf| files.iter().all(|file| file.path.file_name() != path.file_name());
        let needed = nearby.iter().filter(|path| classes.iter().any(|class| project::is_needed_by(class, path)));
        next = given.iter().chain(needed).filter(is_alike).find(is_new).cloned();
    }
    for position in 0..classes.len() {
        let file = files.iter().position(|file| {
            classes[position].base.ends_with(".gd")
                && file.path.file_name() == Path::new(&classes[position].base).file_name()
        });
        if let Some(base) = classes.iter().find(|class| Some(class.file) == file) {
            classes[position].base = base.name.clone();
        }
    }
    let in_script = |error: Error| error.in_file(script.display());
    let own = (0..classes.len()).filter(|own| classes[*own].file == 0 && !classes[*own].name.is_empty());
    let main = own.min_by_key(|own| (classes[*own].name != files::stem(script), classes[*own].base.is_empty()));
    let main =
        main.ok_or_else(|| in_script(Error::new("This file holds no class").cure("Give the enemy's own script")))?;

    let (is_godot, script_count) = (files::extension(script) == "gd", files.len());
    let is_flat = files.iter().any(|file| {
        ["Body2D", "Node2D", "Area2D", "Rigidbody2D", "Physics2D", "Collider2D"]
            .iter()
            .any(|word| file.text.contains(word))
    });
    let (scene, scene_file) = find_scene(&files, &classes, given, nearby)?;
    let pixels = scale.unwrap_or(if is_godot && is_flat { USUAL_PIXELS } else { 1.0 });
    let cast = Cast { classes: &classes, main, scene: &scene, is_godot, is_flat, scale: pixels };
    let mut draft = tick::read(&cast).map_err(|error| error.in_file(script.display()))?;
    let needed = draft.slice();
    let attempt = |has_states: bool| {
        let printed = print(&draft, &needed, &classes[main].name, pixels, has_states);
        printed.preset.clone().checked().map(|_| printed)
    };
    let Printed { mut preset, switches } = attempt(true)
        .or_else(|_| attempt(false))
        .map_err(|error| in_script(Error::new(format!("The script does not fit in a preset. {error}"))))?;

    let lines = account(&draft, &files);
    files.extend(scene_file);
    let name_of = |file: usize| files[file].path.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let guessed = lines.iter().filter(|(_, own)| own.0 == Use::Guessed);
    let guesses = guessed.map(|((file, line), (_, note))| format!("{} line {line}: {note}", name_of(*file))).collect();
    preset.doc = format!("Read from {}.", listed((0..files.len()).map(name_of).collect()));
    preset.source = Some(Source::new(&preset.on_tick, (0..script_count).map(name_of).collect(), switches, guesses));

    let asked = preset
        .params
        .iter()
        .filter(|own| needed.iter().any(|name| draft.names[*name].question.as_ref() == Some(&own.doc)));
    let mut questions: Vec<Question> = asked
        .map(|own| Question {
            text: own.doc.clone(),
            default: own.unit.show(own.value),
            parameter: Some(own.name.clone()),
        })
        .collect();
    if scale.is_none() && pixels != 1.0 {
        questions.insert(
            0,
            Question { text: "How many pixels is a metre?".to_owned(), default: pixels.to_string(), parameter: None },
        );
    }
    Ok(Imported { preset, files, lines, questions })
}

fn find_scene(
    scripts: &[File],
    classes: &[Class],
    given: &[PathBuf],
    nearby: &[PathBuf],
) -> Result<(Scene, Option<File>)> {
    let guids: Vec<Option<String>> = scripts.iter().map(|file| project::guid(&file.path, given)).collect();
    let names: Vec<String> =
        scripts.iter().map(|file| file.path.file_name().unwrap_or_default().to_string_lossy().into_owned()).collect();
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

fn account(draft: &Draft, scripts: &[File]) -> BTreeMap<Line, (Use, String)> {
    let (mut used, mut guesses) = (BTreeSet::<Line>::new(), BTreeMap::<Line, BTreeSet<&str>>::new());
    for step in draft.steps() {
        used.extend(&step.origin.lines);
        step.origin.guesses.iter().for_each(|(line, note)| _ = guesses.entry(*line).or_default().insert(note));
    }
    let mut lines = BTreeMap::new();
    for (file, script) in scripts.iter().enumerate() {
        for (line, text) in script.text.lines().enumerate().map(|(position, text)| ((file, position + 1), text.trim()))
        {
            let is_code = text.contains(char::is_alphanumeric)
                && !["//", "#", "/*", "*", "using ", "else"].iter().any(|start| text.starts_with(start));
            lines.insert(
                line,
                match guesses.get(&line) {
                    Some(notes) => (Use::Guessed, Vec::from_iter(notes.iter().copied()).join(". ")),
                    None if used.contains(&line) => (Use::Used, String::new()),
                    None => {
                        (Use::Ignored, if is_code { "It reaches no movement, attack or state" } else { "" }.to_owned())
                    }
                },
            );
        }
    }
    lines
}
