//! One machine with one set of values, and all that has been worked out about it.

use super::cores::{CycleSearch, Suspect, search_cycles};
use super::graph::Graph;
use super::held::{DT, Model};
use super::moves::Walker;
use super::placing::Space;
use super::ties::PlayerTraits;
use super::tour::Tour;
use super::witness::{Confirmed, Unconfirmed, confirm};
use crate::rules::Machine;
use crate::support::job::Job;
use std::cell::OnceCell;

pub struct Study<'a> {
    pub model: &'a Model<'a>,
    pub space: &'a Space<'a>,
    pub walker: &'a Walker<'a>,
    pub graph: Graph,
    pub cycles: CycleSearch,
    pub job: &'a Job,
    tour: OnceCell<Tour>,
}

pub fn study<T>(
    machine: &Machine,
    values: &[f32],
    player_traits: PlayerTraits,
    job: &Job,
    ask: impl FnOnce(&Study<'_>) -> T,
) -> T {
    let model = &Model::new(machine, values, DT);
    let space = &Space::new(model, player_traits);
    let walker = &Walker::new(space);
    let graph = Graph::new(walker, None, job);
    let mut cycles = search_cycles(walker, &graph, job);
    cycles.suspects.sort_by_key(|suspect| (suspect.lap.severity, suspect.lap.edges.len(), suspect.lap.cause));
    ask(&Study { model, space, walker, graph, cycles, job, tour: OnceCell::new() })
}

impl Study<'_> {
    pub fn tour(&self) -> &Tour {
        self.tour.get_or_init(|| Tour::new(self.walker, self.job))
    }

    pub fn confirm(&self, suspect: &Suspect) -> Result<Confirmed, Unconfirmed> {
        confirm(self.model, self.tour(), suspect)
    }
}
