//! Halos around the balls, and flashes where they hit. A crowd has neither, unless the scene asks for glow.

use super::layer::{Layers, Shape};
use super::{Colour, ColourBy, Decor, Look, SelfDrawn};
use crate::physics::{Impact, Playback, Position, Radius, Room, STEP, SolverMemory, Spin, Track};
use bevy::prelude::*;

const MOST_BALLS: usize = 100;
const MOST_BALLS_IF_ASKED: usize = 20_000;
/// The glow of a scene that states none, for a viewer who likes some.
const USUAL_GLOW: f64 = 0.3;
const MOST_FLASHES: usize = 60;
/// How long a flash lasts, s.
const LIFE: f64 = 0.3;
/// An impact that would cross the room in this time, s, flashes at half strength.
const BRISK_CROSSING: f64 = 4.0;

/// The recent impacts, each with the radius of its ball, m.
#[derive(Resource, Default)]
pub struct Flashes(Vec<(Impact, f32)>);

/// The strength of the glow in a scene of `balls` balls, from 0 to 1.
fn glow(decor: &Decor, look: &Look, balls: usize) -> f64 {
    match balls {
        ..=MOST_BALLS_IF_ASKED if look.glow > 0.0 => look.glow.min(1.0),
        ..=MOST_BALLS if decor.glows => USUAL_GLOW,
        _ => 0.0,
    }
}

pub fn note_flashes(
    radii: Query<&Radius>,
    (decor, look, memory): (Res<Decor>, Res<Look>, Res<SolverMemory>),
    mut impacts: MessageReader<Impact>,
    mut flashes: ResMut<Flashes>,
) {
    let step_start = memory.time() - STEP;
    flashes.0.retain(|(impact, _)| (step_start - LIFE..step_start).contains(&impact.time));
    if glow(&decor, &look, radii.iter().len()) > 0.0 {
        let room_for = MOST_FLASHES.saturating_sub(flashes.0.len());
        let sized = impacts.read().filter_map(|impact| {
            let smallest = impact.balls().filter_map(|(ball, _)| radii.get(ball).ok()).map(|radius| radius.0 as f32);
            Some((*impact, smallest.reduce(f32::min)?))
        });
        flashes.0.extend(sized.take(room_for));
    }
    impacts.clear();
}

type Ball<'a> = (&'a Position, &'a Spin, &'a Track, &'a Radius, Option<&'a Colour>);

pub fn draw_glows(
    balls: Query<Ball, Without<SelfDrawn>>,
    (decor, look, room, flashes): (Res<Decor>, Res<Look>, Res<Room>, Res<Flashes>),
    (memory, playback): (Res<SolverMemory>, Res<Playback>),
    mut layers: ResMut<Layers>,
) {
    let glow = glow(&decor, &look, balls.iter().len());
    if glow == 0.0 {
        return;
    }
    let inks = decor.inks(&look);
    let room_size = room.size().max_element();
    if look.colour_by == ColourBy::Own && !inks.is_on_light {
        layers.glows.extend(balls.iter().map(|(position, spin, track, radius, colour)| {
            let [red, green, blue] = colour.copied().unwrap_or_default().0;
            let reach = radius.0 + (2.5 * radius.0).min(0.025 * room_size) * (1.0 - USUAL_GLOW + glow);
            let ink = [red, green, blue, (240.0 * glow) as u8];
            Shape::glow(track.shown(position, spin, playback.progress()).0, reach as f32, ink)
        }));
    }

    let now = memory.time() - (1.0 - playback.progress()) * STEP;
    for (impact, radius) in &flashes.0 {
        let age = ((now - impact.time) / LIFE) as f32;
        let strength = (impact.speed_before / (impact.speed_before + room_size / BRISK_CROSSING)) as f32;
        if !(0.0..1.0).contains(&age) || strength < 0.05 {
            continue;
        }
        let [red, green, blue, _] = inks.flash;
        let ink = |opacity: f32| [red, green, blue, (255.0 * opacity * (1.0 - age).powi(2)) as u8];
        let point = impact.point.as_vec2();
        let size = strength * (3.0 * radius).min(0.04 * room_size as f32);
        layers.glows.push(Shape::glow(point, size * (1.2 + age), ink((strength * (0.4 + glow as f32)).min(1.0))));
        // Sparks leave on both sides, nearly along the surface.
        let along = impact.normal.as_vec2().perp();
        for direction in [0.2, 0.6, 2.54, 2.94].map(|angle| Vec2::from_angle(angle).rotate(along)) {
            let [from, to] = [0.7, 1.1].map(|share| point + direction * size * (share + 1.2 * age));
            layers.behind.push(Shape::line(from, to, 1.5, ink(1.0)));
        }
    }
}
