//! How a ball stands to a ball or a surface, and when they next touch.

use super::roots::{time_to_point, time_to_surface};
use crate::physics::body::Body;
use crate::physics::surfaces::{Surface, Surfaces, is_surface};
use crate::physics::tolerances::*;
use crate::physics::{BallCollisions, Physics};
use bevy::math::DVec2;

/// The second party of a pair.
#[derive(Clone, Copy)]
pub enum Other<'a> {
    Ball(&'a Body),
    Surface(&'a Surface),
}

/// Two parties at one moment.
#[derive(Clone, Copy)]
pub struct Meeting {
    /// The unit vector from the ball to the other party; zero if their centres coincide.
    pub normal: DVec2,
    /// The distance between their rims, m; negative where they overlap.
    pub gap: f64,
    /// The rate at which the gap closes, m/s.
    pub closing: f64,
}

impl<'a> Other<'a> {
    #[inline]
    pub fn new(key: u32, bodies: &'a [Body], surfaces: &'a Surfaces) -> Self {
        if is_surface(key) { Self::Surface(surfaces.get(key)) } else { Self::Ball(&bodies[key as usize]) }
    }

    #[inline]
    pub fn radius(self) -> f64 {
        match self {
            Self::Ball(body) => body.radius,
            Self::Surface(surface) => surface.radius,
        }
    }

    /// The radius that gaps and overlaps with `ball` are measured against, m.
    #[inline]
    pub fn scale(self, ball: &Body) -> f64 {
        match self {
            Self::Ball(body) => body.radius.min(ball.radius),
            Self::Surface(_) => ball.radius,
        }
    }

    #[inline]
    pub fn restitution(self, physics: &Physics) -> f64 {
        match self {
            Self::Ball(_) if physics.ball_collisions == BallCollisions::Swap => 1.0,
            Self::Ball(_) => physics.ball_restitution,
            Self::Surface(surface) => surface.restitution,
        }
    }

    /// Roughly the share of their relative energy that an impact takes.
    #[inline]
    pub fn loss(self, physics: &Physics) -> f64 {
        let restitution = self.restitution(physics);
        1.0 - restitution * restitution + 0.5 * physics.friction.min(0.3)
    }

    /// Whether both are packed in a lossy heap, where bounces would only rattle and die.
    #[inline]
    pub fn is_packed_with(self, ball: &Body, physics: &Physics) -> bool {
        let buried = match self {
            Self::Ball(body) => body.rest.buried,
            Self::Surface(_) => true,
        };
        buried && ball.rest.buried && self.loss(physics) > 0.0
    }

    /// The parting speed, m/s, under which gravity would bring `ball` straight back.
    #[inline]
    pub fn least_rebound(self, ball: &Body, normal: DVec2, physics: &Physics) -> f64 {
        let pressing = match self {
            Self::Ball(body) if body.falls && ball.falls => 0.0,
            Self::Ball(_) => physics.gravity.dot(normal).abs(),
            Self::Surface(_) => physics.gravity.dot(normal).max(0.0),
        };
        pressing * if self.loss(physics) > 0.0 { SHORTEST_RISE } else { SHORTEST_ELASTIC_RISE }
    }

    /// The vector from the centre of `ball` to this party's, while both have the same clock.
    #[inline]
    pub fn offset(self, ball: &Body) -> DVec2 {
        match self {
            Self::Ball(body) => body.position - ball.position,
            Self::Surface(surface) => surface.nearest(ball.position) - ball.position,
        }
    }

    /// The distance between their rims, m, while both have the same clock.
    #[inline]
    pub fn gap(self, ball: &Body) -> f64 {
        self.offset(ball).length() - ball.radius - self.radius()
    }

    /// Whether that gap is under `gap` metres, which shows without a square root.
    #[inline]
    pub fn is_within(self, ball: &Body, gap: f64) -> bool {
        self.offset(ball).length_squared() <= (ball.radius + self.radius() + gap).powi(2)
    }

    #[inline(always)]
    pub fn meet(self, ball: &Body, time: f64, gravity: DVec2) -> Meeting {
        let (position, velocity) = ball.at(time, gravity);
        let (target, target_velocity) = match self {
            Self::Ball(body) => body.at(time, gravity),
            Self::Surface(surface) => (surface.nearest(position), DVec2::ZERO),
        };
        let offset = target - position;
        let distance = offset.length();
        let normal = if distance > 0.0 { offset * (1.0 / distance) } else { DVec2::ZERO };
        Meeting {
            normal,
            gap: distance - ball.radius - self.radius(),
            closing: (velocity - target_velocity).dot(normal),
        }
    }

    /// The first time from `now` to `until` at which `ball` touches this party while closing on it.
    #[inline(always)]
    pub fn time_of_impact(self, ball: &Body, now: f64, until: f64, gravity: DVec2) -> Option<f64> {
        let (position, velocity) = ball.at(now, gravity);
        let (acceleration, reach) = (ball.acceleration(gravity), ball.radius + self.radius());
        let wait = match self {
            Self::Ball(body) => {
                let (other_position, other_velocity) = body.at(now, gravity);
                let relative = acceleration - body.acceleration(gravity);
                time_to_point(position - other_position, velocity - other_velocity, relative, reach, until - now)
            }
            Self::Surface(surface) => time_to_surface(surface, position, velocity, acceleration, reach, until - now),
        };
        wait.map(|wait| (now + wait).min(until))
    }
}
