//! Everything at once, and at random.

use super::Window;
use crate::analysis::balance::metrics::Metric;
use crate::app::change::Change;
use crate::app::command::{Command, Intent};
use crate::app::jobs::balance::Request;
use crate::support::random::Random;
use crate::ui::shortcuts::TABLE;
use crate::ui::view::View;
use crate::world::stage::bundled;
use egui::{Event, Key, Modifiers, Role, pos2};
use egui_kittest::kittest::NodeT;
use std::path::Path;

#[test]
fn every_bundled_stage_draws_in_every_view_and_theme() {
    let mut window = Window::on("garden");
    for (index, name) in bundled::STAGES.names().enumerate() {
        window.app().session.apply(Command::Request(Intent::Open(name.into()))).unwrap();
        window.app().session.settings.is_light = index % 2 == 1;
        window.settle();
        if let Some(finding) = window.app().session.jobs.insight.findings.first().cloned() {
            window.app().session.apply(Command::OpenFinding(Box::new(finding))).unwrap();
        }
        for (view, landmark) in [
            (View::Rules, "Add a state"),
            (View::Level, "Run it"),
            (View::Balance, "Play the rounds"),
            (View::Tune, "WHY"),
        ] {
            window.app().view = view;
            window.0.run_steps(2);
            assert!(window.shows(landmark), "{name} in {view:?}");
        }
    }
}

#[test]
fn a_monkey_breaks_nothing_and_undoing_everything_restores_the_start() {
    use crate::ui::shortcuts::Shortcut::{Clip, New, Open, Quit, Report, Save, SaveAs, SavePreset, SaveRecording};
    let (mut random, mut window, mut edits) = (Random::new(11, 0), Window::on("meadow"), 0);
    let mut start = (window.app().session.openings, window.app().session.stage().clone());
    // It must not write files of its own choosing.
    let is_safe = |label: &str| {
        !["Save", "Export", "Replace", "Keep in sync", "Quit", "Browse", "text"].iter().any(|word| label.contains(word))
    };
    for step in 0..2500 {
        let point = |random: &mut Random| pos2(random.between(0.0, 1280.0), random.between(40.0, 720.0));
        let has_dialog = window.app().has_dialog();
        match random.below(12) {
            _ if has_dialog && random.below(3) == 0 => window.0.key_press(Key::Escape),
            0 | 1 if !has_dialog => {
                let command = TABLE[random.below(TABLE.len())].0;
                if ![Clip, Report, New, Open, Quit, Save, SaveAs, SavePreset, SaveRecording].contains(&command) {
                    window.app().carry_out(command.into());
                }
            }
            2 | 3 if !has_dialog && !egui::Popup::is_any_open(&window.0.ctx) => {
                let from = point(&mut random);
                window.drag(from, if random.below(2) == 0 { from } else { point(&mut random) });
            }
            4 if !has_dialog => window
                .0
                .key_press([Key::Delete, Key::W, Key::ArrowLeft, Key::Escape, Key::V, Key::M, Key::E][random.below(7)]),
            7 if !has_dialog && window.app().view == View::Level => window
                .0
                .key_press_modifiers(Modifiers::COMMAND, [Key::A, Key::C, Key::X, Key::V, Key::D][random.below(5)]),
            5 if !has_dialog && window.0.ctx.text_edit_focused() => {
                window.0.event(Event::Text([" or ", "gap < 2", "(", "7", "x"][random.below(5)].to_owned()))
            }
            6 => {
                let session = &mut window.app().session;
                let knob = session.stage().knobs().swap_remove(random.below(session.stage().knobs().len()));
                let (low, high) = session.stage().parameter(&knob).unwrap().range;
                session
                    .apply(Command::Change(Change::Value {
                        knob: knob.clone(),
                        value: [low, high][random.below(2)],
                        for_all: random.below(2) == 0,
                    }))
                    .unwrap();
            }
            _ => {
                let is_control = |node: &egui_kittest::Node<'_>| {
                    matches!(
                        node.accesskit_node().role(),
                        Role::Button | Role::CheckBox | Role::ComboBox | Role::MultilineTextInput
                    )
                };
                let nodes: Vec<_> = window
                    .0
                    .root()
                    .children_recursive()
                    .filter(is_control)
                    .filter(|node| is_safe(&node.accesskit_node().label().unwrap_or_default()))
                    .collect();
                nodes.get(random.below(nodes.len())).into_iter().for_each(|node| {
                    if node.accesskit_node().role() == Role::MultilineTextInput {
                        node.focus()
                    } else {
                        node.click_accesskit()
                    }
                });
            }
        }
        window.0.step();
        let session = &mut window.app().session;
        if step % 500 == 499 {
            while session.document.undo_label().is_some() {
                session.apply(Command::Undo).unwrap();
                edits += 1;
            }
            assert!(session.openings != start.0 || *session.stage() == start.1);
            session.apply(Command::Measure(Request::Influences(Metric::Caught), 1000)).unwrap();
            session.open(Path::new(["garden", "arena", "depot", "flicker"][step / 500 % 4])).unwrap();
        }
        if session.openings != start.0 {
            start = (session.openings, session.stage().clone());
        }
    }
    assert!(edits > 100, "{edits}");
}
