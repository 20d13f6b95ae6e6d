//! Whether a stage can be crossed unnoticed, where it is watched, and where it is safe.
//!
//! Until a chaser notices the player, what it does does not depend on the player. So the stage is played once with no
//! player, and everything here asks what each chaser would have made of one.

mod answer;
mod barrier;
mod lattice;
mod planning;
mod route;
pub mod safe_spots;
mod watch;
mod wording;

pub use answer::{Answer, Sample, Sneak, Verdict};
pub use lattice::Lattice;
pub use route::Route;
