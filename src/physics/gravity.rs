//! Gravity and linear drag: how a ball moves between impacts and kicks.
//!
//! They act on every ball that is awake, all the time, by the closed form in [`FreeFall`]. A ball at
//! rest is no exception. Its contacts kick it at each substep, and it hops about a micrometre.

use super::air::AirFlights;
use super::broad_phase::Grid;
use super::packing::{Bodies, Body, State};
use super::tolerances::TIERS;
use super::{Physics, STEP, Stage, StepReport, Workers};
use bevy::math::DVec2;
use bevy::prelude::*;

/// The law dv/dt = `gravity` − `drag` v.
#[derive(Resource, Clone, Copy, Default)]
pub struct FreeFall {
    /// m/s².
    pub gravity: DVec2,
    /// The strength of gravity, m/s².
    pub pull: f64,
    /// 1/s.
    pub drag: f64,
}

/// Where something is, and how it moves, at one moment.
#[derive(Clone, Copy, Default)]
pub struct Flight {
    pub position: DVec2,
    pub velocity: DVec2,
    pub acceleration: DVec2,
}

/// The straight line from one end of a stretch of flight to the other.
#[derive(Clone, Copy)]
pub struct Chord {
    pub velocity: DVec2,
    /// The farthest that the ball strays from it, m.
    pub sag: f64,
}

/// Sets every ball falling, and enters the arc that it will fly through the step in the grid.
pub fn apply_gravity(
    mut bodies: ResMut<Bodies>,
    (fall, air): (Res<FreeFall>, Res<AirFlights>),
    mut grid: ResMut<Grid>,
    workers: Res<Workers>,
    mut report: ResMut<StepReport>,
) {
    let chord = fall.first_chords();
    if air.is_vacuum() {
        grid.plan_paths(
            &mut bodies,
            &workers,
            #[inline(always)]
            move |_, body| chord(body),
        );
    } else {
        grid.plan_paths(&mut bodies, &workers, |slot, body| {
            air.launch(slot, body);
            chord(body)
        });
    }
    report.lap(Stage::Packing);
}

impl FreeFall {
    pub fn new(physics: &Physics) -> Self {
        Self { gravity: physics.gravity, pull: physics.gravity.length(), drag: physics.air_drag }
    }

    /// The velocity that an acceleration of 1 gives in a time t, over t, and the distance, over t².
    /// Drag makes an acceleration die away as exp(−`drag` t). Without it, these are 1 and 1/2.
    #[inline(always)]
    pub fn gains(&self, time: f64) -> (f64, f64) {
        if self.drag == 0.0 {
            return (1.0, 0.5);
        }
        let distance = exponential_remainder(self.drag * time);
        (1.0 - self.drag * time * distance, distance)
    }

    /// The same flight, `time` seconds on.
    #[inline(always)]
    pub fn after(&self, Flight { position, velocity, acceleration }: Flight, time: f64) -> Flight {
        if self.drag == 0.0 {
            let gain = acceleration * time;
            return Flight {
                position: position + (velocity + gain * 0.5) * time,
                velocity: velocity + gain,
                acceleration,
            };
        }
        std::hint::cold_path();
        let (speed, distance) = self.gains(time);
        Flight {
            position: position + (velocity + acceleration * (distance * time)) * time,
            velocity: velocity + acceleration * (speed * time),
            acceleration: acceleration * (1.0 - self.drag * speed * time),
        }
    }

    /// The flight of a ball that is awake, at the time of its own clock.
    #[inline(always)]
    fn flight_awake(&self, &Body { position, velocity, .. }: &Body) -> Flight {
        if self.drag == 0.0 {
            return Flight { position, velocity, acceleration: self.gravity };
        }
        std::hint::cold_path();
        Flight { position, velocity, acceleration: self.gravity - velocity * self.drag }
    }

    /// A ball at `time` into the step, if nothing is hit before.
    #[inline(always)]
    pub fn at(&self, body: &Body, time: f64) -> Flight {
        match body.state {
            State::Asleep => Flight { position: body.position, velocity: body.velocity, acceleration: DVec2::ZERO },
            _ => self.after(self.flight_awake(body), time - body.time),
        }
    }

    /// Moves a ball and its clock on to `time` into the step.
    #[inline(always)]
    pub fn advance(&self, body: &mut Body, time: f64) {
        if !body.is_asleep() {
            self.advance_awake(body, time);
        }
        body.time = time;
    }

    /// The same for a ball that is known to be awake.
    #[inline(always)]
    pub fn advance_awake(&self, body: &mut Body, time: f64) {
        let flight = self.after(self.flight_awake(body), time - body.time);
        body.position = flight.position;
        body.velocity = flight.velocity;
        body.time = time;
    }

    /// The chord of the flight of a ball that is awake, over the next `duration` seconds.
    #[inline(always)]
    pub fn chord(&self, body: &Body, duration: f64) -> Chord {
        if self.drag == 0.0 {
            return Chord { velocity: body.velocity + self.gravity * (0.5 * duration), sag: sag(self.pull, duration) };
        }
        std::hint::cold_path();
        self.chord_in_drag(body, duration, self.gains(duration).1)
    }

    /// The same under any drag, given the [gain](Self::gains) in distance for that duration.
    #[inline(always)]
    fn chord_in_drag(&self, body: &Body, duration: f64, gain: f64) -> Chord {
        Chord {
            velocity: body.velocity + (self.gravity - body.velocity * self.drag) * (gain * duration),
            sag: sag(self.pull + self.drag * body.velocity.abs().element_sum(), duration),
        }
    }

    /// A function for the chord that a ball starts a step on. Unlike [`Self::chord`], it does not branch on drag.
    fn first_chords(self) -> impl Fn(&Body) -> Chord + Copy + Sync {
        let (_, gain) = self.gains(STEP);
        let longest_hop = STEP / f64::from(TIERS[0]);
        #[inline(always)]
        move |body| match body.state {
            State::Free => self.chord_in_drag(body, STEP, gain),
            // Its contacts will probably cancel gravity. If they do not, it gets a new path.
            _ => Chord { velocity: body.velocity, ..self.chord_in_drag(body, longest_hop, gain) },
        }
    }

    /// How much farther each m/s of starting velocity takes a flight of `duration` seconds, s. Without drag
    /// that is the duration.
    #[inline]
    pub fn hop(&self, duration: f64) -> f64 {
        duration * self.gains(duration).0
    }

    /// The velocity with which a flight of `duration` seconds goes the way `travel`.
    pub fn launch_for(&self, travel: DVec2, duration: f64) -> DVec2 {
        travel / self.hop(duration) - self.gravity * self.lead(duration)
    }

    /// The time, s, such that the chord of a flight of `duration` seconds runs along the starting
    /// velocity plus gravity times it. Without drag that is half the duration.
    pub fn lead(&self, duration: f64) -> f64 {
        let (speed, distance) = self.gains(duration);
        duration * distance / speed
    }
}

/// The farthest that a flight of `duration` seconds strays from its chord, m, under at most `acceleration`.
#[inline(always)]
pub fn sag(acceleration: f64, duration: f64) -> f64 {
    acceleration * (duration * duration / 8.0)
}

/// (exp(−x) − 1 + x) / x², by its series. That loses no digits for a small x, and gives the same bits
/// on every platform. The limit on drag keeps x under 2.
fn exponential_remainder(x: f64) -> f64 {
    let mut term = 0.5;
    let mut sum = term;
    let mut order = 2.0;
    while sum + term != sum {
        order += 1.0;
        term *= -x / order;
        sum += term;
    }
    sum
}

impl std::ops::Sub for Flight {
    type Output = Self;

    /// One flight as seen from another. It obeys the same law.
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self {
            position: self.position - other.position,
            velocity: self.velocity - other.velocity,
            acceleration: self.acceleration - other.acceleration,
        }
    }
}
