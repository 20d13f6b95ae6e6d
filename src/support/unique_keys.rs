//! Reads a map and refuses a key that is given twice. Serde would keep the last and say nothing.

use serde::de::{Deserialize, Deserializer, Error, MapAccess, Visitor};
use std::collections::BTreeMap;
use std::fmt;
use std::marker::PhantomData;

/// How the error's message ends, by which a reader knows it.
pub const GIVEN_TWICE: &str = "is given twice";

struct UniqueKeys<Key, Value>(PhantomData<(Key, Value)>);

impl<'de, Key: Deserialize<'de> + Ord + fmt::Display, Value: Deserialize<'de>> Visitor<'de> for UniqueKeys<Key, Value> {
    type Value = BTreeMap<Key, Value>;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("a map")
    }

    fn visit_map<Entries: MapAccess<'de>>(self, mut entries: Entries) -> Result<Self::Value, Entries::Error> {
        let mut map = BTreeMap::new();
        while let Some(key) = entries.next_key::<Key>()? {
            if map.contains_key(&key) {
                return Err(Error::custom(format!("\"{key}\" {GIVEN_TWICE}")));
            }
            map.insert(key, entries.next_value()?);
        }
        Ok(map)
    }
}

/// For `#[serde(deserialize_with)]`.
pub fn map<'de, Source: Deserializer<'de>, Key: Deserialize<'de> + Ord + fmt::Display, Value: Deserialize<'de>>(
    source: Source,
) -> Result<BTreeMap<Key, Value>, Source::Error> {
    source.deserialize_map(UniqueKeys(PhantomData))
}
