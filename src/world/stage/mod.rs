//! The level and its cast: grid, rays, spawns, routes and values, their edits, and our own file for them.

pub mod bundled;
mod changes;
mod chaser_id;
pub mod clipping;
pub mod edit;
mod grid;
mod knob;
mod model;
pub mod native;
mod source;
pub mod thing;
pub mod validate;
mod values;
mod zone;

pub use changes::Change;
pub use chaser_id::ChaserId;
pub use grid::{Cell, Grid, Hit};
pub use knob::Knob;
pub(super) use knob::values_by_name;
pub use model::{Chaser, Control, Expectation, Goal, Stage, Stop};
pub use source::{Choices, LevelSource, Role};
pub use values::{PlayerRules, RoundRules, stage_parameters};
pub use zone::{Zone, ZoneKind};
