//! Colours, and the choice of what is drawn.

use crate::physics::limits::{Limit, Refusal};
use bevy::prelude::*;
use serde::{Deserialize, Serialize};

const TRAIL_SECONDS: Limit = Limit { min: 0.05, max: 60.0, unit: "s" };
const SHARE: Limit = Limit { min: 0.0, max: 1.0, unit: "" };

/// The colour of a ball or an obstacle, as red, green and blue in sRGB. A ball without one is orange.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[reflect(Component, Default)]
#[serde(try_from = "String", into = "String")]
pub struct Colour(pub [u8; 3]);

/// How wide the lines of an obstacle are drawn, m. To the balls they still have no thickness.
#[derive(Component, Reflect, Clone, Copy, Debug, PartialEq)]
#[reflect(Component)]
pub struct DrawnWidth(pub f64);

/// What is drawn, and how. It is the `[view]` table of a scene file.
#[derive(Resource, Reflect, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[reflect(Resource, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Look {
    /// The inside of the room.
    pub background: Colour,
    /// What a ball's colour shows.
    #[serde(alias = "color_by")]
    pub colour_by: ColourBy,
    /// Fading trails behind the balls.
    pub trails: bool,
    /// How long a trail lasts, s. In a crowd they are shorter.
    pub trail_seconds: f64,
    /// A trail's width where it leaves its ball, as a share of the ball's. At 0 it is a thin line.
    pub trail_width: f64,
    /// The strength of the light around balls and impacts, from 0 to 1.
    pub glow: f64,
    /// The room's sides, and a margin around them. Without it, the background runs to the edge.
    pub border: bool,
    /// An arrow for each ball's velocity.
    pub arrows: bool,
    /// A cross at the centre of mass.
    #[serde(alias = "center_of_mass")]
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
            trail_seconds: 2.5,
            trail_width: 0.0,
            glow: 0.0,
            border: true,
            arrows: false,
            centre_of_mass: false,
            grid: false,
            cells: false,
        }
    }
}

impl Look {
    /// Refuses a value outside its limit.
    pub fn check(&self) -> Result<(), Refusal> {
        TRAIL_SECONDS.check("trail_seconds", self.trail_seconds)?;
        SHARE.check("trail_width", self.trail_width)?;
        SHARE.check("glow", self.glow)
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
        let colour = csscolorparser::parse(text.trim())
            .map_err(|_| format!("expected a colour such as \"teal\" or \"#ff9f43\", found {text:?}"))?;
        let [red, green, blue, _] = colour.to_rgba8();
        Ok(Self([red, green, blue]))
    }
}
