//! What a fault is found from, and what is known of it then.

use crate::analysis::{Finding, Severity};
use crate::probe::driver::Field;
use crate::probe::measures::Measures;
use crate::probe::state::Track;
use crate::support::words::number;

pub struct Evidence<'a> {
    pub tracks: &'a [Track],
    /// Whether the states come from a variable, and not from movement.
    pub has_variable: bool,
    /// As [`Labelled`](crate::probe::state::Labelled) has them.
    pub rivals: &'a [String],
    pub measures: Measures,
    /// With the values that they had in these trials.
    pub fields: &'a [Field],
    /// How many of the game's units make a metre.
    pub scale: f32,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub finding: Finding,
    /// The trial that shows it, by its position. The finding's first tick is one of that trial's.
    pub track: usize,
    /// Values that might cure it, best first.
    pub guesses: Vec<Cure>,
    /// The first of them with which the real game no longer has the fault.
    pub cure: Option<Cure>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Cure {
    pub field: String,
    pub from: f32,
    pub to: f32,
    /// What is wrong with the value as it is. It is said only once the cure has been seen to work.
    pub reason: String,
}

impl Fault {
    pub fn new(finding: Finding, track: usize) -> Self {
        Self { finding, track, guesses: Vec::new(), cure: None }
    }

    /// A value that cures it shows that it is no matter of taste.
    pub fn confirm(&mut self, cure: Cure) {
        self.finding.story = format!("{} {}", self.finding.story, cure.reason).into();
        self.finding.severity = Severity::Error;
        self.cure = Some(cure);
    }
}

impl Cure {
    pub fn new(field: &Field, to: f32, reason: String) -> Self {
        Self { field: field.name.clone(), from: field.value, to, reason }
    }

    pub fn describe(&self) -> String {
        format!("Change {} from {} to {}", self.field, number(self.from), number(self.to))
    }
}
