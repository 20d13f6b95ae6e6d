//! The numbers that describe a chaser's body. Each is written as arithmetic on its parameters.

use crate::support::place::Place;
use crate::support::unit::Unit;

/// A group of settings. Every chaser has a motor, and the other parts count only once a rule needs them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Motor,
    Ahead,
    Roam,
    Gun,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Setting {
    Speed,
    Acceleration,
    TurnRate,
    AheadRange,
    ShortBy,
    RoamRadius,
    PoolSize,
    BulletSpeed,
    Damage,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Motor, Self::Ahead, Self::Roam, Self::Gun];

    /// Its field in a preset file, and its heading in the editor.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Motor => ("motor", "Motor"),
            Self::Ahead => ("ahead", "Looking ahead"),
            Self::Roam => ("roam", "Roaming"),
            Self::Gun => ("gun", "Gun"),
        }
    }

    pub fn title(self) -> &'static str {
        self.words().1
    }

    pub fn settings(self) -> impl Iterator<Item = Setting> {
        Setting::ALL.into_iter().filter(move |setting| setting.declaration().0 == self)
    }
}

impl Setting {
    pub const ALL: [Self; 9] = [
        Self::Speed,
        Self::Acceleration,
        Self::TurnRate,
        Self::AheadRange,
        Self::ShortBy,
        Self::RoamRadius,
        Self::PoolSize,
        Self::BulletSpeed,
        Self::Damage,
    ];

    fn declaration(self) -> (Part, &'static str, Unit) {
        match self {
            Self::Speed => (Part::Motor, "speed", Unit::MetresPerSecond),
            Self::Acceleration => (Part::Motor, "acceleration", Unit::MetresPerSecondSquared),
            Self::TurnRate => (Part::Motor, "turn_rate", Unit::DegreesPerSecond),
            Self::AheadRange => (Part::Ahead, "range", Unit::Metres),
            Self::ShortBy => (Part::Ahead, "short_by", Unit::Metres),
            Self::RoamRadius => (Part::Roam, "radius", Unit::Metres),
            Self::PoolSize => (Part::Gun, "pool_size", Unit::Count),
            Self::BulletSpeed => (Part::Gun, "bullet_speed", Unit::MetresPerSecond),
            Self::Damage => (Part::Gun, "damage", Unit::Points),
        }
    }

    /// Its field within its part.
    pub fn name(self) -> &'static str {
        self.declaration().1
    }

    pub fn unit(self) -> Unit {
        self.declaration().2
    }

    /// Where it stands in a preset file.
    pub fn place(self) -> Place {
        Place::of(self.declaration().0.words().0).field(self.name())
    }
}
