//! Statements and calls of the script's own methods, to steps.
//!
//! A method is read where it is called. An `if` that can jump takes the rest of its method into each arm that does not. A
//! wait puts the rest aside, to be read once under a flag and a countdown of its own.

use super::calls::{Meaning, meaning};
use super::draft::{Deed, Role};
use super::formula::{self, Formula};
use super::reader::{Reader, Rest, Scope, Sequel, Wait};
use super::syntax::{Expression, Kind, Method, Statement, any_statement};
use super::value::{Origin, Thing, Value};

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
        while let Some(next) = rest.pop().filter(|_| self.works()) {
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
                let arms = [then, otherwise].map(|arm| vec![Rest::Statements(arm)]);
                return self.either_way(
                    test,
                    arms,
                    any_statement(then, &jumps) || any_statement(otherwise, &jumps),
                    rest,
                );
            }
            Kind::While(test, body) if any_statement(body, &waits) => {
                if self.context.lines.contains(&statement.line) {
                    self.leave_out("A way round this loop with no wait");
                    return Some(Value::Null);
                }
                let (test, context) = (self.test(test), self.context.clone());
                self.context.lines.insert(statement.line);
                let value = self.either_way(
                    test,
                    [vec![Rest::Exit, Rest::Loop(statement), Rest::Statements(body)], Vec::new()],
                    true,
                    rest,
                );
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

    pub fn test(&mut self, expression: &'a Expression) -> Formula {
        let value = self.evaluate(expression);
        self.truth_of(&value)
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
        if self.origin.lines.remove(&super::evaluate::ROUTE_END) && matches!(test, Formula::Truth(_)) {
            for arm in arms.iter().flatten() {
                if let Rest::Statements(statements) = arm {
                    self.origin.lines.extend(statements.iter().map(|own| own.line));
                }
            }
            self.emit(Deed::Note);
        }
        let value = self.under(test, arms.map(|arm| [if takes_rest { rest } else { &[] }, &arm].concat()));
        takes_rest.then_some(value)
    }

    /// A local that reads a variable, or is kept over a wait, becomes a variable itself.
    pub fn set_local(&mut self, name: &str, mut value: Value) {
        let Scope { script, class, method, .. } = self.scope().clone();
        let can_wait = self.method(class, &method, None).is_some_and(|(_, own)| any_statement(&own.body, &waits));
        let changes = |formula: &&Formula| {
            formula
                .names()
                .any(|name| matches!(self.draft.names[name].role, Role::Number | Role::Flag | Role::Choice(_)))
                || formula.parts().iter().any(|own| matches!(own, Formula::Call(function, _) if function.is_random()))
        };
        let is_loop_kept = can_wait && matches!(value, Value::Number(_) | Value::Truth(_));
        if is_loop_kept
            || value.formulas().iter().any(changes)
                && !matches!(&value, Value::Number(own) if own.parts().contains(&&Formula::Now))
        {
            value = self.kept_in(&format!("{script}.{method}.{name}"), name, value);
        }
        let origin = self.origin.clone();
        self.scope().locals.insert(name.to_owned(), (value, origin));
    }

    fn kept_in(&mut self, key: &str, wanted: &str, value: Value) -> Value {
        let (role, formula, wrap): (Role, Formula, fn(Formula) -> Value) = match value {
            Value::Number(own) if !matches!(own, Formula::Squared(_) | Formula::Cosine(_) | Formula::Radians(_)) => {
                (Role::Number, own, Value::Number)
            }
            Value::Truth(own) => (Role::Flag, own, Value::Truth),
            Value::Point(own) => (Role::Point, own, Value::Point),
            other => return other,
        };
        let name = self.name(&format!("{key}:{role:?}"), wanted, role);
        self.emit(Deed::Let(name, formula));
        wrap(Formula::Name(name))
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
            (Some(Meaning::Coroutine), [inner]) => return self.wait(inner, rest),
            _ if let Some((_, method)) = self.method(script, &function, Some(arguments.len())) => {
                self.facts.called.insert(method.line);
                for ((name, _), argument) in method.parameters.iter().zip(arguments) {
                    let value = self.evaluate(argument);
                    self.set_local(name, value);
                }
                if rest.len() > 4 * MOST_CALLS {
                    self.fail(
                        &format!("{} waits for itself, and rules have no recursion", method.name),
                        "Write it as a loop",
                    );
                } else if any_statement(&method.body, &|kind| matches!(kind, Kind::Return(_))) {
                    self.leave_out("Where this returns to");
                }
                rest.push(Rest::Statements(&method.body));
                return None;
            }
            (Some(Meaning::Until | Meaning::While), _) => {
                self.leave_out("What this waits for");
                A_MOMENT
            }
            _ if *what == Expression::Null || super::value::mentions(&last, "frame fixedupdate") => A_MOMENT,
            _ => match self.evaluate(what) {
                Value::Thing(Thing::Node(timer)) => {
                    self.guess(format!("{timer} is taken to have just been started"));
                    self.wait_time(&timer)
                }
                Value::Number(seconds) => seconds,
                _ => self.number_of(&Value::Unknown(format!("the wait for {}", what.words()))),
            },
        };
        let Scope { method, locals, .. } = self.scope().clone();
        for (name, (value, origin)) in locals.into_iter().filter(|(_, (value, _))| {
            value.formulas().iter().any(|own| !matches!(own, Formula::Name(_) | Formula::Number(_)))
        }) {
            let own = std::mem::replace(&mut self.origin, origin.clone());
            let kept = self.kept_in(&format!("{script}.{method}.{name}"), &name, value);
            self.scope().locals.insert(name, (kept, origin));
            self.origin = own;
        }
        let sequel = Sequel::Resume(rest.clone(), self.scope().clone());
        self.begin_wait(&format!("coroutine {script}.{method} {:?}", self.line), &method, seconds, Some(sequel), false);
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
        self.branch(is_free, &mut |reader, holds| {
            if holds {
                reader.emit(Deed::Let(left, seconds.clone()));
                reader.emit(Deed::Let(flag, Formula::Truth(true)));
            }
            Value::Null
        });
    }

    /// Of those whose keys start so. Names outlive a reading, so it reaches waits that come later in the script too.
    pub fn cancel_waits(&mut self, start: &str) {
        let is_flag =
            |name: &usize| self.draft.names[*name].key.starts_with(start) && self.draft.names[*name].role == Role::Flag;
        for flag in (0..self.draft.names.len()).filter(is_flag).collect::<Vec<_>>() {
            self.emit(Deed::Let(flag, Formula::Truth(false)));
        }
    }
}
