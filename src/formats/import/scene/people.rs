//! A scene's cast, placed or spawned, and how it goes onto the stage.

use super::plan::Stand;
use crate::formats::game::{self, Actor, Body, Cast, Game, Readings, Spawns};
use crate::formats::import::cast::chaser_name;
use crate::formats::script;
use crate::formats::script::Imported;
use crate::project::{Graph, ObjectId};
use crate::rules::Preset;
use crate::support::error::Result;
use crate::support::words::{listed, unused_name};
use crate::support::{limits, math};
use crate::world::stage::{Chaser, Knob, Stage};
use glam::{Affine3A, Vec2, Vec3};
use std::collections::BTreeSet;
use std::sync::Arc;

/// A spawner with more places than this would fill the level, as it never does at once in the game.
const MOST_SPAWNED: usize = 8;

/// One of the cast, in the stage's axes and in metres.
#[derive(Clone)]
pub struct Person {
    pub name: String,
    /// The scene, or the prefab that a spawner makes it from.
    pub graph: Arc<Graph>,
    pub id: ObjectId,
    pub body: Body,
    /// `None` where only the running game knows.
    pub at: Option<Vec3>,
    pub heading: f32,
    pub route: Vec<Vec3>,
    /// The fields that its spawner fills in.
    pub given: Vec<String>,
}

#[derive(Default)]
pub struct People {
    pub player: Option<Person>,
    /// Where the player begins, even if no player was found.
    pub start: Option<Vec3>,
    pub enemies: Vec<Person>,
    pub doubts: Vec<String>,
    pub notes: Vec<String>,
}

pub struct Search<'a> {
    pub game: &'a Game,
    pub graph: &'a Arc<Graph>,
    pub cast: &'a Cast,
    pub is_flat: bool,
    pub to_stage: Affine3A,
}

impl Person {
    /// With a guess for what its spawner fills in and its rules rest on.
    pub fn preset(&self, imported: &Imported) -> Preset {
        let mut preset = imported.followed();
        let fields: BTreeSet<String> = self.given.iter().filter(|field| imported.rests_on(field)).cloned().collect();
        if let Some(source) = preset.source.as_mut().filter(|_| !fields.is_empty()) {
            let fields = listed(fields.into_iter().collect());
            source.guesses.push(format!("its spawner: This sets {fields}, and the lab has what was saved instead"));
        }
        preset
    }

    pub fn stand(&self) -> Option<Stand> {
        let at = self.at?;
        Some(Stand {
            at,
            feet: at.z + self.body.feet,
            height: self.body.height,
            keeps_to_mesh: self.body.keeps_to_mesh,
        })
    }
}

impl Search<'_> {
    /// `at` is in the engine's axes.
    fn person(&self, graph: &Arc<Graph>, actor: &Actor, at: Option<Vec3>) -> Person {
        let facing =
            self.to_stage.transform_vector3(game::facing(self.game, graph, actor.body, self.is_flat)).truncate();
        let is_in_scene = Arc::ptr_eq(graph, self.graph);
        let route = if is_in_scene { game::route_of(self.game, graph, actor.body) } else { Vec::new() };
        let on_stage = |at: Vec3| Some(self.to_stage.transform_point3(at)).filter(|at| at.is_finite());
        // A body that was never given a name goes by its holder's.
        let is_nameless = graph[actor.body].name == graph[actor.body].kind();
        let named = game::holder_of(self.game, graph, actor.body).filter(|_| is_nameless).unwrap_or(actor.body);
        Person {
            name: graph[named].name.trim().to_owned(),
            graph: graph.clone(),
            id: actor.body,
            body: Body::of(self.game, graph, actor.body),
            at: at.and_then(on_stage),
            heading: if facing.is_finite() { (math::heading_of(facing) * 100.0).round() / 100.0 % 360.0 } else { 0.0 },
            route: route.into_iter().filter_map(on_stage).collect(),
            given: Vec::new(),
        }
    }

    pub fn people(&self) -> People {
        let mut people = People::default();
        let spawns = Spawns::of(self.game, self.graph, self.cast);
        self.add_player(&spawns, &mut people);
        self.add_placed_enemies(&mut people);
        self.add_spawned_enemies(&spawns, &mut people);
        people.doubts.extend(self.doubt_on_builders(&spawns));
        people
    }

    fn add_placed_enemies(&self, people: &mut People) {
        let mut switched_off = Vec::new();
        for enemy in &self.cast.enemies {
            let body = &self.graph[enemy.body];
            if !body.is_on {
                switched_off.push(body.name.to_string());
            } else if people.enemies.len() < limits::CHASERS {
                people.enemies.push(self.person(self.graph, enemy, Some(body.position())));
            }
        }
        let most = limits::CHASERS;
        if self.cast.enemies.len() - switched_off.len() > most {
            people.doubts.push(format!("It has more enemies than the limit of {most}, and the rest are left out."));
        }
        if !switched_off.is_empty() {
            people.notes.push(format!("Switched off, and so left out: {}.", listed(switched_off)));
        }
    }

    fn add_spawned_enemies(&self, spawns: &Spawns, people: &mut People) {
        let has_placed_enemies = self.cast.enemies.iter().any(|enemy| self.graph[enemy.body].is_on);
        for (position, spawn) in spawns.enemies.iter().enumerate() {
            let spawner = &self.graph[spawn.spawner].name;
            let name = &spawn.graph[spawn.actor.body].name;
            if !spawn.is_in_start_up && has_placed_enemies {
                let doubt = format!("{spawner} may make more of {name} as the game goes on. Those are left out.");
                people.doubts.push(doubt);
                continue;
            }
            let mut places: Vec<Option<Vec3>> = share_of_places(spawns, position).map(Some).collect();
            if spawn.places.is_empty() {
                places.push(None);
                people.doubts.push(format!(
                    "{spawner} makes {name} at places that only the running game knows, so one was placed."
                ));
            } else {
                let start = match places.len() {
                    1 => "One starts where it does so".to_owned(),
                    count => format!("One starts at each of {count} places"),
                };
                let remarks = if spawn.is_in_start_up { &mut people.notes } else { &mut people.doubts };
                remarks.push(format!("{spawner} makes {name} while the game runs. {start}."));
            }
            for at in places.into_iter().take(limits::CHASERS - people.enemies.len()) {
                let own_fields = spawns.given.iter().filter(|(prefab, _)| *prefab == spawn.graph.file);
                let given = own_fields.map(|(_, field)| field.clone()).collect();
                people.enemies.push(Person { given, ..self.person(&spawn.graph, &spawn.actor, at) });
            }
        }
    }

    fn doubt_on_builders(&self, spawns: &Spawns) -> Option<String> {
        let mut builders: Vec<String> =
            spawns.builders.iter().map(|id| game::label(&self.graph[*id].name).to_owned()).collect();
        if builders.is_empty() {
            return None;
        }
        builders.sort();
        builders.dedup();
        let cure = if self.game.is_godot() { "the Chaselab add-on" } else { "Chaselab's stage exporter" };
        Some(format!(
            "{} may build walls or floor while the game runs, and those are not in the scene's file. \
             If so, write the level with {cure}.",
            listed(builders)
        ))
    }

    fn add_player(&self, spawns: &Spawns, people: &mut People) {
        let graph = self.graph;
        let start = spawns.start.map(|(at, _)| at);
        if let Some(player) = &self.cast.player {
            people.player = Some(self.person(graph, player, start.or(Some(graph[player.body].position()))));
            people.notes.push(format!("{} is taken for the player, since {}.", graph[player.body].name, player.why));
        } else {
            let spawned = spawns.player.as_ref().map(|spawn| (spawn.graph.clone(), spawn.actor.clone()));
            let player = spawned.or_else(|| game::player_of_project(self.game));
            people.player = player.map(|(prefab, actor)| self.person(&prefab, &actor, start));
        }
        people.start =
            start.map(|at| self.to_stage.transform_point3(at)).or(people.player.as_ref().and_then(|player| player.at));
        match spawns.start {
            Some((_, marker)) => people.notes.push(format!("The player starts where {} says.", graph[marker].name)),
            None if people.start.is_none() => {
                people.doubts.push("Nothing in the scene says where the player starts, so one was placed.".to_owned());
            }
            None => {}
        }
    }

    /// Each enemy's own rules, or why they could not be read.
    pub fn rules(&self, enemies: &[Person], scale: Option<f32>) -> Vec<Result<Arc<script::Imported>>> {
        let mut readings = Readings::default();
        let alone = Cast::default();
        let read = |enemy: &Person| {
            let cast = if Arc::ptr_eq(&enemy.graph, self.graph) { self.cast } else { &alone };
            readings.read(self.game, &enemy.graph, enemy.id, cast, scale)
        };
        enemies.iter().map(read).collect()
    }
}

/// The places at which one of the spawned enemies starts. Kinds that share their places take turns at them, and each
/// gets one even if there are too few.
fn share_of_places(spawns: &Spawns, position: usize) -> impl Iterator<Item = Vec3> {
    let spawn = &spawns.enemies[position];
    let shares_places = |other: &usize| {
        let other = &spawns.enemies[*other];
        other.spawner == spawn.spawner && other.places == spawn.places
    };
    let kinds: Vec<usize> = (0..spawns.enemies.len()).filter(shares_places).collect();
    let turn = kinds.iter().position(|kind| *kind == position).unwrap_or(0) % spawn.places.len().max(1);
    spawn.places.iter().copied().take(MOST_SPAWNED).skip(turn).step_by(kinds.len().max(1))
}

/// The key of the stage's preset with this name and these rules, which is added if there is none.
fn share_preset(stage: &mut Stage, preset: Preset) -> String {
    let rules = preset.bare_rules();
    for (key, held) in &stage.presets {
        if held.name == preset.name && held.bare_rules() == rules {
            return key.clone();
        }
    }
    let key = unused_name(&preset.name, |key| stage.presets.contains_key(key));
    stage.presets.insert(key.clone(), Arc::new(preset));
    key
}

/// Adds a chaser with these rules, and returns its name. Those whose rules are the same share a preset, and differ only
/// in their values.
pub fn add_chaser(stage: &mut Stage, enemy: &Person, at: Vec2, preset: Preset) -> Result<String> {
    let values = preset.params.clone();
    let key = share_preset(stage, preset);
    // A full stop would be taken for the end of the name in `--set`.
    let wanted = enemy.name.replace(['.', '='], "_");
    let name = chaser_name(stage, if wanted.is_empty() { "Enemy" } else { &wanted });
    let (low, high) = stage.grid.bounds();
    let route = enemy.route.iter().map(|point| tidy(point.truncate()).clamp(low, high)).collect();
    let id = stage.chasers.push(Chaser { heading: enemy.heading, route, ..Chaser::new(&name, &key, at) });
    for parameter in values {
        stage.set(&Knob::Chaser(id, parameter.name), parameter.value)?;
    }
    Ok(name)
}

/// To a tenth of a millimetre, so that a turn's rounding does not show in the stage's file.
pub fn tidy(point: Vec2) -> Vec2 {
    (point * 1e4).round() / 1e4 + 0.0
}
