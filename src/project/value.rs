//! What an engine saves in a field, in one form for both engines.

use super::ids::FileId;
use base64::Engine as _;
use glam::{Quat, Vec2, Vec3};
use smol_str::SmolStr;
use std::sync::Arc;

/// Where a value is written. After an override, that is where the override is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    pub file: FileId,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Value {
    pub origin: Origin,
    pub data: Data,
}

/// Lists and records are shared, so an instance costs nothing for what it does not override.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    Nothing,
    /// Unity's numbers too, since only the field tells a number from a GUID or a blob of digits.
    Text(SmolStr),
    Number(f64),
    /// Godot's vectors, transforms and packed arrays.
    Numbers(Arc<[f32]>),
    Integers(Arc<[i32]>),
    List(Arc<Vec<Value>>),
    Record(Arc<Record>),
    /// Another object of the graph, counted from the one that holds the value. So an instance needs no renumbering.
    Object(i32),
    NodePath(SmolStr),
    /// A file, and in Unity the id of an object in it.
    Asset(FileId, i64),
    /// One of Unity's own meshes.
    BuiltIn(i64),
    /// The same, by a GUID or a path that no file of the project has.
    Missing(Arc<str>, i64),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    /// The engine's class, where the file gives one.
    pub kind: SmolStr,
    pub fields: Vec<(SmolStr, Value)>,
}

static NOTHING: Value = Value { origin: Origin { file: FileId::from_raw_unchecked(0), line: 0 }, data: Data::Nothing };

impl Value {
    pub fn nothing() -> &'static Self {
        &NOTHING
    }

    pub fn record(origin: Origin, kind: &str, fields: Vec<(SmolStr, Self)>) -> Self {
        Self { origin, data: Data::Record(Arc::new(Record { kind: kind.into(), fields })) }
    }

    pub fn is_nothing(&self) -> bool {
        matches!(self.data, Data::Nothing)
    }

    pub fn kind(&self) -> &str {
        if let Data::Record(record) = &self.data { &record.kind } else { "" }
    }

    pub fn fields(&self) -> &[(SmolStr, Self)] {
        if let Data::Record(record) = &self.data { &record.fields } else { &[] }
    }

    /// Nothing, where there is no such field.
    pub fn get(&self, name: &str) -> &Self {
        self.fields().iter().find(|(key, _)| key == name).map_or(&NOTHING, |(_, value)| value)
    }

    /// The field, which is added if it is new. Whatever is no record becomes one.
    pub fn entry(&mut self, name: &str) -> &mut Self {
        if !matches!(self.data, Data::Record(_)) {
            self.data = Data::Record(Arc::default());
        }
        let Data::Record(record) = &mut self.data else { unreachable!("it was just made a record") };
        let fields = &mut Arc::make_mut(record).fields;
        let position = fields.iter().position(|(key, _)| key == name).unwrap_or(fields.len());
        if position == fields.len() {
            fields.push((name.into(), NOTHING.clone()));
        }
        &mut fields[position].1
    }

    pub fn items(&self) -> &[Self] {
        if let Data::List(items) = &self.data { items } else { &[] }
    }

    /// Nothing, past the list's end.
    pub fn item(&self, position: usize) -> &Self {
        self.items().get(position).unwrap_or(&NOTHING)
    }

    pub fn text(&self) -> &str {
        if let Data::Text(text) | Data::NodePath(text) = &self.data { text } else { "" }
    }

    /// Only a finite one. True is 1.
    pub fn number(&self) -> Option<f32> {
        let number = match &self.data {
            Data::Number(number) => *number as f32,
            Data::Text(text) => text.parse().ok()?,
            _ => return None,
        };
        number.is_finite().then_some(number)
    }

    pub fn number_or(&self, default: f32) -> f32 {
        self.number().unwrap_or(default)
    }

    pub fn integer(&self) -> Option<i64> {
        match &self.data {
            Data::Number(number) => Some(*number as i64),
            Data::Text(text) => text.parse().ok(),
            _ => None,
        }
    }

    pub fn integer_or(&self, default: i64) -> i64 {
        self.integer().unwrap_or(default)
    }

    pub fn flag_or(&self, default: bool) -> bool {
        self.number().map_or(default, |number| number != 0.0)
    }

    /// A set of layers. Unity wraps one in a record.
    pub fn mask(&self) -> Option<u32> {
        self.integer().or(self.get("m_Bits").integer()).map(|bits| bits as u32)
    }

    pub fn numbers(&self) -> &[f32] {
        if let Data::Numbers(numbers) = &self.data { numbers } else { &[] }
    }

    pub fn integers(&self) -> &[i32] {
        if let Data::Integers(integers) = &self.data { integers } else { &[] }
    }

    /// Each part that is not saved has its default.
    pub fn vec3_or(&self, default: Vec3) -> Vec3 {
        let mut vector = default;
        for (axis, name) in ["x", "y", "z"].into_iter().enumerate() {
            let packed = self.numbers().get(axis).copied().filter(|part| part.is_finite());
            vector[axis] = packed.or(self.get(name).number()).unwrap_or(default[axis]);
        }
        vector
    }

    pub fn vec3(&self) -> Vec3 {
        self.vec3_or(Vec3::ZERO)
    }

    pub fn vec2_or(&self, default: Vec2) -> Vec2 {
        self.vec3_or(default.extend(0.0)).truncate()
    }

    pub fn vec2(&self) -> Vec2 {
        self.vec2_or(Vec2::ZERO)
    }

    pub fn is_vector(&self) -> bool {
        matches!(self.numbers().len(), 2 | 3) || matches!(self.fields(), [(x, _), _] | [(x, _), _, _] if x == "x")
    }

    pub fn rotation(&self) -> Quat {
        let parts = self.vec3().extend(self.get("w").number_or(1.0));
        parts.try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4)
    }

    /// Of a packed array, or of a list of vectors.
    pub fn points2(&self) -> Vec<Vec2> {
        let packed = self.numbers().as_chunks().0.iter().map(|parts| Vec2::from(*parts));
        packed.chain(self.items().iter().map(Self::vec2)).collect()
    }

    pub fn points3(&self) -> Vec<Vec3> {
        let packed = self.numbers().as_chunks().0.iter().map(|parts| Vec3::from(*parts));
        packed.chain(self.items().iter().map(Self::vec3)).collect()
    }

    /// As Unity saves a blob.
    pub fn hex_bytes(&self) -> Vec<u8> {
        hex::decode(self.text()).unwrap_or_default()
    }

    /// As Godot saves one: in base 64, or as a list.
    pub fn packed_bytes(&self) -> Vec<u8> {
        match &self.data {
            Data::Text(text) => base64::prelude::BASE64_STANDARD.decode(text.as_bytes()).unwrap_or_default(),
            _ => self.integers().iter().map(|byte| *byte as u8).collect(),
        }
    }

    /// Of the Unity object that it refers to, whether or not that one's file is there.
    pub fn id(&self) -> Option<i64> {
        if let Data::Asset(_, id) | Data::Missing(_, id) = self.data { Some(id) } else { None }
    }

    pub fn file(&self) -> Option<FileId> {
        if let Data::Asset(file, _) = self.data { Some(file) } else { None }
    }
}
