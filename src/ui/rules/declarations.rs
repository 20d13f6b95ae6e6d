//! The parts of a preset that its states refer to: terms, timers, flags, parameters and the body.

use super::form::{BUTTONS, Entry, Form, lead_in};
use crate::rules::edit::{Edit, EffectList, Field, List};
use crate::rules::{Parameter, ParameterId, Part, Preset, Term, TimerId};
use crate::support::unit::Unit;
use crate::support::words::title;
use crate::ui::widgets;
use egui::Ui;

/// A card for each entry of a list, with its name and buttons on the first row. `details` is given its position.
fn cards(
    ui: &mut Ui,
    form: &mut Form<'_>,
    list: List,
    kind: &str,
    about: &str,
    details: impl Fn(&mut Ui, &mut Form<'_>, usize),
) {
    widgets::note(ui, about);
    let names = list.names(form.preset);
    for (position, text) in names.iter().enumerate() {
        ui.push_id((kind, position), |ui| {
            widgets::card(ui, |ui| {
                form.row(ui, |ui, form| {
                    let name = &format!("Name of {kind} {}", position + 1);
                    let entry = Entry { name, field: Field::NameOf(list, position), text, hint: "name" };
                    form.words(ui, entry, ui.available_width() - BUTTONS);
                    form.reorder_buttons(ui, text, list, position, names.len());
                });
                details(ui, form, position);
            })
        });
    }
}

fn prose(ui: &mut Ui, form: &mut Form<'_>, entry: Entry<'_>) {
    form.row(ui, |ui, form| form.words(ui, entry, ui.available_width()));
}

pub fn terms(ui: &mut Ui, form: &mut Form<'_>) {
    let about = "A term names a condition, so that rules can share it. It may use the terms above it.";
    cards(ui, form, List::Terms, "term", about, |ui, form, position| {
        let Term { name, means } = &form.preset.terms[position];
        form.row(ui, |ui, form| {
            lead_in(ui, "means");
            let name = &format!("Meaning of {name}");
            form.condition(ui, Entry { name, field: Field::Meaning(position), text: means, hint: "a condition" }, 0.0);
        });
    });
    ui.add_space(12.0);
    let about = "A flag is on or off. Effects set and clear it, and conditions read it by name.";
    cards(ui, form, List::Flags, "flag", about, |_, _, _| {});
    if ui.button("Add a flag").clicked() {
        form.add(List::Flags, |number| format!("Name of flag {number}"));
    }
}

pub fn timers(ui: &mut Ui, form: &mut Form<'_>) {
    const EVERY_STATE: &str = "every state";
    let about = "A timer counts seconds. It keeps its value between states unless something resets it.";
    cards(ui, form, List::Timers, "timer", about, |ui, form, position| {
        let (id, preset) = (TimerId::new(position), form.preset);
        let timer = &preset.timers[id];
        ui.horizontal(|ui| {
            lead_in(ui, "during");
            let states = preset.states.iter().map(|state| (state.name.clone(), state.name.clone()));
            let options = states.chain([(String::new(), EVERY_STATE.to_owned())]);
            let shown = timer.during.as_deref().unwrap_or(EVERY_STATE);
            if let Some(state) = widgets::choice(ui, &format!("State of {}", timer.name), 140.0, shown, options) {
                form.edit(Edit::Write(Field::During(id), state));
            }
        });
        for (word, field, text, hint) in
            [("runs", Field::Runs(id), &timer.runs, "always"), ("resets", Field::Resets(id), &timer.resets, "never")]
        {
            form.row(ui, |ui, form| {
                lead_in(ui, word);
                let name = &format!("When {} {word}", timer.name);
                form.condition(ui, Entry { name, field, text: text.as_deref().unwrap_or_default(), hint }, 0.0);
            });
        }
    });
}

/// `tuned` has the chaser's own values, which are the ones that run.
pub fn parameters(ui: &mut Ui, form: &mut Form<'_>, tuned: &Preset) {
    let about = "Each parameter gets a slider in the Tune view.";
    cards(ui, form, List::Parameters, "parameter", about, |ui, form, position| {
        let id = ParameterId::new(position);
        let Parameter { name, doc, unit, value, range, .. } = &tuned.params[id];
        ui.horizontal(|ui| {
            let (mut value, mut ends) = (*value, *range);
            if widgets::number_box(ui, &mut value, *unit, 0.05, &format!("Value of {name}")).changed() {
                form.set_value(name, value);
            }
            let units = Unit::ALL.map(|unit| (unit, unit.name().to_owned()));
            if let Some(unit) = widgets::choice(ui, &format!("Unit of {name}"), 156.0, unit.name(), units) {
                form.edit(Edit::SetUnit(id, unit));
            }
            widgets::note(ui, "slider");
            widgets::number_box(ui, &mut ends.0, *unit, 0.1, &format!("Least of {name}"));
            widgets::number_box(ui, &mut ends.1, *unit, 0.1, &format!("Most of {name}"));
            if ends != *range {
                form.edit(Edit::SetRange(id, ends));
            }
        });
        let name = &format!("Help for {name}");
        prose(ui, form, Entry { name, field: Field::Help(id), text: doc, hint: "What it does, for its tooltip" });
    });
}

pub fn body(ui: &mut Ui, form: &mut Form<'_>) {
    let (preset, machine) = (form.preset, form.moment.machine);
    widgets::heading(ui, "The preset");
    prose(ui, form, Entry { name: "Name of the preset", field: Field::Name, text: &preset.name, hint: "Its name" });
    prose(
        ui,
        form,
        Entry { name: "What the preset does", field: Field::Doc, text: &preset.doc, hint: "A line on what it does" },
    );
    form.effects(ui, "the start", "first", EffectList::Start, &preset.on_start);
    // A part appears once a rule needs it.
    for part in Part::ALL.into_iter().filter(|part| preset.has(*part) || machine.needs(*part)) {
        widgets::heading(ui, part.title());
        for setting in part.settings() {
            form.row(ui, |ui, form| {
                let (name, text) = (&title(setting.name()), &preset.setting(setting));
                widgets::column(ui, 110.0, name);
                form.condition(
                    ui,
                    Entry { name, field: Field::Setting(setting), text, hint: "a number or a parameter" },
                    0.0,
                );
            });
        }
        let mut brakes = preset.motor.auto_brake;
        if part == Part::Motor && ui.checkbox(&mut brakes, "Brake to stop on the destination").changed() {
            form.edit(Edit::SetAutoBrake(brakes));
        }
    }
}
