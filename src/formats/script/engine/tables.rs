//! The engines' classes, the order in which they call scripts, and which of their types are only seen or heard.

use crate::formats::script::language::syntax::{Class, Expression};
use crate::formats::script::language::{csharp, gdscript};
use crate::project;
use std::sync::{Arc, LazyLock};

/// Stands for the tables among the files.
pub const FILE: usize = usize::MAX;

const UNITY: [&str; 5] = [
    include_str!("tables/system.cs"),
    include_str!("tables/unity_maths.cs"),
    include_str!("tables/unity.cs"),
    include_str!("tables/unity_physics.cs"),
    include_str!("tables/unity_animator.cs"),
];
const GODOT: [&str; 5] = [
    include_str!("tables/godot_values.gd"),
    include_str!("tables/godot.gd"),
    include_str!("tables/godot_physics.gd"),
    include_str!("tables/godot_animation.gd"),
    include_str!("tables/godot_add_ons.gd"),
];

/// A type with one of these in its name bears on no decision.
const INERT: &str = "\
    Audio Sound Sprite Render Mesh Particle Light Material Shader Texture Color Gradient Font Text Label TMP Image \
    Canvas Camera Cinemachine Slider Scroll Button Toggle Panel Container Progress Rect Control GUI Gizmo Handles \
    Debug Profiler Editor Visual VFX Trail Line2D Polygon2D Decal Skeleton Bone Cursor Screen Display Viewport \
    Window Occluder Environment PostProcess Volume Outline Rig Constraint Cloth LODGroup Theme StyleBox Logger \
    Assert Performance Console";
/// Members of any engine class that bear on no decision.
const INERT_MEMBERS: &str = "\
    modulate self_modulate z_index y_sort_enabled material show hide queue_redraw top_level light_mask \
    floor_snap_length floor_max_angle floor_stop_on_slope up_direction max_slides wall_min_slide_angle \
    safe_margin platform_floor_layers apply_floor_snap add_collision_exception_with gravity_scale lock_rotation \
    freeze_mode contact_monitor max_contacts_reported debug_enabled avoidance_priority path_height_offset \
    path_max_distance avoidance_mask avoidance_layers navigation_layers set_navigation_map set_physics_interpolation_mode \
    reset_physics_interpolation set_process_input set_process_unhandled_input rpc_config \
    update_configuration_warnings notify_property_list_changed add_exception add_exception_rid \
    freezeRotation useGravity gravityScale interpolation collisionDetectionMode angularDrag \
    hideFlags avoidancePriority obstacleAvoidanceType updateUpAxis autoRepath autoTraverseOffMeshLink baseOffset \
    areaMask nextPosition bodyType sharedMaterial centerOfMass detectCollisions";
const TICKS: [&str; 7] =
    ["Update", "FixedUpdate", "LateUpdate", "_physics_process", "_process", "_PhysicsProcess", "_Process"];
const STARTS: [&str; 6] = ["Awake", "Start", "OnEnable", "_ready", "_Ready", "_enter_tree"];

/// One part of a tick. A hook is a method in the tables.
#[derive(Clone, Copy)]
pub enum Phase {
    /// On the enemy's own things.
    Scripts(&'static str),
    FixedStep(&'static str),
    /// On those, and on whatever else it has set going or listens to.
    Engine(&'static str),
    /// What the rest of the game calls.
    Callers,
    EndWaits,
    RunDown,
}

pub fn phases(is_godot: bool) -> &'static [Phase] {
    use Phase::*;
    const OF_GODOT: &[Phase] = &[
        Callers,
        Engine("lab_time"),
        Engine("lab_sense"),
        FixedStep("lab_fixed"),
        Scripts("lab_update"),
        Engine("lab_animate"),
        RunDown,
        EndWaits,
        Engine("lab_move"),
    ];
    const OF_UNITY: &[Phase] = &[
        FixedStep("lab_fixed"),
        Callers,
        Engine("lab_sense"),
        Scripts("lab_update"),
        EndWaits,
        Engine("lab_animate"),
        Scripts("lab_late"),
        Engine("lab_move"),
        RunDown,
    ];
    if is_godot { OF_GODOT } else { OF_UNITY }
}

pub fn classes(is_godot: bool) -> &'static [Arc<Class>] {
    fn lowered(tables: &[&str], lower: fn(&str) -> crate::support::error::Result<Vec<Class>>) -> Vec<Arc<Class>> {
        let classes =
            tables.iter().flat_map(|text| lower(text).expect("every test of the reader shows that the tables parse"));
        classes.filter(|class| !class.name.is_empty() || !class.enums.is_empty()).map(Arc::new).collect()
    }
    static OF_UNITY: LazyLock<Vec<Arc<Class>>> = LazyLock::new(|| lowered(&UNITY, |text| csharp::lower(text, FILE)));
    static OF_GODOT: LazyLock<Vec<Arc<Class>>> =
        LazyLock::new(|| lowered(&GODOT, |text| gdscript::lower(text, FILE, "")));
    if is_godot { &OF_GODOT } else { &OF_UNITY }
}

pub fn is_inert(kind: &str) -> bool {
    let kind = kind.replace("NavMesh", "").replace("Controller", "").replace("Rigid", "").replace("Context", "");
    INERT.split_whitespace().any(|word| kind.contains(word))
        && !kind.contains("Collision")
        && !kind.contains("Collider")
}

pub fn is_inert_member(name: &str) -> bool {
    let snake = crate::support::words::snake_case(name);
    let property = snake.strip_prefix("set_").unwrap_or(&snake);
    name.starts_with("draw_") || INERT_MEMBERS.split_whitespace().any(|inert| [name, &snake, property].contains(&inert))
}

/// Whether what is done to one can move the enemy or change what it senses.
pub fn is_physical(kind: &str) -> bool {
    ["Body", "body", "Agent", "Cast", "CharacterController"].iter().any(|word| kind.contains(word))
}

pub fn is_node(kind: &str) -> bool {
    kind.ends_with("2D") || kind.ends_with("3D") || ["Control", "CanvasLayer"].contains(&kind)
}

/// The class in the tables that stands for one that is not there.
pub fn nearest_kind(kind: &str, is_godot: bool) -> &'static str {
    match (is_godot, kind) {
        (false, "RectTransform") => "Transform",
        (false, _) => "Component",
        _ if kind.ends_with("2D") => "Node2D",
        _ if kind.ends_with("3D") || kind.is_empty() => "Node3D",
        _ => "Node",
    }
}

/// Whether a type is only somewhere in the level.
pub fn is_place(type_name: &str) -> bool {
    let kind = type_name.trim_end_matches("2D").trim_end_matches("3D");
    ["Transform", "GameObject", "Vector2", "Vector3", "Node", "Marker", "CharacterBody"].contains(&kind)
}

pub fn is_delegate(type_name: &str) -> bool {
    ["Action", "Func", "UnityAction", "EventHandler", "Callable", "Coroutine", "IEnumerator"].contains(&type_name)
}

/// Whether a class that extends this one takes no behaviour from it.
pub fn is_known_base(name: &str) -> bool {
    let is_interface = name.starts_with('I') && name.chars().nth(1).is_some_and(char::is_uppercase);
    name.is_empty() || is_interface || is_node(name) || is_inert(name)
}

/// A component of the A* Pathfinding Project, whose package is seldom among a project's files.
pub fn kind_with_fields(values: &project::Value) -> Option<&'static str> {
    let has = |field: &str| !values.get(field).is_nothing();
    let own_fields = values.fields().iter().filter(|(name, _)| !name.starts_with("m_")).count();
    if has("endReachedDistance") || has("interpolatePathSwitches") {
        Some("AIPath")
    } else if has("traversableTags") {
        Some("Seeker")
    } else if has("version") && own_fields <= 2 {
        Some("AIDestinationSetter")
    } else {
        None
    }
}

pub fn holds_animation(path: &str) -> bool {
    [".controller", ".overrideController", ".anim"].iter().any(|end| path.ends_with(end))
}

pub fn is_tick(method: &str) -> bool {
    TICKS.contains(&method)
}

pub fn is_start(method: &str) -> bool {
    STARTS.contains(&method)
}

/// Whether only the engine would call a method of that name.
pub fn is_callback(method: &str) -> bool {
    let messages =
        ["OnTrigger", "OnCollision", "OnDraw", "OnValidate", "OnDisable", "OnDestroy", "OnGUI", "OnAnimator"];
    method.starts_with('_')
        || is_tick(method)
        || is_start(method)
        || messages.iter().any(|start| method.starts_with(start))
        || ["Reset", "ToString"].contains(&method)
}

pub fn calls_by_name(method: &str) -> bool {
    ["call", "call_group", "call_deferred", "CallGroup", "SendMessage", "BroadcastMessage"].contains(&method)
}

pub fn spawns(method: &str) -> bool {
    method.eq_ignore_ascii_case("instantiate")
}

/// Whether a script moves its own object by this.
pub fn moves_itself(expression: &Expression) -> bool {
    let (Expression::Assign(what, _) | Expression::Call(what, _)) = expression else { return false };
    let ways =
        ["position", "global_position", "progress", "move_and_slide", "transform.position", "transform.Translate"];
    ways.contains(&what.words().trim_start_matches("self.").trim_start_matches("this."))
}
