//! A view of a stage, and what it keeps from frame to frame.

mod arrows;
mod backdrop;
mod map;
mod routes;
mod viewport;

pub use arrows::arrow_presses;
pub use backdrop::Look;
pub use routes::Routes;
pub use viewport::Canvas;
