//! Every guess that the reader makes from a name that a designer chose.
//!
//! A name is asked only where the project's objects and code leave something open: an empty reference, a class that is
//! not to be had, or which of the player's numbers is its health.

use crate::rules::Setting;
use crate::support::words::{loosely, snake_case};

const PLAYER: &str = "player hero victim prey jugador jogador joueur spieler giocatore gracz oyuncu igrok";
/// With these beside it, a name still stands for the player or a part of it.
const OF_PLAYER: &str = "get find the my m p current main local target transform trans tr object obj go game body \
    node ref reference instance character controller script health stats collider rb pc";
const PLACES: &str = "pos position point location loc origin source destination";
const PRESENTATION: &str = "anim audio sound sfx music sprite render mesh particle light text label icon bar slider \
    debug gizmo effect vfx tween material image canvas camera handles";
const DYING: &str = "die dies died dead death dying kill killed destroy despawn remove defeated";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    Hurts,
    Kills,
}

/// Whether a name holds any of some words, in any case and with or without underscores.
pub fn mentions(name: &str, words: &str) -> bool {
    let name = loosely(name);
    words.split_whitespace().any(|word| name.contains(word))
}

fn is_among(word: &str, words: &str) -> bool {
    let unnumbered = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    words.split_whitespace().any(|listed| listed == unnumbered)
}

/// As [`mentions`], for words so short that they hide in others.
fn has_word(name: &str, words: &str) -> bool {
    snake_case(name).split('_').any(|word| is_among(word, words))
}

fn has_only(name: &str, lists: &[&str]) -> bool {
    snake_case(name).split('_').all(|word| lists.iter().any(|words| is_among(word, words)))
}

/// "Player", "player" or "players".
pub fn is_just_player(name: &str) -> bool {
    is_among(loosely(name).trim_end_matches('s'), PLAYER)
}

pub fn is_player(name: &str) -> bool {
    is_just_player(name) || has_word(name, PLAYER) && has_only(name, &[PLAYER, OF_PLAYER])
}

pub fn is_player_path(name: &str) -> bool {
    (has_word(name, PLAYER) || is_quarry(name)) && has_only(name, &[PLAYER, OF_PLAYER, "path"])
}

pub fn is_players_place(name: &str) -> bool {
    has_word(name, PLAYER) && has_word(name, PLACES) && has_only(name, &[PLAYER, OF_PLAYER, PLACES, "global"])
}

/// Of an empty reference to something that has a place.
pub fn is_quarry(name: &str) -> bool {
    has_word(name, "target goal") && has_only(name, &[OF_PLAYER, "goal follow chase to"])
}

pub fn is_attacker(parameter: &str) -> bool {
    has_word(parameter, "body other attacker source")
}

pub fn is_place(name: &str) -> bool {
    has_word(name, PLACES)
}

pub fn is_route(name: &str) -> bool {
    let many = "points waypoints spots markers posts nodes positions locations destinations targets list route path";
    has_word(name, "waypoints route") && !has_word(name, "index count")
        || has_word(name, "patrol way waypoint move wander") && has_word(name, many)
        || has_only(name, &[many]) && !has_word(name, "list targets path")
}

pub fn is_wall(name: &str) -> bool {
    mentions(name, "obstacle obstruct wall cover block ground environment terrain level world solid bush")
}

/// Narrower than [`is_wall`], since a tag for the ground is never meant for what the enemy runs into.
pub fn is_wall_tag(name: &str) -> bool {
    mentions(name, "obstacle wall")
}

/// Of a mask or a layer.
pub fn holds_player(name: &str) -> bool {
    mentions(name, PLAYER) || mentions(name, "target")
}

pub fn is_health(name: &str) -> bool {
    let is_other = has_word(name, "max maximum bar regen starting start initial");
    (mentions(name, "health hitpoint") || has_word(name, "hp life lives vida vidas vie leben hearts")) && !is_other
}

/// Of a number outside itself that an enemy lowers.
pub fn is_other_tally(name: &str) -> bool {
    mentions(name, "score stamina mana ammo coin gold money speed time count sanity energy cooldown")
        || mentions(name, "enem zombie monster kill wave spawn alive left remaining number")
}

/// What a method of something outside the enemy does to the player.
pub fn harm(method: &str, is_players: bool) -> Option<Harm> {
    let is_question = has_word(method, "is has can get play show on check add enemy");
    let is_of_player = is_players || has_word(method, PLAYER);
    let is_end = mentions(method, "gameover loselife losegame") || has_word(method, "caught jumpscare");
    let kills = !is_question && is_of_player && has_word(method, "kill die death catch respawn");
    if kills || is_end && !has_word(method, "is has") {
        return Some(Harm::Kills);
    }
    let hurts = has_word(method, "damage damaged dmg hurt hit harm")
        && !has_word(method, "is has can play show")
        && !method.eq_ignore_ascii_case("get_damage");
    if hurts && is_of_player { Some(Harm::Hurts) } else { None }
}

/// Whether giving a bool outside the enemy that value is the end of the player.
pub fn ends_round(field: &str, is_on: bool) -> bool {
    if has_word(field, "enemy boss monster") {
        return false;
    }
    if is_on { has_word(field, "dead caught") || mentions(field, "gameover") } else { has_word(field, "alive") }
}

/// What a player who is alive and in plain sight would answer, if the name tells. True is 1.
pub fn of_living_player(member: &str) -> Option<f32> {
    let out_of_reach = "dead dying hidden hiding invisible invincible invulnerable caught safe crouching sneaking";
    if has_word(member, out_of_reach) {
        Some(0.0)
    } else if has_word(member, "alive visible detectable") {
        Some(1.0)
    } else if is_health(member) {
        Some(100.0)
    } else {
        None
    }
}

/// For a test that could not be worked out.
pub fn is_usually_true(test: &str) -> bool {
    mentions(test, "alive enabled active canmove started playing running ready") && !is_for_show(test)
}

/// Whether a method's name says that the enemy has been hit.
pub fn is_hit(method: &str) -> bool {
    has_word(method, "damage damaged dmg hurt hit shot")
        && !has_word(method, "deal do attack hitbox player inflict on is get end finished")
}

pub fn is_dying(method: &str) -> bool {
    has_word(method, DYING)
}

pub fn follows_a_wound(method: &str) -> bool {
    is_dying(method) || has_word(method, "damage damaged dmg hurt hurtbox hit knockback stun")
}

pub fn is_sight(name: &str) -> bool {
    has_word(name, "see sees sight vision view fov eye eyes spotted")
}

pub fn is_noise(method: &str) -> bool {
    has_word(method, "hear heard noise")
}

pub fn sets_up(method: &str) -> bool {
    has_word(method, "setup init initialize initialise configure")
        || has_word(method, "set assign")
            && (has_word(method, PLAYER) || has_word(method, "target waypoints route path points"))
}

/// Of something that the files do not give. The "mesh" in "NavMesh" is not.
pub fn is_for_show(name: &str) -> bool {
    mentions(&loosely(name).replace("navmesh", "").replace("context", ""), PRESENTATION)
}

pub fn is_shot(name: &str) -> bool {
    mentions(name, "bullet projectile arrow shot missile fireball bolt laser spell") && !mentions(name, "effect vfx")
}

/// What is spawned and is no shot.
pub fn is_leftover(name: &str) -> bool {
    let leftovers = "loot drop coin item pickup explo blood corpse ragdoll death dead reward popup smoke spark gem \
        orb number";
    is_for_show(name) || mentions(name, leftovers)
}

/// An area of the enemy's that the player's weapon comes into.
pub fn is_hurt_box(name: &str) -> bool {
    mentions(name, "hurt")
}

/// Of a sensor whose size is not known.
pub fn is_for_blows(name: &str) -> bool {
    mentions(name, "damage hurt hit attack harm")
}

/// The kind of a Godot node that no scene gives, without its 2D or 3D.
pub fn kind_of_node(name: &str) -> Option<&'static str> {
    let kinds = [
        ("timer cooldown", "Timer"),
        ("navigation agent", "NavigationAgent"),
        ("ray", "RayCast"),
        ("shape collision", "CollisionShape"),
        ("area zone box detect range sensor", "Area"),
    ];
    kinds.into_iter().find(|(words, _)| mentions(name, words)).map(|(_, kind)| kind)
}

/// A slider of the enemy's that sets up its shots.
pub fn gun_setting(field: &str) -> Option<Setting> {
    if mentions(field, "bulletspeed projectilespeed shotspeed arrowspeed") {
        Some(Setting::BulletSpeed)
    } else if mentions(field, "bulletdamage projectiledamage") || field == "damage" {
        Some(Setting::Damage)
    } else {
        None
    }
}
