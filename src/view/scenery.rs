//! The room, its grids and the obstacles.

use super::layer::{Layers, Shape};
use super::{Look, RoomCamera};
use crate::physics::{Obstacle, Obstacles, Room, Stairs, StepReport};
use bevy::math::DVec2;
use bevy::prelude::*;

const WALL: [u8; 4] = [0x6b, 0x76, 0x8f, 0xff];
const STAIRS: [u8; 4] = [0xc3, 0xca, 0xd8, 0xff];
const OBSTACLE: [u8; 4] = [0xb4, 0xbe, 0xd2, 0xff];
const GRID: [u8; 4] = [0xff, 0xff, 0xff, 0x08];
const CELLS: [u8; 4] = [0x5f, 0xd6, 0x8b, 0x20];
/// Lines closer than this many pixels would be a haze.
const CLOSEST_LINES: f64 = 5.0;
/// How far up open walls are drawn, in heights of the room.
const OPEN_HEIGHT: f32 = 20.0;

pub fn draw_scenery(
    (room, look, report): (Res<Room>, Res<Look>, Res<StepReport>),
    obstacles: Obstacles,
    cameras: Query<(&RoomCamera, &Camera)>,
    mut layers: ResMut<Layers>,
) {
    let shapes = &mut layers.behind;
    let size = room.size().as_vec2() * Vec2::new(1.0, if room.ceiling { 1.0 } else { OPEN_HEIGHT });
    let [red, green, blue] = look.background.0;
    shapes.push(Shape::rectangle(Vec2::ZERO, size, [red, green, blue, 255]));

    // Grids cover what the first camera sees, as finely as it can show.
    if let Some((framing, pixels)) =
        cameras.iter().find_map(|(framing, camera)| Some((framing, camera.logical_viewport_size()?)))
    {
        let corner =
            |x, y| framing.point_at(&room, pixels, pixels * Vec2::new(x, y)).clamp(DVec2::ZERO, size.as_dvec2());
        let (seen, finest) = ([corner(0.0, 1.0), corner(1.0, 0.0)], CLOSEST_LINES / framing.scale(&room, pixels));
        if look.grid {
            draw_grid(shapes, seen, DVec2::ZERO, 10_f64.powf(finest.log10().ceil()).max(1.0), GRID);
        }
        if look.cells && report.cell_size > finest {
            draw_grid(shapes, seen, report.cell_corner, report.cell_size, CELLS);
        }
    }

    for (_, obstacle) in obstacles.iter().filter(|(_, obstacle)| obstacle.check().is_ok()) {
        match obstacle {
            Obstacle::Stairs(stairs) => fill_stairs(shapes, &stairs, size),
            _ => shapes.extend(obstacle.outline().into_iter().map(|part| match part.radius > 0.0 {
                true => Shape::capsule(part.from.as_vec2(), part.to.as_vec2(), part.radius as f32, OBSTACLE),
                false => Shape::line(part.from.as_vec2(), part.to.as_vec2(), 2.5, OBSTACLE),
            })),
        }
    }
    let outline = [size.with_x(0.0), Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
    shapes.extend(
        outline.windows(2).take(3 + usize::from(room.ceiling)).map(|side| Shape::line(side[0], side[1], 2.0, WALL)),
    );
}

fn fill_stairs(shapes: &mut Vec<Shape>, stairs: &Stairs, room_size: Vec2) {
    for step in 0..stairs.steps_above_floor() {
        let corners = [stairs.tread(step), stairs.tread(step + 1).with_y(0.0)];
        let [top_left, bottom_right] = corners.map(|corner| corner.as_vec2().clamp(Vec2::ZERO, room_size));
        shapes.push(Shape::rectangle(top_left, bottom_right, STAIRS));
    }
}

fn draw_grid(shapes: &mut Vec<Shape>, [low, high]: [DVec2; 2], through: DVec2, spacing: f64, colour: [u8; 4]) {
    for axis in 0..2 {
        let first = low[axis] + (through[axis] - low[axis]).rem_euclid(spacing);
        for place in (0..).map(|line| first + f64::from(line) * spacing).take_while(|place| *place < high[axis]) {
            let (mut from, mut to) = (low, high);
            from[axis] = place;
            to[axis] = place;
            shapes.push(Shape::line(from.as_vec2(), to.as_vec2(), 1.0, colour));
        }
    }
}
