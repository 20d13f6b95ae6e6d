//! A designer's tasks, each from its first click to its result.

use super::Window;
use crate::analysis::check;
use crate::app::change::Change;
use crate::app::command::Command;
use crate::formats::load;
use crate::tests::{fixture, id, state};
use crate::ui::view::View;
use crate::world::stage::Cell;
use egui::{Event, Key, Modifiers, Role, vec2};
use egui_kittest::kittest::Queryable;
use glam::Vec2;
use std::path::Path;

#[test]
fn from_the_first_screen_a_flicker_is_explained_fixed_and_saved() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::on("garden"));
    window.app().session.settings.recent = vec![folder.path().join("earlier.ron")];
    window.open_sample("Flickering guard");
    window.click("error: Flicker");
    assert!(!window.app().session.playback.is_playing() && window.tick() == 144);
    assert!(
        window.shows("to start and to stop both hold when the player is 15 to 20.25 m away")
            && window.shows("On the very next tick it gave up")
    );
    window.click("Apply: Raise stop distance to 21 m");
    assert!(
        window.shows("None in the rules or in this run") && window.app().session.playback.timeline.lanes[0].len() == 1
    );
    window.choose("File", "Save preset…");
    window.click("Save");
    let saved = load::preset(&folder.path().join("flickering_guard.ron")).unwrap();
    assert!(
        saved.parameter("stop_distance").unwrap().value == 21.0
            && check::preset(&saved, &Default::default()).unwrap().findings.is_empty()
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
fn a_recipe_and_a_nested_step_are_added_and_undone() {
    let mut window = Window::on("yard");
    window.press(Modifiers::NONE, Key::Space);
    window.click("Rules");

    window.click("Add hearing");
    window.click("State chase");
    window.click("Edit the steps of action 1 of chase");
    window.click("Add a step to action 1 of chase");
    window.click("if…");
    window.type_into("Text of step 3 of action 1 of chase", "distance < 2");
    window.click("Add a step to the then of step 3 of action 1 of chase");
    window.click("strike");
    let preset = window.app().session.stage().preset_of(crate::tests::id(0)).clone();
    assert_eq!(preset.states[2].name, "investigate");
    assert_eq!(preset.states[1].act[0].then[2].phrase(), "if distance < 2 then (strike)");
    for _ in 0..4 {
        window.press(Modifiers::COMMAND, Key::Z);
    }
    assert_eq!(window.app().session.stage().preset_of(crate::tests::id(0)).states[1].act[0].then.len(), 2);
}

#[test]
fn a_search_state_is_added_to_the_guard_seen_to_run_and_saved() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::on("faults/stale_timer"));
    window.press(Modifiers::NONE, Key::Space);
    window.click("Rules");
    window.click("State chase");
    window.click("Edit the steps of action 1 of chase");
    window.click("Add a step to action 1 of chase");
    window.click("remember where the player is");
    window.click("Add a state");
    window.click("An empty state");
    window.type_into("Name of state 3", "search");
    window.click("Add a step to action 1 of search");
    window.click("go to…");
    window.0.get_by_label("the last-seen point").click();
    window.settle();
    window.click("Add to search");
    window.click("A switch to another state");

    let before = window.app().session.stage().clone();
    window.type_into("Condition of switch 1 after search", "time_in_state > 2 or last_s");
    assert!(window.shows("Enter completes the first") && *window.app().session.stage() == before);
    window.press(Modifiers::NONE, Key::Enter);
    assert!(window.shows("has a number where true or false is needed") && *window.app().session.stage() == before);
    window.0.event(Event::Text(" < 1".to_owned()));
    window.settle();
    window.click("State chase");
    window.click("Edit switch 1 after chase");
    window.click("Target of switch 1 after chase");
    window.click("search");

    let visit = window.app().session.playback.timeline.lanes[0][1].tick;
    window.app().session.playback.seek(visit + 2);
    let world = &window.app().session.playback.world;
    assert_eq!(
        (state(world, 0), world.chasers[0].body.destination()),
        ("search", Some(world.chasers[0].body.last_seen))
    );
    assert!(world.chasers[0].body.last_seen.x > 20.0);
    window.choose("File", "Save preset…");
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
    window.settle();
    assert!(cell(&mut window, 10, 14) == Cell::Wall && window.shows("Guard cannot be reached by the player"));
    window.click("Floor");
    window.click("Brush");
    window.drag(window.at(10.5, -12.5), window.at(10.5, -14.5));
    window.click("Thicket: blocks sight");
    window.click("Rectangle");
    window.drag(window.at(14.5, -20.5), window.at(17.5, -22.5));
    window.click("Fence: blocks walking");
    window.click("Fill");
    window.tap(15.5, -21.5);
    window.settle();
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
    window.settle();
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
fn a_level_that_does_not_say_its_walls_is_asked_about_and_a_tick_settles_it() {
    let (mut window, folder) = (Window::on("garden"), tempfile::tempdir().unwrap());
    let text = std::fs::read_to_string(fixture("levels/room.tmx")).unwrap().replace("Collisions", "Second");
    std::fs::write(folder.path().join("room.tmx"), text).unwrap();
    window.app().session.open(&folder.path().join("room.tmx")).unwrap();
    window.settle();
    window.click("Import");
    assert!(window.shows("Nothing in this level says") && window.app().session.stage().name != "room");
    window.click("Logic/Second");
    window.click("What Chest is");
    window.click("A goal");
    window.click("Import");
    let stage = window.app().session.stage().clone();
    assert_eq!((stage.source.unwrap().choices.walls, stage.goals.len()), (vec!["Logic/Second".to_owned()], 1));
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
    window.open_sample("Guard yard");
    window.click("Cancel");
    assert!(window.shows("unsaved") && window.app().session.stage().name == "room");
}

#[test]
fn the_export_window_shows_the_change_takes_a_field_name_and_keeps_in_sync() {
    let (folder, mut window) = (tempfile::tempdir().unwrap(), Window::on("yard"));
    let knob = window.app().session.stage().knobs_named("speed").unwrap().remove(0);
    window
        .app()
        .session
        .apply(Command::Change(Change::Value { knob: knob.clone(), value: 4.25, for_all: true }))
        .unwrap();
    window.press(Modifiers::COMMAND, Key::E);
    assert!(window.shows("speed: from 3.5 m/s to 4.25 m/s"));
    window.type_into("Engine name of speed", "moveSpeed");
    window.type_into("Export path", folder.path().to_str().unwrap());
    window.click("Keep in sync");
    window.click("Close");
    window
        .app()
        .session
        .apply(Command::Change(Change::Value { knob: knob.clone(), value: 5.0, for_all: true }))
        .unwrap();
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
    assert!(window.shows("Survival over 4 rounds") && window.shows("not people"));
    for (question, button, answer) in
        [("What matters most?", "Rank the values", "Use lower speed"), ("Sweep values", "Sweep", "Caught by speed")]
    {
        window.click(question);
        window.click(button);
        assert!(window.shows(answer), "{question}");
    }
    window.click("And which value");
    window.click("Stop distance");
    window.click("Sweep");
    let corner = window.0.get_by_label("Heat map").rect().right_top() + vec2(-20.0, 20.0);
    window.drag(corner, corner);
    window.click("Replay the sweep result");
    assert!(window.shows("A replay of the sweep result") && window.value("stop_distance") == 15.0);
    window.click("Use these values");
    assert_eq!((window.value("speed"), window.value("stop_distance"), window.app().view), (1.0, 22.5, View::Tune));
}

#[test]
fn a_rule_that_names_a_missing_slider_waits_for_it() {
    let mut window = Window::on("flicker");
    window.click("Rules");
    let rule =
        |window: &mut Window| window.app().session.stage().preset_of(id(0)).states[1].leave_after[0].when.clone();
    window.click("State chase");
    window.click("Add to chase");
    window.click("A switch to another state");
    for typed in ["line_of_sight", " and time_in_state > patience"] {
        window.0.event(Event::Text(typed.to_owned()));
        window.settle();
    }
    window.click("Parameters");
    window.click("Add a parameter");
    window.0.event(Event::Text("reach".to_owned()));
    window.settle();
    window.click("States");
    assert!(window.shows("Nothing is called patience yet") && rule(&mut window) == "false");
    window.click("Make it a slider");
    assert_eq!(
        (rule(&mut window).as_str(), window.value("patience"), window.value("reach")),
        ("line_of_sight and time_in_state > patience", 3.0, 5.0)
    );
}

#[test]
fn picking_a_chasers_preset_again_keeps_its_values() {
    let mut window = Window::on("garden");
    let before = window.app().session.stage().clone();
    window.click("Preset");
    window.0.get_by_role_and_label(Role::Button, "Anticipater").click();
    window.settle();
    assert!(*window.app().session.stage() == before && !before.chasers[1].set.is_empty());
    for preset in ["Sentry", "Anticipater"] {
        window.click("Preset");
        window.0.get_by_role_and_label(Role::Button, preset).click();
        window.settle();
    }
    assert_eq!(window.app().session.stage().chasers, before.chasers);
}

#[test]
fn an_opened_script_becomes_the_chaser_and_its_flicker_is_found() {
    let mut window = Window::on("yard");
    window.0.state_mut().session.open(&fixture("enemies/Watchman.cs")).unwrap();
    window.settle();
    assert!(window.shows("Flicker") && window.shows("Read from Watchman.cs"));
}

#[test]
fn two_cures_are_compared_on_one_run_in_two_clicks() {
    let mut window = Window::on("flicker");
    window.click("error: Flicker");
    window.click("Preview as a ghost: Keep chasing for 2 s after losing the player");
    assert!(window.app().session.stage().tuned_preset(id(0)).params.iter().all(|own| own.name != "lose_time"));
    window.click("Apply: Raise stop distance to 21 m");
    window.0.run_steps(60);
    let playback = &window.app().session.playback;
    let ghost = playback.ghost.as_ref().unwrap();
    assert_eq!((ghost.diverges_at, ghost.timeline.lanes[0].len(), playback.timeline.lanes[0].len()), (None, 1, 1));
}

#[test]
fn a_click_in_a_lane_selects_its_chaser_and_shared_rules_show_their_findings_for_each() {
    let mut window = Window::on(fixture("dock.ron"));
    let timeline = window.0.get_by_label("Timeline").rect();
    // Under the ruler, in the middle of the second lane.
    let in_lane = egui::pos2(timeline.center().x, timeline.min.y + 52.0);
    window.drag(in_lane, in_lane);
    window.settle();
    assert!(window.app().session.selection.chaser == Some(id(1)) && window.tick() > 200);
    window.click("Rules");
    let findings = window.app().session.jobs.insight.selected_findings.clone();
    assert!(findings.len() >= 2 && !window.shows("None in the rules"));
    assert!(findings.iter().all(|finding| window.shows(finding.cause.title())));
}

#[test]
fn a_script_stands_beside_the_stage_with_its_lit_lines_and_a_cure_to_copy() {
    let mut window = Window::on("yard");
    window.app().session.open(&fixture("enemies/Watchman.cs")).unwrap();
    window.settle();
    assert!(window.shows("Line 31, ignored"));
    window.click("error: Flicker");
    assert!(window.shows("Line 23, used, ran on this tick"));
    assert!(window.shows("Replace line 9 with") && window.shows("public float forgetRange = "));
    window.click("Fold the script panel");
    assert!(!window.shows("Line 23"));
}

#[test]
fn the_tick_of_an_enemy_of_several_scripts_is_followed_through_them() {
    let mut window = Window::on("yard");
    window.app().session.open(&fixture("projects/unity/class_per_state/Assets/Warden.cs")).unwrap();
    window.settle();
    assert!(window.shows("In Warden.cs") && window.shows("In DozeState.cs") && !window.shows("In HuntState.cs"));
    assert!(window.shows("of DozeState.cs") && window.shows("NAV MESH AGENT"));
}

#[test]
fn a_games_targets_difficulties_and_versions_are_there_the_next_day() {
    let game = crate::tests::projects::copy_of(&fixture("horror"));
    let mut window = Window::on(game.path().join("ward.ron"));
    crate::tests::session::set(&mut window.app().session, "round.seconds", 4.0);
    window.press(Modifiers::NONE, Key::Space);
    for label in ["Balance", "Targets", "Add a target", "Versions"] {
        window.click(label);
    }
    window.type_into("Name of the version", "Monday");
    for label in ["Keep these values", "Easy, Normal and Hard", "Add a value", "Stalker: speed"] {
        window.click(label);
    }
    window.type_into("Stalker: speed on Hard", "4.5");
    window.press(Modifiers::NONE, Key::Enter);
    window.click("Use Hard");
    assert_eq!((window.value("Stalker.speed"), window.value("Zombie.speed") < 4.0), (4.5, true));
    window.click("Versions");
    assert!(window.shows("speed: from 3 m/s to 4.5 m/s"));
    window.click("Go back to Monday");
    assert_eq!(window.value("Stalker.speed"), 3.0);
    window.app().session.notebook.write().unwrap();

    let book = crate::tests::session::session(game.path().join("morgue.ron"), None).notebook.book;
    assert_eq!((book.targets.len(), book.difficulties[0].values), (1, [3.0, 3.0, 4.5]));
    assert_eq!(book.versions[0].name, "Monday");
}

#[test]
fn a_tuned_value_goes_back_to_its_godot_scene_after_it_is_shown() {
    let (game, mut window) = (crate::tests::projects::copy_of(&fixture("games/crypt_bats")), Window::on("yard"));
    let scene = || std::fs::read_to_string(game.path().join("bat/bat.tscn")).unwrap();
    window.app().session.open(game.path()).unwrap();
    window.settle();
    window.app().session.playback.pause();
    crate::tests::session::set(&mut window.app().session, "lose_range", 9.0);
    window.choose("Export", "Put the values back");
    assert!(window.shows("lose_range: from 160.0 to 288.0") && !scene().contains("lose_range"));
    window.click("Change the files");
    assert!(scene().contains("lose_range = 288.0\n"));
    window.choose("Export", "Put the values back");
    assert!(window.shows("has these values already"));
}
