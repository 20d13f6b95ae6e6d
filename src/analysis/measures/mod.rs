//! The few things that are measured of any enemy: what it keeps repeating, how its chases go, and whether it gets
//! anywhere. They need only places and labels, so they serve a simulated run, a logged trace and a real game alike.

mod chases;
mod cycles;
mod progress;
mod sighting;

pub use chases::Chases;
pub use cycles::{Change, Cycles, Laps, Provocation};
pub use progress::{Progress, SPOT};
pub use sighting::{Footsteps, Sighting};
