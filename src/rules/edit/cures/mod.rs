//! Changes that might end a flicker or a loop. They are only proposed here, and `analysis::fix` tries them.

mod candidate;
mod pursuit;
mod rewrite;
mod stalls;
mod values;

pub use candidate::Candidate;
pub use rewrite::Rewriter;
pub use stalls::{stall_cures, waiting_for_path};
pub use values::value_changes;
