//! Methods that nothing in the script calls. The rest of the game must, and their names tell when.

use super::calls;
use super::draft::{Deed, Role};
use super::formula::{self, Formula};
use super::reader::Reader;
use super::syntax::{Expression, Method, all_expressions};
use super::value::{Origin, Thing, Value, has_word, mentions};
use crate::rules::Sense;
use crate::rules::Target;
use std::collections::BTreeSet;

/// Methods that only an editor, a key press or the end of the scene calls, and one that only hands a velocity back.
const NEVER_IN_PLAY: &str = "gizmo gui validate input draw exittree reset disable velocitycomputed applicationquit";

fn is_player(parameter: &str) -> bool {
    mentions(parameter, calls::PLAYER) || has_word(parameter, "body other target attacker source")
}

fn sets_up(method: &Method) -> bool {
    has_word(&method.name, "setup init initialize initialise configure")
        || has_word(&method.name, "set assign")
            && (is_player(&method.name) || has_word(&method.name, "waypoints route path points"))
}

impl<'a> Reader<'a> {
    fn uncalled(&self) -> Vec<&'a Method> {
        let (main, classes) = (self.inputs.main, self.inputs.classes);
        let methods = || self.lineage(main).flat_map(|class| &classes[class].methods);
        let named = |own: &'a Expression| match own {
            Expression::Call(function, given)
                if mentions(&function.words(), "invoke coroutine call message")
                    && let Some(Expression::Text(name)) = given.first() =>
            {
                Some(name).filter(|name| !calls::is_hit(name))
            }
            Expression::Call(function, _) if let Expression::Name(name) = &**function => Some(name),
            _ => None,
        };
        let called: BTreeSet<&String> =
            methods().flat_map(|method| all_expressions(&method.body)).filter_map(named).collect();
        let is_outside = |method: &&Method| {
            let is_event = method.name.starts_with("On") || method.name.starts_with("_on_");
            let nearest = self.method(main, &method.name, Some(method.parameters.len()));
            (is_event || method.is_public && !method.name.starts_with('_'))
                && nearest.is_some_and(|own| own.1.line == method.line)
                && !self.facts.called.contains(&method.line)
                && !called.contains(&method.name)
                && !mentions(&method.name, NEVER_IN_PLAY)
                // The lab takes a dead enemy off the stage.
                && !has_word(&method.name, calls::DYING)
        };
        methods().filter(is_outside).filter(|_| self.facts.is_sure_of_calls && self.inputs.export.is_none()).collect()
    }

    fn call_from_outside(&mut self, method: &'a Method, test: Formula) {
        let argument = |(name, _): &(String, _)| match () {
            () if mentions(&method.name, "hear noise") && mentions(name, "pos point source origin location") => {
                Value::Point(Formula::Place(Target::Noise))
            }
            () if is_player(name) => Value::Thing(Thing::Player),
            () if calls::is_hit(&method.name) && mentions(name, "amount damage dmg value") => Value::number(10.0),
            () if sets_up(method) && mentions(name, "points route path") => Value::Thing(Thing::Route),
            () => Value::Unknown(format!("{name} of {}", method.name)),
        };
        let (main, before) = (self.inputs.main, self.facts.called.clone());
        self.when(test, &mut |reader| {
            _ = reader.call(main, (main, method), method.parameters.iter().map(argument).collect())
        });
        self.facts.called = before;
    }

    pub fn set_up_from_outside(&mut self) {
        for method in self.uncalled().into_iter().filter(|method| sets_up(method)) {
            (self.line, self.origin) = (method.line, Origin::default());
            self.call_from_outside(method, Formula::Truth(true));
        }
    }

    /// On a hit, on a noise, or when an input is flipped on.
    pub fn calls_from_outside(&mut self) {
        for method in self.uncalled().into_iter().filter(|method| !sets_up(method)) {
            let name = &method.name;
            (self.line, self.origin) = (method.line, Origin::default());
            if calls::is_hit(name) {
                self.call_from_outside(method, Formula::Sense(Sense::WasHit));
            } else if has_word(name, "hear heard noise") {
                self.guess(format!("{name} is taken to be called for each noise that the lab's ears pick up"));
                self.call_from_outside(method, Formula::Sense(Sense::Heard));
            } else {
                let role = Role::Switch { is_on: false, is_input: true };
                let input = self.ask(&format!("call_{name}"), role, format!("What calls {name}?"));
                let latch = self.name(&format!("called {name}"), &format!("{name}_was_called"), Role::Flag);
                self.call_from_outside(method, formula::and(input.clone(), formula::not(Formula::Name(latch))));
                self.emit(Deed::Let(latch, input));
            }
        }
    }
}
