//! Reads the methods that the engine calls, in the engine's order.
//!
//! In Unity that is `FixedUpdate`, triggers, `Update`, waits and `LateUpdate`. In Godot it is areas,
//! `_physics_process`, `_process` and waits. Every wait and every kept moment runs down by the tick's length: last of all
//! in Unity, and just before the waits end in Godot.

use super::calls::is_engine_base;
use super::draft::{Deed, Draft, Name, Step, flattened};
use super::formula::{self, Formula, NameId, arithmetic};
use super::orders::STEERED;
use super::reader::{Facts, Inputs, Reader, SAME_PATH, Sequel};
use super::value::{Origin, Value, mentions};
use crate::rules::effect::Kind;
use crate::rules::function::Function;
use crate::rules::sense::{Shape, Topic};
use crate::rules::{Part, Setting};
use crate::support::error::{Error, Result};

const MOST_READINGS: usize = 40;

pub fn read(inputs: &Inputs<'_>) -> Result<Draft> {
    let connections = inputs.scene.connections.iter().cloned().collect();
    let (mut facts, mut names) = (Facts { connections, ..Facts::default() }, Vec::<Name>::new());
    for _ in 0..MOST_READINGS {
        let mut reader = Reader::new(inputs, facts.clone());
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

impl Reader<'_> {
    fn read_all(&mut self) {
        let tick = [Value::Number(Self::tick())];
        self.scripts().into_iter().for_each(|script| self.start_variables(script));
        self.size_timers();
        self.event(&["_init", "_enter_tree", "Awake", "OnEnable", "_ready", "Start"], &[]);
        self.set_up_from_outside();
        self.start_timers();
        self.draft.start = std::mem::take(&mut self.out);
        (self.is_starting, self.known, self.assumed, self.has_moved_on) = Default::default();

        (self.line, self.origin) = Default::default();
        self.known.insert(SAME_PATH.to_owned(), (Value::Null, Origin::default()));
        self.set_flag(STEERED, false);
        self.event(&["FixedUpdate"], &[]);
        self.calls_from_outside();
        self.fire_timers();
        self.triggers();
        self.event(&["_physics_process", "Update", "_process"], &tick);
        self.draft.waits_from = self.out.len();
        self.end_waits();
        self.event(&["LateUpdate"], &[]);
        (self.line, self.origin) = Default::default();
        if self.inputs.is_godot {
            self.stand_unless_steered()
        } else {
            self.coast()
        }
        self.draft.tick = std::mem::take(&mut self.out);
        self.read_body_of_export();
    }

    fn end_waits(&mut self) {
        let mut next = 0;
        while let Some(wait) = self.waits.get(next).filter(|_| self.failure.is_none()) {
            let (flag, left, sequel) = (wait.flag, wait.left, wait.sequel.clone());
            (self.line, self.origin) = (wait.line, Origin { lines: [wait.line].into(), ..Origin::default() });
            self.when(formula::is_due(flag, left), &mut |reader| match sequel.clone() {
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
        (self.draft.reads_input, self.draft.drives_along_path) = (self.reads_input, self.facts.drives_along_path);
        doubt_overlaps(&mut self.draft.tick, &self.draft.names);
        self.doubt_what_was_passed_by();
        self.run_clocks_down();
        self.fit_body();
        let eldest = self.lineage(self.inputs.main).last().map(|class| &self.inputs.classes[class]);
        if let Some(class) = eldest.filter(|class| !is_engine_base(&class.base)) {
            self.line = (class.file, class.line);
            self.remark(format!("{} was not found, so whatever it does is left out", class.base));
        }
        Ok(self.draft)
    }

    fn run_clocks_down(&mut self) {
        let run_down = |name: usize| Step::plain(Deed::Let(name, arithmetic(Formula::Name(name), "-", Self::tick())));
        let Draft { names, tick, stamps, waits_from, .. } = &mut self.draft;
        let waits = names.iter().enumerate().filter_map(|(flag, name)| {
            let left = names.iter().position(|own| own.key.strip_suffix(" left") == Some(&name.key))?;
            Some(Step::plain(Deed::If(Formula::Name(flag), vec![run_down(left)], Vec::new())))
        });
        let at = if self.inputs.is_godot { *waits_from } else { tick.len() };
        tick.splice(at..at, waits.chain(stamps.iter().map(|stamp| run_down(*stamp))));
    }

    /// The settings that no statement gave.
    fn fit_body(&mut self) {
        let mut settings = Vec::new();
        let looks_ahead = |formula: &Formula| {
            formula.has_sense(|sense| sense.shape() == Shape::Cone)
                || formula.parts().iter().any(|own| matches!(own, Formula::Call(Function::InBox, _)))
        };
        if self.draft.does(|kind| kind == Kind::Walks) && !self.inputs.is_godot {
            settings.extend(Part::Motor.settings().map(|setting| (setting, self.agent_setting(setting))));
            let saved = self.inputs.scene.agent.get("AutoBraking").and_then(|saved| saved.number());
            self.draft.brakes = self.draft.brakes.or(saved.map(|on| on != 0.0));
        } else if !self.turns && self.draft.formulas().any(looks_ahead) {
            // The lab's chasers face where they walk, and this one does not.
            settings.push((Setting::TurnRate, Formula::Number(0.0)));
        }
        if self.draft.fires() {
            let fields = self.lineage(self.inputs.main).flat_map(|class| &self.inputs.classes[class].fields);
            for field in fields.filter(|field| field.is_shown) {
                let setting = match () {
                    () if mentions(&field.name, "bulletspeed projectilespeed shotspeed arrowspeed") => {
                        Setting::BulletSpeed
                    }
                    () if mentions(&field.name, "bulletdamage projectiledamage") || field.name == "damage" => {
                        Setting::Damage
                    }
                    () => continue,
                };
                settings.extend(self.slider_for(field).map(|slider| (setting, slider)));
            }
        }
        settings.retain(|(setting, _)| self.draft.setting(*setting).is_none());
        self.draft.settings.extend(settings);
    }
}

/// An engine runs a second wait beside one that is under way, and a preset does not. That matters unless some test on the
/// way to the wait is one that taking it changes, or is of an event.
fn doubt_overlaps(steps: &mut [Step], names: &[Name]) {
    for step in steps {
        let Deed::If(test, then, otherwise) = &mut step.deed else { continue };
        if let (Formula::Not(flag), [_, _]) = (&*test, &then[..])
            && let Formula::Name(flag) = **flag
            && ["invoke ", "coroutine "].iter().any(|start| names[flag].key.starts_with(start))
            && then[1].changed() == Some(flag)
            && then[0].changed().is_some()
        {
            let note = "This is begun again on every tick while it waits. The engine keeps each, and the lab the first";
            step.origin.guesses.insert((step.line, note.to_owned()));
            continue;
        }
        for arm in [then, otherwise] {
            let changed: Vec<NameId> = flattened(arm).into_iter().filter_map(Step::changed).collect();
            let is_rare =
                test.is_random() || test.has_sense(|sense| matches!(sense.topic(), Topic::Event | Topic::Arrival));
            if !is_rare && !test.names().any(|name| changed.contains(&name) || names[name].question.is_some()) {
                doubt_overlaps(arm, names);
            }
        }
    }
}
