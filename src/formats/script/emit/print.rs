//! Writes a draft out as a preset.
//!
//! Each name that is still needed is declared first, as a slider, a variable, some flags or the states. Then the motor
//! is set up, and the steps are written one for one, with a label beside each order to move if there are no states.

use super::draft::{Draft, Name, Role, Step, StepKind, always, flattened};
use super::formula::{self, Formula, NameId};
use super::modes::{label_for, lets_go, mode_of, only_label};
use super::trail::{Test, Trail};
use super::units::{ONES, Units, usual};
use crate::rules::effect::{Effect, Kind};
use crate::rules::function::Function;
use crate::rules::preset::{Input, Variable};
use crate::rules::source::{Line, NOT};
use crate::rules::syntax::quoted;
use crate::rules::{Action, Aim, Order, Parameter, Preset, Setting, State};
use crate::support::unit::Unit;
use crate::support::words::{snake_case, spaced, unused_name};
use std::collections::{BTreeMap, BTreeSet};

/// A preset's limit on one list of steps, less room for a label.
const MOST_IN_A_LIST: usize = 60;

pub struct Printed {
    pub preset: Preset,
    /// Of each step that switches or labels, in order.
    pub switches: Vec<Line>,
    /// Of each `if` in a tick, unless it tests the opposite of what its line does.
    pub test_lines: Vec<Option<Line>>,
    pub trail: Trail,
    /// The script's words for some of the preset's.
    pub spellings: BTreeMap<String, String>,
    /// The preset's name for each of the draft's that is a parameter.
    pub parameters: Vec<(NameId, String)>,
    /// Those that may switch state at the start, which a preset cannot.
    pub early_switches: Vec<Line>,
    pub removal: Option<String>,
    /// See [`crate::rules::source::Source::words`].
    pub words: BTreeMap<String, String>,
}

/// One of the `if`s in the preset's tick.
struct WrittenTest {
    /// The step that it stands for.
    step: usize,
    /// It has none if it tests the opposite of what its line does.
    line: Option<Line>,
}

struct Printer<'a> {
    draft: &'a Draft,
    units: Units,
    preset: Preset,
    spelt: BTreeMap<NameId, Vec<String>>,
    /// The field that the states stand for.
    mode: Option<NameId>,
    has_labels: bool,
    /// If every step sets the same speed, the motor has it.
    sets_speed: bool,
    clock: String,
    switches: Vec<Line>,
    tests: Vec<WrittenTest>,
    is_starting: bool,
    words: BTreeMap<String, String>,
}

/// `whole` is the tick before it was sliced. With `has_states` off it has labels, which no tick can have too many of.
pub fn print(
    draft: &Draft,
    whole: &[Step],
    needed: &BTreeSet<NameId>,
    name: &str,
    scale: f32,
    has_states: bool,
) -> Printed {
    let mode = if has_states { mode_of(draft, needed) } else { None };
    let speeds = speeds_set_by(draft);
    let fixed_speed = speeds.iter().copied().find(|speed| reads_only_sliders(speed, draft));
    let speed = draft.setting(Setting::Speed).or(fixed_speed);
    let harmless_touch = draft.does(|kind| kind == Kind::Attacks);
    let mut printer = Printer {
        draft,
        units: Units::infer(draft, needed, scale),
        preset: Preset { name: name.to_owned(), harmless_touch, ..Preset::default() },
        spelt: BTreeMap::new(),
        mode,
        has_labels: mode.is_none() && (draft.first_state.is_none() || !has_states),
        sets_speed: speeds.iter().any(|other| Some(*other) != speed) || !draft.state_speeds.is_empty(),
        clock: String::new(),
        switches: Vec::new(),
        tests: Vec::new(),
        is_starting: true,
        words: BTreeMap::new(),
    };
    for &id in needed {
        printer.declare(id, &draft.names[id]);
    }
    printer.clock = printer.preset.free_name("game_time");
    printer.body(speed, !speeds.is_empty());

    let on_start = printer.on_start();
    let on_tick = printer.on_tick();
    // Spelling a formula may declare the clock or a unit, so the preset is finished before any that it does not hold.
    let (preset, words) = printer.finish(on_start, on_tick);
    let trail = Trail::of(whole, &mut BTreeSet::new(), &mut |step, test| printer.trail_test(step, test, needed));
    let spellings = printer.spellings(needed);
    let sliders = needed.iter().filter(|id| is_slider(&draft.names[**id]));
    Printed {
        preset,
        words,
        trail,
        spellings,
        parameters: sliders.map(|id| (*id, printer.spelt[id][0].clone())).collect(),
        early_switches: mode.map(|mode| early_switches(draft, mode)).unwrap_or_default(),
        removal: draft.removal.and_then(|flag| printer.spelt.get(&flag)?.first().cloned()),
        test_lines: printer.tests.iter().map(|test| test.line).collect(),
        switches: printer.switches,
    }
}

fn is_slider(name: &Name) -> bool {
    matches!(name.role, Role::Parameter(_) | Role::Switch { .. })
}

fn doc_of(name: &Name) -> &str {
    name.question.as_ref().unwrap_or(&name.doc)
}

/// Whether it calls no function and does not read the clock.
fn is_plain(formula: &Formula) -> bool {
    formula.parts().iter().all(|part| !matches!(part, Formula::Call(..) | Formula::Now))
}

fn is_declared(formula: &Formula, needed: &BTreeSet<NameId>) -> bool {
    formula.names().all(|name| needed.contains(&name))
}

fn reads_only_sliders(formula: &Formula, draft: &Draft) -> bool {
    is_plain(formula) && formula.names().all(|name| is_slider(&draft.names[name])) && !formula.has_sense(|_| true)
}

fn sets_pace(step: &Step) -> bool {
    matches!(step.deed, StepKind::Act(action, _) if action.kind() == Kind::Paces)
}

fn speeds_set_by(draft: &Draft) -> Vec<&Formula> {
    draft.steps().into_iter().filter(|step| sets_pace(step)).filter_map(Step::formula).collect()
}

/// The lines that change the state under some test, as the enemy starts.
fn early_switches(draft: &Draft, mode: NameId) -> Vec<Line> {
    let mut lines = Vec::new();
    for step in &draft.start {
        if let StepKind::If(_, then, otherwise) = &step.deed {
            let inside = flattened(then).into_iter().chain(flattened(otherwise));
            lines.extend(inside.filter(|step| step.changed() == Some(mode)).map(|step| step.line));
        }
    }
    lines
}

/// For a slider whose script gives it no range.
fn usual_range(value: f32, unit: Unit) -> (f32, f32) {
    let high = if unit == Unit::Degrees { value.max(360.0) } else { (value.abs() * 2.5).ceil().max(2.0) };
    if value < 0.0 { (value * 3.0, 0.0) } else { (0.0, high) }
}

/// Of a name, or of what a field holds. `spelt` has the preset's words for each name.
fn spell_name(formula: &Formula, spelt: &BTreeMap<NameId, Vec<String>>, mode: Option<NameId>) -> Option<String> {
    Some(match *formula {
        Formula::Name(name) if mode == Some(name) => in_state(&spelt[&name][1]),
        Formula::Holds(name, position) if mode == Some(name) => in_state(&spelt[&name][position]),
        Formula::Name(name) => quoted(spelt[&name].first().map_or("", String::as_str)),
        Formula::Holds(name, 0) if spelt[&name].len() == 1 => format!("(not {})", quoted(&spelt[&name][0])),
        Formula::Holds(name, 0) => {
            let flags: Vec<String> = spelt[&name].iter().map(|flag| quoted(flag)).collect();
            format!("(not ({}))", flags.join(" or "))
        }
        Formula::Holds(name, position) => quoted(&spelt[&name][position - 1]),
        _ => return None,
    })
}

fn set_flag(flag: &str, is_on: bool) -> Effect {
    if is_on { Effect::Set(flag.to_owned()) } else { Effect::Clear(flag.to_owned()) }
}

fn in_state(state: &str) -> String {
    Function::InState.called(&[quoted(state)])
}

impl Printer<'_> {
    fn free_name(&self, wanted: &str) -> String {
        self.preset.free_name(&snake_case(wanted))
    }

    fn has_clock(&self) -> bool {
        self.preset.numbers.iter().any(|number| number.name == self.clock)
    }

    fn on_start(&mut self) -> Vec<Effect> {
        let draft = self.draft;
        let mut effects = Vec::new();
        if self.has_labels {
            let last_given = flattened(&draft.start).into_iter().rev().find_map(|step| label_for(step, draft));
            let label = last_given.or_else(|| only_label(draft)).unwrap_or("stand");
            effects.push(Effect::Label(label.to_owned()));
        }
        effects.extend(self.steps(&draft.start));
        effects
    }

    fn on_tick(&mut self) -> Vec<Effect> {
        let draft = self.draft;
        self.is_starting = false;
        let mut effects = Vec::new();
        if self.has_labels
            && !draft.does(|kind| kind == Kind::Walks)
            && !always(&draft.tick, &|step| label_for(step, draft).is_some())
        {
            effects.push(Effect::Label("stand".to_owned()));
            self.switches.push((0, 0));
        }
        effects.extend(self.steps(&draft.tick));
        effects
    }

    /// The preset, with the clock and the units that its formulas have needed, and how a finding speaks of its names.
    fn finish(&self, on_start: Vec<Effect>, on_tick: Vec<Effect>) -> (Preset, BTreeMap<String, String>) {
        let mut preset = Preset { on_start, on_tick, ..self.preset.clone() };
        let mut words = self.words.clone();
        if self.has_clock() {
            let clock = &self.clock;
            words.insert(clock.clone(), "the game's clock".to_owned());
            preset.on_tick.push(Effect::Let(clock.clone(), format!("{clock} + dt")));
        }
        for ((name, unit), is_used) in ONES.into_iter().zip(self.units.ones) {
            if is_used {
                // A script's own unit of length is not always a metre.
                let one = if unit == Unit::Metres { 1.0 / self.units.scale } else { 1.0 };
                let doc = "Only makes units agree. Leave it as it is";
                preset.params.push(Parameter::new(name, one, unit, (0.0, 2.0 * one), doc));
                words.insert(name.to_owned(), String::new());
            }
        }
        (preset, words)
    }

    /// What became of one of the script's `if`s.
    fn trail_test(&mut self, step: &Step, test: Option<&Formula>, needed: &BTreeSet<NameId>) -> Option<Test> {
        if step.id != 0
            && let Some(position) = self.tests.iter().position(|written| written.step == step.id)
        {
            return Some(Test::Kept(position, self.tests[position].line.is_none()));
        }
        let test = test.filter(|test| is_declared(test, needed) && is_plain(test))?;
        Some(Test::Dropped(self.spell(test, None, false)))
    }

    fn spellings(&mut self, needed: &BTreeSet<NameId>) -> BTreeMap<String, String> {
        let mut spellings = BTreeMap::new();
        for (formula, word) in &self.draft.spellings {
            if !is_declared(formula, needed) {
                continue;
            }
            spellings.insert(self.spell(formula, None, false), word.clone());
            if let Some(flag) = self.mode
                && *formula == Formula::Name(flag)
            {
                spellings.insert(in_state(&self.spelt[&flag][0]), format!("!{word}"));
            }
        }
        spellings
    }

    /// One with no agent starts, stops and turns almost at once.
    fn body(&mut self, speed: Option<&Formula>, moves: bool) {
        let draft = self.draft;
        let moves = moves || draft.does(|kind| matches!(kind, Kind::Walks | Kind::Steers));
        let motor = &mut self.preset.motor;
        motor.speed = if moves { "3.5" } else { "0" }.to_owned();
        motor.acceleration = "100".to_owned();
        motor.turn_rate = "720".to_owned();
        motor.auto_brake = draft.brakes.unwrap_or(true);
        let settings = draft.settings.iter().rev().map(|(setting, formula)| (*setting, formula));
        for (setting, formula) in settings.chain(speed.map(|speed| (Setting::Speed, speed))) {
            let text = self.spell(formula, Some(setting.unit()), false);
            self.preset.set_setting(setting, text);
        }
        if draft.turns_by_steps {
            "0".clone_into(&mut self.preset.motor.turn_rate);
        }
        self.preset.motor.snap_facing = draft.snaps_facing.as_ref().map(|test| self.spell(test, None, false));
        if draft.order != Order::Loop {
            self.preset.route.get_or_insert_default().order = draft.order;
        }
        if self.mode.is_none()
            && !self.has_labels
            && let Some(only) = &draft.first_state
        {
            self.preset.states.push(State { name: snake_case(only), ..State::default() });
        }
        for (name, formula) in &draft.state_speeds {
            let speed = self.spell(formula, Some(Unit::MetresPerSecond), false);
            for state in &mut self.preset.states {
                if state.name == snake_case(name) {
                    state.speed = Some(speed.clone());
                }
            }
        }
    }

    fn declare(&mut self, id: NameId, declared: &Name) {
        let Name { wanted, role, .. } = declared;
        let is_taken = self.free_name(wanted) != snake_case(wanted);
        let name = match &declared.engine_name {
            Some(engine_name) if is_taken => self.free_name(engine_name),
            _ => self.free_name(wanted),
        };
        let unit = self.units.of[id].unwrap_or(Unit::Scale);
        let words = declared.spoken();
        if matches!(role, Role::Flag | Role::Number | Role::Point) && self.mode != Some(id) && words != spaced(&name) {
            self.words.insert(name.clone(), words);
        }
        let mut spelt = vec![name.clone()];
        match role {
            Role::Choice(_) | Role::Flag if self.mode == Some(id) => {
                spelt = self.declare_states(id, &snake_case(wanted), role)
            }
            Role::Choice(options) => spelt = self.declare_options(declared, options),
            Role::Parameter(value) => self.declare_slider(&name, declared, *value, unit),
            Role::Switch { is_on, is_input } => {
                let switch = Parameter::new(&name, f32::from(*is_on), Unit::Switch, (0.0, 1.0), doc_of(declared));
                let engine_name = self.engine_key(declared);
                self.preset.params.push(Parameter { engine_name, input: is_input.then(Input::default), ..switch });
            }
            Role::Flag => {
                self.preset.flags.push(name);
            }
            Role::Number => self.preset.numbers.push(Variable { name, unit }),
            Role::Point => self.preset.points.push(name),
        }
        self.spelt.insert(id, spelt);
    }

    /// A field goes by its own name, unless another has that. Then its component's comes before it.
    fn engine_key(&self, declared: &Name) -> Option<String> {
        let full = declared.engine_name.as_deref()?;
        let field = full.rsplit('.').next().unwrap_or_default();
        let is_free = |key: &&str| self.preset.params.iter().all(|parameter| parameter.engine_key() != *key);
        [field, full].into_iter().find(is_free).map(str::to_owned)
    }

    fn declare_slider(&mut self, name: &str, declared: &Name, engine_value: f32, unit: Unit) {
        let convert = |value: f32| self.units.converted(value, Some(unit.dimension()));
        let value = if declared.is_unset { usual(&declared.wanted, unit) } else { convert(engine_value) };
        let unit = if unit.is_whole() && value.fract() != 0.0 { Unit::Scale } else { unit };
        let range = match declared.range {
            Some((low, high)) if low < high => (convert(low), convert(high)),
            _ => usual_range(value, unit),
        };
        let engine_name = self.engine_key(declared);
        let engine_scale = Some(1.0 / convert(1.0)).filter(|scale| *scale != 1.0);
        let slider = Parameter::new(name, value, unit, range, doc_of(declared));
        self.preset.params.push(Parameter { engine_name, engine_scale, ..slider });
    }

    /// Returns a flag for each option but the first, which the field holds while no flag is on.
    fn declare_options(&mut self, declared: &Name, options: &[String]) -> Vec<String> {
        let wanted = &declared.wanted;
        let words = declared.spoken();
        let mut flags = Vec::new();
        for option in &options[1..] {
            let flag = match (options, option.as_str()) {
                ([_, _], "player" | "set") => self.free_name(&format!("has_{}", snake_case(wanted))),
                _ => self.free_name(&format!("{wanted}_is_{option}")),
            };
            let said = match option.as_str() {
                _ if words.is_empty() => String::new(),
                // "Player is the player" would say nothing.
                "player" if words.contains("player") => format!("it has {NOT}found the player"),
                "player" => format!("{words} is {NOT}the player"),
                other => format!("{words} is {NOT}{other}"),
            };
            self.words.insert(flag.clone(), said);
            self.preset.flags.push(flag.clone());
            flags.push(flag);
        }
        flags
    }

    /// Returns the state for each thing that the field can hold.
    fn declare_states(&mut self, id: NameId, name: &str, role: &Role) -> Vec<String> {
        let mut states: Vec<String> = Vec::new();
        if let Role::Choice(options) = role {
            for option in options {
                states.push(unused_name(&snake_case(option), |name| states.iter().any(|taken| taken == name)));
            }
        } else {
            let state = name.trim_start_matches("is_");
            states.extend([format!("not_{state}"), state.to_owned()]);
        }
        let first = self.draft.start.iter().rev().find_map(|step| match step.deed {
            StepKind::Hold(field, position) if field == id => Some(position),
            StepKind::Let(field, Formula::Truth(is_on)) if field == id => Some(usize::from(is_on)),
            _ => None,
        });
        self.preset.states = states.iter().map(|name| State { name: name.clone(), ..State::default() }).collect();
        self.preset.states.raw[..=first.unwrap_or(0)].rotate_right(1);
        states
    }

    /// The clock reads 0 beside a moment, since a moment is kept as seconds from now.
    fn spell(&mut self, formula: &Formula, unit: Option<Unit>, is_moment: bool) -> String {
        let is_relative = is_moment || formula.names().any(|name| self.draft.stamps.contains(&name));
        if !is_relative && formula.parts().contains(&&Formula::Now) && !self.has_clock() {
            self.preset.numbers.push(Variable { name: self.clock.clone(), unit: Unit::Seconds });
        }
        let clock = if is_relative { "0" } else { &self.clock };
        let name = |part: &Formula| spell_name(part, &self.spelt, self.mode).unwrap_or_else(|| clock.to_owned());
        let text = self.units.spell(formula, unit.map(Unit::dimension), &name);
        text.strip_prefix("0 + ").unwrap_or(&text).to_owned()
    }

    fn steps(&mut self, steps: &[Step]) -> Vec<Effect> {
        if steps.len() > MOST_IN_A_LIST {
            let chunk = |field: &[Step]| Step::plain(StepKind::If(Formula::Truth(true), field.to_vec(), Vec::new()));
            return self.steps(&steps.chunks(MOST_IN_A_LIST / 2).map(chunk).collect::<Vec<_>>());
        }
        let mut effects = Vec::new();
        for step in steps {
            if self.has_labels
                && !self.is_starting
                && let Some(label) = label_for(step, self.draft)
            {
                effects.push(Effect::Label(label.to_owned()));
                self.switches.push(step.line);
            }
            effects.extend(self.effects(step));
        }
        effects
    }

    fn effects(&mut self, step: &Step) -> Vec<Effect> {
        match &step.deed {
            _ if self.is_left_out(step) => Vec::new(),
            StepKind::Hold(name, position) if self.is_switch(step) => vec![self.switch(step, *name, *position)],
            StepKind::Let(name, value) if self.is_switch(step) => {
                vec![self.switch(step, *name, usize::from(*value == Formula::Truth(true)))]
            }
            StepKind::Hold(name, position) => {
                self.spelt[name].iter().zip(1..).map(|(flag, option)| set_flag(flag, *position == option)).collect()
            }
            StepKind::Let(name, Formula::Truth(is_on)) => vec![set_flag(&self.spelt[name][0], *is_on)],
            StepKind::Let(name, value) => {
                let unit = if self.draft.names[*name].role == Role::Number { self.units.of[*name] } else { None };
                let text = self.spell(value, unit, self.draft.stamps.contains(name));
                vec![Effect::Let(self.spelt[name][0].clone(), text)]
            }
            StepKind::Act(action, formula) => self.action(*action, formula.as_ref()).into_iter().collect(),
            StepKind::If(test, then, otherwise) => self.choice(step, test, then, otherwise).into_iter().collect(),
            StepKind::Pass(_) | StepKind::Moment(..) => Vec::new(),
        }
    }

    fn is_switch(&self, step: &Step) -> bool {
        self.mode.is_some() && step.changed() == self.mode
    }

    /// A preset cannot switch state as it starts, and need not set a speed that its motor has.
    fn is_left_out(&self, step: &Step) -> bool {
        self.is_starting && self.is_switch(step) || sets_pace(step) && !self.sets_speed
    }

    fn is_silent(&self, steps: &[Step]) -> bool {
        flattened(steps).into_iter().all(|step| matches!(step.deed, StepKind::If(..)) || self.is_left_out(step))
    }

    fn switch(&mut self, step: &Step, mode: NameId, position: usize) -> Effect {
        self.switches.push(step.line);
        Effect::Switch(self.spelt[&mode][position].clone())
    }

    /// One whose first arm has nothing to write is turned round.
    fn choice(&mut self, step: &Step, test: &Formula, then: &[Step], otherwise: &[Step]) -> Option<Effect> {
        let (test, then, otherwise, line) = match (self.is_silent(then), self.is_silent(otherwise)) {
            (true, true) => return None,
            (true, false) => (formula::not(test.clone()), otherwise, then, None),
            (false, _) => (test.clone(), then, otherwise, Some(step.line)),
        };
        if !self.is_starting {
            self.tests.push(WrittenTest { step: step.id, line });
        }
        Some(Effect::If {
            when: self.spell(&test, None, false),
            then: self.arm(step, &test, then, otherwise),
            otherwise: self.arm(step, &test, otherwise, then),
        })
    }

    fn arm(&mut self, step: &Step, test: &Formula, arm: &[Step], other: &[Step]) -> Vec<Effect> {
        let mut effects = self.steps(arm);
        if self.has_labels && !self.is_starting && lets_go(test, arm, other, self.draft) {
            self.tests.push(WrittenTest { step: 0, line: None });
            self.switches.push(step.line);
            let then = vec![Effect::Label("seek".to_owned())];
            effects.push(Effect::If { when: in_state("chase"), then, otherwise: Vec::new() });
        }
        effects
    }

    fn action(&mut self, action: Action, formula: Option<&Formula>) -> Option<Effect> {
        let does_action = |effect: &Effect| {
            effect.deed().is_some_and(|deed| std::mem::discriminant(&deed.action()) == std::mem::discriminant(&action))
        };
        let mut effect = Effect::actions().into_iter().find(does_action)?;
        if let Some(formula) = formula {
            let text = self.spell(formula, action.unit(), false);
            match (effect.aim_mut(), formula) {
                (Some(aim), Formula::Place(target)) => *aim = target.written()?,
                (Some(aim), _) => *aim = Aim::At(text),
                (None, _) => *effect.formula_mut()? = text,
            }
        }
        Some(effect)
    }
}
