//! What the reader's tables say of Godot's numbers, vectors and turns, held against Godot itself.

use super::enemy_scripts::read;
use super::*;

/// Each comes to more than 0.
const ROWS: [(&str, f32); 30] = [
    ("7 / 2", 3.0),
    ("7 / 2.0", 3.5),
    ("int(3.9)", 3.0),
    ("5 + -7 % 3", 4.0),
    ("posmod(-7, 3)", 2.0),
    ("wrapi(7, 1, 4)", 1.0),
    ("lerp(2.0, 4.0, 1.5)", 5.0),
    ("inverse_lerp(2.0, 4.0, 5.0)", 1.5),
    ("remap(3.0, 2.0, 4.0, 1.0, 9.0)", 5.0),
    ("move_toward(5.0, 1.0, 1.5)", 3.5),
    ("clamp(9, 1, 4) + sign(-3)", 3.0),
    ("snapped(2.6, 0.5)", 2.5),
    ("3 + cos(90)", 2.552),
    ("3 + cos(deg_to_rad(120))", 2.5),
    ("3 + angle_difference(0.5, 6.0)", 2.217),
    ("3 + lerp_angle(0.5, 6.0, 0.5)", 3.108),
    ("3 + Vector2.RIGHT.angle_to(Vector2.UP)", 1.429),
    ("3 + Vector2(1, 1).angle()", 3.785),
    ("3 + Vector2.RIGHT.rotated(PI / 2).y", 4.0),
    ("3 + Vector2.RIGHT.orthogonal().y", 2.0),
    ("3 + Vector2.RIGHT.cross(Vector2.DOWN)", 4.0),
    ("Vector2(3, 4).limit_length(2.5).y", 2.0),
    ("Vector2(3, 4).move_toward(Vector2.ZERO, 2.5).x", 1.5),
    ("3 + Vector2(1, 1).bounce(Vector2.UP).y", 2.0),
    ("Vector3.RIGHT.angle_to(Vector3.BACK)", 1.571),
    ("3 + Vector3.RIGHT.signed_angle_to(Vector3.BACK, Vector3.UP)", 1.429),
    ("3 + Vector3.RIGHT.rotated(Vector3.UP, PI / 2).z", 2.0),
    ("3 + Vector3.RIGHT.cross(Vector3.UP).z", 4.0),
    ("3 + Basis.looking_at(Vector3.RIGHT).z.x", 2.0),
    ("3 + Basis.looking_at(Vector3.RIGHT).get_euler().y", 1.429),
];

#[test]
fn each_row_is_read_as_godot_has_it() {
    for (row, wanted) in ROWS {
        let tick = format!("position = position.move_toward(player.position, ({row}) * delta)");
        let text = format!("extends Node3D\n@export var player: Node3D\nfunc _process(delta):\n\t{tick}\n");
        let imported = read("own.gd", text).unwrap();
        assert_eq!(imported.guesses(), [""; 0], "{row}");
        let mut stage = with(field(), &[("round.seconds", 1.0)]);
        add(&mut stage, "normal", (0.0, -20.0), 0.0);
        stage.give_preset(id(0), "own", Arc::new(imported.preset));
        let path: Vec<Vec2> = ticks(&run(stage)).map(|world| world.chasers[0].position()).collect();
        let speed = 2.0 * path[20].distance(path[50]);
        assert!((speed - wanted).abs() < 0.005, "{row} is read as {speed}");
    }
}

#[test]
#[ignore = "needs Godot"]
fn each_row_is_as_godot_has_it() {
    let folder = tempfile::tempdir().unwrap();
    let prints: String = ROWS.iter().map(|(row, _)| format!("\tprint(\"= \", {row})\n")).collect();
    std::fs::write(folder.path().join("project.godot"), "config_version=5\n").unwrap();
    std::fs::write(folder.path().join("rows.gd"), format!("extends SceneTree\nfunc _init():\n{prints}\tquit()\n"))
        .unwrap();
    let printed = godot::godot(folder.path(), "--script rows.gd --quit-after 5").output().unwrap().stdout;
    let printed = String::from_utf8(printed).unwrap();
    let found: Vec<f32> = printed.lines().filter_map(|line| line.strip_prefix("= ")?.parse().ok()).collect();
    assert_eq!(found.len(), ROWS.len(), "{printed}");
    for ((row, wanted), found) in ROWS.into_iter().zip(found) {
        assert!((found - wanted).abs() < 0.005, "{row} is {found}");
    }
}
