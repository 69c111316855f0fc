//! The two shapes that every obstacle is made of.

use crate::physics::{Placement, direction};
use bevy::math::DVec2;
use std::f64::consts::{PI, TAU};

/// A part of an obstacle. Lengths are in metres.
#[derive(Clone, Copy, Debug)]
pub enum Outline {
    /// All points within `radius` of a straight line.
    Line {
        from: DVec2,
        to: DVec2,
        radius: f64,
    },
    Arc(ArcShape),
}

/// A circle or a part of one, with no thickness.
#[derive(Clone, Copy, Debug)]
pub struct ArcShape {
    pub centre: DVec2,
    pub radius: f64,
    /// The unit vectors from the centre to its two ends.
    pub ends: [DVec2; 2],
    /// From the first end anticlockwise to the second, rad.
    pub angle: f64,
}

impl Outline {
    pub fn line(from: DVec2, to: DVec2) -> Self {
        Self::Line { from, to, radius: 0.0 }
    }

    /// How far `point` is from it; negative inside.
    pub fn distance_to(&self, point: DVec2) -> f64 {
        match *self {
            Self::Line { from, to, radius } => {
                let along = (to - from).normalize_or_zero();
                let foot = (point - from).dot(along).clamp(0.0, from.distance(to));
                point.distance(from + along * foot) - radius
            }
            Self::Arc(arc) => arc.nearest(point).distance(point),
        }
    }

    pub fn placed(self, placement: Placement) -> Self {
        match self {
            Self::Line { from, to, radius } => {
                Self::Line { from: placement.apply(from), to: placement.apply(to), radius }
            }
            Self::Arc(arc) => Self::Arc(arc.placed(placement)),
        }
    }
}

impl ArcShape {
    pub fn is_ring(&self) -> bool {
        self.angle >= TAU
    }

    pub fn placed(self, placement: Placement) -> Self {
        Self { centre: placement.apply(self.centre), ends: self.ends.map(|end| placement.turn.rotate(end)), ..self }
    }

    /// The point that is `angle` radians on from its first end.
    pub fn point(&self, angle: f64) -> DVec2 {
        self.centre + direction(angle).rotate(self.ends[0]) * self.radius
    }

    /// Whether the ray from the centre through `point` meets it.
    #[inline]
    pub fn is_beside(&self, point: DVec2) -> bool {
        let outwards = point - self.centre;
        let is_past_start = self.ends[0].perp_dot(outwards) >= 0.0;
        let is_before_end = outwards.perp_dot(self.ends[1]) >= 0.0;
        self.is_ring() || if self.angle > PI { is_past_start || is_before_end } else { is_past_start && is_before_end }
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        let outwards = point - self.centre;
        let towards = if self.is_beside(point) {
            outwards.normalize_or(self.ends[0])
        } else {
            self.ends[usize::from(outwards.dot(self.ends[1]) > outwards.dot(self.ends[0]))]
        };
        self.centre + towards * self.radius
    }

    /// Whether the straight way from one point to another ends on its other side.
    pub fn is_crossed(&self, from: DVec2, to: DVec2) -> bool {
        let [before, after] = [from, to].map(|point| point.distance(self.centre) - self.radius);
        before * after < 0.0 && self.is_beside(from.lerp(to, before / (before - after)))
    }
}
