//! Every edit of a preset.

mod changes;
pub mod rule_edit;
pub mod search_state;

pub use changes::changes;
