//! The textbook impulse between two discs, or a disc and something fixed.

use crate::physics::packing::Body;
use bevy::math::DVec2;

/// How much more a push along its rim changes a disc's rim speed than its velocity: m r² / I.
pub const TURNING: f64 = 2.0;

/// Turns a closing speed along `normal` into the parting speed `rebound`, with Coulomb friction,
/// and returns the normal impulse, N s. Something fixed is a body of no inverse mass.
#[inline]
pub fn collide(a: &mut Body, b: &mut Body, normal: DVec2, rebound: f64, friction: f64) -> f64 {
    let relative = b.velocity - a.velocity;
    let tangent = normal.perp();
    let mass = 1.0 / (a.inverse_mass + b.inverse_mass);
    let push = mass * (rebound - relative.dot(normal)).max(0.0);
    let slip = relative.dot(tangent) - a.rim_speed - b.rim_speed;
    let grip = friction * push;
    let drag = if friction > 0.0 { (-slip * mass / (1.0 + TURNING)).max(-grip).min(grip) } else { 0.0 };
    let impulse = normal * push + tangent * drag;
    a.velocity -= impulse * a.inverse_mass;
    b.velocity += impulse * b.inverse_mass;
    a.rim_speed -= TURNING * drag * a.inverse_mass;
    b.rim_speed -= TURNING * drag * b.inverse_mass;
    push
}

/// Trades two balls' velocities, and returns the normal impulse on the first, N s.
pub fn swap(a: &mut Body, b: &mut Body, normal: DVec2) -> f64 {
    std::mem::swap(&mut a.velocity, &mut b.velocity);
    (b.velocity - a.velocity).dot(normal) / a.inverse_mass
}
