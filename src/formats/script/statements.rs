//! Statements and calls of the script's own methods, to steps.
//!
//! A method is read where it is called. An `if` that can jump takes the rest of its method into each arm that does not. A
//! wait puts the rest aside, to be read once under a flag and a countdown of its own.

use super::calls::{self, Meaning, meaning};
use super::draft::{Deed, Role, Step};
use super::formula::{self, Formula};
use super::operators::ROUTE_END;
use super::reader::{Reader, Rest, Scope, Sequel, Wait};
use super::syntax::{Expression, Kind, Line, Method, Statement, all_expressions, all_statements, any_statement};
use super::value::{Origin, Thing, Value, Vector, mentions};
use crate::rules::Order;
use std::collections::BTreeSet;

/// Calls inside calls, and tests inside tests.
const MOST_CALLS: usize = 24;
const MOST_TESTS: usize = 64;
/// Less than any tick, so it ends on the next.
const A_MOMENT: Formula = Formula::Number(0.0005);

fn waits(kind: &Kind) -> bool {
    matches!(kind, Kind::Do(Expression::Wait(_)))
}

fn leaves_method(kind: &Kind) -> bool {
    waits(kind) || matches!(kind, Kind::Return(_))
}

fn jumps(kind: &Kind) -> bool {
    leaves_method(kind) || matches!(kind, Kind::Break | Kind::Continue)
}

impl<'a> Reader<'a> {
    pub fn call(&mut self, script: usize, (class, method): (usize, &'a Method), arguments: Vec<Value>) -> Value {
        if self.scopes.len() > MOST_CALLS
            || self.scopes.iter().filter(|scope| scope.line == method.line && scope.method == method.name).count() > 1
        {
            self.fail(
                &format!("{} calls itself, and rules have no recursion", method.name),
                "Write it as a loop with a wait, or with a flag",
            );
            return Value::Null;
        }
        self.facts.called.insert(method.line);
        let (line, origin, context) = (self.line, self.origin.clone(), self.context.clone());
        self.context.lines.extend([line, method.line]);
        self.scopes.push(Scope { script, class, method: method.name.clone(), line: method.line, ..Scope::default() });
        let mut given = arguments.into_iter();
        for (name, usual) in &method.parameters {
            let value = given.next().or_else(|| usual.as_ref().map(|own| self.evaluate(own))).unwrap_or(Value::Null);
            self.scope().locals.insert(name.clone(), (value, origin.clone()));
        }
        let value = self.go_on(vec![Rest::Statements(&method.body)]);
        self.scopes.pop();
        self.origin.add(&origin);
        self.origin.lines.insert(method.line);
        (self.line, self.context) = (line, context);
        value
    }

    pub fn call_named(&mut self, script: usize, name: &str, arguments: Vec<Value>) -> Option<Value> {
        self.method(script, name, Some(arguments.len())).map(|method| self.call(script, method, arguments))
    }

    /// Reads to the end of the method, or to a wait, and returns what that returns. The last of `rest` comes first.
    pub fn go_on(&mut self, mut rest: Vec<Rest<'a>>) -> Value {
        if self.depth > MOST_TESTS {
            self.fail("The script's tests are nested too deeply", "Split it into states");
        }
        while let Some(next) = rest.pop().filter(|_| self.spend_work()) {
            let statement = match next {
                Rest::Statements([first, others @ ..]) => {
                    rest.push(Rest::Statements(others));
                    first
                }
                Rest::Loop(statement) => statement,
                _ => continue,
            };
            self.line = statement.line;
            self.origin = Origin {
                lines: (statement.line.1..=statement.last_line).map(|line| (statement.line.0, line)).collect(),
                ..Origin::default()
            };
            self.out.push(Step { line: statement.line, ..Step::plain(Deed::Pass(statement.last_line)) });
            if let Some(value) = self.statement(statement, &mut rest) {
                return value;
            }
        }
        self.origin = Origin::default();
        Value::Null
    }

    /// With a value once it has dealt with all the rest.
    fn statement(&mut self, statement: &'a Statement, rest: &mut Vec<Rest<'a>>) -> Option<Value> {
        match &statement.kind {
            Kind::Do(Expression::Wait(what)) => return self.wait(what, rest),
            Kind::Do(expression) => self.perform(expression),
            Kind::Declare(name, value) => {
                let value = self.evaluate(value);
                self.set_local(name, value);
            }
            Kind::Return(_) if let Some(caller) = rest.iter().rposition(|own| matches!(own, Rest::Caller)) => {
                rest.truncate(caller)
            }
            Kind::Return(value) => return Some(self.evaluate(value)),
            Kind::Break => while rest.pop().is_some_and(|own| !matches!(own, Rest::Exit)) {},
            Kind::Continue => while rest.pop_if(|own| matches!(own, Rest::Statements(_))).is_some() {},
            Kind::Block(body) if any_statement(body, &leaves_method) => {
                rest.extend([Rest::Exit, Rest::Statements(body)])
            }
            Kind::Block(body) => {
                _ = self.under(Formula::Truth(true), [vec![Rest::Exit, Rest::Statements(body)], Vec::new()])
            }
            Kind::If(test, then, otherwise) => {
                let test = self.test(test);
                if let (Formula::Truth(holds), true) = (&test, self.origin.may_vary) {
                    self.passed_by.push((statement.line, if *holds { otherwise } else { then }));
                }
                let arms = [then, otherwise].map(|arm| vec![Rest::Statements(arm)]);
                return self.either_way(
                    test,
                    arms,
                    any_statement(then, &jumps) || any_statement(otherwise, &jumps),
                    rest,
                );
            }
            Kind::While(test, body) if any_statement(body, &waits) => {
                let (test, context) = (self.test(test), self.context.clone());
                if self.loops.iter().any(|own| std::ptr::eq(*own, statement)) && test != Formula::Truth(false) {
                    self.leave_out("A way round this loop with no wait");
                    return Some(Value::Null);
                }
                self.context.lines.insert(statement.line);
                self.loops.push(statement);
                let value = self.either_way(
                    test,
                    [vec![Rest::Exit, Rest::Loop(statement), Rest::Statements(body)], Vec::new()],
                    true,
                    rest,
                );
                self.loops.pop();
                self.context = context;
                return value;
            }
            Kind::While(test, body) => {
                let is_over_finds = matches!(test, Expression::Binary(_, "<", count) if matches!(self.evaluate(count), Value::Either(..)));
                let test = self.test(test);
                if !is_over_finds {
                    self.guess("This loop is taken to go round once".to_owned());
                }
                return self.either_way(
                    test,
                    [vec![Rest::Exit, Rest::Statements(body)], Vec::new()],
                    any_statement(body, &leaves_method),
                    rest,
                );
            }
            Kind::Each(name, list, body) => {
                let (test, element) = match self.evaluate(list) {
                    Value::Found(test, element) => (test, *element),
                    Value::Thing(Thing::Player) => (Formula::Truth(true), Value::Thing(Thing::Player)),
                    Value::Null => return None,
                    other => {
                        self.guess("This loop is taken to go round once".to_owned());
                        (
                            Formula::Truth(true),
                            if other == Value::Thing(Thing::Route) {
                                Value::Thing(Thing::Waypoint)
                            } else {
                                Value::Thing(Thing::Other(name.clone()))
                            },
                        )
                    }
                };
                self.set_local(name, element);
                return self.either_way(
                    test,
                    [vec![Rest::Exit, Rest::Statements(body)], Vec::new()],
                    any_statement(body, &leaves_method),
                    rest,
                );
            }
        }
        None
    }

    /// What no reading came to is not simply ignored, if the game may come to it and it is not just for show.
    pub fn doubt_what_was_passed_by(&mut self) {
        let reached: BTreeSet<Line> = self.draft.steps().iter().map(|step| step.line).collect();
        let matters = |own: &Expression| match own {
            Expression::Assign(what, _) | Expression::Call(what, _) => {
                let (text, last) = (what.words(), what.words().rsplit('.').next().and_then(meaning));
                !calls::is_for_show(&text) && last != Some(Meaning::Nothing)
            }
            _ => false,
        };
        for (line, arm) in std::mem::take(&mut self.passed_by) {
            // The way back along a route is part of taking the next waypoint.
            let is_index =
                |own: &Expression| self.facts.route_indices.contains(&format!("{}.{}", self.inputs.main, own.words()));
            if all_expressions(arm).any(|own| matches!(own, Expression::Binary(index, "-", _) if is_index(index))) {
                self.draft.order = Order::PingPong;
                self.draft.notes.lines.extend(all_statements(arm).iter().map(|own| own.line));
                continue;
            }
            let deeds =
                all_statements(arm).into_iter().filter(|own| matches!(&own.kind, Kind::Do(own) if matters(own)));
            if let Some(first) = deeds.map(|own| own.line).find(|own| *own == line || !reached.contains(own)) {
                self.line = line;
                self.remark(format!("This test always comes out one way here, so line {} is never reached", first.1));
            }
        }
    }

    pub fn test(&mut self, expression: &'a Expression) -> Formula {
        let value = self.evaluate(expression);
        self.truth_of(&value).given(&self.assumed)
    }

    fn under(&mut self, test: Formula, arms: [Vec<Rest<'a>>; 2]) -> Value {
        let (origin, is_settled) = (self.origin.clone(), matches!(test, Formula::Truth(_)));
        let value = self.branch(test, &mut |reader, holds| reader.go_on(arms[usize::from(!holds)].clone()));
        if is_settled {
            self.origin.add(&origin);
        }
        value
    }

    fn either_way(
        &mut self,
        test: Formula,
        arms: [Vec<Rest<'a>>; 2],
        takes_rest: bool,
        rest: &[Rest<'a>],
    ) -> Option<Value> {
        // The test for the end of a route is part of taking the next waypoint, and so are the lines that it guards.
        if self.origin.lines.remove(&ROUTE_END) && matches!(test, Formula::Truth(_)) {
            for arm in arms.iter().flatten() {
                if let Rest::Statements(statements) = arm {
                    self.origin.lines.extend(statements.iter().map(|own| own.line));
                }
            }
            self.count_line();
        }
        let value = self.under(test, arms.map(|arm| [if takes_rest { rest } else { &[] }, &arm].concat()));
        takes_rest.then_some(value)
    }

    /// A local that reads a variable, or is random, becomes a variable itself.
    pub fn set_local(&mut self, name: &str, mut value: Value) {
        let changes = |formula: &&Formula| {
            formula
                .names()
                .any(|name| matches!(self.draft.names[name].role, Role::Number | Role::Flag | Role::Choice(_)))
                || formula.is_random()
        };
        if value.formulas().iter().any(changes)
            && !matches!(value, Value::Vector(_))
            && !matches!(&value, Value::Number(own) if own.parts().contains(&&Formula::Now))
        {
            value = self.kept_in(name, value);
        }
        let origin = self.origin.clone();
        self.scope().locals.insert(name.to_owned(), (value, origin));
    }

    fn kept_in(&mut self, wanted: &str, value: Value) -> Value {
        let Scope { script, method, .. } = self.scope();
        let key = format!("{script}.{method}.{wanted}");
        let (role, formula, wrap): (Role, Formula, fn(Formula) -> Value) = match value {
            Value::Number(own) if !matches!(own, Formula::Squared(_) | Formula::Cosine(_) | Formula::Radians(_)) => {
                (Role::Number, own, Value::Number)
            }
            Value::Truth(own) => (Role::Flag, own, Value::Truth),
            Value::Point(own) => (Role::Point, own, Value::Point),
            Value::Vector(own) => return Value::Vector(self.frozen(&key, wanted, &own).unwrap_or(own)),
            other => return other,
        };
        let name = self.name(&format!("{key}:{role:?}"), wanted, role);
        if formula != Formula::Name(name) {
            self.emit(Deed::Let(name, formula));
        }
        wrap(Formula::Name(name))
    }

    /// A direction that stays as it is now, whoever moves.
    pub fn frozen(&mut self, key: &str, wanted: &str, vector: &Vector) -> Option<Vector> {
        let length = vector.length().filter(|_| !matches!(vector, Vector::Between(.., None) | Vector::Zero))?;
        let far = self.far_along(vector)?;
        let name = self.name(&format!("{key}:far"), wanted, Role::Point);
        if far != Formula::Name(name) {
            self.emit(Deed::Let(name, far));
        }
        Some(Vector::Between(formula::HERE, Formula::Name(name), Some(length)))
    }

    pub fn far_along(&self, vector: &Vector) -> Option<Formula> {
        match vector {
            Vector::Between(formula::HERE, far @ Formula::Name(name), _)
                if self.draft.names[*name].key.ends_with(":far") =>
            {
                Some(far.clone())
            }
            _ => vector.horizon(self.inputs.scale),
        }
    }

    pub fn can_wait(&mut self) -> bool {
        let (class, method) = (self.scope().class, self.scope().method.clone());
        self.method(class, &method, None).is_some_and(|(_, own)| any_statement(&own.body, &waits))
    }

    /// Whether a local of this name can hold one thing at one wait, and another the next time.
    fn varies(&self, local: &str) -> bool {
        let methods = self.inputs.classes.iter().flat_map(|class| &class.methods);
        methods.filter(|own| any_statement(&own.body, &waits)).any(|own| {
            own.parameters.iter().any(|(name, _)| name == local)
                || all_expressions(&own.body)
                    .any(|own| matches!(own, Expression::Assign(target, _) if target.words() == local))
        })
    }

    /// Goes on in a method, and comes back to `rest` when that is done.
    fn wait_for(&mut self, method: &'a Method, arguments: &'a [Expression], rest: &mut Vec<Rest<'a>>) {
        self.facts.called.insert(method.line);
        self.draft.notes.lines.insert(self.line);
        for ((name, _), argument) in method.parameters.iter().zip(arguments) {
            let value = self.evaluate(argument);
            self.set_local(name, value);
        }
        if rest.len() > 4 * MOST_CALLS {
            self.fail(&format!("{} waits for itself, and rules have no recursion", method.name), "Write it as a loop");
        }
        rest.extend([Rest::Caller, Rest::Statements(&method.body)]);
    }

    fn wait(&mut self, what: &'a Expression, rest: &mut Vec<Rest<'a>>) -> Option<Value> {
        let (function, arguments) = match what {
            Expression::Member(inner, signal)
                if let (Expression::Call(function, arguments), "timeout") = (&**inner, signal.as_str()) =>
            {
                (function.words(), &arguments[..])
            }
            Expression::Call(function, arguments) => (function.words(), &arguments[..]),
            other => (other.words(), &[][..]),
        };
        let (script, last) = (self.scope().script, function.rsplit('.').next().unwrap_or_default().to_owned());
        let seconds = match (meaning(&last), arguments) {
            (Some(Meaning::Coroutine), [inner @ Expression::Call(function, _)])
                if matches!(**function, Expression::Name(_)) =>
            {
                return self.wait(inner, rest);
            }
            (Some(Meaning::Coroutine), [name, given @ ..]) => {
                let name = self.evaluate(name);
                self.each_case(&name, &mut |reader, case| match case {
                    Value::Word(name) if let Some((_, method)) = reader.method(script, name, None) => {
                        let mut rest = rest.clone();
                        reader.wait_for(method, given, &mut rest);
                        reader.go_on(rest);
                    }
                    _ => reader.leave_out("What this starts"),
                });
                return Some(Value::Null);
            }
            _ if let Some((_, method)) = self.method(script, &function, Some(arguments.len())) => {
                self.wait_for(method, arguments, rest);
                return None;
            }
            // Scripts wait for a frame at the start so that the rest of the scene is there.
            _ if self.is_starting
                && self.inputs.is_godot
                && self.depth == 0
                && mentions(&last, "frame ready")
                && !rest.iter().any(|own| matches!(own, Rest::Loop(_))) =>
            {
                return None;
            }
            _ if *what == Expression::Null || mentions(&last, "frame fixedupdate") => A_MOMENT,
            _ => match self.evaluate(what) {
                Value::Thing(Thing::Node(timer)) => {
                    self.guess(format!("{timer} is taken to have just been started"));
                    self.wait_time(&timer)
                }
                Value::Number(seconds) => seconds,
                _ => self.number_of(&Value::Unknown(format!("the wait on line {}", self.line.1))),
            },
        };
        let Scope { method, locals, .. } = self.scope().clone();
        for (name, (value, origin)) in locals {
            if value.formulas().iter().all(|own| matches!(own, Formula::Name(_) | Formula::Number(_)))
                && !self.varies(&name)
            {
                continue;
            }
            let own = std::mem::replace(&mut self.origin, origin.clone());
            let kept = self.kept_in(&name, value);
            self.scope().locals.insert(name, (kept, origin));
            self.origin = own;
        }
        let sequel = Sequel::Resume(rest.clone(), self.scope().clone());
        // By its address, since a line can have two waits.
        self.begin_wait(&format!("coroutine {script}.{method} {what:p}"), &method, seconds, Some(sequel), false);
        Some(Value::Null)
    }

    /// The flag and the countdown of a wait.
    pub fn wait_names(&mut self, key: &str, wanted: &str) -> (usize, usize) {
        (
            self.name(key, &format!("{wanted}_waiting"), Role::Flag),
            self.name(&format!("{key} left"), &format!("{wanted}_wait_left"), Role::Number),
        )
    }

    /// One that is under way goes on as it is, unless it `restarts`.
    pub fn begin_wait(
        &mut self,
        key: &str,
        wanted: &str,
        seconds: Formula,
        sequel: Option<Sequel<'a>>,
        restarts: bool,
    ) {
        let (flag, left) = self.wait_names(key, wanted);
        if let Some(sequel) = sequel.filter(|_| self.waits.iter().all(|own| own.key != key)) {
            self.waits.push(Wait { key: key.to_owned(), flag, left, line: self.line, sequel });
        }
        let is_free =
            if restarts || self.is_starting { Formula::Truth(true) } else { formula::not(Formula::Name(flag)) };
        self.when(is_free, &mut |reader| {
            reader.emit(Deed::Let(left, seconds.clone()));
            reader.emit(Deed::Let(flag, Formula::Truth(true)));
        });
    }

    /// The wait with this key, or all of a script's if the key ends in a dot. Names outlive a reading, so it reaches
    /// waits that come later in the script too.
    pub fn cancel_waits(&mut self, key: &str) {
        let is_whole = |rest: &str| key.ends_with('.') || rest.is_empty() || rest.starts_with(' ');
        let is_flag = |id: &usize| {
            self.draft.names[*id].role == Role::Flag
                && self.draft.names[*id].key.strip_prefix(key).is_some_and(is_whole)
        };
        for flag in (0..self.draft.names.len()).filter(is_flag).collect::<Vec<_>>() {
            self.emit(Deed::Let(flag, Formula::Truth(false)));
        }
    }
}
