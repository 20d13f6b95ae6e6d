//! The ways in which real levels mark their walls and their cast. A tile is 10 pixels.

use super::imports::{drawn, picture};
use super::*;
use crate::app::session::Session;
use crate::formats::import::{Imported, import, import_with_art};
use crate::formats::{load, save};
use crate::support::error::Result;
use crate::world::stage::{Choices, Role};
use serde_json::json;
use std::path::Path;

const FULL: &str = "11111 11111 11111";
const RING: &str = "22222 20002 22222";
const WALLED: [&str; 3] = ["#####", "#...#", "#####"];
const PLAYER: &str = r#"<objectgroup name="Cast"><object name="player" x="15" y="15"/></objectgroup>"#;

/// Each digit is a tile's id, and each word a row.
fn layer(name: &str, rows: &str) -> String {
    let ids: Vec<String> = rows.replace(' ', "").chars().map(String::from).collect();
    format!(r#"<layer name="{name}" width="5" height="3"><data encoding="csv">{}</data></layer>"#, ids.join(","))
}

fn objects(name: &str, inside: &str) -> String {
    format!(r#"<objectgroup name="{name}">{inside}</objectgroup>"#)
}

fn tileset(tiles: &str) -> String {
    format!(r#"<tileset firstgid="1" name="set" tilewidth="10" tileheight="10">{tiles}</tileset>"#)
}

fn property(name: &str, value: &str) -> String {
    format!(r#"<properties><property name="{name}" value="{value}"/></properties>"#)
}

fn map(parts: &[&str]) -> String {
    format!(
        r#"<map orientation="orthogonal" width="5" height="3" tilewidth="10" tileheight="10">{}</map>"#,
        parts.concat()
    )
}

/// The first file is the level.
fn from_files(files: &[(&str, &[u8])], choices: &Choices) -> Result<Imported> {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, bytes)| std::fs::write(folder.path().join(name), bytes).unwrap());
    import(&folder.path().join(files[0].0), choices)
}

fn tiled(parts: &[&str]) -> Result<Imported> {
    from_files(&[("own.tmx", map(parts).as_bytes())], &Choices::default())
}

#[track_caller]
fn cells(parts: &[&str]) -> Vec<String> {
    drawn(&tiled(parts).unwrap().stage)
}

fn walls(names: &[&str]) -> Choices {
    Choices { walls: names.iter().map(|own| own.to_string()).collect(), ..Choices::default() }
}

#[test]
fn a_tile_is_a_wall_by_its_property_class_or_shape_but_not_on_a_roof() {
    let shape = r#"<objectgroup><object x="0" y="0" width="10" height="10"/></objectgroup>"#;
    for (attribute, inside) in [
        ("", property("collides", "true")),
        ("", property("walkable", "false")),
        (r#"type="StoneWall""#, String::new()),
        ("", shape.to_owned()),
    ] {
        let set = tileset(&format!(
            r#"<tile id="0">{}</tile><tile id="1" {attribute}>{inside}</tile>"#,
            property("collides", "false")
        ));
        assert_eq!(
            cells(&[&set, &layer("Map", "22222 21112 22222"), &layer("Above player", "00000 02220 00000")]),
            WALLED,
            "{inside}"
        );
    }
}

#[test]
fn every_source_counts_but_not_the_picture_of_a_collision_layer() {
    let post = objects("Collision", r#"<object x="20" y="10" width="10" height="10"/>"#);
    assert_eq!(cells(&[&layer("Walls", RING), &post]), ["#####", "#.#.#", "#####"]);
    assert_eq!(cells(&[&layer("Walls", "22222 22002 22222"), &layer("Collisions", RING)]), WALLED);
    assert_eq!(cells(&[&layer("Floor", "00000 01110 00000")]), WALLED);
}

#[test]
fn water_blocks_only_walking_unless_it_is_bridged_and_tall_grass_only_sight() {
    let (water, bridge) = (layer("Water", "00200 00200 00200"), layer("Bridge", "00000 00300 00000"));
    let grass = layer("TallGrass", "00004 00000 00000");
    assert_eq!(cells(&[&layer("Ground", FULL), &water, &bridge, &grass]), ["..=.~", ".....", "..=.."]);
    assert_eq!(
        cells(&[&layer("Ground", FULL), &water, &layer("Collision", "20200 00200 00000")]),
        ["#.=..", "..=..", "....."]
    );
}

#[test]
fn shapes_get_finer_cells_and_follow_turns_and_flips() {
    let half = tileset(r#"<tile id="0"><objectgroup><object x="0" y="0" width="5" height="10"/></objectgroup></tile>"#);
    let flipped = layer("Map", "19800 00000 00000").replace('9', "2147483649").replace(",8,", ",536870913,");
    let stage = tiled(&[&half, &flipped]).unwrap().stage;
    assert_eq!(
        (&drawn(&stage)[..2], stage.grid.cell_size),
        (&["#..###....".to_owned(), "#..#......".to_owned()][..], 0.5)
    );

    let shape = |inside: &str| cells(&[&objects("Walls", inside)]);
    assert_eq!(shape(r#"<object x="20" y="0" width="20" height="10" rotation="90"/>"#), [".#...", ".#...", "....."]);
    let round = shape(r#"<object x="0" y="0" width="30" height="30"><ellipse/></object>"#);
    assert!(round[0].starts_with("....####.") && round[6].starts_with("############."), "{round:?}");
    for thin in [r#"><polyline points="0,0 9,30"/></object>"#, r#"width="0.5" height="30"/>"#] {
        let stage = tiled(&[&objects("Walls", &format!(r#"<object x="21" y="0" {thin}"#)), PLAYER]).unwrap().stage;
        let setup = Setup::new(stage).unwrap();
        assert_ne!(
            setup.nav.ground.island(Vec2::new(0.5, -1.5)),
            setup.nav.ground.island(Vec2::new(4.5, -1.5)),
            "{thin}"
        );
    }
}

#[test]
fn with_no_evidence_it_asks_and_each_option_that_it_lists_works() {
    for parts in [[layer("One", FULL), layer("Two", RING)], [layer("Walls", "22222 21112 22222"), String::new()]] {
        let text = map(&[&tileset(""), &parts[0], &parts[1]]);
        let with = |choices: &Choices| from_files(&[("own.tmx", text.as_bytes())], choices);
        let question = with(&Choices::default()).unwrap_err().to_string();
        let options: Vec<&str> =
            question.lines().filter_map(|line| line.strip_prefix("  --walls \"")?.split('"').next()).collect();
        assert!(options.len() > 2 && options.iter().all(|own| with(&walls(&[own])).is_ok()), "{question}");
        assert_eq!(drawn(&with(&walls(&["tile:set:1"])).unwrap().stage), WALLED);
        assert_eq!(drawn(&with(&walls(&["tile:set:1", "tile:set:0"])).unwrap().stage), ["#####"; 3]);
    }
}

#[test]
fn what_may_be_wrong_is_said() {
    let doubts = |parts: &[&str]| tiled(parts).unwrap().doubts.join(" ");
    let split = layer("Walls", "00200 00200 00200");
    let cast = objects("Cast", r#"<object name="player" x="5" y="5"/><object name="enemy" x="45" y="5"/>"#);
    assert!(doubts(&[&split, &cast]).contains("Out of the player's reach: enemy"));
    assert!(doubts(&[&split, &cast.replace("45", "25")]).contains("Inside a wall: enemy"));
    assert!(doubts(&[&split, &layer("Trees", "20000 00000 00000")]).contains("whether Trees should block"));
    assert!(doubts(&[r#"<tileset firstgid="1" source="gone.tsx"/>"#, &split]).contains("gone.tsx could not be read"));
    assert_eq!(doubts(&[&layer("Walls", RING), PLAYER]), "");
    let all_inside = tiled(&[&split, &cast.replace("45", "25").replace("x=\"5\"", "x=\"25\"")]);
    assert!(all_inside.unwrap_err().to_string().contains("actors stand inside walls"));
}

#[test]
fn whole_words_tiles_and_templates_give_the_cast() {
    let set = tileset(r#"<tile id="2" type="Enemy"/>"#).replace("name=", r#"objectalignment="topleft" name="#);
    let inside = r#"<object name="coin_spawn" x="35" y="15"/><object name="PatrolEnemy" x="20" y="10" width="10" height="10"/>
        <object gid="3" x="30" y="10" width="10" height="10"/><object template="hero.tx" x="10" y="10"/>"#;
    let text = map(&[&set, &layer("Walls", RING), &objects("Obstacles", inside)]);
    let template = br#"<template><object type="Player" width="10" height="10"/></template>"#;
    let files = [("own.tmx", text.as_bytes()), ("hero.tx", &template[..])];
    let stage = from_files(&files, &Choices::default()).unwrap().stage;
    let places: Vec<f32> = stage.chasers.iter().map(|own| own.at.x).collect();
    assert_eq!(
        (drawn(&stage), stage.player.at, places),
        (WALLED.map(String::from).to_vec(), Vec2::new(1.5, -1.5), vec![2.5, 3.5])
    );
    let choices = Choices { roles: [("coin_spawn".to_owned(), Role::Player)].into(), ..Choices::default() };
    assert_eq!(from_files(&files, &choices).unwrap().stage.player.at.x, 3.5);
}

#[test]
fn a_reference_picks_the_route_and_properties_set_parameters() {
    let inside = r#"<object id="1" name="enemy" x="15" y="15"><properties><property name="beat" type="object" value="3"/>
        <property name="Speed" value="1.5"/><property name="viewRange" value="9000"/></properties></object>
        <object id="2" name="cable" x="15" y="15"><polyline points="0,0 5,0"/></object>
        <object id="3" x="25" y="15"><polyline points="0,0 10,0"/></object>"#;
    let Imported { stage, notes, .. } = tiled(&[&layer("Walls", RING), &objects("Things", inside)]).unwrap();
    assert_eq!(stage.chasers[0].route, [Vec2::new(2.5, -1.5), Vec2::new(3.5, -1.5)]);
    assert_eq!(stage.chasers[0].set, [("speed".to_owned(), 1.5)].into());
    assert!(notes.join(" ").contains("viewRange = 9000"), "{notes:?}");
}

#[test]
fn old_files_and_offset_groups_read_alike() {
    let tiles: String = RING.replace(' ', "").chars().map(|id| format!(r#"<tile gid="{id}"/>"#)).collect();
    assert_eq!(cells(&[&format!(r#"<layer name="Walls" width="5" height="3"><data>{tiles}</data></layer>"#)]), WALLED);
    assert_eq!(
        cells(&[r#"<group name="Walls" offsetx="10">"#, &layer("North", "22000 00000 00000"), "</group>"])[0],
        ".##.."
    );
    let old = json!({"width": 3, "height": 1, "tilewidth": 10, "tileheight": 10,
        "tilesets": [{"firstgid": 1, "tileproperties": {"1": {"solid": "true"}}}],
        "layers": [{"type": "tilelayer", "name": "Map", "width": 3, "height": 1, "data": [1, 1, 2]}]});
    assert_eq!(
        drawn(&from_files(&[("own.tmj", old.to_string().as_bytes())], &Choices::default()).unwrap().stage),
        ["..#"]
    );
}

#[test]
fn an_int_grid_goes_by_the_names_of_its_values_or_by_where_the_player_stands() {
    let with = |names: &[Option<&str>], values: [u8; 5], player: u8| {
        let defined: Vec<_> =
            (1..).zip(names).map(|(value, name)| json!({"value": value, "identifier": name})).collect();
        let layers = json!([
            {"__identifier": "Cast", "__type": "Entities", "__gridSize": 10, "entityInstances": [{"__identifier": "Player", "px": [player, 5]}]},
            {"__identifier": "Grid", "__type": "IntGrid", "__gridSize": 10, "__cWid": 5, "__cHei": 1, "intGridCsv": values}]);
        let project = json!({"defs": {"layers": [{"identifier": "Grid", "intGridValues": defined}]}, "levels": [{"layerInstances": layers}]});
        drawn(&from_files(&[("own.ldtk", project.to_string().as_bytes())], &Choices::default()).unwrap().stage).concat()
    };
    assert_eq!(with(&["grass", "wall", "water", "tall_grass", "ladder"].map(Some), [1, 2, 3, 4, 5], 5), ".#=~.");
    assert_eq!([5, 45].map(|player| with(&[None], [0, 0, 0, 1, 1], player)), ["...##", "###.."]);
}

#[test]
fn a_pictures_walls_are_one_of_its_two_tones_whatever_those_are() {
    let with = |wall: u8, floor: u8| {
        let pixels: Vec<u8> = (0..144)
            .map(|at| if [0, 11].contains(&(at % 12)) || [0, 11].contains(&(at / 12)) { wall } else { floor })
            .collect();
        from_files(&[("own.png", &picture(12, &pixels))], &Choices::default()).map(|own| drawn(&own.stage)[1].clone())
    };
    for (wall, floor) in [(0, 100), (160, 250), (255, 0)] {
        assert_eq!(with(wall, floor).unwrap(), "#..........#");
    }
    assert!(with(250, 250).is_err());
}

#[test]
fn the_art_is_the_tilesets_own_and_a_click_names_the_tile() {
    let folder = tempfile::tempdir().unwrap();
    let (path, set) = (folder.path().join("own.tmx"), tileset(r#"<image source="set.png" width="20" height="10"/>"#));
    std::fs::write(&path, map(&[&set, &layer("Ground", FULL), &layer("Walls", RING)])).unwrap();
    let bare = import_with_art(&path, &Choices::default()).unwrap();
    assert!(!bare.art.unwrap().is_real && bare.notes.join(" ").contains("set.png"));

    std::fs::write(folder.path().join("set.png"), picture(20, &[[200; 10], [30; 10]].concat().repeat(10))).unwrap();
    let imported = import_with_art(&path, &Choices::default()).unwrap();
    let art = imported.art.as_ref().unwrap();
    assert_eq!([0, 15 * 50 + 15].map(|pixel| art.pixels.colours[pixel]), [[30, 30, 30, 255], [200, 200, 200, 255]]);
    let choices = imported.marking(
        &Choices::default(),
        art.tile_at(Vec2::splat(1.5)).unwrap(),
        crate::world::stage::Cell::Thicket,
    );
    assert_eq!(drawn(&import(&path, &choices).unwrap().stage)[1], "#~~~#");
}

#[test]
fn a_saved_stage_moves_with_its_level_and_follows_it_but_never_over_walls_drawn_here() {
    let (outer, enemy) = (tempfile::tempdir().unwrap(), |speed: &str| {
        objects("Cast", &format!(r#"<object name="enemy" x="35" y="15">{}</object>"#, property("speed", speed)))
    });
    let write = |folder: &Path, rows: &str, speed: &str| {
        std::fs::write(folder.join("own.tmx"), map(&[&layer("Two", rows), PLAYER, &enemy(speed)])).unwrap()
    };
    let [first, folder] = ["first", "second"].map(|name| outer.path().join(name));
    std::fs::create_dir(&first).unwrap();
    write(&first, RING, "2");
    let stage = import(&first.join("own.tmx"), &Choices { scale: Some(2.0), ..walls(&["Two"]) }).unwrap().stage;
    save::stage(&first.join("own.ron"), &with(stage, &[("view_range", 7.0)]), &Default::default(), None).unwrap();
    std::fs::rename(&first, &folder).unwrap();

    let opened = |change: &dyn Fn(&mut Stage)| {
        let mut loaded = load::stage(&folder.join("own.ron")).unwrap();
        change(&mut loaded.stage);
        let mut session = Session::new(loaded, None, Arc::new(|| ())).unwrap();
        while session.jobs.level.read.is_none() && session.jobs.level.problem.is_none() {
            session.update(0.0);
        }
        session
    };
    assert!(!opened(&|_| ()).document.is_unsaved());
    write(&folder, "22222 00002 22222", "2.5");
    let followed = opened(&|_| ()).stage().clone();
    assert_eq!((drawn(&followed)[1].as_str(), followed.tile_size()), ("....#", 2.0));
    assert_eq!(followed.chasers[0].set, [("speed".to_owned(), 2.5), ("view_range".to_owned(), 7.0)].into());
    let drawn_on = opened(&|stage| Arc::make_mut(&mut stage.grid).set(2, 1, crate::world::stage::Cell::Thicket));
    assert_eq!(drawn(drawn_on.stage())[1], "#.~.#");
    std::fs::remove_file(folder.join("own.tmx")).unwrap();
    assert_eq!(drawn(opened(&|_| ()).stage()), WALLED);
}
