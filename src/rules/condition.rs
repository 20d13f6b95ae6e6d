//! Checked conditions and numbers, with every name already resolved to a slot.

use super::function::Function;
use super::ids::{FlagId, GaugeId, NumberId, ParameterId, StateId, TermId, TimerId};
use super::sense::{Sense, Shape, Topic};
use crate::support::unit::Unit;

/// Where a named value is kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    Sense(Sense),
    Parameter(ParameterId),
    Timer(TimerId),
    Flag(FlagId),
    Term(TermId),
    Number(NumberId),
    Gauge(GaugeId),
    /// Whether the chaser is in this state.
    InState(StateId),
}

impl Slot {
    pub fn sense(self) -> Option<Sense> {
        if let Self::Sense(sense) = self { Some(sense) } else { None }
    }

    pub fn parameter(self) -> Option<ParameterId> {
        if let Self::Parameter(parameter) = self { Some(parameter) } else { None }
    }

    /// A timer is a clock, as the time in the state is.
    pub fn shape(self) -> Shape {
        match self {
            Self::Sense(sense) => sense.shape(),
            Self::Timer(_) => Shape::Clock,
            _ => Shape::None,
        }
    }

    /// A timer sets the pace, as the time in the state does.
    pub fn topic(self) -> Option<Topic> {
        if let Self::Timer(_) = self { Some(Topic::Pace) } else { self.sense().map(Sense::topic) }
    }
}

#[derive(Clone, Debug, PartialEq)]
#[repr(u8)]
pub enum Number {
    Literal(f32),
    Read(Slot),
    Negative(Box<Number>),
    Arithmetic(Box<Number>, Operator, Box<Number>),
    /// Of a function that is arithmetic.
    Call(Function, Box<[Number]>),
}

#[derive(Clone, Debug, PartialEq)]
#[repr(u8)]
pub enum Condition {
    Always(bool),
    Read(Slot),
    Not(Box<Condition>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Compare(Comparison),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Comparison {
    pub left: Number,
    pub relation: Relation,
    pub right: Number,
    pub unit: Unit,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    Equal,
    Unequal,
}

/// How a language writes a formula. The defaults are those of a preset.
pub trait Dialect {
    fn name(&self, slot: Slot) -> String;

    fn literal(&self, value: f32) -> String {
        value.to_string()
    }

    fn call(&self, function: Function, arguments: &[String]) -> String {
        function.called(arguments)
    }

    /// `text` is one operation, written out.
    fn sum(&self, _operator: Operator, _right: &Number, text: String) -> String {
        text
    }

    /// And, or and not.
    fn logic(&self) -> [&'static str; 3] {
        [" and ", " or ", "not "]
    }
}

/// Supplies the value in each slot.
pub trait Readings {
    fn read(&self, slot: Slot) -> f32;

    #[inline(always)]
    fn is_on(&self, slot: Slot) -> bool {
        self.read(slot) != 0.0
    }
}

/// Parameter values alone. Every other slot reads 0.
impl Readings for [f32] {
    #[inline]
    fn read(&self, slot: Slot) -> f32 {
        if let Slot::Parameter(index) = slot { self[index.index()] } else { 0.0 }
    }
}

impl Number {
    #[inline(always)]
    pub fn value(&self, readings: &(impl Readings + ?Sized)) -> f32 {
        match self {
            Self::Literal(value) => *value,
            Self::Read(slot) => readings.read(*slot),
            _ => self.worked_out(readings),
        }
    }

    fn worked_out(&self, readings: &(impl Readings + ?Sized)) -> f32 {
        match self {
            Self::Negative(inner) => -inner.value(readings),
            Self::Arithmetic(left, operator, right) => {
                let left = left.value(readings);
                let right = right.value(readings);
                match operator {
                    Operator::Add => left + right,
                    Operator::Subtract => left - right,
                    Operator::Multiply => left * right,
                    Operator::Divide => left / right,
                }
            }
            Self::Call(function, arguments) => {
                let mut values = [0.0; _];
                for (value, argument) in values.iter_mut().zip(arguments) {
                    *value = argument.value(readings);
                }
                function.apply(values)
            }
            Self::Literal(_) | Self::Read(_) => self.value(readings),
        }
    }

    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Literal(_) => Vec::new(),
            Self::Read(slot) => vec![*slot],
            Self::Negative(inner) => inner.slots(),
            Self::Arithmetic(left, _, right) => [left.slots(), right.slots()].concat(),
            Self::Call(_, arguments) => arguments.iter().flat_map(Self::slots).collect(),
        }
    }

    /// The parameters that it reads, in the order in which they are written.
    pub fn parameters(&self) -> Vec<ParameterId> {
        self.slots().into_iter().filter_map(Slot::parameter).collect()
    }

    /// Whether parameters alone decide it.
    pub fn is_fixed(&self) -> bool {
        self.slots().iter().all(|slot| matches!(slot, Slot::Parameter(_)))
    }

    /// Written out, in the notation that conditions and C# share.
    pub fn spell(&self, dialect: &dyn Dialect) -> String {
        match self {
            Self::Literal(value) => dialect.literal(*value),
            Self::Read(slot) => dialect.name(*slot),
            Self::Call(function, arguments) => {
                let arguments: Vec<String> = arguments.iter().map(|argument| argument.spell(dialect)).collect();
                dialect.call(*function, &arguments)
            }
            Self::Negative(inner) => format!("-{}", inner.spell_operand(dialect, |_| true)),
            Self::Arithmetic(left, operator, right) => {
                let left_text = left.spell_operand(dialect, |inner| inner.rank() < operator.rank());
                let right_text = right.spell_operand(dialect, |inner| inner.rank() <= operator.rank());
                dialect.sum(*operator, right, format!("{left_text} {} {right_text}", operator.symbol()))
            }
        }
    }

    fn spell_operand(&self, dialect: &dyn Dialect, needs_brackets: impl Fn(Operator) -> bool) -> String {
        let text = self.spell(dialect);
        match self {
            Self::Arithmetic(_, operator, _) if needs_brackets(*operator) => format!("({text})"),
            Self::Negative(_) => format!("({text})"),
            _ => text,
        }
    }
}

impl Condition {
    /// The leaves are settled in line, since a call would cost more than they do.
    #[inline(always)]
    pub fn holds(&self, readings: &(impl Readings + ?Sized)) -> bool {
        match self {
            Self::Read(slot) => readings.is_on(*slot),
            Self::Compare(test) => test.relation.holds(test.left.value(readings), test.right.value(readings)),
            Self::Always(truth) => *truth,
            Self::Not(inner) if let Self::Read(slot) = **inner => !readings.is_on(slot),
            Self::Not(inner) => !Self::any_is(true, std::slice::from_ref(inner), readings),
            Self::All(parts) => !Self::any_is(false, parts, readings),
            Self::Any(parts) => Self::any_is(true, parts, readings),
        }
    }

    #[inline(never)]
    fn any_is(truth: bool, parts: &[Self], readings: &(impl Readings + ?Sized)) -> bool {
        for part in parts {
            if part.holds(readings) == truth {
                return true;
            }
        }
        false
    }

    /// Whether it holds, if what `of_test` knows of its single tests settles that.
    pub fn truth(&self, of_test: &dyn Fn(&Self) -> Option<bool>) -> Option<bool> {
        match self {
            Self::Not(inner) => inner.truth(of_test).map(|holds| !holds),
            Self::All(parts) | Self::Any(parts) => {
                // One true part decides an `or`, and one false part an `and`.
                let decisive = matches!(self, Self::Any(_));
                let truths: Vec<Option<bool>> = parts.iter().map(|part| part.truth(of_test)).collect();
                if truths.contains(&Some(decisive)) {
                    Some(decisive)
                } else if truths.contains(&None) {
                    None
                } else {
                    Some(!decisive)
                }
            }
            _ => of_test(self),
        }
    }

    /// What is left of it for a chaser that is in `state`.
    pub fn in_state(&self, state: StateId) -> Self {
        self.given(&mut |test| if let Self::Read(Slot::InState(tested)) = test { Some(*tested == state) } else { None })
    }

    /// What is left of it once the single tests that `answer` knows are settled.
    pub fn given(&self, answer: &mut dyn FnMut(&Self) -> Option<bool>) -> Self {
        match self {
            Self::Not(inner) => match inner.given(answer) {
                Self::Always(truth) => Self::Always(!truth),
                Self::Not(inner) => *inner,
                inner => Self::Not(Box::new(inner)),
            },
            Self::All(parts) | Self::Any(parts) => {
                let decisive = matches!(self, Self::Any(_));
                let mut undecided = Vec::new();
                for part in parts {
                    match part.given(answer) {
                        Self::Always(truth) if truth == decisive => return Self::Always(truth),
                        Self::Always(_) => {}
                        Self::All(inner) if matches!(self, Self::All(_)) => undecided.extend(inner),
                        Self::Any(inner) if matches!(self, Self::Any(_)) => undecided.extend(inner),
                        part => undecided.push(part),
                    }
                }
                match undecided.len() {
                    0 | 1 => undecided.pop().unwrap_or(Self::Always(!decisive)),
                    _ if decisive => Self::Any(undecided),
                    _ => Self::All(undecided),
                }
            }
            _ => answer(self).map_or_else(|| self.clone(), Self::Always),
        }
    }

    pub fn spell(&self, dialect: &dyn Dialect) -> String {
        let [and, or, not] = dialect.logic();
        let operand = |part: &Self| part.spell_operand(dialect);
        match self {
            Self::Not(inner) if matches!(**inner, Self::Compare(_)) => format!("{not}({})", inner.spell(dialect)),
            Self::Not(inner) => format!("{not}{}", operand(inner)),
            Self::All(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(and),
            Self::Any(parts) => parts.iter().map(operand).collect::<Vec<_>>().join(or),
            Self::Always(truth) => truth.to_string(),
            Self::Read(slot) => dialect.name(*slot),
            Self::Compare(Comparison { left, relation, right, .. }) => {
                format!("{} {} {}", left.spell(dialect), relation.symbol(), right.spell(dialect))
            }
        }
    }

    fn spell_operand(&self, dialect: &dyn Dialect) -> String {
        let text = self.spell(dialect);
        if matches!(self, Self::All(_) | Self::Any(_)) { format!("({text})") } else { text }
    }

    /// The slots that it reads itself, without looking inside terms.
    pub fn slots(&self) -> Vec<Slot> {
        match self {
            Self::Always(_) => Vec::new(),
            Self::Read(slot) => vec![*slot],
            Self::Not(inner) => inner.slots(),
            Self::All(parts) | Self::Any(parts) => parts.iter().flat_map(Self::slots).collect(),
            Self::Compare(test) => [test.left.slots(), test.right.slots()].concat(),
        }
    }
}

impl Operator {
    pub fn symbol(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        }
    }

    fn rank(self) -> u8 {
        u8::from(matches!(self, Self::Multiply | Self::Divide))
    }
}

impl Relation {
    pub const ALL: [Self; 6] = [Self::AtMost, Self::AtLeast, Self::Equal, Self::Unequal, Self::Less, Self::Greater];

    #[inline]
    pub fn holds(self, left: f32, right: f32) -> bool {
        // By a table, since which relation comes next is hard for the processor to foresee.
        let outcome = usize::from(left <= right) | usize::from(left >= right) << 1;
        // Each row is a relation's, for not a number, less, greater and equal.
        static TABLE: [[bool; 4]; 6] = [
            [false, true, false, false],
            [false, true, false, true],
            [false, false, true, false],
            [false, false, true, true],
            [false, false, false, true],
            [true, true, true, false],
        ];
        TABLE[self as usize][outcome]
    }

    pub fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Greater => ">",
            Self::AtLeast => ">=",
            Self::Equal => "==",
            Self::Unequal => "!=",
        }
    }

    pub fn opposite(self) -> Self {
        match self {
            Self::Less => Self::AtLeast,
            Self::AtMost => Self::Greater,
            Self::Greater => Self::AtMost,
            Self::AtLeast => Self::Less,
            Self::Equal => Self::Unequal,
            Self::Unequal => Self::Equal,
        }
    }

    /// The same test with its sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            same => same,
        }
    }

    pub fn wants_less(self) -> bool {
        matches!(self, Self::Less | Self::AtMost)
    }
}
