//! Stuck: a chaser that gets no nearer to where it is going, or stands for ever.

mod cures;
mod no_gain;
mod standing;

pub use cures::propose;
pub use no_gain::StuckWatch;
pub use standing::StallWatch;
