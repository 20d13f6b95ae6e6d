//! Short any-angle paths that keep clear of walls.
//!
//! Walls are grown by the clearance, so an agent is a point. A shortest path then bends only at the grown walls'
//! corners, and searches run on the graph of corners that see one another. Everything but the ground is worked out
//! when it is first needed and then kept. An answer never depends on what is kept.

mod cache;
mod graph;
mod ground;
mod path;
mod search;
mod visibility;

pub use graph::{Demand, LazyNav, Nav};
pub use ground::Patch;
pub use path::Path;
