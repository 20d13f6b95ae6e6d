//! The waypoints that a placed enemy walks, in their order.

use super::open::Game;
use super::places::{Context, Referred};
use crate::formats::script::language::syntax::{Expression, Field};
use crate::formats::vocabulary::{PLAYER, ROUTE, has_any};
use crate::project::{Graph, ObjectId};
use crate::support::limits;
use glam::Vec3;

/// A list of places that is called one of these is no route.
const OTHER_USES: &str = "spawn cover hide hiding fire muzzle shoot attack teleport eye ray bone drop check flee";
const PLACES: &str = "point spot post position pos node marker destination location target goal track wp";

/// In the engine's own axes.
pub fn route_of(game: &Game, graph: &Graph, body: ObjectId) -> Vec<Vec3> {
    let (mut best, mut singles) = ((0, Vec::new()), Vec::new());
    for (holder, script) in game.scripted(graph, body) {
        let code = game.code(script);
        let context = Context::new(game, graph, holder, &code);
        for field in code.fields().filter(|field| !has_any(&field.name, OTHER_USES) && !has_any(&field.name, PLAYER)) {
            let referred = context.refer(&Expression::Name(field.name.clone()), None);
            let points = points_of(graph, body, field, &referred);
            let rank = 1 + usize::from(has_any(&field.name, PLACES)) + 2 * usize::from(has_any(&field.name, ROUTE));
            match points[..] {
                [] => {}
                [only] if field.is_shown && rank > 1 && !has_any(&field.name, "target") => singles.push(only),
                [_, _, ..] if rank > best.0 && (rank > 1 || field.type_name.contains("Transform")) => {
                    best = (rank, points)
                }
                _ => {}
            }
        }
    }
    let on_path = graph
        .upward(body)
        .take(3)
        .find(|above| graph[*above].kind().starts_with("Path") && !graph[*above].get("curve").is_nothing());
    let mut route = match on_path {
        _ if !best.1.is_empty() => best.1,
        Some(path) => curve(graph, path),
        // As with `pointA` and `pointB`.
        None if singles.len() > 1 => singles,
        None => Vec::new(),
    };
    route.truncate(limits::POINTS);
    route
}

fn points_of(graph: &Graph, body: ObjectId, field: &Field, referred: &Referred) -> Vec<Vec3> {
    let is_named = has_any(&field.name, ROUTE)
        || has_any(&field.name, "points track posts spots markers") && field.name.ends_with(['s', 'k']);
    let is_place = |id: &ObjectId| {
        let is_part = graph.holds(body, *id) && !has_any(&field.name, ROUTE);
        *id != body && !is_part && !graph.tree(*id).iter().take(12).any(|part| is_for_play(graph[*part].kind()))
    };
    let objects: Vec<ObjectId> = match referred.objects[..] {
        [only] if !graph[only].get("curve").is_nothing() => return curve(graph, only),
        [only] if is_named && only != body && graph.children(only).nth(1).is_some() => graph.children(only).collect(),
        [only] => chain(graph, only),
        _ => referred.objects.clone(),
    };
    let written = referred.points.iter().copied().filter(|_| referred.points.len() > 1 && is_named);
    objects.into_iter().filter(is_place).map(|id| graph[id].position()).chain(written).collect()
}

/// Something with one of these is an actor or a part of the interface, and no waypoint.
fn is_for_play(kind: &str) -> bool {
    ["Character", "Rigid", "NavMeshAgent", "Navigation", "RectTransform", "Camera", "Audio", "Timer", "Animat"]
        .iter()
        .any(|start| kind.starts_with(start))
}

/// A waypoint, and those that it leads to by each naming the next.
fn chain(graph: &Graph, first: ObjectId) -> Vec<ObjectId> {
    let next_after = |point: ObjectId| {
        let mut holders = [point].into_iter().chain(graph.components(point));
        holders.find_map(|holder| {
            let mut fields = graph[holder].values.fields().iter().filter(|(name, _)| has_any(name, "next"));
            fields.find_map(|(_, value)| graph.referred(holder, value)).map(|next| graph.owner(next))
        })
    };
    let mut chain = vec![first];
    while let Some(next) = next_after(chain[chain.len() - 1]).filter(|next| !chain.contains(next) && chain.len() < 500)
    {
        chain.push(next);
    }
    chain
}

/// The corners of a Godot path. Each is saved after its two handles.
fn curve(graph: &Graph, path: ObjectId) -> Vec<Vec3> {
    let saved = graph[path].get("curve").get("_data").get("points");
    let points = match graph[path].is_flat() {
        true => saved.points2().into_iter().map(|point| point.extend(0.0)).collect(),
        false => saved.points3(),
    };
    let mut corners: Vec<Vec3> =
        points.iter().skip(2).step_by(3).map(|point| graph[path].pose.transform_point3(*point)).collect();
    if corners.len() > 2 && corners.first() == corners.last() {
        corners.pop();
    }
    corners
}
