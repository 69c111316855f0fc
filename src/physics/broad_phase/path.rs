//! The straight tube that a ball stays in until the step ends.

use super::box_grid::Bounds;
use crate::physics::STEP;
use crate::physics::gravity::Chord;
use crate::physics::lanes::lesser;
use crate::physics::packing::Body;
use crate::physics::tolerances::{F32_ERROR, FREE_MARGIN, JOSTLED_MARGIN, RESTING_GAP};
use bevy::math::DVec2;

/// All points within `radius` of a straight way through the room, m.
#[derive(Clone, Copy)]
pub struct Tube {
    pub from: DVec2,
    pub to: DVec2,
    pub radius: f64,
}

/// A frame of reference that moves with the typical ball. It keeps f32 paths precise far from the
/// origin, and cells small when everything falls together.
#[derive(Clone, Copy, Default)]
pub struct Frame {
    pub origin: DVec2,
    pub velocity: DVec2,
}

/// A ball's tube through the step, in the grid's frame.
#[derive(Clone, Copy)]
pub struct Path {
    /// The centre at the start of the step, had the ball always been on this path.
    pub start: DVec2,
    pub velocity: DVec2,
    pub radius: f64,
}

impl Tube {
    /// Its distances, m, from the left and the bottom of a box, and from the right and the top.
    #[inline(always)]
    pub fn clearances(&self, [low, high]: [DVec2; 2]) -> [DVec2; 2] {
        [self.from.min(self.to) - self.radius - low, high - (self.from.max(self.to) + self.radius)]
    }

    /// Whether it is within that box, and touches no side.
    #[inline(always)]
    pub fn is_between(&self, corners: [DVec2; 2]) -> bool {
        let [low, high] = self.clearances(corners);
        low.min(high).min_element() > 0.0
    }

    #[inline(always)]
    pub fn bounds(&self) -> Bounds {
        Bounds::swept(self.from, self.to, self.radius)
    }
}

impl Frame {
    /// Where a ball that keeps its velocity is halfway through the step.
    #[inline]
    pub fn home(&self, position: DVec2, velocity: DVec2) -> DVec2 {
        position - self.origin + (velocity - self.velocity) * (STEP / 2.0)
    }

    /// The path of a ball that goes along `chord` from `time` on, which is its own time.
    #[inline(always)]
    pub fn path(&self, body: &Body, time: f64, chord: Chord, is_jostled: bool) -> Path {
        let start = body.position - self.origin - chord.velocity * time;
        let velocity = chord.velocity - self.velocity;
        let rounding = F32_ERROR * (start.abs() + velocity.abs() * STEP).element_sum();
        let radius = body.radius + chord.sag + margin(body.radius, body.velocity, is_jostled) + rounding;
        Path { start, velocity, radius }
    }
}

/// The room that a path leaves around a ball, m. A ball among resting contacts is jostled, and
/// searching again at every nudge would cost more than a few spare pairs do.
#[inline]
pub fn margin(radius: f64, velocity: DVec2, is_jostled: bool) -> f64 {
    if is_jostled {
        let travel = STEP * velocity.abs().max_element();
        lesser(RESTING_GAP * radius + JOSTLED_MARGIN * travel, JOSTLED_MARGIN * radius)
    } else {
        FREE_MARGIN * radius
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
