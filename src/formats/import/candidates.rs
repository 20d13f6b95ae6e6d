//! Everything in a level that could be its walls, and the names that pick each.

use super::level::{Level, Object, Outline, Purpose};
use super::names::{self, Meaning};
use super::raster::Mask;
use crate::support::error::{Result, unknown};
use crate::support::files;
use crate::support::words::counted;
use crate::world::stage::{Cell, Role};
use std::collections::{BTreeMap, BTreeSet};

pub const NONE: &str = "none";
const OUTSIDE: &str = "outside:";

#[derive(Clone, Debug, PartialEq)]
pub enum Part {
    /// By its position among the layers.
    Layer(usize),
    /// The tiles of some kinds, with what marks them.
    Tiles(BTreeSet<u32>, Option<Cell>),
    /// The collision shapes of the tiles of some kinds.
    Shapes(BTreeSet<u32>),
    Objects(Vec<usize>),
    /// Wherever none of these layers has a tile.
    Outside(Vec<usize>),
}

#[derive(Clone, Debug)]
pub struct Candidate {
    pub name: String,
    pub part: Part,
    /// Of its tiles or objects.
    pub count: usize,
}

/// A candidate that is taken.
#[derive(Clone)]
pub struct Pick {
    pub candidate: Candidate,
    pub cell: Cell,
    pub why: String,
}

/// The last of a layer's names that says anything: its class, its own name, or a group's.
pub fn meaning_of_layer(name: &str, class: &str) -> Option<Meaning> {
    [class].into_iter().chain(name.rsplit('/')).find_map(names::meaning)
}

/// The name of a tile object's picture or tileset, if that says what sort of thing it is.
pub fn picture_name(level: &Level, object: &Object) -> Option<String> {
    let kind = &level.kinds[object.tile?.0 as usize];
    let names =
        [kind.sprite.as_ref().map(|sprite| files::stem(&sprite.file)), kind.name.split(':').nth(1).map(str::to_owned)];
    names.into_iter().flatten().find(|name| matches!(names::meaning(name), Some(Meaning::Decor | Meaning::Bulky)))
}

impl Candidate {
    /// Its name, in words.
    pub fn title(&self) -> String {
        match (&self.part, self.name.split_once(':')) {
            (Part::Shapes(_), _) => "Tiles' collision shapes".to_owned(),
            (Part::Outside(_), None) => "Where nothing is painted".to_owned(),
            (Part::Outside(_), Some((_, layers))) => format!("Outside {}", layers.replace('+', " and ")),
            (Part::Tiles(..), Some(("tile", own))) => {
                own.rsplit_once(':').map_or(format!("Tile {own}"), |(set, id)| format!("Tile {id} of {set}"))
            }
            (Part::Tiles(..), Some((_, mark))) => format!("Tiles marked {mark}"),
            _ => self.name.clone(),
        }
    }

    pub fn about(&self) -> String {
        match self.part {
            Part::Objects(_) => counted(self.count, "object", "objects"),
            Part::Outside(_) => counted(self.count, "place", "places"),
            _ => counted(self.count, "tile", "tiles"),
        }
    }

    /// Each of its shapes, where it lies.
    pub fn each_outline(&self, level: &Level, with: &mut dyn FnMut(&Outline)) {
        let shapes_of = |object: &Object| {
            let shapes =
                |(kind, placing): (u32, _)| level.kinds[kind as usize].shapes.iter().map(move |own| own.moved(placing));
            object.tile.into_iter().flat_map(shapes).collect::<Vec<_>>()
        };
        match &self.part {
            Part::Objects(objects) => {
                for object in objects.iter().map(|own| &level.objects[*own]) {
                    let shapes = shapes_of(object);
                    if shapes.is_empty() { with(&object.outline) } else { shapes.iter().for_each(&mut *with) }
                }
            }
            Part::Shapes(kinds) => {
                for layer in underfoot(level).map(|own| &level.layers[own]) {
                    for (tile, kind) in layer
                        .tiles
                        .iter()
                        .filter(|own| kinds.contains(&own.kind))
                        .map(|own| (own, &level.kinds[own.kind as usize]))
                    {
                        kind.shapes.iter().for_each(|shape| with(&shape.moved(layer.placing(*tile, kind))));
                    }
                }
            }
            _ => {}
        }
    }

    pub fn paint(&self, level: &Level, mask: &mut Mask) {
        match &self.part {
            Part::Layer(layer) => mask.tiles(&level.layers[*layer], |_| true),
            Part::Tiles(kinds, mark) => {
                let is_wanted: Vec<bool> = (0..level.kinds.len() as u32).map(|kind| kinds.contains(&kind)).collect();
                let layers: Vec<usize> =
                    if mark.is_some() { underfoot(level).collect() } else { (0..level.layers.len()).collect() };
                layers.into_iter().for_each(|layer| mask.tiles(&level.layers[layer], |kind| is_wanted[kind as usize]));
            }
            Part::Outside(layers) => {
                let mut floor = mask.clone();
                floor.cells.fill(false);
                layers.iter().for_each(|layer| floor.tiles(&level.layers[*layer], |_| true));
                mask.cells.iter_mut().zip(floor.cells).for_each(|(cell, is_floor)| *cell |= !is_floor);
            }
            _ => self.each_outline(level, &mut |outline| mask.shape(outline)),
        }
    }

    /// With a cell to a tile.
    pub fn mask(&self, level: &Level) -> Mask {
        let mut mask = Mask::new(level, 1);
        self.paint(level, &mut mask);
        mask
    }

    pub fn outside(level: &Level, name: &str, layers: Vec<usize>) -> Self {
        let mut own = Self { name: name.to_owned(), part: Part::Outside(layers), count: 0 };
        own.count = own.mask(level).count();
        own
    }
}

/// The layers in which a tile's mark counts. One walks under a roof, whatever it is made of.
fn underfoot(level: &Level) -> impl Iterator<Item = usize> {
    (0..level.layers.len()).filter(|own| meaning_of_layer(&level.layers[*own].name, "") != Some(Meaning::Overhead))
}

/// `roles` has each object's. One that has a role is no wall.
pub fn all(level: &Level, roles: &[Option<Role>]) -> Vec<Candidate> {
    let layers = || {
        level.layers.iter().enumerate().filter(|(_, layer)| {
            layer.tiles.iter().take(1).all(|tile| !level.kinds[tile.kind as usize].name.is_empty())
        })
    };
    let has_values = |name: &str| {
        level.layers.iter().any(|own| own.purpose == Purpose::Logic && own.name.split('/').next() == Some(name))
    };
    let mut all: Vec<Candidate> = layers()
        .filter(|(_, layer)| layer.purpose != Purpose::Art || !has_values(&layer.name))
        .map(|(position, layer)| Candidate {
            name: layer.name.clone(),
            part: Part::Layer(position),
            count: layer.tiles.len(),
        })
        .collect();

    let mut counts = vec![0; level.kinds.len()];
    underfoot(level).flat_map(|own| &level.layers[own].tiles).for_each(|tile| counts[tile.kind as usize] += 1);
    let mut groups: BTreeMap<(String, Option<usize>), BTreeSet<u32>> = BTreeMap::new();
    for (position, kind) in (0..).zip(&level.kinds).filter(|own| counts[own.0 as usize] > 0) {
        let mark = names::mark(&kind.class, &kind.properties);
        // A shape is nearer the truth than the whole tile, and only a property can say that it does not count.
        let is_shaped = !kind.shapes.is_empty()
            && mark
                .as_ref()
                .is_none_or(|own| own.cell == Cell::Wall || own.name.starts_with("class:") && own.cell == Cell::Floor);
        let key = match mark {
            _ if is_shaped => ("shapes".to_owned(), None),
            Some(mark) if mark.cell != Cell::Floor => (mark.name, Some(mark.cell as usize)),
            _ if kind.class.is_empty() => continue,
            _ => (format!("class:{}", kind.class), None),
        };
        groups.entry(key).or_default().insert(position);
    }
    all.extend(groups.into_iter().map(|((name, cell), kinds)| {
        let count = kinds.iter().map(|kind| counts[*kind as usize]).sum();
        Candidate {
            part: if name == "shapes" {
                Part::Shapes(kinds)
            } else {
                Part::Tiles(kinds, cell.map(|own| Cell::ALL[own]))
            },
            name,
            count,
        }
    }));

    let mut objects: BTreeMap<String, Vec<usize>> = BTreeMap::new();
    for (position, object) in level
        .objects
        .iter()
        .enumerate()
        .filter(|(own, object)| roles[*own].is_none() && !object.outline.points.is_empty())
    {
        let is_shaped = object.tile.is_some_and(|own| !level.kinds[own.0 as usize].shapes.is_empty());
        let mark =
            names::mark("", &object.properties).map(|own| if own.cell == Cell::Floor { "open" } else { "marked" });
        let picture = picture_name(level, object).filter(|_| object.label().is_empty());
        let parts = [
            object.layer.as_str(),
            picture.as_deref().unwrap_or(object.label()),
            mark.or(is_shaped.then_some("shapes")).unwrap_or_default(),
        ];
        objects
            .entry(parts.into_iter().filter(|own| !own.is_empty()).collect::<Vec<_>>().join("/"))
            .or_default()
            .push(position);
    }
    all.extend(objects.into_iter().map(|(name, own)| Candidate { name, count: own.len(), part: Part::Objects(own) }));

    let empty = Candidate::outside(level, "empty", layers().map(|own| own.0).collect());
    all.extend(Some(empty).filter(|own| own.count > 0 && layers().next().is_some()));
    all
}

/// Those that a name picks: one, all in a group, one kind of tile, or what lies outside some layers.
pub fn named(level: &Level, all: &[Candidate], wanted: &str) -> Result<Vec<Candidate>> {
    let loose = wanted.to_lowercase();
    let is_floor = |own: &Candidate| matches!(own.part, Part::Layer(layer) if meaning_of_layer(&own.name, &level.layers[layer].class).and_then(Meaning::cell) == Some(Cell::Floor) && level.layers[layer].purpose == Purpose::Logic);
    type Test<'a> = &'a dyn Fn(&Candidate, &str) -> bool;
    let tests: [Test<'_>; 3] = [
        &|own, _| own.name == wanted,
        &|own, name| name.contains(&format!("/{loose}/")) && !is_floor(own),
        &|_, name| name.contains(&format!("/{loose}/")),
    ];
    for test in tests {
        let found: Vec<Candidate> =
            all.iter().filter(|own| test(own, &format!("/{}/", own.name.to_lowercase()))).cloned().collect();
        if !found.is_empty() {
            return Ok(found);
        }
    }
    let kinds: BTreeSet<u32> = (0..).zip(&level.kinds).filter(|own| own.1.name == wanted).map(|own| own.0).collect();
    match wanted.strip_prefix(OUTSIDE) {
        _ if wanted == NONE => Ok(Vec::new()),
        Some(floors) => {
            let mut layers = Vec::new();
            for floor in floors.split('+') {
                layers.extend(
                    named(level, all, floor)?
                        .iter()
                        .filter_map(|own| if let Part::Layer(layer) = own.part { Some(layer) } else { None }),
                );
            }
            Ok(vec![Candidate::outside(level, wanted, layers)])
        }
        None if kinds.is_empty() => Err(unknown("layer", wanted, all.iter().map(|own| &own.name))),
        None => {
            let count =
                level.layers.iter().flat_map(|layer| &layer.tiles).filter(|tile| kinds.contains(&tile.kind)).count();
            Ok(vec![Candidate { name: wanted.to_owned(), part: Part::Tiles(kinds, None), count }])
        }
    }
}

pub fn outside_of(level: &Level, layers: Vec<usize>) -> Candidate {
    let names: Vec<&str> = layers.iter().map(|own| level.layers[*own].name.as_str()).collect();
    Candidate::outside(level, &format!("{OUTSIDE}{}", names.join("+")), layers)
}

/// More to choose from, where nothing says what the walls are: the outside of each layer, and the commonest tiles.
pub fn further(level: &Level, all: &[Candidate]) -> Vec<Candidate> {
    let is_painted = |layer: &usize| {
        matches!(level.layers[*layer].purpose, Purpose::Any | Purpose::Logic) && !level.layers[*layer].tiles.is_empty()
    };
    let layers = all
        .iter()
        .filter_map(|own| if let Part::Layer(layer) = own.part { Some(layer) } else { None })
        .filter(is_painted);
    let outsides = layers
        .take(8)
        .map(|layer| outside_of(level, vec![layer]))
        .filter(|own| own.count > 0 && own.count * 10 < level.size.element_product() as usize * 9);
    let mut counts: Vec<(usize, usize)> = (0..level.kinds.len()).map(|kind| (0, kind)).collect();
    level
        .layers
        .iter()
        .filter(|own| own.purpose == Purpose::Any)
        .flat_map(|own| &own.tiles)
        .for_each(|tile| counts[tile.kind as usize].0 += 1);
    counts.sort_by_key(|own| std::cmp::Reverse(own.0));
    let tiles = counts.into_iter().take(6).filter(|own| own.0 > 0);
    outsides
        .chain(tiles.map(|(count, kind)| Candidate {
            name: level.kinds[kind].name.clone(),
            part: Part::Tiles([kind as u32].into(), None),
            count,
        }))
        .collect()
}
