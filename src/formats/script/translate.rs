//! From the texts of a script and the files that belong with it to a preset, with an account of every line.

use super::attempts::{self, Attempt};
use super::emit::draft::Draft;
use super::emit::formula::Formula;
use super::emit::modes::LABELS;
use super::emit::trail::Trail;
use super::evaluate::inputs::{Approach, Inputs, Placed};
use super::home::Home;
use super::language::file::File;
use super::language::syntax::Line;
use super::library::Library;
use super::trial::Life;
use crate::project::FileId;
use crate::rules::Preset;
use crate::rules::Sense;
use crate::rules::effect::Kind;
use crate::rules::mistake::PlacedMistake;
use crate::rules::source::{Answers, Source};
use crate::support::error::{Error, Result};
use crate::support::words::listed;
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

/// For a 2D Godot script, when nobody has said.
pub const USUAL_PIXELS: f32 = 32.0;
const STACK_BYTES: usize = 256 << 20;
const FLAT_WORDS: [&str; 8] = [
    "Body2D",
    "Node2D",
    "Area2D",
    "Rigidbody2D",
    "Physics2D",
    "Collider2D",
    "Collision2D",
    "Vector2.Distance(transform",
];
/// A 3D script may use these too, on coordinates that it picks out or with 3D's own calls.
const FLAT_SUMS: [&str; 2] = ["Vector2.Distance(", "Vector2.MoveTowards("];
const SPATIAL_WORDS: [&str; 4] = [".z", "NavMesh", "Physics.", ".forward"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Guessed,
    Used,
    Ignored,
}

/// All that a preset is read from.
#[derive(Clone, Default)]
pub struct ImportSources {
    /// The enemy's own comes first.
    pub scripts: Vec<File>,
    pub library: Arc<Library>,
    pub enemy: Option<Placed>,
    pub player: Option<Placed>,
    /// Whether its objects are 2D, if it has any that tell.
    pub is_flat: Option<bool>,
    /// The layers of the level's walls, if there is a level.
    pub wall_layers: Option<u32>,
    /// Once it is read: the scenes, prefabs and assets that gave its values.
    pub scene_files: Vec<PathBuf>,
    /// What else is known to bear on it and is not read, a sentence each.
    pub doubts: Vec<String>,
    pub answers: Answers,
}

pub struct Imported {
    pub preset: Preset,
    pub material: ImportSources,
    /// Every line of the scripts, with any note on it.
    pub lines: BTreeMap<Line, (Use, String)>,
    pub questions: Vec<Question>,
    pub trail: Trail,
    /// By the slider's name.
    pub homes: BTreeMap<String, Home>,
    /// Of the engine's units to a metre.
    pub(super) scale: f32,
    /// The script's words for some of the preset's, and for its agent.
    pub(super) spellings: BTreeMap<String, String>,
    pub(super) agent: Option<String>,
    /// Where each slider is declared, and each `if` stands unless it tests the opposite.
    pub(super) fields: BTreeMap<String, Line>,
    pub(super) test_lines: Vec<Option<Line>>,
    /// The first line of a tick, and what its length is called there.
    pub top_of_tick: Option<(Line, String)>,
}

pub struct Question {
    pub text: String,
    /// What was taken for the answer.
    pub default: String,
    pub subject: Subject,
}

pub enum Subject {
    Scale(f32),
    /// One of these fields.
    Player(Vec<String>),
    /// One of these objects, which all carry the script.
    Enemy(Vec<String>),
    Parameters(Vec<String>),
}

impl Use {
    pub fn name(self) -> &'static str {
        ["guessed", "used", "ignored"][self as usize]
    }
}

impl Imported {
    /// The preset with the way to its script, by which the window follows that and values go back.
    pub fn followed(&self) -> Preset {
        let mut preset = self.preset.clone();
        if let Some(source) = &mut preset.source {
            source.path = Some(crate::support::files::absolute(&self.material.scripts[0].path));
        }
        preset
    }

    /// A sentence for each line that was guessed.
    pub fn guesses(&self) -> Vec<String> {
        self.preset.source.iter().flat_map(|source| &source.guesses).map(|guess| format!("Guessed, {guess}.")).collect()
    }

    pub fn line(&self, (file, line): Line) -> Option<&str> {
        self.material.scripts.get(file)?.text.lines().nth(line.checked_sub(1)?)
    }

    /// Whether a line that the rules come from has that name in it.
    pub fn rests_on(&self, name: &str) -> bool {
        let used = self.lines.iter().filter(|(_, (used, _))| *used != Use::Ignored);
        let mut texts = used.filter_map(|(line, _)| self.line(*line));
        texts.any(|text| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').any(|word| word == name))
    }

    pub(super) fn is_godot(&self) -> bool {
        self.material.scripts[0].is_gdscript()
    }

    /// As it would be read with other text in place of some lines.
    pub(super) fn with_lines(&self, lines: &BTreeMap<Line, String>) -> Result<Self> {
        let mut material = self.material.clone();
        for (file, script) in material.scripts.iter_mut().enumerate() {
            let mut new_lines = Vec::new();
            for (old, line) in script.text.lines().zip(1..) {
                new_lines.push(lines.get(&(file, line)).map_or(old, String::as_str));
            }
            script.text = new_lines.join("\n") + "\n";
        }
        material.read()
    }
}

impl ImportSources {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.scripts.iter().map(|script| &script.path).chain(&self.scene_files)
    }

    /// The evaluator calls itself as deeply as the code does, so it is given a stack of its own.
    pub fn read(self) -> Result<Imported> {
        let path = self.scripts[0].path.clone();
        let reader = std::thread::Builder::new().stack_size(STACK_BYTES).spawn(|| self.translate());
        let read = match reader {
            Ok(reader) => reader.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(cause) => Err(Error::new(format!("It could not be read: {cause}"))),
        };
        read.map_err(|error| error.in_file(path.display()))
    }

    fn translate(self) -> Result<Imported> {
        let is_godot = self.library.is_godot();
        let is_flat = self.is_flat.unwrap_or_else(|| self.names_flat_types());
        let is_in_pixels = is_godot && is_flat;
        let scale = self.answers.scale.unwrap_or(if is_in_pixels { USUAL_PIXELS } else { 1.0 });
        let mut attempt = attempts::best(&Inputs {
            library: &self.library,
            scripts: &self.scripts,
            enemy: self.enemy.as_ref(),
            player: self.player.as_ref(),
            wall_layers: self.wall_layers,
            is_godot,
            is_flat,
            scale,
            work: &std::cell::Cell::new(0),
            approach: Approach { player: self.answers.player.clone(), ..Approach::default() },
        })?;
        check_is_enemy(&attempt, is_godot)?;

        let mut questions = Vec::new();
        if is_in_pixels {
            let text = "How many pixels is a metre?".to_owned();
            questions.push(Question { text, default: scale.to_string(), subject: Subject::Scale(scale) });
        }
        questions.extend(self.ask_for_player(&mut attempt));
        let printed = &attempt.printed;
        questions.extend(ask_for_values(&mut attempt.reading.draft, &printed.preset, &printed.parameters));
        self.note_doubts(&mut attempt);
        Ok(self.into_imported(attempt, questions, scale))
    }

    fn names_flat_types(&self) -> bool {
        let names = |words: &[&str]| {
            let is_in = |script: &File, word: &str| script.text.replace(".zero", "").contains(word);
            self.scripts.iter().any(|script| words.iter().any(|word| is_in(script, word)))
        };
        names(&FLAT_WORDS) || names(&FLAT_SUMS) && !names(&SPATIAL_WORDS)
    }

    /// There is a question only if some field was taken for the player.
    fn ask_for_player(&self, attempt: &mut Attempt) -> Option<Question> {
        let field = attempt.approach.player.clone()?;
        let reading = &mut attempt.reading;
        if self.answers.player.is_none() {
            reading.draft.notes.guesses.insert((reading.class_line, format!("{field} is taken for the player")));
        }
        let mut fields = reading.strangers.clone();
        if !fields.contains(&field) {
            fields.insert(0, field.clone());
        }
        let text = "Which of these is the player?".to_owned();
        Some(Question { text, default: field, subject: Subject::Player(fields) })
    }

    fn note_doubts(&self, attempt: &mut Attempt) {
        let failure = trial_failure(attempt);
        let class_line = attempt.reading.class_line;
        let guesses = &mut attempt.reading.draft.notes.guesses;
        for line in &attempt.printed.early_switches {
            let note = "At the very start this switch is not made, since a preset always begins in its first state";
            guesses.insert((*line, note.to_owned()));
        }
        for doubt in self.doubts.iter().map(String::as_str).chain(failure) {
            guesses.insert((class_line, doubt.to_owned()));
        }
    }

    fn list_scene_files(&mut self, saved_files: Vec<FileId>) {
        self.scene_files.clear();
        let Some(project) = &self.library.project else { return };
        for file in self.enemy.iter().map(|enemy| enemy.graph.file).chain(saved_files) {
            let path = project.index.path(file).to_owned();
            if !self.scene_files.contains(&path) {
                self.scene_files.push(path);
            }
        }
    }

    fn into_imported(mut self, attempt: Attempt, questions: Vec<Question>, scale: f32) -> Imported {
        let Attempt { reading, printed, .. } = attempt;
        let draft = reading.draft;
        self.scripts = reading.scripts;
        self.list_scene_files(reading.saved_files);
        let lines = account(&draft, &self.scripts);
        let file_names: Vec<String> =
            self.files().map(|path| path.file_name().unwrap_or_default().display().to_string()).collect();

        let mut preset = printed.preset;
        let lack = if self.enemy.is_some() { "" } else { ", with no prefab or scene" };
        preset.doc = format!("Read from {}{lack}.", listed(file_names.clone()));

        let mut source = Source::new(&preset.to_ron(), &preset.bare_rules(), &preset.on_tick, printed.switches);
        source.files = file_names[..self.scripts.len()].to_vec();
        source.guesses = guesses_in(&lines, &file_names);
        source.answers = self.answers.clone();
        source.removal = printed.removal;
        source.words = printed.words;
        source.traits = draft.traits.clone();
        source.mistakes = mistakes_in(&draft, &file_names);
        source.values = preset.params.iter().map(|parameter| (parameter.name.clone(), parameter.value)).collect();
        add_labels(&mut source, &preset, reading.is_export);

        let (mut fields, mut homes) = (BTreeMap::new(), BTreeMap::new());
        for (id, slider) in &printed.parameters {
            let name = &draft.names[*id];
            if let Some(place) = &name.place {
                source.places.insert(slider.clone(), place.clone());
            }
            if let Some((component, _)) = name.engine_name.as_ref().and_then(|full| full.rsplit_once('.')) {
                source.components.insert(slider.clone(), component.to_owned());
            }
            if let Some(line) = name.line {
                fields.insert(slider.clone(), line);
            }
            if let Some(home) = &name.home {
                homes.insert(slider.clone(), home.clone());
            }
        }
        preset.source = Some(source);
        Imported {
            homes,
            preset,
            material: self,
            lines,
            questions,
            trail: printed.trail,
            scale,
            spellings: printed.spellings,
            agent: draft.agent,
            fields,
            test_lines: printed.test_lines,
            top_of_tick: reading.top_of_tick,
        }
    }
}

/// What to say of a copy that showed too little life, if nothing accounts for that.
fn trial_failure(attempt: &Attempt) -> Option<&'static str> {
    if attempt.is_shut_off || attempt.reading.is_export {
        return None;
    }
    let feels_hits = |formula: &Formula| formula.has_sense(|sense| sense == Sense::WasHit);
    match attempt.life {
        Life::Statue if attempt.can_act() && attempt.reading.draft.formulas().any(feels_hits) => {
            Some("In a trial with no shots the copy never stirred. Unless only a hit wakes it, the import has failed")
        }
        Life::Statue => Some("The import has failed, or the enemy has: in a trial the copy never moved or attacked"),
        Life::Heedless if attempt.reading.draft.minds_player() => {
            Some("The import may have failed: in a trial the copy never reacted to the player")
        }
        _ => None,
    }
}

fn add_labels(source: &mut Source, preset: &Preset, is_export: bool) {
    if preset.states.is_empty() && !is_export {
        source.labels = LABELS.iter().map(|(label, words)| ((*label).to_owned(), (*words).to_owned())).collect();
    }
    for state in &preset.states {
        // A bool that stands for the states gives one of them its name, and the other has none.
        if preset.states.len() == 2 && state.name.starts_with("not_") {
            source.labels.insert(state.name.clone(), state.name.replace('_', " "));
        }
        // Two objects of one class are two states to the reader, and one to the designer.
        if let Some((twin, number)) = state.name.rsplit_once('_')
            && number.parse::<u8>().is_ok()
            && preset.states.iter().any(|other| other.name == twin)
        {
            source.labels.insert(state.name.clone(), twin.to_owned());
        }
    }
}

fn guesses_in(lines: &BTreeMap<Line, (Use, String)>, files: &[String]) -> Vec<String> {
    let mut guesses = Vec::new();
    for ((file, line), (usage, note)) in lines {
        if *usage == Use::Guessed {
            guesses.push(format!("{} line {line}: {note}", files[*file]));
        }
    }
    guesses
}

/// Each once, at the first line that has it. `files` has the scripts' names.
fn mistakes_in(draft: &Draft, files: &[String]) -> Vec<PlacedMistake> {
    let origins = draft.steps().into_iter().map(|step| &step.origin).chain([&draft.notes]);
    let mut placed: Vec<PlacedMistake> = Vec::new();
    for ((file, line), mistake, subject) in origins.flat_map(|origin| &origin.mistakes).collect::<BTreeSet<_>>() {
        if placed.iter().all(|earlier| (&earlier.mistake, &earlier.subject) != (mistake, subject)) {
            // What the engine does for a script is counted to its first line.
            let name = &files[*file];
            let place = if *line == 1 { format!("the set-up of {name}") } else { format!("{name} line {line}") };
            placed.push(PlacedMistake { mistake: *mistake, subject: subject.clone(), place });
        }
    }
    placed
}

fn check_is_enemy(attempt: &Attempt, is_godot: bool) -> Result<()> {
    let draft = &attempt.reading.draft;
    let roams = draft.does(|kind| matches!(kind, Kind::Advances(_) | Kind::Walks))
        || attempt.life > Life::Statue && draft.start.len() + draft.tick.len() > 2;
    if attempt.reading.is_export || attempt.can_act() && (draft.minds_player() || roams && !draft.reads_input) {
        return Ok(());
    }
    let mut cause =
        "No enemy was found here: nothing that could be read walks after the player, patrols or attacks".to_owned();
    if let Some(((file, line), note)) = draft.notes.guesses.first() {
        cause += &format!(". In {}, line {line}: {note}", attempt.reading.scripts[*file].name());
    }
    let pointer = if is_godot { ", or probe the game itself" } else { "" };
    Err(Error::new(cause).cure(format!("Give the script that moves the enemy{pointer}")))
}

/// `parameters` has the preset's name for each of the draft's that is one.
fn ask_for_values(draft: &mut Draft, preset: &Preset, parameters: &[(usize, String)]) -> Vec<Question> {
    let mut questions = Vec::new();
    // Those that nothing gives a value to are asked for together.
    let (mut fields, mut defaults, mut sliders) = (Vec::new(), Vec::new(), Vec::new());
    for (id, slider) in parameters {
        let Some(parameter) = preset.parameter(slider) else { continue };
        let name = &draft.names[*id];
        let default = parameter.unit.show(parameter.value);
        if let Some(text) = name.question.clone() {
            questions.push(Question { text, default, subject: Subject::Parameters(vec![slider.clone()]) });
        } else if name.is_unset
            && let Some(line) = name.line
        {
            let field = parameter.engine_key();
            draft.notes.guesses.insert((line, format!("{field} has no value here, and is taken as {default}")));
            fields.push(field.to_owned());
            defaults.push(default);
            sliders.push(slider.clone());
        }
    }
    if !fields.is_empty() {
        let text = format!("What does the inspector hold for {}?", fields.join(", "));
        questions.push(Question { text, default: defaults.join(", "), subject: Subject::Parameters(sliders) });
    }
    questions
}

/// What became of each line of the scripts.
fn account(draft: &Draft, scripts: &[File]) -> BTreeMap<Line, (Use, String)> {
    let mut used = BTreeSet::<Line>::new();
    let mut guesses = BTreeMap::<Line, BTreeSet<&str>>::new();
    for origin in draft.steps().into_iter().map(|step| &step.origin).chain([&draft.notes]) {
        used.extend(&origin.lines);
        for (line, note) in &origin.guesses {
            guesses.entry(*line).or_default().insert(note);
        }
    }
    let mut lines = BTreeMap::new();
    for (file, script) in scripts.iter().enumerate() {
        for (text, number) in script.text.lines().zip(1..) {
            let line = (file, number);
            let usage = match guesses.get(&line) {
                Some(notes) => (Use::Guessed, Vec::from_iter(notes.iter().copied()).join(". ")),
                None if used.contains(&line) => (Use::Used, String::new()),
                None if is_code(text.trim()) => (Use::Ignored, "It reaches no movement, attack or state".to_owned()),
                None => (Use::Ignored, String::new()),
            };
            lines.insert(line, usage);
        }
    }
    lines
}

fn is_code(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
        && !["//", "#", "/*", "*", "using ", "else"].iter().any(|start| text.starts_with(start))
}
