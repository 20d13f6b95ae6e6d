//! The trace CSV: a row a tick for the player and for each chaser. Both directions stream.

mod frame;
mod header;
mod lines;
mod read;
mod write;

pub use frame::{Frame, Row};
pub use read::Reader;
pub use write::Writer;
