//! What the engine's nodes and colliders call: timers, triggers, areas and touches.

use super::builtins::WALL;
use super::calls;
use super::draft::{Deed, Role};
use super::formula::{self, Formula};
use super::reader::Reader;
use super::scene::{BODY, TRIGGER};
use super::syntax::Expression;
use super::value::{Origin, Thing, Value, mentions};
use crate::support::words::loosely;
use std::collections::BTreeMap;

/// The methods for coming in, staying and going out.
type Handlers = [Vec<String>; 3];

impl<'a> Reader<'a> {
    pub fn scripts(&self) -> Vec<usize> {
        [self.inputs.main].into_iter().chain(self.facts.components.iter().copied()).collect()
    }

    /// Calls each of these in every script that has it.
    pub fn event(&mut self, names: &[impl AsRef<str>], arguments: &[Value]) {
        for name in names {
            for script in self.scripts() {
                self.origin = Origin::default();
                if let Some(method) = self.method(script, name.as_ref(), None) {
                    self.line = method.1.line;
                    self.call(script, method, arguments.to_vec());
                }
            }
        }
    }

    /// Each node that has a signal, with the method of the enemy's own that it calls.
    pub fn handlers(&self, signal: &str) -> Vec<(String, String)> {
        let connected = self.facts.connections.iter().filter(|own| own[1] == signal);
        let mut all: Vec<(String, String)> = connected.map(|own| (own[0].clone(), own[2].clone())).collect();
        // With no scene, the name that Godot gives a handler tells its node.
        let methods = self.lineage(self.inputs.main).flat_map(|class| &self.inputs.classes[class].methods);
        for method in methods.filter(|_| !self.inputs.scene.has_script) {
            let node = method.name.strip_prefix("_on_").and_then(|rest| rest.strip_suffix(signal));
            let node =
                node.map(|node| node.trim_end_matches('_')).filter(|_| all.iter().all(|own| own.1 != method.name));
            let as_spelt = |node: &str| self.facts.timers.keys().find(|own| loosely(own) == loosely(node)).cloned();
            all.extend(node.map(|node| (as_spelt(node).unwrap_or(node.to_owned()), method.name.clone())));
        }
        all.retain(|own| self.method(self.inputs.main, &own.1, None).is_some());
        all
    }

    /// `source` is a node's name, with a dot and its signal's unless that is the first argument.
    pub fn connect(&mut self, source: &str, arguments: &'a [Expression]) -> Value {
        let values: Vec<Value> = arguments.iter().map(|own| self.evaluate(own)).collect();
        let (node, signal) = match &values[..] {
            [Value::Word(signal), _, ..] if !source.contains('.') => (source, signal.as_str()),
            _ => source.rsplit_once('.').unwrap_or(("", source)),
        };
        match values.last() {
            Some(Value::Word(method)) => _ = self.facts.connections.insert([node, signal, method].map(str::to_owned)),
            Some(Value::Lambda(_)) if !calls::is_for_show(node) => {
                self.leave_out("The function that is connected here")
            }
            _ => {}
        }
        self.count_line();
        Value::Null
    }

    pub fn triggers(&mut self) {
        let of_unity =
            |start: &str| ["Enter", "Stay", "Exit"].map(|end| vec![format!("{start}{end}"), format!("{start}{end}2D")]);
        let mut areas: BTreeMap<String, Handlers> = BTreeMap::new();
        for (position, signal) in [(0, "body_entered"), (2, "body_exited"), (0, "area_entered"), (2, "area_exited")] {
            // What comes into a hurt box is the player's weapon, and so a hit.
            for (area, method) in
                self.handlers(signal).into_iter().filter(|own| signal.starts_with("body") || !mentions(&own.0, "hurt"))
            {
                areas.entry(area).or_default()[position].push(method);
            }
        }
        let of_colliders =
            [(TRIGGER, "OnTrigger"), (BODY, "OnCollision")].map(|(area, start)| (area.to_owned(), of_unity(start)));
        for (area, handlers) in of_colliders.into_iter().chain(areas) {
            self.on_edges(&format!("player_in_{area}"), &handlers, Thing::Player, &|reader| reader.is_in_area(&area));
        }
        self.on_edges("at_wall", &of_unity("OnCollision"), Thing::Other(WALL.to_owned()), &|reader| {
            // An agent keeps clear of walls.
            if reader.draft.agent.is_some() { Formula::Truth(false) } else { reader.touches_wall() }
        });
        let arrivals = ["navigation_finished", "target_reached"].into_iter().flat_map(|signal| self.handlers(signal));
        let handlers = [arrivals.map(|own| own.1).collect(), Vec::new(), Vec::new()];
        self.on_edges("has_arrived", &handlers, Thing::Agent, &Self::has_arrived);
    }

    /// Calls the handlers as a test comes to hold, while it does, and as it stops.
    fn on_edges(&mut self, name: &str, handlers: &Handlers, with: Thing, test: &dyn Fn(&mut Self) -> Formula) {
        let scripts = self.scripts();
        let mut all = handlers.iter().flatten().flat_map(|name| scripts.iter().map(move |script| (*script, name)));
        let Some((_, first)) = all.find_map(|(script, name)| self.method(script, name, None)) else { return };
        (self.line, self.origin) = (first.line, Origin::default());
        let (test, flag, given) =
            (test(self), self.name(&format!("edge {name}"), name, Role::Flag), [Value::Thing(with)]);
        if test == Formula::Truth(false) {
            return;
        }
        self.branch(test, &mut |reader, holds| {
            let held = Formula::Name(flag);
            reader.when(if holds { formula::not(held) } else { held }, &mut |reader| {
                reader.emit(Deed::Let(flag, Formula::Truth(holds)));
                reader.event(&handlers[if holds { 0 } else { 2 }], &given);
            });
            reader.event(if holds { &handlers[1][..] } else { &[] }, &given);
            Value::Null
        });
    }
}
