//! Lays a preset's parts out as one tree, and takes stock of what the tree uses.
//!
//! The order of a tick is fixed: inputs and terms, the transitions tested before acting, the clocks and meters, the
//! steps for every tick, the state's actions and steps, the transitions tested after acting, and last the waits and the
//! label.

use super::compiler::Compiler;
use super::states;
use super::states::Shares;
use super::steps::{Site, When};
use crate::rules::afar::{Afar, Tree};
use crate::rules::condition::{Condition, Number, Slot};
use crate::rules::declared::check_counts;
use crate::rules::effect::Action;
use crate::rules::gauge::Gauge;
use crate::rules::ids::{StateId, TimerId};
use crate::rules::leaves::{Leaf, leaves};
use crate::rules::machine::{CompiledState, CompiledTimer, Face, MOST_SWITCHES, Machine};
use crate::rules::preset::Preset;
use crate::rules::sense::{Point, Sense, Shape, Topic};
use crate::rules::setting::{Order, Part, Setting};
use crate::rules::step::{Step, actions, flattened};
use crate::rules::target::Target;
use crate::support::error::{Error, Result};
use crate::support::place::Place;
use crate::support::ron_text;
use index_vec::IndexVec;

impl Preset {
    /// Reads and checks a preset.
    pub fn from_ron(text: &str) -> Result<Self> {
        ron_text::read(text, |preset: Self| Machine::compile(&preset).map(|machine| machine.preset))
    }
}

impl Machine {
    pub fn compile(preset: &Preset) -> Result<Self> {
        check_counts(preset)?;
        let mut compiler = Compiler::new(preset)?;
        let mut sensing: Vec<Step> = compiler.vocabulary.gauges.indices().map(Step::Measure).collect();
        let terms = compiler.terms(&mut sensing)?;
        let every_tick = compiler.steps(&preset.on_tick, &Site::new(None, When::Tick), &Place::of("on_tick"))?;
        let mut start = compiler.steps(&preset.on_start, &Site::default(), &Place::of("on_start"))?;
        let (mut states, shares) = compiler.states()?;
        let snaps_facing = compiler.snaps_facing()?;
        let settings = compiler.settings()?;
        let timers = compiler.timers()?;
        let tick = compiler.tick(&sensing, &timers, &every_tick, &shares)?;
        let wrap_up = compiler.wrap_up();

        compiler.add_exits(&mut states);
        compiler.mark_pursuit(&mut states, &shares, &every_tick);
        start.extend(states[StateId::default()].enter.clone());
        if reads_anything(&start) {
            start = [sensing, start].concat();
        }
        check_switches(&tick, &wrap_up)?;

        let mut machine = Self {
            preset: preset.clone(),
            is_briefed: false,
            timers: timers.into_iter().map(|(timer, _)| timer).collect(),
            flags: compiler.flags,
            numbers: compiler.numbers,
            sums: compiler.sums,
            edges: compiler.edges,
            tests: compiler.tests,
            sources: compiler.sources,
            vocabulary: compiler.vocabulary,
            senses: Vec::new(),
            reads_path: false,
            reads_dice: false,
            names_ally: false,
            player_tests: None,
            cone_sense: None,
            actions: Vec::new(),
            targets: Vec::new(),
            watched: Vec::new(),
            afar: Afar::default(),
            start,
            tick,
            wrap_up,
            terms,
            states,
            snaps_facing,
            settings,
        };
        machine.take_stock();
        Ok(machine)
    }

    /// See [`Machine::player_tests`]. There are none for rules that can also keep a reading, or act by one.
    fn find_player_tests(&self) -> Option<Vec<Condition>> {
        if self.is_briefed {
            return None;
        }
        let mut tests: Vec<Condition> = Vec::new();
        for step in self.steps() {
            let branches = match step {
                Step::Let(..) | Step::LetFlag(..) | Step::LetPoint(..) => return None,
                Step::If(branches) => branches,
                _ => continue,
            };
            for Leaf { test, .. } in branches.iter().flat_map(|branch| leaves(self, &branch.when)) {
                let reads_player = test.slots().iter().any(|slot| slot.topic() == Some(Topic::Player));
                if reads_player && !tests.contains(test) {
                    tests.push(test.clone());
                }
            }
        }
        let are_steady = tests.iter().flat_map(Condition::slots).all(is_steady);
        if are_steady && tests.len() <= 64 { Some(tests) } else { None }
    }

    /// Fills in what follows from the tree. Each part may use those above it.
    fn take_stock(&mut self) {
        self.senses = self.find_senses();
        self.reads_path = self.senses.contains(&Sense::Remaining);
        self.reads_dice = self.senses.contains(&Sense::Dice);
        self.cone_sense = self.senses.iter().copied().find(|sense| sense.shape() == Shape::Cone);
        self.actions = self.find_actions();
        self.targets = self.find_targets();
        self.names_ally = self.targets.contains(&Target::Ally);
        self.is_briefed = self.needs_briefing();
        self.watched = self.find_watched();
        self.player_tests = self.find_player_tests();
        self.afar = Afar::of(self.tree());
    }

    fn tree(&self) -> Tree<'_> {
        let mut other_steps = vec![self.wrap_up.as_slice()];
        for state in &self.states {
            other_steps.extend([state.enter.as_slice(), state.leave.as_slice()]);
        }
        Tree {
            tick: &self.tick,
            other_steps,
            states: self.states.len(),
            terms: &self.terms,
            senses: &self.senses,
            read_by_gauges: self.gauges().iter().flat_map(Gauge::slots).collect(),
        }
    }

    fn find_senses(&self) -> Vec<Sense> {
        let mut slots = self.slots_read();
        slots.extend(self.terms.iter().flat_map(|(_, means)| means.slots()));
        let mut senses = Vec::new();
        for sense in slots.into_iter().filter_map(Slot::sense) {
            senses.push(sense);
            senses.extend(sense.declaration().leans_on);
        }
        if self.route_order() == Order::Random {
            senses.push(Sense::Dice);
        }
        Sense::ALL.into_iter().filter(|sense| senses.contains(sense)).collect()
    }

    fn find_actions(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        for step in self.steps() {
            if let Step::Act(action) | Step::ActBy(action, _) = step {
                actions.push(*action);
            }
        }
        each_once(actions)
    }

    fn find_targets(&self) -> Vec<Target> {
        let mut targets = Vec::new();
        for step in self.steps() {
            if let Step::LetPoint(_, target) = step {
                targets.push(*target);
            }
        }
        targets.extend(self.actions.iter().filter_map(|action| action.target()));
        targets.extend(self.gauges().iter().flat_map(Gauge::points));
        for sense in &self.senses {
            if let Shape::Ring(Point::At(target), _) = sense.shape() {
                targets.push(target);
            }
        }
        each_once(targets)
    }

    fn needs_briefing(&self) -> bool {
        self.preset.has_steps()
            || self.preset.has(Part::Vitals)
            || !self.gauges().is_empty()
            || self.reads(|sense| sense.declaration().is_briefed)
            || self.actions.iter().any(|action| !action.is_immediate())
            || self.targets.iter().any(|target| matches!(target, Target::Noise | Target::Alarm | Target::Ally))
    }

    fn find_watched(&self) -> Vec<Slot> {
        let mut watched = Vec::new();
        for (id, number) in self.numbers.iter_enumerated() {
            if matches!(number.face, Face::Variable | Face::Meter) {
                watched.push(Slot::Number(id));
            }
        }
        for &sense in &self.senses {
            if sense.declaration().is_briefed && !matches!(sense.topic(), Topic::Tick | Topic::Luck) {
                watched.push(Slot::Sense(sense));
            }
        }
        for (id, gauge) in self.gauges().iter_enumerated() {
            if gauge.unit().is_some() {
                watched.push(Slot::Gauge(id));
            }
        }
        if self.preset.has_steps() {
            watched.extend(self.preset.flags.indices().map(Slot::Flag));
        }
        watched
    }
}

impl Compiler<'_> {
    fn states(&mut self) -> Result<(IndexVec<StateId, CompiledState>, IndexVec<StateId, Shares>)> {
        let mut states = IndexVec::new();
        let mut shares = IndexVec::new();
        for id in self.vocabulary.states.indices() {
            let (state, share) = self.state(id)?;
            states.push(state);
            shares.push(share);
        }
        Ok((states, shares))
    }

    fn tick(
        &mut self,
        sensing: &[Step],
        timers: &IndexVec<TimerId, (CompiledTimer, Vec<Step>)>,
        every_tick: &[Step],
        shares: &IndexVec<StateId, Shares>,
    ) -> Result<Vec<Step>> {
        let mut tick = sensing.to_vec();
        let about = "Switches that are tested before acting.";
        tick.extend(by_state(about, shares.iter().map(|share| share.before.clone())));

        tick.push(Step::Count(Slot::Sense(Sense::TimeInState)));
        for (timer, steps) in timers {
            if let Some(during) = timer.during {
                let cases = shares.indices().map(|id| if id == during { steps.clone() } else { Vec::new() });
                tick.extend(by_state("", cases));
            } else {
                tick.extend_from_slice(steps);
            }
        }
        self.meters(&mut tick)?;
        tick.extend_from_slice(every_tick);

        let about = "What each state does. The first rule that holds wins.";
        tick.extend(by_state(about, shares.iter().map(|share| share.act.clone())));
        let about = "Switches that are tested after acting. The new state acts on the next frame.";
        tick.extend(by_state(about, shares.iter().map(|share| share.after.clone())));
        Ok(tick)
    }

    fn wrap_up(&mut self) -> Vec<Step> {
        let mut steps = std::mem::take(&mut self.waits);
        if !self.labelled.is_empty() {
            steps.push(Step::Settle);
        }
        steps
    }

    /// Gives each state its ways out, and has it cancel its waits as it is left.
    fn add_exits(&self, states: &mut IndexVec<StateId, CompiledState>) {
        for (id, edge) in self.edges.iter_enumerated() {
            states[edge.from].exits.push(id);
        }
        for &(flag, state) in &self.wait_flags {
            if let Some(state) = state {
                states[state].leave.push(Step::Assign(Slot::Flag(flag), 0.0));
            }
        }
    }

    /// Marks the states that pursue or attack by steps that are written outside them.
    fn mark_pursuit(
        &self,
        states: &mut IndexVec<StateId, CompiledState>,
        shares: &IndexVec<StateId, Shares>,
        every_tick: &[Step],
    ) {
        let written = &self.preset.states;
        if written.is_empty() {
            return;
        }
        // A state that gives no order of its own goes on with the one that it was entered with.
        for edge in &self.edges {
            let is_idle = shares[edge.to].act.is_empty();
            if is_idle && actions(&edge.then).any(|action| action.goal() == Some(Target::Player)) {
                states[edge.to].pursues = true;
            }
        }
        let has_steps = |id: StateId| !written[id].act.is_empty() || !written[id].steps.is_empty();
        for (id, state) in states.iter_mut_enumerated() {
            let judged = self.judged(&states::steps_for(every_tick, id, &has_steps));
            state.pursues |= judged.pursues;
            state.attacks |= judged.attacks;
        }
    }

    fn snaps_facing(&mut self) -> Result<Condition> {
        let place = Place::of("motor").field("snap_facing");
        let snaps = self.condition(self.preset.motor.snap_facing.as_ref(), false, &mut Vec::new(), &place)?;
        if snaps.slots().iter().any(|slot| slot.parameter().is_none()) {
            return Err(Error::new("snap_facing changes during play").cure("Use only parameters in it").at(&place));
        }
        Ok(snaps)
    }

    fn settings(&mut self) -> Result<Vec<Number>> {
        let mut numbers = Vec::new();
        for setting in Setting::ALL {
            let number = self.vocabulary.setting(&self.preset.setting(setting), setting.unit());
            numbers.push(number.map_err(|error| error.at(&setting.place()))?);
        }
        Ok(numbers)
    }
}

/// `None` if no state has any steps.
fn by_state(about: &'static str, cases: impl Iterator<Item = Vec<Step>>) -> Option<Step> {
    let cases: IndexVec<StateId, Vec<Step>> = cases.collect();
    if cases.iter().all(Vec::is_empty) { None } else { Some(Step::ByState { about, cases }) }
}

fn reads_anything(steps: &[Step]) -> bool {
    flattened(steps).into_iter().any(|step| !step.slots().is_empty() || matches!(step, Step::Measure(_)))
}

/// Whether no step can change it.
fn is_steady(slot: Slot) -> bool {
    matches!(slot, Slot::Sense(_) | Slot::Parameter(_)) && slot.shape() != Shape::Clock
}

/// In the order in which they first come.
fn each_once<T: PartialEq>(items: Vec<T>) -> Vec<T> {
    let mut unique = Vec::new();
    for item in items {
        if !unique.contains(&item) {
            unique.push(item);
        }
    }
    unique
}

fn check_switches(tick: &[Step], wrap_up: &[Step]) -> Result<()> {
    if most_switches(tick) + most_switches(wrap_up) > MOST_SWITCHES {
        let cause = format!("One tick could switch state more often than the limit of {MOST_SWITCHES} times");
        return Err(Error::new(cause).cure("Join some of its ifs with else").at(&Place::of("on_tick")));
    }
    Ok(())
}

/// On any one way through the steps.
fn most_switches(steps: &[Step]) -> usize {
    let mut most = 0;
    for step in steps.iter().rev() {
        let with_rest =
            |inner: &Vec<Step>| most_switches(inner) + if inner.last() == Some(&Step::End) { 0 } else { most };
        most = match step {
            Step::Switch(_) | Step::Enter(_) | Step::Settle => most + 1,
            Step::If(branches) => branches.iter().map(|branch| with_rest(&branch.then)).fold(most, usize::max),
            Step::ByState { cases, .. } => cases.iter().map(with_rest).fold(most, usize::max),
            _ => most,
        };
    }
    most
}
