//! Tiled, LDtk and PNG levels. The fixtures all draw one small room.

use super::readers::mutated;
use super::*;
use crate::analysis::verify::level::misplaced;
use crate::formats::import::{Imported, import};
use crate::support::error::Result;
use crate::world::stage::Choices;
use base64::Engine;
use std::io::Write;

const ROOM: [&str; 5] = ["########", "#......#", "#..##..#", "#......#", "########"];

fn imported(name: &str, choices: Choices) -> Imported {
    import(&fixture("levels").join(name), &choices).unwrap()
}

pub fn drawn(stage: &Stage) -> Vec<String> {
    stage.grid.rows().map(|row| row.iter().map(|cell| cell.letter()).collect()).collect()
}

fn import_bytes(name: &str, bytes: impl AsRef<[u8]>) -> Result<Imported> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    import(&folder.path().join(name), &Choices::default())
}

#[test]
fn each_editor_gives_the_same_walls_spawns_and_route() {
    for name in ["room.tmx", "room.tmj", "room.ldtk"] {
        let Imported { stage, notes, .. } = imported(name, Choices::default());
        assert_eq!(drawn(&stage), ROOM, "{name}");
        assert_eq!(
            (stage.player.at, stage.chasers[0].at, stage.chasers[0].preset.as_str()),
            (Vec2::new(1.5, -1.5), Vec2::new(6.5, -3.5), "wander"),
            "{name}"
        );
        // An entity's list of points begins at the entity.
        let start = name.ends_with("ldtk").then_some(stage.chasers[0].at).into_iter();
        assert_eq!(
            stage.chasers[0].route,
            Vec::from_iter(start.chain([Vec2::new(6.5, -1.5), Vec2::new(1.5, -3.5)])),
            "{name}"
        );
        assert!(notes.join(" ").contains("Chest") && notes.join(" ").contains("Floor"), "{notes:?}");
    }
}

#[test]
fn the_layer_the_level_and_the_scale_can_be_chosen() {
    let floor =
        imported("room.tmx", Choices { walls: vec!["floor".into()], scale: Some(2.0), ..Choices::default() }).stage;
    assert_eq!((drawn(&floor)[1].as_str(), floor.player.at), ("########", Vec2::new(3.0, -3.0)));
    assert_eq!(
        drawn(&imported("room.ldtk", Choices { level: Some("Cellar".into()), ..Choices::default() }).stage),
        ["#..", "..#"]
    );
    let error = import(&fixture("levels/room.tmj"), &Choices { walls: vec!["Colisions".into()], ..Choices::default() })
        .unwrap_err();
    assert!(error.to_string().contains("Did you mean"), "{error}");
}

fn packed(ids: &[u32]) -> String {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    ids.chunks(1 << 16)
        .for_each(|ids| packer.write_all(&ids.iter().flat_map(|id| id.to_le_bytes()).collect::<Vec<u8>>()).unwrap());
    base64::engine::general_purpose::STANDARD.encode(packer.finish().unwrap())
}

fn infinite_maps(data: &str) -> [(&'static str, String); 2] {
    let tmx = format!(
        r#"<map version="1.9" orientation="orthogonal" width="9" height="9" tilewidth="8" tileheight="8" infinite="1"><tileset firstgid="1" source="absent.tsx"/>
        <layer id="1" name="walls" width="9" height="9"><data encoding="base64" compression="zlib"><chunk x="-16" y="-16" width="16" height="16">{data}</chunk></data></layer></map>"#
    );
    let tmj = format!(
        r#"{{"infinite": true, "tilewidth": 8, "tileheight": 8, "layers": [{{"type": "tilelayer", "name": "walls", "compression": "zlib",
        "chunks": [{{"x": -16, "y": -16, "width": 16, "height": 16, "data": "{data}"}}]}}]}}"#
    );
    [("a.tmx", tmx), ("a.tmj", tmj)]
}

#[test]
fn packed_chunks_with_flipped_tiles_unpack_and_a_bomb_is_refused() {
    let is_wall = |index: usize| ROOM.get(index / 16).and_then(|row| row.as_bytes().get(index % 16)) == Some(&b'#');
    let ids: Vec<u32> = (0..256).map(|index| 0x8000_0000 | u32::from(is_wall(index))).collect();
    for (name, text) in infinite_maps(&packed(&ids)) {
        let stage = import_bytes(name, text).unwrap().stage;
        assert_eq!(drawn(&stage), ROOM);
        assert!(misplaced(&Setup::new(stage.clone()).unwrap()).is_empty() && stage.chasers[0].at != stage.player.at);
    }
    for (name, text) in infinite_maps(&packed(&vec![0; 17 << 20])) {
        assert!(import_bytes(name, text).unwrap_err().to_string().contains("more tiles than its size"));
    }
    for (name, text) in infinite_maps("not even base64") {
        let vast = text.replace("\"16\"", "\"5000\"").replace(": 16", ": 5000");
        assert!(import_bytes(name, vast).unwrap_err().to_string().contains("16 million tiles"));
    }
}

pub fn picture(width: u32, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, width, pixels.len() as u32 / width)
        .write_header()
        .unwrap()
        .write_image_data(pixels)
        .unwrap();
    bytes
}

#[test]
fn dark_pixels_are_walls() {
    let pixels: Vec<u8> = ROOM.concat().bytes().map(|letter| if letter == b'#' { 20 } else { 240 }).collect();
    assert_eq!(drawn(&import_bytes("a.png", picture(8, &pixels)).unwrap().stage), ROOM);
    assert!(import_bytes("a.png", picture(1025, &[0; 1025])).unwrap_err().to_string().contains("1024 by 1024"));
}

#[test]
fn importing_a_changed_level_again_keeps_the_tuning() {
    let tuned = with(imported("room.tmj", Choices::default()).stage, &[("speed", 1.25), ("round.seconds", 20.0)]);
    let moved = std::fs::read_to_string(fixture("levels/room.tmj"))
        .unwrap()
        .replace("\"x\": 96", "\"x\": 80")
        .replace("1,0,0,1,1,0,0,1", "1,0,0,0,1,0,0,1");
    let again = import_bytes("room.tmj", moved).unwrap().keeping_tuning_of(&tuned);
    assert_eq!((drawn(&again)[2].as_str(), again.chasers[0].at.x), ("#...#..#", 5.5));
    assert_eq!((again.chasers[0].set["speed"], again.round.seconds), (1.25, 20.0));
}

#[test]
fn no_mutation_of_a_level_panics() {
    let (mut random, mut accepted) = (Random::new(7, 0), 0);
    let read = |name: &'static str| (name, std::fs::read(fixture("levels").join(name)).unwrap());
    let samples = [read("room.tmx"), read("room.tmj"), read("room.ldtk"), ("a.png", picture(8, &[200; 40]))];
    for (name, bytes) in samples.iter().cycle().take(1600) {
        accepted += usize::from(import_bytes(name, mutated(bytes, &mut random)).is_ok());
    }
    assert!((100..1500).contains(&accepted), "{accepted}");
}
