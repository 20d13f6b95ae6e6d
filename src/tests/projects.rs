//! A project's enemies, and the values that they really play with.

use super::*;
use crate::formats::game::{self, Game};
use crate::formats::script::{Imported, Subject};
use crate::rules::source::Answers;
use std::fs;
use tempfile::TempDir;

/// An enemy that chases within `range`.
pub const HOUND: &str = "public class Hound : MonoBehaviour { public Transform player; public float range = 3f;
    NavMeshAgent agent; void Start() { agent = GetComponent<NavMeshAgent>(); }
    void Update() { if (Vector3.Distance(transform.position, player.position) < range) agent.SetDestination(player.position); } }";

pub fn copy_of(folder: &Path) -> TempDir {
    let copy = tempfile::tempdir().unwrap();
    for entry in walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file()) {
        let path = copy.path().join(entry.path().strip_prefix(folder).unwrap());
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::copy(entry.path(), path).unwrap();
    }
    copy
}

pub fn replace_in(path: &Path, old: &str, new: &str) {
    let text = fs::read_to_string(path).unwrap();
    assert!(text.contains(old), "{old}");
    fs::write(path, text.replace(old, new)).unwrap();
}

/// A Unity project that a test writes. A file's GUID is its name, without the dot.
pub struct Unity(pub TempDir);

impl Unity {
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        for folder in ["Assets", "ProjectSettings"] {
            fs::create_dir(project.0.path().join(folder)).unwrap();
        }
        project.write("Hound.cs", HOUND);
        project
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join("Assets").join(name);
        fs::write(format!("{}.meta", path.display()), format!("guid: {}\n", name.replace('.', ""))).unwrap();
        fs::write(&path, bytes).unwrap();
        path
    }

    pub fn objects(&self, name: &str, objects: &[String]) -> PathBuf {
        self.write(name, format!("%YAML 1.1\n{}", objects.concat()))
    }
}

/// A GameObject with this id, its transform with the next, and then its components. Each is a kind and its fields.
pub fn object(id: i64, fields: &str, transform: &str, components: &[(&str, &str)]) -> String {
    let lines = |fields: &str| fields.split(';').map(|field| format!("  {}\n", field.trim())).collect::<String>();
    let mut text = format!("--- !u!1 &{id}\nGameObject:\n{}", lines(fields));
    for ((kind, fields), own_id) in [("Transform", transform)].iter().chain(components).zip(id + 1..) {
        text += &format!("--- !u!4 &{own_id}\n{kind}:\n  m_GameObject: {{fileID: {id}}}\n{}", lines(fields));
    }
    text
}

pub fn at(x: f32, y: f32, z: f32) -> String {
    format!("m_LocalPosition: {{x: {x}, y: {y}, z: {z}}}")
}

pub fn script(name: &str, fields: &str) -> String {
    format!("m_Script: {{fileID: 11500000, guid: {name}cs}}; {fields}")
}

pub fn hound(id: i64, transform: &str, fields: &str) -> String {
    object(
        id,
        "m_Name: Hound",
        transform,
        &[("MonoBehaviour", &script("Hound", fields)), ("NavMeshAgent", "m_Speed: 4")],
    )
}

/// Each change is the id of an object in the source, a path and a value. `more` are further lines of the modification.
pub fn instance(id: i64, source: &str, changes: &[(i64, &str, &str)], more: &str) -> String {
    let mut text = format!("--- !u!1001 &{id}\nPrefabInstance:\n  m_Modification:\n    {more}\n    m_Modifications:\n");
    for (target, path, value) in changes {
        text += &format!(
            "    - target: {{fileID: {target}, guid: {source},\n        type: 3}}\n      propertyPath: {path}\n      value: {value}\n"
        );
    }
    text + &format!("  m_SourcePrefab: {{fileID: 100100000, guid: {source}}}\n")
}

fn read(path: &Path) -> Imported {
    game::import(&[path.to_owned()], &Answers::default()).unwrap()
}

fn refusal(path: &Path) -> String {
    game::import(&[path.to_owned()], &Answers::default()).err().unwrap().to_string()
}

pub fn value(preset: &Preset, field: &str) -> f32 {
    preset.params.iter().find(|parameter| parameter.engine_key() == field).expect(field).engine_value()
}

#[test]
fn an_override_reaches_through_nested_prefabs_and_remembers_its_line() {
    let project = Unity::new();
    project.objects("Hound.prefab", &[hound(10, "", "range: 5")]);
    project.objects("Pack.prefab", &[instance(700, "Houndprefab", &[(12, "range", "6"), (13, "m_Speed", "7")], "")]);
    project.objects("Level.unity", &[instance(1, "Packprefab", &[(12 ^ 700, "range", "9"), (999, "range", "1")], "")]);
    let preset = read(&project.0.path().join("Assets/Hound.cs")).preset;
    assert_eq!((value(&preset, "range"), value(&preset, "speed")), (9.0, 7.0));
    let places = preset.source.unwrap().places;
    assert_eq!((&*places["range"], &*places["speed"]), ("Assets/Level.unity, line 10", "Assets/Pack.prefab, line 14"));
}

#[test]
fn a_removed_component_is_gone_and_an_added_one_counts() {
    let project = Unity::new();
    project.objects("Hound.prefab", &[hound(10, "", "range: 5")]);
    let handle = "--- !u!1 &50 stripped\nGameObject:\n  m_CorrespondingSourceObject: {fileID: 10, guid: Houndprefab}\n  m_PrefabInstance: {fileID: 1}\n";
    let added = "--- !u!114 &51\nMonoBehaviour:\n  m_GameObject: {fileID: 50}\n  m_Script: {fileID: 1, guid: Houndcs}\n  range: 8\n";
    let removal = instance(1, "Houndprefab", &[], "m_RemovedComponents: [{fileID: 12, guid: Houndprefab}]");
    let imported = read(&project.objects("Level.unity", &[removal, handle.to_owned(), added.to_owned()]));
    assert_eq!((value(&imported.preset, "range"), imported.questions.len()), (8.0, 0));
}

#[test]
fn where_several_carry_a_script_and_none_is_placed_it_asks() {
    let project = Unity::new();
    project.objects("Old.prefab", &[hound(10, "", "range: 5")]);
    project.objects("Young.prefab", &[hound(10, "", "range: 7")]);
    let script = [project.0.path().join("Assets/Hound.cs")];
    let Subject::Enemy(choices) = &read(&script[0]).questions[0].subject else { panic!() };
    let answered = game::import(&script, &Answers { enemy: Some(choices[1].clone()), ..Answers::default() }).unwrap();
    assert_eq!((value(&answered.preset, "range"), answered.questions.len()), (7.0, 0));
}

#[test]
fn two_settings_of_one_class_keep_their_own_values_and_a_field_that_is_not_saved_keeps_the_scripts() {
    let project = Unity::new();
    let fields = "[System.Serializable] public struct Ring { public float size; }
        public Ring near, far; [NonSerialized] public float slack = 1f; public float range";
    let path = project.write(
        "Hound.cs",
        HOUND.replace("public float range", fields).replace("< range", "< near.size + far.size + slack"),
    );
    project.objects("Hound.prefab", &[hound(10, "", "near: {size: 2}; far: {size: 6}; slack: 30")]);
    let preset = read(&path).preset;
    assert_eq!(["size", "far.size", "slack"].map(|field| value(&preset, field)), [2.0, 6.0, 1.0]);
}

#[test]
fn a_uid_that_two_files_have_gives_way_to_the_path() {
    let project = copy_of(&fixture("projects/godot/tres"));
    replace_in(&project.path().join("grunt.tres"), "format=3", "format=3 uid=\"uid://grunt\"");
    fs::copy(project.path().join("grunt.tres"), project.path().join("brute.tres")).unwrap();
    replace_in(&project.path().join("brute.tres"), "320", "999");
    replace_in(&project.path().join("enemy.tscn"), "path=\"res://grunt", "uid=\"uid://grunt\" path=\"res://grunt");
    assert_eq!(value(&read(&project.path().join("enemy.gd")).preset, "sight_range"), 320.0);
}

#[test]
fn a_uid_wins_over_a_stale_path() {
    let project = copy_of(&fixture("projects/godot/tres"));
    fs::rename(project.path().join("grunt.tres"), project.path().join("moved.tres")).unwrap();
    replace_in(&project.path().join("moved.tres"), "format=3", "format=3 uid=\"uid://grunt\"");
    replace_in(&project.path().join("enemy.tscn"), "path=\"res://grunt", "uid=\"uid://grunt\" path=\"res://grunt");
    assert_eq!(value(&read(&project.path().join("enemy.gd")).preset, "sight_range"), 320.0);

    fs::remove_file(project.path().join("moved.tres")).unwrap();
    assert!(
        read(&project.path().join("enemy.gd")).guesses()[0].contains("res://grunt.tres is not in the project's folder")
    );
}

#[test]
fn a_cycle_a_flood_of_instances_and_a_vast_file_are_refused_by_name() {
    let project = Unity::new();
    project.objects("A.prefab", &[hound(10, "", ""), instance(1, "Bprefab", &[], "")]);
    let looped = project.objects("B.prefab", &[instance(1, "Aprefab", &[], "")]);
    assert!(refusal(&looped).contains("cycle: Assets/B.prefab holds Assets/A.prefab holds Assets/B.prefab"));

    let many = |source: &str| (1..=200).map(|id| instance(id << 20, source, &[], "")).collect::<Vec<_>>();
    project.objects("Leaf.prefab", &(1..=100).map(|id| hound(10 * id, "", "")).collect::<Vec<_>>());
    project.objects("Twig.prefab", &many("Leafprefab"));
    assert!(refusal(&project.objects("Tree.unity", &many("Twigprefab"))).contains("limit of 2000000"));

    let project = Unity::new();
    let vast = project.objects("Vast.unity", &[hound(10, "", "")]);
    fs::File::options().write(true).open(&vast).unwrap().set_len(300 << 20).unwrap();
    assert!(refusal(&vast).contains("limit of 256 MiB"));
    assert!(read(&project.0.path().join("Assets/Hound.cs")).guesses()[0].contains("limit of 256 MiB"));
}

#[test]
fn doors_bullets_hurt_boxes_and_the_player_are_not_listed_as_enemies() {
    let project = Unity::new();
    let toward = "transform.position += (player.position - transform.position).normalized * Time.deltaTime;";
    let bodies = [
        ("Gate", "void Update() { if (Vector3.Distance(player.position, transform.position) < 2) transform.Translate(0, 1, 0); }".to_owned()),
        ("Homing", format!("void Update() {{ {toward} }} void OnTriggerEnter(Collider other) {{ Destroy(gameObject); }}")),
        ("EnemyHurtBox", "void OnTriggerEnter(Collider other) { player.TakeDamage(1); }".to_owned()),
        ("Mover", "void Update() { transform.position += Vector3.right * Input.GetAxis(\"Horizontal\"); }".to_owned()),
        ("Xq", format!("void Update() {{ {toward} }}")),
    ];
    let mut objects = vec![hound(10, "", "")];
    for ((name, body), id) in bodies.iter().zip(2..) {
        project.write(
            &format!("{name}.cs"),
            format!("class {name} : MonoBehaviour {{ public Transform player; {body} }}"),
        );
        objects.push(object(10 * id, &format!("m_Name: {name}"), "", &[("MonoBehaviour", &script(name, ""))]));
    }
    project.objects("Level.unity", &objects);
    project.objects("Menu.unity", &[object(10, "m_Name: Canvas", "", &[])]);
    let listing = game::list(&Game::around(&[project.0.path().to_owned()]).unwrap());
    assert_eq!(listing.enemies.iter().map(|enemy| &*enemy.name).collect::<Vec<_>>(), ["Hound", "Xq"]);
    assert_eq!(
        listing.levels.iter().map(|level| (&*level.name, level.cast())).collect::<Vec<_>>(),
        [("Level", "Hound, Xq".to_owned())]
    );
}

#[test]
fn a_project_reads_alike_with_windows_line_ends_and_a_byte_order_mark() {
    for (case, script) in [("unity/prefab_variant", "Assets/Boar.cs"), ("godot/inherited", "fast.tscn")] {
        let project = copy_of(&fixture("projects").join(case));
        let clean = read(&project.path().join(script)).preset;
        for entry in
            walkdir::WalkDir::new(project.path()).into_iter().map(Result::unwrap).filter(|entry| entry.path().is_file())
        {
            let text = fs::read_to_string(entry.path()).unwrap();
            fs::write(entry.path(), format!("\u{feff}{}", text.replace('\n', "\r\n"))).unwrap();
        }
        assert_eq!(read(&project.path().join(script)).preset, clean);
    }
}
