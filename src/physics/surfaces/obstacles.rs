//! Obstacles that are nothing but their surfaces, such as segments and pegs.

use super::Surfaces;
use crate::physics::broad_phase::{Pair, Picked};
use crate::physics::solver::NarrowPhase;
use bevy::prelude::*;

/// Schedules each ball's bounce off an obstacle, or rests it there. It bounces
/// [as off the floor](super::bounce_off_fixed), along the line from the nearest point to its centre.
pub fn collide_with_obstacles(surfaces: Res<Surfaces>, mut narrow_phase: NarrowPhase) {
    let index = &surfaces.obstacle_index;
    if index.is_empty() {
        return;
    }
    narrow_phase.for_each_ball(Picked::Entering(index.bounds), |collider, slot, tube, near| {
        index.near(&surfaces.all, tube, near);
        for &surface in &*near {
            collider.collide(Pair { a: slot, b: surface });
        }
    });
}
