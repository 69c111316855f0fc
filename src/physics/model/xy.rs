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
