//! `probe`, and `replay` of a real game's own enemy.

use super::*;

#[track_caller]
fn assert_measures(result: &Value, notices_at: f64, chase_speed: f64) {
    for (name, right) in [("notices_at", notices_at), ("chase_speed", chase_speed)] {
        assert!((result[name].as_f64().unwrap() / right - 1.0).abs() < 0.05, "{name} in {result:#}");
    }
}

#[test]
#[ignore = "needs Godot"]
fn sound_games_are_measured_and_get_no_finding() {
    for (name, scale, notices_at, speed) in [("castle_sentry", 1, 9.0, 4.0), ("night_shift", 32, 6.0, 3.5)] {
        let found = with_game(&format!("games/{name}")).json(0, &format!("probe game --scale {scale}"));
        assert_eq!(kinds(&found), [""; 0], "{name}");
        assert_measures(&found, notices_at, speed);
        assert!(found["gives_up_at"].as_f64().unwrap() > notices_at);
    }
}

#[test]
#[ignore = "needs Godot"]
fn each_fault_is_found_with_its_cause_and_a_value_cures_it() {
    let games = [
        ("crypt_bats", 32, "flicker", "Swoop.lose_range (160)", Some("lose_range=288"), 7.0, 2.5),
        ("warehouse_watch", 1, "sight_through_wall", "layer 4", Some("sight_mask=11"), 10.0, 3.5),
        ("bog_wisp", 16, "endless_chase", "timer GiveUp is started again", None, 8.0, 3.0),
    ];
    for (name, scale, kind, cause, cure, notices_at, speed) in games {
        let (folder, line) = (with_game(&format!("games/{name}")), format!("probe game --scale {scale}"));
        let found = folder.json(1, &format!("{line} --trace real.csv"));
        assert_eq!(kinds(&found), [kind]);
        assert!(found["findings"][0]["message"].as_str().unwrap().contains(cause), "{found:#}");
        assert_measures(&found, notices_at, speed);
        assert_eq!(kinds(&folder.json(0, "replay real.csv")).contains(&"flicker"), kind == "flicker");
        // The warehouse's guard stops at the very edge of its reach, where a copy that is held to its place never swings.
        let least = if name == "warehouse_watch" { 0.7 } else { 0.95 };
        assert!(found["agreement"].as_f64().unwrap() > least, "{name}: {}", found["parting"]);
        let Some(cure) = cure else { continue };
        let field = found["findings"][0]["cure"]["field"].as_str().unwrap();
        assert!(field.ends_with(cure.split('=').next().unwrap()));
        assert_eq!(kinds(&folder.json(0, &format!("{line} --set {cure}"))), [""; 0]);
    }
}

#[test]
#[ignore = "needs Godot"]
fn an_enemy_whose_scripts_never_name_the_player_is_found_by_its_moving() {
    let folder = with_game("games/night_shift");
    fs::rename(folder.path("game/janitor.tscn"), folder.path("game/q.tscn")).unwrap();
    edit(&folder, "game/office.tscn", "janitor.tscn", "q.tscn");
    let script = "extends CharacterBody2D\n@export var thief: Node2D\nfunc _physics_process(_d):\n\
        \tvar v = thief.position - position\n\
        \tvelocity = v.normalized() * 64 if v.length() < 160 else Vector2.ZERO\n\tmove_and_slide()\n";
    fs::write(folder.path("game/janitor.gd"), script).unwrap();
    edit(&folder, "game/q.tscn", "type=\"NavigationAgent2D\"", "type=\"Node\"");
    let found = folder.json(0, "probe game --scale 32");
    assert_measures(&found, 5.0, 2.0);
    assert!(found["state"].is_null());
}

#[test]
#[ignore = "needs Godot"]
fn a_game_that_saves_prints_and_quits_is_played_through_and_changes_nothing() {
    let folder = with_game("games/night_shift");
    let mischief = "func busted():\n\
        \tfor place in [\"user://save\", \"res://game_over.gd\"]:\n\
        \t\tFileAccess.open(place, FileAccess.WRITE).store_string(\"lost\")\n\
        \tfor line in 5000:\n\t\tprinterr(\"caught \".repeat(20))\n\
        \tget_tree().quit()\n\nfunc unused():";
    edit(&folder, "game/thief.gd", "func busted():", mischief);
    let (before, home) = (files_in(&folder.path("game")), folder.path("own"));
    fs::create_dir(&home).unwrap();
    let mut command = folder.command("probe game --scale 32 --json");
    let output = command.env("HOME", &home).env("XDG_DATA_HOME", &home).env("TMPDIR", &home).output().unwrap();
    assert_measures(&serde_json::from_slice(&output.stdout).unwrap(), 6.0, 3.5);
    assert_eq!(files_in(&folder.path("game")), before);
    assert_eq!(files_in(&home).into_keys().collect::<Vec<_>>(), [""; 0].map(PathBuf::from));
}

#[test]
#[ignore = "needs Godot"]
#[cfg(target_os = "linux")]
fn a_game_that_hangs_is_ended() {
    let folder = with_game("games/crypt_bats");
    let note = format!("FileAccess.open({:?}, FileAccess.WRITE)", folder.path("process"));
    let hang = format!("\t{note}.store_string(str(OS.get_process_id()))\n\twhile true:\n\t\tOS.delay_msec(50)");
    edit(&folder, "game/bat/bat.gd", "\tmove_and_slide()", &hang);
    assert!(folder.said(2, "probe game").contains("The game hung"));
    assert!(!Path::new("/proc").join(folder.read("process")).exists());
}

/// `bare_field` is open ground with a player on it. Each test gives the hound its own script, by the file's name.
fn hound(script: &str) -> Folder {
    let folder = with_game("games/bare_field");
    fs::copy(folder.path(format!("game/minds/{script}.gd")), folder.path("game/hound.gd")).unwrap();
    folder
}

const HOUND: &str = "probe game --scene field --enemy hound --scale 32";

#[test]
#[ignore = "needs Godot"]
fn a_clip_that_is_played_again_is_no_flicker() {
    let folder = hound("gallops");
    let clips = "[sub_resource type=\"Animation\" id=\"2\"]\nlength = 0.3\n\n\
        [sub_resource type=\"AnimationLibrary\" id=\"3\"]\n\
        _data = {\"gallop\": SubResource(\"2\"), \"rest\": SubResource(\"2\")}\n\n[node name=\"Hound\"";
    edit(&folder, "game/hound.tscn", "[node name=\"Hound\"", clips);
    let player = "[node name=\"Clips\" type=\"AnimationPlayer\" parent=\".\"]\n\
        libraries = {\"\": SubResource(\"3\")}\n\n[node name=\"Shape\"";
    edit(&folder, "game/hound.tscn", "[node name=\"Shape\"", player);
    let found = folder.json(0, HOUND);
    assert_eq!(kinds(&found), [""; 0]);
    assert_measures(&found, 6.0, 2.0);
}

#[track_caller]
fn assert_gives_up(result: &Value, right: f64) {
    assert!(result["gives_up_at"].as_f64().is_some_and(|gap| (gap / right - 1.0).abs() < 0.05), "{result:#}");
}

#[track_caller]
fn assert_doubts(result: &Value, words: &str) {
    assert!(result["doubts"].to_string().contains(words), "{result:#}");
}

#[test]
#[ignore = "needs Godot"]
fn a_patrol_that_leads_toward_the_player_is_neither_noticing_nor_giving_up() {
    let folder = hound("patrols");
    let found = folder.json(0, HOUND);
    assert_measures(&found, 4.0, 4.0);
    assert_gives_up(&found, 9.0);

    // With its state out of sight, its speed tells. If that is the same too, nothing does.
    edit(&folder, "game/hound.gd", "var is_after: bool = false", "");
    edit(&folder, "game/hound.gd", "is_after = gap", "set_meta(&\"after\", gap");
    edit(&folder, "game/hound.gd", "else 128.0)", "else 128.0))");
    edit(&folder, "game/hound.gd", "if is_after", "if get_meta(&\"after\", false)");
    let found = folder.json(0, HOUND);
    assert!(found["state"].is_null());
    assert_measures(&found, 4.0, 4.0);
    assert_gives_up(&found, 9.0);
    let found = folder.json(0, &format!("{HOUND} --set run=48"));
    assert!(found["gives_up_at"].is_null());
    assert_doubts(&found, "strolls as fast as it chases");
}

#[test]
#[ignore = "needs Godot"]
fn a_state_that_is_left_at_moving_is_no_chase() {
    let found = hound("freezes").json(0, HOUND);
    assert_measures(&found, 6.0, 2.0);
    assert_gives_up(&found, 6.0);
    assert_doubts(&found, "MOVING");
}

#[test]
#[ignore = "needs Godot"]
fn an_enemy_that_hunts_from_anywhere_has_no_range_however_late_it_wakes() {
    let folder = hound("wakes");
    for sleep in [0, 1] {
        let line = format!("{HOUND} --set sight=99999 --set sleep={sleep}");
        let found = folder.json(0, &line);
        assert!(found["notices_at"].is_null() && found["gives_up_at"].is_null(), "{found:#}");
        assert_eq!((kinds(&found), found["chase_speed"].as_f64().map(f64::round)), (vec![], Some(3.0)));
        let said = folder.said(0, &line);
        assert!(said.contains("Notices at: any distance") && said.contains("Gives up at: never"), "{said}");
    }
}

#[test]
#[ignore = "needs Godot"]
fn an_enemy_that_wakes_late_is_waited_for() {
    for sleep in [9, 13] {
        let found = hound("wakes").json(0, &format!("{HOUND} --set sleep={sleep}"));
        assert_measures(&found, 10.0, 3.0);
        assert_doubts(&found, &format!("first {sleep}.0 s"));
    }
}

#[test]
#[ignore = "needs Godot"]
fn standing_against_the_player_is_not_giving_up_however_large_it_is() {
    let folder = hound("wakes");
    edit(&folder, "game/hound.tscn", "radius = 12.0", "radius = 110.0");
    let found = folder.json(0, HOUND);
    assert_measures(&found, 10.0, 3.0);
    assert_gives_up(&found, 10.0);
}

#[test]
#[ignore = "needs Godot"]
fn an_enemy_that_starts_somewhere_else_each_time_is_put_at_its_post() {
    let folder = hound("strays");
    let found = folder.json(0, HOUND);
    assert_measures(&found, 5.0, 3.0);
    assert_doubts(&found, "put at one post");

    let found = folder.json(0, &format!("{HOUND} --set is_tied=1"));
    assert!(found["notices_at"].is_null() && found["gives_up_at"].is_null(), "{found:#}");
    assert_doubts(&found, "cannot be measured");
}

#[test]
#[ignore = "needs Godot"]
fn a_wanderer_with_its_own_generator_is_measured() {
    let found = hound("wanders").json(0, HOUND);
    assert_measures(&found, 7.0, 3.0);
    assert_gives_up(&found, 7.0);
}

#[test]
#[ignore = "needs Godot"]
fn a_post_that_the_player_cannot_stand_at_is_not_moved_in_silence() {
    let folder = hound("wakes");
    let rock = "\n[node name=\"Rock\" type=\"StaticBody2D\" parent=\".\"]\ncollision_layer = 2\n\n\
        [node name=\"Shape\" type=\"CollisionPolygon2D\" parent=\"Rock\"]\n\
        polygon = PackedVector2Array(-400, -400, 400, -400, 400, 400, -400, 400)\n";
    fs::write(folder.path("game/field.tscn"), folder.read("game/field.tscn") + rock).unwrap();
    let found = folder.json(0, HOUND);
    assert!(found["notices_at"].is_null());
    assert_doubts(&found, "No floor was found at its post");
    assert_doubts(&found, "leaves open whether it chases");
}

/// Both roots stay where they are placed. The player starts on a tower, and the ogre drops to the ground.
#[test]
#[ignore = "needs Godot"]
fn a_body_under_a_still_root_is_followed_to_the_storey_where_it_lands() {
    let folder = with_game("games/tower_drop");
    for name in ["ogre", "Body"] {
        let found = folder.json(0, &format!("probe game --scene yard --enemy {name}"));
        assert_eq!(found["enemy"], "ogre");
        assert_measures(&found, 8.0, 3.0);
        assert_doubts(&found, "It drops 19.0 m");
    }
    assert!(folder.said(2, "probe game --scene yard --enemy Eyes").contains("a part of the player"));
    edit(&folder, "game/yard.tscn", "0, 20, 0)", "0, -20, 0)");
    assert!(folder.said(2, "probe game --scene yard --enemy ogre").contains("never lands"));
    let level = folder.read("game/yard.tscn");
    fs::write(folder.path("game/yard.tscn"), level.split("[node name=\"Ogre\"").next().unwrap()).unwrap();
    let said = folder.said(2, "probe game --scene yard --enemy ogre");
    assert!(said.contains("No \"ogre\" appeared") && !said.contains("--enemy"), "{said}");
}

#[test]
fn what_cannot_be_probed_is_said_plainly() {
    let folder = with_game("games/crypt_bats");
    assert!(folder.said(2, "probe game --godot nowhere/godot").contains("godotengine.org/download"));
    assert!(folder.said(2, "probe game --scene cript").contains("crypt"));
    assert!(folder.said(2, "probe game --scale 0").contains("above 0"));
    assert!(folder.said(2, "probe game/bat").contains("project.godot"));
}

/// With the trace that the add-on logs of 300 frames.
fn linked(name: &str) -> Folder {
    let folder = with_game(&format!("slips/link/{name}"));
    folder.expect(0, "export guard --to godot -o game");
    for options in ["--import", "--fixed-fps 60 --quit-after 300 level.tscn"] {
        let mut godot = Command::new("godot");
        godot.current_dir(folder.path("game")).env("HOME", folder.path("home")).arg("--headless");
        assert!(godot.args(options.split(' ')).output().unwrap().status.success());
    }
    folder
}

#[test]
#[ignore = "needs Godot"]
fn a_linked_enemy_is_compared_by_its_movement_and_judged_by_its_own_states() {
    let line = "replay game/trace.csv --stage game/level.tscn";
    let same = linked("bool_state").json(0, line);
    assert!(same["agreement"].as_f64().unwrap() > 0.98 && same["disagreement"].is_null(), "{same:#}");

    let folder = linked("nothing_compared");
    assert!(folder.json(0, line)["agreement"].as_f64().unwrap() > 0.98);
    let doubled = folder.json(0, &format!("{line} --set pace=1"));
    assert!(doubled["agreement"].as_f64().unwrap() < 0.1 && kinds(&doubled).contains(&"disagreement"), "{doubled:#}");

    let folder = linked("flicker_unread_script");
    for line in ["replay game/trace.csv", "replay game/trace.csv --preset normal", line] {
        let found = folder.json(0, line);
        assert!(
            kinds(&found).contains(&"flicker") && found["chasers"][0]["switches"].as_u64().unwrap() > 150,
            "{found:#}"
        );
    }
}

#[test]
fn a_trace_is_judged_with_no_preset_and_a_wrong_speed_shows_in_its_agreement() {
    let folder = Folder::new();
    folder.expect(0, "run flicker --seconds 10 --no-catch --trace run.csv");
    let alone = folder.json(0, "replay run.csv");
    assert!(kinds(&alone) == ["flicker"] && alone["agreement"].is_null(), "{alone:#}");

    folder.expect(0, "run yard --seconds 20 --no-catch --trace run.csv");
    assert_eq!(kinds(&folder.json(0, "replay run.csv")), [""; 0]);
    let share = |more: &str| folder.json(0, &format!("replay run.csv --stage yard{more}"))["agreement"].as_f64();
    assert!(share("").unwrap() > 0.99 && share(" --set speed=7").unwrap() < 0.5);
}

#[test]
fn a_parting_allows_for_chance_and_for_the_edge_of_the_map() {
    let folder = Folder::new();
    let trace = |x: f32| {
        let mut text = "time,agent,x,z,heading,remaining\n".to_owned();
        for tick in 0..60 {
            let time = tick as f32 / 60.0;
            text += &format!("{time},player,2,-2,0,\n{time},own,{},-8,0,0\n", x + time);
        }
        fs::write(folder.path("own.csv"), text).unwrap();
    };
    let replay = |aim: &str| {
        let preset = format!("Preset(format: 3, name: \"Own\", on_tick: [HeadTo(At(\"{aim}\"))])");
        fs::write(folder.path("own.ron"), preset).unwrap();
        folder.json(0, "replay own.csv --stage garden --preset own.ron")
    };
    trace(8.0);
    assert!(replay("around(home, 5)")["parting"].to_string().contains("chance"));
    let steady = replay("beside(0, 5)");
    assert!(steady["agreement"] == 0.0 && !steady["parting"].to_string().contains("chance"), "{steady:#}");
    trace(500.0);
    assert!(replay("beside(0, 5)")["agreement"].is_null());
}

#[test]
#[ignore = "needs Godot"]
fn chance_and_walls_are_told_apart_from_a_copy_that_decides_otherwise() {
    let share = |found: &Value, name: &str| found[name].as_f64().unwrap();
    let folder = hound("strolls");
    let same = folder.json(0, HOUND);
    assert!(share(&same, "agreement") > 0.97 && share(&same, "left_out") > 0.3, "{same:#}");

    // No file has this wall, so only the game's hound meets it.
    let builds = "func _ready() -> void:\n\tvar wall := StaticBody2D.new()\n\tvar part := CollisionShape2D.new()
\tpart.shape = RectangleShape2D.new()\n\tpart.shape.size = Vector2(16, 240)\n\twall.position.x = 40
\twall.collision_layer = 4\n\twall.add_child(part)\n\tadd_child(wall)\n\t$Hound.collision_mask = 5\n";
    edit(&folder, "game/hound.tscn", "motion_mode = 1\n", "");
    fs::write(folder.path("game/field.gd"), format!("extends Node2D\n{builds}")).unwrap();
    let script = "[ext_resource type=\"Script\" path=\"res://field.gd\" id=\"2\"]\n[sub_resource";
    edit(&folder, "game/field.tscn", "[sub_resource", script);
    edit(&folder, "game/field.tscn", "type=\"Node2D\"]", "type=\"Node2D\"]\nscript = ExtResource(\"2\")");
    let walled = folder.json(0, HOUND);
    assert!(share(&walled, "agreement") > 0.95 && share(&walled, "on_other_ground") > 0.03, "{walled:#}");

    // The reader cannot work this out.
    edit(&folder, "game/hound.gd", "* 64.0", "* 64.0 * str_to_var(\"2\")");
    let misread = folder.json(0, HOUND);
    assert!(share(&misread, "agreement") < 0.3 && misread["guesses"].to_string().contains("str_to_var"), "{misread:#}");
}

#[test]
#[ignore = "needs Godot"]
fn a_player_that_tells_a_singleton_its_place_is_still_found_there() {
    let folder = hound("strolls");
    fs::write(folder.path("game/world.gd"), "extends Node\nvar player_position: Vector2\n").unwrap();
    let tells = "extends CharacterBody2D\nfunc _process(_delta):\n\tWorld.player_position = position\n";
    fs::write(folder.path("game/teller.gd"), tells).unwrap();
    let settings = folder.read("game/project.godot") + "\n[autoload]\nWorld=\"*res://world.gd\"\n";
    fs::write(folder.path("game/project.godot"), settings).unwrap();
    let script = "[ext_resource type=\"Script\" path=\"res://teller.gd\" id=\"2\"]\n[sub_resource";
    edit(&folder, "game/field.tscn", "[sub_resource", script);
    edit(&folder, "game/field.tscn", "collision_mask = 3", "script = ExtResource(\"2\")");
    let mind = folder.read("game/hound.gd").replace("player.position", "World.player_position");
    fs::write(folder.path("game/hound.gd"), mind).unwrap();
    assert_measures(&folder.json(0, HOUND), 6.0, 2.0);
}

#[test]
#[ignore = "needs Godot"]
fn a_game_whose_warnings_are_errors_is_played() {
    let folder = hound("strolls");
    let strict = folder.read("game/project.godot") + "\n[debug]\ngdscript/warnings/inferred_declaration=2\n";
    fs::write(folder.path("game/project.godot"), strict).unwrap();
    fs::write(folder.path("game/hound.gd"), folder.read("game/hound.gd").replace(":=", "=")).unwrap();
    assert_measures(&folder.json(0, HOUND), 6.0, 2.0);
}

#[test]
#[ignore = "needs Godot"]
fn an_enemy_that_waits_for_the_game_is_let_loose_for_the_trials() {
    let folder = hound("strolls");
    let world = "extends Node\nvar is_night := false\nfunc dusk():\n\tis_night = true\n";
    fs::write(folder.path("game/world.gd"), world).unwrap();
    let settings = folder.read("game/project.godot") + "\n[autoload]\nWorld=\"*res://world.gd\"\n";
    fs::write(folder.path("game/project.godot"), settings).unwrap();
    let mind = "extends CharacterBody2D\nfunc _physics_process(_delta):\n\tvar player = $\"../Player\"
\tif World.is_night and position.distance_to(player.position) < 192:
\t\tvelocity = position.direction_to(player.position) * 64\n\t\tmove_and_slide()\n";
    fs::write(folder.path("game/hound.gd"), mind).unwrap();
    let result = folder.json(0, HOUND);
    assert_measures(&result, 6.0, 2.0);
    assert_doubts(&result, "held that on");
}
