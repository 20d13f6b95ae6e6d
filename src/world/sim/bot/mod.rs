//! The bot that plays while nobody is at the keys.

mod choice;
mod danger;
mod outlook;
mod steering;

pub use outlook::Outlook;
pub use steering::Bot;
