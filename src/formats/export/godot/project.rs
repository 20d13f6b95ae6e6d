//! A stage as a small Godot game. Chaselab's z is Godot's minus z, so that both look alike from above.

use super::bundle::shared_files;
use super::resource::literal;
use super::rules;
use super::spelling::{Spelling, decimal};
use crate::formats::export::format::ExportedFile;
use crate::formats::export::names::{Names, class_name, quoted, snake};
use crate::rules::Parameter;
use crate::support::error::{Error, Result};
use crate::world::sim::Setup;
use crate::world::stage::{Cell, ChaserId, Control, PlayerRules, Stage, Zone};
use glam::Vec2;
use std::collections::BTreeMap;

/// Godot takes minutes to open a scene with more.
const MOST_BOXES: usize = 20_000;
/// For each kind of cell: its node, its physics layer, and how tall and in what colour it is drawn.
const BLOCKS: [(Cell, &str, u32, f32, &str); 3] = [
    (Cell::Wall, "Walls", 1, 1.5, "0.24, 0.36, 0.27, 1"),
    (Cell::Fence, "Fences", 2, 0.6, "0.25, 0.42, 0.62, 1"),
    (Cell::Thicket, "Thickets", 4, 0.5, "0.36, 0.47, 0.17, 1"),
];
const ACTORS: u32 = 8;

#[derive(Default)]
struct Scene {
    resources: Vec<String>,
    known: BTreeMap<String, usize>,
    nodes: String,
}

fn place(at: Vec2, height: f32) -> String {
    format!("position = Vector3({}, {height}, {})", at.x, -at.y)
}

fn pose(at: Vec2, heading: f32) -> String {
    format!("{}\nrotation = Vector3(0, {}, 0)", place(at, 0.0), -f64::from(heading).to_radians())
}

fn paths(group: &str, count: usize) -> String {
    format!("[{}]", (0..count).map(|own| format!("NodePath(\"{group}/P{own}\")")).collect::<Vec<_>>().join(", "))
}

impl Scene {
    /// One that is there already is shared.
    fn resource(&mut self, kind: &str, fields: String) -> String {
        let id = *self.known.entry(format!("{kind}{fields}")).or_insert_with(|| {
            self.resources
                .push(format!("[sub_resource type=\"{kind}\" id=\"{}\"]\n{fields}\n\n", self.resources.len()));
            self.resources.len() - 1
        });
        format!("SubResource(\"{id}\")")
    }

    /// `links` are those of its fields that name other nodes.
    fn node(&mut self, name: &str, kind: &str, parent: &str, links: &[&str], fields: String) {
        let links: Vec<String> = links.iter().map(|own| quoted(own)).collect();
        let links = if links.is_empty() {
            String::new()
        } else {
            format!(" node_paths=PackedStringArray({})", links.join(", "))
        };
        self.nodes += &format!("[node name=\"{name}\" type=\"{kind}\" parent=\"{parent}\"{links}]\n{fields}\n\n");
    }

    fn look(&mut self, name: &str, parent: &str, (mesh, shape): (&str, String), colour: &str, placing: String) {
        let material = self.resource("StandardMaterial3D", format!("albedo_color = Color({colour})"));
        let mesh = self.resource(mesh, format!("material = {material}\n{shape}"));
        self.node(name, "MeshInstance3D", parent, &[], format!("{placing}\nmesh = {mesh}"));
    }

    fn slab(&mut self, name: &str, parent: &str, at: Vec2, size: Vec2, height: f32, colour: &str) {
        let shape = format!("size = Vector3({}, {}, {})", size.x, height.abs(), size.y);
        self.look(name, parent, ("BoxMesh", shape), colour, place(at, height / 2.0));
    }

    fn markers(&mut self, name: &str, parent: &str, points: impl Iterator<Item = (Vec2, String)>) {
        self.node(name, "Node", parent, &[], String::new());
        let own = format!("{parent}/{name}");
        for (position, (at, more)) in points.enumerate() {
            self.node(
                &format!("P{position}"),
                "Marker3D",
                own.trim_start_matches("./"),
                &[],
                format!("{}{more}", place(at, 0.0)),
            );
        }
    }

    fn ground(&mut self, stage: &Stage) -> Result<()> {
        let grid = &stage.grid;
        let (low, high) = grid.bounds();
        self.slab("Floor", ".", low.midpoint(high), high - low, -0.1, "0.11, 0.14, 0.13, 1");
        for (cell, name, layer, height, colour) in BLOCKS {
            let in_metres = |(from, to): (glam::IVec2, glam::IVec2)| {
                (grid.point(from.x as f32, to.y as f32), grid.point(to.x as f32, from.y as f32))
            };
            let mut boxes: Vec<(Vec2, Vec2)> =
                grid.blocks(|column, row| grid.get(column, row) == Some(cell)).into_iter().map(in_metres).collect();
            if boxes.len() > MOST_BOXES {
                return Err(Error::new(format!(
                    "The map has more separate walls than the limit of {MOST_BOXES} for a Godot project"
                ))
                .cure("Export a smaller stage"));
            }
            let shown = boxes.len();
            if cell == Cell::Fence {
                // Nobody can walk off the map.
                let (near, far) = (low - 1.0, high + 1.0);
                boxes.extend([
                    (near, far.with_x(low.x)),
                    (near.with_x(high.x), far),
                    (near, far.with_y(low.y)),
                    (near.with_y(high.y), far),
                ]);
            }
            self.node(name, "StaticBody3D", ".", &[], format!("collision_layer = {layer}\ncollision_mask = 0"));
            for (position, (from, to)) in boxes.into_iter().enumerate() {
                let (centre, size) = (from.midpoint(to), to - from);
                let shape = self.resource("BoxShape3D", format!("size = Vector3({}, 2, {})", size.x, size.y));
                self.node(
                    &format!("Shape{position}"),
                    "CollisionShape3D",
                    name,
                    &[],
                    format!("{}\nshape = {shape}", place(centre, 0.5)),
                );
                if position < shown {
                    self.slab(&format!("Box{position}"), name, centre, size, height, colour);
                }
            }
        }
        for (position, goal) in stage.goals.iter().enumerate() {
            self.slab(&format!("Goal{position}"), ".", goal.at, goal.size, 0.02, "0.85, 0.7, 0.3, 1");
        }
        let about = |zone: &Zone| {
            let (name, size, kind) = (quoted(&zone.name), zone.size, zone.kind);
            (
                zone.at,
                format!(
                    "\nmetadata/zone = {name}\nmetadata/size = Vector2({}, {})\nmetadata/kind = \"{kind:?}\"",
                    size.x, size.y
                ),
            )
        };
        self.markers("Zones", ".", stage.zones.iter().map(about));
        Ok(())
    }

    fn body(&mut self, path: &str, stage: &Stage, radius: f32, colour: &str) {
        // A little under the clearance that paths keep, or it would scrape every corner.
        let shape = self.resource("SphereShape3D", format!("radius = {}", stage.clearance * 0.9));
        self.node("Shape", "CollisionShape3D", path, &[], format!("position = Vector3(0, 0.5, 0)\nshape = {shape}"));
        let radius = radius.max(0.35);
        self.look(
            "Look",
            path,
            ("SphereMesh", format!("radius = {radius}\nheight = {}", 2.0 * radius)),
            colour,
            place(Vec2::ZERO, 0.5),
        );
        self.look(
            "Nose",
            path,
            ("BoxMesh", "size = Vector3(0.15, 0.15, 0.5)".to_owned()),
            "1, 1, 1, 1",
            place(Vec2::Y * radius, 0.6),
        );
    }

    fn player(&mut self, stage: &Stage) {
        let player = &stage.player;
        let has_own = matches!(player.control, Control::Route | Control::RouteLoop) || stage.popups.is_empty();
        let route = if has_own && !player.route.is_empty() { &player.route } else { &stage.popups };
        let value = |(position, own): (usize, &Parameter)| {
            format!("{}: {}", quoted(&own.name), decimal(player.rules.get(position)))
        };
        let values: Vec<String> = PlayerRules::parameters().iter().enumerate().map(value).collect();
        let fields = format!(
            "{}\ncollision_layer = {ACTORS}\ncollision_mask = 3\nmotion_mode = 1\nscript = ExtResource(\"player\")\nroute = {}\nloops = {}\nvalues = {{{}}}",
            pose(player.at, player.heading),
            paths("Route", route.len()),
            player.control != Control::Route,
            values.join(", "),
        );
        self.node("Player", "CharacterBody3D", ".", &["route"], fields);
        self.body("Player", stage, player.rules.radius, "0.98, 0.92, 0.78, 1");
        self.markers("Route", "Player", route.iter().map(|at| (*at, String::new())));
    }

    fn chaser(&mut self, setup: &Setup, id: ChaserId, node: &str, script: &str) {
        let (stage, machine) = (&setup.stage, &setup.machines[id]);
        let (chaser, route, path) = (&stage.chasers[id], stage.route_of(id), format!("Chasers/{node}"));
        let mask = 3 | if stage.round.avoidance == 0.0 { 0 } else { 2 * ACTORS };
        let fields = format!(
            "{}\ncollision_layer = {}\ncollision_mask = {mask}\nmotion_mode = 1",
            pose(chaser.at, chaser.heading),
            2 * ACTORS
        );
        self.node(node, "CharacterBody3D", "Chasers", &[], fields);
        self.body(&path, stage, stage.round.chaser_radius, "0.3, 0.68, 0.92, 1");
        self.node("Agent", "NavigationAgent3D", &path, &[], String::new());
        let stop = |(position, at): (usize, &Vec2)| {
            let stop = if chaser.route.is_empty() { Default::default() } else { chaser.stop(position) };
            let own = [("wait", stop.wait), ("facing", stop.facing)].into_iter();
            (*at, own.filter_map(|(key, value)| Some(format!("\nmetadata/{key} = {}", decimal(value?)))).collect())
        };
        self.markers("Route", &path, route.iter().enumerate().map(stop));
        let spelling = Spelling::new(machine);
        let tuned = machine.preset.params.iter().zip(&spelling.names.parameters);
        let tuned: String = tuned
            .filter_map(|(own, name)| Some(format!("\n{name} = {}", literal(own, *chaser.set.get(&own.name)?))))
            .collect();
        let fields = format!(
            "script = ExtResource(\"{script}\")\nplayer = NodePath(\"../../../Player\")\nroute = {}\nzones = {}\nplayer_radius = {}\n\
             sight_mask = 5\nsolid_mask = 3\ntrace_name = {}\nmetadata/catches = {}{tuned}",
            paths("../Route", route.len()),
            paths("../../../Zones", stage.zones.len()),
            decimal(stage.player.rules.radius),
            quoted(&chaser.name),
            !machine.preset.harmless_touch,
        );
        self.node("Rules", "Node", &path, &["player", "route", "zones"], fields);
    }
}

pub fn files(setup: &Setup) -> Result<Vec<ExportedFile>> {
    let (stage, mut scene) = (&setup.stage, Scene::default());
    scene.ground(stage)?;
    scene.player(stage);
    scene.node("Chasers", "Node", ".", &[], String::new());
    let file = |name: &str, text: &str| ExportedFile { name: name.to_owned(), text: text.to_owned() };
    let mut files =
        vec![file("game.gd", include_str!("scripts/game.gd")), file("player.gd", include_str!("scripts/player.gd"))];
    let (mut stems, mut nodes, mut scripts) = (Names::reserving(""), Names::reserving(""), BTreeMap::new());
    for (id, chaser) in stage.chasers.iter_enumerated() {
        let script = scripts.entry(&chaser.preset).or_insert_with(|| {
            let stem = stems.take(&snake(&format!("{}Chaser", class_name(&setup.machines[id].preset.name))));
            files.push(file(&format!("{stem}.gd"), &rules::generate(&setup.machines[id], &class_name(&stem))));
            stem
        });
        scene.chaser(setup, id, &nodes.take(&class_name(&chaser.name)), script);
    }

    let script = |own: &ExportedFile| {
        format!("[ext_resource type=\"Script\" path=\"{}\" id=\"{}\"]\n", own.name, own.name.trim_end_matches(".gd"))
    };
    let (low, high) = stage.grid.bounds();
    let main = format!(
        "[gd_scene format=3]\n\n{}\n{}[node name=\"Game\" type=\"Node3D\"]\nscript = ExtResource(\"game\")\nbounds = Rect2({}, {}, {}, {})\n\
         clearance = {}\ntouch = {}\nseconds = {}\nround_seed = {}\n\n{}",
        files.iter().map(script).collect::<String>(),
        scene.resources.concat(),
        low.x,
        -high.y,
        high.x - low.x,
        high.y - low.y,
        decimal(stage.clearance),
        decimal(if stage.round.catch == 0.0 { 0.0 } else { stage.round.chaser_radius + stage.player.rules.radius }),
        decimal(stage.round.seconds),
        stage.seed as u32,
        scene.nodes,
    );
    let settings = include_str!("scripts/project.godot")
        .replace("$RATE", &stage.round.tick_rate.round().max(1.0).to_string())
        .replace("$NAME", &quoted(&stage.name));
    Ok([file("project.godot", &settings), file("main.tscn", &main)]
        .into_iter()
        .chain(files)
        .chain(shared_files())
        .collect())
}
