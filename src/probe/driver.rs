//! What is said to the script that plays the game, `scripts/driver.gd`, and what it says back.

use super::plan::Trial;
use super::sandbox::{Ending, Sandbox};
use crate::formats::export::godot;
use crate::support::error::{Error, Result};
use crate::support::job::Job;
use crate::support::words::listed;
use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const FOLDER: &str = "chaselab_probe";
/// In metres: how near small bodies bump, and how much farther than that a blow may reach.
const BUMP: f32 = 1.0;
const ARM: f32 = 1.5;

/// By a field's full name, in the script's own units.
pub type Values = BTreeMap<String, f32>;

/// Which level is played, and what the project's files say of its cast.
#[derive(Clone, Serialize)]
pub struct Brief {
    /// A `res://` path.
    pub scene: String,
    /// Pixels a metre.
    pub scale: f32,
    /// Empty where the designer has not said.
    pub enemy_name: String,
    pub enemy_scenes: Vec<String>,
    pub player_name: String,
    /// A variable that is held on or off in each trial, since the enemy waits for it.
    pub gate: Option<(String, bool)>,
}

/// What a first look at the running level shows.
#[derive(Deserialize)]
pub struct Survey {
    pub name: String,
    pub node: String,
    /// Where the enemy starts, or lands.
    pub post: Vec2,
    pub heading: f32,
    pub is_flat: bool,
    /// The distance at which the two bodies meet.
    pub touch: f32,
    /// How far it dropped to its post, or 0.
    pub fall: f32,
    pub fields: Vec<Field>,
    /// The level, as a stage with no chasers.
    pub stage: String,
    /// How the script finds them both again.
    who: Value,
}

/// One of the enemy's numbers.
#[derive(Clone, Debug, Deserialize)]
pub struct Field {
    /// With its node's name before it, unless it is on the enemy itself: "Swoop.lose_range".
    pub name: String,
    pub value: f32,
    pub form: Form,
    pub is_exported: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Form {
    Number,
    Whole,
    Switch,
    /// Of physics layers.
    Mask,
}

/// How things stood before any script had run on one tick.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Tick {
    pub time: f64,
    pub player: Vec2,
    pub enemy: Vec2,
    pub heading: f32,
    pub remaining: f32,
    /// The layers of the wall between the two, or 0.
    pub wall: u32,
    /// The distance at which the two bodies meet.
    pub touch: f32,
    /// Whether something solid is in the enemy's way.
    pub is_blocked: bool,
    /// Whether its path ends well short of where it wants to go.
    pub is_cut_off: bool,
    /// The normal of each wall that its last step slid along, or that stands just between it and the player.
    pub slides: Vec<Vec2>,
    /// Whether it is a floating body, which slides along a wall at its full speed.
    pub floats: bool,
    pub has_bumped_player: bool,
    pub leg: Option<Leg>,
    /// The variables that read differently from the tick before.
    pub changes: BTreeMap<String, String>,
}

/// The stretch of its agent's path that the enemy was last on.
#[derive(Clone, Copy, Debug, Deserialize)]
pub struct Leg {
    pub goal: Vec2,
    /// There is none if the game found no path.
    pub corner: Option<Vec2>,
    /// How far the corner is above the body.
    pub rise: f32,
}

/// One trial as it went. It is cut short if the game ended.
#[derive(Clone, Debug)]
pub struct Played {
    pub trial: Trial,
    pub ticks: Vec<Tick>,
    /// Whether the enemy started elsewhere, and was put at its post.
    pub was_moved: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Line {
    Survey(Survey),
    Problem(Problem),
    /// Of the next trial.
    Begin(()),
    WasMoved(bool),
    Tick(Tick),
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Problem {
    Unloadable,
    NoPlayer,
    IsPlayer,
    Falls,
    WhichEnemy(Vec<String>),
}

/// What a logged variable holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Holds {
    Words,
    Flag,
    Animation,
    Timer,
}

/// A key of [`Tick::changes`] in its two parts. `scripts/variables.gd` puts a letter for the first before the name.
pub fn variable_of(key: &str) -> (Holds, &str) {
    match key.split_at_checked(1).unwrap_or_default() {
        ("f", name) => (Holds::Flag, name),
        ("a", name) => (Holds::Animation, name),
        ("t", name) => (Holds::Timer, name),
        (_, name) => (Holds::Words, name),
    }
}

impl Field {
    pub fn bare_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}

impl Tick {
    pub fn gap(&self) -> f32 {
        self.player.distance(self.enemy)
    }

    /// The gap within which the two may push each other about.
    pub fn bump(&self) -> f32 {
        self.touch.max(BUMP)
    }

    /// So near, it may have stopped to strike.
    pub fn is_within_reach(&self) -> bool {
        self.gap() < self.bump() + ARM
    }
}

/// Each with its path in the project.
pub fn scripts() -> Vec<(String, String)> {
    let mut scripts = vec![
        (format!("{FOLDER}/bodies.gd"), include_str!("scripts/bodies.gd").to_owned()),
        (format!("{FOLDER}/dice.gd"), include_str!("scripts/dice.gd").to_owned()),
        (format!("{FOLDER}/driver.gd"), include_str!("scripts/driver.gd").to_owned()),
        (format!("{FOLDER}/keeper.gd"), include_str!("scripts/keeper.gd").to_owned()),
        (format!("{FOLDER}/variables.gd"), include_str!("scripts/variables.gd").to_owned()),
    ];
    scripts.extend(godot::shared_files().map(|file| (format!("{FOLDER}/{}", file.name), file.text)));
    scripts
}

fn hangs(ending: &Ending) -> Error {
    Error::new(format!("The game hung, or ran too slowly, and was ended{}", ending.complaint()))
        .cure("See whether the level plays in Godot when it is run by itself")
}

impl Brief {
    /// Signs of life are left out, and so is a line that a crash cut short.
    fn send(&self, sandbox: &Sandbox, more: [(&str, Value); 3], job: &Job) -> Result<(Vec<Line>, Ending)> {
        let mut plan = json!(self);
        for (key, value) in more {
            plan[key] = value;
        }
        let (text, ending) = sandbox.play(&format!("res://{FOLDER}/driver.gd"), &plan.to_string(), job)?;
        if ending.was_too_slow {
            return Err(hangs(&ending));
        }
        Ok((text.lines().filter_map(|line| serde_json::from_str(line).ok()).collect(), ending))
    }

    /// It comes with Godot's first complaint, if there was one.
    pub fn survey(&self, sandbox: &Sandbox, job: &Job) -> Result<(Survey, String)> {
        let more = [("trials", json!([])), ("values", json!({})), ("who", Value::Null)];
        let (mut lines, ending) = self.send(sandbox, more, job)?;
        let said = ending.complaint();
        match lines.pop() {
            Some(Line::Survey(survey)) => Ok((survey, said)),
            Some(Line::Problem(problem)) => Err(self.error_for(problem, &said)),
            _ => Err(Error::new(format!("The game ended as soon as it had begun{said}"))
                .cure("See whether the level plays in Godot 4 when it is run by itself")),
        }
    }

    /// `said` is Godot's complaint.
    fn error_for(&self, problem: Problem, said: &str) -> Error {
        let Self { scene, enemy_name, .. } = self;
        let (cause, cure) = match problem {
            Problem::Unloadable => (format!("Godot cannot load {scene}{said}"), "Install any plug-in that it needs"),
            Problem::NoPlayer => (
                format!("No player appeared in {scene}{said}"),
                "Name the scene that brings the level and the player together, or put the player in the group \
                 \"player\"",
            ),
            Problem::IsPlayer => (
                format!("\"{enemy_name}\" is the player in {scene}, or a part of the player"),
                "Name the enemy's own node or scene (--enemy)",
            ),
            Problem::Falls => (
                format!("The enemy in {scene} falls and never lands{said}"),
                "See whether there is a floor under it that it collides with",
            ),
            Problem::WhichEnemy(kinds) if kinds.is_empty() && !enemy_name.is_empty() => (
                format!("No \"{enemy_name}\" appeared in {scene}, nor did any other enemy{said}"),
                "Name a level that has it from the start, with no trigger to wait for (--scene)",
            ),
            Problem::WhichEnemy(kinds) if kinds.is_empty() => {
                (format!("Nothing in {scene} looks like an enemy{said}"), "Give its node's name (--enemy)")
            }
            Problem::WhichEnemy(kinds) if enemy_name.is_empty() => {
                (format!("The enemies in {scene} are {}", listed(kinds)), "Name one (--enemy)")
            }
            Problem::WhichEnemy(kinds) => (
                format!("No \"{enemy_name}\" appeared in {scene}, which has {}", listed(kinds)),
                "Name one of those (--enemy)",
            ),
        };
        Error::new(cause).cure(cure)
    }

    /// A game that quits or crashes, as some do on a catch, is started again for the trials that are left.
    pub fn play(
        &self,
        sandbox: &Sandbox,
        survey: &Survey,
        values: &Values,
        trials: &[Trial],
        job: &Job,
    ) -> Result<Vec<Played>> {
        let mut played: Vec<Played> = Vec::new();
        while played.len() < trials.len() {
            let done = played.len();
            let routes: Vec<_> = trials[done..].iter().map(|trial| &trial.route).collect();
            let more = [("trials", json!(routes)), ("values", json!(values)), ("who", survey.who.clone())];
            let (lines, ending) = self.send(sandbox, more, job)?;
            for line in lines {
                match line {
                    Line::Begin(()) if let Some(trial) = trials.get(played.len()) => {
                        played.push(Played { trial: trial.clone(), ticks: Vec::new(), was_moved: false });
                    }
                    Line::WasMoved(was_moved) if let Some(last) = played.last_mut() => last.was_moved = was_moved,
                    Line::Tick(tick) if let Some(last) = played.last_mut() => last.ticks.push(tick),
                    _ => {}
                }
            }
            if played.len() == done {
                return Err(Error::new(format!("The game would not start again{}", ending.complaint()))
                    .cure("See whether the level plays in Godot when it is run by itself"));
            }
        }
        played.retain(|played| played.ticks.len() > 2);
        Ok(played)
    }
}
