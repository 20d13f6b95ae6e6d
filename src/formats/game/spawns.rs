//! Enemies and a player that a scene does not hold, and that its scripts put there when it runs.

use super::bodies::{is_physical, is_whole_file};
use super::code::Code;
use super::habits::Habit;
use super::open::Game;
use super::places::{Context, Referred, is_own_place};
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
            let called = code.methods().find(|method| method.name == name && !waits(method));
            reached.extend(called.filter(|_| reached.iter().all(|known| known.name != name)));
        }
        next += 1;
    }
    reached
}

fn placing(context: &Context<'_>, method: &Method, expression: &Expression, is_in_start_up: bool) -> Option<Placing> {
    let refer = |expression: &Expression| context.refer(expression, Some(method));
    let (what, name, place) = match expression {
        Expression::Assign(target, value) if let Expression::Member(owner, member) = &**target => {
            is_own_place(member).then_some(())?;
            (refer(owner), owner.words(), Some(&**value))
        }
        Expression::Call(function, arguments) => {
            let name = function.words();
            let mut given =
                arguments.iter().filter(|argument| !matches!(argument, Expression::Text(_) | Expression::Type(_)));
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

/// By its name or its group. One that says "player" comes before a bare "start".
fn start_marker(graph: &Graph) -> Option<ObjectId> {
    let mut best = None;
    for &id in graph.all().iter().filter(|id| graph[**id].is_on && !graph[**id].is_component) {
        let has_place = graph[id].is_flat() || graph[id].is_spatial() || graph.component(id, "Transform").is_some();
        for name in [&graph[id].name].into_iter().chain(&graph[id].groups).filter(|_| has_place) {
            let is_bare =
                || words(name).iter().all(|word| is_among(word, START) || is_among(word, "point position pos marker"));
            let is_for_enemies = || graph.upward(id).any(|above| has_any(&graph[above].name, CHASER));
            if !has_any(name, "start starting spawn spawner") {
                continue;
            } else if has_any(name, PLAYER) {
                return Some(id);
            } else if best.is_none() && is_bare() && !is_for_enemies() {
                best = Some(id);
            }
        }
    }
    best
}

/// The project's own player, for a level that holds none.
pub fn player_of_project(game: &Game) -> Option<(Arc<Graph>, Actor)> {
    let (links, mut best) = (game.project.links(), None::<(Arc<Graph>, Actor)>);
    let scripts = game.scripts().filter(|script| !links.users(*script).is_empty() && may_be_player(game, *script));
    let is_prefab = |file: &&FileId| game.is_godot() || game.index().kind(**file) == FileKind::Prefab;
    let autoloads = game.project.settings.autoloads.iter().map(|(_, file)| file);
    let autoloads = autoloads.filter(|file| game.index().kind(**file) == FileKind::Scene);
    for file in autoloads.chain(scripts.flat_map(|script| links.users(script)).filter(is_prefab)) {
        let Ok(graph) = game.project.graph(*file) else { continue };
        let player = Cast::of(game, &graph, &BTreeMap::new()).player;
        let Some(player) = player.filter(|player| graph.upward(player.body).count() <= 2) else { continue };
        let rank = |graph: &Graph, player: &Actor| {
            let is_named = has_any(&game.index().stem(graph.file), PLAYER);
            (is_physical(graph, player.body), is_named, graph.root() == Some(player.body))
        };
        if best.as_ref().is_none_or(|(known, actor)| rank(&graph, &player) > rank(known, actor)) {
            best = Some((graph, player));
        }
    }
    best
}

impl Spawns {
    pub fn of(game: &Game, graph: &Graph, cast: &Cast) -> Self {
        let mut spawns = Self::default();
        let actors: FxHashSet<ObjectId> = cast.enemies.iter().chain(&cast.player).map(|actor| actor.body).collect();
        let mut known = FxHashMap::default();
        for &holder in graph.all().iter().filter(|id| graph[**id].is_on) {
            let Some(script) = graph[holder].script().file() else { continue };
            if graph.upward(holder).any(|above| actors.contains(&above)) {
                continue;
            }
            let (habits, code) = known.entry(script).or_insert_with(|| {
                let habits = game.habits(script);
                (habits, (habits.has(Habit::Spawns) || habits.has(Habit::NamesPlayer)).then(|| game.code(script)))
            });
            if habits.has(Habit::Builds) {
                spawns.builders.push(graph.owner(holder));
            }
            let Some(code) = code else { continue };
            let context = Context::new(game, graph, holder, code);
            let start_up = start_up_methods(code);
            for method in code.methods() {
                let is_in_start_up = start_up.iter().any(|known| known.name == method.name);
                for placing in all_expressions(&method.body)
                    .filter_map(|expression| placing(&context, method, expression, is_in_start_up))
                {
                    spawns.take(game, graph.owner(holder), &placing, cast);
                }
            }
            // How it picks from a table may be beyond following, but it has the table for a reason.
            for field in code.fields().filter(|_| habits.has(Habit::Spawns)) {
                let what = context.refer(&Expression::Name(field.name.clone()), None);
                let placing =
                    Placing { what, is_player: false, places: Vec::new(), is_in_start_up: false, is_outright: false };
                spawns.take(game, graph.owner(holder), &placing, cast);
            }
        }
        if cast.player.is_none() {
            let by_script = spawns.player.as_ref().and_then(|spawn| Some((*spawn.places.first()?, spawn.spawner)));
            let by_marker = start_marker(graph).map(|marker| (graph[marker].position(), marker));
            spawns.start = by_script.or(by_marker).or(spawns.start);
        }
        spawns
    }

    fn take(&mut self, game: &Game, spawner: ObjectId, placing: &Placing, cast: &Cast) {
        let is_about_player = match &cast.player {
            Some(player) => placing.is_outright && (placing.is_player || placing.what.objects == [player.body]),
            None => placing.is_player,
        };
        if let ([place], true, None) = (&placing.places[..], is_about_player, self.start) {
            self.start = Some((*place, spawner));
        }
        for graph in placing.what.prefabs.iter().filter_map(|prefab| game.project.graph(*prefab).ok()) {
            let is_it = |spawn: &&mut Spawn| spawn.graph.file == graph.file && spawn.spawner == spawner;
            if let Some(known) = self.enemies.iter_mut().chain(&mut self.player).find(is_it) {
                let new: Vec<Vec3> =
                    placing.places.iter().copied().filter(|place| !known.places.contains(place)).collect();
                known.places.extend(new);
                continue;
            }
            let Cast { player, mut enemies, .. } = Cast::of(game, &graph, &BTreeMap::new());
            let spawn = |actor: Actor| Spawn {
                graph: graph.clone(),
                actor,
                spawner,
                places: placing.places.clone(),
                is_in_start_up: placing.is_in_start_up,
            };
            let is_whole = |actor: &Actor| is_whole_file(game, &graph, actor.body);
            if let Some(player) = player.filter(is_whole) {
                self.player.get_or_insert(spawn(player));
            } else if let Some(enemy) = enemies.pop().filter(is_whole) {
                self.enemies.push(spawn(enemy));
            } else if is_scenery(&graph) && !is_whole_level(&graph) {
                self.builders.push(spawner);
            }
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
