//! The room and its grids.

use super::layer::{Layers, Shape};
use super::{Decor, HiddenRoom, Look, RoomCamera};
use crate::physics::{NoWalls, Room, StepReport};
use bevy::math::DVec2;
use bevy::prelude::*;

/// The thickness of the room's sides, as a share of its larger one.
const WALL: f32 = 0.007;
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
    (room, look, decor, report): (Res<Room>, Res<Look>, Res<Decor>, Res<StepReport>),
    (hidden, no_walls): (Option<Res<HiddenRoom>>, Option<Res<NoWalls>>),
    cameras: Query<(&RoomCamera, &Camera)>,
    mut layers: ResMut<Layers>,
) {
    let shapes = &mut layers.behind;
    let size = drawn_size(&room);
    let shows_room = look.border && hidden.is_none() && no_walls.is_none();
    let inks = decor.inks(&look);
    if shows_room {
        let wall = WALL * room.size().max_element() as f32;
        let outer = size + Vec2::new(wall, if room.ceiling { wall } else { 0.0 });
        let corners = [-Vec2::splat(wall), outer];
        let sides = [
            [corners[0], outer.with_y(0.0)],
            [corners[0], outer.with_x(0.0)],
            [corners[1], Vec2::new(size.x, 0.0)],
            [corners[1], Vec2::new(0.0, size.y)],
        ];
        shapes.push(Shape::rectangle(Vec2::ZERO, size, inks.background));
        shapes.extend(sides.map(|[corner, opposite]| Shape::rectangle(corner, opposite, inks.wall)));
    }

    // Grids cover what the first camera sees, as finely as it can show.
    if let Some((framing, pixels)) =
        cameras.iter().find_map(|(framing, camera)| Some((framing, camera.logical_viewport_size()?)))
    {
        let corner =
            |x, y| framing.point_at(&room, pixels, pixels * Vec2::new(x, y)).clamp(DVec2::ZERO, size.as_dvec2());
        let (seen, finest) = ([corner(0.0, 1.0), corner(1.0, 0.0)], CLOSEST_LINES / framing.scale(&room, pixels));
        if look.grid {
            draw_grid(shapes, seen, DVec2::ZERO, 10_f64.powf((3.0 * finest).log10().ceil()).max(1.0), inks.grid);
        }
        if look.cells && report.cell_size > finest {
            draw_grid(shapes, seen, report.cell_corner, report.cell_size, CELLS);
        }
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
