//! The obstacles, where they are at the present moment.

use super::SelfDrawn;
use super::layer::{Layers, Shape};
use crate::physics::{Fixture, Fixtures, Obstacle, Outline, Placement, Playback, Room, STEP, SolverMemory, Stairs};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::f64::consts::TAU;

const STAIRS: [u8; 4] = [0xc3, 0xca, 0xd8, 0xff];
const FIXED: [u8; 4] = [0xb4, 0xbe, 0xd2, 0xff];
/// Of what is driven, and of the marks that show it running.
const DRIVEN: [u8; 4] = [0x62, 0xc8, 0xf0, 0xff];
const MARK: [u8; 4] = [0xe8, 0xf8, 0xff, 0xff];
const SENSOR: [u8; 4] = [0x5f, 0xd6, 0x8b, 0x70];
/// Pixels.
const LINE_WIDTH: f32 = 2.5;
const MARK_WIDTH: f32 = 6.0;
/// The lines that a whole circle is drawn as. They stray from it by a ten-thousandth of its radius.
const CHORDS: f64 = 220.0;
/// Marks on a turning circle, and across the room on a belt.
const MARKS: f64 = 24.0;

pub fn draw_obstacles(
    fixtures: Fixtures,
    self_drawn: Query<(), With<SelfDrawn>>,
    (room, memory, playback): (Res<Room>, Res<SolverMemory>, Res<Playback>),
    mut layers: ResMut<Layers>,
) {
    let shapes = &mut layers.behind;
    let now = memory.time() - (1.0 - playback.progress()) * STEP;
    for (fixture, pose) in fixtures.valid().filter(|(fixture, _)| !self_drawn.contains(fixture.entity)) {
        let fixture = Fixture { placement: pose.shown(playback.progress()), ..fixture };
        let colour = match fixture {
            Fixture { is_sensor: true, .. } => SENSOR,
            Fixture { motion: None, belt: 0.0, .. } => FIXED,
            _ => DRIVEN,
        };
        match &fixture.obstacle {
            Obstacle::Stairs(stairs) if colour == FIXED && fixture.placement == Placement::IDENTITY => {
                fill_stairs(shapes, stairs, super::scenery::drawn_size(&room));
            }
            _ => fixture.outline().for_each(|part| draw_outline(shapes, part, colour)),
        }
        let turns = fixture.motion.is_some_and(|motion| motion.spin != 0.0 || motion.swing != 0.0);
        if fixture.belt != 0.0 || turns {
            for part in fixture.outline() {
                draw_marks(shapes, part, &fixture, now, room.size().max_element() / MARKS);
            }
        }
    }
}

fn draw_outline(shapes: &mut Vec<Shape>, part: Outline, colour: [u8; 4]) {
    match part {
        Outline::Line { from, to, radius: 0.0 } => {
            shapes.push(Shape::line(from.as_vec2(), to.as_vec2(), LINE_WIDTH, colour))
        }
        Outline::Line { from, to, radius } => {
            shapes.push(Shape::capsule(from.as_vec2(), to.as_vec2(), radius as f32, colour))
        }
        Outline::Arc(arc) => {
            let chords = (CHORDS * arc.angle / TAU).ceil().max(8.0);
            let corner = |chord: u32| arc.point(arc.angle * f64::from(chord) / chords).as_vec2();
            shapes.extend(
                (0..chords as u32).map(|chord| Shape::line(corner(chord), corner(chord + 1), LINE_WIDTH, colour)),
            );
        }
    }
}

/// Dots that run with a belt, `spacing` metres apart, or turn with a circle. Either would look still without.
fn draw_marks(shapes: &mut Vec<Shape>, part: Outline, fixture: &Fixture, now: f64, spacing: f64) {
    let run = fixture.belt * now;
    let mut dots = |length: f64, spacing: f64, run: f64, point: &dyn Fn(f64) -> DVec2| {
        let distances = (0..10 * MARKS as u32).map(|dot| run.rem_euclid(spacing) + f64::from(dot) * spacing);
        let points = distances.take_while(|distance| *distance < length).map(|distance| point(distance).as_vec2());
        shapes.extend(points.map(|point| Shape::line(point, point, MARK_WIDTH, MARK)));
    };
    match part {
        Outline::Line { from, radius, .. } if radius > 0.0 => {
            let point = |angle| from + fixture.placement.turn.rotate(DVec2::from_angle(angle)) * (0.7 * radius);
            dots(TAU, TAU / 3.0, -run / radius, &point);
        }
        Outline::Line { from, to, .. } if fixture.belt != 0.0 => {
            // The dots show the upper side.
            let run = if to.x >= from.x { run } else { -run };
            dots(from.distance(to), spacing, run, &|distance| from.move_towards(to, distance));
        }
        Outline::Arc(arc) if fixture.belt != 0.0 || arc.is_ring() => {
            let is_bowl = arc.point(arc.angle / 2.0).y < arc.centre.y;
            dots(arc.angle, TAU / MARKS, if is_bowl { run } else { -run } / arc.radius, &|angle| arc.point(angle));
        }
        _ => {}
    }
}

fn fill_stairs(shapes: &mut Vec<Shape>, stairs: &Stairs, room_size: Vec2) {
    for step in 0..stairs.steps_above_floor() {
        let corners = [stairs.tread(step), stairs.tread(step + 1).with_y(0.0)];
        let [top_left, bottom_right] = corners.map(|corner| corner.as_vec2().clamp(Vec2::ZERO, room_size));
        shapes.push(Shape::rectangle(top_left, bottom_right, STAIRS));
    }
}
