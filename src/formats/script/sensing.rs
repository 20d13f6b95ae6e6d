//! What a script asks of its surroundings: rays, areas and its agent.

use super::builtins::{ENDLESS, WALL};
use super::calls::{self, Meaning};
use super::draft::Role;
use super::formula::{self, Formula, HERE, PLAYER};
use super::reader::{Reader, SAME_PATH};
use super::scene::{BODY, Held, Reach};
use super::syntax::{Expression, all_expressions};
use super::value::{Origin, Thing, Value, Vector, distance, is_mask, mentions};
use crate::rules::Sense;
use crate::rules::Setting;
use crate::rules::function::Function;
use crate::support::words::loosely;

/// Whether a ball round the enemy reaches the player's surface.
pub fn touches(radius: Formula) -> Formula {
    formula::compare(Formula::Sense(Sense::Gap), "<=", radius).unwrap_or(Formula::Truth(false))
}

pub fn off_key(area: &str) -> String {
    format!("off {}", loosely(area))
}

fn found_player(test: Formula) -> Value {
    Value::Found(test, Box::new(Value::Thing(Thing::Player)))
}

impl<'a> Reader<'a> {
    pub fn sensed(&mut self, meaning: Meaning, arguments: &[Value], written: &'a [Expression]) -> Option<Value> {
        use Meaning as Is;
        use Value::Thing as Object;
        let is_for_walls = written
            .last()
            .is_some_and(|mask| mentions(&mask.words(), calls::WALLS) && !mentions(&mask.words(), calls::PLAYER));
        Some(match (meaning, arguments) {
            (Is::Touches | Is::Overlap, [Value::Point(HERE), Value::Number(radius), ..]) if !is_for_walls => {
                let mask = written.iter().skip(2).map(Expression::words).find(|own| is_mask(own));
                if let Some(mask) = mask.filter(|own| !mentions(own, calls::PLAYER) && !mentions(own, "target")) {
                    self.guess(format!("{mask} is taken to hold the player"));
                }
                if meaning == Is::Touches {
                    Value::Truth(touches(radius.clone()))
                } else {
                    found_player(touches(radius.clone()))
                }
            }
            (Is::Overlapping, [Object(Thing::Node(area)), ..]) => found_player(self.is_in_area(area)),
            (Is::Line, [Value::Point(from), Value::Point(to), ..]) => {
                self.ray(&Vector::Between(from.clone(), to.clone(), None), None, written, is_for_walls)?
            }
            (Is::Ray, [Value::Point(_), Value::Vector(along), others @ ..])
            | (Is::ThickRay, [Value::Point(_), _, Value::Vector(along), others @ ..]) => {
                if meaning == Is::ThickRay {
                    self.guess("This cast is taken for a thin ray".to_owned());
                }
                let is_reach = |own: &&Value| match own {
                    Value::Unknown(text) | Value::Thing(Thing::Other(text)) => {
                        mentions(text, "range dist radius length") && !is_mask(text)
                    }
                    _ => matches!(own, Value::Number(_) | Value::Either(..)),
                };
                let reach = others.iter().find(is_reach).map(|own| self.number_of(own));
                self.ray(along, reach.or(Some(Formula::Number(ENDLESS))), written, is_for_walls)?
            }
            (Is::Query, [_, Value::Vector(along)]) => {
                self.ray(along, along.length().filter(|_| matches!(along, Vector::Between(.., Some(_)))), &[], false)?
            }
            (Is::IsColliding | Is::Collider, [Object(Thing::Node(ray))]) => {
                let aimed = self.known.get(&format!("ray {ray}")).cloned();
                let (Value::Vector(along), origin) = aimed.or_else(|| self.ray_ahead(ray))? else { return None };
                self.origin.add(&origin);
                let found = self.ray(
                    &along,
                    along.length().filter(|_| !matches!(along, Vector::Between(.., None))),
                    &[],
                    false,
                )?;
                if meaning == Is::Collider {
                    self.builtin(meaning, &[found], &[])
                } else {
                    Value::Truth(self.truth_of(&found))
                }
            }
            (Is::OnFloor, _) => {
                self.is_side_on |= self.inputs.is_flat;
                Value::truth(true)
            }
            (Is::OnWall, _) => Value::Truth(self.touches_wall()),
            (Is::OnMesh, _) => Value::truth(true),
            (Is::Sample, [point @ Value::Point(_), ..]) => {
                self.fill(written, point.clone());
                Value::truth(true)
            }
            (Is::Remaining, [Object(Thing::Agent)]) if let Some(target) = self.fresh_target() => {
                Value::Number(distance(&HERE, &target))
            }
            (Is::Remaining, [Object(Thing::Agent)]) => Value::Number(Formula::Sense(Sense::Remaining)),
            (Is::HasPath, [Object(Thing::Agent)]) => Value::Truth(formula::not(self.has_arrived())),
            (Is::Pending, [Object(Thing::Agent)]) => Value::Truth(Formula::Sense(Sense::PathPending)),
            (Is::Reachable, [Object(Thing::Agent)]) => Value::Truth(formula::not(Formula::Sense(Sense::PathPartial))),
            (Is::Finished, [Object(Thing::Agent)]) => Value::Truth(self.has_arrived()),
            (Is::Corner, [Object(Thing::Agent)]) => Object(Thing::Corner),
            _ => return None,
        })
    }

    pub fn touches_wall(&self) -> Formula {
        Formula::Call(Function::WallAhead, vec![Formula::Number(0.35 * self.inputs.scale)])
    }

    pub fn has_arrived(&mut self) -> Formula {
        let within = Box::new(self.agent_setting(Setting::StoppingDistance));
        if let Some(target) = self.fresh_target() {
            return Formula::Binary(Box::new(Formula::Call(Function::PathLength, vec![target])), "<=", within);
        }
        formula::and(
            formula::not(Formula::Sense(Sense::PathPending)),
            Formula::Binary(Box::new(Formula::Sense(Sense::Remaining)), "<=", within),
        )
    }

    /// Godot's agent answers at once for a target set in this tick, where Unity's and the lab's still speak of the old one.
    fn fresh_target(&mut self) -> Option<Formula> {
        (self.inputs.is_godot && !self.known.contains_key(SAME_PATH)).then(|| Formula::Name(self.agent_target()))
    }

    /// A ray node that the scene points straight ahead, and the script never aims.
    fn ray_ahead(&self, ray: &str) -> Option<(Value, Origin)> {
        let reach = self.inputs.scene.nodes.get(ray)?.values.get("reach_ahead")?.number()?;
        let is_aimed = self.facts.aimed_rays.contains(ray);
        (!is_aimed).then(|| (Value::Vector(Vector::Forward(Formula::Number(reach))), Origin::default()))
    }

    /// Gives the `out` argument its value.
    fn fill(&mut self, written: &'a [Expression], value: Value) -> bool {
        let out = written.iter().find_map(|own| if let Expression::Out(name) = own { Some(name) } else { None });
        let origin = self.origin.clone();
        out.map(|name| self.scope().locals.insert(name.clone(), (value, origin))).is_some()
    }

    /// What a ray hits first. With no `reach` it goes as far as its vector does.
    fn ray(
        &mut self,
        along: &Vector,
        reach: Option<Formula>,
        written: &'a [Expression],
        is_for_walls: bool,
    ) -> Option<Value> {
        let found = self.cast(along, reach, written, is_for_walls)?;
        let (script, mask) = (self.scope().script, written.last().map(Expression::words).unwrap_or_default());
        let saved = self.inputs.scene.field(&self.inputs.classes[script].name, &mask);
        let is_set_in_code = self.facts.variables.contains_key(&format!("{script}.{mask}"))
            || self.settled.get(&format!("{script}.{mask}")).is_some_and(|(_, origin)| !origin.lines.is_empty());
        match (found, saved.map(|saved| &saved.value)) {
            (Value::Found(hits, first), Some(Held::Mask(false))) if !is_set_in_code => {
                let doc = format!("It is off, since {mask} is saved as Nothing, and so its ray hits nothing");
                let has_layers = self.switch_for_mask(&format!("{mask}_has_layers"), doc);
                Some(Value::Found(formula::and(has_layers, hits), first))
            }
            (found, _) => Some(found),
        }
    }

    /// The same, whatever its mask is saved as.
    fn cast(
        &mut self,
        along: &Vector,
        reach: Option<Formula>,
        written: &'a [Expression],
        is_for_walls: bool,
    ) -> Option<Value> {
        let (clear, wall) = (Formula::Sense(Sense::LineOfSight), Value::Thing(Thing::Other(WALL.to_owned())));
        self.origin.may_vary = true;
        let is_to_player = matches!(along, Vector::Between(from, to, _) if [from, to].contains(&&PLAYER) && [from, to].contains(&&HERE));
        let reach = reach
            .filter(|reach| *reach != distance(&HERE, &PLAYER) && *reach != Formula::Number(ENDLESS) || !is_to_player);
        let hits_player = match (along, reach) {
            (Vector::Up, _) => return Some(Value::truth(true)),
            (Vector::Forward(_), Some(reach)) if is_for_walls => {
                return Some(Value::Found(Formula::Call(Function::WallAhead, vec![reach]), Box::new(wall)));
            }
            (Vector::Forward(_), Some(reach)) => {
                let ahead =
                    Formula::Call(Function::InBox, vec![Formula::Number(0.0), reach.clone(), Formula::Number(0.0)]);
                let (meets_player, mask) =
                    (formula::and(ahead, clear), written.last().map(Expression::words).unwrap_or_default());
                if is_mask(&mask) && mentions(&mask, calls::PLAYER) {
                    self.fill(written, Value::Thing(Thing::Player));
                    return Some(found_player(meets_player));
                }
                let first = Box::new(Value::either(meets_player.clone(), Value::Thing(Thing::Player), wall));
                self.fill(written, Value::Found(Formula::Truth(true), first.clone()));
                return Some(Value::Found(
                    formula::or(meets_player, Formula::Call(Function::WallAhead, vec![reach])),
                    first,
                ));
            }
            (_, reach) if is_to_player => reach.map_or(Formula::Truth(true), touches),
            _ => return None,
        };
        let blocked = formula::not(clear.clone());
        let first = Box::new(Value::either(clear, Value::Thing(Thing::Player), wall.clone()));
        let any = Value::Found(formula::or(blocked.clone(), hits_player.clone()), first.clone());
        let mask = written.last().map(Expression::words).unwrap_or_default();
        // A script that never asks what was hit must mean walls, or it would always hit the player.
        let mut all =
            self.inputs.classes.iter().flat_map(|class| &class.methods).flat_map(|own| all_expressions(&own.body));
        let asks = match self.inputs.is_godot {
            true => all.any(
                |own| matches!(own, Expression::Member(_, name) | Expression::Text(name) if name.contains("collider")),
            ),
            false => written.iter().any(|own| matches!(own, Expression::Out(_))) || self.inputs.is_flat,
        };
        self.fill(written, if is_for_walls { wall.clone() } else { Value::Found(Formula::Truth(true), first) });
        Some(match () {
            () if is_for_walls => Value::Found(blocked, Box::new(wall)),
            () if written.len() > 3
                && is_mask(&mask)
                && (mentions(&mask, calls::PLAYER) || mentions(&mask, calls::QUARRY)) =>
            {
                self.guess(format!("{mask} is taken to hold the player and the walls"));
                any
            }
            () if asks => any,
            () => {
                self.guess("This ray is taken to hit only walls".to_owned());
                Value::Found(blocked, Box::new(wall))
            }
        })
    }

    /// Whether the player is in a trigger or an area that the script has not switched off.
    pub fn is_in_area(&mut self, area: &str) -> Formula {
        let is_off = self.draft.names.iter().position(|own| own.key == off_key(area));
        let is_on = is_off.map_or(Formula::Truth(true), |flag| formula::not(Formula::Name(flag)));
        let is_inside = formula::and(is_on, touches(self.radius_of(area)));
        if !self.inputs.scene.nodes.get(area).is_some_and(|node| node.misses_player) {
            return is_inside;
        }
        let doc = format!("It is off, since {area} does not collide with the player's layer");
        formula::and(self.switch_for_mask(&format!("{area}_finds_player"), doc), is_inside)
    }

    /// Of a trigger or an area, by its node's name.
    pub fn radius_of(&mut self, area: &str) -> Formula {
        let wanted = format!("{area}_radius");
        let what = if self.inputs.is_godot { area.to_owned() } else { format!("its {area}") };
        match self.inputs.scene.nodes.get(area).and_then(|node| node.reach.as_ref()) {
            // Bodies are held apart, so a touch has to count a little early.
            reach if area == BODY => {
                let radius = reach.and_then(|reach| reach.radius.number()).unwrap_or(0.5);
                Formula::Name(self.slider(&wanted, "touch_range", None, radius + 0.1))
            }
            Some(Reach { radius, is_round }) => {
                if !is_round {
                    self.guess(format!("The shape of {what} is taken for a ring round the enemy, of the same width"));
                }
                Formula::Name(self.slider(&wanted, &wanted, Some(radius), 0.0))
            }
            None => {
                let usual = if mentions(area, calls::HURTS) { 1.0 } else { 5.0 } * self.inputs.scale;
                self.guess(format!("The size of {what} was not found, so it is a ring with a slider"));
                self.ask(&wanted, Role::Parameter(usual), format!("How far does {what} reach?"))
            }
        }
    }

    /// The agent's speed, acceleration, turn rate or stopping distance.
    pub fn agent_setting(&mut self, setting: Setting) -> Formula {
        let (name, key, usual) = match setting {
            Setting::Speed => ("speed", "Speed", 3.5),
            Setting::Acceleration => ("acceleration", "Acceleration", 8.0),
            Setting::TurnRate => ("angularSpeed", "AngularSpeed", 120.0),
            _ => ("stoppingDistance", "StoppingDistance", 0.0),
        };
        if let Some(set) = self.draft.setting(setting) {
            return set.clone();
        }
        let (key, usual) = match (self.inputs.is_godot, setting, self.inputs.is_flat) {
            (false, ..) => (key, usual),
            (true, Setting::Speed, is_flat) => ("max_speed", if is_flat { 100.0 } else { 10.0 }),
            (true, _, is_flat) => ("target_desired_distance", if is_flat { 10.0 } else { 1.0 }),
        };
        let declared = self.slider(&format!("agent {name}"), name, self.inputs.scene.agent.get(key), usual);
        self.draft.names[declared].engine_name = (!self.inputs.is_godot).then(|| name.to_owned());
        Formula::Name(declared)
    }
}
