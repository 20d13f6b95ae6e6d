//! Where things are and which way they face. The enemy's parts move with it, and the level's keep their place beside
//! its home.

use super::rays::leads_to_player;
use super::tables;
use crate::formats::script::emit::formula::{Changing, Formula, ONE, PLAYER, ZERO};
use crate::formats::script::emit::sums::negated;
use crate::formats::script::evaluate::heap::{Side, ThingId};
use crate::formats::script::evaluate::reader::Reader;
use crate::formats::script::evaluate::value::{ScriptVector, Value};
use crate::formats::script::evaluate::vector::{Axis, Term, Vector};
use crate::formats::script::language::syntax::all_expressions_within;
use crate::rules::function::Function;
use crate::rules::{Action, Target};
use glam::{Affine3A, Vec2, Vec3};
use std::rc::Rc;

/// In metres. An eye or a sensor that is nearer than this to its parent is taken to be where that is.
const LEAST_OFFSET: f32 = 0.3;
/// Keys among a thing's cells.
const OFFSET: &str = "lab_offset";
const PLACE: &str = "lab_place";
const TURN: &str = "lab_turn";
/// Notes on the enemy's body.
const ROTATES: &str = "rotates";
const LOOKS_LEFT: &str = "looks left of the usual way";
const LOOKS_RIGHT: &str = "looks right of the usual way";

fn constant(vector: Vec2) -> Vector {
    Vector::of(Axis::East).by_factor(vector)
}

/// The opposite of a turn, which is written as the unit vector that it takes east to.
fn undone(turn: Vec2) -> Vec2 {
    turn * Vec2::new(1.0, -1.0)
}

impl Reader<'_> {
    pub fn of_space(&mut self, name: &str, values: &[Value]) -> Option<Value> {
        let (&Value::Thing(thing), rest) = values.split_first()? else { return None };
        let thing = self.heap.owner(thing);
        Some(match (name, rest) {
            ("position", []) => Value::arrow(self.position(thing), self.inputs.is_flat),
            ("local_position", []) if self.is_carried(thing) => Value::arrow(self.offset(thing), self.inputs.is_flat),
            ("local_position", []) => {
                let place = self.position(thing);
                Value::arrow(self.in_frame_of(thing, place), self.inputs.is_flat)
            }
            ("rotation", []) => Value::Rotation(self.rotation(thing, self.inputs.is_flat && self.inputs.is_godot)),
            ("frame", []) => Value::Rotation(self.rotation(thing, true)),
            ("local_rotation", []) if self.is_carried(thing) => Value::Rotation(self.turn(thing)),
            ("local_rotation", []) => return self.of_space("rotation", values),
            ("size", []) => {
                let scale = self.placing(thing).map_or(Vec3::ONE, |(file, _, object)| file.graph[object].scale());
                Value::list(scale.to_array().map(|factor| Value::number((factor * 1e4).round() / 1e4)))
            }
            ("reach", [Value::Vector(local)]) => Value::arrow(self.reach(thing, local), self.inputs.is_flat),
            ("place" | "place_locally", [to]) => {
                let to = self.ground_of(to)?;
                self.place(thing, to, name == "place_locally");
                Value::Null
            }
            ("rotate" | "rotate_locally", [Value::Rotation(turn)]) => {
                self.rotate(thing, turn, name == "rotate_locally");
                Value::Null
            }
            _ => return None,
        })
    }

    /// Whether moving it moves the enemy.
    pub fn is_carrier(&self, thing: ThingId) -> bool {
        self.heap[thing].side == Side::Enemy && self.heap.upward(self.body).any(|above| above == thing)
    }

    /// Whether it moves with the enemy, as a part of it.
    fn is_carried(&self, thing: ThingId) -> bool {
        let is_loose = self.heap[thing].saved.get("top_level").flag_or(false) || self.is_noted(thing, PLACE);
        thing != self.body && !is_loose && self.heap.upward(thing).any(|above| above == self.body)
    }

    pub fn on_ground(&self, vector: Vec3) -> Vec2 {
        let across = if self.inputs.is_flat { vector.y } else { vector.z };
        let north = if self.inputs.is_godot { -1.0 } else { 1.0 };
        Vec2::new(vector.x, across * north)
    }

    /// Its parent, if it moves with the enemy.
    fn carrying_parent(&self, thing: ThingId) -> Option<ThingId> {
        let parent = self.heap[thing].parent?;
        if self.is_carried(thing) { Some(parent) } else { None }
    }

    pub fn saved_pose(&self, thing: Option<ThingId>) -> Option<Affine3A> {
        // One of Godot's plain nodes has no place, and its parent's will do.
        let is_spatial = |thing: &ThingId| !self.inputs.is_godot || self.is_a(*thing, "Spatial");
        let (file, _, object) = self.placing(self.heap.upward(thing?).find(is_spatial)?)?;
        Some(file.graph[object].pose)
    }

    /// Where its saved pose takes east.
    fn saved_turn(&self, thing: Option<ThingId>) -> Vec2 {
        let pose = self.saved_pose(thing).unwrap_or_default();
        let north = self.on_ground(pose.transform_vector3(if self.inputs.is_godot { Vec3::NEG_Z } else { Vec3::Z }));
        let east = self.on_ground(pose.transform_vector3(Vec3::X));
        east.try_normalize().or((-north.perp()).try_normalize()).unwrap_or(Vec2::X)
    }

    pub fn saved_way(&self, from: Option<ThingId>, to: ThingId) -> Vec2 {
        let ends = self.saved_pose(from).zip(self.saved_pose(Some(to)));
        ends.map_or(Vec2::ZERO, |(from, to)| self.on_ground((to.translation - from.translation).into()))
    }

    /// What a cell holds, as one vector.
    fn held(&mut self, thing: ThingId, key: &str, first: Value) -> Vector {
        let cell = (thing, key.into());
        if !self.pass.settled.contains_key(&cell) {
            self.settle(cell.clone(), first);
        }
        if self.pass.path.known.get(&cell).is_some_and(|held| matches!(held.0, Value::Either(..))) {
            self.pass.path.known.remove(&cell);
        }
        let value = self.stored(&cell).unwrap_or(Value::Null);
        value.cases().into_iter().rev().find_map(|case| self.ground_of(case)).unwrap_or_default()
    }

    fn offset(&mut self, thing: ThingId) -> Vector {
        let parent = self.heap[thing].parent;
        let saved = undone(self.saved_turn(parent)).rotate(self.saved_way(parent, thing));
        let saved = if saved.length() < LEAST_OFFSET * self.inputs.scale { Vec2::ZERO } else { saved };
        self.held(thing, OFFSET, Value::arrow(constant(saved), self.inputs.is_flat))
    }

    fn turn(&mut self, thing: ThingId) -> Vector {
        let saved = undone(self.saved_turn(self.heap[thing].parent)).rotate(self.saved_turn(Some(thing)));
        self.held(thing, TURN, Value::Rotation(constant(saved)))
    }

    pub fn position(&mut self, thing: ThingId) -> Vector {
        let thing = self.heap.owner(thing);
        let home = Vector::at(Formula::Place(Target::Home));
        if self.heap[thing].side == Side::Player {
            return Vector::at(PLAYER);
        }
        if self.is_carrier(thing) {
            return if self.pass.is_starting { home } else { Vector::of(Axis::Here) };
        }
        if let Some(parent) = self.carrying_parent(thing) {
            return self.carried_position(thing, parent);
        }
        if self.placing(thing).is_none() && !self.is_noted(thing, PLACE) {
            let name = self.heap[thing].name.to_string();
            self.guess(format!("Where {name} stands is not known, so it is taken to be at the enemy's home"));
            if !self.pass.strangers.contains(&name) {
                self.pass.strangers.push(name);
            }
        }
        if self.may_move_itself(thing) {
            self.guess(format!("{} is taken to stay where it is placed", self.heap[thing].name));
        }
        let first = home.plus(&constant(self.saved_way(Some(self.body), thing)));
        self.held(thing, PLACE, Value::arrow(first, self.inputs.is_flat))
    }

    /// Whether a script of its own, or of something above it, moves it. Those scripts are not played.
    fn may_move_itself(&mut self, thing: ThingId) -> bool {
        let holders: Vec<ThingId> =
            self.heap.upward(thing).filter(|above| self.heap[*above].parent.is_some()).collect();
        let mut scripted = vec![thing];
        for holder in holders {
            scripted.push(holder);
            scripted.extend(self.under(holder).into_iter().filter(|part| self.heap[*part].is_component));
        }
        scripted.retain(|part| self.heap[*part].side == Side::Outside);
        let classes = scripted.iter().flat_map(|part| self.heap[*part].lineage.iter());
        let mut methods =
            classes.filter(|class| !self.program.is_engine(**class)).flat_map(|class| &self.program[*class].methods);
        methods.any(|method| all_expressions_within(&method.body).into_iter().any(tables::moves_itself))
    }

    fn carried_position(&mut self, thing: ThingId, parent: ThingId) -> Vector {
        let origin = self.position(parent);
        let mut offset = self.offset(thing);
        if !offset.is_zero() {
            if self.heap.upward(parent).any(|above| self.is_noted(above, "is scaled in play")) {
                let name = &self.heap[thing].name;
                self.guess(format!("{name} is taken to stay on its side when the enemy is flipped or scaled"));
            }
            offset = offset.turned_by(&self.rotation(parent, self.inputs.is_flat));
        }
        origin.plus(&self.shared_vector(offset))
    }

    /// A way in a thing's own axes, in the world's. One that is saved may be tilted or scaled, as a ray's often is.
    pub fn reach(&mut self, thing: ThingId, local: &ScriptVector) -> Vector {
        let parts = self.coordinates(local).map(|part| part.constant());
        let mut ground = local.ground.clone();
        if let ([Some(x), Some(y), Some(z)], Some(pose)) = (parts, self.saved_pose(Some(thing))) {
            let way = self.on_ground(pose.transform_vector3(Vec3::new(x, y, z)));
            let unturned = undone(self.saved_turn(Some(thing))).rotate(way);
            ground = constant((unturned * 1e3).round() / 1e3);
        } else if let Some(pose) = self.saved_pose(Some(thing))
            && matches!(&ground.terms[..], [Term { axis: Axis::Unit(_) | Axis::East, .. }])
        {
            // A way to somewhere has mostly come through `to_local`, which undoes the scale.
            let scale = pose.transform_vector3(Vec3::X).length();
            ground = ground.times(&Formula::Number((scale * 1e3).round() / 1e3));
        }
        if ground.is_zero() { ground } else { ground.turned_by(&self.rotation(thing, self.inputs.is_flat)) }
    }

    /// The turn that takes the lab's facing to where the body takes east.
    fn turn_from_nose(&self) -> Vec2 {
        // A sprite of Unity's may be drawn looking up, and then its scripts take that for ahead.
        let is_drawn_looking_up =
            || !self.any_script_contains("transform.right") && self.any_script_contains("transform.up");
        let looks_east = self.inputs.is_flat && (self.inputs.is_godot || !is_drawn_looking_up());
        let usual = if looks_east { Vec2::X } else { Vec2::NEG_Y };
        if self.is_noted(self.body, LOOKS_LEFT) {
            -usual.perp()
        } else if self.is_noted(self.body, LOOKS_RIGHT) {
            usual.perp()
        } else {
            usual
        }
    }

    /// A sprite may be drawn looking any way. Ahead is the way that its script measures the player's angle from.
    pub fn note_nose(&mut self, one: &Vector, other: &Vector) {
        let (facing, way) = if one.as_facing().is_some() { (one, other) } else { (other, one) };
        let is_known = [LOOKS_LEFT, LOOKS_RIGHT].iter().any(|side| self.is_noted(self.body, side));
        if let Some((_, turn)) = facing.as_facing()
            && turn.y.abs() > 0.999
            && self.inputs.is_flat
            && leads_to_player(way)
            && !is_known
        {
            self.note(self.body, if turn.y > 0.0 { LOOKS_LEFT } else { LOOKS_RIGHT });
        }
    }

    fn facing_turn(&mut self) -> Vector {
        Vector::of(Axis::Facing(self.moment_of(Changing::Facing))).by_factor(self.turn_from_nose())
    }

    /// The lab's chasers face where they walk. With `may_be_fixed`, a body that nothing ever turns is taken as not
    /// turned.
    pub fn rotation(&mut self, thing: ThingId, may_be_fixed: bool) -> Vector {
        if self.heap[thing].side == Side::Player {
            let ahead = Vector::at(Formula::Call(Function::AheadOfPlayer, vec![ONE])).minus(&Vector::at(PLAYER));
            return ahead.unit().by_factor(self.turn_from_nose());
        }
        if let Some(parent) = self.carrying_parent(thing) {
            let above = self.rotation(parent, may_be_fixed);
            let turn = self.turn(thing);
            return if turn.constant().is_some() { above.turned_by(&turn) } else { turn.turned_by(&above) };
        }
        if !self.is_carrier(thing) {
            return self.held(thing, TURN, Value::Rotation(constant(self.saved_turn(Some(thing)))));
        }
        match self.pass.path.known.get(&(self.body, TURN.into())).map(|held| &held.0) {
            Some(Value::Rotation(turn)) => turn.clone(),
            _ if may_be_fixed && !self.is_ever_turned() && self.saved_turn(Some(self.body)).x > 0.9999 => {
                Vector::of(Axis::East)
            }
            _ => self.facing_turn(),
        }
    }

    pub fn is_ever_turned(&self) -> bool {
        self.is_noted(self.body, ROTATES) || self.is_noted(self.body, "turns by agent")
    }

    /// From here on the way that the enemy faces is asked for, and not worked out from the turn that it was given.
    pub fn forget_turn(&mut self) {
        self.pass.path.known.remove(&(self.body, TURN.into()));
    }

    fn place(&mut self, thing: ThingId, to: Vector, is_local: bool) {
        let to = if is_local && !self.is_carried(thing) { self.out_of_frame_of(thing, to) } else { to };
        if self.heap[thing].side == Side::Player {
            // Sending the player back to a checkpoint is a catch.
            let is_by_enemy = self.scopes.iter().any(|scope| scope.side == Side::Enemy);
            let is_nudge = to.anchor() == Some(&PLAYER) || to.terms.iter().any(|term| term.axis == Axis::To(PLAYER));
            if is_by_enemy && !self.pass.is_starting && !is_nudge {
                self.guess("Moving the player is taken for catching them".to_owned());
                self.act(Action::Catch, None);
            }
        } else if self.is_carrier(thing) {
            self.move_to(&to);
        } else if self.is_carried(thing) && is_local {
            self.offset(thing);
            self.store((thing, OFFSET.into()), Value::arrow(to, self.inputs.is_flat));
        } else {
            self.note(thing, PLACE);
            self.position(thing);
            self.store((thing, PLACE.into()), Value::arrow(Vector::at(to.point()), self.inputs.is_flat));
        }
    }

    fn rotate(&mut self, thing: ThingId, turn: &Vector, is_local: bool) {
        if self.heap[thing].side == Side::Player {
            return;
        }
        if self.is_carrier(thing) {
            return self.rotate_body(turn);
        }
        let local = match self.carrying_parent(thing) {
            Some(parent) if !is_local => turn.seen_from(&self.rotation(parent, self.inputs.is_flat)),
            _ => turn.clone(),
        };
        // Asking for it gives the cell its first value.
        self.rotation(thing, true);
        self.store((thing, TURN.into()), Value::Rotation(local));
    }

    fn rotate_body(&mut self, turn: &Vector) {
        self.note(self.body, ROTATES);
        let amount = negated(self.facing_turn().turn_to(turn));
        if amount == ZERO {
            return;
        }
        // `settle` keeps the turn if anything depends on where it faces, and else the order to face.
        let is_to_player =
            amount.reads() == [Changing::Facing] && amount.size() < 60 && amount.opened().parts().contains(&&PLAYER);
        let faces_player = is_to_player || turn.unit().by_factor(undone(self.turn_from_nose())).aim() == PLAYER;
        if faces_player && !self.inputs.approach.is_lean {
            self.act(Action::Face(Target::Here), Some(PLAYER));
        }
        self.act(Action::Turn, Some(amount));
        if turn.terms.iter().any(|term| matches!(term.axis, Axis::Facing(_) | Axis::Turned(..))) {
            self.forget_turn();
        } else {
            let held = Rc::new((Value::Rotation(turn.clone()), self.pass.origin.clone()));
            self.pass.path.known.insert((self.body, TURN.into()), held);
        }
    }
}
