//! Open documents, undo, saving and background work: everything that the window does, with no window.

pub mod open;

#[cfg(feature = "gui")]
pub mod session;
