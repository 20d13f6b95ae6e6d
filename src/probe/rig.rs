//! A game that is ready to be played again and again: its copy, its level and its enemy.

use super::copy::Replica;
use super::driver::{self, Brief, Field, Played, Survey, Values};
use super::plan::{Planner, Trial};
use super::sandbox::Sandbox;
use crate::formats::game::{self, Cast, Game, Listing};
use crate::formats::{import, load};
use crate::support::error::{Error, Result, unknown};
use crate::support::files;
use crate::support::job::Job;
use crate::support::words::{listed, loosely};
use crate::world::stage::{Choices, Stage};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const USUAL_SCALE: f32 = 32.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Request {
    pub project: PathBuf,
    /// With none, it is the one that `GODOT` names, or `godot` on the path.
    pub godot: Option<PathBuf>,
    /// A level's name or path.
    pub scene: Option<PathBuf>,
    pub enemy: Option<String>,
    /// Pixels a metre.
    pub scale: Option<f32>,
}

pub struct Rig {
    sandbox: Sandbox,
    brief: Brief,
    pub(super) survey: Survey,
    pub(super) planner: Planner,
    /// As the running game has it.
    pub level: Stage,
    /// The level with Chaselab's own reading of the enemy, if it has one.
    pub(super) copy: Option<Replica>,
    /// The first error that Godot gave as the level started, as the end of a sentence.
    pub(super) complaint: String,
}

impl Request {
    fn godot(&self) -> PathBuf {
        let named = self.godot.clone().or(std::env::var_os("GODOT").map(PathBuf::from));
        let program = named.filter(|path| path != Path::new("")).unwrap_or_else(|| "godot".into());
        // It is run from another folder.
        if program.is_file() { files::absolute(&program) } else { program }
    }

    fn level(&self, listing: &Listing) -> Result<PathBuf> {
        if let Some(scene) = &self.scene {
            let inside = listing.root.join(scene.to_string_lossy().trim_start_matches("res://"));
            let named = listing.levels.iter().find(|level| loosely(&level.name) == loosely(&files::stem(scene)));
            let mut places = [inside, scene.clone()].into_iter().chain(named.map(|level| level.file.clone()));
            let found = places.find(|path| path.is_file());
            let names = listing.levels.iter().map(|level| &level.name);
            return found.ok_or_else(|| unknown("level", &scene.to_string_lossy(), names));
        }
        let is_wanted = |name: &String| self.enemy.as_ref().is_none_or(|wanted| loosely(wanted) == loosely(name));
        let holding = listing.levels.iter().find(|level| level.enemies.iter().any(|(name, _)| is_wanted(name)));
        match (holding, &listing.levels[..]) {
            (Some(level), _) | (None, [level]) => Ok(level.file.clone()),
            (None, []) => Err(Error::new("No level was found").cure("Name its scene with --scene")),
            (None, levels) => {
                let names = listed(levels.iter().take(12).map(|level| level.name.clone()).collect());
                Err(Error::new("It is not clear which level holds the enemy")
                    .cure(format!("Choose among {names} with --scene")))
            }
        }
    }
}

/// The level as its files give it, with only the chaser that starts where the real enemy does.
fn copy_of(imported: import::Imported, survey: &Survey) -> Option<Replica> {
    let mut stage = imported.stage;
    let is_named = |name: &str| {
        [&survey.node, &survey.name].iter().any(|real| loosely(game::label(real)) == loosely(game::label(name)))
    };
    let alike = stage.chasers.iter().filter(|chaser| is_named(&chaser.name));
    let chaser = alike.min_by(|one, other| one.at.distance(survey.post).total_cmp(&other.at.distance(survey.post)))?;
    if imported.stand_ins.contains(&chaser.name) {
        return None;
    }
    stage.chasers = vec![chaser.clone()].into();
    stage.drop_unused_presets();
    Replica::on(stage).ok()
}

/// The name of the player's body, if the scene's files show one.
fn player_in(game: &Game, scene: &Path) -> Option<String> {
    let file = game.index().file(scene).ok()?;
    let graph = game.project.graph(file).ok()?;
    let player = Cast::of(game, &graph, &BTreeMap::new()).player?;
    Some(graph[player.body].name.to_string())
}

impl Rig {
    /// This runs the game's code.
    pub fn new(request: &Request, job: &Job) -> Result<Self> {
        let in_project =
            |error: Error| if error.names_a_file() { error } else { error.in_file(request.project.display()) };
        Self::set_up(request, job).map_err(in_project)
    }

    fn set_up(request: &Request, job: &Job) -> Result<Self> {
        if !request.project.join("project.godot").is_file() && !request.project.ends_with("project.godot") {
            return Err(Error::new("This is no Godot project").cure("Name the folder that holds project.godot"));
        }
        if request.scale.is_some_and(|scale| !(scale > 0.0 && scale.is_finite())) {
            return Err(Error::new("The scale must be above 0").cure("Give how many pixels make a metre, such as 32"));
        }
        job.begin_part("Reading the project", 0, 8);
        let game = Game::around(std::slice::from_ref(&request.project))?;
        let index = game.index();
        let listing = game::list(&game);
        let scene = request.level(&listing)?;
        let resource = |path: &Path| format!("res://{}", files::relative(path, &index.root));
        let choices = Choices { scale: request.scale, ..Choices::default() };
        let imported = import::import_scene(&game, &scene, &choices, false).ok();
        let guessed_scale = imported.as_ref().and_then(|imported| imported.stage.pixels_a_metre());
        let is_own_scene = |file: &&PathBuf| listing.levels.iter().all(|level| level.file != **file);
        let enemy_scenes = listing.enemies.iter().map(|enemy| &enemy.file).filter(is_own_scene);
        let mut brief = Brief {
            scene: resource(&scene),
            scale: request.scale.or(guessed_scale).unwrap_or(USUAL_SCALE),
            enemy_name: request.enemy.clone().unwrap_or_default(),
            enemy_scenes: enemy_scenes.map(|file| resource(file)).collect(),
            player_name: player_in(&game, &scene).unwrap_or_default(),
            gate: None,
        };

        job.begin_part("Godot is importing a copy of the project", 1, 8);
        let sandbox = Sandbox::new(&index.root, request.godot(), &driver::scripts(), job)?;
        job.begin_part("Finding the player and the enemy", 2, 8);
        let (survey, complaint) = brief.survey(&sandbox, job).map_err(|error| {
            let has_csharp = game.scripts().any(|script| files::extension(index.path(script)) == "cs");
            let cure = "The game has C# scripts, which run only in Godot's .NET edition, once they are built. If they \
                        are, name the level and the enemy";
            if has_csharp && !job.is_cancelled() { error.cure(cure) } else { error }
        })?;
        let level = load::stage_from_text(Path::new("the running level.ron"), &survey.stage)?.stage;
        let planner = Planner::new(&level.grid, survey.post, survey.heading, survey.touch);
        let copy = imported.and_then(|imported| copy_of(imported, &survey));
        brief.gate = copy.as_ref().and_then(|copy| copy.machine().preset.source.as_ref()?.traits.gate.clone());
        Ok(Self { sandbox, brief, survey, planner, level, copy, complaint })
    }

    pub fn enemy(&self) -> &str {
        &self.survey.name
    }

    /// A `res://` path.
    pub fn scene(&self) -> &str {
        &self.brief.scene
    }

    /// What was guessed in reading its copy, a sentence each.
    pub fn guesses(&self) -> &[String] {
        let source = self.copy.as_ref().and_then(|copy| copy.machine().preset.source.as_ref());
        source.map_or(&[], |source| &source.guesses)
    }

    /// The variable that the trials hold on or off.
    pub(super) fn gate(&self) -> Option<&(String, bool)> {
        self.brief.gate.as_ref()
    }

    /// As the game has them.
    pub fn fields(&self) -> &[Field] {
        &self.survey.fields
    }

    /// In 2D.
    pub fn pixels_a_metre(&self) -> Option<f32> {
        self.survey.is_flat.then_some(self.brief.scale)
    }

    /// The full names of the fields that a name stands for, with or without its node's.
    pub fn fields_named(&self, name: &str) -> Result<Vec<String>> {
        let named = self.fields().iter().filter(|field| field.name == name || field.bare_name() == name);
        let names: Vec<String> = named.map(|field| field.name.clone()).collect();
        if names.is_empty() {
            let kind = format!("variable of {}", self.enemy());
            return Err(unknown(&kind, name, self.fields().iter().map(Field::bare_name)));
        }
        Ok(names)
    }

    /// How far the enemy's post is from anywhere that the player can stand.
    pub(super) fn post_off_by(&self) -> f32 {
        self.planner.post.distance(self.survey.post)
    }

    pub(super) fn play(&self, trials: &[Trial], values: &Values, job: &Job) -> Result<Vec<Played>> {
        self.brief.play(&self.sandbox, &self.survey, values, trials, job)
    }
}
