//! Checks a preset and turns it into a machine. Every error carries the place in the file that it is about.

mod compiler;
mod layout;
mod perception;
mod states;
mod steps;
