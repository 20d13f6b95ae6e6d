//! The question of sneaking, which the Tune and Level views both show.

mod card;
mod picture;

pub use card::show;
pub use picture::{paint_answer, paint_floor};
