//! The faults that a real game can show, one to a file, each with its words and the values that might cure it.

mod endless_chase;
mod fault;
mod flicker;
mod through_wall;

pub use fault::{Evidence, Fault};

pub fn find(evidence: &Evidence<'_>) -> Vec<Fault> {
    let found = [flicker::find(evidence), endless_chase::find(evidence), through_wall::find(evidence)];
    found.into_iter().flatten().collect()
}
