//! Which candidates the level itself says are walls.
//!
//! What is kept to say what blocks comes first: properties, classes, collision shapes and collision layers. A layer that is
//! only named as walls joins them, unless they already cover it and it is just their picture. Last comes the absence of
//! floor. Where none of these is found nothing is taken, and the user is asked.

use super::candidates::{self, Candidate, Part, Pick, meaning_of_layer};
use super::level::{Layer, Level, Object, Purpose};
use super::names::{self, Meaning};
use super::raster::Mask;
use crate::support::words::listed;
use crate::world::stage::Cell;
use glam::Vec2;

/// A layer with this share of the map has its floor in it too.
const NEARLY_ALL: f32 = 0.92;
/// Of a layer's tiles. With this many marked some other way, the marks are the truth about the rest too.
pub const COVERED: f32 = 0.6;

#[derive(Default)]
pub struct Evidence {
    pub picks: Vec<Pick>,
    pub doubts: Vec<String>,
}

enum Reading {
    /// It is there to say what blocks.
    Sure(Cell, &'static str),
    Named(Cell),
    Open,
    /// It may block, or nothing says.
    Unknown,
}

fn by_name(meaning: Option<Meaning>) -> Reading {
    match meaning.map(|own| (own, own.cell())) {
        Some((Meaning::Collision, _)) => Reading::Sure(Cell::Wall, "by its name"),
        Some((_, Some(Cell::Floor))) => Reading::Open,
        Some((_, Some(cell))) => Reading::Named(cell),
        _ => Reading::Unknown,
    }
}

fn is_wall(meaning: Option<Meaning>) -> bool {
    matches!(meaning, Some(Meaning::Wall | Meaning::Collision))
}

fn of_layer(level: &Level, layer: &Layer) -> Reading {
    let meaning = meaning_of_layer(&layer.name, &layer.class);
    match (&layer.purpose, names::mark("", &layer.properties)) {
        (Purpose::Tone(Some(why)), _) => Reading::Sure(Cell::Wall, why),
        (Purpose::Tone(None) | Purpose::Art, _) => Reading::Open,
        _ if layer.tiles.is_empty() || names::role_of_tiles(&layer.name).is_some() => Reading::Open,
        (Purpose::Any, Some(mark)) if mark.cell == Cell::Floor => Reading::Open,
        (Purpose::Any, Some(mark)) => Reading::Sure(
            meaning.and_then(Meaning::cell).filter(|own| *own == Cell::Fence).unwrap_or(mark.cell),
            "by its property",
        ),
        (Purpose::Any, None) => by_name(meaning),
        (Purpose::Logic, _) => {
            let grid = layer.name.split('/').next().unwrap_or_default();
            let mut values = level.layers.iter().filter(|own| own.name.split('/').next() == Some(grid));
            // Where one value is called the wall, another with a name of its own is something else.
            let is_apart = !layer.class.is_empty() && values.any(|own| is_wall(names::meaning(&own.class)));
            match (names::meaning(&layer.class), by_name(meaning)) {
                (Some(Meaning::Bulky), _) if is_apart || is_wall(names::meaning(grid)) => {
                    Reading::Sure(Cell::Wall, "by its name")
                }
                (None, _) if is_apart => Reading::Unknown,
                (_, Reading::Named(cell)) => Reading::Sure(cell, "by its name"),
                (_, reading) => reading,
            }
        }
    }
}

/// No larger than someone who stands on one tile.
fn is_small(object: &Object) -> bool {
    object.size.cmple(Vec2::new(1.01, 2.01)).all()
}

fn of_objects(level: &Level, object: &Object, layers_with_walls: &[&str]) -> Reading {
    let own = format!("{} {}", object.class, object.name);
    let own =
        names::meaning(&own).or_else(|| candidates::picture_name(level, object).and_then(|name| names::meaning(&name)));
    let of_layer = meaning_of_layer(&object.layer, "");
    let is_shaped = object.tile.is_some_and(|own| !level.kinds[own.0 as usize].shapes.is_empty());
    let is_solid_layer = object.is_on_solid_layer || is_wall(of_layer);
    match (names::mark("", &object.properties), own.and_then(Meaning::cell)) {
        (Some(mark), _) if mark.cell == Cell::Floor => Reading::Open,
        (Some(mark), own) => {
            Reading::Sure(own.filter(|own| *own == Cell::Fence).unwrap_or(mark.cell), "by its property")
        }
        (_, Some(Cell::Floor)) if !(is_solid_layer && matches!(own, Some(Meaning::Floor | Meaning::Overhead))) => {
            Reading::Open
        }
        (_, Some(cell)) if cell != Cell::Floor => Reading::Sure(cell, "by its name"),
        // A coin's shape is for picking it up, and a villager's for talking to it.
        _ if is_shaped && own.is_none() && of_layer == Some(Meaning::Decor) => Reading::Open,
        _ if is_shaped && own.is_none() && !is_solid_layer && of_layer != Some(Meaning::Bulky) && is_small(object) => {
            Reading::Unknown
        }
        _ if is_shaped => Reading::Sure(Cell::Wall, "by its tile's collision shapes"),
        // Where the walls are called so, what is called something else is not one.
        _ if own.is_none() && !object.label().is_empty() && layers_with_walls.contains(&object.layer.as_str()) => {
            Reading::Unknown
        }
        _ if is_solid_layer => Reading::Sure(Cell::Wall, "by its layer"),
        _ => match by_name(of_layer) {
            Reading::Named(cell) => Reading::Sure(cell, "by its layer"),
            reading => reading,
        },
    }
}

/// `actors` are the places of the level's own player and chasers.
pub fn weigh(level: &Level, all: &[Candidate], actors: &[Vec2]) -> Evidence {
    let named_walls = level.objects.iter().filter(|own| is_wall(names::meaning(own.label())));
    let mut layers_with_walls: Vec<&str> = named_walls.map(|own| own.layer.as_str()).collect();
    layers_with_walls.dedup();
    let (mut found, mut named, mut unknown) = (Evidence::default(), Vec::new(), Vec::new());
    for candidate in all {
        let reading = match &candidate.part {
            Part::Layer(layer) => of_layer(level, &level.layers[*layer]),
            Part::Tiles(_, Some(cell)) => Reading::Sure(*cell, "as the tileset says"),
            Part::Shapes(_) => Reading::Sure(Cell::Wall, "as the tileset says"),
            Part::Objects(objects) => of_objects(level, &level.objects[objects[0]], &layers_with_walls),
            _ => Reading::Open,
        };
        let is_full = || {
            matches!(candidate.part, Part::Layer(own) if level.layers[own].purpose == Purpose::Any)
                && candidate.mask(level).share() >= NEARLY_ALL
        };
        match reading {
            Reading::Sure(Cell::Wall, _) | Reading::Named(Cell::Wall) if is_full() => unknown.push(candidate),
            Reading::Sure(cell, why) => found.take(candidate, cell, why),
            Reading::Named(cell) => named.push((candidate, cell)),
            Reading::Unknown => unknown.push(candidate),
            Reading::Open => {}
        }
    }

    let mut sure = Mask::new(level, 1);
    found
        .picks
        .iter()
        .filter(|pick| pick.cell.blocks_walking())
        .for_each(|pick| pick.candidate.paint(level, &mut sure));
    let is_marked = found.has_walls();
    for (candidate, cell) in named {
        if cell != Cell::Wall || candidate.mask(level).share_in(&sure) < COVERED {
            found.take(candidate, cell, "by its name");
        }
    }
    found.by_actors(level, &mut unknown, actors);
    found.by_floor(level, all, &unknown, actors);

    let may_block = |own: &&&Candidate| match &own.part {
        Part::Layer(layer) => {
            level.layers[*layer].purpose == Purpose::Logic
                || !is_marked && own.count < level.size.element_product() as usize
        }
        Part::Objects(objects) => {
            is_wall(meaning_of_layer(&level.objects[objects[0]].layer, ""))
                || level.objects[objects[0]].tile.is_some_and(|(kind, _)| !level.kinds[kind as usize].shapes.is_empty())
                || !is_marked && meaning_of_layer(&own.name, "").is_some()
        }
        _ => false,
    };
    let doubted: Vec<String> = unknown.iter().filter(may_block).map(|own| own.name.clone()).collect();
    if found.has_walls() {
        found.doubts.extend(
            (!doubted.is_empty()).then(|| format!("Nothing says whether {} should block too.", listed(doubted))),
        );
    } else if unknown.iter().any(|own| matches!(own.part, Part::Layer(_))) {
        found.picks.clear();
    }
    found
}

impl Evidence {
    fn take(&mut self, candidate: &Candidate, cell: Cell, why: &str) {
        self.picks.push(Pick { candidate: candidate.clone(), cell, why: why.to_owned() });
    }

    fn has_walls(&self) -> bool {
        self.picks.iter().any(|pick| pick.cell == Cell::Wall)
    }

    /// A grid of logic with one nameless value is either the walls or the floor, and where everyone stands tells which.
    fn by_actors(&mut self, level: &Level, unknown: &mut Vec<&Candidate>, actors: &[Vec2]) {
        let mut values = all_values(level);
        let (Some(value), None) = (values.next(), values.next()) else { return };
        let Some(position) = unknown.iter().position(|own| own.part == Part::Layer(value)) else { return };
        let mask = unknown[position].mask(level);
        match actors.iter().filter(|at| mask.holds(**at)).count() {
            _ if actors.is_empty() || self.has_walls() => return,
            0 => self.take(unknown[position], Cell::Wall, "as the one grid of logic, on which nobody stands"),
            count if count == actors.len() => {
                self.take(&candidates::outside_of(level, vec![value]), Cell::Wall, "since everyone stands on that grid")
            }
            _ => return,
        }
        self.doubts.push(format!("The value in {} has no name that says what it is.", unknown.remove(position).name));
    }

    fn by_floor(&mut self, level: &Level, all: &[Candidate], unknown: &[&Candidate], actors: &[Vec2]) {
        let means = |wanted: &[Meaning]| {
            let is_wanted = |own: &Layer| {
                !own.tiles.is_empty()
                    && !matches!(own.purpose, Purpose::Tone(_))
                    && meaning_of_layer(&own.name, &own.class).is_some_and(|own| wanted.contains(&own))
            };
            (0..level.layers.len()).filter(|own| is_wanted(&level.layers[*own])).collect::<Vec<_>>()
        };
        let is_backdrop = |own: &usize| {
            level.layers[*own].tiles.len() as f32 >= NEARLY_ALL * level.size.element_product() as f32
                && !means(&[Meaning::Floor]).contains(own)
        };
        let is_taken = |own: &usize| {
            self.picks.iter().any(|pick| pick.candidate.part == Part::Layer(*own) && pick.cell != Cell::Wall)
        };
        let void = match all.iter().find(|own| matches!(own.part, Part::Outside(_))) {
            _ if means(&[Meaning::Floor]).is_empty() => return,
            empty if self.has_walls() || self.picks.iter().any(|pick| pick.cell == Cell::Fence) => empty.cloned(),
            _ if unknown.iter().any(|own| matches!(own.part, Part::Layer(_))) => None,
            _ => {
                let floors = means(&[Meaning::Floor, Meaning::Turf, Meaning::Cover])
                    .into_iter()
                    .filter(|own| !is_backdrop(own) || is_taken(own));
                Some(candidates::outside_of(level, floors.collect()))
            }
        };
        let Some((mask, void)) = void.filter(|own| own.count > 0).map(|own| (own.mask(level), own)) else { return };
        let mut floor = Mask::new(level, 1);
        means(&[Meaning::Floor, Meaning::Turf]).into_iter().for_each(|own| floor.tiles(&level.layers[own], |_| true));
        // With nobody on it to tell, a few patches or a shape on a painted background are no floor plan.
        let is_bare = all.iter().any(|own| matches!(own.part, Part::Outside(_)) && own.count * 2 > void.count);
        let is_plan = !actors.is_empty() || if self.has_walls() { floor.count() * 4 > void.count } else { is_bare };
        if is_plan && actors.iter().filter(|at| mask.holds(**at)).count() * 2 < actors.len().max(1) {
            self.take(&void, Cell::Wall, "since there is no floor there");
        }
    }
}

fn all_values(level: &Level) -> impl Iterator<Item = usize> {
    (0..level.layers.len()).filter(|own| level.layers[*own].purpose == Purpose::Logic)
}

/// The layers on top of a layer of water, each with whether it is land. Over a sea that fills the map, most are.
pub fn lying_over(level: &Level, water: usize) -> impl Iterator<Item = (&Layer, bool)> {
    let is_sea = level.layers[water].tiles.len() as f32 >= NEARLY_ALL * level.size.element_product() as f32;
    level.layers[water + 1..].iter().filter_map(move |own| match meaning_of_layer(&own.name, &own.class) {
        _ if own.purpose == Purpose::Art => None,
        Some(Meaning::Low | Meaning::Decor | Meaning::Overhead) => None,
        meaning => Some((own, is_sea || matches!(meaning, Some(Meaning::Floor | Meaning::Turf)))),
    })
}
