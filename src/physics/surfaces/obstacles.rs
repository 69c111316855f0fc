//! Obstacles that are nothing but their surfaces, such as segments, pegs and arcs, and all that move.

use super::Surfaces;
use crate::physics::broad_phase::{Pair, Picked};
use crate::physics::solver::NarrowPhase;
use bevy::prelude::*;

/// Schedules each ball's bounce off an obstacle, or rests it there. It bounces
/// [as off the floor](super::bounce_off_surface), along the line from the nearest point to its centre.
pub fn collide_with_obstacles(surfaces: Res<Surfaces>, mut narrow_phase: NarrowPhase) {
    for index in [&surfaces.obstacle_index, &surfaces.moving_index].into_iter().filter(|index| !index.is_empty()) {
        narrow_phase.for_each_ball(Picked::Entering(index.bounds), |collider, slot, tube, near| {
            index.near(&surfaces.all, tube, near);
            for &surface in &*near {
                collider.collide(Pair { a: slot, b: surface });
            }
        });
    }
    if !surfaces.moving_index.is_empty() {
        narrow_phase.wake_sleepers(Picked::Entering(surfaces.moving_index.bounds), |tube, near| {
            surfaces.moving_index.near(&surfaces.all, tube, near);
            near.iter().any(|&key| surfaces.get(key).sweep().is_some())
        });
    }
}
