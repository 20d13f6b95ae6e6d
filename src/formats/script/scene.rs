//! What the project holds for the object that carries a script: all that the reader needs besides the code.

use std::collections::BTreeMap;

/// What Unity's two kinds of collider go by among the nodes.
pub const TRIGGER: &str = "trigger";
pub const BODY: &str = "body";

/// Two objects with equal ones read alike, wherever their values are written.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Scene {
    /// By the class of the object that holds the field, and the field's name.
    pub fields: BTreeMap<(String, String), Saved>,
    pub holders: Vec<Holder>,
    /// Of its NavMeshAgent, without Unity's `m_`, or of its NavigationAgent.
    pub agent: BTreeMap<String, Saved>,
    /// By name, or where two share one, by the parent's name and that.
    pub nodes: BTreeMap<String, Part>,
    /// A node, its signal, and the method that it calls.
    pub connections: Vec<[String; 3]>,
    /// Of `FixedUpdate` or `_physics_process`, in seconds.
    pub fixed_step: Option<f32>,
    /// The Unity layer of the player that is in the same scene.
    pub player_layer: Option<u32>,
    /// Whether any object carries the script at all.
    pub has_script: bool,
}

#[derive(Clone, Debug)]
pub struct Saved {
    pub value: Held,
    /// Its file and line, unless it is the engine's default.
    pub place: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Held {
    /// True is 1, and an enum's member is its number.
    Number(f32),
    Text(String),
    /// By its path.
    Node(String),
    /// Whether it has any layer at all.
    Mask(bool),
}

/// A field that holds settings: a nested object, a ScriptableObject or a resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Holder {
    /// The class that declares the field.
    pub class: String,
    pub field: String,
    /// The class of what it holds.
    pub held: String,
    /// What that object goes by. The reader has one object for each class, so a second gets a class of its own.
    pub alias: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Part {
    pub kind: String,
    pub values: BTreeMap<String, Saved>,
    pub reach: Option<Reach>,
    /// Whether its mask or its layer keeps it from ever meeting the player.
    pub misses_player: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Reach {
    /// In the engine's own units. For a shape that is not round or not centred, half its width.
    pub radius: Saved,
    pub is_round: bool,
}

impl PartialEq for Saved {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl Saved {
    pub fn number(&self) -> Option<f32> {
        if let Held::Number(number) = self.value { Some(number) } else { None }
    }
}

impl Part {
    pub fn is_set(&self, property: &str) -> bool {
        self.values.get(property).and_then(Saved::number).is_some_and(|number| number != 0.0)
    }
}

impl Scene {
    /// What the node at a path goes by.
    pub fn key(&self, path: &str) -> String {
        let mut names = path.rsplit('/');
        let (name, parent) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
        Some(format!("{parent}/{name}")).filter(|key| self.nodes.contains_key(key)).unwrap_or(name.to_owned())
    }

    pub fn field(&self, class: &str, name: &str) -> Option<&Saved> {
        self.fields.get(&(class.to_owned(), name.to_owned()))
    }
}
