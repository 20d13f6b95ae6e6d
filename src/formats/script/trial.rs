//! Plays a copy on open ground before it is offered, to see whether it is alive.

use crate::rules::Preset;
use crate::support::error::Result;
use crate::world::sim::{Input, Setup, World};
use crate::world::stage::{Chaser, Control, Grid, Stage};
use glam::Vec2;
use std::sync::Arc;

const SECONDS: f32 = 12.0;
const HOME: Vec2 = Vec2::new(60.0, -20.0);
/// Where the player stands, from the enemy, which faces east. The first is out of the way.
const STANDS: [Vec2; 5] =
    [Vec2::new(-58.0, 0.0), Vec2::new(4.0, 0.0), Vec2::new(1.5, 0.0), Vec2::new(12.0, 0.0), Vec2::new(0.0, 2.0)];

/// From the least to the most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Life {
    Statue,
    /// It moves, and the same way wherever the player stands.
    Heedless,
    Reacts,
}

pub fn life_of(preset: &Preset) -> Result<Life> {
    let mut stage = Stage::new("Trial", Grid::new(200, 80)?, HOME);
    (stage.player.control, stage.round.catch) = (Control::Idle, 0.0);
    stage.presets.insert("copy".to_owned(), Arc::new(preset.clone()));
    stage.chasers.push(Chaser {
        heading: 90.0,
        route: vec![HOME, HOME + Vec2::Y * 7.0],
        ..Chaser::new("copy", "copy", HOME)
    });
    let (ticks, setup) = ((SECONDS * stage.round.tick_rate) as usize, Setup::new(stage)?);
    let mut alone = Vec::new();
    for stand in STANDS {
        let mut world = World::spawn_as_placed(&setup, 1, HOME + stand);
        for tick in 0..ticks {
            world.decide();
            let body = &world.chasers[0].body;
            let doing = (body.position(), body.is_firing || body.orders.catches || body.orders.hurt.is_some());
            match alone.get(tick) {
                None => alone.push(doing),
                Some((at, attacks)) if at.distance(doing.0) > 0.05 || *attacks != doing.1 => return Ok(Life::Reacts),
                Some(_) => {}
            }
            world.advance(Input::default(), None);
        }
    }
    Ok(if alone.iter().any(|(at, attacks)| *attacks || at.distance(HOME) > 0.05) {
        Life::Heedless
    } else {
        Life::Statue
    })
}
