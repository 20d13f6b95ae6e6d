//! Unity's files.

pub mod navmesh;
mod overrides;
pub mod scene;
pub mod yaml;
