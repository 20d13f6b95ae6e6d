//! Every edit of a preset, whether it comes from the editor, a recipe or a cure.

mod changes;
pub mod cures;
mod editor;
pub mod names;
pub mod search_state;

pub use changes::changes;
pub use editor::{Edit, EffectList, Field, List, NEVER};
