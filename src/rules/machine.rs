//! A preset after checking: its tree of steps, and lists of the same rules for whatever reasons about them.

use super::afar::Afar;
use super::condition::{Condition, Dialect, Number, Slot};
use super::effect::Action;
use super::function::Function;
use super::gauge::{Argument, Gauge};
use super::ids::{EdgeId, FlagId, GaugeId, NumberId, ParameterId, StateId, SumId, TermId, TestId, TimerId};
use super::parse::parse;
use super::preset::{Phase, Preset, SwitchPlace};
use super::sense::{Sense, Senses, Shape, Topic};
use super::setting::{Order, Part, Setting};
use super::source::Line;
use super::step::{Branch, Step, flattened};
use super::syntax::{Syntax, quoted};
use super::target::Target;
use super::typing::Vocabulary;
use crate::support::error::Result;
use crate::support::unit::Unit;
use index_vec::IndexVec;

pub const MOST_STATES: usize = 64;
pub const MOST_TIMERS: usize = 16;
pub const MOST_FLAGS: usize = 64;
pub const MOST_NUMBERS: usize = 64;
pub const MOST_POINTS: usize = 32;
pub const MOST_TERMS: usize = 64;
/// In one tick.
pub const MOST_SWITCHES: usize = 15;

/// Parameter values are not in here: each chaser has its own, so that a slider needs no recompiling.
#[derive(Clone, Debug)]
pub struct Machine {
    /// The source, for names and wording. States, timers and flags keep their order.
    pub preset: Preset,
    /// Whether it may sense or do anything that the world must keep up for it from tick to tick. Many chasers only
    /// test distances and walk, and are spared that work.
    pub is_briefed: bool,
    pub start: Vec<Step>,
    pub tick: Vec<Step>,
    /// Taken after `tick`, even if a step has ended that: the waits, and the label.
    pub wrap_up: Vec<Step>,
    pub afar: Afar,
    /// The terms that are true or false. Those that are numbers or points are written out where they are used.
    pub terms: IndexVec<TermId, (String, Condition)>,
    pub timers: IndexVec<TimerId, CompiledTimer>,
    /// The preset's own, then those that its waits and terms keep.
    pub flags: IndexVec<FlagId, String>,
    pub numbers: IndexVec<NumberId, KeptNumber>,
    /// What each sum is for, as the designer wrote it.
    pub sums: IndexVec<SumId, String>,
    pub states: IndexVec<StateId, CompiledState>,
    pub edges: IndexVec<EdgeId, Edge>,
    /// Under which its facing jumps instead of turning. Parameters alone decide it.
    pub snaps_facing: Condition,
    /// Those that any rule or term reads, each once. The rest need not be measured.
    pub senses: Vec<Sense>,
    /// Whether one of those is the length of its path, whether one is the dice, and whether it names an ally.
    pub reads_path: bool,
    pub reads_dice: bool,
    pub names_ally: bool,
    /// The single tests that read the player, if their answers are all that the player's place can change in a tick.
    pub player_tests: Option<Vec<Condition>>,
    /// The first of `senses` that is an angle to the player.
    pub cone_sense: Option<Sense>,
    /// Those that any step gives, each once.
    pub actions: Vec<Action>,
    /// Those that any step, gauge or sense names, each once.
    pub targets: Vec<Target>,
    /// What it is briefed on and what it keeps, for whoever shows that over time.
    pub watched: Vec<Slot>,
    /// The conditions of steps, meters and terms that look only now and then.
    pub(super) tests: Vec<Condition>,
    /// For a variable, what is read on the way to giving it a value.
    pub(super) sources: Vec<(Slot, Vec<Slot>)>,
    /// In the order of [`Setting::ALL`].
    pub(super) settings: Vec<Number>,
    pub(super) vocabulary: Vocabulary,
}

#[derive(Clone, Debug)]
pub struct CompiledTimer {
    pub during: Option<StateId>,
    pub runs: Condition,
    pub resets: Condition,
}

#[derive(Clone, Debug)]
pub struct KeptNumber {
    pub name: String,
    pub unit: Unit,
    pub face: Face,
}

/// What a number is to the designer.
#[derive(Clone, Debug, PartialEq)]
pub enum Face {
    Variable,
    Meter,
    /// The time left of a wait that is under way while the flag is on.
    Wait(FlagId),
    /// A meter's or a term's own clock.
    Hidden,
}

#[derive(Clone, Debug, Default)]
pub struct CompiledState {
    pub speed: Option<Number>,
    /// Its ways out. The transitions are in the order in which they are tested.
    pub exits: Vec<EdgeId>,
    /// What it does: the first that holds.
    pub rules: Vec<Branch>,
    pub enter: Vec<Step>,
    pub leave: Vec<Step>,
    /// Whether the chaser is after the player in this state.
    pub pursues: bool,
    pub attacks: bool,
}

/// A way from one state to another: a transition, or a step that switches or labels.
#[derive(Clone, Debug)]
pub struct Edge {
    pub from: StateId,
    pub to: StateId,
    /// `None` for a step.
    pub place: Option<SwitchPlace>,
    /// For a step, all of its guards together.
    pub when: Condition,
    /// `when`, as the designer wrote it.
    pub text: String,
    /// For a step, what each `if` around it must come to, from the outermost in.
    pub guards: Vec<(TestId, Condition)>,
    /// What follows the switch.
    pub then: Vec<Step>,
    /// Where the script that it was read from makes it.
    pub line: Option<Line>,
}

impl Edge {
    /// Whether the state that it leads to acts in the same tick.
    pub fn is_before_acting(&self) -> bool {
        self.place.is_some_and(|place| place.phase == Phase::Before)
    }
}

impl Dialect for Machine {
    fn name(&self, slot: Slot) -> String {
        match slot {
            Slot::Gauge(gauge) => self.spell_gauge(gauge),
            Slot::InState(state) => Function::InState.called(&[quoted(self.state_name(state))]),
            _ => quoted(&self.slot_name(slot)),
        }
    }
}

impl Machine {
    #[inline]
    pub fn setting(&self, setting: Setting) -> &Number {
        &self.settings[setting as usize]
    }

    pub fn gauges(&self) -> &IndexVec<GaugeId, Gauge> {
        &self.vocabulary.gauges
    }

    /// "line 41", for a switch that was read from a script.
    pub fn line_of(&self, edge: EdgeId) -> Option<String> {
        Some(self.preset.source.as_ref()?.line_words(self.edges[edge].line?))
    }

    pub fn route_order(&self) -> Order {
        self.preset.route.as_ref().map_or(Order::Loop, |route| route.order)
    }

    /// A state's own top speed, or else the motor's.
    pub fn speed_in(&self, state: StateId) -> &Number {
        self.states[state].speed.as_ref().unwrap_or(self.setting(Setting::Speed))
    }

    /// The parameters that a part's settings read.
    pub fn parameters_of(&self, part: Part) -> Vec<ParameterId> {
        part.settings().flat_map(|setting| self.setting(setting).parameters()).collect()
    }

    /// Whether any rule reads a sense that passes `test`.
    pub fn reads(&self, test: impl Fn(Sense) -> bool) -> bool {
        self.senses.iter().copied().any(test)
    }

    /// Whether that part's settings bear on what it does.
    pub fn needs(&self, part: Part) -> bool {
        part == Part::Motor
            || part == Part::Vitals && self.preset.has(part)
            || self.actions.iter().any(|action| action.needs(part))
            || self.targets.iter().any(|target| target.part() == Some(part))
            || self.reads(|sense| sense.declaration().part == Some(part))
    }

    /// Whether it minds where the player is, and reads nothing that shadow, light or a hiding place would change.
    pub fn ignores_visibility(&self) -> bool {
        let minds_player = self.reads(|sense| sense.topic() == Topic::Player)
            || self.gauges().iter().any(Gauge::is_about_player)
            || self.states.iter().any(|state| state.pursues);
        minds_player && !self.reads(|sense| matches!(sense, Sense::Visibility | Sense::PlayerHidden))
    }

    /// Whether any step goes to the target or faces it.
    pub fn aims_at(&self, target: Target) -> bool {
        self.actions.iter().any(|action| action.target() == Some(target))
    }

    /// What a slot reads with the player right in front of the chaser, or else far off and hidden, if that settles
    /// it.
    pub fn reading_with_player(&self, slot: Slot, is_here: bool) -> Option<f32> {
        let like = |sense: Sense| self.reading_with_player(Slot::Sense(sense), is_here);
        match slot {
            Slot::Sense(sense) => {
                let reading = sense.declaration().with_player[usize::from(is_here)];
                if reading.is_nan() { None } else { Some(reading) }
            }
            Slot::Gauge(gauge) if self.gauges()[gauge].is_about_player() => match self.gauges()[gauge].function {
                Function::DistanceTo | Function::PathLength => like(Sense::Distance),
                Function::AngleTo => like(Sense::Angle),
                Function::InBox => Some(is_here.into()),
                Function::DistanceBetween if !is_here => like(Sense::Distance),
                Function::Inside if !is_here => Some(0.0),
                _ => None,
            },
            _ => None,
        }
    }

    /// `senses`, with the player put there.
    pub fn senses_with_player(&self, mut senses: Senses, is_here: bool) -> Senses {
        for sense in Sense::ALL {
            senses[sense] = self.reading_with_player(Slot::Sense(sense), is_here).unwrap_or(senses[sense]);
        }
        if is_here {
            senses[Sense::PlayerHomeDistance] = senses[Sense::HomeDistance];
        }
        for gauge in self.gauges().indices() {
            senses[gauge] = self.reading_with_player(Slot::Gauge(gauge), is_here).unwrap_or(senses[gauge]);
        }
        senses
    }

    /// `senses`, with the player standing quietly a few steps behind the chaser.
    pub fn senses_from_behind(&self, senses: Senses) -> Senses {
        let mut behind = self.senses_with_player(senses, false);
        for sense in Sense::ALL {
            if matches!(sense.shape(), Shape::Cone | Shape::None) {
                continue;
            }
            let further = if sense.shape().is_range() { 3.0 } else { 0.0 };
            behind[sense] = senses[sense] + further;
        }
        behind
    }

    /// Everything that counts seconds: its timers, and then the time in the state.
    pub fn clocks(&self) -> Vec<Slot> {
        let slots = self.timers.indices().map(Slot::Timer).chain(Sense::ALL.map(Slot::Sense));
        slots.filter(|slot| slot.shape() == Shape::Clock).collect()
    }

    /// Each is on while a wait is under way.
    pub fn wait_flags(&self) -> impl Iterator<Item = FlagId> {
        self.numbers.iter().filter_map(|number| if let Face::Wait(flag) = number.face { Some(flag) } else { None })
    }

    pub fn state_names(&self) -> &IndexVec<StateId, String> {
        &self.vocabulary.states
    }

    pub fn state_name(&self, state: StateId) -> &str {
        &self.vocabulary.states[state]
    }

    /// Its name, or what a player would see if the reader made that name up.
    pub fn state_words(&self, state: StateId) -> &str {
        let name = self.state_name(state);
        self.preset.source.as_ref().and_then(|source| source.labels.get(name)).map_or(name, String::as_str)
    }

    /// "in patrol", or "while going home".
    pub fn in_state_words(&self, state: StateId) -> String {
        let words = self.state_words(state);
        let lead = if self.has_made_up_labels() || words.starts_with("not ") { "while" } else { "in" };
        format!("{lead} {words}")
    }

    /// Among a memory's flags, that of the one which says that a script has removed its enemy, or 0.
    pub fn removal_bit(&self) -> u64 {
        let removal = self.preset.source.as_ref().and_then(|source| source.removal.as_ref());
        self.flags.iter().position(|flag| Some(flag) == removal).map_or(0, |flag| 1 << flag)
    }

    pub fn is_from_script(&self) -> bool {
        self.preset.source.is_some()
    }

    pub fn has_made_up_labels(&self) -> bool {
        self.preset.states.is_empty() && self.preset.source.as_ref().is_some_and(|source| !source.labels.is_empty())
    }

    /// For a name that the reader made up. See [`super::source::Source::words`].
    pub fn words_for(&self, name: &str) -> Option<&str> {
        self.preset.source.as_ref()?.words.get(name).map(String::as_str)
    }

    /// Checks a condition against this machine's names, as an editor does while it is typed. A call that the rules
    /// make too reads as theirs. `None` if it asks what they do not.
    pub fn condition(&self, text: &str) -> Result<Option<Condition>> {
        self.without_new_gauges(|vocabulary| vocabulary.condition(text))
    }

    /// The same for a tree.
    pub fn checked(&self, syntax: &Syntax) -> Option<Condition> {
        self.without_new_gauges(|vocabulary| vocabulary.condition_of(syntax)).ok()?
    }

    fn without_new_gauges(&self, read: impl FnOnce(&mut Vocabulary) -> Result<Condition>) -> Result<Option<Condition>> {
        let mut vocabulary = self.vocabulary.clone();
        vocabulary.shares_gauges = true;
        let condition = read(&mut vocabulary)?;
        let needs_new_gauge = vocabulary.gauges.len() != self.gauges().len();
        Ok(if needs_new_gauge { None } else { Some(condition) })
    }

    /// A checked condition as a tree to edit. `None` if it is too long to be written as one formula.
    pub fn written(&self, condition: &Condition) -> Option<Syntax> {
        parse(&condition.spell(self)).ok()
    }

    pub fn written_number(&self, number: &Number) -> Option<Syntax> {
        parse(&number.spell(self)).ok()
    }

    pub fn slot_name(&self, slot: Slot) -> String {
        match slot {
            Slot::Sense(sense) => sense.name().to_owned(),
            Slot::Parameter(parameter) => self.preset.params[parameter].name.clone(),
            Slot::Timer(timer) => self.preset.timers[timer].name.clone(),
            Slot::Flag(flag) => self.flags[flag].clone(),
            Slot::Term(term) => self.terms[term].0.clone(),
            Slot::Number(number) => self.numbers[number].name.clone(),
            Slot::Gauge(gauge) if self.gauges()[gauge].function == Function::Input => {
                self.gauges()[gauge].slots().into_iter().map(|switch| self.slot_name(switch)).collect()
            }
            Slot::Gauge(_) | Slot::InState(_) => self.name(slot),
        }
    }

    pub fn unit_of(&self, slot: Slot) -> Unit {
        match slot {
            Slot::Sense(sense) => sense.unit(),
            Slot::Parameter(parameter) => self.preset.params[parameter].unit,
            Slot::Timer(_) => Unit::Seconds,
            Slot::Number(number) => self.numbers[number].unit,
            Slot::Gauge(gauge) => self.gauges()[gauge].unit().unwrap_or(Unit::Count),
            Slot::Flag(_) | Slot::Term(_) | Slot::InState(_) => Unit::Switch,
        }
    }

    fn spell_gauge(&self, gauge: GaugeId) -> String {
        let Gauge { function, arguments } = &self.gauges()[gauge];
        let arguments: Vec<String> = arguments.iter().map(|argument| self.spell_argument(argument)).collect();
        function.called(&arguments)
    }

    fn spell_argument(&self, argument: &Argument) -> String {
        match argument {
            Argument::Number(number) => number.spell(self),
            Argument::Point(Target::Worked(inner)) => self.spell_gauge(*inner),
            Argument::Point(Target::Point(point)) => quoted(&self.preset.points[point.index()]),
            Argument::Point(target) => target.name().to_owned(),
            Argument::Zone(zone) => quoted(zone),
        }
    }

    /// The slots that a condition reads, those inside its terms too.
    pub fn slots_within(&self, condition: &Condition) -> Vec<Slot> {
        self.through_terms(condition.slots())
    }

    /// The slots, and those that any terms among them read.
    fn through_terms(&self, mut slots: Vec<Slot>) -> Vec<Slot> {
        for slot in slots.clone() {
            if let Slot::Term(index) = slot {
                slots.extend(self.slots_within(&self.terms[index].1));
            }
        }
        slots
    }

    /// The slots that a condition reads, and all that flows into the variables among them.
    pub fn transitive_slots(&self, condition: &Condition) -> Vec<Slot> {
        let mut slots = self.slots_within(condition);
        let mut next = 0;
        while let Some(&slot) = slots.get(next) {
            for (_, sources) in self.sources.iter().filter(|(assigned, _)| *assigned == slot) {
                for source in self.through_terms(sources.clone()) {
                    if !slots.contains(&source) {
                        slots.push(source);
                    }
                }
            }
            next += 1;
        }
        slots
    }

    /// Every condition that the brain tests, without the terms that they use. The transitions' come first.
    pub fn conditions(&self) -> impl Iterator<Item = &Condition> {
        let rules = self.states.iter().flat_map(|state| &state.rules).map(|rule| &rule.when);
        let timers = self.timers.iter().flat_map(|timer| [&timer.runs, &timer.resets]);
        self.edges.iter().map(|edge| &edge.when).chain(rules).chain(timers).chain(&self.tests)
    }

    /// Every step, wherever it stands.
    pub fn steps(&self) -> Vec<&Step> {
        let mut lists = vec![&self.start, &self.tick, &self.wrap_up];
        for state in &self.states {
            lists.extend([&state.enter, &state.leave]);
        }
        lists.into_iter().flat_map(|list| flattened(list)).collect()
    }

    /// Every slot that a condition, a sum or a gauge reads, through their terms too.
    pub fn slots_read(&self) -> Vec<Slot> {
        let mut slots: Vec<Slot> = self.conditions().flat_map(Condition::slots).collect();
        slots.extend(self.steps().into_iter().flat_map(Step::slots));
        slots.extend(self.gauges().iter().flat_map(Gauge::slots));
        self.through_terms(slots)
    }

    /// What it senses that poses cannot give.
    pub fn logged_slots(&self) -> impl Iterator<Item = Slot> {
        let senses = self.senses.iter().filter(|sense| sense.declaration().is_logged).map(|sense| Slot::Sense(*sense));
        let inputs = self.gauges().iter_enumerated().filter(|(_, gauge)| gauge.function == Function::Input);
        senses.chain(inputs.map(|(id, _)| Slot::Gauge(id)))
    }
}
