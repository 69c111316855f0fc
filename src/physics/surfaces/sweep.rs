//! How an obstacle moves during one step, as a function of the time into it.

use crate::physics::gravity::Flight;
use crate::physics::tolerances::SAME_STOP;
use crate::physics::{Motion, Placement, Progress, STEP, direction};
use bevy::math::DVec2;
use std::f64::consts::TAU;

/// A steady motion and an oscillation together. Times are in seconds from the start of the step.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sweep {
    /// Where the point that it turns about starts, m.
    pivot: DVec2,
    velocity: DVec2,
    spin: f64,
    /// The amplitudes, m and rad.
    shake: DVec2,
    swing: f64,
    /// Their angular frequency, rad/s, or zero if there is neither.
    rate: f64,
    /// The cosine and the sine of their phase at the start.
    phase: DVec2,
    /// The time after which it stands still.
    pub stop: f64,
}

/// A moving obstacle at one moment.
#[derive(Clone, Copy)]
pub struct Moment {
    /// What takes its points from where they began the step to where they are.
    pub placement: Placement,
    pivot: Flight,
    /// rad/s and rad/s².
    pub spin: f64,
    angular_acceleration: f64,
}

impl Sweep {
    /// The next step of a motion about `pivot`, which is in the obstacle's own coordinates.
    pub fn of_motion(motion: &Motion, pivot: DVec2, progress: &Progress) -> Option<Self> {
        let Motion { velocity, spin, shake, swing, period, until, .. } = *motion;
        let oscillates = shake != DVec2::ZERO || swing != 0.0;
        let stop = until.map_or(f64::INFINITY, |until| until - progress.seconds);
        let stop = if (stop - STEP).abs() < SAME_STOP { STEP } else { stop };
        (stop > SAME_STOP && (oscillates || velocity != DVec2::ZERO || spin != 0.0)).then(|| Self {
            pivot: progress.placement.apply(pivot),
            velocity,
            spin,
            shake,
            swing: swing.to_radians(),
            rate: if oscillates { TAU / period } else { 0.0 },
            phase: direction(TAU * progress.phase),
            stop,
        })
    }

    /// The steady motion that takes an obstacle from one placement to another in `seconds`.
    pub fn between(from: Placement, to: Placement, pivot: DVec2, seconds: f64) -> Self {
        Self {
            pivot: from.apply(pivot),
            velocity: (to.apply(pivot) - from.apply(pivot)) / seconds,
            spin: to.after(from.inverse()).angle() / seconds,
            stop: f64::INFINITY,
            ..Self::default()
        }
    }

    pub fn at(&self, time: f64) -> Moment {
        let run = time.min(self.stop);
        let phase = if self.rate == 0.0 { self.phase } else { direction(self.rate * run).rotate(self.phase) };
        // The oscillation of unit amplitude, and its first two derivatives.
        let wave = [phase.y - self.phase.y, self.rate * phase.x, -self.rate * self.rate * phase.y];
        let moving = if time <= self.stop { 1.0 } else { 0.0 };
        let pivot = Flight {
            position: self.pivot + self.velocity * run + self.shake * wave[0],
            velocity: (self.velocity + self.shake * wave[1]) * moving,
            acceleration: self.shake * (wave[2] * moving),
        };
        let turn = direction(self.spin * run + self.swing * wave[0]);
        Moment {
            placement: Placement { turn, shift: pivot.position - turn.rotate(self.pivot) },
            pivot,
            spin: (self.spin + self.swing * wave[1]) * moving,
            angular_acceleration: self.swing * wave[2] * moving,
        }
    }

    fn top_spin(&self) -> f64 {
        self.spin.abs() + self.swing.abs() * self.rate
    }

    /// The most speed, m/s, that it gives to anything within `extent` metres of where `point` starts.
    pub fn top_speed(&self, point: DVec2, extent: f64) -> f64 {
        let arm = point.distance(self.pivot) + extent;
        self.velocity.length() + self.shake.length() * self.rate + self.top_spin() * arm
    }

    /// The farthest that it takes any of that in the step, m.
    pub fn travel(&self, point: DVec2, extent: f64) -> f64 {
        self.top_speed(point, extent) * STEP
    }

    /// The most jerk, m/s³, that a ball can have as seen from the obstacle, in the `window` seconds after
    /// `moment`. Its own jerk is at most `own`.
    pub fn most_jerk(&self, moment: &Moment, ball: Flight, own: f64, window: f64) -> f64 {
        let from_pivot = ball - moment.pivot;
        let shaking = self.shake.length() * self.rate * self.rate;
        let acceleration = ball.acceleration.length() + shaking;
        let speed = from_pivot.velocity.length() + acceleration * window;
        let arm = from_pivot.position.length() + speed * window;
        let spin = self.top_spin();
        let swinging = self.swing.abs() * self.rate * self.rate;
        let of_translation = own + shaking * self.rate;
        let of_turning = 3.0 * spin * acceleration
            + 3.0 * (swinging + spin * spin) * speed
            + (swinging * self.rate + 3.0 * spin * swinging + spin * spin * spin) * arm;
        of_translation + of_turning
    }
}

impl Moment {
    /// The velocity of the obstacle's point that is now at `point`, m/s.
    #[inline]
    pub fn velocity_at(&self, point: DVec2) -> DVec2 {
        self.pivot.velocity + (point - self.pivot.position).perp() * self.spin
    }

    /// A flight as seen from the obstacle, which then stands where it began the step.
    pub fn seen(&self, ball: Flight) -> Flight {
        let back = self.placement.inverse();
        let Flight { position: arm, velocity, acceleration } = ball - self.pivot;
        let coriolis = velocity.perp() * (-2.0 * self.spin);
        let euler = arm.perp() * -self.angular_acceleration;
        // The centrifugal term points inwards here, because `velocity` is not yet that of the turning frame.
        let centrifugal = arm * -(self.spin * self.spin);
        Flight {
            position: back.apply(ball.position),
            velocity: back.turn.rotate(velocity - arm.perp() * self.spin),
            acceleration: back.turn.rotate(acceleration + coriolis + euler + centrifugal),
        }
    }
}
