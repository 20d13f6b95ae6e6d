//! Says a cure as changes to the lines of the script, in its own language and with its own names.
//!
//! A value is changed where it is declared. A stricter test is added to the `if` that it stands in, a timer is counted at
//! the top of the tick, and what is to be done on entering a state goes after each line that enters it. Any other cure has
//! no patch. The patched script is read again, so that whoever shows a patch can first check that it cures.

use super::language::syntax::Line;
use super::translate::Imported;
use crate::formats::export;
use crate::rules::condition::{Condition, Dialect, Slot};
use crate::rules::effect::Kind;
use crate::rules::function::Function;
use crate::rules::syntax::Syntax;
use crate::rules::{Effect, Machine, Parameter, Preset, State, Target};
use crate::support::unit::Unit;
use crate::support::words::{rounded, uncapitalised};
use std::collections::BTreeMap;

/// Stands for a name that the script has no word for.
const UNSPELT: &str = "\0";

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    /// What each line becomes, which may be several.
    pub lines: BTreeMap<Line, String>,
    /// Fields that the prefab or scene gives a value to, each with its new one.
    pub saved: Vec<(String, String)>,
}

struct Writer<'a> {
    imported: &'a Imported,
    machine: &'a Machine,
    /// The script's word for each of the preset's, those that the patch declares too.
    words: BTreeMap<String, String>,
    /// Of a metre, in a bare number.
    scale: f32,
    patch: Patch,
}

impl Dialect for Writer<'_> {
    fn name(&self, slot: Slot) -> String {
        let to_player = || {
            let player = self.words.get(Target::Player.name())?;
            let distance = match self.imported.is_godot() {
                true => format!("global_position.distance_to({player})"),
                false => format!("Vector3.Distance(transform.position, {player})"),
            };
            let radius = slot.shape().shortfall(0.25);
            Some(if radius == 0.0 { distance } else { format!("({distance} - {})", self.literal(radius)) })
        };
        let own = self.words.get(&self.machine.name(slot)).cloned();
        own.or_else(|| to_player().filter(|_| slot.shape().is_range())).unwrap_or(UNSPELT.to_owned())
    }

    fn literal(&self, value: f32) -> String {
        self.float(value * self.scale)
    }

    fn call(&self, _: Function, _: &[String]) -> String {
        UNSPELT.to_owned()
    }

    fn logic(&self) -> [&'static str; 3] {
        if self.imported.is_godot() { [" and ", " or ", "not "] } else { [" && ", " || ", "!"] }
    }
}

fn conjuncts(condition: Condition) -> Vec<Condition> {
    match condition {
        Condition::All(parts) => parts.into_iter().flat_map(conjuncts).collect(),
        other => vec![other],
    }
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start().len()]
}

/// The tests of the `if`s among some steps, each before those inside it.
fn tests(steps: &[Effect]) -> Vec<&String> {
    let mut all = Vec::new();
    for step in steps {
        if let Effect::If { when, then, otherwise } = step {
            all.extend([vec![when], tests(then), tests(otherwise)].concat());
        }
    }
    all
}

impl Imported {
    /// What turns the script from `faulty` into `cured`, with the preset that it would then be read as.
    pub fn patch(&self, faulty: &Preset, cured: &Preset) -> Option<(Patch, Preset)> {
        // What was changed in the lab before this cure has to reach the script too.
        let read = &self.preset;
        let (machine, words) = (&Machine::compile(cured).ok()?, self.spellings.clone());
        let mut writer = Writer { imported: self, machine, words, scale: 1.0, patch: Patch::default() };
        let is_alike = read.source.as_ref()?.fits(&cured.on_tick) && read.states.len() == cured.states.len();
        (is_alike && read.on_start == cured.on_start && read.points == cured.points).then_some(())?;
        for parameter in &cured.params {
            match (read.parameter(&parameter.name), faulty.parameter(&parameter.name)) {
                (None, _) => {
                    writer.declare(&parameter.name, parameter.value * self.unit_scale(parameter.unit), true)?
                }
                (_, Some(old)) if old.value != parameter.value => writer.set(parameter)?,
                _ => {}
            }
        }
        for timer in &cured.timers {
            writer.count(&timer.name, timer.during.as_deref()?, timer.resets.as_deref())?;
        }
        for (position, (old, new)) in tests(&read.on_tick).into_iter().zip(tests(&cured.on_tick)).enumerate() {
            if old != new {
                writer.tighten((*self.test_lines.get(position)?)?, old, new)?;
            }
        }
        for (state, (old, new)) in cured.states.indices().zip(read.states.iter().zip(&cured.states)) {
            (State { on_enter: Vec::new(), ..new.clone() } == *old).then_some(())?;
            let steps = new.on_enter.iter().filter(|step| !matches!(step, Effect::Reset(_)));
            let code: Vec<String> = steps.map(|step| writer.statement(step)).collect::<Option<_>>()?;
            let entries = machine.edges.iter().filter(|edge| edge.to == state && !code.is_empty());
            for line in entries.map(|edge| edge.line).collect::<Option<std::collections::BTreeSet<Line>>>()? {
                writer.follow(line, &code)?;
            }
        }
        let patch = Some(writer.patch)
            .filter(|patch| *patch != Patch::default() && patch.lines.values().all(|own| !own.contains(UNSPELT)))?;
        let again = self.with_lines(&patch.lines).ok().filter(|again| again.guesses().len() <= self.guesses().len())?;
        let values = cured.params.iter().map(|own| (own.name.clone(), own.value)).collect();
        Some((patch, again.preset.with_values(&values)))
    }

    fn unit_scale(&self, unit: Unit) -> f32 {
        self.scale.powi(unit.dimension()[0])
    }
}

impl Writer<'_> {
    fn float(&self, value: f32) -> String {
        let text = rounded(value, 4);
        if self.imported.is_godot() {
            format!("{text}{}", if text.contains('.') { "" } else { ".0" })
        } else {
            text + "f"
        }
    }

    fn line(&self, line: Line) -> Option<String> {
        self.patch.lines.get(&line).cloned().or_else(|| Some(self.imported.line(line)?.to_owned()))
    }

    fn put_before(&mut self, line: Line, code: &str) -> Option<()> {
        let old = self.line(line)?;
        self.patch.lines.insert(line, format!("{}{code}\n{old}", indent(&old)));
        Some(())
    }

    /// After the script's last slider.
    fn declare(&mut self, name: &str, value: f32, is_shown: bool) -> Option<()> {
        let line = *self.imported.fields.values().filter(|line| line.0 == 0).max()?;
        let (value, old) = (self.float(value), self.line(line)?);
        let word = if self.imported.is_godot() { name.to_owned() } else { uncapitalised(&export::pascal(name)) };
        let code = match (self.imported.is_godot(), is_shown) {
            (true, true) => format!("@export var {word} := {value}"),
            (true, false) => format!("var {word} := {value}"),
            (false, true) => format!("public float {word} = {value};"),
            (false, false) => format!("float {word} = {value};"),
        };
        self.words.insert(name.to_owned(), word);
        self.patch.lines.insert(line, format!("{old}\n{}{code}", indent(&old)));
        Some(())
    }

    fn set(&mut self, parameter: &Parameter) -> Option<()> {
        let (field, value) = (parameter.engine_name.clone()?, parameter.engine_value());
        let Some(&line) = self.imported.fields.get(&parameter.name).filter(|_| {
            self.imported.preset.source.as_ref().is_none_or(|source| !source.places.contains_key(&parameter.name))
        }) else {
            self.patch.saved.push((field, rounded(value, 4)));
            return Some(());
        };
        let old = self.line(line)?;
        let is_whole =
            |at: &usize| !old[at + field.len()..].starts_with(|own: char| own.is_alphanumeric() || own == '_');
        let named = old.rmatch_indices(&field).map(|(at, _)| at).filter(is_whole).last()? + field.len();
        let end = old[named..].find([';', ',', '#']).map_or(old.len(), |at| named + at);
        let end = old[..end].trim_end().len();
        let head = old[named..end]
            .split_once('=')
            .map_or(format!("{} ", &old[..end]), |(before, _)| old[..named + before.len()].to_owned());
        let is_int = old[..end].split(|own: char| !own.is_alphanumeric()).any(|word| word == "int");
        (!is_int || value.fract() == 0.0).then_some(())?;
        let value = if is_int { rounded(value, 0) } else { self.float(value) };
        self.patch.lines.insert(line, format!("{head}= {value}{}", &old[end..]));
        Some(())
    }

    fn condition(&self, text: &str) -> Option<Condition> {
        self.machine.condition(text).ok().flatten()
    }

    /// With the script's own method for any part that it has one for.
    fn test(&mut self, condition: Condition) -> String {
        let ([and, or, not], mut parts, mut spelt) = (self.logic(), conjuncts(condition), Vec::new());
        for (text, word) in self.words.iter().filter(|(text, _)| text.contains(' ')) {
            let own = self.condition(text).map(conjuncts).unwrap_or_default();
            if !own.is_empty() && own.iter().all(|part| parts.contains(part)) {
                parts.retain(|part| !own.contains(part));
                spelt.push(word.clone());
            }
        }
        for part in parts {
            spelt.push(match part {
                Condition::Not(inner) => match self.test(*inner) {
                    inner if inner.contains(' ') => format!("{not}({inner})"),
                    inner => inner.strip_prefix(not).map_or(format!("{not}{inner}"), str::to_owned),
                },
                Condition::Any(parts) => {
                    format!("({})", parts.into_iter().map(|own| self.test(own)).collect::<Vec<_>>().join(or))
                }
                leaf => {
                    let is_length = matches!(&leaf, Condition::Compare(test) if test.unit == Unit::Metres);
                    self.scale = if is_length && !leaf.spell(self.machine).contains(['*', '/']) {
                        self.imported.scale
                    } else {
                        1.0
                    };
                    leaf.spell(self)
                }
            });
        }
        spelt.join(and)
    }

    fn count(&mut self, timer: &str, state: &str, resets: Option<&str>) -> Option<()> {
        self.declare(timer, 0.0, false)?;
        let elsewhere = (!Syntax::in_state(state)).to_string();
        let resets =
            self.test(self.condition(&resets.map_or(elsewhere.clone(), |own| format!("{elsewhere} or {own}")))?);
        let ((line, tick), word) = (self.imported.top_of_tick.clone()?, self.words.get(timer)?.clone());
        self.put_before(
            line,
            &match self.imported.is_godot() {
                true => format!("{word} = 0.0 if {resets} else {word} + {tick}"),
                false => format!("{word} = {resets} ? 0f : {word} + {tick};"),
            },
        )
    }

    /// Adds to the `if` on a line what `new` asks and `old` does not.
    fn tighten(&mut self, line: Line, old: &str, new: &str) -> Option<()> {
        let (old, mut added) = (conjuncts(self.condition(old)?), conjuncts(self.condition(new)?));
        added.retain(|part| !old.contains(part));
        let (more, [and, or, _], code) = (self.test(Condition::All(added)), self.logic(), self.line(line)?);
        let start = code.rfind('\n').map_or(0, |at| at + 1);
        let start = start
            + ["if (", "if(", "if "].into_iter().find_map(|word| {
                let skipped = if self.imported.is_godot() { 2 } else { word.len() };
                Some(code[start..].find(word)? + skipped)
            })?;
        let mut depth = 0;
        let end = start
            + code[start..].find(|letter: char| {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                if self.imported.is_godot() { letter == ':' && depth == 0 } else { depth < 0 }
            })?;
        let (test, gap) = (code[start..end].trim(), if self.imported.is_godot() { " " } else { "" });
        let test = if test.contains(or) || test.contains("||") { format!("({test})") } else { test.to_owned() };
        self.patch.lines.insert(line, format!("{}{gap}{test}{and}{more}{}", &code[..start], &code[end..]));
        Some(())
    }

    fn statement(&self, step: &Effect) -> Option<String> {
        let (is_godot, agent) = (self.imported.is_godot(), self.imported.agent.as_ref());
        let code = match (step, step.deed().map(|deed| deed.action())) {
            (Effect::Clear(flag), _) => format!("{} = false", self.words.get(flag)?),
            (_, Some(action)) if action.kind() == Kind::Resumes && !is_godot => format!("{}.isStopped = false", agent?),
            (_, Some(action)) if action.kind() == Kind::Walks => {
                let (agent, place) = (agent?, self.words.get(action.target()?.name())?);
                if is_godot {
                    format!("{agent}.target_position = {place}")
                } else {
                    format!("{agent}.SetDestination({place})")
                }
            }
            _ => return None,
        };
        Some(if is_godot { code } else { code + ";" })
    }

    fn follow(&mut self, line: Line, code: &[String]) -> Option<()> {
        let old = self.line(line)?;
        let (gap, own) = (indent(&old), old.trim());
        (!["if", "el", "case"].iter().any(|word| own.starts_with(word))).then_some(())?;
        let before = (1..line.1)
            .rev()
            .filter_map(|own| self.imported.line((line.0, own)))
            .find(|own| !own.trim().is_empty())?
            .trim();
        let needs_braces = !self.imported.is_godot() && (before.ends_with(')') || before.ends_with("else"));
        let new = match needs_braces {
            true => format!("{gap}{{ {} {} }}", own.split("//").next()?.trim(), code.join(" ")),
            false => code.iter().fold(old.clone(), |all, more| format!("{all}\n{gap}{more}")),
        };
        self.patch.lines.insert(line, new);
        Some(())
    }
}
