//! One reading of an enemy: its start and one tick, in the engine's order.
//!
//! This is a fixed-point iteration. Each reading begins with the [`Facts`] that those before it found, and the last is
//! the one that adds none. Its steps are then sliced down to those that bear on an action.

use super::exported;
use super::heap::{Heap, Identity, Side, Thing, ThingId};
use super::inputs::Inputs;
use super::program::{ClassId, Program};
use super::reader::{Facts, Locals, Pass, Reader, Scope};
use super::value::Value;
use super::waits::doubt_overlaps;
use crate::formats::script::emit::draft::{Draft, Origin, Step, StepKind, move_lines};
use crate::formats::script::emit::formula::{Formula, NameId, TICK};
use crate::formats::script::emit::settle::{Overridden, drop_overridden, settle};
use crate::formats::script::emit::shorten::shorten;
use crate::formats::script::emit::sums::minus;
use crate::formats::script::engine::mistakes;
use crate::formats::script::engine::tables::{self, Phase};
use crate::formats::script::language::file::File;
use crate::formats::script::language::syntax::{Class, Line, bare};
use crate::formats::script::roles;
use crate::project::FileId;
use crate::rules::function::Function;
use crate::rules::mistake::Mistake;
use crate::support::error::{Error, Result};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

const MOST_READINGS: usize = 80;

/// What evaluation leaves.
pub struct Reading {
    pub draft: Draft,
    /// The tick with nothing sliced away, and the names that are left once it is.
    pub whole: Vec<Step>,
    pub needed: BTreeSet<NameId>,
    /// A line's first number is a position in these.
    pub scripts: Vec<File>,
    pub saved_files: Vec<FileId>,
    pub class_name: String,
    pub class_line: Line,
    pub is_export: bool,
    /// The first line of a tick, and what its length is called there.
    pub top_of_tick: Option<(Line, String)>,
    /// What another approach could try. See [`Pass`].
    pub strangers: Vec<String>,
    pub gates: Vec<String>,
    pub has_shut_sense: bool,
    pub has_shut_area: bool,
}

pub fn read(inputs: &Inputs<'_>) -> Result<Reading> {
    let mut reader = Reader::new(inputs)?;
    for _ in 0..MOST_READINGS {
        let facts_before = reader.facts.clone();
        let things_before = reader.heap.count();
        reader.pass = Pass::default();
        reader.start();
        reader.tick();
        if let Some(failure) = reader.failure {
            return Err(failure);
        }
        if reader.pass.stood_in.iter().any(|field| reader.assigned[0].contains_key(field)) {
            // Code that was loaded later fills that field in after all, so nothing that rests on its stand-in holds.
            reader.facts = Facts::default();
        } else if reader.facts == facts_before && reader.heap.count() == things_before {
            if reader.facts.is_sure_of_calls {
                return reader.finished();
            }
            reader.facts.is_sure_of_calls = true;
        }
    }
    let error = Error::new("The code's variables depend on one another in too long a chain to follow");
    Err(error.cure("Import a smaller part of it").in_file(inputs.scripts[0].path.display()))
}

/// Drops the steps that bear on no action, and returns the names that are left.
fn slice(draft: &mut Draft, is_export: bool) -> BTreeSet<NameId> {
    // The states of an exported class are kept, even where no step depends on them.
    let is_state = |name: &NameId| is_export && draft.names[*name].wanted == "state";
    let states = (0..draft.names.len()).filter(is_state).collect();
    if !is_export {
        drop_overridden(&mut draft.tick, Overridden::default());
    }
    let mut needed = settle(draft, states, is_export);
    shorten(draft, &mut needed);
    needed
}

/// The first name that speaks of sight, among the names and then the methods that the steps use.
fn name_of_sight(draft: &Draft, needed: &BTreeSet<NameId>, methods: Vec<(Line, String)>) -> Option<String> {
    let mut written = needed.iter().flat_map(|name| draft.names[*name].written_names());
    if let Some(name) = written.find(|name| roles::is_sight(name)) {
        return Some(name);
    }
    let is_used = |line: &Line| draft.steps().iter().any(|step| step.origin.lines.contains(line));
    let (_, name) = methods.into_iter().find(|(line, name)| roles::is_sight(name) && is_used(line))?;
    Some(name)
}

/// See [`Reading::top_of_tick`].
fn top_of_tick(class: &Class) -> Option<(Line, String)> {
    let tick = class.methods.iter().find(|method| tables::is_tick(&method.name))?;
    let length = tick.parameters.first().map_or("Time.deltaTime", |delta| &delta.name);
    Some((tick.body.first()?.line, length.to_owned()))
}

impl Reading {
    /// See [`super::inputs::Approach::repeated_waits`].
    pub fn repeated_waits(&self) -> Vec<Line> {
        let mistakes = self.draft.steps().into_iter().flat_map(|step| &step.origin.mistakes);
        mistakes.filter(|(_, mistake, _)| *mistake == Mistake::WaitOnEveryFrame).map(|(line, ..)| *line).collect()
    }

    /// Without the scripts that were only looked into.
    pub fn with_only_used_scripts(mut self) -> Self {
        let mut used = BTreeSet::from([0]);
        for origin in self.draft.steps().into_iter().map(|step| &step.origin).chain([&self.draft.notes]) {
            used.extend(origin.lines.iter().map(|line| line.0));
            used.extend(origin.guesses.iter().map(|(line, _)| line.0));
            used.extend(origin.mistakes.iter().map(|(line, ..)| line.0));
        }
        used.extend(self.needed.iter().filter_map(|name| Some(self.draft.names[*name].line?.0)));
        let used: Vec<usize> = used.into_iter().filter(|file| *file < self.scripts.len()).collect();
        let moved = |(file, line): Line| Some((used.iter().position(|kept| *kept == file)?, line));
        self.draft.move_lines(&moved);
        move_lines(&mut self.whole, &moved);
        self.scripts = used.iter().map(|file| self.scripts[*file].clone()).collect();
        self
    }
}

impl<'a> Reader<'a> {
    fn new(inputs: &'a Inputs<'a>) -> Result<Self> {
        let mut program = Program::new(inputs.library, inputs.is_flat);
        let mut export = None;
        let mut classes = Vec::new();
        for script in inputs.scripts {
            let mut strip = |class: &mut Class| {
                if export.is_none() {
                    export = exported::strip(class, &script.text);
                }
            };
            classes.push(program.take_in(script.clone(), inputs.library.id_of(&script.path), &mut strip)?[0]);
        }
        let main_class = classes[0];
        if program[main_class].name.is_empty() {
            return Err(Error::new("This file holds no class")
                .cure("Give the enemy's own script")
                .in_file(inputs.scripts[0].path.display()));
        }
        program.main = Some(main_class);
        let scope = Scope {
            class: main_class,
            method: Arc::default(),
            locals: Locals::new(Value::Null),
            aliases: Vec::new(),
            side: Side::Enemy,
            seeking: None,
            called_at: (0, 1),
            trace: 0,
        };
        let mut reader = Self {
            inputs,
            program,
            heap: Heap::default(),
            facts: Facts::default(),
            pass: Pass::default(),
            scopes: vec![scope],
            names: Vec::new(),
            keys: Default::default(),
            main: ThingId::new(0),
            body: ThingId::new(0),
            player: ThingId::new(0),
            assigned: Default::default(),
            compared: Default::default(),
            searched: Default::default(),
            saved_files: Vec::new(),
            export: export.map(Rc::new),
            failure: None,
        };
        reader.cast_actors();
        Ok(reader)
    }

    fn cast_actors(&mut self) {
        let inputs = self.inputs;
        self.player = match inputs.player {
            Some(player) => self.placed(player, self.is_player_apart(), player.body),
            None => self.stand_in_actor("Player", Side::Player, None),
        };
        let class = self.scope().class;
        if let Some(enemy) = inputs.enemy {
            self.body = self.placed(enemy, false, enemy.body);
            self.main = self.placed(enemy, false, enemy.holder.unwrap_or(enemy.body));
        } else if inputs.is_godot {
            self.body = self.stand_in_actor("Enemy", Side::Enemy, Some(class));
            self.main = self.body;
        } else {
            self.body = self.stand_in_actor("Enemy", Side::Enemy, None);
            let lineage = self.full_lineage(Some(class), "MonoBehaviour");
            let name = self.program[class].name.clone();
            let thing = Thing::new(Identity::Part(self.body, name.as_str().into()), &name, lineage, Side::Enemy);
            self.main = self.heap.add(Thing { parent: Some(self.body), is_component: true, ..thing });
        }
    }

    fn stand_in_actor(&mut self, name: &str, side: Side, script: Option<ClassId>) -> ThingId {
        let kind = if !self.inputs.is_godot {
            "GameObject"
        } else if self.inputs.is_flat {
            "CharacterBody2D"
        } else {
            "CharacterBody3D"
        };
        let mut lineage = self.full_lineage(script, "");
        if !self.program.is_a(&lineage, "Node") {
            lineage = self.full_lineage(script, kind);
        }
        let thing = Thing::new(Identity::StandIn(format!("the {name}").into()), name, lineage, side);
        self.heap.add(Thing { is_stand_in: true, ..thing })
    }

    /// Everything that the enemy is made of, parents first.
    fn enemy_things(&mut self) -> Vec<ThingId> {
        let top = self.inputs.enemy.map_or(self.body, |enemy| self.placed(enemy, false, enemy.top));
        let mut things = self.tree(top);
        if !things.contains(&self.main) {
            things.push(self.main);
        }
        things
    }

    fn hook(&mut self, things: &[ThingId], name: &str) {
        for &thing in things {
            self.pass.origin = Origin::default();
            self.pass.subject = self.heap[thing].name.clone();
            self.pass.line = match self.heap[thing].lineage.first() {
                Some(&class) if !self.program.is_engine(class) => {
                    (self.program[class].file, self.program[class].line.max(1))
                }
                _ => (0, 1),
            };
            self.send(thing, name, Vec::new());
        }
    }

    /// Parents enter the tree before their children, and Godot's are ready after them.
    fn start_all(&mut self, things: &[ThingId], before_waking: &mut dyn FnMut(&mut Self)) {
        let mut things = things.to_vec();
        things.retain(|thing| !matches!(self.heap[*thing].identity, Identity::Made { .. }));
        for &thing in &things {
            self.give_first_values(thing);
        }
        before_waking(self);
        self.hook(&things, "lab_awake");
        if self.inputs.is_godot {
            things = self.children_first(&things);
        }
        self.hook(&things, "lab_start");
    }

    /// From pre-order to post-order.
    fn children_first(&self, things: &[ThingId]) -> Vec<ThingId> {
        let is_under = |thing: ThingId, top: ThingId| self.heap.upward(thing).any(|above| above == top);
        let mut sorted = things.to_vec();
        sorted.sort_by_cached_key(|&thing| {
            let last_descendant = things.iter().rposition(|other| is_under(*other, thing));
            let depth = self.heap.upward(thing).count();
            (last_descendant, std::cmp::Reverse(depth))
        });
        sorted
    }

    fn start(&mut self) {
        self.pass.is_starting = true;
        let adoption = (self.body, self.main);
        if self.inputs.enemy.is_none() && self.body != self.main && !self.facts.adopted.contains(&adoption) {
            self.facts.adopted.push(adoption);
        }
        let things = self.enemy_things();
        for &thing in &things {
            self.search_for_assignments(thing);
        }
        self.start_rest_of_game();
        self.start_all(&things, &mut |reader| reader.wire(&things));
        // One may put off another.
        while !self.pass.deferred.is_empty() && self.spend_work() {
            let (call, given) = self.pass.deferred.remove(0);
            self.call_value(&call, super::calls::Given::starting(given));
        }
        let mut timers = self.facts.driven.clone();
        timers.retain(|thing| self.heap[*thing].side == Side::Outside && self.is_a(*thing, "Timer"));
        self.hook(&timers, "lab_prepare");
        if self.looks_for_callers() {
            for &thing in &things {
                self.set_up_from_outside(thing);
            }
        }
        self.pass.draft.start = std::mem::take(&mut self.pass.out);
        self.pass.is_starting = false;
        self.pass.path = Default::default();
    }

    fn start_rest_of_game(&mut self) {
        let player_things = self.tree(self.player);
        let mut outsiders = self.facts.outsiders.clone();
        outsiders.retain(|thing| !player_things.contains(thing));
        for thing in outsiders.into_iter().chain(player_things) {
            self.scopes[0].side = self.heap[thing].side;
            self.leniently(|reader| reader.start_all(&[thing], &mut |_| {}));
        }
        self.scopes[0].side = Side::Enemy;
    }

    /// What only the rest of the game calls cannot be told until all the enemy's own calls are known.
    fn looks_for_callers(&self) -> bool {
        self.facts.is_sure_of_calls && self.export.is_none()
    }

    fn tick(&mut self) {
        let things = self.enemy_things();
        let mut all = things.clone();
        all.extend(self.facts.driven.iter().filter(|thing| !things.contains(thing)));
        self.begin_moving();
        for phase in tables::phases(self.inputs.is_godot) {
            match phase {
                Phase::Engine(hook) => {
                    self.forget_turn();
                    self.hook(&all, hook);
                }
                Phase::Scripts(hook) => self.hook(&things, hook),
                Phase::FixedStep(hook) => self.fixed_step(&mut |reader| reader.hook(&things, hook)),
                Phase::Callers if self.looks_for_callers() => {
                    for &thing in &things {
                        self.calls_from_outside(thing);
                    }
                }
                Phase::Callers => {}
                Phase::EndWaits => self.end_waits(),
                Phase::RunDown => {
                    self.run_waits_down();
                    self.hook(&all, "lab_count");
                    self.pass.out.push(Step::plain(StepKind::Pass(0)));
                }
            }
        }
        self.pass.line = (0, 1);
        self.pass.origin = Origin::default();
        self.end_moving();
        self.pass.draft.tick = std::mem::take(&mut self.pass.out);
        self.read_body_of_export();
        let first = self.first_values();
        self.pass.draft.start.splice(0..0, first);
    }

    /// A moment is kept as seconds from now, so it runs down with the waits.
    fn run_moments_down(&mut self) {
        let Draft { tick, stamps, .. } = &mut self.pass.draft;
        let at = tick.iter().position(|step| matches!(step.deed, StepKind::Pass(0))).unwrap_or(tick.len());
        let run_down = |stamp: &NameId| Step::plain(StepKind::Let(*stamp, minus(Formula::Name(*stamp), TICK)));
        tick.splice(at..at, stamps.iter().map(run_down));
    }

    fn doubt_what_was_not_read(&mut self) {
        let reached: BTreeSet<Line> = self.pass.draft.steps().iter().map(|step| step.line).collect();
        for (test, first) in std::mem::take(&mut self.pass.passed_by) {
            if first == test || !reached.contains(&first) {
                self.pass.line = test;
                self.remark(format!("This test always comes out one way here, so line {} is never reached", first.1));
            }
        }
        for (line, name) in std::mem::take(&mut self.pass.left_out) {
            self.pass.line = line;
            self.remark(format!("The rest of the game calls {name}, and that is left out"));
        }
        for thing in self.enemy_things() {
            if let Some(&eldest) = self.heap[thing].lineage.iter().rfind(|class| !self.program.is_engine(**class)) {
                self.doubt_base_and_symbols(eldest);
            }
        }
        self.pass.line = (0, self.program[self.scope().class].line.max(1));
        for error in std::mem::take(&mut self.program.unread) {
            self.remark(format!("A script was not read. {}", error.to_string().trim_end_matches('.')));
        }
    }

    fn doubt_base_and_symbols(&mut self, class: ClassId) {
        let code = self.program[class].clone();
        self.pass.line = (code.file, code.line.max(1));
        if !tables::is_known_base(bare(&code.base)) && self.program.class_named(&code.base, class).is_none() {
            self.remark(format!("{} was not found, so whatever it does is left out", code.base));
        }
        for neighbour in self.program.neighbours(class) {
            for (line, symbol) in self.program[neighbour].unsure.clone() {
                self.pass.line = (code.file, line);
                self.remark(format!("{symbol} is taken not to be defined"));
            }
        }
    }

    fn methods_of(&self, things: &[ThingId]) -> Vec<(Line, String)> {
        let classes = things.iter().flat_map(|thing| self.heap[*thing].lineage.iter());
        let methods =
            classes.filter(|class| !self.program.is_engine(**class)).flat_map(|class| &self.program[*class].methods);
        methods.map(|method| (method.line, method.name.clone())).collect()
    }

    fn finished(mut self) -> Result<Reading> {
        if self.is_noted(self.body, "is seen from the side") {
            let error = Error::new("This enemy is seen from the side, and Chaselab's world is seen from above");
            return Err(error
                .cure("Import one that walks on a floor plan")
                .in_file(self.inputs.scripts[0].path.display()));
        }
        let things = self.enemy_things();
        let heeded = self.try_bystanders(&things);
        self.pass.draft.traits.is_solid = self.is_solid();
        let methods = self.methods_of(&things);
        self.name_choices();
        self.run_moments_down();
        self.doubt_what_was_not_read();
        self.fit_gun();

        let class = self.program[self.scope().class].clone();
        let is_export = self.export.is_some();
        let is_turned_by_agent = self.is_noted(self.body, "turns by agent");
        let removal = self.keys.get(&(self.body, "lab_is_gone flag".into())).copied();
        let faces_its_step = self.faces_its_step();
        let walks_path = self.walks_path();
        let mut draft = Draft {
            removal,
            reads_input: self.is_noted(self.body, "reads input"),
            names: self.names,
            ..self.pass.draft
        };
        let whole = draft.tick.clone();
        let needed = slice(&mut draft, is_export);
        draft.turns_by_steps &= !is_turned_by_agent && !is_export;
        let heeds_walls = |formula: &Formula| {
            formula.parts().iter().any(|part| matches!(part, Formula::Call(Function::WallAhead, _)))
        };
        if faces_its_step && !is_export && draft.formulas().any(heeds_walls) {
            draft.turns_by_steps = false;
            draft.snaps_facing = Some(Formula::Truth(true));
        }
        doubt_overlaps(&mut draft.tick, &draft.names);
        mistakes::confirm(&mut draft, self.pass.suspected, &heeded, walks_path);
        draft.traits.sight = name_of_sight(&draft, &needed, methods);
        Ok(Reading {
            draft,
            whole,
            needed,
            scripts: self.program.files.into_iter().map(|(file, _)| file).collect(),
            saved_files: self.saved_files,
            class_name: class.name.clone(),
            class_line: (0, class.line.max(1)),
            is_export,
            top_of_tick: top_of_tick(&class),
            strangers: self.pass.strangers,
            gates: self.pass.gates,
            has_shut_sense: self.pass.has_shut_sense,
            has_shut_area: self.pass.has_shut_area,
        })
    }
}
