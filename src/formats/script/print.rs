//! Writes a draft out as a preset.
//!
//! An enum or a string that the script switches on becomes the states. Failing that, the bool that guards its chase does.
//! A script with neither gets a label beside each order to move or stand.

use super::draft::{Deed, Draft, Name, Role, Step, flattened};
use super::formula::{self, Formula, NameId};
use super::syntax::Line;
use super::units::{ONES, Units};
use super::value::Value;
use crate::rules::effect::{Effect, Kind};
use crate::rules::parse::quoted;
use crate::rules::preset::{FORMAT, Input, Variable};
use crate::rules::{Action, Aim, Order, Parameter, Preset, State, Target};
use crate::support::unit::Unit;
use crate::support::words::unused_name;
use std::collections::{BTreeMap, BTreeSet};

/// A preset's limit on one list of steps, less room for a label.
const MOST_IN_A_LIST: usize = 60;

pub struct Printed {
    pub preset: Preset,
    /// Of each step that switches or labels, in order.
    pub switches: Vec<Line>,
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
    is_starting: bool,
}

/// `chaseDis` and `m_ChaseDis` as `chase_dis`.
pub fn snake_case(name: &str) -> String {
    let (mut text, mut last) = (String::new(), '_');
    for letter in name.trim_start_matches("m_").chars().map(|own| if own.is_alphanumeric() { own } else { '_' }) {
        let is_break = letter.is_uppercase() && last.is_lowercase();
        text.extend(
            is_break.then_some('_').into_iter().chain(letter.to_lowercase().filter(|own| *own != '_' || last != '_')),
        );
        last = letter;
    }
    Some(text.trim_end_matches('_').to_owned()).filter(|own| !own.is_empty()).unwrap_or("value".to_owned())
}

fn goes_to_player(steps: &[Step]) -> bool {
    flattened(steps)
        .iter()
        .any(|step| matches!(&step.deed, Deed::Act(action, Some(formula::PLAYER)) if action.goal().is_some()))
}

fn mode_of(draft: &Draft, needed: &BTreeSet<NameId>) -> Option<NameId> {
    let count = |name: &NameId| match &draft.names[*name].role {
        Role::Choice(options) if options.iter().all(|own| matches!(own, Value::Word(_))) => options.len(),
        _ => 0,
    };
    let all = flattened(&draft.tick);
    // A flag that only repeats a sense, or belongs to a wait or a trigger, is no state.
    let is_own = |name: &NameId| {
        let sets = all.iter().filter_map(|step| {
            if let Deed::Let(own, value) = &step.deed { (own == name).then_some(value) } else { None }
        });
        draft.names[*name].role == Role::Flag
            && !draft.names[*name].key.contains([' ', '=', ':'])
            && sets.into_iter().all(|value| matches!(value, Formula::Truth(_)))
    };
    let guard = |step: &&Step| match &step.deed {
        Deed::If(test, then, otherwise) => {
            let is_on = |name: &NameId, side: &Formula| formula::and(side.clone(), Formula::Name(*name)) == *side;
            let mut flags = test.names().filter(is_own);
            flags.find(|name| {
                goes_to_player(then) && is_on(name, test)
                    || goes_to_player(otherwise) && is_on(name, &formula::not(test.clone()))
            })
        }
        _ => None,
    };
    needed.iter().copied().filter(|name| count(name) > 1).max_by_key(count).or_else(|| all.iter().find_map(guard))
}

/// With `has_states` off it has labels instead, which no tick can have too many of.
pub fn print(draft: &Draft, needed: &BTreeSet<NameId>, name: &str, scale: f32, has_states: bool) -> Printed {
    let mode = mode_of(draft, needed).filter(|_| has_states);
    let steps = draft.steps();
    let is_fixed = |own: &&Formula| {
        own.parts().iter().all(|part| !matches!(part, Formula::Sense(_) | Formula::Call(..)))
            && own.names().all(|name| matches!(draft.names[name].role, Role::Parameter(_)))
    };
    let speeds: Vec<&Formula> = steps
        .iter()
        .filter(|step| matches!(step.deed, Deed::Act(action, _) if action.kind() == Kind::Paces))
        .filter_map(|step| step.formula())
        .collect();
    let speed = draft.motor[0].as_ref().or(speeds.iter().copied().find(is_fixed));
    let does = |test: fn(Kind) -> bool| {
        steps.iter().any(|step| matches!(step.deed, Deed::Act(action, _) if test(action.kind())))
    };
    let mut printer = Printer {
        draft,
        units: Units::infer(draft, needed, scale),
        preset: Preset {
            format: FORMAT,
            name: name.to_owned(),
            harmless_touch: does(|kind| kind == Kind::Attacks),
            ..Preset::default()
        },
        spelt: BTreeMap::new(),
        mode,
        has_labels: mode.is_none(),
        sets_speed: speeds.iter().any(|own| Some(*own) != speed),
        clock: String::new(),
        switches: Vec::new(),
        is_starting: true,
    };
    needed.iter().for_each(|own| printer.declare(*own, &draft.names[*own]));
    printer.clock = printer.preset.free_name("game_time");

    let walks = does(|kind| kind == Kind::Walks);
    let usual = [if walks || !speeds.is_empty() { "3.5" } else { "0" }, "100", "720", "0"];
    let units = [Unit::MetresPerSecond, Unit::MetresPerSecondSquared, Unit::DegreesPerSecond, Unit::Metres];
    let motor = [speed, draft.motor[1].as_ref(), draft.motor[2].as_ref(), draft.motor[3].as_ref()];
    let texts = [0, 1, 2, 3]
        .map(|own| motor[own].map_or(usual[own].to_owned(), |formula| printer.spell(formula, Some(units[own]), false)));
    let own = &mut printer.preset.motor;
    [own.speed, own.acceleration, own.turn_rate, own.stopping_distance] = texts;
    if draft.order != Order::Loop {
        printer.preset.route.get_or_insert_default().order = draft.order;
    }

    let first = flattened(&draft.start).into_iter().rev().find_map(label_for).unwrap_or("stand");
    let mut on_start = printer.steps(&draft.start);
    on_start.splice(0..0, printer.has_labels.then(|| Effect::Label(first.to_owned())));
    printer.is_starting = false;
    let mut on_tick = Vec::new();
    if printer.has_labels && !walks {
        on_tick.push(Effect::Label("stand".to_owned()));
        printer.switches.push((0, 0));
    }
    on_tick.extend(printer.steps(&draft.tick));
    let Printer { mut preset, clock, units, switches, .. } = printer;
    if preset.numbers.iter().any(|own| own.name == clock) {
        on_tick.push(Effect::Let(clock.clone(), format!("{clock} + dt")));
    }
    let ones = ONES.iter().zip(units.ones).filter(|(_, is_used)| *is_used);
    preset.params.extend(ones.map(|((name, unit), _)| {
        Parameter::new(name, 1.0, *unit, (0.0, 2.0), "Only makes units agree. Leave it at 1")
    }));
    Printed { preset: Preset { on_start, on_tick, ..preset }, switches }
}

fn label_for(step: &Step) -> Option<&'static str> {
    let Deed::Act(action, point) = &step.deed else { return None };
    Some(match (action.kind(), point) {
        (Kind::Halts | Kind::Stops, _) => "stand",
        (Kind::Walks | Kind::Steers, Some(point)) => match point {
            Formula::Place(Target::Player) => "chase",
            Formula::Place(Target::Waypoint) => "patrol",
            Formula::Place(Target::Home) => "return",
            Formula::Place(Target::Forward) => "advance",
            Formula::Call(crate::rules::function::Function::AwayFrom, _) => "back_off",
            _ => "seek",
        },
        _ => return None,
    })
}

impl Printer<'_> {
    fn free_name(&self, wanted: &str) -> String {
        self.preset.free_name(&snake_case(wanted))
    }

    fn declare(&mut self, id: NameId, Name { wanted, role, engine_name, range, doc, question, .. }: &Name) {
        let (name, unit) = (self.free_name(wanted), self.units.of[id].unwrap_or(Unit::Scale));
        let engine_name =
            engine_name.clone().filter(|key| self.preset.params.iter().all(|own| own.engine_key() != key));
        let doc = question.as_ref().unwrap_or(doc);
        let mut spelt = vec![name.clone()];
        match role {
            Role::Choice(_) | Role::Flag if self.mode == Some(id) => return self.declare_states(id, &name, role),
            Role::Parameter(value) => {
                let convert = |value: f32| self.units.converted(value, Some(unit.dimension()));
                let value = convert(*value);
                let usual = (
                    value.min(0.0) * 3.0,
                    if unit == Unit::Degrees { value.max(360.0) } else { (value.abs() * 2.5).ceil().max(2.0) },
                );
                let range =
                    range.filter(|(low, high)| low < high).map_or(usual, |(low, high)| (convert(low), convert(high)));
                let engine_scale = Some(1.0 / convert(1.0)).filter(|scale| *scale != 1.0);
                self.preset.params.push(Parameter {
                    engine_name,
                    engine_scale,
                    ..Parameter::new(&name, value, unit, range, doc)
                });
            }
            Role::Switch { is_on, is_input } => {
                let input = is_input.then(Input::default);
                self.preset.params.push(Parameter {
                    engine_name,
                    input,
                    ..Parameter::new(&name, f32::from(*is_on), Unit::Switch, (0.0, 1.0), doc)
                });
            }
            Role::Flag => _ = self.preset.flags.push(name),
            Role::Number => self.preset.numbers.push(Variable { name, unit }),
            Role::Point => self.preset.points.push(name),
            Role::Choice(options) => {
                spelt.clear();
                for option in options {
                    let flag = self.free_name(&match option {
                        Value::Word(word) => format!("{name}_is_{word}"),
                        Value::Thing(thing) if options.len() > 1 => format!("{name}_is_{thing:?}"),
                        _ => format!("has_{name}"),
                    });
                    self.preset.flags.push(flag.clone());
                    spelt.push(flag);
                }
            }
        }
        self.spelt.insert(id, spelt);
    }

    fn declare_states(&mut self, id: NameId, name: &str, role: &Role) {
        let mut states: Vec<String> = Vec::new();
        match role {
            Role::Choice(options) => options.iter().for_each(|own| {
                let wanted = snake_case(if let Value::Word(word) = own { word } else { name });
                states.push(unused_name(&wanted, |name| states.iter().any(|known| known == name)));
            }),
            _ => states
                .extend([format!("not_{}", name.trim_start_matches("is_")), name.trim_start_matches("is_").to_owned()]),
        }
        let first = flattened(&self.draft.start).into_iter().rev().find_map(|step| match step.deed {
            Deed::Hold(own, position) if own == id => position,
            Deed::Let(own, Formula::Truth(is_on)) if own == id => Some(usize::from(is_on)),
            _ => None,
        });
        self.preset.states = states.iter().map(|name| State { name: name.clone(), ..State::default() }).collect();
        self.preset.states.raw[..=first.unwrap_or(0)].rotate_right(1);
        self.spelt.insert(id, states);
    }

    /// The clock reads 0 beside a moment, since a moment is kept as seconds from now.
    fn spell(&mut self, formula: &Formula, unit: Option<Unit>, is_moment: bool) -> String {
        let is_relative = is_moment || formula.names().any(|name| self.draft.stamps.contains(&name));
        if !is_relative
            && formula.parts().contains(&&Formula::Now)
            && self.preset.numbers.iter().all(|own| own.name != self.clock)
        {
            self.preset.numbers.push(Variable { name: self.clock.clone(), unit: Unit::Seconds });
        }
        let (spelt, mode, clock) = (&self.spelt, self.mode, &self.clock);
        let name = |formula: &Formula| match *formula {
            Formula::Name(name) if mode == Some(name) => format!("in_state({})", quoted(&spelt[&name][1])),
            Formula::Holds(name, position) if mode == Some(name) => {
                format!("in_state({})", quoted(&spelt[&name][position]))
            }
            Formula::Name(name) => quoted(spelt[&name].first().map_or("", String::as_str)),
            Formula::Holds(name, position) => quoted(&spelt[&name][position]),
            _ => {
                if is_relative {
                    "0".to_owned()
                } else {
                    clock.clone()
                }
            }
        };
        let text = self.units.spell(formula, unit.map(Unit::dimension), &name);
        text.strip_prefix("0 + ").map_or(text.clone(), str::to_owned)
    }

    fn steps(&mut self, steps: &[Step]) -> Vec<Effect> {
        if steps.len() > MOST_IN_A_LIST {
            let chunk = |own: &[Step]| Step {
                deed: Deed::If(Formula::Truth(true), own.to_vec(), Vec::new()),
                line: (0, 0),
                origin: Default::default(),
            };
            return self.steps(&steps.chunks(MOST_IN_A_LIST / 2).map(chunk).collect::<Vec<_>>());
        }
        let mut effects = Vec::new();
        for step in steps {
            if let Some(label) = label_for(step).filter(|_| self.has_labels && !self.is_starting && step.line != (0, 0))
            {
                effects.push(Effect::Label(label.to_owned()));
                self.switches.push(step.line);
            }
            effects.extend(self.effects(step));
        }
        effects
    }

    fn effects(&mut self, step: &Step) -> Vec<Effect> {
        let is_mode = step.changed().is_some() && step.changed() == self.mode;
        let mut switch = |name: &NameId, position: usize| {
            self.switches.extend((!self.is_starting).then_some(step.line));
            (!self.is_starting).then(|| Effect::Switch(self.spelt[name][position].clone())).into_iter().collect()
        };
        let set =
            |flag: &String, is_on: bool| if is_on { Effect::Set(flag.clone()) } else { Effect::Clear(flag.clone()) };
        match &step.deed {
            Deed::Hold(name, position) if is_mode => switch(name, position.unwrap_or(0)),
            Deed::Let(name, value) if is_mode => switch(name, usize::from(*value == Formula::Truth(true))),
            Deed::Hold(name, position) => {
                self.spelt[name].iter().enumerate().map(|(own, flag)| set(flag, Some(own) == *position)).collect()
            }
            Deed::Let(name, Formula::Truth(is_on)) => vec![set(&self.spelt[name][0], *is_on)],
            Deed::Let(name, value) => {
                let unit = self.units.of[*name].filter(|_| self.draft.names[*name].role == Role::Number);
                vec![Effect::Let(
                    self.spelt[name][0].clone(),
                    self.spell(value, unit, self.draft.stamps.contains(name)),
                )]
            }
            Deed::Act(action, _) if action.kind() == Kind::Paces && !self.sets_speed => Vec::new(),
            Deed::Act(action, formula) => self.action(*action, formula.as_ref()).into_iter().collect(),
            Deed::If(test, then, otherwise) => self.choice(test, [then, otherwise]).into_iter().collect(),
            Deed::Note => Vec::new(),
        }
    }

    fn choice(&mut self, test: &Formula, arms: [&Vec<Step>; 2]) -> Option<Effect> {
        let is_silent = |steps: &[Step]| {
            let is_skipped = |step: &&Step| {
                matches!(step.deed, Deed::Note | Deed::If(..))
                    || matches!(step.deed, Deed::Act(action, _) if action.kind() == Kind::Paces && !self.sets_speed)
            };
            flattened(steps).iter().all(is_skipped)
        };
        let (test, [then, otherwise]) = match arms.map(|arm| is_silent(arm)) {
            [true, true] => return None,
            [true, false] => (formula::not(test.clone()), [arms[1], arms[0]]),
            _ => (test.clone(), arms),
        };
        Some(Effect::If {
            when: self.spell(&test, None, false),
            then: self.steps(then),
            otherwise: self.steps(otherwise),
        })
    }

    fn action(&mut self, action: Action, formula: Option<&Formula>) -> Option<Effect> {
        let is_it = |effect: &Effect| {
            effect.deed().is_some_and(|deed| std::mem::discriminant(&deed.action()) == std::mem::discriminant(&action))
        };
        let mut effect = Effect::actions().into_iter().find(is_it)?;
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
