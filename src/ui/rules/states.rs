//! A card for each state, laid out in the order in which a tick goes through it.

use super::form::{BUTTONS, Form, Reorder, lead_in};
use crate::preset::{Phase, Preset, Rule, State, Transition};
use crate::ui::theme::Palette;
use crate::ui::widgets;
use crate::workspace::session::rule_edit;
use egui::{Button, RichText, Sense, Ui, vec2};

pub fn show(ui: &mut Ui, form: &mut Form<'_>, preset: &mut Preset, current: usize) {
    let names: Vec<String> = preset.states.iter().map(|state| state.name.clone()).collect();
    let (mut reorder, mut renamed) = (Reorder::default(), None);
    let shown = ui.data_mut(|data| {
        std::mem::replace(data.get_temp_mut_or(egui::Id::unique("states shown"), names.len()), names.len())
    });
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
    if names.len() == shown + 1 {
        ui.scroll_to_cursor(Some(egui::Align::Max));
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
        widgets::heading(ui, "Act, by the first rule that holds");
    }
    let mut reorder = Reorder::default();
    let count = state.act.len();
    for (index, rule) in state.act.iter_mut().enumerate() {
        let name = format!("action {} of {own}", index + 1);
        form.row(ui, |ui, form| {
            lead_in(ui, "when");
            form.optional(ui, &format!("Condition of {name}"), &mut rule.when, "always", BUTTONS);
            reorder.buttons(ui, &name, index, count);
        });
        form.effects(ui, &name, "do", &mut rule.then);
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
        // It never fires until its condition is written.
        let unwritten = || Transition {
            to: names.iter().find(|name| **name != own).unwrap_or(&own).clone(),
            when: "false".to_owned(),
            then: Vec::new(),
        };
        state.leave_before.extend(
            add("+ switch before", "Add a switch before", "Tested before it acts. The new state acts in the same tick")
                .then(unwritten),
        );
        state.act.extend(
            add("+ action", "Add an action to", "Something that it does")
                .then(|| Rule { when: None, then: Vec::new() }),
        );
        state.leave_after.extend(
            add("+ switch after", "Add a switch after", "Tested after it acts. The new state acts on the next tick")
                .then(unwritten),
        );
        if state.speed.is_none() && add("+ own speed", "Add a speed to", "A speed for this state alone") {
            state.speed = Some(form.moment().machine.preset.motor.speed.clone());
        }
    });
}

fn transitions(ui: &mut Ui, form: &mut Form<'_>, state: &mut State, phase: Phase, names: &[String]) {
    let own = state.name.clone();
    let word = if phase == Phase::Before { "before" } else { "after" };
    let list = state.transitions_mut(phase);
    let mut reorder = Reorder::default();
    let count = list.len();
    if count > 0 {
        widgets::heading(ui, &format!("Switch, {word} acting"));
    }
    for (index, transition) in list.iter_mut().enumerate() {
        let name = format!("switch {} {word} {own}", index + 1);
        form.row(ui, |ui, form| {
            lead_in(ui, "when");
            form.condition(ui, &format!("Condition of {name}"), &mut transition.when, "a condition", BUTTONS);
            reorder.buttons(ui, &name, index, count);
        });
        if transition.when == "false" {
            widgets::note(ui, "Type when it should switch, such as distance < 5. The senses are at the left.");
        }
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
