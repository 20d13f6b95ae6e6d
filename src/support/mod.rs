//! What every other module stands on: errors, files, text and plane geometry.

pub mod error;
pub mod files;
pub mod limits;
pub mod math;
pub mod ron_edit;
pub mod ron_text;
pub mod text;
pub mod unit;
pub mod words;
