//! One tick of the world: senses, motors, the player, sheep, bullets and the score.

mod agent;
mod barriers;
mod body;
mod bot;
mod briefing;
pub mod chaser;
mod crowd;
mod flock;
mod gauges;
mod guns;
mod kit;
mod perception;
mod player;
mod pose;
mod setup;
mod sounding;
mod stagger;
mod stealth;
mod surroundings;
mod tick;
mod vigil;
mod wariness;
mod world;

pub use agent::Readout;

pub use body::Body;
pub use briefing::full_health;
pub use chaser::Chaser;
pub use flock::SheepState;
pub use guns::{Actor, BurstKind, Gun};
pub use kit::Kit;
pub use player::{Input, Steer};
pub use pose::Pose;
pub use setup::Setup;
pub use stealth::{Lure, Noise, Stance};

pub use stagger::cycles;
pub use vigil::{Presence, Reaction, Vigil};
pub use wariness::Wariness;
pub use world::{Event, Outcome, World};
