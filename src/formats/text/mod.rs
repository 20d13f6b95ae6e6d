//! The herding game's own stage format: one `@directive` a line.

mod directives;
mod losses;
mod read;
mod remarks;
mod write;

pub use losses::losses;
pub use read::{has_directives, read};
pub use remarks::has_remarks_of;
#[cfg(test)]
pub use write::write;
pub use write::write_over;
