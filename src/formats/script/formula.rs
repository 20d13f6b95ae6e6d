//! Formulas on their way into a preset. They are built only through functions that fold what is already known.

use crate::rules::function::Function;
use crate::rules::{Sense, Target};

/// A position in the list of names that the preset will declare.
pub type NameId = usize;

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Number(f32),
    Truth(bool),
    Sense(Sense),
    Place(Target),
    Zone(String),
    Name(NameId),
    /// Whether a field that holds one of a few things holds the one at this position.
    Holds(NameId, usize),
    Not(Box<Formula>),
    Binary(Box<Formula>, &'static str, Box<Formula>),
    Call(Function, Vec<Formula>),
    /// What a script works out on the way to a comparison, and a preset has no need of.
    Squared(Box<Formula>),
    Cosine(Box<Formula>),
    Radians(Box<Formula>),
    /// The engine's clock.
    Now,
}

use Formula::{Binary, Not, Number, Truth};

pub const HERE: Formula = Formula::Place(Target::Here);
pub const PLAYER: Formula = Formula::Place(Target::Player);

pub fn not(inner: Formula) -> Formula {
    let opposite = |operator: &str| {
        [("<", ">="), ("<=", ">"), ("==", "!=")]
            .into_iter()
            .find_map(|(a, b)| (operator == a).then_some(b).or((operator == b).then_some(a)))
    };
    match inner {
        Truth(truth) => Truth(!truth),
        Not(inner) => *inner,
        Binary(left, operator, right) if let Some(opposite) = opposite(operator) => Binary(left, opposite, right),
        Binary(left, "or", right) => and(not(*left), not(*right)),
        inner => Not(Box::new(inner)),
    }
}

pub fn and(left: Formula, right: Formula) -> Formula {
    match (left, right) {
        (Truth(false), _) | (_, Truth(false)) => Truth(false),
        (Truth(true), other) | (other, Truth(true)) => other,
        (left, right) if left.implies(&right) => left,
        (left, right) if right.implies(&left) => right,
        (left, right) if left.implies(&not(right.clone())) => Truth(false),
        // A ray hits a wall or the player, and it was not a wall.
        (Binary(first, "or", second), right) if right.implies(&not((*first).clone())) => and(*second, right),
        (left, right) => Binary(Box::new(left), "and", Box::new(right)),
    }
}

pub fn or(left: Formula, right: Formula) -> Formula {
    match (left, right) {
        (Truth(true), _) | (_, Truth(true)) => Truth(true),
        (Truth(false), other) | (other, Truth(false)) => other,
        (left, right) if left == right => left,
        (left, Binary(first, "and", second)) if *first == not(left.clone()) => or(left, *second),
        (left, right) if left == not(right.clone()) => Truth(true),
        (left, right) => Binary(Box::new(left), "or", Box::new(right)),
    }
}

pub fn choose(test: Formula, yes: Formula, no: Formula) -> Formula {
    match (yes, no) {
        (Truth(true), no) => or(test, no),
        (yes, Truth(true)) => or(not(test), yes),
        (yes, no) => or(and(test.clone(), yes), and(not(test), no)),
    }
}

pub fn arithmetic(left: Formula, operator: &'static str, right: Formula) -> Formula {
    let folded = |value: f32| Number(value.clamp(f32::MIN, f32::MAX));
    match (left, operator, right) {
        (Number(a), "+", Number(b)) => folded(a + b),
        (Number(a), "-", Number(b)) => folded(a - b),
        (Number(a), "*", Number(b)) => folded(a * b),
        (Number(a), "/", Number(b)) if b != 0.0 => folded(a / b),
        (Number(0.0), "+", other)
        | (other, "+" | "-", Number(0.0))
        | (Number(1.0), "*", other)
        | (other, "*" | "/", Number(1.0)) => other,
        (Number(0.0), "*", _) | (_, "*", Number(0.0)) => Number(0.0),
        (left, "*", right) if left == right => Formula::Squared(Box::new(left)),
        (Formula::Radians(angle), "*" | "/", factor) if !matches!(factor, Formula::Radians(_)) => {
            Formula::Radians(Box::new(arithmetic(*angle, operator, factor)))
        }
        (left, "%", right) => {
            let whole = Formula::Call(Function::Floor, vec![arithmetic(left.clone(), "/", right.clone())]);
            arithmetic(left, "-", arithmetic(whole, "*", right))
        }
        (factor, "*", angle @ Formula::Radians(_)) if !matches!(factor, Formula::Radians(_)) => {
            arithmetic(angle, "*", factor)
        }
        (left, operator, right) => Binary(Box::new(left), operator, Box::new(right)),
    }
}

/// Whether a wait is under way and has run out.
pub fn is_due(flag: NameId, left: NameId) -> Formula {
    and(Formula::Name(flag), Binary(Box::new(Formula::Name(left)), "<=", Box::new(Number(0.0))))
}

pub fn degrees(radians: Formula) -> Formula {
    match radians {
        Formula::Radians(angle) => *angle,
        other => arithmetic(other, "*", Number(1_f32.to_degrees())),
    }
}

/// `None` for a cosine against something that is no cosine and no plain number.
pub fn compare(left: Formula, operator: &'static str, right: Formula) -> Option<Formula> {
    use Formula::{Cosine, Radians, Squared};
    let mirrored = ["<", "<=", "==", "!=", ">=", ">"]
        .into_iter()
        .zip([">", ">=", "==", "!=", "<=", "<"])
        .find(|pair| pair.0 == operator)?
        .1;
    match (left, right) {
        (Number(a), Number(b)) => Some(Truth(
            operator.contains('=') != (operator == "!=") && a == b
                || operator.contains('<') && a < b
                || operator.contains('>') && a > b
                || operator == "!=" && a != b,
        )),
        (left @ Number(_), right) => compare(right, mirrored, left),
        (Squared(a), Squared(b)) | (Radians(a), Radians(b)) => compare(*a, operator, *b),
        (Squared(a), Number(b)) if b >= 0.0 => compare(*a, operator, Number(b.sqrt())),
        (Radians(a), b) => compare(*a, operator, degrees(b)),
        (Cosine(a), Cosine(b)) => compare(*a, mirrored, *b),
        (Cosine(a), Number(b)) => compare(*a, mirrored, Number(libm::acosf(b.clamp(-1.0, 1.0)).to_degrees())),
        (Cosine(_), _) => None,
        (left, right @ (Cosine(_) | Radians(_))) => compare(right, mirrored, left),
        (left, right) => Some(Binary(Box::new(left), operator, Box::new(right))),
    }
}

impl Formula {
    pub fn implies(&self, other: &Self) -> bool {
        match (self, other) {
            _ if self == other => true,
            (_, Binary(left, "or", right)) if self.implies(left) || self.implies(right) => true,
            (Binary(left, "and", right), _) => left.implies(other) || right.implies(other),
            (Self::Holds(name, own), Not(inner)) => {
                matches!(**inner, Self::Holds(same, held) if same == *name && held != *own)
            }
            _ => false,
        }
    }

    /// Without the parts of it that `facts` settle.
    pub fn given(self, facts: &[Self]) -> Self {
        let opposite = not(self.clone());
        match self {
            _ if facts.iter().any(|fact| fact.implies(&self)) => Truth(true),
            _ if facts.iter().any(|fact| fact.implies(&opposite)) => Truth(false),
            Not(inner) => not(inner.given(facts)),
            Binary(left, "and", right) => and(left.given(facts), right.given(facts)),
            Binary(left, "or", right) => or(left.given(facts), right.given(facts)),
            other => other,
        }
    }

    pub fn is_random(&self) -> bool {
        self.parts().iter().any(|own| matches!(own, Self::Call(function, _) if function.is_random()))
    }

    pub fn has_sense(&self, test: impl Fn(Sense) -> bool) -> bool {
        self.parts().iter().any(|own| matches!(own, Self::Sense(sense) if test(*sense)))
    }

    /// Its size, if it is written with a minus sign.
    pub fn unsigned(&self) -> Option<Self> {
        match self {
            Number(value) if *value < 0.0 => Some(Number(-value)),
            Binary(left, operator @ ("*" | "/"), right) => match (left.unsigned(), right.unsigned()) {
                (Some(left), None) => Some(arithmetic(left, operator, (**right).clone())),
                (None, Some(right)) => Some(arithmetic((**left).clone(), operator, right)),
                _ => None,
            },
            _ => None,
        }
    }

    /// It and all that is inside it.
    pub fn parts(&self) -> Vec<&Self> {
        let (mut all, mut next) = (vec![self], 0);
        while let Some(&own) = all.get(next) {
            match own {
                Not(inner) | Self::Squared(inner) | Self::Cosine(inner) | Self::Radians(inner) => all.push(inner),
                Binary(left, _, right) => all.extend([&**left, &**right]),
                Self::Call(_, arguments) => all.extend(arguments),
                _ => {}
            }
            next += 1;
        }
        all
    }

    pub fn names(&self) -> impl Iterator<Item = NameId> {
        self.parts()
            .into_iter()
            .filter_map(|own| if let Self::Name(name) | Self::Holds(name, _) = own { Some(*name) } else { None })
    }

    /// A rate, if this is one times the length of a tick.
    pub fn without(&self, tick: &Self) -> Option<Self> {
        match self {
            own if own == tick => Some(Number(1.0)),
            Binary(left, operator @ ("*" | "/"), right) => match left.without(tick) {
                Some(rate) => Some(arithmetic(rate, operator, (**right).clone())),
                None => {
                    right.without(tick).filter(|_| *operator == "*").map(|rate| arithmetic((**left).clone(), "*", rate))
                }
            },
            Self::Radians(angle) => angle.without(tick).map(|rate| Self::Radians(Box::new(rate))),
            _ => None,
        }
    }
}
