//! From the texts of a script and the files that belong with it to a preset, with an account of every line.

use super::draft::Draft;
use super::file::File;
use super::formula::Formula;
use super::print::{Printed, print};
use super::reader::Inputs;
use super::scene::Scene;
use super::syntax::{Class, Line, Method};
use super::trail::Trail;
use super::{exported, tick};
use crate::rules::Preset;
use crate::rules::effect::Kind;
use crate::rules::source::{Answers, Source};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::words::listed;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

/// For a 2D Godot script, when nobody has said.
pub const USUAL_PIXELS: f32 = 32.0;
const FLAT: [&str; 8] = [
    "Body2D",
    "Node2D",
    "Area2D",
    "Rigidbody2D",
    "Physics2D",
    "Collider2D",
    "Collision2D",
    "Vector2.Distance(transform",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    Guessed,
    Used,
    Ignored,
}

/// All that a preset is read from.
#[derive(Clone, Default)]
pub struct Material {
    /// The enemy's own comes first.
    pub scripts: Vec<File>,
    pub scene: Scene,
    /// The scenes, prefabs and assets that gave its values.
    pub scene_files: Vec<PathBuf>,
    /// What else is known to bear on it and is not read, a sentence each.
    pub doubts: Vec<String>,
    pub answers: Answers,
}

pub struct Imported {
    pub preset: Preset,
    pub material: Material,
    /// Every line of the scripts, with any note on it.
    pub lines: BTreeMap<Line, (Use, String)>,
    pub questions: Vec<Question>,
    pub trail: Trail,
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
    /// A sentence for each line that was guessed.
    pub fn guesses(&self) -> Vec<String> {
        self.preset.source.iter().flat_map(|source| &source.guesses).map(|guess| format!("Guessed, {guess}.")).collect()
    }

    pub fn line(&self, (file, line): Line) -> Option<&str> {
        self.material.scripts.get(file)?.text.lines().nth(line.checked_sub(1)?)
    }

    pub(super) fn is_godot(&self) -> bool {
        self.material.is_godot()
    }

    /// As it would be read with other text in place of some lines.
    pub(super) fn with_lines(&self, lines: &BTreeMap<Line, String>) -> Result<Self> {
        let mut material = self.material.clone();
        for (file, script) in material.scripts.iter_mut().enumerate() {
            let text =
                script.text.lines().zip(1..).map(|(old, line)| lines.get(&(file, line)).map_or(old, String::as_str));
            script.text = text.collect::<Vec<_>>().join("\n") + "\n";
        }
        material.read()
    }
}

impl Material {
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.scripts.iter().map(|script| &script.path).chain(&self.scene_files)
    }

    fn is_godot(&self) -> bool {
        files::extension(&self.scripts[0].path) == "gd"
    }

    /// With the position of the enemy's own.
    fn classes(&self) -> Result<(Vec<Class>, usize)> {
        let lowered = self.scripts.iter().enumerate().map(|(position, script)| script.classes(position));
        let mut classes = lowered.collect::<Result<Vec<_>>>()?.concat();
        for position in 0..classes.len() {
            let base = Path::new(&classes[position].base);
            let file = self
                .scripts
                .iter()
                .position(|file| files::extension(base) == "gd" && file.path.file_name() == base.file_name());
            if let Some(base) = classes.iter().find(|class| Some(class.file) == file) {
                classes[position].base = base.name.clone();
            }
        }
        let in_first = classes.iter().take_while(|class| class.file == 0).count();
        let main = self.scripts[0].main_class(&classes[..in_first]);
        for holder in self.scene.holders.iter().filter(|holder| holder.alias != holder.held) {
            let (name, base) = (holder.alias.clone(), holder.held.clone());
            classes.push(Class { name, base, ..Class::default() });
        }
        main.map(|main| (classes, main))
            .ok_or_else(|| Error::new("This file holds no class").cure("Give the enemy's own script"))
    }

    pub fn read(self) -> Result<Imported> {
        let path = self.scripts[0].path.clone();
        self.translate().map_err(|error| error.in_file(path.display()))
    }

    fn translate(self) -> Result<Imported> {
        let (mut classes, main) = self.classes()?;
        let export = exported::strip(&mut classes[main], &self.scripts[0].text);
        let (is_godot, is_flat) =
            (self.is_godot(), self.scripts.iter().any(|file| FLAT.iter().any(|word| file.text.contains(word))));
        let scale = self.answers.scale.unwrap_or(if is_godot && is_flat { USUAL_PIXELS } else { 1.0 });
        let inputs = Inputs {
            classes: &classes,
            main,
            scene: &self.scene,
            is_godot,
            is_flat,
            scale,
            player: None,
            export: export.as_ref(),
        };
        let (mut draft, of_player) = with_player(inputs, self.answers.player.as_deref())?;

        let whole = draft.tick.clone();
        let needed = draft.slice();
        if export.is_none() {
            check_is_enemy(&draft)?;
        }
        let attempt = |has_states: bool| {
            let printed = print(&draft, &whole, &needed, &classes[main].name, scale, has_states);
            crate::rules::Machine::compile(&printed.preset).map(|_| printed)
        };
        let Printed { mut preset, switches, test_lines, trail, spellings, parameters, early_switches } = attempt(true)
            .or_else(|_| attempt(false))
            .map_err(|error| Error::new(format!("The script does not fit in a preset. {error}")))?;

        let of_scale = Question {
            text: "How many pixels is a metre?".to_owned(),
            default: scale.to_string(),
            subject: Subject::Scale(scale),
        };
        let mut questions: Vec<Question> =
            (is_godot && is_flat).then_some(of_scale).into_iter().chain(of_player).collect();
        questions.extend(ask_for_values(&mut draft, &preset, &parameters));

        let note = "At the very start this switch is not made, since a preset always begins in its first state";
        draft.notes.guesses.extend(early_switches.into_iter().map(|line| (line, note.to_owned())));
        let class_line = (0, classes[main].line.max(1));
        draft.notes.guesses.extend(self.doubts.iter().map(|doubt| (class_line, doubt.clone())));
        let lines = account(&draft, &self.scripts);
        let names: Vec<String> =
            self.files().map(|path| path.file_name().unwrap_or_default().display().to_string()).collect();
        let guessed = lines.iter().filter(|(_, own)| own.0 == Use::Guessed);
        let guesses =
            guessed.map(|((file, line), (_, note))| format!("{} line {line}: {note}", names[*file])).collect();
        let lack = if self.scene.has_script { "" } else { ", with no prefab or scene" };
        preset.doc = format!("Read from {}{lack}.", listed(names.clone()));
        let mut source = Source::new(&preset.to_ron(), &preset.bare_rules(), &preset.on_tick, switches);
        (source.files, source.guesses, source.answers) =
            (names[..self.scripts.len()].to_vec(), guesses, self.answers.clone());
        source.values = preset.params.iter().map(|own| (own.name.clone(), own.value)).collect();
        for (name, spelt) in &parameters {
            source.places.extend(draft.names[*name].place.clone().map(|place| (spelt.clone(), place)));
        }
        preset.source = Some(source);

        let fields =
            parameters.iter().filter_map(|(name, spelt)| Some((spelt.clone(), draft.names[*name].line?))).collect();
        let top_of_tick = classes[main].methods.iter().find_map(top_of_tick);
        Ok(Imported {
            preset,
            material: self,
            lines,
            questions,
            trail,
            scale,
            spellings,
            agent: draft.agent,
            fields,
            test_lines,
            top_of_tick,
        })
    }
}

fn top_of_tick(method: &Method) -> Option<(Line, String)> {
    let length = match method.name.as_str() {
        "Update" | "FixedUpdate" => "Time.deltaTime",
        "_physics_process" | "_process" => &method.parameters.first()?.0,
        _ => return None,
    };
    Some((method.body.first()?.line, length.to_owned()))
}

/// Where no name tells which field is the player, one that the script measures its distance to is taken for it.
fn with_player(inputs: Inputs<'_>, answer: Option<&str>) -> Result<(Draft, Option<Question>)> {
    let draft = tick::read(&inputs)?;
    let is_measured = |draft: &Draft| draft.formulas().any(|own| own.has_sense(|sense| sense.shape().is_range()));
    let strangers: Vec<String> = draft.strangers.clone();
    let tried = answer.filter(|own| strangers.iter().any(|known| known == own)).into_iter();
    for field in tried.chain(strangers.iter().map(String::as_str).filter(|_| !draft.minds_player()).take(4)) {
        let mut again = tick::read(&Inputs { player: Some(field), ..inputs })?;
        if Some(field) == answer || is_measured(&again) {
            let declared = inputs.classes.iter().flat_map(|class| &class.fields).find(|own| own.name == field);
            let guess =
                declared.filter(|_| answer.is_none()).map(|own| (own.line, format!("{field} is taken for the player")));
            again.notes.guesses.extend(guess);
            let text = "Which of these is the player?".to_owned();
            return Ok((
                again,
                Some(Question { text, default: field.to_owned(), subject: Subject::Player(strangers.clone()) }),
            ));
        }
    }
    Ok((draft, None))
}

fn check_is_enemy(draft: &Draft) -> Result<()> {
    let acts = draft.does(|kind| matches!(kind, Kind::Walks | Kind::Steers | Kind::Attacks));
    let roams = !draft.reads_input && draft.does(|kind| matches!(kind, Kind::Advances(_) | Kind::Turns | Kind::Walks));
    if acts && (draft.minds_player() || roams) {
        return Ok(());
    }
    Err(Error::new("No enemy was found here: nothing that could be read walks after the player, patrols or attacks")
        .cure("Give the script that moves the enemy, with any class that it extends"))
}

/// `parameters` has the preset's name for each of the draft's that is one.
fn ask_for_values(draft: &mut Draft, preset: &Preset, parameters: &[(usize, String)]) -> Vec<Question> {
    let (mut questions, mut unset) = (Vec::new(), Vec::new());
    for (name, spelt) in parameters {
        let (Some(parameter), name) = (preset.parameter(spelt), &draft.names[*name]) else { continue };
        let default = parameter.unit.show(parameter.value);
        if let Some(text) = name.question.clone() {
            questions.push(Question { text, default, subject: Subject::Parameters(vec![spelt.clone()]) });
        } else if let Some(line) = name.line.filter(|_| name.is_unset) {
            let field = parameter.engine_key();
            draft.notes.guesses.insert((line, format!("{field} has no value here, and is taken as {default}")));
            unset.push((field.to_owned(), default, spelt.clone()));
        }
    }
    let (fields, (values, spelt)): (Vec<_>, (Vec<_>, Vec<_>)) =
        unset.into_iter().map(|own| (own.0, (own.1, own.2))).unzip();
    let text = format!("What does the inspector hold for {}?", fields.join(", "));
    questions.extend((!fields.is_empty()).then(|| Question {
        text,
        default: values.join(", "),
        subject: Subject::Parameters(spelt),
    }));
    questions
}

fn account(draft: &Draft, scripts: &[File]) -> BTreeMap<Line, (Use, String)> {
    let (mut used, mut guesses) = (BTreeSet::<Line>::new(), BTreeMap::<Line, BTreeSet<&str>>::new());
    for origin in draft.steps().into_iter().map(|step| &step.origin).chain([&draft.notes]) {
        used.extend(&origin.lines);
        origin.guesses.iter().for_each(|(line, note)| _ = guesses.entry(*line).or_default().insert(note));
    }
    for step in draft.steps() {
        if step.formula().is_some_and(|own| own.parts().iter().any(|part| matches!(part, Formula::Cosine(_)))) {
            guesses
                .entry(step.line)
                .or_default()
                .insert("A preset cannot keep a sine or a cosine, so it keeps the angle");
        }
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
