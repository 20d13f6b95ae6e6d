//! Transitions, numbers and single tests, in the designer's words. Each sense brings its own.

use crate::rules::Sense;
use crate::rules::brain::Scope;
use crate::rules::condition::{Condition, Dialect, Number, Operator, Readings, Relation, Slot};
use crate::rules::function::{Function, Kind, filled};
use crate::rules::gauge::{Argument, Gauge};
use crate::rules::leaves::{Bound, Leaf, ends_chase, gives_up, starts_chase};
use crate::rules::sense::Topic;
use crate::rules::source::NOT;
use crate::rules::{Action, EdgeId, Face, Machine, Target};
use crate::support::unit::Unit;
use crate::support::words;
use crate::support::words::{capitalised, distinct, spaced};

pub(super) fn headline(machine: &Machine, edge: EdgeId, fired: bool) -> String {
    let to = spaced(machine.state_words(machine.edges[edge].to));
    let is_plain_chase = starts_chase(machine, edge) && machine.state_name(machine.edges[edge].to) == "chase";
    let is_only_way_out = machine.states[machine.edges[edge].from].exits.len() == 1;
    let is_giving_up = is_only_way_out && ends_chase(machine, edge) && gives_up(machine, edge);
    if is_plain_chase {
        String::from(if fired { "Started to chase" } else { "Not chasing" })
    } else if is_giving_up {
        String::from(if fired { "Gave up" } else { "Not giving up" })
    } else if fired {
        format!("Switched to {to}")
    } else {
        format!("Not switching to {to}")
    }
}

/// "patrol to chase".
pub fn edge_name(machine: &Machine, edge: EdgeId) -> String {
    let edge = &machine.edges[edge];
    format!("{} to {}", machine.state_words(edge.from), machine.state_words(edge.to))
}

/// "the switch to patrol on line 41", or "the switch from chase to patrol".
pub fn switch_words(machine: &Machine, edge: EdgeId) -> String {
    match machine.line_of(edge) {
        Some(line) => format!("the switch to {} on {line}", machine.state_words(machine.edges[edge].to)),
        None => format!("the switch from {}", edge_name(machine, edge)),
    }
}

/// Switches with their rules, as the designer wrote them. A script's are its own lines, so nothing is quoted of those.
pub fn rules_words(machine: &Machine, edges: &[EdgeId]) -> Option<String> {
    let rule = |edge: &EdgeId| format!("{} when \"{}\"", edge_name(machine, *edge), machine.edges[*edge].text);
    let rules: Vec<String> = edges.iter().map(rule).collect();
    (machine.preset.source.is_none() && !rules.is_empty()).then(|| rules.join(", and ") + ".")
}

pub fn condition_words(machine: &Machine, condition: &Condition) -> String {
    condition.spell(&Plain(machine)).replace("<=", "≤").replace(">=", "≥").replace(" * ", " × ")
}

/// Whether it is only the reader's bookkeeping.
pub fn is_unspoken(machine: &Machine, slot: Slot) -> bool {
    !matches!(slot, Slot::Gauge(_) | Slot::InState(_)) && machine.words_for(&machine.slot_name(slot)) == Some("")
}

const UNSPOKEN: &str = "…";
/// In letters. A longer sum from a script is the reader's own geometry, which tells a designer nothing.
const LONGEST_SUM: usize = 80;

/// Formulas with spaces in their names, and gauges in words.
struct Plain<'a>(&'a Machine);

impl Dialect for Plain<'_> {
    fn name(&self, slot: Slot) -> String {
        slot_words(self.0, slot, true)
    }

    fn call(&self, function: Function, arguments: &[String]) -> String {
        match (function, arguments) {
            (Function::Pow, [base, half]) if half == "0.5" => format!("the square root of {base}"),
            _ => function.called(arguments),
        }
    }

    /// Without any factor that only makes units agree.
    fn sum(&self, operator: Operator, right: &Number, text: String) -> String {
        let is_unspoken = matches!(right, Number::Read(slot) if is_unspoken(self.0, *slot));
        if is_unspoken && let Some(bare) = text.strip_suffix(&format!(" {} {UNSPOKEN}", operator.symbol())) {
            return bare.to_owned();
        }
        text
    }
}

/// A name with spaces, or what a gauge measures. One that is true or false is told as `holds` has it.
pub fn slot_words(machine: &Machine, slot: Slot, holds: bool) -> String {
    let gauge = match slot {
        Slot::Gauge(gauge) => gauge,
        Slot::InState(_) => return truth_words(machine, slot, holds),
        _ => return name_words(machine, &machine.slot_name(slot), holds),
    };
    let Gauge { function, arguments } = &machine.gauges()[gauge];
    let declaration = function.declaration();
    let mut in_words = Vec::new();
    for (argument, (_, kind)) in arguments.iter().zip(declaration.takes) {
        in_words.push(argument_words(machine, argument, *kind));
    }
    filled(declaration.words[usize::from(holds)], &in_words)
}

fn argument_words(machine: &Machine, argument: &Argument, kind: Kind) -> String {
    match (argument, kind) {
        (Argument::Number(Number::Literal(value)), Kind::Number(unit)) => unit.show(*value),
        (Argument::Number(number), _) => number.spell(&Plain(machine)),
        (Argument::Point(target), _) => target_words(machine, *target),
        (Argument::Zone(zone), _) => spaced(zone),
    }
}

fn name_words(machine: &Machine, name: &str, holds: bool) -> String {
    match machine.words_for(name) {
        Some("") => UNSPOKEN.to_owned(),
        Some(words) => words.replace(NOT, if holds { "" } else { "not " }),
        None => spaced(name),
    }
}

pub fn target_words(machine: &Machine, target: Target) -> String {
    match target {
        Target::Point(point) => name_words(machine, &machine.preset.points[point.index()], true),
        // Its coordinates are sums that tell a designer nothing.
        Target::Worked(gauge)
            if machine.preset.source.is_some() && machine.gauges()[gauge].function == Function::Beside =>
        {
            "a point that its script works out".to_owned()
        }
        Target::Worked(gauge) => slot_words(machine, Slot::Gauge(gauge), true),
        _ => target.phrase().to_owned(),
    }
}

pub(super) fn deed(machine: &Machine, action: Action, amount: f32) -> String {
    let target = action.target().map(|target| target_words(machine, target));
    let amount = action.unit().map(|unit| unit.show(amount));
    action.phrase(&target.or(amount).unwrap_or_default())
}

/// Something that is true or false and is no sense, as it stands.
pub fn truth_words(machine: &Machine, slot: Slot, holds: bool) -> String {
    let not = if holds { "" } else { "not " };
    match slot {
        Slot::Gauge(_) => slot_words(machine, slot, holds),
        Slot::InState(state) if machine.in_state_words(state).starts_with("while") => {
            format!("it is {not}{}", machine.state_words(state)).replace("not not ", "")
        }
        Slot::Flag(flag) if machine.words_for(&machine.flags[flag]).is_some_and(|words| words.contains(NOT)) => {
            slot_words(machine, slot, holds)
        }
        Slot::InState(state) => format!("it is {not}in {}", spaced(machine.state_words(state))),
        Slot::Flag(flag) if machine.wait_flags().any(|wait_flag| wait_flag == flag) => {
            format!("its wait is {not}under way")
        }
        _ => format!("{} is {}", slot_words(machine, slot, holds), if holds { "on" } else { "off" }),
    }
}

/// A number in the designer's names, such as "view angle / 2". A bare number has none.
pub fn name_of(machine: &Machine, number: &Number) -> Option<String> {
    let spelt = number.spell(&Plain(machine));
    if machine.is_from_script() && spelt.len() > LONGEST_SUM {
        return Some("a figure that its script works out".to_owned());
    }
    (!number.slots().is_empty()).then(|| spelt.replace(" * ", " × "))
}

/// "stop distance 15 m", or "view angle / 2 (45°)" where the value would run into the arithmetic.
pub fn named_value(machine: &Machine, number: &Number, value: &str) -> String {
    match (name_of(machine, number), number) {
        (Some(name), Number::Read(_)) => format!("{name} {value}"),
        (Some(name), _) => format!("{name} ({value})"),
        (None, _) => value.to_owned(),
    }
}

/// For a test whose figures would tell a designer nothing: a throw of the dice, or whether there is any sight or time.
fn fact_without_figures(machine: &Machine, leaf: &Leaf<'_>, scope: &Scope<'_>) -> Option<String> {
    if leaf.throws_dice() {
        let is_for = leaf.test.holds(scope) == leaf.wanted;
        return Some(format!("a throw of the dice {} it", if is_for { "picked" } else { "went against" }));
    }
    let bound = leaf.bound().filter(|bound| bound.limit.value(scope) == 0.0)?;
    let value = scope.read(bound.slot);
    match bound.slot {
        Slot::Sense(Sense::Sight) => Some(format!("it {} see the player", if value > 0.0 { "can" } else { "cannot" })),
        Slot::Number(number)
            if bound.unit == Unit::Seconds && !matches!(machine.numbers[number].face, Face::Wait(_)) =>
        {
            let name = slot_words(machine, bound.slot, true);
            let is_left = value > 0.0;
            Some(if is_left { format!("{name} is {}", bound.unit.show(value)) } else { format!("{name} has run out") })
        }
        _ => None,
    }
}

pub(super) fn fact(machine: &Machine, leaf: &Leaf<'_>, scope: &Scope<'_>) -> String {
    let holds = leaf.test.holds(scope);
    if let Some(fact) = fact_without_figures(machine, leaf, scope) {
        return fact;
    }
    let Some(bound) = (Leaf { wanted: holds, ..*leaf }).bound() else {
        return match leaf.test {
            Condition::Read(Slot::Sense(sense)) => sense.fact(holds, ""),
            Condition::Always(true) => "its rule always holds".to_owned(),
            Condition::Always(false) => "its rule never holds".to_owned(),
            _ => in_symbols(machine, leaf, scope).0,
        };
    };
    let value = scope.read(bound.slot);
    let limit = bound.limit.value(scope);
    if let Some(fact) = fact_without_limit(machine, &bound, value) {
        return fact;
    }
    fact_against_limit(machine, &bound, value, limit)
}

/// A wait and a full or empty meter are told without their limits.
fn fact_without_limit(machine: &Machine, bound: &Bound<'_>, value: f32) -> Option<String> {
    let Slot::Number(number) = bound.slot else { return None };
    let name = || slot_words(machine, bound.slot, true);
    match machine.numbers[number].face {
        Face::Wait(_) if value <= 0.0 => Some("its wait is over".to_owned()),
        Face::Wait(_) => Some(format!("{} s of its wait is left", words::number(value))),
        Face::Meter if value >= 1.0 || value <= 0.0 => {
            Some(format!("its {} is {}", name(), if value > 0.0 { "full" } else { "empty" }))
        }
        _ => None,
    }
}

/// A value, and on which side of its limit it lies.
fn fact_against_limit(machine: &Machine, bound: &Bound<'_>, value: f32, limit: f32) -> String {
    let side = match bound.relation {
        _ if value == limit => "exactly at",
        Relation::Equal | Relation::Unequal => "not",
        _ if value > limit => "past",
        _ if bound.slot.topic() == Some(Topic::Pace) || matches!(bound.slot, Slot::Number(_)) => "short of",
        _ if bound.unit == Unit::Count => "below",
        _ => "within",
    };
    let is_high = value > limit;
    let (value, limit) = distinct(value, limit);
    let value = format!("{value}{}", bound.unit.suffix());
    let limit = format!("{limit}{}", bound.unit.suffix());
    let subject = match bound.slot {
        Slot::Sense(sense) => sense.fact(is_high, &value),
        Slot::Timer(_) => format!("the \"{}\" timer is at {value}", spaced(&machine.slot_name(bound.slot))),
        Slot::Gauge(_) => format!("{} is {value}", slot_words(machine, bound.slot, true)),
        other if machine.words_for(&machine.slot_name(other)).is_some() => {
            format!("{} is {value}", slot_words(machine, other, true))
        }
        other => format!("its {} is {value}", slot_words(machine, other, true)),
    };
    match (name_of(machine, bound.limit), bound.limit) {
        (Some(name), Number::Read(_)) => format!("{subject}, {side} the {name} of {limit}"),
        (Some(name), _) => format!("{subject}, {side} {limit} ({name})"),
        (None, _) => format!("{subject}, {side} {limit}"),
    }
}

/// The test as it stands, with the sign that is true of it, and its margin.
pub(super) fn in_symbols(machine: &Machine, leaf: &Leaf<'_>, scope: &Scope<'_>) -> (String, Option<String>) {
    let holds = leaf.test.holds(scope);
    if let Some(fact) = fact_without_figures(machine, leaf, scope) {
        return (fact, None);
    }
    let test = match leaf.test {
        Condition::Compare(test) => test,
        Condition::Read(Slot::Sense(sense)) => return (sense.fact(holds, ""), None),
        Condition::Read(slot) => return (truth_words(machine, *slot, holds), None),
        _ => return (capitalised(&holds.to_string()), None),
    };
    let left = test.left.value(scope);
    let right = test.right.value(scope);
    let relation = if holds { test.relation } else { test.relation.opposite() };
    let sign = match relation {
        Relation::Less => "<",
        Relation::AtMost => "≤",
        Relation::Greater => ">",
        Relation::AtLeast => "≥",
        Relation::Equal => "=",
        Relation::Unequal => "≠",
    };
    let (shown_left, shown_right) = distinct(left, right);
    let side = |number: &Number, shown: &str| named_value(machine, number, &format!("{shown}{}", test.unit.suffix()));
    let margin = (left - right).abs();
    let margin = if margin < 0.1 { distinct(margin, 0.0).0 } else { words::rounded(margin, 1) };
    let text = format!("{} {sign} {}", side(&test.left, &shown_left), side(&test.right, &shown_right));
    (text, Some(format!("{margin}{}", test.unit.suffix())))
}

/// A switch's condition with the least that can stand for it.
pub fn short_condition(machine: &Machine, edge: EdgeId) -> String {
    let edge = &machine.edges[edge];
    // The arrow itself says which state it leaves.
    let in_state = edge.when.in_state(edge.from);
    let shown = if in_state == Condition::Always(false) { &edge.when } else { &in_state };
    match shown {
        Condition::Always(true) => "at once".to_owned(),
        Condition::Always(false) => "no condition yet".to_owned(),
        when => {
            // Waiting for a path is a precaution, and no part of the reason.
            let precaution = format!("not {} and ", spaced(Sense::PathPending.name()));
            condition_words(machine, when).replace(&precaution, "")
        }
    }
}
