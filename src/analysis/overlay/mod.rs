//! What a chaser senses and intends, as shapes that carry a meaning and no colour.

mod of_chaser;
mod of_kit;
mod shapes;
pub mod thresholds;

pub use of_chaser::{overlays, route_legs};
pub use shapes::{Layer, Overlay, Shape};
