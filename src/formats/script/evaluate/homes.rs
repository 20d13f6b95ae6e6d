//! Works out where each slider's value is kept.

use super::heap::ThingId;
use super::reader::Reader;
use crate::formats::script::home::{Home, Spot};
use crate::formats::script::language::syntax::Field;
use crate::project::{FileId, FileKind, Graph, ObjectId, Value};

/// The names from the top of `file` down to an object of `graph`, which holds that file or is it.
fn names_in(graph: &Graph, object: ObjectId, file: FileId, has_root: bool) -> Vec<String> {
    let mut above: Vec<ObjectId> = graph.upward(graph.owner(object)).collect();
    if file != graph.file {
        let instance = above.iter().position(|id| graph[*id].source == Some(file));
        let instance = instance.or_else(|| above.iter().position(|id| graph[*id].source.is_some()));
        above.truncate(instance.map_or(above.len(), |position| position + 1));
    }
    above.iter().rev().skip(usize::from(has_root)).map(|id| graph[*id].name.to_string()).collect()
}

/// The name that a record has a field under, or would have.
fn saved_name(record: &Value, field: &Field, is_engines: bool) -> String {
    for (key, _) in record.fields().iter().rev() {
        if *key == field.name || field.saved_as.iter().any(|name| name == key) {
            return key.to_string();
        }
    }
    match field.saved_as.first() {
        Some(name) if is_engines => name.clone(),
        _ => field.name.clone(),
    }
}

impl Reader<'_> {
    /// `None` where no file could hold it.
    pub(super) fn home_of(
        &self,
        thing: ThingId,
        field: &Field,
        saved: Option<&Value>,
        is_engines: bool,
        is_whole: bool,
    ) -> Option<Home> {
        let record = &self.heap[thing].saved;
        let can_be_saved = (field.is_shown || is_engines) && !record.is_nothing();
        let mut home = Home {
            file: Default::default(),
            spot: Spot::Script(field.line.1),
            field: field.name.clone(),
            object: Vec::new(),
            component: String::new(),
            is_whole,
            placed: None,
        };
        if saved.is_none() && !can_be_saved {
            if is_engines {
                return None;
            }
            let (script, _) = self.program.files.get(field.line.0)?;
            home.file.clone_from(&script.path);
            return Some(home);
        }
        // Godot sets a node's values in order, so a script's must come after the script.
        let script = Some(record.get("script")).filter(|script| !script.is_nothing());
        let origin = saved.or(script).unwrap_or(record).origin;
        let index = &self.inputs.library.project.as_ref()?.index;
        home.file = index.path(origin.file).to_owned();
        home.spot = if saved.is_some() { Spot::Line(origin.line as usize) } else { Spot::After(origin.line as usize) };
        home.field = saved_name(record, field, is_engines);

        let mut holders = std::iter::successors(Some(thing), |holder| self.heap[*holder].parent);
        let placing = holders.find_map(|holder| Some((holder, self.placing(holder)?)));
        let Some((holder, (placed, _, object))) = placing else { return Some(home) };
        // A table may stand for a package's script.
        let is_script = self.heap[holder].kind == "MonoBehaviour";
        home.component = match self.heap[holder].lineage.first() {
            Some(&class) if is_script || !self.program.is_engine(class) => self.program[class].name.clone(),
            _ => self.heap[holder].kind.to_string(),
        };
        let has_root = |file: FileId| self.inputs.is_godot || index.kind(file) != FileKind::Scene;
        let graph = &placed.graph;
        if index.kind(origin.file).holds_objects() {
            home.object = names_in(graph, object, origin.file, has_root(origin.file));
        }
        // Godot saves an instance's own values only for its root, unless its children are made editable.
        let can_override = holder == thing && (!self.inputs.is_godot || graph[object].source.is_some());
        let level = graph.file;
        if can_override && origin.file != level {
            home.placed = Some((index.path(level).to_owned(), names_in(graph, object, level, has_root(level))));
        }
        Some(home)
    }
}
