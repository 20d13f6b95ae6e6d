//! The window, driven as a user would drive it, with no display.

use super::app::{App, View};
use super::canvas::Camera;
use super::commands::TABLE;
use crate::analysis::check;
use crate::analysis::metrics::Metric;
use crate::stage::{Cell, bundled, load};
use crate::support::math::Random;
use crate::tests::session::session;
use crate::tests::{fixture, state};
use crate::workspace::session::Intent;
use crate::workspace::session::balance::Request;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, Rect, Role, pos2, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::{NodeT, Queryable};
use glam::Vec2;
use std::path::Path;

struct Window(Harness<'static, App>);

impl Window {
    fn on(stage: impl AsRef<Path>) -> Self {
        let app = App::new(session(stage, None));
        let mut window =
            Self(Harness::builder().with_size([1280.0, 720.0]).with_step_dt(1.0 / 60.0).build_eframe(|_| app));
        window.settle();
        window
    }

    fn app(&mut self) -> &mut App {
        self.0.state_mut()
    }

    fn settle(&mut self) {
        self.0.run_steps(3);
        let is_working = |app: &App| {
            app.session.insight.is_working()
                || app.session.playback.is_catching_up()
                || app.session.balance.job().is_some()
        };
        while is_working(self.0.state())
            || !self.0.state().session.playback.timeline.is_finished() && !self.0.state().session.playback.is_by_hand()
        {
            self.0.step();
        }
        self.0.run_steps(2);
    }

    fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().scroll_to_me();
        self.0.run_steps(20);
        self.0.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn type_into(&mut self, label: &str, text: &str) {
        self.0.get_all_by_label(label).last().unwrap().focus();
        self.0.run_steps(2);
        self.0.key_press_modifiers(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.to_owned()));
        self.settle();
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    fn button(&mut self, at: Pos2, button: PointerButton, pressed: bool) {
        self.0.event(Event::PointerButton { pos: at, button, pressed, modifiers: Modifiers::NONE });
        self.0.step();
    }

    fn drag(&mut self, from: Pos2, to: Pos2) {
        self.0.hover_at(from);
        self.0.step();
        self.button(from, PointerButton::Primary, true);
        for step in (1..=4).filter(|_| from != to) {
            self.0.hover_at(from.lerp(to, step as f32 / 4.0));
            self.0.step();
        }
        self.button(to, PointerButton::Primary, false);
        self.0.run_steps(2);
    }

    /// Where a point of the stage is in the window.
    fn at(&self, x: f32, z: f32) -> Pos2 {
        let app = self.0.state();
        let canvas = if app.view == View::Level { &app.level.canvas } else { &app.tune.stage.canvas };
        let rect: Rect = self.0.get_by_label(if app.view == View::Level { "Map" } else { "Stage" }).rect();
        let Camera { centre, zoom } = canvas.camera_for(rect, app.session.stage());
        rect.center() + vec2(x - centre.x, centre.y - z) * zoom
    }

    fn tap(&mut self, x: f32, z: f32) {
        self.drag(self.at(x, z), self.at(x, z));
    }

    fn value(&self, name: &str) -> f32 {
        let stage = self.0.state().session.stage();
        stage.value(&stage.knobs_named(name).unwrap()[0]).unwrap()
    }

    fn tick(&self) -> u32 {
        self.0.state().session.playback.world.tick
    }
}

#[test]
fn from_the_first_screen_a_flicker_is_explained_fixed_and_saved_in_five_clicks() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::on("garden"));
    window.app().session.settings.recent = vec![folder.path().join("earlier.ron")];
    window.click("Flickering guard");
    window.click("error: Flicker");
    assert!(!window.app().session.playback.is_playing() && window.tick() == 144);
    assert!(
        window.shows("to start and to stop both hold when the player is 15 to 20.25 m away")
            && window.shows("On the very next tick. Gave up")
    );
    window.click("Apply: Raise stop distance to 21 m");
    assert!(
        window.shows("None in the rules or in this run") && window.app().session.playback.timeline.lanes[0].len() == 1
    );
    window.click("Save preset…");
    window.click("Save");
    let saved = load::preset(&folder.path().join("flickering_guard.ron")).unwrap();
    assert!(
        saved.parameter("stop_distance").unwrap().value == 21.0 && check::preset(&saved).unwrap().findings.is_empty()
    );
    (0..2).for_each(|_| window.press(Modifiers::COMMAND, Key::Z));
    assert!(window.shows("error: Flicker"));
}

#[test]
fn the_keys_pause_step_rewind_and_take_the_player_over() {
    let mut window = Window::on("garden");
    assert!(window.tick() > 0);
    window.press(Modifiers::NONE, Key::Space);
    let paused = window.tick();
    window.0.run();
    window.press(Modifiers::NONE, Key::Period);
    assert_eq!(window.tick(), paused + 1);
    window.press(Modifiers::NONE, Key::Home);
    window.press(Modifiers::NONE, Key::K);
    assert!(window.shows("Started to chase"));
    window.press(Modifiers::NONE, Key::Home);
    window.0.key_down(Key::A);
    window.0.run_steps(16);
    window.0.key_up(Key::A);
    window.0.run_steps(30);
    let playback = &window.app().session.playback;
    assert!(
        playback.is_by_hand() && playback.world.player.pose.position.abs_diff_eq(Vec2::new(8.95, -10.0), 0.11),
        "{:?}",
        playback.world.player.pose
    );
    window.tap(11.0, -11.0);
    window.0.run_steps(45);
    assert!(window.app().session.playback.world.player.pose.position.abs_diff_eq(Vec2::new(11.0, -11.0), 0.05));
}

#[test]
fn a_value_changes_by_slider_by_typing_and_by_its_ring_and_resets() {
    let mut window = Window::on("flicker");
    window.press(Modifiers::NONE, Key::Space);
    window.press(Modifiers::NONE, Key::Home);
    let track = window.0.get_by_role_and_label(Role::Slider, "Stop distance").rect();
    window.drag(track.center(), track.right_center());
    assert_eq!((window.value("stop_distance"), window.app().tune.values.lit.is_some()), (40.0, true));
    window.press(Modifiers::COMMAND, Key::Z);
    window.drag(window.at(19.0, -18.0), window.at(26.0, -18.0));
    assert!((window.value("stop_distance") - 22.0).abs() < 0.1, "{}", window.value("stop_distance"));
    for (typed, wanted) in [("55,5", 55.5), ("-3", 55.5)] {
        window.type_into("Stop distance, typed", typed);
        window.press(Modifiers::NONE, Key::Enter);
        assert_eq!(window.value("stop_distance"), wanted);
    }
    assert!(window.shows("cannot be -3"));
    window.click("Reset Stop distance");
    assert_eq!(window.value("stop_distance"), 15.0);
}

#[test]
fn a_search_state_is_added_to_the_guard_seen_to_run_and_saved() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::on("faults/stale_timer"));
    window.press(Modifiers::NONE, Key::Space);
    window.click("Rules");
    window.click("Add an effect to action 1 of chase");
    window.click("remember where the player is");
    window.click("Add a state");
    window.type_into("Name of state 3", "search");
    window.click("Add an effect to action 1 of search");
    window.click("go to the last-seen point");
    window.click("Add a switch after search");

    let before = window.app().session.stage().clone();
    window.type_into("Condition of switch 1 after search", "time_in_state > 2 or last_s");
    assert!(window.shows("Enter takes the first") && *window.app().session.stage() == before);
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("has a number where true or false is needed") && *window.app().session.stage() == before);
    window.0.event(Event::Text(" < 1".to_owned()));
    window.settle();
    window.click("Target of switch 1 after chase");
    window.click("search");

    let visit = window.app().session.playback.timeline.lanes[0][1].tick;
    window.app().session.playback.seek(visit + 2);
    let world = &window.app().session.playback.world;
    assert_eq!((state(world, 0), world.chasers[0].destination()), ("search", Some(world.chasers[0].last_seen)));
    assert!(world.chasers[0].last_seen.x > 20.0);
    window.click("Save preset…");
    window.type_into("Path", folder.path().join("mine").to_str().unwrap());
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(
        load::preset(&folder.path().join("mine.ron")).unwrap().states[2].leave_after[0].when,
        "time_in_state > 2 or last_seen_distance < 1"
    );
}

#[test]
fn a_level_is_drawn_shows_its_problems_and_runs() {
    let mut window = Window::on("garden");
    window.press(Modifiers::COMMAND, Key::N);
    let cell = |window: &mut Window, column, row| window.app().session.stage().grid.get(column, row).unwrap();
    window.click("Line");
    window.drag(window.at(10.5, -0.5), window.at(10.5, -27.5));
    assert!(cell(&mut window, 10, 14) == Cell::Wall && window.shows("Guard cannot be reached by the player"));
    window.click("Floor");
    window.click("Brush");
    window.drag(window.at(10.5, -12.5), window.at(10.5, -14.5));
    window.click("Sight-only thicket");
    window.click("Rectangle");
    window.drag(window.at(14.5, -20.5), window.at(17.5, -22.5));
    window.click("Walk-only fence");
    window.click("Fill");
    window.tap(15.5, -21.5);
    assert!(
        [(10, 13), (17, 22), (18, 22)].map(|(column, row)| cell(&mut window, column, row))
            == [Cell::Floor, Cell::Fence, Cell::Floor]
            && window.shows("Everything can be reached")
    );

    for (tool, x) in [("Pop-up point", 25.0), ("Goal", 28.0), ("Chaser", 31.0), ("Route", 34.0)] {
        window.click(tool);
        window.tap(x, -24.0);
    }
    window.click("Select and move");
    window.drag(window.at(5.0, -23.0), window.at(16.0, -21.5));
    assert!(window.shows("The player is in a wall"));
    window.press(Modifiers::COMMAND, Key::Z);
    window.tap(33.0, -6.0);
    window.drag(window.at(33.0, -6.0) - vec2(0.0, 32.0), window.at(38.0, -6.0));
    assert_eq!(window.app().session.stage().chasers[0].heading, 90.0);
    window.press(Modifiers::NONE, Key::Delete);
    window.click("Run it");
    let world = &window.app().session.playback.world;
    let stage = &world.setup.stage;
    assert_eq!(
        (stage.popups.len(), stage.goals.len(), stage.chasers.len(), &stage.chasers[0].route),
        (1, 1, 1, &vec![Vec2::new(34.0, -24.0)])
    );
    assert!(world.tick > 0 && stage.player.at == Vec2::new(5.0, -23.0));
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_level_is_imported_and_a_bad_file_loses_nothing() {
    let mut window = Window::on("garden");
    let drop = |window: &mut Window, name: &str| {
        window.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(fixture(name))));
        window.settle();
    };
    drop(&mut window, "levels/room.tmx");
    assert!(window.shows("Objects left out: Chest"));
    window.click("Import");
    drop(&mut window, "unity/Harness.cs");
    assert!(window.shows("Harness.cs") && window.app().session.stage().name == "room");
    window.click("Guard yard");
    window.click("Cancel");
    assert!(window.shows("unsaved") && window.app().session.stage().name == "room");
}

#[test]
fn the_export_window_shows_the_change_takes_a_field_name_and_keeps_in_sync() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::on("yard"));
    let knob = window.app().session.stage().knobs_named("speed").unwrap().remove(0);
    window.app().session.set_value(&knob, 4.25, true);
    window.press(Modifiers::COMMAND, Key::E);
    assert!(window.shows("speed: from 3.5 m/s to 4.25 m/s"));
    window.type_into("Engine name of speed", "moveSpeed");
    window.type_into("Export path", folder.path().to_str().unwrap());
    window.click("Keep in sync");
    window.click("Close");
    window.app().session.set_value(&knob, 5.0, true);
    window.settle();
    assert!(std::fs::read_to_string(folder.path().join("Guard.json")).unwrap().contains("\"moveSpeed\": 5,"));
}

#[test]
fn the_balance_view_answers_each_question_and_opens_a_replay() {
    let mut window = Window::on("flicker");
    window.click("Balance");
    window.type_into("Rounds", "4");
    window.press(Modifiers::NONE, Key::Enter);
    window.click("Play the rounds");
    window.click("Keep as A");
    assert!(window.shows("Survival over 4 rounds") && window.shows("B (now)") && window.shows("not people"));
    for (question, button, answer) in [
        ("What matters most?", "Rank the values", "Use lower speed"),
        ("Tune to a target", "Find values", "out of reach"),
        ("Sweep values", "Sweep", "Caught by speed"),
    ] {
        window.click(question);
        window.click(button);
        assert!(window.shows(answer), "{question}");
    }
    window.click("And which value");
    window.click("stop_distance");
    window.click("Sweep");
    let corner = window.0.get_by_label("Heat map").rect().right_top() + vec2(-20.0, 20.0);
    window.drag(corner, corner);
    window.click("Replay the sweep result");
    assert_eq!((window.value("speed"), window.value("stop_distance"), window.app().view), (1.0, 22.5, View::Tune));
}

#[test]
fn every_bundled_stage_draws_in_every_view_and_theme() {
    let mut window = Window::on("garden");
    for (index, name) in bundled::names().enumerate() {
        window.app().session.request(Intent::Open(name.into()));
        window.app().session.settings.is_light = index % 2 == 1;
        window.settle();
        if let Some(finding) = window.app().session.insight.findings.first().cloned() {
            window.app().session.go_to(&finding);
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
    use super::commands::Command::{New, Open, Quit, Save, SaveAs, SavePreset, SaveRecording};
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
                if ![New, Open, Quit, Save, SaveAs, SavePreset, SaveRecording].contains(&command) {
                    command.run(window.app());
                }
            }
            2 | 3 if !has_dialog && !egui::Popup::is_any_open(&window.0.ctx) => {
                let from = point(&mut random);
                window.drag(from, if random.below(2) == 0 { from } else { point(&mut random) });
            }
            4 if !has_dialog => window.0.key_press([Key::Delete, Key::W, Key::ArrowLeft, Key::Escape][random.below(4)]),
            5 if !has_dialog && window.0.ctx.text_edit_focused() => {
                window.0.event(Event::Text([" or ", "gap < 2", "(", "7", "x"][random.below(5)].to_owned()))
            }
            6 => {
                let session = &mut window.app().session;
                let knob = session.stage().knobs().swap_remove(random.below(session.stage().knobs().len()));
                let (low, high) = session.stage().parameter(&knob).unwrap().range;
                session.set_value(&knob, [low, high][random.below(2)], random.below(2) == 0);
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
                session.undo();
                edits += 1;
            }
            assert!(session.openings != start.0 || *session.stage() == start.1);
            session.measure(Request::Influences(Metric::Caught), 1000);
            session.open(Path::new(["garden", "arena", "yard", "flicker"][random.below(4)])).unwrap();
        }
        if session.openings != start.0 {
            start = (session.openings, session.stage().clone());
        }
    }
    assert!(edits > 100, "{edits}");
}
