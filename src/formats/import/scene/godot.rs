//! A Godot scene's static bodies, CSG, grid maps and navigation regions.

use super::csg::{Csg, Operation};
use super::geometry::{ENDLESS, Form, Survey};
use super::{godot_tiles, shapes};
use crate::formats::import::level::Outline;
use crate::project::{Gap, Object, ObjectId, Value, transform};
use crate::support::error::{Error, Result};
use glam::{Affine3A, Mat3, Quat, Vec2, Vec3, Vec3Swizzles};

const MOST_CSG_DEPTH: usize = 64;
/// The 24 ways that a grid map's item can be turned, in Godot's order. Each gives, for the rows of its basis, the
/// column that is not zero, counted from 1 and with its sign.
#[rustfmt::skip]
const ORIENTATIONS: [[i8; 3]; 24] = [
    [1, 2, 3], [-2, 1, 3], [-1, -2, 3], [2, -1, 3], [1, -3, 2], [3, 1, 2], [-1, 3, 2], [-3, -1, 2],
    [1, -2, -3], [2, 1, -3], [-1, 2, -3], [-2, -1, -3], [1, 3, -2], [-3, 1, -2], [-1, -3, -2], [3, -1, -2],
    [3, 2, -1], [-2, 3, -1], [-3, -2, -1], [2, -3, -1], [3, -2, 1], [2, 3, 1], [-3, 2, 1], [-2, -3, 1],
];

pub fn gather(survey: &mut Survey<'_>) -> Result<()> {
    let graph = survey.graph;
    for &id in graph.all() {
        let node = &graph[id];
        if !survey.is_scenery(id) {
            continue;
        }
        let holds_shape = || graph.tree(id).iter().any(|inner| graph[*inner].kind().starts_with("Collision"));
        match node.gap.as_deref() {
            Some(Gap::Unplaced(_)) if !holds_shape() => {}
            Some(gap) => survey.add_gap(gap.clone()),
            None => {}
        }
        let is_in_csg = node.parent.is_some_and(|parent| graph[parent].kind().starts_with("CSG"));
        let read = match (node.kind(), survey.is_flat) {
            ("TileMap" | "TileMapLayer", true) => godot_tiles::gather(survey, id),
            ("CollisionShape2D" | "CollisionPolygon2D", true) => add_flat(survey, id),
            ("CollisionShape3D" | "CollisionPolygon3D", false) => add_solid(survey, id),
            ("NavigationRegion2D", true) | ("NavigationRegion3D", false) => add_region(survey, id),
            ("GridMap", false) => add_grid_map(survey, id),
            (kind, false) if kind.starts_with("CSG") && !is_in_csg => add_csg(survey, id),
            _ => Ok(()),
        };
        if let Err(gap) = read {
            survey.add_gap(gap);
        }
        survey.check_size()?;
    }
    Ok(())
}

type Gathered = std::result::Result<(), Gap>;

/// The group of a collision shape, or `None` if it stops nothing.
fn group_of(survey: &mut Survey<'_>, shape: ObjectId) -> Option<usize> {
    if survey.graph[shape].get("disabled").flag_or(false) {
        return None;
    }
    let body = survey.graph[shape].parent?;
    let node = &survey.graph[body];
    let excuse = match node.kind().trim_end_matches(['2', '3', 'D']) {
        "StaticBody" | "AnimatableBody" => None,
        "RigidBody" if node.get("freeze").flag_or(false) => None,
        "RigidBody" | "VehicleBody" => Some("it can be pushed"),
        "CharacterBody" => Some("it can walk"),
        _ => return None,
    };
    Some(survey.group(body, node.get("collision_layer").mask().unwrap_or(1), excuse))
}

fn unknown_shape(node: &Object, shape: &Value) -> Gap {
    let error = Error::new(format!("{} has a {}, which is not read", node.name, shape.kind()));
    Gap::Damaged(error.cure("Write the scene with the Chaselab add-on"))
}

/// All that lies behind a world boundary, out to `far`.
fn half_plane(boundary: &Value, far: f32) -> Outline {
    let normal = boundary.get("normal").vec2_or(Vec2::NEG_Y).normalize_or(Vec2::NEG_Y);
    let edge = normal * boundary.get("distance").number_or(0.0);
    let (along, behind) = (normal.perp() * far, normal * far);
    shapes::ring(vec![edge - along, edge + along, edge + along - behind, edge - along - behind])
}

fn add_flat(survey: &mut Survey<'_>, id: ObjectId) -> Gathered {
    let Some(group) = group_of(survey, id) else { return Ok(()) };
    let node = &survey.graph[id];
    let shape = survey.game.project.follow(node.get("shape"))?;
    let width = 2.0 * shape.get("radius").number_or(10.0);
    let rings: Vec<Outline> = match shape.kind() {
        "" if node.get("build_mode").flag_or(false) => vec![shapes::hollow(node.get("polygon").points2())],
        "" => vec![shapes::ring(node.get("polygon").points2())],
        "RectangleShape2D" => vec![shapes::rectangle(shape.get("size").vec2_or(Vec2::splat(20.0)))],
        "CircleShape2D" => vec![shapes::rounded(Vec2::splat(width))],
        "CapsuleShape2D" => vec![shapes::rounded(Vec2::new(width, shape.get("height").number_or(30.0).max(width)))],
        "ConvexPolygonShape2D" => vec![shapes::ring(shape.get("points").points2())],
        "ConcavePolygonShape2D" => {
            shape.get("segments").points2().chunks(2).map(|ends| shapes::line(ends.to_vec())).collect()
        }
        "SegmentShape2D" => vec![shapes::line(vec![shape.get("a").vec2(), shape.get("b").vec2_or(Vec2::Y * 10.0)])],
        "WorldBoundaryShape2D" => vec![half_plane(&shape, ENDLESS / survey.to_stage.matrix3.x_axis.x)],
        "SeparationRayShape2D" => Vec::new(),
        _ => return Err(unknown_shape(node, &shape)),
    };
    survey.add_rings(group, survey.flat_placing(id), &rings);
    Ok(())
}

/// A polygon in x and y, drawn out between two depths.
fn extruded(polygon: &[Vec2], depths: [f32; 2]) -> Vec<Vec3> {
    shapes::lofted(&depths.map(|depth| polygon.iter().map(|corner| corner.extend(depth)).collect()))
}

fn form_of(shape: &Value) -> Option<Form> {
    let (radius, height) = (shape.get("radius").number_or(0.5), shape.get("height").number_or(2.0));
    Some(match shape.kind() {
        "BoxShape3D" => Form::Convex(shapes::cuboid(shape.get("size").vec3_or(Vec3::ONE))),
        "SphereShape3D" => Form::Convex(shapes::capsule(radius, 0.0)),
        "CapsuleShape3D" => Form::Convex(shapes::capsule(radius, height)),
        "CylinderShape3D" => Form::Convex(shapes::cylinder(radius, height)),
        "ConvexPolygonShape3D" => Form::Convex(shapes::hull(&shape.get("points").points3())),
        "ConcavePolygonShape3D" => Form::Surface(shape.get("data").points3()),
        "HeightMapShape3D" => Form::Surface(height_map(shape)),
        "WorldBoundaryShape3D" => {
            let plane = shape.get("plane");
            let normal = plane.vec3_or(Vec3::Y).normalize_or(Vec3::Y);
            let turn = Quat::from_rotation_arc(Vec3::Y, normal);
            let away = plane.numbers().get(3).copied().unwrap_or(0.0);
            let sheet = shapes::cuboid(Vec3::new(ENDLESS, 0.0, ENDLESS));
            Form::Convex(sheet.into_iter().map(|corner| turn * corner + normal * away).collect())
        }
        "" | "SeparationRayShape3D" => Form::Surface(Vec::new()),
        _ => return None,
    })
}

fn height_map(shape: &Value) -> Vec<Vec3> {
    let heights = shape.get("map_data").numbers();
    let width = shape.get("map_width").integer_or(2).max(2) as usize;
    let depth = heights.len() / width;
    let middle = Vec3::new(width as f32 - 1.0, 0.0, depth as f32 - 1.0) / 2.0;
    let corner = |at: usize| Vec3::new((at % width) as f32, heights[at], (at / width) as f32) - middle;
    let mut corners = Vec::new();
    for row in 0..depth.saturating_sub(1) {
        for column in 0..width - 1 {
            let at = row * width + column;
            corners.extend([at, at + 1, at + width, at + 1, at + width + 1, at + width].map(corner));
        }
    }
    corners
}

fn add_solid(survey: &mut Survey<'_>, id: ObjectId) -> Gathered {
    let Some(group) = group_of(survey, id) else { return Ok(()) };
    let node = &survey.graph[id];
    let placing = survey.placing(id);
    let form = if node.kind() == "CollisionPolygon3D" {
        let half = node.get("depth").number_or(1.0) / 2.0;
        let corners = extruded(&node.get("polygon").points2(), [-half, half]);
        Form::Carved(Csg::new(corners.into_iter().map(|corner| placing.transform_point3(corner)).collect(), Vec::new()))
    } else {
        let shape = survey.game.project.follow(node.get("shape"))?;
        form_of(&shape).ok_or_else(|| unknown_shape(node, &shape))?
    };
    survey.add_solid(group, placing, form);
    Ok(())
}

fn add_region(survey: &mut Survey<'_>, id: ObjectId) -> Gathered {
    let node = &survey.graph[id];
    if !node.get("enabled").flag_or(true) {
        return Ok(());
    }
    let field = if survey.is_flat { "navigation_polygon" } else { "navigation_mesh" };
    let mesh = survey.game.project.follow(node.get(field))?;
    let (corners, radius): (Vec<Vec3>, f32) = if survey.is_flat {
        let corners = mesh.get("vertices").points2().into_iter().map(|corner| corner.extend(0.0));
        (corners.collect(), mesh.get("agent_radius").number_or(10.0) * survey.to_stage.matrix3.x_axis.x)
    } else {
        (mesh.get("vertices").points3(), mesh.get("agent_radius").number_or(0.5))
    };
    let polygon =
        |saved: &Value| saved.integers().iter().filter_map(|corner| corners.get(*corner as usize).copied()).collect();
    survey.add_navigation(survey.placing(id), mesh.get("polygons").items().iter().map(polygon).collect(), radius);
    Ok(())
}

fn orientation(number: usize) -> Mat3 {
    let rows = ORIENTATIONS[number % ORIENTATIONS.len()];
    let [x, y, z] = rows.map(|column| Vec3::AXES[column.unsigned_abs() as usize - 1] * f32::from(column.signum()));
    Mat3::from_cols(x, y, z).transpose()
}

fn add_grid_map(survey: &mut Survey<'_>, id: ObjectId) -> Gathered {
    let node = &survey.graph[id];
    let library = survey.game.project.follow(node.get("mesh_library"))?;
    let size = node.get("cell_size").vec3_or(Vec3::splat(2.0));
    let layers = node.get("collision_layer").mask().unwrap_or(1);
    let centring = ["x", "y", "z"].map(|axis| f32::from(node.get(&format!("cell_center_{axis}")).flag_or(true)) / 2.0);
    let scale = Affine3A::from_scale(Vec3::splat(node.get("cell_scale").number_or(1.0)));
    // A cell is three words, with 16 bits each for x, y, z and the item, and 5 for its orientation.
    for &[xy, z, contents] in node.get("data").get("cells").integers().as_chunks().0 {
        let at = Vec3::from_array([xy, xy >> 16, z].map(|packed| f32::from(packed as i16)));
        let turn = orientation((contents >> 16 & 31) as usize);
        let cell = Affine3A::from_mat3_translation(turn, (at + Vec3::from(centring)) * size);
        let item = |field: &str| library.get(&format!("item/{}/{field}", contents & 0xffff));
        for [shape, offset] in item("shapes").items().as_chunks().0 {
            let shape = survey.game.project.follow(shape)?;
            let form = form_of(&shape).ok_or_else(|| unknown_shape(node, &shape))?;
            let group = survey.named_group(format!("{}/{}", node.name, item("name").text()), layers, None);
            survey.add_solid(group, survey.placing(id) * cell * scale * transform(offset), form);
        }
        if survey.check_size().is_err() {
            break;
        }
    }
    Ok(())
}

/// A CSG node's own solid, before its children are applied.
fn primitive(survey: &Survey<'_>, node: &Object) -> std::result::Result<Vec<Vec3>, Gap> {
    let mesh = survey.game.project.follow(node.get("mesh"))?;
    let values = if node.kind() == "CSGMesh3D" { &mesh } else { &node.values };
    let (radius, height) = (values.get("radius").number_or(0.5), values.get("height").number_or(2.0));
    Ok(match values.kind() {
        "CSGCombiner3D" | "" => Vec::new(),
        "CSGBox3D" | "BoxMesh" => shapes::cuboid(values.get("size").vec3_or(Vec3::ONE)),
        "PlaneMesh" => shapes::cuboid(values.get("size").vec2_or(Vec2::splat(2.0)).extend(0.01).xzy()),
        "CSGSphere3D" | "SphereMesh" => shapes::capsule(radius, 0.0),
        "CapsuleMesh" => shapes::capsule(radius, height),
        "CylinderMesh" => shapes::cylinder(values.get("bottom_radius").number_or(0.5), height),
        "CSGCylinder3D" => {
            let top = if values.get("cone").flag_or(false) { 0.0 } else { radius };
            let sides = values.get("sides").integer_or(8).clamp(3, 64) as usize;
            shapes::turned(&[(radius, -height / 2.0), (top, height / 2.0)], sides)
        }
        "CSGPolygon3D" if values.get("mode").integer_or(0) == 0 => {
            let saved = values.get("polygon").points2();
            let polygon = if saved.is_empty() { Outline::unit_square().points } else { saved };
            extruded(&polygon, [-values.get("depth").number_or(1.0), 0.0])
        }
        _ => return Err(unknown_shape(node, values)),
    })
}

/// The visible CSG nodes under one, since a hidden one takes no part.
fn operands<'a>(survey: &Survey<'a>, id: ObjectId) -> impl Iterator<Item = ObjectId> + use<'a> {
    let graph = survey.graph;
    graph
        .children(id)
        .filter(|child| graph[*child].kind().starts_with("CSG") && graph[*child].get("visible").flag_or(true))
}

fn operation_of(node: &Object) -> Operation {
    match node.get("operation").integer_or(0) {
        1 => Operation::Intersection,
        2 => Operation::Subtraction,
        _ => Operation::Union,
    }
}

fn carved(survey: &mut Survey<'_>, id: ObjectId, depth: usize) -> Csg {
    let mut corners = primitive(survey, &survey.graph[id]).unwrap_or_else(|gap| {
        survey.add_gap(gap);
        Vec::new()
    });
    for corner in &mut corners {
        *corner = survey.placing(id).transform_point3(*corner);
    }
    let mut children = Vec::new();
    if depth < MOST_CSG_DEPTH {
        for child in operands(survey, id) {
            children.push((operation_of(&survey.graph[child]), carved(survey, child, depth + 1)));
        }
    }
    Csg::new(corners, children)
}

fn add_csg(survey: &mut Survey<'_>, root: ObjectId) -> Gathered {
    let graph = survey.graph;
    if !graph[root].get("use_collision").flag_or(false) {
        return Ok(());
    }
    let layers = graph[root].get("collision_layer").mask().unwrap_or(1);
    // What is only joined needs no carving, and so keeps its thinnest parts and its own name.
    let mut waiting = vec![root];
    while let Some(id) = waiting.pop() {
        let node = &graph[id];
        let group = survey.group(id, layers, None);
        let is_only_joined = operands(survey, id).all(|child| operation_of(&graph[child]) == Operation::Union);
        if node.kind() == "CSGPolygon3D" || !is_only_joined {
            let form = Form::Carved(carved(survey, id, 0));
            survey.add_solid(group, Affine3A::IDENTITY, form);
            continue;
        }
        waiting.extend(operands(survey, id));
        let is_flipped = |values: &Value| values.get("flip_faces").flag_or(false);
        let has_flipped_mesh = survey.game.project.follow(node.get("mesh")).is_ok_and(|mesh| is_flipped(&mesh));
        match primitive(survey, node) {
            Ok(corners) if is_flipped(&node.values) != has_flipped_mesh => {
                survey.add_solid(group, survey.placing(id), Form::Surface(corners))
            }
            Ok(corners) => survey.add_solid(group, survey.placing(id), Form::Convex(corners)),
            Err(gap) => survey.add_gap(gap),
        }
    }
    Ok(())
}
