//! Whether the player is in a shape, what a ray meets, and which layers the player and the walls are on.

use crate::formats::script::emit::draft::Role;
use crate::formats::script::emit::formula::{self, Formula, HERE, PLAYER, ZERO};
use crate::formats::script::emit::sums::{apply, compare, distance, minus, negated, number, plus};
use crate::formats::script::evaluate::heap::ThingId;
use crate::formats::script::evaluate::reader::Reader;
use crate::formats::script::evaluate::value::Value;
use crate::formats::script::evaluate::vector::{Axis, Term, Vector};
use crate::formats::script::roles;
use crate::rules::Sense;
use crate::rules::function::Function;
use glam::Vec2;

/// What a ray meets first.
const NOTHING: Value = Value::Integer(0);
const THE_PLAYER: Value = Value::Integer(1);
const A_WALL: Value = Value::Integer(2);
/// Stand for the layers of the player and of the walls in a mask that no file gives.
const PLAYER_BIT: u32 = 1 << 29;
const WALL_BIT: u32 = 1 << 30;
/// In metres. A centre that is nearer than this to the enemy's is taken for it.
const LEAST_OFFSET: f32 = 0.3;
/// A ray at the player that is longer than this is for seeing, and any wall on the way to them is taken to stop it.
const LONGEST_FEELER: f32 = 3.0;

fn player_radius() -> Formula {
    minus(Formula::Sense(Sense::Distance), Formula::Sense(Sense::Gap))
}

fn leads_to_player(way: &Vector) -> bool {
    !way.is_point()
        && way.terms.iter().filter(|term| term.left == ZERO && term.along.unsigned().is_none()).any(|term| match &term
            .axis
        {
            Axis::To(point) => *point == PLAYER,
            Axis::Unit(inner) | Axis::Limited(inner, _) => leads_to_player(inner),
            _ => false,
        })
}

impl Reader<'_> {
    pub fn of_sensors(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        use Value::{List, Text, Thing};
        let ground = |value: &Value| if let Value::Vector(arrow) = value { Some(arrow.ground.clone()) } else { None };
        Some(match (name, values) {
            ("in_circle", [centre, radius]) => {
                let radius = self.number_of(radius);
                Value::Truth(self.in_circle(&ground(centre)?, radius))
            }
            ("in_box", [centre, Value::Rotation(turn), sizes @ ..]) => {
                let [east, north, rounding] =
                    sizes.iter().map(|size| self.number_of(size)).collect::<Vec<_>>().try_into().ok()?;
                Value::Truth(self.in_box(&ground(centre)?, turn, [east, north], rounding))
            }
            ("in_polygon", [Thing(shape), List(corners)]) => {
                let (centre, turn) = (self.position(*shape), self.rotation(*shape, self.inputs.is_flat));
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
            ("cast", [from, way, mask]) => self.cast_ray(&ground(from)?, &ground(way)?, mask),
            ("wall_distance", [from, way]) => {
                let from = self.snapped(&ground(from)?);
                Value::Number(Formula::Call(
                    Function::WallDistance,
                    vec![from.point(), from.plus(&ground(way)?).point()],
                ))
            }
            ("wall_ahead", [reach]) => {
                let ahead = Formula::Call(Function::WallAhead, vec![self.number_of(reach)]);
                Value::Truth(formula::kept(self.moment_of(formula::Changing::Facing), ahead))
            }
            ("wall", []) => {
                Thing(self.stranger("Wall", if self.inputs.is_flat { "StaticBody2D" } else { "StaticBody3D" }))
            }
            ("player", []) => Thing(self.player),
            ("player_layer", []) => Value::Integer(i64::from(self.player_layer())),
            ("finds_player", [mask, what]) => Value::Truth(self.finds_player(mask, what)),
            ("is_hurt_box", [Thing(area)]) => Value::truth(roles::is_hurt_box(&self.heap[*area].name)),
            ("layer", [Text(name)]) => {
                let named = (0..32).find(|layer| self.layer_name(*layer) == *name);
                Value::Integer(i64::from(named.unwrap_or((self.mask_by_name(name) as u32).trailing_zeros())))
            }
            ("collides_with", [layer]) => {
                let layer = self.exact_integer(layer)? as u32;
                let settings = self.inputs.library.project.as_ref().map(|project| &project.settings);
                Value::Integer(i64::from(
                    settings.map_or(u32::MAX, |settings| settings.collides_with(layer, self.inputs.is_flat)),
                ))
            }
            ("unknown_reach", [Thing(sensor)]) => Value::Number(self.unknown_reach(*sensor)),
            _ => return None,
        })
    }

    fn unknown_reach(&mut self, sensor: ThingId) -> Formula {
        let name = if self.inputs.is_godot { self.heap[sensor].name.to_string() } else { "trigger".to_owned() };
        let usual = if roles::is_for_blows(&name) { 1.0 } else { 5.0 } * self.inputs.scale;
        let what = if self.inputs.is_godot { name.clone() } else { format!("its {name}") };
        self.guess(format!("The size of {what} was not found, so it is a ring with a slider"));
        Formula::Name(self.ask(
            &format!("{name}_radius"),
            Role::Parameter(usual),
            Some(format!("How far does {what} reach?")),
        ))
    }

    /// Without the small offsets of eyes and sensors.
    fn snapped(&self, point: &Vector) -> Vector {
        let is_small = |term: &Term| {
            matches!(term.axis, Axis::East | Axis::Facing(_))
                && term.size().constant().is_some_and(|size| size < LEAST_OFFSET * self.inputs.scale)
        };
        Vector { terms: point.terms.iter().filter(|term| !is_small(term)).cloned().collect() }
    }

    fn in_circle(&mut self, centre: &Vector, radius: Formula) -> Formula {
        match self.snapped(centre).point() {
            HERE => compare(Formula::Sense(Sense::Gap), "<=", radius),
            centre => compare(distance(&centre, &PLAYER), "<=", plus(radius, player_radius())),
        }
    }

    /// The player's place in a shape's own axes.
    fn local_player(&mut self, centre: &Vector, turn: &Vector) -> [Formula; 2] {
        let [east, north] = Vector::at(PLAYER).minus(&self.snapped(centre)).seen_from(turn).coordinates();
        [east, north].map(|part| formula::kept(self.new_moment(), part))
    }

    /// `half` is how far it goes each way from its centre, and `rounding` how much further all round.
    fn in_box(&mut self, centre: &Vector, turn: &Vector, half: [Formula; 2], rounding: Formula) -> Formula {
        if half == [ZERO, ZERO] {
            return self.in_circle(centre, rounding);
        }
        let offset = self.snapped(centre).minus(&Vector::of(Axis::Here));
        let ahead = offset
            .as_facing()
            .filter(|(_, way)| way.y == 0.0)
            .map(|(_, way)| number(way.x))
            .or(offset.is_zero().then_some(ZERO));
        if let Some(((moment, facing), sign)) =
            turn.as_facing().zip(ahead).filter(|((_, facing), _)| facing.x * facing.y == 0.0 && rounding == ZERO)
        {
            let [long, wide] = if facing.y == 0.0 { half } else { [half[1].clone(), half[0].clone()] };
            let middle = crate::formats::script::emit::sums::times(sign, offset.length());
            let sides = vec![minus(long.clone(), middle.clone()), plus(long, middle), plus(wide.clone(), wide)];
            return formula::kept(moment, Formula::Call(Function::InBox, sides));
        }
        let local = self.local_player(centre, turn);
        let beyond = |axis: usize| {
            apply(Function::Max, vec![minus(apply(Function::Abs, vec![local[axis].clone()]), half[axis].clone()), ZERO])
        };
        compare(apply(Function::Hypot, vec![beyond(0), beyond(1)]), "<=", plus(rounding, player_radius()))
    }

    /// The player is inside each side of the polygon's hull.
    fn in_polygon(&mut self, centre: &Vector, turn: &Vector, corners: Vec<Vec2>) -> Formula {
        let [east, north] = self.local_player(centre, turn);
        let (mut inside, mut sides) = (Formula::Truth(corners.len() > 2), 0);
        for (from, to) in corners.iter().flat_map(|from| corners.iter().map(move |to| (*from, *to))) {
            let Some(outward) = (from - to).perp().try_normalize() else { continue };
            if corners.iter().all(|corner| (*corner - from).dot(outward) <= 1e-3) {
                let along = Vector::plain(east.clone(), north.clone()).dot(&Vector::of(Axis::East).by_factor(outward));
                inside = formula::and(inside, compare(along, "<=", plus(number(from.dot(outward)), player_radius())));
                sides += 1;
            }
        }
        if sides < corners.len() {
            self.guess("The hollows in this shape are taken as part of it".to_owned());
        }
        inside
    }

    fn layer_name(&self, layer: u32) -> &str {
        self.inputs
            .library
            .project
            .as_ref()
            .map_or("", |project| project.settings.layer_name(layer, self.inputs.is_flat))
    }

    /// The player's own, or else those that are named for it.
    fn player_layers(&self) -> Option<u32> {
        let named = (0..32).filter(|layer| roles::is_player(self.layer_name(*layer)));
        let named = named.map(|layer| 1 << layer).reduce(|all, bit| all | bit);
        let Some(player) = self.inputs.player else { return named };
        // A level may put its copy of the player on a layer that the player's own file does not.
        let of_level = named.filter(|_| self.is_player_apart() && !player.is_in_level).unwrap_or(0);
        let graph = &player.graph;
        let is_solid = |kind: &str| kind.contains("Collider") || kind == "CharacterController";
        let colliders =
            graph.tree(player.top).iter().filter(|object| is_solid(graph[**object].kind())).chain([&player.body]);
        Some(
            of_level
                | match self.inputs.is_godot {
                    true => graph[player.body].get("collision_layer").mask().unwrap_or(1) | self.added_layers(),
                    false => colliders.fold(0, |all, object| {
                        all | 1 << (graph[graph.owner(*object)].get("m_Layer").integer_or(0) & 31)
                    }),
                },
        )
    }

    fn player_layer(&self) -> u32 {
        let saved = self.heap[self.player].saved.get("m_Layer").integer().map(|layer| layer as u32);
        saved.unwrap_or(self.player_layers().unwrap_or(PLAYER_BIT).trailing_zeros())
    }

    /// Those that the player's script gives it as it starts.
    fn added_layers(&self) -> u32 {
        self.pass
            .settled
            .get(&(self.player, "collision_layer".into()))
            .and_then(|held| held.0.integer())
            .unwrap_or_default() as u32
    }

    /// Where nothing says which layer the player is on, a saved mask's bits tell nothing.
    pub fn is_wall_mask_by_name_alone(&self, name: &str) -> bool {
        self.player_layers().is_none() && roles::is_wall(name) && !roles::holds_player(name)
    }

    /// For a mask that no file gives.
    pub fn mask_by_name(&self, name: &str) -> i64 {
        let of_player = self.player_layers().unwrap_or(PLAYER_BIT);
        i64::from(match (roles::holds_player(name), roles::is_wall(name)) {
            (true, false) => of_player,
            (false, true) => WALL_BIT,
            _ => of_player | WALL_BIT,
        })
    }

    fn bits(&mut self, mask: &Value) -> Option<u32> {
        let bits = self.exact_integer(mask).map(|bits| bits as u32);
        if bits.is_none() {
            self.guess("This mask is not known, and is taken to hold the player and the walls".to_owned());
        }
        bits
    }

    fn are_for_walls(&self, bits: u32) -> bool {
        (0..32)
            .filter(|layer| bits >> layer & 1 == 1)
            .all(|layer| 1 << layer == WALL_BIT || roles::is_wall(self.layer_name(layer)))
    }

    fn finds_player(&mut self, mask: &Value, what: &Value) -> Formula {
        let Some(bits) = self.bits(mask) else { return Formula::Truth(true) };
        if self.player_layers().map_or(!self.are_for_walls(bits), |layers| layers & bits != 0) {
            return Formula::Truth(true);
        }
        self.pass.has_shut_mask = true;
        let name = if let Value::Thing(thing) = what {
            self.heap[*thing].name.to_string()
        } else {
            self.text_of(what).to_string()
        };
        if !self.inputs.approach.has_mask_switches || name.is_empty() {
            return Formula::Truth(false);
        }
        let switch = self.ask(&format!("{name}_finds_player"), Role::Switch { is_on: false, is_input: false }, None);
        self.names[switch].doc = format!("It is off, since the mask of {name} leaves out the player's layer");
        Formula::Name(switch)
    }

    fn finds_walls(&self, bits: u32) -> bool {
        let of_player = self.player_layers().unwrap_or(PLAYER_BIT);
        // With no level to look at, walls are on the first layer or on any that is not the player's.
        bits & self.inputs.wall_layers.map_or(!of_player | 1, |layers| layers | WALL_BIT) != 0
    }

    fn cast_ray(&mut self, from: &Vector, way: &Vector, mask: &Value) -> Value {
        let (from, reach) = (self.snapped(from), way.length());
        let (meets_walls, meets_player) =
            (self.bits(mask).is_none_or(|bits| self.finds_walls(bits)), self.finds_player(mask, &Value::text("")));
        let (end, clear) = (from.plus(way), Formula::Sense(Sense::LineOfSight));
        let clear_way = Formula::Call(Function::WallDistance, vec![from.point(), end.point()]);
        let meets_wall = compare(clear_way, "<", minus(reach.clone(), number(0.001 * self.inputs.scale)));
        let is_from_player = from.anchor() == Some(&PLAYER) && leads_to_player(&way.times(&negated(formula::ONE)));
        self.pass.origin.may_vary = true;
        let (reaches_player, wall_first, wall_beyond) = match way.as_facing() {
            // Straight down is the floor.
            _ if way.is_zero() => return if meets_walls { A_WALL } else { NOTHING },
            _ if leads_to_player(way)
                && reach.constant().is_some_and(|reach| reach < LONGEST_FEELER * self.inputs.scale) =>
            {
                let reaches = compare(Formula::Sense(Sense::Gap), "<=", reach);
                (
                    formula::and(reaches, formula::or(clear, Formula::Truth(!meets_walls))),
                    Formula::Truth(false),
                    meets_wall,
                )
            }
            _ if leads_to_player(way) || is_from_player => {
                let ends_there =
                    is_from_player || end.anchor() == Some(&PLAYER) || reach == distance(&from.point(), &PLAYER);
                let reaches = if ends_there {
                    Formula::Truth(!is_from_player)
                } else {
                    compare(Formula::Sense(Sense::Gap), "<=", reach.clone())
                };
                let goes_past = formula::and(compare(Formula::Sense(Sense::Distance), "<", reach), meets_wall);
                (
                    reaches,
                    formula::not(clear),
                    if ends_there || meets_player == Formula::Truth(true) { Formula::Truth(false) } else { goes_past },
                )
            }
            Some((moment, turn)) if turn.x > 0.9999 && from.point() == HERE => {
                let ahead =
                    |function: Function, given: Vec<Formula>| formula::kept(moment, Formula::Call(function, given));
                let meets = formula::and(
                    ahead(Function::InBox, vec![ZERO, reach.clone(), ZERO]),
                    formula::or(clear, Formula::Truth(!meets_walls)),
                );
                (meets, Formula::Truth(false), ahead(Function::WallAhead, vec![reach]))
            }
            _ => {
                let half = crate::formats::script::emit::sums::times(reach, Formula::Number(0.5));
                let on_line =
                    self.in_box(&from.plus(&way.times(&Formula::Number(0.5))), &way.unit(), [half, ZERO], ZERO);
                (
                    formula::and(on_line, formula::or(clear, Formula::Truth(!meets_walls))),
                    Formula::Truth(false),
                    meets_wall,
                )
            }
        };
        let if_walls = |test: Formula| formula::and(Formula::Truth(meets_walls), test);
        let beyond = Value::either(if_walls(wall_beyond), A_WALL, NOTHING);
        Value::either(
            if_walls(wall_first),
            A_WALL,
            Value::either(formula::and(meets_player, reaches_player), THE_PLAYER, beyond),
        )
    }
}
