//! Reads and writes a vector as `[x, y]`, for `#[serde(with = "xy")]`.

use bevy::math::DVec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

pub fn serialize<S: Serializer>(vector: &DVec2, serializer: S) -> Result<S::Ok, S::Error> {
    vector.to_array().serialize(serializer)
}

pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<DVec2, D::Error> {
    // An array type would drop a third number without a word, as in `[1,5, 2]` with a decimal comma.
    match Vec::<f64>::deserialize(deserializer)?[..] {
        [x, y] => Ok(DVec2::new(x, y)),
        ref other => Err(D::Error::custom(format!("expected two numbers, found {}", other.len()))),
    }
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Xy(#[serde(with = "self")] DVec2);

/// The same for two numbers that are no vector.
pub mod array {
    use super::*;

    pub fn serialize<S: Serializer>(pair: &[f64; 2], serializer: S) -> Result<S::Ok, S::Error> {
        pair.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f64; 2], D::Error> {
        super::deserialize(deserializer).map(DVec2::into)
    }
}

/// The same for a vector that may be left out.
pub mod optional {
    use super::*;

    pub fn serialize<S: Serializer>(vector: &Option<DVec2>, serializer: S) -> Result<S::Ok, S::Error> {
        vector.map(Xy).serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<DVec2>, D::Error> {
        super::deserialize(deserializer).map(Some)
    }
}

/// The same for a list of vectors.
pub mod list {
    use super::*;

    pub fn serialize<S: Serializer>(vectors: &[DVec2], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(vectors.iter().copied().map(Xy))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<DVec2>, D::Error> {
        Ok(Vec::<Xy>::deserialize(deserializer)?.into_iter().map(|Xy(vector)| vector).collect())
    }
}
