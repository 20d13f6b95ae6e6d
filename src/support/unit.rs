//! The units of tunable numbers, and which values mean something in each.

use super::error::{Error, Result};
use super::{limits, words};
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Metres,
    Seconds,
    Degrees,
    MetresPerSecond,
    MetresPerSecondSquared,
    DegreesPerSecond,
    /// A multiplier.
    Scale,
    /// A whole number.
    Count,
    /// Health, damage or score.
    Points,
    Ticks,
    Hertz,
    /// 0 for off and 1 for on. Conditions read it as true or false.
    Switch,
}

/// Powers of metres, seconds and degrees.
pub type Dimension = [i32; 3];

impl Unit {
    pub const ALL: [Self; 12] = [
        Self::Metres,
        Self::Seconds,
        Self::Degrees,
        Self::MetresPerSecond,
        Self::MetresPerSecondSquared,
        Self::DegreesPerSecond,
        Self::Scale,
        Self::Count,
        Self::Points,
        Self::Ticks,
        Self::Hertz,
        Self::Switch,
    ];

    /// What follows a number, with its space.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::Metres => " m",
            Self::Seconds => " s",
            Self::Degrees => "°",
            Self::MetresPerSecond => " m/s",
            Self::MetresPerSecondSquared => " m/s²",
            Self::DegreesPerSecond => "°/s",
            Self::Scale => "×",
            Self::Points => " pts",
            Self::Ticks => " ticks",
            Self::Hertz => " Hz",
            Self::Count | Self::Switch => "",
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Metres => "metres",
            Self::Seconds => "seconds",
            Self::Degrees => "degrees",
            Self::MetresPerSecond => "metres a second",
            Self::MetresPerSecondSquared => "metres a second²",
            Self::DegreesPerSecond => "degrees a second",
            Self::Scale => "a plain number",
            Self::Count => "a count",
            Self::Points => "points",
            Self::Ticks => "ticks",
            Self::Hertz => "times a second",
            Self::Switch => "on or off",
        }
    }

    pub fn dimension(self) -> Dimension {
        match self {
            Self::Metres => [1, 0, 0],
            Self::Seconds => [0, 1, 0],
            Self::Degrees => [0, 0, 1],
            Self::MetresPerSecond => [1, -1, 0],
            Self::MetresPerSecondSquared => [1, -2, 0],
            Self::DegreesPerSecond => [0, -1, 1],
            Self::Hertz => [0, -1, 0],
            Self::Scale | Self::Count | Self::Points | Self::Ticks | Self::Switch => [0, 0, 0],
        }
    }

    pub fn with_dimension(dimension: Dimension) -> Option<Self> {
        Self::ALL.into_iter().find(|unit| unit.dimension() == dimension)
    }

    pub fn is_whole(self) -> bool {
        matches!(self, Self::Count | Self::Ticks | Self::Switch)
    }

    pub fn show(self, value: f32) -> String {
        match self {
            Self::Switch => if value == 0.0 { "off" } else { "on" }.to_owned(),
            _ => format!("{}{}", words::rounded(value, 3), self.suffix()),
        }
    }

    /// Refuses a value that has no meaning in this unit, or lies outside `least..=most`.
    pub fn check(self, name: &str, value: f32, least: f32, most: f32) -> Result<()> {
        let most = if self == Self::Switch { 1.0 } else { most.min(limits::VALUE) };
        let cure = if !value.is_finite() {
            "Write an ordinary number, such as 2.5".to_owned()
        } else if value < least {
            format!("It must be {least}{} or more", self.suffix())
        } else if value > most {
            format!("The limit is {most}{}", self.suffix())
        } else if self.is_whole() && value.fract() != 0.0 {
            "It must be a whole number".to_owned()
        } else {
            return Ok(());
        };
        Err(Error::new(format!("{name} cannot be {value}")).cure(cure))
    }
}
