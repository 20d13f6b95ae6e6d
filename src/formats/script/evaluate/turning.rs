//! Angles and turns. A turn is a [`Vector`] of length 1, which is where it takes east.
//!
//! So turning is multiplying complex numbers, and seeing a vector from a turned frame is dividing them. Angles are
//! degrees anticlockwise.

use super::vector::{Axis, Note, Term, Vector, linear, noted};
use crate::formats::script::emit::formula::{Formula, ONE, ZERO, kept};
use crate::formats::script::emit::sums::{apply, arithmetic, minus, negated, plus};
use crate::rules::function::Function;
use glam::Vec2;
use std::rc::Rc;

fn degrees_of(direction: Vec2) -> Formula {
    Formula::Number(libm::atan2f(direction.y, direction.x).to_degrees() + 0.0)
}

/// From -180 to 180.
fn wrapped(degrees: Formula) -> Formula {
    let half = Formula::Number(180.0);
    minus(arithmetic(plus(degrees, half.clone()), "%", Formula::Number(360.0)), half)
}

impl Term {
    fn factor(&self) -> Option<Vec2> {
        Some(Vec2::new(self.along.constant()?, self.left.constant()?))
    }
}

impl Vector {
    pub fn by_factor(&self, factor: Vec2) -> Self {
        // A quarter turn must leave nothing of the old direction, or no shape would be known again.
        let factor = (factor * 1e5).round() / 1e5 + 0.0;
        self.spun(&Formula::Number(factor.x), &Formula::Number(factor.y))
    }

    fn fixed_coordinates(&self) -> Option<[Formula; 2]> {
        if self.is_fixed() { self.as_plain() } else { None }
    }

    /// The turn by so many degrees. Where those are some vector's heading, it is that vector's direction again.
    pub fn turn_of(degrees: &Formula) -> Self {
        let (notes, rest) = linear(degrees);
        match &notes[..] {
            [(Note::Heading(vector), ONE)] => vector.unit().turned(&rest),
            _ => Self::of(Axis::East).turned(degrees),
        }
    }

    pub fn turned(&self, degrees: &Formula) -> Self {
        match degrees.constant() {
            Some(degrees) => self.by_factor(Vec2::from_angle(degrees.to_radians())),
            None if self.is_zero() => Self::default(),
            None if matches!(&linear(degrees).0[..], [(Note::Heading(_), ONE)]) => {
                self.turned_by(&Self::turn_of(degrees))
            }
            None => Self::of(Axis::Turned(Rc::new(self.clone()), degrees.clone())),
        }
    }

    pub fn heading(&self) -> Formula {
        noted(Note::Heading(self.clone()), self.plain_heading())
    }

    fn plain_heading(&self) -> Formula {
        let [east, north] = self.coordinates();
        self.constant().map_or_else(|| apply(Function::Atan2, vec![north, east]), degrees_of)
    }

    /// Its heading as Unity reads one back, from 0 to 360. It is still known for the same turn.
    pub fn euler_angle(&self, is_clockwise: bool) -> Formula {
        let signed = |degrees: Formula| if is_clockwise { negated(degrees) } else { degrees };
        let within_turn = arithmetic(signed(self.plain_heading()), "%", Formula::Number(360.0));
        signed(noted(Note::Heading(self.clone()), signed(within_turn)))
    }

    /// The angle of a step that goes so far across and so far along, whichever way round the script has the
    /// coordinates.
    pub fn arc_tangent(across: &Formula, along: &Formula) -> Formula {
        let direct = Self::from_coordinates(along, across);
        let mirrored = Self::from_coordinates(along, &negated(across.clone()));
        if direct.as_plain().is_some() && mirrored.as_plain().is_none() {
            negated(mirrored.heading())
        } else {
            direct.heading()
        }
    }

    /// From the frame that `turn` gives to the world's.
    pub fn turned_by(&self, turn: &Self) -> Self {
        if let Some([real, imaginary]) = turn.fixed_coordinates() {
            return self.spun(&real, &imaginary);
        }
        let mut turned = Self::default();
        for term in &self.terms {
            let part = match &term.axis {
                Axis::Over(vector, frame) if let Some(difference) = turn.seen_from(frame).constant() => {
                    vector.by_factor(difference).spun(&term.along, &term.left)
                }
                _ => {
                    let [east, north] = term.alone().coordinates();
                    turn.spun(&east, &north)
                }
            };
            turned = turned.plus(&part);
        }
        turned
    }

    /// From the world's frame to the one that `turn` gives.
    pub fn seen_from(&self, turn: &Self) -> Self {
        if let Some([real, imaginary]) = turn.fixed_coordinates() {
            return self.spun(&real, &negated(imaginary));
        }
        match (&self.terms[..], &turn.terms[..]) {
            ([], _) => Self::default(),
            ([term], [frame])
                if term.axis == frame.axis
                    && let Some(factor) = frame.factor() =>
            {
                Self::plain(term.along.clone(), term.left.clone()).by_factor(factor * Vec2::new(1.0, -1.0))
            }
            _ => Self::of(Axis::Over(Rc::new(self.clone()), Rc::new(turn.clone()))),
        }
    }

    /// The turn from it to another, from -180 to 180. One that was made by turning it is given as it was made.
    pub fn turn_to(&self, other: &Self) -> Formula {
        let (from, to) = (self.unit(), other.unit());
        if from.is_zero() || to.is_zero() {
            return ZERO;
        } else if let Some(difference) = to.seen_from(&from).constant() {
            return degrees_of(difference);
        }
        match (&to.terms[..], from.as_facing()) {
            ([term @ Term { axis: Axis::Turned(vector, degrees), .. }], _)
                if let Some(factor) = term.factor()
                    && let first @ Formula::Number(_) = from.turn_to(&vector.by_factor(factor)) =>
            {
                plus(first, degrees.clone())
            }
            ([term @ Term { axis: Axis::Over(vector, frame), .. }], _)
                if let Some((factor, start)) = term.factor().zip(from.constant()) =>
            {
                frame.by_factor(start).turn_to(&vector.by_factor(factor))
            }
            ([term], Some((moment, facing))) if let Some(factor) = term.factor() => {
                let aim = Self::of(term.axis.clone()).aim();
                let turn = negated(kept(moment, Formula::Call(Function::TurnTo, vec![aim])));
                let more = degrees_of(factor.rotate(facing * Vec2::new(1.0, -1.0)));
                if more == ZERO { turn } else { wrapped(plus(turn, more)) }
            }
            (_, None) if to.as_facing().is_some() => negated(to.turn_to(&from)),
            _ => apply(Function::Atan2, vec![self.cross(other), self.dot(other)]),
        }
    }

    /// From 0 to 180.
    pub fn angle_to(&self, other: &Self) -> Formula {
        self.angle_from_facing(other).unwrap_or_else(|| apply(Function::Abs, vec![self.turn_to(other)]))
    }
}
