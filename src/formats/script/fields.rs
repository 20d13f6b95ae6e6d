//! A script's fields: which are sliders, which are variables, and which stand for the player, the agent or the route.

use super::draft::{Deed, Role};
use super::formula::{self, Formula, HERE, NameId};
use super::reader::{Inputs, Reader, Scope};
use super::scene::{Held, Holder, Saved};
use super::syntax::{Expression, Field};
use super::value::{Origin, Thing, Value, Vector, has_word, is_mask, mentions};
use super::{calls, exported};
use crate::rules::{Action, Order, Target};
use crate::support::words::shorten;

const NUMBER_TYPES: [&str; 6] = ["float", "int", "double", "long", "uint", "short"];

/// A constant is a slider if its name says that it is an amount.
const AMOUNTS: &str = "speed range dist radius reach time delay cooldown duration interval angle fov damage";

fn is_list_type(name: &str) -> bool {
    name.ends_with(']') || ["List<", "HashSet<", "Array", "Packed"].iter().any(|start| name.starts_with(start))
}

pub fn is_list(field: &Field) -> bool {
    is_list_type(&field.type_name)
}

/// What a variable that holds one of a few things comes to.
pub fn any_of(name: NameId, mut options: Vec<Value>) -> Value {
    let rest = match options.first() {
        Some(Value::Vector(_)) => Value::Vector(Vector::Zero),
        _ if options.iter().all(|own| matches!(own, Value::Word(_))) => options.pop().unwrap_or(Value::Null),
        _ => Value::Null,
    };
    let cases = options.into_iter().enumerate().rev();
    cases.fold(rest, |rest, (position, own)| Value::Either(Formula::Holds(name, position), Box::new([own, rest])))
}

impl<'a> Reader<'a> {
    /// With its key, which is the same for every class of one script.
    pub fn field(&self, script: usize, name: &str) -> Option<(String, &'a Field)> {
        let classes = self.inputs.classes;
        let field = self.lineage(script).flat_map(|class| &classes[class].fields).find(|field| field.name == name)?;
        Some((format!("{script}.{name}"), field))
    }

    /// What a type, a tag or a node's name stands for.
    pub fn thing_named(&mut self, name: &str, type_name: &str) -> Thing {
        let both = format!("{name} {type_name}");
        let last = &self.inputs.scene.key(name);
        let kind = self
            .inputs
            .scene
            .nodes
            .get(last)
            .filter(|_| !last.is_empty())
            .map_or(format!("{last} {type_name}"), |node| node.kind.clone());
        let is_list = is_list_type(type_name);
        let script = self.inputs.classes.iter().position(|class| !class.name.is_empty() && class.name == type_name);
        match () {
            () if self.inputs.player == Some(name) => Thing::Player,
            () if mentions(&kind, "navmeshagent navigationagent navagent aipath") => Thing::Agent,
            () if mentions(&kind, "timer area raycast hitbox hurtbox") && self.inputs.is_godot => {
                Thing::Node(last.to_owned())
            }
            () if is_list
                && (mentions(type_name, "transform gameobject vector marker node") || mentions(name, calls::ROUTE))
                && !mentions(name, "enem player target") =>
            {
                Thing::Route
            }
            () if calls::is_for_show(&both) || is_mask(&both) || mentions(&both, "prefab") => Thing::Other(both),
            () if mentions(&both, calls::PLAYER) => Thing::Player,
            () if let Some(script) = script => {
                self.facts
                    .components
                    .extend((!self.lineage(self.inputs.main).any(|own| own == script)).then_some(script));
                Thing::Script(script)
            }
            () if mentions(type_name, "rigidbody charactercontroller") => Thing::Own,
            () => Thing::Other(both),
        }
    }

    fn saved(&self, script: usize, field: &Field) -> Option<&'a Saved> {
        self.inputs.scene.field(&self.inputs.classes[script].name, &field.name)
    }

    /// The class that stands for the settings which a field holds.
    fn settings_in(&mut self, script: usize, field: &Field) -> Option<usize> {
        let Inputs { classes, scene, .. } = self.inputs;
        let is_it = |holder: &&Holder| holder.class == classes[script].name && holder.field == field.name;
        let alias = &scene.holders.iter().find(is_it)?.alias;
        let held = classes.iter().position(|class| class.name == *alias)?;
        self.facts.components.insert(held);
        Some(held)
    }

    /// What it holds before any code has run.
    fn initial(&mut self, script: usize, field: &'a Field) -> Value {
        let saved = self.saved(script, field).map(|saved| &saved.value);
        let written = match field.initial.as_ref().filter(|_| self.spend_work() && self.scopes.len() < 24) {
            Some(expression) => {
                self.scopes.push(Scope { script, class: script, ..Default::default() });
                let value = self.evaluate(expression);
                self.scopes.pop();
                value
            }
            None => Value::Null,
        };
        let mut enums = self.inputs.classes.iter().flat_map(|class| &class.enums);
        let of_type =
            enums.find(|known| !known.name.is_empty() && field.type_name.rsplit('.').next() == Some(&known.name));
        let saved_number = self.saved(script, field).and_then(Saved::number);
        let type_name = field.type_name.as_str();
        match (written, saved_number) {
            (written, number)
                if let Some(of_type) = of_type.filter(|_| number.is_some() || !matches!(written, Value::Word(_))) =>
            {
                let number =
                    number.unwrap_or(if let Value::Number(Formula::Number(own)) = written { own } else { 0.0 });
                let member = of_type.member(number);
                if member.is_none() && saved.is_some() {
                    self.remark(format!("{} is saved as {number}, which is none of {}", field.name, of_type.name));
                }
                Value::Word(member.unwrap_or_default().to_owned())
            }
            _ if let Some(Held::Text(text)) = saved => Value::Word(text.clone()),
            _ if let Some(held) = self.settings_in(script, field) => Value::Thing(Thing::Script(held)),
            _ if is_list(field) && self.facts.variables.contains_key(&format!("{script}.{}", field.name)) => {
                Value::Null
            }
            _ if let Some(Held::Node(node)) = saved
                && let thing @ (Thing::Node(_) | Thing::Agent) = self.thing_named(node, type_name) =>
            {
                Value::Thing(thing)
            }
            (written, Some(number)) if type_name == "bool" || matches!(written, Value::Truth(_)) => {
                Value::truth(number != 0.0)
            }
            (_, Some(number)) => Value::number(number),
            (Value::Null, _) if type_name == "bool" => Value::truth(false),
            (Value::Null, _) if NUMBER_TYPES.contains(&type_name) => Value::number(0.0),
            (Value::Null, _) if type_name.starts_with("Vector") && !type_name.ends_with(']') => {
                Value::Vector(Vector::Zero)
            }
            (Value::Null, _) if type_name.eq_ignore_ascii_case("string") => Value::Word(String::new()),
            (written @ (Value::Null | Value::Unknown(_) | Value::Thing(Thing::Other(_))), _) => {
                let is_set_outside = field.is_shown || written != Value::Null;
                match self.thing_named(&field.name, type_name) {
                    Thing::Other(_)
                        if is_set_outside
                            && mentions(&field.name, calls::QUARRY)
                            && !calls::is_for_show(&field.name)
                            && !is_mask(&field.name)
                            && !mentions(&field.name, "prefab point") =>
                    {
                        Value::Thing(Thing::Player)
                    }
                    Thing::Other(_) if matches!(written, Value::Unknown(_)) && field.type_name.is_empty() => written,
                    Thing::Other(_) | Thing::Player
                        if !is_set_outside
                            && self.facts.variables.contains_key(&format!("{script}.{}", field.name)) =>
                    {
                        Value::Null
                    }
                    thing => Value::Thing(thing),
                }
            }
            (written, _) => written,
        }
    }

    /// Gives every variable its first value.
    pub fn start_variables(&mut self, script: usize) {
        for field in self.lineage(script).flat_map(|class| &self.inputs.classes[class].fields) {
            let key = format!("{script}.{}", field.name);
            if self.facts.variables.contains_key(&key) && !self.facts.route_indices.contains(&key) {
                (self.line, self.origin) = (field.line, Origin { lines: [field.line].into(), ..Origin::default() });
                let value = self.starting_value(script, field);
                if ![Value::number(0.0), Value::truth(false), Value::Null, Value::Vector(Vector::Zero)].contains(&value)
                {
                    self.store(script, field, value.clone(), false);
                }
                self.known.insert(key, (value, self.origin.clone()));
            }
        }
    }

    /// A slider, for a field that a designer could tune.
    fn starting_value(&mut self, script: usize, field: &'a Field) -> Value {
        let is_variable = self.facts.variables.contains_key(&format!("{script}.{}", field.name));
        let (value, key) = (self.initial(script, field), format!("{script}.{}=", field.name));
        let role = match &value {
            _ if field.is_constant && !mentions(&field.name, AMOUNTS) || is_variable && !field.is_shown => {
                return value;
            }
            Value::Number(Formula::Number(number)) if field.is_shown && !is_variable || *number != 0.0 => {
                Role::Parameter(*number)
            }
            Value::Truth(Formula::Truth(is_on)) if field.is_shown && !is_variable => {
                Role::Switch { is_on: *is_on, is_input: false }
            }
            _ => return value,
        };
        let wanted = if is_variable { format!("starting_{}", field.name) } else { field.name.clone() };
        let name = self.name(&key, &wanted, role);
        let place = self.saved(script, field).and_then(|saved| saved.place.clone());
        let (scene, class) = (self.inputs.scene, &self.inputs.classes[script].name);
        let is_filled = script == self.inputs.main && scene.has_script
            || scene.fields.keys().any(|key| key.0 == *class)
            || scene.holders.iter().any(|holder| holder.alias == *class);
        let second = scene.holders.iter().find(|holder| holder.alias == *class && holder.held != *class);
        let engine_name = second.map_or(field.name.clone(), |holder| format!("{}.{}", holder.field, field.name));
        let declared = &mut self.draft.names[name];
        declared.wanted = if second.is_some() { engine_name.clone() } else { wanted };
        declared.place = place;
        (declared.engine_name, declared.range, declared.line) = (Some(engine_name), field.range, Some(field.line));
        (declared.doc, declared.unit) = exported::doc_and_unit(&field.tooltip, self.inputs.export.is_some());
        declared.is_unset = field.initial.is_none() && !is_filled && matches!(value, Value::Number(_));
        if matches!(value, Value::Truth(_)) {
            Value::Truth(Formula::Name(name))
        } else {
            Value::Number(Formula::Name(name))
        }
    }

    /// For a field that nothing changes.
    pub fn slider_for(&mut self, field: &'a Field) -> Option<Formula> {
        match self.starting_value(self.inputs.main, field) {
            Value::Number(slider @ Formula::Name(_)) => Some(slider),
            _ => None,
        }
    }

    pub fn load(&mut self, script: usize, key: &str, field: &'a Field) -> Value {
        self.origin.lines.insert(field.line);
        if self.facts.route_indices.contains(key) {
            return Value::RouteIndex;
        } else if let Some((value, origin)) = self.known.get(key).or(self.settled.get(key)).cloned() {
            self.origin.add(&origin);
            return value;
        }
        let Some(role) = self.facts.variables.get(key).cloned() else {
            let value = self.starting_value(script, field);
            // Something that was not read may set it.
            let may_vary = matches!(value, Value::Truth(Formula::Truth(_)) | Value::Word(_))
                && !field.is_constant
                && !field.is_shown;
            self.origin.may_vary |= may_vary;
            self.settled.insert(key.to_owned(), (value.clone(), Origin { may_vary, ..Origin::default() }));
            return value;
        };
        let name = self.name(key, &field.name, role.clone());
        match role {
            Role::Flag => Value::Truth(Formula::Name(name)),
            Role::Point => Value::Point(Formula::Name(name)),
            Role::Choice(options) if is_list(field) && options == [Value::Thing(Thing::Player)] => {
                Value::Found(Formula::Holds(name, 0), Box::new(Value::Thing(Thing::Player)))
            }
            Role::Choice(options) => any_of(name, options),
            _ => Value::Number(Formula::Name(name)),
        }
    }

    /// `was_looked_up` is for an object that a call has just found, as it would at the start.
    pub fn store(&mut self, script: usize, field: &'a Field, value: Value, was_looked_up: bool) {
        let key = format!("{script}.{}", field.name);
        self.origin.lines.insert(field.line);
        let value = match value {
            Value::Unknown(_) if field.type_name == "bool" || self.facts.variables.get(&key) == Some(&Role::Flag) => {
                Value::Truth(self.truth_of(&value))
            }
            Value::Unknown(_) | Value::Thing(Thing::Other(_))
                if self.is_starting && !NUMBER_TYPES.contains(&field.type_name.as_str()) =>
            {
                match self.thing_named(&field.name, &field.type_name) {
                    Thing::Other(_)
                        if mentions(&field.name, calls::QUARRY) && !field.type_name.starts_with("Vector") =>
                    {
                        Value::Thing(Thing::Player)
                    }
                    Thing::Other(_) => value,
                    thing => Value::Thing(thing),
                }
            }
            Value::Found(test, _) if field.type_name == "bool" => Value::Truth(test),
            Value::Found(test, element) if is_list(field) => Value::either(test, *element, Value::Null),
            Value::Thing(Thing::Waypoint) if field.type_name.starts_with("Vector") => {
                Value::Point(Formula::Place(Target::Waypoint))
            }
            // A direction that is worked out on every tick is as good as up to date. Any other stays as it was.
            Value::Vector(own) if self.is_now_and_then() || matches!(own, Vector::Random(_) | Vector::Anywhere(_)) => {
                Value::Vector(self.frozen(&key, &field.name, &own).unwrap_or(own))
            }
            value => value,
        };
        let is_fixed = |formula: &&Formula| {
            formula.parts().iter().all(|own| match own {
                Formula::Name(name) => matches!(self.draft.names[*name].role, Role::Parameter(_) | Role::Switch { .. }),
                Formula::Call(function, _) => !function.is_random(),
                own => !matches!(own, Formula::Sense(_) | Formula::Place(_) | Formula::Holds(..) | Formula::Now),
            })
        };
        let lasting = match &value {
            Value::Point(at) if *at == HERE && self.is_starting => Some(Value::Point(Formula::Place(Target::Home))),
            Value::Thing(thing) if self.is_starting && *thing != Thing::Waypoint || was_looked_up => {
                Some(value.clone())
            }
            _ => (self.is_starting && self.depth == 0 && value.formulas().iter().all(is_fixed)).then(|| value.clone()),
        };
        if let Some(lasting) = lasting.filter(|_| !self.facts.variables.contains_key(&key)) {
            self.settled.insert(key, (lasting, self.origin.clone()));
            return;
        }
        self.each_case(&value, &mut |reader, case| reader.store_case(&key, field, case));
        // What reads only senses stands for the rest of the tick.
        let stands = |formula: &&Formula| {
            formula.names().all(|name| matches!(self.draft.names[name].role, Role::Parameter(_) | Role::Switch { .. }))
                && !formula.is_random()
                && !formula.parts().iter().any(|own| matches!(own, Formula::Now | Formula::Place(Target::Waypoint)))
        };
        let is_plain = !matches!(value, Value::Unknown(_))
            && !is_list(field)
            && !matches!(value, Value::Either(..) if self.facts.variables.get(&key) == Some(&Role::Number));
        if is_plain && (value.formulas().iter().all(stands) || matches!(value, Value::Vector(_))) {
            self.known.insert(key, (value, self.origin.clone()));
        } else {
            self.known.remove(&key);
        }
    }

    /// Whether the statement under way is one that the engine does not come to on every tick.
    fn is_now_and_then(&mut self) -> bool {
        self.scopes.get(1).is_none_or(|outermost| !has_word(&outermost.method, "update process stay"))
            || self.can_wait()
    }

    fn store_case(&mut self, key: &str, field: &Field, value: &Value) {
        let origin = self.origin.clone();
        if let Value::Vector(own @ Vector::Between(_, to, _)) = value
            && self.depth > 0
            && self.far_along(own).as_ref() != Some(to)
        {
            self.guess(format!(
                "{} is a direction kept from an earlier tick, and is taken to be up to date",
                field.name
            ));
        }
        let known = self.facts.variables.get(key).cloned();
        let mut role = match (value, known) {
            (Value::Point(_), Some(Role::Choice(options))) if options.is_empty() => Role::Point,
            (_, Some(role)) => role,
            (Value::Truth(_), _) => Role::Flag,
            (Value::Number(_) | Value::Height | Value::Coordinate(_), _) => Role::Number,
            (Value::Unknown(_), _) if !field.type_name.starts_with("Vector") => Role::Number,
            (Value::Point(_) | Value::Unknown(_), _) => Role::Point,
            _ => Role::Choice(Vec::new()),
        };
        let name = self.name(key, &field.name, role.clone());
        let deed = match &mut role {
            Role::Flag => Deed::Let(name, self.truth_of(value)),
            Role::Point if *value == Value::Vector(Vector::Zero) => Deed::Let(name, Formula::Place(Target::Home)),
            Role::Point => Deed::Let(name, self.point_of(value)),
            Role::Choice(_) if matches!(value, Value::Null | Value::Vector(Vector::Zero)) => Deed::Hold(name, None),
            Role::Choice(options) => {
                // Names are numbered afresh in each reading, so a value that holds one is known by its shape alone.
                let position = options.iter().position(|own| own == value || matches!((own, value), (Value::Vector(a), Value::Vector(b)) if std::mem::discriminant(a) == std::mem::discriminant(b) && own.formulas().iter().take(2).eq(value.formulas().iter().take(2))));
                options.extend((position.is_none() && options.len() < 64).then(|| value.clone()));
                Deed::Hold(name, Some(position.unwrap_or(options.len() - 1)))
            }
            _ if *value == Value::Height => Deed::Let(name, Formula::Number(0.0)),
            _ => {
                let number = self.number_of(value);
                self.draft
                    .stamps
                    .extend(number.parts().contains(&&Formula::Now).then_some(name).filter(|_| is_moment(&number)));
                Deed::Let(name, number)
            }
        };
        self.emit(deed);
        if matches!(value, Value::Vector(_)) {
            self.origin = origin;
        }
        self.draft.names[name].role = role.clone();
        self.facts.variables.insert(key.to_owned(), role);
    }

    /// Moving an index on takes the next waypoint. How it does so tells the order of the route.
    pub fn store_route_index(&mut self, value: &Expression) {
        let text = value.words();
        match value {
            Expression::Number(_) if self.is_starting => return,
            Expression::Number(0.0) => return self.act(Action::FirstWaypoint, None),
            // It goes back to a place in the route that it had put by, and the lab's own has not moved since.
            Expression::Name(_) if has_word(&text, "saved last previous old") => return self.count_line(),
            _ if mentions(&text, "rand") => self.draft.order = Order::Random,
            Expression::Binary(_, "-", _) => self.draft.order = Order::PingPong,
            Expression::Binary(_, "+", step) if !matches!(**step, Expression::Number(_)) => {
                self.draft.order = Order::PingPong
            }
            _ if text.contains('+') || matches!(value, Expression::Choice(_)) => {}
            _ if mentions(&text, "near close") => return self.act(Action::NearestWaypoint, None),
            _ => self.guess(format!("{} is taken for the next waypoint", shorten(&text))),
        }
        self.act(Action::NextWaypoint, None);
    }

    pub fn point_of(&mut self, value: &Value) -> Formula {
        match value {
            Value::Point(point) => point.clone(),
            Value::Thing(Thing::Player) => formula::PLAYER,
            Value::Thing(Thing::Waypoint) => Formula::Place(Target::Waypoint),
            Value::Thing(Thing::Own | Thing::Agent | Thing::Script(_) | Thing::Node(_)) | Value::Null => HERE,
            Value::Either(..) => {
                let name = self.name(&format!("={:?}@", self.line), "chosen_point", Role::Point);
                self.each_case(value, &mut |reader, case| {
                    let point = reader.point_of(case);
                    reader.emit(Deed::Let(name, point));
                });
                Formula::Name(name)
            }
            other => {
                let text = match other {
                    Value::Unknown(text) | Value::Thing(Thing::Other(text)) => {
                        shorten(text.split(' ').next().unwrap_or_default())
                    }
                    _ => "this point".to_owned(),
                };
                // An eye, a muzzle or a hand is a part of the enemy.
                let is_part = mentions(&text, "eye head attack fire muzzle shoot sensor check origin cast");
                let is_place = is_part || mentions(&text, calls::ROUTE) || mentions(&text, "home start spawn base");
                if matches!(other, Value::Thing(_)) && !is_place && !self.draft.strangers.contains(&text) {
                    self.draft.strangers.push(text.clone());
                }
                self.guess(format!(
                    "{text} could not be placed, and is taken for where the enemy {}",
                    if is_part { "stands" } else { "started" }
                ));
                if is_part { HERE } else { Formula::Place(Target::Home) }
            }
        }
    }
}

/// Whether a formula with the clock in it is a moment, and not a length of time.
fn is_moment(number: &Formula) -> bool {
    match number {
        Formula::Binary(left, "+", right) => is_moment(left) || is_moment(right),
        Formula::Binary(left, "-", right) => is_moment(left) && matches!(**right, Formula::Number(_)),
        own => *own == Formula::Now,
    }
}
