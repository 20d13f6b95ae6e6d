//! Changes that might end a flicker or a loop. They are only proposed here, and `analysis::fix` tries them.

mod candidate;
mod pursuit;
mod rewrite;
mod values;

pub use candidate::Candidate;
pub use rewrite::Rewriter;
pub use values::value_changes;
