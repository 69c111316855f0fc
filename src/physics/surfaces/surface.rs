//! The one shape of everything fixed: a straight line, or part of one, with a radius.

use crate::physics::{Segment, SurfaceKind};
use bevy::math::DVec2;
use bevy::prelude::Entity;

/// A wall is an endless line, a tread or a segment a stretch of one, and a peg a point with a radius.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    pub origin: DVec2,
    /// The unit vector along the line. A wall has the room on its left.
    pub along: DVec2,
    /// Where the line starts and ends, m from `origin`.
    pub span: [f64; 2],
    pub radius: f64,
    pub restitution: f64,
    pub kind: SurfaceKind,
    pub entity: Option<Entity>,
}

impl Surface {
    pub fn wall(origin: DVec2, along: DVec2, restitution: f64, kind: SurfaceKind) -> Self {
        let span = [f64::NEG_INFINITY, f64::INFINITY];
        Self { origin, along, span, radius: 0.0, restitution, kind, entity: None }
    }

    pub fn between(from: DVec2, to: DVec2, restitution: f64, kind: SurfaceKind, entity: Entity) -> Self {
        let along = (to - from).normalize_or(DVec2::X);
        Self {
            origin: from,
            along,
            span: [0.0, from.distance(to)],
            radius: 0.0,
            restitution,
            kind,
            entity: Some(entity),
        }
    }

    pub fn of_segment(line: &Segment, entity: Entity) -> Self {
        Self::between(line.from, line.to, line.restitution, SurfaceKind::Segment, entity)
    }

    #[inline]
    pub fn point(&self, distance: f64) -> DVec2 {
        self.origin + self.along * distance
    }

    /// How far along the line the point nearest to `point` is, m.
    #[inline]
    pub fn foot(&self, point: DVec2) -> f64 {
        (point - self.origin).dot(self.along).max(self.span[0]).min(self.span[1])
    }

    #[inline]
    pub fn nearest(&self, point: DVec2) -> DVec2 {
        self.point(self.foot(point))
    }

    /// The distance of `point` to the left of the line, m.
    #[inline]
    pub fn height(&self, point: DVec2) -> f64 {
        self.along.perp_dot(point - self.origin)
    }

    /// Whether the straight way from one point to another goes through the line.
    pub fn is_crossed(&self, from: DVec2, to: DVec2) -> bool {
        let (before, after) = (self.height(from), self.height(to));
        before * after < 0.0 && self.is_beside(from.lerp(to, before / (before - after)))
    }

    /// Whether `point` is beside the line rather than past an end.
    #[inline]
    pub fn is_beside(&self, point: DVec2) -> bool {
        let distance = (point - self.origin).dot(self.along);
        distance > self.span[0] && distance < self.span[1]
    }
}
