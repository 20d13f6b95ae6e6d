//! A chaser as data: its vocabulary, its language, the machine that it compiles to, one tick of that, and its edits.

pub mod afar;
pub mod brain;
pub mod bundled;
mod compile;
pub mod condition;
mod declared;
pub mod edit;
pub mod effect;
pub mod function;
pub mod gauge;
mod ids;
pub mod leaves;
mod machine;
pub mod mistake;
pub mod parse;
pub mod preset;
pub mod sense;
mod setting;
pub mod source;
pub mod step;
pub mod syntax;
mod target;
mod typing;

pub use effect::{Action, Effect};
pub use ids::{EdgeId, FlagId, GaugeId, NumberId, ParameterId, PointId, StateId, TermId, TestId, TimerId};
pub use machine::{Face, MOST_FLAGS, MOST_NUMBERS, MOST_POINTS, Machine};
pub use preset::{Parameter, Phase, Preset, State, SwitchPlace, Term};
pub use sense::{Sense, Senses};
pub use setting::{Order, Part, Setting};
pub use target::{Aim, Target};
