//! Brings back balls that have ended a step inside a wall or a staircase.

use super::{Surfaces, stairs};
use crate::physics::body::{Bodies, Body};
use crate::physics::tolerances::DEEPEST;
use crate::physics::{Room, Workers};
use bevy::math::DVec2;
use bevy::prelude::*;

/// Puts a ball that a wall or a staircase has moved over back at its surface, with no change of
/// speed. Easing does the rest in the next steps.
pub fn lift_out_of_solids(mut bodies: ResMut<Bodies>, surfaces: Res<Surfaces>, workers: Res<Workers>) {
    if !bodies.may_be_outside && surfaces.stairs.is_empty() {
        return;
    }
    let valid = surfaces.stairs.iter().map(|(_, stairs)| *stairs).filter(|stairs| stairs.check().is_ok());
    let staircases: Vec<_> = valid.collect();
    workers.for_each(bodies.active(), |(_, strip)| {
        for body in strip.iter_mut().filter(|body| !body.rest.asleep) {
            keep_inside(body, &surfaces.room);
            if !staircases.is_empty() {
                stairs::lift_out(body, &staircases, &surfaces.room);
            }
        }
    });
}

/// The corners of the box that a ball's centre must end a step in.
#[inline]
fn allowed_centres(body: &Body, room: &Room) -> (DVec2, DVec2) {
    let clearance = body.radius * (1.0 - DEEPEST);
    (DVec2::splat(clearance), DVec2::new(room.width, room.headroom()) - clearance)
}

#[inline]
pub fn is_outside(body: &Body, room: &Room) -> bool {
    let ((low, high), DVec2 { x, y }) = (allowed_centres(body, room), body.position);
    (x < low.x) | (y < low.y) | (x > high.x) | (y > high.y)
}

#[inline]
fn keep_inside(body: &mut Body, room: &Room) {
    if is_outside(body, room) {
        let (low, high) = allowed_centres(body, room);
        let inside = body.position.max(low).min(high);
        let depth = inside - body.position;
        // Balls from different depths land apart, so that easing can tell which way each goes.
        body.position = inside + depth * (body.radius * DEEPEST / (depth.length() + body.radius));
    }
}
