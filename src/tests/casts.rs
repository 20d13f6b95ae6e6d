//! Who is found in a small Godot level, and how each moves there.

use super::scenes::imported;
use super::*;
use crate::formats::import::Imported;
use std::fs;

/// A Godot level with one wall, a player that goes by `player`, and `more` nodes, which may use the script "1".
fn godot_level(player: &str, more: &str, script: &str) -> Imported {
    let folder = tempfile::tempdir().unwrap();
    let scene = format!(
        "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://own.gd\" id=\"1\"]
[ext_resource type=\"Script\" path=\"res://keys.gd\" id=\"2\"]\n[ext_resource type=\"PackedScene\" path=\"res://ogre.tscn\" id=\"3\"]
[sub_resource type=\"RectangleShape2D\" id=\"1\"]\nsize = Vector2(32, 96)
[sub_resource type=\"Curve2D\" id=\"2\"]
_data = {{\"points\": PackedVector2Array(0, 0, 0, 64, 0, 0, 0, 64, 0, 0, 128, 0)}}
[node name=\"Level\" type=\"Node2D\"]
[node name=\"Wall\" type=\"StaticBody2D\" parent=\".\"]\nposition = Vector2(-200, 0)
[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Wall\"]\nshape = SubResource(\"1\")
[node name=\"{player}\" type=\"CharacterBody2D\" parent=\".\"]\nposition = Vector2(0, -160)\nscript = ExtResource(\"2\")\n{more}\n"
    );
    let ogre = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://own.gd\" id=\"1\"]
[ext_resource type=\"Script\" path=\"res://sword.gd\" id=\"2\"]\n[node name=\"Ogre\" type=\"Node2D\"]
[node name=\"CharacterBody2D\" type=\"CharacterBody2D\" parent=\".\" groups=[\"enemies\"]]
[node name=\"Agent\" type=\"NavigationAgent2D\" parent=\"CharacterBody2D\"]
[node name=\"Sword\" type=\"Node\" parent=\"CharacterBody2D\"]\nscript = ExtResource(\"2\")
[node name=\"Mind\" type=\"Node\" parent=\".\"]\nscript = ExtResource(\"1\")\n";
    let keys = "extends CharacterBody2D\nfunc _physics_process(_d):\n\tvelocity = Pad.way() * 99\n\tmove_and_slide()\n";
    let sword = "extends Node\nfunc swing(target):\n\ttarget.damage(1)\n";
    let files = [
        ("project.godot", "config_version=5\n"),
        ("level.tscn", &scene),
        ("ogre.tscn", ogre),
        ("own.gd", script),
        ("keys.gd", keys),
        ("sword.gd", sword),
    ];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    imported(&folder.path().join("level.tscn"), Some(32.0))
}

/// How far the only chaser is from where it began, after a second.
fn distance_walked(mut stage: Stage) -> f32 {
    stage.round.stagger = 0.0;
    stage.player.control = crate::world::stage::Control::Idle;
    let home = stage.chasers[0].at;
    ticks(&run(with(stage, &[("round.seconds", 1.0)]))).last().unwrap().chasers[0].position().distance(home)
}

#[test]
fn a_player_with_a_strange_name_is_the_walker_that_the_enemy_names_and_a_flier_is_doubted() {
    let ghost = "[node name=\"Ghost\" type=\"Area2D\" parent=\".\"]\nvisible = false\nscript = ExtResource(\"1\")";
    let script = "extends Area2D\nfunc _process(delta):\n\tif visible:
\t\tposition += position.direction_to(get_node(\"../Pip\").position) * 64 * delta\n";
    let level = godot_level("Pip", ghost, script);
    assert!(level.notes.iter().any(|note| note.starts_with("Pip is taken for the player")), "{:?}", level.notes);
    assert!(level.doubts.iter().any(|doubt| doubt.starts_with("No wall stops Ghost")), "{:?}", level.doubts);
    assert_near(distance_walked(level.stage), 2.0, 0.1);
}

#[test]
fn a_path_that_carries_an_enemy_is_read_with_it_and_keeps_its_bend() {
    let nodes =
        "[node name=\"Path\" type=\"Path2D\" parent=\".\"]\ncurve = SubResource(\"2\")\nscript = ExtResource(\"1\")
[node name=\"Follow\" type=\"PathFollow2D\" parent=\"Path\"]
[node name=\"Guard\" type=\"CharacterBody2D\" parent=\"Path/Follow\"]\nscript = ExtResource(\"2\")";
    let script = "extends Path2D\nfunc _process(delta):\n\t$Follow.progress += 32 * delta\n";
    let level = godot_level("Player", nodes, script);
    let lowest = level.stage.chasers[0].route.iter().map(|point| point.y).fold(0.0, f32::min);
    assert_near(lowest, -1.44, 0.01);
    assert!(level.stage.preset_of(id(0)).to_ron().contains("NextWaypoint"), "{:?}", level.doubts);
}

#[test]
fn an_enemy_whose_scripts_lie_beside_its_body_is_read_and_goes_by_its_scenes_name() {
    let script = "extends Node\n@onready var body = $\"../CharacterBody2D\"\nfunc _physics_process(_d):
\tbody.velocity = body.global_position.direction_to($\"../../Player\".position) * 64\n\tbody.move_and_slide()\n";
    let level = godot_level("Player", "[node name=\"Ogre\" parent=\".\" instance=ExtResource(\"3\")]", script);
    assert_eq!((level.stage.chasers[0].name.as_str(), level.stand_ins.len()), ("Ogre", 0), "{:?}", level.doubts);
    assert_near(distance_walked(level.stage), 2.0, 0.1);
}

const FOLLOWER: &str = "extends CharacterBody2D\nfunc _physics_process(delta):
\tposition += position.direction_to(get_node(\"/root/Level/Player\").position) * 32 * delta\n";

fn follower_under(holder: &str) -> Imported {
    let nodes = format!(
        "[node name=\"Pen\" type=\"Node2D\" parent=\".\"]\n{holder}
[node name=\"Enemy\" type=\"CharacterBody2D\" parent=\"Pen\"]\nscript = ExtResource(\"1\")"
    );
    godot_level("Player", &nodes, FOLLOWER)
}

#[test]
fn a_position_is_in_its_parents_axes_which_may_be_scaled_or_set_off() {
    assert_near(distance_walked(follower_under("scale = Vector2(2.5, 2.5)").stage), 2.5, 0.05);

    // The script takes the player's place in the level for a place in the pen, and so heads north and not for them.
    let stage = with(follower_under("position = Vector2(160, 0)").stage, &[("round.seconds", 0.5)]);
    let home = stage.chasers[0].at;
    let step = ticks(&run(stage)).nth(1).unwrap().chasers[0].position() - home;
    assert_near(step.normalize().y, 1.0, 0.001);

    let turned = follower_under("rotation = 1.0");
    assert!(turned.doubts.iter().any(|doubt| doubt.contains("turned or stretched")), "{:?}", turned.doubts);
}

#[test]
fn a_box_meets_a_tall_player_at_its_end() {
    let nodes = "[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Player\"]\nshape = SubResource(\"1\")
[node name=\"Enemy\" type=\"CharacterBody2D\" parent=\".\"]\nscript = ExtResource(\"1\")
[node name=\"Reach\" type=\"Area2D\" parent=\"Enemy\"]
[node name=\"Shape\" type=\"CollisionShape2D\" parent=\"Enemy/Reach\"]\nshape = SubResource(\"1\")";
    let script =
        "extends CharacterBody2D\nfunc _physics_process(delta):\n\tif not $Reach.overlaps_body($\"../Player\"):
\t\tposition += position.direction_to($\"../Player\".position) * 160 * delta\n";
    // They start 5 m apart, and each box reaches 1.5 m toward the other.
    assert_near(distance_walked(godot_level("Player", nodes, script).stage), 2.0, 0.1);
}

/// A level whose script makes an Imp and an Orc at one place, and does `more` to each.
fn nest(more: &str) -> Stage {
    let folder = tempfile::tempdir().unwrap();
    let foe = |name: &str| {
        format!(
            "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://foe.gd\" id=\"1\"]
[node name=\"{name}\" type=\"CharacterBody2D\"]\nscript = ExtResource(\"1\")\n"
        )
    };
    let level = "[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://nest.gd\" id=\"1\"]
[node name=\"Level\" type=\"Node2D\"]\nscript = ExtResource(\"1\")
[node name=\"Mouth\" type=\"Marker2D\" parent=\".\"]\nposition = Vector2(160, 0)
[node name=\"Player\" type=\"CharacterBody2D\" parent=\".\" groups=[\"player\"]]\n";
    let pacer = FOLLOWER.replace("32", "pace").replace("func", "var pace := 32.0\nvar loot := 1\nfunc");
    let nest =
        "extends Node2D\nfunc _ready():\n\tfor kind in [preload(\"res://imp.tscn\"), preload(\"res://orc.tscn\")]:
\t\tvar foe = kind.instantiate()\n\t\tfoe.position = $Mouth.position\n\t\tadd_child(foe)\n";
    let files = [
        ("project.godot", "config_version=5\n"),
        ("level.tscn", level),
        ("nest.gd", &format!("{nest}\t\t{more}\n")),
        ("foe.gd", &pacer),
        ("imp.tscn", &foe("Imp")),
        ("orc.tscn", &foe("Orc")),
    ];
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    imported(&folder.path().join("level.tscn"), Some(32.0)).stage
}

#[test]
fn each_kind_that_a_spawner_makes_at_one_place_is_on_the_stage() {
    assert_eq!(nest("pass").chasers.iter().map(|chaser| chaser.name.as_str()).collect::<Vec<_>>(), ["Imp", "Orc"]);
}

#[test]
fn a_value_that_a_spawner_gives_is_a_guess_if_the_rules_rest_on_it() {
    assert!(nest("foe.pace = 64").preset_of(id(0)).doubt().unwrap().contains("sets pace"));
    assert_eq!(nest("foe.loot = 5").preset_of(id(0)).doubt(), None);
}

#[test]
fn a_walker_that_is_named_after_a_thing_is_an_enemy_by_its_group_or_by_its_player() {
    let torch =
        "[node name=\"Torch\" type=\"CharacterBody2D\" parent=\".\" groups=[\"enemies\"]]\nscript = ExtResource(\"1\")";
    assert_near(distance_walked(godot_level("Player", torch, FOLLOWER).stage), 1.0, 0.05);

    let gunman = "[node name=\"GunMan\" type=\"CharacterBody2D\" parent=\".\" node_paths=PackedStringArray(\"player\")]
script = ExtResource(\"1\")\nplayer = NodePath(\"../Player\")";
    let script = FOLLOWER.replace("func", "@export var player: Node2D\nfunc");
    assert_near(distance_walked(godot_level("Player", gunman, &script).stage), 1.0, 0.05);
}

#[test]
fn an_enemy_is_found_however_it_sets_its_place() {
    let ghost = "[node name=\"Wisp\" type=\"CharacterBody2D\" parent=\".\"]\nscript = ExtResource(\"1\")";
    for step in [
        "transform.origin += way",
        "global_transform.origin.y += way.y",
        "global_transform = global_transform.translated(way)",
        "set_position(get_position() + way)",
        "move_local_y(way.y)",
    ] {
        let script = format!(
            "extends CharacterBody2D\nfunc _process(delta):
\tvar way = position.direction_to($\"../Player\".position) * 64 * delta\n\t{step}\n"
        );
        assert_near(distance_walked(godot_level("Player", ghost, &script).stage), 2.0, 0.1);
    }
}
