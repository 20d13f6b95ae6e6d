//! The enemy's methods that only the rest of the game calls, and its fields that only the rest of the game sets.
//!
//! The project's other scripts are searched for lines that use them. Where such a line stands, and what the method is
//! called, decide when the lab calls it: at the start, on each tick, on a hit or a noise, or when a switch is flipped.

use super::calls::Given;
use super::heap::ThingId;
use super::program::ClassId;
use super::reader::Reader;
use super::value::Value;
use crate::formats::script::emit::draft::{Name, Origin, Role, StepKind};
use crate::formats::script::emit::formula::{self, Formula, PLAYER};
use crate::formats::script::engine::tables;
use crate::formats::script::language::syntax::{
    Class, Expression, Kind, Method, Parameter, Statement, all_expressions_within,
};
use crate::formats::script::roles;
use crate::project::FileId;
use crate::rules::{Sense, Target};
use std::sync::Arc;

/// What the lab's player takes off with one shot.
const HIT: i64 = 10;
const MOST_CALLERS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    /// As the game sets it up.
    Start,
    /// On every tick, whatever else happens.
    EveryTick,
    /// On those ticks on which some test of the caller's holds.
    SomeTicks,
    Other,
}

/// A line of another script that calls one of the enemy's methods, or sets one of its fields.
#[derive(Clone)]
pub struct Caller {
    class: ClassId,
    arguments: Vec<Expression>,
    occasion: Occasion,
}

/// The arguments, if this calls a method of that name on something, or sets such a field.
fn use_of<'a>(expression: &'a Expression, name: &str) -> Option<&'a [Expression]> {
    match expression {
        Expression::Assign(place, value) if is_member_named(place, name) => Some(std::slice::from_ref(value)),
        Expression::Call(function, arguments) if is_member_named(function, name) => Some(arguments),
        Expression::Call(function, arguments) if function.last_name().is_some_and(tables::calls_by_name) => {
            let named =
                arguments.iter().position(|argument| matches!(argument, Expression::Text(text) if text == name))?;
            Some(&arguments[named + 1..])
        }
        _ => None,
    }
}

fn is_member_named(expression: &Expression, name: &str) -> bool {
    matches!(expression, Expression::Member(_, member) if member == name)
}

fn calls(caller: &Method, method: &str) -> bool {
    let parts = all_expressions_within(&caller.body);
    parts.iter().any(|part| matches!(part, Expression::Call(function, _) if function.last_name() == Some(method)))
}

/// Whether a statement stands under no test.
fn is_always_reached(statements: &[Statement], wanted: &Expression) -> bool {
    statements.iter().any(|statement| match &statement.kind {
        Kind::Do(expression) => std::ptr::eq(expression, wanted),
        Kind::Each(.., body) => is_always_reached(body, wanted),
        _ => false,
    })
}

/// When the game comes to `expression`, which is in a method of `class`.
fn occasion_of(expression: &Expression, method: &Method, class: &Class) -> Occasion {
    let spawns = all_expressions_within(&method.body).iter().any(|part| part.last_name().is_some_and(tables::spawns));
    let is_tick = tables::is_tick(&method.name);
    if spawns || tables::is_start(&method.name) || roles::sets_up(&method.name) {
        Occasion::Start
    } else if is_tick && is_always_reached(&method.body, expression) {
        Occasion::EveryTick
    } else if is_tick || class.methods.iter().any(|other| tables::is_tick(&other.name) && calls(other, &method.name)) {
        Occasion::SomeTicks
    } else {
        Occasion::Other
    }
}

fn first_on(callers: &[Caller], occasion: Occasion) -> Option<&Caller> {
    callers.iter().find(|caller| caller.occasion == occasion)
}

impl Reader<'_> {
    /// Its lineage without the engine's classes.
    fn scripted_classes(&self, thing: ThingId) -> Vec<ClassId> {
        self.heap[thing].lineage.iter().copied().filter(|class| !self.program.is_engine(*class)).collect()
    }

    /// Judged by their text alone, so that few have to be parsed.
    fn scripts_that_may_use(&self, thing: ThingId, name: &str) -> Vec<FileId> {
        let classes: Vec<&str> =
            self.scripted_classes(thing).into_iter().map(|class| self.program[class].name.as_str()).collect();
        let file = self.program[self.heap[thing].lineage[0]].file;
        let is_gdscript = self.program.files.get(file).is_some_and(|(file, _)| file.is_gdscript());
        // In C#, only a script that names its class can hold one.
        let may_hold = |text: &str| is_gdscript || classes.iter().any(|class| text.contains(class));
        let (quoted, member) = (format!("\"{name}\""), format!(".{name}"));
        let may_use = |text: &str| text.contains(&quoted) || text.contains(&member) && may_hold(text);
        self.inputs.library.scripts_where(&format!("{} {name}", classes.join(" ")), &may_use)
    }

    fn callers_of(&mut self, thing: ThingId, name: &str) -> Vec<Caller> {
        let mut callers = Vec::new();
        for script in self.scripts_that_may_use(thing, name).into_iter().take(MOST_CALLERS) {
            for class in self.program.classes_in(script) {
                let is_enemys = self.searched.contains(&(class, true));
                if is_enemys {
                    continue;
                }
                let code = &self.program[class];
                for method in &code.methods {
                    for expression in all_expressions_within(&method.body) {
                        let Some(arguments) = use_of(expression, name) else { continue };
                        let occasion = occasion_of(expression, method, code);
                        callers.push(Caller { class, arguments: arguments.to_vec(), occasion });
                    }
                }
            }
        }
        callers
    }

    /// Its public methods that neither the engine nor its own code calls.
    fn uncalled(&self, thing: ThingId) -> Vec<(ClassId, Arc<Method>)> {
        let classes = self.scripted_classes(thing);
        let mut mentioned = Vec::new();
        for method in classes.iter().flat_map(|class| &self.program[*class].methods) {
            for part in all_expressions_within(&method.body) {
                if let Expression::Name(name) | Expression::Text(name) = part {
                    mentioned.push(name);
                }
            }
        }
        let methods = classes.iter().flat_map(|class| &self.program[*class].methods);
        let hits: Vec<&Arc<Method>> =
            methods.filter(|method| method.is_public && roles::is_hit(&method.name)).collect();
        let mut uncalled = Vec::new();
        for &class in &classes {
            for method in &self.program[class].methods {
                // A hit comes from outside too, unless another hands it on.
                let is_handed_on = hits.iter().any(|hit| hit.name != method.name && calls(hit, &method.name));
                if mentioned.contains(&&method.name) && (!roles::is_hit(&method.name) || is_handed_on) {
                    continue;
                }
                let overloads = self.program.overloads(&self.heap[thing].lineage, &method.name);
                let is_nearest = overloads.first().is_some_and(|(_, nearest)| Arc::ptr_eq(nearest, method));
                let is_open = method.is_public
                    && !method.is_static
                    && !tables::is_callback(&method.name)
                    && !roles::is_dying(&method.name);
                if is_open && is_nearest && !self.facts.called.contains(&Arc::as_ptr(method).addr()) {
                    uncalled.push((class, method.clone()));
                }
            }
        }
        uncalled
    }

    /// What its caller gives, as far as that can be told, and else what the parameter's name suggests.
    fn given_to(&mut self, method: &Method, caller: Option<&Caller>) -> Vec<Value> {
        let mut values = Vec::new();
        for (position, parameter) in method.parameters.iter().enumerate() {
            let written = caller.and_then(|caller| self.as_given_by(caller, position));
            match written.or_else(|| self.argument_by_name(method, parameter)) {
                Some(value) => values.push(value),
                None if parameter.usual.is_some() => break,
                None => values.push(Value::Unknown(format!("{} of {}", parameter.name, method.name).into())),
            }
        }
        values
    }

    fn argument_by_name(&mut self, method: &Method, parameter: &Parameter) -> Option<Value> {
        let Parameter { name, type_name, .. } = parameter;
        if roles::is_noise(&method.name) && roles::is_place(name) {
            Some(self.point(Formula::Place(Target::Noise)))
        } else if type_name.starts_with("Vector") || roles::is_place(name) {
            Some(self.point(PLAYER))
        } else if roles::is_player(name) || roles::is_quarry(name) || roles::is_attacker(name) {
            Some(self.player_as(type_name))
        } else if roles::is_route(name) {
            Some(Value::Route)
        } else if roles::is_hit(&method.name) && ["", "int", "float"].contains(&type_name.as_str()) {
            Some(Value::Integer(HIT))
        } else {
            None
        }
    }

    fn as_given_by(&mut self, caller: &Caller, position: usize) -> Option<Value> {
        let argument = caller.arguments.get(position)?;
        let this = Value::Thing(self.instance_of(caller.class));
        let value = self.leniently(|reader| reader.within(caller.class, this, |reader| reader.evaluate(argument)));
        let has_gap = value.cases().iter().any(|case| case.is_unknown() || matches!(case, Value::Null | Value::Never));
        if has_gap { None } else { Some(value) }
    }

    fn call_from_outside(
        &mut self,
        thing: ThingId,
        (class, method): &(ClassId, Arc<Method>),
        caller: Option<&Caller>,
        test: Formula,
    ) {
        let called = self.facts.called.clone();
        self.when(test, &mut |reader| {
            let given = reader.given_to(method, caller);
            reader.invoke(Value::Thing(thing), *class, method, Given::starting(given));
        });
        // They must still count as uncalled in the next reading.
        self.facts.called = called;
    }

    /// Fields first, as a spawner sets those before it calls anything.
    pub fn set_up_from_outside(&mut self, thing: ThingId) {
        let follows_callers = self.inputs.approach.follows_callers;
        if follows_callers {
            self.set_fields_from_outside(thing);
        }
        for uncalled in self.uncalled(thing) {
            let (_, method) = &uncalled;
            let callers = self.callers_of(thing, &method.name);
            let caller = first_on(&callers, Occasion::Start);
            let is_set_up = roles::sets_up(&method.name) && (caller.is_some() || self.inputs.library.is_loose());
            if is_set_up || follows_callers && caller.is_some() {
                self.pass.line = method.line;
                self.pass.origin = Origin::default();
                self.call_from_outside(thing, &uncalled, caller, Formula::Truth(true));
            }
        }
    }

    fn set_fields_from_outside(&mut self, thing: ThingId) {
        for class in self.scripted_classes(thing) {
            let code = self.program[class].clone();
            for field in &code.fields {
                let callers = self.callers_of(thing, &field.name);
                if let Some(caller) = first_on(&callers, Occasion::Start)
                    && let Some(value) = self.as_given_by(caller, 0)
                    && matches!(value, Value::Thing(_) | Value::Route | Value::Truth(_) | Value::Member(..))
                    && value.is_fixed()
                {
                    self.go_to_line(field.line);
                    self.remark(format!("{} is taken to be set as the game sets this enemy up", field.name));
                    self.set_member(&Value::Thing(thing), &field.name, value);
                }
            }
        }
    }

    /// On each tick, on a hit, on a noise, or when an input is flipped on.
    pub fn calls_from_outside(&mut self, thing: ThingId) {
        let approach = &self.inputs.approach;
        for uncalled in self.uncalled(thing) {
            let (_, method) = &uncalled;
            let name = method.name.clone();
            let callers = self.callers_of(thing, &name);
            self.pass.line = method.line;
            self.pass.origin = Origin::default();
            if roles::is_hit(&name) {
                let was_hit = formula::and(Formula::Truth(!approach.is_lean), Formula::Sense(Sense::WasHit));
                self.pass.is_wounded = true;
                self.call_from_outside(thing, &uncalled, None, was_hit);
                self.pass.is_wounded = false;
            } else if let Some(caller) = first_on(&callers, Occasion::EveryTick) {
                self.call_from_outside(thing, &uncalled, Some(caller), Formula::Truth(true));
            } else if approach.follows_callers
                && let Some(caller) = first_on(&callers, Occasion::SomeTicks)
            {
                self.remark(format!("{} is taken to call {name} on every tick", self.program[caller.class].name));
                self.call_from_outside(thing, &uncalled, Some(caller), Formula::Truth(true));
            } else if roles::sets_up(&name)
                || first_on(&callers, Occasion::Start).is_some() && approach.follows_callers
                || callers.is_empty() && !self.inputs.library.is_loose()
            {
                continue;
            } else if approach.is_lean {
                self.pass.left_out.push((method.line, name));
            } else if roles::is_noise(&name) {
                self.guess(format!("{name} is taken to be called for each noise that the lab's ears pick up"));
                self.call_from_outside(thing, &uncalled, None, Formula::Sense(Sense::Heard));
            } else {
                self.call_on_input(thing, &uncalled, callers.first());
            }
        }
    }

    fn call_on_input(&mut self, thing: ThingId, uncalled: &(ClassId, Arc<Method>), caller: Option<&Caller>) {
        let name = &uncalled.1.name;
        if let Some(caller) = caller {
            let caller_name = &self.program[caller.class].name;
            self.guess(format!("{caller_name} calls {name}, and here a switch that you flip does"));
        }
        let question = caller.is_none().then(|| format!("What calls {name}?"));
        let role = Role::Switch { is_on: false, is_input: true };
        let input = Formula::Name(self.ask(&format!("call_{name}"), role, question));
        let latch = self.name((thing, format!("called {name}").into()), |_| {
            Name::working(&format!("{name}_was_called"), Role::Flag, String::new())
        });
        let is_new = formula::and(input.clone(), formula::not(self.now(latch)));
        self.call_from_outside(thing, uncalled, caller, is_new);
        self.emit(StepKind::Let(latch, input));
    }
}
