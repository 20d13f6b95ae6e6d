//! Expressions to values.

use super::calls::{self, Meaning, meaning};
use super::fields;
use super::formula::{self, Formula};
use super::reader::Reader;
use super::syntax::{Expression, Field};
use super::value::{Thing, Value, has_word, mentions};
use crate::rules::function::Function;
use crate::rules::{Action, Target};

/// A formula with more parts than this is of no use in a preset.
const MOST_PARTS: usize = 250;

/// A sense keeps the reading that the tick began with, so the distance to a waypoint taken since has to be asked for.
fn measured_afresh(number: Formula) -> Formula {
    match number {
        Formula::Sense(sense) if sense.shape().is_distance_to(Target::Waypoint) => {
            Formula::Call(Function::DistanceTo, vec![Formula::Place(Target::Waypoint)])
        }
        Formula::Squared(inner) => Formula::Squared(Box::new(measured_afresh(*inner))),
        other => other,
    }
}

impl<'a> Reader<'a> {
    pub fn evaluate(&mut self, expression: &'a Expression) -> Value {
        if !self.spend_work() {
            return Value::Null;
        }
        let value = match expression {
            _ if let Some(value) = self.exported(expression) => value,
            Expression::Number(value) => Value::number(*value),
            Expression::Truth(truth) => Value::truth(*truth),
            Expression::Text(text) => Value::Word(text.clone()),
            Expression::Null | Expression::Out(_) => Value::Null,
            Expression::Name(name) => self.named(name),
            Expression::Member(owner, name) => self.member(owner, name, None).1,
            Expression::Call(function, arguments) => match &**function {
                Expression::Member(owner, name) => self.member(owner, name, Some(arguments)).1,
                Expression::Name(name) => self.bare_call(name, arguments),
                _ => Value::Unknown(String::new()),
            },
            Expression::Index(list, index) => self.element(list, index),
            Expression::Not(inner) => Value::Truth(formula::not(self.test(inner))),
            Expression::Binary(left, operator @ ("&&" | "||"), right) => {
                // The right side may call something, and only does if the left has not settled it.
                let (first, is_and) = (self.test(left), *operator == "&&");
                self.branch(first, &mut |reader, holds| {
                    Value::Truth(if holds == is_and { reader.test(right) } else { Formula::Truth(holds) })
                })
            }
            Expression::Binary(left, "is", right) => {
                let owner = self.evaluate(left);
                self.builtin(Meaning::HasTag, &[owner, Value::Word(right.words())], &[])
            }
            Expression::Binary(left, operator, right) => {
                let (left, right) = (self.evaluate(left), self.evaluate(right));
                self.combine(left, operator, right)
            }
            Expression::Choice(parts) => {
                let test = self.test(&parts[0]);
                self.branch(test, &mut |reader, holds| reader.evaluate(&parts[2 - usize::from(holds)]))
            }
            Expression::Assign(target, value) => self.assign(target, value),
            Expression::Lambda(body) => Value::Lambda(body.clone()),
            Expression::Wait(_) | Expression::Unread(_) => Value::Unknown(String::new()),
        };
        match value {
            Value::Unknown(text) if text.is_empty() => Value::Unknown(expression.words()),
            value if value.formulas().iter().map(|own| own.parts().len()).sum::<usize>() > MOST_PARTS => {
                Value::Unknown(expression.words())
            }
            Value::Number(own) if self.has_moved_on && !matches!(expression, Expression::Name(_)) => {
                Value::Number(measured_afresh(own))
            }
            value => {
                self.note_spelling(expression, &value);
                value
            }
        }
    }

    /// Keeps how the script says a simple thing, if that would mean the same on any of its lines.
    fn note_spelling(&mut self, expression: &Expression, value: &Value) {
        let is_call = matches!(expression, Expression::Call(function, given) if given.is_empty() && matches!(**function, Expression::Name(_)));
        let formula = match value {
            Value::Number(own @ Formula::Sense(_)) | Value::Truth(own @ Formula::Sense(_))
                if !matches!(expression, Expression::Name(_)) =>
            {
                Some(own)
            }
            Value::Number(own @ Formula::Name(_)) | Value::Truth(own @ (Formula::Name(_) | Formula::Holds(..))) => {
                Some(own)
            }
            Value::Point(own @ Formula::Place(_)) => Some(own),
            Value::Truth(own) if is_call && !matches!(own, Formula::Truth(_)) => Some(own),
            Value::Thing(Thing::Agent) if self.draft.agent.is_none() => None,
            _ => return,
        };
        let (main, scope) = (self.inputs.main, &self.scopes[self.scopes.len() - 1]);
        let is_plain = |part: &&Expression| match part {
            Expression::Name(name) => !scope.locals.contains_key(name) && !["self", "super"].contains(&name.as_str()),
            Expression::Call(function, _) => {
                !matches!(&**function, Expression::Name(name) if self.method(main, name, None).is_none())
            }
            Expression::Binary(_, operator, _) => *operator == "==" && std::ptr::eq(*part, expression),
            other => matches!(other, Expression::Member(..)),
        };
        if scope.script != main
            || self.draft.spellings.iter().any(|own| Some(&own.0) == formula)
            || !expression.parts().iter().all(is_plain)
        {
            return;
        }
        match formula {
            Some(formula) => self.draft.spellings.push((formula.clone(), expression.words())),
            None => self.draft.agent = Some(expression.words()),
        }
    }

    /// A statement that is an expression. One that comes to something unknown was a call that may have done anything.
    pub fn perform(&mut self, expression: &'a Expression) {
        let text = expression.words();
        let is_left_out = match expression {
            _ if self.exported(expression).is_some() => false,
            Expression::Call(function, arguments) if let Expression::Member(written, name) = &**function => {
                let (owner, value) = self.member(written, name, Some(arguments));
                let is_for_show = calls::is_for_show(&function.words());
                // A tween is for show, unless it is of the enemy's own place.
                let slides = text.contains("(self, ") && text.contains("position");
                matches!(value, Value::Unknown(_))
                    && match owner {
                        _ if is_for_show => slides,
                        Value::Thing(Thing::Own | Thing::Agent | Thing::Script(_)) => true,
                        Value::Thing(Thing::Player | Thing::Spawned) => false,
                        _ => mentions(name, calls::MOVES) || mentions(&written.words(), "agent motor mover") || slides,
                    }
            }
            _ => {
                matches!(self.evaluate(expression), Value::Unknown(_)) && !matches!(expression, Expression::Assign(..))
            }
        };
        if is_left_out {
            self.leave_out(&text);
        }
    }

    fn named(&mut self, name: &str) -> Value {
        let script = self.scope().script;
        if let Some((value, origin)) = self.scope().locals.get(name).cloned() {
            self.origin.add(&origin);
            return value;
        }
        self.own_member(script, name).unwrap_or_else(|| match (name, meaning(name)) {
            ("self" | "super", _) => Value::Thing(Thing::Script(script)),
            (_, Some(meaning @ (Meaning::HalfTurn | Meaning::FullTurn | Meaning::Endless | Meaning::Yes))) => {
                self.builtin(meaning, &[], &[])
            }
            _ if let Some(class) = self
                .inputs
                .classes
                .iter()
                .position(|class| class.name == name && class.file != 0)
                .filter(|_| !mentions(name, calls::PLAYER)) =>
            {
                Value::Thing(Thing::Script(class))
            }
            _ if self
                .inputs
                .classes
                .iter()
                .flat_map(|class| &class.enums)
                .any(|known| known.name.is_empty() && known.has(name)) =>
            {
                Value::Word(name.to_owned())
            }
            ("Input" | "Keyboard", _) => {
                self.reads_input = true;
                Value::Thing(Thing::Other(name.to_owned()))
            }
            (_, Some(meaning))
                if name.starts_with(char::is_lowercase)
                    && meaning != Meaning::Destroy
                    && !calls::is_engine_class(name) =>
            {
                self.builtin(meaning, &[Value::Thing(Thing::Own)], &[])
            }
            _ => Value::Thing(Thing::Other(name.to_owned())),
        })
    }

    /// A field, a property or a method of one of the scripts.
    fn own_member(&mut self, script: usize, name: &str) -> Option<Value> {
        let getter = format!("get_{name}");
        let field = self.field(script, name);
        if self.scope().method != getter
            && (field.is_none() || self.method(script, &getter, None).is_some_and(|own| !own.1.is_public))
            && let Some(value) = self.call_named(script, &getter, Vec::new())
        {
            return Some(value);
        }
        field
            .map(|(key, field)| self.load(script, &key, field))
            .or_else(|| self.method(script, name, None).map(|_| Value::Word(name.to_owned())))
    }

    fn values(&mut self, arguments: &'a [Expression]) -> Vec<Value> {
        arguments.iter().map(|own| self.evaluate(own)).collect()
    }

    fn bare_call(&mut self, name: &str, arguments: &'a [Expression]) -> Value {
        let scope = self.scope().clone();
        if name == "super" {
            return self.call_base(&scope.method, arguments);
        } else if let Some(method) = self.method(scope.script, name, Some(arguments.len())) {
            let values = self.values(arguments);
            return self.call(scope.script, method, values);
        }
        let values = self.values(arguments);
        match meaning(name) {
            Some(meaning) if meaning.is_on_own() => {
                self.builtin(meaning, &[&[Value::Thing(Thing::Own)], &values[..]].concat(), arguments)
            }
            Some(meaning) => self.builtin(meaning, &values, arguments),
            None if name.starts_with("get_") && arguments.is_empty() || calls::is_for_show(name) => {
                Value::Thing(Thing::Other(name.to_owned()))
            }
            None => Value::Unknown(String::new()),
        }
    }

    fn call_base(&mut self, name: &str, arguments: &'a [Expression]) -> Value {
        let (scope, values) = (self.scope().clone(), self.values(arguments));
        match self.lineage(scope.class).nth(1).and_then(|base| self.method(base, name, Some(values.len()))) {
            Some(method) => self.call(scope.script, method, values),
            None => Value::Unknown(String::new()),
        }
    }

    fn element(&mut self, list: &'a Expression, index: &'a Expression) -> Value {
        let list = self.evaluate(list);
        self.element_of(list, index)
    }

    pub fn element_of(&mut self, list: Value, index: &'a Expression) -> Value {
        let script = self.scope().script;
        match list {
            Value::Found(_, element) if matches!(index, Expression::Text(key) if key == "position") => {
                Value::Point(self.point_of(&element))
            }
            Value::Found(_, element) => *element,
            Value::Thing(Thing::Player) => list,
            Value::Thing(Thing::Route) => {
                let is_number = |field: &&Field| !fields::is_list(field);
                let counter = index
                    .parts()
                    .into_iter()
                    .find_map(|own| self.field(script, &own.words()).filter(|own| is_number(&own.1)));
                match (counter, self.evaluate(index)) {
                    (Some((key, _)), _) => _ = self.facts.route_indices.insert(key),
                    (_, Value::RouteIndex) => {}
                    (_, Value::Number(Formula::Number(0.0))) if self.is_starting => {}
                    _ => self.store_route_index(index),
                }
                Value::Thing(Thing::Waypoint)
            }
            _ => Value::Unknown(String::new()),
        }
    }

    /// The owner, and its member. With no `arguments` that is a property.
    fn member(&mut self, owner: &'a Expression, name: &str, arguments: Option<&'a [Expression]>) -> (Value, Value) {
        let text = owner.words();
        let mut enums = self.inputs.classes.iter().flat_map(|class| &class.enums);
        if enums.any(|known| Some(known.name.as_str()) == text.rsplit('.').next() && known.has(name)) {
            return (Value::Null, Value::Word(name.to_owned()));
        }
        if text == "super" {
            return (Value::Null, self.call_base(name, arguments.unwrap_or_default()));
        }
        if let (Some(change @ (Meaning::Add | Meaning::Remove)), Some(given)) = (meaning(name), arguments) {
            return (Value::Null, self.change_list(owner, change == Meaning::Add, given));
        }
        if let ("set_deferred", Some([Expression::Text(property), value])) = (name, arguments) {
            let value = self.evaluate(value);
            self.switch_area(owner, property, &value);
            return (Value::Null, Value::Null);
        }
        let owner_value = self.evaluate(owner);
        let value = self.member_on(owner_value.clone(), name, arguments);
        // Unity's `Normalize()` changes the vector itself.
        if name == "Normalize" && arguments.is_some_and(<[_]>::is_empty) {
            self.put(owner, value.clone(), false);
        }
        (owner_value, value)
    }

    /// A list matters only by whether the player is in it.
    fn change_list(&mut self, list: &'a Expression, adds: bool, given: &'a [Expression]) -> Value {
        let player = Value::Thing(Thing::Player);
        match self.values(given).first() {
            Some(own) => self.each_case(own, &mut |reader, case| {
                if *case == player {
                    reader.put(list, if adds { player.clone() } else { Value::Null }, false);
                }
            }),
            None if matches!(self.evaluate(list), Value::Found(..) | Value::Thing(Thing::Player)) => {
                self.put(list, Value::Null, false)
            }
            None => {}
        }
        Value::Null
    }

    fn member_on(&mut self, owner: Value, name: &str, arguments: Option<&'a [Expression]>) -> Value {
        let given = arguments.unwrap_or_default();
        match (&owner, meaning(name)) {
            (Value::Either(test, sides), _) => {
                // Nothing can be asked of null, so the script has made sure that it is the other.
                return match sides.iter().position(|side| *side == Value::Null) {
                    Some(null) => self.member_on(sides[1 - null].clone(), name, arguments),
                    None => self.branch(test.clone(), &mut |reader, holds| {
                        reader.member_on(sides[usize::from(!holds)].clone(), name, arguments)
                    }),
                };
            }
            (Value::Thing(Thing::Script(script)), _)
                if arguments.is_some() && self.method(*script, name, None).is_some() =>
            {
                let values = self.values(given);
                return self.call_named(*script, name, values).unwrap_or(Value::Null);
            }
            (Value::Thing(Thing::Script(script)), _) if let Some(value) = self.own_member(*script, name) => {
                return value;
            }
            (Value::Thing(Thing::Route | Thing::Other(_)), Some(Meaning::Element))
                if name.to_lowercase().ends_with("child") && given.len() == 1 =>
            {
                return self.element_of(Value::Thing(Thing::Route), &given[0]);
            }
            (
                Value::Thing(Thing::Other(source) | Thing::Node(source)) | Value::Unknown(source),
                Some(Meaning::Connect),
            ) => {
                return self.connect(source, given);
            }
            (Value::Thing(Thing::Agent), Some(Meaning::Connect)) => return self.connect("", given),
            (Value::Thing(Thing::Node(node)), Some(Meaning::Same)) if name == "timeout" => {
                return Value::Thing(Thing::Other(format!("{node}.{name}")));
            }
            (Value::Thing(Thing::Spawned), _) => return owner,
            (_, Some(Meaning::Equals)) if let [other] = given => {
                let other = self.evaluate(other);
                return self.combine(owner, "==", other);
            }
            _ => {}
        }
        let values = self.values(given);
        let is_static = matches!(&owner, Value::Thing(Thing::Other(class)) if calls::is_engine_class(class));
        let known = match meaning(name) {
            Some(meaning) if is_static && !meaning.is_on_own() => self.builtin(meaning, &values, given),
            Some(meaning) => self.builtin(meaning, &[std::slice::from_ref(&owner), &values].concat(), given),
            None if name == "create" && values.len() > 1 => self.combine(values[1].clone(), "-", values[0].clone()),
            None => Value::Unknown(String::new()),
        };
        match (known, owner) {
            (Value::Unknown(_), Value::Thing(thing)) => self.member_unknown(thing, name, arguments.map(|_| values)),
            (Value::Unknown(_), Value::Found(_, element)) => self.member_on(*element, name, arguments),
            (known, _) => known,
        }
    }

    /// What a member that no table knows most likely is, by its name.
    fn member_unknown(&mut self, owner: Thing, name: &str, arguments: Option<Vec<Value>>) -> Value {
        let called = match arguments.as_deref() {
            Some([Value::Word(message), ..]) if mentions(name, "sendmessage call") => message.as_str(),
            _ => name,
        };
        match (owner, &arguments) {
            (Thing::Player, None) if let ("layer", Some(layer)) = (name, self.inputs.scene.player_layer) => {
                return Value::number(layer as f32);
            }
            // The round ends with the player, so no rule ever meets a dead one.
            (Thing::Player, _) if has_word(name, "alive") => return Value::truth(true),
            (Thing::Player, given)
                if has_word(name, "dead died") && (given.is_none() || has_word(name, "is has get")) =>
            {
                return Value::truth(false);
            }
            (Thing::Player, Some(arguments))
                if mentions(called, calls::HURTS) && !has_word(called, "is can has")
                    || mentions(called, "health life")
                        && has_word(called, "change reduce decrease lose remove subtract modify") =>
            {
                let amount = match arguments.iter().find(|own| matches!(own, Value::Number(_) | Value::Unknown(_))) {
                    Some(Value::Number(amount)) => amount.unsigned().unwrap_or(amount.clone()),
                    _ => {
                        self.guess("The damage could not be worked out, and is taken as 10".to_owned());
                        Formula::Number(10.0)
                    }
                };
                self.act(Action::Hurt, Some(amount));
            }
            (owner @ (Thing::Player | Thing::Other(_)), Some(_))
                if mentions(called, calls::KILLS)
                    && !mentions(called, "enem add count is")
                    && (owner == Thing::Player || mentions(called, "player gameover loselife caught catch")) =>
            {
                self.act(Action::Catch, None)
            }
            (Thing::Agent, None) if mentions(name, "finished reached") => {
                return Value::Thing(Thing::Other(format!(".{name}")));
            }
            (Thing::Node(node), None) => return Value::Thing(Thing::Other(format!("{node}.{name}"))),
            (Thing::Other(_), None)
                if mentions(name, calls::PLAYER) && !mentions(name, "is has can dead alive hid seen health in") =>
            {
                return if mentions(name, "pos") { Value::Point(formula::PLAYER) } else { Value::Thing(Thing::Player) };
            }
            (Thing::Other(owner), _) if mentions(name, "spacestate gettree getworld currentscene") => {
                return Value::Thing(Thing::Other(owner));
            }
            _ => return Value::Unknown(String::new()),
        }
        Value::Null
    }
}
