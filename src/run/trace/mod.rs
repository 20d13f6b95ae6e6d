//! The trace CSV: a row a tick for the player and for each chaser. Both directions stream.

mod lines;
mod read;
mod write;

pub use read::Reader;
pub use write::Writer;

use crate::world::sim::Pose;
use glam::Vec2;
use std::sync::Arc;

const COLUMNS: [&str; 11] =
    ["time", "agent", "x", "z", "heading", "remaining", "state", "dest_x", "dest_z", "path_pending", "path_partial"];

/// The last two are read where an engine logs them, and never written.
const WRITTEN_COLUMNS: usize = 9;

/// One tick of a trace.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub time: f64,
    pub player: Pose,
    /// In the order of [`Reader::names`]. A chaser may miss a tick.
    pub chasers: Vec<Option<Row>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub pose: Pose,
    pub remaining: f32,
    pub path_pending: Option<bool>,
    pub path_partial: Option<bool>,
    pub state: Option<Arc<str>>,
    pub destination: Option<Vec2>,
}
