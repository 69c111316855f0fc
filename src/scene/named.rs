//! A key that takes a list, or the name of a ready-made one.

use super::advice::closest;
use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;
use std::marker::PhantomData;

/// An item of such a list.
pub trait NamedList: TryFrom<String, Error = String> {
    /// What the key takes, in words.
    const WHAT: &str;
    /// Each name, and its items with spaces between them.
    const LISTS: &[(&str, &str)];

    /// The list that a name stands for, or the items that are written out in `text`.
    fn list(text: &str) -> Result<Vec<Self>, String> {
        let named = Self::LISTS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        let words = named.map_or(text, |(_, items)| items).split([' ', ',']).filter(|word| !word.is_empty());
        words.map(|word| Self::try_from(word.into())).collect::<Result<_, _>>().map_err(|problem| {
            let names = || Self::LISTS.iter().map(|(name, _)| *name);
            match closest(text, names()) {
                Some(meant) => format!("unknown choice `{text}`; did you mean `{meant}`?"),
                None => format!("{problem}; or name one of {}", names().collect::<Vec<_>>().join(", ")),
            }
        })
    }
}

pub fn name_or_list<'de, D: Deserializer<'de>, T: NamedList + Deserialize<'de>>(from: D) -> Result<Vec<T>, D::Error> {
    from.deserialize_any(NameOrList(PhantomData))
}

struct NameOrList<T>(PhantomData<T>);

impl<'de, T: NamedList + Deserialize<'de>> Visitor<'de> for NameOrList<T> {
    type Value = Vec<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(T::WHAT)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<T>, E> {
        T::list(text).map_err(E::custom)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Vec<T>, A::Error> {
        Vec::deserialize(de::value::SeqAccessDeserializer::new(items))
    }
}
