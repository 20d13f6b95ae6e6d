//! Why a transition fired, or did not: a plain sentence, and each clause with its value and margin.

mod moment;
mod wording;

pub use moment::{Clause, Moment, Verdict};
pub use wording::{edge_name, name_of, named_value, short_condition, slot_words, target_words};
