//! One tick of the world: senses, motors, the player, sheep, bullets and the score.

mod agent;
mod bot;
mod chaser;
mod flock;
mod guns;
mod player;
mod setup;
mod world;

pub use agent::Readout;
pub use chaser::Chaser;
pub use flock::SheepState;
pub use guns::{Actor, BurstKind, Gun};
pub use player::{Input, Steer};
pub use setup::Setup;
pub use world::{Event, Outcome, Pose, World};
