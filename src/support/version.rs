//! The number that opens each of our files. Any up to the newest is read, and only the newest is written.

use serde::de::{Deserialize, Deserializer, Error};
use serde::{Serialize, Serializer};

/// How the refusal begins, by which a reader knows it.
pub const UNKNOWN_FORMAT: &str = "This file has format";

/// For a format whose older files need only the defaults of the fields that they lack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Version<const NEWEST: u32>;

/// For `#[serde(deserialize_with)]`, where a migration needs the number.
pub fn number<'de, const NEWEST: u32, Source: Deserializer<'de>>(source: Source) -> Result<u32, Source::Error> {
    let found = u32::deserialize(source)?;
    if (1..=NEWEST).contains(&found) {
        return Ok(found);
    }
    let cure = if found > NEWEST { "Open it with a newer Chaselab" } else { "Write \"format: 1\"" };
    Err(Error::custom(format!("{UNKNOWN_FORMAT} {found}, and this Chaselab reads formats 1 to {NEWEST}. {cure}")))
}

impl<'de, const NEWEST: u32> Deserialize<'de> for Version<NEWEST> {
    fn deserialize<Source: Deserializer<'de>>(source: Source) -> Result<Self, Source::Error> {
        number::<NEWEST, _>(source).map(|_| Self)
    }
}

impl<const NEWEST: u32> Serialize for Version<NEWEST> {
    fn serialize<Out: Serializer>(&self, out: Out) -> Result<Out::Ok, Out::Error> {
        out.serialize_u32(NEWEST)
    }
}
