//! The script that a preset was read from: where its switches stand, and what was only guessed.

use super::effect::Effect;
use super::mistake::PlacedMistake;
use crate::support::digest::Digest;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A position among the files, and a line of that file from 1.
pub type Line = (usize, usize);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Source {
    pub files: Vec<String>,
    /// Of the enemy's own script, which the window follows and by which values go back.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<PathBuf>,
    #[serde(skip_serializing_if = "Answers::are_none")]
    pub answers: Answers,
    /// Each names its file and line. Every finding rests on them, until they are deleted from here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<String>,
    /// As they were read, which tells them from those that were tuned since.
    pub values: BTreeMap<String, f32>,
    /// The file and line at which the project holds each value. The others are the script's own, or the engine's.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub places: BTreeMap<String, String>,
    /// The component or node that each value belongs to.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub components: BTreeMap<String, String>,
    /// The flag that is on once the enemy has removed itself from its game. Doing nothing from then on is no fault.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub removal: Option<String>,
    /// How to speak of each name that is not the script's own, with [`NOT`] in it if it is true or false. One that has
    /// no words is only the reader's bookkeeping, and is never spoken of.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub words: BTreeMap<String, String>,
    /// The same for its labels, and for a state that the script has no name for.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub labels: BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub mistakes: Vec<PlacedMistake>,
    #[serde(skip_serializing_if = "Traits::are_none")]
    pub traits: Traits,
    /// For each step that switches or labels. Line 0 is none.
    switches: Vec<Line>,
    /// Of the steps as they were read, with their formulas and without. Once a step is added or moved, no line fits.
    steps: String,
    shape: String,
    /// Of the rules as they were read, without their values. It tells whether they were edited in the lab.
    #[serde(skip_serializing_if = "String::is_empty")]
    rules: String,
}

/// Stands where "not " goes in the words for something that is false.
pub const NOT: &str = "{not }";

/// What its game has and the lab does not, which the check must allow for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Traits {
    /// Whether the engine holds it and the player apart.
    pub is_solid: bool,
    /// Whether the player's own script spares the player for a while after each blow.
    pub spares_player: bool,
    /// A field, node or method whose name says that the enemy is meant to see.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sight: Option<String>,
    /// A variable that the game must switch before the enemy does anything, and the way that it is taken to stand.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<(String, bool)>,
}

impl Traits {
    fn are_none(&self) -> bool {
        *self == Self::default()
    }
}

/// What a script cannot say of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Answers {
    /// The pixels in a metre.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<f32>,
    /// The field that is the player.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub player: Option<String>,
    /// The object whose values it has, where several carry the script.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub enemy: Option<String>,
}

impl Answers {
    fn are_none(&self) -> bool {
        *self == Self::default()
    }
}

fn digest(text: &str) -> String {
    format!("{:016x}", Digest::of_text(text).0)
}

fn shape(steps: &[Effect]) -> String {
    let mut text = String::new();
    for step in steps {
        text += &step.wording();
        for (_, arm) in step.arms() {
            text += &format!("({})", shape(arm));
        }
    }
    text
}

impl Source {
    /// `all` that was read and its `bare_rules` are text, and `steps` are those of a tick.
    pub fn new(all: &str, bare_rules: &str, steps: &[Effect], switches: Vec<Line>) -> Self {
        Self {
            switches,
            steps: digest(all),
            shape: digest(&shape(steps)),
            rules: digest(bare_rules),
            ..Self::default()
        }
    }

    /// Whether no script gave the rules, since none could be read.
    pub fn is_stand_in(&self) -> bool {
        self.files.is_empty()
    }

    pub fn was_read_as(&self, bare_rules: &str) -> bool {
        self.rules == digest(bare_rules)
    }

    /// Whether `steps` are still those that were read, but for their formulas.
    pub fn fits(&self, steps: &[Effect]) -> bool {
        self.shape == digest(&shape(steps))
    }

    pub fn is_same_reading(&self, other: &Self) -> bool {
        (&self.steps, &self.switches, &self.answers) == (&other.steps, &other.switches, &other.answers)
    }

    /// The line of each of `steps` that switches or labels.
    pub fn lines(&self, steps: &[Effect]) -> Vec<Option<Line>> {
        if !self.fits(steps) {
            return Vec::new();
        }
        self.switches.iter().map(|&(file, line)| (line > 0).then_some((file, line))).collect()
    }

    /// "line 41", or "line 8 of Monster.cs".
    pub fn line_words(&self, (file, line): Line) -> String {
        match self.files.get(file) {
            Some(name) if file > 0 => format!("line {line} of {name}"),
            _ => format!("line {line}"),
        }
    }

    /// [`Self::doubt`] with only the place, to end a finding with.
    pub fn short_doubt(&self) -> Option<String> {
        let place = self.guesses.first()?.split(": ").next()?;
        let more = if self.guesses.len() > 1 { ", among others" } else { "" };
        Some(format!("This rests on a guess about {place}{more}."))
    }

    /// A sentence for whatever is said of the preset, if anything was guessed.
    pub fn doubt(&self) -> Option<String> {
        let more = match self.guesses.len() {
            0 | 1 => String::new(),
            count => format!(", and {} more", count - 1),
        };
        self.guesses.first().map(|first| format!("This rests on a guess ({first}{more})."))
    }
}
