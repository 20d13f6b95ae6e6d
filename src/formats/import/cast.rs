//! Places a level's player, chasers, routes and goals, and whatever is missing so that it runs at once.

use super::json::number;
use super::judge::Rooms;
use super::level::{Level, Object, Purpose};
use super::names;
use crate::rules::bundled;
use crate::support::error::Result;
use crate::support::limits;
use crate::support::words::{loosely, unused_name};
use crate::world::stage::{Chaser, ChaserId, Goal, Knob, PlayerRules, Role, Stage};
use glam::Vec2;
use std::collections::{BTreeMap, BTreeSet};

const NAMED_PRESETS: [&str; 11] =
    ["anticipater", "wander", "sentry", "roamer", "turret", "normal", "soldier", "brute", "archer", "pacer", "guard"];

/// Some levels paint their actors as tiles. Each becomes an object.
pub fn add_painted_actors(level: &mut Level) {
    let of_kinds: Vec<bool> = level.kinds.iter().map(|kind| names::role_of_tiles(&kind.class).is_some()).collect();
    for layer in level.layers.iter().filter(|own| !matches!(own.purpose, Purpose::Art | Purpose::Tone(_))) {
        let own_name = layer.name.rsplit('/').next().unwrap_or_default();
        let of_layer = [&layer.class, own_name].into_iter().find(|own| names::role_of_tiles(own).is_some());
        for tile in
            layer.tiles.iter().filter(|tile| of_layer.is_some() || of_kinds[tile.kind as usize]).take(limits::CHASERS)
        {
            let kind = &level.kinds[tile.kind as usize];
            level.objects.push(Object {
                class: of_layer.filter(|_| !of_kinds[tile.kind as usize]).unwrap_or(&kind.class).to_owned(),
                layer: layer.name.clone(),
                properties: kind.properties.clone(),
                centre: layer.corner_of(*tile) + layer.step / 2.0,
                ..Object::default()
            });
        }
    }
}

/// What the user chooses an object's role by.
pub fn class_of(object: &Object) -> &str {
    Some(object.label()).filter(|own| !own.is_empty()).unwrap_or(&object.layer)
}

/// The objects that make up the route which an object refers to, in order.
fn referred(level: &Level, from: &Object) -> Vec<usize> {
    let targets = |object: &Object| -> Vec<usize> {
        let by_id = object.references.iter().filter_map(|(name, id)| {
            let is_route = |own: &Object| {
                names::is_route(name)
                    || names::says(name, "next")
                    || own.is_line()
                    || names::role_of(own) == Some(Role::Route)
            };
            level.objects.iter().position(|own| own.id == *id && is_route(own))
        });
        let by_name = object.properties.iter().filter(|own| names::is_route(&own.0)).filter_map(|(_, value)| {
            let is_meant = |own: &Object| {
                value.as_str() == Some(&own.name) || number(value).is_some_and(|id| id.to_string() == own.id)
            };
            level.objects.iter().position(|own| !own.points.is_empty() && *value != "" && is_meant(own))
        });
        by_id.chain(by_name).collect()
    };
    // Waypoints may each name the next.
    let mut chain = targets(from);
    while let Some(next) = chain
        .last()
        .and_then(|last| targets(&level.objects[*last]).into_iter().find(|own| !chain.contains(own)))
        .filter(|_| chain.len() < 200)
    {
        chain.push(next);
    }
    chain
}

pub fn roles(level: &Level, chosen: &BTreeMap<String, Role>) -> Vec<Option<Role>> {
    let role = |object: &Object| chosen.get(class_of(object)).copied().or_else(|| names::role_of(object));
    let mut roles: Vec<Option<Role>> =
        level.objects.iter().map(role).map(|own| own.filter(|own| *own != Role::Nothing)).collect();
    // A line on the enemies' layer is a route if they are placed apart from it, and else an enemy that walks it.
    let is_chaser = |own: &(&Object, &Option<Role>)| *own.1 == Some(Role::Chaser) && !own.0.is_line();
    let peopled: BTreeSet<&str> =
        level.objects.iter().zip(&roles).filter(is_chaser).map(|own| own.0.layer.as_str()).collect();
    for (object, role) in
        level.objects.iter().zip(&mut roles).filter(|own| own.0.is_line() && *own.1 == Some(Role::Chaser))
    {
        if peopled.contains(object.layer.as_str())
            && names::role(object.label()).is_none()
            && !chosen.contains_key(class_of(object))
        {
            *role = Some(Role::Route);
        }
    }
    for chaser in
        (0..roles.len()).filter(|own| roles[*own] == Some(Role::Chaser)).take(limits::CHASERS).collect::<Vec<_>>()
    {
        referred(level, &level.objects[chaser]).into_iter().for_each(|own| _ = roles[own].get_or_insert(Role::Route));
    }
    roles
}

#[derive(Clone, Debug, Default)]
pub struct Placed {
    pub has_own_player: bool,
    pub has_own_chasers: bool,
    /// What the objects' properties set, by each knob's name.
    pub values: BTreeMap<String, f32>,
    pub notes: Vec<String>,
    /// The class of each object that was not placed, and could be no wall.
    pub spare: Vec<String>,
}

pub fn place(
    stage: &mut Stage,
    rooms: &Rooms<'_>,
    level: &Level,
    roles: &[Option<Role>],
    chosen: &BTreeMap<String, Role>,
) -> Result<Placed> {
    let (grid, tile, mut placed) = (stage.grid.clone(), stage.tile_size(), Placed::default());
    let point = |at: Vec2| (at - level.corner.as_vec2()) * Vec2::new(tile, -tile);
    let route_of = |objects: &[usize]| {
        let points = objects
            .iter()
            .map(|own| &level.objects[*own])
            .flat_map(|own| if own.points.is_empty() { std::slice::from_ref(&own.centre) } else { &own.points });
        let mut route: Vec<Vec2> =
            points.map(|at| point(*at)).filter(|at| grid.contains(*at)).take(limits::POINTS).collect();
        route.truncate(route.len() - usize::from(route.len() > 2 && route.first() == route.last()));
        route
    };
    let with_role = |role: Role| {
        (0..roles.len())
            .filter(move |own| roles[*own] == Some(role))
            .map(|own| (own, &level.objects[own]))
            .filter(|own| grid.contains(point(own.1.centre)))
    };
    let mut used = BTreeSet::new();

    let player = with_role(Role::Player)
        .min_by_key(|(_, own)| (!chosen.contains_key(class_of(own)), !names::is_player_by_name(own)));
    if let Some((position, object)) = player {
        stage.player.at = point(object.centre);
        placed.take_properties(stage, object, (0..PlayerRules::parameters().len()).map(Knob::Player).collect());
        used.insert(position);
    }
    for (position, object) in with_role(Role::Chaser).take(limits::CHASERS) {
        let (referred, at) = (referred(level, object), point(object.centre));
        let route = match () {
            () if !referred.is_empty() => route_of(&referred),
            () if !object.points.is_empty() => route_of(&[position]),
            () => Vec::new(),
        };
        let chaser = add_chaser(stage, object, at, route)?;
        placed.take_properties(stage, object, stage.knobs_of(chaser).collect());
        used.extend(referred.into_iter().chain([position]));
    }
    stage.popups = with_role(Role::Popup).take(limits::POINTS).map(|own| point(own.1.centre)).collect();
    let goal = |(_, own): (usize, &Object)| Goal { at: point(own.centre), size: (own.size * tile).max(Vec2::ONE) };
    stage.goals = with_role(Role::Goal).take(limits::POINTS).map(goal).collect();

    // A line is a route by itself. Points of one name are one together, in the order of their numbers.
    let mut loose: BTreeMap<(Option<usize>, &str, &str), Vec<usize>> = BTreeMap::new();
    for (position, object) in with_role(Role::Route).filter(|own| !used.contains(&own.0)) {
        loose
            .entry(((!object.points.is_empty()).then_some(position), &object.layer, object.label()))
            .or_default()
            .push(position);
    }
    let number_of = |own: &usize| {
        level.objects[*own]
            .name
            .rsplit(|letter: char| !letter.is_ascii_digit())
            .next()
            .and_then(|own| own.parse::<u32>().ok())
    };
    loose.values_mut().for_each(|own| own.sort_by_key(number_of));
    let routes = loose.values().map(|own| route_of(own)).collect();
    used.extend([Role::Popup, Role::Goal, Role::Route].into_iter().flat_map(with_role).map(|own| own.0));

    (placed.has_own_player, placed.has_own_chasers) = (player.is_some(), !stage.chasers.is_empty());
    placed.fill_in(stage, rooms, routes)?;
    let is_spare =
        |own: &usize| !used.contains(own) && (roles[*own].is_some() || level.objects[*own].outline.points.is_empty());
    let spare = (0..roles.len()).filter(is_spare).map(|own| class_of(&level.objects[own]));
    placed.spare = spare.map(str::to_owned).collect();
    Ok(placed)
}

fn add_chaser(stage: &mut Stage, object: &Object, at: Vec2, route: Vec<Vec2>) -> Result<ChaserId> {
    let by_property = object
        .properties
        .iter()
        .filter(|own| loosely(&own.0) == "preset")
        .find_map(|own| own.1.as_str().filter(|own| bundled::get(own).is_some()));
    let named = by_property
        .or(NAMED_PRESETS.into_iter().find(|preset| names::says(&format!("{} {}", object.class, object.name), preset)));
    let preset = named.map_or_else(|| stage.hold_starter_preset(), Ok)?;
    stage.hold_preset(preset)?;
    let label = [&object.name, &object.class]
        .into_iter()
        .map(|own| own.trim())
        .find(|own| !own.is_empty())
        .unwrap_or("unnamed");
    let name = unused_name(label, |name| {
        ["player", "round"].contains(&name.to_lowercase().as_str())
            || stage.chasers.iter().any(|chaser| chaser.name == name)
    });
    Ok(stage.chasers.push(Chaser { route, ..Chaser::new(&name, preset, at) }))
}

impl Placed {
    fn take_properties(&mut self, stage: &mut Stage, object: &Object, knobs: Vec<Knob>) {
        for knob in knobs {
            let Some(parameter) = stage.parameter(&knob).cloned() else { continue };
            let is_named = |name: &str| {
                [parameter.name.as_str(), parameter.engine_key()].iter().any(|own| loosely(own) == loosely(name))
            };
            let Some((property, value)) = object.properties.iter().find(|own| is_named(&own.0)) else { continue };
            let flag = || value.as_bool().or_else(|| value.as_str()?.parse().ok()).map(f64::from);
            let Some(value) = number(value).or_else(flag).map(|own| own as f32) else { continue };
            let name = stage.knob_name(&knob);
            // A speed of 80 is in pixels, and nothing says how the game turns those into time.
            if value > 4.0 * parameter.range.1 || stage.set(&knob, value).is_err() {
                self.notes.push(format!(
                    "{} has {property} = {value}, which is far outside its slider and was not set.",
                    class_of(object)
                ));
            } else {
                self.values.insert(name, value);
            }
        }
    }

    /// Gives each route that nobody refers to to the nearest chaser that has none.
    fn fill_in(&mut self, stage: &mut Stage, rooms: &Rooms<'_>, mut routes: Vec<Vec<Vec2>>) -> Result<()> {
        let own =
            self.has_own_player.then_some(stage.player.at).into_iter().chain(stage.chasers.iter().map(|own| own.at));
        let [first, rest @ ..] = rooms.places(&own.collect::<Vec<_>>(), stage.tile_size(), [0.0, 0.4, 0.7, 1.0]);
        let furthest = |from: &[Vec2]| {
            let room = |place: &Vec2| from.iter().map(|own| own.distance(*place)).fold(f32::MAX, f32::min);
            rest.into_iter()
                .chain((!self.has_own_player).then_some(first))
                .max_by(|a, b| room(a).total_cmp(&room(b)))
                .unwrap_or(first)
        };
        if !self.has_own_player {
            stage.player.at = furthest(&stage.chasers.iter().map(|own| own.at).collect::<Vec<_>>());
            self.notes.push("The level has no object named player, so one was placed.".to_owned());
        }
        routes.retain(|route| !route.is_empty());
        if !self.has_own_chasers {
            self.notes.push("The level has no object named enemy, so a guard was placed.".to_owned());
            let (route, at) =
                (if routes.is_empty() { rest.to_vec() } else { routes.remove(0) }, furthest(&[stage.player.at]));
            let preset = stage.hold_starter_preset()?;
            stage.chasers.push(Chaser { route, ..Chaser::new("guard", preset, at) });
        }
        for route in routes.into_iter().take(limits::CHASERS) {
            let apart = |chaser: &Chaser| route.iter().map(|point| point.distance(chaser.at)).fold(f32::MAX, f32::min);
            match stage
                .chasers
                .iter_mut()
                .filter(|chaser| chaser.route.is_empty())
                .min_by(|a, b| apart(a).total_cmp(&apart(b)))
            {
                Some(nearest) => nearest.route = route,
                None => self.notes.push("A route was left out, since every chaser already has one.".to_owned()),
            }
        }
        self.notes.dedup();
        Ok(())
    }
}
