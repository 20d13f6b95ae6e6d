//! Who is the player, and who are the enemies.
//!
//! The habits of the scripts on each body are pooled, and weighed with its name and tags. The player is the body with
//! the best score. Each of the rest is an enemy if no veto holds and one of a list of rules does.
//!
//! Every guess has a reason, which is shown, and the designer can overrule it by the object's label.

use super::bodies::{agent_of, body_of, is_physical, is_walker, layer_of};
use super::habits::{Habit, Habits};
use super::open::Game;
use crate::formats::vocabulary::{CHASER, PLAYER, has_any, is_among, words};
use crate::project::{FileId, Graph, ObjectId};
use crate::world::stage::Role;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeMap;

/// Besides the names that a level's enemies go by.
const CREATURES: &str =
    "stalker killer hunter demon beast creature alien predator bandit wolf drone hostile inimigo gegner";
const THINGS: &str = "door gate bullet projectile proj missile rocket arrow grenade bomb fireball laser shot spell \
    hitbox hurtbox box area zone trigger spawner spawn manager generator camera cam cctv platform elevator lift coin \
    gem orb pickup item loot drop key chest potion weapon gun sword ui hud bar effect vfx particle explosion trap \
    spike saw portal light torch corpse ragdoll point waypoint marker cursor crosshair pool wave indicator minimap \
    level boomerang spear axe knife ability attack";
/// LimboAI's nodes, which carry no script of the project's.
const BRAINS: [&str; 1] = ["BTPlayer"];
const FRIENDS: &str = "npc villager companion pet ally friend friendly civilian citizen follower merchant shopkeeper";

#[derive(Clone, Debug)]
pub struct Actor {
    pub body: ObjectId,
    /// It ends "It is taken for this, since…".
    pub why: &'static str,
}

#[derive(Debug, Default)]
pub struct Cast {
    pub player: Option<Actor>,
    /// Those that are switched off too.
    pub enemies: Vec<Actor>,
    /// What else moves by a script, and so might be either.
    pub others: Vec<ObjectId>,
}

/// What is known of one thing that carries scripts.
#[derive(Default)]
struct Evidence {
    habits: Habits,
    /// Those on the body itself.
    scripts: Vec<FileId>,
    refers_to: Vec<ObjectId>,
}

#[derive(Clone, Copy, PartialEq)]
enum Called {
    Player,
    Enemy,
    Friend,
    Thing,
}

/// What an object and its copies go by: "Guard" for "Guard (2)".
pub fn label(name: &str) -> &str {
    let bare = name
        .trim_end_matches("(Clone)")
        .trim_end_matches(|letter: char| letter.is_ascii_digit() || " _-#().".contains(letter));
    if bare.is_empty() { name } else { bare }
}

/// The last word that says anything decides: an EnemyBullet is a bullet, and a DoorGuard a guard.
fn called(name: &str) -> Option<Called> {
    let lists = [
        (CHASER, Called::Enemy),
        (CREATURES, Called::Enemy),
        (PLAYER, Called::Player),
        (FRIENDS, Called::Friend),
        (THINGS, Called::Thing),
    ];
    for word in words(name).iter().rev() {
        if let Some((_, kind)) = lists.iter().find(|(list, _)| is_among(word, list)) {
            return Some(*kind);
        }
    }
    None
}

/// Whether a script could make an enemy of what carries it. A project is searched for these first.
pub fn may_be_enemy(game: &Game, script: FileId) -> bool {
    let habits = game.habits(script);
    let minds = habits.names_player_or_target() || habits.has(Habit::Patrols);
    called(&game.index().stem(script)) == Some(Called::Enemy)
        || habits.has(Habit::MovesSomething) && !habits.has(Habit::Steers)
        || minds && (habits.moves() || habits.has(Habit::Aims))
}

/// The same for the player.
pub fn may_be_player(game: &Game, script: FileId) -> bool {
    game.habits(script).has(Habit::Steers) || called(&game.index().stem(script)) == Some(Called::Player)
}

fn gather(game: &Game, graph: &Graph) -> BTreeMap<ObjectId, Evidence> {
    let mut by_body: BTreeMap<ObjectId, Evidence> = BTreeMap::new();
    let mut habits = FxHashMap::default();
    for &id in graph.all() {
        let object = &graph[id];
        if !object.is_component && (is_walker(graph, id) || object.groups.iter().any(|group| called(group).is_some())) {
            by_body.entry(id).or_default();
        }
        let scripts = game.scripts_on(graph, id);
        if scripts.is_empty() {
            continue;
        }
        let body = body_of(graph, id);
        let evidence = by_body.entry(body).or_default();
        for script in scripts {
            evidence.habits.join(*habits.entry(script).or_insert_with(|| game.habits(script)));
            if graph.owner(id) == body {
                evidence.scripts.push(script);
            }
        }
        for (name, value) in object.values.fields().iter().filter(|(name, _)| !name.starts_with("m_Script")) {
            if let Some(other) = graph.referred(id, value).filter(|other| !graph.holds(body, *other))
                && (called(name) == Some(Called::Player) || has_any(name, "target"))
            {
                evidence.refers_to.push(body_of(graph, other));
            }
        }
    }
    by_body
}

struct Judge<'a> {
    game: &'a Game,
    graph: &'a Graph,
    body: ObjectId,
    evidence: &'a Evidence,
    /// The designer's own answer.
    choice: Option<Role>,
}

impl Judge<'_> {
    fn does(&self, habit: Habit) -> bool {
        self.evidence.habits.has(habit)
    }

    fn moves(&self) -> bool {
        let is_physical = is_physical(self.graph, self.body);
        let has_agent = (is_physical || !self.evidence.scripts.is_empty() && self.does(Habit::MovesSomething))
            && agent_of(self.graph, self.body).is_some();
        self.does(Habit::MovesItself) || is_physical && self.does(Habit::MovesSomething) || has_agent
    }

    /// By its own name, or else its prefab's.
    fn own_name(&self) -> Option<Called> {
        let object = &self.graph[self.body];
        called(&object.name).or_else(|| called(&self.game.index().stem(object.source?)))
    }

    fn is_tagged(&self, kind: Called) -> bool {
        let object = &self.graph[self.body];
        let layer = self.game.project.settings.layer_name(layer_of(self.graph, self.body), false);
        object.groups.iter().any(|group| called(group) == Some(kind))
            || !self.game.is_godot() && called(layer) == Some(kind)
    }

    fn has_script_called(&self, kind: Called) -> bool {
        let mut scripts = self.evidence.scripts.iter().flat_map(|script| self.game.lineage(*script));
        scripts.any(|script| called(&self.game.index().stem(script)) == Some(kind))
    }

    /// Whether its script is kept in the player's folder, or with the weapons.
    fn lies_with_weapons(&self) -> bool {
        let is_for_weapons = |folder: &str| has_any(folder, PLAYER) || has_any(folder, "weapon projectile abilitie");
        let mut paths = self.evidence.scripts.iter().map(|script| self.game.index().name(*script));
        paths.any(|path| path.rsplit('/').skip(1).any(is_for_weapons))
    }

    fn is_camera(&self) -> bool {
        self.graph[self.body].kind().starts_with("Camera") || self.graph.component(self.body, "Camera").is_some()
    }

    /// How sure it is to be the player, and why. Below 3 it is not.
    fn as_player(&self, is_referred_to: bool) -> (i32, &'static str) {
        let is_steered = self.does(Habit::Steers) && self.moves();
        let is_physical = is_physical(self.graph, self.body);
        let is_tagged = self.graph[self.body].groups.iter().any(|group| called(group) == Some(Called::Player));
        let signs = [
            (is_tagged, 4, "it is tagged so"),
            (is_steered, 3, "the keys move it"),
            (is_referred_to, 2, "an enemy's field refers to it"),
            (self.own_name() == Some(Called::Player), 2, "of its name"),
            (self.has_script_called(Called::Player), 1, "of its script's name"),
            (self.does(Habit::Listens) && self.moves(), 1, "input moves it"),
            (is_physical, 1, "it has a body"),
            (self.own_name() == Some(Called::Enemy) || self.is_tagged(Called::Enemy), -4, ""),
            (!is_physical && (self.own_name() == Some(Called::Thing) || self.is_camera()), -3, ""),
        ];
        let mut score = 0;
        let mut first_reason = None;
        for (holds, weight, reason) in signs {
            if holds {
                score += weight;
                first_reason.get_or_insert(reason);
            }
        }
        (score, first_reason.unwrap_or_default())
    }

    fn as_enemy(&self, player: Option<ObjectId>) -> Option<&'static str> {
        let name = self.own_name();
        let walks = is_walker(self.graph, self.body);
        let refers_to_player = player.is_some_and(|player| self.evidence.refers_to.contains(&player));
        let minds_player = self.does(Habit::NamesPlayer) || refers_to_player;
        let is_hostile = minds_player && self.does(Habit::Fights);
        let is_named =
            name == Some(Called::Enemy) || self.is_tagged(Called::Enemy) || self.has_script_called(Called::Enemy);
        let is_called = |kind: Called| name == Some(kind) || !is_named && self.has_script_called(kind);
        let has_agent = walks && agent_of(self.graph, self.body).is_some();
        let is_shot = !walks && (self.does(Habit::IsTouched) && self.does(Habit::Vanishes) || self.lies_with_weapons());
        let has_tree = self.graph.children(self.body).any(|child| BRAINS.contains(&self.graph[child].kind()));
        // A GunMan or a PurpleTorch is no gun and no torch.
        let is_plainly_alive =
            minds_player && (has_agent || walks && (refers_to_player || self.is_tagged(Called::Enemy)));
        if self.is_camera()
            || is_called(Called::Thing) && !is_plainly_alive
            || is_called(Called::Friend) && !is_hostile
            || is_called(Called::Player) && !self.does(Habit::Aims)
            || name == Some(Called::Player)
            || self.does(Habit::Steers) && !is_named && !minds_player
        {
            return None;
        }
        let is_hunting =
            (minds_player || self.does(Habit::NamesTarget) && (walks || is_named)) && self.does(Habit::Aims);
        let is_scripted = self.evidence.habits != Habits::default();
        let moves = self.moves();
        if moves && is_hunting && (is_named || !is_shot) {
            Some("it moves, and minds where the player is")
        } else if moves && self.does(Habit::Patrols) && !is_shot {
            Some("it patrols")
        } else if is_named && (moves || walks && is_scripted) {
            Some("it moves, and is called one")
        } else if is_named && minds_player && (self.does(Habit::Aims) || self.does(Habit::CastsRays)) {
            Some("it watches the player, and is called one")
        } else if walks && has_tree && !self.does(Habit::Steers) {
            Some("a behaviour tree leads it")
        } else if has_agent && is_scripted && !self.does(Habit::Listens) {
            Some("a script leads its agent")
        } else {
            None
        }
    }
}

/// The body with the best score, though any that is switched on comes before any that is off.
fn find_player(graph: &Graph, judges: &[Judge<'_>]) -> Option<Actor> {
    let referred: FxHashSet<ObjectId> = judges.iter().flat_map(|judge| &judge.evidence.refers_to).copied().collect();
    let mut player = None;
    let mut best = (false, 0);
    for judge in judges {
        let (score, why) = match judge.choice {
            Some(Role::Player) => (i32::MAX, "you chose it"),
            Some(_) => continue,
            None => judge.as_player(referred.contains(&judge.body)),
        };
        let rank = (graph[judge.body].is_on, score);
        if score >= 3 && rank > best {
            best = rank;
            player = Some(Actor { body: judge.body, why });
        }
    }
    let mut player = player?;
    // The tag may be on a part of the player, or on a holder round it.
    if !is_physical(graph, player.body) {
        let inner = graph.tree(player.body).iter().copied().find(|id| is_walker(graph, *id));
        player.body = inner.unwrap_or(body_of(graph, player.body));
    }
    Some(player)
}

impl Cast {
    /// `chosen` has the designer's own answers, by label.
    pub fn of(game: &Game, graph: &Graph, chosen: &BTreeMap<String, Role>) -> Self {
        let by_body = gather(game, graph);
        let mut judges = Vec::new();
        for (&body, evidence) in &by_body {
            let choice = chosen.get(label(&graph[body].name)).copied();
            judges.push(Judge { game, graph, body, evidence, choice });
        }
        let mut cast = Self { player: find_player(graph, &judges), ..Self::default() };
        let player = cast.player.as_ref().map(|player| player.body);
        let is_with_player =
            |body: ObjectId| player.is_some_and(|player| graph.holds(player, body) || graph.holds(body, player));
        for judge in judges.iter().filter(|judge| !is_with_player(judge.body)) {
            let why = match judge.choice {
                Some(Role::Chaser) => Some("you chose it"),
                Some(_) => None,
                None => judge.as_enemy(player),
            };
            match why {
                Some(why) => cast.enemies.push(Actor { body: judge.body, why }),
                None if judge.moves() || judge.choice.is_some() => cast.others.push(judge.body),
                None => {}
            }
        }
        cast.drop_nested(graph);
        if cast.player.is_none() {
            cast.take_quarry_for_player(game, graph);
        }
        cast
    }

    /// For a player whose name and input say nothing: the one other walker that an enemy's script names.
    fn take_quarry_for_player(&mut self, game: &Game, graph: &Graph) {
        if self.others.is_empty() {
            return;
        }
        let mut texts = Vec::new();
        for (_, script) in self.enemies.iter().flat_map(|enemy| game.scripted(graph, enemy.body)) {
            texts.extend(game.code(script).expressions().map(|expression| expression.words()));
        }
        let is_named = |body: &&ObjectId| {
            is_walker(graph, **body) && texts.iter().any(|text| text.contains(graph[**body].name.as_str()))
        };
        if let [&body] = self.others.iter().filter(is_named).collect::<Vec<_>>()[..] {
            self.others.retain(|other| *other != body);
            self.player = Some(Actor { body, why: "an enemy's script names it" });
        }
    }

    /// One that holds a walking enemy is only its holder or its level. Any other inside an enemy is a part of it.
    fn drop_nested(&mut self, graph: &Graph) {
        let mut bodies: FxHashSet<ObjectId> = self.enemies.iter().map(|enemy| enemy.body).collect();
        for enemy in self.enemies.iter().filter(|enemy| is_physical(graph, enemy.body)) {
            for above in graph.upward(enemy.body).filter(|above| !is_physical(graph, *above)) {
                bodies.remove(&above);
            }
        }
        let is_inside = |body: ObjectId| graph.upward(body).skip(1).any(|above| bodies.contains(&above));
        self.enemies.retain(|enemy| bodies.contains(&enemy.body) && !is_inside(enemy.body));
        self.others.retain(|other| !is_inside(*other));
    }
}
