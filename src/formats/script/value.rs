//! What an expression comes to, as far as that can be known without running the script.

use super::formula::{self, Formula, HERE};
use super::syntax::{Line, Statement};
use crate::rules::function::Function;
use crate::rules::sense::{Point, Shape};
use crate::rules::{Sense, Target};
use crate::support::words::{loosely, snake_case};
use std::collections::BTreeSet;

/// In metres.
const HORIZON: f32 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Number(Formula),
    Truth(Formula),
    /// A string, or a member of an enum.
    Word(String),
    Null,
    Point(Formula),
    Vector(Vector),
    /// Where the enemy would be after one tick's step.
    Stride(Vector),
    /// One of the two flat coordinates of a point or a vector.
    Coordinate(Box<Value>),
    /// A height, which a flat world has no use for.
    Height,
    /// That looks along a vector.
    Rotation(Vector),
    Thing(Thing),
    /// What a ray or an overlap found, if it did.
    Found(Formula, Box<Value>),
    /// The position in its route, and how many points that has.
    RouteIndex,
    RouteLength,
    Lambda(Vec<Statement>),
    Either(Formula, Box<[Value; 2]>),
    /// With how the script spells it.
    Unknown(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Vector {
    Zero,
    Up,
    /// With a length, it only points that way.
    Between(Formula, Formula, Option<Formula>),
    Forward(Formula),
    /// Toward the next corner of its path.
    AlongPath(Formula),
    /// Any, up to that length.
    Random(Formula),
    /// Any of just that length.
    Anywhere(Formula),
    Velocity,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Thing {
    /// The enemy, with its transform and its body.
    Own,
    Player,
    Agent,
    Route,
    Waypoint,
    /// One of the scripts that were given, by its class's position.
    Script(usize),
    /// A timer, an area or a ray, by its node's name.
    Node(String),
    /// Its position is the next corner of the path.
    Corner,
    /// What the script has made, such as a bullet.
    Spawned,
    /// Anything else, by whatever name tells most about it.
    Other(String),
}

/// The lines that a value came from, and the guesses that went into it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    pub lines: BTreeSet<Line>,
    pub guesses: BTreeSet<(Line, String)>,
    /// Whether it rests on something that may well vary in the game, even if it comes out as a constant here.
    pub may_vary: bool,
}

impl Origin {
    pub fn add(&mut self, other: &Self) {
        self.lines.extend(&other.lines);
        self.may_vary |= other.may_vary;
        self.guesses.extend(other.guesses.iter().cloned());
    }
}

/// Whether a name holds any of some words, in any case and with or without underscores.
pub fn mentions(name: &str, words: &str) -> bool {
    let name = loosely(name);
    words.split(' ').any(|word| name.contains(word))
}

/// As [`mentions`], for words so short that they hide in others.
pub fn has_word(name: &str, words: &str) -> bool {
    snake_case(name).split('_').any(|own| words.split(' ').any(|word| word == own))
}

/// The "layer" in "player" is none.
pub fn is_mask(name: &str) -> bool {
    mentions(&name.to_lowercase().replace("player", ""), "mask layer")
}

pub fn distance(from: &Formula, to: &Formula) -> Formula {
    let end = |formula: &Formula| match formula {
        Formula::Place(Target::Here) => Some(Point::Chaser),
        Formula::Place(target) => Some(Point::At(*target)),
        _ => None,
    };
    let sense = end(from)
        .zip(end(to))
        .and_then(|(a, b)| [Shape::Ring(a, b), Shape::Ring(b, a)].into_iter().find_map(Sense::shaped));
    match sense {
        Some(sense) => Formula::Sense(sense),
        None if from == to => Formula::Number(0.0),
        None if *from == HERE || *to == HERE => {
            Formula::Call(Function::DistanceTo, vec![if *from == HERE { to } else { from }.clone()])
        }
        None => Formula::Call(Function::DistanceBetween, vec![from.clone(), to.clone()]),
    }
}

impl Value {
    pub fn number(value: f32) -> Self {
        Self::Number(Formula::Number(value))
    }

    pub fn truth(holds: bool) -> Self {
        Self::Truth(Formula::Truth(holds))
    }

    pub fn either(test: Formula, yes: Self, no: Self) -> Self {
        match (test, yes, no) {
            (Formula::Truth(holds), yes, no) => {
                if holds {
                    yes
                } else {
                    no
                }
            }
            (_, yes, no) if yes == no => yes,
            (test, Self::Truth(yes), Self::Truth(no)) => Self::Truth(formula::choose(test, yes, no)),
            (test, yes, no) => Self::Either(test, Box::new([yes, no])),
        }
    }

    /// Every formula in it.
    pub fn formulas(&self) -> Vec<&Formula> {
        match self {
            Self::Number(own) | Self::Truth(own) | Self::Point(own) => vec![own],
            Self::Vector(vector) | Self::Rotation(vector) | Self::Stride(vector) => match vector {
                Vector::Between(from, to, length) => [from, to].into_iter().chain(length).collect(),
                Vector::Forward(own) | Vector::AlongPath(own) | Vector::Random(own) | Vector::Anywhere(own) => {
                    vec![own]
                }
                _ => Vec::new(),
            },
            Self::Coordinate(inner) => inner.formulas(),
            Self::Found(test, inner) => [vec![test], inner.formulas()].concat(),
            Self::Either(test, sides) => [vec![test], sides[0].formulas(), sides[1].formulas()].concat(),
            _ => Vec::new(),
        }
    }
}

impl Vector {
    pub fn length(&self) -> Option<Formula> {
        match self {
            Self::Zero => Some(Formula::Number(0.0)),
            Self::Between(from, to, None) => Some(distance(from, to)),
            Self::Between(.., Some(length))
            | Self::Forward(length)
            | Self::AlongPath(length)
            | Self::Anywhere(length) => Some(length.clone()),
            // On average.
            Self::Random(radius) => Some(formula::arithmetic(radius.clone(), "*", Formula::Number(0.7))),
            _ => None,
        }
    }

    pub fn with_length(&self, length: Formula) -> Self {
        match self {
            Self::Between(from, to, _) => Self::Between(from.clone(), to.clone(), Some(length)),
            Self::Forward(_) => Self::Forward(length),
            Self::AlongPath(_) => Self::AlongPath(length),
            Self::Random(_) | Self::Anywhere(_) => Self::Anywhere(length),
            other => other.clone(),
        }
    }

    pub fn times(&self, factor: Formula) -> Option<Self> {
        let times = |length: &Formula| formula::arithmetic(length.clone(), "*", factor.clone());
        Some(match self {
            _ if factor == Formula::Number(1.0) => self.clone(),
            Self::Between(from, to, length) if let Some(size) = factor.unsigned() => {
                Self::Between(to.clone(), from.clone(), length.clone()).times(size)?
            }
            Self::Zero | Self::Up | Self::Velocity => self.clone(),
            Self::Random(radius) => Self::Random(times(radius)),
            _ if factor == Formula::Number(0.0) => Self::Zero,
            _ => self.with_length(times(&self.length()?)),
        })
    }

    /// A point so far along it that heading there keeps its direction.
    pub fn horizon(&self, scale: f32) -> Option<Formula> {
        match self {
            Self::Between(from, to, _) if ![from, to].contains(&&HERE) => None,
            _ => self.with_length(Formula::Number(HORIZON * scale)).from(&HERE),
        }
    }

    /// Where it leads from a point.
    pub fn from(&self, point: &Formula) -> Option<Formula> {
        Some(match self {
            Self::Zero | Self::Up => point.clone(),
            Self::Anywhere(length) if *point == HERE => {
                let bearing = Formula::Call(Function::Random, vec![Formula::Number(0.0), Formula::Number(360.0)]);
                Formula::Call(Function::InFront, vec![length.clone(), bearing])
            }
            Self::Random(radius) | Self::Anywhere(radius) => {
                Formula::Call(Function::Around, vec![point.clone(), radius.clone()])
            }
            Self::Between(from, to, None) if from == point => to.clone(),
            Self::Between(from, to, length) if to == point && *to == HERE => Formula::Call(
                Function::AwayFrom,
                vec![from.clone(), length.clone().unwrap_or_else(|| distance(from, to))],
            ),
            Self::Between(from, to, Some(length)) if from == point && *from == HERE => Formula::Call(
                Function::AwayFrom,
                vec![to.clone(), formula::arithmetic(Formula::Number(-1.0), "*", length.clone())],
            ),
            Self::Between(from, to, Some(length)) if from == point && *to == HERE || to == point && *from == HERE => {
                let operator = if from == point { "-" } else { "+" };
                let onward = formula::arithmetic(distance(from, to), operator, length.clone());
                Self::Between(HERE, point.clone(), Some(onward)).from(&HERE)?
            }
            Self::Forward(length) if *point == HERE => {
                Formula::Call(Function::InFront, vec![length.clone(), Formula::Number(0.0)])
            }
            _ => return None,
        })
    }
}
