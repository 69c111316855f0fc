//! A straight line, or part of one, with a radius.

use crate::physics::gravity::{Flight, FreeFall};
use crate::physics::lanes::{greater, lesser};
use crate::physics::solver::{time_to_plane, time_to_point};
use bevy::math::DVec2;

/// A wall is an endless line, a tread or a segment a stretch of one, and a peg a point with a radius.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub origin: DVec2,
    /// The unit vector along the line. A wall has the room on its left.
    pub along: DVec2,
    /// Where the line starts and ends, m from `origin`.
    pub span: [f64; 2],
    pub radius: f64,
}

impl Line {
    pub fn new(from: DVec2, to: DVec2, radius: f64) -> Self {
        Self { origin: from, along: (to - from).normalize_or(DVec2::X), span: [0.0, from.distance(to)], radius }
    }

    #[inline]
    pub fn is_endless(&self) -> bool {
        self.span[1] == f64::INFINITY
    }

    #[inline]
    pub fn point(&self, distance: f64) -> DVec2 {
        self.origin + self.along * distance
    }

    /// How far along the line the point nearest to `point` is, m.
    #[inline]
    pub fn foot(&self, point: DVec2) -> f64 {
        lesser(greater((point - self.origin).dot(self.along), self.span[0]), self.span[1])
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
    fn is_beside(&self, point: DVec2) -> bool {
        let distance = (point - self.origin).dot(self.along);
        distance > self.span[0] && distance < self.span[1]
    }

    /// How long a ball of `radius` flies until it touches a face or an end, if that is within `horizon`.
    pub fn time_of_impact(&self, ball: Flight, radius: f64, fall: &FreeFall, horizon: f64) -> Option<f64> {
        let reach = radius + self.radius;
        let to_face = |side: f64| self.time_to_face(side, ball, reach, fall, horizon);
        if self.is_endless() {
            return to_face(1.0);
        }
        let to_end = |end: f64| self.time_to_end(end, ball, reach, fall, horizon);
        if self.span[0] == self.span[1] {
            return to_end(0.0);
        }
        [to_face(1.0), to_face(-1.0), to_end(self.span[0]), to_end(self.span[1])].into_iter().flatten().reduce(f64::min)
    }

    /// The same for one face: the left if `side` is 1, and the right if it is −1.
    #[inline]
    fn time_to_face(&self, side: f64, ball: Flight, reach: f64, fall: &FreeFall, horizon: f64) -> Option<f64> {
        let outwards = self.along.perp() * side;
        let height = side * self.height(ball.position);
        // A ball that has sunk in bounces from where it is.
        let has_sunk = height > 0.0 && height < reach && self.is_beside(ball.position);
        let gap = if has_sunk { 0.0 } else { height - reach };
        time_to_plane(gap, ball.velocity.dot(outwards), ball.acceleration.dot(outwards), fall, horizon)
            .filter(|&time| self.is_beside(fall.after(ball, time).position))
    }

    /// The same for the end that is `end` metres along.
    #[inline]
    fn time_to_end(&self, end: f64, ball: Flight, reach: f64, fall: &FreeFall, horizon: f64) -> Option<f64> {
        let from_end = Flight { position: ball.position - self.point(end), ..ball };
        // A ball that has sunk in is also within reach of an end that it merely hops towards.
        let is_leaving_face = |then: Flight| {
            self.is_beside(then.position) && self.height(then.position) * self.along.perp_dot(then.velocity) > 0.0
        };
        time_to_point(from_end, reach, fall, horizon).filter(|&time| !is_leaving_face(fall.after(ball, time)))
    }
}
