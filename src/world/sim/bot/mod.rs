//! The bots that play while nobody is at the keys.

mod choice;
mod danger;
mod outlook;
mod sneak;
mod steering;

pub use outlook::Outlook;
pub use sneak::{Sighting, Sneak};
pub use steering::Bot;
