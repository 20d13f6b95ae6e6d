//! The window with no mouse.

use super::Window;
use crate::world::stage::Cell;
use egui::{Key, Modifiers, Role};
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec2;
use std::collections::BTreeSet;

const CONTROLS: [Role; 7] = [
    Role::Button,
    Role::CheckBox,
    Role::ComboBox,
    Role::Slider,
    Role::SpinButton,
    Role::TextInput,
    Role::MultilineTextInput,
];

impl Window {
    /// The names of the enabled controls, or of the one that has the focus.
    fn controls(&self, only_focused: bool) -> BTreeSet<String> {
        let nodes = self.0.root().children_recursive().map(|node| node.accesskit_node());
        let enabled = nodes.filter(|node| CONTROLS.contains(&node.role()) && !node.is_disabled());
        enabled.filter(|node| !only_focused || node.is_focused()).map(|node| node.label().unwrap_or_default()).collect()
    }

    fn keys(&mut self, keys: &[Key]) {
        keys.iter().for_each(|key| self.press(Modifiers::NONE, *key));
    }

    fn tab_to(&mut self, name: &str) {
        let is_there = |_| {
            self.0.key_press(Key::Tab);
            self.0.run_steps(2);
            self.controls(true).contains(name)
        };
        assert!((0..200).any(is_there), "Tab never reaches {name} among {:?}", self.controls(false));
    }
}

#[test]
fn every_control_on_every_screen_has_a_name_and_tab_reaches_it() {
    let mut missed = Vec::new();
    Window::on("flicker").tour(|window, screen| {
        let mut waiting = window.controls(false);
        assert!(!waiting.contains(""), "a control in {screen} has no name");
        if window.app().has_dialog() {
            // What lies behind a dialog is out of reach on purpose.
            waiting.retain(|name| ["Cancel", "Close", "Save", "Import", "Discard", "Path"].contains(&name.as_str()));
            assert!(!waiting.is_empty());
        }
        for _ in 0..300 {
            window.0.key_press(Key::Tab);
            window.0.run_steps(2);
            waiting = &waiting - &window.controls(true);
            if waiting.is_empty() {
                break;
            }
        }
        missed.extend(waiting.into_iter().map(|name| format!("{screen}: {name}")));
        window.0.ctx.memory_mut(|memory| memory.stop_text_input());
    });
    assert!(missed.is_empty(), "{missed:#?}");
}

#[test]
fn a_flicker_is_fixed_and_a_slider_and_a_list_are_worked_by_keys() {
    let mut window = Window::on("flicker");
    window.keys(&[Key::Space, Key::Home]);
    window.press(Modifiers::SHIFT, Key::K);
    window.tab_to("Apply: Raise stop distance to 21 m");
    window.keys(&[Key::Enter]);
    assert_eq!(window.value("stop_distance"), 21.0);
    let speed = window.value("speed");
    window.tab_to("Speed");
    window.keys(&[Key::ArrowRight, Key::ArrowRight]);
    assert!(window.value("speed") > speed);
    window.tab_to("Speed of play");
    window.keys(&[Key::Enter]);
    window.tab_to("4×");
    window.keys(&[Key::Enter]);
    assert_eq!((window.app().session.playback.speed, egui::Popup::is_any_open(&window.0.ctx)), (4.0, false));

    window.keys(&[Key::Escape, Key::Home, Key::PageDown, Key::Plus]);
    let zoomed = window.app().tune.stage.canvas.camera.unwrap();
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    assert!(window.app().tune.stage.canvas.camera.unwrap().centre.x > zoomed.centre.x);
    assert_eq!((window.tick(), window.app().session.playback.is_by_hand()), (60, false));
}

#[test]
fn a_wall_is_drawn_and_a_chaser_placed_and_carried_by_keys() {
    use Key::{ArrowDown, ArrowRight, Enter, Escape};
    let mut window = Window::on("garden");
    window.press(Modifiers::COMMAND, Key::N);
    let blank = window.app().session.stage().clone();
    window.tab_to("Brush");
    window.keys(&[Enter, Escape, ArrowRight, Enter, ArrowRight, ArrowRight, ArrowDown, Enter, ArrowDown]);
    let walls = |window: &mut Window| {
        window.app().session.stage().grid.rows().flatten().filter(|cell| **cell == Cell::Wall).count()
    };
    assert_eq!(walls(&mut window), 2 * 40 + 2 * 26 + 4);
    assert_eq!(window.app().session.stage().grid.get(23, 15), Some(Cell::Wall));
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(*window.app().session.stage(), blank, "one stroke is one step");

    window.tab_to("Chaser");
    window.keys(&[Enter, Escape, ArrowDown, Enter]);
    window.tab_to("Select and move");
    window.keys(&[Enter, Escape, ArrowDown, Key::ArrowUp, Enter, ArrowRight, ArrowRight, Enter, ArrowDown]);
    assert_eq!(window.app().session.stage().chasers[1].at, Vec2::new(25.5, -17.5));
}

#[test]
fn a_panel_is_resized_by_keys() {
    let mut window = Window::on("flicker");
    let stage_width = |window: &Window| window.0.get_by_label("Stage").rect().width();
    let before = stage_width(&window);
    window.tab_to("Path delay, typed");
    let is_on_divider = |_| {
        window.keys(&[Key::Tab]);
        window.0.query_all_by_role(Role::Splitter).any(|divider| divider.is_focused())
    };
    assert!((0..4).any(is_on_divider));
    window.keys(&[Key::ArrowLeft, Key::ArrowLeft]);
    assert_eq!(stage_width(&window), before - 32.0);
}
