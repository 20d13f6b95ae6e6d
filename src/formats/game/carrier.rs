//! An object that carries an enemy's script, and the reading of it.

use super::bodies::{Body, body_of, is_whole_file};
use super::habits::Habit;
use super::open::Game;
use super::parts;
use super::roles::{Cast, is_called_a_thing, label, may_be_enemy};
use super::saved::Gathering;
use crate::formats::script::scene::Scene;
use crate::formats::script::{File, Imported, Material};
use crate::project::{FileId, Gap, Graph, ObjectId};
use crate::rules::source::Answers;
use crate::support::error::{Error, Result};
use std::sync::Arc;

/// An object with a script on it.
#[derive(Clone)]
pub struct Carrier {
    pub graph: Arc<Graph>,
    pub holder: ObjectId,
    /// The enemy's own, and then any that the designer named.
    pub scripts: Vec<FileId>,
    pub player_layers: Option<u32>,
}

/// Reads enemies, and those that are alike only once.
#[derive(Default)]
pub struct Readings(Vec<(Vec<FileId>, Scene, Result<Arc<Imported>>)>);

pub fn player_layers(game: &Game, graph: &Graph, cast: &Cast) -> Option<u32> {
    cast.player.as_ref().map(|player| Body::of(game, graph, player.body).layers)
}

impl Carrier {
    pub fn body(&self) -> ObjectId {
        body_of(&self.graph, self.holder)
    }

    /// What sets it apart from every other in the project: its file, and its path there.
    pub fn address(&self, game: &Game) -> String {
        let (graph, body) = (&self.graph, self.body());
        let siblings = graph[body].parent.map_or(graph.all(), |parent| graph.tree(parent));
        let is_twin =
            |id: &&ObjectId| (&graph[**id].name, graph[**id].parent) == (&graph[body].name, graph[body].parent);
        let number = siblings.iter().filter(is_twin).position(|id| *id == body).filter(|position| *position > 0);
        let number = number.map(|position| format!("#{}", position + 1)).unwrap_or_default();
        format!("{}:{}{number}", game.index().name(graph.file), graph.path(body))
    }

    pub fn is_called(&self, game: &Game, name: &str, is_exact: bool) -> bool {
        let (body, index) = (&self.graph[self.body()], game.index());
        let file = if is_whole_file(game, &self.graph, self.body()) { Some(self.graph.file) } else { body.source };
        match is_exact {
            true => body.name == name || name.contains(':') && self.address(game) == name,
            false => label(&body.name) == name || file.is_some_and(|file| index.stem(file) == name),
        }
    }

    pub fn gather<'a>(&'a self, game: &'a Game) -> Gathering<'a> {
        let mut gathering = Gathering::new(game, &self.scripts, Some((&self.graph, self.holder)));
        parts::add(&mut gathering, game, &self.graph, self.holder, self.player_layers);
        for (_, script) in game.scripted(&self.graph, self.body()) {
            let habits = game.habits(script);
            let steers = habits.has(Habit::MovesSomething) && habits.has(Habit::Aims);
            if steers && !gathering.scripts.contains(&script) {
                let name = game.index().stem(script);
                gathering.doubts.push(format!("{name} is on it too and may move it, and is left out"));
            }
        }
        gathering
    }

    pub fn read(&self, game: &Game, answers: &Answers) -> Result<Imported> {
        if let Some(Gap::Damaged(error)) = self.graph[self.holder].gap.as_deref() {
            return Err(error.clone());
        }
        read(game, self.gather(game), answers)
    }
}

pub fn read(game: &Game, gathering: Gathering<'_>, answers: &Answers) -> Result<Imported> {
    let Gathering { mut scene, scripts, files, doubts, .. } = gathering;
    let index = game.index();
    scene.fixed_step = (!index.is_loose).then_some(game.project.settings.fixed_step);
    let scripts = scripts.into_iter().map(|script| File::read(index.path(script))).collect::<Result<_>>()?;
    let scene_files = files.into_iter().map(|file| index.path(file).to_owned()).collect();
    Material { scripts, scene, scene_files, doubts, answers: answers.clone() }.read()
}

/// The scripts on a body that could be its brain, the likeliest first.
pub fn brains(game: &Game, graph: &Arc<Graph>, body: ObjectId, player_layers: Option<u32>) -> Vec<Carrier> {
    let mut scripted = game.scripted(graph, body);
    scripted.sort_by_cached_key(|(holder, script)| {
        let habits = game.habits(*script);
        let moves = habits.has(Habit::MovesItself) || habits.has(Habit::MovesSomething);
        let minds = habits.has(Habit::NamesPlayer) || habits.has(Habit::NamesTarget);
        let signs = [
            moves && minds,
            graph.owner(*holder) == body,
            moves && habits.has(Habit::Aims),
            minds,
            habits.has(Habit::Patrols),
        ];
        signs.map(|sign| !sign)
    });
    // A node under a Godot body is a state or a sensor, and reading one alone would give a part for the whole.
    scripted.retain(|(holder, _)| *holder == body || !game.is_godot() || graph[body].script().is_nothing());
    scripted.retain(|(_, script)| may_be_enemy(game, *script));
    // Where the likeliest cannot be read, its gun's script is not the next best.
    let likeliest = scripted.first().copied();
    scripted.retain(|other| Some(*other) == likeliest || !is_called_a_thing(&game.index().stem(other.1)));
    let carrier = |(holder, script)| Carrier { graph: graph.clone(), holder, scripts: vec![script], player_layers };
    scripted.into_iter().take(4).map(carrier).collect()
}

pub fn no_brain(name: &str) -> Error {
    Error::new(format!("No script on {name} walks after the player or patrols")).cure("Give the enemy's script by name")
}

/// The first that reads, or else why the likeliest did not.
pub fn first_read<T>(brains: &[Carrier], name: &str, mut read: impl FnMut(&Carrier) -> Result<T>) -> Result<T> {
    let mut failure = None;
    for brain in brains {
        match read(brain) {
            Ok(imported) => return Ok(imported),
            Err(error) => _ = failure.get_or_insert(error),
        }
    }
    Err(failure.unwrap_or_else(|| no_brain(name)))
}

impl Readings {
    /// `player_layers` are those of the player that is in the same graph.
    pub fn read(
        &mut self,
        game: &Game,
        graph: &Arc<Graph>,
        body: ObjectId,
        cast: &Cast,
        scale: Option<f32>,
    ) -> Result<Arc<Imported>> {
        let brains = brains(game, graph, body, player_layers(game, graph, cast));
        first_read(&brains, &graph[body].name, |brain| {
            let Gathering { scripts, scene, .. } = brain.gather(game);
            if let Some((.., known)) = self.0.iter().find(|known| known.0 == scripts && known.1 == scene) {
                return known.clone();
            }
            let answers = Answers { scale, enemy: Some(brain.address(game)), ..Answers::default() };
            let imported = brain.read(game, &answers).map(Arc::new);
            self.0.push((scripts, scene, imported.clone()));
            imported
        })
    }
}
