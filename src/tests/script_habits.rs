//! The ways in which people write an enemy, each read and then played. The player stands at the field's middle.

use super::enemy_scripts::read;
use super::script_motion::flat;
use super::*;
use crate::analysis::check;
use crate::formats::script::{Imported, Subject, Use};
use crate::support::job::Job;

pub fn unity(members: &str) -> Imported {
    read("Own.cs", format!("public class Own : MonoBehaviour {{\npublic Transform player;\n{members}\n}}")).unwrap()
}

pub fn godot(members: &str) -> Imported {
    read("own.gd", format!("extends CharacterBody3D\n@export var player: Node3D\n{members}\n")).unwrap()
}

pub fn played(imported: &Imported, away: f32, seconds: f32) -> Vec<World> {
    played_on(field(), imported, away, seconds)
}

/// The chaser starts `away` metres south of the player, with a route of two points to its east.
pub fn played_on(level: Stage, imported: &Imported, away: f32, seconds: f32) -> Vec<World> {
    let mut stage = with(level, &[("round.seconds", seconds), ("round.catch", 0.0)]);
    add(&mut stage, "normal", (0.0, -away), 0.0);
    let home = stage.chasers[0].at;
    stage.chasers[0].route = vec![home + Vec2::X * 2.0, home + Vec2::X * 6.0];
    stage.give_preset(id(0), "own", Arc::new(imported.preset.clone()));
    ticks(&run(stage)).collect()
}

#[track_caller]
pub fn range_after(imported: &Imported, away: f32, seconds: f32) -> f32 {
    assert_eq!(imported.guesses(), [""; 0]);
    let last = played(imported, away, seconds).pop().unwrap();
    last.chasers[0].position().distance(last.player.pose.position)
}

pub const RANGE: &str = "Vector3.Distance(transform.position, player.position)";

#[test]
fn a_flag_that_is_worked_out_afresh_on_each_tick_is_no_flicker() {
    let own = unity(&format!(
        "public NavMeshAgent agent; bool sees; void Update() {{ sees = false; if ({RANGE} < 8) sees = true;
        if (sees) agent.SetDestination(player.position); else agent.ResetPath(); }}"
    ));
    assert!(check::preset(&own.preset, &Job::default()).unwrap().findings.iter().all(|finding| !finding.is_error()));
}

#[test]
fn the_distance_to_a_waypoint_just_taken_is_to_that_one() {
    let own = unity("public Transform[] posts; int next; void Update() {
        if (Vector3.Distance(transform.position, posts[next].position) < 0.2f) next = (next + 1) % posts.Length;
        if (Vector3.Distance(transform.position, posts[next].position) < 0.2f) player.GetComponent<Health>().TakeDamage(1);
        transform.position = Vector3.MoveTowards(transform.position, posts[next].position, 4 * Time.deltaTime); }");
    let worlds = played(&own, 9.0, 3.0);
    assert!(worlds.iter().any(|world| world.chasers[0].body.waypoint == 1));
    assert_eq!(worlds[worlds.len() - 1].player.damage_taken, 0.0);
}

#[test]
fn states_may_be_coroutines_that_are_started_by_name() {
    let own = unity(&format!("enum Mood {{ Rest, Hunt }} Mood mood; NavMeshAgent agent;
        IEnumerator Start() {{ while (true) yield return StartCoroutine(mood.ToString()); }}
        IEnumerator Rest() {{ yield return new WaitForSeconds(1); yield return new WaitUntil(() => {RANGE} < 6); mood = Mood.Hunt; }}
        IEnumerator Hunt() {{ agent.SetDestination(player.position); yield return null; }}"));
    assert_eq!([range_after(&own, 5.0, 0.9), range_after(&own, 7.0, 4.0)].map(f32::round), [5.0, 7.0]);
    assert!(range_after(&own, 5.0, 4.0) < 1.0 && own.preset.states.len() == 2);
}

#[test]
fn a_list_of_what_is_near_and_a_method_that_the_game_sets_it_up_with() {
    let text = "public class Own : MonoBehaviour { List<Transform> near = new List<Transform>(); Transform player_traits; NavMeshAgent agent;
        public void SetTarget(Transform target) { player_traits = target; }
        void Update() { near.Clear(); foreach (var found in Physics.OverlapSphere(transform.position, 6)) near.Add(found.transform);
            if (near.Count > 0) agent.SetDestination(player_traits.position); } }";
    let own = read("Own.cs", text).unwrap();
    assert!(own.questions.is_empty() && range_after(&own, 5.0, 4.0) < 1.0 && range_after(&own, 7.0, 4.0) > 6.9);
}

#[test]
fn a_field_that_no_name_marks_as_the_player_is_asked_about() {
    let text = "public class Own : MonoBehaviour { public Transform kirby, nest; NavMeshAgent agent; void Update() {
        agent.SetDestination(Vector3.Distance(transform.position, kirby.position) < 6 ? kirby.position : nest.position); } }";
    let own = read("Own.cs", text).unwrap();
    assert!(matches!(&own.questions[0].subject, Subject::Player(fields) if *fields == ["kirby", "nest"]));
    assert!(own.guesses()[0].contains("kirby is taken for the player"));
}

#[test]
fn what_cannot_be_followed_is_said_on_its_line() {
    let chase = "NavMeshAgent agent; void Update() { agent.SetDestination(player.position);\n";
    let cases = [
        (
            "} public float reach; void LateUpdate() { if (RANGE < reach) agent.ResetPath(); }",
            "reach has no value here",
        ),
        ("Invoke(\"Rest\", 1); } void Rest() { agent.ResetPath(); }", "begun again on every tick"),
        ("if (RANGE < 1) Destroy(gameObject); }", "removes itself"),
        (
            "if (RANGE < 9) Instantiate(thing, transform.position, transform.rotation); } public GameObject thing;",
            "taken for a shot",
        ),
        ("transform.DOMove(player.position, 1); }", "left out"),
        ("if (RANGE < 9) agent.stoppingDistance = 3; }", "throughout"),
        ("agent.speed = stats.pace * 2; }", "stats.pace could not be worked out"),
    ];
    for (line, words) in cases {
        let own = unity(&format!("{chase}{}", line.replace("RANGE", RANGE)));
        let (usage, note) = &own.lines[&(0, 4)];
        assert!(*usage == Use::Guessed && note.contains(words), "{line}: {note}");
    }
    let orphan = read("Own.cs", format!("class Own : Monster {{ public Transform player; {chase} }} }}")).unwrap();
    assert!(orphan.guesses()[0].contains("Monster was not found"));
    let hook =
        unity(&format!("{chase} }} public void AttackDamage() {{ player.GetComponent<Health>().TakeDamage(5); }}"));
    assert_eq!(hook.questions[0].text, "What calls AttackDamage?");
}

#[test]
fn what_a_test_rules_out_for_want_of_a_file_is_a_guess_unless_it_is_for_show() {
    let with = |arm: &str| {
        unity(&format!(
            "NavMeshAgent agent; bool angry; void OnEnable() {{ Alarm.Rang += Rage; }} void Rage() {{ angry = true; }}
            void Update() {{ agent.SetDestination(player.position); if (angry)\n{arm} }}"
        ))
    };
    let is_doubted = |own: &Imported| own.guesses().iter().any(|guess| guess.contains("line 5 is never reached"));
    assert!(is_doubted(&with("agent.speed = 9;")));
    assert!(!is_doubted(&with("animator.Play(\"roar\");")));
}

#[test]
fn a_ray_to_the_player_meets_them_unless_it_is_told_not_to() {
    let with = |excluded: &str| {
        let text = format!(
            "extends CharacterBody3D\n@export var player: Node3D\nfunc _physics_process(delta):
\tvar query = PhysicsRayQueryParameters3D.create(position, player.position, 0xFFFFFFFF, [{excluded}])
\tif get_world_3d().direct_space_state.intersect_ray(query).size() == 0:
\t\tposition = position.move_toward(player.position, 2 * delta)"
        );
        read("own.gd", text)
    };
    assert_near(range_after(&with("self, player").unwrap(), 6.0, 2.0), 2.0, 0.1);
    assert!(with("self").err().unwrap().to_string().contains("line 6 is never reached"));
}

#[test]
fn a_flag_that_counts_the_index_down_walks_the_route_back() {
    let own = unity(
        "NavMeshAgent agent; public Transform[] points; int at; bool onward = true;
        void Update() { if (agent.remainingDistance > 0.2f) return;
        if (onward) { at++; if (at >= points.Length) { at = points.Length - 2; onward = false; } }
        else { at--; if (at < 0) { at = 1; onward = true; } }
        agent.SetDestination(points[at].position); }",
    );
    assert_eq!(own.guesses(), [""; 0]);
    let mut stage = with(field(), &[("round.seconds", 14.0), ("round.catch", 0.0)]);
    add(&mut stage, "normal", (0.0, -9.0), 0.0);
    let home = stage.chasers[0].at;
    stage.chasers[0].route = vec![home, home + Vec2::X * 2.0, home + Vec2::X * 4.0];
    stage.give_preset(id(0), "own", Arc::new(own.preset));
    let mut taken: Vec<usize> = ticks(&run(stage)).map(|world| world.chasers[0].body.waypoint).collect();
    taken.dedup();
    assert!(taken.windows(6).any(|lap| lap == [1, 2, 1, 0, 1, 2]), "{taken:?}");
}

#[test]
fn a_point_made_of_two_random_locals_lies_round_the_enemy() {
    let own = unity(
        "NavMeshAgent agent; public float roam = 4; void Update() { if (agent.remainingDistance > 0.5f) return;
        float east = Random.Range(-roam, roam); float north = Random.Range(-roam, roam);
        /// A remark for the documentation.
        agent.SetDestination(new Vector3(transform.position.x + east, 0, transform.position.z + north)); }",
    );
    assert_eq!(own.guesses(), [""; 0]);
    let mut worlds = played(&own, 9.0, 60.0);
    worlds.dedup_by_key(|world| world.chasers[0].body.destination());
    let ways =
        worlds.iter().filter_map(|world| Some(world.chasers[0].body.destination()? - world.chasers[0].position()));
    let ways: Vec<Vec2> = ways.collect();
    assert!(ways.iter().all(|way| way.abs().max_element() < 4.1), "{ways:?}");
    assert!(ways.iter().any(|way| way.length() > 4.2), "a square has corners");
}

#[test]
fn an_area_whose_shape_is_disabled_finds_nobody() {
    let damage = |is_disabled: bool| {
        let own = godot(&format!(
            "func _ready():\n\t$AttackArea/Shape.disabled = {is_disabled}
func _physics_process(delta):\n\tposition = position.move_toward(player.position, 2 * delta)
func _on_attack_area_body_entered(body):\n\tbody.take_damage(5)"
        ));
        played(&own, 3.0, 2.0).pop().unwrap().player.damage_taken
    };
    assert_near(damage(false) - damage(true), 5.0, 0.01);
}

#[test]
fn a_godot_agent_answers_at_once_for_a_target_just_set() {
    let own = read("warden.gd", std::fs::read_to_string(fixture("enemies/warden.gd")).unwrap()).unwrap();
    let mut worlds = played(&own, 20.0, 12.0);
    worlds.dedup_by_key(|world| state(world, 0).to_owned());
    let home = worlds[0].chasers[0].position();
    let rests = worlds.iter().filter(|world| state(world, 0) == "wait");
    let is_far = rests.map(|world| world.chasers[0].position().x - home.x > 4.0);
    assert_eq!(is_far.take(4).collect::<Vec<_>>(), [false, true, false, true]);
    let mut cured = own.preset;
    cured.set("give_up_range", 8.0).unwrap();
    assert_eq!(check::preset(&cured, &Job::default()).unwrap().open, [""; 0]);
}

#[test]
fn an_operand_that_is_said_twice_does_not_double_at_each_level() {
    let nested = |around: &str| (0..36).fold("count".to_owned(), |inner, _| around.replace('#', &inner));
    for around in ["--#", "tally[#]++", "(# is 1 or 2)", "(# switch { 1 => 2, 2 => 1, _ => 0 })"] {
        let own = unity(&format!(
            "NavMeshAgent agent; int count; void Update() {{ Debug.Log({}); agent.SetDestination(player.position); }}",
            nested(around)
        ));
        assert!(played(&own, 4.0, 3.0).pop().unwrap().chasers[0].position().y > -31.5, "{around}");
    }
}

#[test]
fn cancelling_a_wait_leaves_alone_one_whose_name_starts_alike() {
    let own = unity(
        "NavMeshAgent agent; bool hunts;
        void Start() { Invoke(\"Wake\", 1); Invoke(\"WakeFully\", 1); CancelInvoke(\"Wake\"); }
        void Wake() { agent.speed = 0; } void WakeFully() { hunts = true; }
        void Update() { if (hunts) agent.SetDestination(player.position); }",
    );
    assert!(range_after(&own, 10.0, 3.0) < 5.0);
}

#[test]
fn what_cannot_be_followed_is_said_whatever_the_agent_is_called() {
    let doubts = |name: &str, line: &str| {
        let update = format!("void Update() {{ {name}.SetDestination(player.position);\n{line} }}");
        unity(&format!("NavMeshAgent {name}; NavMeshPath way; {update}")).guesses().len()
    };
    for name in ["agent", "navMeshAgent"] {
        assert_eq!((doubts(name, ""), doubts(name, &format!("{name}.SetPath(way);"))), (0, 1), "{name}");
    }
}

#[test]
fn a_list_that_a_helper_empties_is_empty_for_its_owner() {
    let own = godot(
        "var near = []\nfunc drop(list):\n\tlist.clear()\nfunc _physics_process(delta):
\tvar gap = position.distance_to(player.position)
\tif gap > 8:\n\t\tnear.append(player)\n\telif gap < 4:\n\t\tdrop(near)
\tif near.size() > 0:\n\t\tposition = position.move_toward(player.position, 4 * delta)",
    );
    assert_near(range_after(&own, 9.0, 4.0), 4.0, 0.1);
}

#[test]
fn a_cases_guard_is_heeded_and_a_whole_number_is_cut_toward_zero() {
    let moving = |speed: &str| {
        unity(&format!(
            "NavMeshAgent agent; void Start() {{ agent = GetComponent<NavMeshAgent>(); agent.acceleration = 999f; }}
            void Update() {{ float gap = {RANGE}; agent.speed = {speed}; agent.SetDestination(player.position); }}"
        ))
    };
    let guarded = moving("gap switch { _ when gap < 5f => 0f, _ => 2f }");
    assert_near(range_after(&guarded, 9.0, 4.0), 5.0, 0.1);
    // Rounding down would stop it at 6 m.
    let cut = moving("(int)(gap - 6f) < 0 ? 0f : 2f");
    assert_near(range_after(&cut, 9.0, 4.0), 5.0, 0.1);
}

#[test]
fn one_that_makes_for_where_a_timer_last_found_the_player_is_chasing() {
    let own = godot(
        "var goal: Vector3\nvar wait := 0.0\nfunc _physics_process(delta):\n\twait -= delta\n\tif wait <= 0:\n\t\twait = 0.5
\t\tgoal = player.global_position\n\tvelocity = velocity.lerp((goal - global_position).normalized() * 2, 4 * delta)\n\tmove_and_slide()",
    );
    assert!(played(&own, 20.0, 3.0)[30..].iter().all(|world| world.is_chasing(id(0))));
}

pub fn mistakes(imported: &Imported) -> Vec<&'static str> {
    imported.preset.source.iter().flat_map(|source| &source.mistakes).map(|placed| placed.mistake.name()).collect()
}

#[test]
fn a_whole_number_is_whole_in_pixels() {
    let script = "extends CharacterBody2D\n@export var player: Node2D\nconst SPEED = 121\n\
        func _physics_process(_delta):\n\tvelocity = position.direction_to(player.position) * (SPEED / 2)\n\tmove_and_slide()";
    assert_near(range_after(&read("own.gd", script).unwrap(), 10.0, 2.0), 10.0 - 2.0 * 60.0 / 32.0, 0.02);
}

#[test]
fn unitys_euler_angles_are_never_below_zero() {
    let turns_until = |yaw: f32| {
        let own = unity(&format!(
            "void Update() {{ if (Mathf.Abs(transform.eulerAngles.y - ({yaw})) > 5) transform.Rotate(0, 120 * Time.deltaTime, 0);
            else transform.position += transform.forward * Time.deltaTime; if ({RANGE} < 1) transform.LookAt(player); }}"
        ));
        played(&own, 10.0, 4.0).pop().unwrap().chasers[0].body.stride.normalize_or_zero()
    };
    assert_near(turns_until(270.0).x, -1.0, 0.01);
    assert_eq!(turns_until(-90.0), Vec2::ZERO);
}

#[test]
fn a_wait_that_begins_as_a_test_changes_is_not_begun_on_every_frame() {
    let begun = |test: &str| {
        mistakes(&unity(&format!(
            "public NavMeshAgent agent; bool wasNear, isAngry; Vector3 post; void Update() {{ bool isNear = {RANGE} < 5;
            if (isNear && !wasNear) isAngry = true; if ({test}) StartCoroutine(Calm()); wasNear = isNear;
            if (isAngry) agent.SetDestination(player.position); else agent.ResetPath(); }}
            IEnumerator Calm() {{ yield return new WaitForSeconds(3); isAngry = false; }}"
        )))
    };
    assert_eq!((begun("!isNear && wasNear"), begun("!isNear")), (vec![], vec!["wait_on_every_frame"]));
}

#[test]
fn a_hit_that_is_handed_on_is_taken_once() {
    let own = godot(
        "var hp = 30\nfunc hit(amount):\n\ttake_damage(amount)\nfunc take_damage(amount):\n\thp -= amount\n\
        func _physics_process(_delta):\n\tif hp > 0:\n\t\tvelocity = global_position.direction_to(player.global_position)\n\t\tmove_and_slide()",
    );
    assert_eq!(own.preset.to_ron().matches(" - 10\")").count(), 1);
}

#[test]
fn going_on_to_where_it_has_just_noted_the_player_is_no_change_of_mind() {
    let own = unity(&format!(
        "NavMeshAgent agent; Vector3 goal; float left; void Update() {{ left -= Time.deltaTime;
        if (left <= 0) {{ left = 0.3f; if ({RANGE} < 8) {{ goal = player.position; agent.SetDestination(player.position); return; }} }}
        agent.SetDestination(goal); }}"
    ));
    let mut monitor = crate::analysis::monitor::Monitor::default();
    played(&own, 7.0, 6.0).iter().for_each(|world| crate::run::Observer::observe(&mut monitor, world));
    assert!(monitor.findings.iter().all(|finding| !finding.cause.is_cycle()), "{:#?}", monitor.findings);
}

#[test]
fn a_member_of_an_enum_with_no_name_is_found_by_its_class() {
    let own = flat(
        "func _physics_process(_delta):\n\tvelocity = position.direction_to(player.position) * 64\n\tmove_and_slide()\n\
        \tif position.distance_to(player.position) < 128:\n\t\tprocess_mode = Node.PROCESS_MODE_DISABLED",
    );
    assert_near(range_after(&own, 6.0, 3.0), 4.0, 0.1);
}

#[test]
fn a_question_that_two_branches_share_is_answered_in_each() {
    let mut stage = with(field(), &[("round.seconds", 1.0)]);
    let rules = r#"motor: (speed: "2"), numbers: [(name: "way", unit: Metres)], on_tick: [
        If(when: "distance > 60", then: [Let("way", "-east_to(player)")], else: [Let("way", "east_to(player)")]),
        HeadTo(At("beside(way, 0)"))]"#;
    add_written(&mut stage, rules, (-5.0, 0.0));
    assert_near(ticks(&run(stage)).last().unwrap().chasers[0].player_distance, 3.0, 0.1);
}

const CHASES: &str = "\tvelocity = global_position.direction_to(player.global_position) * 2\n\tmove_and_slide()";

#[test]
fn a_wait_that_opens_every_tick_only_puts_off_the_start() {
    for (wait, range) in [("create_timer(1).timeout", 6.0), ("physics_frame", 4.0)] {
        let own = godot(&format!("func _physics_process(_delta):\n\tawait get_tree().{wait}\n{CHASES}"));
        assert_near(range_after(&own, 8.0, 2.0), range, 0.1);
    }
}

#[test]
fn a_call_that_is_put_off_may_put_off_another() {
    let own = godot(&format!(
        "func _ready():\n\tset_physics_process(false)\n\tcall_deferred(\"wake\")
func wake():\n\tcall_deferred(\"set_physics_process\", true)\nfunc _physics_process(_delta):\n{CHASES}"
    ));
    assert_near(range_after(&own, 8.0, 2.0), 4.0, 0.1);
}

#[test]
fn a_timer_that_is_started_with_no_length_keeps_its_own() {
    let own = godot(&format!(
        "var rest = Timer.new()\nfunc _ready():\n\tadd_child(rest)\n\trest.one_shot = true\n\trest.wait_time = 1.5
\trest.start(-1)\nfunc _physics_process(_delta):\n\tif not rest.is_stopped():\n\t\treturn\n{CHASES}"
    ));
    assert_near(range_after(&own, 8.0, 2.0), 7.0, 0.1);
}

#[test]
fn a_cone_that_goes_by_its_own_velocity_fits_in_a_preset() {
    let own = godot(
        "func _ready():\n\tvelocity = Vector3.FORWARD\nfunc _physics_process(_delta):
\tvar way = global_position.direction_to(player.global_position)
\tif rad_to_deg(acos(way.dot(velocity.normalized()))) < 60:\n\t\tvelocity = way * 3\n\tmove_and_slide()",
    );
    assert_near(range_after(&own, 8.0, 2.0), 2.0, 0.1);
}

#[test]
fn a_wait_that_is_begun_on_tick_after_tick_ends_on_tick_after_tick() {
    let own = godot(
        "func _physics_process(_delta):\n\tif global_position.distance_to(player.global_position) > 7:
\t\tawait get_tree().create_timer(1).timeout
\t\tvelocity = global_position.direction_to(player.global_position) * 2\n\t\tmove_and_slide()",
    );
    // It goes on for a second after the last wait was begun, at 7 m.
    let last = played(&own, 8.0, 4.0).pop().unwrap();
    assert_near(last.chasers[0].position().distance(last.player.pose.position), 5.0, 0.15);
    assert!(own.guesses()[0].contains("on every tick"));
}

#[test]
fn a_field_may_have_any_letters_and_start_by_chance() {
    let own = godot(
        "var daño = randf_range(2.0, 2.01)\nvar 速さ = 1.0\nfunc _ready():\n\t速さ *= daño\nfunc _physics_process(_delta):
\tvelocity = global_position.direction_to(player.global_position) * 速さ\n\tmove_and_slide()",
    );
    assert_near(range_after(&own, 8.0, 2.0), 4.0, 0.1);
}

#[test]
fn markers_that_are_picked_by_their_type_make_a_route() {
    let own = godot(
        "@export var waypoints: Array[Node3D]\nvar stops = []\nfunc _ready():
\tfor marker in waypoints:\n\t\tif marker is Marker3D:\n\t\t\tstops.append(marker)
func _physics_process(delta):\n\tif stops.size() > 0:
\t\tvar goal = player if global_position.distance_to(player.global_position) < 2 else stops[1]
\t\tglobal_position = global_position.move_toward(goal.global_position, 4 * delta)",
    );
    let last = played(&own, 8.0, 2.0).pop().unwrap();
    assert_near(last.chasers[0].position().x - last.chasers[0].body.home.x, 6.0, 0.01);
}

#[test]
fn a_formula_that_is_too_long_for_one_step_is_broken_up() {
    let gap = "global_position.distance_to(player.global_position)";
    let terms: Vec<String> = (1..=80).map(|number| format!("abs(sin({gap} * {number}.5)) * 0.0001")).collect();
    let own = godot(&format!(
        "func _physics_process(delta):\n\tif {gap} + {} > 5:
\t\tglobal_position = global_position.move_toward(player.global_position, 4 * delta)",
        terms.chunks(10).map(|some| format!("({})", some.join(" + "))).collect::<Vec<_>>().join(" + ")
    ));
    assert_near(range_after(&own, 8.0, 2.0), 5.0, 0.1);
}

#[test]
fn one_question_may_be_asked_in_very_many_places() {
    let asks = (0..140).map(|step| format!("\tif global_position.distance_to(post) > {step}:\n\t\tcount += 1\n"));
    let own = godot(&format!(
        "var post: Vector3\nvar count := 0\nfunc _physics_process(delta):\n\tpost = player.global_position\n\tcount = 0
\tif randf() < 0:\n\t\tpost = global_position\n{}\tif count > 5:
\t\tglobal_position = global_position.move_toward(player.global_position, 4 * delta)",
        asks.collect::<String>()
    ));
    assert_near(range_after(&own, 8.0, 2.0), 5.0, 0.1);
}

#[test]
fn a_node_that_is_made_has_no_parent_until_it_is_added() {
    let own = godot(
        "var is_keen = true\nvar clock = Timer.new()\nfunc _ready():\n\tif clock.get_parent() == null:
\t\tadd_child(clock)\n\t\tclock.timeout.connect(func(): is_keen = false)\n\tclock.start(1)
func _physics_process(delta):\n\tif is_keen:
\t\tglobal_position = global_position.move_toward(player.global_position, 2 * delta)",
    );
    assert_near(range_after(&own, 8.0, 3.0), 6.0, 0.1);
}

#[test]
fn a_distance_that_is_far_past_a_random_limit_is_not_put_down_to_the_dice() {
    let own = godot(
        "enum Mood { IDLE, CHASE }\nvar mood = Mood.IDLE\nfunc _physics_process(delta):\n\tif mood == Mood.CHASE:
\t\tglobal_position = global_position.move_toward(player.global_position, delta)
\telif global_position.distance_to(player.global_position) < randf_range(3, 5):\n\t\tmood = Mood.CHASE",
    );
    let last = played(&own, 20.0, 0.5).pop().unwrap();
    let sentence = crate::analysis::explain::Moment::of(&last, id(0)).verdicts(None).remove(0).sentence;
    assert!(sentence.contains("20 m") && !sentence.contains("dice"), "{sentence}");
}

#[test]
fn dice_and_timers_are_explained_with_no_formulas() {
    let own = godot(
        "enum Mood { IDLE, WANDER }\nvar mood = Mood.IDLE\nvar clock = Timer.new()
func _ready():\n\tclock.one_shot = true\n\tadd_child(clock)\n\tclock.start(0.5)
func pick():\n\tmood = [Mood.IDLE, Mood.WANDER].pick_random()\n\tclock.start(0.5)
func _physics_process(delta):\n\tmatch mood:\n\t\tMood.IDLE:\n\t\t\tif clock.time_left == 0:\n\t\t\t\tpick()
\t\tMood.WANDER:\n\t\t\tif clock.time_left == 0:\n\t\t\t\tpick()\n\t\t\tposition.x += delta
\t\t\tif global_position.distance_to(player.global_position) < 1:\n\t\t\t\tpick()",
    );
    let mut said = std::collections::BTreeSet::new();
    for world in &played(&own, 8.0, 6.0) {
        for verdict in crate::analysis::explain::Moment::of(world, id(0)).verdicts(None) {
            said.extend(verdict.clauses.into_iter().map(|clause| clause.text).chain([verdict.sentence]));
        }
    }
    assert!(said.contains("a throw of the dice picked it"), "{said:?}");
    assert!(said.contains("the time left on Timer is 0.3 s"), "{said:?}");
    for text in &said {
        assert!(["random", "not 0", "is not in"].iter().all(|raw| !text.contains(raw)), "{text}");
    }
}

#[test]
fn very_many_values_in_one_tick_share_their_variables() {
    let tries = "\tpick = randf_range(1, 3)\n\tif pick > 1.5 and pick < 2.5:\n\t\thits += 1\n".repeat(70);
    let own = godot(&format!(
        "var hits := 0\nfunc _physics_process(delta):\n\tvar pick\n\thits = 0\n{tries}
\tglobal_position = global_position.move_toward(player.global_position, hits / 35.0 * delta)"
    ));
    // Half of the draws hit, if each is tested against itself.
    assert_near(range_after(&own, 8.0, 4.0), 4.0, 0.15);
}

#[test]
fn an_enemy_that_is_too_large_is_refused_at_its_busiest_line() {
    let fields: String = (0..70).map(|field| format!("var heat{field} := 0.0\n")).collect();
    let sums: String = (0..70).map(|field| format!("\theat{field} += delta\n\tnudge(heat{field})\n")).collect();
    let script = format!(
        "extends CharacterBody3D\n@export var player: Node3D\nvar pace := 0.0
func nudge(heat):\n\tif heat > randf(): pace += 0.001\n{fields}func _physics_process(delta):\n{sums}
\tglobal_position = global_position.move_toward(player.global_position, pace * delta)\n"
    );
    let error = read("own.gd", script).err().unwrap().to_string();
    assert!(error.contains("line 5") && error.contains("numbers") && error.contains("Probe"), "{error}");
}
