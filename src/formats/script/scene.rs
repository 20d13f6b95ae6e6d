//! What a `.prefab`, `.unity` or `.tscn` file says of the object that carries a script.
//!
//! Both engines write one `key: value` or `key = value` to a line under each header, which is all that is needed of them.

use std::collections::BTreeMap;

type Values = BTreeMap<String, String>;

/// What Unity's two kinds of collider go by among the nodes.
pub const TRIGGER: &str = "trigger";
pub const BODY: &str = "body";

#[derive(Clone, Debug, Default)]
pub struct Scene {
    /// The saved fields of its scripts, by the script's file and the field's name.
    pub fields: BTreeMap<(usize, String), String>,
    /// Of its NavMeshAgent, without Unity's `m_`.
    pub agent: Values,
    /// By name, or where two share one, by the parent's name and that.
    pub nodes: BTreeMap<String, Part>,
    /// A node, its signal, and the method that it calls.
    pub connections: Vec<[String; 3]>,
    /// Whether the file has the script at all.
    pub has_script: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Part {
    pub kind: String,
    pub values: Values,
    pub reach: Option<Reach>,
}

/// In the engine's own units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Round(f32),
    /// Half the width of a shape that is not round, or not centred.
    Rough(f32),
}

impl Scene {
    /// What the node at a path goes by.
    pub fn key(&self, path: &str) -> String {
        let mut names = path.rsplit('/');
        let (own, parent) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        Some(format!("{parent}/{own}")).filter(|key| self.nodes.contains_key(key)).unwrap_or(own.to_owned())
    }
}

struct Block {
    header: String,
    values: Values,
}

fn blocks(text: &str, is_header: fn(&str) -> bool, separator: &str) -> Vec<Block> {
    let mut all: Vec<Block> = Vec::new();
    for line in text.lines() {
        if is_header(line) {
            all.push(Block { header: line.to_owned(), values: Values::new() });
        } else if let Some((block, (key, value))) =
            all.last_mut().zip(line.split_once(separator)).filter(|_| !line.starts_with("   "))
        {
            block.values.entry(key.trim().to_owned()).or_insert(value.trim().to_owned());
        }
    }
    all
}

/// The numbers in something like `{x: 1, y: 2}` or `Vector2(1, 2)`.
pub fn numbers(text: &str) -> Vec<f32> {
    let inner = text.split_once('(').map_or(text, |(_, inner)| inner);
    inner.split([',', ' ', '}', ')']).filter_map(|word| word.parse().ok()).filter(|own: &f32| own.is_finite()).collect()
}

impl Block {
    fn get(&self, key: &str) -> &str {
        self.values.get(key).map_or("", String::as_str)
    }

    fn number(&self, key: &str, position: usize) -> Option<f32> {
        numbers(self.get(key)).get(position).copied()
    }

    /// The quoted value after `key=` in a Godot header.
    fn attribute(&self, key: &str) -> &str {
        self.header.split_once(&format!(" {key}=\"")).and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default()
    }
}

/// A script, as a scene could know it.
pub struct Script<'a> {
    pub file: usize,
    pub file_name: &'a str,
    pub guid: Option<&'a str>,
    pub fields: Vec<&'a str>,
}

/// The first of `scripts` is the enemy's own.
pub fn unity(text: &str, scripts: &[Script<'_>]) -> Scene {
    let all = blocks(text, |line| line.starts_with("--- "), ":");
    let is = |block: &Block, kind: &str| block.values.contains_key(kind);
    // With no `.meta` file, a component is known by its fields.
    let is_of = |block: &Block, script: &Script<'_>| match script.guid {
        Some(guid) => block.get("m_Script").contains(guid),
        None => {
            is(block, "MonoBehaviour")
                && 2 * script.fields.iter().filter(|name| block.values.contains_key(**name)).count()
                    > script.fields.len()
        }
    };
    let mut scene = Scene::default();
    let Some(own) = all.iter().find(|block| is_of(block, &scripts[0])) else { return scene };
    scene.has_script = true;
    for script in scripts {
        let found = all
            .iter()
            .filter(|block| is_of(block, script))
            .min_by_key(|block| block.get("m_GameObject") != own.get("m_GameObject"));
        scene.fields.extend(
            found
                .iter()
                .flat_map(|block| &block.values)
                .map(|(key, value)| ((script.file, key.clone()), value.clone())),
        );
    }
    let beside = || all.iter().filter(|block| block.get("m_GameObject") == own.get("m_GameObject"));
    if let Some(agent) = beside().find(|block| is(block, "NavMeshAgent")) {
        scene.agent =
            agent.values.iter().map(|(key, value)| (key.trim_start_matches("m_").to_owned(), value.clone())).collect();
    }
    let scale = beside().find_map(|block| block.number("m_LocalScale", 0)).unwrap_or(1.0).abs();
    for (name, is_trigger) in [(TRIGGER, "1"), (BODY, "0")] {
        let Some(trigger) = beside().find(|block| block.get("m_IsTrigger") == is_trigger) else { continue };
        let is_centred = [0, 2].iter().all(|axis| trigger.number("m_Center", *axis).unwrap_or(0.0) == 0.0);
        let reach = match trigger.number("m_Radius", 0) {
            Some(radius) if is_centred => Some(Reach::Round(radius * scale)),
            radius => {
                radius.or(trigger.number("m_Size", 0).map(|width| width / 2.0)).map(|half| Reach::Rough(half * scale))
            }
        };
        scene.nodes.insert(name.to_owned(), Part { reach, ..Part::default() });
    }
    scene
}

pub fn godot(text: &str, scripts: &[Script<'_>]) -> Scene {
    let all = blocks(
        text,
        |line| {
            ["[node ", "[sub_resource ", "[ext_resource ", "[connection "].iter().any(|start| line.starts_with(start))
        },
        " = ",
    );
    let resource = |reference: &str| {
        all.iter().find(|block| {
            !block.attribute("id").is_empty() && reference.contains(&format!("(\"{}\")", block.attribute("id")))
        })
    };
    let nodes = || all.iter().filter(|block| block.header.starts_with("[node "));
    let is_of = |node: &&Block| {
        resource(node.get("script"))
            .is_some_and(|own| own.attribute("path").rsplit('/').next() == Some(scripts[0].file_name))
    };
    let mut scene = Scene::default();
    let Some(own) = nodes().find(is_of) else { return scene };
    scene.has_script = true;
    scene.fields = own.values.iter().map(|(key, value)| ((scripts[0].file, key.clone()), value.clone())).collect();
    let last = |path: &str| path.rsplit('/').next().unwrap_or_default().to_owned();
    for node in nodes() {
        let holder = nodes().find(|child| {
            last(child.attribute("parent")) == node.attribute("name")
                && child.attribute("type").starts_with("Collision")
        });
        let reach = holder.and_then(|holder| {
            let shape = resource(holder.get("shape"))?;
            let scale: f32 = [own, node, holder]
                .iter()
                .map(|block| block.number("scale", 0).or(block.number("transform", 0)).unwrap_or(1.0).abs())
                .product();
            let usual = if shape.attribute("type").ends_with("2D") { 10.0 } else { 0.5 };
            let half =
                shape.number("radius", 0).or(shape.number("size", 0).map(|width| width / 2.0)).unwrap_or(usual) * scale;
            let is_centred = [node, holder]
                .iter()
                .all(|block| numbers(block.get("position")).iter().all(|offset| offset.abs() < half / 8.0));
            let is_round =
                ["Circle", "Sphere", "Cylinder"].iter().any(|word| shape.attribute("type").starts_with(word));
            Some(if is_round && is_centred { Reach::Round(half) } else { Reach::Rough(half) })
        });
        let (name, parent) = (node.attribute("name"), last(node.attribute("parent")));
        let is_shared = parent != "." && nodes().filter(|other| other.attribute("name") == name).nth(1).is_some();
        scene.nodes.insert(
            if is_shared { format!("{parent}/{name}") } else { name.to_owned() },
            Part { kind: node.attribute("type").to_owned(), values: node.values.clone(), reach },
        );
    }
    let connections = all.iter().filter(|block| block.header.starts_with("[connection "));
    scene.connections = connections
        .map(|own| {
            [scene.key(own.attribute("from")), own.attribute("signal").to_owned(), own.attribute("method").to_owned()]
        })
        .collect();
    scene
}
