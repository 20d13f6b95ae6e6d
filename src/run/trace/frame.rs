//! What a trace holds of one tick.

use crate::support::words::loosely;
use crate::world::sim::Pose;
use glam::Vec2;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    pub time: f64,
    pub player: Pose,
    /// In the order of the reader's names. A chaser may miss a tick.
    pub chasers: Vec<Option<Row>>,
    /// The columns that have no fixed meaning.
    pub others: Arc<[(usize, String)]>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub pose: Pose,
    pub remaining: f32,
    pub is_pending: Option<bool>,
    pub is_partial: Option<bool>,
    pub state: Option<Arc<str>>,
    pub destination: Option<Vec2>,
    /// In the order of the frame's. One that is empty, or is no figure, is NaN.
    pub others: Box<[f32]>,
}

/// Where a column stands among the others: by its very name, or else by one like it.
pub fn position_of(others: &[(usize, String)], name: &str) -> Option<usize> {
    let exact = others.iter().position(|(_, own)| own == name);
    exact.or_else(|| others.iter().position(|(_, own)| loosely(own) == loosely(name)))
}

impl Frame {
    /// A chaser's figure in one of the other columns.
    pub fn figure(&self, chaser: usize, column: &str) -> Option<f32> {
        let row = self.chasers[chaser].as_ref()?;
        Some(row.others[position_of(&self.others, column)?]).filter(|figure| !figure.is_nan())
    }
}
