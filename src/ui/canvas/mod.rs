//! Drawing a stage, in metres.

mod actors;
mod backdrop;
mod camera;
mod map;
mod overlays;
mod routes;
mod scene;
mod viewport;

pub use backdrop::Look;
#[cfg(test)]
pub use camera::Camera;
pub use camera::arrow_presses;
pub use overlays::Emphasis;
pub use routes::Routes;
pub use scene::Scene;
pub use viewport::Canvas;
