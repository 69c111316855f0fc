//! The floor, the walls and the ceiling, and how a ball bounces off them.
//!
//! Each side is an endless line. [`bounce_off_walls_and_floor`] works out when each ball's flight will
//! reach one. At that time, in its turn among all impacts, the ball gets [`bounce_off_surface`]. If the
//! rebound would be too small to matter, it rests on the side instead.

use super::{Line, Piece, SURFACE, Shape, Surface, Surfaces};
use crate::physics::broad_phase::{Pair, Picked, Tube};
use crate::physics::packing::Body;
use crate::physics::solver::{Grip, NarrowPhase, collide};
use crate::physics::{CollisionLayers, Physics, Room, SurfaceKind};
use bevy::math::DVec2;
use bevy::prelude::*;

pub const SIDES: usize = 4;

/// The floor, the left wall, the right wall and the ceiling, each with its restitution.
pub fn sides(room: &Room, physics: &Physics) -> [Surface; SIDES] {
    let side = |origin, along, restitution, kind| {
        let line = Line { origin, along, span: [f64::NEG_INFINITY, f64::INFINITY], radius: 0.0 };
        let piece = Piece { start: line.span[0], restitution, friction: f64::INFINITY, belt: 0.0, kind, entity: None };
        Surface::new(Shape::Line(line), vec![piece], CollisionLayers::ALL)
    };
    [
        side(DVec2::ZERO, DVec2::X, physics.floor_restitution, SurfaceKind::Floor),
        side(DVec2::ZERO, DVec2::NEG_Y, physics.wall_restitution, SurfaceKind::Wall),
        side(DVec2::X * room.width, DVec2::Y, physics.wall_restitution, SurfaceKind::Wall),
        side(DVec2::Y * room.height, DVec2::NEG_X, physics.wall_restitution, SurfaceKind::Ceiling),
    ]
}

/// The lower left and the upper right corner of the space within the sides.
pub fn corners(room: Option<&Room>) -> [DVec2; 2] {
    let of_room = |room: &Room| [DVec2::ZERO, DVec2::new(room.width, room.headroom())];
    room.map_or([DVec2::NEG_INFINITY, DVec2::INFINITY], of_room)
}

/// Schedules each ball's bounce off a side of the room, or rests it there.
pub fn bounce_off_walls_and_floor(surfaces: Res<Surfaces>, mut narrow_phase: NarrowPhase) {
    let Some(room) = &surfaces.room else { return };
    let far_corner = DVec2::new(room.width, room.headroom().min(f32::MAX.into()));
    narrow_phase.for_each_ball(Picked::Leaving(DVec2::ZERO, far_corner), |collider, slot, tube, sides| {
        if is_behind_a_side(room, tube.from) {
            collider.note_in_solid(slot);
        }
        surfaces.walls_near(tube, sides);
        for &side in &*sides {
            collider.collide(Pair { a: slot, b: side });
        }
    });
}

/// Bounces a ball off a surface that lies along `normal` from its centre and moves at `velocity`. It
/// leaves at `restitution` times the speed at which it closed, and friction trades its slip for spin.
/// Returns the normal impulse, N s.
#[inline]
pub fn bounce_off_surface(ball: &mut Body, normal: DVec2, velocity: DVec2, restitution: f64, grip: Grip) -> f64 {
    let rebound = restitution * (ball.velocity - velocity).dot(normal);
    collide(ball, &mut Body { velocity, ..Body::FIXED }, normal, rebound, grip)
}

fn is_behind_a_side(room: &Room, centre: DVec2) -> bool {
    centre.min(DVec2::new(room.width, room.headroom()) - centre).min_element() <= 0.0
}

/// The way back for a centre that is behind a side.
pub fn way_out(room: &Room, centre: DVec2, clearance: impl Fn(f64) -> f64) -> Option<DVec2> {
    let between = |place: f64, far_side: f64| match place {
        _ if place <= 0.0 => clearance(-place),
        _ if place >= far_side => far_side - clearance(place - far_side),
        _ => place,
    };
    is_behind_a_side(room, centre)
        .then(|| DVec2::new(between(centre.x, room.width), between(centre.y, room.headroom())))
}

impl Surfaces {
    /// Appends the keys of the sides that a ball in `tube` can touch from within the room.
    #[inline(always)]
    pub(super) fn walls_near(&self, tube: Tube, found: &mut Vec<u32>) {
        if !tube.is_between(corners(self.room.as_ref())) {
            self.add_sides(tube, found);
        }
    }

    #[inline(never)]
    fn add_sides(&self, tube: Tube, found: &mut Vec<u32>) {
        let [low, high] = tube.clearances(corners(self.room.as_ref()));
        let clearances = [low.y, low.x, high.x, high.y];
        let is_in_front = |side: &Line| side.height(tube.from) > 0.0;
        let is_near = |&side: &usize| clearances[side] <= 0.0 && self.all[side].fixed_line().is_some_and(is_in_front);
        (0..SIDES).filter(is_near).for_each(|side| found.push(side as u32 | SURFACE));
    }
}
