//! The obstacles, where they are at the present moment.

use super::layer::{Layers, Shape};
use super::{Decor, Look, SelfDrawn};
use crate::physics::{Fixture, Fixtures, Obstacle, Outline, Placement, Playback, Room, STEP, SolverMemory, Stairs};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::f64::consts::TAU;

const SENSOR: [u8; 4] = [0x5f, 0xd6, 0x8b, 0x70];
/// Pixels.
const LINE_WIDTH: f32 = 3.0;
const MARK_WIDTH: f32 = 6.0;
/// The lines that a whole circle is drawn as. They stray from it by a ten-thousandth of its radius.
const CHORDS: f64 = 220.0;
/// Marks on a turning circle, and across the room on a belt.
const MARKS: f64 = 24.0;

pub fn draw_obstacles(
    fixtures: Fixtures,
    self_drawn: Query<(), With<SelfDrawn>>,
    (room, memory, playback): (Res<Room>, Res<SolverMemory>, Res<Playback>),
    (decor, look): (Res<Decor>, Res<Look>),
    mut layers: ResMut<Layers>,
) {
    let shapes = &mut layers.behind;
    let inks = decor.inks(&look);
    let now = memory.time() - (1.0 - playback.progress()) * STEP;
    for (fixture, pose) in fixtures.valid().filter(|(fixture, _)| !self_drawn.contains(fixture.entity)) {
        let fixture = Fixture { placement: pose.shown(playback.progress()), ..fixture };
        let colour = match fixture {
            Fixture { is_sensor: true, .. } => SENSOR,
            Fixture { motion: None, belt: 0.0, .. } => inks.fixed,
            _ => inks.driven,
        };
        match &fixture.obstacle {
            Obstacle::Stairs(stairs) if colour == inks.fixed && fixture.placement == Placement::IDENTITY => {
                fill_stairs(shapes, stairs, super::scenery::drawn_size(&room), [inks.solid, colour]);
            }
            _ => fixture.outline().for_each(|part| draw_outline(shapes, part, colour)),
        }
        let turns = fixture.motion.is_some_and(|motion| motion.spin != 0.0 || motion.swing != 0.0);
        if fixture.belt != 0.0 || turns {
            for part in fixture.outline() {
                draw_marks(shapes, part, &fixture, now, room.size().max_element() / MARKS, inks.mark);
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
fn draw_marks(shapes: &mut Vec<Shape>, part: Outline, fixture: &Fixture, now: f64, spacing: f64, ink: [u8; 4]) {
    let run = fixture.belt * now;
    let mut dots = |length: f64, spacing: f64, run: f64, point: &dyn Fn(f64) -> DVec2| {
        let distances = (0..10 * MARKS as u32).map(|dot| run.rem_euclid(spacing) + f64::from(dot) * spacing);
        let points = distances.take_while(|distance| *distance < length).map(|distance| point(distance).as_vec2());
        shapes.extend(points.map(|point| Shape::line(point, point, MARK_WIDTH, ink)));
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

fn fill_stairs(shapes: &mut Vec<Shape>, stairs: &Stairs, room_size: Vec2, [inside, edge]: [[u8; 4]; 2]) {
    let in_room = |point: DVec2| point.as_vec2().clamp(Vec2::ZERO, room_size);
    let steps = stairs.steps_above_floor();
    let top_left = |step| in_room(stairs.tread(step));
    shapes.extend((0..steps).map(|step| Shape::rectangle(top_left(step), top_left(step + 1).with_y(0.0), inside)));
    for step in (0..steps).filter(|step| top_left(*step).x < top_left(step + 1).x) {
        let nose = top_left(step).with_x(top_left(step + 1).x);
        let foot = if step + 1 == steps { nose.with_y(0.0) } else { top_left(step + 1) };
        shapes.extend([top_left(step), foot].map(|end| Shape::line(end, nose, 2.0, edge)));
    }
}
