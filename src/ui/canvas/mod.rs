//! Drawing a stage, in metres.

mod actors;
mod camera;
mod map;
mod overlays;
mod routes;
mod scene;
mod viewport;

#[cfg(test)]
pub use camera::Camera;
pub use camera::arrow_presses;
pub use overlays::Emphasis;
pub use routes::Routes;
pub use scene::Scene;
pub use viewport::Canvas;
