//! Every edit of a preset, whether it comes from the editor, a recipe or a cure.

mod changes;
pub mod cures;
mod editor;
mod labels;
pub mod names;
pub mod ready_made;
pub mod recipes;
mod reread;
mod search_state;
mod steps;
mod switches;

pub use changes::{changes, changes_for_designer, value_change};
pub use editor::{Edit, Field, List, MeterField, missing_parameter};
pub use reread::{reread, with_tuning_of};
pub use steps::{NEVER, Root, StepList};
pub use switches::{Around, steps_that_switch};
