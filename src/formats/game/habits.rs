//! What a script does, roughly, from the engine's calls that it names.
//!
//! A project has thousands of scripts and few of them are enemies, so this looks only at words and parses nothing.

use crate::formats::vocabulary::{self, is_among};
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Habit {
    /// Reads keys or sticks that are held, as walking needs.
    Steers,
    /// Reads any input.
    Listens,
    MovesItself,
    MovesSomething,
    /// Measures or heads toward something.
    Aims,
    NamesPlayer,
    NamesTarget,
    Patrols,
    Fights,
    IsTouched,
    Vanishes,
    Spawns,
    /// Makes tiles or collision while the game runs.
    Builds,
    /// Asks whether it stands on something, as one that is seen from the side does.
    Lands,
    CastsRays,
    ChangesMasks,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Habits(u16);

#[derive(Debug, Default)]
pub struct Summary {
    pub habits: Habits,
    /// Its classes and enums.
    pub declares: Vec<String>,
    /// What those extend, by name or by path.
    pub bases: Vec<String>,
    /// Every name in it that could be a class's.
    pub types: Vec<String>,
}

/// The engines' own names, in either language.
fn habit_of_call(name: &str) -> &'static [Habit] {
    use Habit::*;
    match name {
        "GetAxis"
        | "GetAxisRaw"
        | "GetKey"
        | "ReadValue"
        | "InputValue"
        | "get_vector"
        | "GetVector"
        | "get_axis"
        | "get_action_strength"
        | "GetActionStrength"
        | "is_action_pressed"
        | "IsActionPressed"
        | "is_key_pressed"
        | "is_physical_key_pressed"
        | "isPressed"
        | "StarterAssetsInputs" => &[Steers, Listens],
        "Input" | "InputAction" | "Keyboard" | "Mouse" | "InputEventMouseButton" => &[Listens],
        "SetDestination"
        | "MoveTowards"
        | "destination"
        | "SetPath"
        | "StartPath"
        | "get_next_path_position"
        | "GetNextPathPosition" => &[MovesSomething, Aims],
        "move_and_slide"
        | "move_and_collide"
        | "MoveAndSlide"
        | "MoveAndCollide"
        | "MovePosition"
        | "SimpleMove"
        | "AddForce"
        | "linearVelocity"
        | "linear_velocity"
        | "velocity"
        | "Velocity"
        | "Move"
        | "Warp"
        | "apply_force"
        | "apply_central_force"
        | "apply_central_impulse"
        | "progress"
        | "progress_ratio" => &[MovesSomething],
        "Distance"
        | "distance_to"
        | "DistanceTo"
        | "distance_squared_to"
        | "direction_to"
        | "DirectionTo"
        | "normalized"
        | "Normalized"
        | "Normalize"
        | "move_toward"
        | "magnitude"
        | "sqrMagnitude"
        | "LookAt"
        | "look_at"
        | "LookRotation" => &[Aims],
        "OnTriggerEnter" | "OnTriggerEnter2D" | "OnTriggerStay" | "OnTriggerStay2D" | "OnCollisionEnter"
        | "OnCollisionEnter2D" | "_on_body_entered" | "_on_area_entered" => &[IsTouched],
        "Destroy" | "queue_free" | "QueueFree" => &[Vanishes],
        "Instantiate" | "instantiate" => &[Spawns],
        "set_cell"
        | "SetCell"
        | "set_cells_terrain_connect"
        | "set_cell_item"
        | "SetCellItem"
        | "SetTile"
        | "SetTiles"
        | "SetTilesBlock"
        | "create_trimesh_collision"
        | "CreatePrimitive" => &[Builds],
        "is_on_floor" | "IsOnFloor" | "isGrounded" | "IsGrounded" | "grounded" => &[Lands],
        "Raycast" | "Linecast" | "RaycastAll" | "intersect_ray" | "IntersectRay" => &[CastsRays],
        "collision_mask" | "set_collision_mask_value" | "collision_layer" | "set_collision_layer_value" => {
            &[ChangesMasks]
        }
        _ => &[],
    }
}

/// The author's own names. An `AnimationPlayer` is no player.
fn habit_of_name(name: &str) -> Option<Habit> {
    const HINTS: [&str; 20] = [
        "play", "hero", "jug", "jog", "joue", "spie", "targ", "prey", "patr", "point", "wand", "roam", "atta", "chas",
        "dama", "hurt", "kill", "aggr", "purs", "shoo",
    ];
    // Cutting a name into words is slow, and most names hold none of these.
    let lowercase = name.to_ascii_lowercase();
    if !HINTS.iter().any(|hint| lowercase.contains(hint)) {
        return None;
    }
    let words = vocabulary::words(name);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    if has(vocabulary::PLAYER) && !has("animation anim audio stream sound sfx music video prefs") {
        Some(Habit::NamesPlayer)
    } else if has("patrol patrolling waypoint wander wandering roam roaming") {
        Some(Habit::Patrols)
    } else if has("attack attacking chase chasing damage hurt kill aggro pursue shoot") {
        Some(Habit::Fights)
    } else if has("target prey") {
        Some(Habit::NamesTarget)
    } else {
        None
    }
}

impl Habits {
    pub fn has(self, habit: Habit) -> bool {
        self.0 & 1 << habit as u16 != 0
    }

    pub fn moves(self) -> bool {
        self.has(Habit::MovesItself) || self.has(Habit::MovesSomething)
    }

    pub fn names_player_or_target(self) -> bool {
        self.has(Habit::NamesPlayer) || self.has(Habit::NamesTarget)
    }

    fn add(&mut self, habit: Habit) {
        self.0 |= 1 << habit as u16;
    }

    pub fn join(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Names, texts in their quotes, and single marks. Comments are left out.
fn tokens<'a>(mut text: &'a str, comment: &str) -> Vec<&'a str> {
    let is_in_name = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        let Some(first) = text.chars().next() else { return tokens };
        let past = |start: usize, end: &str| text[start..].find(end).map_or(text.len(), |at| start + at + end.len());
        let (length, is_kept) = match first {
            _ if text.starts_with(comment) => (past(0, "\n"), false),
            '/' if text.starts_with("/*") => (past(2, "*/"), false),
            '"' => (text[1..].find(['"', '\n']).map_or(text.len(), |at| at + 2), true),
            _ if is_in_name(first) => (text.find(|letter| !is_in_name(letter)).unwrap_or(text.len()), true),
            _ => (first.len_utf8(), true),
        };
        if is_kept {
            tokens.push(&text[..length]);
        }
        text = &text[length..];
    }
}

const MOVES: [&str; 8] = [
    "Translate",
    "translate",
    "global_translate",
    "translate_object_local",
    "move_local_x",
    "move_local_y",
    "set_position",
    "set_global_position",
];

/// Whether the name at `at` is the script's own place being changed.
fn is_own_move(tokens: &[&str], at: usize) -> bool {
    let after = &tokens[at + 1..];
    let after = if let [".", "x" | "y" | "z", rest @ ..] = after { rest } else { after };
    let is_changed = match tokens[at] {
        "position" | "global_position" | "localPosition" | "Position" | "GlobalPosition" | "origin" => {
            matches!(after, ["+" | "-", "=", ..]) || matches!(after, ["=", next, ..] if *next != "=")
        }
        "transform" | "global_transform" => matches!(after, ["=", _, ".", "translated" | "translated_local", ..]),
        name => MOVES.contains(&name),
    };
    let before = match &tokens[..at] {
        [before @ .., "transform" | "_transform" | "global_transform", "."] | before => before,
    };
    let before = before.strip_suffix(&["gameObject", "."]).unwrap_or(before);
    let is_declaration = matches!(before, [.., "var" | "Vector2" | "Vector3"]);
    let is_of_another = before.ends_with(&["."]) && !matches!(before, [.., "self" | "this", "."]);
    is_changed && !is_declaration && !is_of_another
}

pub fn summary(text: &str, is_gdscript: bool) -> Summary {
    let tokens = tokens(text, if is_gdscript { "#" } else { "//" });
    let mut summary = Summary::default();
    let mut seen = FxHashSet::default();
    for (at, &token) in tokens.iter().enumerate() {
        match tokens[at..] {
            ["class" | "struct", name, ":", base, ..] if !is_gdscript => {
                summary.declares.push(name.to_owned());
                summary.bases.push(base.to_owned());
            }
            ["class" | "struct" | "enum", name, ..] if !is_gdscript => summary.declares.push(name.to_owned()),
            ["class_name", name, ..] => summary.declares.push(name.to_owned()),
            ["extends", base, ..] => summary.bases.push(base.trim_matches('"').to_owned()),
            _ if is_own_move(&tokens, at) => summary.habits.add(Habit::MovesItself),
            _ => {}
        }
        if token.len() < 3 || !seen.insert(token) {
            continue;
        }
        for habit in habit_of_call(token).iter().copied().chain(habit_of_name(token)) {
            summary.habits.add(habit);
        }
        if token.starts_with(char::is_uppercase) {
            summary.types.push(token.to_owned());
        }
    }
    summary
}
