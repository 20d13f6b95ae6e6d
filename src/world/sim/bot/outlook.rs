//! What the bot may know of the world.

use crate::world::sim::chaser::Chaser;
use crate::world::sim::flock::Flock;
use crate::world::sim::player::Player;
use crate::world::sim::setup::{Setup, Tuning};
use crate::world::stage::ChaserId;
use index_vec::IndexVec;

#[derive(Clone, Copy)]
pub struct Outlook<'a> {
    pub setup: &'a Setup,
    pub tuning: &'a Tuning,
    pub player: &'a Player,
    pub chasers: &'a IndexVec<ChaserId, Chaser>,
    pub flock: &'a Flock,
    pub time: f64,
    pub dt: f32,
    pub player_speed: f32,
    pub has_sheep: bool,
}
