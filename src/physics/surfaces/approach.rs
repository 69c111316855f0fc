//! When a ball first touches a surface that is curved or moves, which has no closed form.
//!
//! As seen from the surface, the flight is a parabola give or take a known error. That gives a quadratic
//! which stays under the gap, and each round steps to its root. No touch is skipped, and near one this is
//! Newton's method.

use super::{Line, Shape, Surface};
use crate::physics::ArcShape;
use crate::physics::gravity::{Flight, FreeFall};
use crate::physics::solver::first_descent;
use crate::physics::tolerances::{APPROACH_ROUNDS, LOOK_AHEAD, ROOT_ACCURACY};
use bevy::math::DVec2;

/// A flight over the next `window` seconds. After t of them it is within `slack` t² / 2 of its parabola.
#[derive(Clone, Copy)]
struct Approach {
    flight: Flight,
    slack: f64,
    window: f64,
}

impl Surface {
    /// How long a ball of `radius` flies from `now` until it touches, if that is within `horizon`.
    pub(super) fn approach(&self, start: Flight, radius: f64, fall: &FreeFall, now: f64, horizon: f64) -> Option<f64> {
        let stop = self.sweep().map_or(f64::INFINITY, |sweep| sweep.stop.next_up());
        let end = now + horizon;
        let mut time = now;
        let mut look_ahead = horizon;
        for _ in 0..APPROACH_ROUNDS {
            // No bound holds across the moment at which the surface stops.
            let until = (time + look_ahead).min(end).min(if time < stop { stop } else { end });
            let window = until - time;
            let ball = fall.after(start, time - now);
            let own_jerk = fall.drag * ball.acceleration.length();
            let (flight, jerk) = self.sweep().map_or((ball, own_jerk), |sweep| {
                let moment = sweep.at(time);
                (moment.seen(ball), sweep.most_jerk(&moment, ball, own_jerk, window))
            });
            let approach = Approach { flight, slack: jerk * window / 3.0, window };
            let wait = match &self.shape {
                Shape::Line(line) => approach.to_convex(line.nearest(flight.position), radius + line.radius),
                Shape::Arc(arc) => approach.to_arc(arc, radius),
            };
            if wait < ROOT_ACCURACY {
                break;
            } else if wait < window {
                time += wait;
                look_ahead = LOOK_AHEAD * wait;
            } else if until < end {
                time = until;
                look_ahead *= LOOK_AHEAD;
            } else {
                return None;
            }
        }
        Some(time - now)
    }
}

impl Approach {
    /// The time, s, in which it surely comes no nearer than `reach` to a convex shape with the point
    /// `nearest`. The whole shape lies behind the tangent there.
    fn to_convex(self, nearest: DVec2, reach: f64) -> f64 {
        let Flight { position, velocity, acceleration } = self.flight;
        let (outwards, distance) = (position - nearest).normalize_and_length();
        let curve = (outwards.dot(acceleration) - self.slack) / 2.0;
        first_descent((distance - reach).max(0.0), outwards.dot(velocity), curve).unwrap_or(f64::INFINITY)
    }

    /// The time in which it surely stays within `reach` of `centre`.
    fn to_leave_circle(self, centre: DVec2, reach: f64) -> f64 {
        let Flight { position, velocity, acceleration } = self.flight;
        let offset = position - centre;
        let mean_speed = velocity.length() + (acceleration.length() + self.slack) * self.window / 2.0;
        // The gap here is that between the squares of the reach and of the distance.
        let value = (reach * reach.abs() - offset.length_squared()).max(0.0);
        let curve = -(offset.dot(acceleration) + offset.length() * self.slack + mean_speed * mean_speed);
        first_descent(value, -2.0 * offset.dot(velocity), curve).unwrap_or(f64::INFINITY)
    }

    /// The time in which a ball of `radius` surely does not touch an arc.
    fn to_arc(self, arc: &ArcShape, radius: f64) -> f64 {
        let position = self.flight.position;
        let height = position.distance(arc.centre) - arc.radius;
        let to_circle = match height >= 0.0 {
            true => self.to_convex(arc.centre, arc.radius + radius),
            false => self.to_leave_circle(arc.centre, arc.radius - radius),
        };
        if arc.is_beside(position) {
            return to_circle;
        }
        // In the gap, it is also safe until it meets an end or leaves the sector between them.
        let to_side = |end: DVec2| {
            let ray = Line { origin: arc.centre, along: end, span: [0.0, f64::INFINITY], radius: 0.0 };
            self.to_convex(arc.centre + end * arc.radius, radius).min(self.to_convex(ray.nearest(position), 0.0))
        };
        let in_sector = to_side(arc.ends[0]).min(to_side(arc.ends[1]));
        if height.abs() > radius { in_sector.max(to_circle) } else { in_sector }
    }
}
