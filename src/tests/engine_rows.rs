//! What the reader's tables say: Godot's held against Godot itself, and Unity's against its documents.

use super::enemy_scripts::read;
use super::*;

/// Each comes to more than 0.
const ROWS: [(&str, f32); 34] = [
    (r#""darkroom_2".substr(4, 3).length() + "ab".left(-2).length()"#, 3.0),
    ("typeof(1.5) + typeof(null)", 3.0),
    ("typeof([]) - TYPE_OBJECT", 4.0),
    ("Rect2(1, 1, 2, 4).get_center().y", 3.0),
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

/// A script that is 4 m from the player, and chases if `test` holds. It catches at 1 m, so that it is an enemy anyway.
fn unity_test(members: &str, test: &str) -> crate::formats::script::Imported {
    let text = format!(
        "public class Own : MonoBehaviour {{ public Transform player; public NavMeshAgent agent; {members}
        float Range => Vector3.Distance(transform.position, player.position);
        void Update() {{ if (Range < 1 || {test}) agent.SetDestination(player.position); }} }}"
    );
    read("Own.cs", text).unwrap()
}

#[test]
fn unitys_rows_answer_as_its_documents_say() {
    let rows = [
        ("", "Physics.OverlapSphere(transform.position, 5f).Count() > 0", true),
        ("float[] all = { 2, 9 };", "all.Count(one => Range < one) == 1", true),
        ("float[] all = { 2, 9 };", "Range < all.Last(one => one < 5)", false),
        ("int[] all = { 2, 2 };", "all.Distinct().Count() == 1", true),
        ("bool Took() { var all = new List<int> { 1, 1 }; return all.Remove(1) && all.Count == 1; }", "Took()", true),
        ("Dictionary<int, int> all = new Dictionary<int, int>();", "all.Remove(1)", false),
        ("Dictionary<int, int> all = new Dictionary<int, int>();", "all.GetValueOrDefault(1, 9) > Range", true),
        (
            "Collider[] all = new Collider[2];
            bool Found() { Physics.OverlapSphereNonAlloc(transform.position, 2f, all); return all[0] != null; }",
            "Found()",
            false,
        ),
        ("", "Range < Mathf.Clamp(9f, min: 1f, max: 5f)", true),
        ("", "player.gameObject.GetInstanceID() != gameObject.GetInstanceID()", true),
        ("", "Math.Sign(0) > 0", false),
        ("", "float.IsInfinity(Mathf.Infinity)", true),
        ("enum Sign { Seen = 1, Both = 3 } Sign sign = Sign.Seen;", "sign.HasFlag(Sign.Both)", false),
        ("", "Mathf.MoveTowards(5f, 0f, -1f) > 5.5f", true),
        (
            "float Far() { var way = Vector3.right; way.Scale(new Vector3(6, 1, 1)); return way.x; }",
            "Range < Far()",
            true,
        ),
        ("", "Random.Range(3, 2) == 3", true),
        ("", "(Quaternion.AngleAxis(90f, Vector3.up * 2f) * Vector3.forward).x > 0.9f", true),
        (
            "bool Near() { var eye = transform.position + (player.position - transform.position).normalized * 2f;
            return Physics.Raycast(eye, player.position - eye, out RaycastHit hit, 20f) && hit.distance < 2f; }",
            "Near()",
            true,
        ),
        (
            "bool told; public Seeker seeker; void Told(Path path) { told = true; }
            void Start() { seeker.pathCallback += Told; seeker.StartPath(transform.position, player.position); }",
            "told",
            true,
        ),
    ];
    for (members, test, chases) in rows {
        let imported = unity_test(members, test);
        let guesses = imported.guesses();
        assert!(guesses.iter().all(|guess| guess.contains("in a trial")), "{test}: {guesses:?}");
        let mut stage = with(field(), &[("round.seconds", 0.5)]);
        add(&mut stage, "normal", (0.0, -4.0), 0.0);
        stage.give_preset(id(0), "own", Arc::new(imported.preset));
        let last = ticks(&run(stage)).last().unwrap();
        assert_eq!(last.chasers[0].position().distance(last.player.pose.position) < 3.9, chases, "{test}");
    }
}

#[test]
fn what_the_lab_does_otherwise_than_unity_is_a_guess() {
    let rows = [
        ("public LayerMask groundMask;", "Physics.CheckSphere(transform.position, 0.4f, groundMask)", "meet the floor"),
        ("public LayerMask wallMask;", "Physics.OverlapSphere(transform.position, 1f, wallMask).Length > 0", "no wall"),
        ("", "Range < Mathf.Lerp(1f, 9f, share: 0.5f)", "usual place"),
        ("", "agent.velocity.sqrMagnitude < 0.01f", "start and stop at once"),
        ("", "NavMesh.SamplePosition(player.position, out NavMeshHit hit, 0.5f, -1)", "floor here"),
        ("", "GameObject.FindWithTag(\"Decoy\") == null", "always to be there"),
        (
            "public Collider shield; void LateUpdate() { if (Range < 5) Destroy(shield); }",
            "!shield",
            "always to be there",
        ),
        ("void LateUpdate() { if (Range < 5) gameObject.tag = \"Angry\"; }", "CompareTag(\"Angry\")", "Its tag"),
        (
            "void LateUpdate() { if (Range < 5) PlayerPrefs.SetInt(\"a\", 1); }",
            "PlayerPrefs.GetInt(\"a\") == 1",
            "read back",
        ),
        ("void Start() { transform.localScale = Vector3.one * 2f; }", "Range < transform.localScale.y", "Its size"),
        (
            "public Transform[] waypoints;",
            "waypoints.Any(one => Vector3.Distance(one.position, player.position) < 3)",
            "route",
        ),
        ("void LateUpdate() { if (Range < 5) Time.timeScale = 0.5f; }", "false", "usual pace"),
        ("void LateUpdate() { if (Range < 2) Destroy(player.GetComponent<Rigidbody>()); }", "false", "from the player"),
        (
            "void Start() { Physics.IgnoreCollision(GetComponent<Collider>(), player.GetComponent<Collider>()); }",
            "false",
            "go on touching",
        ),
        (
            "public Rigidbody body; void LateUpdate() { if (Range < 2)
            body.constraints = RigidbodyConstraints.FreezePositionX | RigidbodyConstraints.FreezeRotation; }",
            "false",
            "frozen",
        ),
    ];
    for (members, test, wanted) in rows {
        let guesses = unity_test(members, test).guesses();
        assert!(guesses.iter().any(|guess| guess.contains(wanted)), "{members} {test}: {guesses:?}");
    }
}

#[test]
fn a_loose_script_says_what_it_cannot_know() {
    let chases = "extends Node2D\nvar player\nfunc _process(delta):\n\tposition = position.move_toward(player.position, delta)\n";
    assert!(read("own.gd", chases).unwrap().guesses()[0].contains("Nothing in this file sets player"));
    let slows = format!("{}\tEngine.time_scale = 0.5\n", chases.replace("var", "@export var"));
    assert!(read("own.gd", slows).unwrap().guesses()[0].contains("usual pace"));
    let flat = "class Own : MonoBehaviour { public Transform player; void Update() {
        if (Vector2.Distance(player.position, transform.position) < 5)
            transform.position = Vector2.MoveTowards(transform.position, player.position, Time.deltaTime); } }";
    assert!(read("Own.cs", flat).unwrap().preset.to_ron().contains("distance < 5"));
}
