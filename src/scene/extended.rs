//! A table of the scene file that holds a component of the physics, and further keys beside it.
//!
//! serde's `flatten` would read one too, but it loses the line of a mistake and lets unknown keys pass.

use serde::de::{self, DeserializeSeed, IntoDeserializer, MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, bevy::prelude::Deref, bevy::prelude::DerefMut)]
pub struct Extended<Base, Extra> {
    #[deref]
    #[serde(flatten)]
    pub base: Base,
    #[serde(flatten)]
    pub extra: Extra,
}

/// Keys that are all optional.
pub trait ExtraKeys: Default {
    const KEYS: &[&str];

    /// Reads the value of one of them.
    fn read<'de, A: MapAccess<'de>>(&mut self, key: &str, table: &mut A) -> Result<(), A::Error>;
}

impl<Base, Extra: Default> From<Base> for Extended<Base, Extra> {
    fn from(base: Base) -> Self {
        Self { base, extra: Extra::default() }
    }
}

impl<'de, Base: Deserialize<'de>, Extra: ExtraKeys> Deserialize<'de> for Extended<Base, Extra> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut extra = Extra::default();
        let base = Base::deserialize(Sieve { inner: deserializer, fields: &[], extra: &mut extra })?;
        Ok(Self { base, extra })
    }
}

/// Wraps each of serde's roles in turn, and keeps back the extra keys from the base's `fields`.
struct Sieve<'a, Inner, Extra> {
    inner: Inner,
    fields: &'static [&'static str],
    extra: &'a mut Extra,
}

impl<'de, D: Deserializer<'de>, Extra: ExtraKeys> Deserializer<'de> for Sieve<'_, D, Extra> {
    type Error = D::Error;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        self.inner.deserialize_map(Sieve { inner: visitor, fields, extra: self.extra })
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_any(visitor)
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf option unit unit_struct
        newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

impl<'de, V: Visitor<'de>, Extra: ExtraKeys> Visitor<'de> for Sieve<'_, V, Extra> {
    type Value = V::Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a table")
    }

    fn visit_map<A: MapAccess<'de>>(self, table: A) -> Result<V::Value, A::Error> {
        self.inner.visit_map(Sieve { inner: table, fields: self.fields, extra: self.extra })
    }
}

impl<'de, A: MapAccess<'de>, Extra: ExtraKeys> MapAccess<'de> for Sieve<'_, A, Extra> {
    type Error = A::Error;

    fn next_key_seed<K: DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>, A::Error> {
        while let Some(key) = self.inner.next_key_seed(KnownKey([self.fields, Extra::KEYS]))? {
            if !Extra::KEYS.contains(&key) {
                return seed.deserialize(key.into_deserializer()).map(Some);
            }
            self.extra.read(key, &mut self.inner)?;
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, A::Error> {
        self.inner.next_value_seed(seed)
    }
}

/// Reads a key that is in one of two lists.
struct KnownKey([&'static [&'static str]; 2]);

impl<'de> DeserializeSeed<'de> for KnownKey {
    type Value = &'static str;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<&'static str, D::Error> {
        let typed = String::deserialize(deserializer)?;
        let known = || self.0.into_iter().flatten().copied();
        known().find(|key| *key == typed).ok_or_else(|| {
            let choices: Vec<_> = known().map(|key| format!("`{key}`")).collect();
            de::Error::custom(format!("unknown field `{typed}`, expected one of {}", choices.join(", ")))
        })
    }
}
