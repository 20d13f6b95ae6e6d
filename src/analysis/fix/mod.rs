//! The smallest changes that end a flicker or a loop.

mod cures;

pub use cures::{Cure, FaultyPreset, with_preset};
