//! The obstacles, where they are at the present moment.

use super::layer::{Layers, Shape};
use super::{Colour, Decor, DrawnWidth, Look, SelfDrawn};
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

/// What an obstacle's lines are drawn with.
#[derive(Clone, Copy)]
struct Pen {
    ink: [u8; 4],
    /// m. Without one, they are equally thin at any zoom.
    width: Option<f32>,
}

impl Pen {
    fn line(self, from: Vec2, to: Vec2) -> Shape {
        match self.width {
            Some(width) if width > 0.0 => Shape::capsule(from, to, width / 2.0, self.ink),
            _ => Shape::line(from, to, LINE_WIDTH, self.ink),
        }
    }
}

pub fn draw_obstacles(
    fixtures: Fixtures,
    self_drawn: Query<(), With<SelfDrawn>>,
    styles: Query<(Option<&Colour>, Option<&DrawnWidth>)>,
    (room, memory, playback): (Res<Room>, Res<SolverMemory>, Res<Playback>),
    (decor, look): (Res<Decor>, Res<Look>),
    mut layers: ResMut<Layers>,
) {
    let shapes = &mut layers.behind;
    let inks = decor.inks(&look);
    let now = memory.time() - (1.0 - playback.progress()) * STEP;
    for (fixture, pose) in fixtures.valid().filter(|(fixture, _)| !self_drawn.contains(fixture.entity)) {
        let fixture = Fixture { placement: pose.shown(playback.progress()), ..fixture };
        let (own_colour, width) = styles.get(fixture.entity).unwrap_or_default();
        let is_still = fixture.motion.is_none() && fixture.belt == 0.0;
        let ink = match own_colour {
            Some(&Colour([red, green, blue])) => [red, green, blue, 255],
            None if fixture.is_sensor => SENSOR,
            None if is_still => inks.fixed,
            None => inks.driven,
        };
        let pen = Pen { ink, width: width.map(|width| width.0 as f32) };
        match &fixture.obstacle {
            Obstacle::Stairs(stairs) if is_still && !fixture.is_sensor && fixture.placement == Placement::IDENTITY => {
                let inside = own_colour.map_or(inks.solid, |colour| inks.faded(*colour, 0.35));
                fill_stairs(shapes, stairs, super::scenery::drawn_size(&room), inside, pen);
            }
            _ => fixture.outline().for_each(|part| draw_outline(shapes, part, pen)),
        }
        let turns = fixture.motion.is_some_and(|motion| motion.spin != 0.0 || motion.swing != 0.0);
        if fixture.belt != 0.0 || turns {
            for part in fixture.outline() {
                draw_marks(shapes, part, &fixture, now, room.size().max_element() / MARKS, inks.mark);
            }
        }
    }
}

fn draw_outline(shapes: &mut Vec<Shape>, part: Outline, pen: Pen) {
    match part {
        Outline::Line { from, to, radius: 0.0 } => shapes.push(pen.line(from.as_vec2(), to.as_vec2())),
        Outline::Line { from, to, radius } => {
            shapes.push(Shape::capsule(from.as_vec2(), to.as_vec2(), radius as f32, pen.ink))
        }
        Outline::Arc(arc) => {
            let chords = (CHORDS * arc.angle / TAU).ceil().max(8.0);
            let corner = |chord: u32| arc.point(arc.angle * f64::from(chord) / chords).as_vec2();
            shapes.extend((0..chords as u32).map(|chord| pen.line(corner(chord), corner(chord + 1))));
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

fn fill_stairs(shapes: &mut Vec<Shape>, stairs: &Stairs, room_size: Vec2, inside: [u8; 4], pen: Pen) {
    let in_room = |point: DVec2| point.as_vec2().clamp(Vec2::ZERO, room_size);
    let steps = stairs.steps_above_floor();
    let top_left = |step| in_room(stairs.tread(step));
    shapes.extend((0..steps).map(|step| Shape::rectangle(top_left(step), top_left(step + 1).with_y(0.0), inside)));
    for step in (0..steps).filter(|step| top_left(*step).x < top_left(step + 1).x) {
        let nose = top_left(step).with_x(top_left(step + 1).x);
        let foot = if step + 1 == steps { nose.with_y(0.0) } else { top_left(step + 1) };
        shapes.extend([top_left(step), foot].map(|end| pen.line(end, nose)));
    }
}
