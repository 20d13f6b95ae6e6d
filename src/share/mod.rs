//! Results for someone who lacks the program: a page, and a clip.

pub mod clip;
pub mod report;
mod sheet;
mod svg;
mod tables;
