//! The values that an enemy's scripts really start with, and the scripts that are needed to read it.

use super::bodies::body_of;
use super::code::{Code, saved_for};
use super::open::Game;
use crate::formats::script::parts_named;
use crate::formats::script::scene::{Held, Holder, Saved, Scene};
use crate::formats::script::syntax::Field;
use crate::project::{Data, FileId, FileKind, Graph, ObjectId, Value};
use crate::support::limits;

const MOST_SCRIPTS: usize = 24;
/// Of settings within settings.
const MOST_DEPTH: usize = 4;

/// Gathers one enemy's scripts and values.
pub struct Gathering<'a> {
    game: &'a Game,
    /// What carries the enemy's own script, if anything does.
    carrier: Option<(&'a Graph, ObjectId)>,
    pub scene: Scene,
    /// The enemy's own comes first.
    pub scripts: Vec<FileId>,
    /// The files that the values are written in.
    pub files: Vec<FileId>,
    pub doubts: Vec<String>,
    /// The classes whose values have been taken.
    filled: Vec<String>,
}

impl<'a> Gathering<'a> {
    /// `scripts` begins with the enemy's own, and has any others that the designer named.
    pub fn new(game: &'a Game, scripts: &[FileId], carrier: Option<(&'a Graph, ObjectId)>) -> Self {
        let scene = Scene { has_script: carrier.is_some(), ..Scene::default() };
        let mut gathering = Self {
            game,
            carrier,
            scene,
            scripts: scripts.to_vec(),
            files: Vec::new(),
            doubts: Vec::new(),
            filled: Vec::new(),
        };
        let values = carrier.map_or(Value::nothing(), |(graph, id)| &graph[id].values);
        if carrier.is_some() {
            gathering.files.push(values.origin.file);
        }
        let code = game.code(scripts[0]);
        gathering.take(&code, code.name(), values, 0);
        for script in &scripts[1..] {
            gathering.take_part(&game.code(*script), 1);
        }
        gathering
    }

    /// With its place, which is noted among the files.
    pub fn saved(&mut self, value: Held, written: &Value) -> Saved {
        let origin = Some(written.origin).filter(|_| !written.is_nothing());
        let is_new = |file: &FileId| !self.files.contains(file);
        self.files.extend(origin.map(|origin| origin.file).filter(is_new));
        Saved { value, place: origin.map(|origin| self.game.index().place(origin)) }
    }

    fn need(&mut self, script: FileId) -> bool {
        if !self.scripts.contains(&script) && self.scripts.len() < MOST_SCRIPTS {
            self.scripts.push(script);
        }
        self.scripts.contains(&script)
    }

    /// Takes the values of one object, which goes by `name` in the reader.
    fn take(&mut self, code: &Code, name: &str, values: &Value, depth: usize) {
        self.filled.push(name.to_owned());
        for (file, _) in &code.classes {
            self.need(*file);
        }
        for (file, class) in &code.classes {
            for field in &class.fields {
                if let Some(other) = self.game.script_called(&field.type_name, *file)
                    && self.game.declares_enum(other, &field.type_name)
                {
                    self.need(other);
                }
                if let Some(value) = saved_for(values, field) {
                    self.take_field(name, *file, field, value, depth);
                }
            }
        }
        for (file, class) in code.classes.iter().filter(|_| depth < MOST_DEPTH) {
            for part in parts_named(class) {
                match self.game.script_called(part, *file) {
                    Some(other) if self.game.declares_enum(other, part) => _ = self.need(other),
                    _ => self.take_part(&self.game.code_called(part, *file), depth + 1),
                }
            }
        }
    }

    /// A sensor or the like, with the values of the enemy's own one, or else of the only one in its scene.
    fn take_part(&mut self, code: &Code, depth: usize) {
        let Some((script, _)) = code.classes.first() else { return };
        if self.filled.iter().any(|name| name == code.name()) || self.scripts.len() >= MOST_SCRIPTS {
            return;
        }
        let mut values = Value::nothing();
        if let Some((graph, id)) = self.carrier {
            let carries = |other: &&ObjectId| graph[**other].script().file() == Some(*script);
            let mut anywhere = graph.all().iter().filter(carries);
            let on_body = graph.tree(body_of(graph, id)).iter().find(carries);
            let part = on_body.or_else(|| anywhere.next().filter(|_| anywhere.next().is_none()));
            values = part.map_or(values, |part| &graph[*part].values);
        }
        self.take(code, code.name(), values, depth);
    }

    fn take_field(&mut self, class: &str, file: FileId, field: &Field, value: &Value, depth: usize) {
        let is_text = field.type_name.eq_ignore_ascii_case("string") || self.game.is_godot();
        let held = match &value.data {
            Data::Text(text) if is_text => Held::Text(text.to_string()),
            Data::NodePath(path) => Held::Node(path.to_string()),
            _ if field.type_name == "LayerMask" => Held::Mask(value.mask() != Some(0)),
            _ if let Some(number) = value.number() => Held::Number(number),
            Data::Text(text) if text.ends_with("Infinity") => Held::Number(limits::VALUE),
            Data::Record(_) | Data::Asset(..) | Data::Missing(..) => {
                return self.take_settings(class, file, field, value, depth);
            }
            _ => return,
        };
        let saved = self.saved(held, value);
        self.scene.fields.insert((class.to_owned(), field.name.clone()), saved);
    }

    /// A nested object, a ScriptableObject or a resource.
    fn take_settings(&mut self, class: &str, file: FileId, field: &Field, value: &Value, depth: usize) {
        let declared = self.game.code_called(&field.type_name, file);
        let is_asset = |asset: FileId| self.game.index().kind(asset) == FileKind::Asset;
        let may_be_settings = !declared.classes.is_empty() || ["", "Resource"].contains(&field.type_name.as_str());
        if depth >= MOST_DEPTH || !may_be_settings || !value.file().is_none_or(is_asset) {
            return;
        }
        let values = match self.game.project.follow(value) {
            Ok(values) => values,
            Err(gap) if !declared.classes.is_empty() => {
                let error = gap.error(self.game.index()).to_string();
                return self.doubts.push(format!(
                    "{} has the script's own values. {}",
                    field.name,
                    error.trim_end_matches('.')
                ));
            }
            Err(_) => return,
        };
        let script = values.get("m_Script").file().or(values.get("script").file());
        let code = script.map_or(declared, |script| self.game.code(script));
        if code.classes.first().is_none_or(|(script, _)| !self.need(*script)) {
            return;
        }
        let held = code.name().to_owned();
        let alias = if self.filled.contains(&held) { format!("{class}.{}", field.name) } else { held.clone() };
        self.take(&code, &alias, &values, depth + 1);
        self.scene.holders.push(Holder { class: class.to_owned(), field: field.name.clone(), held, alias });
    }
}
