//! What a level needs to know of an actor from its scripts: where it faces, what stops its sight, and how fast it walks.

use super::bodies::agent_of;
use super::code::saved_for;
use super::habits::Habit;
use super::open::Game;
use crate::formats::script::language::syntax::{Expression, all_expressions};
use crate::formats::vocabulary::{has_any, words};
use crate::project::{Graph, ObjectId};
use glam::Vec3;

/// Unity's rays pass through its third layer unless they are told otherwise.
const UNITY_RAYS: u32 = !(1 << 2);
const OTHER_SPEEDS: &str = "run running sprint crouch dash roll jump turn rotation rotate rot look mouse camera bullet \
    projectile attack air fall climb swim slide anim animation change knockback reload fire regen bob zoom min multiplier";

/// In the engine's own axes.
pub fn facing(game: &Game, graph: &Graph, body: ObjectId, is_flat: bool) -> Vec3 {
    let looks_right = || {
        let mut scripts = game.scripted(graph, body).into_iter().map(|(_, script)| game.code(script));
        scripts.any(|code| {
            let mut expressions = code.methods().flat_map(|method| all_expressions(&method.body));
            expressions.any(|part| matches!(part, Expression::Member(owner, name) if name == "right" && owner.words() == "transform"))
        })
    };
    let forward = match (game.is_godot(), is_flat) {
        (true, true) => Vec3::X,
        (true, false) => Vec3::NEG_Z,
        (false, true) if looks_right() => Vec3::X,
        (false, true) => Vec3::Y,
        (false, false) => Vec3::Z,
    };
    graph[body].pose.transform_vector3(forward)
}

/// The layers that stop an enemy's rays. `None` if it casts none.
pub fn sight_mask(game: &Game, graph: &Graph, body: ObjectId) -> Option<u32> {
    let mut mask = None;
    for ray in graph.tree(body).iter().map(|id| &graph[*id]).filter(|node| node.kind().starts_with("RayCast")) {
        *mask.get_or_insert(0) |= ray.get("collision_mask").mask().unwrap_or(1);
    }
    for (holder, script) in game.scripted(graph, body) {
        if !game.habits(script).has(Habit::CastsRays) {
            continue;
        } else if game.is_godot() {
            return Some(u32::MAX);
        }
        let code = game.code(script);
        for expression in code.methods().flat_map(|method| all_expressions(&method.body)) {
            let Expression::Call(function, arguments) = expression else { continue };
            let is_for_ground = arguments
                .iter()
                .any(|argument| argument.words().ends_with(".down") || argument.words().contains("-1 * transform.up"));
            if !["Raycast", "Linecast", "RaycastAll"].iter().any(|name| function.words().ends_with(name))
                || is_for_ground
            {
                continue;
            }
            // In third place a mask is taken for the ray's length, unless the ray is a line or comes whole.
            let first_mask = if function.words().ends_with("Linecast") { 2 } else { 3 };
            let mut masks = code.fields().filter(|field| field.type_name == "LayerMask");
            let given =
                masks.find(|field| arguments.iter().skip(first_mask).any(|argument| argument.words() == field.name));
            let saved = given.and_then(|field| saved_for(&graph[holder].values, field)?.mask());
            *mask.get_or_insert(0) |= saved.unwrap_or(UNITY_RAYS);
        }
    }
    mask
}

/// The player's walking speed in the engine's units, with the name of the field that gives it.
pub fn speed_of(game: &Game, graph: &Graph, body: ObjectId) -> Option<(String, f32)> {
    let mut best: Option<(usize, String, f32)> = None;
    for (holder, script) in game.scripted(graph, body) {
        let habits = game.habits(script);
        let moves = [Habit::MovesItself, Habit::MovesSomething].into_iter().any(|habit| habits.has(habit));
        for field in game.code(script).fields().filter(|_| moves) {
            let written = field.initial.as_ref().and_then(Expression::literal_number);
            let saved = saved_for(&graph[holder].values, field).and_then(|saved| saved.number());
            let Some(speed) = saved.or(written).filter(|speed| *speed > 0.0) else { continue };
            let rank = match words(&field.name).len() {
                _ if !has_any(&field.name, "speed velocidad velocidade vitesse")
                    || has_any(&field.name, OTHER_SPEEDS) =>
                {
                    continue;
                }
                _ if has_any(&field.name, "walk walking") => 4,
                _ if has_any(&field.name, "move movement base normal") => 3,
                1 => 2,
                _ if has_any(&field.name, "max player") => 1,
                _ => continue,
            };
            if best.as_ref().is_none_or(|best| rank > best.0) {
                best = Some((rank, field.name.clone(), speed));
            }
        }
    }
    let of_agent = || Some(("its agent's speed".to_owned(), agent_of(graph, body)?.get("m_Speed").number()?));
    best.map(|(_, name, speed)| (name, speed)).or_else(of_agent)
}
