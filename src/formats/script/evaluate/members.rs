//! Reading and writing a value's members and elements.
//!
//! A member is sought up the lineage, with accessors before fields. A dictionary is a thing with a field for each key.
//! A list that is read at a position that is not known gives a case for each of its items.

use super::calls::Given;
use super::heap::{Cell, Identity, ThingId};
use super::program::{ClassId, Declared};
use super::reader::Reader;
use super::value::{ScriptVector, Value};
use super::vector::Vector;
use crate::formats::script::emit::formula::{self, Changing, Formula, ZERO};
use crate::formats::script::emit::sums::{compare, negated, number};
use crate::formats::script::engine::tables;
use crate::formats::script::language::syntax::{Expression, Field, Method};
use crate::rules::function::Function;
use crate::rules::{Sense, Target};
use std::rc::Rc;
use std::sync::Arc;

/// A loop over the route is walked this often, since the stage may give it any length.
pub const ROUTE_SAMPLE: i64 = 6;
/// A longer list is not made.
pub const MOST_ITEMS: usize = 400;

enum Member {
    Accessor(ClassId, Arc<Method>),
    Field(ClassId, Rc<Field>),
    Method,
}

pub fn is_on_route(value: &Value) -> bool {
    let Value::Vector(arrow) = value else { return false };
    arrow.ground.anchor().is_some_and(|point| {
        matches!(point.opened(), Formula::Call(Function::WaypointAt, _) | Formula::Place(Target::Waypoint))
    })
}

impl Reader<'_> {
    /// `verb` is "get" or "set". In GDScript a property's own accessors reach the field behind it.
    fn find_member(&mut self, holder: &Value, verb: &str, name: &str) -> Option<Member> {
        let is_inside = self.is_inside_accessor(holder, name);
        let accessor = format!("{verb} {name}");
        for &class in self.lineage_of(holder)?.iter() {
            if !is_inside && let Some(Declared::Methods(class, methods)) = self.program.declared(&[class], &accessor) {
                return Some(Member::Accessor(class, methods[0].clone()));
            }
            match self.program.declared(&[class], name) {
                Some(Declared::Field(class, field)) => return Some(Member::Field(class, field)),
                Some(Declared::Methods(..)) => return Some(Member::Method),
                None => {}
            }
        }
        None
    }

    fn is_inside_accessor(&self, holder: &Value, property: &str) -> bool {
        for (depth, scope) in self.scopes.iter().rev().take(2).enumerate() {
            let method = &scope.method;
            let is_accessor = method.name.split_once(' ').is_some_and(|(_, name)| name == property);
            // `set = f` is an accessor that only calls f, and f is inside it.
            let only_calls = self.inputs.is_godot
                && matches!(&method.body[..], [only] if only.line == method.line)
                && !self.program.is_engine(scope.class);
            if is_accessor && scope.locals.this == *holder && (depth == 0 || only_calls) {
                return true;
            }
        }
        false
    }

    fn cell_of(&mut self, holder: &Value, class: ClassId, field: &Field) -> Option<Cell> {
        let thing = match holder {
            _ if field.is_static => self.statics(class),
            Value::Thing(thing) => *thing,
            _ => return None,
        };
        Some((thing, field.name.as_str().into()))
    }

    /// Of one case of a value.
    pub fn member(&mut self, holder: &Value, name: &str) -> Value {
        match holder {
            Value::Either(..) => return self.each_case(holder, &mut |reader, case| reader.member(case, name)),
            Value::Null | Value::Never => return Value::Never,
            Value::Unknown(_) | Value::Inert(_) => return holder.clone(),
            Value::Vector(arrow) if let Some(axis) = axis_named(name) => {
                return Value::Number(self.coordinates(arrow)[axis].clone());
            }
            Value::Record(_, fields) if let Some((_, value)) = fields.iter().find(|(field, _)| field == name) => {
                return value.clone();
            }
            Value::Enum(enumeration) => {
                return self.member_of_enum(*enumeration, name).unwrap_or(Value::Unknown(name.into()));
            }
            Value::Class(class) if let Some(instance) = self.singleton(*class, name) => return instance,
            _ => {}
        }
        match self.find_member(holder, "get", name) {
            Some(Member::Accessor(class, getter)) => self.invoke(holder.clone(), class, &getter, Given::default()),
            Some(Member::Field(class, field)) => match self.cell_of(holder, class, &field) {
                Some(cell) => self.read_field(cell, class, &field),
                None => self.default_of(&field.type_name, class),
            },
            Some(Member::Method) => Value::method(holder.clone(), name),
            None => self.undeclared(holder, name),
        }
    }

    fn undeclared(&mut self, holder: &Value, name: &str) -> Value {
        let lineage = self.lineage_of(holder).unwrap_or_default();
        if let Some(found) = lineage.iter().find_map(|class| self.enum_member_of(*class, name)) {
            return found;
        }
        match holder {
            Value::Class(class) if name == "Name" => Value::text(&self.program[*class].name),
            Value::Class(class) => {
                let inner = self.within(*class, Value::Null, |reader| reader.type_named(name));
                if matches!(inner, Value::Text(_)) { Value::Unknown(name.into()) } else { inner }
            }
            Value::Thing(thing) if self.is_dictionary(*thing) => self.element(holder, &Value::text(name)),
            Value::Thing(thing) => {
                if let Some(stored) = self.stored(&(*thing, name.into())) {
                    return stored;
                }
                let saved = self.heap[*thing].saved.get(name).clone();
                if !saved.is_nothing() {
                    self.read_saved(*thing, &saved, "")
                } else if tables::is_inert(&self.heap[*thing].kind) || tables::is_inert_member(name) {
                    Value::Inert(name.into())
                } else {
                    self.stand_in_member(*thing, name)
                }
            }
            _ => Value::Unknown(name.into()),
        }
    }

    /// Of one case of a value. A vector or a struct is not changed: a new one is returned, to be put in its place.
    pub fn set_member(&mut self, holder: &Value, name: &str, value: Value) -> Option<Value> {
        match (holder, self.find_member(holder, "set", name)) {
            (Value::Vector(arrow), _) if let Some(axis) = axis_named(name) => {
                return Some(self.each_case(&value, &mut |reader, case| reader.with_coordinate(arrow, axis, case)));
            }
            (Value::Thing(_) | Value::Class(_), Some(Member::Accessor(class, setter))) => {
                self.invoke(holder.clone(), class, &setter, Given::of(vec![value]));
            }
            (Value::Record(class, fields), _) => {
                let others = fields.iter().filter(|(field, _)| field != name).cloned();
                return Some(Value::Record(*class, Rc::new(others.chain([(name.into(), value)]).collect())));
            }
            (Value::Rotation(_), _) => self.leave_out(&format!("Setting {name} of a rotation")),
            (_, Some(Member::Field(class, field))) => {
                let cell = self.cell_of(holder, class, &field)?;
                self.write_field(cell, class, &field, value);
            }
            (Value::Thing(thing), _) if self.is_dictionary(*thing) => {
                return self.set_element(holder, &Value::text(name), value);
            }
            (Value::Thing(thing), _) => self.write_undeclared(*thing, name, value),
            _ => {}
        }
        None
    }

    fn with_coordinate(&mut self, arrow: &ScriptVector, axis: usize, value: &Value) -> Value {
        let number = self.number_of(value);
        let upright = if arrow.is_flat { 2 } else { 1 };
        if axis == upright {
            return Value::Vector(ScriptVector { up: number, ..arrow.clone() });
        }
        let mut coordinates = self.coordinates(arrow);
        coordinates[axis] = number;
        self.vector(coordinates, arrow.is_flat)
    }

    /// Its x, y and z in the engine's own axes. Godot's y in 2D, and its z in 3D, point south.
    pub fn coordinates(&self, arrow: &ScriptVector) -> [Formula; 3] {
        let [east, north] = arrow.ground.coordinates();
        let other = if self.inputs.is_godot { negated(north) } else { north };
        if arrow.is_flat { [east, other, arrow.up.clone()] } else { [east, arrow.up.clone(), other] }
    }

    pub fn vector(&self, [x, y, z]: [Formula; 3], is_flat: bool) -> Value {
        let (other, up) = if is_flat { (y, z) } else { (z, y) };
        let north = if self.inputs.is_godot { negated(other) } else { other };
        let ground = Vector::from_coordinates(&x, &north);
        Value::Vector(ScriptVector { ground, up, is_flat })
    }

    pub fn point(&self, point: Formula) -> Value {
        Value::arrow(Vector::at(point), self.inputs.is_flat)
    }

    /// A list that holds a point of the route is a copy of the route.
    pub fn list_of(&mut self, items: Vec<Value>) -> Value {
        let is_marker = |item: &Value| matches!(item, Value::Thing(thing) if self.is_marker(*thing));
        let is_route = items.iter().any(is_on_route) || items.len() > 1 && items.iter().all(is_marker);
        if is_route { Value::Route } else { Value::list(items) }
    }

    pub fn length_of(&mut self, list: &Value) -> Value {
        list.mapped(&mut |case| match case {
            Value::Route => Value::Whole(Formula::Sense(Sense::RouteLength)),
            Value::Text(text) => Value::Integer(text.len() as i64),
            Value::Null | Value::Never => Value::Integer(0),
            Value::Unknown(_) | Value::Inert(_) => case.clone(),
            _ => Value::Integer(self.items_of(case).len() as i64),
        })
    }

    /// What a loop over one case of a value goes through.
    pub fn items_of(&mut self, list: &Value) -> Vec<Value> {
        match list {
            Value::List(items) => items.to_vec(),
            Value::Route | Value::Whole(Formula::Sense(Sense::RouteLength)) => {
                self.guess(format!("Only the first {ROUTE_SAMPLE} points of the route are gone through here"));
                let positions = (0..ROUTE_SAMPLE).map(Value::Integer);
                positions
                    .map(|position| if *list == Value::Route { self.element(list, &position) } else { position })
                    .collect()
            }
            Value::Enum(enumeration) => self.enum_members(*enumeration),
            // What holds the route's markers is taken for one of them.
            point if is_on_route(point) => self.items_of(&Value::Route),
            Value::Thing(thing) if self.is_dictionary(*thing) => self.keys_of(*thing),
            Value::Thing(thing) if let Some(items) = self.send(*thing, "lab_items", Vec::new()) => {
                self.items_of(&items)
            }
            Value::Null | Value::Never | Value::Inert(_) => Vec::new(),
            count if let Some(count) = self.exact_integer(count) => {
                (0..count).take(MOST_ITEMS).map(Value::Integer).collect()
            }
            _ => {
                self.leave_out("This loop");
                Vec::new()
            }
        }
    }

    /// The lab's waypoint, where the route is read at the position that a field keeps.
    pub fn route_element(&mut self, list: &Value, index: &Expression) -> Option<Value> {
        let cell = self.place_of(index)?;
        if *list != Value::Route {
            return None;
        }
        self.note_route_index(&cell);
        let waypoint = self.current_waypoint();
        let follows_waypoint = self.is_variable(&cell) || self.stored(&cell) == Some(Value::Integer(0));
        if follows_waypoint { Some(waypoint) } else { None }
    }

    fn current_waypoint(&mut self) -> Value {
        let moment = self.moment_of(Changing::Waypoint);
        self.point(formula::kept(moment, Formula::Place(Target::Waypoint)))
    }

    pub fn element(&mut self, list: &Value, key: &Value) -> Value {
        if matches!(list, Value::Either(..)) {
            return self.each_case(list, &mut |reader, case| reader.element(case, key));
        } else if matches!(key, Value::Either(..)) {
            return self.each_case(key, &mut |reader, case| reader.element(list, case));
        }
        match (list, key) {
            (Value::Null | Value::Never, _) | (_, Value::Never) => Value::Never,
            (Value::Unknown(_) | Value::Inert(_), _) => list.clone(),
            (Value::Route, Value::Whole(Formula::RouteIndex)) => self.current_waypoint(),
            (Value::Route, _) => {
                let position = self.number_of(key);
                self.point(Formula::Call(Function::WaypointAt, vec![position]))
            }
            (Value::List(items), _) if let Some(position) = self.exact_integer(key) => {
                let position =
                    if position < 0 && self.inputs.is_godot { position + items.len() as i64 } else { position };
                usize::try_from(position).ok().and_then(|position| items.get(position).cloned()).unwrap_or(Value::Never)
            }
            (Value::List(items), Value::Whole(position) | Value::Number(position)) => {
                let position = self.shared(position.clone());
                let mut chosen = Value::Never;
                for (index, item) in items.iter().enumerate().rev() {
                    let is_at_index = compare(position.clone(), "==", number(index as f32));
                    chosen = Value::either(is_at_index, item.clone(), chosen);
                }
                chosen
            }
            (Value::Thing(thing), _) if self.is_dictionary(*thing) => {
                let Some(key) = self.key_text(key) else { return Value::Unknown("".into()) };
                let cell = self.entry(*thing, &key);
                self.stored(&cell).unwrap_or(Value::Null)
            }
            (Value::Thing(thing), _) if let Some(value) = self.send(*thing, "lab_get", vec![key.clone()]) => value,
            (_, Value::Text(name)) => self.member(list, name),
            (Value::Vector(arrow), Value::Integer(axis @ 0..3)) => {
                Value::Number(self.coordinates(arrow)[*axis as usize].clone())
            }
            _ => Value::Unknown("".into()),
        }
    }

    /// As [`Self::set_member`].
    pub fn set_element(&mut self, list: &Value, key: &Value, value: Value) -> Option<Value> {
        if matches!(key, Value::Either(..)) {
            let changed = self.each_case(key, &mut |reader, case| {
                reader.set_element(list, case, value.clone()).unwrap_or(list.clone())
            });
            return Some(changed).filter(|changed| changed != list);
        }
        match (list, key) {
            (Value::Route | Value::Null | Value::Never | Value::Inert(_), _) => None,
            (Value::List(items), _) if let Some(position) = self.exact_integer(key) => {
                let mut items = items.to_vec();
                *items.get_mut(usize::try_from(position).ok()?)? = value;
                Some(self.list_of(items))
            }
            (Value::Thing(thing), _)
                if self.is_dictionary(*thing)
                    && let Some(text) = self.key_text(key) =>
            {
                let keys = self.facts.keys.entry(*thing).or_default();
                if !keys.contains(key) {
                    keys.push(key.clone());
                }
                let cell = self.entry(*thing, &text);
                self.store(cell, value);
                None
            }
            (Value::Thing(thing), _) if self.send(*thing, "lab_set", vec![key.clone(), value.clone()]).is_some() => {
                None
            }
            (_, Value::Text(name)) => self.set_member(list, name, value),
            _ => {
                self.leave_out("Setting this element");
                None
            }
        }
    }

    pub fn new_dictionary(&mut self, site: usize) -> Value {
        let lineage = self.full_lineage(self.program.engine_class("Dictionary"), "");
        let dictionary = Value::Thing(self.make(lineage, site));
        if !self.pass.is_starting {
            for key in self.items_of(&dictionary) {
                self.set_element(&dictionary, &key, Value::Null);
            }
        }
        dictionary
    }

    pub fn is_dictionary(&self, thing: ThingId) -> bool {
        self.heap[thing].lineage.first().copied() == self.program.engine_class("Dictionary")
    }

    /// A key that is absent holds null.
    fn entry(&mut self, dictionary: ThingId, key: &str) -> Cell {
        let cell = (dictionary, format!("[{key}").into());
        if !self.pass.settled.contains_key(&cell) {
            let saved = self.heap[dictionary].saved.get(key).clone();
            let first = self.read_saved(dictionary, &saved, "");
            self.settle(cell.clone(), first);
        }
        cell
    }

    pub fn keys_of(&mut self, dictionary: ThingId) -> Vec<Value> {
        let mut keys: Vec<Value> =
            self.heap[dictionary].saved.fields().iter().map(|(key, _)| Value::Text(key.clone())).collect();
        keys.extend(self.facts.keys.get(&dictionary).into_iter().flatten().cloned());
        keys.retain(|key| self.element(&Value::Thing(dictionary), key) != Value::Null);
        keys
    }

    fn key_text(&mut self, key: &Value) -> Option<String> {
        Some(match key {
            Value::Text(text) => text.to_string(),
            Value::Null => "null".to_owned(),
            Value::Thing(thing) if matches!(self.heap[*thing].identity, Identity::Statics(_)) => {
                self.heap[*thing].name.to_string()
            }
            Value::Thing(thing) => format!("{}:{}", self.heap[*thing].name, thing.index()),
            Value::Class(class) => self.program[*class].name.clone(),
            Value::Vector(arrow) if arrow.up != ZERO => return None,
            Value::Vector(arrow) => arrow.ground.constant()?.to_string(),
            other => self.exact_integer(other)?.to_string(),
        })
    }
}

fn axis_named(name: &str) -> Option<usize> {
    ["x", "y", "z"].iter().position(|axis| axis.eq_ignore_ascii_case(name))
}
