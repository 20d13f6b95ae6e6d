//! What the tables ask of `Lab`. This file has the questions about values, classes and waits, and hands on the rest.

use crate::formats::script::emit::draft::{Name, Purpose, Role};
use crate::formats::script::emit::formula::Formula;
use crate::formats::script::evaluate::calls::Given;
use crate::formats::script::evaluate::heap::{Side, ThingId};
use crate::formats::script::evaluate::reader::Reader;
use crate::formats::script::evaluate::value::{Callable, Value};
use crate::formats::script::language::gdscript;
use crate::rules::Sense;
use std::rc::Rc;

impl Reader<'_> {
    pub fn intrinsic(&mut self, name: &str, values: &[Value]) -> Value {
        // These only pass their later arguments on, so they need not be told apart case by case.
        let told_apart = match name {
            "record" | "is_same" | "is_known" => 0,
            "bind" => 1,
            "store" | "defer" | "send" | "set" => 2,
            _ => values.len(),
        };
        if let Some(position) = values.iter().take(told_apart).position(|value| matches!(value, Value::Either(..))) {
            return self.each_case(&values[position], &mut |reader, case| {
                let mut values: Vec<Value> =
                    values.iter().map(|value| value.clone().given(&reader.pass.path.assumed)).collect();
                values[position] = case.clone();
                reader.intrinsic(name, &values)
            });
        }
        if values.iter().take(told_apart).any(|value| *value == Value::Never) {
            return Value::Never;
        }
        self.look_over_arguments(name, values);
        let topics = [
            Self::of_maths,
            Self::of_values,
            Self::of_lists,
            Self::of_texts,
            Self::of_things,
            Self::of_tree,
            Self::of_space,
            Self::of_motion,
            Self::of_sensors,
            Self::of_masks,
            Self::of_rays,
            Self::of_mistakes,
        ];
        if let Some(answer) = topics.into_iter().find_map(|topic| topic(self, name, values)) {
            return answer;
        }
        let unknown = values.iter().find(|value| value.is_unknown());
        let is_move = ["go", "shift", "place", "act", "rotate"].contains(&name);
        if is_move && !matches!(values.first(), Some(Value::Inert(_))) {
            let spelt = unknown.map(|value| self.text_of(value)).unwrap_or_default();
            self.leave_out(if spelt.is_empty() { "This move" } else { &spelt });
        }
        unknown.cloned().unwrap_or(Value::Unknown("".into()))
    }

    fn of_values(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        use Value::{List, Text};
        Some(match (name, values) {
            ("inert", []) => Value::Inert("".into()),
            ("unknown", []) => Value::Unknown("".into()),
            ("route", []) => Value::Route,
            ("is_route", [value]) => {
                Value::truth(*value == Value::Route || *value == Value::Whole(Formula::Sense(Sense::RouteLength)))
            }
            ("is_known", [value]) => Value::truth(!value.is_unknown() && value.is_fixed()),
            ("is_rate", [number]) => Value::truth(number.amount().is_some_and(|amount| amount.rate().is_some())),
            ("is_negative", [number]) => {
                Value::truth(number.amount().is_some_and(|amount| amount.unsigned().is_some()))
            }
            ("as_saved", [number]) => {
                number.amount().and_then(|amount| self.saved_number(&amount)).map_or(number.clone(), Value::number)
            }
            ("is_in_frame", []) => Value::truth(self.is_in_frame()),
            ("is_same", [one, other]) => Value::truth(match (one, other) {
                (Value::Vector(one), Value::Vector(other)) => one.ground == other.ground,
                _ => one == other,
            }),
            ("each", [case, work]) => self.call_value(work, Given::of(vec![case.clone()])),
            ("make", [Value::Class(class)]) => self.construct(*class, Given::default(), 0),
            ("is_scripts_own", [Value::Thing(thing), Text(name)]) => Value::truth(
                self.field_of(&(*thing, name.clone())).is_some_and(|(class, _)| !self.program.is_engine(class)),
            ),
            ("is_scripts_own", _) => Value::truth(false),
            ("saved", [Value::Null | Value::Inert(_), ..]) => Value::Null,
            ("is_players" | "is_enemys" | "has_method", [first, ..]) if !matches!(first, Value::Thing(_)) => {
                Value::truth(false)
            }
            ("is", [value, kind]) => self.is_of_type(value, kind),
            ("record", [Value::Class(class), fields @ ..]) => {
                let fields = fields.as_chunks().0.iter().map(|[name, value]| (self.text_of(name), value.clone()));
                Value::Record(*class, Rc::new(fields.collect()))
            }
            ("method", [receiver, Text(name)]) => Value::method(receiver.clone(), name),
            ("call", [callable, List(given)]) => self.call_value(callable, Given::starting(given.to_vec())),
            ("bind", [Value::Callable(callable), List(more)]) => Value::Callable(Rc::new(Callable {
                bound: [&more[..], &callable.bound].concat(),
                ..(**callable).clone()
            })),
            ("get", [holder, Text(name)]) if self.has_member(holder, name) => self.member(holder, name),
            ("get", [_, Text(_)]) => Value::Null,
            ("set", [holder, Text(name), value]) => self.set_member(holder, name, value.clone()).unwrap_or(Value::Null),
            ("doubt", [Text(note)]) => {
                self.remark(note.to_string());
                Value::Null
            }
            ("guess", [Text(note), value]) => {
                self.guess(note.to_string());
                value.clone()
            }
            ("is_starting", []) => Value::truth(self.pass.is_starting),
            ("is_flat", []) => Value::truth(self.inputs.is_flat),
            _ => return None,
        })
    }

    fn of_lists(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        Some(match (name, values) {
            ("count", [list]) => self.length_of(list),
            ("items", [Value::Route]) | ("slice", [Value::Route, ..]) => Value::Route,
            ("items", [list]) => Value::list(self.items_of(list)),
            ("slice", [Value::List(items), from, to]) => {
                let from = self.exact_integer(from)?.clamp(0, items.len() as i64) as usize;
                let to = self.exact_integer(to)?.clamp(0, items.len() as i64) as usize;
                Value::list(items[from.min(to)..to].iter().cloned())
            }
            ("contains", [all, item]) => self.combine(item, "in", all),
            _ => return None,
        })
    }

    fn of_texts(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        use Value::Text;
        Some(match (name, values) {
            ("name_of", [Value::Member(name, _)]) => Text(name.clone()),
            ("text", [value]) if !value.is_unknown() => Text(self.text_of(value)),
            ("lower", [Text(text)]) => Value::text(&text.to_lowercase()),
            ("upper", [Text(text)]) => Value::text(&text.to_uppercase()),
            ("letters", [Text(text), from, count]) => {
                let [from, count] = [self.exact_integer(from)?, self.exact_integer(count)?].map(|at| at as usize);
                Value::text(&text.chars().skip(from).take(count).collect::<String>())
            }
            ("begins", [Text(text), Text(start)]) => Value::truth(text.starts_with(&**start)),
            ("ends", [Text(text), Text(end)]) => Value::truth(text.ends_with(&**end)),
            ("split", [Text(text), Text(by)]) if !by.is_empty() => Value::list(text.split(&**by).map(Value::text)),
            ("replace", [Text(text), Text(old), Text(new)]) if !old.is_empty() && text.len() * new.len() < 10_000 => {
                Value::text(&text.replace(&**old, new))
            }
            _ => return None,
        })
    }

    fn of_things(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        let (&Value::Thing(thing), rest) = values.split_first()? else { return None };
        self.saved_query(thing, name, rest)
            .or_else(|| self.thing_query(thing, name, rest))
            .or_else(|| self.thing_command(thing, name, rest))
    }

    /// About what a scene or a prefab holds for it.
    fn saved_query(&mut self, thing: ThingId, name: &str, values: &[Value]) -> Option<Value> {
        use Value::Text;
        Some(match (name, values) {
            ("saved", [Text(field), kind @ ..]) => {
                let saved = self.heap[thing].saved.get(field).clone();
                let kind = kind.first().map(|kind| self.text_of(kind)).unwrap_or_default();
                self.read_saved(thing, &saved, &kind)
            }
            ("saved_names", [Text(part)]) => {
                let names = self.heap[thing].saved.fields().iter().map(|(name, _)| name);
                Value::list(names.filter(|name| name.contains(&**part)).cloned().map(Text))
            }
            ("saved_numbers", [Text(field)]) => {
                let numbers = self.heap[thing].saved.get(field).numbers();
                Value::list(numbers.iter().map(|number| Value::number(*number)))
            }
            ("slider", [Text(wanted), Text(field)]) => self.saved_slider(thing, wanted, field),
            ("evaluate", [Text(code), more @ ..]) => self.evaluate_text(thing, code, more.first()),
            _ => return None,
        })
    }

    fn thing_query(&mut self, thing: ThingId, name: &str, values: &[Value]) -> Option<Value> {
        use Value::{List, Text};
        Some(match (name, values) {
            ("send", [Text(method), List(given)]) => self.send(thing, method, given.to_vec()).unwrap_or(Value::Null),
            ("has_method", [Text(method)]) => {
                let is_declared = !self.program.overloads(&self.heap[thing].lineage, method).is_empty();
                Value::truth(is_declared || self.stand_in_has(thing, method))
            }
            ("part", [key, Value::Class(class)]) => {
                let key = self.text_of(key);
                let part_name = if key.starts_with('_') { self.heap[thing].name.clone() } else { key.clone() };
                let part = self.part(thing, &key, &part_name, Some(*class));
                self.heap[part].parent = Some(thing);
                Value::Thing(part)
            }
            ("class_of", []) => Value::Class(self.heap[thing].lineage[0]),
            ("holder", []) => Value::Thing(self.heap[thing].parent.unwrap_or(thing)),
            ("is_scripted", [Text(name)]) => {
                let mut scripts = self.heap[thing].lineage.iter().filter(|class| !self.program.is_engine(**class));
                Value::truth(scripts.any(|class| self.program[*class].fields.iter().any(|field| field.name == **name)))
            }
            ("carries", []) => Value::truth(self.is_carrier(thing)),
            ("notes", [Text(start)]) => Value::list(self.notes_after(thing, start).into_iter().map(Value::text)),
            ("once", [Text(key), work]) => {
                let cell = (thing, format!("once {key}").into());
                let value = self.stored(&cell).unwrap_or_else(|| self.call_value(work, Given::default()));
                self.settle(cell, value.clone());
                value
            }
            ("is_enemys", []) => Value::truth(self.heap[thing].side == Side::Enemy),
            ("is_players", []) => Value::truth(self.heap[thing].side == Side::Player),
            ("is_stand_in", []) => Value::truth(self.heap[thing].is_stand_in),
            ("is_noted", [Text(note)]) => Value::truth(self.is_noted(thing, note)),
            ("is_waiting", []) => Value::Truth(self.has_waits(thing)),
            ("is_fresh", [Text(field)]) => match self.pass.path.known.get(&(thing, field.clone())) {
                Some(held) => Value::Truth(held.0.when(|case| *case != Value::AsStored)),
                None => Value::truth(false),
            },
            ("reread", [Text(field)]) => {
                self.pass.path.known.remove(&(thing, field.clone()));
                self.member(&Value::Thing(thing), field)
            }
            _ => return None,
        })
    }

    fn thing_command(&mut self, thing: ThingId, name: &str, values: &[Value]) -> Option<Value> {
        use Value::{List, Text};
        match (name, values) {
            ("store", [Text(field), value]) => {
                let (class, declared) = self.field_of(&(thing, field.clone()))?;
                self.write_field((thing, field.clone()), class, &declared, value.clone());
            }
            ("rename", [Text(name)]) if self.placing(thing).is_none() => self.heap[thing].name = name.clone(),
            ("rename", _) => {}
            ("defer", [Text(method), List(given)]) => {
                let call = Value::method(Value::Thing(thing), method);
                if self.pass.is_starting && self.pass.depth == 0 && self.pass.deadline.is_none() {
                    self.pass.deferred.push((call, given.to_vec()));
                } else {
                    self.call_value(&call, Given::starting(given.to_vec()));
                }
            }
            ("note", [Text(note)]) => self.note(thing, note),
            ("drive", []) => self.drive(thing),
            ("give_late_values", []) => self.give_values(thing, true),
            ("stop_waits", [which]) => self.stop_waits(thing, which),
            ("end_waits", []) => self.end_waits_for(thing),
            _ => return None,
        }
        Some(Value::Null)
    }

    /// The rest of each note on a thing that begins with `start`.
    pub(super) fn notes_after(&self, thing: ThingId, start: &str) -> Vec<&str> {
        let notes = self.facts.notes.iter().filter(|(noted, _)| *noted == thing);
        notes.filter_map(|(_, note)| note.strip_prefix(start)).collect()
    }

    /// Has the engine act for it on each tick. What the rest of the game sets going for itself is not followed.
    pub fn drive(&mut self, thing: ThingId) {
        if self.pass.deadline.is_none() && self.heap[thing].side != Side::Player && !self.facts.driven.contains(&thing)
        {
            self.facts.driven.push(thing);
        }
    }

    /// For a number that an add-on saves under a name of the designer's.
    fn saved_slider(&mut self, thing: ThingId, wanted: &str, field: &str) -> Value {
        let saved = self.heap[thing].saved.get(field).clone();
        let Some(number) = saved.number() else { return Value::Null };
        let name = self.name((thing, field.into()), |reader| Name {
            engine_name: Some(wanted.to_owned()),
            place: reader.inputs.library.place(&saved),
            ..Name::new(wanted, Role::Parameter(number), Purpose::Field)
        });
        Value::Number(Formula::Name(name))
    }

    /// An expression that a scene holds as text, with the entries of a dictionary as its locals.
    fn evaluate_text(&mut self, thing: ThingId, code: &str, locals: Option<&Value>) -> Value {
        let text = format!("func only():\n\treturn {}\n", code.replace('\n', " "));
        let classes = gdscript::lower(&text, super::tables::FILE, "").ok();
        let method = classes.and_then(|classes| classes[0].methods.first().cloned());
        let Some(method) = method else { return Value::Unknown(code.into()) };
        self.within(self.heap[thing].lineage[0], Value::Thing(thing), |reader| {
            if let Some(locals) = locals {
                for key in reader.items_of(locals) {
                    let value = reader.element(locals, &key);
                    reader.set_local(&reader.text_of(&key), value);
                }
            }
            reader.run(&method.body);
            reader.scope().locals.result.0.clone()
        })
    }
}
