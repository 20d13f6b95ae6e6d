//! What Unity, Godot and their common add-ons do.
//!
//! The tables are the engines' classes, written out in their own languages under `tables/`, and walked as any script
//! is. A new engine call is a new member there. What those cannot say for themselves they ask of `Lab`, which the other
//! files answer.

mod frames;
mod intrinsics;
mod masks;
mod maths;
pub mod mistakes;
mod motion;
mod rays;
mod sensors;
mod space;
mod spawning;
pub mod tables;
mod tree;
