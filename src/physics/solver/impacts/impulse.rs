//! The textbook impulse between two balls, or a ball and a surface.

use crate::physics::lanes::greater;
use crate::physics::packing::Body;
use bevy::math::DVec2;

/// How two parties rub on each other.
#[derive(Clone, Copy)]
pub struct Grip {
    pub friction: f64,
    /// How much more a push along its rim changes each one's rim speed than its velocity: m r² / I.
    pub turning: [f64; 2],
}

/// Turns a closing speed along `normal` into the parting speed `rebound`, with Coulomb friction,
/// and returns the normal impulse, N s. A surface is a body of no inverse mass.
#[inline(always)]
pub fn collide(a: &mut Body, b: &mut Body, normal: DVec2, rebound: f64, grip: Grip) -> f64 {
    let relative = b.velocity - a.velocity;
    let tangent = normal.perp();
    let mass = 1.0 / (a.inverse_mass + b.inverse_mass);
    let push = mass * greater(rebound - relative.dot(normal), 0.0);
    let mut impulse = normal * push;
    if grip.friction > 0.0 {
        let slip = relative.dot(tangent) - a.rim_speed - b.rim_speed;
        let turning = [grip.turning[0] * a.inverse_mass, grip.turning[1] * b.inverse_mass];
        let to_stick = -slip / (a.inverse_mass + b.inverse_mass + turning[0] + turning[1]);
        let most = grip.friction * push;
        let drag = to_stick.max(-most).min(most);
        impulse += tangent * drag;
        a.rim_speed -= turning[0] * drag;
        b.rim_speed -= turning[1] * drag;
    }
    a.velocity -= impulse * a.inverse_mass;
    b.velocity += impulse * b.inverse_mass;
    push
}

/// Trades two balls' velocities, and returns the normal impulse on the first, N s.
pub fn swap(a: &mut Body, b: &mut Body, normal: DVec2) -> f64 {
    std::mem::swap(&mut a.velocity, &mut b.velocity);
    (b.velocity - a.velocity).dot(normal) / a.inverse_mass
}
