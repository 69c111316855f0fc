//! The colours of all but the balls. They follow the room's background, so that they show on any.

use super::{Colour, Look};
use bevy::prelude::*;

/// Red, green, blue and opacity, in sRGB.
pub type Ink = [u8; 4];

/// How the room is drawn for one viewer. Unlike the [`Look`], it is no part of a scene.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct Decor {
    /// A light surround, and a light room unless the scene has a background of its own.
    pub is_light: bool,
    /// Halos around a few balls, and flashes where they hit.
    pub glows: bool,
    /// Pixels for each unit of a line's width.
    pub line_scale: f32,
}

#[derive(Clone, Copy)]
pub struct Inks {
    pub is_on_light: bool,
    pub background: Ink,
    pub surround: Ink,
    pub wall: Ink,
    pub grid: Ink,
    /// Obstacles that stand still, and the inside of stairs.
    pub fixed: Ink,
    pub solid: Ink,
    /// Obstacles that are driven, and the marks that show them running.
    pub driven: Ink,
    pub mark: Ink,
    pub rod: Ink,
    pub string: Ink,
    pub spring: Ink,
    pub arrow: Ink,
    pub centre_of_mass: Ink,
    pub flash: Ink,
}

const fn ink(rgba: u32) -> Ink {
    rgba.to_be_bytes()
}

const ON_DARK: Inks = Inks {
    is_on_light: false,
    background: ink(0x1b2130ff),
    surround: ink(0x10131cff),
    wall: ink(0x4d5a7aff),
    grid: ink(0xffffff05),
    fixed: ink(0xc3cde3ff),
    solid: ink(0x3a4560ff),
    driven: ink(0xb9a0ffff),
    mark: ink(0xf3eeffff),
    rod: ink(0x9aa6bfff),
    string: ink(0xd8cfb8ff),
    spring: ink(0x8fd6b0ff),
    arrow: ink(0xffffffd0),
    centre_of_mass: ink(0xffe873ff),
    flash: ink(0xfff1c9ff),
};

const ON_LIGHT: Inks = Inks {
    is_on_light: true,
    background: ink(0xfdfcf9ff),
    surround: ink(0xe9ebf0ff),
    wall: ink(0x8692abff),
    grid: ink(0x20305020),
    fixed: ink(0x38435cff),
    solid: ink(0xccd3e2ff),
    driven: ink(0x7a52d6ff),
    mark: ink(0x3a2178ff),
    rod: ink(0x55617bff),
    string: ink(0x7a6a45ff),
    spring: ink(0x1f8a5bff),
    arrow: ink(0x1c2333f0),
    centre_of_mass: ink(0xb3600aff),
    flash: ink(0xf08a1cff),
};

impl Default for Decor {
    fn default() -> Self {
        Self { is_light: false, glows: false, line_scale: 1.0 }
    }
}

impl Decor {
    pub fn inks(&self, look: &Look) -> Inks {
        let inks = self.inks_within_border(look);
        if look.border { inks } else { Inks { surround: inks.background, ..inks } }
    }

    fn inks_within_border(&self, look: &Look) -> Inks {
        let theme = if self.is_light { ON_LIGHT } else { ON_DARK };
        if look.background == Look::default().background {
            return theme;
        }
        let [red, green, blue] = look.background.0;
        let own = if Color::srgb_u8(red, green, blue).luminance() > 0.25 { ON_LIGHT } else { ON_DARK };
        Inks { background: [red, green, blue, 255], surround: theme.surround, ..own }
    }
}

impl Inks {
    /// A ball's colour mixed with the background. A see-through line would show each of its joints.
    pub fn faded(&self, colour: Colour, strength: f32) -> Ink {
        // The balls' colours are bright, and a thin line of one needs more weight on white.
        let shade = if self.is_on_light { 0.85 } else { 1.0 };
        let mix =
            |part: usize| f32::from(self.background[part]).lerp(f32::from(colour.0[part]) * shade, strength) as u8;
        [mix(0), mix(1), mix(2), (strength * 2000.0) as u8]
    }
}
