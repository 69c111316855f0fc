//! The balls, in their own colours or in those of a quantity.

use super::layer::{Layers, Shape};
use super::{Colour, ColourBy, Look};
use crate::physics::{Load, Mass, Playback, Position, Radius, Spin, Track, Velocity};
use bevy::prelude::*;
use std::sync::LazyLock;

/// Balls that the range of a quantity is estimated from.
const SAMPLES: usize = 2000;

/// From cold blue to hot yellow, growing lighter all the way so that it reads without colour vision.
static SCALE: LazyLock<[[u8; 3]; 256]> = LazyLock::new(|| {
    let stops = [0x3550c8_u32, 0x8a55d6, 0xe3569b, 0xff8f4d, 0xffe873].map(|hex| {
        let [_, red, green, blue] = hex.to_be_bytes();
        Oklaba::from(Srgba::rgb_u8(red, green, blue))
    });
    std::array::from_fn(|level| {
        let place = level as f32 / 256.0 * 4.0;
        Colour::from(Color::from(stops[place as usize].mix(&stops[place as usize + 1], place.fract()))).0
    })
});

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
    balls: Query<(Drawn, Quantities)>,
    look: Res<Look>,
    playback: Res<Playback>,
    mut layers: ResMut<Layers>,
) {
    let (by, progress, count) = (look.colour_by, playback.progress(), balls.iter().len());
    let sampled = balls.iter().step_by(count / SAMPLES + 1).take(if by == ColourBy::Own { 0 } else { count });
    let values: Vec<_> =
        sampled.map(|(_, quantities)| by.quantity(quantities)).filter(|value| value.is_finite()).collect();
    let typical = (values.iter().map(|value| value * value).sum::<f32>() / values.len().max(1) as f32).sqrt();
    let (low, high) = match by {
        ColourBy::Mass => {
            values.iter().fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(*value), high.max(*value)))
        }
        // Without a floor, a heap at rest would show its rounding errors in full colour.
        ColourBy::Speed => (0.0, (2.0 * typical).max(0.5)),
        _ => (0.0, 2.5 * typical),
    };
    let (scale, levels) = (&*SCALE, 255.0 / (high - low).max(1e-20));
    let shapes = &mut layers.balls;
    shapes.reserve(count);
    balls.iter().for_each(|((position, radius, spin, track, own), quantities)| {
        let colour = match by {
            ColourBy::Own => own.copied().unwrap_or_default().0,
            _ => scale[usize::from(((by.quantity(quantities) - low) * levels) as u8)],
        };
        let (centre, angle) = track.shown(position, spin, progress);
        shapes.push(Shape::ball(centre, radius.0 as f32, angle, colour));
    });
}
