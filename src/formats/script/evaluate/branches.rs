//! Tests. Both arms are walked, and what they leave differently then depends on the test.

use super::reader::{Locals, MOST_PARTS, Pass, Path, Reader};
use super::value::{Held, Value};
use crate::formats::script::emit::draft::{Deed, Origin, Step};
use crate::formats::script::emit::formula::{self, Formula};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// A field that can be more vectors than this after an `if` is read back from its variable.
const MOST_CASES: usize = 12;

/// What one arm of an `if` leaves.
struct Arm {
    value: Value,
    steps: Vec<Step>,
    locals: Locals,
    path: Path,
    origin: Origin,
}

impl Reader<'_> {
    /// Does `with` for each thing that a value can be, under the test for that.
    pub fn each_case(&mut self, value: &Value, with: &mut dyn FnMut(&mut Self, &Value) -> Value) -> Value {
        let Value::Either(test, sides) = value else { return with(self, value) };
        self.branch(test.clone(), &mut |reader, holds| reader.each_case(&sides[usize::from(!holds)], with))
    }

    pub fn when(&mut self, test: Formula, then: &mut dyn FnMut(&mut Self)) {
        self.branch(test, &mut |reader, holds| {
            if holds {
                then(reader);
            }
            Value::Null
        });
    }

    pub fn assume(&mut self, fact: Formula) {
        match fact {
            Formula::Binary(left, "and", right) => {
                self.assume(*left);
                self.assume(*right);
            }
            fact => {
                let inner = match &fact {
                    Formula::Kept(kept) => Some(kept.inner.clone()),
                    Formula::Not(inner) if let Formula::Kept(kept) = &**inner => Some(formula::not(kept.inner.clone())),
                    _ => None,
                };
                self.pass.path.assumed.push(fact);
                // What a test says of values that are themselves kept stays true.
                let is_lasting = |inner: &Formula| {
                    inner.size() < 40 && inner.parts().iter().any(|part| matches!(part, Formula::Kept(_)))
                };
                if let Some(inner) = inner.filter(is_lasting) {
                    self.assume(inner);
                }
            }
        }
    }

    /// Writes an `if`, with `side` walking each arm. What the arms leave differently then depends on the test.
    pub fn branch(&mut self, test: Formula, side: &mut dyn FnMut(&mut Self, bool) -> Value) -> Value {
        let test = test.given(&self.pass.path.assumed);
        if let Formula::Truth(holds) = test {
            return side(self, holds);
        } else if !self.spend_work() {
            return Value::Never;
        }
        let (line, origin, outer) = (self.pass.line, self.pass.origin.clone(), std::mem::take(&mut self.pass.out));
        let subject = self.pass.subject.clone();
        let (locals, path) = (self.scope().locals.clone(), self.pass.path.clone());
        (self.pass.depth, self.pass.nesting) = (self.pass.depth + 1, self.pass.nesting + 1);
        let [yes, no] = [true, false].map(|holds| {
            (self.scope_mut().locals, self.pass.path) = (locals.clone(), path.clone());
            (self.pass.line, self.pass.origin) = (line, origin.clone());
            self.assume(if holds { test.clone() } else { formula::not(test.clone()) });
            let value = side(self, holds);
            let Pass { out, path, origin, .. } = &mut self.pass;
            let (steps, path, origin) = (std::mem::take(out), std::mem::take(path), std::mem::take(origin));
            Arm { value, steps, locals: self.scope().locals.clone(), path, origin }
        });
        (self.pass.depth, self.pass.nesting) = (self.pass.depth - 1, self.pass.nesting - 1);
        (self.pass.out, self.pass.line, self.pass.origin, self.pass.path) = (outer, line, origin, path);
        self.pass.subject = subject;
        self.join(test, yes, no)
    }

    fn join(&mut self, test: Formula, mut yes: Arm, mut no: Arm) -> Value {
        let is_same = |one: &Held, other: &Held| Rc::ptr_eq(one, other) || one.0 == other.0;
        let moments = &mut self.pass.path.moments;
        let mut read = test.reads();
        read.retain(|changing| moments.contains_key(changing));
        moments.retain(|changing, moment| [&yes, &no].iter().all(|arm| arm.path.moments.get(changing) == Some(moment)));
        // If an arm changes what the test reads, it is the test's answer that has to be kept.
        let is_spoilt = read.iter().any(|changing| !moments.contains_key(changing));
        let is_simple = matches!(test, Formula::Kept(_));
        let held = if !is_simple && (is_spoilt || test.parts().len() > MOST_PARTS) {
            formula::kept(self.new_moment(), test.clone())
        } else {
            test.clone()
        };
        let tested = self.pass.origin.clone();
        let merged = |one: &Held, other: &Held| {
            if is_same(one, other) {
                return one.clone();
            }
            let mut origin = one.1.clone();
            origin.add(&other.1);
            origin.add(&tested);
            Rc::new((Value::either(held.clone(), one.0.clone(), other.0.clone()), origin))
        };

        let mut locals = no.locals.clone();
        for (name, one) in &yes.locals.values {
            locals.set(name, no.locals.get(name).map_or(one.clone(), |other| merged(one, other)));
        }
        locals.this = Value::either(held.clone(), yes.locals.this.clone(), no.locals.this.clone());
        locals.exit = Value::either(held.clone(), yes.locals.exit.clone(), no.locals.exit.clone());
        locals.result = merged(&yes.locals.result, &no.locals.result);
        self.scope_mut().locals = locals;

        let mut known = FxHashMap::default();
        let as_stored: Held = Rc::new((Value::AsStored, Origin::default()));
        for cell in yes.path.known.keys().chain(no.path.known.keys().filter(|cell| !yes.path.known.contains_key(*cell)))
        {
            let [one, other] = [&yes, &no].map(|arm| arm.path.known.get(cell).unwrap_or(&as_stored));
            if is_same(one, other) {
                known.insert(cell.clone(), one.clone());
                continue;
            }
            let both = merged(one, other);
            // Anything else is read back from its variable, so that the rules test what the script does.
            let has_shape = |case: &&Value| {
                matches!(case, Value::Vector(_) | Value::Rotation(_) | Value::Record(..) | Value::List(_))
            };
            let cases = both.0.cases();
            let is_worth_keeping = match &both.0 {
                Value::Truth(truth) => truth.is_steady() && truth.size() <= MOST_PARTS,
                _ if cases.contains(&&Value::AsStored) => {
                    cases.len() <= MOST_CASES && cases.iter().any(|case| matches!(case, Value::Vector(_)))
                }
                _ => cases.len() <= MOST_CASES && cases.iter().any(has_shape),
            };
            // An export has its own variable for every point that it chooses among.
            if is_worth_keeping && self.export.is_none() {
                known.insert(cell.clone(), both);
            }
        }
        self.pass.path.known = known;
        self.add_if(held.clone(), std::mem::take(&mut yes.steps), std::mem::take(&mut no.steps), &test);
        self.pass.origin.add(&yes.origin);
        self.pass.origin.add(&no.origin);
        Value::either(held, yes.value, no.value)
    }

    /// One that asks what the last one asked goes on in that one's arms.
    fn add_if(&mut self, held: Formula, then: Vec<Step>, otherwise: Vec<Step>, test: &Formula) {
        let out = &mut self.pass.out;
        let last = out.iter().rposition(|step| !matches!(step.deed, Deed::Pass(_)));
        if let Some(last) = last
            && let Deed::If(earlier, ..) = &out[last].deed
            && let Some(is_same) = [true, false]
                .into_iter()
                .find(|same| *earlier == if *same { test.clone() } else { formula::not(test.clone()) })
        {
            let passed = out.split_off(last + 1);
            if let Deed::If(_, first, second) = &mut out[last].deed {
                let (yes, no) = if is_same { (first, second) } else { (second, first) };
                yes.extend(passed.iter().cloned().chain(then));
                no.extend(passed.into_iter().chain(otherwise));
            }
        } else if !then.is_empty() || !otherwise.is_empty() {
            self.emit(Deed::If(held, then, otherwise));
        }
    }
}
