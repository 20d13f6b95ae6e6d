//! The ways in which people move an enemy, each read and then played.

use super::enemy_scripts::read;
use super::script_habits::{RANGE, godot, mistakes, played, played_on, range_after, unity};
use super::*;
use crate::formats::script::Imported;

#[test]
fn a_speed_that_is_set_under_a_test_is_not_the_first_speed() {
    let own = unity(&format!(
        "NavMeshAgent agent; void Update() {{ agent.SetDestination(player.position); if ({RANGE} < 3) agent.speed = 9; }}"
    ));
    assert_near(played(&own, 20.0, 2.0).pop().unwrap().chasers[0].body.agent.velocity.length(), 3.5, 0.01);
}

#[test]
fn a_step_with_a_minus_sign_flees() {
    let own = unity(
        "public float pace = 2; void Update() { transform.position = Vector3.MoveTowards(transform.position, player.position, -pace * Time.deltaTime); }",
    );
    assert_near(range_after(&own, 4.0, 2.0), 8.0, 0.1);
}

#[test]
fn a_velocity_goes_on_and_an_aim_stays_as_it_was_taken() {
    let thrown = unity(
        "Rigidbody body; void Start() { body.velocity = (player.position - transform.position).normalized * 5; }",
    );
    let charge = unity(
        "IEnumerator Start() { Vector3 aim = (player.position - transform.position).normalized;
        while (true) { transform.position += aim * 5 * Time.deltaTime; yield return null; } }",
    );
    let slid = godot(
        "func _ready():\n\tvelocity = global_position.direction_to(player.global_position) * 5\nfunc _physics_process(_delta):\n\tmove_and_slide()",
    );
    for own in [thrown, charge, slid] {
        assert_near(range_after(&own, 4.0, 2.0), 6.0, 0.2);
    }
}

#[test]
fn one_that_walks_its_path_by_its_own_steps_stands_when_it_takes_none() {
    let own = godot("@onready var agent = $NavigationAgent3D\nfunc _physics_process(_delta):\n\tagent.target_position = player.global_position
\tif global_position.distance_to(player.global_position) < 5:\n\t\treturn
\tvelocity = (agent.get_next_path_position() - global_position).normalized() * 3\n\tmove_and_slide()");
    assert_near(range_after(&own, 9.0, 4.0), 5.0, 0.15);
}

#[test]
fn one_that_never_turns_keeps_looking_the_same_way() {
    let own = unity("void Update() { transform.position = Vector3.MoveTowards(transform.position, player.position, -Time.deltaTime);
        if (Vector3.Angle(transform.forward, player.position - transform.position) > 90) player.GetComponent<Health>().TakeDamage(1); }");
    assert_eq!(played(&own, 4.0, 2.0).pop().unwrap().player.damage_taken, 0.0);
}

#[test]
fn a_body_that_its_agent_does_not_move_goes_at_its_own_speed_and_has_to_be_kept_up_with() {
    let with = |line: &str| {
        unity(&format!(
            "NavMeshAgent agent; Rigidbody body; void Awake() {{ agent = GetComponent<NavMeshAgent>();
            body = GetComponent<Rigidbody>(); agent.speed = 5; agent.updatePosition = false; }}
            void FixedUpdate() {{ {line} agent.SetDestination(player.position); body.velocity = agent.desiredVelocity.normalized * 2; }}"
        ))
    };
    let kept_up = with("agent.nextPosition = body.position;");
    assert_near(range_after(&kept_up, 12.0, 3.0), 6.2, 0.3);
    assert_eq!((mistakes(&kept_up), mistakes(&with(""))), (vec![], vec!["body_left_behind"]));
}

#[test]
fn a_missile_homes_by_its_spin() {
    let own = unity(
        "Rigidbody2D body; void Start() { body = GetComponent<Rigidbody2D>(); } void FixedUpdate() {
        Vector2 way = ((Vector2)player.position - body.position).normalized;
        body.angularVelocity = -Vector3.Cross(way, transform.up).z * 300; body.velocity = transform.up * 3; }",
    );
    let mut stage = with(field(), &[("round.seconds", 5.0), ("round.catch", 0.0)]);
    add(&mut stage, "normal", (0.0, -8.0), 80.0);
    stage.give_preset(id(0), "own", Arc::new(own.preset));
    assert!(ticks(&run(stage)).any(|world| world.chasers[0].player_distance < 0.5));
}

#[test]
fn a_sprite_that_is_flipped_about_y_keeps_its_up() {
    let own = unity(
        "Rigidbody2D body; void Update() { transform.eulerAngles = new Vector3(0, 180, 0);
        if (Vector2.Distance(transform.position, player.position) > 1) transform.Translate(Vector2.up * Time.deltaTime); }",
    );
    assert_near(played(&own, 5.0, 2.0).pop().unwrap().chasers[0].player_distance, 3.0, 0.1);
}

#[test]
fn what_the_copy_does_not_do_to_a_speed_is_a_guess() {
    let tweened = godot(
        "var speed = 5.0\nfunc _ready():\n\tcreate_tween().tween_property(self, \"speed\", 1.0, 2.0)\n\
        func _physics_process(_delta):\n\tvelocity = global_position.direction_to(player.global_position) * speed\n\tmove_and_slide()",
    );
    assert!(tweened.guesses().concat().contains("tween"));
    for line in ["agent.velocity = Vector3.zero;", "agent.updatePosition = false;"] {
        let own = unity(&format!(
            "NavMeshAgent agent; void Update() {{ agent.SetDestination(player.position); if ({RANGE} < 4) {line} }}"
        ));
        assert_eq!(own.guesses().len(), 1, "{line}");
    }
}

/// In pixels, of which 32 make a metre.
pub fn flat(members: &str) -> Imported {
    read("own.gd", format!("extends CharacterBody2D\n@export var player: Node2D\n{members}\n")).unwrap()
}

/// From where it started.
#[track_caller]
fn way_after(imported: &Imported, away: f32, seconds: f32) -> Vec2 {
    assert_eq!(imported.guesses(), [""; 0]);
    let body = played(imported, away, seconds).pop().unwrap().chasers[0].body.clone();
    body.position() - body.home
}

#[test]
fn a_step_that_may_be_taken_adds_to_one_that_always_is() {
    let own = flat(
        "var speed = 64.0\nfunc _physics_process(delta):\n\tvar way = position.direction_to(player.position)\n\
        \tif position.distance_to(player.position) > 200:\n\t\tposition += way * speed * delta\n\
        \tposition += way.orthogonal() * 32 * delta",
    );
    let way = way_after(&own, 20.0, 0.5);
    assert_near(way.y, 1.0, 0.03);
    assert_near(way.x.abs(), 0.5, 0.03);
}

#[test]
fn a_clamp_after_a_move_keeps_the_move_as_far_as_it_may_go() {
    let own = flat(
        "@onready var limit = position.y - 96\nfunc _physics_process(_delta):\n\
        \tvelocity = position.direction_to(player.position) * 64\n\tmove_and_slide()\n\tposition.y = max(position.y, limit)",
    );
    assert_near(way_after(&own, 10.0, 1.0).y, 2.0, 0.05);
    assert_near(way_after(&own, 10.0, 3.0).y, 3.0, 0.05);
}

#[test]
fn a_speed_that_comes_out_below_zero_backs_away() {
    let own = flat(
        "func _physics_process(_delta):\n\tvar gap = position.distance_to(player.position)\n\
        \tvelocity = position.direction_to(player.position) * 80 * clamp((gap - 160) / 50.0, -1, 1)\n\tmove_and_slide()",
    );
    assert_near(range_after(&own, 2.0, 5.0), 5.0, 0.05);
}

#[test]
fn one_that_turns_back_at_walls_does_so_at_each() {
    let before = "\tif is_on_wall():\n\t\tside *= -1\n\tvelocity = Vector2(side * 640, 0)\n\tmove_and_slide()";
    let after = "\tif move_and_collide(Vector2(side * 640, 0) * delta):\n\t\tside *= -1";
    let mut corridor = field();
    let (column, _) = corridor.grid.locate(corridor.player.at);
    for wall in [column - 20, column + 20] {
        paint(&mut corridor, wall..wall + 1, 0..120, Cell::Wall);
    }
    for moves in [before, after] {
        let own = flat(&format!(
            "var side = 1\nfunc _physics_process(delta):\n\tif position.distance_to(player.position) < 50:\n\
            \t\tposition = position.move_toward(player.position, delta)\n\t\treturn\n{moves}"
        ));
        let mut ways: Vec<bool> = (played_on(corridor.clone(), &own, 5.0, 15.0).iter().step_by(10))
            .map(|world| world.chasers[0].body.stride.x)
            .filter_map(|step| (step.abs() > 0.3).then_some(step > 0.0))
            .collect();
        ways.dedup();
        assert!((4..20).contains(&ways.len()), "{ways:?}");
    }
}

#[test]
fn the_way_that_it_faces_is_one_long_in_pixels_too() {
    let own = flat(
        "func _physics_process(delta):\n\trotation += 0.0001 * delta\n\
        \tposition += Vector2(transform.x.x * 32, transform.x.y * 64) * delta\n\
        \tif position.distance_to(player.position) < 9:\n\t\tlook_at(player.position)",
    );
    assert_near(way_after(&own, 10.0, 1.0).y, 2.0, 0.05);
}

#[test]
fn each_mover_of_the_a_star_project_gathers_speed_in_its_own_way() {
    // Each has 4 m/s: AIPath reaches it in 0.4 s, RichAI in 0.8 s, and AILerp at once.
    for (mover, walked) in [("AIPath", 7.2), ("RichAI", 6.4), ("AILerp", 8.0)] {
        let own = unity(&format!(
            "{mover} mover; void Start() {{ mover = GetComponent<{mover}>(); mover.speed = 4; }}
            void Update() {{ mover.destination = player.position; }}"
        ));
        assert_near(range_after(&own, 20.0, 2.0), 20.0 - walked, 0.25);
    }
}

#[test]
fn an_a_star_mover_that_may_not_search_waits_to_be_told() {
    let own = unity(&format!(
        "AIPath mover; void Start() {{ mover = GetComponent<AIPath>(); mover.canSearch = false; }}
        void Update() {{ mover.destination = player.position; if ({RANGE} < 6 && !mover.hasPath) mover.SearchPath(); }}"
    ));
    assert_near(range_after(&own, 9.0, 2.0), 9.0, 0.01);
    assert_near(range_after(&own, 5.0, 2.0), 3.2, 0.2);
}

#[test]
fn an_a_star_mover_follows_a_target_of_its_own() {
    let own = unity("void Start() { GetComponent<AIPath>().target = player; }");
    assert_near(range_after(&own, 5.0, 2.0), 3.2, 0.2);
}

#[test]
fn a_speed_below_zero_times_the_way_from_the_player_is_a_chase() {
    let own = godot(
        "var pace = -2\nfunc _physics_process(_delta):
\tvelocity = (global_position - player.global_position).normalized() * pace\n\tmove_and_slide()",
    );
    assert_near(range_after(&own, 8.0, 2.0), 4.0, 0.1);
}

#[test]
fn a_tween_takes_the_body_to_its_goal_in_its_time() {
    let own = godot(
        "var has_leapt = false\nfunc _process(_delta):\n\tif not has_leapt:\n\t\thas_leapt = true
\t\tcreate_tween().tween_property(self, \"global_position\", player.global_position, 2.0)",
    );
    let last = played(&own, 8.0, 1.0).pop().unwrap();
    assert_near(last.chasers[0].position().distance(last.player.pose.position), 4.0, 0.15);
    assert!(matches!(&own.guesses()[..], [only] if only.ends_with("at one speed.") && !only.contains("frame")));
}

#[test]
fn a_push_that_cannot_be_worked_out_leaves_the_walk_as_it_is() {
    let own = godot(
        "var push := Vector3.ZERO\nfunc _physics_process(_delta):
\tif global_position.distance_to(player.global_position) < 1:\n\t\tpush = str_to_var(\"?\")
\tvelocity = global_position.direction_to(player.global_position) * 2 + push\n\tmove_and_slide()",
    );
    let last = played(&own, 8.0, 2.0).pop().unwrap();
    assert_near(last.chasers[0].position().distance(last.player.pose.position), 4.0, 0.1);
    assert!(own.guesses()[0].contains("What push is given"));
}

#[test]
fn a_velocity_that_is_eased_is_doubted_at_walls() {
    let own = godot(
        "func _physics_process(delta):\n\tvar way = global_position.direction_to(player.global_position)
\tvelocity = velocity.move_toward(way * 2, 4 * delta)\n\tmove_and_slide()",
    );
    assert!(own.guesses()[0].contains("at a wall"));
}

#[test]
fn an_enemy_that_eases_its_own_velocity_is_made_harder_by_its_speed_and_range() {
    let own = godot(
        "@export var pace := 2.0\n@export var grip := 4.0\n@export var view := 6.0\nfunc _physics_process(delta):
\tif global_position.distance_to(player.global_position) < view:
\t\tvelocity = velocity.move_toward(global_position.direction_to(player.global_position) * pace, grip * delta)
\t\tmove_and_slide()",
    );
    let setup = played(&own, 8.0, 1.0).pop().unwrap().setup;
    let dial = crate::analysis::balance::difficulty::dial(&setup).unwrap();
    let mut names: Vec<_> = dial.knobs.iter().map(|knob| setup.stage.parameter(knob).unwrap().name.clone()).collect();
    names.sort();
    assert_eq!(names, ["pace", "view"]);
}

#[test]
fn a_body_that_floats_keeps_its_eased_velocity_with_no_doubt() {
    let own = godot(
        "func _ready():\n\tmotion_mode = MOTION_MODE_FLOATING
func _physics_process(delta):\n\tvar way = global_position.direction_to(player.global_position)
\tvelocity = velocity.move_toward(way * 2, 4 * delta)\n\tmove_and_slide()",
    );
    assert_near(range_after(&own, 8.0, 2.0), 4.5, 0.1);
}

#[test]
fn a_step_that_is_taken_a_coordinate_at_a_time_is_one_step() {
    let in_godot = godot(
        "func _process(delta):\n\tvar way = (player.position + Vector3(8, 0, 0) - position).normalized()
\tposition.x += way.x * 2 * delta\n\tposition.z += way.z * 2 * delta",
    );
    let in_unity = unity(
        "void Update() { Vector3 way = (player.position + Vector3.right * 8 - transform.position).normalized;
        Vector3 at = transform.position; at.x += way.x * 2 * Time.deltaTime; transform.position = at;
        at = transform.position; at.z += way.z * 2 * Time.deltaTime; transform.position = at; }",
    );
    for own in [in_godot, in_unity] {
        let last = played(&own, 6.0, 2.0).pop().unwrap();
        let walked = last.chasers[0].position() - last.chasers[0].body.home;
        assert!(walked.distance(Vec2::new(3.2, 2.4)) < 0.05, "{walked}");
    }
}

#[test]
fn its_place_before_and_after_a_move_differ_by_that_move() {
    let own = godot(
        "var is_stuck := false\nfunc _physics_process(delta):\n\tif is_stuck:\n\t\treturn\n\tvar before = global_position
\tvelocity = global_position.direction_to(player.global_position) * 2\n\tmove_and_slide()
\tis_stuck = global_position.distance_to(before) < 0.001 or global_position == before",
    );
    let last = played(&own, 8.0, 2.0).pop().unwrap();
    assert_near(last.chasers[0].position().distance(last.player.pose.position), 4.0, 0.1);
    assert!(own.guesses()[0].contains("the whole step"), "{:?}", own.guesses());
}
