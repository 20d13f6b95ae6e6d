//! Calls, by inlining. A method is walked where it is called, once for each object that it can be called on.
//!
//! Of several overloads, the one whose parameters suit the arguments best is taken. Lists and structs are values, so
//! what a method changes in one is handed back to where its caller keeps it. Recursion is unrolled a few times.

use super::heap::{Identity, Side, Thing, ThingId};
use super::program::{ClassId, Lineage};
use super::reader::{Locals, Reader, Scope, exit};
use super::statements::is_wait;
use super::value::{Callable, Code, Value};
use crate::formats::script::language::syntax::{
    CONSTRUCTOR, Expression, Method, Parameter, any_statement, bare, element_type,
};
use crate::rules::mistake::Mistake;
use crate::support::words::{shorten, snake_case};
use std::hash::{Hash, Hasher};
use std::rc::Rc;
use std::sync::Arc;

/// A method may be under way this often on one object, as when entering a state leads straight on to another.
const MOST_REPEATS: usize = 3;
const MOST_CALLS: usize = 96;

/// The arguments of a call.
#[derive(Clone, Default)]
pub struct Given<'a> {
    pub values: Vec<Value>,
    /// How they are written, and what the method is called on. Whatever the call changes is handed back to those.
    pub written: &'a [Expression],
    pub receiver: Option<&'a Expression>,
    /// Whether one of Unity's coroutines is to be run. A plain call only makes one.
    pub starts: bool,
}

impl Given<'_> {
    pub fn of(values: Vec<Value>) -> Self {
        Self { values, ..Self::default() }
    }

    pub fn starting(values: Vec<Value>) -> Self {
        Self { values, starts: true, ..Self::default() }
    }
}

pub fn hashed(what: impl Hash) -> u64 {
    let mut hasher = rustc_hash::FxHasher::default();
    what.hash(&mut hasher);
    hasher.finish()
}

/// A value, and how the caller wrote it.
type Argument<'a> = (Value, Option<&'a Expression>);

/// The position of the one that names it, or else of the next, unless that names another.
fn argument_for(parameter: &Parameter, unbound: &[Argument<'_>]) -> Option<usize> {
    let by_name = unbound
        .iter()
        .position(|(_, written)| matches!(written, Some(Expression::Named(name, _)) if *name == parameter.name));
    match unbound.first()? {
        (_, Some(Expression::Named(..))) => by_name,
        _ => by_name.or(Some(0)),
    }
}

/// A method's first argument, if that is an object.
fn first_object(locals: &Locals) -> Option<ThingId> {
    let (_, held) = locals.values.first()?;
    if let Value::Thing(thing) = held.0 { Some(thing) } else { None }
}

impl Reader<'_> {
    /// `None` if what is called is not known.
    pub fn call(&mut self, function: &Expression, written: &[Expression]) -> Option<Value> {
        let (owner, name) = match function {
            Expression::Member(owner, name) => (Some(&**owner), name.as_str()),
            Expression::Name(name) => (None, name.as_str()),
            other => {
                let callable = self.evaluate(other);
                let values = self.arguments(written);
                return Some(self.call_value(&callable, Given { values, written, ..Given::default() }));
            }
        };
        let owner_name = if let Some(Expression::Name(name)) = owner { name.as_str() } else { "" };
        if owner_name == "Lab" && self.program.is_engine(self.scope().class) {
            let values = self.arguments(written);
            return Some(self.intrinsic(name, &values));
        } else if owner_name == "super" || owner.is_none() && name == "super" {
            let name = if owner.is_none() { self.scope().method.name.clone() } else { name.to_owned() };
            return Some(self.call_base(&name, written));
        } else if name == "StopCoroutine" && matches!(written, [Expression::Call(..)]) {
            // That makes a new coroutine to stop, and the one that is running goes on.
            self.pass.draft.notes.mistakes.insert((self.pass.line, Mistake::FreshHandle, shorten(&written[0].words())));
            return Some(Value::Null);
        }
        let receiver = owner.map(|owner| self.evaluate(owner));
        let given = Given { values: self.arguments(written), written, receiver: owner, starts: false };
        let Some(receiver) = receiver else { return self.call_plain(name, given) };
        let mut is_known = true;
        let value = self.each_case(&receiver, &mut |reader, case| {
            let found =
                reader.call_on(case, name, given.clone()).or_else(|| reader.call_by_name(case, function, &given));
            is_known &= found.is_some();
            found.unwrap_or(Value::Unknown("".into()))
        });
        if is_known { Some(value) } else { None }
    }

    pub fn arguments(&mut self, written: &[Expression]) -> Vec<Value> {
        written.iter().map(|argument| self.evaluate(argument)).collect()
    }

    /// One that is called on nothing.
    fn call_plain(&mut self, name: &str, given: Given<'_>) -> Option<Value> {
        let this = self.scope().locals.this.clone();
        let class = self.scope().class;
        let can_call_local = !self.inputs.is_godot || name == "value";
        if can_call_local && let Some(local) = self.scope().locals.get(name).cloned() {
            return Some(self.call_value(&local.0, given));
        }
        let itself = Expression::Name("self".to_owned());
        let on_itself = Given { receiver: Some(&itself), ..given.clone() };
        let lineage = self.lineage_of(&this).unwrap_or_else(|| self.program.lineage(class));
        if let Some(value) = self.call_among(&this, &lineage, name, on_itself) {
            return Some(value);
        }
        for class in self.program.neighbours(class).into_iter().chain(self.program.engine_class("Globals")) {
            if let Some(value) = self.call_among(&Value::Class(class), &[class], name, given.clone()) {
                return Some(value);
            }
        }
        match self.look_up(name)? {
            Value::Class(class) => Some(self.construct(class, given, 0)),
            other => Some(self.call_value(&other, given)),
        }
    }

    fn call_base(&mut self, name: &str, written: &[Expression]) -> Value {
        let this = self.scope().locals.this.clone();
        let class = self.scope().class;
        let lineage = self.lineage_of(&this).unwrap_or_else(|| self.program.lineage(class));
        let bases = match lineage.iter().position(|other| *other == class) {
            Some(position) => &lineage[position + 1..],
            None => &[],
        };
        let given = Given { values: self.arguments(written), written, ..Given::default() };
        self.call_among(&this, bases, name, given).unwrap_or(Value::Null)
    }

    /// For one case of a value.
    pub fn call_on(&mut self, receiver: &Value, name: &str, given: Given<'_>) -> Option<Value> {
        let is_delegate_call = matches!(name, "Invoke" | "call" | "Call");
        match receiver {
            Value::Never => return Some(Value::Never),
            Value::Null if is_delegate_call => return Some(Value::Null),
            Value::Null => return Some(self.null_is_asked(given.receiver)),
            Value::Inert(_) => return Some(receiver.clone()),
            Value::Callable(_) | Value::List(_) if is_delegate_call => return Some(self.call_value(receiver, given)),
            Value::Class(class) if name == "new" => return Some(self.construct(*class, given, 0)),
            _ => {}
        }
        let lineage = self.lineage_of(receiver)?;
        self.call_among(receiver, &lineage, name, given.clone()).or_else(|| self.call_extension(receiver, name, given))
    }

    fn call_among(&mut self, this: &Value, lineage: &[ClassId], name: &str, given: Given<'_>) -> Option<Value> {
        let overloads = self.program.overloads(lineage, name);
        // GDScript has no overloads, so the nearest is called whatever types it gives its parameters.
        let misfit = |(class, method): &(ClassId, Arc<Method>)| {
            if self.is_gdscript(*class) { 0 } else { self.misfit(method, &given.values) }
        };
        if let Some((class, method)) = overloads.into_iter().min_by_key(misfit) {
            return Some(self.invoke(this.clone(), class, &method, given));
        }
        if self.is_readable(lineage, name) {
            let callable = self.member(this, name);
            return Some(self.call_value(&callable, given));
        }
        if !self.inputs.is_godot {
            return None;
        }
        // Each of Godot's properties has its `get_` and `set_` too.
        let snake = snake_case(name);
        let (verb, property) = snake.split_once('_')?;
        if !self.is_readable(lineage, property) {
            return None;
        }
        match (verb, &given.values[..]) {
            ("get" | "is", []) => Some(self.member(this, property)),
            ("set", [value]) => self.set_member(this, property, value.clone()).or(Some(Value::Null)),
            _ => None,
        }
    }

    fn is_readable(&self, lineage: &[ClassId], name: &str) -> bool {
        self.program.declared(lineage, name).is_some()
            || self.program.declared(lineage, &format!("get {name}")).is_some()
    }

    /// One of C#'s static methods that is written as if its first argument had it.
    fn call_extension(&mut self, receiver: &Value, name: &str, given: Given<'_>) -> Option<Value> {
        let declares =
            |text: &str| text.contains(&format!("{name}(this ")) || text.contains(&format!("{name}<T>(this "));
        let script = self.inputs.library.scripts_where(&format!("extension {name}"), &declares).first().copied()?;
        let class = *self.program.classes_in(script).first()?;
        let types = given.values.iter().take_while(|value| matches!(value, Value::Class(_))).count();
        let values = [&given.values[..types], std::slice::from_ref(receiver), &given.values[types..]].concat();
        self.call_among(&Value::Class(class), &[class], name, Given::of(values))
    }

    /// Lower for a method that suits the arguments better.
    fn misfit(&self, method: &Method, values: &[Value]) -> usize {
        let types = values
            .iter()
            .take(method.type_parameters.len())
            .take_while(|value| matches!(value, Value::Class(_) | Value::Enum(_)))
            .count();
        let parameters = &method.parameters;
        let values = &values[types..];
        let needed = parameters.iter().filter(|parameter| parameter.usual.is_none() && !parameter.is_rest).count();
        let is_too_many = values.len() > parameters.len() && !parameters.last().is_some_and(|last| last.is_rest);
        let clashes = parameters.iter().zip(values).map(|(parameter, value)| self.clash(parameter, value.cases()[0]));
        1000 * usize::from(values.len() < needed) + 100 * usize::from(is_too_many) + clashes.sum::<usize>()
    }

    fn clash(&self, parameter: &Parameter, value: &Value) -> usize {
        let kind = bare(&parameter.type_name);
        let is_whole = ["int", "long", "uint"].contains(&kind);
        let is_number = ["float", "double"].contains(&kind);
        let fits = match value {
            _ if ["", "object", "Variant"].contains(&kind) || parameter.is_rest => return 1,
            // As `out RaycastHit hit` is, before the call fills it.
            Value::Null if is_whole || is_number => false,
            Value::Null | Value::Never | Value::Unknown(_) | Value::Inert(_) => return 2,
            Value::Integer(_) | Value::Whole(_) if is_number => return 1,
            Value::Integer(_) | Value::Whole(_) => is_whole || kind == "LayerMask",
            Value::Number(_) => is_number,
            Value::Truth(_) => kind == "bool",
            Value::Text(_) => kind.eq_ignore_ascii_case("string") || kind == "StringName",
            Value::Vector(_) => kind.starts_with("Vector"),
            Value::Rotation(_) => kind == "Quaternion",
            Value::List(_) | Value::Route => element_type(&parameter.type_name).is_some(),
            Value::Thing(thing) => self.program.is_a(&self.heap[*thing].lineage, kind),
            Value::Record(class, _) => self.program[*class].name == kind,
            _ => !is_whole && !is_number && kind != "string" && !kind.starts_with("Vector"),
        };
        if fits { 0 } else { 10 }
    }

    /// A delegate, a list of them, or a signal's callable.
    pub fn call_value(&mut self, callable: &Value, given: Given<'_>) -> Value {
        self.each_case(callable, &mut |reader, case| match case {
            Value::List(handlers) => {
                let mut result = Value::Null;
                for handler in handlers.iter() {
                    result = reader.call_value(handler, given.clone());
                }
                result
            }
            Value::Callable(callable) => reader.call_callable(callable, &given),
            Value::Unknown(what) => {
                reader.leave_out(what);
                case.clone()
            }
            Value::Inert(_) | Value::Never => case.clone(),
            _ => Value::Null,
        })
    }

    fn call_callable(&mut self, callable: &Callable, given: &Given<'_>) -> Value {
        let Callable { receiver, code, bound } = callable;
        let given = Given { values: [&given.values[..], bound].concat(), receiver: None, ..given.clone() };
        match code {
            Code::Named(name) => self.call_on(receiver, name, given).unwrap_or_else(|| {
                self.leave_out(name);
                Value::Unknown(name.clone())
            }),
            Code::Lambda(method, class, captured) => {
                let mut locals = Locals::new(receiver.clone());
                for (name, value) in captured {
                    locals.set(name, Rc::new((value.clone(), self.pass.origin.clone())));
                }
                self.invoke_with(locals, *class, method, given)
            }
        }
    }

    /// As an engine calls a script: only if it has such a method, and with no more arguments than that takes.
    pub fn send(&mut self, thing: ThingId, name: &str, values: Vec<Value>) -> Option<Value> {
        let overloads = self.program.overloads(&self.heap[thing].lineage, name);
        let (class, method) = overloads.into_iter().min_by_key(|(_, method)| self.misfit(method, &values) / 1000)?;
        Some(self.invoke(Value::Thing(thing), class, &method, Given::starting(values)))
    }

    pub fn invoke(&mut self, this: Value, class: ClassId, method: &Arc<Method>, given: Given<'_>) -> Value {
        if bare(&method.gives) == "IEnumerator" && !given.starts {
            let code = Code::Named(method.name.as_str().into());
            return Value::Callable(Rc::new(Callable { receiver: this, code, bound: given.values }));
        }
        self.invoke_with(Locals::new(this), class, method, given)
    }

    fn invoke_with(&mut self, mut locals: Locals, class: ClassId, method: &Arc<Method>, given: Given<'_>) -> Value {
        let this = locals.this.clone();
        let places = self.bind(&mut locals, class, method, &given);
        let frame = any_statement(&method.body, &is_wait).then(|| self.frame(&this, method));
        if let Some(frame) = frame {
            self.clear_stop(frame);
        }
        let side = match &this {
            Value::Thing(thing) if !self.program.is_engine(class) => self.heap[*thing].side,
            _ => self.scope().side,
        };
        let before = locals.clone();
        let ended = if side != Side::Enemy && self.pass.deadline.is_none() {
            self.call_outside(class, method, locals, side, &given.values)
        } else {
            self.enter(class, method, locals, side, None)
        };
        let Some(ended) = ended else { return Value::Unknown(method.name.as_str().into()) };
        self.hand_back(&places, &before, &ended);
        if let Some(place) = given.receiver
            && ended.this != this
        {
            self.assign_if_place(place, ended.this.clone());
        }
        self.pass.origin.add(&ended.result.1);
        let mut result = match ended.result.0.clone() {
            Value::Never => Value::Null,
            result => self.converted(result, &method.gives),
        };
        if let Some(frame) = frame {
            let is_waiting = ended.exit.when(|how| *how == Value::Integer(exit::WAIT));
            result = Value::either(is_waiting, Value::Thing(frame), result);
        }
        self.compact(result)
    }

    /// Puts each `out` argument, and each list that the method has changed, where the caller keeps it.
    fn hand_back(&mut self, places: &[(&str, &Expression)], before: &Locals, after: &Locals) {
        let is_list = |value: &Value| value.cases().iter().any(|case| matches!(case, Value::List(_)));
        for &(name, place) in places {
            let Some(new) = after.get(name) else { continue };
            let is_changed_list = before.get(name).is_some_and(|old| is_list(&old.0) && new.0 != old.0);
            if is_changed_list || matches!(place, Expression::Out(_)) {
                self.pass.origin.add(&new.1);
                self.assign_if_place(place, new.0.clone());
            }
        }
    }

    /// Gives each parameter its argument. Returns how the caller wrote each.
    fn bind<'m, 'g>(
        &mut self,
        locals: &mut Locals,
        class: ClassId,
        method: &'m Method,
        given: &Given<'g>,
    ) -> Vec<(&'m str, &'g Expression)> {
        let is_engines = self.program.is_engine(class);
        let mut unbound: Vec<Argument<'g>> = Vec::new();
        for (position, value) in given.values.iter().enumerate() {
            unbound.push((value.clone(), given.written.get(position)));
        }
        for name in &method.type_parameters {
            if matches!(unbound.first(), Some((Value::Class(_), _) | (_, Some(Expression::Type(_))))) {
                let (type_argument, _) = unbound.remove(0);
                locals.set(name, Rc::new((type_argument, self.pass.origin.clone())));
            }
        }
        for (_, written) in &mut unbound {
            // The tables do not call every parameter what the engine does.
            if let Some(Expression::Named(name, _)) = written
                && is_engines
                && method.parameters.iter().all(|parameter| parameter.name != *name)
            {
                self.guess(format!("{name} is taken to stand in its usual place among the arguments"));
                *written = None;
            }
        }
        let origin = self.pass.origin.clone();
        let mut places = Vec::new();
        for parameter in &method.parameters {
            let is_one_list = matches!(unbound[..], [(Value::List(_), _)]) && !is_engines;
            let value = if parameter.is_rest && !is_one_list {
                Value::list(unbound.drain(..).map(|(value, _)| value))
            } else if let Some(position) = argument_for(parameter, &unbound) {
                let (value, written) = unbound.remove(position);
                if let Some(written) = written {
                    if is_engines && ["length", "distance", "maxDistance"].contains(&parameter.name.as_str()) {
                        self.look_over_length(written);
                    }
                    places.push((parameter.name.as_str(), written));
                }
                value
            } else if let Some(usual) = &parameter.usual {
                self.within(class, locals.this.clone(), |reader| reader.evaluate(usual))
            } else {
                Value::Null
            };
            let value = self.converted(value, &parameter.type_name);
            locals.set(&parameter.name, Rc::new((self.compact(value), origin.clone())));
        }
        places
    }

    /// Walks a method's body. Returns its locals as it leaves them, unless it was given up on.
    pub fn enter(
        &mut self,
        class: ClassId,
        method: &Arc<Method>,
        locals: Locals,
        side: Side,
        seeking: Option<usize>,
    ) -> Option<Locals> {
        let is_engines = self.program.is_engine(class);
        let is_too_deep = self.scopes.len() > MOST_CALLS;
        if is_too_deep || !is_engines && self.times_under_way(method, &locals) >= MOST_REPEATS {
            let name = &method.name;
            if is_too_deep || self.pass.depth == 0 {
                self.fail(
                    &format!("{name} calls itself, and rules have no recursion"),
                    "Write it as a loop with a wait",
                );
            } else {
                self.remark(format!("{name} is taken to lead back to itself no more than twice in a tick"));
            }
            return None;
        }
        let line = self.pass.line;
        let origin = self.pass.origin.clone();
        let context = self.pass.context.clone();
        if !is_engines {
            self.facts.called.insert(Arc::as_ptr(method).addr());
            self.pass.context.lines.extend([line, method.line]);
        }
        let trace = hashed((self.scope().trace, line, Arc::as_ptr(method).addr()));
        self.scopes.push(Scope {
            class,
            method: method.clone(),
            locals,
            aliases: Vec::new(),
            side,
            seeking,
            called_at: line,
            trace,
        });
        self.pass.nesting += 2;
        self.run(&method.body);
        self.pass.nesting -= 2;
        let ended = self.scopes.pop().map(|scope| scope.locals);
        self.pass.line = line;
        self.pass.origin = origin;
        self.pass.context = context;
        if !is_engines {
            self.pass.origin.lines.insert(method.line);
        }
        if self.has_stopped() { None } else { ended }
    }

    /// One that goes down a tree is given another object each time, and so comes to an end.
    fn times_under_way(&self, method: &Arc<Method>, locals: &Locals) -> usize {
        let is_same_call = |scope: &&Scope| {
            Arc::ptr_eq(&scope.method, method)
                && scope.locals.this == locals.this
                && first_object(&scope.locals) == first_object(locals)
        };
        self.scopes.iter().filter(is_same_call).count()
    }

    /// Does `work` as if it were written in a class, outside any method.
    pub fn within<T>(&mut self, class: ClassId, this: Value, work: impl FnOnce(&mut Self) -> T) -> T {
        let Scope { side, trace, .. } = *self.scope();
        let side = if let Value::Thing(thing) = this { self.heap[thing].side } else { side };
        let method = self.scopes[0].method.clone();
        self.scopes.push(Scope {
            class,
            method,
            locals: Locals::new(this),
            aliases: Vec::new(),
            side,
            seeking: None,
            called_at: self.pass.line,
            trace,
        });
        let result = work(self);
        self.scopes.pop();
        result
    }

    /// In play there is one object for each place that makes one, so that a state made on each switch is one state.
    pub fn make(&mut self, lineage: Lineage, site: usize) -> ThingId {
        let is_engines = lineage.first().is_none_or(|class| self.program.is_engine(*class));
        let is_starting = self.pass.is_starting;
        let maker = match self.scope().locals.this {
            Value::Thing(owner) if is_starting || is_engines && !self.is_noted(owner, "made in play") => Some(owner),
            _ => None,
        };
        let place = if is_engines || is_starting { (site, self.pass.line) } else { (0, (0, 0)) };
        // Each call of a helper that makes a timer has its own, but a dictionary is filled afresh wherever it is made.
        let is_by_call = is_engines && !is_starting && !self.program.is_a(&lineage, "Dictionary");
        let trace = if is_by_call { Some(self.scope().trace) } else { None };
        let site = hashed((place, lineage.first(), maker, trace));
        let count = self.pass.made.entry(site).or_default();
        *count += usize::from(is_starting);
        let identity = Identity::Made { site, count: if is_starting { *count } else { 0 } };
        let name = lineage.first().map(|class| self.program[*class].name.clone()).unwrap_or_default();
        let thing = self.heap.add(Thing::new(identity, &name, lineage, self.scope().side));
        if is_starting {
            // The last reading's start may have gone on to give it one.
            self.heap[thing].parent = None;
        } else {
            self.note(thing, "made in play");
        }
        thing
    }

    /// `site` is the address of what makes it.
    pub fn construct(&mut self, class: ClassId, given: Given<'_>, site: usize) -> Value {
        let lineage = self.full_lineage(Some(class), "");
        // Vectors, lists and the engine's structs are values, which the tables make for themselves.
        if let Some(value) = self.call_among(&Value::Class(class), &lineage, "lab_new", given.clone()) {
            return value;
        } else if self.program[class].is_struct && self.program.is_engine(class) {
            return Value::Record(class, Rc::default());
        }
        let thing = self.make(lineage.clone(), site);
        self.give_first_values(thing);
        self.call_among(&Value::Thing(thing), &lineage, CONSTRUCTOR, given);
        Value::Thing(thing)
    }
}
