//! The room and its grids.

use super::layer::{Layers, Shape};
use super::{HiddenRoom, Look, RoomCamera};
use crate::physics::{NoWalls, Room, StepReport};
use bevy::math::DVec2;
use bevy::prelude::*;

const WALL: [u8; 4] = [0x6b, 0x76, 0x8f, 0xff];
const GRID: [u8; 4] = [0xff, 0xff, 0xff, 0x08];
const CELLS: [u8; 4] = [0x5f, 0xd6, 0x8b, 0x20];
/// Lines closer than this many pixels would be a haze.
const CLOSEST_LINES: f64 = 5.0;
/// How far up open walls are drawn, in heights of the room.
const OPEN_HEIGHT: f32 = 20.0;

/// The width and the height that the room is drawn with, m.
pub fn drawn_size(room: &Room) -> Vec2 {
    room.size().as_vec2() * Vec2::new(1.0, if room.ceiling { 1.0 } else { OPEN_HEIGHT })
}

pub fn draw_scenery(
    (room, look, report): (Res<Room>, Res<Look>, Res<StepReport>),
    (hidden, no_walls): (Option<Res<HiddenRoom>>, Option<Res<NoWalls>>),
    cameras: Query<(&RoomCamera, &Camera)>,
    mut layers: ResMut<Layers>,
) {
    let shapes = &mut layers.behind;
    let size = drawn_size(&room);
    let shows_room = hidden.is_none() && no_walls.is_none();
    let [red, green, blue] = look.background.0;
    shapes.extend(shows_room.then(|| Shape::rectangle(Vec2::ZERO, size, [red, green, blue, 255])));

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

    let outline = [size.with_x(0.0), Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
    let sides = if shows_room { 3 + usize::from(room.ceiling) } else { 0 };
    shapes.extend(outline.windows(2).take(sides).map(|side| Shape::line(side[0], side[1], 2.0, WALL)));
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
