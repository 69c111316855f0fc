//! Quadratic air drag, which has no closed form and differs from ball to ball.
//!
//! Impacts are predicted from flights that share one law, so this drag acts at the two ends of a step.
//! A free ball's flight through the air is integrated first. It is then launched such that the shared law
//! takes it to the same place, and gets the true velocity there. A ball that is held or hit on the way
//! gets half a step's drag at each end instead.

use super::gravity::FreeFall;
use super::packing::{Bodies, Body, State};
use super::tolerances::{AIR_ROUNDS, AIR_STRIDE};
use super::{AirDensity, STEP, Workers};
use bevy::math::DVec2;
use bevy::prelude::*;
use std::f64::consts::PI;

/// The drag coefficient of a sphere.
const SPHERE: f64 = 0.47;

/// By slot. It is empty in a vacuum.
#[derive(Resource, Default)]
pub struct AirFlights(Vec<AirFlight>);

#[derive(Clone, Copy, Default)]
struct AirFlight {
    /// The velocity to start the step with.
    launch: DVec2,
    /// The velocity at its end, if nothing is hit.
    arrival: Option<DVec2>,
}

impl AirFlights {
    #[inline(always)]
    pub fn launch(&self, slot: usize, body: &mut Body) {
        if let Some(flight) = self.0.get(slot) {
            body.velocity = flight.launch;
        }
    }

    pub fn is_vacuum(&self) -> bool {
        self.0.is_empty()
    }

    /// Completes the drag on a ball that has reached the end of the step.
    pub fn arrive(&self, slot: usize, body: &mut Body, was_untouched: bool, density: f64) {
        body.velocity =
            self.0[slot].arrival.filter(|_| was_untouched).unwrap_or_else(|| after_half_step(body, density));
    }
}

/// Works out each ball's flight through the air.
pub fn apply_air_drag(
    bodies: Res<Bodies>,
    (fall, density): (Res<FreeFall>, Res<AirDensity>),
    workers: Res<Workers>,
    mut flights: ResMut<AirFlights>,
) {
    let count = if density.0 > 0.0 { bodies.all.len() } else { 0 };
    flights.0.resize(count, default());
    let size = bodies.strips().size();
    workers.for_each(flights.0.chunks_mut(size).zip(bodies.all.chunks(size)), |(flights, bodies)| {
        for (flight, body) in flights.iter_mut().zip(bodies) {
            *flight = match body.state {
                State::Free => fly(body, &fall, density.0),
                _ => AirFlight { launch: after_half_step(body, density.0), arrival: None },
            };
        }
    });
}

/// The k of dv/dt = −k |v| v, 1/m.
fn drag_per_metre(body: &Body, density: f64) -> f64 {
    SPHERE * density * PI * body.radius * body.radius / 2.0 * body.inverse_mass
}

/// The exact velocity after half a step of that drag alone.
fn after_half_step(body: &Body, density: f64) -> DVec2 {
    body.velocity / (1.0 + drag_per_metre(body, density) * body.velocity.length() * STEP / 2.0)
}

/// Integrates a step by the classic Runge-Kutta method, in strides that are short against the drag.
fn fly(body: &Body, fall: &FreeFall, density: f64) -> AirFlight {
    let drag = drag_per_metre(body, density);
    let acceleration = |velocity: DVec2| fall.gravity - velocity * (fall.drag + drag * velocity.length());
    let least_rate = fall.drag + (drag * fall.pull).sqrt();
    let mut velocity = body.velocity;
    let mut travel = DVec2::ZERO;
    let mut left = STEP;
    for _ in 0..AIR_ROUNDS {
        let stride = left.min(AIR_STRIDE / (least_rate + drag * velocity.length()));
        let first = acceleration(velocity);
        let second = acceleration(velocity + first * (stride / 2.0));
        let third = acceleration(velocity + second * (stride / 2.0));
        let fourth = acceleration(velocity + third * stride);
        travel += (velocity + (first + second + third) * (stride / 6.0)) * stride;
        velocity += (first + 2.0 * (second + third) + fourth) * (stride / 6.0);
        left -= stride;
        if left == 0.0 {
            break;
        }
    }
    // If any time is left, the ball has long since reached its terminal velocity.
    travel += velocity * left;
    AirFlight { launch: fall.launch_for(travel, STEP), arrival: Some(velocity) }
}
