//! Works out what an assignment's left side stands for. `orders` takes the engine's properties.

use super::calls::{Meaning, meaning};
use super::draft::{Deed, Role};
use super::formula::{self, Formula};
use super::reader::Reader;
use super::sensing::off_key;
use super::syntax::Expression;
use super::value::{Thing, Value, Vector, mentions};
use crate::rules::Action;

impl<'a> Reader<'a> {
    pub fn assign(&mut self, target: &'a Expression, written: &'a Expression) -> Value {
        let script = self.scope().script;
        let name = target.words();
        let is_local = self.scope().locals.contains_key(&name);
        if let Some((_, field)) = self
            .field(script, name.trim_start_matches("self."))
            .filter(|own| !is_local && self.facts.route_indices.contains(&own.0))
        {
            self.origin.lines.insert(field.line);
            // `i = i % n` only finishes a step that was taken on the line before.
            match written {
                Expression::Binary(own, "%", _) if **own == *target => self.count_line(),
                _ => self.store_route_index(written),
            }
            return Value::RouteIndex;
        }
        if let (Expression::Member(owner, part), Expression::Binary(own, "-", amount)) = (target, written)
            && **own == *target
            && mentions(part, "health hp life")
            && self.evaluate(owner) == Value::Thing(Thing::Player)
        {
            let amount = self.evaluate(amount);
            let amount = self.number_of(&amount);
            self.act(Action::Hurt, Some(amount));
            return Value::Null;
        }
        let value = self.evaluate(written);
        // A timer that the script makes has no name but its field's, and repeats unless it is told not to.
        if written.words() == "Timer.new()" {
            self.facts.timers.entry(name.clone()).or_default().is_one_shot.get_or_insert(false);
            self.put(target, Value::Thing(Thing::Node(name)), true);
            return value;
        }
        let was_looked_up =
            matches!(&value, Value::Thing(_)) && mentions(&written.words(), "find getnode getfirstnode getcomponent");
        self.put(target, value.clone(), was_looked_up);
        value
    }

    pub fn put(&mut self, target: &'a Expression, value: Value, was_looked_up: bool) {
        let (owner, name) = match target {
            Expression::Name(name) if self.scope().locals.contains_key(name) => return self.set_local(name, value),
            Expression::Name(name) => (Value::Thing(Thing::Script(self.scope().script)), name),
            Expression::Member(owner, name) if matches!(meaning(name), Some(Meaning::Flat | Meaning::Vertical)) => {
                return self.put_coordinate(owner, name, value);
            }
            Expression::Member(owner, name) if self.switch_area(owner, name, &value).is_some() => return,
            Expression::Member(owner, name) => (self.evaluate(owner), name),
            _ => return,
        };
        if let Value::Thing(Thing::Script(script)) = owner {
            let setter = format!("set_{name}");
            let has_setter =
                self.scope().method != setter && self.method(script, &setter, None).is_some_and(|own| !own.1.is_public);
            if has_setter {
                self.call_named(script, &setter, vec![value]);
                return;
            } else if let Some((_, field)) = self.field(script, name) {
                return self.store(script, field, value, was_looked_up);
            }
        }
        self.each_case(&owner, &mut |reader, owner| {
            reader.each_case(&value, &mut |reader, value| {
                if let Value::Thing(owner) = owner
                    && reader.set_property(owner, name, value).is_none()
                    && matches!(owner, Thing::Own | Thing::Agent | Thing::Script(_))
                {
                    reader.leave_out(&format!("Setting {}", target.words()));
                }
            });
        });
    }

    /// An area is off while it does not monitor, or its shape is disabled. `None` if this sets neither.
    pub fn switch_area(&mut self, owner: &'a Expression, property: &str, value: &Value) -> Option<()> {
        let (script, text) = (self.scope().script, owner.words());
        let written = self.field(script, &text).and_then(|(_, field)| field.initial.as_ref()).unwrap_or(owner);
        let path = written
            .parts()
            .into_iter()
            .find_map(|own| if let Expression::Text(own) = own { Some(own) } else { None })?;
        let area = path.rsplit('/').nth(["monitoring", "disabled"].iter().position(|own| *own == property)?)?;
        let (flag, holds) = (self.name(&off_key(area), &format!("{area}_is_off"), Role::Flag), self.truth_of(value));
        self.emit(Deed::Let(flag, if property == "disabled" { holds } else { formula::not(holds) }));
        Some(())
    }

    /// Setting x stands for setting both flat coordinates, since scripts set them alike.
    fn put_coordinate(&mut self, owner: &'a Expression, name: &str, value: Value) {
        let text = owner.words();
        if name == "y"
            && self.inputs.is_flat
            && mentions(&text, "velocity")
            && !matches!(value, Value::Coordinate(_) | Value::Number(Formula::Number(0.0)))
        {
            self.is_side_on = true;
        } else if name == "x" && !mentions(&text, "rotation scale") {
            self.each_case(&value, &mut |reader, case| match case {
                Value::Coordinate(whole) => reader.put(owner, (**whole).clone(), false),
                Value::Number(Formula::Number(0.0)) => reader.put(owner, Value::Vector(Vector::Zero), false),
                _ => reader.put(owner, Value::Unknown(text.clone()), false),
            });
        } else if mentions(&text, "velocity") && name != "y" {
            self.count_line();
        }
        self.turns |= mentions(&text, "rotation");
    }
}
