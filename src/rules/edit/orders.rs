//! The orders that recipes and cures write into a preset.

use crate::rules::effect::Effect;
use crate::rules::target::Aim;

pub const RESUME: Effect = Effect::Resume;
pub const REMEMBER: Effect = Effect::Remember;
pub const LOOK_ROUND: Effect = Effect::LookAround;

pub fn walk_to(aim: Aim) -> Vec<Effect> {
    vec![RESUME, Effect::GoTo(aim)]
}
