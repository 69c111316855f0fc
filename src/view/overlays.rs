//! Velocity arrows and the centre of mass.

use super::layer::{Layers, Shape};
use super::{Decor, Look};
use crate::physics::{Mass, Playback, Position, Radius, Room, Spin, Track, Velocity};
use bevy::math::DVec2;
use bevy::prelude::*;

/// In a larger scene only a sample of the balls gets an arrow.
const MOST_ARROWS: usize = 3000;

type Ball<'a> = (&'a Position, &'a Spin, &'a Track, &'a Velocity, &'a Mass, &'a Radius);

pub fn draw_overlays(
    balls: Query<Ball>,
    (look, decor, room, playback): (Res<Look>, Res<Decor>, Res<Room>, Res<Playback>),
    mut layers: ResMut<Layers>,
) {
    let shapes = &mut layers.in_front;
    let inks = decor.inks(&look);
    let centre = |(position, spin, track, ..): Ball| track.shown(position, spin, playback.progress()).0;
    if look.arrows {
        let count = balls.iter().len();
        // An arrow reaches as far as the ball goes in this time, s. A crowd needs shorter ones.
        let reach = if count <= 10 { 0.5 } else { 0.15 };
        for ball @ (.., velocity, _, radius) in balls.iter().step_by(count / MOST_ARROWS + 1) {
            let (tail, arrow) = (centre(ball), velocity.as_vec2() * reach);
            let (tip, barb) = (tail + arrow, (arrow * 0.3).clamp_length_max(0.02 * room.height.max(radius.0) as f32));
            if arrow.length() > 0.05 * radius.0 as f32 {
                let ends = [tail, tip - barb + barb.perp() * 0.6, tip - barb - barb.perp() * 0.6];
                shapes.extend(ends.map(|end| Shape::line(end, tip, if count <= 100 { 2.0 } else { 1.0 }, inks.arrow)));
            }
        }
    }
    if look.centre_of_mass && !balls.is_empty() {
        let (mut moment, mut mass) = (DVec2::ZERO, 0.0);
        for ball @ (.., &Mass(own_mass), _) in &balls {
            moment += centre(ball).as_dvec2() * own_mass;
            mass += own_mass;
        }
        let (middle, size) = ((moment / mass).as_vec2(), 0.008 * room.size().max_element() as f32);
        shapes.extend(
            [Vec2::ONE, Vec2::ONE.perp()]
                .map(|arm| Shape::line(middle - arm * size, middle + arm * size, 2.5, inks.centre_of_mass)),
        );
    }
}
