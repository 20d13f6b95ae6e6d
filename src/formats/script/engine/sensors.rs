//! Whether the player is in a shape, and how far off the walls are.
//!
//! The player is a disc, so each shape is grown by its radius and tested against its centre. A box is tested by the
//! distance to it, and a polygon by the half-planes of its convex hull. Only against a box that never turns is a player
//! that is a box taken as one.

use crate::formats::script::emit::draft::Role;
use crate::formats::script::emit::formula::{self, Formula, HERE, PLAYER, ZERO};
use crate::formats::script::emit::sums::{apply, compare, distance, minus, number, plus, times};
use crate::formats::script::evaluate::heap::ThingId;
use crate::formats::script::evaluate::reader::Reader;
use crate::formats::script::evaluate::value::Value;
use crate::formats::script::evaluate::vector::{Axis, Term, Vector};
use crate::formats::script::roles;
use crate::rules::Sense;
use crate::rules::function::Function;
use glam::{Vec2, Vec3};

/// In metres. A centre that is nearer than this to the enemy's is taken for it.
const LEAST_OFFSET: f32 = 0.3;

pub fn player_radius() -> Formula {
    minus(Formula::Sense(Sense::Distance), Formula::Sense(Sense::Gap))
}

/// How far a coordinate lies outside `-half..half`.
fn beyond(coordinate: Formula, half: Formula) -> Formula {
    apply(Function::Max, vec![minus(apply(Function::Abs, vec![coordinate]), half), ZERO])
}

/// Each side of the convex hull of some corners, as a corner on it and its outward normal.
fn hull_sides(corners: &[Vec2]) -> Vec<(Vec2, Vec2)> {
    let mut sides = Vec::new();
    for &from in corners {
        for &to in corners {
            let Some(outward) = (from - to).perp().try_normalize() else { continue };
            if corners.iter().all(|corner| (*corner - from).dot(outward) <= 1e-3) {
                sides.push((from, outward));
            }
        }
    }
    sides
}

/// What lies along the ground of a value that is a vector.
pub fn ground_part(value: &Value) -> Option<Vector> {
    if let Value::Vector(arrow) = value { Some(arrow.ground.clone()) } else { None }
}

impl Reader<'_> {
    pub fn of_sensors(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        use Value::{List, Thing};
        Some(match (name, values) {
            ("in_circle", [centre, radius]) => {
                let radius = self.number_of(radius);
                Value::Truth(self.in_circle(&ground_part(centre)?, radius))
            }
            ("in_box", [centre, Value::Rotation(turn), sizes @ ..]) => {
                let sizes: Vec<Formula> = sizes.iter().map(|size| self.number_of(size)).collect();
                let [east, north, rounding] = sizes.try_into().ok()?;
                Value::Truth(self.in_box(&ground_part(centre)?, turn, [east, north], rounding))
            }
            ("in_polygon", [Thing(shape), List(corners)]) => {
                let centre = self.position(*shape);
                let turn = self.rotation(*shape, self.inputs.is_flat);
                let mut flat = Vec::new();
                for corner in corners.iter() {
                    let Value::Vector(corner) = corner else { return None };
                    flat.push(self.reach(*shape, corner).seen_from(&turn).constant()?);
                }
                Value::Truth(self.in_polygon(&centre, &turn, flat))
            }
            ("facing", []) => {
                Value::arrow(Vector::of(Axis::Facing(self.moment_of(formula::Changing::Facing))), self.inputs.is_flat)
            }
            ("wall_distance", [from, way]) => {
                let from = self.snapped(&ground_part(from)?);
                let to = from.plus(&ground_part(way)?);
                Value::Number(Formula::Call(Function::WallDistance, vec![from.point(), to.point()]))
            }
            ("wall_ahead", [reach]) => {
                let reach = self.number_of(reach);
                Value::Truth(self.bumps(reach))
            }
            ("wall", []) => {
                Thing(self.stranger("Wall", if self.inputs.is_flat { "StaticBody2D" } else { "StaticBody3D" }))
            }
            ("player", []) => Thing(self.player),
            ("is_hurt_box", [Thing(area)]) => Value::truth(roles::is_hurt_box(&self.heap[*area].name)),
            ("unknown_reach", [Thing(sensor)]) => Value::Number(self.unknown_reach(*sensor)),
            _ => return None,
        })
    }

    fn unknown_reach(&mut self, sensor: ThingId) -> Formula {
        let name = if self.inputs.is_godot { self.heap[sensor].name.to_string() } else { "trigger".to_owned() };
        let usual = if roles::is_for_blows(&name) { 1.0 } else { 5.0 } * self.inputs.scale;
        let what = if self.inputs.is_godot { name.clone() } else { format!("its {name}") };
        self.guess(format!("The size of {what} was not found, so it is a ring with a slider"));
        let question = format!("How far does {what} reach?");
        Formula::Name(self.ask(&format!("{name}_radius"), Role::Parameter(usual), Some(question)))
    }

    /// Without the small offsets of eyes and sensors.
    pub fn snapped(&self, point: &Vector) -> Vector {
        let is_small = |term: &Term| {
            matches!(term.axis, Axis::East | Axis::Facing(_))
                && term.size().constant().is_some_and(|size| size < LEAST_OFFSET * self.inputs.scale)
        };
        Vector { terms: point.terms.iter().filter(|term| !is_small(term)).cloned().collect() }
    }

    /// In a flat game of Godot's.
    fn players_shape(&mut self) -> Option<ThingId> {
        let mut parts = self.under(self.player).into_iter();
        let is_solid = |part: &ThingId| {
            self.is_a(*part, "CollisionShape") && !self.heap[*part].saved.get("disabled").flag_or(false)
        };
        parts.find(is_solid).filter(|_| self.inputs.is_flat)
    }

    /// How far the player reaches east and north, if it is a box that lies square to the level.
    fn players_box(&mut self) -> Option<Vec2> {
        let (file, _, object) = self.players_shape().and_then(|shape| self.placing(shape))?;
        let (holder, shape) = (&file.graph[object], file.graph[object].get("shape"));
        let is_square_on = holder.pose.matrix3.x_axis.y.abs() < 1e-3;
        let size = shape.get("size").vec3_or(Vec3::splat(20.0)) * holder.scale();
        (shape.kind() == "RectangleShape2D" && is_square_on).then(|| size.truncate().abs() / 2.0)
    }

    /// A shape's centre, moved back by as much as the player's own shape is set off from its origin, as at its feet.
    fn against_player(&mut self, centre: &Vector) -> Vector {
        let offset = self.players_shape().map_or(Vec2::ZERO, |shape| self.saved_way(Some(self.player), shape));
        self.snapped(&centre.minus(&Vector::of(Axis::East).by_factor(offset)))
    }

    pub fn in_circle(&mut self, centre: &Vector, radius: Formula) -> Formula {
        match self.against_player(centre).point() {
            HERE => compare(Formula::Sense(Sense::Gap), "<=", radius),
            centre => compare(distance(&centre, &PLAYER), "<=", plus(radius, player_radius())),
        }
    }

    /// The player's place in a shape's own axes.
    fn local_player(&mut self, centre: &Vector, turn: &Vector) -> [Formula; 2] {
        let [east, north] = Vector::at(PLAYER).minus(&self.against_player(centre)).seen_from(turn).coordinates();
        [east, north].map(|part| formula::kept(self.new_moment(), part))
    }

    /// `half` is how far it goes each way from its centre, and `rounding` how much further all round.
    pub fn in_box(&mut self, centre: &Vector, turn: &Vector, half: [Formula; 2], rounding: Formula) -> Formula {
        if half == [ZERO, ZERO] {
            return self.in_circle(centre, rounding);
        }
        let offset = self.against_player(centre).minus(&Vector::of(Axis::Here));
        // The lab has a test of its own for a box that lies square on the line that the enemy faces along.
        let sign = match offset.as_facing() {
            Some((_, way)) if way.y == 0.0 => Some(number(way.x)),
            _ if offset.is_zero() => Some(ZERO),
            _ => None,
        };
        if let Some(sign) = sign
            && let Some((moment, facing)) = turn.as_facing()
            && facing.x * facing.y == 0.0
            && rounding == ZERO
        {
            let [long, wide] = if facing.y == 0.0 { half } else { [half[1].clone(), half[0].clone()] };
            let middle = times(sign, offset.length());
            let sides = vec![minus(long.clone(), middle.clone()), plus(long, middle), plus(wide.clone(), wide)];
            return formula::kept(moment, Formula::Call(Function::InBox, sides));
        }
        let [east, north] = self.local_player(centre, turn);
        let [half_east, half_north] = half;
        let is_square_on = turn.constant().is_some_and(|way| way.y.abs() < 1e-3);
        let (own, radius) = match self.players_box() {
            Some(own) if is_square_on => (own, ZERO),
            _ => (Vec2::ZERO, player_radius()),
        };
        let outside = [beyond(east, plus(half_east, number(own.x))), beyond(north, plus(half_north, number(own.y)))];
        compare(apply(Function::Hypot, outside.into()), "<=", plus(rounding, radius))
    }

    /// The player is inside each side of the polygon's hull.
    fn in_polygon(&mut self, centre: &Vector, turn: &Vector, corners: Vec<Vec2>) -> Formula {
        let [east, north] = self.local_player(centre, turn);
        let sides = hull_sides(&corners);
        let mut inside = Formula::Truth(corners.len() > 2);
        for &(corner, outward) in &sides {
            let along = Vector::plain(east.clone(), north.clone()).dot(&Vector::of(Axis::East).by_factor(outward));
            let limit = plus(number(corner.dot(outward)), player_radius());
            inside = formula::and(inside, compare(along, "<=", limit));
        }
        if sides.len() < corners.len() {
            self.guess("The hollows in this shape are taken as part of it".to_owned());
        }
        inside
    }
}
