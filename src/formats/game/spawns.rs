//! Enemies and a player that a scene does not hold, and that its scripts put there when it runs.
//!
//! Each script in the scene is searched for statements that copy a prefab or set a position, and `places` tells what
//! those name. Each prefab that is found is then judged as a scene is: it is the player, an enemy, or scenery.

use super::bodies::{is_physical, is_whole_file};
use super::code::Code;
use super::habits::Habit;
use super::open::Game;
use super::places::{Context, Referred, is_own_place, value_arguments};
use super::roles::{Actor, Cast, may_be_player};
use crate::formats::script::language::syntax::{Expression, Kind, Method, all_expressions};
use crate::formats::vocabulary::{CHASER, PLAYER, START, has_any, is_among, words};
use crate::project::{FileId, FileKind, Graph, ObjectId};
use glam::Vec3;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;
use std::sync::Arc;

const START_UP: [&str; 6] = ["Awake", "Start", "OnEnable", "_ready", "_enter_tree", "_Ready"];

/// A prefab or scene that a script makes copies of.
pub struct Spawn {
    pub graph: Arc<Graph>,
    pub actor: Actor,
    /// What carries the script.
    pub spawner: ObjectId,
    /// In the engine's own axes. With none, they are worked out while the game runs.
    pub places: Vec<Vec3>,
    /// Whether they are made as the scene starts, and not on a timer or at some event.
    pub is_in_start_up: bool,
}

#[derive(Default)]
pub struct Spawns {
    pub enemies: Vec<Spawn>,
    pub player: Option<Spawn>,
    /// Where a script or a marker has the player begin, and what says so.
    pub start: Option<(Vec3, ObjectId)>,
    /// The objects whose scripts make walls or floor.
    pub builders: Vec<ObjectId>,
    /// Each field that a script fills in on a copy, with the prefab. A place and the player are not among them.
    pub given: Vec<(FileId, String)>,
}

/// A statement that puts something somewhere.
struct Placing {
    what: Referred,
    /// Whether the script calls it the player.
    is_player: bool,
    places: Vec<Vec3>,
    is_in_start_up: bool,
    /// Whether it is sure to run as the scene starts.
    is_outright: bool,
}

/// Those that the engine calls as a scene starts, and those that they call in turn which do not wait.
fn start_up_methods(code: &Code) -> Vec<&Method> {
    let mut reached: Vec<&Method> = code.methods().filter(|method| START_UP.contains(&method.name.as_str())).collect();
    let waits = |method: &Method| all_expressions(&method.body).any(|part| matches!(part, Expression::Wait(..)));
    let mut next = 0;
    while let Some(&caller) = reached.get(next) {
        for expression in all_expressions(&caller.body) {
            let Expression::Call(function, _) = expression else { continue };
            let name = function.words();
            if reached.iter().all(|method| method.name != name)
                && let Some(called) = code.methods().find(|method| method.name == name && !waits(method))
            {
                reached.push(called);
            }
        }
        next += 1;
    }
    reached
}

fn placing(context: &Context<'_>, method: &Method, expression: &Expression, is_in_start_up: bool) -> Option<Placing> {
    let refer = |expression: &Expression| context.refer(expression, Some(method));
    let (what, name, place) = match expression {
        Expression::Assign(target, value) if let Expression::Member(owner, member) = &**target => {
            if !is_own_place(member) {
                return None;
            }
            (refer(owner), owner.words(), Some(&**value))
        }
        Expression::Call(function, arguments) => {
            let name = function.words();
            let mut given = value_arguments(arguments);
            if name.to_lowercase().ends_with("instantiate") {
                (refer(expression), String::new(), given.nth(1))
            } else if has_any(&name, PLAYER) && has_any(&name, "position pos spawn place teleport") {
                (Referred::default(), name, given.next())
            } else {
                return None;
            }
        }
        _ => return None,
    };
    let is_outright =
        method.body.iter().any(|statement| matches!(&statement.kind, Kind::Do(done) if done == expression));
    Some(Placing {
        what,
        is_player: has_any(&name, PLAYER),
        places: place.map(|place| refer(place).places(context.graph)).unwrap_or_default(),
        is_in_start_up,
        is_outright: is_outright && START_UP.contains(&method.name.as_str()),
    })
}

fn given_fields(context: &Context<'_>, method: &Method, expression: &Expression) -> Vec<(FileId, String)> {
    let Expression::Assign(target, value) = expression else { return Vec::new() };
    let Expression::Member(owner, field) = &**target else { return Vec::new() };
    if is_own_place(field) || has_any(&value.words(), PLAYER) || has_any(field, PLAYER) {
        return Vec::new();
    }
    context.refer(owner, Some(method)).prefabs.into_iter().map(|prefab| (prefab, field.clone())).collect()
}

/// By its name or its group. One that says "player" comes before a bare "start".
fn start_marker(graph: &Graph) -> Option<ObjectId> {
    let mut best = None;
    for &id in graph.all().iter().filter(|id| graph[**id].is_on && !graph[**id].is_component) {
        let has_place = graph[id].is_flat() || graph[id].is_spatial() || graph.component(id, "Transform").is_some();
        if !has_place {
            continue;
        }
        for name in [&graph[id].name].into_iter().chain(&graph[id].groups) {
            if !has_any(name, "start starting spawn spawner") {
                continue;
            }
            if has_any(name, PLAYER) {
                return Some(id);
            }
            let is_for_enemies = || graph.upward(id).any(|above| has_any(&graph[above].name, CHASER));
            if best.is_none() && is_bare_start(name) && !is_for_enemies() {
                best = Some(id);
            }
        }
    }
    best
}

/// Whether a name says no more than that something starts here.
fn is_bare_start(name: &str) -> bool {
    words(name).iter().all(|word| is_among(word, START) || is_among(word, "point position pos marker"))
}

/// The files that may be the player's own: Godot's autoloads, and then the prefabs with a script that may be its.
fn files_for_player(game: &Game) -> Vec<FileId> {
    let (index, links) = (game.index(), game.project.links());
    let autoloads = game.project.settings.autoloads.iter().map(|(_, file)| *file);
    let mut files: Vec<FileId> = autoloads.filter(|file| index.kind(*file) == FileKind::Scene).collect();
    let is_prefab = |file: &FileId| game.is_godot() || index.kind(*file) == FileKind::Prefab;
    for script in game.scripts() {
        let users = links.users(script);
        if !users.is_empty() && may_be_player(game, script) {
            files.extend(users.iter().copied().filter(is_prefab));
        }
    }
    files
}

/// What speaks for an actor being the project's own player, from the weightiest down.
fn signs_of_player(game: &Game, graph: &Graph, player: &Actor) -> [bool; 3] {
    let is_named = has_any(&game.index().stem(graph.file), PLAYER);
    [is_physical(graph, player.body), is_named, graph.root() == Some(player.body)]
}

/// The project's own player, for a level that holds none.
pub fn player_of_project(game: &Game) -> Option<(Arc<Graph>, Actor)> {
    let mut best = None;
    let mut best_signs = [false; 3];
    for file in files_for_player(game) {
        let Ok(graph) = game.project.graph(file) else { continue };
        let player = Cast::of(game, &graph, &BTreeMap::new()).player;
        let Some(player) = player.filter(|player| graph.upward(player.body).count() <= 2) else { continue };
        let signs = signs_of_player(game, &graph, &player);
        if best.is_none() || signs > best_signs {
            best_signs = signs;
            best = Some((graph, player));
        }
    }
    best
}

impl Spawns {
    pub fn of(game: &Game, graph: &Graph, cast: &Cast) -> Self {
        let mut spawns = Self::default();
        let actors: FxHashSet<ObjectId> = cast.enemies.iter().chain(&cast.player).map(|actor| actor.body).collect();
        let mut by_script = FxHashMap::default();
        for &holder in graph.all().iter().filter(|id| graph[**id].is_on) {
            let Some(script) = graph[holder].script().file() else { continue };
            if graph.upward(holder).any(|above| actors.contains(&above)) {
                continue;
            }
            let (habits, code) = by_script.entry(script).or_insert_with(|| {
                let habits = game.habits(script);
                let may_place = habits.has(Habit::Spawns) || habits.has(Habit::NamesPlayer);
                (habits, may_place.then(|| game.code(script)))
            });
            if habits.has(Habit::Builds) {
                spawns.builders.push(graph.owner(holder));
            }
            let Some(code) = code else { continue };
            let context = Context::new(game, graph, holder, code);
            spawns.search_methods(&context, cast);
            if habits.has(Habit::Spawns) {
                spawns.search_fields(&context, cast);
            }
        }
        if cast.player.is_none() {
            let by_script = spawns.player.as_ref().and_then(|spawn| Some((*spawn.places.first()?, spawn.spawner)));
            let by_marker = start_marker(graph).map(|marker| (graph[marker].position(), marker));
            spawns.start = by_script.or(by_marker).or(spawns.start);
        }
        spawns
    }

    fn search_methods(&mut self, context: &Context<'_>, cast: &Cast) {
        let spawner = context.graph.owner(context.holder);
        let start_up = start_up_methods(context.code);
        for method in context.code.methods() {
            let is_in_start_up = start_up.iter().any(|reached| reached.name == method.name);
            for expression in all_expressions(&method.body) {
                if let Some(placing) = placing(context, method, expression, is_in_start_up) {
                    self.take(context.game, spawner, &placing, cast);
                }
                self.given.extend(given_fields(context, method, expression));
            }
        }
    }

    /// How a spawner picks from a table may be beyond following, but it has the table for a reason.
    fn search_fields(&mut self, context: &Context<'_>, cast: &Cast) {
        let spawner = context.graph.owner(context.holder);
        for field in context.code.fields() {
            let what = context.refer(&Expression::Name(field.name.clone()), None);
            let placing =
                Placing { what, is_player: false, places: Vec::new(), is_in_start_up: false, is_outright: false };
            self.take(context.game, spawner, &placing, cast);
        }
    }

    fn take(&mut self, game: &Game, spawner: ObjectId, placing: &Placing, cast: &Cast) {
        let is_about_player = match &cast.player {
            Some(player) => placing.is_outright && (placing.is_player || placing.what.objects == [player.body]),
            None => placing.is_player,
        };
        if is_about_player
            && self.start.is_none()
            && let [place] = placing.places[..]
        {
            self.start = Some((place, spawner));
        }
        for prefab in &placing.what.prefabs {
            if let Ok(graph) = game.project.graph(*prefab) {
                self.take_prefab(game, &graph, spawner, placing);
            }
        }
    }

    fn take_prefab(&mut self, game: &Game, graph: &Arc<Graph>, spawner: ObjectId, placing: &Placing) {
        let mut so_far = self.enemies.iter_mut().chain(&mut self.player);
        if let Some(earlier) = so_far.find(|spawn| spawn.graph.file == graph.file && spawn.spawner == spawner) {
            let mut new_places = placing.places.clone();
            new_places.retain(|place| !earlier.places.contains(place));
            earlier.places.extend(new_places);
            return;
        }
        let Cast { player, mut enemies, .. } = Cast::of(game, graph, &BTreeMap::new());
        let spawn = |actor: Actor| Spawn {
            graph: graph.clone(),
            actor,
            spawner,
            places: placing.places.clone(),
            is_in_start_up: placing.is_in_start_up,
        };
        let is_whole = |actor: &Actor| is_whole_file(game, graph, actor.body);
        if let Some(player) = player.filter(is_whole) {
            self.player.get_or_insert(spawn(player));
        } else if let Some(enemy) = enemies.pop().filter(is_whole) {
            self.enemies.push(spawn(enemy));
        } else if is_scenery(graph) && !is_whole_level(graph) {
            self.builders.push(spawner);
        }
    }
}

/// A script that holds another level most often only goes on to it.
fn is_whole_level(graph: &Graph) -> bool {
    graph.all().iter().any(|id| graph[*id].kind().starts_with("Camera"))
}

/// Whether a prefab is a piece of a level: something solid that stays where it is put.
fn is_scenery(graph: &Graph) -> bool {
    graph.all().iter().any(|&id| {
        let kind = graph[id].kind();
        let is_solid = kind.contains("Collider") && !graph[id].get("m_IsTrigger").flag_or(false)
            || ["StaticBody", "TileMap", "GridMap"].iter().any(|start| kind.starts_with(start));
        is_solid && !graph.upward(id).any(|above| is_physical(graph, above))
    })
}
