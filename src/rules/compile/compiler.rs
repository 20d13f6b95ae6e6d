//! What is known of a preset part of the way through, and the small things that all of its parts need.

use crate::rules::condition::{Condition, Number, Slot};
use crate::rules::declared::vocabulary;
use crate::rules::ids::{EdgeId, FlagId, NumberId, StateId, SumId, TestId};
use crate::rules::machine::{Edge, Face, KeptNumber, MOST_FLAGS, MOST_NUMBERS};
use crate::rules::preset::Preset;
use crate::rules::source::Line;
use crate::rules::step::{Step, Sum};
use crate::rules::typing::Vocabulary;
use crate::support::error::{Error, Result, unknown};
use crate::support::place::Place;
use crate::support::unit::Unit;
use crate::support::words::unused_name;
use index_vec::IndexVec;

pub struct Compiler<'a> {
    pub preset: &'a Preset,
    pub vocabulary: Vocabulary,
    pub edges: IndexVec<EdgeId, Edge>,
    pub flags: IndexVec<FlagId, String>,
    pub numbers: IndexVec<NumberId, KeptNumber>,
    pub sums: IndexVec<SumId, String>,
    pub tests: Vec<Condition>,
    pub sources: Vec<(Slot, Vec<Slot>)>,
    /// The steps that end each wait, an outer wait's before those inside it.
    pub waits: Vec<Step>,
    /// Each wait's flag, with the state whose end cancels it.
    pub wait_flags: Vec<(FlagId, Option<StateId>)>,
    /// For each label, what is done beside it.
    pub labelled: Vec<(StateId, Vec<Step>)>,
    /// Of the steps that switch or label and are still to come.
    pub lines: std::vec::IntoIter<Option<Line>>,
    pub next_test: TestId,
    pub step_count: usize,
}

impl<'a> Compiler<'a> {
    pub fn new(preset: &'a Preset) -> Result<Self> {
        let kept = |name: &String, unit, face| KeptNumber { name: name.clone(), unit, face };
        let variables = preset.numbers.iter().map(|number| kept(&number.name, number.unit, Face::Variable));
        let meters = preset.meters.iter().map(|meter| kept(&meter.name, Unit::Scale, Face::Meter));
        let vocabulary = vocabulary(preset)?;
        let lines = preset.source.as_ref().map(|source| source.lines(&preset.on_tick)).unwrap_or_default();
        Ok(Self {
            preset,
            vocabulary,
            edges: IndexVec::new(),
            flags: preset.flags.clone(),
            numbers: variables.chain(meters).collect(),
            sums: IndexVec::new(),
            tests: Vec::new(),
            sources: Vec::new(),
            waits: Vec::new(),
            wait_flags: Vec::new(),
            labelled: Vec::new(),
            lines: lines.into_iter(),
            next_test: TestId::default(),
            step_count: 0,
        })
    }

    /// Reads a formula, and adds the steps that measure its gauges to `before`.
    pub fn read<T>(
        &mut self,
        before: &mut Vec<Step>,
        place: &Place,
        read: impl FnOnce(&mut Vocabulary) -> Result<T>,
    ) -> Result<T> {
        self.vocabulary.asked.clear();
        let result = read(&mut self.vocabulary).map_err(|error| error.at(place))?;
        for gauge in self.vocabulary.asked.drain(..) {
            // One that is shared may have been measured only in a branch that this tick has not taken.
            if !before.contains(&Step::Measure(gauge)) {
                before.push(Step::Measure(gauge));
            }
        }
        Ok(result)
    }

    /// With no text, it is `otherwise`.
    pub fn condition(
        &mut self,
        text: Option<&String>,
        otherwise: bool,
        before: &mut Vec<Step>,
        place: &Place,
    ) -> Result<Condition> {
        match text {
            Some(text) => self.read(before, place, |names| names.condition(text)),
            None => Ok(Condition::Always(otherwise)),
        }
    }

    pub fn seconds(&mut self, text: &str, before: &mut Vec<Step>, place: &Place) -> Result<Number> {
        self.read(before, place, |names| names.amount(text, Unit::Seconds))
    }

    /// `about` names it if it goes wrong.
    pub fn sum(&mut self, number: Number, about: String) -> Box<Sum> {
        Box::new(Sum { id: self.sums.push(about), number })
    }

    pub fn state_named(&self, name: &str, place: &Place) -> Result<StateId> {
        find("state", name, self.vocabulary.states.iter()).map_err(|error| error.at(place))
    }

    fn free_name(&self, wanted: &str) -> String {
        unused_name(wanted, |name| {
            self.preset.declares(name)
                || self.flags.iter().any(|flag| flag == name)
                || self.numbers.iter().any(|number| number.name == name)
        })
    }

    /// A flag that no formula can name.
    pub fn hidden_flag(&mut self, wanted: &str, place: &Place) -> Result<FlagId> {
        if self.flags.len() >= MOST_FLAGS {
            let cause = format!("This needs a flag, and the limit of {MOST_FLAGS} is used up");
            return Err(Error::new(cause).cure("Remove some flags or waits").at(place));
        }
        Ok(self.flags.push(self.free_name(wanted)))
    }

    /// A number of seconds that no formula can name.
    pub fn hidden_clock(&mut self, wanted: &str, face: Face, place: &Place) -> Result<NumberId> {
        let clock = self.numbers.push(KeptNumber { name: self.free_name(wanted), unit: Unit::Seconds, face });
        self.check_numbers(place)?;
        Ok(clock)
    }

    pub fn check_numbers(&self, place: &Place) -> Result<()> {
        if self.numbers.len() > MOST_NUMBERS {
            let cause = format!("Its numbers, meters, waits and delays come to more than the limit of {MOST_NUMBERS}");
            return Err(Error::new(cause).cure("Remove some").at(place));
        }
        Ok(())
    }
}

/// The position of `name` among `names`, which are the preset's names for one kind of thing.
pub fn find<'a, Id: From<usize>>(
    kind: &str,
    name: &str,
    names: impl Iterator<Item = &'a String> + Clone,
) -> Result<Id> {
    match names.clone().position(|candidate| candidate == name) {
        Some(position) => Ok(Id::from(position)),
        None => Err(unknown(kind, name, names)),
    }
}
