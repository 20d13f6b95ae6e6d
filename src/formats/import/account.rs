//! What the user is told of an import: what could be walls, what was taken, and what was left out.

use super::candidates::{Candidate, Part, Pick};
use super::cast::{self, Placed};
use super::level::Level;
use crate::world::stage::Cell;
use std::collections::BTreeMap;

pub const MOST_LISTED: usize = 30;

/// A candidate for the walls, as the user is shown it.
#[derive(Clone, Debug)]
pub struct Offer {
    pub name: String,
    pub title: String,
    pub about: String,
    /// `Floor` if it is not taken.
    pub cell: Cell,
    pub why: String,
}

pub fn offers(all: &[Candidate], picks: &[Pick]) -> Vec<Offer> {
    let by_name: BTreeMap<&str, &Pick> = picks.iter().map(|pick| (pick.candidate.name.as_str(), pick)).collect();
    let mut seen = std::collections::BTreeSet::new();
    let candidates = all
        .iter()
        .chain(picks.iter().map(|pick| &pick.candidate))
        .filter(|own| own.count > 0 && seen.insert(&own.name));
    let offer = |own: &Candidate| {
        let (cell, why) =
            by_name.get(own.name.as_str()).map_or((Cell::Floor, String::new()), |pick| (pick.cell, pick.why.clone()));
        Offer { name: own.name.clone(), title: own.title(), about: own.about(), cell, why }
    };
    candidates.map(offer).collect()
}

/// `None` with nothing to list.
pub fn sentence(start: &str, mut items: Vec<String>) -> Option<String> {
    let more = items.split_off(items.len().min(MOST_LISTED)).len();
    items.extend((more > 0).then(|| format!("and {more} more")));
    (!items.is_empty()).then(|| format!("{start}: {}.", items.join(", ")))
}

/// What was taken and why, and what was left out.
pub fn account(level: &Level, all: &[Candidate], picks: &[Pick], placed: &Placed) -> Vec<String> {
    let taken = |cell: Cell| {
        picks
            .iter()
            .filter(|pick| pick.cell == cell)
            .map(|pick| format!("{} ({})", pick.candidate.title(), pick.why))
            .collect()
    };
    let left: Vec<&Candidate> =
        all.iter().filter(|own| picks.iter().all(|pick| pick.candidate.part != own.part)).collect();
    let mut objects: BTreeMap<&str, usize> = BTreeMap::new();
    let shapes = left.iter().flat_map(|own| if let Part::Objects(objects) = &own.part { &objects[..] } else { &[] });
    for class in shapes.map(|own| cast::class_of(&level.objects[*own])).chain(placed.spare.iter().map(String::as_str)) {
        *objects.entry(class).or_default() += 1;
    }
    let gives_walls = |layer: usize, pick: &Pick| match &pick.candidate.part {
        Part::Tiles(kinds, _) | Part::Shapes(kinds) => {
            level.layers[layer].tiles.iter().any(|tile| kinds.contains(&tile.kind))
        }
        _ => false,
    };
    let is_unused_layer = |own: &&&Candidate| matches!(own.part, Part::Layer(layer) if own.count > 0 && !picks.iter().any(|pick| gives_walls(layer, pick)));
    let lists = [
        ("Walls", taken(Cell::Wall)),
        ("Blocking the way but not the view", taken(Cell::Fence)),
        ("Blocking the view only", taken(Cell::Thicket)),
        ("Layers left out", left.iter().filter(is_unused_layer).map(|own| own.name.clone()).collect()),
        (
            "Objects left out",
            objects
                .into_iter()
                .map(|(name, count)| if count > 1 { format!("{name} ({count})") } else { name.to_owned() })
                .collect(),
        ),
        ("Levels left out", level.siblings.iter().filter(|own| Some(*own) != level.name.as_ref()).cloned().collect()),
        ("Set by properties", placed.values.iter().map(|(name, value)| format!("{name}={value}")).collect()),
    ];
    lists
        .into_iter()
        .filter_map(|(start, items)| sentence(start, items))
        .chain(placed.notes.iter().take(MOST_LISTED).cloned())
        .collect()
}
