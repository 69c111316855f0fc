//! The straight tube that a ball stays in until the step ends.

use super::box_grid::Bounds;
use crate::physics::STEP;
use crate::physics::body::Body;
use crate::physics::tolerances::LOADED_TOUCH;
use bevy::math::DVec2;

/// The stretch of a ball's path that is left of the step: both ends and the radius, m.
pub type Tube = (DVec2, DVec2, f64);

/// A frame of reference that moves with the typical ball. It keeps f32 paths precise far from the
/// origin, and cells small when everything falls together.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub origin: DVec2,
    pub velocity: DVec2,
}

/// A straight tube through the step, in the grid's frame.
#[derive(Clone, Copy)]
pub struct Path {
    /// The centre at the start of the step, had the ball always been on this path.
    pub start: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
}

impl Frame {
    /// Where a ball that keeps its velocity is halfway through the step.
    #[inline]
    pub fn home(&self, position: DVec2, velocity: DVec2) -> DVec2 {
        position - self.origin + (velocity - self.velocity) * (STEP / 2.0)
    }

    /// The path of `body` from `time` on, which is its own time.
    #[inline(always)]
    pub fn path(&self, body: &Body, time: f64, gravity: DVec2, pull: f64) -> Path {
        let left = STEP - time;
        let velocity = body.velocity + body.acceleration(gravity) * (left / 2.0);
        let (start, velocity) = (body.position - self.origin - velocity * time, velocity - self.velocity);
        let sag = if body.falls { pull * left * left / 8.0 } else { 0.0 };
        // Paths are kept as f32.
        let rounding = 1e-6 * (start.abs() + velocity.abs() * STEP).element_sum();
        Path { start, velocity, radius: body.radius + sag + margin(body.radius, body.velocity, body.falls) + rounding }
    }
}

/// The room that a path leaves around a ball, m. A ball among resting contacts is jostled, and
/// searching again at every nudge would cost more than a few spare pairs do.
#[inline]
pub fn margin(radius: f64, velocity: DVec2, falls: bool) -> f64 {
    if falls {
        radius * LOADED_TOUCH
    } else {
        (0.03 * radius + 0.25 * STEP * velocity.abs().max_element()).min(0.25 * radius)
    }
}

impl Path {
    #[inline(always)]
    pub fn bounds(&self, from: f64) -> Bounds {
        let half = self.velocity.abs() * ((STEP - from) / 2.0) + self.radius;
        Bounds { centre: self.start + self.velocity * ((from + STEP) / 2.0), half }
    }

    #[inline(always)]
    pub fn columns(&self) -> [f32; 5] {
        let (start, velocity) = (self.start.as_vec2(), self.velocity.as_vec2());
        [start.x, start.y, velocity.x, velocity.y, self.radius as f32]
    }
}
