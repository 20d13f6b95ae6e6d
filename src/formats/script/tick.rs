//! Reads the methods that the engine calls, in the engine's order.
//!
//! In Unity that is `FixedUpdate`, triggers, `Update`, waits and `LateUpdate`. In Godot it is areas,
//! `_physics_process`, `_process` and waits. Every wait and every kept moment runs down by the tick's length: last of all
//! in Unity, and just before the waits end in Godot.

use super::calls;
use super::draft::{Deed, Draft, Name, Role, Step};
use super::formula::{self, Formula, arithmetic};
use super::orders::COASTING;
use super::reader::{Cast, Facts, Reader, Sequel};
use super::value::{Origin, Thing, Value, mentions};
use crate::rules::Sense;
use crate::rules::effect::Kind;
use crate::rules::sense::Topic;
use crate::support::error::{Error, Result};
use crate::support::words::loosely;

const MOST_READINGS: usize = 40;
/// Methods that only an editor or a key press calls.
const NEVER_IN_PLAY: &str = "gizmo gui validate input draw destroy exittree reset";

pub fn read(cast: &Cast<'_>) -> Result<Draft> {
    let (mut facts, mut names) = (Facts::default(), Vec::<Name>::new());
    for _ in 0..MOST_READINGS {
        let mut reader = Reader::new(cast, facts.clone());
        reader.draft.names.clone_from(&names);
        reader.read_all();
        if let Some(failure) = reader.failure {
            return Err(failure);
        } else if reader.facts == facts && reader.draft.names.len() == names.len() {
            return reader.finished();
        }
        (facts, names) = (reader.facts, reader.draft.names);
    }
    Err(Error::new("The script's variables depend on one another in too long a chain to follow")
        .cure("Import a smaller part of it"))
}

fn player() -> Value {
    Value::Thing(Thing::Player)
}

impl Reader<'_> {
    fn scripts(&self) -> Vec<usize> {
        [self.cast.main].into_iter().chain(self.facts.components.iter().copied()).collect()
    }

    /// Calls each of these in every script that has it.
    fn event(&mut self, names: &[&str], arguments: &[Value]) {
        for (name, script) in names
            .iter()
            .flat_map(|name| self.scripts().into_iter().map(move |script| (name, script)))
            .collect::<Vec<_>>()
        {
            self.origin = Origin::default();
            if let Some(method) = self.method(script, name, None) {
                self.line = method.1.line;
                self.call(script, method, arguments.to_vec());
            }
        }
    }

    fn when(&mut self, test: Formula, then: &mut dyn FnMut(&mut Self)) {
        self.branch(test, &mut |reader, holds| {
            if holds {
                then(reader);
            }
            Value::Null
        });
    }

    fn read_all(&mut self) {
        let tick = [Value::Number(Self::tick())];
        self.scripts().into_iter().for_each(|script| self.start_variables(script));
        self.event(&["_init", "_enter_tree", "Awake", "OnEnable", "_ready", "Start"], &[]);
        for (timer, node) in &self.cast.scene.nodes {
            if node.values.get("autostart").is_some_and(|on| on == "true") {
                let seconds = self.wait_time(timer);
                self.begin_wait(&format!("timer {timer}"), timer, seconds, None, true);
            }
        }
        self.draft.start = std::mem::take(&mut self.out);
        (self.is_starting, self.known) = Default::default();

        self.event(&["FixedUpdate"], &[]);
        self.calls_from_outside();
        self.timers();
        self.triggers();
        self.event(&["_physics_process", "Update", "_process"], &tick);
        self.draft.waits_from = self.out.len();
        self.end_waits();
        self.event(&["LateUpdate"], &[]);
        self.draft.tick = std::mem::take(&mut self.out);
    }

    /// The methods of the enemy's own that a node's signal calls.
    fn handlers(&self, signal: &str) -> Vec<(String, String)> {
        let connected =
            self.connections.iter().filter(|own| own[1] == signal).map(|own| (own[0].clone(), own[2].clone()));
        let mut all: Vec<(String, String)> = connected.collect();
        // With no scene, the name that Godot gives a handler tells its node.
        for method in self
            .lineage(self.cast.main)
            .flat_map(|class| &self.cast.classes[class].methods)
            .filter(|_| !self.cast.scene.has_script)
        {
            let node = method
                .name
                .strip_prefix("_on_")
                .and_then(|rest| rest.strip_suffix(signal))
                .map(|node| node.trim_end_matches('_'));
            let mut timers = self.draft.names.iter().filter_map(|own| own.key.strip_prefix("timer "));
            let node = node.map(|node| timers.find(|own| loosely(own) == loosely(node)).unwrap_or(node).to_owned());
            all.extend(
                node.filter(|_| all.iter().all(|own| own.1 != method.name)).map(|node| (node, method.name.clone())),
            );
        }
        all.retain(|own| self.method(self.cast.main, &own.1, None).is_some());
        all
    }

    fn timers(&mut self) {
        let mut timers: Vec<String> = self.handlers("timeout").into_iter().map(|(node, _)| node).collect();
        timers.extend(
            self.draft
                .names
                .iter()
                .filter(|own| own.role == Role::Flag)
                .filter_map(|own| Some(own.key.strip_prefix("timer ")?.to_owned())),
        );
        timers.sort();
        timers.dedup();
        for timer in timers {
            let (key, node) = (format!("timer {timer}"), self.cast.scene.nodes.get(&timer));
            let (flag, left) = self.wait_names(&key, &timer);
            let handlers: Vec<String> =
                self.handlers("timeout").into_iter().filter(|own| own.0 == timer).map(|own| own.1).collect();
            self.line = handlers
                .first()
                .and_then(|own| self.method(self.cast.main, own, None))
                .map_or(self.line, |own| own.1.line);
            self.origin = Origin::default();
            if node.is_none() {
                self.guess(format!(
                    "{timer} is not in the files given, and is taken to run once each time that it is started"
                ));
            }
            self.when(is_due(flag, left), &mut |reader| {
                match node.is_none_or(|node| node.values.contains_key("one_shot")) {
                    true => reader.emit(Deed::Let(flag, Formula::Truth(false))),
                    false => {
                        let again = reader.wait_time(&timer);
                        reader.emit(Deed::Let(left, again));
                    }
                }
                reader.event(&handlers.iter().map(String::as_str).collect::<Vec<_>>(), &[]);
            });
        }
    }

    fn triggers(&mut self) {
        let mut areas: Vec<(String, [Vec<String>; 3])> = Vec::new();
        for (area, start) in [("", "OnTrigger"), ("body", "OnCollision")] {
            let names = ["Enter", "Stay", "Exit"].map(|end| vec![format!("{start}{end}"), format!("{start}{end}2D")]);
            areas.push((area.to_owned(), names));
        }
        for (position, signal) in [(0, "body_entered"), (2, "body_exited")] {
            for (area, method) in self.handlers(signal) {
                if areas.iter().all(|own| own.0 != area) {
                    areas.push((area.clone(), Default::default()));
                }
                areas.iter_mut().filter(|own| own.0 == area).for_each(|own| own.1[position].push(method.clone()));
            }
        }
        for (area, methods) in areas {
            let mut all =
                methods.iter().flatten().flat_map(|name| self.scripts().into_iter().map(move |script| (script, name)));
            let Some((_, first)) = all.find_map(|(script, name)| self.method(script, name, None)) else { continue };
            (self.line, self.origin) = (first.line, Origin::default());
            // Two bodies touch a little before their centres are both radii apart.
            let is_inside = if area == "body" {
                super::builtins::touches(Formula::Number(0.3 * self.cast.scale))
            } else {
                self.is_in_area(&area)
            };
            let flag = self.name(
                &format!("area {area}"),
                &format!("player_in_{}", if area.is_empty() { "trigger" } else { &area }),
                Role::Flag,
            );
            let [enter, stay, exit] =
                [0, 1, 2].map(|position| methods[position].iter().map(String::as_str).collect::<Vec<_>>());
            self.branch(is_inside, &mut |reader, is_inside| {
                let was_inside = Formula::Name(flag);
                reader.when(if is_inside { formula::not(was_inside) } else { was_inside }, &mut |reader| {
                    reader.emit(Deed::Let(flag, Formula::Truth(is_inside)));
                    reader.event(if is_inside { &enter } else { &exit }, &[player()]);
                });
                reader.event(if is_inside { &stay } else { &[] }, &[player()]);
                Value::Null
            });
        }
    }

    /// A method that nothing in the script calls is called by something else: on a hit, or when an input is flipped on.
    fn calls_from_outside(&mut self) {
        let (main, called) = (self.cast.main, self.facts.called.clone());
        let methods = self.lineage(main).flat_map(|class| &self.cast.classes[class].methods);
        for method in methods
            .filter(|own| !called.is_empty() && self.facts.is_sure_of_calls && !called.contains(&own.line))
            .collect::<Vec<_>>()
        {
            let is_event = method.name.starts_with("On") || method.name.starts_with("_on_");
            let is_overridden = self
                .method(main, &method.name, Some(method.parameters.len()))
                .is_some_and(|own| own.1.line != method.line);
            if is_overridden
                || mentions(&method.name, NEVER_IN_PLAY)
                || !is_event && (!method.is_public || method.name.starts_with('_'))
            {
                continue;
            }
            (self.line, self.origin) = (method.line, Origin::default());
            let is_hit =
                mentions(&method.name, "damage hurt hit shot") && !mentions(&method.name, "deal hitbox player");
            let (test, latch) = match Sense::about(Topic::Event).next().filter(|_| is_hit) {
                Some(hit) => (Formula::Sense(hit), None),
                None => {
                    let role = Role::Switch { is_on: false, is_input: true };
                    let input =
                        self.ask(&format!("call_{}", method.name), role, format!("What calls {}?", method.name));
                    let latch = self.name(
                        &format!("called {}", method.name),
                        &format!("{}_was_called", method.name),
                        Role::Flag,
                    );
                    (formula::and(input.clone(), formula::not(Formula::Name(latch))), Some((latch, input)))
                }
            };
            let argument = |(name, _): &(String, _)| match () {
                () if mentions(name, "body other target attacker source") || mentions(name, calls::PLAYER) => player(),
                () if is_hit && mentions(name, "amount damage dmg value") => Value::number(10.0),
                () => Value::Unknown(format!("{name} of {}", method.name)),
            };
            let before = self.facts.called.clone();
            self.when(test, &mut |reader| {
                _ = reader.call(main, (main, method), method.parameters.iter().map(argument).collect())
            });
            self.facts.called = before;
            latch.into_iter().for_each(|(latch, input)| self.emit(Deed::Let(latch, input)));
        }
    }

    fn end_waits(&mut self) {
        let mut next = 0;
        while let Some(wait) = self.waits.get(next).filter(|_| self.failure.is_none()) {
            let (flag, left, sequel) = (wait.flag, wait.left, wait.sequel.clone());
            (self.line, self.origin) = (wait.line, Origin { lines: [wait.line].into(), ..Origin::default() });
            self.when(is_due(flag, left), &mut |reader| match sequel.clone() {
                Sequel::Call(script, method, again) => {
                    reader.emit(again.map_or(Deed::Let(flag, Formula::Truth(false)), |again| Deed::Let(left, again)));
                    reader.call_named(script, &method, Vec::new());
                }
                Sequel::Resume(rest, scope) => {
                    reader.emit(Deed::Let(flag, Formula::Truth(false)));
                    reader.scopes.push(scope);
                    reader.go_on(rest);
                    reader.scopes.pop();
                }
            });
            next += 1;
        }
        // Only now has every method been called that the script itself calls.
        self.facts.is_sure_of_calls |= self.facts.called == self.called_before;
    }

    fn finished(mut self) -> Result<Draft> {
        if self.is_side_on {
            return Err(Error::new("This enemy is seen from the side, and Chaselab's world is seen from above")
                .cure("Import one that walks on a floor plan"));
        }
        let plain = |deed: Deed| Step { deed, line: (0, 0), origin: Origin::default() };
        let run_down = |name: usize| plain(Deed::Let(name, arithmetic(Formula::Name(name), "-", Self::tick())));
        let (names, length) = (self.draft.names.clone(), self.draft.tick.len());
        for (flag, name) in names.iter().enumerate() {
            if let Some(left) = names.iter().position(|own| own.key == format!("{} left", name.key)) {
                self.draft.tick.push(plain(Deed::If(Formula::Name(flag), vec![run_down(left)], Vec::new())));
            } else if name.key == COASTING && !self.cast.is_godot && !always_sets(&self.draft.tick, flag) {
                let coast = plain(super::orders::coast());
                self.draft.tick.insert(0, plain(Deed::If(Formula::Name(flag), vec![coast], Vec::new())));
            }
        }
        self.draft.tick.extend(self.draft.stamps.iter().map(|stamp| run_down(*stamp)));
        if self.cast.is_godot {
            let run_downs = self.draft.tick.len() - length;
            self.draft.tick[self.draft.waits_from..].rotate_right(run_downs);
        }
        let steps = self.draft.steps();
        let does = |test: fn(Kind) -> bool| {
            steps.iter().any(|step| matches!(step.deed, Deed::Act(action, _) if test(action.kind())))
        };
        let (walks, acts) =
            (does(|kind| kind == Kind::Walks), does(|kind| matches!(kind, Kind::Walks | Kind::Steers | Kind::Attacks)));
        let minds_player = steps.iter().filter_map(|step| step.formula()).flat_map(Formula::parts).any(|own| {
            *own == formula::PLAYER || matches!(own, Formula::Sense(sense) if sense.topic() == Topic::Player)
        });
        if !acts
            || !minds_player
                && (self.reads_input || !does(|kind| matches!(kind, Kind::Advances(_) | Kind::Turns)) && !walks)
        {
            return Err(Error::new(
                "No enemy was found here: nothing that could be read walks after the player, patrols or attacks",
            )
            .cure("Give the script that moves the enemy, with any class that it extends"));
        }
        for position in (0..4).filter(|_| walks && !self.cast.is_godot) {
            self.draft.motor[position] = Some(self.agent_setting(position));
        }
        Ok(self.draft)
    }
}

fn is_due(flag: usize, left: usize) -> Formula {
    formula::and(
        Formula::Name(flag),
        Formula::Binary(Box::new(Formula::Name(left)), "<=", Box::new(Formula::Number(0.0))),
    )
}

fn always_sets(steps: &[Step], flag: usize) -> bool {
    steps.iter().any(|step| match &step.deed {
        Deed::If(_, then, otherwise) => always_sets(then, flag) && always_sets(otherwise, flag),
        _ => step.changed() == Some(flag),
    })
}
