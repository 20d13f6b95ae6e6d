//! Tiled maps whose plain reading would be wrong.

use super::*;
use crate::formats::import::{Imported, import};
use crate::world::stage::{Choices, Knob};

fn read(path: &Path) -> Imported {
    import(path, &Choices::default()).unwrap()
}

fn slip(name: &str) -> Stage {
    read(&fixture("slips").join(name)).stage
}

fn is_wall(stage: &Stage, x: f32, down: f32) -> bool {
    let (column, row) = stage.grid.locate(Vec2::new(x, -down));
    stage.grid.get(column, row).unwrap().blocks_walking()
}

/// A map of 30 by 30 with a room from 10 to 19, whose south wall has a door.
fn room_in_the_open(has_floor: bool, objects: &str) -> Imported {
    let layer = |name: &str, has: &dyn Fn(i32, i32) -> bool| {
        let tiles: Vec<String> = (0..900).map(|at| u8::from(has(at % 30, at / 30)).to_string()).collect();
        format!("<layer name='{name}' width='30' height='30'><data encoding='csv'>{}</data></layer>", tiles.join(","))
    };
    let within = |low: i32, high: i32, x: i32, y: i32| (low..=high).contains(&x) && (low..=high).contains(&y);
    let floor = if has_floor { layer("Floor", &|x, y| within(10, 19, x, y)) } else { String::new() };
    let walls = layer("Walls", &|x, y| within(10, 19, x, y) && !within(11, 18, x, y) && (x, y) != (15, 19));
    let tile = |id: u32, picture: &str| {
        format!(
            "<tile id='{id}'><image source='{picture}.png' width='16' height='16'/>\
             <objectgroup><object x='2' y='2' width='12' height='12'/></objectgroup></tile>"
        )
    };
    let map = format!(
        "<map orientation='orthogonal' width='30' height='30' tilewidth='16' tileheight='16'>\
         <tileset firstgid='1' name='t' tilewidth='16' tileheight='16'>{}{}{}</tileset>{floor}{walls}{objects}</map>",
        tile(1, "coin_gold"),
        tile(2, "barrel"),
        tile(3, "sprite_07"),
    );
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("map.tmx"), map).unwrap();
    read(&folder.path().join("map.tmx"))
}

#[test]
fn tiles_that_are_not_square_keep_distances_and_walls() {
    let stage = slip("wide_tiles.tmx");
    assert_eq!(stage.chasers.iter().map(|chaser| chaser.at.distance(stage.player.at)).collect::<Vec<_>>(), [8.0, 8.0]);
    assert_eq!(stage.grid.size(), Vec2::new(24.0, 12.0));
    assert_eq!([1.9, 2.1, 21.9, 22.1].map(|x| is_wall(&stage, x, 5.0)), [true, false, false, true]);
}

#[test]
fn lengths_and_speeds_past_their_sliders_are_pixels() {
    let imported = read(&fixture("slips/props.tmx"));
    let value = |name: &str| imported.stage.value(&Knob::Chaser(id(0), name.to_owned())).unwrap();
    assert_eq!((value("speed"), value("view_range")), (1.0, 3.0));
    assert!(imported.doubts.iter().any(|doubt| doubt.contains("speed = 16, which is taken for pixels")));
}

#[test]
fn an_object_beats_its_tile_a_class_has_defaults_and_a_capsule_is_round() {
    assert!(!is_wall(&slip("object_overrides_tile.tmx"), 5.0, 5.0));
    assert!(is_wall(&slip("class_default/m.tmx"), 5.0, 5.0));
    let stage = slip("capsule.tmx");
    assert_eq!([(2.3, 2.3), (5.0, 2.3), (5.0, 5.0)].map(|(x, y)| is_wall(&stage, x, y)), [false, true, true]);
}

#[test]
fn a_missing_player_is_placed_on_drawn_floor_or_among_the_props() {
    let coin = "<objectgroup name='Things'><object name='Coin' x='200' y='200'><point/></object></objectgroup>";
    for (has_floor, objects) in [(true, ""), (false, coin), (true, coin)] {
        let at = room_in_the_open(has_floor, objects).stage.player.at;
        assert!((11.0..20.0).contains(&at.x) && (11.0..20.0).contains(&-at.y), "{has_floor} {objects}: {at}");
    }
}

#[test]
fn coins_and_townspeople_are_no_walls_and_a_barrel_is() {
    let object = |gid: u32, column: u32, name: &str| {
        format!("<object name='{name}' gid='{gid}' x='{}' y='208' width='16' height='16'/>", column * 16)
    };
    let things = [object(2, 11, ""), object(3, 13, ""), object(4, 15, "Old Tom")].concat();
    let objects = format!(
        "<objectgroup name='Things'>{things}</objectgroup><objectgroup name='Townspeople'>{}</objectgroup>",
        object(4, 17, "Mary")
    );
    let imported = room_in_the_open(true, &objects);
    assert_eq!([11.5, 13.5, 15.5, 17.5].map(|x| is_wall(&imported.stage, x, 12.5)), [false, true, false, false]);
    assert!(
        imported.doubts.iter().any(|doubt| doubt.contains("Old Tom") && !doubt.contains("Mary")),
        "{:?}",
        imported.doubts
    );
}
