//! Reads back a class that Chaselab exported, edited or not.
//!
//! Its helpers are to it what the engine's calls are to any script. So the C# that each sense, place, function and action
//! declares is matched, and the helpers themselves are read only for the settings that were written into them.

use super::reader::{Export, Reader};
use super::value::Value;
use super::vector::Vector;
use crate::formats::export::csharp::{helper_lines, member_name};
use crate::formats::script::emit::formula::{Formula, HERE};
use crate::formats::script::emit::sums::distance;
use crate::formats::script::language::csharp::snippet;
use crate::formats::script::language::syntax::{Class, Expression, Kind, Statement, all_statements};
use crate::rules::function::{Function, Kind as Given, filled};
use crate::rules::sense::Shape;
use crate::rules::{Action, Effect, Order, Sense, Setting, Target};
use crate::support::unit::Unit;
use std::sync::{Arc, LazyLock};

/// The methods that hold its rules.
const OWN: [&str; 4] = ["Start", "Update", "Decide", "Enter"];
const HOLES: [&str; 4] = ["hole0", "hole1", "hole2", "hole3"];

#[derive(Clone, Copy)]
enum Stands {
    Sense(Sense),
    Place(Target),
    Call(Function),
    Act(Action, Option<Order>),
    Truth,
}

static PATTERNS: LazyLock<Vec<(Expression, Stands)>> = LazyLock::new(|| {
    let senses = Sense::ALL.into_iter().filter(|sense| sense.shape() != Shape::Clock);
    let functions = Function::callable().filter(|function| !function.declaration().csharp.is_empty());
    let values = (senses.map(|sense| (member_name(sense), Stands::Sense(sense))))
        .chain(Target::ALL.map(|target| (target.csharp().to_owned(), Stands::Place(target))))
        .chain(functions.map(|own| (filled(own.declaration().csharp, &HOLES.map(str::to_owned)), Stands::Call(own))))
        .chain([("IsOrdinary(hole0)".to_owned(), Stands::Truth)]);
    let mut all: Vec<(String, Stands)> = values.map(|(code, stands)| (format!("return {code};"), stands)).collect();
    for action in Effect::actions().iter().filter_map(|effect| Some(effect.deed()?.action())) {
        let code = action.declaration().csharp.replace("{}", HOLES[0]);
        match code.contains("$Order") {
            true => all.extend(
                Order::ALL
                    .map(|order| (code.replace("$Order", &format!("{order:?}")), Stands::Act(action, Some(order)))),
            ),
            false => all.push((code, Stands::Act(action, None))),
        }
    }
    all.into_iter().filter_map(|(code, stands)| Some((snippet(&code)?, stands))).collect()
});

fn fits<'a>(pattern: &Expression, own: &'a Expression, holes: &mut [Option<&'a Expression>; 4]) -> bool {
    if let Expression::Name(name) = pattern
        && let Some(hole) = HOLES.iter().position(|hole| hole == name)
    {
        return *holes[hole].get_or_insert(own) == own;
    }
    let is_alike = match (pattern, own) {
        (Expression::Member(_, first), Expression::Member(_, second)) => first == second,
        (Expression::Binary(_, first, _), Expression::Binary(_, second, _)) => first == second,
        _ if pattern.inner().is_empty() => pattern == own,
        _ => std::mem::discriminant(pattern) == std::mem::discriminant(own),
    };
    is_alike
        && pattern.inner().len() == own.inner().len()
        && pattern.inner().into_iter().zip(own.inner()).all(|(pattern, own)| fits(pattern, own, holes))
}

/// What stands for each `$Setting`, if `line` is that line of a helper.
fn settings_in(helper: &str, line: &str) -> Option<Vec<(Setting, Expression)>> {
    let mut pieces = helper.split('$').peekable();
    let (mut rest, mut found) = (line.strip_prefix(pieces.next()?)?, Vec::new());
    while let Some(piece) = pieces.next() {
        let (name, after) = piece.split_at(piece.find(|letter: char| !letter.is_alphabetic()).unwrap_or(piece.len()));
        let code;
        (code, rest) = if pieces.peek().is_some() { rest.split_once(after)? } else { (rest.strip_suffix(after)?, "") };
        found.push((
            Setting::ALL.into_iter().find(|own| format!("{own:?}") == name)?,
            snippet(&format!("return {code};"))?,
        ));
    }
    rest.is_empty().then_some(found)
}

/// An export ends each tooltip with its unit.
pub fn doc_and_unit(tooltip: &str, is_export: bool) -> (String, Option<Unit>) {
    let without =
        |unit: Unit| Some((tooltip.strip_suffix(&format!("({})", unit.name()))?.trim().to_owned(), Some(unit)));
    Unit::ALL.into_iter().find_map(without).filter(|_| is_export).unwrap_or((tooltip.to_owned(), None))
}

/// Leaves only the rules in a class that Chaselab exported, and returns what the rest of it says.
pub fn strip(class: &mut Class, text: &str) -> Option<Export> {
    let has_method = |name: &str| class.methods.iter().any(|method| method.name == name);
    (class.fields.iter().any(|field| field.name == "PresetName") && has_method("Sense") && has_method("Decide"))
        .then_some(())?;
    let (lines, helpers, mut export) = (text.lines().collect::<Vec<_>>(), helper_lines(), Export::default());
    let is_helper = |statement: &Statement, export: &mut Export| {
        let line = lines.get(statement.line.1 - 1).map_or("", |line| line.trim());
        let settings = helpers.iter().find_map(|helper| settings_in(helper, line));
        export.notes.lines.extend(settings.as_ref().map(|_| statement.line));
        settings.map(|found| export.settings.extend(found)).is_some()
    };
    let is_known = |name: &str| {
        name == "Sense"
            || helpers
                .iter()
                .any(|line| !line.ends_with(';') && line.contains(&format!(" {name}(")) && line.ends_with(')'))
    };
    // It only gives the fields the defaults that they are declared with.
    class
        .methods
        .iter_mut()
        .filter(|method| method.name == "TakeExportedValues")
        .for_each(|method| Arc::make_mut(method).body.clear());
    for method in class.methods.iter_mut().map(Arc::make_mut) {
        if method.name == OWN[0] || method.name == OWN[1] {
            method
                .body
                .retain(|statement| !is_helper(statement, &mut export) && !is_about_body(statement, &mut export));
        } else if is_known(&method.name) && !OWN.contains(&method.name.as_str()) {
            let is_call = |own: &Statement| matches!(&own.kind, Kind::Do(call) if PATTERNS.iter().any(|pattern| pattern.0 == *call));
            for statement in all_statements(&std::mem::take(&mut method.body)) {
                if !is_helper(statement, &mut export) && !is_call(statement) {
                    let note = format!("{} is not as Chaselab wrote it, and is taken to work as it did", method.name);
                    export.notes.guesses.insert((statement.line, note));
                }
            }
        }
    }
    Some(export)
}

/// Takes the motor's settings from the lines that hand them to the agent.
fn is_about_body(statement: &Statement, export: &mut Export) -> bool {
    let Kind::Do(Expression::Assign(target, value)) = &statement.kind else { return false };
    let (setting, mut value) = match target.words().as_str() {
        "agent.speed" => (Setting::Speed, &**value),
        "agent.acceleration" => (Setting::Acceleration, &**value),
        "agent.stoppingDistance" => (Setting::StoppingDistance, &**value),
        "agent.angularSpeed" => (Setting::TurnRate, &**value),
        _ => return false,
    };
    while let Expression::Choice(parts) = value {
        match (&parts[0], parts[0].words().strip_prefix("state == State.")) {
            (_, Some(state)) => export.state_speeds.push((state.to_owned(), parts[1].clone())),
            (test, _) if setting == Setting::TurnRate => export.snaps_facing = Some(test.clone()),
            (test, _) if ["stunLeft > 0", "ownSpeed != null"].contains(&test.words().as_str()) => {}
            _ => return false,
        }
        value = &parts[2];
    }
    export.settings.push((setting, value.clone()));
    export.notes.lines.insert(statement.line);
    true
}

impl Reader<'_> {
    /// `None` unless the class is an export, and this is one of the things that it takes from Chaselab.
    pub fn exported(&mut self, expression: &Expression) -> Option<Value> {
        (!self.program.is_engine(self.scope().class)).then_some(())?;
        let (stands, holes) = PATTERNS.iter().find_map(|(pattern, stands)| {
            let mut holes = [None; 4];
            fits(pattern, expression, &mut holes).then_some((*stands, holes))
        })?;
        let mut argument = |hole: Option<&Expression>, is_point: bool| {
            let value = self.evaluate(hole?);
            Some(if is_point { self.point_of(&value)? } else { self.number_of(&value) })
        };
        let typed = |formula: Formula, gives: Given| match gives {
            Given::Point => Value::arrow(Vector::at(formula), false),
            Given::Number(Unit::Switch) => Value::Truth(formula),
            _ => Value::Number(formula),
        };
        Some(match stands {
            Stands::Truth => Value::truth(true),
            Stands::Sense(sense) => typed(Formula::Sense(sense), Given::Number(sense.unit())),
            Stands::Place(target) => typed(Formula::Place(target), Given::Point),
            Stands::Call(function) => {
                let given =
                    function.declaration().takes.iter().zip(holes).map(|((_, kind), hole)| match (kind, hole?) {
                        (Given::Zone, Expression::Text(zone)) => Some(Formula::Zone(zone.clone())),
                        _ => argument(hole, *kind == Given::Point),
                    });
                let formula = match (function, &given.collect::<Option<Vec<Formula>>>()?[..]) {
                    (Function::DistanceTo, [to]) => distance(&HERE, to),
                    (_, given) => Formula::Call(function, given.to_vec()),
                };
                typed(formula, function.declaration().gives)
            }
            Stands::Act(action, order) => {
                let formula = argument(holes[0], action.target().is_some());
                if formula.is_none() && holes[0].is_some() {
                    self.leave_out(&expression.words());
                    return Some(Value::Null);
                }
                self.pass.draft.order = order.unwrap_or(self.pass.draft.order);
                self.act(action, formula);
                Value::Null
            }
        })
    }

    pub fn read_body_of_export(&mut self) {
        let Some(export) = self.export.clone() else { return };
        self.within(self.scope().class, Value::Thing(self.main), |reader| {
            let mut amount = |expression: &Expression| {
                let value = reader.evaluate(expression);
                reader.number_of(&value).opened()
            };
            let settings: Vec<_> = export.settings.iter().map(|(setting, code)| (*setting, amount(code))).collect();
            let state_speeds = export.state_speeds.iter().map(|(state, code)| (state.clone(), amount(code))).collect();
            let snaps_facing = export.snaps_facing.as_ref().map(|test| reader.test(test));
            let states = reader.program.enum_named("State", reader.scope().class);
            let first_state =
                states.and_then(|states| Some(reader.program.enumeration(states).members.first()?.0.clone()));
            let draft = &mut reader.pass.draft;
            (draft.settings, draft.state_speeds) = (settings, state_speeds);
            (draft.snaps_facing, draft.first_state) = (snaps_facing, first_state);
            draft.notes.add(&export.notes);
            draft.notes.add(&reader.pass.origin);
        });
    }
}
