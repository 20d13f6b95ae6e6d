//! Points and directions on the ground, as sums of a few things that the lab can sense.
//!
//! The ground is taken as the complex plane, with east along the real axis. Each term is an [`Axis`] times a complex
//! factor, so turning a vector only changes its factors. That is what lets
//! `(player.position - position).normalized * speed` come out as "head for the player" however it was written. What
//! fits no such shape is worked out by its coordinates.

use crate::formats::script::emit::formula::{Formula, HERE, Moment, Noted, ONE, ZERO, kept};
use crate::formats::script::emit::sums::{apply, distance, minus, negated, over, plus, times};
use crate::rules::Target;
use crate::rules::function::Function;
use std::rc::Rc;

/// Keeps a vector of no length from being divided by that.
const LEAST_LENGTH: Formula = Formula::Number(0.0001);

#[derive(Clone, Debug, PartialEq)]
pub enum Axis {
    East,
    /// From the origin to the enemy. A vector with this in it once is a point.
    Here,
    /// From the enemy to a point.
    To(Formula),
    /// The way that the enemy faced at that moment.
    Facing(Moment),
    /// Anywhere in a circle of radius 1, as it was drawn at that moment.
    Chance(Moment),
    Unit(Rc<Vector>),
    /// No longer than that.
    Limited(Rc<Vector>, Formula),
    /// The first as it is seen by something that the second turns.
    Over(Rc<Vector>, Rc<Vector>),
    /// By so many degrees anticlockwise.
    Turned(Rc<Vector>, Formula),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    pub axis: Axis,
    pub along: Formula,
    /// At right angles to the axis.
    pub left: Formula,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Vector {
    pub terms: Vec<Term>,
}

/// What a [`Noted`] formula is.
#[derive(Clone, Debug, PartialEq)]
pub enum Note {
    East(Axis),
    North(Axis),
    /// In degrees anticlockwise from east.
    Heading(Vector),
}

pub fn noted(note: Note, plain: Formula) -> Formula {
    if plain.constant().is_some() { plain } else { Formula::Noted(Rc::new(Noted { plain, note: Box::new(note) })) }
}

/// A linear combination: the factor of each noted formula, and the rest.
type Linear = (Vec<(Note, Formula)>, Formula);

fn scale_linear((notes, rest): Linear, scale: impl Fn(Formula) -> Formula) -> Linear {
    let notes = notes.into_iter().map(|(note, factor)| (note, scale(factor))).collect();
    (notes, scale(rest))
}

/// The sum of the factors that one note has.
fn factor_of(wanted: &Note, notes: &[(Note, Formula)]) -> Formula {
    notes.iter().filter(|(note, _)| note == wanted).fold(ZERO, |sum, (_, factor)| plus(sum, factor.clone()))
}

/// What two coordinates have of one axis, if they only turn and scale it, as a complex factor does.
fn whole_term(axis: &Axis, easterly: &[(Note, Formula)], northerly: &[(Note, Formula)]) -> Option<Term> {
    let (of_east, of_north) = (Note::East(axis.clone()), Note::North(axis.clone()));
    let along = factor_of(&of_east, easterly);
    let left = factor_of(&of_east, northerly);
    let fits = along == factor_of(&of_north, northerly) && negated(left.clone()) == factor_of(&of_north, easterly);
    fits.then(|| Term { axis: axis.clone(), along, left })
}

/// `None` if it has a heading in it.
fn without_own_place((notes, mut sum): Linear) -> Option<Formula> {
    for (note, factor) in notes {
        let part = match note {
            Note::East(Axis::Here) | Note::North(Axis::Here) => continue,
            Note::East(axis) => axis.coordinates()[0].clone(),
            Note::North(axis) => axis.coordinates()[1].clone(),
            Note::Heading(_) => return None,
        };
        sum = plus(sum, times(part, factor));
    }
    Some(sum)
}

/// How far east and how far north of the enemy a point lies.
fn coordinates_to(point: &Formula) -> [Formula; 2] {
    [Function::EastTo, Function::NorthTo].map(|part| Formula::Call(part, vec![point.clone()]))
}

/// A sum, as what it has of each noted formula, and the rest.
pub fn linear(sum: &Formula) -> Linear {
    let Formula::Binary(left, operator, right) = sum else {
        return match sum {
            Formula::Noted(noted) if let Some(note) = noted.note.downcast_ref::<Note>() => {
                (vec![(note.clone(), ONE)], ZERO)
            }
            _ => (Vec::new(), sum.clone()),
        };
    };
    let (first, second) = (linear(left), linear(right));
    match *operator {
        _ if first.0.is_empty() && second.0.is_empty() => (Vec::new(), sum.clone()),
        "+" | "-" => {
            let second = if *operator == "-" { scale_linear(second, negated) } else { second };
            ([first.0, second.0].concat(), plus(first.1, second.1))
        }
        "*" if first.0.is_empty() => scale_linear(second, |factor| times((**left).clone(), factor)),
        "*" => scale_linear(first, |factor| times(factor, (**right).clone())),
        "/" => scale_linear(first, |factor| over(factor, (**right).clone())),
        _ => (Vec::new(), sum.clone()),
    }
}

impl Axis {
    /// How far east and how far north it goes.
    fn coordinates(&self) -> [Formula; 2] {
        let [east, north] = match self {
            Self::East => return [ONE, ZERO],
            Self::Here => coordinates_to(&Formula::Call(Function::PointAt, vec![ZERO, ZERO])).map(negated),
            Self::To(point) => coordinates_to(point),
            Self::Facing(moment) => coordinates_to(&Formula::Place(Target::Forward)).map(|part| kept(*moment, part)),
            Self::Chance(moment) => coordinates_to(&kept(*moment, Formula::Call(Function::Around, vec![HERE, ONE]))),
            Self::Unit(vector) => {
                let length = apply(Function::Max, vec![vector.length(), LEAST_LENGTH]);
                vector.coordinates().map(|part| over(part, length.clone()))
            }
            Self::Limited(vector, most) => {
                let length = apply(Function::Max, vec![vector.length(), LEAST_LENGTH]);
                let share = apply(Function::Min, vec![ONE, over(most.clone(), length)]);
                vector.coordinates().map(|part| times(part, share.clone()))
            }
            Self::Over(vector, turn) => [turn.dot(vector), turn.cross(vector)],
            Self::Turned(vector, degrees) => {
                let [cosine, sine] = [Function::Cos, Function::Sin].map(|part| apply(part, vec![degrees.clone()]));
                vector.spun(&cosine, &sine).coordinates()
            }
        };
        [noted(Note::East(self.clone()), east), noted(Note::North(self.clone()), north)]
    }

    fn length(&self) -> Formula {
        match self {
            Self::East | Self::Facing(_) | Self::Unit(_) => ONE,
            Self::Here => distance(&HERE, &Formula::Call(Function::PointAt, vec![ZERO, ZERO])),
            Self::To(point) => distance(&HERE, point),
            Self::Chance(_) => apply(Function::Hypot, self.coordinates().into()),
            Self::Limited(vector, most) => apply(Function::Min, vec![vector.length(), most.clone()]),
            Self::Over(vector, _) | Self::Turned(vector, _) => vector.length(),
        }
    }
}

impl Term {
    /// What it has of its axis, taken as 0 or more. A variable that scales a way to somewhere is taken to be a speed.
    pub fn size(&self) -> Formula {
        if self.left == ZERO && !matches!(self.axis, Axis::East | Axis::Facing(_)) {
            self.along.unsigned().unwrap_or(self.along.clone())
        } else {
            apply(Function::Hypot, vec![self.along.clone(), self.left.clone()])
        }
    }

    pub fn alone(&self) -> Vector {
        Vector { terms: vec![self.clone()] }
    }
}

impl Vector {
    pub fn of(axis: Axis) -> Self {
        Self { terms: vec![Term { axis, along: ONE, left: ZERO }] }
    }

    pub fn plain(east: Formula, north: Formula) -> Self {
        Self::of(Axis::East).spun(&east, &north)
    }

    pub fn at(point: Formula) -> Self {
        if point == HERE { Self::of(Axis::Here) } else { Self::of(Axis::Here).plus(&Self::of(Axis::To(point))) }
    }

    /// Where both are coordinates of the same vector, it is that vector again.
    pub fn from_coordinates(east: &Formula, north: &Formula) -> Self {
        let (easterly, east_rest) = linear(east);
        let (northerly, north_rest) = linear(north);
        let mut vector = Self::default();
        for (note, _) in easterly.iter().chain(&northerly) {
            let term = match note {
                Note::East(axis) | Note::North(axis) => whole_term(axis, &easterly, &northerly),
                Note::Heading(_) => None,
            };
            let Some(term) = term else { return Self::from_loose_coordinates(east, north) };
            if vector.terms.iter().all(|earlier| earlier.axis != term.axis) {
                vector = vector.plus(&term.alone());
            }
        }
        vector.plus(&Self::plain(east_rest, north_rest))
    }

    /// The enemy's own place, with something added to each coordinate by itself, is still a step from there.
    fn from_loose_coordinates(east: &Formula, north: &Formula) -> Self {
        let sums = [linear(east), linear(north)];
        let here = Self::of(Axis::Here);
        let is_step = whole_term(&Axis::Here, &sums[0].0, &sums[1].0).is_some_and(|term| term.alone() == here);
        match sums.map(without_own_place) {
            [Some(east), Some(north)] if is_step => here.plus(&Self::plain(east, north)),
            _ => Self::plain(east.clone(), north.clone()),
        }
    }

    pub fn coordinates(&self) -> [Formula; 2] {
        let (mut east, mut north) = (ZERO, ZERO);
        for Term { axis, along, left } in &self.terms {
            let [x, z] = axis.coordinates();
            east = plus(east, minus(times(x.clone(), along.clone()), times(z.clone(), left.clone())));
            north = plus(north, plus(times(z, along.clone()), times(x, left.clone())));
        }
        [east, north]
    }

    pub fn constant(&self) -> Option<glam::Vec2> {
        match &self.terms[..] {
            [] => Some(glam::Vec2::ZERO),
            [Term { axis: Axis::East, along, left }] => Some(glam::Vec2::new(along.constant()?, left.constant()?)),
            _ => None,
        }
    }

    /// Of its coordinates, as formulas.
    pub fn size(&self) -> usize {
        self.coordinates().iter().map(|part| part.parts().len()).sum()
    }

    pub fn is_zero(&self) -> bool {
        self.terms.is_empty()
    }

    pub fn is_point(&self) -> bool {
        self.terms.iter().any(|term| term.axis == Axis::Here && term.along == ONE && term.left == ZERO)
    }

    /// Its coordinates, if it is nothing but those.
    pub fn as_plain(&self) -> Option<[Formula; 2]> {
        self.terms.iter().all(|term| term.axis == Axis::East).then(|| self.coordinates())
    }

    /// A point, without any step east or north that has been added to it.
    pub fn anchor(&self) -> Option<&Formula> {
        let mut others = self.terms.iter().filter(|term| !matches!(term.axis, Axis::East | Axis::Here));
        match (others.next(), others.next()) {
            (Some(Term { axis: Axis::To(point), along: ONE, left: ZERO }), None) if self.is_point() => Some(point),
            _ => None,
        }
    }

    /// Whether it is the same all through a round.
    pub fn is_fixed(&self) -> bool {
        let is_anchored = self.anchor().is_some_and(Formula::is_fixed);
        self.terms
            .iter()
            .all(|term| (is_anchored || term.axis == Axis::East) && term.along.is_fixed() && term.left.is_fixed())
    }

    pub fn plus(&self, other: &Self) -> Self {
        let mut terms = self.terms.clone();
        for added in &other.terms {
            match terms.iter_mut().find(|term| term.axis == added.axis) {
                Some(term) => {
                    term.along = plus(term.along.clone(), added.along.clone());
                    term.left = plus(term.left.clone(), added.left.clone());
                }
                None => terms.push(added.clone()),
            }
        }
        terms.retain(|term| term.along != ZERO || term.left != ZERO);
        Self { terms }
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&Formula::Number(-1.0)))
    }

    pub fn times(&self, factor: &Formula) -> Self {
        self.spun(factor, &ZERO)
    }

    /// With `change` made to each factor.
    pub fn scaled(&self, change: impl Fn(Formula) -> Formula) -> Self {
        let scaled = |term: &Term| Term {
            axis: term.axis.clone(),
            along: change(term.along.clone()),
            left: change(term.left.clone()),
        };
        Self::default().plus(&Self { terms: self.terms.iter().map(scaled).collect() })
    }

    /// Times the complex number with these two parts.
    pub fn spun(&self, real: &Formula, imaginary: &Formula) -> Self {
        let product = |a: &Formula, b: &Formula| times(a.clone(), b.clone());
        let spun = |Term { axis, along, left }: &Term| Term {
            axis: axis.clone(),
            along: minus(product(along, real), product(left, imaginary)),
            left: plus(product(along, imaginary), product(left, real)),
        };
        Self::default().plus(&Self { terms: self.terms.iter().map(spun).collect() })
    }

    /// The same, but where it is a point less one that is written out, as the way between the two.
    fn as_offset(&self) -> Self {
        let here = self.terms.iter().find(|term| term.axis == Axis::Here);
        let Some(sign) = here.and_then(|here| here.along.constant()).filter(|sign| sign.abs() == 1.0) else {
            return self.clone();
        };
        let (written, rest): (Vec<Term>, Vec<Term>) =
            self.terms.iter().cloned().partition(|term| term.axis == Axis::East);
        let written = Self { terms: written }.times(&Formula::Number(-sign)).coordinates();
        let written_point = Self::at(Formula::Call(Function::PointAt, written.into()));
        Self { terms: rest }.minus(&written_point.times(&Formula::Number(sign)))
    }

    pub fn length(&self) -> Formula {
        let offset = self.as_offset();
        let end = offset
            .terms
            .iter()
            .find(|term| matches!(term.axis, Axis::To(_)) && term.left == ZERO && term.size() == ONE);
        match (&offset.terms[..], end) {
            ([], _) => ZERO,
            ([term], _) => times(term.size(), term.axis.length()),
            (_, Some(end @ Term { axis: Axis::To(point), .. })) => {
                let start = end.alone().minus(&offset).times(&end.along);
                distance(&start.plus(&Self::of(Axis::Here)).point(), point)
            }
            _ => apply(Function::Hypot, offset.coordinates().into()),
        }
    }

    pub fn unit(&self) -> Self {
        let offset = self.as_offset();
        if let Some(constant) = offset.constant() {
            let unit = constant.normalize_or_zero();
            return Self::plain(Formula::Number(unit.x), Formula::Number(unit.y));
        }
        let general = || Self::of(Axis::Unit(Rc::new(offset.clone())));
        let [term] = &offset.terms[..] else { return general() };
        let (size, sign) = term.along.unsigned().map_or((term.along.clone(), 1.0), |size| (size, -1.0));
        let factor = match (term.along.constant(), term.left.constant()) {
            (Some(along), Some(left)) => glam::Vec2::new(along, left).normalize_or_zero(),
            (_, Some(0.0)) if size.is_positive() || !matches!(term.axis, Axis::East | Axis::Facing(_)) => {
                glam::Vec2::X * sign
            }
            _ => return general(),
        };
        let unit = match &term.axis {
            Axis::East | Axis::Facing(_) | Axis::Unit(_) => Self::of(term.axis.clone()),
            Axis::Limited(vector, _) => vector.unit(),
            Axis::Over(vector, turn) => Self::of(Axis::Over(Rc::new(vector.unit()), turn.clone())),
            Axis::Turned(vector, degrees) => Self::of(Axis::Turned(Rc::new(vector.unit()), degrees.clone())),
            axis => Self::of(Axis::Unit(Rc::new(Self::of(axis.clone())))),
        };
        unit.spun(&Formula::Number(factor.x), &Formula::Number(factor.y))
    }

    pub fn limited(&self, most: Formula) -> Self {
        match self.length() {
            ZERO => Self::default(),
            _ if most.unsigned().is_some() => self.unit().times(&most),
            length if length.is_fixed() => self.unit().times(&apply(Function::Min, vec![length, most])),
            _ => Self::of(Axis::Limited(Rc::new(self.as_offset()), most)),
        }
    }

    /// The moment of the facing that it is, and how it is turned from that.
    pub fn as_facing(&self) -> Option<(Moment, glam::Vec2)> {
        let [Term { axis: Axis::Facing(moment), along, left }] = &self.unit().terms[..] else { return None };
        Some((*moment, glam::Vec2::new(along.constant()?, left.constant()?)))
    }

    /// A point that lies that way from the enemy.
    pub fn aim(&self) -> Formula {
        match &self.unit().terms[..] {
            [Term { axis: Axis::Unit(vector), along: ONE, left: ZERO }] => vector.plus(&Self::of(Axis::Here)).point(),
            _ => self.plus(&Self::of(Axis::Here)).point(),
        }
    }

    /// As the rules write it. One that is not measured from the enemy is measured from the origin.
    pub fn point(&self) -> Formula {
        if !self.is_point() {
            return Formula::Call(Function::PointAt, self.coordinates().into());
        }
        let offset = self.minus(&Self::of(Axis::Here));
        let (chance, rest): (Vec<Term>, Vec<Term>) =
            offset.terms.iter().cloned().partition(|term| matches!(term.axis, Axis::Chance(_)));
        match (&chance[..], &rest[..]) {
            ([], []) => HERE,
            ([term @ Term { axis: Axis::Chance(moment), .. }], _) => {
                let centre = Self { terms: rest }.plus(&Self::of(Axis::Here)).point();
                kept(*moment, Formula::Call(Function::Around, vec![centre, term.size()]))
            }
            ([], [Term { axis: Axis::To(point), along: ONE, left: ZERO }]) => point.clone(),
            ([], [term]) if let Some((moment, turn)) = offset.as_facing() => {
                let clockwise = Formula::Number(-libm::atan2f(turn.y, turn.x).to_degrees() + 0.0);
                kept(moment, Formula::Call(Function::InFront, vec![term.size(), clockwise]))
            }
            ([], [Term { axis: Axis::Unit(way), along, left: ZERO }])
                if let [Term { axis: Axis::To(point), along: ONE, left: ZERO }] = &way.terms[..] =>
            {
                Formula::Call(Function::AwayFrom, vec![point.clone(), negated(along.clone())])
            }
            ([], [Term { axis: Axis::To(point), along, left: ZERO }]) => {
                let step = times(along.clone(), distance(&HERE, point));
                Formula::Call(Function::AwayFrom, vec![point.clone(), negated(step)])
            }
            _ => Formula::Call(Function::Beside, offset.coordinates().into()),
        }
    }

    /// In degrees, from 0 to 180, if one of the two is the enemy's facing.
    pub fn angle_from_facing(&self, other: &Self) -> Option<Formula> {
        let ((moment, turn), way) = match self.as_facing() {
            Some(facing) => (facing, other),
            None => (other.as_facing()?, self),
        };
        if let Some((way_moment, way_turn)) = way.as_facing()
            && way_moment == moment
        {
            return Some(Formula::Number(turn.angle_to(way_turn).abs().to_degrees()));
        }
        if turn.y != 0.0 {
            return None;
        }
        let is_backward = way.terms.len() == 1 && way.terms[0].along.unsigned().is_some();
        let way = if is_backward { way.times(&Formula::Number(-1.0)) } else { way.clone() };
        let angle = kept(moment, Formula::Call(Function::AngleTo, vec![way.aim()]));
        Some(if (turn.x < 0.0) == is_backward { angle } else { minus(Formula::Number(180.0), angle) })
    }

    pub fn dot(&self, other: &Self) -> Formula {
        if self == other {
            return times(self.length(), self.length());
        }
        match self.angle_from_facing(other) {
            Some(Formula::Number(angle)) => {
                times(times(self.length(), other.length()), apply(Function::Cos, vec![Formula::Number(angle)]))
            }
            Some(angle) => times(times(self.length(), other.length()), Formula::Cosine(Box::new(angle))),
            None => {
                let [east, north] = self.coordinates();
                let [other_east, other_north] = other.coordinates();
                plus(times(east, other_east), times(north, other_north))
            }
        }
    }

    /// Above 0 if the other points to its left.
    pub fn cross(&self, other: &Self) -> Formula {
        self.spun(&ZERO, &ONE).dot(other)
    }
}
