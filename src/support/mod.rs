//! What every other module stands on: errors, files, text and plane geometry.

pub mod bundle;
pub mod digest;
pub mod error;
pub mod files;
pub mod job;
pub mod limits;
pub mod math;
pub mod place;
pub mod random;
pub mod ron_edit;
pub mod ron_layout;
pub mod ron_text;
mod ron_tree;
pub mod text;
pub mod unit;
pub mod words;
