//! A run that is shown in place of the stage's own, and changes nothing in it.

use crate::analysis::Probe;
use crate::support::error::Result;
use crate::world::sim::Setup;
use crate::world::stage::ChaserId;
use std::sync::Arc;

#[derive(Clone)]
pub enum Preview {
    /// A made-up player against one chaser.
    Probe(ChaserId, Probe),
    /// A round that was measured with other values, under its result's name.
    Replay(String, Arc<Setup>),
}

impl Preview {
    /// What it plays, when the open stage's setup is `own`.
    pub(super) fn setup(&self, own: &Setup) -> Result<Arc<Setup>> {
        let (chaser, probe) = match self {
            Self::Replay(_, setup) => return Ok(setup.clone()),
            Self::Probe(chaser, probe) => (*chaser, probe),
        };
        let mut stage = probe.applied_to(&own.stage.with_only(chaser));
        // The others stay in the cast, so that every id holds, and cannot end the round.
        let alone = stage.chasers[0].clone();
        (stage.chasers, stage.presets) = (own.stage.chasers.clone(), own.stage.presets.clone());
        stage.chasers[chaser] = alone;
        stage.round.catch = f32::from(stage.chasers.len() == 1);
        stage.keep_on_map();
        own.varied(stage)
    }
}
