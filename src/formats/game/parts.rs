//! The engine's own parts of an enemy, for the script reader: its agent, triggers, areas, rays and timers.

use super::bodies::{Footprint, agent_of, body_of, footprint, layer_of};
use super::habits::Habit;
use super::open::Game;
use super::saved::Gathering;
use crate::formats::script::scene::{BODY, Held, Part, Reach, TRIGGER};
use crate::project::{Graph, Object, ObjectId};
use glam::Vec3;
use rustc_hash::FxHashMap;

const AGENT_FIELDS: [&str; 7] = [
    "m_Speed",
    "m_Acceleration",
    "m_AngularSpeed",
    "m_StoppingDistance",
    "m_AutoBraking",
    "max_speed",
    "target_desired_distance",
];
const TIMER_FIELDS: [&str; 3] = ["wait_time", "autostart", "one_shot"];

/// `player_layers` are those of the player's shapes, where there is a player.
pub fn add(gathering: &mut Gathering<'_>, game: &Game, graph: &Graph, carrier: ObjectId, player_layers: Option<u32>) {
    let body = body_of(graph, carrier);
    if let Some(agent) = agent_of(graph, body) {
        for field in AGENT_FIELDS {
            if let Some(number) = agent.get(field).number() {
                let saved = gathering.saved(Held::Number(number), agent.get(field));
                gathering.scene.agent.insert(field.trim_start_matches("m_").to_owned(), saved);
            }
        }
    }
    let only_layer = player_layers.filter(|layers| layers.is_power_of_two() && !game.is_godot());
    gathering.scene.player_layer = only_layer.map(u32::trailing_zeros);
    let player_layers = player_layers.filter(|layers| *layers != 0).unwrap_or(u32::MAX);
    match game.is_godot() {
        true => add_nodes(gathering, game, graph, carrier, player_layers),
        false => add_colliders(gathering, game, graph, carrier, player_layers),
    }
}

fn reach(gathering: &mut Gathering<'_>, shape: &Footprint, body: &Object, is_flat: bool) -> Reach {
    let offset = (shape.centre - body.position()) * if is_flat { Vec3::ONE } else { Vec3::new(1.0, 0.0, 1.0) };
    // A turn leaves the last digit of a scale unsure, and would set copies apart that are alike.
    let radius = (shape.radius * 1000.0).round() / 1000.0;
    Reach {
        radius: gathering.saved(Held::Number(radius), &shape.size),
        is_round: shape.is_round && offset.length() < radius / 8.0,
    }
}

/// Unity calls a script for the colliders beside it, and for those under it if a Rigidbody is beside it.
fn add_colliders(gathering: &mut Gathering<'_>, game: &Game, graph: &Graph, carrier: ObjectId, player_layers: u32) {
    let owner = graph.owner(carrier);
    let has_rigidbody = ["Rigidbody", "Rigidbody2D"].iter().any(|kind| graph.component(owner, kind).is_some());
    let is_heard = |id: &&ObjectId| graph.owner(**id) == owner || has_rigidbody && graph[**id].is_on;
    for (name, is_trigger) in [(TRIGGER, true), (BODY, false)] {
        let is_wanted = |id: &&ObjectId| {
            let kind = graph[**id].kind();
            (kind.contains("Collider") || kind == "CharacterController")
                && graph[**id].get("m_IsTrigger").flag_or(false) == is_trigger
        };
        let colliders = graph.tree(owner).iter().filter(is_heard).filter(is_wanted);
        let is_off = |id: ObjectId| !graph[id].get("m_Enabled").flag_or(true);
        let Some(&collider) = colliders.min_by_key(|id| (is_off(**id), graph.owner(**id) != owner)) else { continue };
        let is_flat = graph[collider].kind().ends_with("2D");
        let reach = footprint(game, &graph[collider]).map(|shape| reach(gathering, &shape, &graph[owner], is_flat));
        let misses_player =
            game.project.settings.collides_with(layer_of(graph, collider), is_flat) & player_layers == 0;
        gathering.scene.nodes.insert(name.to_owned(), Part { reach, misses_player, ..Part::default() });
    }
}

fn add_nodes(gathering: &mut Gathering<'_>, game: &Game, graph: &Graph, carrier: ObjectId, player_layers: u32) {
    let body = body_of(graph, carrier);
    let changes_masks =
        game.scripted(graph, body).iter().any(|(_, script)| game.habits(*script).has(Habit::ChangesMasks));
    let mut counts: FxHashMap<&str, usize> = FxHashMap::default();
    for &id in &graph.tree(body)[1..] {
        *counts.entry(&graph[id].name).or_default() += 1;
    }
    // An instance's own name differs from copy to copy, and its script never uses it.
    let key = |id: ObjectId| match graph[id].parent {
        _ if id == body => ".".to_owned(),
        Some(parent) if parent != body && counts.get(graph[id].name.as_str()) > Some(&1) => {
            format!("{}/{}", graph[parent].name, graph[id].name)
        }
        _ => graph[id].name.to_string(),
    };
    for &id in graph.tree(body) {
        let node = &graph[id];
        let mut part = Part { kind: node.kind().to_owned(), ..Part::default() };
        for field in TIMER_FIELDS {
            if let Some(number) = node.get(field).number() {
                part.values.insert(field.to_owned(), gathering.saved(Held::Number(number), node.get(field)));
            }
        }
        if let [ahead, 0.0] | [0.0, 0.0, ahead] = node.get("target_position").numbers() {
            let saved = gathering.saved(Held::Number(ahead.abs()), node.get("target_position"));
            part.values.insert("reach_ahead".to_owned(), saved);
        }
        let shapes = graph.children(id).filter(|child| graph[*child].kind().starts_with("Collision"));
        let shape = shapes.min_by_key(|shape| graph[*shape].get("disabled").flag_or(false));
        let shape = shape.and_then(|shape| footprint(game, &graph[shape]));
        part.reach = shape.map(|shape| reach(gathering, &shape, &graph[body], node.is_flat()));
        let mask = node.get("collision_mask").mask().unwrap_or(1);
        part.misses_player = node.kind().starts_with("Area") && mask & player_layers == 0 && !changes_masks;
        gathering.scene.nodes.insert(key(id), part);
    }
    for connection in graph.connections.iter().filter(|connection| connection.to == carrier) {
        let wiring = [key(connection.from), connection.signal.to_string(), connection.method.to_string()];
        gathering.scene.connections.push(wiring);
    }
}
