//! A chaser as data: the file, its condition language, and the checked machine that they compile to.

pub mod brain;
pub mod bundled;
mod compile;
pub mod condition;
pub mod edit;
mod effect;
pub mod leaves;
mod machine;
mod parse;
mod preset;
mod sense;
mod typing;

pub use effect::{Effect, Target};
pub use machine::{
    BodySettings, CompiledState, CompiledTimer, Edge, MOST_FLAGS, MOST_STATES, MOST_TERMS, MOST_TIMERS, Machine, Order,
};
pub use parse::{names_in, quoted, renamed};
pub use preset::{Ahead, FORMAT, Gun, Motor, Parameter, Phase, Preset, Roam, Rule, State, Term, Timer, Transition};
pub use sense::{Sense, Senses};
