//! Short any-angle paths that keep clear of walls.
//!
//! Walls are grown by the clearance, so an agent is a point. A shortest path then bends only at the grown walls'
//! corners, and searches run on the graph of corners that see one another. Everything but the ground is worked out
//! when it is first needed and then kept. Which method answers never depends on what is kept.

mod cache;
mod graph;
mod ground;
mod path;
mod search;
mod visibility;

pub use graph::Demand;
pub use ground::{Ground, Patch};
pub use path::Path;

use crate::world::stage::Grid;
use graph::Graph;

/// Baked once for a grid and a clearance, and shared between threads.
#[derive(Debug)]
pub struct Nav {
    pub ground: Ground,
    graph: Graph,
}

impl Nav {
    pub fn bake(grid: &Grid, clearance: f32) -> Self {
        let ground = Ground::new(grid, clearance);
        Self { graph: Graph::new(&ground), ground }
    }
}
