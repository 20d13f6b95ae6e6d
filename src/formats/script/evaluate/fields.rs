//! A field's first value: what the project has saved for it, or what its script says.
//!
//! A number of the enemy's becomes a slider, and a tick box a switch. One that turns out to decide how the code is
//! walked, such as a loop's count, is noted as exact, and is a plain number from the next reading on.

use super::exported::doc_and_unit;
use super::heap::{Cell, Identity, Side, ThingId};
use super::program::{ClassId, Declared};
use super::reader::Reader;
use super::value::Value;
use super::vector::{Axis, Vector};
use crate::formats::script::emit::draft::{Name, Origin, Purpose, Role};
use crate::formats::script::emit::formula::{Formula, Noted};
use crate::formats::script::emit::sums::negated;
use crate::formats::script::language::syntax::{Expression, Field, Method, all_expressions_within, bare, element_type};
use crate::formats::script::roles;
use crate::project;
use crate::rules::function::Function;
use std::rc::Rc;
use std::sync::Arc;

/// A note on a slider's name: that it counts or picks something, and so cannot slide.
const EXACT: &str = "exact";

impl Reader<'_> {
    pub fn field_of(&self, (thing, name): &Cell) -> Option<(ClassId, Rc<Field>)> {
        if let Declared::Field(class, field) = self.program.declared(&self.heap[*thing].lineage, name)? {
            Some((class, field))
        } else {
            None
        }
    }

    /// Notes each name that a thing's code assigns to. A field that nothing assigns to must be filled in by the game.
    pub fn search_for_assignments(&mut self, thing: ThingId) {
        let is_enemys = self.heap[thing].side == Side::Enemy;
        for &class in self.heap[thing].lineage.clone().iter() {
            if self.program.is_engine(class) || !self.searched.insert((class, is_enemys)) {
                continue;
            }
            for method in &self.program[class].methods {
                for expression in all_expressions_within(&method.body) {
                    if let Expression::Binary(left, "==" | "!=", right) = expression {
                        self.compared
                            .extend([left, right].into_iter().filter_map(|side| side.last_name()).map(Into::into));
                    }
                    let place = match expression {
                        Expression::Assign(place, _) => place,
                        Expression::Out(_) => expression,
                        _ => continue,
                    };
                    if let Some(name) = place.last_name() {
                        self.assigned[usize::from(!is_enemys)].entry(name.into()).or_default().push(method.clone());
                    }
                }
            }
        }
    }

    /// As the engine does on making it. One that is made in play is given them afresh.
    pub fn give_first_values(&mut self, thing: ThingId) {
        self.search_for_assignments(thing);
        self.give_values(thing, false);
    }

    pub fn give_values(&mut self, thing: ThingId, are_late: bool) {
        for &class in self.heap[thing].lineage.clone().iter().rev() {
            if self.program.is_engine(class) {
                continue;
            }
            let code = self.program[class].clone();
            for field in code.fields.iter().filter(|field| !field.is_static && field.is_late == are_late) {
                let cell = (thing, field.name.as_str().into());
                let is_blank_or_settled = field.initial.is_none() || self.pass.settled.contains_key(&cell);
                if self.pass.is_starting && !are_late && is_blank_or_settled {
                    continue;
                }
                let line = self.pass.line;
                let origin = std::mem::take(&mut self.pass.origin);
                let value = self.first_value(&cell, class, field);
                // A constructor nearly always fills a reference in, and a moment of null would only add a case.
                if value != Value::Null || self.pass.is_starting {
                    self.store(cell, value);
                }
                self.pass.line = line;
                self.pass.origin = origin;
            }
        }
    }

    fn settle_first(&mut self, cell: &Cell, class: ClassId, field: &Field) {
        let is_set = self.pass.settled.contains_key(cell) || self.pass.set_by_steps.contains(cell);
        if is_set || self.is_noted(cell.0, "made in play") && self.is_variable(cell) {
            return;
        }
        self.search_for_assignments(cell.0);
        // In case it reads itself.
        self.settle(cell.clone(), Value::Null);
        let line = self.pass.line;
        let origin = std::mem::take(&mut self.pass.origin);
        let was_starting = std::mem::replace(&mut self.pass.is_starting, true);
        let depth = std::mem::take(&mut self.pass.depth);

        let side = self.heap[cell.0].side;
        let mut value =
            if field.is_late && side == Side::Enemy { Value::Null } else { self.first_value(cell, class, field) };
        if !value.is_fixed() && side != Side::Player {
            value = Value::Unknown(cell.1.clone());
        }
        self.settle(cell.clone(), value);

        self.pass.line = line;
        self.pass.origin = origin;
        self.pass.is_starting = was_starting;
        self.pass.depth = depth;
    }

    pub fn read_field(&mut self, cell: Cell, class: ClassId, field: &Field) -> Value {
        if field.type_name == "Signal" {
            let name = format!("{}_{}", self.heap[cell.0].name, field.name);
            let signal = self.part(cell.0, &field.name, &name, self.program.engine_class("Signal"));
            self.heap[signal].parent = Some(cell.0);
            return Value::Thing(signal);
        }
        self.settle_first(&cell, class, field);
        let value = self.stored(&cell).unwrap_or(Value::Null);
        if self.program.is_engine(class) || self.is_variable(&cell) {
            return value;
        }
        let side = self.heap[cell.0].side;
        if side == Side::Player && self.pass.deadline.is_some() {
            self.pass.read_of_player.insert(cell.clone());
        }
        self.pass.origin.may_vary |= side != Side::Player && self.is_set_by_unreached_code(&cell.1, side);
        match value {
            Value::Truth(Formula::Truth(is_on))
                if !self.pass.is_starting && self.scope().side == Side::Enemy && !field.is_constant =>
            {
                self.gate(&cell, is_on)
            }
            value if side != Side::Enemy => self.outsiders_field(&cell, field, value),
            value => value,
        }
    }

    /// What only follows from a wound does not count.
    fn is_set_by_unreached_code(&self, field: &str, side: Side) -> bool {
        let Some(assigners) = self.assigned[usize::from(side != Side::Enemy)].get(field) else { return false };
        let is_reached = |method: &Arc<Method>| self.facts.called.contains(&Arc::as_ptr(method).addr());
        assigners.iter().any(|method| !is_reached(method) && !roles::follows_a_wound(&method.name))
    }

    /// A bool that nothing here changes. If the enemy is a statue, the game may well be what does.
    fn gate(&mut self, cell: &Cell, is_on: bool) -> Value {
        let name = cell.1.to_string();
        if self.inputs.approach.flipped.as_ref() != Some(&name) {
            if !self.pass.gates.contains(&name) {
                self.pass.gates.push(name);
            }
            return Value::truth(is_on);
        }
        let other_way = if is_on { "off" } else { "on" };
        if self.pass.worked_out.contains(&cell.1) {
            self.guess(format!("As the script was read, {name} never comes out {other_way}. It is taken to be so"));
        } else {
            self.guess(format!("The game is taken to have turned {name} {other_way}"));
            self.pass.draft.traits.gate = Some((name.clone(), !is_on));
        }
        let question = format!("Is {name} on while it is after the player?");
        Value::Truth(Formula::Name(self.ask(&name, Role::Switch { is_on: !is_on, is_input: true }, Some(question))))
    }

    pub fn write_field(&mut self, cell: Cell, class: ClassId, field: &Field, value: Value) {
        if field.type_name == "Signal" {
            return;
        }
        let is_fresh = self.is_noted(cell.0, "made in play") && !self.program.is_engine(class);
        if !is_fresh {
            self.settle_first(&cell, class, field);
        }
        // What is not known is a number or a bool if the field is. A vector would spoil every sum that it went into.
        let first = self.pass.settled.get(&cell).map(|held| held.0.clone());
        let value = value.mapped(&mut |case| match (case.is_unknown(), &first) {
            (true, Some(Value::Truth(_))) => Value::Truth(self.truth_of(case)),
            (true, Some(first)) if first.amount().is_some() => Value::Number(self.number_of(case)),
            (true, Some(first @ Value::Vector(_))) if self.heap[cell.0].side == Side::Enemy => {
                self.remark(format!("What {} is given here could not be worked out, and is left out", cell.1));
                self.stored(&cell).unwrap_or(first.clone())
            }
            _ => case.clone(),
        });
        let value = self.typed(value, field, class);
        let side = self.heap[cell.0].side;
        let is_engines = self.program.is_engine(class);
        let is_count = matches!(value, Value::Whole(_)) && self.pass.depth == 0 && side == Side::Enemy;
        if is_count && self.pass.is_in_fixed_step && !is_engines {
            self.note(self.body, "counts fixed steps");
        }
        if matches!(value, Value::Truth(_)) && self.pass.depth == 0 && !self.pass.is_starting {
            self.pass.worked_out.push(cell.1.clone());
        }
        if side == Side::Enemy || is_engines && side != Side::Player || !self.harms(&cell, &value) {
            self.store(cell, value);
        }
    }

    /// A number that is given to an enum is its member.
    fn typed(&mut self, value: Value, field: &Field, class: ClassId) -> Value {
        let is_whole = value.cases().iter().any(|case| matches!(case, Value::Integer(_) | Value::Whole(_)));
        let is_enum = is_whole
            && field.type_name.starts_with(char::is_uppercase)
            && self.program.enum_named(bare(&field.type_name), class).is_some();
        if is_enum {
            self.within(class, Value::Null, |reader| reader.cast(value, &field.type_name))
        } else {
            self.converted(value, &field.type_name)
        }
    }

    pub fn default_of(&mut self, type_name: &str, class: ClassId) -> Value {
        match bare(type_name) {
            _ if type_name.ends_with('?') => Value::Null,
            _ if element_type(type_name).is_some() && self.inputs.is_godot => Value::list([]),
            _ if type_name.ends_with(']') => Value::Null,
            "float" | "double" => Value::number(0.0),
            "int" | "long" | "uint" | "short" | "byte" | "LayerMask" => Value::Integer(0),
            "bool" => Value::truth(false),
            "String" | "StringName" | "NodePath" => Value::text(""),
            "Vector2" | "Vector2i" | "Vector2Int" => Value::arrow(Vector::default(), true),
            "Vector3" | "Vector3i" | "Vector3Int" => Value::arrow(Vector::default(), self.inputs.is_flat),
            "Quaternion" | "Basis" => Value::Rotation(Vector::of(Axis::East)),
            "Dictionary" if self.inputs.is_godot => self.new_dictionary(0),
            "" => Value::Null,
            name => match self.program.enum_named(name, class) {
                Some(enumeration) => {
                    let members = self.enum_members(enumeration);
                    members.into_iter().find(|member| member.integer() == Some(0)).unwrap_or(Value::Integer(0))
                }
                None => self
                    .program
                    .engine_class(name)
                    .filter(|class| self.program[*class].is_struct)
                    .map_or(Value::Null, |class| Value::Record(class, Rc::default())),
            },
        }
    }

    /// An engine ignores what is left over for a field that it no longer shows.
    fn saved_for(&self, thing: ThingId, class: ClassId, field: &Field) -> Option<project::Value> {
        let is_saved =
            field.is_shown || self.program.is_engine(class) && (self.inputs.is_godot || !field.saved_as.is_empty());
        if !is_saved {
            return None;
        }
        let is_its_name = |key: &str| field.name == key || field.saved_as.iter().any(|name| name == key);
        // An override that is newer or older than its prefab leaves the field under two names, and it comes last.
        let (_, value) = self.heap[thing].saved.fields().iter().rfind(|(key, _)| is_its_name(key))?;
        Some(value.clone())
    }

    fn first_value(&mut self, cell: &Cell, class: ClassId, field: &Field) -> Value {
        if self.go_to_line(field.line) {
            self.pass.origin = Origin { lines: [field.line].into(), ..Origin::default() };
        }
        let this = if field.is_static { Value::Class(class) } else { Value::Thing(cell.0) };
        let saved = if field.is_late { None } else { self.saved_for(cell.0, class, field) };
        let saved = saved.as_ref();
        let value = self.within(class, this, |reader| {
            let value = reader.saved_or_written(cell.0, class, field, saved);
            reader.filled_in(cell, class, field, value, saved.is_some())
        });
        if field.type_name == "LayerMask" {
            if !self.program.is_engine(class) {
                self.pass.masks.push((field.line, field.name.clone()));
            }
            return value;
        }
        if !self.can_be_tuned(cell, class, field, &value, saved.is_some()) {
            return value;
        }
        self.as_slider(cell, class, field, &value, saved).unwrap_or(value)
    }

    fn saved_or_written(
        &mut self,
        thing: ThingId,
        class: ClassId,
        field: &Field,
        saved: Option<&project::Value>,
    ) -> Value {
        let written = match &field.initial {
            Some(initial) => self.evaluate(initial),
            None => self.default_of(&field.type_name, class),
        };
        let type_name = if field.type_name.is_empty() { type_like(&written) } else { &field.type_name };
        let value = saved.map_or(written.clone(), |saved| self.read_saved(thing, saved, type_name));
        // Two settings of one class are told apart by the fields that hold them.
        if let Value::Thing(record) = value
            && matches!(self.heap[record].identity, Identity::Record(_))
            && !self.program.is_engine(class)
        {
            self.heap[record].name = field.name.as_str().into();
        }
        // GDScript saves an enum that has no type written as its number.
        match (&field.initial, &written) {
            (Some(Expression::Member(enumeration, _)), Value::Member(..)) => self.cast(value, &enumeration.words()),
            _ => self.typed(value, field, class),
        }
    }

    fn can_be_tuned(&self, cell: &Cell, class: ClassId, field: &Field, value: &Value, is_saved: bool) -> bool {
        let thing = &self.heap[cell.0];
        let is_engines = self.program.is_engine(class);
        let is_enemys_or_asset = thing.side == Side::Enemy || matches!(thing.identity, Identity::Asset(..));
        let is_nonzero = value.amount().is_some_and(|amount| amount.constant() != Some(0.0));
        let is_offered = field.is_shown || !is_engines && !self.is_route_index(cell) && is_nonzero;
        let is_literal =
            |initial: &Expression| initial.literal_number().is_some() || matches!(initial, Expression::Truth(_));
        let is_written_out = is_engines || field.initial.as_ref().is_none_or(is_literal);
        is_enemys_or_asset && is_offered && (is_written_out || is_saved)
    }

    /// The slider or switch that stands for a first value. `None` where the value itself has to stay.
    fn as_slider(
        &mut self,
        cell: &Cell,
        class: ClassId,
        field: &Field,
        value: &Value,
        saved: Option<&project::Value>,
    ) -> Option<Value> {
        let can_switch = !self.inputs.approach.is_lean && !self.is_variable(cell) && !self.program.is_engine(class);
        let (role, wrap): (Role, fn(Formula) -> Value) = match *value {
            Value::Number(Formula::Number(number)) => (Role::Parameter(number), Value::Number),
            Value::Integer(number) => (Role::Parameter(number as f32), Value::Whole),
            Value::Truth(Formula::Truth(is_on)) if can_switch => {
                (Role::Switch { is_on, is_input: false }, Value::Truth)
            }
            _ => return None,
        };
        let is_whole = matches!(value, Value::Integer(_));
        let name = self.name(cell.clone(), |reader| reader.declare_slider(cell.0, class, field, role, saved, is_whole));
        if self.is_noted(self.main, &format!("{EXACT} {name}")) {
            return None;
        }
        let slider = Formula::Name(name);
        // A bare name is taken to be above 0, and a minus sign has to show for a way to be told from its opposite.
        Some(wrap(match value.amount() {
            Some(amount) if amount.is_positive() => slider,
            Some(_) if self.export.is_none() && field.range.is_none_or(|(_, high)| high <= 0.0) => {
                negated(Formula::Call(Function::Abs, vec![slider]))
            }
            Some(_) => Formula::Noted(Rc::new(Noted { plain: slider, note: Box::new(()) })),
            None => slider,
        }))
    }

    fn declare_slider(
        &self,
        holder: ThingId,
        class: ClassId,
        field: &Field,
        role: Role,
        saved: Option<&project::Value>,
        is_whole: bool,
    ) -> Name {
        let thing = &self.heap[holder];
        let is_engines = self.program.is_engine(class);
        let is_agent = self.is_agent(holder);
        let wanted =
            if !is_engines || is_agent { field.name.clone() } else { format!("{}_{}", thing.name, field.name) };
        let is_record = matches!(thing.identity, Identity::Record(_));
        let component = match thing.lineage.first() {
            Some(&agent) if is_agent && thing.is_component => self.program[agent].name.as_str(),
            Some(&script) if !is_engines && !is_record => self.program[script].name.as_str(),
            _ => thing.name.as_str(),
        };
        let (doc, unit) = doc_and_unit(&field.tooltip, self.export.is_some());
        Name {
            engine_name: Some(format!("{component}.{}", field.name)),
            range: field.range,
            doc,
            unit,
            is_unset: field.initial.is_none() && thing.saved.is_nothing() && matches!(role, Role::Parameter(_)),
            line: if is_engines { None } else { Some(field.line) },
            home: self.home_of(holder, field, saved, is_engines, is_whole),
            place: saved.and_then(|saved| self.inputs.library.place(saved)),
            ..Name::new(&wanted, role, Purpose::Field)
        }
    }

    /// What a formula of sliders comes to with the values that are saved.
    pub fn as_saved(&self, formula: &Formula) -> Option<Formula> {
        use crate::formats::script::emit::sums::{apply, arithmetic, compare};
        if !formula.is_fixed() {
            return None;
        }
        Some(match formula {
            Formula::Name(name) => match self.names[*name].role {
                Role::Parameter(value) => Formula::Number(value),
                Role::Switch { is_on, .. } => Formula::Truth(is_on),
                _ => return None,
            },
            _ => match formula.with_parts(&mut |part| self.as_saved(part).unwrap_or(part.clone())) {
                Formula::Binary(left, operator @ ("+" | "-" | "*" | "/"), right) => arithmetic(*left, operator, *right),
                Formula::Binary(left, operator, right) if !["and", "or"].contains(&operator) => {
                    compare(*left, operator, *right)
                }
                Formula::Call(function, arguments) if function.is_arithmetic() => apply(function, arguments),
                Formula::Cosine(angle) => apply(Function::Cos, vec![*angle]),
                Formula::Squared(side) => arithmetic((*side).clone(), "*", *side),
                other => other,
            },
        })
    }

    pub fn saved_number(&self, formula: &Formula) -> Option<f32> {
        self.as_saved(formula)?.constant()
    }

    /// As [`Self::as_saved`]. They are then sliders no longer, since they decide how the code is walked.
    pub fn exactly(&mut self, formula: &Formula) -> Option<Formula> {
        let value = self.as_saved(formula)?;
        for name in formula.names() {
            self.note(self.main, &format!("{EXACT} {name}"));
        }
        Some(value)
    }

    pub fn exact_integer(&mut self, value: &Value) -> Option<i64> {
        value.integer().or_else(|| Value::Whole(self.exactly(&value.amount()?)?).integer())
    }
}

/// The type of a GDScript field that has none written, from what it starts as.
fn type_like(value: &Value) -> &'static str {
    match value {
        Value::Truth(_) => "bool",
        Value::Integer(_) | Value::Member(..) => "int",
        Value::Number(_) => "float",
        Value::Text(_) => "String",
        _ => "",
    }
}
