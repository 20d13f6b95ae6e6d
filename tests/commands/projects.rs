//! `import`, `convert` and `check` on a Unity or Godot project.

use super::*;

fn fixture(name: &str) -> String {
    project("tests/fixtures").join(name).display().to_string()
}

fn said(folder: &Folder, words: &[&str]) -> (Option<i32>, Value) {
    let output = Command::new(PROGRAM).current_dir(folder.path("")).args(words).arg("--json").output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[test]
fn a_project_is_listed_and_what_it_lists_can_be_read() {
    let (folder, game) = (Folder::new(), fixture("scenes/godot/turned_rooms"));
    let (status, listing) = said(&folder, &["import", &game]);
    assert_eq!(
        (status, &listing["enemies"][0]["name"], listing["enemies"].as_array().unwrap().len()),
        (Some(0), &"enemy".into(), 1)
    );
    let file = |list: &str| listing[list][0]["file"].as_str().unwrap();
    assert_eq!(said(&folder, &["import", file("enemies"), "-o", "enemy.ron"]).0, Some(0));
    assert_eq!(said(&folder, &["convert", file("levels"), "-o", "level.ron"]).0, Some(0));
    assert_eq!(said(&folder, &["run", "level.ron", "--seconds", "1"]).1["chasers"].as_array().unwrap().len(), 3);
}

#[test]
fn check_tries_each_enemy_on_its_levels_and_proves_nothing_of_one_that_it_could_not_read() {
    let folder = Folder::new();
    let game = project("tests/fixtures/scenes/godot/player_at_marker");
    for name in [
        "project.godot",
        "levels/level.tscn",
        "levels/level.gd",
        "actors/player.gd",
        "actors/player.tscn",
        "actors/enemy.tscn",
    ] {
        fs::create_dir_all(folder.path("game").join(name).parent().unwrap()).unwrap();
        fs::copy(game.join(name), folder.path("game").join(name)).unwrap();
    }
    let moth = fs::read_to_string(fixture("enemies/moth.gd")).unwrap().replace("256.0", "96.0");
    fs::write(folder.path("game/actors/enemy.gd"), moth.replace("if gap < w", "if not awake and gap < w")).unwrap();
    let (status, checked) = said(&folder, &["check", "game"]);
    assert_eq!((status, &checked["verdict"]), (Some(1), &"found".into()));
    assert!(checked["findings"][0]["file"].as_str().unwrap().ends_with("level.tscn"));

    fs::write(
        folder.path("game/actors/enemy.gd"),
        "extends CharacterBody2D\nfunc _process(_delta):\n\tmove_and_slide()\n",
    )
    .unwrap();
    let (status, checked) = said(&folder, &["check", "game"]);
    assert_eq!(
        (status, &checked["verdict"], &checked["findings"]),
        (Some(0), &"unknown".into(), &serde_json::json!([]))
    );
    assert!(checked["open"][0].as_str().unwrap().contains("could not be read"));
}
