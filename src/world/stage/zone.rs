//! A named box on the floor: a trigger, a marked place, shadow, light or a hiding place.

use glam::Vec2;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Zone {
    /// Rules ask for it by this. Several may share one.
    pub name: String,
    #[serde(default)]
    pub kind: ZoneKind,
    /// Its middle.
    pub at: Vec2,
    pub size: Vec2,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ZoneKind {
    /// It means only what the rules make of it.
    #[default]
    Trigger,
    Shadow,
    Light,
    Hiding,
}

impl Zone {
    pub fn holds(&self, point: Vec2) -> bool {
        ((point - self.at).abs() - self.size / 2.0).max_element() <= 0.0
    }
}

impl ZoneKind {
    pub const ALL: [Self; 4] = [Self::Trigger, Self::Shadow, Self::Light, Self::Hiding];

    /// Its name, and what it does.
    pub fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Trigger => ("trigger", "Rules can ask who is inside it, or go to it, by its name"),
            Self::Shadow => ("shadow", "A player here is seen from less far"),
            Self::Light => ("light", "A player here is seen from further"),
            Self::Hiding => {
                ("hiding_place", "A player here is hidden from chasers whose rules read sight or player_hidden")
            }
        }
    }
}
