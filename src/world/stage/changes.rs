//! What a designer has changed on a stage, in the sliders' words.

use super::knob::Knob;
use super::model::Stage;
use crate::rules::Preset;
use crate::rules::edit::{changes_for_designer, value_change};
use crate::support::words::{listed, spaced};

pub struct Change {
    /// Chasers that changed alike go together: "Bat and Bat 2".
    pub whose: String,
    pub what: String,
}

impl Stage {
    pub fn tuned_presets(&self) -> Vec<Preset> {
        self.chasers.indices().map(|id| self.tuned_preset(id)).collect()
    }

    /// `presets` has what each chaser's is compared with.
    pub fn changes_from(&self, original: &Self, presets: &[Preset]) -> Vec<Change> {
        let mut all: Vec<(String, String)> = Vec::new();
        for (id, old) in self.chasers.indices().zip(presets) {
            for what in changes_for_designer(old, &self.tuned_preset(id)) {
                all.push((self.chasers[id].name.clone(), what));
            }
        }
        for knob in self.knobs() {
            let whose = match &knob {
                Knob::Chaser(id, name) if self.preset_of(*id).parameter(name).is_some() => continue,
                Knob::Chaser(id, _) => &self.chasers[*id].name,
                Knob::Player(_) => "The player",
                Knob::Round(_) => "The round",
            };
            if let Some(parameter) = self.parameter(&knob)
                && let Some((was, now)) = original.value(&knob).zip(self.value(&knob))
                && now != was
            {
                all.push((whose.to_owned(), value_change(&spaced(&parameter.name), parameter.unit, was, now)));
            }
        }
        grouped(all)
    }
}

fn grouped(all: Vec<(String, String)>) -> Vec<Change> {
    let mut groups: Vec<(Vec<String>, String)> = Vec::new();
    for (owner, what) in all {
        match groups.iter_mut().find(|(_, other)| *other == what) {
            Some((owners, _)) => owners.push(owner),
            None => groups.push((vec![owner], what)),
        }
    }
    groups.into_iter().map(|(owners, what)| Change { whose: listed(owners), what }).collect()
}
