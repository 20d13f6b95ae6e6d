//! A card for each state, laid out in the order in which a tick goes through it.

use super::form::{Form, NEVER, lead_in};
use super::reorder::{BUTTONS, Reorder};
use crate::rules::edit::rule_edit;
use crate::rules::{Phase, Preset, Rule, State, Transition};
use crate::ui::theme::Palette;
use crate::ui::widgets;
use egui::{Button, RichText, Sense, Ui, vec2};

pub fn show(ui: &mut Ui, form: &mut Form<'_>, preset: &mut Preset, current: usize) {
    let names: Vec<String> = preset.states.iter().map(|state| state.name.clone()).collect();
    let (mut reorder, mut renamed) = (Reorder::default(), None);
    for (index, state) in preset.states.iter_mut().enumerate() {
        let contents = |ui: &mut Ui| {
            form.row(ui, |ui, form| {
                let machine = form.moment().machine;
                let palette = Palette::of(ui);
                let (dot, _) = ui.allocate_exact_size(vec2(14.0, 22.0), Sense::hover());
                ui.painter().circle_filled(
                    dot.center(),
                    6.0,
                    if index < machine.states.len() { palette.state(machine, index) } else { palette.weak },
                );
                let typed = form.name(ui, &format!("Name of state {}", index + 1), &state.name, 150.0);
                renamed = typed.map(|new| (state.name.clone(), new)).or(renamed.take());
                let remarks = [(index == 0, "starts here"), (index == current, "in it now")]
                    .into_iter()
                    .filter(|(applies, _)| *applies)
                    .map(|(_, remark)| remark);
                widgets::column(
                    ui,
                    ui.available_width() - BUTTONS,
                    RichText::new(remarks.collect::<Vec<_>>().join(", ")).small().weak(),
                );
                reorder.buttons(ui, &format!("the state {}", state.name), index, names.len());
            });
            body(ui, form, state, &names);
        };
        ui.push_id(index, |ui| widgets::card(ui, contents));
    }
    if let Some((old, new)) = renamed {
        rule_edit::rename_state(preset, &old, &new);
    }
    if let Some(index) = reorder.remove.take() {
        rule_edit::remove_state(preset, index);
    }
    reorder.apply(&mut preset.states);
}

fn body(ui: &mut Ui, form: &mut Form<'_>, state: &mut State, names: &[String]) {
    let own = state.name.clone();
    transitions(ui, form, state, Phase::Before, names);
    if !state.act.is_empty() {
        widgets::heading(ui, "What it does: the first line that fits");
    }
    let mut reorder = Reorder::default();
    let count = state.act.len();
    let mut is_shadowed = false;
    for (index, rule) in state.act.iter_mut().enumerate() {
        let name = format!("action {} of {own}", index + 1);
        form.row(ui, |ui, form| {
            lead_in(ui, "when");
            form.optional(ui, &format!("Condition of {name}"), &mut rule.when, "always", BUTTONS);
            reorder.buttons(ui, &name, index, count);
        });
        form.effects(ui, &name, "do", &mut rule.then);
        if is_shadowed {
            ui.colored_label(Palette::of(ui).warning, "Never used, since a line above always fits. Move it up.");
        }
        is_shadowed |= rule.when.is_none();
    }
    reorder.apply(&mut state.act);
    transitions(ui, form, state, Phase::After, names);
    if state.speed.is_some() {
        form.row(ui, |ui, form| {
            lead_in(ui, "speed");
            form.optional(ui, &format!("Speed of {own}"), &mut state.speed, "the usual", BUTTONS);
        });
    }
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        let mut add = |label: &str, name: &str, about: &str| {
            ui.add(Button::new(RichText::new(label).size(12.5)))
                .accessible_name(format!("{name} {own}"))
                .on_hover_text(about)
                .clicked()
        };
        if add("+ action", "Add an action to", "Something that it does in this state") {
            // Above any line that always fits, or it would never be reached.
            let always = state.act.iter().position(|rule| rule.when.is_none());
            let place = always.unwrap_or(state.act.len());
            state.act.insert(place, Rule { when: always.map(|_| NEVER.to_owned()), then: Vec::new() });
            form.focus(&format!("Condition of action {} of {own}", place + 1));
        }
        let kinds = [
            (
                Phase::After,
                "+ switch",
                "A way to another state, tested after it has acted. The new state acts on the next tick",
            ),
            (
                Phase::Before,
                "+ instant switch",
                "A way to another state, tested before it acts. The new state acts in the same tick",
            ),
        ];
        for (phase, label, about) in kinds {
            if add(label, &format!("Add a switch {}", word_for(phase)), about) {
                let to = names.iter().find(|name| **name != own).unwrap_or(&own).clone();
                let list = state.transitions_mut(phase);
                list.push(Transition { to, when: NEVER.to_owned(), then: Vec::new() });
                form.focus(&format!("Condition of switch {} {} {own}", list.len(), word_for(phase)));
            }
        }
        if state.speed.is_none() && add("+ own speed", "Add a speed to", "A speed for this state alone") {
            state.speed = Some(form.moment().machine.preset.motor.speed.clone());
        }
    });
}

fn word_for(phase: Phase) -> &'static str {
    if phase == Phase::Before { "before" } else { "after" }
}

fn transitions(ui: &mut Ui, form: &mut Form<'_>, state: &mut State, phase: Phase, names: &[String]) {
    let own = state.name.clone();
    let word = word_for(phase);
    let list = state.transitions_mut(phase);
    let mut reorder = Reorder::default();
    let count = list.len();
    if count > 0 {
        widgets::heading(
            ui,
            if phase == Phase::Before { "First, it switches state" } else { "Then, it switches state" },
        );
    }
    for (index, transition) in list.iter_mut().enumerate() {
        let name = format!("switch {} {word} {own}", index + 1);
        form.row(ui, |ui, form| {
            lead_in(ui, "when");
            form.trigger(ui, &format!("Condition of {name}"), &mut transition.when, BUTTONS);
            reorder.buttons(ui, &name, index, count);
        });
        ui.horizontal_top(|ui| {
            lead_in(ui, "go to");
            let options = names.iter().map(|name| (name.clone(), name.clone()));
            transition.to = widgets::choice(ui, &format!("Target of {name}"), 110.0, &transition.to, options)
                .unwrap_or(transition.to.clone());
            form.effects(ui, &name, "and", &mut transition.then);
        });
    }
    reorder.apply(list);
}
