//! What a chaser senses and intends, as shapes that carry a meaning and no colour.

mod attention;
mod of_body;
mod of_chaser;
mod shapes;
pub mod thresholds;

pub use attention::Alertness;
pub use of_chaser::{Leg, fields_of_view, overlays, route_legs};
pub use shapes::{Layer, Overlay, Shape};
