//! Unity and Godot scenes as levels.

use super::projects::{HOUND, Unity, at, copy_of, hound, instance, object, replace_in, script};
use super::*;
use crate::formats::import::{self, Imported};
use crate::world::stage::{Choices, Role};
use serde_json::{Map, Value, json};
use std::collections::BTreeSet;
use std::fs;

/// In metres, for the cast and its routes.
const NEAR: f32 = 0.15;

pub fn cases() -> Map<String, Value> {
    serde_json::from_slice(&fs::read(fixture("scenes/cases.json")).unwrap()).unwrap()
}

pub fn scale_of(case: &Value) -> Option<f32> {
    case["options"][1].as_str().map(|scale| scale.parse().unwrap())
}

pub fn imported(scene: &Path, scale: Option<f32>) -> Imported {
    import::import(scene, &Choices { scale, ..Choices::default() }).unwrap()
}

pub fn cell_at(grid: &Grid, point: Vec2) -> Option<Cell> {
    grid.get(grid.locate(point).0, grid.locate(point).1)
}

fn reached(stage: &Stage) -> BTreeSet<(i32, i32)> {
    let (mut reached, mut waiting) = (BTreeSet::new(), vec![stage.grid.locate(stage.player.at)]);
    while let Some((x, y)) = waiting.pop() {
        if stage.grid.get(x, y).is_some_and(|cell| !cell.blocks_walking()) && reached.insert((x, y)) {
            waiting.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
        }
    }
    reached
}

fn can_reach(stage: &Stage, x: f32, z: f32) -> bool {
    reached(stage).contains(&stage.grid.locate(Vec2::new(x, z)))
}

/// Holds a stage to every place that a case gives.
pub fn first_fault(stage: &Stage, case: &Value) -> Option<String> {
    let points = |list: &Value| serde_json::from_value::<Vec<Vec2>>(list.clone()).unwrap_or_default();
    let lines = |key: &str| case[key].as_array().into_iter().flatten().map(points).collect::<Vec<_>>();
    let (reached, grid) = (reached(stage), &stage.grid);
    for (key, is_floor) in [("floor", true), ("blocked", false)] {
        if let Some(point) = points(&case[key]).iter().find(|point| reached.contains(&grid.locate(**point)) != is_floor)
        {
            return Some(format!("{point} is not {key}"));
        }
    }
    let is_cut = |line: &&Vec<Vec2>| {
        (0..=200).any(|step| cell_at(grid, line[0].lerp(line[1], step as f32 / 200.0)).is_none_or(Cell::blocks_walking))
    };
    if let Some(line) = lines("crossings").iter().find(|line| !is_cut(line)) {
        return Some(format!("no wall crosses {line:?}"));
    }
    let are_near = |got: &[Vec2], wanted: &[Vec2]| {
        got.len() == wanted.len() && got.iter().zip(wanted).all(|(a, b)| a.distance(*b) < NEAR)
    };
    let (chasers, is_placed) =
        (points(&case["chasers"]), |at: &Vec2| stage.chasers.iter().any(|chaser| chaser.at.distance(*at) < NEAR));
    let is_right = are_near(&[stage.player.at], &points(&json!([case["player"]])))
        && chasers.len() == stage.chasers.len()
        && chasers.iter().all(is_placed)
        && lines("routes").iter().all(|route| stage.chasers.iter().any(|chaser| are_near(&chaser.route, route)));
    (!is_right).then(|| format!("the cast is {:?} and {:?}", stage.player.at, stage.chasers))
}

#[test]
fn each_small_scene_has_its_walls_and_its_cast_and_its_enemies_chase() {
    for (name, case) in cases() {
        let Imported { mut stage, stand_ins, .. } =
            imported(&fixture("scenes").join(case["open"].as_str().unwrap()), scale_of(&case));
        assert_eq!((first_fault(&stage, &case), stand_ins), (None, Vec::new()), "{name}");
        assert_eq!(stage.player.rules.speed, 4.5, "{name}");
        let is_beside =
            |cell: &&(i32, i32)| (1.0..1.2).contains(&stage.grid.centre(cell.0, cell.1).distance(stage.chasers[0].at));
        let beside = *reached(&stage).iter().find(is_beside).unwrap();
        (stage.player.at, stage.player.control) = (stage.grid.centre(beside.0, beside.1), Control::Idle);
        assert!(
            ticks(&run(with(stage, &[("round.seconds", 3.0), ("round.stagger", 0.0)])))
                .last()
                .unwrap()
                .outcome
                .unwrap()
                .is_loss(),
            "{name}"
        );
    }
}

fn block(id: i64, fields: &str, centre: (f32, f32, f32), size: (f32, f32, f32)) -> String {
    let size = format!("m_Size: {{x: {}, y: {}, z: {}}}", size.0, size.1, size.2);
    object(id, fields, &at(centre.0, centre.1, centre.2), &[("BoxCollider", &size)])
}

fn player(transform: &str) -> String {
    let body = "m_Radius: 0.4; m_Height: 2; m_Center: {x: 0, y: 1, z: 0}";
    object(20, "m_Name: Ann; m_TagString: Player", transform, &[("CharacterController", body)])
}

/// A floor of 20 m a side, with the player in the west.
fn yard(more: &[String]) -> Vec<String> {
    [&[block(10, "m_Name: Floor", (0.0, -0.5, 0.0), (20.0, 1.0, 20.0)), player(&at(-8.0, 0.0, 0.0))], more].concat()
}

#[test]
fn the_matrix_says_what_stops_a_walk_and_the_enemys_mask_what_stops_its_sight() {
    let project = Unity::new();
    let looking = "!Physics.Linecast(transform.position, player.position, walls) && Vector3.Distance";
    project.write(
        "Hound.cs",
        HOUND
            .replace("Vector3.Distance", looking)
            .replace("NavMeshAgent agent;", "NavMeshAgent agent; public LayerMask walls;"),
    );
    let rows = format!("{}{}", hex::encode((!(3_u32 << 10)).to_le_bytes()), "ffffffff".repeat(31));
    fs::write(
        project.0.path().join("ProjectSettings/DynamicsManager.asset"),
        format!("--- !u!55 &1\nPhysicsManager:\n  m_LayerCollisionMatrix: {rows}\n"),
    )
    .unwrap();
    let mut objects = vec![hound(30, &at(8.0, 0.0, 0.0), &format!("walls: {{m_Bits: {}}}", 5 << 8))];
    for layer in 8..12 {
        objects.push(block(
            10 * layer,
            &format!("m_Name: Thing; m_Layer: {layer}"),
            (0.0, 1.0, 4.0 * layer as f32 - 38.0),
            (1.0, 2.0, 1.0),
        ));
    }
    objects.push(block(200, "m_Name: Bench; m_Layer: 8", (4.0, 0.3, 4.0), (1.0, 0.6, 1.0)));
    let grid = imported(&project.objects("Level.unity", &yard(&objects)), None).stage.grid;
    let cells = [(0.0, -6.0), (0.0, -2.0), (0.0, 2.0), (0.0, 6.0), (4.0, 4.0)]
        .map(|place| cell_at(&grid, place.into()).unwrap());
    assert_eq!(cells, [Cell::Wall, Cell::Fence, Cell::Thicket, Cell::Floor, Cell::Fence]);
}

#[test]
fn only_the_storey_that_the_cast_stands_on_is_read_and_the_others_are_named() {
    let project = Unity::new();
    let house = yard(&[
        hound(30, &at(8.0, 0.0, 0.0), ""),
        block(40, "m_Name: Upper floor", (0.0, 3.0, 0.0), (20.0, 0.2, 20.0)),
        block(50, "m_Name: Roof", (0.0, 6.0, 0.0), (20.0, 0.2, 20.0)),
        block(60, "m_Name: Upper wall", (0.0, 4.5, 0.0), (0.2, 3.0, 20.0)),
        hound(70, &at(5.0, 3.1, 5.0), "").replace("m_Name: Hound", "m_Name: Upper hound"),
    ]);
    let Imported { stage, doubts, .. } = imported(&project.objects("Level.unity", &house), None);
    assert!(can_reach(&stage, 8.0, 0.0) && stage.chasers.len() == 1);
    assert!(doubts[0].contains("other storeys") && doubts[1].contains("left out: Upper hound"), "{doubts:?}");
}

#[test]
fn a_ramp_leads_up_to_a_terrace_whose_edge_blocks() {
    let project = Unity::new();
    let tilt = format!("{}; m_LocalRotation: {{x: 0, y: 0, z: 0.1222, w: 0.9925}}", at(0.0, 0.45, 5.0));
    let terrace = block(40, "m_Name: Terrace", (6.0, 0.5, 0.0), (8.0, 1.0, 20.0));
    let ramp = object(50, "m_Name: Ramp", &tilt, &[("BoxCollider", "m_Size: {x: 4.2, y: 0.1, z: 2}")]);
    let stage = imported(&project.objects("Level.unity", &yard(&[terrace, ramp])), None).stage;
    assert!(can_reach(&stage, 8.0, -5.0) && !can_reach(&stage, 2.1, -5.0));
}

/// A binary NavMesh of upright rectangles, each by its least and greatest x and z.
fn baked(rectangles: &[[f32; 4]]) -> Vec<u8> {
    let count = rectangles.len() as u32;
    let mut tile = b"VAND".to_vec();
    tile.extend([16, 0, 0, 0, count, 4 * count].into_iter().chain([0; 11]).flat_map(u32::to_le_bytes));
    for &[west, south, east, north] in rectangles {
        tile.extend(
            [west, 0.0, south, east, 0.0, south, east, 0.0, north, west, 0.0, north]
                .into_iter()
                .flat_map(f32::to_le_bytes),
        );
    }
    for first in (0..count as u16).map(|polygon| 4 * polygon) {
        tile.extend(
            [first, first + 1, first + 2, first + 3]
                .into_iter()
                .chain([0; 10])
                .chain([4, 0])
                .flat_map(u16::to_le_bytes),
        );
    }
    let settings = [0.0, 0.0, 0.0, 0.0, 0.0, 0.75, 2.0, 45.0].into_iter().flat_map(f32::to_le_bytes).collect();
    [vec![0; 40], (tile.len() as u32).to_le_bytes().to_vec(), tile, settings].concat()
}

#[test]
fn a_model_is_named_with_its_cure_and_a_baked_navmesh_stands_for_it() {
    let project = Unity::new();
    project.write("Cave.fbx", b"Kaydara\0");
    let model = object(40, "m_Name: Cave", "", &[("MeshCollider", "m_Mesh: {fileID: 43, guid: Cavefbx}")]);
    let mut objects = vec![player(&at(102.0, 0.0, 2.0)), hound(30, &at(112.0, 0.0, 2.0), ""), model];
    let doubts = imported(&project.objects("Level.unity", &objects), None).doubts;
    assert!(doubts[0].contains("Cave.fbx is a model") && doubts[0].contains("Bake a NavMesh"), "{doubts:?}");

    // Two rooms with a wall of no thickness between them, and a way round its northern end.
    project.write("Bake.asset", baked(&[[0.0, 0.0, 6.0, 10.0], [7.5, 0.0, 14.0, 10.0], [6.0, 9.0, 7.5, 10.0]]));
    objects.push(object(
        50,
        "m_Name: Surface",
        &at(100.0, 0.0, 0.0),
        &[("MonoBehaviour", "m_NavMeshData: {fileID: 2, guid: Bakeasset}")],
    ));
    let stage = imported(&project.objects("Level.unity", &objects), None).stage;
    assert!(can_reach(&stage, 112.0, 2.0) && can_reach(&stage, 106.4, 2.0) && !can_reach(&stage, 115.0, 2.0));
    assert!(stage.grid.separates(stage.player.at, stage.chasers[0].at, Cell::blocks_sight));
}

#[test]
fn a_probuilder_mesh_and_a_saved_one_are_walls_however_thin() {
    let project = Unity::new();
    let corners = [[0.0, 0.0, -10.0], [0.0, 0.0, 10.0], [0.0, 3.0, 10.0], [0.0, 3.0, -10.0_f32]];
    let positions = corners.map(|[x, y, z]| format!("{{x: {x}, y: {y}, z: {z}}}")).join(", ");
    let indices = hex::encode([0, 1, 2, 0, 2, 3].map(u32::to_le_bytes).concat());
    let probuilder = format!("m_Positions: [{positions}]; m_Faces: [{{m_Indexes: {indices}}}]");
    let vertices = hex::encode(corners.as_flattened().iter().flat_map(|part| part.to_le_bytes()).collect::<Vec<u8>>());
    let saved = format!(
        "--- !u!43 &99\nMesh:\n  m_IndexFormat: 1\n  m_IndexBuffer: {indices}\n  m_VertexData:\n    m_VertexCount: 4\n    \
        m_Channels: [{{stream: 0, offset: 0, format: 0, dimension: 3}}]\n    _typelessdata: {vertices}\n"
    );
    let by_hand = object(40, "m_Name: Wall", "", &[("MonoBehaviour", &probuilder), ("MeshCollider", "m_Convex: 0")]);
    for wall in [by_hand, object(40, "m_Name: Wall", "", &[("MeshCollider", "m_Mesh: {fileID: 99}")]) + &saved] {
        let stage = imported(&project.objects("Level.unity", &yard(&[wall])), None).stage;
        assert!(can_reach(&stage, -1.0, 9.0) && !can_reach(&stage, 1.0, 0.0));
    }
}

/// A `.glb` with one upright square of 40 m a side, under a node of this name.
fn model(name: &str) -> Vec<u8> {
    let corners = [
        [0.0, -20.0, -20.0],
        [0.0, -20.0, 20.0],
        [0.0, 20.0, 20.0],
        [0.0, -20.0, -20.0],
        [0.0, 20.0, 20.0],
        [0.0, 20.0, -20.0_f32],
    ];
    let buffer: Vec<u8> = corners.as_flattened().iter().flat_map(|part| part.to_le_bytes()).collect();
    let accessor = json!({"bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, -20, -20], "max": [0, 20, 20]});
    let json = json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}], "nodes": [{"name": name, "mesh": 0, "translation": [-7.5, 0, 0]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}], "accessors": [accessor],
        "bufferViews": [{"buffer": 0, "byteLength": 72}], "buffers": [{"byteLength": 72}],
    });
    let json = format!("{:<800}", json.to_string()).into_bytes();
    let words = |words: [u32; 2]| words.map(u32::to_le_bytes).concat();
    [b"glTF".to_vec(), words([2, 900]), words([800, 0x4e4f_534a]), json, words([72, 0x004e_4942]), buffer].concat()
}

/// The scene of rooms cut from a block, with an instance of a file in it.
fn house_with(name: &str, bytes: &[u8]) -> (tempfile::TempDir, PathBuf) {
    let project = copy_of(&fixture("scenes/godot/csg_door"));
    let level = project.path().join("levels/level.tscn");
    fs::write(project.path().join(name), bytes).unwrap();
    let added = format!(
        "[ext_resource type=\"PackedScene\" path=\"res://{name}\" id=\"3\"]\n[node name=\"Level\" type=\"Node3D\"]\n\
        [node name=\"Added\" parent=\".\" instance=ExtResource(\"3\")]"
    );
    replace_in(&level, "[node name=\"Level\" type=\"Node3D\"]", &added);
    (project, level)
}

#[test]
fn a_glb_collides_where_a_nodes_name_or_its_import_file_says_so() {
    let asked = "[params]\n_subresources={\"nodes\": {\"PATH:Screen\": {\"generate/physics\": true}}}";
    let cases = [
        ("Screen-col", "", true),
        ("Screen_COLONLY.001", "", true),
        ("Protocol", "", false),
        ("Screen", asked, true),
        ("Screen-col", "[params]\nnodes/use_name_suffixes=false", false),
    ];
    for (name, options, blocks) in cases {
        let (project, level) = house_with("screen.glb", &model(name));
        fs::write(project.path().join("screen.glb.import"), options).unwrap();
        assert_eq!(can_reach(&imported(&level, None).stage, -7.0, -3.0), !blocks, "{name} {options}");
    }
}

#[test]
fn what_cannot_be_read_is_named_with_its_cure() {
    let generator = b"[gd_scene format=3]\n[ext_resource type=\"Script\" path=\"res://dig.gd\" id=\"1\"]\n\
        [node name=\"Maze\" type=\"Node3D\"]\nscript = ExtResource(\"1\")";
    let cases: [(&str, &[u8], &str); 4] = [
        (
            "wing.scn",
            b"RSRC\0\0",
            "wing.scn is saved in binary, so any walls in it are missing. In Godot, save it as .tscn",
        ),
        ("wing.blend", b"BLENDER", "wing.blend is a model that only Godot can read"),
        ("wing.glb", b"version https://git-lfs.github.com/spec/v1", "git lfs pull"),
        ("maze.tscn", generator, "Added may build walls or floor while the game runs"),
    ];
    for (name, bytes, wanted) in cases {
        let (project, level) = house_with(name, bytes);
        fs::write(
            project.path().join("dig.gd"),
            "extends Node3D\nfunc _ready():\n\t$Grid.set_cell_item(Vector3i.ZERO, 1)\n",
        )
        .unwrap();
        let doubts = imported(&level, None).doubts;
        assert!(doubts.len() == 1 && doubts[0].contains(wanted), "{doubts:?}");
    }
    let binary = import::import(&Unity::new().write("Level.unity", [0; 64]), &Choices::default()).unwrap_err();
    assert!(binary.to_string().contains("Force Text"));
}

#[test]
fn a_spawner_puts_its_enemies_at_its_points_and_each_placed_one_has_its_own_values() {
    let project = Unity::new();
    project.objects("Hound.prefab", &[hound(10, "", "range: 5")]);
    project.write("Den.cs", "class Den : MonoBehaviour { public GameObject pup; public Transform[] doors;
        void Start() { foreach (var door in doors) Make(door.position); } void Make(Vector3 at) { Instantiate(pup, at, Quaternion.identity); } }");
    let den = script("Den", "pup: {fileID: 10, guid: Houndprefab}; doors: [{fileID: 41}, {fileID: 51}]");
    let turned = [(12, "range", "9"), (11, "m_LocalRotation.y", "0.7071"), (11, "m_LocalRotation.w", "0.7071")];
    let level = yard(&[
        object(30, "m_Name: Den", "", &[("MonoBehaviour", &den)]),
        object(40, "m_Name: North", &at(3.0, 0.0, 7.0), &[]),
        object(50, "m_Name: South", &at(3.0, 0.0, -7.0), &[]),
        instance(60, "Houndprefab", &turned, ""),
    ]);
    let stage = imported(&project.objects("Level.unity", &level), None).stage;
    let of_chaser = |id: ChaserId| {
        (stage.chasers[id].at.y, stage.chasers[id].heading, stage.tuned_preset(id).parameter("range").unwrap().value)
    };
    assert_eq!(
        stage.chasers.indices().map(of_chaser).collect::<Vec<_>>(),
        [(0.0, 90.0, 9.0), (7.0, 0.0, 5.0), (-7.0, 0.0, 5.0)]
    );
    assert_eq!((stage.presets.len(), stage.player.rules.radius), (1, 0.4));
}

#[test]
fn the_designer_can_open_a_door_and_overrule_who_is_who() {
    let project = Unity::new();
    let level =
        yard(&[hound(30, &at(8.0, 0.0, 0.0), ""), block(40, "m_Name: Door (2)", (0.0, 1.0, 0.0), (0.1, 2.0, 20.0))]);
    let path = project.objects("Level.unity", &level);
    let shut = imported(&path, None);
    assert_eq!((shut.offers.len(), &*shut.doubts[0]), (1, "Out of the player's reach: Hound."));
    let choices = Choices {
        roles: [("Hound".to_owned(), Role::Nothing)].into(),
        ..shut.marking(&Choices::default(), "Door", Cell::Floor)
    };
    let stage = import::import(&path, &choices).unwrap().stage;
    assert!(can_reach(&stage, 8.0, 0.0) && stage.chasers.is_empty());
}

#[test]
fn a_stage_follows_its_scene_and_its_prefabs_and_keeps_its_tuning() {
    let project = Unity::new();
    let prefab = project.objects("Hound.prefab", &[hound(10, "", "range: 5")]);
    let placed = |id: i64, name: &str, x: &str| {
        instance(id, "Houndprefab", &[(10, "m_Name", name), (11, "m_LocalPosition.x", x)], "")
    };
    let level = project.objects("Level.unity", &yard(&[placed(60, "Rex", "4"), placed(70, "Tam", "6")]));
    let first = imported(&level, None);
    assert!(
        first.files.iter().any(|file| file.ends_with("Hound.prefab"))
            && first.files.iter().any(|file| file.ends_with("Hound.cs"))
    );
    let tuned = with(first.stage, &[("Rex.speed", 9.0)]);

    replace_in(&prefab, "range: 5", "range: 7");
    project.objects(
        "Level.unity",
        &yard(&[placed(60, "Rex", "-3"), block(80, "m_Name: Wing", (400.0, -0.5, 0.0), (780.0, 1.0, 4.0))]),
    );
    let stage = imported(&level, None).keeping_tuning_of(&tuned);
    let value = |name: &str| stage.tuned_preset(id(0)).parameter(name).unwrap().value;
    assert_eq!(
        (stage.chasers.len(), stage.chasers[0].at, value("range"), value("speed")),
        (1, Vec2::new(-3.0, 0.0), 7.0, 9.0)
    );
}

#[test]
fn damaged_scenes_are_refused_or_read_and_never_panic() {
    const ODDITIES: [&str; 9] = ["0", "-1", "1e38", "99999999999", "nan", "", "}", "\"", "\n"];
    let mut random = Random::new(24, 0);
    for case in cases().values() {
        let scene = fixture("scenes").join(case["open"].as_str().unwrap());
        let root = scene.ancestors().nth(if scene.ends_with("Level.unity") { 3 } else { 2 }).unwrap();
        let (project, text) = (copy_of(root), fs::read_to_string(&scene).unwrap());
        let numbers: Vec<usize> =
            text.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).collect();
        let (path, mut read) = (project.path().join(scene.strip_prefix(root).unwrap()), 0);
        for _ in 0..12 {
            let at = numbers[random.below(numbers.len())];
            fs::write(&path, format!("{}{}{}", &text[..at], ODDITIES[random.below(ODDITIES.len())], &text[at + 1..]))
                .unwrap();
            match import::import(&path, &Choices::default()) {
                Ok(_) => read += 1,
                Err(error) => {
                    assert!(error.to_string().contains(scene.file_name().unwrap().to_str().unwrap()), "{error}")
                }
            }
        }
        assert!(read > 0);
    }
}

#[test]
fn a_flat_level_with_no_walls_has_room_for_a_chase() {
    let stage = imported(&fixture("games/bare_field/field.tscn"), Some(32.0)).stage;
    for way in [Vec2::X, Vec2::Y, -Vec2::X, -Vec2::Y] {
        assert_eq!(cell_at(&stage.grid, stage.player.at + way * 11.0), Some(Cell::Floor));
    }
}
