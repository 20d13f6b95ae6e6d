//! The trace CSV: a row a tick for the player and for each chaser. Both directions stream.

mod frame;
pub(super) mod header;
mod lines;
pub mod logged;
mod read;
mod write;

pub use frame::{Frame, Row, position_of};
pub use header::{Header, written as written_header};
pub use read::Reader;
pub use write::{Writer, quoted};
