//! The script that a preset was read from: where its switches stand, and what was only guessed.

use super::effect::Effect;
use crate::support::digest::Digest;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Source {
    pub files: Vec<String>,
    /// Each names its file and line. Every finding rests on them, until they are deleted from here.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub guesses: Vec<String>,
    /// A file's position and a line, for each step that switches or labels. Line 0 is none.
    switches: Vec<(usize, usize)>,
    /// Of the steps as they were read. Once those are edited, the lines no longer fit.
    steps: String,
}

fn digest(steps: &[Effect]) -> String {
    format!("{:016x}", Digest::of_text(&ron::to_string(steps).unwrap_or_default()).0)
}

impl Source {
    pub fn new(steps: &[Effect], files: Vec<String>, switches: Vec<(usize, usize)>, guesses: Vec<String>) -> Self {
        Self { files, guesses, switches, steps: digest(steps) }
    }

    /// "line 41" for each step that switches or labels, if `steps` are still those that were read.
    pub fn lines(&self, steps: &[Effect]) -> Vec<Option<String>> {
        let words = |&(file, line): &(usize, usize)| match file {
            0 => (line > 0).then(|| format!("line {line}")),
            _ => self.files.get(file).map(|name| format!("line {line} of {name}")),
        };
        if self.steps == digest(steps) { self.switches.iter().map(words).collect() } else { Vec::new() }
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
