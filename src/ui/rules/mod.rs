//! The Rules view: edits the selected chaser's machine beside its diagram, while the run goes on.

mod declarations;
mod drafts;
mod form;
mod reference;
mod states;
mod steps;
mod view;

pub use view::{State, show};
