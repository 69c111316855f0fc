//! The balls, in their own colours or in those of a quantity.

use super::layer::{Layers, Shape};
use super::{Colour, ColourBy, Look, SelfDrawn};
use crate::physics::{Load, Mass, Playback, Position, Radius, Spin, Track, Velocity};
use bevy::prelude::*;
use std::sync::LazyLock;

/// Balls that the range of a quantity is estimated from.
const SAMPLES: usize = 2000;

/// From cold blue to hot yellow, growing lighter all the way so that it reads without colour vision.
pub static SCALE: LazyLock<[[u8; 3]; 256]> = LazyLock::new(|| {
    let stops = [0x3550c8_u32, 0x8a55d6, 0xe3569b, 0xff8f4d, 0xffe873].map(|hex| {
        let [_, red, green, blue] = hex.to_be_bytes();
        Oklaba::from(Srgba::rgb_u8(red, green, blue))
    });
    std::array::from_fn(|level| {
        let place = level as f32 / 256.0 * 4.0;
        Colour::from(Color::from(stops[place as usize].mix(&stops[place as usize + 1], place.fract()))).0
    })
});

/// The quantities at the two ends of the [`SCALE`] in the last frame, in SI units.
#[derive(Resource, Default)]
pub struct ColourScale(pub [f32; 2]);

type Quantities<'a> = (&'a Velocity, &'a Mass, &'a Load);
type Drawn<'a> = (&'a Position, &'a Radius, &'a Spin, &'a Track, Option<&'a Colour>);

impl ColourBy {
    #[inline]
    fn quantity(self, (velocity, mass, load): Quantities) -> f32 {
        match self {
            Self::Own => 0.0,
            Self::Speed => velocity.as_vec2().length(),
            Self::Mass => (mass.0 as f32).ln(),
            Self::Load => load.0,
        }
    }
}

pub fn draw_balls(
    balls: Query<(Drawn, Quantities), Without<SelfDrawn>>,
    look: Res<Look>,
    playback: Res<Playback>,
    mut shown_scale: ResMut<ColourScale>,
    mut layers: ResMut<Layers>,
) {
    let (by, progress, count) = (look.colour_by, playback.progress(), balls.iter().len());
    let tables = || balls.contiguous_iter().expect("ball components are stored in tables");
    let sampled = tables().filter(|_| by != ColourBy::Own).flat_map(|(_, (velocities, masses, loads))| {
        (0..masses.len())
            .step_by(count / SAMPLES + 1)
            .map(move |row| by.quantity((&velocities[row], &masses[row], &loads[row])))
    });
    let values: Vec<_> = sampled.filter(|value| value.is_finite()).collect();
    let typical = (values.iter().map(|value| value * value).sum::<f32>() / values.len().max(1) as f32).sqrt();
    let (low, high) = match by {
        ColourBy::Mass => {
            values.iter().fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(*value), high.max(*value)))
        }
        // Without a floor, a heap at rest would show its rounding errors in full colour.
        ColourBy::Speed => (0.0, (2.0 * typical).max(0.5)),
        _ => (0.0, 2.5 * typical),
    };
    shown_scale.0 = [low, high].map(|end| if by == ColourBy::Mass { end.exp() } else { end });
    let (scale, levels) = (&*SCALE, 255.0 / (high - low).max(1e-20));
    for ((positions, radii, spins, tracks, own), (velocities, masses, loads)) in tables() {
        layers.balls.extend((0..positions.len()).map(|row| {
            let colour = match by {
                ColourBy::Own => own.map_or(default(), |own| own[row]).0,
                _ => {
                    scale[usize::from(
                        ((by.quantity((&velocities[row], &masses[row], &loads[row])) - low) * levels) as u8,
                    )]
                }
            };
            let (centre, angle) = tracks[row].shown(&positions[row], &spins[row], progress);
            Shape::ball(centre, radii[row].0 as f32, angle, colour)
        }));
    }
}
