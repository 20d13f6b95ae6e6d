//! The parts of a preset that its states refer to: terms, timers, flags, parameters and the body.

use super::form::{Form, lead_in};
use super::reorder::{BUTTONS, Reorder};
use crate::rules::edit::rule_edit;
use crate::rules::{Order, Preset, Target};
use crate::support::unit::Unit;
use crate::ui::widgets;
use egui::Ui;

/// What the lists have in common: a card each, with a name and buttons on its first row.
struct List<'a, T> {
    kind: &'a str,
    about: &'a str,
    items: fn(&mut Preset) -> &mut Vec<T>,
    name: fn(&T) -> &String,
}

impl<T> List<'_, T> {
    fn show(
        &self,
        ui: &mut Ui,
        form: &mut Form<'_>,
        preset: &mut Preset,
        mut details: impl FnMut(&mut Ui, &mut Form<'_>, &mut T),
    ) {
        widgets::note(ui, self.about);
        let items = (self.items)(preset);
        let mut reorder = Reorder::default();
        let mut renamed = None;
        let count = items.len();
        for (index, item) in items.iter_mut().enumerate() {
            let contents = |ui: &mut Ui| {
                let name = (self.name)(item).clone();
                form.row(ui, |ui, form| {
                    let typed = form.name(
                        ui,
                        &format!("Name of {} {}", self.kind, index + 1),
                        &name,
                        ui.available_width() - BUTTONS,
                    );
                    renamed = typed.map(|new| (name.clone(), new)).or(renamed.take());
                    reorder.buttons(ui, &name, index, count);
                });
                details(ui, form, item);
            };
            ui.push_id((self.kind, index), |ui| widgets::card(ui, contents));
        }
        reorder.apply(items);
        if let Some((old, new)) = renamed {
            rule_edit::rename(preset, &old, &new);
            form.renamed = Some((old, new));
        }
    }
}

pub fn terms(ui: &mut Ui, form: &mut Form<'_>, preset: &mut Preset) {
    let about = "A term names a condition, so that rules can share it. It may use the terms above it.";
    let list = List { kind: "term", about, items: |preset| &mut preset.terms, name: |term| &term.name };
    list.show(ui, form, preset, |ui, form, term| {
        form.row(ui, |ui, form| {
            lead_in(ui, "means");
            form.condition(ui, &format!("Meaning of {}", term.name), &mut term.means, "a condition", 0.0);
        });
    });
    ui.add_space(12.0);
    let about = "A flag is on or off. Effects set and clear it, and conditions read it by name.";
    List { kind: "flag", about, items: |preset| &mut preset.flags, name: |flag| flag }.show(
        ui,
        form,
        preset,
        |_, _, _| {},
    );
    if ui.button("Add a flag").clicked() {
        rule_edit::add_flag(preset);
        form.focus(&format!("Name of flag {}", preset.flags.len()));
    }
}

pub fn timers(ui: &mut Ui, form: &mut Form<'_>, preset: &mut Preset) {
    let about = "A timer counts seconds. It keeps its value between states unless something resets it.";
    let states: Vec<Option<String>> =
        preset.states.iter().map(|state| Some(state.name.clone())).chain([None]).collect();
    let list = List { kind: "timer", about, items: |preset| &mut preset.timers, name: |timer| &timer.name };
    list.show(ui, form, preset, |ui, form, timer| {
        let label = |state: &Option<String>| state.clone().unwrap_or_else(|| "every state".to_owned());
        ui.horizontal(|ui| {
            lead_in(ui, "during");
            let options = states.iter().map(|state| (state.clone(), label(state)));
            timer.during =
                widgets::choice(ui, &format!("State of {}", timer.name), 140.0, &label(&timer.during), options)
                    .unwrap_or(timer.during.clone());
        });
        for (word, text, hint) in [("runs", &mut timer.runs, "always"), ("resets", &mut timer.resets, "never")] {
            form.row(ui, |ui, form| {
                lead_in(ui, word);
                form.optional(ui, &format!("When {} {word}", timer.name), text, hint, 0.0);
            });
        }
    });
}

/// `tuned` has the chaser's own values, which are the ones that run. Returns a value that was changed, with its name.
pub fn parameters(ui: &mut Ui, form: &mut Form<'_>, preset: &mut Preset, tuned: &Preset) -> Option<(String, f32)> {
    let mut changed = None;
    let about = "Each parameter gets a slider in the Tune view.";
    let list = List { kind: "parameter", about, items: |preset| &mut preset.params, name: |parameter| &parameter.name };
    list.show(ui, form, preset, |ui, form, parameter| {
        let (name, unit) = (parameter.name.clone(), parameter.unit);
        ui.horizontal(|ui| {
            let mut value = tuned.parameter(&name).map_or(parameter.value, |own| own.value);
            if widgets::number_box(ui, &mut value, unit, 0.05, &format!("Value of {name}")).changed() {
                changed = Some((name.clone(), value));
            }
            let units = Unit::ALL.map(|unit| (unit, unit.name().to_owned()));
            parameter.unit = widgets::choice(ui, &format!("Unit of {name}"), 156.0, unit.name(), units).unwrap_or(unit);
            widgets::note(ui, "slider");
            widgets::number_box(ui, &mut parameter.range.0, unit, 0.1, &format!("Least of {name}"));
            widgets::number_box(ui, &mut parameter.range.1, unit, 0.1, &format!("Most of {name}"));
        });
        if parameter.unit != unit && parameter.unit.is_whole() {
            parameter.value = parameter.value.round().min(if parameter.unit == Unit::Switch { 1.0 } else { f32::MAX });
        }
        form.row(ui, |ui, form| {
            form.words(ui, &format!("Help for {name}"), &mut parameter.doc, "What it does, for its tooltip")
        });
    });
    changed
}

pub fn body(ui: &mut Ui, form: &mut Form<'_>, preset: &mut Preset) {
    let setting = |ui: &mut Ui, form: &mut Form<'_>, name: &str, text: &mut String| {
        form.row(ui, |ui, form| {
            widgets::column(ui, 110.0, name);
            form.condition(ui, name, text, "a number or a parameter", 0.0);
        });
    };
    widgets::heading(ui, "The preset");
    form.row(ui, |ui, form| form.words(ui, "Name of the preset", &mut preset.name, "Its name"));
    form.row(ui, |ui, form| form.words(ui, "What the preset does", &mut preset.doc, "A line on what it does"));
    form.effects(ui, "the start", "first", &mut preset.on_start);
    widgets::heading(ui, "Motor");
    let motor = &mut preset.motor;
    for (name, text) in
        [("Speed", &mut motor.speed), ("Acceleration", &mut motor.acceleration), ("Turn rate", &mut motor.turn_rate)]
    {
        setting(ui, form, name, text);
    }
    ui.checkbox(&mut motor.auto_brake, "Brake to stop on the destination");

    /// A section appears once a rule needs it, and is written out only once it is changed.
    fn section<T: Default + Clone + PartialEq>(
        ui: &mut Ui,
        title: &str,
        is_needed: bool,
        part: &mut Option<T>,
        edit: impl FnOnce(&mut Ui, &mut T),
    ) {
        if is_needed || part.is_some() {
            widgets::heading(ui, title);
            let mut own = part.clone().unwrap_or_default();
            edit(ui, &mut own);
            *part = Some(own).filter(|own| part.is_some() || *own != T::default());
        }
    }
    let machine = form.moment().machine;
    section(ui, "Looking ahead", machine.aims_at(Target::Ahead), &mut preset.ahead, |ui, ahead| {
        for (name, text) in [("Range", &mut ahead.range), ("Short by", &mut ahead.short_by)] {
            setting(ui, form, name, text);
        }
    });
    section(ui, "Roaming", machine.gives(Order::PickSpot), &mut preset.roam, |ui, roam| {
        setting(ui, form, "Radius", &mut roam.radius)
    });
    section(ui, "Gun", machine.gives(Order::Fire), &mut preset.gun, |ui, gun| {
        let parts =
            [("Pool size", &mut gun.pool_size), ("Bullet speed", &mut gun.bullet_speed), ("Damage", &mut gun.damage)];
        for (name, text) in parts {
            setting(ui, form, name, text);
        }
    });
}
