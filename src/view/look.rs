//! Colours, and the choice of what is drawn.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// The colour of a ball, as red, green and blue in sRGB. A ball without one is orange.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

/// What is drawn, and how. It is the `[view]` table of a scene file.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Resource, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// The inside of the room.
    pub background: Colour,
    /// What a ball's colour shows.
    pub colour_by: ColourBy,
    /// Fading trails behind the balls.
    pub trails: bool,
    /// An arrow for each ball's velocity.
    pub arrows: bool,
    /// A cross at the centre of mass.
    pub centre_of_mass: bool,
    /// A grid of whole metres, or of a power of ten of them.
    pub grid: bool,
    /// The cells of the broad phase.
    pub cells: bool,
}

/// What a ball's colour shows.
#[derive(Reflect, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ColourBy {
    /// Its own [`Colour`].
    #[default]
    Own,
    /// Its speed.
    Speed,
    /// Its mass.
    Mass,
    /// The force that its resting contacts bear.
    Load,
}

impl Default for Look {
    fn default() -> Self {
        Self {
            background: Colour([0x1b, 0x21, 0x30]),
            colour_by: ColourBy::Own,
            trails: false,
            arrows: false,
            centre_of_mass: false,
            grid: false,
            cells: false,
        }
    }
}

impl Default for Colour {
    fn default() -> Self {
        Self([0xff, 0x9f, 0x43])
    }
}

impl From<Color> for Colour {
    fn from(colour: Color) -> Self {
        Self(colour.to_srgba().to_u8_array_no_alpha())
    }
}

impl From<Colour> for String {
    fn from(Colour([red, green, blue]): Colour) -> Self {
        format!("#{red:02x}{green:02x}{blue:02x}")
    }
}

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let colour =
            Srgba::hex(text.trim()).map_err(|_| format!("expected a colour such as \"#ff9f43\", found {text:?}"))?;
        Ok(Color::from(colour).into())
    }
}
