//! What the names, classes and properties in a level say of a thing. Only whole words count.

use super::json::number;
use super::level::{Object, Properties};
use crate::formats::vocabulary::{CHASER, PLAYER, ROUTE, START, is_among, words};
use crate::world::stage::{Cell, Role};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// Kept to say what blocks.
    Collision,
    /// Named as walls, though it may be only their picture.
    Wall,
    /// Blocks walking and not sight.
    Low,
    /// Blocks sight and not walking.
    Cover,
    /// Where one can walk, so that where it is absent one cannot.
    Floor,
    /// A kind of ground, which may be only a patch.
    Turf,
    /// Drawn above everyone.
    Overhead,
    /// For show, or to be walked through or picked up.
    Decor,
    /// Blocks in most games, and not in all.
    Bulky,
}

const COLLISION: &str = "collision collider collide collidable colliding colision colisione colisao colisoe colisão collisione kollision \
    kollisionen col coll solid block blocked blocking blocker impassable impassible unwalkable unpassable nowalk obstacle obstaculo \
    obstruction barrier boundary boundarie bound physic 衝突 当たり判定 충돌 碰撞";
const WALL: &str = "wall mur muro pared parede wand 壁 벽 墙 стена стены";
const LOW: &str = "water pit hole lava chasm abyss river lake sea ocean pond moat fence railing agua eau wasser";
const FLOOR: &str = "floor flooring ground walkable passable land island suelo piso sol boden 床 地面 바닥";
const TURF: &str = "grass dirt path road sand carpet bridge mud snow ice shallow background bg base empty air";
const OVERHEAD: &str = "above over overlay overhead roof rooftop ceiling canopy foreground fg";
const DECOR: &str = "top decor deco decoration decorative decal detail shadow light lighting flower ladder stair door doorway trigger \
    sensor zone event teleport warp portal camera sound music health coin gold gem heart key ammo potion item pickup powerup loot \
    collectible weapon sign text dialog checkpoint npc villager townsfolk townspeople townsperson townsman people \
    person citizen character merchant shopkeeper treasure money star apple fruit";
const BULKY: &str = "tree rock stone boulder house building cliff mountain furniture table crate box barrel pillar column bush hedge \
    statue bookshelf counter structure prop";

/// These say nothing of whose place it is.
const PLACE: &str = "point position pos location place marker spawner layer object";
/// A name with one of these is of something that belongs to an actor.
const BELONGINGS: &str =
    "door gate trigger zone area wall key bullet blocker barrier bound collision sign room tower house";

pub struct Mark {
    pub cell: Cell,
    /// Such as `property:collides`.
    pub name: String,
}

pub fn meaning(name: &str) -> Option<Meaning> {
    let words = words(name);
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    let is_denied = has("no non not without");
    Some(match () {
        () if is_denied && has("walk walkable passable") => Meaning::Collision,
        () if is_denied && (has(COLLISION) || has(WALL)) || has("nocollision nocollide") => Meaning::Decor,
        () if has("tall long high") && has("grass") || has("tallgrass thicket reed smoke") => Meaning::Cover,
        () if has(LOW) && !has("shallow bridge") && !has(DECOR) && !has(FLOOR) && !has(WALL) => Meaning::Low,
        () if has(COLLISION) && !has("camera") => Meaning::Collision,
        () if has(OVERHEAD) => Meaning::Overhead,
        () if has(DECOR) => Meaning::Decor,
        () if has(WALL) && has(FLOOR) => return None,
        () if has(WALL) => Meaning::Wall,
        () if has(FLOOR) => Meaning::Floor,
        () if has(TURF) => Meaning::Turf,
        () if has(BULKY) => Meaning::Bulky,
        () => return None,
    })
}

impl Meaning {
    /// `None` where the name does not settle it.
    pub fn cell(self) -> Option<Cell> {
        match self {
            Self::Collision | Self::Wall => Some(Cell::Wall),
            Self::Low => Some(Cell::Fence),
            Self::Cover => Some(Cell::Thicket),
            Self::Floor | Self::Turf | Self::Overhead | Self::Decor => Some(Cell::Floor),
            Self::Bulky => None,
        }
    }
}

fn is_on(value: &Value) -> bool {
    let is_denial = |text: &str| ["false", "no", "none", "off"].contains(&text.trim().to_lowercase().as_str());
    !(value.is_null() || *value == false || number(value) == Some(0.0) || value.as_str().is_some_and(is_denial))
}

/// What a class or properties say that a tile, a layer or an object blocks. Water that "collides" is still water.
pub fn mark(class: &str, properties: &Properties) -> Option<Mark> {
    let of_class = |class: &str| Some(Mark { cell: meaning(class)?.cell()?, name: format!("class:{class}") });
    let of_property = |(name, value): &(String, Value)| {
        let has = |list: &str| words(name).iter().any(|word| is_among(word, list));
        let cell = match meaning(name) {
            _ if has("type class kind terrain tag material") && value.is_string() => return of_class(value.as_str()?),
            _ if has("opaque sight vision") => is_on(value).then_some(Cell::Thicket)?,
            Some(Meaning::Floor) if has("walkable passable") => [Cell::Wall, Cell::Floor][usize::from(is_on(value))],
            Some(Meaning::Collision | Meaning::Wall) => [Cell::Floor, Cell::Wall][usize::from(is_on(value))],
            Some(own @ (Meaning::Low | Meaning::Cover)) if is_on(value) => own.cell()?,
            _ => return None,
        };
        Some(Mark { cell, name: format!("property:{name}") })
    };
    let by_property: Vec<Mark> = properties.iter().filter_map(of_property).collect();
    let is_denied = by_property.iter().any(|own| own.cell == Cell::Floor && own.name.starts_with("property:"));
    let all = of_class(class).filter(|_| !is_denied).into_iter().chain(by_property);
    all.min_by_key(|own| {
        [Cell::Fence, Cell::Wall, Cell::Thicket].iter().position(|cell| *cell == own.cell).unwrap_or(3)
    })
}

pub fn is_route(name: &str) -> bool {
    words(name).iter().any(|word| is_among(word, ROUTE))
}

pub fn says(name: &str, wanted: &str) -> bool {
    words(name).iter().any(|word| word == wanted || word.strip_suffix("er") == Some(wanted) || is_among(word, wanted))
}

/// A bare "start" or "spawn" gives way to any object that is called the player.
pub fn is_player_by_name(object: &Object) -> bool {
    words(&format!("{} {}", object.class, object.name)).iter().any(|word| is_among(word, PLAYER))
}

pub fn role(name: &str) -> Option<Role> {
    let mut words = words(name);
    words.retain(|word| !is_among(word, PLACE));
    let has = |list: &str| words.iter().any(|word| is_among(word, list));
    Some(match () {
        () if has("goal finish exit") && !has(CHASER) && !has("sign") => Role::Goal,
        () if has(BELONGINGS) => return None,
        () if has("route path waypoint") || is_among(words.last()?, ROUTE) => {
            if has(PLAYER) {
                return None;
            } else {
                Role::Route
            }
        }
        () if has(CHASER) => Role::Chaser,
        () if has(PLAYER)
            || words.iter().all(|word| is_among(word, START) || is_among(word, "level map default main"))
                && has(START) =>
        {
            Role::Player
        }
        () if has("sheep popup") && words.iter().all(|word| is_among(word, "sheep popup spawn")) => Role::Popup,
        () => return None,
    })
}

/// For a layer of tiles, where "Above Player" is no player.
pub fn role_of_tiles(name: &str) -> Option<Role> {
    let lists = [CHASER, PLAYER, START, PLACE];
    role(name).filter(|_| words(name).iter().all(|word| lists.iter().any(|list| is_among(word, list))))
}

/// By its class and name, a property that stands for its class, or else its layer.
pub fn role_of(object: &Object) -> Option<Role> {
    let own = format!("{} {}", object.class, object.name);
    let kinds = object
        .properties
        .iter()
        .filter(|(name, _)| ["type", "class", "kind", "entity"].contains(&name.to_lowercase().as_str()));
    let kinds = kinds.filter_map(|own| own.1.as_str()).fold(own.clone(), |all, own| format!("{all} {own}"));
    let of_layer = role(object.layer.rsplit('/').next()?).filter(|_| meaning(&own).is_none());
    match (role(&kinds).or_else(|| role(&object.class).filter(|own| *own != Role::Player)), of_layer) {
        (Some(Role::Player), Some(Role::Chaser)) if !is_player_by_name(object) => of_layer,
        // "Spawns" holds everything's.
        (None, Some(Role::Player))
            if !words(&own).iter().all(|word| is_among(word, PLACE)) && !says(&object.layer, "player") =>
        {
            None
        }
        (own, of_layer) => own.or(of_layer),
    }
}
