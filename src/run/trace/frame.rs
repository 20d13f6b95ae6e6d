//! What a trace holds of one tick.

use crate::world::sim::Pose;
use glam::Vec2;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub time: f64,
    pub player: Pose,
    /// In the order of the reader's names. A chaser may miss a tick.
    pub chasers: Vec<Option<Row>>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub pose: Pose,
    pub remaining: f32,
    pub is_pending: Option<bool>,
    pub is_partial: Option<bool>,
    pub state: Option<Arc<str>>,
    pub destination: Option<Vec2>,
}
